//! Saving and restoring all that changes.

mod named;

use serde::{Deserialize, Serialize};

use super::agent::{Agent, SensingState};
use super::service::{Shared, Totals};
use super::tick::Scratch;
use super::{Metrics, Perception, Profile};
use crate::base::has_headroom;
use crate::{ActorId, Error, SnapshotFault, Tick};

/// All of a [`Perception`] that changes, to be written with any serde format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PerceptionState {
    shared: Shared,
    /// One for each body, in order.
    minds: Vec<SensingState>,
}

impl PerceptionState {
    pub(crate) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.shared.roster.bodies.iter().flatten().map(|body| body.id)
    }

    pub(crate) fn last_tick(&self) -> Option<Tick> {
        self.shared.now
    }
}

impl Perception {
    /// Its state between two ticks. Profiles are left out, since they hold a game's own senses.
    #[doc(hidden)]
    pub fn save(&self) -> PerceptionState {
        let minds = self.agents.iter().flatten().map(|agent| agent.sensing.clone()).collect();
        let mut shared = self.shared.clone();
        // As a restore does, so that a restored runtime saves the same bytes.
        shared.queues.tidy(&self.agents);
        PerceptionState { shared, minds }
    }

    /// Goes back to a saved state, or fails and changes nothing. `profile_of` gives the profile
    /// that each actor in it was added with.
    #[doc(hidden)]
    pub fn restore<'p>(
        &mut self,
        state: PerceptionState,
        mut profile_of: impl FnMut(ActorId) -> Option<&'p Profile>,
    ) -> Result<(), Error> {
        let damaged = Error::Snapshot(SnapshotFault::Damaged);
        let PerceptionState { mut shared, minds } = state;
        let now = shared.now.unwrap_or(0);
        if !shared.is_sound(now) || shared.roster.bodies.len() > self.capacity {
            return Err(damaged);
        }
        let (mut minds, mut agents) = (minds.into_iter(), Vec::new());
        for body in &shared.roster.bodies {
            let Some(body) = body else {
                agents.push(None);
                continue;
            };
            let profile = profile_of(body.id).ok_or(SnapshotFault::OtherType)?;
            profile.validate()?;
            let mut agent = Agent {
                sensor_set: self.sensor_set(profile),
                sensing: minds.next().ok_or(damaged)?,
            };
            if !agent.is_sound(now, shared.roster.bodies.len()) {
                return Err(SnapshotFault::OtherType.into());
            }
            agent.make_room();
            agents.push(Some(agent));
        }
        shared.queues.tidy(&agents);
        (self.scratch, self.totals) = (Scratch::default(), Totals::default());
        agents.iter().flatten().for_each(|agent| self.count(&agent.sensor_set, 1));
        (0..agents.len()).for_each(|slot| self.scratch.roll.insert(slot));
        (self.shared, self.agents) = (shared, agents);
        self.changed.clear();
        self.make_room();
        Ok(())
    }

    /// Becomes as the other is, in its own storage. It keeps its own policy.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.shared.clone_from(&other.shared);
        self.agents.clone_from(&other.agents);
        // A plain clone of a queue has no room to spare.
        let agents = self.agents.iter_mut().flatten();
        agents.filter(|agent| agent.sensor_set.gradual != 0).for_each(Agent::make_room);
        self.totals = other.totals;
        self.scratch.roll.clone_from(&other.scratch.roll);
        self.scratch.crowd.start_as(&other.scratch.crowd);
        self.changed.clear();
        self.make_room();
    }
}

impl Shared {
    fn is_sound(&self, now: u64) -> bool {
        let known = |class: u32| (class as usize) < self.roster.classes.len();
        let Metrics { checks, rays, deferred, evicted, rejected, overflowed, expired, .. } =
            self.metrics;
        self.roster.is_sound()
            && has_headroom([checks, rays, deferred, evicted, rejected, overflowed, expired])
            && has_headroom([now, self.noises.first, self.roster.revision])
            && self.noises.waiting.iter().all(|waiting| {
                waiting.since <= Some(now) && waiting.source.is_none_or(|(_, class)| known(class))
            })
    }
}

impl Agent {
    fn is_sound(&self, now: u64, slots: usize) -> bool {
        let Self { sensor_set, sensing } = self;
        let graduals = || sensing.sensors.iter().filter_map(|state| state.gradual.as_ref());
        let tracked = sensing.memory.tracks.iter().map(|track| track.who());
        sensing.sensors.iter().count() == sensor_set.sensors.len().max(1)
            && sensing.sensors.iter().all(|state| state.queued <= Some(now))
            && sensing.memory.is_sound(sensor_set, now)
            && graduals().all(|gradual| gradual.is_sound(now))
            && graduals()
                .flat_map(|gradual| gradual.subjects())
                .chain(tracked)
                .all(|who| who.slot() < slots)
    }
}
