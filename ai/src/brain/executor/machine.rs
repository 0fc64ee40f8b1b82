//! State machines.

use super::{Executor, Status};
use crate::Tick;
use crate::brain::definition::{Machine, StateBody, Transition};
use crate::brain::state::{self, MachineState};
use crate::brain::{Cause, Decision, Entry, Reason};

/// How the current state's task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Running,
    /// It has ended, and the edge for that is yet to be taken, or there is none.
    Done,
    Failed,
}

/// Where a machine stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub(super) state: usize,
    pub(super) since: Tick,
    pub(super) phase: Phase,
}

impl Position {
    #[inline]
    pub(super) fn read(words: &[u64], at: usize) -> Self {
        let MachineState { state, since, phase } = state::read(words, at);
        let phase = match phase {
            0 => Phase::Running,
            1 => Phase::Done,
            _ => Phase::Failed,
        };
        Self { state: state.try_into().unwrap_or(usize::MAX), since, phase }
    }

    pub(super) fn write(self, words: &mut [u64], at: usize) {
        let (state, phase) = (self.state as u64, self.phase as u64);
        state::write(words, at, MachineState { state, since: self.since, phase });
    }

    pub(super) fn is_running(self) -> bool {
        self.phase == Phase::Running
    }
}

impl Executor<'_> {
    #[inline(never)]
    pub(super) fn machine(&mut self, at: usize, machine: &Machine, fresh: bool) -> Status {
        if fresh {
            self.scope.signals.keep_heard |= machine.top;
            return self.enter(at, machine, None, machine.start, Cause::Start);
        }
        let mut position = Position::read(self.words, at);
        let state = &machine.states[position.state];
        let task = match state.body {
            StateBody::Task(task) if position.is_running() => Some(task),
            _ => None,
        };
        let is_revisit = self.revisiting.is_some();
        if !is_revisit && let Some(transition) = self.fired(machine, position) {
            task.into_iter().for_each(|task| self.cancel(task));
            let cause = Cause::Transition(transition.part);
            return self.enter(at, machine, Some(position.state), transition.to, cause);
        }
        if let Some(task) = task {
            let status = self.run(task, false);
            position.phase = self.note(at, machine, status);
        }
        let (edge, cause) = match position.phase {
            Phase::Running => return Status::Running,
            _ if is_revisit && position.since == self.now() => return Status::Running,
            Phase::Done => (state.done, Cause::Done),
            Phase::Failed => {
                (state.failed, Cause::Failed(self.scope.agent.failures[machine.index]))
            }
        };
        edge.map_or(Status::Running, |to| self.enter(at, machine, Some(position.state), to, cause))
    }

    /// The transition that fires, unless none matches or the first that does holds.
    fn fired<'m>(&mut self, machine: &'m Machine, position: Position) -> Option<&'m Transition> {
        for transition in machine.transitions.iter().filter(|it| it.from >> position.state & 1 == 1)
        {
            let old_enough = |span| position.since.saturating_add(self.scope.program.ticks(span));
            if transition.after.is_some_and(|span| !self.has_come(old_enough(span)))
                || !self.scope.holds(&transition.when)
            {
                continue;
            }
            if transition.to == position.state && !transition.restart {
                return None;
            }
            if let Some((span, ready)) = transition.cooldown {
                let tick = *self.lasting(ready);
                if !self.has_come(tick) {
                    continue;
                }
                *self.lasting(ready) = self.after(span);
            }
            return Some(transition);
        }
        None
    }

    fn enter(
        &mut self,
        at: usize,
        machine: &Machine,
        from: Option<usize>,
        to: usize,
        cause: Cause,
    ) -> Status {
        let (top, state, now) = (machine.top, &machine.states[to], self.now());
        let from = from.map(|from| machine.states[from].name);
        if let Some(state) = from {
            self.scope.emit(Decision::Left { state, top });
        }
        let entry = Entry { state: state.name, from, part: Some(state.part), top, cause };
        self.scope.emit(Decision::Entered(entry));
        self.scope.agent.remember(now, entry);
        Position { state: to, since: now, phase: Phase::Running }.write(self.words, at);
        // The new state's transitions have not been read yet.
        self.scope.alarm.stay_awake();
        match state.body {
            StateBody::Task(task) => {
                let status = self.start(task);
                self.note(at, machine, status);
                Status::Running
            }
            StateBody::Final { done } => {
                self.scope.emit(Decision::Left { state: state.name, top });
                if done { Status::Done } else { self.fail(Reason::Final) }
            }
        }
    }

    /// Keeps how the state's task stands after a step.
    fn note(&mut self, at: usize, machine: &Machine, status: Status) -> Phase {
        let phase = match status {
            Status::Running => Phase::Running,
            Status::Done => Phase::Done,
            Status::Failed => {
                self.scope.agent.failures[machine.index] = self.reason;
                Phase::Failed
            }
        };
        Position { phase, ..Position::read(self.words, at) }.write(self.words, at);
        phase
    }

    /// Leaves the current state of a machine that is cancelled.
    pub(super) fn abandon(&mut self, at: usize, machine: &Machine) {
        let state = machine.states[Position::read(self.words, at).state].name;
        self.scope.emit(Decision::Left { state, top: machine.top });
        if machine.top {
            self.scope.agent.state = None;
        }
    }
}
