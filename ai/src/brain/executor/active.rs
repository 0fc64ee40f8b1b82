//! Which tasks are running, read from a mind's words.

use super::machine::Position;
use super::{Agent, Mind, priority};
use crate::Name;
use crate::brain::PartId;
use crate::brain::definition::{Body, Choice, Node, NodeId, Op};

/// A running task's first running child whose place among them is at least `from`, with that place.
#[inline]
pub(super) fn next_child(node: &Node, words: &[u64], from: usize) -> Option<(usize, NodeId)> {
    let current = || words[node.at] as usize;
    let only = match &node.op {
        Op::All(children) | Op::Race(children) => {
            let place = (from..children.len()).find(|place| words[node.at + place] != 0)?;
            return Some((place, children[place]));
        }
        _ if from > 0 => return None,
        Op::Guard(guard) => guard.child,
        Op::Again(again) if words[node.at + 1] == 0 => again.child,
        Op::Invert(child) | Op::Optional(child) | Op::Timeout(child, _) => *child,
        Op::Sequence(children) | Op::Fallback(children) => children[current()],
        Op::Priority(it) => it.children[priority::current(words[node.at])],
        Op::Random(children) => children[current()].0,
        Op::Utility(utility) => utility.options[current()].node,
        Op::Machine(machine) => match machine.states[current()].body {
            Body::Task(task) if Position::read(words, node.at).is_running() => task,
            _ => return None,
        },
        _ => return None,
    };
    Some((0, only))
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
    let among = |choices: usize| words[node.at] < choices as u64;
    let is_in_range = match &node.op {
        Op::Sequence(children) | Op::Fallback(children) => among(children.len()),
        Op::Priority(it) => priority::current(words[node.at]) < it.children.len(),
        Op::Random(children) => among(children.len()),
        Op::Utility(utility) => among(utility.options.len()),
        Op::Machine(machine) => among(machine.states.len()),
        _ => true,
    };
    is_in_range && children(node, words).all(|child| is_sound(nodes, child, words, agent))
}

impl Mind {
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
                found |= machine.states[self.words[node.at] as usize].name == name;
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
                parts.push(machine.states[self.words[node.at] as usize].part);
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
