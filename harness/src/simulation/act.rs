//! Carries out script actions.

use stakeout_ai::brain::CallId;
use stakeout_ai::navigation::{Goal, TerrainId};
use stakeout_ai::perception::Noise;
use stakeout_ai::yaml::Place;
use stakeout_ai::{ActorId, Error, Name, Pose, Runtime};

use super::deed::{Resolver, Scope};
use super::digest::Record;
use super::{ActorBody, Deed, Fault, Performed, Setting, Simulation, Skip};
use crate::frame::Frame;
use crate::scenario::Action;

impl<'s> Simulation<'s> {
    /// Spawns the actors that are there from the start.
    pub(super) fn populate(&mut self) -> Result<(), Fault> {
        let present = self.scenario.actors.iter().enumerate().filter(|(_, actor)| actor.spawned);
        for (index, actor) in present.clone() {
            self.spawn(index).map_err(|error| fault(&actor.place, error))?;
        }
        present.for_each(|(index, _)| self.introduce(index));
        Ok(())
    }

    pub(super) fn perform(
        &mut self,
        place: &'s Place,
        action: &'s Action,
        task: Option<Name>,
        scope: Scope<'_>,
    ) -> Result<(), Fault> {
        let mut deed = Resolver { simulation: self, scope }.deed(action);
        match &mut deed {
            Ok(deed) => self.apply(deed).map_err(|error| fault(place, error))?,
            Err(Skip::Fault(cause)) => return Err(fault(place, cause)),
            Err(_) => {}
        }
        self.actions.push(Performed { action, task, deed });
        Ok(())
    }

    fn apply(&mut self, deed: &mut Deed) -> Result<(), Error> {
        let now = self.tick;
        match *deed {
            Deed::Noise { position, radius, name, category, by } => {
                let source = by.map(|by| self.living(by));
                self.runtime.make_noise(
                    Noise::new(position, radius, category).with_source(source).with_name(name),
                )?;
            }
            Deed::Stimulus { sense, to, by, position } => {
                self.runtime.stimulate(self.living(to), sense, self.living(by), position)?;
            }
            Deed::Move { actor, ref line, speed } => {
                self.runtime.stop(self.living(actor))?;
                self.reshape(actor, Runtime::set_pose, |body| body.glide(line, speed, now))?;
            }
            Deed::Retrace { actor, ref poses } => self.body_mut(actor).retrace(poses.clone()),
            Deed::Walk { actor, to, speed } => {
                self.body_mut(actor).halt();
                self.runtime.walk(self.living(actor), Goal::new(to).with_speed(speed))?;
            }
            Deed::Teleport { actor, to } => self.reshape(actor, Runtime::teleport, |body| {
                body.halt();
                Pose::new(to, body.pose.facing()).map(|pose| body.pose = pose)
            })?,
            Deed::Face { actor, facing } => self.reshape(actor, Runtime::set_pose, |body| {
                let facing =
                    if facing.y == 0.0 { facing.tilted_as(body.pose.facing()) } else { facing };
                Pose::new(body.position(), facing).map(|pose| body.pose = pose)
            })?,
            Deed::Door { wall, open } => {
                self.walls.set_open(wall, open)?;
                self.runtime.set_wall_open(wall, open)?;
            }
            Deed::Spawn(actor) => self.spawn_late(actor)?,
            Deed::Despawn { actor, .. } => self.despawn(actor)?,
            Deed::Enable { actor, enabled } => self.enable(actor, enabled)?,
            Deed::Set { actor, ref settings } => {
                settings.iter().try_for_each(|setting| self.set(actor, setting))?;
            }
            Deed::Terrain { terrain, cost } => {
                self.runtime.set_terrain(TerrainId::new(terrain as u32), cost)?
            }
            Deed::Forget { actor, about } => {
                self.runtime.forget(self.living(actor), self.living(about))?
            }
            Deed::Finish { actor, task, fails } => {
                if let Some(call) = self.calls.finish(actor, task, fails.is_none()) {
                    self.answer(call, fails);
                }
            }
            Deed::FinishNext { actor, task, fails } => {
                self.calls.finish_next(self.living(actor), task, fails)
            }
            Deed::Budget(budget) => self.runtime.set_budget(budget),
            Deed::Reload { ref patches, ref mut changes } => {
                let saved = self.runtime.snapshot();
                patches.iter().for_each(|(actor, kind)| self.kinds[*actor] = kind.clone());
                let mut kinds = self
                    .runtime
                    .actors()
                    .map(|id| &*self.kinds[id.slot()])
                    .collect::<Vec<_>>()
                    .into_iter();
                self.runtime.restore_by_name(&saved, |_| kinds.next())?;
                self.calls.follow(&self.runtime);
                changes.clone_from(&self.runtime.restore_report().changes);
            }
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, call: CallId, fails: Option<Name>) {
        self.runtime.answer(call, fails.map_or(Ok(()), Err));
    }

    /// Changes a body's pose, and tells the runtime in the given way.
    fn reshape(
        &mut self,
        actor: usize,
        tell: fn(&mut Runtime, ActorId, Pose) -> Result<(), Error>,
        change: impl FnOnce(&mut ActorBody) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let body = self.body_mut(actor);
        change(body)?;
        let (id, pose) = (body.id, body.pose);
        self.digest.add_pose(self.tick, id, pose);
        tell(&mut self.runtime, id, pose)
    }

    fn spawn(&mut self, index: usize) -> Result<(), Error> {
        let actor = &self.scenario.actors[index];
        let key = actor.key.as_deref().unwrap_or(actor.name.as_str());
        let id = self.runtime.spawn_in(index, key, &self.kinds[index], actor.pose)?;
        self.bodies[index] = Some(ActorBody::new(id, &actor.kind, actor.pose));
        self.digest.add_pose(self.tick, id, actor.pose);
        Ok(())
    }

    /// Sets the actor's facts whose first value is another actor.
    fn introduce(&mut self, actor: usize) {
        for &(fact, other) in &self.scenario.actors[actor].actor_facts {
            let holder = self.living(actor);
            self.offer(holder, fact, other);
            if self.id(other).is_none() {
                self.awaited.entry(other).or_default().push((holder, fact));
            }
        }
    }

    /// A brain that was reloaded may lack the fact.
    fn offer(&mut self, holder: ActorId, fact: Name, actor: usize) {
        let _ = self.runtime.set_fact(holder, fact, self.id(actor));
    }

    /// A fact that has waited for this actor now gets it, unless it has been given another value.
    fn spawn_late(&mut self, actor: usize) -> Result<(), Error> {
        self.calls.start_afresh(actor);
        self.spawn(actor)?;
        self.introduce(actor);
        for (holder, fact) in self.awaited.remove(&actor).unwrap_or_default() {
            if self.id(holder.slot()) == Some(holder)
                && self.fact(holder.slot(), fact).is_none_or(|it| it.is_none())
            {
                self.offer(holder, fact, actor);
            }
        }
        Ok(())
    }

    fn despawn(&mut self, actor: usize) -> Result<(), Error> {
        let id = self.living(actor);
        self.bodies[actor] = None;
        self.digest.add(self.tick, Record::Gone(id));
        self.runtime.despawn(id)
    }

    fn enable(&mut self, actor: usize, enabled: bool) -> Result<(), Error> {
        let body = self.body_mut(actor);
        body.enabled = enabled;
        if !enabled {
            body.halt();
        }
        self.runtime.set_enabled(self.living(actor), enabled)
    }

    fn set(&mut self, actor: usize, setting: &Setting) -> Result<(), Error> {
        let (id, now) = (self.living(actor), self.tick);
        match *setting {
            Setting::Fact(fact, value) => self.runtime.set_fact(id, fact, value),
            Setting::Groups(ref groups) => self.runtime.set_groups(id, groups),
            Setting::Team(team) => self.runtime.set_team(id, Some(team)),
            Setting::Priority(priority) => self.runtime.set_priority(id, priority),
            Setting::Speed(speed) => {
                self.body_mut(actor).set_pace(speed, now);
                self.runtime.set_speed(id, speed)
            }
        }
    }

    fn living(&self, actor: usize) -> ActorId {
        self.id(actor).expect("a deed names only actors that are there")
    }

    fn body_mut(&mut self, actor: usize) -> &mut ActorBody {
        self.bodies[actor].as_mut().expect("a deed names only actors that are there")
    }
}

fn fault(place: &Place, cause: impl ToString) -> Fault {
    Fault { place: Some(place.clone()), cause: cause.to_string() }
}
