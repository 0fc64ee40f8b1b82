//! A simulation between two ticks, from which another of the same world and cast can go on.

use std::collections::BTreeMap;
use std::sync::Arc;

use stakeout_ai::geometry::WallId;
use stakeout_ai::save::Checkpoint;
use stakeout_ai::{ActorId, ActorType, Error, Name, Runtime, Tick};

use super::calls::Ledger;
use super::passages::Rides;
use super::{ActorBody, Digest, Fault, Registry, Scenario, Simulation};

pub(crate) struct Saved {
    runtime: Checkpoint,
    /// The walls that do not stand as they did at the start, and whether each is open.
    moved: Vec<(WallId, bool)>,
    kinds: Vec<Arc<ActorType>>,
    bodies: Vec<Option<ActorBody>>,
    awaited: BTreeMap<usize, Vec<(ActorId, Name)>>,
    calls: Ledger,
    opened: Vec<(ActorId, WallId)>,
    rides: Rides,
    digest: Digest,
    tick: Tick,
}

impl<'s> Simulation<'s> {
    /// One that goes on from there. Rolling back a `spare` runtime is quicker than building one.
    pub(crate) fn resumed(
        scenario: &'s Scenario,
        registry: &Registry,
        saved: &Saved,
        spare: Option<Runtime>,
    ) -> Result<Self, Fault> {
        let mut simulation = match spare {
            Some(runtime) => Self::around(runtime, scenario, registry),
            None => Self::new(scenario, registry)?,
        };
        simulation.take_up(saved)?;
        Ok(simulation)
    }

    /// Every field is named, so that a new one can't be forgotten. A game's own code has a state
    /// that can't be copied, so the caller must know that there is none.
    pub(super) fn saved(&self) -> Saved {
        let Self {
            scenario,
            runtime,
            walls,
            kinds,
            bodies,
            awaited,
            calls,
            opened,
            rides,
            solids: _,
            still: _,
            fact_sources: _,
            actions: _,
            outbox: _,
            digest,
            tick,
        } = self;
        let mut checkpoint = Checkpoint::default();
        runtime.checkpoint(&mut checkpoint);
        let all = (0..walls.list().len() as u32).map(WallId::new).map(|it| (it, walls.is_open(it)));
        Saved {
            runtime: checkpoint,
            moved: all
                .filter(|&(it, is_open)| scenario.world.walls.is_open(it) != is_open)
                .collect(),
            kinds: kinds.clone(),
            bodies: bodies.clone(),
            awaited: awaited.clone(),
            calls: calls.ledger.clone(),
            opened: opened.clone(),
            rides: rides.clone(),
            digest: digest.clone(),
            tick: *tick,
        }
    }

    /// For one that has not run a tick.
    fn take_up(&mut self, saved: &Saved) -> Result<(), Error> {
        self.runtime.roll_back(&saved.runtime)?;
        for &(wall, is_open) in &saved.moved {
            self.walls.set_open(wall, is_open)?;
        }
        self.kinds.clone_from(&saved.kinds);
        self.bodies.clone_from(&saved.bodies);
        self.awaited.clone_from(&saved.awaited);
        self.calls.ledger.clone_from(&saved.calls);
        self.opened.clone_from(&saved.opened);
        self.rides.clone_from(&saved.rides);
        self.digest.clone_from(&saved.digest);
        self.tick = saved.tick;
        Ok(())
    }
}
