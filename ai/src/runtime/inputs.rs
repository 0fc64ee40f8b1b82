//! What a host tells the runtime between ticks.

use std::sync::Arc;

use super::Runtime;
use super::record::{RecordedStep, Setting, WorldSetting};
use crate::brain::executor::{Flags, WakeOn};
use crate::brain::{CallId, Reply};
use crate::event::EventKind;
use crate::geometry::WallId;
use crate::navigation::{Navigator, TerrainId};
use crate::perception::{Attitude, Noise, TargetPolicy};
use crate::{ActorId, Budget, Error, Name, Pose, Value, Vec3};

impl Runtime {
    /// Plans routes with this navigator. With none, every route fails with
    /// [`NoNavigator`](crate::navigation::Failure::NoNavigator).
    pub fn set_navigator(&mut self, navigator: Box<dyn Navigator>) {
        self.services.navigation.set_navigator(navigator);
        self.renew_capabilities();
    }

    /// Replaces the usual choice of target, for agents whose brain has no `targeting`.
    pub fn set_target_policy(&mut self, policy: Arc<dyn TargetPolicy>) {
        self.services.perception.set_target_policy(policy);
    }

    /// Replaces the budget, from the next tick on.
    pub fn set_budget(&mut self, budget: Budget) {
        self.settings.budget = budget;
        self.services.queries.set_budget(&budget);
        self.note(|| RecordedStep::World(WorldSetting::Budget(budget)));
    }

    /// Sets how two teams regard each other. By default they are hostile.
    pub fn set_attitude(&mut self, a: impl Into<Name>, b: impl Into<Name>, attitude: Attitude) {
        let (a, b) = (a.into(), b.into());
        self.services.perception.set_attitude(a, b, attitude);
        self.note(|| RecordedStep::World(WorldSetting::Attitude(a, b, attitude)));
    }

    /// Tells where an actor has got to. One that has not moved need not be mentioned.
    #[inline(always)]
    pub fn set_pose(&mut self, actor: ActorId, pose: Pose) -> Result<(), Error> {
        let (agent, _) = self.actors.get_mut(actor)?;
        if agent.pose == pose {
            return Ok(());
        }
        if agent.set_off.0 != self.services.now {
            agent.set_off = (self.services.now, agent.travelled);
        }
        agent.travelled += agent.pose.position().distance(pose.position());
        agent.travelled += self.services.navigation.corner_cut(actor, pose.position());
        self.services.perception.set_travelled(actor, agent.travelled)?;
        self.services.navigation.set_position(actor, pose.position())?;
        self.note(|| RecordedStep::Step(actor, pose));
        self.place(actor, pose)
    }

    /// Tells that an actor was put somewhere else. That is no travel, and its route is planned again.
    pub fn teleport(&mut self, actor: ActorId, pose: Pose) -> Result<(), Error> {
        self.place(actor, pose)?;
        self.note(|| RecordedStep::Teleport(actor, pose));
        self.services.navigation.teleport(actor, pose.position())
    }

    #[inline]
    fn place(&mut self, actor: ActorId, pose: Pose) -> Result<(), Error> {
        self.actors.get_mut(actor)?.0.pose = pose;
        self.wake(actor, WakeOn::POSE);
        self.services.perception.set_pose(actor, pose)
    }

    /// Corrects the metres that an actor has travelled, which otherwise are the sum of the
    /// straight lines between its poses.
    pub fn set_travelled(&mut self, actor: ActorId, metres: f64) -> Result<(), Error> {
        self.services.perception.set_travelled(actor, metres)?;
        self.actors.get_mut(actor)?.0.travelled = metres;
        self.note(|| RecordedStep::Gap("the game corrected how far an actor had travelled"));
        Ok(())
    }

    /// Changes a fact that the actor's brain or type declares, to a value of the same type.
    #[inline]
    pub fn set_fact(
        &mut self,
        actor: ActorId,
        fact: impl Into<Name>,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        let (agent, instance) = self.actors.get_mut(actor)?;
        let (fact, value) = (fact.into(), value.into());
        let has_changed = match instance {
            Some(instance) => instance.set_fact(&mut agent.facts, fact, value)?,
            None => agent.facts.set(agent.facts.index(fact)?, value, &mut Flags::default())?,
        };
        if has_changed {
            self.wake(actor, WakeOn::FACTS);
            self.note(|| RecordedStep::Fact(actor, fact, value));
        }
        Ok(())
    }

    /// Moves an actor to another team, or to none.
    pub fn set_team(&mut self, actor: ActorId, team: Option<Name>) -> Result<(), Error> {
        self.services.perception.set_team(actor, team)?;
        self.actors.get_mut(actor)?.0.overridden.team = true;
        self.note(|| RecordedStep::Set(actor, Setting::Team(team)));
        Ok(())
    }

    /// Replaces the labels that sensors filter an actor by.
    pub fn set_groups(&mut self, actor: ActorId, groups: &[Name]) -> Result<(), Error> {
        self.services.perception.set_groups(actor, groups)?;
        self.actors.get_mut(actor)?.0.overridden.groups = true;
        self.note(|| RecordedStep::Set(actor, Setting::Groups(groups.into())));
        Ok(())
    }

    /// Changes an actor's rank as a target.
    pub fn set_priority(&mut self, actor: ActorId, priority: f32) -> Result<(), Error> {
        self.services.perception.set_priority(actor, priority)?;
        self.actors.get_mut(actor)?.0.overridden.priority = true;
        self.note(|| RecordedStep::Set(actor, Setting::Priority(priority)));
        Ok(())
    }

    /// Changes the height at which an actor looks and is seen, as when it crouches.
    pub fn set_eye(&mut self, actor: ActorId, eye: f32) -> Result<(), Error> {
        self.services.perception.set_eye(actor, eye)?;
        self.actors.get_mut(actor)?.0.overridden.eye = true;
        self.note(|| RecordedStep::Set(actor, Setting::Eye(eye)));
        Ok(())
    }

    /// Changes an actor's own speed, in metres a second.
    pub fn set_speed(&mut self, actor: ActorId, speed: f32) -> Result<(), Error> {
        self.services.navigation.set_speed(actor, speed)?;
        self.actors.get_mut(actor)?.0.overridden.speed = true;
        self.note(|| RecordedStep::Set(actor, Setting::Speed(speed)));
        Ok(())
    }

    /// Makes a noise, for listeners to test in the next tick.
    pub fn make_noise(&mut self, mut noise: Noise) -> Result<(), Error> {
        if !noise.position.has_height() && noise.position.is_finite() {
            let source = noise.source.and_then(|source| self.actors.get(source).ok());
            let near = source.map_or(0.0, |source| source.pose.position().y);
            let ground =
                self.navigation().navigator().and_then(|it| it.ground(noise.position, near));
            noise.position = ground.unwrap_or(noise.position);
        }
        self.services.perception.make_noise(noise)?;
        self.note(|| RecordedStep::Noise(noise));
        Ok(())
    }

    /// Has an actor sense `source` at `position` in the next tick, whatever the range and the
    /// walls: damage, or a touch.
    pub fn stimulate(
        &mut self,
        actor: ActorId,
        sense: impl Into<Name>,
        source: ActorId,
        position: Vec3,
    ) -> Result<(), Error> {
        let sense = sense.into();
        self.services.perception.stimulate(actor, sense, source, position)?;
        self.note(|| RecordedStep::Stimulus { to: actor, sense, by: source, position });
        Ok(())
    }

    /// Drops an actor's track of another.
    pub fn forget(&mut self, actor: ActorId, about: ActorId) -> Result<(), Error> {
        let services = &mut self.services;
        services.log.renew_room();
        let emit = &mut |actor, event| services.log.push(actor, EventKind::Perception(event));
        services.perception.forget(actor, about, emit)?;
        services.log.renew_room();
        self.wake(actor, WakeOn::PERCEPTS);
        self.note(|| RecordedStep::Forget { actor, about });
        Ok(())
    }

    /// Tells route planning that a wall has opened or closed. The host's own rays should agree.
    pub fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<(), Error> {
        self.services.navigation.set_wall_open(wall, open)?;
        self.note(|| RecordedStep::World(WorldSetting::Wall(wall, open)));
        Ok(())
    }

    /// Changes the cost of a patch of ground, from 1 to 255.
    pub fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        self.services.navigation.set_terrain(terrain, cost)?;
        self.note(|| RecordedStep::World(WorldSetting::Terrain(terrain, cost)));
        Ok(())
    }

    /// Ends a call of a game task: done, or failed for a reason. Says whether the call was still
    /// waiting. An answer that comes too late is dropped, and counted.
    pub fn answer(&mut self, call: CallId, result: Result<(), Name>) -> bool {
        let reply = result.map_or_else(Reply::Failed, |()| Reply::Done);
        let agent = self.actors.get_mut(call.actor());
        let was_waiting = agent.is_ok_and(|(agent, _)| agent.answer(call, reply));
        if was_waiting {
            self.wake(call.actor(), WakeOn::ANSWER);
            self.note(|| RecordedStep::Answer(call, result.err()));
        } else {
            self.services.dropped += 1;
        }
        was_waiting
    }

    /// Wakes a living actor's brain, if it is waiting for this.
    #[inline]
    pub(super) fn wake(&mut self, actor: ActorId, watch: WakeOn) {
        self.schedule.wake_for(&self.actors, actor, watch);
    }
}
