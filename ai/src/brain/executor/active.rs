//! Which tasks are running, read from an instance's words.

use super::machine::Position;
use super::{Agent, BrainInstance};
use crate::Name;
use crate::brain::PartId;
use crate::brain::definition::{Choice, Node, NodeId, Op, StateBody};
use crate::brain::state::{Passes, PlanState, PriorityState, RunningChild, UtilityState, read};

/// A running task's first running child whose place among them is at least `from`, with that place.
#[inline]
pub(super) fn next_child(node: &Node, words: &[u64], from: usize) -> Option<(usize, NodeId)> {
    match &node.op {
        Op::All(children) | Op::Race(children) => {
            let place = (from..children.len()).find(|place| words[node.at + place] != 0)?;
            Some((place, children[place]))
        }
        _ if from > 0 => None,
        _ => Some((0, only_child(node, words)??)),
    }
}

/// The child that runs, if one does. It is `None` where the state names no child that the task has.
#[inline]
fn only_child(&Node { ref op, at, .. }: &Node, words: &[u64]) -> Option<Option<NodeId>> {
    Some(Some(match op {
        Op::Guard(guard) => guard.child,
        Op::Again(again) if read::<Passes>(words, at).is_between == 0 => again.child,
        Op::Invert(child) | Op::Optional(child) | Op::Timeout(child, _) => *child,
        Op::Sequence(children) | Op::Fallback(children) => {
            *children.get(RunningChild::get(words, at))?
        }
        Op::Priority(it) => *it.children.get(read::<PriorityState>(words, at).child as usize)?,
        Op::Random(children) => children.get(RunningChild::get(words, at))?.0,
        Op::Utility(it) => it.options.get(read::<UtilityState>(words, at).option as usize)?.node,
        Op::Plan(plan) if read::<PlanState>(words, at).is_acting != 0 => {
            plan.actions.get(usize::from(*read::<PlanState>(words, at).ahead().first()?))?.node
        }
        Op::Machine(machine) => {
            let position = Position::read(words, at);
            match machine.states.get(position.state)?.body {
                StateBody::Task(task) if position.is_running() => task,
                _ => return Some(None),
            }
        }
        _ => return Some(None),
    }))
}

pub(super) fn children(node: &Node, words: &[u64]) -> impl Iterator<Item = NodeId> {
    let first = next_child(node, words, 0);
    std::iter::successors(first, move |(place, _)| next_child(node, words, place + 1))
        .map(|(_, child)| child)
}

/// Whether `inner` is the running task `id`, or is running inside it.
pub(super) fn leads_to(nodes: &[Node], id: NodeId, words: &[u64], inner: NodeId) -> bool {
    id == inner || children(&nodes[id], words).any(|child| leads_to(nodes, child, words, inner))
}

/// Whether each running task's words name a child that it has. A snapshot's might not.
pub(super) fn is_sound(nodes: &[Node], id: NodeId, words: &[u64], agent: &Agent) -> bool {
    if agent.unstarted(id).is_some() {
        return true;
    }
    let node = &nodes[id];
    only_child(node, words).is_some()
        && children(node, words).all(|child| is_sound(nodes, child, words, agent))
}

impl BrainInstance {
    /// Visits the running tasks, each before those inside it.
    pub(super) fn visit_running<'m>(&'m self, agent: &Agent, visit: &mut impl FnMut(&'m Node)) {
        if self.signals.running {
            self.visit_from(self.program.definition().root, agent, visit);
        }
    }

    fn visit_from<'m>(&'m self, id: NodeId, agent: &Agent, visit: &mut impl FnMut(&'m Node)) {
        if agent.unstarted(id).is_some() {
            return;
        }
        let node = &self.program.definition().nodes[id];
        visit(node);
        children(node, &self.words).for_each(|child| self.visit_from(child, agent, visit));
    }

    /// Whether a current state or a running task goes by the name.
    pub(crate) fn is_active(&self, agent: &Agent, name: Name) -> bool {
        let mut found = false;
        self.visit_running(agent, &mut |node| {
            found |= node.activity.is_some_and(|activity| activity.is(name));
            if let Op::Machine(machine) = &node.op {
                found |= machine.states[Position::read(&self.words, node.at).state].name == name;
            }
        });
        found
    }

    /// The current states and running tasks, each before those inside it.
    pub(crate) fn active_parts(&self, agent: &Agent) -> Vec<PartId> {
        let mut parts = Vec::new();
        self.visit_running(agent, &mut |node| {
            parts.extend(node.activity.and_then(|activity| activity.part));
            if let Op::Machine(machine) = &node.op {
                parts.push(machine.states[Position::read(&self.words, node.at).state].part);
            }
        });
        parts.dedup();
        parts
    }

    /// The latest score of any utility option that goes by the name.
    pub(crate) fn score(&self, name: Name) -> Option<f64> {
        let definition = self.program.definition();
        let scores = definition.nodes.iter().filter_map(|node| {
            let Op::Utility(utility) = &node.op else { return None };
            let goes_by =
                |it: &&Choice| definition.parts[it.part.index()].names().any(|it| it == name);
            let score = self.last_score(utility.options.iter().find(goes_by)?)?;
            Some((self.words[self.program.lasting(utility.scored)], score))
        });
        scores.min_by_key(|&(tick, _)| std::cmp::Reverse(tick)).map(|(_, score)| score)
    }

    pub(super) fn last_score(&self, option: &Choice) -> Option<f64> {
        let word = self.words[self.program.lasting(option.last_score)];
        (word != 0).then(|| f64::from_bits(!word))
    }
}
