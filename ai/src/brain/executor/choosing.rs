//! Tasks that choose a child: by rank, by lot or by score.

use super::{Executor, Status, Watch};
use crate::brain::definition::{Node, NodeId, Utility};
use crate::brain::{Decision, Reason};
use crate::scoring::beats;

impl Executor<'_> {
    #[inline]
    pub(super) fn priority(&mut self, node: &Node, children: &[NodeId], fresh: bool) -> Status {
        let (at, rests) = (node.at, node.at + 1);
        let first = node.ruled_out(self.scope.signals.flags);
        self.scope.alarm.watch(if first > 0 { Watch::FACTS } else { Watch::default() });
        if fresh {
            self.words[rests..rests + children.len()].fill(0);
            return self.first_that_lasts(at, children, first, Reason::NoOption);
        }
        let current = self.words[at] as usize;
        if self.words[rests..rests + children.len()].iter().fold(0, |any, rest| any | rest) != 0 {
            self.end_rests(rests, children);
        }
        for (place, &child) in children[..current].iter().enumerate().skip(first) {
            if self.words[rests + place] == 0 && self.refusal(child).is_none() {
                self.cancel(children[current]);
                return self.take_over(at, children, place);
            }
        }
        match self.run_branch(children[current], false) {
            Status::Failed => {
                self.words[rests + current + 1..rests + children.len()].fill(0);
                self.go_on_from(at, children, current)
            }
            status => status,
        }
    }

    #[inline(never)]
    fn end_rests(&mut self, rests: usize, children: &[NodeId]) {
        for (place, &child) in children.iter().enumerate() {
            let rest = self.words[rests + place];
            if rest != 0 && (!self.conditions_hold(child) || self.has_come(rest)) {
                self.words[rests + place] = 0;
            }
        }
    }

    /// Rests the child that has failed, and tries those after it.
    #[inline(never)]
    fn go_on_from(&mut self, at: usize, children: &[NodeId], failed: usize) -> Status {
        self.rest(at + 1 + failed, children[failed]);
        self.first_that_lasts(at, children, failed + 1, self.reason)
    }

    /// Should it fail, the children that were resting above the old one stay passed over.
    #[inline(never)]
    fn take_over(&mut self, at: usize, children: &[NodeId], place: usize) -> Status {
        let old = self.words[at] as usize;
        self.words[at + 1 + old..at + 1 + children.len()].fill(0);
        self.words[at] = place as u64;
        match self.run(children[place], true) {
            Status::Failed => self.go_on_from(at, children, place),
            status => status,
        }
    }

    /// Starts each child from `first` on that can start, until one does not fail.
    #[inline(always)]
    fn first_that_lasts(
        &mut self,
        at: usize,
        children: &[NodeId],
        first: usize,
        mut reason: Reason,
    ) -> Status {
        for (place, &child) in children.iter().enumerate().skip(first) {
            if self.words[at + 1 + place] != 0 || self.refusal(child).is_some() {
                continue;
            }
            self.words[at] = place as u64;
            match self.run_branch(child, true) {
                Status::Failed => {
                    reason = self.reason;
                    self.rest(at + 1 + place, child);
                }
                status => return status,
            }
        }
        self.reason = reason;
        Status::Failed
    }

    /// Keeps a child that has failed from taking over again at once, which would make the one
    /// after it start anew in every tick. Its own cooldown does that, if it has one.
    fn rest(&mut self, word: usize, child: NodeId) {
        if self.guards(child).any(|guard| guard.cooldown.is_some()) {
            self.scope.alarm.stay_awake();
        } else if self.conditions_hold(child) {
            let second = self.scope.services.rate.hertz().into();
            self.words[word] = self.now().saturating_add(second);
            self.scope.alarm.wake_at(self.words[word]);
        }
    }

    fn conditions_hold(&self, child: NodeId) -> bool {
        self.guards(child).all(|guard| self.scope.holds(&guard.to_start))
    }

    pub(super) fn random(&mut self, at: usize, children: &[(NodeId, f64)], fresh: bool) -> Status {
        if fresh {
            let mut total = 0.0;
            for (place, &(child, weight)) in children.iter().enumerate() {
                if weight > 0.0 && self.refusal(child).is_none() {
                    // Each takes the choice with its share of the weight so far: a draw in one pass.
                    total += weight;
                    if self.scope.agent.random.fraction() < weight / total {
                        self.words[at] = place as u64;
                    }
                }
            }
            if total == 0.0 {
                return self.fail(Reason::NoOption);
            }
        }
        self.run(children[self.words[at] as usize].0, fresh)
    }

    pub(super) fn utility(&mut self, at: usize, utility: &Utility, fresh: bool) -> Status {
        let current = (!fresh).then(|| self.words[at] as usize);
        let chosen = match current {
            Some(current) if !self.has_come(self.words[at + 1]) => Some(current),
            _ => {
                self.words[at + 1] = self.after(utility.every);
                self.has_come(self.words[at + 1]);
                self.best_option(utility, current)
            }
        };
        if let Some(current) = current.filter(|_| chosen != current) {
            self.cancel(utility.options[current].node);
            // The old option is no longer favoured, and may be cooling down.
            self.scope.alarm.stay_awake();
        }
        let Some(place) = chosen else { return self.fail(Reason::NoOption) };
        let option = &utility.options[place];
        self.words[at] = place as u64;
        if chosen != current {
            let score = f64::from_bits(!*self.lasting(option.last_score)) as f32;
            self.scope.emit(Decision::Chose { set: utility.part, option: option.part, score });
        }
        self.run(option.node, chosen != current)
    }

    fn best_option(&mut self, utility: &Utility, current: Option<usize>) -> Option<usize> {
        let mut best = (None, 0.0);
        for (place, option) in utility.options.iter().enumerate() {
            let score = self.scope.knowledge().score(&option.scoring);
            *self.lasting(option.last_score) = !score.to_bits();
            let is_running = current == Some(place);
            let favoured = if is_running && score > 0.0 { score + utility.inertia } else { score };
            if beats(favoured, best.1) && (is_running || self.refusal(option.node).is_none()) {
                best = (Some(place), favoured);
            }
        }
        best.0
    }
}
