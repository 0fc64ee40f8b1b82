//! The `call` task.

use serde::{Deserialize, Serialize};

use super::{Agent, Call, Executor, Reply, Status, Watch};
use crate::brain::definition::{Invocation, NodeId};
use crate::brain::{CallId, Decision, Reason};
use crate::expression::Type;
use crate::{Name, Value};

/// A call that is running.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct CallState {
    pub(super) serial: u64,
    /// The host's latest word on it.
    pub(super) reply: Reply,
    /// The state that the game's task says it is in.
    pub(super) reported: Option<Name>,
}

impl Agent {
    /// Keeps an answer for the brain's next decision, and says whether a call was waiting for it.
    pub(crate) fn answer(&mut self, call: CallId, reply: Reply) -> bool {
        let mut running = self.calls.iter_mut().flatten();
        let waiting = running.find(|it| it.serial == call.serial && !it.reply.is_an_end());
        waiting.map(|waiting| waiting.reply = reply).is_some()
    }

    /// Each call that runs, by its place among the brain's, with its serial.
    pub(crate) fn open_calls(&self) -> impl Iterator<Item = (usize, u64)> {
        self.calls
            .iter()
            .enumerate()
            .filter_map(|(index, call)| Some((index, call.as_ref()?.serial)))
    }

    /// Whether one of its game tasks says that it is in this state.
    pub(crate) fn reports(&self, state: Name) -> bool {
        self.calls.iter().flatten().any(|call| call.reported == Some(state))
    }
}

impl Executor<'_> {
    pub(super) fn call(&mut self, id: NodeId, invocation: &Invocation, fresh: bool) -> Status {
        if fresh {
            if !invocation.needs.iter().all(|need| self.scope.agent.can.contains(need)) {
                return self.fail(Reason::NotCapable);
            }
            self.dial(invocation);
        }
        let Some(state) = self.scope.agent.calls[invocation.index] else { return Status::Running };
        let mut reply = state.reply;
        if reply == Reply::Running {
            self.read_arguments(invocation);
            let call = CallId { actor: self.scope.id, serial: state.serial };
            let call = &mut Call::new(self.scope.reborrow(), call, id, invocation);
            reply = if fresh { self.host.start(call) } else { self.host.step(call) };
            self.scope.agent.calls[invocation.index].iter_mut().for_each(|it| it.reply = reply);
        }
        match reply {
            Reply::Done => return Status::Done,
            Reply::Failed(reason) => return self.fail(Reason::Game(reason)),
            Reply::Later => self.scope.alarm.watch(Watch::ANSWER),
            Reply::Running => self.scope.alarm.stay_awake(),
        }
        Status::Running
    }

    fn dial(&mut self, invocation: &Invocation) {
        let agent = &mut *self.scope.agent;
        let serial = agent.calls_made;
        agent.calls_made = serial.wrapping_add(1);
        agent.kept[invocation.index].clear();
        agent.calls[invocation.index] =
            Some(CallState { serial, reply: Reply::Running, reported: None });
        let call = CallId { actor: self.scope.id, serial };
        self.scope.emit(Decision::Called { task: invocation.task, call });
    }

    fn read_arguments(&mut self, invocation: &Invocation) {
        self.scope.services.arguments.clear();
        for (name, kind, expression) in &invocation.arguments {
            let knowledge = self.scope.knowledge();
            let value = match (kind, expression.evaluate(&knowledge)) {
                (Type::Point, value) => Value::from(knowledge.point_of(value)),
                (_, time @ Value::Time(_)) => time.to_number(self.scope.services.rate).into(),
                (_, value) => value,
            };
            let had_room = self.scope.services.arguments.push((*name, value));
            debug_assert!(had_room, "room was made when the brain was added");
        }
    }

    /// Tells the host that a call is cancelled. One that it has just answered is over for it.
    pub(super) fn hang_up(&mut self, invocation: &Invocation) {
        let Some(state) = self.scope.agent.calls[invocation.index] else { return };
        if state.reply.is_an_end() {
            self.scope.services.dropped += 1;
        } else {
            self.host
                .cancel(CallId { actor: self.scope.id, serial: state.serial }, invocation.task);
        }
    }

    pub(super) fn close_call(&mut self, id: NodeId, invocation: &Invocation) {
        self.scope.release_body(id);
        self.scope.release_gaze(id);
        let call = self.scope.agent.calls[invocation.index].take();
        if let Some(state) = call.and_then(|call| call.reported) {
            let top = !self.scope.program.definition().has_top_machine;
            self.scope.emit(Decision::Left { state, top });
            self.scope.agent.state.take_if(|(current, _)| top && *current == state);
        }
    }
}
