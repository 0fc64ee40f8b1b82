//! `stakeout run`

use std::path::Path;

use super::suite::{Paths, Selection, Session};
use super::{Output, Refusal, watch};
use crate::Registry;
use crate::report::Wording;
use crate::run::{FileOutcome, Goldens, Problem, Runner, Status};
use crate::suite::{Found, orphans};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub(super) paths: Paths,
    #[command(flatten)]
    pub(super) selection: Selection,
    /// Judge expectations alone, and read no golden trace
    #[arg(long)]
    no_golden: bool,
    /// Also fail on a missing or orphaned golden trace
    #[arg(long)]
    ci: bool,
    /// Also fail on lints
    #[arg(long)]
    strict: bool,
    /// Keep going, and rerun the scenarios that each change to a file touches
    #[arg(long)]
    watch: bool,
}

pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    if arguments.watch {
        return watch::run(arguments, registry, out);
    }
    let found = arguments.paths.find();
    let runner = arguments.runner(registry);
    let mut session = Session::new(&arguments.paths, Wording::Run, out);
    session.add_unreadable(&found)?;
    let files = arguments.selection.files(&found);
    session.add_each(&files, &runner, |file| runner.run(file))?;
    if session.is_empty() {
        arguments.selection.require_a_match(&arguments.paths, &found, &runner)?;
    }
    arguments.add_orphans(&found, &mut session)?;
    session.finish()
}

impl Arguments {
    pub(super) fn runner<'a>(&self, registry: &'a Registry) -> Runner<'a> {
        let goldens = match (self.no_golden, self.ci) {
            (true, _) => Goldens::Ignore,
            (_, true) => Goldens::Require,
            _ => Goldens::Compare,
        };
        Runner::new(registry).goldens(goldens).strict(self.strict).filter(self.selection.filter())
    }

    pub(super) fn add_orphans(&self, found: &Found, session: &mut Session) -> Result<(), Refusal> {
        if !self.ci || self.no_golden || !self.selection.is_first_shard() {
            return Ok(());
        }
        orphans(found).iter().try_for_each(|trace| session.add(&orphaned(trace)))
    }
}

fn orphaned(trace: &Path) -> FileOutcome {
    let problem = Problem::of_file(trace, "this golden trace is an orphan: it has no scenario")
        .with_help("`stakeout bless --prune` removes it");
    FileOutcome::unrun(trace, Status::Failed, vec![problem])
}
