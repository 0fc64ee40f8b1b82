//! What perception reports.

use serde::{Deserialize, Serialize};

use super::{Miss, Noise};
use crate::{ActorId, Name, Tick, Vec3};

/// A change in what an agent senses or knows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PerceptionEvent {
    /// A sustained sense turned active, or a momentary one gained a hold.
    #[non_exhaustive]
    Noticed {
        /// The actor that was sensed.
        who: ActorId,
        /// The sense; [`Sensor::SHARED`](super::Sensor::SHARED) for a teammate's word.
        sense: Name,
        /// Where the actor is now thought to be.
        at: Vec3,
    },
    /// A sustained sense stopped being active.
    #[non_exhaustive]
    Lost {
        /// The actor that was sensed.
        who: ActorId,
        /// The sense.
        sense: Name,
        /// Where the actor was last sensed.
        at: Vec3,
        /// Why.
        cause: Loss,
    },
    /// A sense's hold ended. When that was the last, this comes once more with no sense.
    #[non_exhaustive]
    Forgot {
        /// The actor that was remembered.
        who: ActorId,
        /// The sense, or none for the whole track.
        sense: Option<Name>,
        /// Why.
        cause: Loss,
    },
    /// A noise was heard.
    #[non_exhaustive]
    Heard {
        /// The noise. Its source may have despawned since.
        noise: Noise,
        /// Whether a wall was found to be in the way.
        muffled: bool,
    },
    /// The agent's target changed.
    #[non_exhaustive]
    Targeted {
        /// The target before.
        from: Option<ActorId>,
        /// The target now.
        to: Option<ActorId>,
    },
}

/// Why an actor was lost or forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Loss {
    /// A look missed it.
    Missed(Miss),
    /// The last look that found it is no longer fresh.
    Stale,
    /// The sense's memory ran out.
    Faded,
    /// It despawned.
    Despawned,
    /// Its track was needed for another actor.
    Evicted,
    /// The agent was told to forget it.
    Dropped,
    /// The agent was disabled.
    Disabled,
}

/// How much of what an agent senses changed in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Change {
    /// Only numbers: a track's position, age or distance travelled, or an awareness.
    Refreshed,
    /// What it sees, sees now, senses, knows, regards as hostile, has heard or targets; or a
    /// track's priority.
    Flags,
}

/// Counts since the service was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// Tests of one actor or noise by one sensor.
    pub checks: u64,
    /// Rays cast.
    pub rays: u64,
    /// Ticks that sensors spent waiting for the budget, summed over the sensors.
    pub deferred: u64,
    /// Tracks given up to make room.
    pub evicted: u64,
    /// Sightings of new actors for which there was no room.
    pub rejected: u64,
    /// Noises and delayed looks that a full buffer lost.
    pub overflowed: u64,
    /// Noises that grew too old before every listener had tested them.
    pub expired: u64,
    /// The most ticks that a sensor has waited between being due and being visited.
    pub longest_wait: Tick,
}
