//! Runs a brain for one agent.
//!
//! A decision walks down from the top task through those that are running. Whatever it reads on
//! the way, a fact, a percept or a deadline, is noted on its [`Alarm`], and the brain then sleeps
//! until one of those changes. So a step must note all that could make the next one differ.

mod active;
mod agent;
mod alarm;
mod asking;
mod call;
mod choosing;
mod composites;
pub mod explain;
mod facts;
mod host;
mod instant;
mod kept;
mod knowledge;
mod machine;
mod mind;
mod modifiers;
mod moving;
mod named;
mod outlook;
mod priority;
mod roaming;
mod sensed;
mod targeting;
mod turning;
mod unstarted;

pub(crate) use agent::{Agent, Driver};
pub(crate) use alarm::{Alarm, Watch};
pub(crate) use facts::{Facts, Flags, unless_gone};
pub use host::{Call, Host, Phase, Reply};
pub(crate) use mind::{Mind, Program, SavedMind};
pub(crate) use named::Revival;

use super::definition::{Lasting, Node, NodeId, Op, Span};
use super::{Activity, Decision, Outcome, Reason};
use crate::base::Bounded;
use crate::event::{EventKind, Log};
use crate::navigation::Navigation;
use crate::perception::Perception;
use crate::query::Queries;
use crate::{ActorId, Meter, Name, Rate, Tick, Value};
use mind::Signals;

/// All that brains share.
pub(crate) struct Services {
    pub(crate) now: Tick,
    pub(crate) rate: Rate,
    pub(crate) meter: Meter,
    pub(crate) perception: Perception,
    pub(crate) navigation: Navigation,
    pub(crate) queries: Queries,
    pub(crate) log: Log,
    /// Answers that came for a call that had already ended.
    pub(crate) dropped: u64,
    /// Scratch space for the call that is being made.
    pub(crate) arguments: Bounded<(Name, Value)>,
}

/// Where a task stands after a step. The reason for a failure is in [`Executor::reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum Status {
    Running,
    Done,
    Failed,
}

/// One agent in one decision: all that a task can read or change, but for the tasks' own words.
struct Scope<'a> {
    id: ActorId,
    program: &'a Program,
    signals: &'a mut Signals,
    agent: &'a mut Agent,
    services: &'a mut Services,
    alarm: &'a Alarm,
}

impl Scope<'_> {
    #[inline(always)]
    fn emit(&mut self, decision: Decision) {
        self.services.log.push(self.id, EventKind::Decision(decision));
    }

    fn reborrow(&mut self) -> Scope<'_> {
        let Self { id, program, signals, agent, services, alarm } = self;
        Scope { id: *id, program, signals, agent, services, alarm }
    }
}

struct Executor<'a> {
    scope: Scope<'a>,
    nodes: &'a [Node],
    words: &'a mut [u64],
    host: &'a mut dyn Host,
    /// Why the task that last failed did.
    reason: Reason,
    /// Set while the way down to one task is stepped a second time in the tick. Nothing else may
    /// move on twice.
    revisiting: Option<NodeId>,
}

impl<'a> Executor<'a> {
    /// Starts a task and takes its first step. One that may not start counts as a failure.
    #[inline(always)]
    fn start(&mut self, id: NodeId) -> Status {
        match self.refusal(id) {
            Some(reason) => {
                self.reason = reason;
                Status::Failed
            }
            None => self.run(id, true),
        }
    }

    #[inline(always)]
    fn resume(&mut self, id: NodeId, fresh: bool) -> Status {
        if fresh { self.start(id) } else { self.run(id, false) }
    }

    /// Takes one step of a task. With `fresh` that is its first, and nothing refuses it.
    ///
    /// A wait is dealt with here, in the caller, as most steps of most brains end in one.
    #[inline(always)]
    fn run(&mut self, id: NodeId, fresh: bool) -> Status {
        if !fresh
            && self.scope.signals.has_unstarted
            && let Some(status) = self.start_unstarted(id)
        {
            return status;
        }
        let node = &self.nodes[id];
        let Op::Wait(span) = node.op else { return self.run_other(id, node, fresh) };
        if fresh {
            self.report(node, Decision::Started);
        }
        let status = self.wait(node.at, span, fresh);
        if status == Status::Done {
            self.report(node, |task| Decision::Ended(task, Outcome::Done));
        }
        status
    }

    /// As [`run`](Self::run), for the top task. A tree's is mostly a `priority`, which is then
    /// stepped with no call.
    #[inline(always)]
    fn run_root(&mut self, id: NodeId, node: &Node, fresh: bool) -> Status {
        let Op::Priority(priority) = &node.op else { return self.run_other_or_wait(id, fresh) };
        if fresh {
            self.report(node, Decision::Started);
        }
        let status = self.priority(node.at, priority, fresh);
        self.conclude(id, node, status, true)
    }

    /// As [`run`](Self::run), for a branch of a `priority`. That is mostly a sequence under a
    /// condition, which is then stepped with no further call.
    #[inline(always)]
    fn run_branch(&mut self, id: NodeId, fresh: bool) -> Status {
        let node = &self.nodes[id];
        let Op::Sequence(children) = &node.op else { return self.run_other_or_wait(id, fresh) };
        if fresh {
            self.report(node, Decision::Started);
        }
        let status = self.sequence(node.at, children, fresh);
        self.conclude(id, node, status, true)
    }

    #[inline(never)]
    fn run_other_or_wait(&mut self, id: NodeId, fresh: bool) -> Status {
        self.run(id, fresh)
    }

    fn run_other(&mut self, id: NodeId, node: &Node, fresh: bool) -> Status {
        if fresh {
            self.report(node, Decision::Started);
        }
        let at = node.at;
        let (status, holds_nothing) = match &node.op {
            Op::Idle => (Status::Running, true),
            Op::Guard(guard) => (self.guard(guard, fresh), guard.cooldown.is_none()),
            Op::Sequence(children) => (self.sequence(at, children, fresh), true),
            Op::Priority(priority) => (self.priority(at, priority, fresh), true),
            Op::Machine(machine) => (self.machine(at, machine, fresh), true),
            _ => (self.run_rarer(id, fresh), false),
        };
        self.conclude(id, node, status, holds_nothing)
    }

    /// Ends the task if its step has, and gives the step's status.
    #[inline(always)]
    fn conclude(&mut self, id: NodeId, node: &Node, status: Status, holds_nothing: bool) -> Status {
        match status {
            Status::Running => {}
            Status::Done if holds_nothing => {
                self.report(node, |task| Decision::Ended(task, Outcome::Done));
            }
            Status::Done => self.end(id, Outcome::Done),
            Status::Failed if holds_nothing && matches!(self.reason, Reason::NoOption) => {
                self.report(node, |task| Decision::Ended(task, Outcome::Failed(Reason::NoOption)));
            }
            Status::Failed => self.end(id, Outcome::Failed(self.reason)),
        }
        status
    }

    #[inline(always)]
    fn report(&mut self, node: &Node, decision: impl FnOnce(Activity) -> Decision) {
        if let Some(task) = &node.activity {
            let log = &mut self.scope.services.log;
            log.push_with(self.scope.id, || EventKind::Decision(decision(*task)));
        }
    }

    // Kept out of `run_other`, so that the commonest tasks recurse on a small frame.
    #[inline(never)]
    fn run_rarer(&mut self, id: NodeId, fresh: bool) -> Status {
        let Node { op, at, .. } = &self.nodes[id];
        let at = *at;
        match op {
            Op::MoveTo(travel) => self.move_to(id, travel, fresh),
            Op::Chase(travel) => self.chase(id, travel, fresh),
            Op::Follow(path) => self.follow(id, path, fresh),
            Op::Patrol => self.patrol(id, fresh),
            Op::Wander(around) => self.wander(id, around, fresh),
            Op::Flee(around) => self.flee(id, around, fresh),
            Op::LookAround(span) => self.look_around(id, *span, fresh),
            Op::Face(face) => self.face(id, face, fresh),
            Op::Check(condition) => self.check(condition),
            Op::Set(changes) => self.set(changes),
            Op::Add(changes) => self.add(changes),
            Op::Noise(radius, category) => self.noise(*radius, *category),
            Op::Forget(actor) => self.forget(actor),
            Op::Query(ask) => self.ask(id, ask, fresh),
            Op::Call(invocation) => self.call(id, invocation, fresh),
            Op::Again(again) => self.again(at, again, fresh),
            Op::Invert(child) => self.invert(*child, fresh),
            Op::Optional(child) => self.optional(*child, fresh),
            Op::Timeout(child, span) => self.timeout(at, *child, *span, fresh),
            Op::Fallback(children) => self.fallback(at, children, fresh),
            Op::All(children) => self.together(at, children, false, fresh),
            Op::Race(children) => self.together(at, children, true, fresh),
            Op::Random(children) => self.random(at, children, fresh),
            Op::Utility(utility) => self.utility(at, utility, fresh),
            Op::Idle
            | Op::Wait(_)
            | Op::Guard(_)
            | Op::Sequence(_)
            | Op::Priority(_)
            | Op::Machine(_) => {
                unreachable!("`run` and `run_other` take these")
            }
        }
    }

    /// Stops a running task, and all in it first.
    fn cancel(&mut self, id: NodeId) {
        if self.scope.signals.has_unstarted && self.forget_unstarted(id).is_some() {
            return;
        }
        let node = &self.nodes[id];
        let mut from = 0;
        while let Some((place, child)) = active::next_child(node, self.words, from) {
            self.cancel(child);
            from = place + 1;
        }
        match &node.op {
            Op::Machine(machine) => self.abandon(node.at, machine),
            Op::Call(invocation) => self.hang_up(invocation),
            _ => {}
        }
        self.end(id, Outcome::Cancelled);
    }

    /// Lets go of what a task held, however it ended.
    #[inline(never)]
    fn end(&mut self, id: NodeId, outcome: Outcome) {
        let node = &self.nodes[id];
        match &node.op {
            Op::Guard(guard) => {
                if let Some((span, ready)) = guard.cooldown {
                    *self.lasting(ready) = self.after(span);
                }
            }
            Op::MoveTo(_)
            | Op::Chase(_)
            | Op::Follow(_)
            | Op::Patrol
            | Op::Wander(_)
            | Op::Flee(_) => {
                self.scope.release_body(id);
            }
            Op::LookAround(_) | Op::Face(_) => self.scope.release_gaze(id),
            Op::Query(_) => self.stop_asking(id),
            Op::Call(invocation) => self.close_call(id, invocation),
            _ => {}
        }
        if let Some(task) = node.activity {
            self.scope.emit(Decision::Ended(task, outcome));
        }
    }

    #[inline(always)]
    fn fail(&mut self, reason: Reason) -> Status {
        self.reason = reason;
        if reason.is_setback() {
            self.scope.agent.last_failure = Some(reason);
        }
        Status::Failed
    }

    #[inline(always)]
    fn wait(&mut self, at: usize, span: Span, fresh: bool) -> Status {
        if fresh {
            self.words[at] = self.after(span);
        }
        if self.has_come(self.words[at]) { Status::Done } else { Status::Running }
    }

    #[inline]
    fn now(&self) -> Tick {
        self.scope.services.now
    }

    /// The tick that is this long from now.
    #[inline]
    fn after(&self, span: Span) -> Tick {
        self.now().saturating_add(self.scope.program.ticks(span))
    }

    /// Whether it is that tick or later. If not, the brain will wake for it.
    #[inline]
    fn has_come(&self, tick: Tick) -> bool {
        let has_come = tick <= self.now();
        if !has_come {
            self.scope.alarm.wake_at(tick);
        }
        has_come
    }

    #[inline]
    fn lasting(&mut self, word: Lasting) -> &mut u64 {
        &mut self.words[self.scope.program.lasting(word)]
    }
}
