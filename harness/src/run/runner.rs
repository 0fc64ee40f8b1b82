//! Loads a file and runs its cases.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use stakeout_ai::Brain;
use stakeout_ai::yaml::{Diagnostics, Severity};

use super::case::{Run, Wanted, run_case};
use super::goldens::{Traces, bless_file};
use super::guard::guarded;
use super::room::{ROOM, Room};
use super::{FileOutcome, Filter, Goldens, Meter, Outcome, Problem, Status};
use crate::Registry;
use crate::game::{Log, Start};
use crate::judge::{compare, compares};
use crate::scenario::{Footprint, Loader, Scenario, ScenarioFile, Store};
use crate::suite::{FileRole, golden_path};
use crate::trace::Trace;

/// Cases run this many at a time, which bounds the traces that wait for their turn.
const CASES_AT_ONCE: usize = 64;

/// The failed runs of a game that one file keeps the frames of, for replays.
const TAKES_KEPT: usize = 128;

/// Runs files, from any number of threads. It reads each brain and map once.
pub(crate) struct Runner<'r> {
    registry: &'r Registry,
    loader: Loader<'r>,
    goldens: Goldens,
    strict: bool,
    margins: bool,
    filter: Filter,
    meter: Arc<Meter>,
    room: Room,
}

impl<'r> Runner<'r> {
    pub(crate) fn new(registry: &'r Registry) -> Self {
        Self {
            registry,
            loader: Loader::new(registry.catalog()).for_games(&registry.games),
            goldens: if registry.games.in_engine { Goldens::Ignore } else { Goldens::default() },
            strict: false,
            margins: false,
            filter: Filter::default(),
            meter: Arc::default(),
            room: Room::default(),
        }
    }

    /// Gets scenarios and what they name from somewhere other than the disk.
    pub(crate) fn with_store(self, store: &'r dyn Store) -> Self {
        let loader = Loader::with_store(self.registry.catalog(), store);
        Self { loader: loader.for_games(&self.registry.games), ..self }
    }

    /// Reads each file as rules for these logs, if there are any. A log has no golden trace.
    pub(crate) fn logs(self, logs: Vec<Arc<Log>>) -> Self {
        let goldens = if logs.is_empty() { self.goldens } else { Goldens::Ignore };
        Self { loader: self.loader.judging(logs), goldens, ..self }
    }

    /// The case that gave one of a file's outcomes, if it is valid.
    pub(crate) fn case(&self, outcome: &FileOutcome, index: usize) -> Option<Arc<Scenario>> {
        outcome.runs.get(index)?.take.clone().or_else(|| {
            let file = guarded(|| self.loader.load(&outcome.file)).ok();
            let scenario = self.loader.case(&file.filter(|it| index < it.cases())?, index).ok()?;
            Some(self.played(scenario))
        })
    }

    fn played(&self, scenario: Arc<Scenario>) -> Arc<Scenario> {
        match self.registry.games.play(&scenario, Start::Any) {
            Cow::Owned(take) => Arc::new(take),
            Cow::Borrowed(_) => scenario,
        }
    }

    /// Whether a command for a game was given, and none of the files read so far has one.
    pub(crate) fn is_command_unused(&self) -> bool {
        self.registry.games.is_command_unused()
    }

    /// Shows each case of a file to `visit`, unless the filter leaves the file out.
    pub(crate) fn each_case(
        &self,
        path: &Path,
        mut visit: impl FnMut(&Scenario, &mut Outcome),
    ) -> Option<FileOutcome> {
        let outcome = contained(path, || {
            let file = self.loader.load(path);
            let case = |index| match self.loader.case(&file, index) {
                Ok(scenario) => {
                    let (name, case) = (scenario.name.clone(), scenario.case.clone());
                    let mut outcome = Outcome { name, case, ..Outcome::default() };
                    if index == 0 {
                        self.meter.expect(&scenario, file.cases());
                    }
                    visit(&scenario, &mut outcome);
                    self.meter.advance(scenario.duration + 1);
                    outcome
                }
                Err(diagnostics) => invalid_case(&file, index, &diagnostics).outcome,
            };
            self.is_chosen(path, &file).then(|| {
                match (0..file.cases()).map(case).collect::<Vec<_>>() {
                    runs if runs.is_empty() => as_read(path, &file),
                    runs => FileOutcome { file: path.to_owned(), runs, ..FileOutcome::default() },
                }
            })
        });
        outcome.unwrap_or_else(|broken| Some(*broken))
    }

    /// A golden trace is of Stakeout's world, so a run in an engine reads none.
    pub(crate) fn goldens(self, goldens: Goldens) -> Self {
        if self.registry.games.in_engine { self } else { Self { goldens, ..self } }
    }

    /// Whether lints fail a run.
    pub(crate) fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether outcomes say by how much each entry passed.
    pub(crate) fn margins(self, margins: bool) -> Self {
        Self { margins, ..self }
    }

    pub(crate) fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// A `--filter` or a `--tag` that none of the files read so far has.
    pub(crate) fn unmet(&self) -> Option<String> {
        self.filter.unmet()
    }

    pub(crate) fn meter(&self) -> &Arc<Meter> {
        &self.meter
    }

    /// Validates a file of any kind.
    pub(crate) fn check(&self, path: &Path) -> FileOutcome {
        contained(path, || as_read(path, &self.loader.check(path))).unwrap_or_else(|broken| *broken)
    }

    pub(crate) fn selects(&self, path: &Path) -> bool {
        guarded(|| self.is_chosen(path, &self.loader.load(path))).unwrap_or(true)
    }

    /// Every other file that a scenario reads.
    pub(crate) fn dependencies(&self, path: &Path) -> Vec<PathBuf> {
        guarded(|| self.loader.load(path).dependencies).unwrap_or_default()
    }

    /// The brain in a file, with its parameters at their defaults.
    pub(crate) fn brain(&self, path: &Path) -> Option<Brain> {
        guarded(|| self.loader.brain(path)).ok()?
    }

    /// Runs a scenario file, unless the filter leaves it out.
    pub(crate) fn run(&self, path: &Path) -> Option<FileOutcome> {
        self.run_with(path, |_| {})
    }

    /// The same, with every file that the outcome depends on, whether it exists or not.
    pub(crate) fn run_noting_inputs(&self, path: &Path) -> (Option<FileOutcome>, Vec<PathBuf>) {
        let mut inputs = vec![path.to_owned()];
        inputs.extend((self.goldens != Goldens::Ignore).then(|| golden_path(path)));
        (self.run_with(path, |file| inputs.extend_from_slice(&file.dependencies)), inputs)
    }

    fn run_with(&self, path: &Path, loaded: impl FnOnce(&ScenarioFile)) -> Option<FileOutcome> {
        let outcome = contained(path, || {
            let file = self.loader.load(path);
            loaded(&file);
            self.is_chosen(path, &file).then(|| self.run_with_golden(path, &file))
        });
        outcome.unwrap_or_else(|broken| Some(*broken))
    }

    /// Runs a scenario file for its trace. An invalid one has none.
    pub(crate) fn trace(&self, path: &Path) -> (FileOutcome, Option<Trace>) {
        let mut traces = Traces::gathered();
        let outcome =
            contained(path, || self.run_cases(path, &self.loader.load(path), &mut traces));
        match (outcome, traces) {
            (Ok(outcome), Traces::Gathered(trace)) if outcome.status() != Status::Invalid => {
                (outcome, Some(trace))
            }
            (outcome, _) => (outcome.unwrap_or_else(|broken| *broken), None),
        }
    }

    /// A file that can't show its name and tags may be one that is wanted.
    fn is_chosen(&self, path: &Path, file: &ScenarioFile) -> bool {
        self.filter.chooses(path, &file.name, &file.tags) || !file.parsed
    }

    fn run_with_golden(&self, path: &Path, file: &ScenarioFile) -> FileOutcome {
        let Ok(first) = self.loader.case(file, 0) else { return as_read(path, file) };
        let mut traces = Traces::new(self.goldens, path, &first);
        let mut outcome = self.run_cases(path, file, &mut traces);
        if let (Goldens::Ignore, Some(place)) = (self.goldens, &first.golden)
            && first.expect.is_empty()
            && first.invariants.is_empty()
        {
            let message = "nothing was checked: this has only a golden trace, which was not read";
            outcome.warnings.push(Problem::at(place, message));
        }
        if let (Some(trace), Status::Passed) = (traces.for_blessing(), outcome.status()) {
            bless_file(&mut outcome, trace);
        }
        outcome
    }

    fn run_cases(&self, path: &Path, file: &ScenarioFile, traces: &mut Traces) -> FileOutcome {
        let Ok(first) = self.loader.case(file, 0) else { return as_read(path, file) };
        let cases = file.cases();
        self.meter.expect(&first, cases);
        let bytes = Footprint::of(&first).total();
        let wanted = Wanted {
            trace: traces.are_wanted(),
            lints: self.strict,
            margins: self.margins,
            meter: &self.meter,
        };
        let run = |index| {
            let _claim = self.room.claim(bytes);
            match self.loader.case(file, index) {
                Ok(scenario) => {
                    let played = self.played(Arc::clone(&scenario));
                    let mut run = run_case(&played, path, self.registry, wanted);
                    run.outcome.take = scenario.origin.is_game().then_some(played);
                    run
                }
                Err(diagnostics) => invalid_case(file, index, &diagnostics),
            }
        };
        let warnings = problems(&file.diagnostics, Severity::Warning);
        let mut outcome = FileOutcome { file: path.to_owned(), warnings, ..FileOutcome::default() };
        let mut takes = 0;
        for start in (0..cases).step_by(CASES_AT_ONCE) {
            let batch = (start..cases.min(start + CASES_AT_ONCE)).into_par_iter();
            // Each thread keeps the memory that it frees, so runs that take turns stay on one.
            let batch = batch.with_min_len(if bytes > ROOM / 2 { CASES_AT_ONCE } else { 1 });
            for mut run in batch.map(run).collect::<Vec<_>>() {
                traces.take(&mut run.outcome, run.trace.as_mut(), outcome.runs.len() + 1 == cases);
                run.warnings.retain(|warning| !outcome.warnings.contains(warning));
                outcome.warnings.append(&mut run.warnings);
                let is_wanted = run.outcome.status == Status::Failed && takes < TAKES_KEPT;
                takes += usize::from(is_wanted);
                run.outcome.take.take_if(|_| !is_wanted && !compares(&first));
                outcome.runs.push(run.outcome);
            }
        }
        if compares(&first) && outcome.runs.iter().all(|run| run.digest.is_some()) {
            let read = |index| self.loader.case(file, index).expect("it has just been run");
            let load =
                |index: usize| outcome.runs[index].take.clone().unwrap_or_else(|| read(index));
            let at_once = (ROOM / bytes.max(1)).clamp(2, cases.max(2) as u64);
            let _claim = self.room.claim(bytes * at_once);
            for (case, failure) in compare(cases, at_once as usize, &load, self.registry) {
                outcome.runs[case].fail(failure.into());
            }
        }
        outcome
    }
}

/// What reading alone says of a file.
fn as_read(path: &Path, file: &ScenarioFile) -> FileOutcome {
    let of = |severity| problems(&file.diagnostics, severity);
    let status = if file.diagnostics.has_errors() { Status::Invalid } else { Status::Passed };
    let mut outcome = FileOutcome::unrun(path, status, of(Severity::Error));
    outcome.warnings = of(Severity::Warning);
    if matches!(FileRole::of(path), FileRole::Scenario | FileRole::Rules) {
        outcome.runs[0].name.clone_from(&file.name);
    }
    outcome
}

/// Of very many cases, a late one is read only when its turn comes.
fn invalid_case(file: &ScenarioFile, index: usize, diagnostics: &Diagnostics) -> Run {
    let outcome = Outcome {
        name: file.name.clone(),
        case: file.cases[index].label.clone(),
        status: Status::Invalid,
        failures: problems(diagnostics, Severity::Error),
        ..Outcome::default()
    };
    Run { outcome, warnings: Vec::new(), trace: None }
}

fn problems(diagnostics: &Diagnostics, severity: Severity) -> Vec<Problem> {
    diagnostics.iter().filter(|it| it.severity() == severity).map(Problem::from).collect()
}

/// A panic outside a run, as when a game's code reads its settings, fails only that file.
fn contained<T>(path: &Path, work: impl FnOnce() -> T) -> Result<T, Box<FileOutcome>> {
    guarded(work).map_err(|panic| {
        FileOutcome::unrun(path, Status::Failed, vec![panic.problem(path, "outside a run")]).into()
    })
}
