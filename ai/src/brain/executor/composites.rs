//! Tasks that run their children in order, or together.

use super::active::leads_to;
use super::{Executor, Status};
use crate::brain::Reason;
use crate::brain::definition::{NodeId, Op};
use crate::brain::state::RunningChild;
use crate::brain::tasks::{AnyLeaf, Invocation};

impl Executor<'_> {
    #[inline(always)]
    pub(super) fn sequence(&mut self, at: usize, children: &[NodeId], fresh: bool) -> Status {
        let mut place = if fresh { 0 } else { RunningChild::get(self.words, at) };
        let mut status = self.resume_likely_wait(children[place], fresh);
        while status == Status::Done && place + 1 < children.len() {
            place += 1;
            status = self.resume_likely_wait(children[place], true);
        }
        RunningChild::set(self.words, at, place);
        status
    }

    #[inline(always)]
    fn resume_likely_wait(&mut self, id: NodeId, fresh: bool) -> Status {
        let node = &self.nodes[id];
        let Op::Wait(wait) = &node.op else { return self.resume(id, fresh) };
        self.run_by(
            id,
            fresh,
            #[inline(always)]
            |it| wait.step(it, id, node.at, fresh),
        )
    }

    pub(super) fn fallback(&mut self, at: usize, children: &[NodeId], fresh: bool) -> Status {
        let first = if fresh { 0 } else { RunningChild::get(self.words, at) };
        let mut reason = Reason::NoOption;
        for (place, &child) in children.iter().enumerate().skip(first) {
            let starts = fresh || place > first;
            if starts && self.refusal(child).is_some() {
                self.pass_by(child);
                continue;
            }
            RunningChild::set(self.words, at, place);
            match self.run(child, starts) {
                Status::Failed => reason = self.reason,
                status => return status,
            }
        }
        self.reason = reason;
        Status::Failed
    }

    /// `all`, or with `first_ends_it`, `race`.
    pub(super) fn together(
        &mut self,
        at: usize,
        children: &[NodeId],
        first_ends_it: bool,
        fresh: bool,
    ) -> Status {
        if fresh {
            self.words[at..at + children.len()].fill(0);
        }
        let status = self.step_each(at, children, first_ends_it, fresh);
        // A later child may have taken the body from an earlier one, which fails in this very tick.
        // A game's task is not failed by that, and takes only one step a tick.
        let is_ours = |task: &NodeId| self.nodes[*task].leaf_of::<Invocation>().is_none();
        let displaced = self.scope.alarm.displaced().filter(is_ours);
        if status != Status::Running || displaced.is_none() || self.revisiting.is_some() {
            return status;
        }
        self.revisiting = displaced;
        let status = self.step_each(at, children, first_ends_it, false);
        self.revisiting = None;
        status
    }

    fn step_each(
        &mut self,
        at: usize,
        children: &[NodeId],
        first_ends_it: bool,
        fresh: bool,
    ) -> Status {
        let running = at..at + children.len();
        for (word, &child) in running.clone().zip(children) {
            let is_elsewhere =
                |task| self.scope.has_body(task) || !leads_to(self.nodes, child, self.words, task);
            if !fresh && (self.words[word] == 0 || self.revisiting.is_some_and(is_elsewhere)) {
                continue;
            }
            let status = self.resume(child, fresh);
            self.words[word] = u64::from(status == Status::Running);
            if status == Status::Failed || (status == Status::Done && first_ends_it) {
                for (word, &other) in running.zip(children) {
                    if self.words[word] != 0 {
                        self.cancel(other);
                    }
                }
                return status;
            }
        }
        if self.words[running].contains(&1) { Status::Running } else { Status::Done }
    }
}
