//! The parts of a route that a body can't just walk: links and closed doors.

use serde::{Deserialize, Serialize};

use crate::geometry::{Gate, WallId};
use crate::{Name, Tick, Time, Vec3};

/// A jump, a ladder or a lift: a way between two points of a mesh.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// What events call it.
    pub name: Name,
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Whether it leads only from the one to the other (no).
    pub one_way: bool,
    /// Who may take it, and how.
    pub gate: Gate,
}

impl Link {
    /// A link that anybody may take, both ways.
    pub fn new(name: impl Into<Name>, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Self {
        let (name, from, to) = (name.into(), from.into(), to.into());
        Self { name, from, to, one_way: false, gate: Gate::default() }
    }

    /// Sets [`one_way`](Self::one_way).
    #[must_use]
    pub fn with_one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// Sets [`gate`](Self::gate).
    #[must_use]
    pub fn with_gate(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }
}

/// An actor's capabilities, as one navigator [numbers](super::Navigator::abilities) them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Abilities(
    /// A bit for each.
    pub u64,
);

/// A link or a closed door on a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// Which it is.
    pub way: Way,
    /// Where the body stands to begin.
    pub from: Vec3,
    /// The link's far end, or the point past the door that the body is heading for.
    pub to: Vec3,
    /// How long it takes. With no time, a link is crossed at the body's speed.
    pub takes: Option<Time>,
    /// The game's task that does it.
    pub call: Option<Name>,
}

impl Passage {
    /// The passage of a gate, between two points.
    pub fn new(way: Way, from: Vec3, to: Vec3, gate: &Gate) -> Self {
        Self { way, from, to, takes: way.time(gate), call: gate.call }
    }
}

/// What a [`Passage`] leads through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    /// The link of this name.
    Link(Name),
    /// This wall.
    Door(WallId),
}

impl Way {
    pub(super) fn time(self, gate: &Gate) -> Option<Time> {
        gate.takes.or(matches!(self, Self::Door(_)).then_some(Time::millis(500)))
    }
}

/// An agent's way through a [`Passage`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crossing {
    /// What it is passing.
    pub passage: Passage,
    /// The tick in which it began.
    pub since: Tick,
    /// The ticks that it should take.
    pub lasts: Tick,
    /// How it has ended. The agent then waits a tick for its body to be put down, or for the door to open.
    pub ending: Option<Ending>,
    /// Whether the door has been opened meanwhile.
    pub(super) is_open: bool,
}

/// How a [`Crossing`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// The body is across, or the door is to open.
    Done,
    /// The game's task failed, for this reason.
    Failed(Name),
    /// The agent was given another order while the game's task ran.
    Cancelled,
}
