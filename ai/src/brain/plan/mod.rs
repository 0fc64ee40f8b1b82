//! A checked `plan`, and the search for its cheapest sequence of actions.

mod search;

pub(crate) use self::search::Planning;
pub(super) use self::search::{Found, achievers};
use super::PartId;
use super::condition::{Condition, Expression, Term};
use super::definition::{Lasting, NodeId};
use crate::expression::Subexpression;

/// A bit for each of a plan's actions, for each of the facts that they give, or for each need.
pub(super) type Actions = u64;
pub(super) type Facts = u64;
pub(super) type Needs = u128;

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) part: PartId,
    pub(super) goal: Condition,
    /// The needs that make up the goal.
    pub(super) wants: Needs,
    pub(super) actions: Vec<Action>,
    /// Those that can bear on the goal.
    pub(super) relevant: Actions,
    /// The facts that actions give. A state of the search is a value for each.
    pub(super) facts: Vec<Term>,
    pub(super) needs: Vec<Need>,
    /// Its word is a hash of what the last search went by, with how that failed in the low bits.
    pub(super) last_search: Lasting,
}

/// One of the terms that `and` joins in the goal or in a `requires`.
#[derive(Debug)]
pub(super) struct Need {
    pub(super) text: String,
    pub(super) test: Subexpression<Term>,
    pub(super) reads: Facts,
}

#[derive(Debug)]
pub(super) struct Action {
    pub(super) node: NodeId,
    pub(super) part: PartId,
    pub(super) requires: Condition,
    pub(super) needs: Needs,
    /// Each fact by its place among the plan's.
    pub(super) gives: Vec<(usize, Expression)>,
    pub(super) changes: Facts,
    pub(super) cost: Expression,
    /// Whether its cost depends on facts that the plan changes.
    pub(super) cost_varies: bool,
    /// Its word is 0; or, while it is left out, a hash of what it required when it failed.
    pub(super) left_out: Lasting,
}

/// The places of the bits that are set, lowest first.
pub(super) fn places(bits: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let rest = std::iter::successors(Some(bits.into()), |bits| Some(bits & bits.wrapping_sub(1)));
    rest.take_while(|bits| *bits != 0).map(|bits| bits.trailing_zeros() as usize)
}
