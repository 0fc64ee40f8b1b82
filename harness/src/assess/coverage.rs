//! Which states, edges, transitions and tasks of each brain a suite reaches.
//!
//! A part is known by where it is written, so all who run one file add to one count, whatever
//! their parameters and wherever it is used.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use stakeout_ai::brain::{Cause, Decision, Part, PartId, PartKind};
use stakeout_ai::yaml::Place;
use stakeout_ai::{Brain, EventKind};

use crate::Registry;
use crate::frame::Frame;
use crate::run::{FileOutcome, Outcome, Problem, Runner, Status, play};
use crate::scenario::Scenario;
use crate::suite::absolute;

/// What can be reached of a part. A state has up to three of these, and the others one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Itself,
    DoneEdge,
    FailedEdge,
}

/// A goal of a part, by the first byte of the part in its file.
type Key = (usize, Goal);

/// One file's parts.
#[derive(Default)]
struct Parts {
    /// As it was first reached.
    path: PathBuf,
    all: BTreeMap<Key, Part>,
    reached: BTreeSet<Key>,
}

/// Gathers from runs on any number of threads.
#[derive(Default)]
pub(crate) struct Coverage(Mutex<BTreeMap<PathBuf, Parts>>);

impl Coverage {
    /// Runs a case, and adds what it reaches. Its expectations play no part.
    pub(crate) fn add(
        &self,
        scenario: &Scenario,
        path: &Path,
        registry: &Registry,
        outcome: &mut Outcome,
    ) {
        if !scenario.origin.is_runtime() {
            return;
        }
        let mut reach = Reach::new(scenario);
        let played = play(scenario, path, registry, |frame| {
            reach.observe(frame);
            ControlFlow::Continue(())
        });
        if let Err(problem) = played {
            outcome.fail(*problem);
        }
        reach.brains.iter().for_each(|(brain, reached)| self.take_in(brain, reached));
    }

    fn take_in(&self, brain: &Brain, reached: &BTreeSet<(PartId, Goal)>) {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (id, part) in brain.part_ids().zip(brain.parts()) {
            let Some(place) = &part.place else { continue };
            let file = files.entry(absolute(place.path())).or_default();
            // The least of its spellings, so that the report is the same for any order of runs.
            if file.all.is_empty() || place.path() < file.path.as_path() {
                place.path().clone_into(&mut file.path);
            }
            for goal in goals(part) {
                let key = (start(place, part), goal);
                file.all.entry(key).or_insert_with(|| part.clone());
                file.reached.extend(reached.contains(&(id, goal)).then_some(key));
            }
        }
    }

    /// An outcome for each file that holds a brain, with a warning for each gap. Each of `brains`
    /// that no scenario uses has one too.
    pub(crate) fn finish<'a>(
        self,
        brains: impl Iterator<Item = &'a Path>,
        runner: &Runner<'_>,
    ) -> Vec<FileOutcome> {
        let files = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let unused =
            brains.filter(|path| !files.contains_key(&absolute(path))).map(|path| FileOutcome {
                warnings: vec![Problem::of_file(path, "no scenario uses this brain")],
                reached: unused_parts(path, runner),
                ..FileOutcome::unrun(path, Status::Passed, Vec::new())
            });
        let mut outcomes: Vec<_> = files.values().map(Parts::outcome).chain(unused).collect();
        outcomes.sort_by(|a, b| a.file.cmp(&b.file));
        outcomes
    }
}

/// None is reached, and all count toward the whole.
fn unused_parts(path: &Path, runner: &Runner<'_>) -> Vec<(&'static str, usize, usize)> {
    let alone = Coverage::default();
    runner.brain(path).iter().for_each(|brain| alone.take_in(brain, &BTreeSet::new()));
    let files = alone.0.into_inner().unwrap_or_else(PoisonError::into_inner);
    files.get(&absolute(path)).map(|parts| parts.outcome().reached).unwrap_or_default()
}

/// A task and the first key of its map may start at one byte, so each kind is kept apart.
fn start(place: &Place, part: &Part) -> usize {
    2 * place.range().start + usize::from(matches!(part.kind, PartKind::Task { .. }))
}

fn goals(part: &Part) -> impl Iterator<Item = Goal> {
    let edges = match part.kind {
        PartKind::State { done, failed, .. } => {
            [done.and(Some(Goal::DoneEdge)), failed.and(Some(Goal::FailedEdge))]
        }
        _ => [None, None],
    };
    [Goal::Itself].into_iter().chain(edges.into_iter().flatten())
}

/// Whether it is a transition that can only hold, and so has no event.
fn only_holds(part: &Part) -> bool {
    matches!(&part.kind, PartKind::Transition { from, to, restart: false, .. }
        if !from.is_empty() && from.iter().all(|state| state == to))
}

impl Parts {
    fn outcome(&self) -> FileOutcome {
        let count = |noun: &'static str| {
            let keys = self.all.iter().filter(|((_, goal), part)| kind_word(part, *goal) == noun);
            let (all, reached) = keys.fold((0, 0), |(all, reached), (key, _)| {
                (all + 1, reached + usize::from(self.reached.contains(key)))
            });
            (all > 0).then_some((noun, reached, all))
        };
        let counts: Vec<_> =
            ["states", "edges", "transitions", "tasks"].into_iter().filter_map(count).collect();
        let gaps = self.all.iter().filter(|(key, _)| !self.reached.contains(key));
        let gaps = gaps.filter_map(|((_, goal), part)| {
            let problem = Problem::at(part.place.as_ref()?, gap(part, *goal));
            Some(Problem { file: crate::text::path_text(&self.path), ..problem })
        });
        FileOutcome {
            summary: Some(
                Vec::from_iter(
                    counts.iter().map(|(noun, reached, all)| format!("{reached} of {all} {noun}")),
                )
                .join(", "),
            ),
            reached: counts,
            warnings: gaps.collect(),
            ..FileOutcome::unrun(&self.path, Status::Passed, Vec::new())
        }
    }
}

fn kind_word(part: &Part, goal: Goal) -> &'static str {
    match (&part.kind, goal) {
        (_, Goal::DoneEdge | Goal::FailedEdge) => "edges",
        (PartKind::State { .. }, _) => "states",
        (PartKind::Transition { .. }, _) => "transitions",
        _ => "tasks",
    }
}

fn gap(part: &Part, goal: Goal) -> String {
    let name = part.names().next().map(|name| name.as_str()).unwrap_or_default();
    match (&part.kind, goal) {
        (_, Goal::DoneEdge) => format!("no scenario takes the `done` edge of `{name}`"),
        (_, Goal::FailedEdge) => format!("no scenario takes the `failed` edge of `{name}`"),
        (PartKind::State { .. }, _) => format!("no scenario enters the state `{name}`"),
        (PartKind::Transition { to, .. }, _) if only_holds(part) => {
            format!("no scenario is held in `{to}` by this transition")
        }
        (PartKind::Transition { to, .. }, _) => {
            format!("no scenario takes this transition to `{to}`")
        }
        _ => format!("no scenario starts the task `{name}`"),
    }
}

/// What one run reaches.
struct Reach<'s> {
    brains: Vec<(&'s Brain, BTreeSet<(PartId, Goal)>)>,
    /// By the address of a brain's parts, its place in that list.
    places: BTreeMap<*const Part, usize>,
}

impl<'s> Reach<'s> {
    fn new(scenario: &'s Scenario) -> Self {
        let (mut brains, mut places) = (Vec::new(), BTreeMap::new());
        let reloaded = scenario.actions().flat_map(|action| &action.summary.patches);
        let kinds = scenario.actors.iter().map(|it| &it.kind).chain(reloaded.map(|(_, kind)| kind));
        for brain in kinds.flat_map(|kind| &kind.brain) {
            places.entry(brain.parts().as_ptr()).or_insert_with(|| {
                brains.push((brain, BTreeSet::new()));
                brains.len() - 1
            });
        }
        Self { brains, places }
    }

    fn observe(&mut self, frame: &dyn Frame) {
        let place = |actor| self.places.get(&frame.brain(actor)?.parts().as_ptr()).copied();
        for event in frame.events() {
            let EventKind::Decision(decision) = event.kind else { continue };
            let Some(index) = place(event.actor.slot()) else { continue };
            let (brain, reached) = &mut self.brains[index];
            note(brain, decision, reached);
        }
        for actor in 0..frame.scenario().actors.len() {
            let Some((brain, reached)) = place(actor).map(|index| &mut self.brains[index]) else {
                continue;
            };
            let mut parts = brain.part_ids().zip(brain.parts());
            if parts.any(|(id, part)| only_holds(part) && !reached.contains(&(id, Goal::Itself))) {
                reached.extend(holding(frame, actor).into_iter().map(|id| (id, Goal::Itself)));
            }
        }
    }
}

fn note(brain: &Brain, decision: Decision, reached: &mut BTreeSet<(PartId, Goal)>) {
    let parent = |id: &PartId| brain.part(*id)?.parent;
    let (part, entry) = match decision {
        Decision::Started(task) => (task.part, None),
        Decision::Entered(entry) => (entry.part, Some(entry)),
        _ => return,
    };
    // A `use` has no event of its own, so it is reached with whatever is in it.
    reached.extend(std::iter::successors(part, parent).map(|id| (id, Goal::Itself)));
    let (Some(entry), Some(machine)) = (entry, part.as_ref().and_then(parent)) else { return };
    let is_left = |(_, it): &(PartId, &Part)| {
        matches!(it.kind, PartKind::State { .. })
            && it.parent == Some(machine)
            && it.name == entry.from
    };
    let left = || brain.part_ids().zip(brain.parts()).find(is_left).map(|(id, _)| id);
    reached.extend(match entry.cause {
        Cause::Transition(transition) => Some((transition, Goal::Itself)),
        Cause::Done => left().map(|state| (state, Goal::DoneEdge)),
        Cause::Failed(_) => left().map(|state| (state, Goal::FailedEdge)),
        _ => None,
    });
}

/// The transitions that hold the actor's machines in states entered before this tick.
fn holding(frame: &dyn Frame, actor: usize) -> Vec<PartId> {
    let Some(brain) = frame.agent(actor).and_then(|agent| agent.inspect()) else {
        return Vec::new();
    };
    let (now, knowledge) = (frame.tick(), brain.knowledge());
    let machines = brain.machines().into_iter().filter(|machine| machine.since < now);
    let first_match = machines.filter_map(|machine| {
        machine.transitions.into_iter().find(|it| {
            it.applies
                && it.old_enough <= Some(now)
                && (it.holds || it.ready <= Some(now))
                && it.when.iter().all(|condition| condition.holds(&knowledge))
        })
    });
    first_match.filter(|it| it.holds).map(|it| it.part).collect()
}
