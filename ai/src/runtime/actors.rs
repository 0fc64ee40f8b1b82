//! The table of actors, by slot.

use educe::Educe;

use crate::brain::FACING;
use crate::brain::executor::{Agent, BrainInstance};
use crate::{ActorId, Error, Name, Value};

/// Brain instances stand apart from agents, and an empty slot has an agent too, so that a decision which only
/// waits or branches never reads one.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Actors {
    /// Of the actor in the slot, or of the next one to have it.
    pub(super) generations: Vec<u32>,
    taken: Vec<bool>,
    pub(super) agents: Vec<Agent>,
    pub(super) instances: Vec<Option<BrainInstance>>,
    /// How many events the actor in each slot could cause in a tick.
    pub(super) events: Vec<usize>,
    /// The sum of those.
    pub(super) all_events: usize,
    /// The slots of those that block sight.
    pub(super) screens: Vec<usize>,
    /// No slot below this is free.
    pub(super) first_free: usize,
}

impl Actors {
    /// The handle of the actor in a slot, or of the next one to have it.
    #[inline]
    pub(super) fn id(&self, slot: usize) -> ActorId {
        ActorId::new(slot as u32, self.generations.get(slot).copied().unwrap_or(0))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = ActorId> {
        (0..self.agents.len()).filter(|slot| self.is_taken(*slot)).map(|slot| self.id(slot))
    }

    pub(super) fn is_taken(&self, slot: usize) -> bool {
        self.taken.get(slot) == Some(&true)
    }

    pub(super) fn free_slot(&mut self) -> usize {
        while self.is_taken(self.first_free) {
            self.first_free += 1;
        }
        self.first_free
    }

    #[inline]
    pub(super) fn get(&self, id: ActorId) -> Result<&Agent, Error> {
        self.slot_of(id).map(|slot| &self.agents[slot])
    }

    /// One of a living actor's facts, if it has it.
    pub(super) fn fact(&self, id: ActorId, name: Name) -> Option<Value> {
        let agent = self.get(id).ok()?;
        let fact =
            agent.facts.named(name, BrainInstance::flags(self.instances[id.slot()].as_ref()));
        fact.or_else(|| (name == FACING).then(|| agent.pose.facing().into()))
    }

    #[inline]
    fn slot_of(&self, id: ActorId) -> Result<usize, Error> {
        let is_alive = self.is_taken(id.slot()) && self.id(id.slot()) == id;
        if is_alive { Ok(id.slot()) } else { Err(Error::StaleHandle(id)) }
    }

    #[inline]
    pub(super) fn get_mut(
        &mut self,
        id: ActorId,
    ) -> Result<(&mut Agent, Option<&mut BrainInstance>), Error> {
        let slot = self.slot_of(id)?;
        Ok((&mut self.agents[slot], self.instances[slot].as_mut()))
    }

    pub(super) fn grow_to(&mut self, slots: usize) {
        if slots > self.agents.len() {
            self.generations.resize(slots, 0);
            self.taken.resize(slots, false);
            self.agents.resize_with(slots, Agent::nobody);
            self.instances.resize_with(slots, || None);
            self.events.resize(slots, 0);
        }
    }

    pub(super) fn insert(
        &mut self,
        slot: usize,
        agent: Agent,
        instance: Option<BrainInstance>,
        events: usize,
    ) {
        self.grow_to(slot + 1);
        self.screens.extend(agent.screen.map(|_| slot));
        (self.agents[slot], self.instances[slot], self.events[slot]) = (agent, instance, events);
        self.taken[slot] = true;
        self.all_events += events;
    }

    pub(super) fn remove(&mut self, slot: usize) {
        if self.agents[slot].screen.is_some() {
            self.screens.retain(|other| *other != slot);
        }
        (self.taken[slot], self.agents[slot], self.instances[slot]) =
            (false, Agent::nobody(), None);
        self.generations[slot] = self.generations[slot].wrapping_add(1);
        self.all_events -= std::mem::take(&mut self.events[slot]);
        self.first_free = self.first_free.min(slot);
    }
}
