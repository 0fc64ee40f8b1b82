//! `--format github`: workflow commands that put each failure on its line in a pull request.

use std::io::{self, Write};
use std::path::Path;

use super::{Report, Tally, Wording};
use crate::run::{FileOutcome, Problem};
use crate::suite::absolute;
use crate::text::{path_text, printable};

pub(super) struct Github(pub(super) Wording);

impl Report for Github {
    fn file(&mut self, outcome: &FileOutcome, out: &mut dyn Write) -> io::Result<()> {
        let file = path_text(&outcome.file);
        for warning in &outcome.warnings {
            annotate(out, "warning", &file, &subject(&file, None, warning), warning)?;
        }
        for run in &outcome.runs {
            for (_, margin) in &run.margins {
                annotate(
                    out,
                    "notice",
                    &run.title(),
                    &subject(&file, run.case.as_deref(), margin),
                    margin,
                )?;
            }
            for failure in &run.failures {
                let subject = subject(&file, run.case.as_deref(), failure);
                annotate(out, "error", &run.title(), &subject, failure)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, tally: &Tally, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", tally.summary(self.0))
    }
}

/// GitHub keeps ten annotations of a step, and of the rest only the message, in the log. So that
/// starts with the file, the case and the place.
fn subject(file: &str, case: Option<&str>, problem: &Problem) -> String {
    let case = case.map(|case| format!(" [{case}]")).unwrap_or_default();
    let line = problem.excerpt.as_ref().map(|at| format!(":{}", at.line)).unwrap_or_default();
    let (file, place) = (from_repository(file), from_repository(&problem.file));
    match place == file {
        true => format!("{file}{line}{case}"),
        false => format!("{file}{case}: {place}{line}"),
    }
}

fn annotate(
    out: &mut dyn Write,
    level: &str,
    title: &str,
    subject: &str,
    problem: &Problem,
) -> io::Result<()> {
    write!(out, "::{level} file={}", property(&from_repository(&problem.file)))?;
    if let Some(at) = &problem.excerpt {
        write!(out, ",line={},col={}", at.line, at.column)?;
    }
    let help = problem.help.as_ref().map(|help| format!("help: {help}"));
    let lines =
        [&problem.message].into_iter().chain(&problem.notes).chain(&help).chain(&problem.diff);
    let message = lines.map(|line| data(line)).collect::<Vec<_>>().join("%0A");
    writeln!(out, ",title={}::{}: {message}", property(title), data(subject))
}

/// GitHub wants a path from the top of the checkout, wherever the step was run.
fn from_repository(file: &str) -> String {
    let below = |root| Some(path_text(absolute(Path::new(file)).strip_prefix(root).ok()?));
    std::env::var_os("GITHUB_WORKSPACE").and_then(below).unwrap_or_else(|| file.to_owned())
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
