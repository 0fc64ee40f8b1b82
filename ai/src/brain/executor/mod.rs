//! Runs a brain for one agent.
//!
//! A decision walks down from the top task through those that are running. Whatever it reads on
//! the way, a fact, a percept or a deadline, is noted on its [`Alarm`], and the brain then sleeps
//! until one of those changes. So a step must note all that could make the next one differ.

mod active;
mod agent;
mod alarm;
mod call;
mod choosing;
mod composites;
pub mod explain;
mod facts;
mod host;
mod instance;
mod kept;
mod knowledge;
mod machine;
mod modifiers;
mod moving;
mod named;
mod outlook;
mod passing;
mod planning;
mod priority;
mod reaches;
mod sensed;
mod squads;
mod targeting;
mod turning;
mod unstarted;

pub(crate) use super::plan::Planning;
pub(crate) use agent::{Agent, Driver};
pub(crate) use alarm::{Alarm, WakeOn};
pub(super) use call::CallState;
pub(crate) use call::RouteCall;
pub(crate) use facts::{Facts, Flags, unless_gone};
pub use host::{Call, Host, Phase, Reply};
pub(crate) use instance::{BrainInstance, Program, SavedInstance};
pub(super) use knowledge::Supposition;
pub(crate) use named::Revival;
pub(super) use named::{Describer, Reviving};
pub(super) use planning::digest;
pub(crate) use squads::{Band, Squads};
pub(super) use turning::Gaze;

use super::condition::Expression;
use super::definition::{Lasting, Node, NodeId, Op, Span};
use super::tasks::AnyLeaf;
use super::{Activity, Decision, Outcome, Reason};
use crate::base::Bounded;
use crate::event::{EventKind, Log};
use crate::geometry::Screens;
use crate::navigation::Navigation;
use crate::perception::Perception;
use crate::query::Queries;
use crate::{ActorId, Meter, Name, Rate, Tick, Value, Vec3};
use instance::Signals;

/// All that brains share.
pub(crate) struct Services {
    pub(crate) now: Tick,
    pub(crate) rate: Rate,
    pub(crate) meter: Meter,
    pub(crate) perception: Perception,
    pub(crate) navigation: Navigation,
    pub(crate) queries: Queries,
    pub(crate) squads: Squads,
    pub(crate) planning: Planning,
    pub(crate) screens: Screens,
    pub(crate) log: Log,
    /// Answers that came for a call that had already ended.
    pub(crate) dropped: u64,
    /// Scratch space for the call that is being made.
    pub(crate) arguments: Bounded<(Name, Value)>,
}

/// Where a task stands after a step. The reason for a failure is in [`Executor::reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) enum Status {
    Running,
    Done,
    Failed,
}

/// One agent in one decision: all that a task can read or change, but for the tasks' own words.
pub(super) struct Scope<'a> {
    pub(super) id: ActorId,
    pub(super) program: &'a Program,
    pub(super) signals: &'a mut Signals,
    pub(super) agent: &'a mut Agent,
    pub(super) services: &'a mut Services,
    pub(super) alarm: &'a Alarm,
}

impl Scope<'_> {
    #[inline(always)]
    pub(super) fn emit(&mut self, decision: Decision) {
        self.services.log.push(self.id, EventKind::Decision(decision));
    }

    pub(super) fn reborrow(&mut self) -> Scope<'_> {
        let Self { id, program, signals, agent, services, alarm } = self;
        Scope { id: *id, program, signals, agent, services, alarm }
    }
}

pub(super) struct Executor<'a> {
    pub(super) scope: Scope<'a>,
    nodes: &'a [Node],
    pub(super) words: &'a mut [u64],
    pub(super) host: &'a mut dyn Host,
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
                self.pass_by(id);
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
    /// Three callers look for the task that they most often have, and step that one in place.
    fn run(&mut self, id: NodeId, fresh: bool) -> Status {
        let Node { op, at, .. } = &self.nodes[id];
        let at = *at;
        self.run_by(id, fresh, |it| match op {
            Op::Leaf(leaf) => leaf.step(it, id, at, fresh),
            Op::Wait(wait) => wait.step(it, id, at, fresh),
            Op::Guard(guard) => it.guard(guard, fresh),
            Op::Again(again) => it.again(at, again, fresh),
            Op::Invert(child) => it.invert(*child, fresh),
            Op::Optional(child) => it.optional(*child, fresh),
            Op::Timeout(child, span) => it.timeout(at, *child, *span, fresh),
            Op::Sequence(children) => it.sequence(at, children, fresh),
            Op::Fallback(children) => it.fallback(at, children, fresh),
            Op::Priority(priority) => it.priority(at, priority, fresh),
            Op::All(children) => it.together(at, children, false, fresh),
            Op::Race(children) => it.together(at, children, true, fresh),
            Op::Random(children) => it.random(at, children, fresh),
            Op::Utility(utility) => it.utility(at, utility, fresh),
            Op::Machine(machine) => it.machine(at, machine, fresh),
            Op::Plan(plan) => it.plan(id, plan, fresh),
        })
    }

    /// Does what every task's `step` needs done round it: reports its start, and ends it.
    #[inline(always)]
    fn run_by(
        &mut self,
        id: NodeId,
        fresh: bool,
        step: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        let node = &self.nodes[id];
        let holds_nothing = matches!(node.op, Op::Wait(_) | Op::Sequence(_) | Op::Priority(_));
        if fresh {
            self.report(node, Decision::Started);
        } else if self.scope.signals.has_unstarted
            && let Some(status) = self.start_unstarted(id)
        {
            return status;
        }
        let status = step(self);
        match status {
            Status::Running => {}
            Status::Done if holds_nothing => {
                self.report(node, |task| Decision::Ended(task, Outcome::Done));
            }
            Status::Done => self.end(id, Outcome::Done),
            Status::Failed if holds_nothing && matches!(self.reason, Reason::NoOption) => {
                if matches!(node.op, Op::Priority(_)) {
                    self.pass_by(id);
                }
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
        if let Op::Machine(machine) = &node.op {
            self.abandon(node.at, machine);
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
                let Scope { id, agent, services, .. } = &mut self.scope;
                guard.token.into_iter().for_each(|token| services.squads.give_back(*id, token));
                if guard.ends_claim && agent.claimant == Some(guard.part) {
                    services.queries.release(*id);
                }
            }
            Op::Utility(_) if outcome == Outcome::Failed(Reason::NoOption) => self.pass_by(id),
            Op::Plan(_) => self.scope.services.planning.leave(self.scope.id, Some(id)),
            Op::Leaf(leaf) => {
                self.scope.release_body(id);
                self.scope.release_gaze(id);
                leaf.end(self, id, outcome == Outcome::Cancelled);
            }
            _ => {}
        }
        if let Some(task) = node.activity {
            self.scope.emit(Decision::Ended(task, outcome));
        }
    }

    #[inline(always)]
    pub(super) fn fail(&mut self, reason: Reason) -> Status {
        self.reason = reason;
        if reason.is_setback() {
            self.scope.agent.last_failure = Some(reason);
        }
        Status::Failed
    }

    pub(super) fn point(&self, point: &Expression) -> Option<Vec3> {
        point.root().point(&self.scope.knowledge())
    }

    #[inline]
    pub(super) fn now(&self) -> Tick {
        self.scope.services.now
    }

    /// The tick that is this long from now.
    #[inline]
    pub(super) fn after(&self, span: Span) -> Tick {
        self.now().saturating_add(self.scope.program.ticks(span))
    }

    /// Whether it is that tick or later. If not, the brain will wake for it.
    #[inline]
    pub(super) fn has_come(&self, tick: Tick) -> bool {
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
