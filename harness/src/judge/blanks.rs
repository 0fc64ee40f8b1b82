//! Parts of an entry that may stay empty for its whole window, and then prove nothing.

use std::cell::Cell;
use std::collections::BTreeMap;

use stakeout_ai::Tick;
use stakeout_ai::expression::Op;

use super::{Its, Scene};
use crate::scenario::expect::{
    Condition, Expectation, Form, Group, Moment, Property, Quantifier, Subexpression, Term,
};

#[derive(Clone)]
pub(super) struct Blanks<'s>(pub(super) Vec<Blank<'s>>);

#[derive(Clone)]
pub(super) struct Blank<'s> {
    pub(super) condition: &'s Condition,
    pub(super) operand: &'s Subexpression,
    pub(super) need: Need<'s>,
    /// Inside a quantifier, those that `it` goes over. One with a value is enough.
    members: Option<&'s [usize]>,
    /// The last tick in which they were asked, and their answer. All of `each` share it.
    asked: Cell<Option<(Tick, bool)>>,
}

/// What a part must have in some tick.
#[derive(Clone, Copy)]
pub(super) enum Need<'s> {
    /// It is one side of a comparison other than `==` and `!=`, or all that the entry watches.
    Value,
    /// It is a quantifier.
    Member(&'s Group),
}

impl<'s> Blanks<'s> {
    pub(super) fn new(expectation: &'s Expectation) -> Self {
        let until = expectation.window.until.as_ref().and_then(Moment::condition);
        let mut blanks = Self(Vec::new());
        if let Some((condition, value)) = watched(&expectation.form) {
            blanks.add(condition, value, Need::Value, None);
        }
        for condition in expectation.form.conditions().into_iter().chain(until) {
            blanks.gather(condition, condition.root(), None);
        }
        blanks.0.shrink_to_fit();
        blanks
    }

    fn add(
        &mut self,
        condition: &'s Condition,
        operand: &'s Subexpression,
        need: Need<'s>,
        members: Option<&'s [usize]>,
    ) {
        self.0.push(Blank { condition, operand, need, members, asked: Cell::new(None) });
    }

    fn gather(
        &mut self,
        condition: &'s Condition,
        part: &'s Subexpression,
        members: Option<&'s [usize]>,
    ) {
        let members = match &part.op {
            Op::Term(Term::Quantified(quantifier, group, _)) => {
                let may_be_empty = group.changes || group.actors.is_empty();
                if may_be_empty && !is_a_head_count(*quantifier, &part.operands[0]) {
                    self.add(condition, part, Need::Member(group), Some(&group.actors));
                }
                Some(&*group.actors)
            }
            _ => members,
        };
        let needs_values = matches!(part.op, Op::Compare(comparison) if !comparison.is_equality());
        for operand in &part.operands {
            if needs_values && !matches!(operand.op, Op::Constant(_) | Op::Time(_)) {
                self.add(condition, operand, Need::Value, members);
            }
            self.gather(condition, operand, members);
        }
    }

    /// The index of each, for a check to strike out.
    pub(super) fn all(&self) -> Vec<usize> {
        (0..self.0.len()).collect()
    }

    /// Strikes out those that have what they need now.
    #[inline]
    pub(super) fn strike(&self, left: &mut Vec<usize>, scene: Scene<'_>) {
        left.retain(|&index| !self.0[index].is_filled(scene));
    }
}

/// Blanks that are still empty, watched once for all the entries that have them, so that those can
/// rest. Every such entry's window opens in the first tick.
#[derive(Clone, Default)]
pub(super) struct Lookout<'s>(BTreeMap<(&'s str, Its), Vec<(Blank<'s>, Its)>>);

impl<'s> Lookout<'s> {
    pub(super) fn add(&mut self, blank: &Blank<'s>, its: Its) {
        if !self.is_empty(blank, its) {
            self.0.entry(blank.key(its)).or_default().push((blank.clone(), its));
        }
    }

    pub(super) fn is_empty(&self, blank: &Blank<'s>, its: Its) -> bool {
        let mut alike = self.0.get(&blank.key(its)).into_iter().flatten();
        alike.any(|(it, _)| {
            it.operand.means_the_same(blank.operand)
                && it.members == blank.members
                && std::mem::discriminant(&it.need) == std::mem::discriminant(&blank.need)
        })
    }

    #[inline]
    pub(super) fn observe(&mut self, scene: Scene<'_>) {
        if !self.0.is_empty() {
            self.0.retain(|_, alike| {
                alike.retain(|(blank, its)| !blank.is_filled(scene.with(*its)));
                !alike.is_empty()
            });
        }
    }
}

/// The value of which an entry asks only whether it changes.
fn watched(form: &Form) -> Option<(&Condition, &Subexpression)> {
    match form {
        Form::Unchanged(value, _) | Form::Same(value, _) => Some((value, value.root())),
        Form::Never(only) | Form::Always(only) | Form::Count(only, _) => {
            let root = only.root();
            let root = if root.op == Op::Not { &root.operands[0] } else { root };
            matches!(root.as_term()?, Term::Changed(..)).then(|| (only, &root.operands[0]))
        }
        _ => None,
    }
}

/// Whether it asks only how many are in the group, to which none is a fair answer.
fn is_a_head_count(quantifier: Quantifier, test: &Subexpression) -> bool {
    quantifier == Quantifier::Count
        && matches!(test.op, Op::Constant(_) | Op::Term(Term::Property(Property::Exists)))
}

impl<'s> Blank<'s> {
    fn key(&self, its: Its) -> (&'s str, Its) {
        let its = if self.is_quantified() { Its::default() } else { its };
        (self.condition.text_of(self.operand), its)
    }

    /// Whether `it` in it is a quantifier's.
    pub(super) fn is_quantified(&self) -> bool {
        self.members.is_some()
    }

    fn is_filled(&self, scene: Scene<'_>) -> bool {
        let has_value = |scene: Scene<'_>| !self.operand.evaluate(&scene).is_none();
        match (self.members, self.asked.get()) {
            (None, _) => has_value(scene),
            (_, Some((tick, answer))) if tick == scene.tick() => answer,
            (Some(members), _) => {
                let answer = match self.need {
                    Need::Value => members.iter().any(|&it| has_value(scene.with(Some(it)))),
                    Need::Member(group) => scene.members(group).next().is_some(),
                };
                self.asked.set(Some((scene.tick(), answer)));
                answer
            }
        }
    }
}
