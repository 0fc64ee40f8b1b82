//! Which entries a tick concerns, so that it costs nothing for the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use stakeout_ai::Tick;

/// Entries, by index. All are due in the first tick.
#[derive(Clone)]
pub(super) struct Agenda {
    awake: Vec<usize>,
    asleep: BinaryHeap<Reverse<(Tick, usize)>>,
}

impl Agenda {
    pub(super) fn new(entries: usize) -> Self {
        Self { awake: (0..entries).collect(), asleep: BinaryHeap::new() }
    }

    /// None is due before this tick.
    pub(super) fn next(&self) -> Tick {
        if self.awake.is_empty() { self.asleep.peek().map_or(Tick::MAX, |it| it.0.0) } else { 0 }
    }

    /// Visits those that are due, in no fixed order. Each says when it is due next, if ever.
    #[inline]
    pub(super) fn visit(&mut self, now: Tick, mut visit: impl FnMut(usize) -> Option<Tick>) {
        while let Some(&Reverse((_, entry))) = self.asleep.peek().filter(|it| it.0.0 <= now) {
            self.asleep.pop();
            self.awake.push(entry);
        }
        let mut place = 0;
        while let Some(&entry) = self.awake.get(place) {
            match visit(entry) {
                Some(next) if next <= now + 1 => place += 1,
                next => {
                    self.asleep.extend(next.map(|next| Reverse((next, entry))));
                    self.awake.swap_remove(place);
                }
            }
        }
    }
}
