//! States and transitions.

use super::tasks::ANY_TASK;
use super::{RENAMED, Reading};
use crate::brain::author::Reference;
use crate::brain::{Machine, State, Transition};
use crate::yaml::keys::*;
use crate::yaml::{Fields, MapEntry, Node, Reader};
use crate::{Name, Time};

keys! {
    pub(super) MACHINE {
        states = named(STATE), "A machine's states, by name.";
        start = TEXT, "The state that it starts in (the first).";
        transitions = list(TRANSITION), "Tried in order in each tick. The first that matches wins.";
    }
    pub STATE("state", "a state") {
        r#do = ANY_TASK, "The state's task (`idle`).";
        ..MACHINE;
        done = TEXT, "The state to go to when the task is done." => DropEdge;
        failed = TEXT, "The state to go to when the task fails." => DropEdge;
        r#final: bool = keywords(&[("done", true), ("failed", false)]), "Ends the machine with this result.";
        ..RENAMED;
    }
    pub TRANSITION("transition", "a transition") {
        name: Name = NAME, "What traces call it.";
        from = list(TEXT), "The states that it leaves (any).";
        to = TEXT, "The state that it enters. In that state it holds, and later transitions are not tried.";
        when = CONDITION, "What must hold.";
        after: Time = TIME, "How old the state must be.";
        cooldown: Time = TIME, "How long after firing it can't fire again.";
        restart: bool = FLAG, or false, "Whether it fires in its own `to` state too ({})." => DropFlag;
    }
}

/// Reports the keys of a machine, in a map that has no `states`.
pub(super) fn refuse_parts(r: &mut Reader<'_>, fields: &Fields) {
    fields.refuse(r, &[MACHINE.start, MACHINE.transitions], "needs `states` beside it");
}

impl Reading<'_> {
    /// The machine whose `states`, `start` and `transitions` are among the fields.
    pub(super) fn machine(&mut self, r: &mut Reader<'_>, fields: &Fields) -> Option<Machine> {
        let errors = r.errors();
        let entries = r.named(fields.get(MACHINE.states)?);
        if entries.is_empty() && r.errors() > errors {
            return None;
        }
        let states = entries.iter().map(|(name, entry)| self.state(r, *name, entry)).collect();
        let start = fields.read(r, MACHINE.start, |r, node| self.reference(r, node));
        let written = fields.get(MACHINE.transitions).map(|node| r.list(node)).unwrap_or_default();
        let transitions = written.iter().filter_map(|node| self.transition(r, node)).collect();
        Some(Machine { states, start, transitions })
    }

    fn state(&mut self, r: &mut Reader<'_>, name: Name, entry: &MapEntry) -> State {
        let state = State { origin: self.origin(&entry.key), ..State::new(name.as_str()) };
        let Some(fields) = STATE.fields(r, &entry.value) else { return state };
        let task = if fields.has(MACHINE.states) {
            self.nested(r, &entry.key, |this, r| this.body(r, &fields))
        } else if fields.has(STATE.r#do) {
            self.body(r, &fields)
        } else {
            refuse_parts(r, &fields);
            None
        };
        State {
            task,
            was: RENAMED.was.read(r, &fields).unwrap_or_default(),
            done: fields.read(r, STATE.done, |r, node| self.reference(r, node)),
            failed: fields.read(r, STATE.failed, |r, node| self.reference(r, node)),
            ends_done: STATE.r#final.read(r, &fields),
            ..state
        }
    }

    fn transition(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Transition> {
        let origin = self.origin(node);
        let fields = TRANSITION.fields(r, node)?;
        Some(Transition {
            name: TRANSITION.name.read(r, &fields),
            from: fields
                .read(r, TRANSITION.from, |r, node| self.sources(r, node))
                .unwrap_or_default(),
            when: fields
                .read(r, TRANSITION.when, |r, node| self.condition(r, node))
                .unwrap_or_default(),
            after: TRANSITION.after.read(r, &fields),
            cooldown: TRANSITION.cooldown.read(r, &fields),
            restart: TRANSITION.restart.read(r, &fields),
            to: fields.require(r, TRANSITION.to, |r, node| self.reference(r, node))?,
            origin,
        })
    }

    /// An empty list would be read as every state, which is the opposite of what it says.
    fn sources(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Vec<Reference>> {
        let states = r.each(node, |r, state| self.reference(r, state))?;
        if states.is_empty() {
            r.expected(node, "a state, or a list of states")
        } else {
            Some(states)
        }
    }
}
