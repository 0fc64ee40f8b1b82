//! What the script and stand-in tasks do, and when.

use std::sync::Arc;

use stakeout_ai::geometry::WallId;
use stakeout_ai::yaml::Place;
use stakeout_ai::{ActorType, Budget, Name, Pose, Tick, Value, Vec3};

use crate::scenario::expect::Condition;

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

/// Which way to face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Toward {
    /// A unit vector.
    Direction(Vec3),
    Spot(Spot),
}

/// A value that a stand-in task may take from its call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Given<T> {
    Fixed(T),
    /// `with.NAME`.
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

/// Something that the host does to the world. A `speed` of `None` is the actor's own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Noise {
        position: Spot,
        radius: Given<f32>,
        name: Option<Name>,
        category: Name,
        by: Option<Who>,
    },
    Stimulus {
        sense: Name,
        to: Who,
        by: Who,
        position: Spot,
    },
    /// `to` has a point or more. With `looped` the first follows the last.
    Move {
        actor: Who,
        to: Vec<Spot>,
        speed: Option<Given<f32>>,
        looped: bool,
    },
    /// `poses` has one for each of the ticks that follow, and one at least.
    Retrace {
        actor: Who,
        poses: Arc<[Pose]>,
    },
    Walk {
        actor: Who,
        to: Spot,
        speed: Option<Given<f32>>,
    },
    Teleport {
        actor: Who,
        to: Spot,
    },
    Face {
        actor: Who,
        toward: Toward,
    },
    /// An argument is the wall's name.
    Open(Given<WallId>),
    Close(Given<WallId>),
    Spawn(Who),
    /// Spawns the first absent member of the group.
    SpawnFrom(Name),
    Despawn(Who),
    Disable(Who),
    Enable(Who),
    Set {
        actor: Who,
        changes: Changes,
    },
    Add {
        actor: Who,
        facts: Vec<(Name, FactValue)>,
    },
    /// `terrain` is an index into the world's.
    SetTerrain {
        terrain: usize,
        cost: u8,
    },
    Forget {
        actor: Who,
        about: Who,
    },
    Finish {
        actor: Who,
        task: Name,
        fails: Option<Name>,
        /// Whether it answers the actor's next call as that is made, instead of the oldest.
        next: bool,
    },
    Budget(Budget),
    /// Each actor with its new type, or of those `only` the one that is meant when it runs.
    Reload {
        only: Option<Who>,
        patches: Vec<(usize, Arc<ActorType>)>,
    },
}

impl Action {
    /// How many items its lists have.
    pub(crate) fn items(&self) -> usize {
        match self {
            Self::Move { to, .. } => to.len(),
            Self::Retrace { poses, .. } => poses.len(),
            Self::Add { facts, .. } => facts.len(),
            Self::Set { changes, .. } => {
                changes.facts.len() + changes.groups.as_ref().map_or(0, Vec::len)
            }
            _ => 0,
        }
    }

    /// The fixed points at which it puts something, or to which it sends someone.
    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        let spots = match self {
            Self::Noise { position: spot, .. }
            | Self::Stimulus { position: spot, .. }
            | Self::Walk { to: spot, .. }
            | Self::Teleport { to: spot, .. } => std::slice::from_ref(spot),
            Self::Move { to, .. } => to,
            _ => &[],
        };
        let poses = if let Self::Retrace { poses, .. } = self { &poses[..] } else { &[] };
        spots
            .iter()
            .filter_map(|spot| if let Spot::Point(point) = spot { Some(*point) } else { None })
            .chain(poses.iter().map(Pose::position))
    }
}

/// What `set` changes about an actor.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Changes {
    pub(crate) facts: Vec<(Name, FactValue)>,
    pub(crate) groups: Option<Vec<Name>>,
    pub(crate) team: Option<Name>,
    pub(crate) priority: Option<Given<f32>>,
    pub(crate) speed: Option<Given<f32>>,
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
    pub(crate) then: Vec<(Place, Action)>,
}
