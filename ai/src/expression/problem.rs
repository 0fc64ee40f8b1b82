//! What is wrong with an expression, and where.

use std::collections::BTreeSet;
use std::fmt;

use crate::words;

/// A stretch of an expression's text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The least span that covers both.
    #[must_use]
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Why a text is not an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The text at fault.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

impl Problem {
    /// A problem with no fix to offer.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    /// The same problem, with its likely fix.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers the one of `known` that `word` most likely misspells, or lists them.
    #[must_use]
    pub fn suggest(self, word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let mut seen = BTreeSet::new();
        let known = known.iter().map(AsRef::as_ref).filter(|word| seen.insert(*word));
        Self { help: words::suggest(word, known).or(self.help), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Problem {}
