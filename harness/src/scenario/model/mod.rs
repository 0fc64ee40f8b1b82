//! One validated case of a scenario file: plain data, with every name resolved and every time
//! turned into ticks.

mod explore;
mod footprint;
mod golden;
mod names;
mod origin;
mod script;
mod world;

use std::sync::Arc;

use stakeout_ai::brain::Squad;
use stakeout_ai::geometry::{Bounds, Shape, WallId};
use stakeout_ai::perception::Attitude;
use stakeout_ai::query::Query;
use stakeout_ai::yaml::{Node, Params, Place};
use stakeout_ai::{ActorType, Brain, Budget, Name, Pose, Rate, Tick, Vec3};

pub(crate) use self::{
    explore::*, footprint::Footprint, golden::*, names::*, origin::*, script::*, world::*,
};
use super::expect::Expectation;
use crate::script::Action;

/// All that one run needs.
#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub(crate) name: String,
    pub(crate) tags: Vec<String>,
    /// The parameters that tell this case from the others, as in `hz=30, pace=2`.
    pub(crate) case: Option<String>,
    /// How many cases the file has: 1 with no `cases`.
    pub(crate) cases: usize,
    pub(crate) params: Params,
    pub(crate) origin: Origin,
    /// The last tick. The run has ticks 0 to this, both included.
    pub(crate) duration: Tick,
    pub(crate) rate: Rate,
    pub(crate) seed: u64,
    pub(crate) budget: Budget,
    pub(crate) world: World,
    /// A map's places first, then the file's.
    pub(crate) places: Vec<(Name, Vec3)>,
    pub(crate) regions: Vec<(Name, Shape)>,
    /// In file order, with crowds spelt out. An actor's index here is its slot in the runtime.
    pub(crate) actors: Vec<Actor>,
    /// How the two teams regard each other, where that is not the default.
    pub(crate) teams: Vec<(Name, Name, Attitude)>,
    pub(crate) squads: Vec<Squad>,
    pub(crate) tasks: Vec<StandIn>,
    pub(crate) queries: Vec<(Name, Query)>,
    /// In file order, with `each` spelt out.
    pub(crate) script: Vec<ScriptEntry>,
    pub(crate) expect: Vec<Expectation>,
    pub(crate) invariants: Vec<Expectation>,
    /// Where the file says `expect: golden`, so that its trace must exist.
    pub(crate) golden: Option<Place>,
    pub(crate) matters: Matters,
    pub(crate) exploring: Exploring,
    pub(crate) names: Names,
    /// Whether a brain, an action, a query or an expression needs a navigator.
    pub(crate) needs_routes: bool,
}

impl Scenario {
    /// Every action: those of the script, and then those of stand-in tasks.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &Action> {
        let answering = self.tasks.iter().flat_map(|task| &task.then).map(|deed| &deed.action);
        self.script.iter().map(|entry| &*entry.action).chain(answering)
    }

    /// Every brain that the actor can have in a run.
    pub(crate) fn brains_of(&self, actor: usize) -> impl Iterator<Item = &Brain> {
        self.actors[actor].kinds().flat_map(|kind| &kind.brain)
    }

    /// A wall, or a body that blocks sight, in words.
    pub(crate) fn describe(&self, wall: WallId) -> String {
        let body = wall.body().map(|actor| format!("the body of {}", self.actors[actor].name));
        body.unwrap_or_else(|| self.world.describe(wall))
    }

    /// The box round all that the file places.
    pub(crate) fn extent(&self) -> Bounds {
        let terrain = self.world.terrain.iter().map(|terrain| &terrain.shape);
        let shapes = self.regions.iter().map(|(_, shape)| shape).chain(terrain).map(Shape::bounds);
        let places = self.places.iter().map(|(_, point)| *point);
        let actors = self.actors.iter().flat_map(Actor::haunts);
        let links = self.world.links.iter().flat_map(|link| [link.from, link.to]);
        let points = places
            .chain(links)
            .chain(actors)
            .chain(self.actions().flat_map(|it| it.summary.points.iter().copied()));
        let boxes = points.map(|point| Bounds::new(point, point)).chain(shapes);
        boxes
            .chain(self.world.walls.bounds())
            .reduce(Bounds::union)
            .unwrap_or(Bounds::around(Vec3::ZERO, 0.0))
    }
}

/// One actor, as it is whenever it spawns.
#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub(crate) name: Name,
    /// What its random stream and its stagger come from, where that is not its name.
    pub(crate) key: Option<String>,
    /// Where its name is written.
    pub(crate) place: Place,
    /// Shared by the members of a crowd.
    pub(crate) kind: Arc<ActorType>,
    /// The entry of `types` that it takes.
    pub(crate) type_name: Option<Name>,
    /// The types that a `reload` can give it. They differ from its first only in their brains.
    pub(crate) patches: Vec<Arc<ActorType>>,
    /// Its values for its brain's parameters.
    pub(crate) params: Option<Node>,
    pub(crate) pose: Pose,
    /// Whether the file gives it a position. Otherwise only a game can.
    pub(crate) is_placed: bool,
    /// Whether it is there in tick 0.
    pub(crate) spawned: bool,
    /// Facts whose first value is another actor, by index. They are set once both have spawned.
    pub(crate) actor_facts: Vec<(Name, usize)>,
    /// In an engine, that of the type which it must have there.
    pub(crate) likeness: Option<Name>,
}

impl Actor {
    /// At the origin, and with no settings of its own.
    pub(crate) fn blank(name: Name, place: &Place, kind: &Arc<ActorType>) -> Self {
        let (key, type_name, patches, params, pose, actor_facts, likeness) = Default::default();
        let (place, kind, is_placed, spawned) = (place.clone(), Arc::clone(kind), false, true);
        Self {
            name,
            key,
            place,
            kind,
            type_name,
            patches,
            params,
            pose,
            is_placed,
            spawned,
            actor_facts,
            likeness,
        }
    }

    /// Every type that it can have in a run.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = &Arc<ActorType>> {
        [&self.kind].into_iter().chain(&self.patches)
    }

    /// Where it starts, and each point of its patrol.
    fn haunts(&self) -> impl Iterator<Item = Vec3> {
        let start = self.pose.position();
        self.kind.patrol.points(start).chain([start])
    }
}
