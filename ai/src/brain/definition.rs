//! A checked brain, flattened for the executor.
//!
//! An agent's state is a short list of words. Each node owns a few at [`Node::at`], and children
//! that never run together share theirs, so the list grows with a tree's depth and not its size.
//! What outlives a run of its task, such as a cooldown, has a word to itself after those.

use std::any::Any;
use std::collections::BTreeSet;

use super::condition::{Condition, Expression, Term};
use super::plan::Plan;
use super::table::DecisionTable;
use super::tasks::{AnyLeaf, Wait};
use super::{Activity, Part, PartId};
use crate::expression::Subexpression;
use crate::query::Query;
use crate::scoring::Factor;
use crate::{Name, Time, Value};

/// A place among [`Definition::nodes`].
pub(super) type NodeId = usize;

/// A place among [`Definition::times`], which a runtime turns into ticks once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span(pub(super) usize);

/// A place among the words that outlive a run of their task.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lasting(pub(super) usize);

#[derive(Debug, Default)]
pub(super) struct Definition {
    pub(super) nodes: Vec<Node>,
    pub(super) root: NodeId,
    pub(super) times: Vec<Time>,
    /// How many words the running tasks can need at once.
    pub(super) running_words: usize,
    pub(super) lasting_words: usize,
    pub(super) machines: usize,
    /// For each `call`, the bytes of state that the game's task may keep with it.
    pub(super) calls: Vec<usize>,
    pub(super) most_arguments: usize,
    pub(super) has_top_machine: bool,
    pub(super) facts: Vec<(Name, Value)>,
    /// Each fact that has a `was`, and that old name.
    pub(super) renamed_facts: Vec<(Name, Name)>,
    /// Each fact that holds a word, with each of its words.
    pub(super) fact_words: Vec<(Name, Name)>,
    /// The facts of other actors that it reads, and the words that it compares them with.
    pub(super) sensed_facts: Vec<Name>,
    pub(super) sensed_words: Vec<(Name, Name)>,
    /// What it needs of a squad.
    pub(super) squad_facts: Vec<Name>,
    pub(super) tokens: Vec<Name>,
    pub(super) claims: bool,
    /// The tasks with whose end a claim ends.
    pub(super) claimants: BTreeSet<PartId>,
    /// Whether it reads `suspect`.
    pub(super) suspects: bool,
    /// The operand of each `reachable`.
    pub(super) reaches: Vec<Subexpression<Term>>,
    pub(super) senses: Vec<Name>,
    pub(super) queries: Vec<Search>,
    pub(super) targeting: Option<Targeting>,
    pub(super) parts: Vec<Part>,
    /// A hash of all that was written. A format 1 snapshot knows its brain by this, and reports a
    /// change if it differs, so a new key adds to it only where it is used.
    pub(super) fingerprint: u64,
}

impl Definition {
    pub(super) fn plans(&self) -> impl Iterator<Item = (&Node, &Plan)> {
        self.nodes.iter().filter_map(|node| match &node.op {
            Op::Plan(plan) => Some((node, &**plan)),
            _ => None,
        })
    }

    /// Each task and transition that has a cooldown.
    pub(super) fn cooldowns(&self) -> Vec<(PartId, (Span, Lasting))> {
        let of = |node: &Node| match &node.op {
            Op::Guard(guard) => vec![(guard.part, guard.cooldown)],
            Op::Machine(it) => it.transitions.iter().map(|it| (it.part, it.cooldown)).collect(),
            _ => Vec::new(),
        };
        self.nodes.iter().flat_map(of).filter_map(|(part, it)| Some((part, it?))).collect()
    }
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) op: Op,
    /// The first of its own words.
    pub(super) at: usize,
    /// What it reports its start and end as, if anything.
    pub(super) activity: Option<Activity>,
}

impl Node {
    pub(super) fn leaf(&self) -> Option<&dyn AnyLeaf> {
        match &self.op {
            Op::Wait(wait) => Some(wait),
            Op::Leaf(leaf) => Some(&**leaf),
            _ => None,
        }
    }

    /// Its leaf, if that is of this type.
    pub(super) fn leaf_of<T: AnyLeaf>(&self) -> Option<&T> {
        (self.leaf()? as &dyn Any).downcast_ref()
    }
}

/// What a node does. Those that keep anything have a struct in [`state`](super::state).
#[derive(Debug)]
#[repr(u8)]
pub(super) enum Op {
    Leaf(Box<dyn AnyLeaf>),
    Wait(Wait),

    /// `name`, `when`, `while`, `cooldown` and `holding`.
    Guard(Box<Guard>),
    /// `repeat` or `retry`.
    Again(Box<Again>),
    Invert(NodeId),
    Optional(NodeId),
    Timeout(NodeId, Span),

    Sequence(Box<[NodeId]>),
    Fallback(Box<[NodeId]>),
    Priority(Priority),
    /// These two have a word for each child, which says whether it is running.
    All(Box<[NodeId]>),
    Race(Box<[NodeId]>),
    Random(Box<[(NodeId, f64)]>),
    Utility(Box<Utility>),
    Machine(Box<Machine>),
    Plan(Box<Plan>),
}

/// A query that the brain runs.
#[derive(Debug)]
pub(super) struct Search {
    pub(super) name: Name,
    pub(super) query: Query,
}

#[derive(Debug)]
pub(super) struct Guard {
    pub(super) part: PartId,
    pub(super) child: NodeId,
    /// `when` and `while` together.
    pub(super) to_start: Condition,
    pub(super) to_keep: Option<Condition>,
    /// Its word holds the tick at which it may start again.
    pub(super) cooldown: Option<(Span, Lasting)>,
    pub(super) token: Option<Name>,
    pub(super) ends_claim: bool,
}

#[derive(Debug)]
pub(super) struct Priority {
    pub(super) children: Box<[NodeId]>,
    pub(super) table: Option<Box<DecisionTable>>,
}

#[derive(Debug)]
pub(super) struct Again {
    pub(super) child: NodeId,
    /// `repeat` goes again after done, and `retry` after failed.
    pub(super) after_done: bool,
    pub(super) passes: Option<u32>,
}

#[derive(Debug)]
pub(super) enum Scoring {
    Constant(f64),
    Factors(Vec<(Expression, Factor)>),
}

#[derive(Debug)]
pub(super) struct Utility {
    pub(super) part: PartId,
    pub(super) options: Vec<Choice>,
    /// Its word holds the tick after the one in which it last chose, or 0.
    pub(super) scored: Lasting,
    pub(super) inertia: f64,
    pub(super) every: Span,
}

#[derive(Debug)]
pub(super) struct Choice {
    pub(super) node: NodeId,
    pub(super) part: PartId,
    pub(super) scoring: Scoring,
    /// Its word holds the last score with every bit flipped, so that 0 is "never scored".
    pub(super) last_score: Lasting,
}

#[derive(Debug)]
pub(super) struct Targeting {
    pub(super) when: Condition,
    pub(super) scoring: Scoring,
    pub(super) inertia: f64,
    pub(super) every: Span,
    /// Its word holds the tick at which to choose next.
    pub(super) due: Lasting,
}

#[derive(Debug)]
pub(super) struct Machine {
    pub(super) states: Vec<State>,
    pub(super) start: usize,
    pub(super) transitions: Vec<Transition>,
    pub(super) top: bool,
    /// Its place among the brain's machines.
    pub(super) index: usize,
}

#[derive(Debug)]
pub(super) struct State {
    pub(super) name: Name,
    pub(super) part: PartId,
    pub(super) body: StateBody,
    pub(super) done: Option<usize>,
    pub(super) failed: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum StateBody {
    Task(NodeId),
    Final { done: bool },
}

#[derive(Debug)]
pub(super) struct Transition {
    pub(super) part: PartId,
    /// A bit for each state that it matches in.
    pub(super) from: u64,
    pub(super) to: usize,
    pub(super) when: Condition,
    pub(super) after: Option<Span>,
    /// Its word holds the tick at which it may fire again.
    pub(super) cooldown: Option<(Span, Lasting)>,
    pub(super) restart: bool,
}
