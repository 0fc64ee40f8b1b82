//! Prints outcomes for people and for CI. A report holds no clock time, so two runs of one suite
//! print the same bytes.

mod github;
mod json;
mod junit;
mod markdown;
mod nearest;
mod text;

use std::io::{self, Write};

use text::Text;
pub(crate) use text::{Wording, render_failures};

use crate::run::{Change, FileOutcome, Status};
use crate::text::counted;

/// The forms that a report can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// One document, with an entry for each run
    Json,
    /// JUnit XML, which most CI servers show
    Junit,
    /// GitHub Actions annotations on the failing lines
    Github,
    /// A summary for a pull request: which behaviours changed, and in which scenarios
    Markdown,
}

impl Format {
    pub(crate) fn report(self, wording: Wording) -> Box<dyn Report> {
        match self {
            Self::Text => Box::new(Text(wording, Default::default())),
            Self::Markdown => Box::new(markdown::Markdown::new(wording)),
            Self::Json => Box::new(json::Json::default()),
            Self::Junit => Box::new(junit::Junit::default()),
            Self::Github => Box::new(github::Github(wording)),
        }
    }
}

/// Takes each file's outcome in order, then the totals.
pub(crate) trait Report {
    fn file(&mut self, outcome: &FileOutcome, out: &mut dyn Write) -> io::Result<()>;
    fn finish(&mut self, tally: &Tally, out: &mut dyn Write) -> io::Result<()>;
}

/// The totals of a command.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    runs: [usize; 3],
    traces: [usize; 4],
    warnings: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, outcome: &FileOutcome) {
        outcome.runs.iter().for_each(|run| self.runs[run.status as usize] += 1);
        outcome.blessed.iter().for_each(|(change, _)| self.traces[*change as usize] += 1);
        self.warnings += outcome.warnings.len();
    }

    fn count(&self, status: Status) -> usize {
        self.runs[status as usize]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs == [0; 3]
    }

    /// The worst status of any run.
    pub(crate) fn status(&self) -> Status {
        let bad = [Status::Invalid, Status::Failed].into_iter().find(|&bad| self.count(bad) > 0);
        bad.unwrap_or_default()
    }

    /// `3 passed, 1 failed; traces: 2 updated, 1 unchanged`
    fn summary(&self, wording: Wording) -> String {
        let some = |(count, word): (usize, &str)| (count > 0).then(|| format!("{count} {word}"));
        let mut runs = vec![format!("{} {}", self.count(Status::Passed), wording.passed())];
        runs.extend(some((self.count(Status::Failed), "failed")));
        runs.extend(some((self.count(Status::Invalid), "invalid")));
        runs.extend((self.warnings > 0).then(|| counted(self.warnings, "warning")));
        let traces = [Change::Created, Change::Updated, Change::Unchanged, Change::Removed]
            .map(|change| some((self.traces[change as usize], text::change_word(change))));
        match traces.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            traces if traces.is_empty() => runs.join(", "),
            traces => format!("{}; traces: {traces}", runs.join(", ")),
        }
    }
}
