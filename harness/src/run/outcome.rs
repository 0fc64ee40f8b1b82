//! What running a file comes to. Reports read nothing else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use stakeout_ai::Tick;
use stakeout_ai::yaml::{Diagnostic, Place};

use crate::driver::Fault;
use crate::judge::Failure;
use crate::scenario::Scenario;
use crate::scenario::expect::Margin;
use crate::text::path_text;
use crate::trace::Shift;

/// Bytes. A longer line, as of a file of JSON, is not copied into each of its problems.
const LONGEST_LINE: usize = 4096;

/// How a run, a file or a whole command ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    #[default]
    Passed,
    Failed,
    Invalid,
}

/// An error or a warning, with all that is needed to show it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Problem {
    pub(crate) message: String,
    pub(crate) file: String,
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) tick: Option<Tick>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
    /// Lines that start with `-`, `+` or a space.
    pub(crate) diff: Vec<String>,
}

/// A place in a file. Lines and columns count characters from 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Excerpt {
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// The line's text, where showing it helps.
    pub(crate) text: Option<String>,
    /// The characters to underline.
    pub(crate) width: usize,
}

impl Problem {
    /// A problem with a file as a whole.
    pub(crate) fn of_file(file: &Path, message: impl Into<String>) -> Self {
        Self { message: message.into(), file: path_text(file), ..Self::default() }
    }

    /// A problem at a place, which is underlined as far as its first line goes.
    pub(crate) fn at(place: &Place, message: impl Into<String>) -> Self {
        let line = place.line();
        let (text, start) = (place.source().text(), place.range().start);
        let from = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let excerpt = Excerpt {
            line,
            column: place.column(),
            text: text[from..]
                .lines()
                .next()
                .filter(|text| text.len() <= LONGEST_LINE)
                .map(Into::into),
            width: place.text().lines().next().map_or(0, |first| first.trim_end().chars().count()),
        };
        Self { excerpt: Some(excerpt), ..Self::of_file(place.path(), message) }
    }

    /// A run that could not go on.
    pub(crate) fn stopped(file: &Path, when: &str, fault: Fault) -> Self {
        let Fault { place, cause, notes, help } = fault;
        let message = format!("the run stopped {when}: {cause}");
        let problem = place.map_or(Self::of_file(file, &message), |it| Self::at(&it, &message));
        Self { notes, help, ..problem }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Self {
        let help = diagnostic.help().map(Into::into);
        Self { help, ..Self::at(diagnostic.place(), diagnostic.message()) }
    }
}

impl From<Failure> for Problem {
    fn from(Failure { place, tick, message, notes, help, .. }: Failure) -> Self {
        Self { tick, notes, help, ..Self::at(&place, message) }
    }
}

/// The result of one run: a scenario, or one of its cases.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) name: String,
    /// The parameters that tell this case from the others.
    pub(crate) case: Option<String>,
    pub(crate) status: Status,
    /// None unless it ran to its end.
    pub(crate) digest: Option<u64>,
    pub(crate) failures: Vec<Problem>,
    /// By how much each entry passed, where that was asked.
    pub(crate) margins: Vec<(Margin, Problem)>,
    /// How it differs from its golden trace.
    pub(crate) shift: Option<Shift>,
    /// The very run of a game that it is about, where that is still wanted.
    pub(crate) take: Option<Arc<Scenario>>,
}

impl Outcome {
    pub(crate) fn fail(&mut self, problem: Problem) {
        self.add(Status::Failed, problem);
    }

    pub(crate) fn add(&mut self, status: Status, problem: Problem) {
        self.status = self.status.max(status);
        self.failures.push(problem);
    }

    /// The name, and the case if there is one.
    pub(crate) fn title(&self) -> String {
        match &self.case {
            Some(case) => format!("{} [{case}]", self.name),
            None => self.name.clone(),
        }
    }
}

/// What `bless` did to a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Created,
    Updated,
    Unchanged,
    Removed,
}

/// The results of all of a file's runs, in the order of its cases.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileOutcome {
    pub(crate) file: PathBuf,
    pub(crate) runs: Vec<Outcome>,
    pub(crate) warnings: Vec<Problem>,
    /// What a command that measures the file found, in a line.
    pub(crate) summary: Option<String>,
    /// For coverage: each kind of part, how many were reached, and how many there are.
    pub(crate) reached: Vec<(&'static str, usize, usize)>,
    pub(crate) blessed: Option<(Change, PathBuf)>,
}

impl FileOutcome {
    /// A file with one result, which no run gave.
    pub(crate) fn unrun(file: &Path, status: Status, failures: Vec<Problem>) -> Self {
        let name = file.file_stem().unwrap_or(file.as_os_str()).to_string_lossy().into_owned();
        let runs = vec![Outcome { name, status, failures, ..Outcome::default() }];
        Self { file: file.to_owned(), runs, ..Self::default() }
    }

    pub(crate) fn status(&self) -> Status {
        self.runs.iter().map(|run| run.status).max().unwrap_or_default()
    }
}
