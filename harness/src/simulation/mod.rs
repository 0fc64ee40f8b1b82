//! The harness as a host of the runtime. As a game does, it owns the walls and the bodies, answers
//! rays and calls, and applies the moves, all through the public API. It evaluates no expression.

mod act;
pub(crate) mod allocator;
mod calls;
mod deed;
mod digest;
mod frame;
mod setup;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use stakeout_ai::geometry::Walls;
use stakeout_ai::{ActorId, ActorType, Error, Name, Phase, Runtime, Tick};

use self::allocator::{Suspect, suspect};
use self::calls::Calls;
use self::deed::Scope;
pub(crate) use self::deed::{Deed, Performed, Setting, Skip};
use self::digest::{Digest, Record};
pub use self::world::World;
use crate::Registry;
use crate::body::ActorBody;
use crate::driver::{Fault, Launcher, Source};
use crate::frame::Frame;
use crate::registry::FactSource;
use crate::scenario::Scenario;

/// One run of a scenario. An actor's index in the scenario is its slot in the runtime.
pub(crate) struct Simulation<'s> {
    scenario: &'s Scenario,
    runtime: Runtime,
    walls: Walls,
    /// Each actor's type, as the latest `reload` has left it.
    kinds: Vec<Arc<ActorType>>,
    bodies: Vec<Option<ActorBody>>,
    /// For each absent actor, the others' facts that wait for it as their first value.
    awaited: BTreeMap<usize, Vec<(ActorId, Name)>>,
    calls: Calls<'s>,
    fact_sources: Vec<Box<FactSource>>,
    actions: Vec<Performed<'s>>,
    digest: Digest,
    /// The tick under way or last run.
    tick: Tick,
}

impl Launcher for Registry {
    fn launch<'s>(&self, scenario: &'s Scenario) -> Result<Box<dyn Source + 's>, Fault> {
        let mut simulation = Box::new(Simulation {
            scenario,
            runtime: setup::runtime(scenario, self)?,
            walls: scenario.world.walls.clone(),
            kinds: scenario.actors.iter().map(|actor| actor.kind.clone()).collect(),
            bodies: vec![None; scenario.actors.len()],
            awaited: BTreeMap::new(),
            calls: Calls::new(scenario, self),
            fact_sources: self.new_fact_sources(),
            actions: Vec::new(),
            digest: Digest::default(),
            tick: 0,
        });
        simulation.populate()?;
        Ok(simulation)
    }
}

impl Source for Simulation<'_> {
    fn step(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault> {
        self.tick = now;
        if now > 0 {
            self.move_bodies(now)?;
        }
        self.run_script(now, due)?;
        self.gather_facts(now)?;
        let mut host = self.calls.host(&self.walls);
        let ticking = suspect(Some(Suspect::Phase(Phase::Decisions)));
        self.runtime.tick(1, &mut host);
        drop((ticking, host));
        self.calls.settle(now, self.runtime.events());
        for event in self.runtime.events() {
            self.digest.add(now, Record::Event(event));
        }
        self.require_every_event()
    }

    fn digest(&self) -> u64 {
        self.digest.value(self.tick)
    }

    fn runtime_mut(&mut self) -> Option<&mut Runtime> {
        Some(&mut self.runtime)
    }
}

impl Simulation<'_> {
    fn move_bodies(&mut self, now: Tick) -> Result<(), Error> {
        for body in self.bodies.iter_mut().flatten() {
            let (before, wanted) = (body.pose, self.runtime.motion(body.id)?);
            body.step(wanted, &self.walls, (now, self.scenario.rate))?;
            if body.pose != before {
                self.runtime.set_pose(body.id, body.pose)?;
                self.digest.add_pose(now, body.id, body.pose);
            }
            // A scripted move may have turned corners between the two poses.
            if body.speed > 0.0 && body.sweep.is_none() {
                self.runtime.set_travelled(body.id, body.travelled)?;
            } else if body.sweep.is_some() {
                // So may a `follow`, which the runtime allows for.
                let travelled = self.runtime.agent(body.id)?.travelled();
                if wanted.steady_speed.is_none() {
                    body.speed +=
                        (travelled - body.travelled) * f64::from(self.scenario.rate.hertz());
                }
                body.travelled = travelled;
            }
        }
        Ok(())
    }

    /// Stand-ins answer and act first, then the script, in file order.
    fn run_script(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault> {
        self.actions.clear();
        while let Some((call, fails)) = self.calls.next_due(now) {
            self.answer(call, fails);
        }
        for sequel in self.calls.take_sequels() {
            let scope = Scope { actor: Some(sequel.caller), arguments: &sequel.arguments };
            for (place, action) in &sequel.stand_in.then {
                self.perform(place, action, Some(sequel.stand_in.name), scope)?;
            }
        }
        let script = &self.scenario.script;
        for entry in due.iter().map(|&index| &script[index]) {
            let scope = Scope { actor: entry.it, arguments: &[] };
            self.perform(&entry.place, &entry.action, None, scope)?;
        }
        Ok(())
    }

    fn gather_facts(&mut self, tick: Tick) -> Result<(), Fault> {
        let Self { scenario, runtime, walls, bodies, fact_sources, .. } = self;
        let mut world = World { scenario, tick, bodies, walls, runtime };
        let gathered = fact_sources.iter_mut().try_for_each(|source| source(&mut world));
        gathered
            .map_err(|error| Fault { place: None, cause: format!("a fact source failed: {error}") })
    }

    /// With an event lost, every verdict after it would be a guess.
    fn require_every_event(&self) -> Result<(), Fault> {
        match self.runtime.totals().lost_events {
            0 => Ok(()),
            lost => Err(Fault {
                place: None,
                cause: format!("the runtime had no room for {lost} of this tick's events"),
            }),
        }
    }

    fn id(&self, actor: usize) -> Option<ActorId> {
        Some(self.bodies()[actor].as_ref()?.id)
    }
}
