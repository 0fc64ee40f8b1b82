//! State machines.

use super::Compiler;
use super::tasks::Slot;
use crate::Name;
use crate::brain::author::{self, Reference, Task, given};
use crate::brain::definition::{Machine, Op, State, StateBody, Transition};
use crate::brain::state::{self, MachineState};
use crate::brain::tasks::{Idle, Leaf};
use crate::brain::{Activity, PartId, PartKind, Role};

const MAX_STATES: usize = 64;
const MAX_TRANSITIONS: usize = 256;
const WORDS: usize = state::words::<MachineState>();

impl<'a> Compiler<'a> {
    /// The op, and the first word that nothing in it uses.
    pub(super) fn machine(
        &mut self,
        task: &Task,
        written: &'a author::Machine,
        part: PartId,
        slot: Slot,
    ) -> (Op, usize) {
        if !self.has_fit_size(task, written) {
            return (Idle.into_op(), slot.at());
        }
        let faults = self.faults.len();
        let names: Vec<_> = written.states.iter().map(|state| state.name).collect();
        let index = self.definition.machines;
        self.definition.machines += 1;
        self.definition.has_top_machine |= slot.top;
        let mut end = slot.at() + WORDS;
        let states = written.states.iter().enumerate().map(|(place, state)| {
            if names[..place].contains(&state.name) {
                self.error(state.origin, format!("the state `{}` is repeated", state.name));
            }
            let (state, own_end) = self.state(state, &names, part, slot);
            end = end.max(own_end);
            state
        });
        let states = states.collect();
        let start = self.edge(written.start, &names).unwrap_or(0);
        let transitions = written.transitions.iter().map(|it| self.transition(it, &names, part));
        let transitions = transitions.collect();
        let machine = Machine { states, start, transitions, top: slot.top, index };
        // Where a name was wrong, a warning would only be an echo of that error.
        if self.faults[faults..].iter().all(|fault| fault.is_warning) {
            self.warn_of_dead_parts(written, &machine);
        }
        (Op::Machine(Box::new(machine)), end)
    }

    fn has_fit_size(&mut self, task: &Task, machine: &author::Machine) -> bool {
        let (states, transitions) = (machine.states.len(), machine.transitions.len());
        let message = if states == 0 {
            "a machine needs at least one state".to_owned()
        } else if states > MAX_STATES {
            format!("the machine has {states} states; the limit is {MAX_STATES}")
        } else if transitions > MAX_TRANSITIONS {
            format!("the machine has {transitions} transitions; the limit is {MAX_TRANSITIONS}")
        } else {
            return true;
        };
        self.error(task.origin, message);
        false
    }

    fn edge(&mut self, to: Option<Reference>, names: &[Name]) -> Option<usize> {
        self.note(to.map(|to| to.name));
        self.find(to?, "state", names)
    }

    fn state(
        &mut self,
        state: &'a author::State,
        names: &[Name],
        machine: PartId,
        slot: Slot,
    ) -> (State, usize) {
        let outer = std::mem::take(&mut self.settings);
        let [done, failed] = [state.done, state.failed].map(|edge| edge.map(|to| to.name));
        let kind = PartKind::State { top: slot.top, done, failed };
        let part = self.part(kind, Some(state.name), Some(machine), state.origin);
        let inside = slot.inside(part, WORDS);
        self.note(state.ends_done);
        if state.ends_done.is_some() && (state.task.is_some() || done.or(failed).is_some()) {
            let message =
                "a `final` state ends its machine at once, so it has no task and no edges";
            self.error(state.origin, message).help =
                Some("do that in a state before it, with `done` leading here".to_owned());
        }
        let (body, end) = match (state.ends_done, &state.task) {
            (Some(done), _) => (StateBody::Final { done }, inside.at()),
            (None, Some(task)) => {
                let built = self.task(task, inside);
                (StateBody::Task(built.node), built.end)
            }
            (None, None) => {
                let idle = Activity { name: "idle".into(), role: Role::Leaf, part: Some(part) };
                (StateBody::Task(self.node(Idle.into_op(), 0, Some(idle))), inside.at())
            }
        };
        let (done, failed) = (self.edge(state.done, names), self.edge(state.failed, names));
        let is_final = state.ends_done.is_some();
        let keys =
            given([("final", is_final), ("done", done.is_some()), ("failed", failed.is_some())]);
        self.describe(part, outer, keys, &state.was);
        (State { name: state.name, part, body, done, failed }, end)
    }

    fn transition(
        &mut self,
        written: &author::Transition,
        names: &[Name],
        machine: PartId,
    ) -> Transition {
        let author::Transition { name, to, after, cooldown, restart, origin, .. } = *written;
        let outer = std::mem::take(&mut self.settings);
        // `from: any` spells out the default, unless a state has that name.
        let is_any = |state: &Reference| state.name == "any" && !names.contains(&state.name);
        let sources = if written.from.iter().any(is_any) { &[] } else { written.from.as_slice() };
        let from = sources.iter().map(|state| state.name).collect();
        let kind = PartKind::Transition { from, to: to.name, after, restart };
        let part = self.part(kind, name, Some(machine), origin);
        self.note((restart, after, cooldown));
        let from = sources.iter().filter_map(|state| self.edge(Some(*state), names));
        let from = from.fold(0, |bits, state| bits | 1 << state);
        let when = self.condition(&written.when);
        self.definition.parts[part.index()].condition = when.text();
        let transition = Transition {
            part,
            from: if sources.is_empty() { u64::MAX } else { from },
            to: self.edge(Some(to), names).unwrap_or(0),
            when,
            after: after.map(|time| self.span(time)),
            cooldown: self.cooldown(cooldown),
            restart,
        };
        let keys = given([("cooldown", cooldown.is_some())]);
        self.describe(part, outer, keys, &[]).subject = to.name.to_string();
        transition
    }
}
