//! `priority`: the first child that can run does.
//!
//! Its first word holds the running child. After it comes a word for each child: the tick until
//! which that child rests, having failed, or 0. Rests are rare, so those words mean nothing,
//! and need no clearing, until [`RESTS`] is set in the first.

use std::ops::Range;

use super::outlook::Outlook;
use super::{Executor, Status, Watch};
use crate::Tick;
use crate::brain::Reason;
use crate::brain::definition::{NodeId, Priority};

pub(super) const RESTS: u64 = 1 << 32;

/// The place of the running child, from the first word.
pub(super) fn current(word: u64) -> usize {
    (word & !RESTS).try_into().unwrap_or(usize::MAX)
}

/// The tick until which a child rests, if it does.
#[inline(always)]
pub(super) fn rest_of(words: &[u64], at: usize, place: usize) -> Option<Tick> {
    (words[at] & RESTS != 0).then(|| words[at + 1 + place]).filter(|until| *until != 0)
}

impl Executor<'_> {
    #[inline(always)]
    pub(super) fn priority(&mut self, at: usize, priority: &Priority, fresh: bool) -> Status {
        let Priority { children, sieve } = priority;
        let Some(sieve) = sieve else { return self.ask_each(at, children, fresh) };
        self.scope.alarm.watch(Watch::FACTS);
        let verdict = sieve.verdict(self.scope.signals.flags.0);
        let (place, status) = if fresh {
            let Some(place) = verdict.first() else { return self.fail(Reason::NoOption) };
            self.words[at] = place as u64;
            (place, self.run_branch(sieve.body(place), true))
        } else if verdict.keeps(self.words[at]) {
            let place = self.words[at] as usize;
            (place, self.run_branch(sieve.body(place), false))
        } else {
            return self.ask_each(at, children, false);
        };
        if status == Status::Failed { self.go_on_from(at, children, place) } else { status }
    }

    /// One step, where no sieve has settled it.
    #[inline(never)]
    fn ask_each(&mut self, at: usize, children: &[NodeId], fresh: bool) -> Status {
        if fresh {
            self.words[at] = 0;
            return self.first_that_lasts(at, children, 0, Reason::NoOption);
        }
        if self.words[at] & RESTS != 0 {
            self.end_rests(at, children);
        }
        let current = current(self.words[at]);
        let takes_over = |&place: &usize| !self.outlook(at, children, place).fails();
        if let Some(place) = (0..current).find(takes_over) {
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
        self.words[at] = self.words[at] & RESTS | place as u64;
        self.run(children[place], true)
    }

    /// Keeps a child that has failed from taking over again at once, which would make the one
    /// after it start anew in every tick. Its own cooldown does that, if it has one.
    fn rest(&mut self, at: usize, children: &[NodeId], place: usize) {
        if self.guards(children[place]).any(|guard| guard.cooldown.is_some()) {
            self.scope.alarm.stay_awake();
        } else if self.would_try(children[place]) {
            if self.words[at] & RESTS == 0 {
                self.words[at] |= RESTS;
                self.clear_rests(at, 0..children.len());
            }
            let until = self.now().saturating_add(self.scope.services.rate.hertz().into());
            self.words[at + 1 + place] = until;
            self.scope.alarm.wake_at(until);
        }
    }

    fn end_rests(&mut self, at: usize, children: &[NodeId]) {
        self.words[at] &= !RESTS;
        for (word, &child) in (at + 1..).zip(children) {
            let until = self.words[word];
            if until != 0 && self.would_try(child) && !self.has_come(until) {
                self.words[at] |= RESTS;
            } else {
                self.words[word] = 0;
            }
        }
    }

    fn clear_rests(&mut self, at: usize, places: Range<usize>) {
        self.words[at + 1..][places].fill(0);
    }

    /// A child that would not even try needs no rest, and is free once it would.
    fn would_try(&mut self, child: NodeId) -> bool {
        !self.foresight().of(child).fails()
    }
}
