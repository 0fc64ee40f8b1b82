//! What a brain reports as it decides.

use serde::{Deserialize, Serialize};

use crate::navigation::Failure;
use crate::query::Answer;
use crate::{ActorId, Name, Vec3};

/// A task, state or transition of one brain. [`Brain::part`](crate::brain::Brain::part) describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartId(pub(crate) u32);

impl PartId {
    /// Its place among [`Brain::parts`](crate::brain::Brain::parts).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One call of a game task. An answer belongs to it alone, never to a later call of the same task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CallId {
    pub(crate) actor: ActorId,
    /// Counts the actor's calls.
    pub(crate) serial: u64,
}

impl CallId {
    /// The call with this [`serial`](Self::serial).
    #[doc(hidden)]
    pub fn new(actor: ActorId, serial: u64) -> Self {
        Self { actor, serial }
    }

    /// Tells it from the agent's other calls.
    #[doc(hidden)]
    pub fn serial(self) -> u64 {
        self.serial
    }

    /// The agent that made the call.
    pub fn actor(self) -> ActorId {
        self.actor
    }
}

/// A step that a brain took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
// With a tag of one byte the fields are copied from odd addresses, which stalls the CPU.
#[repr(u64)]
pub enum Decision {
    /// A machine entered a state.
    Entered(Entry),
    /// A machine left a state: for another, or because the machine ended.
    #[non_exhaustive]
    Left {
        /// The state.
        state: Name,
        /// Whether the machine is the brain's top one.
        top: bool,
    },
    /// A task started. Exactly one `Ended` follows, unless the run ends first.
    Started(Activity),
    /// A task ended.
    Ended(Activity, Outcome),
    /// A task's `timeout` passed. It has just been cancelled, and its `name` and its parent see
    /// a failure.
    TimedOut(Activity),
    /// A game task was called. It follows that task's `Started`.
    #[non_exhaustive]
    Called {
        /// The game task.
        task: Name,
        /// What [`Runtime::answer`](crate::Runtime::answer) takes.
        call: CallId,
    },
    /// A utility set scored its options and chose one that was not running.
    #[non_exhaustive]
    Chose {
        /// The set.
        set: PartId,
        /// The option.
        option: PartId,
        /// The option's score, without inertia.
        score: f32,
    },
    /// A `query` task had its answer.
    #[non_exhaustive]
    Answered {
        /// The query's name.
        query: Name,
        /// What it found.
        answer: Answer,
    },
    /// A `noise` task made a noise, which is heard in the next tick.
    #[non_exhaustive]
    Noise {
        /// Where.
        at: Vec3,
        /// How far it carries, in metres.
        radius: f32,
        /// Its category.
        category: Name,
    },
}

/// A machine's move into a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The state entered.
    pub state: Name,
    /// The state left, unless the machine has just started.
    pub from: Option<Name>,
    /// The state as a part of the brain, unless a game task reported it.
    pub part: Option<PartId>,
    /// Whether the machine is the brain's top one.
    pub top: bool,
    /// Why it moved.
    pub cause: Cause,
}

/// Why a machine entered a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The machine started.
    Start,
    /// This transition fired.
    Transition(PartId),
    /// The last state's task was done.
    Done,
    /// The last state's task failed.
    Failed(Reason),
    /// A game task said so.
    Reported,
}

/// A task, as an event names it. A task with a `name` reports twice: by that name outside its
/// modifiers, and by its kind or game task inside them, once for each pass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// The name, the game task or the kind.
    pub name: Name,
    /// Which of those it is.
    pub role: Role,
    /// The task as a part of the brain, unless it is a [`walk`](crate::Runtime::walk).
    pub part: Option<PartId>,
}

impl Activity {
    /// Whether it goes by this name. A call goes by its game task and by `call`.
    pub fn is(&self, name: Name) -> bool {
        self.name == name || (self.role == Role::Call && name == "call")
    }
}

/// What an [`Activity`]'s name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// The `name` that the author gave.
    Name,
    /// The game task that it calls.
    Call,
    /// The kind of a leaf, such as `move_to`.
    Leaf,
    /// The kind of a composite, such as `sequence`.
    Composite,
}

/// How a task ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// It did what it set out to do.
    Done,
    /// It could not.
    Failed(Reason),
    /// It was stopped from outside.
    Cancelled,
}

/// Why a task failed. A composite passes on the reason of the child that failed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// There is no such point, or its actor was forgotten.
    NoPoint,
    /// A fact was to be set to a value that does not exist.
    NoValue,
    /// The agent stands where no route can start.
    StartBlocked,
    /// The goal lies where no route can end.
    GoalBlocked,
    /// Nothing joins the agent to the goal.
    NoRoute,
    /// The route has more points than can be held.
    TooLong,
    /// Other agents' routes fill the storage that all share, or a plan's search has filled its own.
    NoRoom,
    /// The body made no progress along its route.
    Stalled,
    /// The host has set no navigator to plan with.
    NoNavigator,
    /// Another movement task took over the body.
    Replaced,
    /// Its `timeout` passed.
    Timeout,
    /// The agent lacks the capability that a game task needs.
    NotCapable,
    /// A `check`, `when` or `while` was false.
    Condition,
    /// A `cooldown` kept it from starting.
    Cooldown,
    /// `invert` turned a success into a failure.
    Inverted,
    /// A task that chooses had no child that could start.
    NoOption,
    /// A machine reached a state with `final: failed`.
    Final,
    /// Its squad had no token for it.
    NoToken,
    /// No sequence of a `plan`'s actions meets its goal.
    NoPlan,
    /// The game's own reason.
    Game(Name),
}

impl Reason {
    /// Every reason that a scenario can meet, but the game's own.
    #[doc(hidden)]
    pub const BUILT_IN: &[Self] = &[
        Self::NoPoint,
        Self::NoValue,
        Self::StartBlocked,
        Self::GoalBlocked,
        Self::NoRoute,
        Self::TooLong,
        Self::NoRoom,
        Self::Stalled,
        Self::Replaced,
        Self::Timeout,
        Self::NotCapable,
        Self::Condition,
        Self::Cooldown,
        Self::Inverted,
        Self::NoOption,
        Self::Final,
        Self::NoToken,
        Self::NoPlan,
    ];

    /// The word that stands for it in a scenario or a trace.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoPoint => "no_point",
            Self::NoValue => "no_value",
            Self::StartBlocked => Failure::StartBlocked.name(),
            Self::GoalBlocked => Failure::GoalBlocked.name(),
            Self::NoRoute => Failure::NoRoute.name(),
            Self::TooLong => Failure::TooLong.name(),
            Self::NoRoom => Failure::NoRoom.name(),
            Self::Stalled => Failure::Stalled.name(),
            Self::NoNavigator => Failure::NoNavigator.name(),
            Self::Replaced => "replaced",
            Self::Timeout => "timeout",
            Self::NotCapable => "not_capable",
            Self::Condition => "condition",
            Self::Cooldown => "cooldown",
            Self::Inverted => "inverted",
            Self::NoOption => "no_option",
            Self::Final => "final",
            Self::NoToken => "no_token",
            Self::NoPlan => "no_plan",
            Self::Game(name) => name.as_str(),
        }
    }

    /// Whether something went wrong in the world, as against a brain taking one of its branches.
    pub(crate) fn is_setback(self) -> bool {
        !matches!(
            self,
            Self::Cooldown | Self::Inverted | Self::NoOption | Self::Final | Self::NoToken
        )
    }
}

impl From<Failure> for Reason {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::StartBlocked => Self::StartBlocked,
            Failure::GoalBlocked => Self::GoalBlocked,
            Failure::NoRoute | Failure::TooFar => Self::NoRoute,
            Failure::TooLong => Self::TooLong,
            Failure::NoRoom => Self::NoRoom,
            Failure::Stalled => Self::Stalled,
            Failure::NoNavigator => Self::NoNavigator,
            Failure::Game(reason) => Self::Game(reason),
        }
    }
}
