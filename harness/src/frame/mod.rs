//! The one interface between whatever is being run and whatever watches it.

#[cfg(test)]
mod tests;

use stakeout_ai::brain::CallId;
use stakeout_ai::geometry::{Hit, Ray, Rays, WallId, Walls};
use stakeout_ai::navigation::Status;
use stakeout_ai::perception::{self, Noise, Percepts, Sensor, SensorStatus};
use stakeout_ai::query::Report;
use stakeout_ai::save::Change;
use stakeout_ai::{
    ActorId, ActorType, AgentView, Brain, Budget, Event, Name, Pose, Runtime, Tick, Value, Vec3,
};

use crate::body::ActorBody;
use crate::game::Reports;
use crate::scenario::Scenario;
use crate::trace::Narration;

/// What is true in one tick, and what happened in it. An actor is its index in the scenario.
pub(crate) trait Frame {
    fn scenario(&self) -> &Scenario;
    fn tick(&self) -> Tick;
    /// With each door as it stands.
    fn walls(&self) -> &Walls;
    /// Each actor's, while it is there.
    fn bodies(&self) -> &[Option<ActorBody>];
    /// Its state, and the ticks since it entered that.
    fn state(&self, actor: usize) -> Option<(Name, Tick)>;
    /// Whether a state or a running task of its goes by the name.
    fn is_active(&self, actor: usize, name: Name) -> bool;
    /// Its running tasks as a replay lists them, each after how deep it stands.
    fn tasks(&self, actor: usize) -> Vec<(usize, String)>;
    fn fact(&self, actor: usize, name: Name) -> Option<Value>;
    fn facts(&self, actor: usize) -> Vec<(Name, Value)>;
    /// What it knows of the others, lowest id first.
    fn nth_track(&self, actor: usize, index: usize) -> Option<Track>;
    fn track(&self, actor: usize, other: ActorId) -> Option<Track>;
    fn target(&self, actor: usize) -> Option<ActorId>;
    /// How its journey stands, and the route that it is on.
    fn journey(&self, actor: usize) -> (Status, Option<&[Vec3]>);
    /// The script's actions, in the order in which they ran.
    fn actions(&self) -> &[Performed];
    fn events(&self) -> &[Event];

    /// What only Stakeout's own runtime can answer. An observer must do without it.
    fn internals(&self) -> Option<&dyn Internals> {
        None
    }

    /// A runtime that has the scenario's level and sensors, to say what they make of this tick. Where
    /// another AI runs, that AI may differ from it.
    fn model(&self) -> Option<&Runtime> {
        self.internals().map(Internals::runtime)
    }

    /// What another AI has said of itself, if one is being run.
    fn reports(&self) -> Option<&Reports> {
        None
    }
}

/// Why a look missed, how a query scored and what a tick cost.
pub(crate) trait Internals {
    fn runtime(&self) -> &Runtime;
    /// As the latest `reload` has left it, whether or not the actor is there.
    fn actor_type(&self, actor: usize) -> &ActorType;
    /// Those of a call that was made in this tick.
    fn arguments(&self, call: CallId) -> &[(Name, Value)];
}

/// An action that was due, and what came of it.
pub(crate) struct Performed {
    /// The stand-in task whose `then` it is in.
    pub(crate) task: Option<Name>,
    pub(crate) effect: Option<Effect>,
    pub(crate) words: Narration,
}

/// What an observer must know of an action, where the rest of the frame does not show it.
pub(crate) enum Effect {
    Noise(Noise),
    Stimulus {
        to: usize,
        by: usize,
    },
    Door {
        wall: WallId,
        open: bool,
    },
    Terrain {
        terrain: usize,
        cost: u8,
    },
    Budget(Budget),
    /// It was put somewhere without going there.
    Placed(ActorId),
    /// Its settings, facts or tracks were changed from outside.
    Changed(ActorId),
    /// Somebody's senses and tasks were ended.
    Stopped,
    Reloaded {
        patched: Vec<usize>,
        changes: Vec<Change>,
    },
}

/// What an actor knows of another.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub(crate) who: ActorId,
    pub(crate) is_seen: bool,
    /// Where the other was when it was last sensed, and in which tick.
    pub(crate) position: Vec3,
    pub(crate) sensed: Tick,
}

/// Where a sensor is and which way it points.
#[derive(Clone, Copy)]
pub(crate) struct SensorPose<'a> {
    pub(crate) sensor: &'a Sensor,
    pub(crate) eye: Vec3,
    pub(crate) facing: Vec3,
    /// Whether a look ended in this tick, and the ticks since it last ran.
    pub(crate) finished: bool,
    pub(crate) idle: Tick,
}

impl From<&perception::Track> for Track {
    fn from(it: &perception::Track) -> Self {
        Self { who: it.who(), is_seen: it.is_seen(), position: it.position(), sensed: it.sensed() }
    }
}

impl<'a> From<SensorStatus<'a>> for SensorPose<'a> {
    fn from(SensorStatus { sensor, eye, facing, finished, idle, .. }: SensorStatus<'a>) -> Self {
        Self { sensor, eye, facing, finished, idle }
    }
}

impl<'a> SensorPose<'a> {
    /// That of an actor whose eyes are so high, and which looks in every tick.
    pub(crate) fn on(pose: Pose, height: f32, sensor: &'a Sensor) -> Self {
        let (facing, [ahead, right]) = (pose.facing(), sensor.offset);
        let foot = pose.position() + facing * ahead + facing.turned(90.0) * right;
        let (eye, facing) = (foot.with_y(foot.y + height), facing.turned(sensor.turn.into()));
        Self { sensor, eye, facing, finished: true, idle: 0 }
    }
}

struct Sightlines<'a, F: ?Sized>(&'a F);

impl<F: Frame + ?Sized> Rays for Sightlines<'_, F> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        let mut walls = self.0.walls();
        self.0
            .model()
            .map_or_else(|| walls.cast(ray), |model| model.with_bodies(self.0.walls()).cast(ray))
    }

    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        let mut walls = self.0.walls();
        self.0.model().map_or_else(
            || walls.is_blocked(ray),
            |model| model.with_bodies(self.0.walls()).is_blocked(ray),
        )
    }
}

impl dyn Frame + '_ {
    #[inline]
    pub(crate) fn body(&self, actor: usize) -> Option<&ActorBody> {
        self.bodies().get(actor)?.as_ref()
    }

    #[inline]
    pub(crate) fn id(&self, actor: usize) -> Option<ActorId> {
        self.body(actor).map(|body| body.id)
    }

    /// The height at which it looks and is seen.
    pub(crate) fn eye(&self, actor: usize) -> f32 {
        self.modelled(actor).map_or(self.scenario().actors[actor].kind.profile.eye, |it| it.eye())
    }

    /// The walls, and the bodies that block sight.
    pub(crate) fn rays(&self) -> impl Rays {
        Sightlines(self)
    }

    pub(crate) fn tracks(&self, actor: usize) -> impl Iterator<Item = Track> {
        (0..).map_while(move |index| self.nth_track(actor, index))
    }

    /// With no runtime to ask, they are as the scenario describes them, and look in every tick.
    pub(crate) fn sensors(&self, actor: usize) -> impl Iterator<Item = SensorPose<'_>> {
        let (profile, body) = (&self.scenario().actors[actor].kind.profile, self.body(actor));
        let mut statuses = self.percepts(actor).map(|percepts| percepts.sensors());
        profile.sensors.iter().map_while(move |sensor| {
            if let Some(statuses) = &mut statuses {
                return statuses.next().map(SensorPose::from);
            }
            Some(SensorPose::on(body?.pose, self.eye(actor), sensor))
        })
    }

    #[inline]
    pub(crate) fn percepts(&self, actor: usize) -> Option<Percepts<'_>> {
        self.runtime()?.perception().of(self.id(actor)?)
    }

    /// Its sensors and groups as the [model](Frame::model) has them.
    pub(crate) fn modelled(&self, actor: usize) -> Option<Percepts<'_>> {
        self.model()?.perception().of(self.id(actor)?)
    }

    #[inline]
    pub(crate) fn agent(&self, actor: usize) -> Option<AgentView<'_>> {
        self.runtime()?.agent(self.id(actor)?).ok()
    }

    pub(crate) fn brain(&self, actor: usize) -> Option<&Brain> {
        self.internals()?.actor_type(actor).brain.as_ref()
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.actions().iter().flat_map(|action| &action.effect)
    }

    /// Each point of the actor's latest query, with its scores.
    pub(crate) fn query_report(&self, actor: ActorId) -> Option<Report> {
        let runtime = self.runtime()?;
        runtime.queries().explain(actor, &mut self.rays(), runtime.navigation())
    }

    #[inline]
    pub(crate) fn runtime(&self) -> Option<&Runtime> {
        self.internals().map(Internals::runtime)
    }
}
