//! A YAML tree that can be edited, and written as a person would write it. Recordings and findings
//! are made of it.

use std::fmt::{self, Display, Write};
use std::path::PathBuf;

use crate::Name;
use crate::words::{is_active, path_text, same_word};
#[cfg(feature = "yaml")]
use crate::yaml::{MapEntry, Node, NodeKind, Place};

/// The columns within which a map or a list goes on one line.
const WIDTH: usize = 110;
/// The keys whose entries are read one under another, however short they are.
const TABLES: [&str; 6] = ["actors", "script", "invariants", "states", "transitions", "walls"];
/// Bytes. YAML wants a `?` before a key of more than 1,024 characters.
const LONGEST_KEY: usize = 1000;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Yaml {
    Null,
    Text(String),
    /// Text that has quotes even if it needs none.
    Quoted(String),
    /// Names a file, from the working folder.
    Path(PathBuf),
    List(Vec<Yaml>),
    Map(Vec<(String, Yaml)>),
    /// A map or a list with a line for each thing in it, however long that is.
    Block(Box<Yaml>),
}

macro_rules! as_text {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Yaml {
            fn from(value: $kind) -> Self {
                Self::text(value)
            }
        }
    )*};
}
// A number is written with just the digits that give its bits back.
as_text!(&str, String, Name, bool, f32, f64, u8, u32, u64, usize);

#[cfg(feature = "yaml")]
impl From<&Node> for Yaml {
    fn from(node: &Node) -> Self {
        match node.kind() {
            NodeKind::Scalar(text) if !node.is_null() => Self::text(text),
            NodeKind::Scalar(_) | NodeKind::Invalid => Self::Null,
            NodeKind::List(items) => Self::List(items.iter().map(Self::from).collect()),
            NodeKind::Map(entries) => {
                Self::map(entries.iter().map(|it| (it.name(), (&it.value).into())))
            }
        }
    }
}

impl Yaml {
    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }

    pub fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// The value of a key in any spelling.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter_mut().find(|(name, _)| same_word(name, key)).map(|(_, value)| value)
    }

    /// Takes out a key in any spelling.
    pub fn take(&mut self, key: &str) -> Option<Self> {
        let Self::Map(entries) = self else { return None };
        let index = entries.iter().position(|(name, _)| same_word(name, key))?;
        Some(entries.remove(index).1)
    }

    /// Replaces the value of a key, or adds it at the end.
    pub fn set(&mut self, key: &str, value: Self) {
        if let Some(old) = self.get_mut(key) {
            *old = value;
        } else if let Self::Map(entries) = self {
            entries.push((key.to_owned(), value));
        }
    }

    /// The items of a list, or the single item that stands for one.
    pub fn into_items(self) -> Vec<Self> {
        match self {
            Self::List(items) => items,
            Self::Null => Vec::new(),
            single => vec![single],
        }
    }

    /// Calls `visit` on this and on all that is in it.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::List(items) => items.iter_mut().for_each(|item| item.walk(visit)),
            Self::Map(entries) => entries.iter_mut().for_each(|(_, value)| value.walk(visit)),
            _ => {}
        }
    }

    /// The reader's form of it, said to be written at `place`.
    #[cfg(feature = "yaml")]
    pub fn to_node(&self, place: &Place) -> Node {
        match self {
            Self::Null => Node::list(place, []),
            Self::Text(text) | Self::Quoted(text) => Node::scalar(place, text),
            Self::Block(inner) => inner.to_node(place),
            Self::Path(path) => Node::scalar(place, &path_text(path)),
            Self::List(items) => {
                Node::list(place, items.iter().map(|it| it.to_node(place)).collect::<Vec<_>>())
            }
            Self::Map(entries) => {
                let entry = |(key, value): &(String, Self)| {
                    MapEntry::new(Node::scalar(place, key), value.to_node(place))
                };
                Node::map(place, entries.iter().map(entry).collect::<Vec<_>>())
            }
        }
    }

    /// On one line, unless it would be longer than `room` or some text would need quotes there.
    fn flow(&self, room: usize) -> Option<String> {
        let join = |parts: &mut dyn Iterator<Item = Option<String>>, [open, close]: [char; 2]| {
            let mut line = String::from(open);
            for (index, part) in parts.enumerate() {
                line += if index == 0 { "" } else { ", " };
                line += &part.filter(|part| line.len() + part.len() < room)?;
            }
            Some(format!("{line}{close}"))
        };
        let inner = |value: &Self| match value {
            Self::Text(text) => in_flow(text),
            _ => value.flow(room.checked_sub(2)?),
        };
        match self {
            Self::Null => Some("null".to_owned()),
            Self::Text(text) => (!is_rows(text)).then(|| scalar(text)),
            Self::Quoted(text) => Some(quoted(text)),
            Self::Block(_) => None,
            Self::Path(path) => Some(quoted(&path_text(path))),
            Self::List(items) => join(&mut items.iter().map(inner), ['[', ']']),
            Self::Map(entries) => {
                let entry =
                    |(key, value): &(String, Self)| Some(in_flow(key)? + ": " + &inner(value)?);
                join(&mut entries.iter().map(entry), ['{', '}'])
            }
        }
    }

    pub(crate) fn has_children(&self) -> bool {
        matches!(self, Self::List(items) if !items.is_empty())
            || matches!(self, Self::Block(inner) if inner.has_children())
            || matches!(self, Self::Map(entries) if !entries.is_empty())
    }

    /// An entry or an item a line. The first line's indent has been written.
    fn block(&self, out: &mut String, indent: usize, width: usize) {
        let begin =
            |out: &mut String, index: usize| out.push_str(&" ".repeat(indent * index.min(1)));
        match self {
            Self::List(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    begin(out, index);
                    *out += "- ";
                    let is_lone = matches!(item, Self::Map(entries) if entries.len() == 1);
                    match item.flow(width.saturating_sub(indent + 2)).filter(|_| !is_lone) {
                        Some(line) => *out += &(line + "\n"),
                        None => item.block(out, indent + 2, width),
                    }
                }
            }
            Self::Map(entries) if !entries.is_empty() => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    begin(out, index);
                    value.entry(key, out, indent, width);
                }
            }
            Self::Block(inner) => inner.block(out, indent, usize::MAX),
            Self::Text(text) if is_rows(text) => {
                *out += "|\n";
                text.lines().for_each(|row| _ = writeln!(out, "{:1$}{row}", "", indent.max(2)));
            }
            _ => *out += &(self.flow(usize::MAX).unwrap_or_default() + "\n"),
        }
    }

    fn entry(&self, key: &str, out: &mut String, indent: usize, width: usize) {
        let name = scalar(key);
        let _ = match name.len() > LONGEST_KEY {
            true => write!(out, "? {name}\n{:indent$}:", ""),
            false => write!(out, "{name}:"),
        };
        let is_table = TABLES.contains(&key);
        let line = self.flow(width.saturating_sub(indent + name.len() + 2));
        if !self.has_children() {
            *out += " ";
            self.block(out, indent + 2, width);
        } else if let Some(line) = line.filter(|_| !is_table) {
            let _ = writeln!(out, " {line}");
        } else {
            let _ = write!(out, "\n{:1$}", "", indent + 2);
            self.block(out, indent + 2, width);
        }
    }
}

/// A whole file.
impl Display for Yaml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        self.block(&mut out, 0, WIDTH);
        f.write_str(&out)
    }
}

fn is_visible(text: &str) -> bool {
    !text.contains(|it| is_active(it) || it == '\u{feff}')
}

/// Whether it reads back the same from under a `|`.
fn is_rows(text: &str) -> bool {
    let is_row = |row: &str| !row.trim().is_empty() && is_visible(row);
    !text.starts_with(' ') && text.strip_suffix('\n').is_some_and(|it| it.split('\n').all(is_row))
}

/// Whether any reader of YAML takes it, with no quotes, for this very text, number or flag.
fn is_plain(text: &str) -> bool {
    const KEYWORDS: &[&str] =
        &["null", "true", "false", "y", "n", "yes", "no", "on", "off", "inf", "nan"];
    let is_number = text
        .parse::<f64>()
        .is_ok_and(|number| number.abs() < 1e15 && number.to_string() == text && text != "-0");
    let is_time =
        text.starts_with(|first: char| first.is_ascii_digit()) && text.ends_with(['s', 'k']);
    let is_words = (is_time || text.starts_with(|it: char| it.is_alphabetic() || it == '$'))
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        && !text.contains([':', '#'])
        && !text.ends_with(char::is_whitespace);
    is_number || matches!(text, "true" | "false") || (is_words && is_visible(text))
}

fn scalar(text: &str) -> String {
    if is_plain(text) { text.to_owned() } else { quoted(text) }
}

/// Text as it stands between brackets, unless it reads better on a line of its own.
fn in_flow(text: &str) -> Option<String> {
    match text.contains([',', '[', ']', '{', '}', '?']) {
        _ if is_rows(text) => None,
        true => (!text.contains(' ')).then(|| quoted(text)),
        false => Some(scalar(text)),
    }
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        let _ = match character {
            '"' | '\\' => write!(out, "\\{character}"),
            '\n' => write!(out, "\\n"),
            _ if is_visible(character.encode_utf8(&mut [0; 4])) => write!(out, "{character}"),
            _ => write!(out, "\\u{:04x}", u32::from(character)),
        };
    }
    out + "\""
}
