//! What the script and stand-in tasks do, and when.

use std::sync::Arc;

use stakeout_ai::yaml::Place;
use stakeout_ai::{Name, Tick, Value, Vec3};

use crate::scenario::expect::Condition;
use crate::script::Action;

/// One action and what sets it off.
#[derive(Clone, Debug)]
pub(crate) struct ScriptEntry {
    pub(crate) place: Place,
    pub(crate) trigger: Trigger,
    /// Ticks by which the action is put off.
    pub(crate) after: Tick,
    /// Ticks between repeats, at least 1.
    pub(crate) every: Option<Tick>,
    /// The last tick in which it may repeat.
    pub(crate) until: Tick,
    /// The member of `each` that `it` stands for, in the trigger and in the action.
    pub(crate) it: Option<usize>,
    pub(crate) action: Arc<Action>,
}

impl ScriptEntry {
    /// Whether the clock sets it off, and later than that.
    pub(crate) fn starts_after(&self, tick: Tick) -> bool {
        matches!(self.trigger, Trigger::At(at) if at > tick)
    }
}

/// What sets an entry off.
#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    At(Tick),
    /// Once, in the tick after it first holds.
    When(Arc<Condition>),
    /// In the tick after each time that it occurs.
    Whenever(Arc<Condition>),
}

/// The actor that an action names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Who {
    /// By index.
    Actor(usize),
    /// The entry's [`it`](ScriptEntry::it).
    It,
    /// `self`, in a stand-in task.
    Caller,
    /// `with.NAME`, in a stand-in task.
    Argument(Name),
}

/// A point that an action names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    Point(Vec3),
    /// Where it is when the action runs. An argument here may also be a point.
    Actor(Who),
}

/// A value that a stand-in task may take from its call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Given<T> {
    Fixed(T),
    /// `with.NAME`, or an expression.
    Argument(Name),
}

/// A fact's new value, or what is added to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FactValue {
    Fixed(Value),
    /// The actor itself. An argument here may be any value.
    Actor(Who),
    /// Where the actor is, for a fact that is a point.
    PositionOf(Who),
}

/// A stand-in for one of the game's own tasks.
#[derive(Clone, Debug)]
pub(crate) struct StandIn {
    pub(crate) name: Name,
    /// `None` leaves the answer to `finish`.
    pub(crate) takes: Option<Tick>,
    pub(crate) needs: Vec<Name>,
    pub(crate) fails: Option<Name>,
    /// Run in the tick after it is done.
    pub(crate) then: Vec<Deed>,
}

/// One action of a stand-in task.
#[derive(Clone, Debug)]
pub(crate) struct Deed {
    pub(crate) place: Place,
    pub(crate) action: Action,
    /// The actors that `it` stands for in turn.
    pub(crate) each: Option<Arc<[usize]>>,
    pub(crate) when: Option<Condition>,
    /// Each expression in the action, which that takes as an argument with its text for a name.
    pub(crate) computed: Vec<(Name, Condition)>,
}
