//! Spawning, despawning, disabling and enabling.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::record::{RecordedStep, Setting};
use super::{ActorType, Runtime};
use crate::base::Random;
use crate::brain::executor::{Agent, BrainInstance, Facts, Program};
use crate::brain::{CallId, Outcome, Squad};
use crate::event::EventKind;
use crate::geometry::{Hit, Ray, Rays};
use crate::{ActorId, Brain, Error, Host, Name, Pose, Vec3};

/// Stands in for the host between ticks, when a brain can only be cancelled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cancelled(pub(super) Vec<(CallId, Name)>);

impl Rays for Cancelled {
    fn cast(&mut self, _: &Ray<'_>) -> Option<Hit> {
        None
    }
}

impl Host for Cancelled {
    fn cancel(&mut self, call: CallId, task: Name) {
        self.0.push((call, task));
    }
}

impl Runtime {
    /// Adds an actor in the lowest free slot.
    ///
    /// Its random stream, and the ticks in which its slower sensors look, come from the seed and
    /// the `key`, so adding an actor changes no other's. Give each its own key, such as its name.
    pub fn spawn(&mut self, key: &str, kind: &ActorType, pose: Pose) -> Result<ActorId, Error> {
        let slot = self.actors.free_slot();
        self.spawn_in(slot, key, kind, pose)
    }

    /// Adds an actor in a slot of the caller's choice. Ties between actors go to the lowest slot.
    pub fn spawn_in(
        &mut self,
        slot: usize,
        key: &str,
        kind: &ActorType,
        pose: Pose,
    ) -> Result<ActorId, Error> {
        if slot >= self.settings.actors {
            return Err(Error::Full { what: "actors", capacity: self.settings.actors });
        }
        let id = self.actors.id(slot);
        if self.actors.is_taken(slot) {
            return Err(Error::Repeated(id));
        }
        let (mut agent, body) = (self.new_agent(key, kind, pose)?, kind.body()?);
        let stagger = xxh3_64_with_seed(key.as_bytes(), self.settings.seed);
        // This is the last step that can refuse, so a refusal leaves nothing behind.
        self.services.perception.add(id, stagger, &kind.profile, pose)?;
        self.services.navigation.add(id, pose.position(), body)?;
        self.services.navigation.set_capabilities(id, &kind.can)?;
        let instance =
            kind.brain.as_ref().map(|brain| BrainInstance::new(self.program(brain), &mut agent));
        if let Some(brain) = kind.brain.as_ref().filter(|brain| brain.queries().next().is_some()) {
            let queries = brain.queries().map(|(_, query)| query);
            self.services.queries.add(id, queries, kind.profile.slots)?;
        }
        if kind.brain.as_ref().is_some_and(Brain::chooses_target) {
            // Or else the usual policy would choose first, and its choice would get the inertia.
            self.services.perception.set_target(id, None, &mut |_, _| {})?;
        }
        let squad = kind.squad.as_ref().map(|squad| self.services.squads.define(squad));
        self.enlist(id, squad.transpose()?);
        self.schedule.grow_to(slot + 1);
        if instance.is_some() {
            self.schedule.wake(slot);
        }
        let events = self.most_events(kind, instance.as_ref());
        self.actors.insert(slot, agent, instance, events);
        self.make_room(slot);
        self.size_log();
        if let Some(recorder) = &mut self.recorder {
            recorder.spawn(id, key, kind, pose);
        }
        Ok(id)
    }

    fn new_agent(&self, key: &str, kind: &ActorType, pose: Pose) -> Result<Agent, Error> {
        let brain = kind.brain.as_ref();
        let firsts = brain.map_or(&[][..], Brain::facts).iter().chain(&kind.facts);
        let words = brain.map_or(&[][..], Brain::fact_words).iter().chain(&kind.fact_words);
        let facts = Facts::new(firsts, words)?;
        kind.squad.as_ref().map(Squad::check).transpose()?;
        let random = Random::new(self.settings.seed, key);
        let mut agent = Agent::new(key, pose, facts, random, brain, kind.profile.slots);
        let patrol = kind.patrol.points(pose.position()).map(|it| it.finite("a patrol point"));
        agent.patrol = patrol.collect::<Result<_, _>>()?;
        agent.can = kind.can.as_slice().into();
        (agent.turn_rate, agent.kind) = (kind.turn_rate, kind.fingerprint());
        agent.screen = kind.blocks_sight.then_some(kind.radius);
        Ok(agent)
    }

    /// Finds whatever would make a spawn refuse the type.
    pub(super) fn check_type(&self, kind: &ActorType, home: Vec3) -> Result<(), Error> {
        self.new_agent("", kind, Pose::new(home, Vec3::EAST)?)?;
        kind.body()?;
        kind.profile.validate()
    }

    /// The brain at this runtime's rate, shared by all who run it.
    pub(super) fn program(&mut self, brain: &Brain) -> Arc<Program> {
        if let Some(program) = self.programs.get(&brain.identity()) {
            return program.clone();
        }
        // Clearing out only as the count doubles keeps a spawn cheap among many brains.
        if self.programs.len().is_power_of_two() {
            self.programs.retain(|_, program| Arc::strong_count(program) > 1);
        }
        let program = Arc::new(Program::new(brain.clone(), self.settings.rate));
        self.services.arguments.grow_to(program.most_arguments());
        self.programs.insert(brain.identity(), program.clone());
        program
    }

    /// How many events one actor could cause in a tick.
    pub(super) fn most_events(&self, kind: &ActorType, instance: Option<&BrainInstance>) -> usize {
        const OF_ROUTES: usize = 12;
        let sensors = &kind.profile.sensors;
        let listeners = sensors.iter().filter(|sensor| sensor.sense().senses_noises()).count();
        // A track's slot may lose one actor and gain another, by each sense and by a teammate's word.
        let of_tracks = 4 * kind.profile.slots * (sensors.len() + 1);
        // A noise may be heard, and its source noticed in place of another.
        let of_noises = 4 * listeners * self.settings.noises;
        OF_ROUTES + of_tracks + of_noises + instance.map_or(0, BrainInstance::most_events)
    }

    /// Takes the shared storage that the actor in a slot can need in a tick.
    pub(super) fn make_room(&mut self, slot: usize) {
        let [plans, facts] =
            self.actors.instances[slot].as_ref().map_or([0; 2], BrainInstance::plans);
        self.services.planning.grow_to(plans * self.actors.agents.len(), facts);
        if !self.actors.screens.is_empty() {
            self.services.screens.reserve(self.actors.screens.len());
        }
    }

    pub(super) fn size_log(&mut self) {
        self.services.log.set_room(self.actors.all_events.min(self.settings.events));
    }

    /// Removes an actor. Its tasks are cancelled, and others forget it in the next tick.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), Error> {
        self.halt(actor)?;
        self.unlink(actor)?;
        self.schedule.has_lost_one = true;
        self.note(|| RecordedStep::Despawn(actor));
        self.size_log();
        Ok(())
    }

    /// Takes an actor out of every service, and tells nobody.
    pub(super) fn unlink(&mut self, actor: ActorId) -> Result<(), Error> {
        let services = &mut self.services;
        services.squads.assign(actor, None);
        services.planning.leave(actor, None);
        // Only an actor whose brain has queries is known to that service.
        let _ = services.queries.remove(actor, &mut services.navigation);
        services.perception.remove(actor)?;
        services.navigation.remove(actor)?;
        self.actors.remove(actor.slot());
        Ok(())
    }

    /// Disabling an actor stops its senses, brain and movement, and clears its tracks. It can
    /// still be sensed. Enabling it starts its brain anew; its facts and cooldowns are kept.
    pub fn set_enabled(&mut self, actor: ActorId, enabled: bool) -> Result<(), Error> {
        let (agent, instance) = self.actors.get_mut(actor)?;
        if std::mem::replace(&mut agent.enabled, enabled) == enabled {
            return Ok(());
        }
        if !enabled {
            self.halt(actor)?;
        } else if instance.is_some() {
            self.schedule.wake(actor.slot());
        }
        self.note(|| RecordedStep::Set(actor, Setting::Enabled(enabled)));
        let services = &mut self.services;
        let emit = &mut |actor, event| services.log.push(actor, EventKind::Perception(event));
        services.perception.set_enabled(actor, enabled, emit)?;
        services.log.renew_room();
        services.navigation.set_enabled(actor, enabled)
    }

    /// Cancels all that an actor is doing.
    fn halt(&mut self, actor: ActorId) -> Result<(), Error> {
        let (agent, instance) = self.actors.get_mut(actor)?;
        self.services.log.renew_room();
        if let Some(instance) = instance {
            // The tasks end in the coming tick, which reports it, so cooldowns count from there.
            let last = self.services.now;
            self.services.now = last.saturating_add(1);
            instance.halt(actor, agent, &mut self.services, &mut self.cancelled);
            self.services.now = last;
        }
        super::passages::cancel(actor, agent, &mut self.services, &mut self.cancelled);
        self.end_walk(actor, Outcome::Cancelled);
        self.services.log.renew_room();
        self.schedule.remove(actor.slot());
        Ok(())
    }
}
