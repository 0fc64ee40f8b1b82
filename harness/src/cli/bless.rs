//! `stakeout bless`

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::suite::{Paths, Selection, Session};
use super::{Output, Refusal};
use crate::Registry;
use crate::files::Product;
use crate::report::Wording;
use crate::run::{Change, FileOutcome, Goldens, Problem, Runner, Status, shared_trace};
use crate::suite::{Found, real_golden_path, strays};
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
    /// Accept only the traces in which nothing but times and places moved
    #[arg(long, conflicts_with = "prune")]
    drift: bool,
}

pub(super) fn run(
    Arguments { paths, selection, prune, drift }: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let found = paths.find_users(registry)?;
    let goldens = if *drift { Goldens::BlessDrift } else { Goldens::Bless };
    let runner = Runner::new(registry).goldens(goldens).filter(selection.filter());
    let mut session = Session::new(paths, Wording::Run, out);
    session.add_unreadable(&found)?;
    let rivals = rivals(&found);
    session.add_each(&selection.files(&found), &runner, |file| match rivals.get(file) {
        None => runner.run(file),
        Some(rival) => runner
            .selects(file)
            .then(|| FileOutcome::unrun(file, Status::Invalid, vec![shared_trace(file, rival)])),
    })?;
    // A suite with no scenario in it may be a checkout gone wrong, so nothing of it is pruned.
    selection.require_a_match(&mut session, &found, &runner)?;
    if *prune && found.scenarios().next().is_some() {
        strays(&found).into_iter().try_for_each(|orphan| session.add(&remove(orphan)))?;
    }
    session.finish()
}

/// For each scenario that would write the same file as another, that other. Links can join the
/// traces of any two, which neither can tell alone.
fn rivals(found: &Found) -> BTreeMap<&Path, &Path> {
    let (mut owners, mut rivals) = (BTreeMap::new(), BTreeMap::new());
    for scenario in found.scenarios() {
        if let Some(other) = owners.insert(real_golden_path(scenario), scenario)
            && !same_file::is_same_file(other, scenario).unwrap_or(true)
        {
            rivals.extend([(scenario, other), (other, scenario)]);
        }
    }
    rivals
}

fn remove(orphan: PathBuf) -> FileOutcome {
    if let Err(why) = Product::Trace.may_remove(&orphan)
        && why.kind() != ErrorKind::NotFound
    {
        let message = format!("this has no scenario, but {}", io_cause(&why));
        let warnings = vec![Problem::of_file(&orphan, message)];
        return FileOutcome { file: orphan, warnings, ..FileOutcome::default() };
    }
    match Product::Trace.remove(&orphan) {
        Ok(()) => {
            FileOutcome { blessed: Some((Change::Removed, orphan)), ..FileOutcome::default() }
        }
        Err(error) => {
            let message = format!("can't remove this orphaned trace: {}", io_cause(&error));
            FileOutcome::unrun(&orphan, Status::Invalid, vec![Problem::of_file(&orphan, message)])
        }
    }
}
