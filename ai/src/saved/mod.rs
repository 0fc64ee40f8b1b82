//! The named model: all of a run that means something to the game, apart from the runtime's types.
//!
//! It is the part of a snapshot that every later release must read, as CBOR with these field names.
//! So a field is never renamed, removed or given another meaning, and a new one has a default.
//! Of other modules' types it holds only those whose serde form is promised to stay.
//!
//! Times are ticks since the run began, at the world's `rate`.

mod brain;
mod report;
mod senses;
mod times;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::brain::*;
pub(crate) use self::report::Note;
pub use self::report::{Change, Fate, Report, Thing};
pub(crate) use self::senses::*;
pub(crate) use self::times::Times;
use crate::base::Random;
use crate::{ActorId, Name, Pose, Tick, Value, Vec3};

/// Tells this build's internal types from those of any other.
pub(crate) const INTERNALS: &str = env!("STAKEOUT_INTERNALS");

/// A whole runtime.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct World {
    /// Ticks a second.
    pub(crate) rate: u32,
    pub(crate) seed: u64,
    /// The last tick, if there has been one.
    pub(crate) now: Option<Tick>,
    /// The limit of each kind of work that has one, and of `queries`.
    pub(crate) budget: Counts,
    /// The work done, and the other counts since the run began.
    pub(crate) totals: Counts,
    /// For each slot, that of the actor in it or of the next one to have it.
    pub(crate) generations: Vec<u32>,
    /// In the order of their slots.
    pub(crate) actors: Vec<Actor>,
    /// The parts of each brain that an actor has.
    pub(crate) brains: Vec<Vec<Part>>,
    pub(crate) news: News,
    pub(crate) level: Level,
    /// Calls that were cancelled since the last tick, which the host has not been told of.
    pub(crate) cancelled: Vec<CancelledCall>,
    /// What the host's calls have caused since the last tick, for the next to report.
    pub(crate) events: Vec<(ActorId, Event)>,
    #[serde(default)]
    pub(crate) squads: Vec<Squad>,
}

/// A squad. Who holds its tokens follows from the tasks that run.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Squad {
    pub(crate) name: Name,
    pub(crate) facts: BTreeMap<Name, Value>,
    /// For each token, those who wait for it, longest first.
    pub(crate) lines: BTreeMap<Name, Vec<ActorId>>,
    /// These three are what it was like. They count only if the game has no squad of its name.
    pub(crate) first_facts: Vec<(Name, Value)>,
    pub(crate) words: Vec<(Name, Name)>,
    pub(crate) tokens: Vec<(Name, u32)>,
    #[serde(default)]
    pub(crate) asking: Vec<Asking>,
}

/// A member that has asked for a token in passing, and has not held it since.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Asking {
    pub(crate) slot: u32,
    pub(crate) token: Name,
    /// The tick in which it was last refused, and the most ticks from one refusal to the next.
    pub(crate) last: Tick,
    pub(crate) absence: Tick,
}

/// Numbers by name. One that is missing is none, or zero.
pub(crate) type Counts = BTreeMap<Name, u64>;

/// An actor. What its type gives it is left out, so that a patch can change that.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Actor {
    pub(crate) id: ActorId,
    pub(crate) key: String,
    pub(crate) pose: Pose,
    pub(crate) home: Vec3,
    pub(crate) travelled: f64,
    pub(crate) enabled: bool,
    /// What it wants until the next tick.
    pub(crate) velocity: Vec3,
    /// How many routes it has asked for.
    pub(crate) plans: u64,
    /// These four, only if the game has set them.
    pub(crate) speed: Option<f32>,
    pub(crate) priority: Option<f32>,
    pub(crate) team: Option<Team>,
    pub(crate) groups: Option<Vec<Name>>,
    /// These two likewise. A squad is written as a team is.
    #[serde(default)]
    pub(crate) eye: Option<f32>,
    #[serde(default)]
    pub(crate) squad: Option<Team>,
    pub(crate) facts: BTreeMap<Name, Value>,
    /// The `state` and `increment` of a PCG32 stream.
    pub(crate) random: Random,
    /// The patrol point that it is heading for, with its place in the list.
    pub(crate) post: Option<(u32, Vec3)>,
    /// The walk that the host has sent it on.
    pub(crate) walk: Option<Journey>,
    #[serde(default)]
    pub(crate) crossing: Option<Crossing>,
    pub(crate) last_failure: Option<Reason>,
    pub(crate) calls_made: u64,
    pub(crate) senses: Senses,
    pub(crate) brain: Option<Brain>,
}

/// A body's way over a link, or its opening of a door.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Crossing {
    /// The link's name. A door has none, and is begun again.
    pub(crate) link: Option<Name>,
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    pub(crate) since: Tick,
    pub(crate) until: Tick,
    /// The game's task that does it, and its call once that has been made.
    pub(crate) task: Option<Name>,
    pub(crate) call: Option<Call>,
    /// How the task ended, if that was in the last tick.
    pub(crate) ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Done,
    Failed(Name),
    Cancelled,
}

/// An actor's team, or its having none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Team {
    pub(crate) name: Option<Name>,
}

/// How the latest order to a body stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Journey {
    Idle,
    /// By planned routes. A chase goes on when it has `arrived`.
    Going {
        goal: Goal,
        arrived: bool,
    },
    /// Metres along its task's points. Below zero, it is on the way from `start` to the first.
    Following {
        along: f64,
        start: Vec3,
    },
    Arrived,
    Failed(Name),
}

/// Where a body was sent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub(crate) to: Vec3,
    pub(crate) within: f32,
    #[serde(default)]
    pub(crate) across: bool,
    pub(crate) speed: Option<f32>,
    pub(crate) nearest: bool,
    pub(crate) chase: bool,
}

/// What the game has changed in the level.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Level {
    pub(crate) doors: Vec<Setting<bool>>,
    pub(crate) terrain: Vec<Setting<u8>>,
    /// What a game's own navigator saved.
    pub(crate) navigator: Vec<u8>,
}

/// Whether a wall is open, or what a patch of ground costs.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Setting<T> {
    /// Its place in the level's list.
    pub(crate) index: u32,
    pub(crate) name: Option<Name>,
    /// The least and the greatest corner of the box round it, if the navigator could tell.
    pub(crate) bounds: Option<[Vec3; 2]>,
    pub(crate) value: T,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CancelledCall {
    pub(crate) actor: ActorId,
    pub(crate) serial: u64,
    pub(crate) task: Name,
}

/// The events that can come about between two ticks. A `disabled` agent loses all that it knew,
/// and any other was told to forget.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Started { task: Name, role: Role },
    Ended { task: Name, role: Role, outcome: Outcome },
    Left { state: Name, top: bool },
    Lost { who: ActorId, sense: Name, at: Vec3, disabled: bool },
    Forgot { who: ActorId, sense: Option<Name>, disabled: bool },
    Targeted { from: Option<ActorId>, to: Option<ActorId> },
}

/// What the name of a task in an event is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Name,
    Call,
    Leaf,
    Composite,
}
