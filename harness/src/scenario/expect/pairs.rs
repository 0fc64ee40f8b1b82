//! What an entry with `pairs` must look at. Most ask about distance or sight, and then most pairs are
//! no matter.

use stakeout_ai::Value;
use stakeout_ai::expression::{Comparison, Op};

use super::{Expectation, Form, Property, Subexpression, Term, mentions_it};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pairs {
    /// Each is followed through the run: both ways round, or one way where that is the same.
    Ordered,
    Unordered,
    /// Only two within so many metres of each other can break it.
    Within(f64),
    /// Only two that are at least so far apart can.
    Beyond(f64),
    /// Only two of whom one has a track of the other can.
    Tracked,
}

impl Pairs {
    pub(super) fn of(entry: &Expectation) -> Self {
        let ends =
            entry.window.from.iter().chain(&entry.window.until).filter_map(|it| it.condition());
        let has_one_window = ends.map(|it| it.root()).all(|it| !mentions_either(it));
        let spatial = match &entry.form {
            Form::Always(condition) | Form::That(condition, _) => Some((condition.root(), true)),
            Form::Never(condition) => Some((condition.root(), false)),
            _ => None,
        };
        let spatial = spatial.filter(|_| has_one_window).and_then(|(root, wanted)| {
            let within = limit(root, wanted, true).map(Self::Within);
            // A look that just misses has a margin, and no track.
            let tracked = entry.margin.is_none() && needs_a_track(root, wanted);
            let beyond = || limit(root, wanted, false).map(Self::Beyond);
            within.or(tracked.then_some(Self::Tracked)).or_else(beyond)
        });
        let is_symmetric = || entry.conditions().all(|it| is_symmetric(it.root()));
        spatial.unwrap_or_else(|| if is_symmetric() { Self::Unordered } else { Self::Ordered })
    }

    /// How many checks it takes, for so many members.
    pub(crate) fn checks(self, members: usize) -> usize {
        match self {
            Self::Ordered => members * members.saturating_sub(1),
            Self::Unordered => members * members.saturating_sub(1) / 2,
            Self::Within(_) | Self::Beyond(_) | Self::Tracked => members,
        }
    }
}

fn mentions_either(part: &Subexpression) -> bool {
    mentions_it(part) || part.has_term(&|term| *term == Term::Other)
}

/// Whether it is `distance(it, other)`, either way round.
fn is_their_distance(part: &Subexpression) -> bool {
    let member = |end: &Subexpression| match end.as_term() {
        Some(Term::Property(Property::Position)) => end.operands[0].as_term().cloned(),
        term => term.cloned(),
    };
    let has = |wanted| part.operands.iter().any(|end| member(end).as_ref() == Some(wanted));
    part.as_term() == Some(&Term::Distance) && has(&Term::It) && has(&Term::Other)
}

fn is_symmetric(part: &Subexpression) -> bool {
    is_their_distance(part)
        || !matches!(part.as_term(), Some(Term::It | Term::Other))
            && part.operands.iter().all(is_symmetric)
}

/// Whether the part is sure to have the wanted value while neither has a track of the other.
fn needs_a_track(part: &Subexpression, wanted: bool) -> bool {
    let mut each = part.operands.iter().map(|it| needs_a_track(it, wanted));
    let has = |term| part.operands.iter().any(|it| it.as_term() == Some(term));
    match &part.op {
        Op::Not => needs_a_track(&part.operands[0], !wanted),
        Op::And | Op::Or if (part.op == Op::Or) == wanted => each.any(|it| it),
        Op::And | Op::Or => each.all(|it| it),
        Op::Term(Term::Property(Property::Sees | Property::Knows(None))) => {
            !wanted && has(&Term::It) && has(&Term::Other)
        }
        _ => false,
    }
}

/// The distance beyond which, or else short of which, the part is sure to have the wanted value.
fn limit(part: &Subexpression, wanted: bool, is_beyond: bool) -> Option<f64> {
    let each = || part.operands.iter().map(|it| limit(it, wanted, is_beyond));
    let [looser, tighter] = if is_beyond { [f64::min, f64::max] } else { [f64::max, f64::min] };
    match &part.op {
        Op::Not => limit(&part.operands[0], !wanted, is_beyond),
        Op::And | Op::Or if (part.op == Op::Or) == wanted => each().flatten().reduce(looser),
        Op::And | Op::Or => each().collect::<Option<Vec<_>>>()?.into_iter().reduce(tighter),
        Op::Compare(comparison) => {
            let side = part.operands.iter().take(2).position(is_their_distance)?;
            let is_greater = match comparison {
                Comparison::Greater | Comparison::AtLeast => side == 0,
                Comparison::Less | Comparison::AtMost => side == 1,
                _ => return None,
            };
            constant(&part.operands[1 - side]).filter(|_| (is_greater == wanted) == is_beyond)
        }
        _ => None,
    }
}

/// The value of a part that reads nothing, such as `2 * $radius`.
fn constant(part: &Subexpression) -> Option<f64> {
    struct Nothing;
    impl stakeout_ai::expression::Context<Term> for Nothing {
        fn rate(&self) -> stakeout_ai::Rate {
            stakeout_ai::Rate::default()
        }
        fn read(&self, _: &Term, _: &[Subexpression]) -> Value {
            Value::None
        }
        fn position(&self, _: stakeout_ai::ActorId) -> Option<stakeout_ai::Vec3> {
            None
        }
    }
    match part.evaluate(&Nothing) {
        Value::Number(number) => Some(number),
        _ => None,
    }
}
