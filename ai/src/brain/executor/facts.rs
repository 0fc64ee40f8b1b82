//! An actor's facts.

use serde::{Deserialize, Serialize};

use crate::{Error, Name, Value};

/// Named values, each of the type of its first. Those of the actor's brain come first, in its order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Facts(Box<[Fact]>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Fact {
    name: Name,
    holds: Holds,
    value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Holds {
    Flag,
    Number,
    /// A point, or none.
    Point,
    /// An actor, a point, or none.
    Actor,
}

impl Holds {
    fn of(first: Value) -> Self {
        match first {
            Value::Flag(_) => Self::Flag,
            Value::Number(_) => Self::Number,
            Value::Point(_) => Self::Point,
            _ => Self::Actor,
        }
    }

    #[inline]
    fn check(self, value: Value) -> Result<Value, Error> {
        let must_be = match (self, value) {
            (Self::Number, Value::Number(number)) if !number.is_finite() => {
                return Err(Error::NotFinite { what: "the fact" });
            }
            (Self::Number, Value::Number(number)) => return Ok(Value::Number(number + 0.0)),
            (Self::Point | Self::Actor, Value::Point(point)) => {
                return point.finite("the fact").map(Value::Point);
            }
            (Self::Flag, Value::Flag(_))
            | (Self::Point | Self::Actor, Value::None)
            | (Self::Actor, Value::Actor(_)) => return Ok(value),
            (Self::Flag, _) => "a flag",
            (Self::Number, _) => "a number",
            (Self::Point, _) => "a point or none",
            (Self::Actor, _) => "an actor, a point or none",
        };
        Err(Error::Invalid { what: "the fact", must_be })
    }
}

impl Facts {
    /// Declares each name where it first stands. Where it stands again, it takes that value.
    pub(crate) fn new<'a>(firsts: impl Iterator<Item = &'a (Name, Value)>) -> Result<Self, Error> {
        let mut facts: Vec<Fact> = Vec::new();
        for &(name, value) in firsts {
            match facts.iter_mut().find(|fact| fact.name == name) {
                Some(fact) => fact.value = fact.holds.check(value)?,
                None => {
                    let holds = Holds::of(value);
                    facts.push(Fact { name, holds, value: holds.check(value)? });
                }
            }
        }
        Ok(Self(facts.into()))
    }

    pub(crate) fn index(&self, name: Name) -> Result<usize, Error> {
        let index = self.0.iter().position(|fact| fact.name == name);
        index.ok_or(Error::Unknown { what: "fact", name })
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Value {
        self.0[index].value
    }

    pub(crate) fn named(&self, name: Name) -> Option<Value> {
        self.index(name).ok().map(|index| self.get(index))
    }

    pub(super) fn holds_only_points(&self, index: usize) -> bool {
        self.0[index].holds == Holds::Point
    }

    /// Says whether that changed it.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: Value) -> Result<bool, Error> {
        let fact = &mut self.0[index];
        let value = fact.holds.check(value)?;
        Ok(std::mem::replace(&mut fact.value, value) != value)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Name, Value)> {
        self.0.iter().map(|fact| (fact.name, fact.value))
    }
}
