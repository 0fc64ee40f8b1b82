//! Finds golden traces whose scenario is gone.
//!
//! The answer comes from the file system alone, never from what ran, so no filter, shard or
//! failure can make a wanted trace look like an orphan. In doubt, a trace is wanted.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::find::{Found, find};
use super::layout::{
    DEFAULT_FOLDER, GOLDEN_FOLDER, TRACED_EXTENSIONS, absolute, golden_folder, is_named,
    may_have_trace,
};
use crate::files::{Origin, Product};
use crate::trace::origin;

/// The orphans that belong to the folders that were searched, in order.
pub(crate) fn orphans(found: &Found) -> Vec<PathBuf> {
    strays(found).into_iter().filter(|trace| Product::Trace.may_remove(trace).is_ok()).collect()
}

/// The orphans, and the files that stand where an orphan might but are not this release's to remove.
pub(crate) fn strays(found: &Found) -> Vec<PathBuf> {
    let mut scenarios = Scenarios::default();
    let mut orphans = BTreeSet::new();
    for suite in &found.suites {
        let Some(golden) = golden_folder(suite) else { continue };
        for trace in find(std::slice::from_ref(&golden)).traces {
            let Ok(below) = trace.strip_prefix(&golden) else { continue };
            // What a link leads to may be another suite's.
            let linked = below
                .ancestors()
                .skip(1)
                .any(|folder| !folder.as_os_str().is_empty() && golden.join(folder).is_symlink());
            if !linked && scenarios.lack(&suite.join(below)) && scenarios.lack(&trace) {
                orphans.insert(trace);
            }
        }
    }
    // Outside `golden`, other tools' files may have the same extension.
    let loose = found.traces.iter().filter(|trace| stands_beside_scenarios(trace));
    let is_trace = |trace: &Path| origin(trace).is_ok_and(|origin| origin != Origin::Foreign);
    orphans.extend(loose.filter(|trace| scenarios.lack(trace) && is_trace(trace)).cloned());
    orphans.into_iter().collect()
}

fn stands_beside_scenarios(trace: &Path) -> bool {
    !absolute(trace)
        .ancestors()
        .any(|folder| is_named(folder, DEFAULT_FOLDER) || is_named(folder, GOLDEN_FOLDER))
}

/// The stems of the scenarios in each folder; none for a folder that can't be listed.
#[derive(Default)]
struct Scenarios(BTreeMap<PathBuf, Option<BTreeSet<OsString>>>);

impl Scenarios {
    /// Whether it is certain that no scenario has this path, extension apart.
    fn lack(&mut self, path: &Path) -> bool {
        let (Some(folder), Some(stem)) = (path.parent(), path.file_stem()) else { return false };
        let stems = self.0.entry(folder.to_owned()).or_insert_with(|| stems_in(folder));
        // Where the file system ignores letter case, the listing is not the whole truth.
        stems.as_ref().is_some_and(|stems| !stems.contains(stem))
            && !TRACED_EXTENSIONS
                .iter()
                .map(|extension| path.with_extension(extension))
                .any(|file| may_have_trace(&file) && file.exists())
    }
}

fn stems_in(folder: &Path) -> Option<BTreeSet<OsString>> {
    let entries = match fs::read_dir(absolute(folder)) {
        Ok(entries) => entries.collect::<io::Result<Vec<_>>>().ok()?,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let behind_broken_link =
                folder.ancestors().any(|above| above.is_symlink() && !above.exists());
            return (!behind_broken_link).then(BTreeSet::new);
        }
        Err(_) => return None,
    };
    let files = entries.iter().map(fs::DirEntry::path);
    let scenarios = files.filter(|file| may_have_trace(file));
    Some(scenarios.filter_map(|file| Some(file.file_stem()?.to_owned())).collect())
}
