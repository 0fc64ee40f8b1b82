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
        for warning in &outcome.warnings {
            annotate(out, "warning", &path_text(&outcome.file), warning)?;
        }
        for run in &outcome.runs {
            for failure in &run.failures {
                annotate(out, "error", &run.title(), failure)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, tally: &Tally, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", tally.summary(self.0))
    }
}

fn annotate(out: &mut dyn Write, level: &str, title: &str, problem: &Problem) -> io::Result<()> {
    write!(out, "::{level} file={}", property(&from_repository(&problem.file)))?;
    if let Some(at) = &problem.excerpt {
        write!(out, ",line={},col={}", at.line, at.column)?;
    }
    let help = problem.help.as_ref().map(|help| format!("help: {help}"));
    let lines =
        [&problem.message].into_iter().chain(&problem.notes).chain(&help).chain(&problem.diff);
    let message = lines.map(|line| data(line)).collect::<Vec<_>>().join("%0A");
    writeln!(out, ",title={}::{message}", property(title))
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
