//! A game's actors, on a stage of Stakeout's.
//!
//! The stage is a simulation in which nobody has a brain and no sense runs. It carries out the
//! script as it does in any run, and the game's reports are laid over it.

use stakeout_ai::{ActorId, Error, Event, Pose, Runtime, Tick, Vec3};

use super::lexicon::{Declared, Report, Update};
use super::mind::{Field, Moment, Reports};
use crate::Registry;
use crate::driver::{Fault, Source};
use crate::frame::{Effect, Frame, Performed};
use crate::scenario::Scenario;
use crate::simulation::{Record, Simulation};
use crate::trace::{Narration, Words, wall};

pub(super) struct Cast<'s> {
    pub(super) stage: Simulation<'s>,
    pub(super) reports: Reports,
    pub(super) events: Vec<Event>,
    /// Those that the script moves in this tick, lowest first.
    pub(super) posed: Vec<usize>,
    /// Those that are there, with their poses in the tick before.
    before: Vec<(ActorId, Pose)>,
    /// How many of the scenario's actors have ever been in use.
    in_use: usize,
}

impl<'s> Cast<'s> {
    /// The last `spare` of the scenario's actors stand for nobody yet.
    pub(super) fn new(
        scenario: &'s Scenario,
        declared: Declared,
        spare: usize,
    ) -> Result<Self, Fault> {
        let mut stage = Simulation::new(scenario, &Registry::new())?;
        stage.outbox = Some(Vec::new());
        let reports = Reports::new(declared, scenario.actors.len());
        let (events, posed, before) = Default::default();
        let in_use = scenario.actors.len() - spare;
        let mut cast = Self { stage, reports, events, posed, before, in_use };
        cast.follow_script();
        Ok(cast)
    }

    /// Runs the script's part of a tick.
    pub(super) fn begin(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault> {
        self.events.clear();
        self.posed.clear();
        self.before.clear();
        self.reports.is_fresh = false;
        let bodies = self.stage.bodies[..self.in_use].iter().flatten();
        self.before.extend(bodies.map(|body| (body.id, body.pose)));
        self.stage.step(now, due)?;
        for &(id, pose) in &self.before {
            let Some(body) = &mut self.stage.bodies[id.slot()] else { continue };
            if body.sweep.take().is_some() || body.is_scripted() || body.pose != pose {
                self.posed.push(id.slot());
            }
        }
        if !self.stage.actions.is_empty() {
            self.follow_script();
        }
        for &actor in &self.posed {
            self.reports.records[actor].note(Field::Posed, true);
            self.reports.minds[actor].last_fix = None;
        }
        Ok(())
    }

    /// Takes in whom the script has brought in, taken out, put somewhere or changed.
    fn follow_script(&mut self) {
        for actor in 0..self.in_use {
            self.follow_body(actor);
        }
        for effect in self.stage.actions.iter().flat_map(|action| &action.effect) {
            match *effect {
                Effect::Placed(id) if self.stage.bodies[id.slot()].is_some() => {
                    self.posed.push(id.slot());
                }
                Effect::Changed(id) => {
                    self.reports.records[id.slot()].note(Field::Changed, true);
                    for (fact, value) in self.stage.facts(id.slot()) {
                        let reported = self.reports.minds[id.slot()].facts.get_mut(&fact);
                        if let Some(reported) = reported.filter(|(old, _)| *old != value) {
                            *reported = (value, self.stage.tick);
                        }
                    }
                }
                _ => {}
            }
        }
        self.posed.sort_unstable();
        self.posed.dedup();
    }

    /// Ends or begins a life, if the actor's body has.
    fn follow_body(&mut self, actor: usize) {
        let (id, old) = (self.stage.id(actor), self.reports.minds[actor].id);
        if let Some(gone) = old.filter(|_| old != id) {
            let (now, bodies, events) = (self.stage.tick, &self.stage.bodies, &mut self.events);
            self.reports.bury(gone, &mut Moment { now, bodies, before: &self.before, events });
        }
        self.reports.minds[actor].id = id;
        self.reports.records[actor].note(Field::Existed, id.is_some());
    }

    /// Takes in one line. Bodies come first, so that what is seen is seen where it now is.
    pub(super) fn apply(&mut self, report: Report) -> Result<(), Error> {
        self.reports.is_fresh = true;
        for (wall, open) in report.doors {
            self.set_door(wall, open)?;
        }
        let mut leaving = Vec::new();
        for (actor, update) in &report.updates {
            self.reports.records[*actor].note(Field::Mentioned, true);
            self.in_use = self.in_use.max(actor + 1);
            leaving.retain(|other| other != actor);
            match update {
                Some(update) => self.place(*actor, update)?,
                None => leaving.push(*actor),
            }
        }
        for (actor, update) in report.updates {
            let Some((id, update)) = self.stage.id(actor).zip(update) else { continue };
            for &(fact, value) in &update.facts {
                self.stage.note(Record::Fact(id, fact, value));
                // The script's `add` goes on from the game's value.
                if self.stage.fact(actor, fact).is_some() {
                    let _ = self.stage.runtime.set_fact(id, fact, value);
                }
            }
            let (now, bodies, events) = (self.stage.tick, &self.stage.bodies, &mut self.events);
            let before = &self.before;
            self.reports.update(id, update, &mut Moment { now, bodies, before, events });
        }
        for (actor, name) in report.deeds {
            let id = self.stage.id(actor).unwrap_or(crate::scenario::expect::handle(actor));
            self.events.push(Event::did(id, name));
        }
        leaving.into_iter().try_for_each(|actor| self.remove(actor))
    }

    fn place(&mut self, actor: usize, update: &Update) -> Result<(), Error> {
        let is_new = self.stage.bodies[actor].is_none();
        if is_new {
            self.stage.spawn_late(actor)?;
            self.follow_body(actor);
        }
        let was_located = self.is_located(actor);
        let record = &mut self.reports.records[actor];
        record.note(Field::Position, update.position.is_some());
        record.note(Field::Facing, update.facing.is_some());
        let (id, here) = self.put(actor, update.position, update.facing)?;
        if is_new || !was_located {
            self.before.retain(|(other, _)| other.slot() != actor);
        }
        if is_new {
            self.tell(Effect::Placed(id), move |it| {
                Words::new(format!("{} appeared", it.name(actor))).at(here)
            });
        }
        if update.position.is_some() && self.posed.binary_search(&actor).is_err() {
            let last = self.reports.minds[actor].last_fix.replace(here);
            let body = self.stage.bodies[actor].as_mut().expect("it is there");
            body.sweep = body.sweep.map(|(from, _)| from).or(last).map(|from| (from, here));
        }
        Ok(())
    }

    /// Whether its position is any more than a default.
    pub(super) fn is_located(&self, actor: usize) -> bool {
        self.reports.records[actor].has(Field::Position)
            || self.stage.scenario().actors[actor].is_placed
    }

    /// Moves an actor that is there.
    pub(super) fn put(
        &mut self,
        actor: usize,
        position: Option<Vec3>,
        facing: Option<Vec3>,
    ) -> Result<(ActorId, Vec3), Error> {
        let body = self.stage.bodies[actor].as_mut().expect("it is there");
        let (id, position) = (body.id, position.unwrap_or(body.position()));
        let pose = Pose::new(position, facing.unwrap_or(body.pose.facing()))?;
        if std::mem::replace(&mut body.pose, pose) != pose {
            self.stage.tell_pose(id, Runtime::set_pose)?;
        }
        Ok((id, position))
    }

    fn remove(&mut self, actor: usize) -> Result<(), Error> {
        let Some(body) = &self.stage.bodies[actor] else { return Ok(()) };
        let (id, here) = (body.id, body.position());
        self.stage.despawn(id)?;
        self.follow_body(actor);
        self.tell(Effect::Stopped, move |it| {
            Words::new(format!("{} disappeared", it.name(actor))).at(here)
        });
        Ok(())
    }

    fn set_door(&mut self, door: stakeout_ai::geometry::WallId, open: bool) -> Result<(), Error> {
        if self.stage.walls.is_open(door) != open {
            self.stage.walls.set_open(door, open)?;
            self.stage.runtime.set_wall_open(door, open)?;
            self.stage.note(Record::Door(door.index(), open));
            self.tell(Effect::Door { wall: door, open }, move |it| {
                let verb = if open { "opened" } else { "closed" };
                Words::new(format!("the game {verb} {}", wall(it.scenario, door)))
            });
        }
        Ok(())
    }

    fn tell(
        &mut self,
        effect: Effect,
        words: impl Fn(&crate::trace::Narrator<'_>) -> Words + 'static,
    ) {
        let words: Narration = Box::new(words);
        self.stage.actions.push(Performed { task: None, effect: Some(effect), words });
    }

    /// Works out how fast those that the game moved have gone. Where it puts them in tick 0 is
    /// where they start.
    pub(super) fn end(&mut self) {
        let hertz = f64::from(self.stage.scenario().rate.hertz());
        for &(id, pose) in self.before.iter().filter(|_| self.stage.tick > 0) {
            let body = self.stage.bodies[id.slot()].as_mut().filter(|body| body.id == id);
            if let Some(body) = body.filter(|_| self.posed.binary_search(&id.slot()).is_err()) {
                let length = pose.position().distance(body.position());
                (body.speed, body.travelled) = (length * hertz, body.travelled + length);
            }
        }
        self.events.iter().for_each(|event| self.stage.note(Record::Event(event)));
    }
}
