//! Faults that need no expectation. Each lint watches the run, and the first thing that it finds
//! is its failure.

mod aftermath;
mod dead_transition;
mod detour;
mod doing;
mod flapping;
mod flees_toward;
mod ignores;
mod in_wall;
mod jam;
mod narrow_gap;
mod never_arrives;
mod no_recovery;
mod not_finite;
mod omniscient;
mod over_budget;
mod overlap;
mod plan;
mod postponed;
mod same_spot;
mod starved;
mod stir;
mod stuck;
mod through_wall;
mod tick_rate;
mod too_fast;
mod unbalanced;
mod written;
mod x_ray;

#[cfg(test)]
mod tests;

use stakeout_ai::perception::Percepts;
use stakeout_ai::yaml::Place;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::{ActorId, Budget, Event, Name, Runtime, Tick, Time, Vec3};

pub(crate) use self::aftermath::Aftermath;
use self::aftermath::Routine;
use self::doing::Doings;
use self::plan::Plan;
pub(crate) use self::starved::longest_wait;
use self::stir::{Alarm, Stir};
use super::{Failure, FailureKind, wording};
use crate::body::ActorBody;
use crate::driver::Launcher;
use crate::frame::{Effect, Frame, Track};
use crate::scenario::{Allowance, Exploring, Scenario};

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
    no_recovery::LINT,
    postponed::LINT,
    never_arrives::LINT,
    ignores::LINT,
    through_wall::LINT,
    too_fast::LINT,
    tick_rate::LINT,
    same_spot::LINT,
    narrow_gap::LINT,
    flees_toward::LINT,
    dead_transition::LINT,
    overlap::LINT,
    jam::LINT,
];

/// How many of those `--strict` takes though no file names them. The manual promises that this
/// never grows.
const USUAL: usize = 10;

/// Which lints a run has, less those that the file allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linting {
    None,
    /// The usual ones, and those that the file names.
    Named,
    All,
}

/// Whether a file must name the lint for `--strict` to take it.
pub(crate) fn must_be_named(lint: &str) -> bool {
    LINTS[USUAL..].iter().any(|(key, _)| key.name == lint)
}

/// A lint's name, thresholds and help, and how to start it.
type Lint = (Declaration, fn() -> Box<dyn Detector>);

/// One tick, as a lint sees it. It is passed on very often, and so by reference.
pub(crate) type View<'a> = &'a Viewed<'a>;

pub(crate) struct Viewed<'a> {
    /// Its script may lack what `explore` has added, which the frame's has.
    scenario: &'a Scenario,
    frame: &'a dyn Frame,
    runtime: Option<&'a Runtime>,
    bodies: &'a [Option<ActorBody>],
    now: Tick,
    stir: Stir,
    events: &'a [Event],
    /// The walls and the budget as the scenario and its script have them, not as the host does.
    plan: &'a Plan<'a>,
    budget: &'a Budget,
    /// What the file allows of the lint that is asking.
    allowed: &'a [&'a Allowance],
    /// With this it asks to be shown more than its [cue](Detector::cue), until it is next shown a tick.
    wake: &'a Alarm,
    doings: &'a Doings,
    /// Whether the run is one of many that look for a fault.
    is_search: bool,
}

impl<'a> Viewed<'a> {
    fn tick(&self) -> Tick {
        self.now
    }

    fn name(&self, id: ActorId) -> Name {
        self.scenario.actors[id.slot()].name
    }

    fn bodies(&self) -> impl Iterator<Item = &'a ActorBody> {
        self.bodies.iter().flatten()
    }

    /// Those that the lint counts for now.
    fn suspects(&self) -> impl Iterator<Item = &'a ActorBody> {
        self.bodies().filter(move |body| self.allowed.is_empty() || !self.allows(body.id, None))
    }

    fn body(&self, actor: usize) -> Option<&'a ActorBody> {
        self.bodies.get(actor)?.as_ref()
    }

    #[inline]
    fn percepts(&self, id: ActorId) -> Option<Percepts<'a>> {
        self.runtime?.perception().of(id)
    }

    /// Where it looks from and is seen.
    #[inline]
    fn eye(&self, body: &ActorBody) -> Vec3 {
        body.position().with_y(body.position().y + self.eye_height(body.id))
    }

    #[inline]
    fn eye_height(&self, id: ActorId) -> f32 {
        self.percepts(id).map_or_else(|| self.frame.eye(id.slot()), |it| it.eye())
    }

    /// Has the lint shown the tick that is so long after `since`, if that is still to come.
    fn wake_after(&self, since: Tick, ticks: Tick) {
        let tick = since.saturating_add(ticks);
        self.wake.at(if tick > self.now { tick } else { Tick::MAX });
    }

    /// Whether the lint does not count for an actor as it is now, or in the state given.
    fn allows(&self, actor: ActorId, also: Option<Name>) -> bool {
        self.allowed.iter().any(|Allowance { actors, state, .. }| {
            actors.as_ref().is_none_or(|actors| actors.binary_search(&actor.slot()).is_ok())
                && state.is_none_or(|it| Some(it) == also || self.frame.is_active(actor.slot(), it))
        })
    }

    fn ticks(&self, time: Time) -> Tick {
        time.to_ticks(self.scenario.rate)
    }

    /// Its target, or else one that it sees; with the body, which is where that truly is.
    fn quarry(&self, actor: usize) -> Option<(Track, &'a ActorBody)> {
        let track = match self.percepts(self.body(actor)?.id) {
            Some(percepts) => percepts.target()?.into(),
            None => match self.frame.target(actor) {
                Some(target) => self.frame.track(actor, target)?,
                None => self.frame.tracks(actor).find(|it| it.is_seen)?,
            },
        };
        Some((track, self.body(track.who.slot())?))
    }

    fn span(&self, ticks: Tick) -> String {
        wording::span(self.scenario.rate, ticks)
    }
}

/// What a lint has found.
#[derive(Clone)]
pub(crate) struct Finding {
    actor: Option<ActorId>,
    message: String,
    notes: Vec<String>,
    /// Where it is not the tick that was shown last.
    tick: Option<Tick>,
}

impl Finding {
    fn about(actor: ActorId, message: String) -> Self {
        Self { actor: Some(actor), message, notes: Vec::new(), tick: None }
    }

    fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

/// Lets a run be watched on from a copy.
pub(crate) trait Copied {
    fn copied(&self) -> Box<dyn Detector>;
}

impl<T: Detector + Clone + 'static> Copied for T {
    fn copied(&self) -> Box<dyn Detector> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Detector> {
    fn clone(&self) -> Self {
        (**self).copied()
    }
}

pub(crate) trait Detector: Copied + Send {
    /// The least that a tick must stir for it to be shown that tick.
    fn cue(&self) -> Stir {
        Stir::Time
    }

    /// Takes in a tick.
    fn observe(&mut self, view: View<'_>) -> Option<Finding>;

    /// Takes in the last tick a second time, now that it is known to be the last.
    fn finish(&mut self, _view: View<'_>) -> Option<Finding> {
        None
    }

    /// The same, for one that runs the scenario in some other way.
    fn experiment(&mut self, _view: View<'_>, _launcher: &dyn Launcher) -> Option<Finding> {
        None
    }

    /// Whether it needs the run to go on past its end. It is then shown only the [`aftermath`].
    fn is_patient(&self) -> bool {
        false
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

/// The lints of one run.
#[derive(Clone)]
pub(super) struct Lints<'s> {
    scenario: &'s Scenario,
    plan: Plan<'s>,
    budget: Budget,
    /// Kept only where a lint past the usual ones may ask.
    doings: Option<Doings>,
    detectors: Vec<Watch<'s>>,
    /// Those that will take a further run, unless they are watching this one.
    patient: Vec<Lint>,
    aftermath: Option<Box<Aftermath<'s>>>,
    failures: Vec<Failure>,
    was_moving: bool,
    is_search: bool,
}

#[derive(Clone)]
struct Watch<'s> {
    lint: &'static str,
    allowed: Vec<&'s Allowance>,
    cue: Stir,
    alarm: Alarm,
    detector: Box<dyn Detector>,
}

impl<'s> Lints<'s> {
    pub(super) fn new(scenario: &'s Scenario, linting: Linting) -> Self {
        let Exploring { allow, named, .. } = &scenario.exploring;
        let is_wanted = |(key, _): &Lint| {
            let is_whole = |it: &Allowance| it.actors.is_none() && it.state.is_none();
            let is_on = match linting {
                Linting::Named => !must_be_named(key.name) || named.contains(&key.name),
                _ => true,
            };
            is_on && !allow.iter().any(|it| it.lint == key.name && is_whole(it))
        };
        // A log can't be made to go on, so it is watched as it is.
        let is_patient = |(_, start): &Lint| start().is_patient() && !scenario.origin.is_log();
        let (patient, prompt): (Vec<_>, Vec<_>) =
            LINTS.iter().copied().filter(is_wanted).partition(is_patient);
        let mut lints = Self::only(scenario, &prompt);
        lints.doings = lints.doings.or_else(|| patient.first().map(|_| Doings::new(scenario)));
        Self { patient, is_search: linting == Linting::All, ..lints }
    }

    fn only(scenario: &'s Scenario, lints: &[Lint]) -> Self {
        let watch = |(key, start): &Lint| {
            let allowed = scenario.exploring.allow.iter().filter(|it| it.lint == key.name);
            let (allowed, detector) = (Vec::from_iter(allowed), start());
            Watch {
                lint: key.name,
                allowed,
                cue: detector.cue(),
                alarm: Alarm::default(),
                detector,
            }
        };
        Self {
            scenario,
            plan: Plan::new(&scenario.world.walls),
            budget: scenario.budget,
            doings: lints.iter().any(|it| must_be_named(it.0.name)).then(|| Doings::new(scenario)),
            detectors: lints.iter().map(watch).collect(),
            patient: Vec::new(),
            aftermath: None,
            failures: Vec::new(),
            was_moving: false,
            is_search: false,
        }
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame) {
        self.take_in(frame, frame.events());
        self.aftermath.iter_mut().for_each(|aftermath| aftermath.observe(frame));
    }

    /// The first tick that any has asked for.
    pub(super) fn next_tick(&self) -> Tick {
        let patient = self.aftermath.as_ref().map_or(Tick::MAX, |it| it.next_tick());
        self.detectors.iter().map(|it| it.alarm.tick()).fold(patient, Tick::min)
    }

    pub(super) fn foresee(&mut self, alike: &Scenario, launcher: &dyn Launcher) {
        let patient = Some(std::mem::take(&mut self.patient)).filter(|it| !it.is_empty());
        let watching =
            |it: Vec<_>| Aftermath::new(self.scenario, &it, Routine::of(alike, launcher));
        self.aftermath = patient.map(watching).map(Box::new);
    }

    pub(super) fn aftermath(&mut self, frame: &dyn Frame) -> Option<Box<Aftermath<'s>>> {
        self.aftermath.take().filter(|_| self.is_unsettled(frame))
    }

    pub(super) fn hasten(&mut self) {
        self.detectors.retain(|it| it.lint != tick_rate::LINT.0.name);
    }

    fn is_unsettled(&self, frame: &dyn Frame) -> bool {
        self.doings.as_ref().is_some_and(|it| it.is_unsettled(frame))
    }

    fn take_in(&mut self, frame: &dyn Frame, events: &[Event]) {
        let stir = Stir::of(frame, events, &mut self.was_moving);
        self.plan.begin_tick();
        for effect in (stir == Stir::News).then(|| frame.effects()).into_iter().flatten() {
            match *effect {
                Effect::Door { wall, open } => self.plan.set_open(wall, open),
                Effect::Budget(budget) => self.budget = budget,
                _ => {}
            }
        }
        self.doings.iter_mut().for_each(|doings| doings.observe(frame, stir));
        let now = frame.tick();
        if self.detectors.iter().any(|it| it.alarm.rings(stir, now)) {
            self.ask(frame, events, stir, |detector, view| detector.observe(view));
        }
    }

    pub(super) fn finish(mut self, frame: &dyn Frame, launcher: &dyn Launcher) -> Vec<Failure> {
        self.ask(frame, &[], Stir::News, |detector, view| {
            detector.finish(view).or_else(|| detector.experiment(view, launcher))
        });
        if !self.patient.is_empty() && self.is_unsettled(frame) {
            self.failures.extend(aftermath::watch(self.scenario, &self.patient, launcher));
        }
        self.failures
    }

    fn ask(
        &mut self,
        frame: &dyn Frame,
        events: &[Event],
        stir: Stir,
        question: impl Fn(&mut dyn Detector, View<'_>) -> Option<Finding>,
    ) {
        let Self { scenario, plan, budget, detectors, doings, failures, is_search, .. } = self;
        let doings = doings.as_ref().unwrap_or(&doing::NONE);
        let (now, known, unset) = (frame.tick(), failures.len(), Alarm::default());
        let mut view = Viewed {
            scenario,
            frame,
            runtime: frame.runtime(),
            bodies: frame.bodies(),
            now,
            stir,
            events,
            plan,
            budget,
            allowed: &[],
            wake: &unset,
            doings,
            is_search: *is_search,
        };
        let woken = detectors.iter_mut().filter(|it| it.alarm.rings(stir, now));
        for Watch { lint, allowed, cue, alarm, detector } in woken {
            alarm.reset(*cue);
            (view.allowed, view.wake) = (allowed, alarm);
            let Some(finding) = question(&mut **detector, &view) else { continue };
            match finding.actor.is_some_and(|it| view.allows(it, None)) {
                // It has not looked at the actors after that one.
                true => view.wake.on(Stir::Time),
                false => failures.push(failure(lint, finding, &view)),
            }
        }
        for failure in &failures[known..] {
            detectors.retain(|it| failure.kind != FailureKind::Lint(it.lint));
        }
    }
}

fn failure(name: &'static str, finding: Finding, view: View<'_>) -> Failure {
    let Finding { actor, message, mut notes, tick } = finding;
    let tick = tick.unwrap_or(view.tick());
    let actors = &view.scenario.actors;
    let place = match actor {
        Some(actor) => actors[actor.slot()].place.clone(),
        None => Place::in_file(actors.first().map_or("".as_ref(), |actor| actor.place.path())),
    };
    notes.push(format!("if this is meant, add `allow: [{name}]`"));
    let at = wording::instant(view.scenario.rate, tick);
    let message = format!("lint `{name}` at {at}: {message}");
    Failure { kind: FailureKind::Lint(name), place, tick: Some(tick), message, notes, help: None }
}

/// What a lint keeps about each actor. A respawned actor starts afresh.
#[derive(Clone)]
struct Lives<T>(Vec<Option<(ActorId, T)>>);

impl<T> Default for Lives<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Default> Lives<T> {
    #[inline]
    fn of(&mut self, id: ActorId) -> &mut T {
        if self.0.len() <= id.slot() {
            self.0.resize_with(id.slot() + 1, || None);
        }
        let life = &mut self.0[id.slot()];
        life.take_if(|(kept, _)| *kept != id);
        &mut life.get_or_insert_with(|| (id, T::default())).1
    }
}
