//! The time, as movers need it.
//!
//! A host may advance several ticks in a call, and not say how many the next will have. A velocity
//! that is worked out for too few carries a body past its corner, and one for too many only slows
//! it on the last stretch. So velocities are worked out for the longest of the recent calls.

use serde::{Deserialize, Serialize};

use crate::base::has_headroom;
use crate::{Rate, Tick, Time};

const BETWEEN_PLANS: Time = Time::millis(350);
const PATIENCE: Time = Time::secs(2);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) now: Tick,
    /// Ticks since the call before.
    pub(crate) elapsed: Tick,
    /// Ticks for which this call's velocities are expected to stand, and the last call's were.
    span: Tick,
    pub(super) last_span: Tick,
    /// The span, but for a hitch. It shrinks no faster than time passes, so that a body which has
    /// begun to cut a corner of a polyline does not turn back to it.
    steady: Tick,
    /// The ticks of the latest calls, newest first. A hitch counts as none.
    recent: [u8; 8],
    pub(crate) rate: Rate,
    pub(super) between_plans: Tick,
    pub(super) patience: Tick,
}

impl Pace {
    pub(crate) fn new(rate: Rate) -> Self {
        let (between_plans, patience) = (BETWEEN_PLANS.to_ticks(rate), PATIENCE.to_ticks(rate));
        let (span, last_span, steady, recent) = (1, 1, 1, [0; 8]);
        Self { now: 0, elapsed: 0, span, last_span, steady, recent, rate, between_plans, patience }
    }

    /// Starts a call.
    pub(crate) fn advance_to(&mut self, now: Tick) {
        (self.now, self.elapsed) = (now, now.saturating_sub(self.now));
        // A call of over a quarter of a second says little about the next.
        let is_hitch = self.elapsed > Tick::from(self.rate.hertz() / 4).max(4);
        let newest = if is_hitch { 0 } else { self.elapsed as u8 };
        let recent = u64::from_le_bytes(self.recent) << 8 | u64::from(newest);
        self.recent = recent.to_le_bytes();
        let is_even = recent & !u64::from_le_bytes([1; 8]) == 0;
        let longest = if is_even { 1 } else { self.recent.into_iter().fold(1, u8::max) };
        self.steady = self.steady.saturating_sub(self.elapsed).max(longest.into());
        (self.last_span, self.span) = (self.span, self.elapsed.max(self.steady));
    }

    /// The tick by which the next call is expected. It never goes back.
    pub(crate) fn horizon(&self) -> Tick {
        self.now.saturating_add(self.steady)
    }

    /// Seconds for which a velocity is expected to stand.
    pub(crate) fn seconds(&self) -> f64 {
        self.rate.seconds(self.span)
    }

    /// Whether it could have come from a run. One from a snapshot might not.
    pub(crate) fn is_sound(&self) -> bool {
        has_headroom([self.now, self.elapsed, self.span, self.last_span, self.steady])
    }
}
