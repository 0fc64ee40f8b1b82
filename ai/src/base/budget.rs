//! How much work a tick may do, and the count of what it did.

use serde::{Deserialize, Serialize};

use super::Error;

/// A kind of work that a [`Budget`] limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Work {
    /// Visits to a sensor.
    Sensors,
    /// Tests of one actor or noise by a sensor, or of one point by a query.
    Candidates,
    /// Lines tested against walls.
    Rays,
    /// Units of route search and smoothing.
    Steps,
    /// Brains that decide. A sleeping one costs nothing.
    Decisions,
    /// Solid bodies that choose a way among others. The rest keep to their last choice.
    Steering,
    /// Agents that tell their teammates what they sense. One with nothing to add costs nothing.
    Sharing,
}

const KINDS: usize = 7;

impl Work {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Sensors,
        Self::Candidates,
        Self::Rays,
        Self::Steps,
        Self::Decisions,
        Self::Steering,
        Self::Sharing,
    ];

    /// The key that stands for it in a scenario.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sensors => "sensors",
            Self::Candidates => "candidates",
            Self::Rays => "rays",
            Self::Steps => "steps",
            Self::Decisions => "decisions",
            Self::Steering => "steering",
            Self::Sharing => "sharing",
        }
    }
}

const NO_LIMIT: u64 = u64::MAX;

/// The work allowed in one tick, for all agents together. It counts work and never time, so a run
/// is the same on a slow machine as on a fast one. The default limits nothing but queries.
///
/// ```
/// use stakeout_ai::{Budget, Work};
///
/// let budget = Budget::default().with_limit(Work::Rays, 16).with_limit(Work::Steps, 128);
/// assert_eq!(budget.limit(Work::Rays), Some(16));
/// assert_eq!(budget.limit(Work::Sensors), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    limits: [u64; KINDS],
    queries: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { limits: [NO_LIMIT; KINDS], queries: 5 }
    }
}

impl Budget {
    /// Allows `limit` units of `work` in a tick. Zero does none of it.
    #[must_use]
    pub fn with_limit(mut self, work: Work, limit: u32) -> Self {
        self.limits[work as usize] = limit.into();
        self
    }

    /// Allows this many queries to be under way at once (5). The rest wait their turn.
    #[must_use]
    pub fn with_queries(mut self, queries: u32) -> Self {
        self.queries = queries;
        self
    }

    /// Sets what a scenario's `budget` calls by this key.
    #[doc(hidden)]
    pub fn with_key(self, key: &str, limit: u32) -> Result<Self, Error> {
        match Work::ALL.iter().find(|work| work.name() == key) {
            Some(&work) => Ok(self.with_limit(work, limit)),
            None if key == "queries" => Ok(self.with_queries(limit)),
            None => Err(Error::Unknown { what: "key of a budget", name: key.into() }),
        }
    }

    /// The allowance of `work`, if it has one.
    pub fn limit(&self, work: Work) -> Option<u32> {
        self.limits[work as usize].try_into().ok()
    }

    /// How many queries may be under way at once.
    pub fn queries(&self) -> u32 {
        self.queries
    }
}

/// One tick's account: what a [`Budget`] has left, what was used and what was put off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meter {
    limits: [u64; KINDS],
    used: [u64; KINDS],
    deferred: [u64; KINDS],
}

impl Default for Meter {
    fn default() -> Self {
        Self::new(&Budget::default())
    }
}

impl Meter {
    /// A new tick's account. Nothing carries over, so overload never causes a later burst.
    pub fn new(budget: &Budget) -> Self {
        Self { limits: budget.limits, used: [0; KINDS], deferred: [0; KINDS] }
    }

    /// Becomes a [new](Self::new) one, in place. Copying one in makes the CPU wait.
    #[inline]
    pub(crate) fn renew(&mut self, budget: &Budget) {
        self.limits = budget.limits;
        self.used.fill(0);
        self.deferred.fill(0);
    }

    /// Takes one unit and says so, or counts a deferral if there is none left.
    #[inline]
    #[must_use]
    pub fn spend(&mut self, work: Work) -> bool {
        let allowed = self.used[work as usize] < self.limits[work as usize];
        if allowed {
            self.used[work as usize] += 1;
        } else {
            self.defer(work, 1);
        }
        allowed
    }

    /// Records work that was done within what [`left`](Self::left) allowed.
    #[inline]
    pub(crate) fn charge(&mut self, work: Work, units: u64) {
        debug_assert!(units <= self.left(work));
        self.used[work as usize] += units;
    }

    /// Records that this many pieces of work had to wait.
    #[inline]
    pub(crate) fn defer(&mut self, work: Work, pieces: u64) {
        self.deferred[work as usize] += pieces;
    }

    /// The units that may still be spent.
    #[inline]
    pub fn left(&self, work: Work) -> u64 {
        self.limits[work as usize] - self.used[work as usize]
    }

    /// The units spent.
    pub fn used(&self, work: Work) -> u64 {
        self.used[work as usize]
    }

    /// The pieces of work that found the allowance empty.
    pub fn deferred(&self, work: Work) -> u64 {
        self.deferred[work as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_allowance_defers_and_leaves_the_others() {
        let mut meter = Meter::new(&Budget::default().with_limit(Work::Rays, 1));
        assert!(meter.spend(Work::Rays) && !meter.spend(Work::Rays) && meter.spend(Work::Steps));
        assert_eq!((meter.used(Work::Rays), meter.deferred(Work::Rays)), (1, 1));
    }
}
