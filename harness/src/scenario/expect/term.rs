//! The words of a scenario's expressions, resolved.

use std::sync::Arc;

use stakeout_ai::expression::{self, Expression};
use stakeout_ai::geometry::WallId;
use stakeout_ai::{ActorId, Name, Work};

/// A checked expression about a run.
pub(crate) type Condition = Expression<Term>;

/// A part of a [`Condition`].
pub(crate) type Subexpression = expression::Subexpression<Term>;

/// How an expression holds the actor with this index. It has no generation, because a name follows
/// its actor through a respawn.
pub(crate) fn handle(actor: usize) -> ActorId {
    ActorId::new(actor as u32, 0)
}

/// A word that reads the run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Time,
    Tick,
    Used(Work),
    Total(Total),
    /// The member that `each` or the nearest quantifier has come to.
    It,
    /// The second member of a pair.
    Other,
    /// In a stand-in task: `self`, and `with.NAME`.
    Caller,
    Argument(Name),
    /// The squad, and its fact.
    SquadFact(Name, Name),
    /// Of the actor that is its first operand. The second, if any, is the other actor.
    Property(Property),
    /// As a property, but it holds only in the tick in which it happens.
    Event(Happening),
    Distance,
    DistanceToWall(WallId),
    DistanceToRegion(usize),
    IsOpen(WallId),
    Clearance,
    LineOfSight,
    Reachable,
    PathCost,
    Best(Name),
    Quantified(Quantifier, Group, Slot),
    /// It has the actors that `it` can stand for, if its operand mentions `it`.
    Changed(Option<Arc<[usize]>>, Slot),
}

impl Term {
    /// Whether an expression with this in it occurs in every tick in which it holds.
    pub(crate) fn is_event(&self) -> bool {
        matches!(self, Self::Event(_) | Self::Changed(..))
    }
}

/// Where the judge keeps what it remembers of a term. It is no part of the term's meaning, so any
/// two are equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot(pub(crate) usize);

impl PartialEq for Slot {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The actors that a quantifier goes over.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub(crate) name: Name,
    /// All who can be in it, in order.
    pub(crate) actors: Arc<[usize]>,
    /// Whether the script changes groups, so that each must be asked.
    pub(crate) changes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Count,
    Any,
    All,
    Min,
    Max,
}

/// What follows `total.`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Total {
    Used(Work),
    Deferred,
    Evicted,
    Rejected,
    Overflowed,
    Dropped,
}

/// What can be read of an actor. A region is given by its index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Exists,
    Position,
    Facing,
    Speed,
    Travelled,
    Inside(usize),
    Fact(Name),
    Sees,
    SeesNow,
    Senses(Name),
    Knows(Option<Name>),
    LastKnown,
    Age,
    Awareness,
    Target,
    Tracks,
    Waited,
    State,
    TimeInState,
    Active(Name),
    Score(Name),
    LastFailure,
    RouteLength,
    RouteEnd,
    RouteCrosses(usize),
    Plans,
    Holds(Name),
    Squad,
}

/// What can happen to an actor. The first three may name a sense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Happening {
    Noticed(Option<Name>),
    Lost(Option<Name>),
    Forgot(Option<Name>),
    /// A noise of that name, or one made by the other actor.
    Heard(Option<Name>),
    Entered(Name),
    Left(Name),
    Transitioned,
    Started(Name),
    Done(Name),
    Cancelled(Name),
    /// A task or a reason.
    Failed(Name),
    Planned,
    Arrived,
    /// An event of a game's own.
    Did(Name),
}
