//! What a run was seen to do: the coverage that steers the search.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use stakeout_ai::brain::{Cause, Decision, Outcome};
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::perception::{Look, Loss, Miss, PerceptionEvent};
use stakeout_ai::{EventKind, Pose, Tick};
use xxhash_rust::xxh3::Xxh3Default;

use crate::frame::Frame;
use crate::judge::Judge;
use crate::scenario::Scenario;

/// How many times in a run the senses are asked why they miss what they miss.
const SURVEYS: Tick = 8;
/// The actors that look, and that are looked at, in a survey.
const SURVEYED: usize = 5;
/// How many times in a run the invariants are asked how near they are to failing.
const SOUNDINGS: Tick = 64;
const MOMENTS_KEPT: usize = 48;
/// A feature that comes up more often than this is no more news.
const OFTEN: u32 = 8;

/// The hash of something that can happen, such as one brain's transition. Only whether two are
/// equal may matter, since the number differs from one compiler to the next.
pub(super) type Feature = u64;

/// An actor, in a tick in which it did something for the first time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) tick: Tick,
    pub(super) actor: usize,
    pub(super) pose: Pose,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Behaviour {
    /// How often each came up, and the tick in which that last doubled.
    counts: BTreeMap<Feature, (u32, Tick)>,
    pub(super) moments: Vec<Moment>,
    /// For each invariant, the nearest that it came to failing.
    pub(super) gaps: Vec<f64>,
    /// For each actor, the first of its run of actors with the same settings.
    roles: Vec<usize>,
}

fn feature(what: impl Hash) -> Feature {
    let mut hasher = Xxh3Default::new();
    what.hash(&mut hasher);
    hasher.finish()
}

/// Sorts amounts by their order of magnitude, from a thousandth up.
fn magnitude(amount: f64) -> u32 {
    ((amount.abs() * 1000.0) as u64).checked_ilog(4).unwrap_or(0)
}

impl Behaviour {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let mut roles = Vec::with_capacity(scenario.actors.len());
        for alike in scenario.actors.chunk_by(|a, b| Arc::ptr_eq(&a.kind, &b.kind)) {
            roles.resize(roles.len() + alike.len(), roles.len());
        }
        Self { roles, gaps: vec![f64::INFINITY; scenario.invariants.len()], ..Self::default() }
    }

    /// Each feature with roughly how often it came up, and the tick by which it had.
    pub(super) fn features(&self) -> impl Iterator<Item = ((Feature, u32), Tick)> {
        self.counts.iter().map(|(feature, (count, tick))| ((*feature, count.ilog2()), *tick))
    }

    /// Whether it is the first time in this run.
    fn note(&mut self, what: impl Hash, now: Tick) -> bool {
        let (count, tick) = self.counts.entry(feature(what)).or_default();
        *count = (*count + 1).min(OFTEN + 1);
        *tick = if count.is_power_of_two() { now } else { *tick };
        *count == 1
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame, judge: &Judge<'_>) {
        let (tick, scenario) = (frame.tick(), frame.scenario());
        let mut is_news = false;
        for event in frame.events() {
            let actor = event.actor.slot();
            let state = frame.state(actor).filter(|_| frame.id(actor) == Some(event.actor));
            let what = (self.roles[actor], state.map(|it| it.0.as_str()), of_event(&event.kind));
            if self.note(what, tick) {
                is_news = true;
                let body = frame.body(actor).filter(|_| self.moments.len() < MOMENTS_KEPT);
                self.moments.extend(body.map(|body| Moment { tick, actor, pose: body.pose }));
            }
        }
        let is_due = |times: Tick| tick.is_multiple_of(scenario.duration / times + 1);
        if is_due(SURVEYS) {
            self.survey(frame);
        }
        if !self.gaps.is_empty() && (is_news || is_due(SOUNDINGS)) {
            // They come in the order of the file.
            let mut invariants = scenario.invariants.iter().zip(&mut self.gaps);
            judge.gaps(frame, |place, gap| {
                if let Some((_, least)) = invariants.find(|(it, _)| it.place == *place) {
                    *least = least.min(gap);
                }
            });
        }
    }

    /// The next tick after `now` that it must be shown, even if nothing happens until then.
    pub(super) fn next_tick(&self, now: Tick, scenario: &Scenario) -> Tick {
        let next = |times: Tick| (now + 1).next_multiple_of(scenario.duration / times + 1);
        next(SURVEYS).min(if self.gaps.is_empty() { Tick::MAX } else { next(SOUNDINGS) })
    }

    fn survey(&mut self, frame: &dyn Frame) {
        let present = || frame.bodies().iter().flatten().map(|body| body.id);
        let percepts = present().filter_map(|id| Some((id, frame.model()?.perception().of(id)?)));
        for (id, percepts) in
            percepts.filter(|(_, it)| it.sensors().next().is_some()).take(SURVEYED)
        {
            for other in present().filter(|other| *other != id).take(SURVEYED) {
                for look in percepts.explain(other, &mut frame.rays()) {
                    let outcome = match look.look {
                        Look::Missed(miss) => of_miss(miss),
                        _ => feature(magnitude(look.range - look.distance)),
                    };
                    let pair = [id, other].map(|it| self.roles[it.slot()]);
                    let what = feature((pair, look.status.sensor.name.as_str(), outcome));
                    self.counts.entry(what).or_insert((1, frame.tick()));
                }
            }
        }
    }
}

/// Its reason, and its margin or its wall.
fn of_miss(miss: Miss) -> Feature {
    let detail = match miss {
        Miss::Range { distance, range } => magnitude((distance - range).into()) as usize,
        Miss::Cone { off_axis, limit } => magnitude((off_axis - limit).into()) as usize,
        Miss::Blocked(hit) => hit.wall.index().unwrap_or(usize::MAX),
        _ => 0,
    };
    feature((discriminant(&miss), detail))
}

fn of_loss(loss: &Loss) -> (Discriminant<Loss>, Option<Discriminant<Miss>>) {
    (
        discriminant(loss),
        if let Loss::Missed(miss) = loss { Some(discriminant(miss)) } else { None },
    )
}

/// What an event says, less its numbers.
fn of_event(kind: &EventKind) -> Feature {
    use {Decision as D, PerceptionEvent as P, RouteEvent as R};
    match kind {
        EventKind::Perception(event) => match event {
            P::Noticed { sense, .. } => feature(("noticed", sense.as_str())),
            P::Lost { cause, .. } => feature(("lost", of_loss(cause))),
            P::Forgot { cause, .. } => feature(("forgot", of_loss(cause))),
            P::Heard { muffled, .. } => feature(("heard", muffled)),
            P::Targeted { from, to, .. } => feature(("targeted", from.is_some(), to.is_some())),
            _ => feature(("perception", discriminant(event))),
        },
        EventKind::Decision(decision) => match decision {
            D::Entered(entry) => {
                let by = if let Cause::Transition(part) = entry.cause { Some(part) } else { None };
                let states = (entry.from.map(|it| it.as_str()), entry.state.as_str());
                feature(("entered", states, discriminant(&entry.cause), by))
            }
            D::Ended(task, Outcome::Failed(reason)) => {
                feature(("failed", task.part, reason.name()))
            }
            D::Ended(task, outcome) => feature((
                "ended",
                task.part,
                task.part.is_none().then_some(task.name),
                discriminant(outcome),
            )),
            D::Chose { option, .. } => feature(("chose", option)),
            _ => feature(("decision", discriminant(decision))),
        },
        EventKind::Route(R::Planned { cause, .. }) => feature(("planned", discriminant(cause))),
        EventKind::Route(R::Failed { reason, .. }) => feature(("gave up", reason.name())),
        EventKind::Reported(name) => feature(("did", name.as_str())),
        _ => feature(discriminant(kind)),
    }
}
