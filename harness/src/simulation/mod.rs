//! The harness as a host of the runtime. As a game does, it owns the walls and the bodies, answers
//! rays and calls, and applies the moves, all through the public API. It evaluates no expression.

mod act;
pub(crate) mod allocator;
mod body;
mod calls;
mod deed;
mod digest;
mod schedule;
mod setup;
mod slide;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use stakeout_ai::brain::CallId;
use stakeout_ai::geometry::Walls;
use stakeout_ai::yaml::Place;
use stakeout_ai::{
    ActorId, ActorType, Brain, Budget, Error, Event, Name, Phase, Runtime, Tick, Value,
};

use self::allocator::{Suspect, suspect};
pub(crate) use self::body::Body;
use self::calls::Calls;
use self::deed::Scope;
pub(crate) use self::deed::{Deed, Performed, Setting, Skip};
use self::digest::{Digest, Record};
use self::schedule::Schedule;
pub use self::world::World;
use crate::Registry;
use crate::registry::FactSource;
use crate::scenario::Scenario;

/// Why a run can't go on.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) place: Option<Place>,
    pub(crate) cause: String,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { place: None, cause: error.to_string() }
    }
}

/// One run of a scenario. An actor's index in the scenario is its slot in the runtime.
pub(crate) struct Simulation<'s> {
    scenario: &'s Scenario,
    runtime: Runtime,
    walls: Walls,
    /// Each actor's type, as the latest `reload` has left it.
    kinds: Vec<Arc<ActorType>>,
    bodies: Vec<Option<Body>>,
    /// For each absent actor, the others' facts that wait for it as their first value.
    awaited: BTreeMap<usize, Vec<(ActorId, Name)>>,
    schedule: Schedule<'s>,
    calls: Calls<'s>,
    fact_sources: Vec<Box<FactSource>>,
    actions: Vec<Performed<'s>>,
    digest: Digest,
    /// The tick under way or last run, once there has been one.
    tick: Option<Tick>,
}

impl<'s> Simulation<'s> {
    /// The scenario as it stands before tick 0.
    pub(crate) fn new(scenario: &'s Scenario, registry: &Registry) -> Result<Self, Fault> {
        let mut simulation = Self {
            scenario,
            runtime: setup::runtime(scenario, registry)?,
            walls: scenario.world.walls.clone(),
            kinds: scenario.actors.iter().map(|actor| actor.kind.clone()).collect(),
            bodies: vec![None; scenario.actors.len()],
            awaited: BTreeMap::new(),
            schedule: Schedule::new(&scenario.script, scenario.duration),
            calls: Calls::new(scenario, registry),
            fact_sources: registry.new_fact_sources(),
            actions: Vec::new(),
            digest: Digest::default(),
            tick: None,
        };
        simulation.populate()?;
        Ok(simulation)
    }

    /// Runs the next tick; the first call runs tick 0.
    pub(crate) fn step(&mut self) -> Result<(), Fault> {
        let now = self.tick.map_or(0, |last| last + 1);
        self.tick = Some(now);
        if now > 0 {
            self.move_bodies(now)?;
        }
        self.run_script(now)?;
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

    /// Sets off a script entry whose expression has occurred in the tick just run.
    pub(crate) fn fire(&mut self, entry: usize) {
        self.schedule.fire(entry, self.tick() + 1);
    }

    /// Goes on from a snapshot, in the `spare` runtime of the same scenario, and leaves the old one
    /// there. Whatever a snapshot misses is then out of date, and shows.
    pub(crate) fn pass_through_snapshot(&mut self, spare: &mut Self) -> Result<(), Error> {
        spare.runtime.restore(&self.runtime.snapshot(), self.types())?;
        std::mem::swap(&mut self.runtime, &mut spare.runtime);
        Ok(())
    }

    /// Restores the `spare` runtime of the same scenario to this moment, as a later release would.
    pub(crate) fn copy_by_name(&self, spare: &mut Self) -> Result<(), Error> {
        spare.runtime.restore_by_name(&self.runtime.snapshot(), self.types())
    }

    /// The types for a restore, which asks in the order of slots.
    fn types<'a>(&'a self) -> impl FnMut(&str) -> Option<&'a ActorType> {
        let mut kinds = self.runtime.actors().map(|id| &*self.kinds[id.slot()]);
        move |_| kinds.next()
    }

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
    fn run_script(&mut self, now: Tick) -> Result<(), Fault> {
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
        while let Some(entry) = self.schedule.next(now) {
            self.perform(
                &entry.place,
                &entry.action,
                None,
                Scope { actor: entry.it, arguments: &[] },
            )?;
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

    pub(crate) fn scenario(&self) -> &'s Scenario {
        self.scenario
    }

    /// The tick that was run last.
    pub(crate) fn tick(&self) -> Tick {
        self.tick.unwrap_or_default()
    }

    pub(crate) fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The last tick's events, with those that its script actions caused.
    pub(crate) fn events(&self) -> &[Event] {
        self.runtime.events()
    }

    /// The last tick's script actions, in the order in which they ran.
    pub(crate) fn actions(&self) -> &[Performed<'s>] {
        &self.actions
    }

    /// The arguments of a call that was made in the last tick.
    pub(crate) fn arguments(&self, call: CallId) -> &[(Name, Value)] {
        self.calls.arguments(call)
    }

    /// The walls, with each door as it stands.
    pub(crate) fn walls(&self) -> &Walls {
        &self.walls
    }

    /// The budget in force.
    pub(crate) fn budget(&self) -> Budget {
        self.runtime.budget()
    }

    /// The actor's body, while it is there.
    pub(crate) fn body(&self, actor: usize) -> Option<&Body> {
        self.bodies.get(actor)?.as_ref()
    }

    /// The brain that the actor has, or would have if it were there.
    pub(crate) fn brain(&self, actor: usize) -> Option<&Brain> {
        self.kinds[actor].brain.as_ref()
    }

    pub(crate) fn id(&self, actor: usize) -> Option<ActorId> {
        self.body(actor).map(|body| body.id)
    }

    /// One of an actor's facts; none if either is not there.
    pub(crate) fn fact(&self, actor: usize, fact: Name) -> Value {
        self.id(actor).and_then(|id| self.runtime.agent(id).ok()?.fact(fact)).unwrap_or_default()
    }

    /// A hash of every pose and every event so far.
    pub(crate) fn digest(&self) -> u64 {
        self.digest.value(self.tick())
    }

    /// Each capacity that the run has passed and gone on without, in words. Those that a scenario
    /// sets itself, such as an agent's track slots, are behaviour and not counted here.
    pub(crate) fn overflows(&self) -> impl Iterator<Item = String> {
        let metrics = self.runtime.perception().metrics();
        [
            (metrics.overflowed, "a full buffer lost noises or delayed looks"),
            (
                metrics.expired,
                "noises waited 5 s untested, for want of budget or for a listener's `every`",
            ),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what}: {count} in all"))
    }
}
