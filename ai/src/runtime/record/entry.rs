//! One thing that a recording holds.

use std::sync::Arc;

use crate::brain::{CallId, Cause, Decision, Reply, Role};
use crate::geometry::WallId;
use crate::navigation::{Goal, TerrainId};
use crate::perception::{Attitude, Noise, PerceptionEvent};
use crate::{ActorId, ActorType, Budget, Event, EventKind, Name, Pose, Value, Vec3};

/// An actor as it spawned.
#[derive(Debug)]
pub(in crate::runtime) struct Life {
    pub(super) id: ActorId,
    pub(super) key: String,
    pub(super) kind: ActorType,
    pub(super) home: Vec3,
}

/// Cloning one allocates nothing.
#[derive(Clone, Debug)]
pub(in crate::runtime) enum RecordedStep {
    /// A scenario can start here: the entries up to `Opened` put everything in its place.
    Opening,
    Opened,
    Spawn(Arc<Life>, Pose),
    Despawn(ActorId),
    /// The actor has got to another pose than the one that it wanted.
    Step(ActorId, Pose),
    Teleport(ActorId, Pose),
    Fact(ActorId, Name, Value),
    Set(ActorId, Setting),
    World(WorldSetting),
    Noise(Noise),
    Stimulus {
        to: ActorId,
        sense: Name,
        by: ActorId,
        position: Vec3,
    },
    Forget {
        actor: ActorId,
        about: ActorId,
    },
    Walk(ActorId, Goal),
    /// A game task was called, and this is what the host said at once.
    Called(CallId, Name, Reply),
    /// A running call has ended in a step, with this reason if it failed.
    Stepped(CallId, Option<Name>),
    /// A call that was waiting has been answered between ticks.
    Answer(CallId, Option<Name>),
    /// Something that the replay must do too.
    Decided(ActorId, Mark),
    /// The host did something that a scenario can't.
    Gap(&'static str),
}

/// Something about an actor that stays as it was last set.
#[derive(Clone, Debug)]
pub(in crate::runtime) enum Setting {
    Enabled(bool),
    Team(Option<Name>),
    Groups(Arc<[Name]>),
    Priority(f32),
    Speed(f32),
    Eye(f32),
    Squad(Option<Name>),
}

/// Something about the world that stays as it was last set.
#[derive(Clone, Copy, Debug)]
pub(in crate::runtime) enum WorldSetting {
    Wall(WallId, bool),
    Terrain(TerrainId, u8),
    Attitude(Name, Name, Attitude),
    Budget(Budget),
    /// The squad, and its fact.
    SquadFact(Name, Name, Value),
}

/// What a [`WorldSetting`] sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Wall(WallId),
    Terrain(TerrainId),
    Teams(Name, Name),
    Budget,
    SquadFact(Name, Name),
}

impl WorldSetting {
    pub(super) fn subject(self) -> Subject {
        match self {
            Self::Wall(wall, _) => Subject::Wall(wall),
            Self::Terrain(terrain, _) => Subject::Terrain(terrain),
            Self::Attitude(a, b, _) => Subject::Teams(a.min(b), a.max(b)),
            Self::Budget(_) => Subject::Budget,
            Self::SquadFact(squad, fact, _) => Subject::SquadFact(squad, fact),
        }
    }
}

/// An event that a scenario can expect.
#[derive(Clone, Copy, Debug)]
pub(in crate::runtime) enum Mark {
    Entered {
        state: Name,
        top: bool,
    },
    /// A game task said that it is in this state.
    Reported(Name),
    Started(Name),
    Noticed(ActorId, Name),
    Lost(ActorId, Name),
}

impl Mark {
    /// Tasks with no name are left out, as a brain may start some of those in every tick.
    pub(super) fn of(event: &Event) -> Option<Self> {
        Some(match event.kind {
            EventKind::Decision(Decision::Entered(entry)) => match (entry.part, entry.cause) {
                (None, _) | (_, Cause::Reported) => Self::Reported(entry.state),
                _ => Self::Entered { state: entry.state, top: entry.top },
            },
            EventKind::Decision(Decision::Started(task))
                if matches!(task.role, Role::Name | Role::Call) =>
            {
                Self::Started(task.name)
            }
            EventKind::Perception(PerceptionEvent::Noticed { who, sense, .. }) => {
                Self::Noticed(who, sense)
            }
            EventKind::Perception(PerceptionEvent::Lost { who, sense, .. }) => {
                Self::Lost(who, sense)
            }
            _ => return None,
        })
    }
}
