//! The runtime's own types as bytes, from which a run goes on with the same bits. Only the code
//! that wrote them reads them, so they change freely.

use serde::{Deserialize, Serialize};

use super::{DAMAGED, TypeOf};
use crate::base::has_headroom;
use crate::brain::Activity;
use crate::brain::executor::{Agent, BrainInstance, Planning, SavedInstance, Squads};
use crate::navigation::NavigationState;
use crate::perception::PerceptionState;
use crate::query::{self, Queries};
use crate::runtime::actors::Actors;
use crate::runtime::lives::Cancelled;
use crate::runtime::schedule::Schedule;
use crate::runtime::view::Tally;
use crate::{
    ActorId, ActorType, Brain, Budget, Error, Event, Meter, Rate, Runtime, SnapshotFault, Tick,
};

#[derive(Serialize, Deserialize)]
struct State {
    rate: Rate,
    seed: u64,
    budget: Budget,
    now: Tick,
    started: bool,
    meter: Meter,
    tally: Tally,
    dropped: u64,
    lost_events: u64,
    /// Those that the next tick will report first.
    events: Vec<Event>,
    cancelled: Cancelled,
    walkers: Vec<(ActorId, Activity)>,
    schedule: Schedule,
    slots: Vec<Slot>,
    perception: PerceptionState,
    navigation: NavigationState,
    queries: query::State,
    squads: Squads,
    planning: Planning,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    generation: u32,
    actor: Option<(Agent, Option<SavedInstance>)>,
}

impl Runtime {
    pub(super) fn exact(&self) -> Vec<u8> {
        let Self { settings, services, actors, .. } = self;
        let slots = actors.agents.iter().zip(&actors.instances).enumerate();
        let slots = slots.map(|(slot, (agent, instance))| Slot {
            generation: actors.generations[slot],
            actor: actors
                .is_taken(slot)
                .then(|| (agent.clone(), instance.as_ref().map(BrainInstance::save))),
        });
        let state = State {
            rate: settings.rate,
            seed: settings.seed,
            budget: settings.budget,
            now: services.now,
            started: self.started,
            meter: services.meter.clone(),
            tally: self.tally,
            dropped: services.dropped,
            lost_events: services.log.lost(),
            events: services.log.unpublished().to_vec(),
            cancelled: self.cancelled.clone(),
            walkers: self.walkers.clone(),
            schedule: self.schedule.clone(),
            slots: slots.collect(),
            perception: services.perception.save(),
            navigation: services.navigation.save(),
            queries: services.queries.save(),
            squads: services.squads.clone(),
            planning: services.planning.clone(),
        };
        postcard::to_allocvec(&state).expect("every list in it has a known length")
    }

    /// Fails, and changes nothing, unless the rate, the level and every type are as they were.
    pub(super) fn restore_exact(
        &mut self,
        bytes: &[u8],
        type_of: TypeOf<'_, '_>,
    ) -> Result<(), Error> {
        let Ok((mut state, [])) = postcard::take_from_bytes::<State>(bytes) else {
            return Err(DAMAGED);
        };
        if state.rate != self.settings.rate {
            return Err(SnapshotFault::OtherRate.into());
        }
        let (actors, types) = self.restore_actors(std::mem::take(&mut state.slots), type_of)?;
        let kind = |id: ActorId| actors.get(id).ok().and(types.get(id.slot()).copied().flatten());
        if !state.planning.check() || !state.is_sound(&actors) {
            return Err(DAMAGED);
        }
        let mut squads = state.squads;
        for squad in self.services.squads.definitions() {
            if squads.named(squad.name()).is_some_and(|saved| saved.squad != *squad) {
                return Err(SnapshotFault::OtherType.into());
            }
            squads.define(squad)?;
        }
        let queries = restore_queries(state.queries, &actors, kind)?;
        let mut perception = self.services.perception.emptied();
        perception.restore(state.perception, |id| Some(&kind(id)?.profile))?;
        // This is the last step that can refuse.
        self.services.navigation.restore(state.navigation)?;

        let services = &mut self.services;
        (services.perception, services.queries) = (perception, queries);
        (services.now, services.meter, services.dropped) = (state.now, state.meter, state.dropped);
        services.log.go_back_to(&state.events, state.lost_events);
        (self.settings.seed, self.settings.budget) = (state.seed, state.budget);
        (self.started, self.tally) = (state.started, state.tally);
        (self.cancelled, self.walkers) = (state.cancelled, state.walkers);
        (self.schedule, self.actors) = (state.schedule, actors);
        self.schedule.grow_to(self.actors.agents.len());
        (self.services.squads, self.services.planning) = (squads, state.planning);
        (0..self.actors.agents.len()).for_each(|slot| self.make_room(slot));
        self.file_screens();
        self.size_log();
        Ok(())
    }

    /// The actors, and the type of each by slot.
    fn restore_actors<'t>(
        &mut self,
        slots: Vec<Slot>,
        type_of: TypeOf<'_, 't>,
    ) -> Result<(Actors, Vec<Option<&'t ActorType>>), Error> {
        if slots.len() > self.settings.actors {
            return Err(SnapshotFault::TooManyActors.into());
        }
        let (mut actors, mut types) = (Actors::default(), vec![None; slots.len()]);
        actors.grow_to(slots.len());
        for (slot, Slot { generation, actor }) in slots.into_iter().enumerate() {
            actors.generations[slot] = generation;
            let Some((agent, saved)) = actor else { continue };
            let kind = type_of(slot, &agent.key).filter(|kind| kind.fingerprint() == agent.kind);
            let kind = kind.ok_or(SnapshotFault::OtherType)?;
            let instance = match (saved, &kind.brain) {
                (None, None) => None,
                (Some(saved), Some(brain)) => Some(
                    BrainInstance::restore(saved, self.program(brain), &agent).ok_or(DAMAGED)?,
                ),
                _ => return Err(DAMAGED),
            };
            let events = self.most_events(kind, instance.as_ref());
            actors.insert(slot, agent, instance, events);
            types[slot] = Some(kind);
        }
        Ok((actors, types))
    }
}

impl State {
    /// Whether its parts agree on the time, and on who is there.
    fn is_sound(&self, actors: &Actors) -> bool {
        self.schedule.is_sound(actors.agents.len())
            && self.squads.is_sound()
            && self.walkers.iter().all(|(walker, _)| actors.get(*walker).is_ok())
            && self.walkers.is_sorted_by(|(a, _), (b, _)| a < b)
            && self.perception.actors().eq(actors.ids())
            && self.navigation.actors().eq(actors.ids())
            && self.perception.last_tick() == self.started.then_some(self.now)
            && has_headroom([self.now, self.dropped, self.lost_events])
    }
}

fn restore_queries<'t>(
    state: query::State,
    actors: &Actors,
    kind: impl Fn(ActorId) -> Option<&'t ActorType>,
) -> Result<Queries, Error> {
    let of = |id| {
        kind(id)
            .and_then(|it| it.brain.as_ref())
            .into_iter()
            .flat_map(Brain::queries)
            .map(|(_, query)| query)
    };
    let askers = || actors.ids().filter(|&id| of(id).next().is_some());
    if !state.agents().eq(askers()) {
        return Err(DAMAGED);
    }
    let queries = Queries::restore(state, |id, key| of(id).nth(key as usize).cloned())?;
    let is_sound = |id| {
        kind(id).is_some_and(|kind| queries.has_room(id, of(id), kind.profile.slots))
            && (!queries.is_pending(id) || actors.get(id).is_ok_and(Agent::is_asking))
    };
    if askers().all(is_sound) { Ok(queries) } else { Err(DAMAGED) }
}
