//! Runs a suite against each small change to its brains, queries and senses, to find those that it does not notice.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use stakeout_ai::brain::Part;
use stakeout_ai::yaml::{Files, NoFiles, Node, Reader};

use super::mutants::{Mutant, mutants};
use crate::Registry;
use crate::run::{FileOutcome, Goldens, Problem, Runner, Status};
use crate::scenario::{Disk, Scenario, Store};
use crate::suite::{FileRole, absolute, golden_path, is_yaml};
use crate::text::path_text;

/// The brains of a suite, gathered on any number of threads. Files are known by their absolute paths.
#[derive(Default)]
pub(crate) struct Mutation(Mutex<BTreeMap<PathBuf, BrainFile>>);

#[derive(Default)]
struct BrainFile {
    /// By the bytes that each stands at.
    parts: BTreeMap<(usize, usize), Part>,
    /// The scenarios that run it, the shortest first.
    users: BTreeSet<(u64, PathBuf)>,
}

/// What became of a mutant, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// No scenario loads with it, so it is no mistake that could be shipped.
    Invalid,
    /// A comment says that it changes nothing.
    Harmless,
    Missed,
    CaughtByTrace,
    CaughtByExpectation,
}

impl Mutation {
    /// Notes one case of the scenario at `path`, which reads those other files.
    pub(crate) fn add(&self, scenario: &Scenario, path: &Path, others: &[PathBuf]) {
        if !scenario.origin.is_runtime() {
            return;
        }
        let mut brains: Vec<_> =
            (0..scenario.actors.len()).flat_map(|actor| scenario.brains_of(actor)).collect();
        brains.dedup_by_key(|brain| brain.parts().as_ptr());
        let work =
            scenario.duration.saturating_mul((scenario.actors.len() * scenario.cases) as u64);
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for part in brains.iter().flat_map(|brain| brain.parts()) {
            let Some(place) = &part.place else { continue };
            let file = files.entry(absolute(place.path())).or_default();
            file.parts
                .entry((place.range().start, place.range().end))
                .or_insert_with(|| part.clone());
        }
        let others = others
            .iter()
            .map(PathBuf::as_path)
            .filter(|it| is_yaml(it) || FileRole::of(it) != FileRole::Scenario);
        let holders = brains
            .iter()
            .flat_map(|brain| brain.parts())
            .filter_map(|it| Some(it.place.as_ref()?.path()));
        for read in BTreeSet::from_iter(others.chain(holders).chain([path])) {
            let file = files.entry(absolute(read)).or_default();
            if file.users.iter().all(|(_, user)| user != path) {
                file.users.insert((work, path.to_owned()));
            }
        }
    }

    /// The work for each file that holds something to change, in order; or for those named, if any is.
    pub(crate) fn trials(self, named: &[PathBuf]) -> Vec<Trial> {
        let mut files = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        files.retain(|path, _| named.is_empty() || named.contains(path));
        files.into_iter().filter_map(|(path, file)| Trial::new(path, file)).collect()
    }
}

/// One file's mutants, and the scenarios that may catch them.
pub(crate) struct Trial {
    path: PathBuf,
    root: Node,
    mutants: Vec<Mutant>,
    users: Vec<PathBuf>,
}

impl Trial {
    fn new(path: PathBuf, file: BrainFile) -> Option<Self> {
        let shown = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
        let root = Reader::new(&NoFiles).parse(shown.unwrap_or(&path), Disk.read(&path).ok()?)?;
        let mutants = mutants(&root, file.parts.values());
        let users = file.users.into_iter().map(|(_, user)| user).collect();
        (!mutants.is_empty()).then_some(Self { path, root, mutants, users })
    }

    pub(crate) fn mutants(&self) -> usize {
        self.mutants.len()
    }

    /// Tries every mutant, on the current pool's threads, and calls `tried` after each.
    pub(crate) fn run(&self, registry: &Registry, tried: &(impl Fn() + Sync)) -> FileOutcome {
        let fates = self.mutants.par_iter().map(|mutant| self.fate(mutant, registry));
        let fates: Vec<_> = fates.inspect(|_| tried()).collect();
        let with = |fate| self.mutants.iter().zip(&fates).filter(move |(_, it)| **it == fate);
        let problems = |fate, words: &str| -> Vec<_> {
            let problem =
                |it: &Mutant| Problem::at(&it.place, format!("{words} when {}", it.change));
            with(fate).map(|(mutant, _)| problem(mutant)).collect()
        };
        let missed = problems(Fate::Missed, "no scenario notices");
        let warnings = problems(Fate::CaughtByTrace, "only a golden trace notices");
        let mut summary = format!(
            "{} caught by an expectation, {} only by a golden trace, {} missed",
            with(Fate::CaughtByExpectation).count(),
            warnings.len(),
            missed.len()
        );
        if let count @ 1.. = with(Fate::Harmless).count() {
            summary += &format!(", {count} marked harmless");
        }
        let status = if missed.is_empty() { Status::Passed } else { Status::Failed };
        let outcome = FileOutcome::unrun(self.root.place().path(), status, missed);
        FileOutcome { summary: Some(summary), warnings, ..outcome }
    }

    fn fate(&self, mutant: &Mutant, registry: &Registry) -> Fate {
        if mutant.is_harmless() {
            return Fate::Harmless;
        }
        let store = Changed { path: &self.path, text: mutant.edit.apply(&self.root) };
        let runner = Runner::new(registry).with_store(&store).goldens(Goldens::Compare);
        let mut fate = Fate::Invalid;
        for user in &self.users {
            let Some(outcome) = runner.run(user) else { continue };
            let trace = path_text(&golden_path(user));
            let mut failures = outcome.runs.iter().flat_map(|run| &run.failures);
            fate = fate.max(match outcome.status() {
                Status::Invalid => Fate::Invalid,
                Status::Passed => Fate::Missed,
                Status::Failed if failures.all(|it| it.file == trace) => Fate::CaughtByTrace,
                Status::Failed => return Fate::CaughtByExpectation,
            });
        }
        fate
    }
}

/// The disk, but for one file. Nothing is ever written.
struct Changed<'a> {
    path: &'a Path,
    text: String,
}

impl Files for Changed<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if absolute(path) == self.path { Ok(self.text.clone().into()) } else { Disk.read(path) }
    }

    fn locate(&self, path: &Path) -> PathBuf {
        Disk.locate(path)
    }
}

impl Store for Changed<'_> {
    fn read_map(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read_map(path)
    }
}
