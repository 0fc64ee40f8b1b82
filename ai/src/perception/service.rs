//! The service, and what a host tells it between ticks.

use std::fmt;
use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::agent::gradual::width;
use super::noises::{Noises, Waiting};
use super::profile::{finite, length};
use super::roster::{Perceivable, Percept, Roster};
use super::sensor_set::SensorSet;
use super::tick::schedule::Queues;
use super::tick::sharing::Reports;
use super::tick::{Message, Scratch};
use super::{Attitude, Change, Loss, Metrics, Noise, PerceptionEvent, Profile, TargetPolicy};
use crate::geometry::nearby::make_room;
use crate::{ActorId, Error, Name, Pose, Rate, Tick, Vec3};

pub(crate) const MOST_NOISES: usize = 1 << 20;

/// Slots are packed into 31 bits.
const MAX_ACTORS: usize = (1 << 31) - 1;

/// How many of the latest sensor sets are kept for new actors to share.
const RECENT_KITS: usize = 16;

/// The senses, memories and targets of all actors, on one budget.
///
/// ```
/// use stakeout_ai::geometry::Walls;
/// use stakeout_ai::perception::{Perception, Profile, Sensor, Sight};
/// use stakeout_ai::{ActorId, Meter, Pose, Rate, Vec3};
///
/// let (guard, thief) = (ActorId::new(0, 0), ActorId::new(1, 0));
/// let watchful = Profile::default().with_sensor(Sensor::sight(12.0, Sight::new(90.0)?));
///
/// let mut perception = Perception::new(Rate::default(), 2);
/// perception.add(guard, 0, &watchful, Pose::new([0.0, 0.0], Vec3::EAST)?)?;
/// perception.add(thief, 0, &Profile::default(), Pose::new([8.0, 3.0], Vec3::EAST)?)?;
/// perception.tick(0, &mut Meter::default(), &mut Walls::default(), &mut |_, _| {});
///
/// assert!(perception.of(guard).unwrap().sees(thief));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
pub struct Perception {
    pub(super) rate: Rate,
    pub(super) capacity: usize,
    pub(super) noise_capacity: usize,
    pub(super) shared: Shared,
    /// By slot, beside the roster's bodies.
    pub(super) agents: Vec<Option<Agent>>,
    pub(super) policy: Option<Arc<dyn TargetPolicy>>,
    pub(super) changed: Vec<(ActorId, Change)>,
    pub(super) scratch: Scratch,
    pub(super) totals: Totals,
    sensor_sets: Vec<Arc<SensorSet>>,
}

/// All that changes and is no one agent's.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Shared {
    /// The last tick.
    pub(super) now: Option<Tick>,
    pub(super) roster: Roster,
    pub(super) noises: Noises,
    pub(super) queues: Queues,
    pub(super) stimuli: Vec<Message>,
    pub(super) reports: Reports,
    pub(super) metrics: Metrics,
}

/// What the present agents can need of shared storage.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    sensors: usize,
    listeners: usize,
    reports: usize,
    pub(super) gains: usize,
}

impl fmt::Debug for Perception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Perception").field("metrics", &self.shared.metrics).finish_non_exhaustive()
    }
}

impl Perception {
    /// A service for actors whose slots are below `capacity`. Storage is taken as they are added.
    pub fn new(rate: Rate, capacity: usize) -> Self {
        Self {
            rate,
            capacity: capacity.min(MAX_ACTORS),
            noise_capacity: 1024,
            shared: Shared::default(),
            agents: Vec::new(),
            policy: None,
            changed: Vec::new(),
            scratch: Scratch::default(),
            totals: Totals::default(),
            sensor_sets: Vec::new(),
        }
    }

    /// An empty service with its settings.
    pub(crate) fn emptied(&self) -> Self {
        let (noise_capacity, policy) = (self.noise_capacity, self.policy.clone());
        Self { noise_capacity, policy, ..Self::new(self.rate, self.capacity) }
    }

    /// Lets this many noises wait for listeners (1,024), from 1 to 1,048,576. One more pushes out
    /// the oldest, and is counted as an overflow.
    #[must_use]
    pub fn with_noises(mut self, capacity: usize) -> Self {
        self.noise_capacity = capacity.clamp(1, MOST_NOISES);
        self.make_room();
        self
    }

    /// Adds an actor. `stagger` sets which ticks its sensors look in, if they don't in all: give a
    /// hash of something that lasts, such as its name. An id must never be used for two lives.
    pub fn add(
        &mut self,
        id: ActorId,
        stagger: u64,
        profile: &Profile,
        pose: Pose,
    ) -> Result<(), Error> {
        profile.validate()?;
        let slot = id.slot();
        if slot >= self.capacity {
            return Err(Error::Full { what: "actors", capacity: self.capacity });
        }
        if self.agents.get(slot).is_some_and(Option::is_some) {
            return Err(Error::Repeated(id));
        }
        if slot >= self.agents.len() {
            self.agents.resize_with(slot + 1, || None);
            self.shared.roster.bodies.resize(slot + 1, None);
        }
        let mut agent = Agent::new(self.sensor_set(profile), stagger, self.shared.noises.end());
        if profile.team.is_some() {
            agent.sensing.memory.make_room(&agent.sensor_set);
        }
        self.count(&agent.sensor_set, 1);
        self.agents[slot] = Some(agent);
        self.scratch.roll.insert(slot);
        let class = self.shared.roster.join(profile.team, &profile.groups);
        let (eye, priority, seen_at) =
            (profile.eye, profile.priority + 0.0, profile.seen_at[..].into());
        self.shared.roster.bodies[slot] =
            Some(Perceivable { id, pose, eye, priority, travelled: 0.0, class, seen_at });
        self.make_room();
        Ok(())
    }

    /// Removes an actor. Others forget it in the next tick.
    pub fn remove(&mut self, id: ActorId) -> Result<(), Error> {
        let class = self.shared.roster.get_mut(id)?.class;
        self.shared.roster.leave(class);
        self.shared.roster.bodies[id.slot()] = None;
        self.shared.queues.untidy = true;
        if let Some(agent) = self.agents[id.slot()].take() {
            self.count(&agent.sensor_set, -1);
        }
        Ok(())
    }

    pub(super) fn sensor_set(&mut self, profile: &Profile) -> Arc<SensorSet> {
        if let Some(sensor_set) =
            self.sensor_sets.iter().find(|sensor_set| sensor_set.fits(profile))
        {
            return sensor_set.clone();
        }
        self.sensor_sets.truncate(RECENT_KITS - 1);
        self.sensor_sets.insert(0, Arc::new(SensorSet::new(profile, self.rate)));
        self.sensor_sets[0].clone()
    }

    /// Counts an agent's needs in, with a `weight` of 1, or out again with -1.
    pub(super) fn count(&mut self, sensor_set: &SensorSet, weight: isize) {
        let add = |total: &mut usize, part: usize| {
            *total = total.saturating_add_signed(weight * part as isize)
        };
        for sensor in sensor_set.sensors.iter().filter(|sensor| sensor.looks) {
            self.scratch.crowd.weigh(sensor.sector.radius, weight as i64);
            add(&mut self.totals.sensors, 1);
            add(&mut self.totals.listeners, sensor.listens.into());
            add(&mut self.totals.gains, sensor.settings.gain.is_some().into());
        }
        add(&mut self.totals.reports, sensor_set.share.map_or(0, |_| sensor_set.profile.slots));
    }

    /// Takes all the shared storage that a tick can need.
    pub(super) fn make_room(&mut self) {
        let (actors, totals) = (self.agents.len(), &self.totals);
        let waiting = &mut self.shared.noises.waiting;
        let noises = if totals.listeners > 0 { self.noise_capacity } else { 0 }.max(waiting.len());
        waiting.reserve(noises - waiting.len());
        self.scratch.noises.grid.reserve(noises);
        self.scratch.crowd.reserve(actors);
        let watched = 3 * width(Profile::MAX_SLOTS).min(actors);
        make_room(&mut self.scratch.near, noises.max(actors + watched));
        self.scratch.batch.make_room(actors);
        self.scratch.sightlines.make_room(actors);
        make_room(&mut self.changed, actors);
        self.shared.reports.make_room(totals.reports, &mut self.scratch.echoes);
        self.shared.queues.make_room(totals.sensors);
    }

    /// Moves or turns an actor.
    #[inline]
    pub fn set_pose(&mut self, id: ActorId, pose: Pose) -> Result<(), Error> {
        self.shared.roster.get_mut(id)?.pose = pose;
        Ok(())
    }

    /// Sets the metres that an actor has travelled, for those who sense it to remember.
    #[inline]
    pub fn set_travelled(&mut self, id: ActorId, metres: f64) -> Result<(), Error> {
        if !metres.is_finite() {
            return Err(Error::NotFinite { what: "the distance travelled" });
        }
        self.shared.roster.get_mut(id)?.travelled = metres;
        Ok(())
    }

    /// Sets an actor's rank as a target.
    pub fn set_priority(&mut self, id: ActorId, priority: f32) -> Result<(), Error> {
        finite("the priority", priority)?;
        self.shared.roster.get_mut(id)?.priority = priority + 0.0;
        Ok(())
    }

    /// Sets the height at which an actor looks and is seen.
    pub fn set_eye(&mut self, id: ActorId, eye: f32) -> Result<(), Error> {
        finite("the eye's height", eye)?;
        self.shared.roster.get_mut(id)?.eye = eye;
        Ok(())
    }

    /// Moves an actor to another team, or to none.
    pub fn set_team(&mut self, id: ActorId, team: Option<Name>) -> Result<(), Error> {
        let class = self.shared.roster.get_mut(id)?.class;
        let Agent { sensor_set, sensing } = self.agent_mut(id)?;
        sensing.memory.make_room(sensor_set);
        self.scratch.roll.insert(id.slot());
        self.reclass(id, team, &self.shared.roster.class(class).groups.clone())
    }

    /// Replaces an actor's groups.
    pub fn set_groups(&mut self, id: ActorId, groups: &[Name]) -> Result<(), Error> {
        let class = self.shared.roster.get_mut(id)?.class;
        self.reclass(id, self.shared.roster.class(class).team, groups)
    }

    fn reclass(&mut self, id: ActorId, team: Option<Name>, groups: &[Name]) -> Result<(), Error> {
        let roster = &mut self.shared.roster;
        let joined = roster.join(team, groups);
        let left = std::mem::replace(&mut roster.get_mut(id)?.class, joined);
        roster.leave(left);
        Ok(())
    }

    /// Sets how two teams regard each other.
    pub fn set_attitude(&mut self, a: impl Into<Name>, b: impl Into<Name>, attitude: Attitude) {
        self.shared.roster.set_attitude(a.into(), b.into(), attitude);
    }

    /// Stops or restarts an agent's senses. Stopping them clears all that it knows, which is
    /// reported to `emit`. It can be sensed either way.
    pub fn set_enabled(
        &mut self,
        id: ActorId,
        enabled: bool,
        emit: &mut impl FnMut(ActorId, PerceptionEvent),
    ) -> Result<(), Error> {
        let (noise, emit) = (self.shared.noises.end(), &mut |event| emit(id, event));
        let agent = self.agent_mut(id)?;
        if agent.sensing.enabled != enabled {
            agent.sensing.forget(&agent.sensor_set, Loss::Disabled, |_| true, emit);
            agent.sensing.set_target(None, emit);
            agent.restart(enabled, noise);
            self.scratch.roll.insert(id.slot());
            self.shared.stimuli.retain(|stimulus| stimulus.agent != id);
            self.shared.queues.untidy = true;
        }
        Ok(())
    }

    /// Makes a noise, for the listeners that are there now to test from the next tick on. It
    /// allocates nothing.
    pub fn make_noise(&mut self, noise: Noise) -> Result<(), Error> {
        let position = noise.position.finite("a noise's position")?;
        length("a noise's radius", noise.radius)?;
        let source = noise.source.map(|source| self.percept(source, position)).transpose()?;
        if self.totals.listeners > 0 {
            let overflowed = self
                .shared
                .noises
                .push(Waiting { noise, source, since: None }, self.noise_capacity);
            self.shared.metrics.overflowed += u64::from(overflowed);
        }
        Ok(())
    }

    /// Has an agent sense `source` at `position` in the next tick, whatever the range, the walls
    /// and the budget. The sensor's groups and attitudes still apply.
    pub fn stimulate(
        &mut self,
        id: ActorId,
        sense: impl Into<Name>,
        source: ActorId,
        position: Vec3,
    ) -> Result<(), Error> {
        let sense = sense.into();
        let (percept, _) = self.percept(source, position.finite("a stimulus's position")?)?;
        if self.agent_mut(id)?.sensor_set.memory(sense).is_none() {
            return Err(Error::Unknown { what: "sense", name: sense });
        }
        if source != id {
            self.shared.stimuli.push(Message { agent: id, sense, percept });
        }
        Ok(())
    }

    fn percept(&self, source: ActorId, position: Vec3) -> Result<(Percept, u32), Error> {
        let body = self.shared.roster.get(source).ok_or(Error::StaleHandle(source))?;
        Ok((Percept { position: position + Vec3::ZERO, ..body.percept() }, body.class))
    }

    /// Has an agent forget an actor and choose its target again, at once. It allocates nothing.
    pub fn forget(
        &mut self,
        id: ActorId,
        about: ActorId,
        emit: &mut impl FnMut(ActorId, PerceptionEvent),
    ) -> Result<(), Error> {
        let (now, emit) = (self.shared.now.unwrap_or(0), &mut |event| emit(id, event));
        let body = self.shared.roster.get(id).ok_or(Error::StaleHandle(id))?;
        if let Some(Agent { sensor_set, sensing }) = &mut self.agents[id.slot()] {
            sensing.forget(sensor_set, Loss::Dropped, |who| who == about, emit);
            sensing.choose_target(body, now, self.policy.as_deref(), emit);
        }
        Ok(())
    }

    /// Replaces the [usual](super::Choice::usual) choice of target, for all agents.
    pub fn set_target_policy(&mut self, policy: Arc<dyn TargetPolicy>) {
        self.policy = Some(policy);
        self.agents.iter_mut().flatten().for_each(|agent| agent.sensing.rests_until = 0);
    }

    /// Chooses an agent's target by hand, from its hostile tracks. From then on no policy chooses
    /// for it, and its target changes by itself only to none. It allocates nothing.
    pub fn set_target(
        &mut self,
        id: ActorId,
        target: Option<ActorId>,
        emit: &mut impl FnMut(ActorId, PerceptionEvent),
    ) -> Result<(), Error> {
        let sensing = &mut self.agent_mut(id)?.sensing;
        if target
            .is_some_and(|who| !sensing.memory.get(who).is_some_and(|track| track.is_hostile()))
        {
            return Err(Error::Invalid { what: "a target", must_be: "hostile and known" });
        }
        sensing.by_hand = true;
        sensing.set_target(target, &mut |event| emit(id, event));
        Ok(())
    }

    fn agent_mut(&mut self, id: ActorId) -> Result<&mut Agent, Error> {
        self.shared.roster.get_mut(id)?;
        self.agents[id.slot()].as_mut().ok_or(Error::StaleHandle(id))
    }

    /// The agents whose percepts changed in the last tick, lowest id first.
    pub(crate) fn changed(&self) -> &[(ActorId, Change)] {
        &self.changed
    }

    /// Counts since the service was made.
    pub fn metrics(&self) -> &Metrics {
        &self.shared.metrics
    }

    /// The ticks since the sensor that has gone longest without a look had one, or was added.
    pub fn oldest_check(&self) -> Tick {
        let agents = self.shared.roster.bodies.iter().flatten().filter_map(|body| self.of(body.id));
        let sensors = agents.filter(|agent| agent.is_enabled()).flat_map(|agent| agent.sensors());
        let looks = sensors.filter(|status| {
            status.sensor.range.is_some() && !status.sensor.sense().senses_noises()
        });
        looks.map(|status| status.idle).max().unwrap_or(0)
    }
}
