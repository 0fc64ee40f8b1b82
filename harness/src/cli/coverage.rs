//! `stakeout coverage`

use std::path::PathBuf;

use super::suite::{Paths, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::assess::Coverage;
use crate::report::Wording;
use crate::run::{Runner, Status};
use crate::suite::FileRole;

/// A scenario is reported only if it can't be run.
pub(super) fn run(paths: &Paths, registry: &Registry, out: &mut Output) -> Result<Status, Refusal> {
    let found = paths.find();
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
    coverage.finish(brains).iter().try_for_each(|outcome| session.add(outcome))?;
    session.finish()
}
