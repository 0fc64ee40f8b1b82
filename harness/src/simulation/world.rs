//! What a game's own fact source sees of a run.

use stakeout_ai::geometry::Walls;
use stakeout_ai::{ActorId, Error, Name, Pose, Rate, Runtime, Tick, Value};

use super::ActorBody;
use crate::scenario::{Scenario, Thing};

/// A run between its script and its AI, as a [fact source](crate::Registry::facts) sees it.
pub struct World<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) tick: Tick,
    pub(super) bodies: &'a [Option<ActorBody>],
    pub(super) walls: &'a Walls,
    pub(super) runtime: &'a mut Runtime,
}

impl<'a> World<'a> {
    /// The tick that the AI is about to run.
    pub fn now(&self) -> Tick {
        self.tick
    }

    /// The scenario's rate.
    pub fn rate(&self) -> Rate {
        self.scenario.rate
    }

    /// The actors that are there now, in file order.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + use<'a> {
        self.bodies.iter().flatten().map(|body| body.id)
    }

    /// The actor that the scenario calls so, if it is there now.
    pub fn actor(&self, name: &str) -> Option<ActorId> {
        let Thing::Actor(actor) = self.scenario.names.get(name)? else { return None };
        Some(self.bodies[actor].as_ref()?.id)
    }

    /// Where an actor truly is, if it is there now.
    pub fn pose(&self, actor: ActorId) -> Option<Pose> {
        self.bodies
            .get(actor.slot())?
            .as_ref()
            .filter(|body| body.id == actor)
            .map(|body| body.pose)
    }

    /// The walls, with each door as it stands.
    pub fn walls(&self) -> &'a Walls {
        self.walls
    }

    /// The AI, to read facts, tracks and states from.
    pub fn runtime(&self) -> &Runtime {
        self.runtime
    }

    /// Changes a fact that the actor or its brain declares.
    pub fn set_fact(
        &mut self,
        actor: ActorId,
        fact: impl Into<Name>,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        self.runtime.set_fact(actor, fact, value)
    }
}

impl std::fmt::Debug for World<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("tick", &self.tick).finish_non_exhaustive()
    }
}
