//! What the page can ask for, and the state that it is given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stakeout_ai::Tick;
use stakeout_ai::yaml::{Diagnostics, Files, decode, is_name};

use super::desk::Desk;
use super::edit::{Edit, Outline, apply, outline};
use crate::Registry;
use crate::explore::{self, Finding, Limits, Search};
use crate::files::{Stamp, stamp};
use crate::judge::{points_of, why};
use crate::replay::{Failure, Film, Query, Subject, film};
use crate::run::{FileOutcome, Goldens, Problem, Runner, Status, guarded};
use crate::scenario::{Disk, Loader, Scenario, expect};
use crate::text::path_text;

/// The steps that can be undone.
const HISTORY: usize = 200;
/// A change is answered with a sketch. The whole film is made once nothing has changed for this long.
const LULL: Duration = Duration::from_millis(500);
/// A search from the page takes at most this, and as long again to shrink.
const SEARCH: Duration = Duration::from_secs(5);
const RUNS: u64 = 1000;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
enum Request {
    /// Gives nothing if the state is still the one of that number.
    Look {
        since: u64,
        tick: Tick,
    },
    /// Changes with the same `gesture`, one after another, are undone as one.
    /// `of` is the state whose outlines the paths were taken from.
    Change {
        of: u64,
        tick: Tick,
        edits: Vec<(String, Edit)>,
        pokes: Option<Vec<Value>>,
        gesture: Option<String>,
    },
    Undo,
    Redo,
    Save,
    Discard {
        file: String,
    },
    Case {
        index: usize,
    },
    /// Writes the scenario with its pokes and these edits under a new name, if it then passes.
    Keep {
        name: String,
        edits: Vec<Edit>,
    },
    /// The edits hold only for the question.
    Why {
        expression: String,
        tick: Tick,
        edits: Vec<Edit>,
    },
    Explore,
    /// One of the findings, or with none the scenario that was explored.
    Open {
        finding: Option<usize>,
    },
}

/// `page/types.d.ts` describes the same JSON.
#[derive(Serialize)]
struct State<'a> {
    number: u64,
    settled: u64,
    /// There is none if the files have a mistake.
    film: Option<Film>,
    mistakes: Vec<Failure>,
    warnings: Vec<Failure>,
    /// The scenario is the first.
    files: Vec<(String, Option<Outline>)>,
    unsaved: Vec<String>,
    overtaken: Vec<String>,
    pokes: &'a [Value],
    cases: Vec<(Option<String>, Status)>,
    case: usize,
    history: [usize; 2],
    findings: Vec<&'a str>,
    is_finding: bool,
}

pub(crate) struct Bench<'r> {
    registry: &'r Registry,
    strict: bool,
    desk: Desk,
    /// What Undo and Redo go to.
    history: [Vec<Desk>; 2],
    gesture: Option<String>,
    case: usize,
    /// Each file that the last run asked for.
    inputs: Vec<(PathBuf, Stamp)>,
    /// Each with its path, its message and its text.
    findings: Vec<(PathBuf, String, String)>,
    number: u64,
    /// The first state since which each path into a file has led to the same thing.
    settled: u64,
    shown: String,
    /// The tick on view, and since when that state has been only a sketch.
    tick: Tick,
    sketched: Option<Instant>,
}

fn first_error(diagnostics: Diagnostics) -> String {
    diagnostics.iter().next().map(Problem::from).as_ref().map(sentence).unwrap_or_default()
}

fn sentence(problem: &Problem) -> String {
    [&problem.message].into_iter().chain(&problem.help).cloned().collect::<Vec<_>>().join("; ")
}

fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["yaml", "yml", "json"].iter().any(|end| it.eq_ignore_ascii_case(end)))
}

impl<'r> Bench<'r> {
    pub(crate) fn new(registry: &'r Registry, path: &Path, strict: bool) -> Self {
        let (history, gesture, case, inputs, findings, number, settled, shown) = Default::default();
        let desk = Desk::new(Disk.locate(path));
        Self {
            registry,
            strict,
            desk,
            history,
            gesture,
            case,
            inputs,
            findings,
            number,
            settled,
            shown,
            tick: 0,
            sketched: None,
        }
    }

    /// Carries out a request. One that is refused changes nothing.
    pub(crate) fn answer(&mut self, request: &[u8]) -> Result<String, String> {
        let request = serde_json::from_slice(request).map_err(|error| error.to_string())?;
        let path = self.desk.scenario.clone();
        guarded(|| self.carry_out(request))
            .map_err(|it| it.problem(&path, "outside a run").message)?
    }

    fn carry_out(&mut self, request: Request) -> Result<String, String> {
        let (mut poked, mut keeps_paths) = (None, false);
        match request {
            Request::Look { since, tick } if self.number > 0 && !self.is_stale() => {
                if self.sketched.is_some_and(|it| it.elapsed() > LULL) {
                    return self.show(None, None, true);
                }
                self.tick = tick;
                return Ok(if since == self.number { "null".into() } else { self.shown.clone() });
            }
            Request::Look { .. } => {}
            Request::Why { expression, tick, edits } => return self.why(&expression, tick, &edits),
            Request::Change { of, tick, edits, pokes, gesture } => {
                self.tick = tick;
                if !edits.is_empty() && (of < self.settled || self.is_stale()) {
                    return Err(
                        "the files had just changed, so that was not done; try it again".into()
                    );
                }
                let mut desk = self.desk.clone();
                edits.iter().try_for_each(|(file, edit)| desk.edit(self.own(file)?, edit))?;
                desk.pokes = pokes.unwrap_or(desk.pokes);
                poked = Some(desk.poked()?);
                keeps_paths = edits.iter().all(|(_, it)| {
                    matches!(it, Edit::Set { .. } | Edit::Insert { index: None, .. })
                });
                self.go_on(desk, gesture);
            }
            Request::Undo => self.travel(0),
            Request::Redo => self.travel(1),
            Request::Save => {
                if self.desk.save()? > 0 {
                    (self.history, self.gesture) = Default::default();
                }
            }
            Request::Discard { file } => {
                let (mut desk, path) =
                    (self.desk.clone(), self.desk.unsaved().find(|it| path_text(it) == file));
                path.into_iter().for_each(|it| desk.discard(it));
                self.go_on(desk, None);
            }
            Request::Case { index } => self.case = index,
            Request::Keep { name, edits } => self.keep(&name, &edits)?,
            Request::Explore => self.explore()?,
            Request::Open { finding } => self.open(finding)?,
        }
        self.show(poked, (self.number > 0).then_some(self.tick), keeps_paths)
    }

    fn show(
        &mut self,
        poked: Option<Desk>,
        sketch: Option<Tick>,
        keeps_paths: bool,
    ) -> Result<String, String> {
        self.number += 1;
        self.settled = if keeps_paths { self.settled } else { self.number };
        self.shown = self.rerun(poked, sketch)?;
        self.sketched = sketch.map(|_| Instant::now());
        Ok(self.shown.clone())
    }

    /// The file of that name, if it is one of the scenario's own.
    fn own(&self, file: &str) -> Result<&Path, String> {
        let mut paths = self.inputs.iter().map(|(path, _)| path.as_path());
        paths
            .find(|it| is_yaml(it) && path_text(it) == file)
            .ok_or(format!("`{file}` is not one of this scenario's files"))
    }

    fn go_on(&mut self, desk: Desk, gesture: Option<String>) {
        let (old, [past, future]) = (std::mem::replace(&mut self.desk, desk), &mut self.history);
        if gesture.is_none() || gesture != self.gesture {
            past.push(old);
            past.drain(..past.len().saturating_sub(HISTORY));
        }
        future.clear();
        self.gesture = gesture;
    }

    fn travel(&mut self, way: usize) {
        if let Some(desk) = self.history[way].pop() {
            self.history[1 - way].push(std::mem::replace(&mut self.desk, desk));
            self.gesture = None;
        }
    }

    /// Whether a file has changed on disk since the last run.
    fn is_stale(&self) -> bool {
        self.inputs.iter().any(|(path, was)| stamp(path) != *was)
    }

    fn rerun(&mut self, poked: Option<Desk>, sketch: Option<Tick>) -> Result<String, String> {
        // A game's code may have changed too, so no process of the last run serves again.
        self.registry.games.close();
        // Taken first, so that a file which is saved during the run counts as changed.
        let before: BTreeMap<_, _> =
            self.inputs.iter().map(|(it, _)| (it.clone(), stamp(it))).collect();
        // A save in an editor may leave the pokes no place, and the mistake then shows without them.
        let desk = poked.or_else(|| self.desk.poked().ok()).unwrap_or_else(|| self.desk.clone());
        let goldens = if self.desk.pokes.is_empty() { Goldens::Compare } else { Goldens::Ignore };
        let runner = Runner::new(self.registry)
            .with_store(&desk)
            .goldens(goldens)
            .strict(self.strict || self.desk.is_finding());
        let (outcome, mut inputs) = runner.run_noting_inputs(&desk.scenario);
        let outcome @ FileOutcome { runs, warnings, .. } = &outcome.unwrap_or_default();
        self.case = self.case.min(runs.len().saturating_sub(1));
        let run = runs.get(self.case).filter(|it| it.status != Status::Invalid);
        let shoot = |(outcome, scenario): (_, Arc<Scenario>)| {
            film(
                Subject {
                    scenario: &scenario,
                    path: &desk.scenario,
                    launcher: self.registry,
                    outcome,
                    at: None,
                },
                sketch,
            )
        };
        let film = run.and_then(|run| Some((run, runner.case(outcome, self.case)?))).map(shoot);
        let film = film.transpose().map_err(|error| error.to_string())?;
        // A mistake may hide what a file names, and that must still be watched and mended.
        let hidden = self.inputs.iter().filter(|_| film.is_none()).map(|(it, _)| it.clone());
        inputs.extend(
            hidden.chain(
                desk.unsaved()
                    .filter(|it| self.inputs.iter().any(|(path, _)| path == it))
                    .map(Path::to_owned),
            ),
        );
        let mut seen = std::collections::BTreeSet::new();
        inputs.retain(|it| seen.insert(it.clone()));
        self.inputs = inputs
            .into_iter()
            .map(|it| (it.clone(), before.get(&it).copied().unwrap_or_else(|| stamp(&it))))
            .collect();
        let files = self.inputs.iter().filter(|(it, _)| is_yaml(it)).map(|(path, _)| {
            let text = desk.read(path).ok().and_then(|bytes| decode(bytes).ok());
            (path_text(path), text.and_then(|text| outline(&text).ok()))
        });
        let mistakes =
            runs.get(self.case).filter(|_| film.is_none()).into_iter().flat_map(|it| &it.failures);
        let state = State {
            number: self.number,
            settled: self.settled,
            mistakes: mistakes.map(Failure::from).collect(),
            film,
            warnings: warnings.iter().map(Failure::from).collect(),
            files: files.collect(),
            unsaved: self.desk.unsaved().map(path_text).collect(),
            overtaken: self.desk.overtaken().map(path_text).collect(),
            pokes: &self.desk.pokes,
            cases: runs.iter().map(|it| (it.case.clone(), it.status)).collect(),
            case: self.case,
            history: self.history.each_ref().map(Vec::len),
            findings: self.findings.iter().map(|(_, message, _)| message.as_str()).collect(),
            is_finding: self.desk.is_finding(),
        };
        serde_json::to_string(&state).map_err(|error| error.to_string())
    }

    fn why(&self, expression: &str, tick: Tick, edits: &[Edit]) -> Result<String, String> {
        let mut desk = self.desk.poked()?;
        edits.iter().try_for_each(|edit| desk.edit(&self.desk.scenario, edit))?;
        let loader = Loader::with_store(self.registry.catalog(), &desk);
        let file = loader.load(&desk.scenario);
        let scenario = loader
            .case(&file, self.case.min(file.cases().saturating_sub(1)))
            .map_err(first_error)?;
        let (scenario, condition) = expect::question(&scenario, expression).map_err(first_error)?;
        let scenario = self.registry.games.play(&scenario, crate::game::Start::Any);
        let lines = why(&scenario, self.registry, &condition, tick.min(scenario.duration));
        let query = points_of(&scenario, self.registry, &condition, tick.min(scenario.duration));
        let lines = lines.ok_or("the run stops before that time")?;
        Ok(json!({"lines": lines, "query": query.as_ref().map(Query::from)}).to_string())
    }

    fn beside(&self, stem: &str) -> PathBuf {
        self.desk.scenario.with_file_name(format!("{stem}.yaml"))
    }

    fn keep(&mut self, name: &str, edits: &[Edit]) -> Result<(), String> {
        if !is_name(&name.replace('-', "_")) {
            return Err("a name has letters, digits, `-` and `_`, and starts with a letter".into());
        }
        if let Some(other) = self.desk.unsaved().find(|it| *it != self.desk.scenario) {
            return Err(format!(
                "first save or undo the changes to `{}`, which the new scenario reads",
                path_text(other)
            ));
        }
        let (text, path) = (self.desk.poked()?.text(&self.desk.scenario)?, self.beside(name));
        if path.symlink_metadata().is_ok() {
            return Err(format!("`{}` exists already", path_text(&path)));
        }
        let mut desk = Desk::new(path.clone());
        desk.begin(path.clone(), &edits.iter().try_fold(text, |text, edit| apply(&text, edit))?);
        let outcome =
            Runner::new(self.registry).with_store(&desk).goldens(Goldens::Compare).run(&path);
        let mut runs = outcome.iter().flat_map(|it| &it.runs);
        if let Some((run, problem)) = runs.find_map(|run| Some((run, run.failures.first()?))) {
            let case = run.case.as_ref().map(|it| format!(" in the case {it}")).unwrap_or_default();
            return Err(format!(
                "it would not pass{case}, so it was not written: {}",
                sentence(problem)
            ));
        }
        desk.save()?;
        self.go_on(desk, None);
        Ok(())
    }

    fn explore(&mut self) -> Result<(), String> {
        let desk = self.desk.poked()?;
        let subject = explore::Subject::load_from(&desk.scenario, self.registry, &desk)
            .map_err(first_error)?;
        if let Some(problem) = subject.false_start() {
            return Err(sentence(&problem));
        }
        let (mut search, deadline) =
            (Search::new(&subject, 0, true), || Some(Instant::now() + SEARCH));
        let limits = Limits { runs: RUNS, deadline: deadline(), stops_at_first: false };
        while search.round(limits) {}
        self.findings.clear();
        for finding in search.findings(deadline()).into_iter().filter(Finding::is_confirmed) {
            let (stem, text) = finding.beside(&subject);
            let numbered = |number| {
                self.beside(&if number == 1 { stem.clone() } else { format!("{stem}-{number}") })
            };
            let is_free = |path: &PathBuf| {
                self.desk.read(path).is_err()
                    && path.symlink_metadata().is_err()
                    && self.findings.iter().all(|it| it.0 != *path)
            };
            let path = (1..).map(numbered).find(is_free).expect("names never end");
            self.findings.push((path, finding.problem().message.clone(), text));
        }
        Ok(())
    }

    fn open(&mut self, finding: Option<usize>) -> Result<(), String> {
        let mut desk = self.desk.clone();
        desk.leave_finding();
        if let Some(index) = finding {
            let (path, _, text) = self.findings.get(index).ok_or("there is no such finding")?;
            desk.visit_finding(path, text);
        }
        self.go_on(desk, None);
        Ok(())
    }
}
