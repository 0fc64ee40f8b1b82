//! Modifiers.

use bytemuck::Zeroable;

use super::{Executor, Status};
use crate::Name;
use crate::brain::definition::{Again, Guard, Node, NodeId, Op, Span};
use crate::brain::state::{self, Deadline, Passes};
use crate::brain::{Activity, Decision, Reason, Role};

impl<'a> Executor<'a> {
    /// The guards that stand right above a task. There are several where one brain uses another.
    #[inline]
    pub(super) fn guards(&self, id: NodeId) -> impl Iterator<Item = &'a Guard> + use<'a> {
        let nodes: &'a [Node] = self.nodes;
        let guard = move |id: NodeId| match &nodes[id].op {
            Op::Guard(guard) => Some(&**guard),
            _ => None,
        };
        std::iter::successors(guard(id), move |outer| guard(outer.child))
    }

    /// What keeps the task from starting, if anything does.
    #[inline(always)]
    pub(super) fn refusal(&mut self, mut id: NodeId) -> Option<Reason> {
        while let Op::Guard(guard) = &self.nodes[id].op {
            if !self.scope.holds(&guard.to_start) {
                return Some(Reason::Condition);
            }
            if let Some((_, ready)) = guard.cooldown {
                let ready = *self.lasting(ready);
                if !self.has_come(ready) {
                    return Some(Reason::Cooldown);
                }
            }
            if guard.token.is_some_and(|token| !self.scope.knowledge().may_take(token)) {
                return Some(Reason::NoToken);
            }
            id = guard.child;
        }
        None
    }

    #[inline]
    pub(super) fn guard(&mut self, guard: &Guard, fresh: bool) -> Status {
        if !fresh && guard.to_keep.as_ref().is_some_and(|keep| !self.scope.holds(keep)) {
            self.cancel(guard.child);
            self.reason = Reason::Condition;
            return Status::Failed;
        }
        match guard.token {
            Some(token) => self.hold(token, guard.child, fresh),
            None => self.run(guard.child, fresh),
        }
    }

    #[inline(never)]
    fn hold(&mut self, token: Name, child: NodeId, fresh: bool) -> Status {
        let squads = &mut self.scope.services.squads;
        if fresh {
            squads.take(self.scope.id, token);
        } else if !squads.holds(self.scope.id, token) {
            self.cancel(child);
            return self.fail(Reason::NoToken);
        }
        let outer = squads.turn.under;
        squads.turn.under |= squads.bit(self.scope.id, token);
        let status = self.run(child, fresh);
        self.scope.services.squads.turn.under = outer;
        status
    }

    pub(super) fn again(&mut self, at: usize, again: &Again, fresh: bool) -> Status {
        let last: Passes = if fresh { Passes::zeroed() } else { state::read(self.words, at) };
        state::write(self.words, at, Passes { is_between: 0, ..last });
        let status = self.resume(again.child, fresh || last.is_between != 0);
        if status != if again.after_done { Status::Done } else { Status::Failed } {
            return status;
        }
        let ended = last.ended.saturating_add(1);
        if again.passes.is_some_and(|passes| ended >= passes.into()) {
            return status;
        }
        state::write(self.words, at, Passes { ended, is_between: 1 });
        self.scope.alarm.stay_awake();
        Status::Running
    }

    pub(super) fn invert(&mut self, child: NodeId, fresh: bool) -> Status {
        match self.resume(child, fresh) {
            Status::Running => Status::Running,
            Status::Done => self.fail(Reason::Inverted),
            Status::Failed => Status::Done,
        }
    }

    pub(super) fn optional(&mut self, child: NodeId, fresh: bool) -> Status {
        match self.resume(child, fresh) {
            Status::Running => Status::Running,
            Status::Done | Status::Failed => Status::Done,
        }
    }

    /// The outermost name of a task. Only the top task of a brain that is used has modifiers here.
    fn activity_within(&self, id: NodeId) -> Option<Activity> {
        let node = &self.nodes[id];
        let is_use = |it: &Activity| it.role == Role::Composite && matches!(node.op, Op::Guard(_));
        node.activity.filter(|it| !is_use(it)).or_else(|| match &node.op {
            Op::Guard(guard) => self.activity_within(guard.child),
            Op::Again(again) => self.activity_within(again.child),
            Op::Invert(child) | Op::Optional(child) | Op::Timeout(child, _) => {
                self.activity_within(*child)
            }
            _ => None,
        })
    }

    pub(super) fn timeout(&mut self, at: usize, child: NodeId, span: Span, fresh: bool) -> Status {
        if fresh {
            let tick = self.after(span);
            state::write(self.words, at, Deadline { tick });
        }
        let status = self.resume(child, fresh);
        if status == Status::Running && self.has_come(state::read::<Deadline>(self.words, at).tick)
        {
            self.cancel(child);
            if let Some(activity) = self.activity_within(child) {
                self.scope.emit(Decision::TimedOut(activity));
            }
            return self.fail(Reason::Timeout);
        }
        status
    }
}
