//! `stakeout bless`

use std::path::PathBuf;

use super::suite::{Paths, Selection, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::report::Wording;
use crate::run::{Change, FileOutcome, Goldens, Problem, Runner, Status};
use crate::suite::{orphans, prune};
use crate::text::io_cause;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    selection: Selection,
    /// Also remove the traces whose scenario is gone
    #[arg(long)]
    prune: bool,
}

pub(super) fn run(
    Arguments { paths, selection, prune }: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let found = paths.find();
    let runner = Runner::new(registry).goldens(Goldens::Bless).filter(selection.filter());
    let mut session = Session::new(paths, Wording::Run, out);
    session.add_unreadable(&found)?;
    session.add_each(&selection.files(&found), &runner, |file| runner.run(file))?;
    // A suite with no scenario in it may be a checkout gone wrong, so nothing of it is pruned.
    if session.is_empty() {
        selection.require_a_match(paths, &found, &runner).map_err(|it| session.refuse(it))?;
    }
    if *prune && found.scenarios().next().is_some() {
        orphans(&found).into_iter().try_for_each(|orphan| session.add(&remove(orphan)))?;
    }
    session.finish()
}

fn remove(orphan: PathBuf) -> FileOutcome {
    match prune(&orphan) {
        Ok(()) => {
            FileOutcome { blessed: Some((Change::Removed, orphan)), ..FileOutcome::default() }
        }
        Err(error) => {
            let message = format!("can't remove this orphaned trace: {}", io_cause(&error));
            FileOutcome::unrun(&orphan, Status::Invalid, vec![Problem::of_file(&orphan, message)])
        }
    }
}
