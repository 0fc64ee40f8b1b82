//! `priority`: the first child that can run does.

use std::ops::Range;

use super::outlook::Outlook;
use super::{Executor, Status, WakeOn};
use crate::Tick;
use crate::brain::Reason;
use crate::brain::definition::{NodeId, Op, Priority};
use crate::brain::state::{self, PriorityState};

/// The tick until which a child rests, if it does.
#[inline(always)]
pub(super) fn rest_of(words: &[u64], at: usize, place: usize) -> Option<Tick> {
    let has_rests = state::read::<PriorityState>(words, at).has_rests != 0;
    has_rests.then(|| words[PriorityState::rests(at) + place]).filter(|until| *until != 0)
}

impl Executor<'_> {
    #[inline(always)]
    pub(super) fn priority(&mut self, at: usize, priority: &Priority, fresh: bool) -> Status {
        let Priority { children, table } = priority;
        let Some(table) = table else { return self.ask_each(at, children, fresh) };
        self.scope.alarm.watch(WakeOn::FACTS);
        let verdict = table.verdict(self.scope.signals.flags.0);
        let PriorityState { child, has_rests } = state::read(self.words, at);
        let (place, status) = if fresh {
            let Some(place) = verdict.first() else { return self.fail(Reason::NoOption) };
            state::write(self.words, at, PriorityState { child: place as u32, has_rests: 0 });
            (place, self.run_likely_sequence(table.body(place), true))
        } else if has_rests == 0 && verdict.keeps(child) {
            (child as usize, self.run_likely_sequence(table.body(child as usize), false))
        } else {
            return self.ask_each(at, children, false);
        };
        if status == Status::Failed { self.go_on_from(at, children, place) } else { status }
    }

    #[inline(always)]
    fn run_likely_sequence(&mut self, id: NodeId, fresh: bool) -> Status {
        let node = &self.nodes[id];
        let Op::Sequence(children) = &node.op else { return self.run(id, fresh) };
        self.run_by(
            id,
            fresh,
            #[inline(always)]
            |it| it.sequence(node.at, children, fresh),
        )
    }

    /// One step, where no table has settled it.
    #[inline(never)]
    fn ask_each(&mut self, at: usize, children: &[NodeId], fresh: bool) -> Status {
        if fresh {
            state::write(self.words, at, PriorityState { child: 0, has_rests: 0 });
            return self.first_that_lasts(at, children, 0, Reason::NoOption);
        }
        let PriorityState { child, has_rests } = state::read(self.words, at);
        if has_rests != 0 {
            self.end_rests(at, children);
        }
        let current = child as usize;
        self.scope.services.squads.turn.is_switching = true;
        let taking_over = (0..current).find(|&place| !self.outlook(at, children, place).fails());
        self.scope.services.squads.turn.is_switching = false;
        if let Some(place) = taking_over {
            self.cancel(children[current]);
            // Should it fail, the children that are resting above the old one stay passed over.
            self.clear_rests(at, current..children.len());
            return match self.start_child(at, children, place) {
                Status::Failed => self.go_on_from(at, children, place),
                status => status,
            };
        }
        match self.run(children[current], false) {
            Status::Failed => {
                self.clear_rests(at, current + 1..children.len());
                self.go_on_from(at, children, current)
            }
            status => status,
        }
    }

    /// Rests the child that has failed, and tries those after it.
    #[inline(never)]
    fn go_on_from(&mut self, at: usize, children: &[NodeId], failed: usize) -> Status {
        self.rest(at, children, failed);
        self.first_that_lasts(at, children, failed + 1, self.reason)
    }

    /// Starts each child from `first` on that can start, until one does not fail.
    fn first_that_lasts(
        &mut self,
        at: usize,
        children: &[NodeId],
        first: usize,
        mut reason: Reason,
    ) -> Status {
        for place in first..children.len() {
            // One that is unable starts where that cancels nothing, so that its failure is told.
            if !matches!(self.outlook(at, children, place), Outlook::Idle(_)) {
                match self.start_child(at, children, place) {
                    Status::Failed => reason = self.reason,
                    status => return status,
                }
                self.rest(at, children, place);
            }
        }
        self.reason = reason;
        Status::Failed
    }

    #[inline(always)]
    fn outlook(&mut self, at: usize, children: &[NodeId], place: usize) -> Outlook {
        let child = children[place];
        if rest_of(self.words, at, place).is_some() || self.refusal(child).is_some() {
            return Outlook::Idle(child);
        }
        self.foresight().of(child)
    }

    #[inline(always)]
    fn start_child(&mut self, at: usize, children: &[NodeId], place: usize) -> Status {
        let chosen = PriorityState { child: place as u32, ..state::read(self.words, at) };
        state::write(self.words, at, chosen);
        self.run(children[place], true)
    }

    /// Keeps a child that has failed from taking over again at once, which would make the one
    /// after it start anew in every tick. Its own cooldown does that, if it has one.
    fn rest(&mut self, at: usize, children: &[NodeId], place: usize) {
        if self.guards(children[place]).any(|guard| guard.cooldown.is_some()) {
            self.scope.alarm.stay_awake();
        } else if self.would_try(children[place]) {
            if !self.set_has_rests(at, true) {
                self.clear_rests(at, 0..children.len());
            }
            let until = self.now().saturating_add(self.scope.services.rate.hertz().into());
            self.words[PriorityState::rests(at) + place] = until;
            self.scope.alarm.wake_at(until);
        }
    }

    fn end_rests(&mut self, at: usize, children: &[NodeId]) {
        self.set_has_rests(at, false);
        for (word, &child) in (PriorityState::rests(at)..).zip(children) {
            let until = self.words[word];
            if until != 0 && self.would_try(child) && !self.has_come(until) {
                self.set_has_rests(at, true);
            } else {
                self.words[word] = 0;
            }
        }
    }

    /// Says whether it had any before.
    fn set_has_rests(&mut self, at: usize, has_rests: bool) -> bool {
        let last: PriorityState = state::read(self.words, at);
        state::write(self.words, at, PriorityState { has_rests: has_rests.into(), ..last });
        last.has_rests != 0
    }

    fn clear_rests(&mut self, at: usize, places: Range<usize>) {
        self.words[PriorityState::rests(at)..][places].fill(0);
    }

    /// A child that would not even try needs no rest, and is free once it would.
    fn would_try(&mut self, child: NodeId) -> bool {
        !self.foresight().of(child).fails()
    }
}
