//! Which term of a brain's condition is in the way.

use stakeout_ai::brain::Term;
use stakeout_ai::brain::explain::Knowledge;
use stakeout_ai::expression::{Expression, Op, Subexpression};

use super::Witness;
use super::nearness::squeezed;
use crate::judge::wording::quoted;

/// A brain's expressions, as one agent reads them now.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub(super) witness: Witness<'a>,
    pub(super) actor: usize,
    pub(super) knowledge: Knowledge<'a>,
    /// Whether they weigh an actor as a target. The choice of target then can't explain them.
    pub(super) are_of_targeting: bool,
}

impl Conditions<'_> {
    /// The terms that make the conditions false, with what they read. Empty if all hold.
    pub(super) fn blockers(self, all: &[Expression<Term>]) -> Vec<String> {
        let mut found = Vec::new();
        for expression in all {
            self.find(expression, expression.root(), true, &mut found);
        }
        found
    }

    fn find(
        self,
        expression: &Expression<Term>,
        part: &Subexpression<Term>,
        wanted: bool,
        found: &mut Vec<String>,
    ) {
        if part.holds(&self.knowledge) == wanted {
            return;
        }
        match part.op {
            Op::Not => self.find(expression, &part.operands[0], !wanted, found),
            Op::And | Op::Or => {
                part.operands.iter().for_each(|it| self.find(expression, it, wanted, found))
            }
            _ => {
                let detail = self.detail(expression, part).map(|detail| format!(" ({detail})"));
                found.push(format!(
                    "{} is {}{}",
                    quoted(expression.text_of(part)),
                    !wanted,
                    detail.unwrap_or_default()
                ));
            }
        }
    }

    fn detail(self, expression: &Expression<Term>, part: &Subexpression<Term>) -> Option<String> {
        let (witness, actor) = (self.witness, self.actor);
        match part.op {
            Op::Term(Term::SeesTarget | Term::SeesTargetNow | Term::KnowsTarget) => {
                (!self.are_of_targeting).then(|| witness.nearest_quarry(actor))
            }
            Op::Term(Term::HeardNoise) => witness.last_noise(actor),
            Op::Compare(_) => {
                let [left, right] =
                    [0, 1].map(|side| part.operands[side].evaluate(&self.knowledge));
                let sides = part.operands.iter().zip(witness.scene.contrast(left, right));
                let sides = sides.filter(|(side, _)| {
                    !matches!(side.op, Op::Constant(_) | Op::Time(_))
                        || expression.text_of(side).starts_with('$')
                });
                let sides = sides.map(|(side, value)| {
                    format!("{} is {value}", quoted(expression.text_of(side)))
                });
                Some(sides.collect::<Vec<_>>().join(", ")).filter(|sides| !sides.is_empty())
            }
            _ => None,
        }
    }

    /// How far the conditions are from holding: zero if they do, and at most one for each.
    pub(super) fn gap(self, all: &[Expression<Term>]) -> f64 {
        all.iter().map(|expression| self.gap_of(expression.root())).sum()
    }

    fn gap_of(self, part: &Subexpression<Term>) -> f64 {
        let gaps = || part.operands.iter().map(|operand| self.gap_of(operand));
        match part.op {
            _ if part.holds(&self.knowledge) => 0.0,
            Op::And => gaps().sum(),
            Op::Or => gaps().fold(f64::INFINITY, f64::min),
            Op::Compare(_) => {
                part.slack(&self.knowledge).map_or(1.0, |slack| squeezed(slack.abs()))
            }
            Op::Term(Term::SeesTarget | Term::SeesTargetNow | Term::KnowsTarget) => {
                self.witness.quarry(self.actor).map_or(1.0, |(gap, _)| gap)
            }
            Op::Term(Term::HeardNoise) => self.witness.to_hear(self.actor, |_| true).unwrap_or(1.0),
            _ => 1.0,
        }
    }
}
