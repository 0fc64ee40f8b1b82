//! What the AI tells the game. An entity that one names may have despawned since.

use bevy_ecs::prelude::{Entity, Message};
use bevy_math::Vec3;
use stakeout_ai::brain::{CallId, Cause};
use stakeout_ai::{Error, EventKind, Name, Value};

/// An agent has begun to sense an actor.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noticed {
    /// Who senses.
    pub agent: Entity,
    /// Whom it senses.
    pub who: Entity,
    /// By which sense.
    pub sense: Name,
    /// Where it takes that actor to be.
    pub at: Vec3,
}

/// A sustained sense, such as sight, has lost an actor.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lost {
    /// Who sensed.
    pub agent: Entity,
    /// Whom it has lost.
    pub who: Entity,
    /// By which sense.
    pub sense: Name,
    /// Where it last sensed that actor.
    pub at: Vec3,
}

/// One of an agent's machines has entered a state, its first included.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transitioned {
    /// Whose machine it is.
    pub agent: Entity,
    /// The state left, unless the machine has just started.
    pub from: Option<Name>,
    /// The state entered.
    pub to: Name,
    /// Whether the machine is the brain's top one.
    pub top: bool,
    /// Why it moved.
    pub cause: Cause,
}

/// A brain has called one of the game's tasks, and waits for [`Ai::answer`](crate::Ai::answer).
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskCalled {
    /// Who calls.
    pub agent: Entity,
    /// The task.
    pub task: Name,
    /// What the answer must name.
    pub call: CallId,
    pub(crate) arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Argument {
    pub(crate) name: Name,
    pub(crate) value: Value,
    pub(crate) point: Option<Vec3>,
    pub(crate) entity: Option<Entity>,
}

impl TaskCalled {
    fn find(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// The argument, if it is a flag.
    pub fn flag(&self, name: &str) -> Option<bool> {
        if let Value::Flag(flag) = self.find(name)?.value { Some(flag) } else { None }
    }

    /// The argument, if it is a number. A length is in metres, and a time in seconds.
    pub fn number(&self, name: &str) -> Option<f64> {
        if let Value::Number(number) = self.find(name)?.value { Some(number) } else { None }
    }

    /// The argument, if it is a word.
    pub fn word(&self, name: &str) -> Option<Name> {
        if let Value::Name(word) = self.find(name)?.value { Some(word) } else { None }
    }

    /// The argument, if it is a point.
    pub fn point(&self, name: &str) -> Option<Vec3> {
        self.find(name)?.point
    }

    /// The argument, if it is an actor.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.find(name)?.entity
    }
}

/// A call is no longer wanted, and an answer to it would be dropped. Read it after [`TaskCalled`]:
/// both may come of one tick.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskCancelled {
    /// Who called.
    pub agent: Entity,
    /// The task.
    pub task: Name,
    /// The call.
    pub call: CallId,
}

/// Every event of the runtime as it stands, in metres on the floor XZ.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AiEvent {
    /// Whom it happened to.
    pub agent: Entity,
    /// What happened.
    pub kind: EventKind,
}

/// An entity's type or pose is wrong, so it has not joined the AI or stays as it was there. This is
/// written and logged once, until the fault changes.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// The entity.
    pub entity: Entity,
    /// What is wrong.
    pub error: Error,
}
