//! What becomes of a file's traces: compared with the golden one, or gathered to replace it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use stakeout_ai::Rate;

use super::{Change, Excerpt, FileOutcome, Outcome, Problem, Status};
use crate::files::{Origin, Product};
use crate::scenario::{Matters, Scenario};
use crate::shell::command;
use crate::suite::{golden_path, may_have_trace, rival};
use crate::text::{io_cause, path_text};
use crate::trace::{Difference, Golden, HEADER, Trace, origin};

/// What a run does about golden traces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Goldens {
    #[default]
    Ignore,
    /// Compares with the trace, if there is one.
    Compare,
    /// As `Compare`, and a missing trace fails.
    Require,
    /// Writes the trace, if every case passes.
    Bless,
    /// As `Compare`, but a trace in which only times and places have moved is written anew.
    BlessDrift,
}

/// Takes the traces of one file's cases, in order.
pub(super) enum Traces {
    Unwanted,
    Compared {
        golden: Golden,
        path: PathBuf,
        scenario: PathBuf,
        /// Where drift is accepted: the traces so far, and whether any has drifted.
        accepted: Option<(Box<Trace>, bool)>,
    },
    Gathered(Trace),
    /// Every case fails with this.
    Faulty(Status, Box<Problem>),
}

impl Traces {
    pub(super) fn gathered() -> Self {
        Self::Gathered(headed())
    }

    /// The trace that is to replace the golden one.
    pub(super) fn for_blessing(&mut self) -> Option<&mut Trace> {
        match self {
            Self::Gathered(trace) => Some(trace),
            Self::Compared { accepted: Some((trace, true)), .. } => Some(trace),
            _ => None,
        }
    }

    pub(super) fn new(goldens: Goldens, scenario: &Path, first: &Scenario) -> Self {
        let demand = first.golden.as_ref();
        if goldens == Goldens::Ignore {
            return Self::Unwanted;
        }
        let path = golden_path(scenario);
        let faulty = |status, problem| Self::Faulty(status, Box::new(problem));
        if (goldens != Goldens::Compare || path.exists())
            && let Some(rival) = rival(scenario)
        {
            return faulty(Status::Invalid, shared_trace(scenario, &rival));
        }
        if goldens == Goldens::Bless && !may_have_trace(scenario) {
            let message = "the trace of a file with this name would be taken for an orphan";
            let problem = Problem::of_file(scenario, message).with_help("end the name in `.yaml`");
            return faulty(Status::Invalid, problem);
        }
        if goldens == Goldens::Bless {
            return Self::gathered();
        }
        match Golden::open(&path) {
            Ok(Some(golden)) => {
                let accepted =
                    (goldens == Goldens::BlessDrift).then(|| (Box::new(headed()), false));
                Self::Compared { golden, path, scenario: scenario.to_owned(), accepted }
            }
            Ok(None) if goldens == Goldens::Require || demand.is_some() => {
                let message = format!("the golden trace `{}` is missing", path_text(&path));
                let problem = match demand {
                    Some(place) => Problem::at(place, message),
                    None => Problem::of_file(scenario, message),
                };
                faulty(Status::Failed, problem.with_help(format!("{} writes it", bless(scenario))))
            }
            Ok(None) => Self::Unwanted,
            Err(error) => {
                let (status, problem) = unreadable(&path, scenario, &error);
                faulty(status, problem)
            }
        }
    }

    pub(super) fn are_wanted(&self) -> bool {
        matches!(self, Self::Compared { .. } | Self::Gathered(_))
    }

    pub(super) fn take(
        &mut self,
        outcome: &mut Outcome,
        trace: Option<&mut (Trace, Rate, Matters)>,
        last: bool,
    ) {
        match (self, trace) {
            (Self::Faulty(status, problem), _) => outcome.add(*status, Problem::clone(problem)),
            (Self::Gathered(all), Some((trace, ..))) => all.append(trace),
            (Self::Compared { golden, path, scenario, accepted }, Some((trace, rate, matters))) => {
                let compared = golden.compare(trace, last, (*rate, matters));
                accepted.iter_mut().for_each(|(all, _)| all.append(trace));
                match compared {
                    Ok(Some(difference))
                        if accepted.is_some() && difference.shift.behaviours.is_empty() =>
                    {
                        accepted.iter_mut().for_each(|(_, has_drifted)| *has_drifted = true);
                        outcome.shift = Some(difference.shift);
                    }
                    // A run that broke off has said why, and the rest of its trace is bound to differ.
                    Ok(Some(difference)) if outcome.digest.is_some() => {
                        outcome.shift = Some(difference.shift.clone());
                        outcome.fail(mismatch(path, scenario, difference));
                    }
                    Ok(_) => {}
                    Err(error) => {
                        let (status, problem) = unreadable(path, scenario, &error);
                        outcome.add(status, problem);
                    }
                }
            }
            // An invalid case has no trace, but its part of the golden one must be passed over.
            (Self::Compared { golden, .. }, None) => drop(golden.compare(
                &mut Trace::new(),
                last,
                (Rate::default(), &Matters::default()),
            )),
            _ => {}
        }
    }
}

fn headed() -> Trace {
    let mut trace = Trace::new();
    trace.line(HEADER);
    trace
}

pub(crate) fn shared_trace(scenario: &Path, rival: &Path) -> Problem {
    let (rival, path) = (path_text(rival), path_text(&golden_path(scenario)));
    let message = format!("this and `{rival}` would share the golden trace `{path}`");
    Problem::of_file(scenario, message)
        .with_help("rename one, or remove the link that joins their traces")
}

/// Makes the trace the file's golden one, unless that already says the same.
pub(super) fn bless_file(outcome: &mut FileOutcome, trace: &mut Trace) {
    let path = golden_path(&outcome.file);
    match replace(&path, trace) {
        Ok(change) => outcome.blessed = Some((change, path)),
        Err(error) => {
            let message = format!("can't write the golden trace: {}", io_cause(&error));
            if let Some(run) = outcome.runs.first_mut() {
                run.add(
                    Status::Invalid,
                    Problem { help: obstacle(&path), ..Problem::of_file(&path, message) },
                );
            }
        }
    }
}

fn replace(path: &Path, trace: &mut Trace) -> io::Result<Change> {
    if Golden::is_same(path, trace) {
        return Ok(Change::Unchanged);
    }
    let change = if path.exists() { Change::Updated } else { Change::Created };
    Product::Trace.write(path, trace.read()?)?;
    Ok(change)
}

fn bless(scenario: &Path) -> String {
    format!("`{}`", command("bless", [scenario]))
}

/// What to do about a file that `bless` will not replace.
fn obstacle(path: &Path) -> Option<String> {
    let help = match origin(path).ok().filter(|_| path.metadata().is_ok_and(|it| it.len() > 0))? {
        Origin::Ours => return None,
        Origin::Later(_) => "upgrade Stakeout to the release that wrote it",
        Origin::Foreign => "restore the trace; or if the file is not wanted there, move it away",
    };
    Some(help.to_owned())
}

fn mismatch(path: &Path, scenario: &Path, difference: Difference) -> Problem {
    let Difference { line, tick, words, notes, diff, shift } = difference;
    let bless =
        command(if shift.behaviours.is_empty() { "bless --drift" } else { "bless" }, [scenario]);
    Problem {
        excerpt: Some(Excerpt { line, column: 1, text: None, width: 0 }),
        tick,
        notes,
        diff,
        help: Some(format!("if that is meant, `{bless}` accepts it")),
        ..Problem::of_file(path, format!("the golden trace differs: {words}"))
    }
}

/// A file that is no trace fails like one that differs. One that can't be read is invalid input.
fn unreadable(path: &Path, scenario: &Path, error: &io::Error) -> (Status, Problem) {
    let message = format!("can't compare with the golden trace: {}", io_cause(error));
    let problem = Problem::of_file(path, message);
    match error.kind() {
        ErrorKind::InvalidData => {
            let anew = || format!("{} writes it anew", bless(scenario));
            (Status::Failed, problem.with_help(obstacle(path).unwrap_or_else(anew)))
        }
        _ => (Status::Invalid, problem),
    }
}
