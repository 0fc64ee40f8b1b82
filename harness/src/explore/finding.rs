//! A finding, and the files that it becomes.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Subject;
use super::draft::{Draft, in_order};
use super::search::Found;
use super::trial::{Broke, Symptom, Wanted};
use super::variation::Variation;
use super::yaml::Yaml;
use crate::files::create;
use crate::run::Problem;
use crate::suite::absolute;
use crate::text::printable;

/// Bytes of the explored file's name that go into a finding's.
const LONGEST_STEM: usize = 120;

/// A distinct fault, shrunk.
pub(crate) struct Finding {
    /// The first run that showed it, from 1.
    pub(crate) run: u64,
    /// How many runs showed it.
    pub(crate) times: u64,
    /// How many reruns of a game showed it, unless all did.
    pub(crate) repeats: Option<usize>,
    /// As the shrunk scenario has it, or else as the search met it.
    symptom: Symptom,
    first: Symptom,
    tree: Yaml,
    copied: BTreeSet<PathBuf>,
}

/// A finding on disk.
pub(crate) struct Saved {
    pub(crate) path: PathBuf,
    /// What `run --strict` says of that file.
    pub(crate) problem: Problem,
}

impl Finding {
    pub(super) fn new(
        found: &Found,
        draft: &Draft,
        variation: &Variation,
        symptom: Option<Symptom>,
    ) -> Self {
        let (first, tree) = (found.symptom.clone(), draft.varied(variation));
        let symptom = symptom.unwrap_or_else(|| first.clone());
        Self {
            run: found.run,
            times: found.times,
            repeats: None,
            symptom,
            first,
            tree,
            copied: draft.copied.clone(),
        }
    }

    /// What was seen, with its cause if that is known.
    pub(crate) fn problem(&self) -> &Problem {
        if self.repeats.is_some() { &self.symptom.problem } else { &self.first.problem }
    }

    /// Whether it showed more than once, or is of a run that is always the same.
    pub(crate) fn is_confirmed(&self) -> bool {
        self.times > 1 || self.repeats != Some(0)
    }

    /// The scenario, with each path that is left in it changed by `locate`.
    pub(super) fn text(&self, subject: &Subject<'_>, locate: impl Fn(&Path) -> PathBuf) -> String {
        let name = |path: &Path| {
            printable(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned()
        };
        // Shrinking may have left nothing of the files that were copied in.
        let (mut tree, mut has_copy) = (self.tree.clone(), false);
        tree.walk(&mut |part| {
            has_copy |= ["brain", "queries"].iter().any(|key| part.get_mut(key).is_some());
            if let Yaml::Path(path) = part {
                *path = locate(path);
            }
        });
        let message = &self.symptom.problem.message;
        let of_lint =
            message.split_once(": ").filter(|_| matches!(self.first.broke, Broke::Lint(_)));
        tree.set("name", Yaml::text(of_lint.map_or(message.as_str(), |(_, what)| what)));
        in_order(&mut tree);
        let mut text = format!(
            "# Found by exploring {}; `stakeout run --strict` shows it.\n",
            name(&subject.path)
        );
        if has_copy && !self.copied.is_empty() {
            let files: Vec<_> = self.copied.iter().map(|path| name(path)).collect();
            let _ = writeln!(
                text,
                "# Copied in from {}. To test a fix, put the path back.",
                files.join(", ")
            );
        }
        text + &tree.to_string()
    }

    /// Its name and its text, as a file in the folder of the one that was explored.
    pub(crate) fn beside(&self, subject: &Subject<'_>) -> (String, String) {
        let folder = absolute(&subject.path.with_file_name("."));
        let locate =
            |path: &Path| pathdiff::diff_paths(absolute(path), &folder).unwrap_or(absolute(path));
        (self.stem(subject), self.text(subject, locate))
    }

    /// Writes it into the folder, under a name that no other text has there, and runs that file.
    pub(crate) fn save(&self, subject: &Subject<'_>, folder: &Path) -> io::Result<Saved> {
        fs::create_dir_all(folder)?;
        let needed = self.files_needed(subject)?;
        let mut number = 1;
        let path = loop {
            let stem = self.stem(subject)
                + &if number == 1 { String::new() } else { format!("-{number}") };
            let beside =
                |path: &Path| Path::new(&format!("{stem}.files")).join(needed.within(path));
            let mut files = Vec::new();
            for path in &needed.files {
                files.push((folder.join(beside(path)), fs::read(path)?));
            }
            let path = folder.join(format!("{stem}.yaml"));
            files.push((path.clone(), self.text(subject, beside).into_bytes()));
            if place(&files)? {
                break path;
            }
            number += 1;
        };
        let problem = self.rerun(subject, &path).unwrap_or_else(|| {
            let help =
                "the file written does not show it; `stakeout audit` tells whether runs differ";
            self.problem().clone().with_help(help)
        });
        Ok(Saved { path, problem })
    }

    fn rerun(&self, subject: &Subject<'_>, path: &Path) -> Option<Problem> {
        let scenario = subject.loader.case(&subject.loader.load(path), 0).ok()?;
        let symptoms = subject.trial(&scenario, false, Wanted::Causes, None)?.symptoms;
        Some(symptoms.into_iter().find(|it| it.reads_as(&self.symptom))?.problem)
    }

    /// It has no dot, with which it might pass for a brain or a part.
    fn stem(&self, subject: &Subject<'_>) -> String {
        let stem = subject.path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|it: char| !it.is_alphanumeric() && it != '_', "-");
        let what = match self.first.broke {
            Broke::Invariant(index) => format!("invariant-{}", index + 1),
            Broke::Lint(lint) => lint.to_owned(),
            Broke::Run => "stopped".to_owned(),
        };
        format!("{}-{what}", &stem[..stem.floor_char_boundary(LONGEST_STEM)])
    }

    /// The files that could not be put in place, and those that they may name in turn.
    fn files_needed(&self, subject: &Subject<'_>) -> io::Result<Needed> {
        let mut named = Vec::new();
        self.tree.clone().walk(&mut |part| {
            if let Yaml::Path(path) = part {
                named.push(path.clone());
            }
        });
        let is_part = |path: &Path| {
            path.file_name().is_some_and(|it| it.to_string_lossy().contains(".part."))
        };
        let others = subject.file.dependencies.iter();
        let others = others.filter(|it| {
            !named.is_empty() && it.is_file() && !is_part(it) && !self.copied.contains(*it)
        });
        let files: BTreeSet<_> =
            named.iter().chain(others).map(fs::canonicalize).collect::<Result<_, _>>()?;
        let mut folders = files.first().into_iter().flat_map(|first| first.ancestors().skip(1));
        let root = folders.find(|folder| files.iter().all(|file| file.starts_with(folder)));
        Ok(Needed { root: root.map(Path::to_owned).unwrap_or_default(), files })
    }
}

struct Needed {
    files: BTreeSet<PathBuf>,
    /// The innermost folder that holds them all.
    root: PathBuf,
}

impl Needed {
    fn within(&self, path: &Path) -> PathBuf {
        let whole = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let inner = whole.strip_prefix(&self.root).ok().filter(|inner| inner.is_relative());
        inner.unwrap_or(whole.file_name().unwrap_or_default().as_ref()).to_owned()
    }
}

/// Writes the files that are not there yet, unless anything else stands in the place of one.
fn place(files: &[(PathBuf, Vec<u8>)]) -> io::Result<bool> {
    let is_there = |(path, bytes): &&(PathBuf, Vec<u8>)| {
        path.is_file() && fs::read(path).is_ok_and(|old| old == *bytes)
    };
    let missing: Vec<_> = files.iter().filter(|file| !is_there(file)).collect();
    let is_taken = |path: &Path| {
        path.symlink_metadata().map_or_else(|it| it.kind() == ErrorKind::NotADirectory, |_| true)
    };
    if missing.iter().any(|(path, _)| is_taken(path)) {
        return Ok(false);
    }
    for file @ (path, bytes) in missing {
        match create(path, bytes) {
            // Another search has just written there.
            Err(_) if is_there(&file) => {}
            Err(_) if is_taken(path) => return Ok(false),
            created => created?,
        }
    }
    Ok(true)
}
