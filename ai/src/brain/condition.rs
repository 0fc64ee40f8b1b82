//! What a brain's expressions can say, once checked.

use crate::Name;
use crate::expression::{self, Op, Subexpression};

pub(super) type Expression = expression::Expression<Term>;

/// A word of a brain's vocabulary.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the word of that name in a brain file")]
pub enum Term {
    /// By its place among the brain's facts.
    Fact(usize),
    /// A fact of the agent's squad.
    Squad(Name),
    /// The height of its eye, which only `set` and `add` name.
    Eye,
    Suspect,
    /// Whether a route leads to its operand.
    Reachable,
    /// Where its operand is.
    Position,
    SeesTarget,
    SeesTargetNow,
    KnowsTarget,
    HeardNoise,
    Awareness,
    Senses(Name),
    Knows(Name),
    Target,
    Noise,
    NoiseAge,
    NoiseCategory,
    Home,
    Myself,
    /// From the agent to its operand.
    Distance,
    /// From one operand to the other.
    Between,
    /// This and the rest are of the actor that is their operand, as it was last sensed.
    Age,
    Priority,
    Travelled,
    /// By its place among the facts of others that the brain reads.
    FactOf(usize),
}

/// An actor's facing is remembered as its facts are, under a name that no fact can have.
pub(crate) const FACING: &str = "(facing)";

/// The flags that are not facts. They have the top bits of a mask, in this order.
pub(super) const BUILT_IN_FLAGS: [Term; 4] =
    [Term::SeesTarget, Term::SeesTargetNow, Term::KnowsTarget, Term::HeardNoise];

/// Each of the first so many facts has a bit of a mask.
pub(super) const FACT_BITS: usize = 60;
const _: () = assert!(FACT_BITS + BUILT_IN_FLAGS.len() <= 64);

/// Expressions that must all hold. With none, it always does.
#[derive(Clone, Debug, Default)]
pub(super) struct Condition {
    /// The flags that must be set, and those that must be clear.
    pub(super) set: u64,
    pub(super) clear: u64,
    /// Whether the masks say all of it, so that no expression need be evaluated.
    pub(super) only_flags: bool,
    /// Whether, besides, none of them is built in.
    pub(super) only_facts: bool,
    pub(super) all: Box<[Expression]>,
}

impl Condition {
    pub(super) fn new(all: Vec<Expression>) -> Self {
        let mut condition = Self { all: all.into(), only_flags: true, ..Self::default() };
        let bits: Vec<_> = condition.conjuncts().into_iter().map(flag_bit).collect();
        for bit in bits {
            match bit {
                Some((bit, true)) => condition.set |= bit,
                Some((bit, false)) => condition.clear |= bit,
                None => condition.only_flags = false,
            }
        }
        condition.only_facts =
            condition.only_flags && (condition.set | condition.clear) >> FACT_BITS == 0;
        condition
    }

    #[inline]
    pub(super) fn matches(&self, flags: u64) -> bool {
        (!flags & self.set) | (flags & self.clear) == 0
    }

    fn conjuncts(&self) -> Vec<&Subexpression<Term>> {
        self.all.iter().flat_map(|expression| conjuncts(expression.root())).collect()
    }

    /// Whether `other` is sure to hold when this does. It may miss a case, but is never wrong.
    pub(super) fn implies(&self, other: &Self) -> bool {
        let known = self.conjuncts();
        other.conjuncts().into_iter().all(|wanted| known.iter().any(|part| implies(part, wanted)))
    }

    /// As it was written.
    pub(super) fn text(&self) -> Option<String> {
        let one_of_many = |expression: &Expression| match expression.root().op {
            Op::Or if self.all.len() > 1 => format!("({})", expression.text()),
            _ => expression.text().to_owned(),
        };
        let texts: Vec<_> = self.all.iter().map(one_of_many).collect();
        (!texts.is_empty()).then(|| texts.join(" and "))
    }
}

/// The parts that are joined by `and`, at any depth.
pub(super) fn conjuncts(part: &Subexpression<Term>) -> Vec<&Subexpression<Term>> {
    match part.op {
        Op::And => part.operands.iter().flat_map(conjuncts).collect(),
        _ => vec![part],
    }
}

fn implies(known: &Subexpression<Term>, wanted: &Subexpression<Term>) -> bool {
    match (&known.op, &wanted.op) {
        _ if known.means_the_same(wanted) => true,
        (_, Op::Constant(value)) => value.holds(),
        (_, Op::Or) => wanted.operands.iter().any(|wanted| implies(known, wanted)),
        (Op::Term(Term::SeesTarget | Term::SeesTargetNow), Op::Term(Term::KnowsTarget)) => true,
        _ => false,
    }
}

/// The bit of the flag that the part reads, and whether it wants it set.
fn flag_bit(part: &Subexpression<Term>) -> Option<(u64, bool)> {
    let place = match part.op {
        Op::Not => return flag_bit(&part.operands[0]).map(|(bit, set)| (bit, !set)),
        Op::Term(Term::Fact(index)) if index < FACT_BITS => index,
        Op::Term(term) => FACT_BITS + BUILT_IN_FLAGS.iter().position(|flag| *flag == term)?,
        _ => return None,
    };
    Some((1 << place, true))
}
