//! States and transitions.

use super::Reading;
use crate::Name;
use crate::brain::author::Reference;
use crate::brain::{Machine, State, Transition};
use crate::yaml::{Entry, Fields, Node, Reader};

pub(super) const STATE_KEYS: &[&str] =
    &["do", "states", "start", "transitions", "done", "failed", "final", "was"];
pub(super) const TRANSITION_KEYS: &[&str] =
    &["name", "from", "to", "when", "after", "cooldown", "restart"];

impl Reading<'_> {
    /// The machine whose `states`, `start` and `transitions` are among the fields.
    pub(super) fn machine(&mut self, r: &mut Reader<'_>, fields: &Fields) -> Option<Machine> {
        let errors = r.errors();
        let entries = r.named(fields.get("states")?);
        if entries.is_empty() && r.errors() > errors {
            return None;
        }
        let states = entries.iter().map(|(name, entry)| self.state(r, *name, entry)).collect();
        let start = fields.read(r, "start", |r, node| self.reference(r, node));
        let written = fields.get("transitions").map(|node| r.list(node)).unwrap_or_default();
        let transitions = written.iter().filter_map(|node| self.transition(r, node)).collect();
        Some(Machine { states, start, transitions })
    }

    fn state(&mut self, r: &mut Reader<'_>, name: Name, entry: &Entry) -> State {
        let state = State { origin: self.origin(&entry.key), ..State::new(name.as_str()) };
        let Some(fields) = r.fields(&entry.value, "a state", STATE_KEYS) else { return state };
        let task = if fields.has("states") {
            self.nested(r, &entry.key, |this, r| this.body(r, &fields))
        } else if fields.has("do") {
            self.body(r, &fields)
        } else {
            fields.refuse(r, &["start", "transitions"], "needs `states` beside it");
            None
        };
        let result =
            |r: &mut Reader<'_>, node: &Node| r.keyword(node, &[("done", true), ("failed", false)]);
        State {
            task,
            was: fields.read(r, "was", Reader::names).unwrap_or_default(),
            done: fields.read(r, "done", |r, node| self.reference(r, node)),
            failed: fields.read(r, "failed", |r, node| self.reference(r, node)),
            ends_done: fields.read(r, "final", result),
            ..state
        }
    }

    fn transition(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Transition> {
        let origin = self.origin(node);
        let fields = r.fields(node, "a transition", TRANSITION_KEYS)?;
        Some(Transition {
            name: fields.read(r, "name", Reader::name),
            from: fields.read(r, "from", |r, node| self.sources(r, node)).unwrap_or_default(),
            when: fields.read(r, "when", |r, node| self.condition(r, node)).unwrap_or_default(),
            after: fields.read(r, "after", Reader::time),
            cooldown: fields.read(r, "cooldown", Reader::time),
            restart: fields.read(r, "restart", Reader::flag).unwrap_or(false),
            to: fields.require(r, "to", |r, node| self.reference(r, node))?,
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
