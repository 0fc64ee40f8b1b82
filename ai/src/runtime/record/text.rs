//! Values as YAML. A number is written with just the digits that give its bits back.

use std::fmt::{Display, Write};

use crate::{Name, Vec3};

/// Any text as one scalar, on one line.
pub(super) fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}'
            | '\0'..='\x1f'
            | '\x7f'..='\u{9f}' => {
                _ = write!(out, "\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
    }
    out + "\""
}

/// A name, in quotes unless every YAML reader takes it for text.
pub(super) fn word(text: &str) -> String {
    const RESERVED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_' || it == '-')
        && !RESERVED.iter().any(|reserved| text.eq_ignore_ascii_case(reserved));
    if is_plain { text.to_owned() } else { quoted(text) }
}

pub(super) fn name(name: Name) -> String {
    word(name.as_str())
}

pub(super) fn names(names: &[Name]) -> String {
    list(names.iter().copied().map(name))
}

pub(super) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

pub(super) fn point(Vec3 { x, y, z }: Vec3) -> String {
    if y == 0.0 { list([x, z]) } else { list([x, y, z]) }
}

/// A map on one line.
#[derive(Clone, Default)]
#[must_use]
pub(super) struct Map(Vec<String>);

impl Map {
    pub(super) fn of(key: impl Display, value: impl Display) -> Self {
        Self::default().with(key, value)
    }

    pub(super) fn with(mut self, key: impl Display, value: impl Display) -> Self {
        self.0.push(format!("{key}: {value}"));
        self
    }

    pub(super) fn maybe(self, key: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |map, value| map.with(key, value))
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn filled(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }

    pub(super) fn lines(self) -> Vec<String> {
        self.0
    }
}

impl Display for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{{{}}}", self.0.join(", "))
    }
}

/// A key with its lines under it, or nothing if there are none.
pub(super) fn block(key: &str, lines: impl IntoIterator<Item = String>) -> Option<String> {
    let lines: String =
        lines.into_iter().map(|line| format!("\n{line}").replace('\n', "\n  ")).collect();
    (!lines.is_empty()).then(|| format!("{key}{lines}"))
}
