//! What an agent remembers of one actor, and the events that tell of changes to it.

use serde::{Deserialize, Serialize};

use crate::perception::roster::Percept;
use crate::perception::sensor_set::{CompiledSensor, Mask, SensorSet};
use crate::perception::{Loss, PerceptionEvent};
use crate::{ActorId, Tick, Vec3};

/// What an agent remembers of one actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Track {
    pub(crate) percept: Percept,
    pub(super) sensed: Tick,
    /// The tick in which the agent's first sensor last sensed it.
    pub(super) last: Tick,
    pub(crate) holds: Holds,
    /// The holds as events have told of them.
    pub(super) reported: Holds,
    /// Ticks by which the news behind the percept is older than `sensed`, as that of a delayed look is.
    pub(super) lag: u32,
    pub(super) slot: u8,
    pub(super) source: Source,
    pub(crate) hostile: bool,
    pub(super) seen: bool,
}

/// The sensors that have a track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holds {
    /// Those that remember it.
    pub(crate) held: Mask,
    /// Of those, the ones that sense it.
    pub(crate) active: Mask,
    /// Of those, the ones that found it in this very tick.
    pub(crate) found: Mask,
}

/// Of two percepts from one tick, the one from the later kind of source gives the position.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(super) enum Source {
    Teammate,
    TeammatesSight,
    Sense,
    Sight,
}

impl Track {
    /// The actor.
    #[inline]
    pub fn who(&self) -> ActorId {
        self.percept.who
    }

    /// Where its feet were when it was last sensed.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.percept.position
    }

    /// The tick in which it was last sensed. For a noise that waited, it is when that was made.
    #[inline]
    pub fn sensed(&self) -> Tick {
        self.sensed
    }

    /// The tick at which the actor was as the percept says.
    #[inline]
    pub(crate) fn made(&self) -> Tick {
        self.sensed.saturating_sub(self.lag.into())
    }

    /// Whether the percept is the agent's own, and not a teammate's word.
    #[inline]
    pub(crate) fn is_first_hand(&self) -> bool {
        self.source >= Source::Sense
    }

    /// Whether the percept is from sight, its own or a teammate's.
    pub(crate) fn is_by_sight(&self) -> bool {
        matches!(self.source, Source::Sight | Source::TeammatesSight)
    }

    /// Its priority then.
    #[inline]
    pub fn priority(&self) -> f32 {
        self.percept.priority
    }

    /// The metres that it had travelled by then.
    #[inline]
    pub fn travelled(&self) -> f64 {
        self.percept.travelled
    }

    /// A number below the agent's `slots` that stays the track's own for as long as it lasts.
    #[inline]
    pub(crate) fn slot(&self) -> usize {
        self.slot.into()
    }

    /// Whether the agent regards the actor as hostile.
    #[inline]
    pub fn is_hostile(&self) -> bool {
        self.hostile
    }

    /// Whether the agent sees it.
    #[inline]
    pub fn is_seen(&self) -> bool {
        self.seen
    }

    /// The tick in which a sensor last sensed it, given the memory's table of those.
    #[inline]
    pub(super) fn last(
        &self,
        sensor_set: &SensorSet,
        sensor: &CompiledSensor,
        table: &[Tick],
    ) -> Tick {
        sensor
            .index
            .checked_sub(1)
            .map_or(self.last, |other| table[self.slot() * others(sensor_set) + other])
    }

    /// Records that the first sensor, an eye that has the actor active, is the first to find it in this tick.
    #[inline(always)]
    pub(crate) fn see_again(&mut self, percept: Percept, now: Tick) {
        (self.percept, self.source) = (percept, Source::Sight);
        (self.sensed, self.last, self.lag) = (now, now, 0);
        self.holds.found |= 1;
    }

    /// Tells of every change to the holds since this was last called.
    #[cold]
    pub(super) fn report(
        &mut self,
        sensor_set: &SensorSet,
        cause: Loss,
        emit: &mut impl FnMut(PerceptionEvent),
    ) {
        let (was, is, who, at) = (self.reported, self.holds, self.who(), self.position());
        for &(sense, mask) in &sensor_set.senses {
            let sustained = mask & sensor_set.sustained != 0;
            let has = |holds: Holds| mask & if sustained { holds.active } else { holds.held } != 0;
            if has(is) && !has(was) {
                emit(PerceptionEvent::Noticed { who, sense, at });
            } else if sustained && has(was) && !has(is) {
                emit(PerceptionEvent::Lost { who, sense, at, cause });
            }
            if was.held & mask != 0 && is.held & mask == 0 {
                emit(PerceptionEvent::Forgot { who, sense: Some(sense), cause });
            }
        }
        if was.held != 0 && is.held == 0 {
            emit(PerceptionEvent::Forgot { who, sense: None, cause });
        }
        self.reported = is;
        self.seen = is.active & sensor_set.sight != 0;
    }
}

/// How many sensors there are besides the first.
pub(super) fn others(sensor_set: &SensorSet) -> usize {
    sensor_set.sensors.len().saturating_sub(1)
}
