//! Reading what one agent senses and knows.

pub(super) mod survey;

use std::cmp::Reverse;

use super::agent::gradual::Glimpse;
use super::agent::track::Holds;
use super::agent::{Progress, SensingState};
use super::probe::Probe;
use super::roster::{Perceivable, Roster};
use super::sensor_set::{CompiledSensor, Mask, SensorSet, TOLD};
use super::{Attitude, HeardNoise, Perception, Sensor, Track};
use crate::geometry::lanes::prefetch;
use crate::{ActorId, Name, Pose, Tick, Vec3};

/// What one agent senses and knows, as of the last tick. Reading it changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Percepts<'a> {
    pub(super) roster: &'a Roster,
    pub(super) body: &'a Perceivable,
    pub(super) sensor_set: &'a SensorSet,
    pub(super) sensing: &'a SensingState,
    now: Tick,
}

/// Where a sensor is, and how it is being served.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SensorStatus<'a> {
    /// Its settings.
    pub sensor: &'a Sensor,
    /// Where it is.
    pub eye: Vec3,
    /// The way that it points.
    pub facing: Vec3,
    /// Whether it ran in the last tick and got through all its candidates.
    pub finished: bool,
    /// The ticks since it last got through all its candidates, if it ever has.
    pub looked: Option<Tick>,
    /// The ticks since it last ran, or since its agent was added.
    pub idle: Tick,
    /// The ticks for which it has been due but has had no turn, if it is waiting for one.
    pub awaiting_turn: Option<Tick>,
    /// The ticks for which it has been waiting for a ray, if it is.
    pub awaiting_ray: Option<Tick>,
}

impl Perception {
    /// Asks the cache for what a brain reads of the actor in a slot.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: usize) {
        let Some(Some(agent)) = self.agents.get(slot) else { return };
        self.shared.roster.bodies.get(slot).into_iter().for_each(prefetch);
        agent.sensing.prefetch();
    }

    /// What an actor senses and knows, unless it is gone.
    #[inline]
    pub fn of(&self, id: ActorId) -> Option<Percepts<'_>> {
        let roster = &self.shared.roster;
        let (body, agent) = (roster.get(id)?, self.agents[id.slot()].as_ref()?);
        Some(Percepts {
            roster,
            body,
            sensor_set: &agent.sensor_set,
            sensing: &agent.sensing,
            now: self.shared.now.unwrap_or(0),
        })
    }
}

impl<'a> Percepts<'a> {
    /// Where it was last said to be.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.body.pose
    }

    /// Metres above its position at which it looks and is seen.
    pub fn eye(&self) -> f32 {
        self.body.eye
    }

    /// Its team.
    pub fn team(&self) -> Option<Name> {
        self.roster.class(self.body.class).team
    }

    /// Its groups.
    pub fn groups(&self) -> &'a [Name] {
        &self.roster.class(self.body.class).groups
    }

    /// Whether its senses are running.
    pub fn is_enabled(&self) -> bool {
        self.sensing.enabled
    }

    /// How it regards another actor, unless that is gone.
    pub fn attitude(&self, toward: ActorId) -> Option<Attitude> {
        Some(self.roster.attitude(self.body.class, self.roster.get(toward)?.class))
    }

    /// All that it remembers, lowest id first.
    #[inline]
    pub fn tracks(&self) -> &'a [Track] {
        &self.sensing.memory.tracks
    }

    /// What it remembers of an actor.
    #[inline]
    pub fn track(&self, who: ActorId) -> Option<&'a Track> {
        self.sensing.memory.get(who)
    }

    /// The track of its target.
    #[inline]
    pub fn target(&self) -> Option<&'a Track> {
        self.track(self.sensing.target?)
    }

    /// Of the tracks in any of these groups, or of all if there are none: one that is seen, then
    /// the youngest, then the lowest id.
    pub fn best_track(&self, groups: &[Name]) -> Option<&'a Track> {
        let member = |body: &Perceivable| {
            self.roster.class(body.class).groups.iter().any(|group| groups.contains(group))
        };
        let wanted =
            |track: &&Track| groups.is_empty() || self.roster.get(track.who()).is_some_and(member);
        self.tracks()
            .iter()
            .filter(wanted)
            .min_by_key(|track| Reverse((track.is_seen(), track.sensed())))
    }

    /// Whether the last look found the actor, and is still fresh.
    #[inline]
    pub fn sees(&self, who: ActorId) -> bool {
        self.holds(who).active & self.sensor_set.sight != 0
    }

    /// Whether a look found the actor in this very tick. Ask this before a shot.
    #[inline]
    pub fn sees_now(&self, who: ActorId) -> bool {
        self.holds(who).found & self.sensor_set.sight != 0
    }

    /// Whether that sense has the actor active.
    pub fn senses(&self, who: ActorId, sense: Name) -> bool {
        self.holds(who).active & self.sensor_set.mask(sense) != 0
    }

    /// Whether a look that came after that tick has seen the actor.
    pub(crate) fn saw_after(&self, who: ActorId, tick: Tick) -> bool {
        self.track(who).is_some_and(|track| {
            self.is_after(track, track.holds.held & self.sensor_set.sight, tick)
        })
    }

    /// Whether that sense is momentary, and has sensed anything hostile after that tick.
    pub(crate) fn felt_after(&self, sense: Name, tick: Tick) -> bool {
        let sensors = self.sensor_set.mask(sense) & !self.sensor_set.sustained;
        let mut hostiles = self.tracks().iter().filter(|track| track.is_hostile());
        hostiles.any(|track| self.is_after(track, track.holds.held & sensors, tick))
    }

    fn is_after(&self, track: &Track, sensors: Mask, tick: Tick) -> bool {
        let is_told = sensors & TOLD != 0 && track.sensed() > tick;
        is_told
            || self
                .sensor_set
                .each(sensors)
                .any(|sensor| self.sensing.memory.last(self.sensor_set, track, sensor) > tick)
    }

    /// Whether it remembers the actor.
    #[inline]
    pub fn knows(&self, who: ActorId) -> bool {
        self.track(who).is_some()
    }

    /// Whether that sense remembers the actor.
    pub fn knows_by(&self, who: ActorId, sense: Name) -> bool {
        self.holds(who).held & self.sensor_set.mask(sense) != 0
    }

    /// Whether that sense has anything hostile active.
    pub fn senses_hostile(&self, sense: Name) -> bool {
        self.of_hostiles(|holds| holds.active) & self.sensor_set.mask(sense) != 0
    }

    /// Whether that sense remembers anything hostile.
    pub fn knows_hostile(&self, sense: Name) -> bool {
        self.of_hostiles(|holds| holds.held) & self.sensor_set.mask(sense) != 0
    }

    #[inline]
    pub(super) fn holds(&self, who: ActorId) -> Holds {
        self.sensing.memory.holds(who)
    }

    fn of_hostiles(&self, part: impl Fn(Holds) -> Mask) -> Mask {
        let hostiles = self.tracks().iter().filter(|track| track.is_hostile());
        hostiles.fold(0, |mask, track| mask | part(track.holds))
    }

    /// How aware it is of an actor, from 0 to 1. With no `notice`, it is 1 just while it sees.
    pub fn awareness(&self, who: ActorId) -> f64 {
        if self.sees(who) { 1.0 } else { self.rising(|glimpse| glimpse.percept.who == who) }
    }

    /// Its highest awareness of any hostile actor, tracked or not.
    pub fn alertness(&self) -> f64 {
        if self.of_hostiles(|holds| holds.active) & self.sensor_set.sight != 0 {
            return 1.0;
        }
        self.rising(|glimpse| self.roster.is_hostile(self.body.class, glimpse.percept.who))
    }

    fn rising(&self, wanted: impl Fn(&Glimpse) -> bool) -> f64 {
        let glimpses = self.glimpses().filter(|(_, glimpse)| wanted(glimpse));
        glimpses.fold(0.0, |highest, (sensor, glimpse)| glimpse.awareness(sensor).max(highest))
    }

    pub(super) fn glimpses(&self) -> impl Iterator<Item = (&'a CompiledSensor, &'a Glimpse)> {
        let sensing = self.sensing;
        self.sensor_set.each(self.sensor_set.gradual).flat_map(move |sensor| {
            let gradual = sensing.sensors[sensor.index].gradual.iter();
            gradual.flat_map(|it| it.awareness.glimpses.iter()).map(move |it| (sensor, it))
        })
    }

    /// Where the hostile actor that it is most aware of was last in view, and the ticks for which
    /// that sensor remembers.
    pub(crate) fn suspect(&self) -> Option<(Vec3, Tick)> {
        let hostile = self.glimpses().filter(|(sensor, it)| {
            it.awareness(sensor) > 0.0 && self.roster.is_hostile(self.body.class, it.percept.who)
        });
        let most = hostile.max_by(|a, b| a.1.awareness(a.0).total_cmp(&b.1.awareness(b.0)));
        most.map(|(sensor, glimpse)| (glimpse.percept.position, sensor.memory))
    }

    /// The latest noise that it heard, while its hearing remembers that.
    #[inline]
    pub fn noise(&self) -> Option<&'a HeardNoise> {
        self.sensing.noise.as_ref()
    }

    /// The ticks since its sight last ran, or since it was added.
    pub fn waited(&self) -> Tick {
        self.since(
            self.sensor_set
                .each(self.sensor_set.sight)
                .filter_map(|sensor| self.sensing.sensors[sensor.index].ran)
                .max(),
        )
    }

    #[inline]
    fn since(&self, tick: Option<Tick>) -> Tick {
        tick.or(self.sensing.born).map_or(0, |tick| self.now.saturating_sub(tick))
    }

    /// Each of its sensors, in the order of its profile.
    #[inline]
    pub fn sensors(&self) -> impl Iterator<Item = SensorStatus<'a>> + use<'a> {
        let percepts = *self;
        self.sensor_set.sensors.iter().map(move |sensor| percepts.status(sensor))
    }

    #[inline]
    pub(super) fn status(&self, sensor: &'a CompiledSensor) -> SensorStatus<'a> {
        let (state, probe) =
            (&self.sensing.sensors[sensor.index], Probe::new(self.roster, sensor, self.body));
        SensorStatus {
            sensor: &sensor.settings,
            eye: probe.eye,
            facing: probe.facing,
            finished: state.ran == Some(self.now) && state.progress == Progress::Finished,
            looked: state.finished().map(|tick| self.since(Some(tick))),
            idle: self.since(state.ran),
            awaiting_turn: state.queued.map(|tick| self.since(Some(tick))),
            awaiting_ray: (state.progress == Progress::Stalled)
                .then(|| self.since(Some(state.stalled))),
        }
    }
}
