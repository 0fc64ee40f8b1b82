//! `stakeout coverage`

use std::path::PathBuf;

use super::suite::{Paths, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::assess::Coverage;
use crate::report::Wording;
use crate::run::{FileOutcome, Problem, Runner, Status};
use crate::suite::FileRole;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Fail if less than this percentage of all their parts is reached
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    if text.trim().parse().is_ok_and(|it: f64| it > 0.0 && it < 1.0) {
        return Err("this is a percentage, so write `90` for nine tenths");
    }
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("write a number from 0 to 100")
}

/// A scenario is reported only if it can't be run.
pub(super) fn run(
    Arguments { paths, fail_under }: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let found = paths.find_users(registry)?;
    let (runner, coverage) = (Runner::new(registry), Coverage::default());
    let mut session = Session::new(paths, Wording::Coverage, out);
    session.add_unreadable(&found)?;
    let files: Vec<_> = found.scenarios().collect();
    if files.is_empty() && session.is_empty() {
        return Err(session.refuse(paths.nothing_found()));
    }
    session.add_each(&files, &runner, |file| {
        let outcome =
            runner.each_case(file, |case, outcome| coverage.add(case, file, registry, outcome));
        outcome.filter(|outcome| outcome.status() != Status::Passed)
    })?;
    let brains = found
        .files
        .iter()
        .map(PathBuf::as_path)
        .filter(|path| FileRole::of(path) == FileRole::Brain);
    let outcomes = coverage.finish(brains, &runner);
    outcomes.iter().try_for_each(|outcome| session.add(outcome))?;
    let counts = outcomes.iter().flat_map(|outcome| &outcome.reached);
    let (reached, total) =
        counts.fold((0, 0), |sum, (_, reached, total)| (sum.0 + reached, sum.1 + total));
    if let Some(least) =
        fail_under.filter(|least| 100.0 * (reached as f64) < least * total.max(1) as f64)
    {
        let percent = (1000 * reached / total.max(1)) as f64 / 10.0;
        let message = format!(
            "{reached} of {total} parts are reached, which is {percent}% and under {least}%"
        );
        session.add(&FileOutcome::unrun(
            &paths.paths[0],
            Status::Failed,
            vec![Problem::of_file(&paths.paths[0], message)],
        ))?;
    }
    session.finish()
}
