//! A script action as it comes out in one tick: every actor, point and argument made definite.

use std::sync::Arc;

use stakeout_ai::geometry::WallId;
use stakeout_ai::save::Change;
use stakeout_ai::{ActorType, Budget, Name, Pose, Value, Vec3};

use super::Simulation;
use crate::body::Line;
use crate::frame::Frame;
use crate::scenario::{Action, Changes, FactValue, Given, Spot, Thing, Toward, Who};

/// An action that was due, and what came of it.
#[derive(Clone, Debug)]
pub(crate) struct Performed<'s> {
    pub(crate) action: &'s Action,
    /// The stand-in task whose `then` it is in.
    pub(crate) task: Option<Name>,
    pub(crate) deed: Result<Deed, Skip>,
}

/// What was done. An actor is its index in the scenario.
#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Noise { position: Vec3, radius: f32, name: Option<Name>, category: Name, by: Option<usize> },
    Stimulus { sense: Name, to: usize, by: usize, position: Vec3 },
    Move { actor: usize, line: Line, speed: Option<f32> },
    Retrace { actor: usize, poses: Arc<[Pose]> },
    Walk { actor: usize, to: Vec3, speed: Option<f32> },
    Teleport { actor: usize, to: Vec3 },
    Face { actor: usize, facing: Vec3 },
    Door { wall: WallId, open: bool },
    Spawn(usize),
    Despawn { actor: usize, at: Vec3 },
    Enable { actor: usize, enabled: bool },
    Set { actor: usize, settings: Vec<Setting> },
    Terrain { terrain: usize, cost: u8 },
    Forget { actor: usize, about: usize },
    Finish { actor: usize, task: Name, fails: Option<Name> },
    FinishNext { actor: usize, task: Name, fails: Option<Name> },
    Budget(Budget),
    Reload { patches: Vec<(usize, Arc<ActorType>)>, changes: Vec<Change> },
}

/// One thing about an actor, and its new value. An `add` shows here as its sum.
#[derive(Clone, Debug)]
pub(crate) enum Setting {
    Fact(Name, Value),
    Groups(Vec<Name>),
    Team(Name),
    Priority(f32),
    Speed(f32),
}

/// Why an action did nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Skip {
    Absent(usize),
    Present(usize),
    AllPresent(Name),
    /// The call's argument is `none`, or an actor that has gone.
    NoArgument(Name),
    /// It already stands where it was to face.
    NoDirection(usize),
    NoCall(usize, Name),
    Disabled(usize),
    /// An actor that a call or `each` named lacks the fact.
    NoFact(usize, Name),
    /// The scenario is at fault, so the run fails.
    Fault(String),
}

/// What `it`, `self` and `with` stand for.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    /// The member of `each`, or the caller of a task.
    pub(super) actor: Option<usize>,
    pub(super) arguments: &'a [(Name, Value)],
}

pub(super) struct Resolver<'a> {
    pub(super) simulation: &'a Simulation<'a>,
    pub(super) scope: Scope<'a>,
}

impl Resolver<'_> {
    pub(super) fn deed(&self, action: &Action) -> Result<Deed, Skip> {
        Ok(match *action {
            Action::Noise { position, radius, name, category, by } => Deed::Noise {
                position: self.point(position)?,
                radius: self.number(radius)?,
                name,
                category,
                by: self.source(by)?,
            },
            Action::Stimulus { sense, to, by, position } => Deed::Stimulus {
                sense,
                to: self.present(to)?,
                by: self.present(by)?,
                position: self.point(position)?,
            },
            Action::Move { actor, ref to, speed, looped } => {
                let points = to.iter().map(|&spot| self.point(spot)).collect::<Result<_, _>>()?;
                let line = Line { points, looped };
                Deed::Move { actor: self.present(actor)?, line, speed: self.amount(speed)? }
            }
            Action::Retrace { actor, ref poses } => {
                Deed::Retrace { actor: self.present(actor)?, poses: poses.clone() }
            }
            Action::Walk { actor, to, speed } => Deed::Walk {
                actor: self.enabled(actor)?,
                to: self.point(to)?,
                speed: self.amount(speed)?,
            },
            Action::Teleport { actor, to } => {
                Deed::Teleport { actor: self.present(actor)?, to: self.point(to)? }
            }
            Action::Face { actor, toward } => self.face(actor, toward)?,
            Action::Open(wall) => Deed::Door { wall: self.wall(wall)?, open: true },
            Action::Close(wall) => Deed::Door { wall: self.wall(wall)?, open: false },
            Action::Spawn(actor) => match self.index(actor)? {
                actor if self.exists(actor) => return Err(Skip::Present(actor)),
                actor => Deed::Spawn(actor),
            },
            Action::SpawnFrom(group) => {
                let members = self.simulation.scenario.names.group(group.as_str());
                let absent = members.into_iter().flatten().find(|&&member| !self.exists(member));
                Deed::Spawn(*absent.ok_or(Skip::AllPresent(group))?)
            }
            Action::Despawn(actor) => {
                Deed::Despawn { actor: self.present(actor)?, at: self.point(Spot::Actor(actor))? }
            }
            Action::Disable(actor) => Deed::Enable { actor: self.present(actor)?, enabled: false },
            Action::Enable(actor) => Deed::Enable { actor: self.present(actor)?, enabled: true },
            Action::Set { actor, ref changes } => {
                Deed::Set { actor: self.present(actor)?, settings: self.settings(changes)? }
            }
            Action::Add { actor, ref facts } => {
                let actor = self.present(actor)?;
                let sums = facts.iter().map(|&(fact, more)| self.sum(actor, fact, more));
                Deed::Set { actor, settings: sums.collect::<Result<_, _>>()? }
            }
            Action::SetTerrain { terrain, cost } => Deed::Terrain { terrain, cost },
            Action::Forget { actor, about } => {
                Deed::Forget { actor: self.present(actor)?, about: self.present(about)? }
            }
            Action::Finish { actor, task, fails, next: true } => {
                Deed::FinishNext { actor: self.present(actor)?, task, fails }
            }
            Action::Finish { actor, task, fails, next: false } => match self.index(actor)? {
                actor if self.simulation.calls.awaits(actor, task) => {
                    Deed::Finish { actor, task, fails }
                }
                actor => return Err(Skip::NoCall(actor, task)),
            },
            Action::Budget(budget) => Deed::Budget(budget),
            Action::Reload { only, ref patches } => {
                let only = only.map(|who| self.index(who)).transpose()?;
                let meant =
                    patches.iter().filter(|(actor, _)| only.is_none_or(|only| only == *actor));
                Deed::Reload { patches: meant.cloned().collect(), changes: Vec::new() }
            }
        })
    }

    fn exists(&self, actor: usize) -> bool {
        self.simulation.bodies[actor].as_ref().is_some()
    }

    fn index(&self, who: Who) -> Result<usize, Skip> {
        match who {
            Who::Actor(actor) => Ok(actor),
            Who::It | Who::Caller => {
                self.scope.actor.ok_or_else(|| Skip::Fault("no actor is meant here".into()))
            }
            Who::Argument(name) => match self.argument(name)? {
                Value::Actor(id) if self.simulation.id(id.slot()) == Some(id) => Ok(id.slot()),
                Value::Actor(_) => Err(Skip::NoArgument(name)),
                other => match self.named(other) {
                    Some(Thing::Actor(actor)) => Ok(actor),
                    _ => Err(mismatch(name, other, "an actor")),
                },
            },
        }
    }

    fn present(&self, who: Who) -> Result<usize, Skip> {
        let actor = self.index(who)?;
        if self.exists(actor) { Ok(actor) } else { Err(Skip::Absent(actor)) }
    }

    fn enabled(&self, who: Who) -> Result<usize, Skip> {
        let actor = self.present(who)?;
        let body = self.simulation.bodies[actor].as_ref().filter(|body| body.enabled);
        body.map(|_| actor).ok_or(Skip::Disabled(actor))
    }

    /// A noise at a given point is still made when its source has gone.
    fn source(&self, by: Option<Who>) -> Result<Option<usize>, Skip> {
        match by.map(|by| self.present(by)) {
            Some(Err(fault @ Skip::Fault(_))) => Err(fault),
            source => Ok(source.and_then(Result::ok)),
        }
    }

    fn argument(&self, name: Name) -> Result<Value, Skip> {
        match self.scope.arguments.iter().find(|(given, _)| *given == name) {
            Some((_, Value::None)) => Err(Skip::NoArgument(name)),
            Some((_, value)) => Ok(*value),
            None => Err(Skip::Fault(format!("the call has no argument `{name}`"))),
        }
    }

    fn named(&self, value: Value) -> Option<Thing> {
        let Value::Name(name) = value else { return None };
        self.simulation.scenario.names.get(name.as_str())
    }

    fn point(&self, spot: Spot) -> Result<Vec3, Skip> {
        let who = match spot {
            Spot::Point(point) => return Ok(point),
            Spot::Actor(who) => who,
        };
        if let Who::Argument(name) = who {
            let value = self.argument(name)?;
            match (value, self.named(value)) {
                (Value::Point(point), _) => return Ok(point),
                (_, Some(Thing::Place(place))) => {
                    return Ok(self.simulation.scenario.places[place].1);
                }
                (Value::Actor(_), _) | (_, Some(Thing::Actor(_))) => {}
                _ => return Err(mismatch(name, value, "a point")),
            }
        }
        let actor = self.index(who)?;
        Ok(self.simulation.bodies[actor].as_ref().ok_or(Skip::Absent(actor))?.position())
    }

    fn number(&self, given: Given<f32>) -> Result<f32, Skip> {
        match given {
            Given::Fixed(number) => Ok(number),
            Given::Argument(name) => match self.argument(name)? {
                Value::Number(number) => Ok(number as f32),
                other => Err(mismatch(name, other, "a number")),
            },
        }
    }

    fn amount(&self, given: Option<Given<f32>>) -> Result<Option<f32>, Skip> {
        match given.map(|given| self.number(given)).transpose()? {
            Some(speed) if !(0.0..=f32::MAX).contains(&speed) => {
                Err(Skip::Fault(format!("a speed must be zero or more, and this is {speed}")))
            }
            speed => Ok(speed),
        }
    }

    fn wall(&self, given: Given<WallId>) -> Result<WallId, Skip> {
        match given {
            Given::Fixed(wall) => Ok(wall),
            Given::Argument(name) => {
                let value = self.argument(name)?;
                match self.named(value) {
                    Some(Thing::Wall(wall)) => Ok(wall),
                    _ => Err(mismatch(name, value, "a wall's name")),
                }
            }
        }
    }

    fn face(&self, who: Who, toward: Toward) -> Result<Deed, Skip> {
        let actor = self.present(who)?;
        let facing = match toward {
            Toward::Direction(direction) => Some(direction),
            Toward::Spot(spot) => self.point(Spot::Actor(who))?.heading_to(self.point(spot)?),
        };
        Ok(Deed::Face { actor, facing: facing.ok_or(Skip::NoDirection(actor))? })
    }

    fn value(&self, value: FactValue) -> Result<Value, Skip> {
        Ok(match value {
            FactValue::Fixed(value) => value,
            FactValue::Actor(Who::Argument(name)) => match self.argument(name) {
                Err(Skip::NoArgument(_)) => Value::None,
                value => value?,
            },
            FactValue::Actor(who) => self.simulation.id(self.index(who)?).into(),
            FactValue::PositionOf(who) => self.point(Spot::Actor(who))?.into(),
        })
    }

    fn settings(&self, changes: &Changes) -> Result<Vec<Setting>, Skip> {
        let facts =
            changes.facts.iter().map(|&(fact, to)| Ok(Setting::Fact(fact, self.value(to)?)));
        let mut settings = facts.collect::<Result<Vec<_>, _>>()?;
        settings.extend(changes.groups.clone().map(Setting::Groups));
        settings.extend(changes.team.map(Setting::Team));
        settings
            .extend(changes.priority.map(|to| self.number(to)).transpose()?.map(Setting::Priority));
        settings.extend(self.amount(changes.speed)?.map(Setting::Speed));
        Ok(settings)
    }

    fn sum(&self, actor: usize, fact: Name, more: FactValue) -> Result<Setting, Skip> {
        let old = self.simulation.fact(actor, fact).ok_or(Skip::NoFact(actor, fact))?;
        let sum = match (old, self.value(more)?) {
            (Value::Number(old), Value::Number(more)) => Value::Number(old + more),
            (Value::Point(old), Value::Point(more)) => Value::Point(old + more),
            (old, more) => {
                let (old, more) = (old.kind(), more.kind());
                return Err(Skip::Fault(format!("can't add {more} to `{fact}`, which is {old}")));
            }
        };
        Ok(Setting::Fact(fact, sum))
    }
}

fn mismatch(argument: Name, value: Value, wanted: &str) -> Skip {
    let found = match value {
        Value::Name(name) => format!("`{name}`"),
        _ => value.kind().to_string(),
    };
    Skip::Fault(format!("`with.{argument}` must be {wanted} here, and the call gave {found}"))
}
