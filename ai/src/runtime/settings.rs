//! What a runtime is built with.

use crate::perception::MOST_NOISES;
use crate::{Budget, Rate};

/// How a [`Runtime`](crate::Runtime) runs, and how much it can hold.
///
/// ```
/// use stakeout_ai::{Budget, Rate, Runtime, Settings, Work};
///
/// let budget = Budget::default().with_limit(Work::Rays, 200);
/// let runtime = Runtime::new(Settings::default().with_rate(Rate::new(30)?).with_seed(7).with_budget(budget));
/// assert_eq!(runtime.budget().limit(Work::Rays), Some(200));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(super) rate: Rate,
    pub(super) seed: u64,
    pub(super) budget: Budget,
    pub(super) actors: usize,
    pub(super) noises: usize,
    pub(super) events: usize,
    pub(super) record: usize,
    pub(super) sleep: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rate: Rate::default(),
            seed: 0,
            budget: Budget::default(),
            actors: 100_000,
            noises: 1024,
            events: 1 << 21,
            record: 0,
            sleep: true,
        }
    }
}

impl Settings {
    /// Ticks a second (60).
    pub fn with_rate(self, rate: Rate) -> Self {
        Self { rate, ..self }
    }

    /// The seed of all randomness (0).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The work allowed in a tick (no limit).
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The most actors alive at once (100,000). Storage is taken only as they spawn.
    pub fn with_actors(self, actors: usize) -> Self {
        Self { actors: actors.min(u32::MAX as usize), ..self }
    }

    /// The most noises that can wait for listeners (1,024), from 1 to 1,048,576. One more pushes
    /// out the oldest.
    pub fn with_noises(self, noises: usize) -> Self {
        Self { noises: noises.clamp(1, MOST_NOISES), ..self }
    }

    /// The most events that one tick can report (2,097,152). Storage is taken only for what the
    /// actors could cause. Any more are counted in [`Totals::lost_events`](crate::Totals).
    pub fn with_events(self, events: usize) -> Self {
        Self { events, ..self }
    }

    /// Keeps the latest of the host's inputs and the agents' decisions, this many in all (0; at
    /// most 16,777,216), for [`Runtime::recording`](crate::Runtime::recording). Room for them is
    /// taken at once. An actor takes one in each tick in which it moves other than as it wanted.
    pub fn with_recording(self, entries: usize) -> Self {
        Self { record: entries.min(1 << 24), ..self }
    }

    /// Whether a runtime with either has room for the other's state.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.rate, self.actors, self.noises) == (other.rate, other.actors, other.noises)
    }

    /// Has every brain decide in every tick, to check that sleeping changes nothing.
    #[doc(hidden)]
    pub fn without_sleep(self) -> Self {
        Self { sleep: false, ..self }
    }
}
