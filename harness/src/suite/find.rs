//! Searches folders, in an order that the file system has no say in.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::IgnoredAny;
use stakeout_ai::yaml::{Decoder, Files};

use super::layout::{DEFAULT_FOLDER, FileRole, TRACE_EXTENSION, absolute, is_named, is_yaml};
use crate::scenario::Disk;

/// What the paths of a command line hold. Each list is sorted and names nothing twice.
#[derive(Debug, Default)]
pub(crate) struct Found {
    /// Scenarios, brains, queries and parts, and any file that was named itself.
    pub(crate) files: Vec<PathBuf>,
    /// Paths that could not be searched, and why.
    pub(crate) unreadable: Vec<(PathBuf, io::Error)>,
    /// Folders that were named, and those called `scenarios` below them.
    pub(super) suites: Vec<PathBuf>,
    pub(super) traces: Vec<PathBuf>,
    /// Whether rules for logs count as scenarios.
    has_logs: bool,
}

impl Found {
    pub(crate) fn scenarios(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path).filter(|file| match FileRole::of(file) {
            FileRole::Rules => self.has_logs,
            role => role == FileRole::Scenario,
        })
    }

    /// Leaves what judges logs: the rules in folders, and the files that were named themselves.
    pub(crate) fn for_logs(mut self, named: &[PathBuf]) -> Self {
        let named: BTreeSet<_> = named.iter().map(|path| absolute(path)).collect();
        self.files
            .retain(|it| FileRole::of(it) == FileRole::Rules || named.contains(&absolute(it)));
        Self { has_logs: true, ..self }
    }
}

/// Searches the paths. Hidden entries are passed over, and no folder is searched twice however
/// many links lead to it.
pub(crate) fn find(paths: &[PathBuf]) -> Found {
    let mut search = Search::default();
    for path in paths {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => {
                search.found.suites.push(path.clone());
                search.folders.push_back(path.clone());
            }
            Ok(_) => search.named.push(path.clone()),
            Err(error) => search.found.unreadable.push((path.clone(), error)),
        }
    }
    search.finish()
}

#[derive(Default)]
struct Search {
    found: Found,
    named: Vec<PathBuf>,
    folders: VecDeque<PathBuf>,
    /// Searched last, so that a file is known by its real path if it has one among those given.
    links: VecDeque<PathBuf>,
    searched: BTreeSet<PathBuf>,
}

impl Search {
    fn finish(mut self) -> Found {
        while let Some(folder) = self.folders.pop_front().or_else(|| self.links.pop_front()) {
            if let Err(error) = self.search(&folder) {
                self.found.unreadable.push((folder, error));
            }
        }
        let mut found = self.found;
        if !self.named.is_empty() {
            let mut known: BTreeSet<_> = found.files.iter().map(|file| absolute(file)).collect();
            found.files.extend(self.named.into_iter().filter(|file| known.insert(absolute(file))));
        }
        found.files.sort();
        found.traces.sort();
        found.unreadable.sort_by(|a, b| a.0.cmp(&b.0));
        found.unreadable.dedup_by(|a, b| a.0 == b.0);
        found
    }

    fn search(&mut self, folder: &Path) -> io::Result<()> {
        if !self.searched.insert(folder.canonicalize()?) {
            return Ok(());
        }
        let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            self.add(entry.path(), entry.file_type()?);
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, kind: fs::FileType) {
        let linked = kind.is_symlink();
        // A link that leads nowhere counts as a file, so that reading it reports the fault.
        let kind =
            if linked { fs::metadata(&path).map_or(kind, |to| to.file_type()) } else { kind };
        if kind.is_dir() {
            if is_named(&path, DEFAULT_FOLDER) {
                self.found.suites.push(path.clone());
            }
            if linked { &mut self.links } else { &mut self.folders }.push_back(path);
        } else if is_yaml(&path) || (kind.is_file() && is_ours_in_json(&path)) {
            if kind.is_file() || kind.is_symlink() {
                self.found.files.push(path);
            } else {
                self.found.unreadable.push((path, io::Error::other("it is not an ordinary file")));
            }
        } else if path.extension().is_some_and(|extension| extension == TRACE_EXTENSION) {
            self.found.traces.push(path);
        }
    }
}

/// Levels, schemas and other tools' settings are JSON too, so a scenario is known by its keys.
pub(super) fn is_ours_in_json(path: &Path) -> bool {
    const SURE: [&str; 2] = ["expect", "invariants"];
    const LIKELY: [&str; 5] = ["duration", "include", "actors", "script", "cases"];
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return false;
    }
    let (text, _) = Decoder::default().decode(&Disk.read(path).unwrap_or_default(), true);
    let text = text.to_lowercase();
    let keys = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text);
    let has = |key: &str| match &keys {
        Ok(keys) => keys.contains_key(key),
        // A scenario with a comma too many is one all the same, and running it says what is wrong.
        Err(error) => !error.is_data() && text.contains(&format!("\"{key}\"")),
    };
    FileRole::of(path) != FileRole::Scenario
        || SURE.into_iter().any(has)
        || LIKELY.into_iter().filter(|key| has(key)).count() > 1
        || (has("include") && text.contains(".part."))
}
