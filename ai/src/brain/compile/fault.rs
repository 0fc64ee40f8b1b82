//! What is wrong with a brain.

use std::fmt;

use crate::Name;
use crate::brain::author::{Origin, Text};
use crate::expression::{Problem, Span};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::brain) struct Fault {
    pub(in crate::brain) origin: Origin,
    /// The expression at fault, and the stretch of it.
    pub(in crate::brain) within: Option<(String, Span)>,
    pub(in crate::brain) message: String,
    pub(in crate::brain) help: Option<String>,
    pub(in crate::brain) is_warning: bool,
}

impl Fault {
    pub(super) fn new(origin: Origin, message: String) -> Self {
        Self { origin, within: None, message, help: None, is_warning: false }
    }

    pub(super) fn in_text(text: &Text, problem: Problem) -> Self {
        let within = Some((text.source.clone(), problem.span));
        Self { within, help: problem.help, ..Self::new(text.origin, problem.message) }
    }

    pub(in crate::brain) fn suggest(&mut self, typed: Name, known: &[Name]) {
        let known = known.iter().map(|name| name.as_str());
        self.help = Problem::new(Span::default(), "").suggest(typed.as_str(), known).help;
    }
}

/// All that is wrong with a brain that was built in Rust. It prints one fault to a line.
#[derive(Clone, Debug, PartialEq)]
pub struct BrainError(pub(in crate::brain) Vec<Fault>);

impl fmt::Display for BrainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            fault.within.iter().try_for_each(|(text, _)| write!(f, "in `{text}`: "))?;
            f.write_str(&fault.message)?;
            fault.help.iter().try_for_each(|help| write!(f, " ({help})"))?;
        }
        Ok(())
    }
}

impl std::error::Error for BrainError {}
