//! Saved ticks, as those of the runtime that they are restored into.

use super::Timer;
use crate::{Rate, Tick};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Times {
    from: Rate,
    to: Rate,
    /// The last tick, at the new rate.
    pub(crate) now: Tick,
}

impl Times {
    pub(crate) fn new(from: Rate, to: Rate, now: Tick) -> Self {
        let times = Self { from, to, now };
        Self { now: times.at(now), ..times }
    }

    pub(crate) fn at(self, tick: Tick) -> Tick {
        let (from, to) = (u128::from(self.from.hertz()), u128::from(self.to.hertz()));
        (u128::from(tick) * to).div_ceil(from).try_into().unwrap_or(Tick::MAX)
    }

    /// A tick that has been.
    pub(crate) fn past(self, tick: Tick) -> Tick {
        self.at(tick).min(self.now)
    }

    /// The tick to come, in which whatever a restore starts or ends is reported.
    pub(crate) fn next(self) -> Tick {
        self.now.saturating_add(1)
    }

    /// When a timer ends, now that it is so many ticks long.
    pub(crate) fn end(self, timer: Timer, length: Tick) -> Tick {
        let began = timer.length.map(|was| self.at(timer.until.saturating_sub(was)));
        began.map_or(self.at(timer.until), |began| began.saturating_add(length))
    }
}
