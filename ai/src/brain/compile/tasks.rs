//! Tasks: their modifiers, their children, and the words of state that each gets.

use super::Compiler;
use crate::Name;
use crate::brain::author::{self, Task, TaskKind, WrittenLeaf};
use crate::brain::definition::{
    Again, Choice, Guard, Node, NodeId, Op, Priority, Scoring, Utility,
};
use crate::brain::state::{Deadline, Passes, PriorityState, RunningChild, UtilityState, words};
use crate::brain::table::DecisionTable;
use crate::brain::tasks::{AnyLeaf, Idle, Leaf};
use crate::brain::{Activity, PartId, PartKind, Role};

const MAX_DEPTH: usize = 64;
pub(in crate::brain) const MAX_TASKS: usize = 65_536;
pub(in crate::brain) const TOO_MANY_TASKS: &str =
    "the brain has more tasks, states and transitions than the limit of 65,536";

/// Where a task stands in its brain.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The first word that nothing above it uses.
    at: usize,
    depth: usize,
    parent: Option<PartId>,
    /// Whether nothing but modifiers stands above it.
    pub(super) top: bool,
    /// What its parent chooses it by.
    pub(super) chosen_by: Option<&'static str>,
}

impl Slot {
    pub(super) const ROOT: Self =
        Self { at: 0, depth: 1, parent: None, top: true, chosen_by: None };

    /// The slot of a child, under a parent that takes this many words for itself.
    pub(super) fn inside(self, parent: PartId, words: usize) -> Self {
        let (at, depth) = (self.at + words, self.depth + 1);
        Self { at, depth, parent: Some(parent), top: false, chosen_by: None }
    }

    pub(super) fn at(self) -> usize {
        self.at
    }
}

/// A compiled task.
#[derive(Clone, Copy)]
pub(super) struct Built {
    pub(super) node: NodeId,
    pub(super) part: PartId,
    /// The first word that nothing in it uses.
    pub(super) end: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn task(&mut self, task: &'a Task, slot: Slot) -> Built {
        let modifiers = &task.modifiers;
        let (word, outer) = (task.kind.word(), std::mem::take(&mut self.settings));
        self.note((word, modifiers.repeat, modifiers.retry, modifiers.invert, modifiers.optional));
        self.note((modifiers.when.len(), modifiers.cooldown, modifiers.timeout));
        let calls = task.kind.leaf().and_then(|leaf| leaf.calls);
        let scored = slot.chosen_by == Some("score");
        let kind = PartKind::Task { kind: word.into(), calls, scored };
        let part = self.part(kind, modifiers.name, slot.parent, task.origin);
        self.check_modifiers(task, slot);

        let passes = words::<Passes>() * usize::from(modifiers.repeat.is_some());
        let tries = words::<Passes>() * usize::from(modifiers.retry.is_some());
        let own = passes + tries + words::<Deadline>() * usize::from(modifiers.timeout.is_some());
        let inner = self.unmodified(task, part, Slot { at: slot.at + own, ..slot });
        let mut node = inner.node;
        if let Some(time) = modifiers.timeout {
            let op = Op::Timeout(node, self.span(time));
            node = self.node(op, slot.at + passes + tries, None);
        }
        if modifiers.optional {
            node = self.node(Op::Optional(node), slot.at, None);
        }
        if modifiers.invert {
            node = self.node(Op::Invert(node), slot.at, None);
        }
        if let Some(tries) = modifiers.retry {
            let again = Again { child: node, after_done: false, passes: Some(tries) };
            node = self.node(Op::Again(Box::new(again)), slot.at + passes, None);
        }
        if let Some(passes) = modifiers.repeat {
            let again = Again { child: node, after_done: true, passes };
            node = self.node(Op::Again(Box::new(again)), slot.at, None);
        }
        let node = self.guard(task, part, node);
        let described = self.describe(part, outer, modifiers.keys(), &modifiers.was);
        described.subject = task.kind.leaf().map_or(String::new(), |leaf| leaf.subject.clone());
        described.nodes = inner.node..node + 1;
        Built { node, part, end: inner.end }
    }

    fn check_modifiers(&mut self, task: &Task, slot: Slot) {
        let modifiers = &task.modifiers;
        for (key, count) in [("repeat", modifiers.repeat.flatten()), ("retry", modifiers.retry)] {
            if count == Some(0) {
                self.error(task.origin, format!("`{key}` must be 1 or more"));
            }
        }
        if modifiers.name.is_none() && !modifiers.was.is_empty() {
            self.error(task.origin, "`was` gives the old name of a task that has a `name`");
        }
        let choices = [
            ("weight", modifiers.weight.is_some(), "weight", "a child of `random`"),
            ("score", modifiers.score.is_some(), "score", "an option of `utility`"),
            ("requires", !modifiers.requires.is_empty(), "cost", "an action of `plan`"),
            ("gives", !modifiers.gives.is_empty(), "cost", "an action of `plan`"),
            ("cost", modifiers.cost.is_some(), "cost", "an action of `plan`"),
        ];
        for (key, given, chosen_by, place) in choices {
            if given && slot.chosen_by != Some(chosen_by) {
                self.error(task.origin, format!("only {place} can have a `{key}`"));
            }
        }
    }

    fn guard(&mut self, task: &Task, part: PartId, child: NodeId) -> NodeId {
        let author::Modifiers { name, when, only_while, cooldown, holding, .. } = &task.modifiers;
        let ends_claim = self.definition.claimants.contains(&part);
        let is_free = when.is_empty() && only_while.is_empty() && cooldown.is_none();
        if name.is_none() && is_free && holding.is_none() && !ends_claim {
            return child;
        }
        let token = holding.map(|token| self.token(token));
        let (when, to_keep) = (self.condition(when), self.condition(only_while));
        let to_start = super::Condition::new([when.all.as_ref(), &to_keep.all].concat());
        self.definition.parts[part.index()].condition = to_start.text();
        let to_keep = (!only_while.is_empty()).then_some(to_keep);
        let guard = Guard {
            part,
            child,
            to_start,
            to_keep,
            cooldown: self.cooldown(*cooldown),
            token,
            ends_claim,
        };
        let activity = name.map(|name| Activity { name, role: Role::Name, part: Some(part) });
        self.node(Op::Guard(Box::new(guard)), 0, activity)
    }

    fn token(&mut self, wanted: author::Reference) -> Name {
        let tokens = self.catalog.squads.iter().flat_map(|squad| &squad.tokens);
        let known: Vec<_> = tokens.map(|(name, _)| *name).collect();
        if !known.contains(&wanted.name) && !self.catalog.any_task {
            self.error(wanted.origin, format!("no squad has a token called `{}`", wanted.name))
                .suggest(wanted.name, &known);
        }
        self.note(wanted.name);
        super::place_in(&mut self.definition.tokens, wanted.name);
        wanted.name
    }

    pub(super) fn node(&mut self, op: Op, at: usize, activity: Option<Activity>) -> NodeId {
        self.definition.nodes.push(Node { op, at, activity });
        self.definition.nodes.len() - 1
    }

    fn unmodified(&mut self, task: &'a Task, part: PartId, slot: Slot) -> Built {
        let (name, role) = match &task.kind {
            TaskKind::Leaf(WrittenLeaf { calls: Some(task), .. }) => (*task, Role::Call),
            kind if kind.children().is_empty() => (kind.word().into(), Role::Leaf),
            kind => (kind.word().into(), Role::Composite),
        };
        let one_child = slot.inside(part, words::<RunningChild>());
        let (op, end) = match &task.kind {
            _ if !self.has_room(task, part, slot) => (Idle.into_op(), slot.at),
            TaskKind::Use(brain) => {
                self.scopes.push(brain);
                self.definition.renamed_facts.extend(&brain.renamed_facts);
                let inner = self.task(&brain.root, Slot { top: slot.top, ..slot.inside(part, 0) });
                self.scopes.pop();
                self.check_used_targeting(task, brain, slot);
                return Built { node: self.announce(inner, name, part), ..inner };
            }
            TaskKind::Sequence(children) => {
                let (children, end) = self.in_turn(task, children, one_child);
                (Op::Sequence(children), end)
            }
            TaskKind::Fallback(children) => {
                let (children, end) = self.in_turn(task, children, one_child);
                (Op::Fallback(children), end)
            }
            TaskKind::Priority(written) => {
                let (children, end) = self.in_turn(
                    task,
                    written,
                    slot.inside(part, PriorityState::rests(0) + written.len()),
                );
                let table = DecisionTable::new(&children, &self.definition.nodes);
                (Op::Priority(Priority { children, table }), end)
            }
            TaskKind::All(children) => self.together(task, children, part, slot, Op::All),
            TaskKind::Race(children) => self.together(task, children, part, slot, Op::Race),
            TaskKind::Random(children) => self.random(task, children, one_child),
            TaskKind::Utility(utility) => {
                self.utility(task, utility, part, slot.inside(part, words::<UtilityState>()))
            }
            TaskKind::Machine(machine) => self.machine(task, machine, part, slot),
            TaskKind::Plan(goal, actions) => self.plan(task, goal, actions, part, slot),
            TaskKind::Leaf(leaf) => {
                ((leaf.compile)(self, task.origin).unwrap_or_else(|| Idle.into_op()), slot.at)
            }
        };
        let node = self.node(op, slot.at, Some(Activity { name, role, part: Some(part) }));
        let end = end + self.definition.nodes[node].leaf().map_or(0, AnyLeaf::words);
        Built { node, part, end }
    }

    /// Reports a `use` round the brain that it runs. It is a guard that refuses nothing, so that a
    /// parent that chooses still sees the conditions at the top of that brain.
    fn announce(&mut self, used: Built, name: Name, part: PartId) -> NodeId {
        let to_start = super::Condition::new(Vec::new());
        let guard = Guard {
            part: used.part,
            child: used.node,
            to_start,
            to_keep: None,
            cooldown: None,
            token: None,
            ends_claim: false,
        };
        let activity = Activity { name, role: Role::Composite, part: Some(part) };
        self.node(Op::Guard(Box::new(guard)), 0, Some(activity))
    }

    fn has_room(&mut self, task: &Task, part: PartId, slot: Slot) -> bool {
        if slot.depth > MAX_DEPTH {
            let message = format!("tasks are nested {} levels deep here", slot.depth);
            self.error(task.origin, format!("{message}; the limit is {MAX_DEPTH}"));
            return false;
        }
        if part.index() >= MAX_TASKS {
            if !self.faults.iter().rev().any(|fault| fault.message == TOO_MANY_TASKS) {
                self.error(task.origin, TOO_MANY_TASKS);
            }
            return false;
        }
        true
    }

    fn check_used_targeting(&mut self, task: &Task, used: &author::BrainBuilder, slot: Slot) {
        if used.targeting.is_some() && !slot.top {
            let message = "the `targeting` of a brain that is used inside another has no effect";
            self.warn(task.origin, message.to_owned(), "give it at the top of the outer brain");
        }
    }

    fn require_children(&mut self, task: &Task, children: &[Task]) {
        if children.is_empty() {
            self.error(task.origin, format!("`{}` needs at least one task", task.kind.word()));
        }
    }

    /// Children that run one at a time, and so share their words.
    pub(super) fn alternatives(
        &mut self,
        task: &Task,
        children: &'a [Task],
        slot: Slot,
    ) -> (Vec<Built>, usize) {
        self.require_children(task, children);
        let built: Vec<_> = children.iter().map(|child| self.task(child, slot)).collect();
        let end = built.iter().map(|child| child.end).max().unwrap_or(slot.at);
        (built, end)
    }

    fn in_turn(&mut self, task: &Task, children: &'a [Task], slot: Slot) -> (Box<[NodeId]>, usize) {
        let (built, end) = self.alternatives(task, children, slot);
        (built.iter().map(|child| child.node).collect(), end)
    }

    fn together(
        &mut self,
        task: &Task,
        children: &'a [Task],
        part: PartId,
        slot: Slot,
        op: fn(Box<[NodeId]>) -> Op,
    ) -> (Op, usize) {
        self.require_children(task, children);
        let mut slot = slot.inside(part, children.len());
        let nodes = children.iter().map(|child| {
            let built = self.task(child, slot);
            slot.at = built.end;
            built.node
        });
        (op(nodes.collect()), slot.at)
    }

    fn random(&mut self, task: &Task, children: &'a [Task], slot: Slot) -> (Op, usize) {
        let slot = Slot { chosen_by: Some("weight"), ..slot };
        let (built, end) = self.alternatives(task, children, slot);
        let weighted = built.iter().zip(children).map(|(built, child)| {
            (built.node, self.amount(child.origin, "weight", child.modifiers.weight.unwrap_or(1.0)))
        });
        (Op::Random(weighted.collect()), end)
    }

    fn utility(
        &mut self,
        task: &Task,
        utility: &'a author::Utility,
        part: PartId,
        slot: Slot,
    ) -> (Op, usize) {
        let slot = Slot { chosen_by: Some("score"), ..slot };
        let (built, end) = self.alternatives(task, &utility.options, slot);
        let options = built.iter().zip(&utility.options).map(|(built, option)| {
            let scoring = match &option.modifiers.score {
                Some(scoring) => self.scoring(option.origin, scoring),
                None => {
                    self.error(option.origin, "an option of `utility` needs a `score`").help =
                        Some("give a list of factors, or a number".to_owned());
                    Scoring::Constant(0.0)
                }
            };
            Choice { node: built.node, part: built.part, scoring, last_score: self.lasting() }
        });
        let options = options.collect();
        let inertia = self.amount(task.origin, "inertia", utility.inertia);
        let (every, scored) = (self.span(utility.every), self.lasting());
        (Op::Utility(Box::new(Utility { part, options, scored, inertia, every })), end)
    }
}
