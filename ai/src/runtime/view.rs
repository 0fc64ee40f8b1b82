//! What a host reads after a tick. None of it changes the run.

use serde::{Deserialize, Serialize};

use super::Runtime;
use crate::brain::executor::{Agent, BrainInstance, unless_gone};
use crate::brain::explain::Inspector;
use crate::brain::{CallId, Entry, Part, PartId, PartKind, Reason};
use crate::geometry::{Rays, WallId};
use crate::navigation::Navigation;
use crate::perception::Perception;
use crate::query::Queries;
use crate::{
    ActorId, Brain, Budget, Error, Event, Meter, Name, Pose, Rate, Tick, Value, Vec3, Work,
};

/// How an agent wants its body to move until the next call of [`tick`](Runtime::tick).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Metres a second. A body that obeys it overshoots only in a call that advances more ticks
    /// than any of the last eight.
    pub velocity: Vec3,
    /// Far from the origin a short stride is lost to rounding, so the velocity wavers to make it
    /// up, and a step up takes no time. This is then the speed that it averages, for an animation to go by.
    pub steady_speed: Option<f32>,
    /// The facing to have by then, if it wants to turn. Its turn rate is allowed for, over as many
    /// ticks as the last call advanced.
    pub facing: Option<Vec3>,
    /// Whether it is on a link, so that neither gravity nor walls should hold the body.
    pub is_on_link: bool,
}

impl Motion {
    /// The pose one tick later of a body that obeys, and that nothing is in the way of. It is for a
    /// host that advances one tick in a call.
    #[inline]
    #[must_use]
    pub fn applied_to(self, pose: Pose, rate: Rate) -> Pose {
        let (from, velocity) = (pose.position().to_f64(), self.velocity.to_f64());
        let to =
            Vec3::from_f64([0, 1, 2].map(|axis| from[axis] + velocity[axis] * rate.seconds(1)));
        Pose::new(to, self.facing.unwrap_or(pose.facing())).unwrap_or(pose)
    }
}

/// Counts since a runtime was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    used: [u64; Work::ALL.len()],
    /// Pieces of work that found their allowance empty, counted in each tick that they waited.
    pub deferred: u64,
    /// Tracks given up to make room.
    pub evicted: u64,
    /// Sightings of new actors for which there was no room.
    pub rejected: u64,
    /// Noises and delayed looks that a full buffer lost.
    pub overflowed: u64,
    /// Answers that came for a call that had ended.
    pub dropped: u64,
    /// Events that there was no room for. See [`Settings::with_events`](crate::Settings::with_events).
    pub lost_events: u64,
}

impl Totals {
    /// The units of this work done.
    pub fn used(&self, work: Work) -> u64 {
        self.used[work as usize]
    }
}

/// The sum of every tick's meter.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) used: [u64; Work::ALL.len()],
    pub(super) deferred: u64,
}

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, meter: &Meter) {
        for (total, &work) in self.used.iter_mut().zip(Work::ALL) {
            *total = total.wrapping_add(meter.used(work));
            self.deferred = self.deferred.wrapping_add(meter.deferred(work));
        }
    }
}

impl Runtime {
    /// What happened in the last tick, in order. What the host's own calls caused since the tick
    /// before, such as the cancelling of a despawned agent's tasks, comes first.
    #[inline]
    pub fn events(&self) -> &[Event] {
        self.services.log.published()
    }

    /// How an actor wants to move.
    #[inline(always)]
    pub fn motion(&self, actor: ActorId) -> Result<Motion, Error> {
        let (agent, navigation) = (self.actors.get(actor)?, &self.services.navigation);
        // Hosts mostly ask by slot.
        navigation.prefetch_after(actor.slot());
        self.actors.agents.get(actor.slot() + 4).inspect(|ahead| ahead.prefetch());
        let facing = agent.next_facing(
            navigation.heading(actor),
            navigation.horizon(),
            navigation.elapsed(),
            self.rate(),
        );
        let (velocity, steady_speed) = (navigation.velocity(actor), navigation.steady_speed(actor));
        Ok(Motion { velocity, steady_speed, facing, is_on_link: navigation.is_carried(actor) })
    }

    /// An actor's facts and decisions.
    #[inline]
    pub fn agent(&self, actor: ActorId) -> Result<AgentView<'_>, Error> {
        let agent = self.actors.get(actor)?;
        let instance = self.actors.instances[actor.slot()].as_ref();
        Ok(AgentView { runtime: self, id: actor, agent, instance })
    }

    /// The living actors, lowest id first.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.actors.ids()
    }

    /// What actors sense and remember.
    #[inline]
    pub fn perception(&self) -> &Perception {
        &self.services.perception
    }

    /// Actors' routes, and the navigator.
    #[inline]
    pub fn navigation(&self) -> &Navigation {
        &self.services.navigation
    }

    /// Whether route planning takes a wall to be open. After a restore, set the game's doors by it.
    pub fn is_wall_open(&self, wall: WallId) -> bool {
        self.services.navigation.is_wall_open(wall)
    }

    /// Agents' queries, and their last answers.
    pub fn queries(&self) -> &Queries {
        &self.services.queries
    }

    /// The host's rays, with the bodies that block sight in their way too, as in the last tick.
    pub fn with_bodies<R: Rays>(&self, rays: R) -> impl Rays + use<'_, R> {
        self.services.screens.before(rays)
    }

    /// The number of the last tick.
    #[inline]
    pub fn now(&self) -> Tick {
        self.services.now
    }

    /// Ticks a second.
    #[inline]
    pub fn rate(&self) -> Rate {
        self.settings.rate
    }

    /// The work allowed in a tick.
    pub fn budget(&self) -> Budget {
        self.settings.budget
    }

    /// The work that the last tick did, and put off.
    #[inline]
    pub fn meter(&self) -> &Meter {
        &self.services.meter
    }

    /// Counts since it was made.
    pub fn totals(&self) -> Totals {
        let metrics = self.services.perception.metrics();
        Totals {
            used: self.tally.used,
            deferred: self.tally.deferred,
            evicted: metrics.evicted,
            rejected: metrics.rejected,
            overflowed: metrics.overflowed,
            dropped: self.services.dropped,
            lost_events: self.services.log.lost(),
        }
    }
}

/// One actor's facts and decisions, as of the last tick.
#[derive(Clone, Copy, Debug)]
pub struct AgentView<'a> {
    runtime: &'a Runtime,
    id: ActorId,
    agent: &'a Agent,
    instance: Option<&'a BrainInstance>,
}

impl<'a> AgentView<'a> {
    /// The key that it spawned with.
    pub fn key(&self) -> &'a str {
        &self.agent.key
    }

    /// Where it was last said to be.
    pub fn pose(&self) -> Pose {
        self.agent.pose
    }

    /// The metres that it has travelled since it spawned.
    #[inline]
    pub fn travelled(&self) -> f64 {
        self.agent.travelled
    }

    /// Whether it holds one of its squad's tokens of this kind.
    pub fn holds(&self, token: impl Into<Name>) -> bool {
        self.runtime.services.squads.holds(self.id, token.into())
    }

    /// Where it spawned.
    pub fn home(&self) -> Vec3 {
        self.agent.home
    }

    /// Whether its senses, brain and movement are running.
    pub fn is_enabled(&self) -> bool {
        self.agent.enabled
    }

    /// Its brain, if it has one.
    pub fn brain(&self) -> Option<&'a Brain> {
        self.instance.map(BrainInstance::brain)
    }

    /// One of its facts, if it has it.
    pub fn fact(&self, name: impl Into<Name>) -> Option<Value> {
        let value = self.agent.facts.named(name.into(), BrainInstance::flags(self.instance))?;
        Some(unless_gone(value, self.runtime.perception()))
    }

    /// All of its facts.
    pub fn facts(&self) -> impl Iterator<Item = (Name, Value)> + use<'a> {
        let perception = self.runtime.perception();
        let facts = self.agent.facts.iter(BrainInstance::flags(self.instance));
        facts.map(move |(name, value)| (name, unless_gone(value, perception)))
    }

    /// The state of its top machine.
    pub fn state(&self) -> Option<Name> {
        self.agent.state.map(|(state, _)| state)
    }

    /// The ticks since it entered that state.
    pub fn time_in_state(&self) -> Option<Tick> {
        self.agent.state.map(|(_, since)| self.runtime.now().saturating_sub(since))
    }

    /// Whether a current state at any depth, or a running task, goes by the name.
    pub fn is_active(&self, name: impl Into<Name>) -> bool {
        let name = name.into();
        let is_walk = |(walker, walk): &(ActorId, crate::brain::Activity)| {
            *walker == self.id && walk.is(name)
        };
        let walkers = &self.runtime.walkers;
        self.instance.is_some_and(|instance| instance.is_active(self.agent, name))
            || self.agent.reports(name)
            || self.agent.route_call.is_some_and(|call| call.task == name)
            || walkers
                .get(walkers.partition_point(|(other, _)| *other < self.id))
                .is_some_and(is_walk)
    }

    /// The current states and running tasks, each before those inside it.
    pub fn active_parts(&self) -> Vec<PartId> {
        self.instance.map(|instance| instance.active_parts(self.agent)).unwrap_or_default()
    }

    /// Each call of a game task that its brain has yet to end, with the task that made it.
    #[doc(hidden)]
    pub fn calls(&self) -> Vec<(PartId, CallId)> {
        let Some(brain) = self.brain() else { return Vec::new() };
        let is_call =
            |(_, part): &(_, &Part)| matches!(part.kind, PartKind::Task { calls: Some(_), .. });
        let tasks: Vec<_> = brain.part_ids().zip(brain.parts()).filter(is_call).collect();
        let call =
            |(index, serial): (usize, _)| (tasks[index].0, CallId { actor: self.id, serial });
        self.agent.open_calls().map(call).collect()
    }

    /// What a utility option last scored, without inertia.
    pub fn score(&self, option: impl Into<Name>) -> Option<f64> {
        self.instance?.score(option.into())
    }

    /// Why a task of its last failed. A `when`, `while`, `cooldown`, `invert` or `final` is a
    /// brain's own choice, and does not count.
    pub fn last_failure(&self) -> Option<Reason> {
        self.agent.last_failure
    }

    /// The last 16 states that its machines entered, oldest first, with the tick and the cause.
    pub fn history(&self) -> &'a [(Tick, Entry)] {
        &self.agent.history
    }

    /// The ticks for which the budget has kept its brain from deciding, if it is waiting.
    pub fn awaiting_turn(&self) -> Option<Tick> {
        let since = self.runtime.schedule.in_line_since(self.id.slot())?;
        Some(self.runtime.now().saturating_sub(since))
    }

    /// Its brain's rules as they stand, for a tool that explains them.
    #[doc(hidden)]
    pub fn inspect(&self) -> Option<Inspector<'a>> {
        Some(Inspector::new(self.id, self.instance?, self.agent, &self.runtime.services))
    }

    /// The bytes that the executor and its schedule keep for it.
    #[doc(hidden)]
    pub fn executor_bytes(&self) -> usize {
        self.instance.map_or(0, |instance| instance.bytes() + super::Schedule::BYTES_A_BRAIN)
    }
}
