//! Asking for a token in passing, as a `fallback` does.
//!
//! Such an agent can take a token only at the moment that it asks, so one must be kept for it while
//! it is away. It may never come back, so that is only for as long as it has been away before.

use serde::{Deserialize, Serialize};

use super::Executor;
use crate::brain::definition::NodeId;
use crate::{Rate, Tick, Time};

/// How much longer than before an agent may stay away.
const GRACE: Time = Time::secs(1);

/// After so long away, it asks as if for the first time.
const LONGEST_ABSENCE: Time = Time::secs(30);

/// How an agent has asked for one token since it last held it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Asking {
    /// The tick in which it was last refused.
    pub(super) last: Tick,
    /// The most ticks from one refusal to the next, or 0 after only one.
    pub(super) absence: Tick,
}

impl Asking {
    pub(super) fn again(before: Option<Self>, now: Tick, rate: Rate) -> Self {
        let recent =
            before.filter(|it| now.saturating_sub(it.last) <= LONGEST_ABSENCE.to_ticks(rate));
        Self {
            last: now,
            absence: recent.map_or(0, |it| it.absence.max(now.saturating_sub(it.last))),
        }
    }

    /// The tick in which it loses its place. One that asks in every tick needs none kept.
    pub(super) fn lapses(self, rate: Rate) -> Tick {
        let grace = if self.absence == 1 { 0 } else { GRACE.to_ticks(rate) };
        self.last.saturating_add(self.absence).saturating_add(grace)
    }
}

impl Executor<'_> {
    /// Goes past a task that could not start. If that was for want of a token, the agent keeps its
    /// place in line.
    #[inline(always)]
    pub(super) fn pass_by(&mut self, id: NodeId) {
        if self.scope.alarm.wanted() != 0 {
            self.keep_place(id);
        }
    }

    #[cold]
    fn keep_place(&mut self, id: NodeId) {
        let alarm = self.scope.alarm;
        let others = alarm.take_wanted();
        self.foresight().of(id);
        let services = &mut *self.scope.services;
        services.squads.refuse(self.scope.id, alarm.wanted(), services.now, services.rate);
        alarm.want(others);
    }
}
