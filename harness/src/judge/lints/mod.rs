//! Faults that need no expectation. Each lint watches the run, and the first thing that it finds
//! is its failure.

mod detour;
mod flapping;
mod in_wall;
mod not_finite;
mod omniscient;
mod over_budget;
mod plan;
mod starved;
mod stuck;
mod unbalanced;
mod whereabouts;
mod x_ray;

#[cfg(test)]
mod tests;

use stakeout_ai::yaml::Place;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::{ActorId, Budget, Event, Name, Tick, Time};

use self::plan::Plan;
pub(crate) use self::starved::longest_wait;
use super::{Failure, FailureKind, wording};
use crate::body::ActorBody;
use crate::frame::Effect;
use crate::frame::Frame;
use crate::scenario::Scenario;

pub(crate) const LINTS: &[Lint] = &[
    flapping::LINT,
    stuck::LINT,
    starved::LINT,
    x_ray::LINT,
    omniscient::LINT,
    in_wall::LINT,
    detour::LINT,
    unbalanced::LINT,
    over_budget::LINT,
    not_finite::LINT,
];

/// A lint's name, thresholds and help, and how to start it.
type Lint = (Declaration, fn() -> Box<dyn Detector>);

/// One tick, as a lint sees it.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    scenario: &'a Scenario,
    frame: &'a dyn Frame,
    events: &'a [Event],
    /// The walls and the budget as the scenario and its script have them, not as the host does.
    plan: &'a Plan<'a>,
    budget: &'a Budget,
}

impl<'a> View<'a> {
    fn tick(self) -> Tick {
        self.frame.tick()
    }

    fn name(self, id: ActorId) -> Name {
        self.scenario.actors[id.slot()].name
    }

    fn bodies(self) -> impl Iterator<Item = &'a ActorBody> {
        self.frame.bodies().iter().flatten()
    }

    fn span(self, ticks: Tick) -> String {
        wording::span(self.scenario.rate, ticks)
    }
}

/// What a lint has found.
pub(crate) struct Finding {
    actor: Option<ActorId>,
    message: String,
    notes: Vec<String>,
}

impl Finding {
    fn about(actor: ActorId, message: String) -> Self {
        Self { actor: Some(actor), message, notes: Vec::new() }
    }

    fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

pub(crate) trait Detector {
    /// Takes in a tick.
    fn observe(&mut self, view: View<'_>) -> Option<Finding>;

    /// Takes in the last tick a second time, now that it is known to be the last.
    fn finish(&mut self, _view: View<'_>) -> Option<Finding> {
        None
    }
}

impl Scenario {
    /// A lint's threshold, as the file gives it or else by default.
    fn count_of(&self, lint: Lint, key: Key<true, u32>) -> u64 {
        let given = self.exploring.thresholds.get(&(lint.0.name, key.name));
        given.map_or_else(|| key.default().into(), |count| *count)
    }

    fn span_of(&self, lint: Lint, key: Key<true, Time>) -> Tick {
        let given = self.exploring.thresholds.get(&(lint.0.name, key.name));
        given.map_or_else(|| key.default().to_ticks(self.rate), |ticks| *ticks)
    }
}

/// Every lint that the scenario does not allow.
pub(super) struct Lints<'s> {
    scenario: &'s Scenario,
    plan: Plan<'s>,
    budget: Budget,
    detectors: Vec<(&'static str, Box<dyn Detector>)>,
    failures: Vec<Failure>,
}

impl<'s> Lints<'s> {
    pub(super) fn new(scenario: &'s Scenario) -> Self {
        let wanted = LINTS.iter().filter(|(key, _)| !scenario.exploring.allow.contains(&key.name));
        Self {
            scenario,
            plan: Plan::new(&scenario.world.walls),
            budget: scenario.budget,
            detectors: wanted.map(|(key, start)| (key.name, start())).collect(),
            failures: Vec::new(),
        }
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame) {
        self.take_in(frame, frame.events());
    }

    fn take_in(&mut self, frame: &dyn Frame, events: &[Event]) {
        self.plan.begin_tick();
        for effect in frame.effects() {
            match *effect {
                Effect::Door { wall, open } => self.plan.set_open(wall, open),
                Effect::Budget(budget) => self.budget = budget,
                _ => {}
            }
        }
        self.ask(frame, events, |detector, view| detector.observe(view));
    }

    pub(super) fn finish(mut self, frame: &dyn Frame) -> Vec<Failure> {
        self.ask(frame, &[], |detector, view| detector.finish(view));
        self.failures
    }

    fn ask(
        &mut self,
        frame: &dyn Frame,
        events: &[Event],
        question: fn(&mut dyn Detector, View<'_>) -> Option<Finding>,
    ) {
        let Self { scenario, plan, budget, detectors, failures } = self;
        let view = View { scenario, frame, events, plan, budget };
        detectors.retain_mut(|(lint, detector)| {
            let finding = question(&mut **detector, view);
            let is_quiet = finding.is_none();
            failures.extend(finding.map(|finding| failure(lint, finding, view)));
            is_quiet
        });
    }
}

fn failure(name: &'static str, finding: Finding, view: View<'_>) -> Failure {
    let Finding { actor, message, mut notes } = finding;
    let actors = &view.scenario.actors;
    let place = match actor {
        Some(actor) => actors[actor.slot()].place.clone(),
        None => Place::in_file(actors.first().map_or("".as_ref(), |actor| actor.place.path())),
    };
    notes.push(format!("if this is meant, add `allow: [{name}]`"));
    let at = wording::instant(view.scenario.rate, view.tick());
    let message = format!("lint `{name}` at {at}: {message}");
    Failure {
        kind: FailureKind::Lint(name),
        place,
        tick: Some(view.tick()),
        message,
        notes,
        help: None,
    }
}

/// What a lint keeps about each actor. A respawned actor starts afresh.
struct Lives<T>(Vec<Option<(ActorId, T)>>);

impl<T> Default for Lives<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Default> Lives<T> {
    fn of(&mut self, id: ActorId) -> &mut T {
        if self.0.len() <= id.slot() {
            self.0.resize_with(id.slot() + 1, || None);
        }
        let life = &mut self.0[id.slot()];
        life.take_if(|(kept, _)| *kept != id);
        &mut life.get_or_insert_with(|| (id, T::default())).1
    }
}
