//! From text to a tree: the one place that knows the YAML parser.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{
    ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput, StructureStyle,
};

use super::{MapEntry, Node, NodeKind, Place, Reader, Source, grouped, quoted};

/// How deeply lists and maps may nest.
pub const MAX_DEPTH: usize = 64;
/// How many values aliases, parameters or `use` may bring into one file, and how many items one
/// list or map may have.
pub const MAX_NODES: usize = 1_000_000;

const NO_BREAK: &str = "this is a no-break space";
const TYPE_A_SPACE: &str = "type a plain one";
const QUOTE_IT: &str = "put the whole expression in quotes, or on a line of its own";

/// A value, with how many values it holds and how deeply they nest once aliases are expanded.
#[derive(Clone)]
pub(super) struct Tree {
    pub(super) node: Node,
    pub(super) size: usize,
    height: usize,
}

struct Builder<'a, 'f> {
    reader: &'a mut Reader<'f>,
    source: &'a Arc<Source>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Tree>,
    aliased: usize,
}

/// The file's one document. A repeated key is reported, and still gives a tree.
pub(super) fn parse(reader: &mut Reader<'_>, source: &Arc<Source>) -> Option<Tree> {
    let parser = Parser::new_from_str(source.text());
    Builder { reader, source, parser, anchors: BTreeMap::new(), aliased: 0 }.document()
}

impl<'a> Builder<'a, '_> {
    fn document(&mut self) -> Option<Tree> {
        let nothing = Node::plain(Place::new(self.source, 0..0));
        let mut document = Tree { node: nothing, size: 1, height: 0 };
        loop {
            let tree = match self.next()? {
                (Event::StreamEnd { .. }, _) => return Some(document),
                (Event::StreamStart { .. }, _) => continue,
                (Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => continue,
                (event, bytes) => self.value(event, bytes, 0)?,
            };
            if document.node.is_null() {
                document = tree;
            } else if !tree.node.is_null() {
                self.reader
                    .error(&tree.node, "a second YAML document starts here")
                    .fix("remove the `---` above, or move this to a file of its own".to_owned());
                return None;
            }
        }
    }

    #[inline]
    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        match self.parser.next_event()? {
            Ok((event, span)) => Some((event, self.offset(&span.start)..self.offset(&span.end))),
            Err(error) => {
                self.report(&error);
                None
            }
        }
    }

    fn offset(&self, marker: &Marker) -> usize {
        marker.byte_offset().unwrap_or_else(|| {
            let text = self.source.text();
            text.char_indices().nth(marker.index()).map_or(text.len(), |(at, _)| at)
        })
    }

    fn value(&mut self, event: Event<'a>, bytes: Range<usize>, depth: usize) -> Option<Tree> {
        let place = Place::new(self.source, bytes);
        let (tree, anchor, tag) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let plain = matches!(style, ScalarStyle::Plain { .. })
                    && (place.text() == value || (place.text().is_empty() && value == "~"));
                if let Some(at) = pasted_space(&value).filter(|_| plain) {
                    let space = place.range().start + at;
                    self.reader
                        .error(Place::new(self.source, space..space + 2), NO_BREAK)
                        .fix(TYPE_A_SPACE.to_owned());
                    return None;
                }
                // A writer that quotes everything tells nothing from the word `null` by a tag.
                let node = match tag.as_ref().and_then(|tag| tag.core_suffix()) {
                    Some("null") if !plain => {
                        let start = place.range().start;
                        Node::plain(Place::new(self.source, start..start))
                    }
                    Some("str") => Node::scalar(place, &value),
                    _ if plain => Node::plain(place),
                    _ => Node::scalar(place, &value),
                };
                (Tree { node, size: 1, height: 0 }, anchor_id, tag)
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                (self.collection(place, style, false, depth + 1)?, anchor_id, tag)
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                (self.collection(place, style, true, depth + 1)?, anchor_id, tag)
            }
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, &place, depth),
            _ => return self.reader.fail(place, "this is not valid YAML"),
        };
        if let Some(tag) = tag.filter(|tag| !tag.is_yaml_core_schema()) {
            self.reader
                .error(&tree.node, format!("YAML reads {} as a tag", quoted(&tag.original())))
                .fix("write `not` for `!` in an expression, and quote other text".to_owned());
            return Some(Tree { node: Node::invalid(&tree.node), ..tree });
        }
        if anchor != 0 {
            self.anchors.insert(anchor, tree.clone());
        }
        Some(tree)
    }

    fn alias(&mut self, anchor: usize, place: &Place, depth: usize) -> Option<Tree> {
        let Some(tree) = self.anchors.get(&anchor).cloned() else {
            return self.reader.fail(place, "this alias stands inside the value that it names");
        };
        self.aliased += tree.size;
        if self.aliased > MAX_NODES {
            let (count, limit) = (grouped(self.aliased), grouped(MAX_NODES));
            let message = format!("aliases expand to {count} nodes here; the limit is {limit}");
            return self.reader.fail(place, message);
        }
        self.check_depth(place, depth + tree.height)?;
        Some(tree)
    }

    fn check_depth(&mut self, place: &Place, depth: usize) -> Option<()> {
        if depth <= MAX_DEPTH {
            return Some(());
        }
        self.reader
            .fail(place, format!("this is {depth} levels of nesting; the limit is {MAX_DEPTH}"))
    }

    fn collection(
        &mut self,
        start: Place,
        style: StructureStyle,
        is_map: bool,
        depth: usize,
    ) -> Option<Tree> {
        self.check_depth(&start, depth)?;
        let in_brackets = style == StructureStyle::Flow;
        let (mut nodes, mut size, mut height) = (Vec::new(), 1, 1);
        let mut end = start.range().end;
        loop {
            let (event, bytes) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                let text = self.source.text().get(bytes.clone()).unwrap_or_default();
                if in_brackets && text.starts_with([']', '}']) {
                    end = end.max(bytes.start + 1);
                }
                break;
            }
            if nodes.len() == MAX_NODES << usize::from(is_map) {
                let (what, limit) = (if is_map { "map" } else { "list" }, grouped(MAX_NODES));
                let message = format!("this {what} passes the limit of {limit} items");
                return self.reader.fail(Place::new(self.source, bytes), message);
            }
            let is_alias = event.is_alias();
            let child = self.value(event, bytes.clone(), depth)?;
            end = end.max(if is_alias { bytes.end } else { child.node.place().range().end });
            (size, height) = (size + child.size, height.max(child.height + 1));
            nodes.push(child.node);
        }
        if in_brackets {
            self.join_split_expressions(&mut nodes, is_map);
        }
        let whole = Place::new(self.source, start.range().start..end);
        let node =
            if is_map { Node::map(whole, self.entries(nodes)) } else { Node::list(whole, nodes) };
        Some(Tree { node, size, height })
    }

    /// Reports each `f(a, b)` that YAML cut at its comma, and leaves one invalid value for it.
    fn join_split_expressions(&mut self, nodes: &mut Vec<Node>, is_map: bool) {
        if nodes.iter().all(|node| open_brackets(node) >= 0) {
            return;
        }
        let mut kept: Vec<Node> = Vec::new();
        let (mut open, mut first) = (0, 0);
        let mut rest = std::mem::take(nodes).into_iter();
        while let Some(node) = rest.next() {
            let was_open = open > 0;
            open = (open + open_brackets(&node)).max(0);
            if !was_open {
                first = kept.len();
            }
            let closes_a_value = !is_map || (first % 2 == 1 && kept.len().is_multiple_of(2));
            if was_open && open == 0 && closes_a_value {
                let place = last_scalar(&kept[first]).place().through(last_scalar(&node).place());
                self.reader
                    .error(&place, "a comma splits this expression, as it is inside `{…}` or `[…]`")
                    .fix(QUOTE_IT.to_owned());
                kept.truncate(first);
                kept.push(Node::invalid(place));
                if is_map {
                    rest.next();
                }
            } else {
                kept.push(node);
            }
        }
        *nodes = kept;
    }

    /// Pairs keys with values, takes in merge keys and reports repeats.
    fn entries(&mut self, nodes: Vec<Node>) -> Vec<MapEntry> {
        let mut entries = Vec::with_capacity(nodes.len() / 2);
        let mut nodes = nodes.into_iter();
        while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
            match key.kind() {
                NodeKind::Scalar("<<") if key.is_plain() => self.merge(&value, &mut entries),
                NodeKind::Scalar(_) => entries.push(MapEntry::new(key, value)),
                NodeKind::Invalid => {}
                _ => {
                    self.reader
                        .error(&key, format!("a key must be a word, not {}", key.described()));
                }
            }
        }
        let dropped = self.repeats(&entries);
        if !dropped.is_empty() {
            let mut indexes = 0..;
            entries.retain(|_| indexes.next().is_some_and(|index| !dropped.contains(&index)));
        }
        entries
    }

    fn merge(&mut self, value: &Node, entries: &mut Vec<MapEntry>) {
        for map in value.items().unwrap_or(std::slice::from_ref(value)) {
            let Some(merged) = map.entries() else {
                self.reader.error(map, format!("`<<` takes maps, not {}", map.described()));
                continue;
            };
            entries.extend(merged.iter().map(|entry| MapEntry { merged: true, ..entry.clone() }));
        }
    }

    /// The entries whose key another has a better claim to.
    fn repeats(&mut self, entries: &[MapEntry]) -> BTreeSet<usize> {
        const FEW: usize = 12;
        let mut dropped = BTreeSet::new();
        let is_new =
            |index: usize| entries[..index].iter().all(|e| e.name() != entries[index].name());
        if entries.len() <= FEW && (1..entries.len()).all(is_new) {
            return dropped;
        }
        let mut order: Vec<_> = entries.iter().map(|e| (e.name(), e.merged)).zip(0..).collect();
        order.sort_unstable();
        for same in order.chunk_by(|a, b| a.0.0 == b.0.0) {
            for &((_, merged), index) in &same[1..] {
                dropped.insert(index);
                if !merged {
                    self.reader.repeated(&entries[index].key, &entries[same[0].1].key);
                }
            }
        }
        dropped
    }

    fn report(&mut self, error: &ScanError) {
        let text = self.source.text();
        let at = text.floor_char_boundary(self.offset(error.marker()));
        let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let tab =
            |at: usize| (at, "a tab is used as indent".to_owned(), Some("indent with spaces"));
        // A pasted no-break space joins its key to its value, which trips the parser further down.
        let pasted = text[..line_start + line.len()].find(":\u{A0}").map(|colon| colon + 1);
        let (at, message, help) = match (error.kind(), indent.find('\t')) {
            _ if pasted.is_some() => {
                (pasted.unwrap_or(at), NO_BREAK.to_owned(), Some(TYPE_A_SPACE))
            }
            (ErrorKind::RecursionLimitExceeded, _) => {
                (at, format!("this has too many levels of nesting; the limit is {MAX_DEPTH}"), None)
            }
            (ErrorKind::TabInPlainScalar | ErrorKind::TabAtBlockScalarStart, None) => {
                tab(text[at..].find("\n\t").map_or(at, |end| at + end + 1))
            }
            (_, Some(column)) if !text.trim_start().starts_with('{') => tab(line_start + column),
            (kind, _) => {
                (at, format!("this is not valid YAML: {}", error.info()), help(kind, line))
            }
        };
        let place = Place::new(self.source, at..text.ceil_char_boundary(at + 1));
        self.reader.error(place, message).fix(help.map(str::to_owned));
    }
}

/// Where a no-break space stands as indent, or after a `:` or a `-`, and so is taken for text.
fn pasted_space(text: &str) -> Option<usize> {
    if text.is_ascii() {
        return None;
    }
    let mut spaces = text.match_indices('\u{A0}').map(|(at, _)| at);
    spaces.find(|&at| matches!(&text[..at], "" | "-") || text[..at].ends_with(':'))
}

fn help(kind: &ErrorKind, line: &str) -> Option<&'static str> {
    Some(match kind {
        _ if line.starts_with("<<<<<<<") => "resolve the merge conflict",
        _ if line.starts_with("```") => "remove the Markdown fence round the file",
        _ if line.contains('\u{A0}') => "replace the no-break spaces on this line with plain ones",
        ErrorKind::ExpectedFlowMappingSeparator | ErrorKind::ExpectedFlowSequenceSeparator => {
            "add the missing comma or bracket; inside `{…}` or `[…]`, an expression that has a \
             comma or a `[` of its own needs quotes"
        }
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
            "a `\\` is special inside double quotes: use single quotes, or `/` in a path"
        }
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            "check this line's indent, and put text that holds `: ` in quotes"
        }
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
            "check this line's indent, and put an expression that starts with `[` in quotes"
        }
        ErrorKind::SimpleKeyExpected => "a key needs a colon and a space after it",
        _ => return None,
    })
}

/// The end of an item: in `[a: b]` the item is a map with no brackets, which ends with `b`.
fn last_scalar(node: &Node) -> &Node {
    match node.entries() {
        Some([only]) if !node.place().text().starts_with('{') => &only.value,
        _ => node,
    }
}

/// How many more round brackets a value with no quotes opens than it closes.
fn open_brackets(node: &Node) -> isize {
    let node = last_scalar(node);
    let text = if node.is_plain() { node.place().text() } else { "" };
    text.bytes().map(|byte| isize::from(byte == b'(') - isize::from(byte == b')')).sum()
}
