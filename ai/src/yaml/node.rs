//! The tree that a YAML file parses to.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Place, quoted, same_word};

/// A value and where it was written. It is cheap to clone. A scalar is only text: what it means is
/// for its reader to say, so an actor called `no` keeps its name.
#[derive(Clone)]
pub struct Node {
    place: Place,
    value: Value,
    /// The key that it was found under, for messages; or empty.
    label: &'static str,
}

#[derive(Clone)]
enum Value {
    /// A scalar with no quotes, whose text is that of its place.
    Plain,
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[MapEntry]>),
    Invalid,
}

/// What a [`Node`] holds.
#[derive(Clone, Copy, Debug)]
pub enum NodeKind<'a> {
    /// Text. It is empty where a key has no value.
    Scalar(&'a str),
    /// Items, as written.
    List(&'a [Node]),
    /// Entries, as written, with merge keys taken in.
    Map(&'a [MapEntry]),
    /// A value whose error has been reported. Readers pass over it in silence.
    Invalid,
}

/// A key of a map, and its value.
#[derive(Clone, Debug)]
pub struct MapEntry {
    /// Always a scalar.
    pub key: Node,
    /// The value.
    pub value: Node,
    /// It came through `<<`, so it gives way to the same key in another spelling.
    pub merged: bool,
}

impl MapEntry {
    /// An entry of a map's own.
    pub fn new(key: Node, value: Node) -> Self {
        Self { key, value, merged: false }
    }

    /// The key's text.
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }
}

impl Node {
    fn new(place: impl AsRef<Place>, value: Value) -> Self {
        Self { place: place.as_ref().clone(), value, label: "" }
    }

    pub(super) fn plain(place: Place) -> Self {
        Self { place, value: Value::Plain, label: "" }
    }

    /// A scalar. It is never null, whatever its text.
    pub fn scalar(place: impl AsRef<Place>, text: &str) -> Self {
        Self::new(place, Value::Text(text.into()))
    }

    /// A list.
    pub fn list(place: impl AsRef<Place>, items: impl Into<Arc<[Self]>>) -> Self {
        Self::new(place, Value::List(items.into()))
    }

    /// A map.
    pub fn map(place: impl AsRef<Place>, entries: impl Into<Arc<[MapEntry]>>) -> Self {
        Self::new(place, Value::Map(entries.into()))
    }

    /// Stands for a value whose error has been reported.
    pub fn invalid(place: impl AsRef<Place>) -> Self {
        Self::new(place, Value::Invalid)
    }

    /// The same value, which messages will call by this key.
    #[must_use]
    pub fn labelled(mut self, key: &'static str) -> Self {
        self.label = key;
        self
    }

    pub(super) fn label(&self) -> &'static str {
        self.label
    }

    /// Where it was written.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Where these bytes of a scalar's text were written, or else where the whole of it was.
    pub fn place_of(&self, bytes: Range<usize>) -> Place {
        let (text, written) = (self.text().unwrap_or_default(), self.place.text());
        let start = written.find(text).map(|at| at + bytes.start).or_else(|| {
            // Folding and escapes move text but keep its order, so count which repeat this is.
            let (before, part) = (text.get(..bytes.start)?, text.get(bytes.clone())?);
            Some(written.match_indices(part).nth(before.matches(part).count())?.0)
        });
        match start.map(|start| self.place.range().start + start) {
            Some(start) => Place::new(self.place.source(), start..start + bytes.len()),
            None => self.place.clone(),
        }
    }

    /// What it holds.
    pub fn kind(&self) -> NodeKind<'_> {
        match &self.value {
            Value::Plain => NodeKind::Scalar(self.place.text()),
            Value::Text(text) => NodeKind::Scalar(text),
            Value::List(items) => NodeKind::List(items),
            Value::Map(entries) => NodeKind::Map(entries),
            Value::Invalid => NodeKind::Invalid,
        }
    }

    /// A scalar's text.
    pub fn text(&self) -> Option<&str> {
        if let NodeKind::Scalar(text) = self.kind() { Some(text) } else { None }
    }

    /// A list's items, with no parameter filled in.
    pub fn items(&self) -> Option<&[Self]> {
        if let NodeKind::List(items) = self.kind() { Some(items) } else { None }
    }

    /// A map's entries, with no parameter filled in.
    pub fn entries(&self) -> Option<&[MapEntry]> {
        if let NodeKind::Map(entries) = self.kind() { Some(entries) } else { None }
    }

    /// The value of a map's key in any spelling, with no parameter filled in.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let matches = self.entries()?.iter().filter(|entry| same_word(entry.name(), key));
        matches.min_by_key(|entry| entry.merged).map(|entry| &entry.value)
    }

    /// Whether it is a scalar that spells this keyword.
    pub fn is(&self, keyword: &str) -> bool {
        self.text().is_some_and(|text| same_word(text, keyword))
    }

    /// Whether it is a map.
    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// Whether it stands for a value whose error has been reported.
    pub fn is_invalid(&self) -> bool {
        matches!(self.value, Value::Invalid)
    }

    pub(super) fn is_plain(&self) -> bool {
        matches!(self.value, Value::Plain)
    }

    /// Whether it is written in quotes or as a block, and so can be nothing but text.
    #[doc(hidden)]
    pub fn is_quoted(&self) -> bool {
        !self.is_plain() && self.place.text().starts_with(['"', '\'', '|', '>'])
    }

    /// Whether nothing is written, or `~` or `null` with no quotes.
    pub fn is_null(&self) -> bool {
        self.is_plain() && matches!(self.place.text(), "" | "~" | "null" | "Null" | "NULL")
    }

    /// The value in a few words, to follow "not" in a message.
    pub fn described(&self) -> String {
        match self.kind() {
            NodeKind::Scalar("") | NodeKind::Invalid => "empty".to_owned(),
            NodeKind::Scalar(text) => quoted(text),
            NodeKind::List([]) => "an empty list".to_owned(),
            NodeKind::List(items) => format!("a list of {}", items.len()),
            NodeKind::Map(_) => "a map".to_owned(),
        }
    }
}

impl AsRef<Place> for Node {
    fn as_ref(&self) -> &Place {
        &self.place
    }
}

/// One line with no quotes, such as `[2, 3]`: a parameter as it stands in an expression.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self.kind() {
            NodeKind::Scalar(text) => f.write_str(text),
            NodeKind::Invalid => f.write_str("?"),
            NodeKind::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
            NodeKind::Map(entries) => {
                f.write_str("{")?;
                for (index, entry) in entries.iter().enumerate() {
                    write!(f, "{}{}: {}", comma(index), entry.key, entry.value)?;
                }
                f.write_str("}")
            }
        }
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
