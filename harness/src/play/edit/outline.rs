//! A document's values with their places, for a client that has no YAML parser.

use serde::Serialize;

use super::text::{BREAKS, Text};
use super::tree::{self, Child, Kind, Node, Style};

#[derive(Debug, Serialize)]
pub(crate) struct Outline {
    /// From 1.
    line: usize,
    /// From 1, in characters.
    column: usize,
    /// As typed, for a scalar or for a flow collection on one line.
    source: Option<String>,
    #[serde(flatten)]
    content: Content,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    Items(Vec<Outline>),
    Entries(Vec<Entry>),
}

#[derive(Debug, Serialize)]
struct Entry {
    key: String,
    line: usize,
    column: usize,
    value: Outline,
}

/// An alias is given as the scalar `*name`.
pub(crate) fn outline(text: &str) -> Result<Outline, String> {
    let (_, text) = Text::after_bom(text);
    Ok(Cursor { text, at: 0, line: 1, column: 1 }.outline(&tree::parse(text)?.root))
}

/// Only goes forward, so the text is counted once.
struct Cursor<'a> {
    text: Text<'a>,
    at: usize,
    line: usize,
    column: usize,
}

impl Cursor<'_> {
    fn advance(&mut self, to: usize) -> (usize, usize) {
        for character in self.text.get(self.at..to).chars() {
            self.at += character.len_utf8();
            self.column += 1;
            if character == '\n'
                || (character == '\r' && !self.text.from(self.at).starts_with('\n'))
            {
                (self.line, self.column) = (self.line + 1, 1);
            }
        }
        (self.line, self.column)
    }

    fn outline(&mut self, node: &Node) -> Outline {
        let (line, column) = self.advance(node.span.start);
        let source = self.text.get(node.span.clone());
        let is_shown =
            !node.is_collection() || (node.style != Style::Block && !source.contains(BREAKS));
        let children = node.children.iter();
        let content = match node.kind {
            Kind::List => Content::Items(children.map(|it| self.outline(&it.value)).collect()),
            Kind::Map => Content::Entries(children.filter_map(|it| self.entry(it)).collect()),
            _ => Content::Text(node.text.clone()),
        };
        Outline { line, column, source: is_shown.then(|| source.to_owned()), content }
    }

    fn entry(&mut self, child: &Child) -> Option<Entry> {
        let key = child.key.as_ref()?;
        let (line, column) = self.advance(key.span.start);
        Some(Entry { key: key.text.clone(), line, column, value: self.outline(&child.value) })
    }
}
