//! Lets a lint sleep through the ticks that could tell it nothing, which is most of them.

use std::cell::Cell;

use stakeout_ai::{Event, Tick, Work};

use crate::frame::Frame;

/// How much happens in a tick, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stir {
    /// Any tick that is run. `explore` passes over those in which the AI is idle too, so a lint that
    /// waits for a tick must ask for that tick.
    #[default]
    Time,
    /// Some body moves, turns or tries to, or did in the tick before.
    Motion,
    /// There is an event or an action, or work is put off. The first tick counts, and each of another game.
    News,
}

impl Stir {
    /// `was_moving` carries over from one tick to the next.
    pub(super) fn of(frame: &dyn Frame, events: &[Event], was_moving: &mut bool) -> Self {
        let moves = frame.bodies().iter().flatten().any(|body| body.stirs);
        let has_moved = std::mem::replace(was_moving, moves);
        let is_quiet = events.is_empty()
            && frame.tick() > 0
            && frame.actions().is_empty()
            && frame.runtime().is_some_and(|runtime| {
                Work::ALL.iter().all(|&work| runtime.meter().deferred(work) == 0)
            });
        match is_quiet {
            false => Self::News,
            true if moves || has_moved => Self::Motion,
            true => Self::Time,
        }
    }
}

/// When a lint is next shown a tick: the first that stirs so much, or else that one.
#[derive(Clone, Debug, Default)]
pub(super) struct Alarm {
    on: Cell<Stir>,
    at: Cell<Tick>,
}

impl Alarm {
    pub(super) fn rings(&self, stir: Stir, now: Tick) -> bool {
        stir >= self.on.get() || now >= self.at.get()
    }

    pub(super) fn tick(&self) -> Tick {
        self.at.get()
    }

    pub(super) fn reset(&self, on: Stir) {
        self.on.set(on);
        self.at.set(Tick::MAX);
    }

    pub(super) fn on(&self, stir: Stir) {
        self.on.set(self.on.get().min(stir));
    }

    pub(super) fn at(&self, tick: Tick) {
        self.at.set(self.at.get().min(tick));
    }
}
