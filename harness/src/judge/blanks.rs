//! Operands that may never have a value. A comparison with one of those proves nothing.

use std::cell::Cell;

use stakeout_ai::Tick;
use stakeout_ai::expression::Op;

use super::Scene;
use crate::scenario::expect::{Condition, Expectation, Moment, Part, Term};

/// The operands of an expectation's comparisons, other than `==` and `!=`, that are not constants.
pub(super) struct Blanks<'s>(pub(super) Vec<Blank<'s>>);

pub(super) struct Blank<'s> {
    pub(super) condition: &'s Condition,
    pub(super) operand: &'s Part,
    /// Inside a quantifier, those that `it` goes over. One with a value is enough.
    members: Option<&'s [usize]>,
    /// The last tick in which they were asked, and their answer. All of `each` share it.
    asked: Cell<Option<(Tick, bool)>>,
}

impl<'s> Blanks<'s> {
    pub(super) fn new(expectation: &'s Expectation) -> Self {
        let until = expectation.window.until.as_ref().and_then(Moment::condition);
        let mut blanks = Self(Vec::new());
        for condition in expectation.form.conditions().into_iter().chain(until) {
            blanks.gather(condition, condition.root(), None);
        }
        blanks
    }

    fn gather(&mut self, condition: &'s Condition, part: &'s Part, members: Option<&'s [usize]>) {
        let members = match &part.op {
            Op::Term(Term::Quantified(_, group, _)) => Some(&*group.actors),
            _ => members,
        };
        let needs_values = matches!(part.op, Op::Compare(comparison) if !comparison.is_equality());
        for operand in &part.operands {
            if needs_values && !matches!(operand.op, Op::Constant(_) | Op::Time(_)) {
                self.0.push(Blank { condition, operand, members, asked: Cell::new(None) });
            }
            self.gather(condition, operand, members);
        }
    }

    /// The index of each, for a check to strike out.
    pub(super) fn all(&self) -> Vec<usize> {
        (0..self.0.len()).collect()
    }

    /// Strikes out those that have a value now.
    #[inline]
    pub(super) fn strike(&self, left: &mut Vec<usize>, scene: Scene<'_>) {
        left.retain(|&index| !self.0[index].has_value(scene));
    }
}

impl Blank<'_> {
    /// Whether `it` in it is a quantifier's.
    pub(super) fn is_quantified(&self) -> bool {
        self.members.is_some()
    }

    fn has_value(&self, scene: Scene<'_>) -> bool {
        let has_value = |scene: Scene<'_>| !self.operand.evaluate(&scene).is_none();
        match (self.members, self.asked.get()) {
            (None, _) => has_value(scene),
            (_, Some((tick, answer))) if tick == scene.tick() => answer,
            (Some(members), _) => {
                let answer = members.iter().any(|&it| has_value(scene.with(Some(it))));
                self.asked.set(Some((scene.tick(), answer)));
                answer
            }
        }
    }
}
