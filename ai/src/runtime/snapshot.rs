//! The whole runtime as bytes, for save games and rollback.
//!
//! The bytes are a mark, the format's version, a checksum, and then [`State`] in postcard. Any
//! change to a type inside that is a new version, which must come with a reader for the old.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::actors::Actors;
use super::lives::Cancelled;
use super::schedule::Schedule;
use super::view::Tally;
use super::{ActorType, Runtime};
use crate::base::has_headroom;
use crate::brain::Activity;
use crate::brain::executor::{Agent, Mind, SavedMind};
use crate::event::Log;
use crate::navigation::NavigationState;
use crate::perception::{Perception, PerceptionState};
use crate::query::{self, Queries};
use crate::{ActorId, Brain, Budget, Error, Event, Meter, Rate, SnapshotFault, Tick};

const MARK: &[u8; 8] = b"STAKEOUT";
const VERSION: u32 = 1;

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
}

#[derive(Serialize, Deserialize)]
struct Slot {
    generation: u32,
    actor: Option<(Agent, Option<SavedMind>)>,
}

const DAMAGED: Error = Error::Snapshot(SnapshotFault::Damaged);

impl Runtime {
    /// All that has changed since the runtime was built, searches under way included. Brains,
    /// senses and the level are left out, and so are the [`events`](Self::events) of the last tick.
    pub fn snapshot(&self) -> Vec<u8> {
        let Self { settings, services, actors, .. } = self;
        let slots = actors.agents.iter().zip(&actors.minds).enumerate();
        let slots = slots.map(|(slot, (agent, mind))| Slot {
            generation: actors.generations[slot],
            actor: actors.is_taken(slot).then(|| (agent.clone(), mind.as_ref().map(Mind::save))),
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
        };
        let body = postcard::to_allocvec(&state).expect("every list in it has a known length");
        [MARK.as_slice(), &VERSION.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Goes back to a [`snapshot`](Self::snapshot), and from there runs with the same bits. It is
    /// all or nothing: a snapshot that is damaged, or was taken with another rate, level or brain,
    /// is an error.
    ///
    /// `type_of` is asked, in the order of their slots, for the type of the actor with each key.
    /// Handles from before the snapshot hold again, and [`actors`](Self::actors) lists them.
    ///
    /// A checksum finds accidents, not forgeries, so don't restore bytes from somebody you don't
    /// trust.
    ///
    /// ```
    /// use stakeout_ai::{ActorType, Pose, Runtime, Settings};
    ///
    /// let (mut runtime, kind) = (Runtime::new(Settings::default()), ActorType::default());
    /// let guard = runtime.spawn("guard", &kind, Pose::default())?;
    /// let saved = runtime.snapshot();
    ///
    /// runtime.despawn(guard)?;
    /// runtime.restore(&saved, |_key| Some(&kind))?;
    /// assert_eq!(runtime.agent(guard)?.key(), "guard");
    /// # Ok::<(), stakeout_ai::Error>(())
    /// ```
    pub fn restore<'t>(
        &mut self,
        snapshot: &[u8],
        mut type_of: impl FnMut(&str) -> Option<&'t ActorType>,
    ) -> Result<(), Error> {
        let mut state = decode(snapshot)?;
        if state.rate != self.settings.rate {
            return Err(SnapshotFault::OtherRate.into());
        }
        let (actors, types) =
            self.restore_actors(std::mem::take(&mut state.slots), &mut type_of)?;
        let kind = |id: ActorId| actors.get(id).ok().and(types.get(id.slot()).copied().flatten());
        if !state.is_sound(&actors) {
            return Err(DAMAGED);
        }
        let queries = restore_queries(state.queries, &actors, kind)?;
        let mut perception = Perception::like(&self.services.perception);
        perception.restore(state.perception, |id| Some(&kind(id)?.profile))?;
        // This is the last step that can refuse.
        self.services.navigation.restore(state.navigation)?;

        let services = &mut self.services;
        (services.perception, services.queries) = (perception, queries);
        (services.now, services.meter, services.dropped) = (state.now, state.meter, state.dropped);
        services.log = Log::restored(&state.events, state.lost_events);
        (self.settings.seed, self.settings.budget) = (state.seed, state.budget);
        (self.started, self.tally) = (state.started, state.tally);
        (self.cancelled, self.walkers) = (state.cancelled, state.walkers);
        (self.schedule, self.actors) = (state.schedule, actors);
        self.schedule.grow_to(self.actors.agents.len());
        self.size_log();
        self.recorder.iter_mut().for_each(|recorder| recorder.end());
        Ok(())
    }

    /// The actors, and the type of each by slot.
    fn restore_actors<'t>(
        &mut self,
        slots: Vec<Slot>,
        type_of: &mut dyn FnMut(&str) -> Option<&'t ActorType>,
    ) -> Result<(Actors, Vec<Option<&'t ActorType>>), Error> {
        if slots.len() > self.settings.actors {
            return Err(SnapshotFault::TooManyActors.into());
        }
        let (mut actors, mut types) = (Actors::default(), vec![None; slots.len()]);
        actors.grow_to(slots.len());
        for (slot, Slot { generation, actor }) in slots.into_iter().enumerate() {
            actors.generations[slot] = generation;
            let Some((agent, saved)) = actor else { continue };
            let kind = type_of(&agent.key).ok_or(SnapshotFault::OtherType)?;
            let mind = match (saved, &kind.brain) {
                (None, None) => None,
                (Some(saved), Some(brain)) if saved.fingerprint == brain.fingerprint() => {
                    Some(Mind::restore(saved, self.program(brain), &agent).ok_or(DAMAGED)?)
                }
                _ => return Err(SnapshotFault::OtherType.into()),
            };
            let events = self.most_events(kind, mind.as_ref());
            actors.insert(slot, agent, mind, events);
            types[slot] = Some(kind);
        }
        Ok((actors, types))
    }
}

impl State {
    /// Whether its parts agree on the time, and on who is there.
    fn is_sound(&self, actors: &Actors) -> bool {
        self.schedule.is_sound(actors.agents.len())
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

fn decode(snapshot: &[u8]) -> Result<State, Error> {
    let rest = snapshot.strip_prefix(MARK).ok_or(DAMAGED)?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    if u32::from_le_bytes(*version) != VERSION {
        return Err(SnapshotFault::LaterRelease.into());
    }
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return Err(DAMAGED);
    }
    match postcard::take_from_bytes(body) {
        Ok((state, [])) => Ok(state),
        _ => Err(DAMAGED),
    }
}
