//! What is wrong with a file, where, and the likely fix.

use std::fmt;
use std::path::Path;

use super::Place;

/// Whether a [`Diagnostic`] stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The file can't be used.
    Error,
    /// The file can be used, but may not do what was meant.
    Warning,
}

/// One thing that is wrong with a file. It prints as `file:line:column: error: cause (fix)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    severity: Severity,
    place: Place,
    message: String,
    help: Option<String>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(severity: Severity, place: impl AsRef<Place>, message: impl Into<String>) -> Self {
        Self { severity, place: place.as_ref().clone(), message: message.into(), help: None }
    }

    /// Adds the likely fix: a `String`, or an `Option` of one.
    #[doc(hidden)]
    pub fn fix(&mut self, help: impl Into<Option<String>>) -> &mut Self {
        self.help = help.into();
        self
    }

    #[doc(hidden)]
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Whether it stops the file from loading.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file.
    pub fn path(&self) -> &Path {
        self.place.path()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.place.line()
    }

    /// The character of the line, from 1.
    pub fn column(&self) -> usize {
        self.place.column()
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        write!(f, "{}: {severity}: {}", self.place, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}

/// All that is wrong with a file and those that it names. It prints one to a line.
#[derive(Clone, Default, PartialEq)]
pub struct Diagnostics(pub(super) Vec<Diagnostic>);

impl Diagnostics {
    /// Each one, by file and then by line.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.0.iter()
    }

    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

// `unwrap` and a `main` that returns this print it with `Debug`.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}
