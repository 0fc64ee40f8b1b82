//! What is wrong with an expression, and where.

use std::fmt;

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

    /// Offers the one of `known` that `word` most likely misspells, or lists them if they are few.
    #[must_use]
    pub fn suggest(self, word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut known: Vec<String> = known.into_iter().map(|it| it.as_ref().to_owned()).collect();
        known.sort_unstable();
        known.dedup();
        match nearest(word, &known) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None if (1..=12).contains(&known.len()) => {
                self.help(format!("it can be `{}`", known.join("`, `")))
            }
            None => self,
        }
    }
}

fn nearest<'a>(word: &str, known: &'a [String]) -> Option<&'a String> {
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).clamp(1, 4);
    known
        .iter()
        .filter(|other| other.len().abs_diff(word.len()) <= 4 * allowed && word.len() <= 256)
        .map(|other| (strsim::osa_distance(&word, &other.to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, other)| other)
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Problem {}
