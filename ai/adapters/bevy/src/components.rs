//! What makes an entity an actor, and what it is told.

use std::sync::Arc;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use stakeout_ai::perception::Sensor;
use stakeout_ai::{ActorType, Brain};

use crate::{ActorTypes, BrainAsset};

/// Makes an entity an actor, with its feet at its `Transform`. It joins the AI once its assets have
/// loaded, and leaves when it despawns, is disabled or loses this component.
///
/// Its `Name` is the key of its random stream. To behave as in a scenario, give it the same. One
/// that joins while another has its name gets the key `name#2`, then `name#3`, and so on.
///
/// When a file reloads or a component changes so that its settings differ, the actor takes the new
/// ones as [`Runtime::set_type`](stakeout_ai::Runtime::set_type) gives them: it keeps its state and memory.
#[derive(Component, Clone, Debug)]
#[require(Transform, Wanted)]
pub struct Actor(pub(crate) Source<Arc<ActorType>, (Handle<ActorTypes>, String)>);

#[derive(Clone, Debug)]
pub(crate) enum Source<B, F> {
    Built(B),
    File(F),
}

impl Actor {
    /// An actor of a type built in Rust.
    pub fn new(kind: impl Into<Arc<ActorType>>) -> Self {
        Self(Source::Built(kind.into()))
    }

    /// An actor of one of a file's `types`.
    pub fn from_file(types: Handle<ActorTypes>, name: impl Into<String>) -> Self {
        Self(Source::File((types, name.into())))
    }
}

/// It can be sensed, and does nothing.
impl Default for Actor {
    fn default() -> Self {
        Self::new(ActorType::default())
    }
}

/// An actor's senses, in place of its type's.
#[derive(Component, Clone, Debug)]
#[require(Actor)]
pub struct Senses(pub Vec<Sensor>);

/// An actor's brain, in place of its type's.
#[derive(Component, Clone, Debug)]
#[require(Actor)]
pub struct AgentBrain(pub(crate) Source<Brain, Handle<BrainAsset>>);

impl AgentBrain {
    /// A brain built in Rust.
    pub fn new(brain: Brain) -> Self {
        Self(Source::Built(brain))
    }

    /// A brain file.
    pub fn from_file(brain: Handle<BrainAsset>) -> Self {
        Self(Source::File(brain))
    }
}

/// The points that an actor patrols, in place of its type's.
#[derive(Component, Clone, Debug)]
#[require(Actor)]
pub struct PatrolPoints(pub Vec<Vec3>);

/// Stops an actor's senses, brain and movement. It can still be sensed.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Dormant;

/// Has the plugin move the `Transform` just as the actor wants, through anything. Leave it off a
/// body that physics moves, and hand that the [`Wanted`] velocity.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Steered;

/// How an actor wants to move until the next tick, in world space.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wanted {
    /// The game's units a second.
    pub velocity: Vec3,
    /// The rotation to have in the next tick, if it wants to turn. Its turn rate is allowed for.
    pub rotation: Option<Quat>,
}
