//! Which script entries are due in which tick.

use std::collections::BTreeSet;

use stakeout_ai::Tick;

use crate::scenario::{Entry, Trigger};

/// Ordered so that one tick's entries come in file order, and a firing before a repeat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    tick: Tick,
    entry: usize,
    repeat: bool,
}

pub(super) struct Schedule<'s> {
    script: &'s [Entry],
    last_tick: Tick,
    due: BTreeSet<Due>,
    /// Each entry's next repeat. Firing again starts its repeats anew, so they never pile up.
    repeats: Vec<Option<Due>>,
}

impl<'s> Schedule<'s> {
    pub(super) fn new(script: &'s [Entry], last_tick: Tick) -> Self {
        let mut schedule =
            Self { script, last_tick, due: BTreeSet::new(), repeats: vec![None; script.len()] };
        for (index, entry) in script.iter().enumerate() {
            if let Trigger::At(tick) = entry.trigger {
                schedule.fire(index, tick);
            }
        }
        schedule
    }

    /// Sets an entry off in `tick`. Its action follows by its `after`.
    pub(super) fn fire(&mut self, entry: usize, tick: Tick) {
        let tick = tick.saturating_add(self.script[entry].after);
        if tick <= self.last_tick {
            self.due.insert(Due { tick, entry, repeat: false });
        }
    }

    /// Takes the next entry that is due.
    pub(super) fn next(&mut self, now: Tick) -> Option<&'s Entry> {
        self.due.first().filter(|due| due.tick <= now)?;
        let index = self.due.pop_first()?.entry;
        let entry = &self.script[index];
        if let Some(earlier) = self.repeats[index] {
            self.due.remove(&earlier);
        }
        let again = entry.every.map(|every| now.saturating_add(every.max(1)));
        let again = again.filter(|&tick| tick <= entry.until);
        self.repeats[index] = again.map(|tick| Due { tick, entry: index, repeat: true });
        self.due.extend(self.repeats[index]);
        Some(entry)
    }
}
