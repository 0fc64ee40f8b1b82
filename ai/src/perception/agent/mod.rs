//! One actor as an observer: its sensors' progress, its memory and its target.

pub(super) mod gradual;
mod inline;
mod inline_list;
pub(super) mod memory;
mod named;
pub(super) mod track;

use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Serialize};

use self::gradual::Gradual;
use self::inline::Inline;
use self::memory::Memory;
use super::crowd::Layers;
use super::roster::Perceivable;
use super::sensor_set::{CompiledSensor, SensorSet};
use super::{Change, Choice, HeardNoise, Loss, PerceptionEvent, TargetPolicy};
use crate::{ActorId, Tick};

/// How far a sensor has got with its candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Progress {
    #[default]
    Finished,
    /// It ran out of candidate tests, and goes on in its next turn.
    Paused,
    /// It ran out of rays, and is in the queue for them.
    Stalled,
}

/// What every tick reads comes first.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
#[repr(C)]
pub(super) struct SensorState {
    /// The tick in which its next look is due.
    pub(super) due: Tick,
    /// The tick in which it last ran.
    pub(super) ran: Option<Tick>,
    /// Stands for the agent's `revision` of the roster.
    #[serde(skip)]
    pub(super) layers: Option<Layers>,
    pub(super) progress: Progress,
    /// Whether it got through its candidates in the tick in which it last ran.
    pub(super) is_through: bool,
    /// The slot from which actors have had their test in the tick in which it last ran.
    pub(super) tested_from: u32,
    /// The tick since which it has been in the queue for a turn.
    pub(super) queued: Option<Tick>,
    /// The tick in which it last got through them, unless it `is_through`.
    finished: Option<Tick>,
    /// The tick since which it has been in the queue for rays.
    pub(super) stalled: Tick,
    /// The slot of the actor, or the number of the noise, to go on from.
    pub(super) cursor: u64,
    /// The actor that it stalled on, and the sight line to go on from.
    pub(super) line: Option<(ActorId, u32)>,
    pub(super) gradual: Option<Box<Gradual>>,
}

impl SensorState {
    /// Notes that it runs in this tick, and has yet to get through its candidates.
    #[inline(always)]
    pub(super) fn begin(&mut self, now: Tick) {
        (self.finished, self.ran, self.is_through) = (self.finished(), Some(now), false);
    }

    /// The tick in which it last got through its candidates.
    #[inline(always)]
    pub(super) fn finished(&self) -> Option<Tick> {
        if self.is_through { self.ran } else { self.finished }
    }
}

/// The first is kept in place, since most agents look with no other.
pub(super) type SensorStates = Inline<SensorState>;

/// All that changes in an agent. What every tick reads fills the agent's first cache line, and
/// what a turn reads besides shares one with the end of its memory.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
#[repr(C)]
pub(super) struct SensingState {
    /// The first tick in which it no longer [rests](super::tick::rest).
    pub(super) rests_until: Tick,
    /// The revision of the roster that its tracks were last checked against.
    pub(super) revision: u64,
    pub(super) stagger: u64,
    pub(super) sensors: SensorStates,
    /// Its first tick.
    pub(super) born: Option<Tick>,
    pub(super) memory: Memory,
    /// The tick that it was last brought up to, if it has had one since it was enabled.
    pub(super) aged: Option<Tick>,
    pub(super) target: Option<ActorId>,
    /// Whether the host chooses its target.
    pub(super) by_hand: bool,
    pub(super) enabled: bool,
    pub(super) noise: Option<HeardNoise>,
}

#[derive(Debug, Educe)]
#[educe(Clone)]
#[repr(C, align(64))]
pub(super) struct Agent {
    pub(super) sensor_set: Arc<SensorSet>,
    pub(super) sensing: SensingState,
}

impl Agent {
    /// An agent that will hear the noises from the one numbered `noise` on.
    pub(super) fn new(sensor_set: Arc<SensorSet>, stagger: u64, noise: u64) -> Self {
        let sensors = Inline::new(sensor_set.sensors.len());
        let mut agent = Self {
            sensor_set,
            sensing: SensingState { sensors, stagger, ..SensingState::default() },
        };
        agent.make_room();
        agent.restart(true, noise);
        agent
    }

    pub(super) fn make_room(&mut self) {
        let Self { sensor_set, sensing } = self;
        for (state, sensor) in sensing.sensors.iter_mut().zip(&sensor_set.sensors) {
            sensing.memory.make_room(sensor_set);
            if sensor.delay > 0 || sensor.notice > 0 {
                state.gradual.get_or_insert_default().make_room(sensor, sensor_set.profile.slots);
            }
        }
    }

    /// Abandons all looks under way.
    pub(super) fn restart(&mut self, enabled: bool, noise: u64) {
        let Self { sensor_set, sensing } = self;
        (sensing.enabled, sensing.aged, sensing.noise) = (enabled, None, None);
        sensing.rests_until = 0;
        for (state, sensor) in sensing.sensors.iter_mut().zip(&sensor_set.sensors) {
            let (cursor, gradual) = (if sensor.listens { noise } else { 0 }, state.gradual.take());
            *state = SensorState { cursor, gradual, ran: state.ran, ..SensorState::default() };
        }
    }
}

impl SensingState {
    /// Whether a sensor has the actor already, so that its `lose_range` applies. One with a delay
    /// goes by its latest look: by what has arrived, it would find and lose the actor in turn.
    pub(super) fn keeps(&self, sensor: &CompiledSensor, who: ActorId) -> bool {
        let is_active = self.memory.holds(who).active & sensor.bit != 0;
        match &self.sensors[sensor.index].gradual {
            Some(gradual) if sensor.delay > 0 => {
                let has_room = || !self.memory.tracks.is_full() || self.memory.get(who).is_some();
                gradual.delayed.in_view.contains(&who)
                    && (is_active || sensor.notice == 0 && has_room())
            }
            _ => is_active,
        }
    }

    /// Drops all that it has of the `chosen` actors: tracks, awareness and delayed looks.
    pub(super) fn forget(
        &mut self,
        sensor_set: &SensorSet,
        cause: Loss,
        chosen: impl Fn(ActorId) -> bool,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        self.rests_until = 0;
        self.memory.forget(sensor_set, cause, &chosen, emit);
        for gradual in self.sensors.iter_mut().filter_map(|state| state.gradual.as_mut()) {
            if gradual.forget(&chosen) {
                self.memory.note(Change::Refreshed);
            }
        }
    }

    #[inline]
    pub(super) fn choose_target(
        &mut self,
        body: &Perceivable,
        now: Tick,
        policy: Option<&dyn TargetPolicy>,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        let tracks = &self.memory.tracks[..];
        let choice = Choice { agent: body.id, pose: body.pose, current: self.target, now, tracks };
        let allowed = |who: &ActorId| choice.hostiles().any(|track| track.who() == *who);
        let chosen = match policy {
            _ if self.by_hand || tracks.is_empty() => self.target.filter(allowed),
            Some(policy) => policy.choose(&choice).filter(allowed),
            None => choice.usual(),
        };
        self.set_target(chosen, emit);
    }

    #[inline]
    pub(super) fn set_target(
        &mut self,
        to: Option<ActorId>,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        if to != self.target {
            emit(PerceptionEvent::Targeted { from: self.target, to });
            (self.target, self.rests_until) = (to, 0);
            self.memory.note(Change::Flags);
        }
    }
}
