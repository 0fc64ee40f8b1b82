//! `stakeout audit`

use super::suite::{Paths, Selection, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::assess::audit;
use crate::report::Wording;
use crate::run::{Runner, Status};
use crate::simulation::allocator;

const NO_ALLOCATOR: &str = "this binary can't see allocations; add to its `main.rs`: \
    #[global_allocator] static ALLOCATOR: stakeout::Audited = stakeout::Audited::SYSTEM;";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    selection: Selection,
}

pub(super) fn run(
    Arguments { paths, selection }: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    if !allocator::is_installed() {
        return Err(NO_ALLOCATOR.into());
    }
    let found = paths.find();
    let runner = Runner::new(registry).filter(selection.filter());
    let mut session = Session::new(paths, Wording::Run, out);
    session.add_unreadable(&found)?;
    session.add_each(&selection.files(&found), &runner, |file| {
        runner.each_case(file, |scenario, outcome| audit(scenario, file, registry, outcome))
    })?;
    selection.require_a_match(&mut session, &found, &runner)?;
    session.finish()
}
