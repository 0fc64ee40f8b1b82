//! `plan`: its goal, and what each action needs and gives.

use super::Compiler;
use super::tasks::Slot;
use crate::Value;
use crate::brain::PartId;
use crate::brain::author::{Task, Text};
use crate::brain::condition::{Condition, Expression, Term, conjuncts};
use crate::brain::definition::Op;
use crate::brain::plan::{Action, Actions, Facts, Need, Needs, Plan, places};
use crate::brain::state::{PlanState, words};
use crate::brain::tasks::{Idle, Leaf};
use crate::expression::{self, Subexpression, Type};

impl<'a> Compiler<'a> {
    pub(super) fn plan(
        &mut self,
        task: &Task,
        goal: &[Text],
        written: &'a [Task],
        part: PartId,
        slot: Slot,
    ) -> (Op, usize) {
        let mut slot = slot.inside(part, words::<PlanState>());
        slot.chosen_by = Some("cost");
        let goal = self.condition(goal);
        self.definition.parts[part.index()].condition = goal.text();
        let (built, end) = self.alternatives(task, written, slot);
        let (mut facts, mut actions) = (Vec::new(), Vec::new());
        for (built, action) in built.iter().zip(written) {
            let (requires, gives) =
                (self.condition(&action.modifiers.requires), self.gives(action, &mut facts));
            let Some(cost) = self.cost(action) else { continue };
            let (node, part, left_out) = (built.node, built.part, self.lasting());
            let (needs, changes, cost_varies) = Default::default();
            actions.push(Action {
                node,
                part,
                requires,
                needs,
                gives,
                changes,
                cost,
                cost_varies,
                left_out,
            });
        }
        let (needs, last_search) = (Vec::new(), self.lasting());
        let mut plan =
            Plan { part, goal, wants: 0, actions, relevant: 0, facts, needs, last_search };
        let is_small = plan.actions.len().max(plan.facts.len()) <= Actions::BITS as usize;
        if !is_small || link(&mut plan).is_none() {
            let limits = "64 actions, 64 facts that they give, and 128 different conditions";
            self.error(task.origin, format!("a plan may have at most {limits}"));
            return (Idle.into_op(), end);
        }
        for (_, idle) in written.iter().enumerate().filter(|(at, _)| plan.relevant >> at & 1 == 0) {
            let message = "nothing that this action gives bears on the goal, so it never runs";
            self.warn(
                idle.origin,
                message.into(),
                "name what it gives in `goal`, or in another's `requires`",
            );
        }
        (Op::Plan(Box::new(plan)), end)
    }

    fn gives(&mut self, action: &Task, facts: &mut Vec<Term>) -> Vec<(usize, Expression)> {
        if action.modifiers.gives.is_empty() {
            self.error(action.origin, "an action of `plan` needs `gives`").help =
                Some("say which facts it sets, as in `gives: {armed: true}`".to_owned());
        }
        let gives = action.modifiers.gives.iter().filter_map(|(fact, text)| {
            let (fact, value) = self.assignment(*fact, text)?;
            let known = facts.iter().position(|known| *known == fact);
            facts.extend(known.is_none().then_some(fact));
            Some((known.unwrap_or(facts.len() - 1), value))
        });
        gives.collect()
    }

    fn cost(&mut self, action: &Task) -> Option<Expression> {
        let one = Text::from("1");
        let text = action.modifiers.cost.as_ref().unwrap_or(&one);
        let cost = self.expression(text, Type::Number)?;
        if let expression::Op::Constant(Value::Number(cost)) = cost.root().op {
            self.amount(text.origin, "cost", cost);
        }
        Some(cost)
    }
}

/// Works out which facts each condition reads, and which actions matter. It fails past the limit.
fn link(plan: &mut Plan) -> Option<()> {
    let Plan { goal, actions, facts, needs, .. } = plan;
    let reads = |part: &Subexpression<Term>| -> Facts {
        let read = facts.iter().enumerate().filter(|(_, fact)| part.has_term(&|it| it == *fact));
        read.fold(0, |bits, (place, _)| bits | 1 << place)
    };
    let mut gather = |condition: &Condition| {
        let mut bits: Needs = 0;
        for expression in &condition.all {
            for test in conjuncts(expression.root()) {
                let known = needs.iter().position(|it| it.test.means_the_same(test));
                bits |= Needs::checked_shl(1, known.unwrap_or(needs.len()) as u32)?;
                let text = expression.text_of(test).to_owned();
                needs.extend(known.is_none().then(|| Need {
                    text,
                    test: test.clone(),
                    reads: reads(test),
                }));
            }
        }
        Some(bits)
    };
    plan.wants = gather(goal)?;
    for action in actions.iter_mut() {
        action.needs = gather(&action.requires)?;
        action.changes = action.gives.iter().fold(0, |bits, (fact, _)| bits | 1 << fact);
        action.cost_varies = reads(action.cost.root()) != 0;
    }
    let read_by = |bits: Needs| places(bits).fold(0, |read, need| read | needs[need].reads);
    let mut matter = read_by(plan.wants);
    while let Some((place, action)) = (actions.iter().enumerate())
        .find(|(place, action)| plan.relevant >> place & 1 == 0 && action.changes & matter != 0)
    {
        plan.relevant |= 1 << place;
        let values = action.gives.iter().map(|(_, value)| value).chain([&action.cost]);
        matter = values.fold(matter | read_by(action.needs), |bits, it| bits | reads(it.root()));
    }
    Some(())
}
