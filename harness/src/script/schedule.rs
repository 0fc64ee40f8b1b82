//! Which script entries are due in which tick: by the clock, or by `when` and `whenever`.

use std::collections::BTreeSet;

use stakeout_ai::Tick;

use crate::frame::Frame;
use crate::judge::{Edge, Memory, Readings, Scene};
use crate::scenario::expect::Condition;
use crate::scenario::{Scenario, ScriptEntry, Trigger};

/// Ordered so that one tick's entries come in file order, and a firing before a repeat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    tick: Tick,
    entry: usize,
    repeat: bool,
}

pub(crate) struct Schedule<'s> {
    script: &'s [ScriptEntry],
    due: BTreeSet<Due>,
    /// Each entry's next repeat. Firing again starts its repeats anew, so they never pile up.
    repeats: Vec<Option<Due>>,
    /// The entries that an expression may yet set off.
    armed: Vec<(usize, &'s Condition, Edge)>,
    memory: Memory<'s>,
    taken: Vec<usize>,
}

/// What the entries that have been set off so far have made of a schedule.
pub(crate) struct Bookmark {
    due: Vec<Due>,
    armed: Vec<(usize, Edge)>,
    memory: Readings,
}

impl<'s> Schedule<'s> {
    pub(crate) fn new(scenario: &'s Scenario) -> Self {
        let (script, mut due, mut armed) = (&scenario.script, BTreeSet::new(), Vec::new());
        for (index, entry) in script.iter().enumerate() {
            match &entry.trigger {
                Trigger::At(tick) if *tick > scenario.duration => {}
                Trigger::At(tick) => _ = due.insert(firing(script, index, *tick)),
                Trigger::When(it) | Trigger::Whenever(it) => {
                    armed.push((index, &**it, Edge::new(it)));
                }
            }
        }
        let memory = Memory::new(armed.iter().map(|(_, condition, _)| *condition));
        Self { script, due, repeats: vec![None; script.len()], armed, memory, taken: Vec::new() }
    }

    /// Sets off, in the next tick, each entry whose expression occurs in this one.
    #[inline]
    pub(crate) fn observe(&mut self, frame: &dyn Frame) {
        if self.armed.is_empty() {
            return;
        }
        self.memory.observe(frame);
        let scene = Scene::new(frame, &self.memory);
        self.armed.retain_mut(|(index, condition, edge)| {
            let entry = &self.script[*index];
            let occurs = edge.occurs(condition, scene.with(entry.it));
            if occurs {
                self.due.insert(firing(self.script, *index, frame.tick() + 1));
            }
            !(occurs && matches!(entry.trigger, Trigger::When(_)))
        });
    }

    /// `now` is the tick that was run last.
    pub(crate) fn bookmark(&self, now: Tick) -> Bookmark {
        let due = self.due.iter().filter(|due| !self.script[due.entry].starts_after(now));
        let armed = self.armed.iter().map(|&(entry, _, edge)| (entry, edge));
        Bookmark { due: due.copied().collect(), armed: armed.collect(), memory: self.memory.save() }
    }

    /// Goes on from a schedule whose script differs only in entries that start after `now`, and
    /// that stand after all others.
    pub(crate) fn resume(&mut self, from: &Bookmark, now: Tick) {
        self.due.retain(|due| self.script[due.entry].starts_after(now));
        self.due.extend(&from.due);
        for &due in from.due.iter().filter(|due| due.repeat) {
            self.repeats[due.entry] = Some(due);
        }
        let mut armed = from.armed.iter().peekable();
        self.armed.retain_mut(|(entry, _, edge)| {
            armed.next_if(|it| it.0 == *entry).map(|it| *edge = it.1).is_some()
        });
        self.memory.resume(&from.memory);
    }

    /// No entry is due before this tick.
    pub(crate) fn next(&self) -> Tick {
        if self.armed.is_empty() { self.due.first().map_or(Tick::MAX, |due| due.tick) } else { 0 }
    }

    /// The index of each entry that is due, in order.
    pub(crate) fn take_due(&mut self, now: Tick) -> &[usize] {
        self.taken.clear();
        while let Some(&due) = self.due.first().filter(|due| due.tick <= now) {
            self.due.pop_first();
            let (entry, repeat) = (&self.script[due.entry], &mut self.repeats[due.entry]);
            repeat.inspect(|earlier| _ = self.due.remove(earlier));
            let again = entry.every.map(|every| now.saturating_add(every.max(1)));
            let again = again.filter(|&tick| tick <= entry.until);
            *repeat = again.map(|tick| Due { tick, repeat: true, ..due });
            self.due.extend(*repeat);
            self.taken.push(due.entry);
        }
        &self.taken
    }
}

/// An entry that is set off in `tick`. Its action follows by its `after`, if the run lasts.
fn firing(script: &[ScriptEntry], entry: usize, tick: Tick) -> Due {
    Due { tick: tick.saturating_add(script[entry].after), entry, repeat: false }
}
