//! Edits to lists and maps that are between brackets.

use std::ops::Range;

use super::text::{BLANKS, BREAKS, SPACES, Splice, Text, delete, put};
use super::tree::{Child, Node, Style};

fn comma(text: Text<'_>, child: &Child) -> Option<Range<usize>> {
    text.mark(child.span.end, ',').map(|at| at..at + 1)
}

/// The rest of the line after a child and its comma, if the child has its lines to itself.
fn tail(text: Text<'_>, child: &Child) -> Option<Range<usize>> {
    text.starts_line(child.span.start).then_some(())?;
    let start = comma(text, child).map_or(child.span.end, |it| it.end);
    let end = text.line_end(child.span.end);
    let rest = text.get(start..end).trim_start_matches(BLANKS);
    (start <= end && (rest.is_empty() || rest.starts_with('#'))).then_some(start..end)
}

/// Where a child that starts its line starts, with the comment lines directly above it.
fn top(text: Text<'_>, parent: &Node, index: usize) -> usize {
    let floor = index.checked_sub(1).map_or(0, |above| parent.children[above].span.end);
    text.comments_above(parent.children[index].span.start, floor)
}

fn inside(node: &Node) -> Range<usize> {
    node.span.start + 1..node.span.end - 1
}

pub(super) fn add(text: Text<'_>, parent: &Node, index: usize, new: &str) -> Vec<Splice> {
    if parent.style == Style::Bare {
        return vec![put(parent.span.start, "{"), put(parent.span.end, format!(", {new}}}"))];
    }
    let Some(child) = parent.children.get(index).or(parent.children.last()) else {
        let inside = inside(parent);
        let is_blank = text.get(inside.clone()).trim_matches(SPACES).is_empty();
        return vec![if is_blank { (inside, new.to_owned()) } else { put(inside.start, new) }];
    };
    let Range { start, end } = child.span;
    let (newline, indent) = (text.newline(), text.indent(start));
    match (index < parent.children.len(), tail(text, child)) {
        (true, None) => vec![put(start, format!("{new}, "))],
        (true, Some(_)) => vec![put(top(text, parent, index), format!("{indent}{new},{newline}"))],
        (false, None) if text.starts_line(start) && index > 1 => {
            vec![put(end, format!(",{newline}{indent}{new}"))]
        }
        (false, None) => vec![put(end, format!(", {new}"))],
        (false, Some(tail)) if tail.start > end => {
            vec![put(tail.end, format!("{newline}{indent}{new},"))]
        }
        (false, Some(tail)) => {
            vec![put(end, ","), put(tail.end, format!("{newline}{indent}{new}"))]
        }
    }
}

pub(super) fn remove(text: Text<'_>, parent: &Node, index: usize, empty: &str) -> Vec<Splice> {
    let child = &parent.children[index];
    let Range { start, end } = child.span;
    let before = index.checked_sub(1).map(|it| &parent.children[it]);
    let after = parent.children.get(index + 1);
    let tail = tail(text, child);
    let has = |range, marks: &[char]| text.get(range).contains(marks);
    let is_uncommented = || {
        let last = tail.as_ref().map_or(end, |it| it.end);
        !has(parent.span.start..start, &['#']) && !has(last..parent.span.end, &['#'])
    };
    // With no comma of its own, it takes the one before it.
    let own = comma(text, child);
    let earlier = before.filter(|_| own.is_none()).and_then(|it| comma(text, it));
    let ranges = match (before, after) {
        (None, None) if is_uncommented() => return vec![(parent.span.clone(), empty.to_owned())],
        _ if tail.is_some() => vec![Some(text.lines(start..end)), earlier],
        (_, Some(next)) if !has(end..next.span.start, &BREAKS) => {
            vec![Some(start..next.span.start)]
        }
        (None, Some(next)) if !has(end..next.span.start, &['#']) => {
            vec![Some(start..next.span.start)]
        }
        (Some(last), _) if !has(last.span.end..start, &['#']) => vec![Some(last.span.end..end)],
        _ if text.starts_line(start) => vec![Some(start..end), own, earlier],
        _ => vec![Some(text.before_blanks(start)..end), own, earlier],
    };
    ranges.into_iter().flatten().map(delete).collect()
}

/// Commas stay where they are. Comments go with the children if each has its own lines.
pub(super) fn shift(text: Text<'_>, parent: &Node, from: usize, to: usize) -> Vec<Splice> {
    let crossed = from.min(to)..=from.max(to);
    let with_comments = |index: usize| {
        let child = &parent.children[index];
        tail(text, child).map(|tail| vec![top(text, parent, index)..child.span.end, tail])
    };
    let slots: Vec<_> =
        (crossed.clone().map(with_comments).collect::<Option<_>>()).unwrap_or_else(|| {
            parent.children[crossed].iter().map(|it| vec![it.span.clone()]).collect()
        });
    let mut moved = slots.clone();
    moved.rotate_left(if from < to { 1 } else { slots.len() - 1 });
    let sources = moved.into_iter().flatten().map(|range| text.get(range).to_owned());
    slots.into_iter().flatten().zip(sources).collect()
}
