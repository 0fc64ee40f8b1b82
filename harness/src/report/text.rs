//! The report for people. It is always styled: the stream that takes it drops what is not wanted.

use std::fmt::Write as _;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::nearest::Nearest;
use super::{Report, Tally};
use crate::run::{Change, Excerpt, FileOutcome, Outcome, Problem, Status};
use crate::text::{counted, path_text, printable};

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();

/// The failed cases of one file that are shown in full.
const CASES_SHOWN: usize = 5;

/// Whether scenarios were run or only read, or brains measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wording {
    Run,
    Check,
    Coverage,
}

impl Wording {
    pub(super) fn passed(self) -> &'static str {
        match self {
            Self::Run => "passed",
            Self::Check => "valid",
            Self::Coverage => "measured",
        }
    }
}

pub(super) struct Text(pub(super) Wording, pub(super) Nearest);

impl Report for Text {
    fn file(&mut self, outcome: &FileOutcome, out: &mut dyn Write) -> io::Result<()> {
        self.1.add(outcome);
        // What is only warned of was not tested, and so is not "ok".
        if outcome.runs.is_empty() && outcome.blessed.is_none() {
            return write!(out, "{}", render_failures(outcome));
        }
        let (style, word, path) = match (outcome.status(), &outcome.blessed) {
            (Status::Passed, Some((change, trace))) if *change != Change::Unchanged => {
                (GOOD.bold(), change_word(*change), trace)
            }
            (Status::Passed, _) => (GOOD, "ok", &outcome.file),
            (Status::Failed, _) => (BAD.bold(), "FAILED", &outcome.file),
            (Status::Invalid, _) => (BAD.bold(), "INVALID", &outcome.file),
        };
        write!(out, "{style}{word:<7}{style:#} {}", printable(&path_text(path)))?;
        outcome.summary.iter().try_for_each(|summary| write!(out, ": {summary}"))?;
        let failed = outcome.runs.iter().filter(|run| run.status != Status::Passed).count();
        match (outcome.runs.len(), failed) {
            (0 | 1, _) => writeln!(out)?,
            (cases, 0) => writeln!(out, " ({cases} cases)")?,
            (cases, _) => writeln!(out, " ({failed} of {cases} cases)")?,
        }
        match render_failures(outcome) {
            details if details.is_empty() => Ok(()),
            details => write!(out, "\n{details}"),
        }
    }

    fn finish(&mut self, tally: &Tally, out: &mut dyn Write) -> io::Result<()> {
        for (index, (case, margin)) in self.1.all().enumerate() {
            let gap = if index == 0 { "\n" } else { "" };
            write!(out, "{gap}{}", render(Level::INFO.with_name("margin"), margin, case))?;
        }
        let style = if tally.status() == Status::Passed { GOOD } else { BAD }.bold();
        writeln!(out, "{style}{}{style:#}", tally.summary(self.0))
    }
}

pub(super) fn change_word(change: Change) -> &'static str {
    match change {
        Change::Created => "created",
        Change::Updated => "updated",
        Change::Unchanged => "unchanged",
        Change::Removed => "removed",
    }
}

/// A file's warnings and failures, each followed by a blank line.
pub(crate) fn render_failures(outcome: &FileOutcome) -> String {
    let mut text = String::new();
    for warning in &outcome.warnings {
        text += &render(Level::WARNING, warning, None);
    }
    let mut failed = outcome.runs.iter().filter(|run| run.status != Status::Passed);
    text.extend(failed.by_ref().take(CASES_SHOWN).map(render_run));
    if let more @ 1.. = failed.count() {
        let more = counted(more, "more case");
        let _ = write!(text, "{more} failed; `--format json` lists them all\n\n");
    }
    text
}

pub(super) fn render_run(run: &Outcome) -> String {
    run.failures.iter().map(|failure| render(Level::ERROR, failure, run.case.as_deref())).collect()
}

fn render(level: Level<'static>, problem: &Problem, case: Option<&str>) -> String {
    let safe = |text: &str| printable(text).into_owned();
    let case = case.map(|case| format!("in the case {case}"));
    let notes = case.iter().chain(&problem.notes);
    let group = located(Group::with_title(level.primary_title(safe(&problem.message))), problem)
        .elements(notes.map(|note| Level::NOTE.no_name().message(safe(note))))
        .elements(problem.help.iter().map(|help| Level::HELP.message(safe(help))));
    let mut text = Renderer::styled().render(&[group]) + "\n\n";
    for line in &problem.diff {
        let style = match line.as_bytes().first() {
            Some(b'-') => BAD,
            Some(b'+') => GOOD,
            _ => Style::new(),
        };
        let _ = writeln!(text, "  {style}{}{style:#}", printable(line));
    }
    text + if problem.diff.is_empty() { "" } else { "\n" }
}

fn located<'a>(group: Group<'a>, problem: &'a Problem) -> Group<'a> {
    let path = printable(&problem.file);
    match &problem.excerpt {
        None => group.element(Origin::path(path)),
        Some(Excerpt { line, column, text: None, .. }) => {
            group.element(Origin::path(path).line(*line).char_column(*column))
        }
        Some(Excerpt { line, column, text: Some(text), width }) => {
            // One character for one, so that the column stays true.
            let inert = |c: char| c == '\t' || printable(c.encode_utf8(&mut [0; 4])).starts_with(c);
            let text: String =
                text.chars().map(|c| if inert(c) { c } else { '\u{fffd}' }).collect();
            let offset = |chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
            let first = column.saturating_sub(1);
            let mark = AnnotationKind::Primary.span(offset(first)..offset(first + width));
            group.element(Snippet::source(text).line_start(*line).path(path).annotation(mark))
        }
    }
}
