//! What the names in an action stand for in the tick in which it runs.

use std::fmt::Display;

use serde_json::{Value as Json, json};
use stakeout_ai::yaml::{Place, is_name};
use stakeout_ai::{ActorId, Error, Name, Value, Vec3};

use super::Action;
use crate::body::ActorBody;
use crate::driver::Fault;
use crate::frame::{Frame, Performed};
use crate::judge::{Memory, Scene};
use crate::scenario::{Deed, FactValue, Given, Spot, Thing, Who};
use crate::simulation::Simulation;
use crate::trace::Narration;

/// Why an action did nothing.
pub(crate) enum Skip {
    Because(String),
    /// The scenario is at fault, so the run fails.
    Fault(String),
}

impl From<Error> for Skip {
    fn from(error: Error) -> Self {
        Self::Fault(error.to_string())
    }
}

/// Carries out one action. The action asks for all that it names before it changes anything.
pub(crate) struct Performer<'a, 's> {
    pub(crate) host: &'a mut Simulation<'s>,
    /// The member of `each`, and the caller of a task.
    pub(crate) it: Option<usize>,
    pub(crate) caller: Option<usize>,
    /// The stand-in task whose `then` it is in, and what `with` holds.
    pub(crate) task: Option<Name>,
    pub(crate) arguments: &'a [(Name, Value)],
    pub(crate) action: &'a Action,
}

/// Runs one of a stand-in task's actions, for each member that it is about.
pub(crate) fn perform_deed(
    host: &mut Simulation<'_>,
    deed: &Deed,
    (task, caller, given): (Name, usize, &[(Name, Value)]),
) -> Result<(), Fault> {
    let Deed { place, action, each, when, computed } = deed;
    let members = each.iter().flat_map(|members| members.iter().copied().map(Some));
    for it in members.chain(each.is_none().then_some(None)) {
        let mut arguments = given.to_vec();
        if when.is_some() || !computed.is_empty() {
            let memory = Memory::of_call(host, caller, given);
            let scene = Scene::new(host, &memory).with(it);
            if when.as_ref().is_some_and(|when| !when.holds(&scene)) {
                continue;
            }
            arguments.extend(computed.iter().map(|(name, value)| match value.evaluate(&scene) {
                Value::Actor(actor) => (*name, host.id(actor.slot()).into()),
                time @ Value::Time(_) => (*name, time.to_number(host.scenario().rate).into()),
                value => (*name, value),
            }));
        }
        let (task, caller) = (Some(task), Some(caller));
        Performer { host, it, caller, task, arguments: &arguments, action }.perform(place)?;
    }
    Ok(())
}

impl Performer<'_, '_> {
    pub(crate) fn perform(mut self, place: &Place) -> Result<(), Fault> {
        let (action, key) = (self.action, self.action.key);
        let (effect, words): (_, Narration) = match (action.perform)(&mut self) {
            Ok(done) => done,
            Err(Skip::Because(why)) => {
                (None, Box::new(move |it| it.did(format!("skipped {key}")).with(why.clone())))
            }
            Err(Skip::Fault(cause)) => {
                return Err(Fault { place: Some(place.clone()), ..Fault::new(cause) });
            }
        };
        self.host.actions.push(Performed { task: self.task, effect, words });
        Ok(())
    }

    /// Passes the action on to a game, if one listens: its value as a script writes it, with names
    /// and points resolved. Keys that are `null` are left out.
    pub(super) fn tell(&mut self, value: impl FnOnce(&Self) -> Json) {
        if self.host.outbox.is_some() {
            let mut value = value(self);
            value.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, it| !it.is_null()));
            let told = json!({ self.action.key: value });
            self.host.outbox.get_or_insert_default().push(told);
        }
    }

    pub(super) fn name(&self, id: ActorId) -> Name {
        self.frame().scenario().actors[id.slot()].name
    }

    pub(super) fn frame(&self) -> &dyn Frame {
        self.host
    }

    pub(super) fn body(&mut self, id: ActorId) -> &mut ActorBody {
        self.host.bodies[id.slot()].as_mut().expect("the actor was found to be there")
    }

    pub(super) fn skip(&self, actor: usize, why: impl Display) -> Skip {
        Skip::Because(format!("{} {why}", self.frame().scenario().actors[actor].name))
    }

    pub(super) fn index(&self, who: Who) -> Result<usize, Skip> {
        match who {
            Who::Actor(actor) => Ok(actor),
            Who::It | Who::Caller => {
                let actor = if who == Who::It { self.it } else { self.caller };
                actor.ok_or_else(|| Skip::Fault("no actor is meant here".into()))
            }
            Who::Argument(name) => match self.argument(name)? {
                Value::Actor(id) if self.frame().id(id.slot()) == Some(id) => Ok(id.slot()),
                Value::Actor(_) => Err(is_none(name)),
                other => match self.named(other) {
                    Some(Thing::Actor(actor)) => Ok(actor),
                    _ => Err(mismatch(name, other, "an actor")),
                },
            },
        }
    }

    pub(super) fn present(&self, who: Who) -> Result<ActorId, Skip> {
        self.body_of(who).map(|body| body.id)
    }

    fn body_of(&self, who: Who) -> Result<&ActorBody, Skip> {
        let actor = self.index(who)?;
        self.frame().body(actor).ok_or_else(|| self.skip(actor, "is not there"))
    }

    fn argument(&self, name: Name) -> Result<Value, Skip> {
        match self.arguments.iter().find(|(given, _)| *given == name) {
            Some((_, Value::None)) => Err(is_none(name)),
            Some((_, value)) => Ok(*value),
            None => Err(Skip::Fault(format!("the call has no argument `{name}`"))),
        }
    }

    pub(super) fn named(&self, value: Value) -> Option<Thing> {
        let Value::Name(name) = value else { return None };
        self.frame().scenario().names.get(name.as_str())
    }

    /// A point with no height is on the storey nearest to the actor that the action is about.
    pub(super) fn point(&self, spot: Spot) -> Result<Vec3, Skip> {
        let about =
            self.action.summary.needs.first().copied().or(self.it.or(self.caller).map(Who::Actor));
        let near = about.and_then(|who| self.body_of(who).ok()).map_or(0.0, |it| it.position().y);
        Ok(self.frame().scenario().world.grounded(self.written(spot)?, near))
    }

    /// The point as it was given, perhaps with no height.
    pub(super) fn written(&self, spot: Spot) -> Result<Vec3, Skip> {
        let who = match spot {
            Spot::Point(point) => return Ok(point),
            Spot::Actor(who) => who,
        };
        if let Who::Argument(name) = who {
            let value = self.argument(name)?;
            match (value, self.named(value)) {
                (Value::Point(point), _) => return Ok(point),
                (_, Some(Thing::Place(at))) => return Ok(self.frame().scenario().places[at].1),
                (Value::Actor(_), _) | (_, Some(Thing::Actor(_))) => {}
                _ => return Err(mismatch(name, value, "a point")),
            }
        }
        self.body_of(who).map(ActorBody::position)
    }

    /// The value, where an argument is `wanted` to be what `take` takes.
    pub(super) fn given<T>(
        &self,
        given: Given<T>,
        wanted: &str,
        take: impl FnOnce(Value) -> Option<T>,
    ) -> Result<T, Skip> {
        match given {
            Given::Fixed(value) => Ok(value),
            Given::Argument(name) => {
                let value = self.argument(name)?;
                take(value).ok_or_else(|| mismatch(name, value, wanted))
            }
        }
    }

    pub(super) fn number(&self, given: Given<f32>) -> Result<f32, Skip> {
        let number = |value| if let Value::Number(it) = value { Some(it as f32) } else { None };
        self.given(given, "a number", number)
    }

    pub(super) fn speed(&self, given: Option<Given<f32>>) -> Result<Option<f32>, Skip> {
        match given.map(|given| self.number(given)).transpose()? {
            Some(speed) if !(0.0..=f32::MAX).contains(&speed) => {
                Err(Skip::Fault(format!("a speed must be zero or more, and this is {speed}")))
            }
            speed => Ok(speed),
        }
    }

    pub(super) fn value(&self, value: FactValue) -> Result<Value, Skip> {
        Ok(match value {
            FactValue::Fixed(value) => value,
            FactValue::Actor(Who::Argument(name)) => match self.argument(name) {
                Err(Skip::Because(_)) => Value::None,
                value => value?,
            },
            FactValue::Actor(who) => self.frame().id(self.index(who)?).into(),
            FactValue::PositionOf(who) => self.point(Spot::Actor(who))?.into(),
        })
    }
}

fn is_none(argument: Name) -> Skip {
    Skip::Because(format!("{} is none", written(argument)))
}

/// An argument, or an expression that stands as one.
fn written(argument: Name) -> String {
    if is_name(argument.as_str()) { format!("with.{argument}") } else { argument.to_string() }
}

fn mismatch(argument: Name, value: Value, wanted: &str) -> Skip {
    let found = match value {
        Value::Name(name) => format!("`{name}`"),
        _ => value.kind().to_string(),
    };
    Skip::Fault(format!("`{}` must be {wanted} here, and the call gave {found}", written(argument)))
}
