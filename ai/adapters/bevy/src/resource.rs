//! The runtime, and which entity is which of its actors.

use std::collections::BTreeMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{Entity, Resource};
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use stakeout_ai::brain::{Call, CallId, Reply};
use stakeout_ai::geometry::{Hit, Plane, Ray, Rays, WallId, Walls};
use stakeout_ai::perception::Noise;
use stakeout_ai::{ActorId, ActorType, Error, Host, Name, Phase, Pose, Runtime, Settings, Value};

use crate::keys::Keys;

/// An entity's place in the runtime.
#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) id: ActorId,
    pub(crate) key: String,
    pub(crate) kind: ActorType,
    /// Which components changed its type. It is `None` while a new type has yet to be taken.
    pub(crate) overrides: Option<[bool; 3]>,
    /// The frame that its transform is in.
    pub(crate) parent: Option<GlobalTransform>,
    /// The transform that the plugin gave it, and the pose that this stands for. The way through a
    /// rotation would round that.
    pub(crate) steered: Option<(Transform, Pose)>,
    pub(crate) teleported: bool,
}

/// What the runtime said to its host in a tick.
#[derive(Debug)]
pub(crate) enum Request {
    Start(CallId, Name, Vec<(Name, Value)>),
    Cancel(CallId, Name),
}

/// The AI of the whole app. Its methods take entities, and points in the game's frame.
#[derive(Resource, Debug)]
pub struct Ai {
    pub(crate) runtime: Runtime,
    pub(crate) plane: Plane,
    pub(crate) walls: Walls,
    pub(crate) links: EntityHashMap<Link>,
    pub(crate) keys: Keys,
    pub(crate) entities: BTreeMap<ActorId, Entity>,
    /// Actors that have gone. The next tick's events still name them.
    pub(crate) departed: Vec<ActorId>,
    pub(crate) requests: Vec<Request>,
    /// Whether this step's tick is yet to run.
    pub(crate) tick_due: bool,
    pub(crate) assets_changed: bool,
}

const NO_ACTOR: Error =
    Error::Invalid { what: "the entity", must_be: "an actor that has joined the AI" };

impl Ai {
    pub(crate) fn new(settings: Settings, plane: Plane) -> Self {
        Self {
            runtime: Runtime::new(settings),
            plane,
            walls: Walls::default(),
            links: EntityHashMap::default(),
            keys: Keys::default(),
            entities: BTreeMap::new(),
            departed: Vec::new(),
            requests: Vec::new(),
            tick_due: false,
            assets_changed: false,
        }
    }

    /// Runs this step's tick with the game's own rays. Call it in
    /// [`StakeoutSystems::Tick`](crate::StakeoutSystems::Tick); anywhere else, or a second time, it
    /// does nothing. Each call that the host leaves for later becomes a
    /// [`TaskCalled`](crate::TaskCalled). The host works in metres on the floor XZ.
    pub fn tick(&mut self, host: &mut impl Host) {
        if std::mem::take(&mut self.tick_due) {
            self.runtime.tick(1, &mut Relay { host, requests: &mut self.requests });
        }
    }

    /// The runtime, for all that an agent senses and decides. It works in metres on the floor XZ.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The runtime, to give it a navigator or any other input. Leave spawning, despawning, poses
    /// and ticks to the plugin.
    pub fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    /// Converts between the game's frame and the runtime's.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    /// The entity's handle in the runtime, once it has joined.
    pub fn id(&self, entity: Entity) -> Option<ActorId> {
        self.links.get(&entity).map(|link| link.id)
    }

    /// The entity that a handle stands for.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    /// The state of the entity's top machine.
    pub fn state(&self, entity: Entity) -> Option<Name> {
        self.runtime.agent(self.id(entity)?).ok()?.state()
    }

    /// The walls that answer rays, in a game that doesn't call [`tick`](Self::tick).
    pub fn set_walls(&mut self, walls: Walls) {
        self.walls = walls;
    }

    /// Opens or closes a wall, for routes and for the walls of [`set_walls`](Self::set_walls).
    pub fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<(), Error> {
        self.runtime.set_wall_open(wall, open)?;
        if !self.walls.list().is_empty() {
            self.walls.set_open(wall, open)?;
        }
        Ok(())
    }

    /// Makes a noise that carries `radius` of the game's units. One whose maker is no actor has no
    /// source.
    pub fn make_noise(
        &mut self,
        at: Vec3,
        radius: f32,
        category: impl Into<Name>,
        by: Option<Entity>,
    ) -> Result<(), Error> {
        let noise =
            Noise::new(self.plane.to_floor(at), radius / self.plane.units_per_metre(), category);
        self.runtime.make_noise(noise.with_source(by.and_then(|entity| self.id(entity))))
    }

    /// Has an agent sense `source` at a point, whatever the range and the walls: damage, or a touch.
    pub fn stimulate(
        &mut self,
        agent: Entity,
        sense: impl Into<Name>,
        source: Entity,
        at: Vec3,
    ) -> Result<(), Error> {
        let (agent, source) = self.id(agent).zip(self.id(source)).ok_or(NO_ACTOR)?;
        self.runtime.stimulate(agent, sense, source, self.plane.to_floor(at))
    }

    /// Changes one of an actor's facts. For a point, pass what [`plane`](Self::plane) makes of it.
    pub fn set_fact(
        &mut self,
        actor: Entity,
        fact: impl Into<Name>,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        self.runtime.set_fact(self.id(actor).ok_or(NO_ACTOR)?, fact, value)
    }

    /// Ends a call: done, or failed for a reason. Says whether the call was still waiting.
    pub fn answer(&mut self, call: CallId, result: Result<(), &str>) -> bool {
        self.runtime.answer(call, result.map_err(Name::new))
    }

    /// Says that the entity's transform has jumped. That is no travel, and it plans its route again.
    pub fn teleported(&mut self, entity: Entity) {
        self.links.get_mut(&entity).into_iter().for_each(|link| link.teleported = true);
    }
}

/// Passes everything on to the game's host, and keeps what must become a message.
struct Relay<'a, H> {
    host: &'a mut H,
    requests: &'a mut Vec<Request>,
}

impl<H: Rays> Rays for Relay<'_, H> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.host.cast(ray)
    }

    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.host.is_blocked(ray)
    }
}

impl<H> Relay<'_, H> {
    fn pass_on(&mut self, call: &Call<'_>, reply: Reply) -> Reply {
        if reply == Reply::Later {
            self.requests.push(Request::Start(call.id(), call.task(), call.arguments().to_vec()));
        }
        reply
    }
}

impl<H: Host> Host for Relay<'_, H> {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        let reply = self.host.start(call);
        self.pass_on(call, reply)
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        let reply = self.host.step(call);
        self.pass_on(call, reply)
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        self.host.cancel(call, task);
        self.requests.push(Request::Cancel(call, task));
    }

    fn phase(&mut self, phase: Phase) {
        self.host.phase(phase);
    }
}
