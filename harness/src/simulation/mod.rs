//! The harness as a host of the runtime. As a game does, it owns the walls and the bodies, answers
//! rays and calls, and applies the moves, all through the public API. It evaluates no expression.

pub(crate) mod allocator;
mod calls;
mod digest;
mod frame;
mod passages;
mod saved;
mod setup;
mod spawn;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use stakeout_ai::geometry::{WallId, Walls};
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::{ActorId, ActorType, Error, EventKind, Name, Phase, Pose, Runtime, Tick};

use self::allocator::{Suspect, suspect};
use self::calls::{Calls, Sequel};
use self::digest::Digest;
pub(crate) use self::digest::Record;
pub(crate) use self::saved::Saved;
pub use self::world::World;
use crate::Registry;
use crate::body::{ActorBody, Solids};
use crate::driver::{Fault, Source};
use crate::frame::Performed;
use crate::registry::FactSource;
use crate::scenario::Scenario;
use crate::script::{Performer, perform_deed};

/// One run of a scenario. An actor's index in the scenario is its slot in the runtime.
pub(crate) struct Simulation<'s> {
    scenario: &'s Scenario,
    pub(crate) runtime: Runtime,
    pub(crate) walls: Walls,
    /// Each actor's type, as the latest `reload` has left it.
    pub(crate) kinds: Vec<Arc<ActorType>>,
    pub(crate) bodies: Vec<Option<ActorBody>>,
    /// For each absent actor, the others' facts that wait for it as their first value.
    awaited: BTreeMap<usize, Vec<(ActorId, Name)>>,
    pub(crate) calls: Calls<'s>,
    /// The doors that actors finished with in the last tick.
    opened: Vec<(ActorId, WallId)>,
    rides: passages::Rides,
    solids: Solids,
    fact_sources: Vec<Box<FactSource>>,
    pub(crate) actions: Vec<Performed>,
    /// This tick's actions as a game is told of them, if one listens.
    pub(crate) outbox: Option<Vec<serde_json::Value>>,
    digest: Digest,
    /// How many of the latest ticks have had no event, action or motion.
    still: Tick,
    /// The tick under way or last run.
    pub(crate) tick: Tick,
}

impl<'s> Simulation<'s> {
    pub(crate) fn new(scenario: &'s Scenario, registry: &Registry) -> Result<Self, Fault> {
        let mut simulation = Self::around(setup::runtime(scenario, registry)?, scenario, registry);
        simulation.populate()?;
        Ok(simulation)
    }

    /// One with no bodies yet.
    fn around(runtime: Runtime, scenario: &'s Scenario, registry: &Registry) -> Self {
        Self {
            scenario,
            runtime,
            walls: scenario.world.walls.clone(),
            kinds: scenario.actors.iter().map(|actor| actor.kind.clone()).collect(),
            bodies: vec![None; scenario.actors.len()],
            awaited: BTreeMap::new(),
            calls: Calls::new(scenario, registry),
            opened: Vec::new(),
            rides: passages::Rides::default(),
            solids: Solids::new(scenario),
            fact_sources: registry.new_fact_sources(),
            actions: Vec::new(),
            outbox: None,
            digest: Digest::default(),
            still: 0,
            tick: 0,
        }
    }
}

impl Source for Simulation<'_> {
    fn step(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault> {
        (self.tick, self.still) = (now, self.still + 1);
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
        if !(self.actions.is_empty() && self.runtime.events().is_empty()) {
            self.still = 0;
        }
        for event in self.runtime.events() {
            self.digest.add(now, Record::Event(event));
            if let EventKind::Route(RouteEvent::Opened { wall, .. }) = event.kind {
                self.opened.push((event.actor, wall));
            }
        }
        self.require_every_event()
    }

    fn pass_lull(&mut self, until: &dyn Fn() -> Tick) -> Tick {
        let is_still = self.still >= 2
            && self.fact_sources.is_empty()
            && !self.bodies.iter().flatten().any(ActorBody::is_scripted);
        let would_stay = |runtime: &Runtime, body: &ActorBody| {
            let wanted = runtime.motion(body.id).map(|it| it.applied_to(body.pose, runtime.rate()));
            wanted == Ok(body.pose)
        };
        let until = |runtime: &Runtime| match self
            .bodies
            .iter()
            .flatten()
            .all(|it| would_stay(runtime, it))
        {
            true => until().min(self.calls.next()),
            false => 0,
        };
        if is_still { self.runtime.pass_lull(until) } else { 0 }
    }

    fn digest(&self) -> u64 {
        self.digest.value(self.tick)
    }

    fn runtime_mut(&mut self) -> Option<&mut Runtime> {
        Some(&mut self.runtime)
    }

    fn save(&self) -> Option<Saved> {
        Some(self.saved())
    }
}

impl Simulation<'_> {
    fn move_bodies(&mut self, now: Tick) -> Result<(), Error> {
        self.solids.renew(&self.bodies, &self.runtime);
        for body in self.bodies.iter_mut().flatten() {
            let (before, wanted) = (body.pose, self.runtime.motion(body.id)?);
            let crossing =
                wanted.is_on_link.then(|| self.runtime.navigation().crossing(body.id)).flatten();
            let carried = self.rides.carry(self.scenario, body, crossing, now);
            body.step(wanted, carried, (&self.walls, &self.solids), (now, self.scenario.rate))?;
            self.solids.moved(body);
            body.stirs = body.sweep.is_some() || body.speed > 0.0;
            if body.pose != before {
                body.stirs = true;
                self.runtime.set_pose(body.id, body.pose)?;
                self.digest.add_pose(now, body.id, body.pose);
            }
            if body.stirs {
                self.still = 0;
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
        self.outbox.iter_mut().for_each(Vec::clear);
        self.open_doors()?;
        while let Some((call, fails)) = self.calls.next_due(now) {
            self.runtime.answer(call, fails.map_or(Ok(()), Err));
        }
        for Sequel { stand_in, caller, arguments } in &self.calls.take_sequels() {
            let stand_in = &self.scenario.tasks[*stand_in];
            for deed in &stand_in.then {
                perform_deed(self, deed, (stand_in.name, *caller, arguments))?;
            }
        }
        let script = &self.scenario.script;
        for entry in due.iter().map(|&index| &script[index]) {
            let (it, action) = (entry.it, &*entry.action);
            Performer { host: self, it, caller: None, task: None, arguments: &[], action }
                .perform(&entry.place)?;
        }
        Ok(())
    }

    /// Tells the runtime, in the given way, of a pose that an action has changed.
    pub(crate) fn tell_pose(
        &mut self,
        id: ActorId,
        tell: fn(&mut Runtime, ActorId, Pose) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let pose = self.bodies[id.slot()].as_ref().expect("the actor is there").pose;
        self.digest.add_pose(self.tick, id, pose);
        tell(&mut self.runtime, id, pose)
    }

    fn gather_facts(&mut self, tick: Tick) -> Result<(), Fault> {
        let Self { scenario, runtime, walls, bodies, fact_sources, .. } = self;
        let mut world = World { scenario, tick, bodies, walls, runtime };
        let gathered = fact_sources.iter_mut().try_for_each(|source| source(&mut world));
        gathered.map_err(|error| Fault::new(format!("a fact source failed: {error}")))
    }

    /// With an event lost, every verdict after it would be a guess.
    fn require_every_event(&self) -> Result<(), Fault> {
        match self.runtime.totals().lost_events {
            0 => Ok(()),
            lost => {
                Err(Fault::new(format!("the runtime had no room for {lost} of this tick's events")))
            }
        }
    }

    /// Adds to the digest.
    pub(crate) fn note(&mut self, record: Record<'_>) {
        self.digest.add(self.tick, record);
    }

    pub(crate) fn id(&self, actor: usize) -> Option<ActorId> {
        Some(self.bodies[actor].as_ref()?.id)
    }
}
