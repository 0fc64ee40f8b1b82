//! `--format json`: one document, with an entry for each run.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use stakeout_ai::Tick;

use super::{Report, Tally};
use crate::run::{FileOutcome, Problem, Status};
use crate::scenario::expect::Margin;
use crate::text::path_text;

#[derive(Default, Serialize)]
pub(super) struct Json {
    scenarios: Vec<Run>,
    warnings: Vec<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Reached>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Reached {
    reached: usize,
    total: usize,
    percent: f64,
}

impl Reached {
    fn new(reached: usize, total: usize) -> Self {
        Self { reached, total, percent: 100.0 * reached as f64 / total.max(1) as f64 }
    }
}

#[derive(Serialize)]
struct Passed {
    margin: f64,
    /// `amount`, or `time` for seconds to spare.
    kind: &'static str,
    #[serde(flatten)]
    entry: Failure,
}

#[derive(Serialize)]
struct Run {
    file: String,
    name: String,
    case: Option<String>,
    status: Status,
    digest: Option<String>,
    failures: Vec<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    margins: Vec<Passed>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    coverage: BTreeMap<&'static str, Reached>,
}

#[derive(Serialize)]
struct Failure {
    /// The file that `line` is in: the scenario, or a brain, part or trace of it.
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    tick: Option<Tick>,
    message: String,
    notes: Vec<String>,
    help: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diff: Vec<String>,
}

impl From<&Problem> for Failure {
    fn from(problem: &Problem) -> Self {
        let Problem { message, file, excerpt, tick, notes, help, diff } = problem.clone();
        let (line, column) = excerpt.map(|at| (at.line, at.column)).unzip();
        Self { file, line, column, tick, message, notes, help, diff }
    }
}

impl Report for Json {
    fn file(&mut self, outcome: &FileOutcome, _: &mut dyn Write) -> io::Result<()> {
        self.warnings.extend(outcome.warnings.iter().map(Failure::from));
        for (_, reached, total) in &outcome.reached {
            let before = self.coverage.unwrap_or_default();
            self.coverage = Some(Reached::new(before.reached + reached, before.total + total));
        }
        let passed = |(margin, entry): &(Margin, Problem)| {
            let kind = if matches!(margin, Margin::Spare(_)) { "time" } else { "amount" };
            Passed { margin: margin.number(), kind, entry: entry.into() }
        };
        self.scenarios.extend(outcome.runs.iter().map(|run| {
            Run {
                file: path_text(&outcome.file),
                name: run.name.clone(),
                case: run.case.clone(),
                status: run.status,
                digest: run.digest.map(|digest| format!("{digest:016x}")),
                summary: outcome.summary.clone(),
                failures: run.failures.iter().map(Failure::from).collect(),
                margins: run.margins.iter().map(passed).collect(),
                coverage: outcome
                    .reached
                    .iter()
                    .map(|&(kind, reached, total)| (kind, Reached::new(reached, total)))
                    .collect(),
            }
        }));
        Ok(())
    }

    fn finish(&mut self, _: &Tally, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string_pretty(self)?)
    }
}
