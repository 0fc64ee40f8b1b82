//! Edits to lists and maps that are laid out by indent.

use super::text::{BLANKS, BREAKS, SPACES, Splice, Text, delete, put};
use super::tree::{Child, Node};

/// Where a child starts, with the comment lines directly above it.
fn top(text: Text<'_>, parent: &Node, index: usize) -> usize {
    let start = parent.children[index].span.start;
    if !text.starts_line(start) {
        return start;
    }
    let floor = index.checked_sub(1).map_or(0, |above| bottom(text, &parent.children[above]));
    text.comments_above(start, floor)
}

/// Where a child's last line ends, with the comment lines indented under it.
fn bottom(text: Text<'_>, child: &Child) -> usize {
    let deeper = text.indent(child.span.start) + " ";
    let mut end = text.line_end(child.span.end);
    while let Some(rest) = text.from(text.next_line(end)).strip_prefix(&deeper)
        && rest.trim_start_matches(BLANKS).starts_with('#')
    {
        end = text.line_end(text.next_line(end));
    }
    end
}

/// `new` is a whole entry, or an item with its dash.
pub(super) fn add(text: Text<'_>, parent: &Node, index: usize, new: &str) -> Vec<Splice> {
    let (newline, indent) = (text.newline(), text.indent(parent.span.start));
    vec![match index.checked_sub(1) {
        Some(above) => {
            put(bottom(text, &parent.children[above]), format!("{newline}{indent}{new}"))
        }
        None if text.starts_line(parent.span.start) => {
            put(top(text, parent, 0), format!("{indent}{new}{newline}"))
        }
        None => put(parent.span.start, format!("{new}{newline}{indent}")),
    }]
}

pub(super) fn remove(text: Text<'_>, parent: &Node, index: usize, empty: &str) -> Vec<Splice> {
    let span = parent.children[index].span.clone();
    let end = text.line_end(span.end);
    match (parent.children.len(), text.starts_line(span.start)) {
        (1, true) if has_own_lines(text, parent) => {
            vec![put(parent.open, format!(" {empty}")), delete(text.lines(span))]
        }
        (1, _) => vec![(span.start..end, empty.to_owned())],
        (_, true) => vec![delete(text.lines(span))],
        (_, false) => vec![delete(span.start..text.after_spaces(end))],
    }
}

/// Whether it starts under its key or dash.
fn has_own_lines(text: Text<'_>, node: &Node) -> bool {
    !text.starts_line(node.open) && text.starts_line(node.span.start)
}

/// Puts one line in place of a block collection or a block scalar.
pub(super) fn replace(text: Text<'_>, node: &Node, new: &str) -> Vec<Splice> {
    let (start, end) = (node.span.start, text.line_end(node.span.end));
    let source = text.get(node.span.clone());
    if !node.is_collection() {
        let header = start + source.find(SPACES).unwrap_or(source.len());
        vec![(start..header, new.to_owned()), delete(text.line_end(start)..end)]
    } else if has_own_lines(text, node) {
        vec![put(node.open, format!(" {new}")), delete(text.line_end(node.open)..end)]
    } else {
        vec![(start..if source.contains(BREAKS) { end } else { node.span.end }, new.to_owned())]
    }
}

/// Makes a list of a block map or a block scalar and `new`. `owner` is where its key or dash is.
pub(super) fn wrap(
    text: Text<'_>,
    node: &Node,
    owner: usize,
    new: &str,
    is_first: bool,
) -> Vec<Splice> {
    let mut range = node.span.start..text.line_end(node.span.end);
    let indented = |row: &str| match row.trim_matches(BREAKS) {
        "" => row.to_owned(),
        _ => format!("  {row}"),
    };
    let old: String = text.get(range.clone()).split_inclusive('\n').map(indented).collect();
    let mut gap = format!("{}{}", text.newline(), text.indent(range.start));
    let mut opening = "";
    if !node.is_collection() {
        gap = format!("{}{}  ", text.newline(), text.indent(owner));
        (range.start, opening) = (node.open, &gap);
    }
    let old = old.trim_start_matches(' ');
    let (first, second) = if is_first { (new, old) } else { (old, new) };
    vec![(range, format!("{opening}- {first}{gap}- {second}"))]
}

pub(super) fn shift(text: Text<'_>, parent: &Node, from: usize, to: usize) -> Vec<Splice> {
    let (low, high) = (from.min(to), from.max(to));
    let (top, bottom) = (|it| top(text, parent, it), |it| bottom(text, &parent.children[it]));
    // Children that are evenly spaced by blank lines stay so.
    let gap = |above: usize| text.get(bottom(above)..top(above + 1));
    let even = gap(low);
    let is_even = !even.contains('#') && (low..high).all(|it| gap(it) == even);
    let (end, start) = match (is_even, from < to) {
        (true, true) => (bottom(low), top(low + 1)),
        (true, false) => (bottom(high - 1), top(high)),
        (false, true) => (bottom(low), text.next_line(bottom(low))),
        (false, false) => (text.line_above(top(high)), top(high)),
    };
    let whole = top(low)..bottom(high);
    let [upper, gap, mut lower] =
        [whole.start..end, end..start, start..whole.end].map(|range| text.get(range));
    // The first child of `- a: 1` has a dash for its indent.
    let indent = text.indent(whole.start);
    if !indent.is_empty() {
        lower = lower.trim_start_matches(SPACES);
    }
    vec![(whole, format!("{lower}{gap}{indent}{upper}"))]
}
