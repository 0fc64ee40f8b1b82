//! `stakeout run --watch`: reruns the scenarios that read a file which has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::output::{print_error, remark};
use super::run::Arguments;
use super::suite::Session;
use super::{Output, Refusal};
use crate::Registry;
use crate::files::{Stamp, stamp};
use crate::report::Wording;
use crate::run::Status;
use crate::suite::{Found, absolute};
use crate::text::counted;

/// An editor saves in several steps. A change counts once its folder has been still this long.
const SETTLE: Duration = Duration::from_millis(60);

/// Some file systems send no events, and a folder may be too many to watch.
const LOOK_ANYWAY: Duration = Duration::from_secs(2);

/// A scenario's last run.
struct Seen {
    inputs: Vec<(PathBuf, Stamp)>,
    status: Status,
}

pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).ok();
    let mut seen = BTreeMap::new();
    let mut first = true;
    loop {
        let found = arguments.paths.find_users(registry)?;
        let files = arguments.selection.files(&found);
        seen.retain(|file: &PathBuf, _| files.binary_search(&file.as_path()).is_ok());
        let stale = stale(&files, &seen);
        if std::mem::take(&mut first) || !stale.is_empty() {
            rerun(arguments, registry, (&found, &stale), &mut seen, out)?;
            registry.games.close();
            if let Some(watcher) = &mut watcher {
                watch_folders(watcher, &arguments.paths.paths, &seen);
            }
            let failing = seen.values().filter(|seen| seen.status != Status::Passed).count();
            let all = counted(seen.len(), "scenario");
            remark(format_args!("\nwatching {all}, {failing} failing; Ctrl-C ends it\n\n"));
        } else {
            wait(&events);
        }
        if out.is_closed() {
            return Ok(seen.values().map(|seen| seen.status).max().unwrap_or_default());
        }
    }
}

fn stale<'a>(files: &[&'a Path], seen: &BTreeMap<PathBuf, Seen>) -> Vec<&'a Path> {
    let changed = |seen: &Seen| seen.inputs.iter().any(|(path, was)| stamp(path) != *was);
    files.iter().copied().filter(|file| seen.get(*file).is_none_or(changed)).collect()
}

fn rerun(
    arguments: &Arguments,
    registry: &Registry,
    (found, stale): (&Found, &[&Path]),
    seen: &mut BTreeMap<PathBuf, Seen>,
    out: &mut Output,
) -> Result<(), Refusal> {
    let started = SystemTime::now();
    // A new runner has nothing cached, so it reads each brain and map afresh.
    let runner = arguments.runner(registry);
    let (sender, results) = mpsc::channel();
    let mut session = Session::new(&arguments.paths, Wording::Run, out);
    session.add_unreadable(found)?;
    session.add_each(stale, &runner, |file| {
        let (outcome, inputs) = runner.run_noting_inputs(file);
        let status = outcome.as_ref().map(|outcome| outcome.status()).unwrap_or_default();
        let _ = sender.send((file.to_owned(), status, inputs));
        outcome
    })?;
    // A file that was saved during the run may have been read before that, so it stays stale.
    let during = started..=SystemTime::now();
    let stamped = |path: PathBuf| {
        let stamp = stamp(&path).filter(|(modified, _)| !during.contains(modified));
        (path, stamp)
    };
    for (file, status, inputs) in results.try_iter() {
        seen.insert(file, Seen { inputs: inputs.into_iter().map(stamped).collect(), status });
    }
    if seen.is_empty() && session.is_empty() {
        print_error(arguments.paths.nothing_found().0);
    }
    arguments.orphans(found).iter().try_for_each(|orphan| session.add(orphan))?;
    session.finish()?;
    Ok(out.flush()?)
}

/// Folders are watched, not files, since saving often replaces a file with another.
fn watch_folders(
    watcher: &mut RecommendedWatcher,
    roots: &[PathBuf],
    seen: &BTreeMap<PathBuf, Seen>,
) {
    let inputs = seen.values().flat_map(|seen| &seen.inputs).filter_map(|(path, _)| path.parent());
    let folders: BTreeSet<_> = inputs.chain(roots.iter().map(PathBuf::as_path)).collect();
    for folder in folders {
        // Whatever can't be watched is still looked at, a little later.
        let _ = watcher.watch(&absolute(folder), RecursiveMode::NonRecursive);
    }
}

/// Returns when something may have changed.
fn wait(events: &Receiver<notify::Result<Event>>) {
    let deadline = std::time::Instant::now() + LOOK_ANYWAY;
    let left = || deadline.saturating_duration_since(std::time::Instant::now());
    loop {
        match events.recv_timeout(left()) {
            Ok(Ok(event)) if event.kind.is_access() && !left().is_zero() => {}
            Ok(_) => break,
            Err(_) => return std::thread::sleep(left()),
        }
    }
    while !left().is_zero() && events.recv_timeout(SETTLE).is_ok() {}
}
