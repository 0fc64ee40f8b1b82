//! From text to a tree of spans: the one place that knows the YAML parser.
//!
//! The parser gives no place for dashes, colons, anchors or the header of a block scalar. Each is
//! the next token after the last thing read, so a cursor finds them.

use std::collections::BTreeSet;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};

use super::text::{BREAKS, SPACES, Text};

/// How deeply lists and maps may nest, as in the runtime's reader.
pub(super) const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Null,
    Scalar,
    Alias,
    List,
    Map,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Style {
    /// A scalar with no quotes, or the map in `[a: b]`.
    #[default]
    Bare,
    /// In quotes or brackets.
    Flow,
    Block,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) style: Style,
    /// Just after the colon or dash that brings it in.
    pub(super) lead: usize,
    /// Just after its anchor and tag, or `lead` if it has neither.
    pub(super) open: usize,
    /// Without its anchor and tag.
    pub(super) span: Range<usize>,
    /// A scalar's content, or `*name`.
    pub(super) text: String,
    /// The parser's number for its anchor, and the name.
    pub(super) anchor: Option<(usize, String)>,
    pub(super) is_tagged: bool,
    pub(super) children: Vec<Child>,
}

/// An entry of a map or an item of a list.
pub(super) struct Child {
    /// From its dash or key to the end of its value.
    pub(super) span: Range<usize>,
    pub(super) key: Option<Node>,
    pub(super) value: Node,
}

#[derive(Default)]
pub(super) struct Document {
    pub(super) root: Node,
    /// The numbers of the anchors that an alias uses.
    pub(super) used: BTreeSet<usize>,
}

impl Node {
    pub(super) fn is_collection(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Map)
    }

    pub(super) fn position(&self, key: &str) -> Option<usize> {
        self.children.iter().position(|child| child.key.as_ref().is_some_and(|it| it.text == key))
    }

    /// This and all that is in it.
    pub(super) fn nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Child::nodes)).collect()
    }
}

impl Child {
    pub(super) fn nodes(&self) -> Vec<&Node> {
        self.key.iter().chain(self.value.nodes()).collect()
    }
}

pub(super) fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null" | "Null" | "NULL")
}

pub(super) fn too_deep() -> String {
    format!("Lists and maps may nest only {MAX_DEPTH} deep.")
}

pub(super) fn parse(text: Text<'_>) -> Result<Document, String> {
    let parser = Parser::new_from_str(text.0);
    let mut builder = Builder { text, parser, at: 0, used: BTreeSet::new() };
    let mut root = Node::default();
    loop {
        match builder.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(Document { root, used: builder.used }),
            (Event::StreamStart { .. } | Event::DocumentEnd { .. }, _) => {}
            (Event::DocumentStart { explicit, .. }, span) => {
                builder.at = if explicit { span.end } else { span.start };
            }
            (event, span) => match builder.node(event, span, 0)? {
                node if root.kind == Kind::Null => root = node,
                node if node.kind == Kind::Null => {}
                _ => return Err("The text holds more than one YAML document.".to_owned()),
            },
        }
    }
}

struct Builder<'a> {
    text: Text<'a>,
    parser: Parser<'a, StrInput<'a>>,
    /// The end of the last thing read.
    at: usize,
    used: BTreeSet<usize>,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), String> {
        let (event, span) =
            self.parser.next_event().ok_or("The YAML ends early.")?.map_err(|it| {
                format!("Line {} is not valid YAML: {}.", it.marker().line(), it.info())
            })?;
        let [start, end] = [span.start, span.end].map(|it| it.byte_offset().unwrap_or(self.at));
        Ok((event, start..end))
    }

    fn pass(&mut self, mark: char) {
        self.at = self.text.mark(self.at, mark).map_or(self.at, |found| found + 1);
    }

    fn node(&mut self, event: Event<'a>, span: Range<usize>, depth: usize) -> Result<Node, String> {
        let mut node = self.properties(&event);
        node.span = span.clone();
        match event {
            Event::Scalar { value, style, .. } => self.scalar(&mut node, &value, style),
            Event::Alias { anchor_id, .. } => {
                self.used.insert(anchor_id);
                (node.kind, node.text) = (Kind::Alias, self.text.get(span).to_owned());
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                node.kind = if is_map { Kind::Map } else { Kind::List };
                node.style = match style {
                    StructureStyle::Flow if span.is_empty() => Style::Bare,
                    StructureStyle::Flow => Style::Flow,
                    _ => Style::Block,
                };
                self.collection(&mut node, depth + 1)?;
            }
            _ => return Err("The text is not valid YAML.".to_owned()),
        }
        self.at = node.span.end;
        Ok(node)
    }

    /// A node with only its anchor and tag read.
    fn properties(&mut self, event: &Event<'a>) -> Node {
        let (id, is_tagged) = match event {
            Event::Scalar { anchor_id, tag, .. }
            | Event::SequenceStart { anchor_id, tag, .. }
            | Event::MappingStart { anchor_id, tag, .. } => (*anchor_id, tag.is_some()),
            _ => (0, false),
        };
        let (lead, mut anchor) = (self.at, None);
        for _ in 0..usize::from(id != 0) + usize::from(is_tagged) {
            let start = self.text.token(self.at);
            let rest = self.text.from(start);
            let ends = |it| SPACES.contains(&it) || (!rest.starts_with("!<") && ",]}".contains(it));
            let word = rest.split(ends).next().unwrap_or_default();
            anchor = anchor.or(word.strip_prefix('&').map(|name| (id, name.to_owned())));
            self.at = start + word.len();
        }
        Node { lead, open: self.at, anchor, is_tagged, ..Node::default() }
    }

    fn scalar(&self, node: &mut Node, value: &str, style: ScalarStyle) {
        (node.kind, node.text) = (Kind::Scalar, value.to_owned());
        match style {
            ScalarStyle::Plain { .. } if node.span.is_empty() => {
                (node.kind, node.text, node.span) = (Kind::Null, String::new(), self.at..self.at);
            }
            ScalarStyle::Plain { .. } if is_null(value) && !node.is_tagged => {
                node.kind = Kind::Null
            }
            ScalarStyle::Plain { .. } => {}
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                let start = self.text.token(self.at);
                let rows = self.text.get(start..node.span.end);
                let mut end = self.text.line_end(start + rows.trim_end_matches(SPACES).len());
                // Under `|+` the blank lines at the end are content.
                if value.ends_with("\n\n") && rows.trim_end_matches(' ').ends_with(BREAKS) {
                    end = self.text.line_above(node.span.end);
                }
                (node.style, node.span) = (Style::Block, start..end);
            }
            _ => node.style = Style::Flow,
        }
    }

    fn collection(&mut self, node: &mut Node, depth: usize) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        node.span.start = self.text.token(self.at);
        self.at = node.span.start + usize::from(node.style == Style::Flow);
        loop {
            let (mut event, mut span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                node.span.end = if node.style == Style::Flow { span.start + 1 } else { self.at };
                return Ok(());
            }
            if node.style == Style::Flow {
                self.pass(',');
            }
            let (start, mut key) = (self.text.token(self.at), None);
            self.at = start;
            if node.kind == Kind::Map {
                if start < span.start {
                    self.pass('?');
                }
                key = Some(self.node(event, span, depth)?);
                if key.as_ref().is_some_and(Node::is_collection) {
                    return Err("A key must be a word, not a list or a map.".to_owned());
                }
                self.pass(':');
                (event, span) = self.next()?;
            } else if node.style == Style::Block {
                self.pass('-');
            }
            let value = self.node(event, span, depth)?;
            node.children.push(Child { span: start..self.at, key, value });
        }
    }
}
