//! `stakeout mutate`

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::suite::{Paths, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::assess::Mutation;
use crate::report::Wording;
use crate::run::{Goldens, Runner, Status};

/// A scenario that fails as it is would seem to catch every change, so it is reported instead.
pub(super) fn run(paths: &Paths, registry: &Registry, out: &mut Output) -> Result<Status, Refusal> {
    let found = paths.find_users(registry)?;
    let (runner, mutation) = (Runner::new(registry).goldens(Goldens::Compare), Mutation::default());
    let mut session = Session::new(paths, Wording::Run, out);
    session.add_unreadable(&found)?;
    let files: Vec<_> = found.scenarios().collect();
    if files.is_empty() && session.is_empty() {
        return Err(session.refuse(paths.nothing_found()));
    }
    session.add_each(&files, &runner, |file| {
        let unsound = runner.run(file).filter(|outcome| outcome.status() != Status::Passed);
        if unsound.is_none() {
            let others = runner.dependencies(file);
            runner.each_case(file, |scenario, _| mutation.add(scenario, file, &others));
        }
        unsound
    })?;
    let named: Vec<_> = paths.used_files().map(crate::suite::absolute).collect();
    let (trials, pool) = (mutation.trials(&named), paths.pool()?);
    if trials.is_empty() && session.is_empty() {
        let refusal = "there is nothing to change: no scenario here has a sense, a query, or a \
            brain with a transition, a condition or an amount in it";
        return Err(session.refuse(refusal.into()));
    }
    let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} changes, {elapsed}")?;
    let bar = ProgressBar::new(trials.iter().map(|trial| trial.mutants() as u64).sum())
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear);
    for trial in &trials {
        let outcome = pool.install(|| trial.run(registry, &|| bar.inc(1)));
        bar.suspend(|| session.add(&outcome))?;
    }
    drop(bar);
    session.finish()
}
