//! Faults that need no expectation. Each lint watches the run, and the first thing that it finds
//! is its failure.

mod balance;
mod flapping;
mod limits;
mod movement;
mod omniscient;
mod plan;
mod starved;

#[cfg(test)]
mod tests;
mod whereabouts;
mod x_ray;

use stakeout_ai::yaml::Place;
use stakeout_ai::{ActorId, Budget, Event, Name, Tick};

use self::plan::Plan;
use super::{Failure, FailureKind, wording};
use crate::body::ActorBody;
use crate::frame::Frame;
use crate::scenario::{Lint, Scenario};
use crate::simulation::Deed;

/// One tick, as a lint sees it.
#[derive(Clone, Copy)]
struct View<'a> {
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
struct Finding {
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

trait Detector {
    /// Takes in a tick.
    fn observe(&mut self, view: View<'_>) -> Option<Finding>;

    /// Takes in the last tick a second time, now that it is known to be the last.
    fn finish(&mut self, _view: View<'_>) -> Option<Finding> {
        None
    }
}

fn watch(lint: Lint) -> Box<dyn Detector> {
    match lint {
        Lint::Flapping => Box::<flapping::Flapping>::default(),
        Lint::Stuck => Box::<movement::Stuck>::default(),
        Lint::Starved => Box::<starved::Starved>::default(),
        Lint::XRay => Box::<x_ray::XRay>::default(),
        Lint::Omniscient => Box::<omniscient::Omniscient>::default(),
        Lint::InWall => Box::new(movement::InWall),
        Lint::Detour => Box::<movement::Detour>::default(),
        Lint::Unbalanced => Box::<balance::Balance>::default(),
        Lint::OverBudget => Box::new(limits::OverBudget),
        Lint::NotFinite => Box::new(limits::NotFinite),
    }
}

/// Every lint that the scenario does not allow.
pub(super) struct Lints<'s> {
    scenario: &'s Scenario,
    plan: Plan<'s>,
    budget: Budget,
    watches: Vec<(Lint, Box<dyn Detector>)>,
    failures: Vec<Failure>,
}

impl<'s> Lints<'s> {
    pub(super) fn new(scenario: &'s Scenario) -> Self {
        let wanted =
            Lint::ALL.into_iter().filter(|(_, lint)| !scenario.exploring.allow.contains(lint));
        Self {
            scenario,
            plan: Plan::new(&scenario.world.walls),
            budget: scenario.budget,
            watches: wanted.map(|(_, lint)| (lint, watch(lint))).collect(),
            failures: Vec::new(),
        }
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame) {
        self.take_in(frame, frame.events());
    }

    fn take_in(&mut self, frame: &dyn Frame, events: &[Event]) {
        self.plan.begin_tick();
        for deed in frame.deeds() {
            match *deed {
                Deed::Door { wall, open } => self.plan.set_open(wall, open),
                Deed::Budget(budget) => self.budget = budget,
                _ => {}
            }
        }
        self.ask(frame, events, |watch, view| watch.observe(view));
    }

    pub(super) fn finish(mut self, frame: &dyn Frame) -> Vec<Failure> {
        self.ask(frame, &[], |watch, view| watch.finish(view));
        self.failures
    }

    fn ask(
        &mut self,
        frame: &dyn Frame,
        events: &[Event],
        question: fn(&mut dyn Detector, View<'_>) -> Option<Finding>,
    ) {
        let Self { scenario, plan, budget, watches, failures } = self;
        let view = View { scenario, frame, events, plan, budget };
        watches.retain_mut(|(lint, watch)| {
            let finding = question(&mut **watch, view);
            let is_quiet = finding.is_none();
            failures.extend(finding.map(|finding| failure(*lint, finding, view)));
            is_quiet
        });
    }
}

fn failure(lint: Lint, finding: Finding, view: View<'_>) -> Failure {
    let Finding { actor, message, mut notes } = finding;
    let (actors, name) = (&view.scenario.actors, lint.name());
    let place = match actor {
        Some(actor) => actors[actor.slot()].place.clone(),
        None => Place::in_file(actors.first().map_or("".as_ref(), |actor| actor.place.path())),
    };
    notes.push(format!("if this is meant, add `allow: [{name}]`"));
    let at = wording::instant(view.scenario.rate, view.tick());
    let message = format!("lint `{name}` at {at}: {message}");
    Failure {
        kind: FailureKind::Lint(lint),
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
