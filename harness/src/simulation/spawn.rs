//! Brings actors in, and takes them out.

use stakeout_ai::{ActorId, Error, Name};

use super::digest::Record;
use super::{ActorBody, Fault, Simulation};
use crate::frame::Frame;

impl Simulation<'_> {
    /// Spawns the actors that are there from the start.
    pub(super) fn populate(&mut self) -> Result<(), Fault> {
        let present = self.scenario.actors.iter().enumerate().filter(|(_, actor)| actor.spawned);
        for (index, actor) in present.clone() {
            let place = || Some(actor.place.clone());
            self.spawn(index).map_err(|error| Fault { place: place(), ..error.into() })?;
        }
        present.for_each(|(index, _)| self.introduce(index));
        Ok(())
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
            let holder = self.id(actor).expect("it has just spawned");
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
    pub(crate) fn spawn_late(&mut self, actor: usize) -> Result<(), Error> {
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

    pub(crate) fn despawn(&mut self, id: ActorId) -> Result<(), Error> {
        self.bodies[id.slot()] = None;
        self.digest.add(self.tick, Record::Gone(id));
        self.runtime.despawn(id)
    }
}
