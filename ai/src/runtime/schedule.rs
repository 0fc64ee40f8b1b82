//! Which brains decide in a tick.

use std::collections::VecDeque;

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::Tick;

const NEVER: Tick = Tick::MAX;

/// When each brain is due, and the line in which those that the budget put off wait. The line is
/// first in, first out, so nobody who spawns or wakes later can keep a brain from its turn.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Schedule {
    /// By slot.
    due: Vec<Tick>,
    /// No brain is due before this.
    earliest: Tick,
    line: VecDeque<u32>,
    /// By slot: the tick at which it joined the line, if it is in it.
    in_line_since: Vec<Tick>,
    /// An actor has despawned since the last tick.
    pub(super) has_lost_one: bool,
}

impl Schedule {
    pub(super) const BYTES_A_BRAIN: usize = 2 * size_of::<Tick>() + size_of::<u32>();

    /// It may allocate.
    pub(super) fn grow_to(&mut self, slots: usize) {
        let slots = slots.max(self.due.len());
        self.due.resize(slots, NEVER);
        self.in_line_since.resize(slots, NEVER);
        self.line.reserve(slots.saturating_sub(self.line.len()));
    }

    #[inline]
    pub(super) fn set_due(&mut self, slot: usize, tick: Tick) {
        self.due[slot] = tick;
        self.earliest = self.earliest.min(tick);
    }

    #[inline]
    pub(super) fn wake(&mut self, slot: usize) {
        self.set_due(slot, 0);
    }

    pub(super) fn remove(&mut self, slot: usize) {
        self.due[slot] = NEVER;
        if std::mem::replace(&mut self.in_line_since[slot], NEVER) != NEVER {
            self.line.retain(|other| *other as usize != slot);
        }
    }

    /// No brain decides before this tick, unless it is woken.
    pub(super) fn earliest(&self) -> Tick {
        if self.line.is_empty() { self.earliest } else { 0 }
    }

    pub(super) fn in_line_since(&self, slot: usize) -> Option<Tick> {
        Some(self.in_line_since[slot]).filter(|since| *since != NEVER)
    }

    /// Serves up to `allowance` brains: those in line, and then those that are due, round by slot.
    /// Gives how many were served, and how many wait.
    pub(super) fn serve(
        &mut self,
        now: Tick,
        allowance: u64,
        decide: &mut dyn FnMut(Due<'_>),
    ) -> (u64, u64) {
        if self.line.is_empty() && allowance >= self.due.len() as u64 {
            return (visit_due(&mut self.due, &mut self.earliest, now, decide), 0);
        }
        let waiting = self.line.len();
        visit_due(&mut self.due, &mut self.earliest, now, &mut |due| {
            due.for_each(|slot| {
                if self.in_line_since[slot] == NEVER {
                    self.in_line_since[slot] = now.min(NEVER - 1);
                    self.line.push_back(slot as u32);
                }
                NEVER
            });
        });
        // The round goes on from the last in line. From slot 0, low slots would get extra turns.
        if let Some((&mut last, joined)) =
            self.line.make_contiguous()[waiting.saturating_sub(1)..].split_first_mut()
        {
            let earlier = joined.partition_point(|slot| *slot < last);
            joined.rotate_left(earlier);
        }
        let mut served = 0;
        while served < allowance
            && let Some(slot) = self.line.pop_front()
        {
            let first = slot as usize;
            self.in_line_since[first] = NEVER;
            decide(Due { first, bits: 1, ticks: &mut self.due[first..] });
            self.earliest = self.earliest.min(self.due[first]);
            served += 1;
        }
        (served, self.line.len() as u64)
    }

    /// Whether it could be the schedule of this many slots.
    pub(super) fn is_sound(&self, slots: usize) -> bool {
        let is_in_line = |slot: &u32| {
            self.in_line_since.get(*slot as usize).is_some_and(|since| *since != NEVER)
        };
        self.due.len() == slots
            && self.in_line_since.len() == slots
            && self.line.iter().all(is_in_line)
    }
}

/// Some brains of neighbouring slots whose turn it is.
pub(super) struct Due<'a> {
    first: usize,
    /// A bit for each of them, and the ticks at which they are due, both from that slot on.
    bits: u64,
    ticks: &'a mut [Tick],
}

impl Due<'_> {
    /// Visits their slots in order. Each visit says when that brain is due next.
    #[inline(always)]
    pub(super) fn for_each(mut self, mut visit: impl FnMut(usize) -> Tick) {
        while self.bits != 0 {
            let place = self.bits.trailing_zeros() as usize;
            self.bits &= self.bits - 1;
            self.ticks[place] = visit(self.first + place);
        }
    }
}

/// Gives how many were due, and brings `earliest` up to date.
fn visit_due(
    due: &mut [Tick],
    earliest: &mut Tick,
    now: Tick,
    visit: &mut dyn FnMut(Due<'_>),
) -> u64 {
    if *earliest > now {
        return 0;
    }
    let (now, mut least, mut count) = (now.min(NEVER - 1), NEVER, 0);
    for (first, ticks) in (0..).step_by(64).zip(due.chunks_mut(64)) {
        // With no branch for each brain, the scan costs the same whichever of them are due.
        let bits = ticks.iter().rev().fold(0_u64, |bits, &due| bits << 1 | u64::from(due <= now));
        if bits != 0 {
            count += u64::from(bits.count_ones());
            visit(Due { first, bits, ticks });
        }
        // Once one is due in the next tick, nothing can be earlier.
        if least > now + 1 {
            least = ticks.iter().fold(least, |least, due| least.min(*due));
        }
    }
    *earliest = if least > now + 1 { least } else { 0 };
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn served(schedule: &mut Schedule, now: Tick, allowance: u64, next: Tick) -> Vec<usize> {
        let mut slots = Vec::new();
        schedule.serve(now, allowance, &mut |due| {
            due.for_each(|slot| {
                slots.push(slot);
                next
            });
        });
        slots
    }

    #[test]
    fn a_short_allowance_goes_round_and_a_newcomer_joins_the_back() {
        let mut schedule = Schedule::default();
        schedule.grow_to(6);
        (1..6).for_each(|slot| schedule.wake(slot));
        assert_eq!(served(&mut schedule, 0, 2, 0), [1, 2]);
        schedule.wake(0);
        schedule.remove(4);
        assert_eq!(served(&mut schedule, 1, 2, 0), [3, 5]);
        assert_eq!(served(&mut schedule, 2, 0, 0), []);
        assert_eq!(served(&mut schedule, 3, 9, 0), [0, 1, 2, 3, 5]);
    }

    #[test]
    fn brains_that_are_always_due_get_equal_shares() {
        let mut schedule = Schedule::default();
        schedule.grow_to(3);
        (0..3).for_each(|slot| schedule.wake(slot));
        let turns: Vec<_> = (0..6).flat_map(|now| served(&mut schedule, now, 2, 0)).collect();
        assert_eq!(turns, [0, 1, 2].repeat(4));
    }

    #[test]
    fn a_brain_sleeps_until_its_tick_in_any_block() {
        let mut schedule = Schedule::default();
        schedule.grow_to(200);
        for (slot, tick) in [(3, 5), (64, 7), (199, 6)] {
            schedule.set_due(slot, tick);
        }
        let ticks: Vec<_> = (4..9).map(|now| served(&mut schedule, now, u64::MAX, NEVER)).collect();
        assert_eq!(ticks, [vec![], vec![3], vec![199], vec![64], vec![]]);
    }
}
