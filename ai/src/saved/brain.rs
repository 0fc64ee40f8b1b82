//! What a brain was like, and how far it had got.

use serde::{Deserialize, Serialize};

use super::Journey;
use crate::{ActorId, Name, Tick, Vec3};

/// A task, state or transition as it was written: enough to find it again in a patched brain.
/// Each is listed after the one that it stands in, and is known by its place in the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) parent: Option<u32>,
    /// The key of a task in a brain file, or [`STATE`] or [`TRANSITION`].
    pub(crate) kind: Name,
    pub(crate) name: Option<Name>,
    /// What it is about: the game task that it calls, the point that it goes to, the query that it
    /// runs, or the state that it leads to. A task with another subject can't go on.
    pub(crate) subject: String,
    /// The keys of its modifiers, or of a state's `final`, `done` and `failed`.
    pub(crate) modifiers: Vec<Name>,
    /// A hash of its own settings, which only helps to tell like parts apart.
    pub(crate) settings: u64,
}

pub(crate) const STATE: &str = "state";
pub(crate) const TRANSITION: &str = "transition";

/// One agent's brain.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Brain {
    /// Its place among the world's brains.
    pub(crate) parts: u32,
    /// Whether a noise has been heard since it last decided.
    pub(crate) heard: bool,
    /// The last tick in which it decided on a new noise.
    pub(crate) heard_at: Option<Tick>,
    /// The tasks that run or are due to start, each after those that it stands in.
    pub(crate) tasks: Vec<Task>,
    /// The current state of each machine that runs.
    pub(crate) states: Vec<State>,
    /// The latest cooldown of each task and transition that has had one.
    pub(crate) cooldowns: Vec<(u32, Timer)>,
    /// The children of a running `priority` that have failed, and the ticks until which they rest.
    pub(crate) rests: Vec<(u32, Tick)>,
    pub(crate) scores: Vec<Score>,
    /// The wait until its own `targeting` chooses again.
    pub(crate) targeting: Option<Timer>,
    /// Oldest first.
    pub(crate) history: Vec<Entry>,
    /// The actions of a running `plan` that have failed.
    #[serde(default)]
    pub(crate) left_out: Vec<u32>,
    #[serde(default)]
    pub(crate) claim: Option<Claim>,
    /// Where the half-noticed actor was, and the tick in which that is forgotten.
    #[serde(default)]
    pub(crate) suspect: Option<(Vec3, Tick)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) point: Vec3,
    pub(crate) radius: f32,
    /// The task with whose end it ends.
    pub(crate) part: Option<u32>,
}

/// A wait. Where a patch gives it another length, it keeps the tick at which it began.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub(crate) until: Tick,
    pub(crate) length: Option<Tick>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Task {
    pub(crate) part: u32,
    pub(crate) stage: Stage,
    /// The passes of `repeat` and the tries of `retry` that have ended.
    pub(crate) passes: u64,
    pub(crate) tries: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) timeout: Option<Timer>,
    /// Until the end of a `wait` or `look_around`, or the next run of a `query` or `utility`. A
    /// query that is under way has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) timer: Option<Timer>,
    /// The centre of a `wander`, or what a `flee` is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) point: Option<Vec3>,
    /// The actor that a `move_to` set out for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) follows: Option<ActorId>,
    /// Only the task that has the body has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) journey: Option<Journey>,
    /// Only the task that turns the body has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) gaze: Option<Gaze>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) call: Option<Call>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// It starts at the next decision.
    Due,
    /// Its modifiers run, and the task inside them starts at the next decision.
    Between,
    #[default]
    Running,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gaze {
    Toward(Vec3),
    /// One full turn, which began with this facing.
    Circle {
        facing: Vec3,
        since: Tick,
    },
}

/// A call of a game task.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) serial: u64,
    pub(crate) reply: Reply,
    /// The state that the task says it is in, and the tick since which.
    pub(crate) state: Option<(Name, Tick)>,
    /// What the task keeps with the call, as CBOR.
    pub(crate) kept: Vec<u8>,
}

/// The host's latest word on a call.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reply {
    Done,
    Failed(Name),
    Later,
    Running,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) part: u32,
    pub(crate) since: Tick,
    /// How its task ended, if it has.
    pub(crate) ended: Option<Outcome>,
    /// For a state with no task: whether it has yet to start idling.
    pub(crate) is_due: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Done,
    Failed(Reason),
    Cancelled,
}

/// Why a task failed, by its word in a scenario.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    BuiltIn(Name),
    Game(Name),
}

/// What an option of a `utility` last scored.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) part: u32,
    pub(crate) score: f64,
    pub(crate) tick: Tick,
}

/// A machine's move into a state.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) tick: Tick,
    pub(crate) state: Name,
    pub(crate) from: Option<Name>,
    pub(crate) part: Option<u32>,
    pub(crate) top: bool,
    pub(crate) cause: Cause,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Start,
    Transition(u32),
    Done,
    Failed(Reason),
    Reported,
}
