//! What a sleeping brain waits for.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

use crate::Tick;
use crate::brain::definition::NodeId;

/// A set of the things, besides time, that can wake a brain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WakeOn(u8);

impl WakeOn {
    pub(crate) const FACTS: Self = Self(1);
    /// What it sees, knows, has heard or targets.
    pub(crate) const PERCEPTS: Self = Self(2);
    /// Anything at all in its tracks, such as a position.
    pub(crate) const TRACKS: Self = Self(32 | 2);
    /// The part of that which is not [`PERCEPTS`](Self::PERCEPTS).
    pub(crate) const NUMBERS: Self = Self(32);
    /// The agent's own position or facing.
    pub(crate) const POSE: Self = Self(4);
    /// An arrival or a failure on its route, or another taking over the body.
    pub(crate) const ROUTE: Self = Self(8);
    /// The answer to a call or a query.
    pub(crate) const ANSWER: Self = Self(16);
    /// The despawning of any actor.
    pub(crate) const DESPAWNS: Self = Self(64);

    #[inline]
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Gathers what one decision depended on. Reading an expression adds to it, so it is shared.
#[derive(Debug)]
pub(crate) struct Alarm {
    at: Cell<Tick>,
    watch: Cell<WakeOn>,
    /// The movement task that last lost the body.
    displaced: Cell<Option<NodeId>>,
    /// A bit for each of its squad's tokens for want of which a task did not start.
    wanted: Cell<u64>,
}

impl Default for Alarm {
    #[inline]
    fn default() -> Self {
        Self {
            at: Cell::new(Tick::MAX),
            watch: Cell::default(),
            displaced: Cell::new(None),
            wanted: Cell::new(0),
        }
    }
}

impl Alarm {
    #[inline]
    pub(super) fn wake_at(&self, tick: Tick) {
        self.at.set(self.at.get().min(tick));
    }

    /// The brain must decide in the next tick, whatever happens.
    #[inline]
    pub(in crate::brain) fn stay_awake(&self) {
        self.at.set(0);
    }

    /// The task must take a step, in which it finds that it has lost the body.
    pub(super) fn displace(&self, task: NodeId) {
        self.displaced.set(Some(task));
        self.stay_awake();
    }

    pub(super) fn want(&self, tokens: u64) {
        self.wanted.set(self.wanted.get() | tokens);
    }

    #[inline]
    pub(super) fn wanted(&self) -> u64 {
        self.wanted.get()
    }

    pub(super) fn take_wanted(&self) -> u64 {
        self.wanted.take()
    }

    pub(super) fn displaced(&self) -> Option<NodeId> {
        self.displaced.get()
    }

    #[inline]
    pub(in crate::brain) fn watch(&self, watch: WakeOn) {
        self.watch.set(WakeOn(self.watch.get().0 | watch.0));
    }

    #[inline]
    pub(super) fn ring(self) -> (Tick, WakeOn) {
        (self.at.get(), self.watch.get())
    }
}
