//! An actor's facts.

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::brain::condition::{FACT_BITS, Term};
use crate::perception::Perception;
use crate::{Error, Name, Value};

/// Named values, each of the type of its first. Those of the actor's brain come first, in its order.
///
/// The values of a brain's first flags are not here but in its instance's [`Flags`], so that to set
/// or test one touches nothing else. The second list has each fact that holds a word, with each of
/// its words.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Facts(Box<[Fact]>, Box<[(Name, Name)]>);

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
    Word,
    /// A flag whose value is in [`Flags`].
    Bit,
}

/// A bit for each of a brain's first facts that is a flag, by its place among the facts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Flags(pub(super) u64);

impl Flags {
    /// The place and the name of each of these facts that has a bit.
    #[inline]
    pub(super) fn among(facts: &[(Name, Value)]) -> impl Iterator<Item = (usize, Name)> {
        let firsts = facts.iter().enumerate().take(FACT_BITS);
        firsts.filter(|(_, fact)| matches!(fact.1, Value::Flag(_))).map(|(at, fact)| (at, fact.0))
    }

    #[inline]
    fn get(self, index: usize) -> bool {
        self.0 >> (index % 64) & 1 == 1
    }

    /// Says whether that changed it.
    #[inline]
    pub(super) fn set(&mut self, index: usize, flag: bool) -> bool {
        let changes = self.get(index) != flag;
        self.0 ^= u64::from(changes) << (index % 64);
        changes
    }
}

impl Holds {
    fn of(first: Value) -> Self {
        match first {
            Value::Flag(_) => Self::Flag,
            Value::Number(_) => Self::Number,
            Value::Point(_) => Self::Point,
            Value::Name(_) => Self::Word,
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
            (Self::Flag | Self::Bit, Value::Flag(_))
            | (Self::Point | Self::Actor, Value::None)
            | (Self::Word, Value::Name(_))
            | (Self::Actor, Value::Actor(_)) => return Ok(value),
            (Self::Flag | Self::Bit, _) => "a flag",
            (Self::Word, _) => "one of its words",
            (Self::Number, _) => "a number",
            (Self::Point, _) => "a point or none",
            (Self::Actor, _) => "an actor, a point or none",
        };
        Err(Error::Invalid { what: "the fact", must_be })
    }
}

impl Facts {
    /// Declares each name where it first stands. Where it stands again, it takes that value.
    pub(crate) fn new<'a>(
        firsts: impl Iterator<Item = &'a (Name, Value)>,
        words: impl Iterator<Item = &'a (Name, Name)>,
    ) -> Result<Self, Error> {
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
        let all = Self(facts.into(), words.copied().collect());
        all.0.iter().try_for_each(|fact| all.check_word(fact.name, fact.value))?;
        Ok(all)
    }

    #[inline]
    fn check_word(&self, fact: Name, value: Value) -> Result<(), Error> {
        match value {
            Value::Name(name) if !self.1.contains(&(fact, name)) => {
                Err(Error::Unknown { what: "word of that fact", name })
            }
            _ => Ok(()),
        }
    }

    /// Gives up the values of the flags that an instance keeps for a brain with these facts.
    pub(super) fn hand_over(&mut self, of_brain: &[(Name, Value)]) -> Flags {
        let mut flags = Flags::default();
        for (index, _) in Flags::among(of_brain) {
            let fact = &mut self.0[index];
            flags.set(index, std::mem::replace(&mut fact.value, Value::None).holds());
            fact.holds = Holds::Bit;
        }
        flags
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn index(&self, name: Name) -> Result<usize, Error> {
        let index = self.0.iter().position(|fact| fact.name == name);
        index.ok_or(Error::Unknown { what: "fact", name })
    }

    #[inline]
    pub(crate) fn get(&self, index: usize, flags: Flags) -> Value {
        let fact = &self.0[index];
        if fact.holds == Holds::Bit { flags.get(index).into() } else { fact.value }
    }

    pub(crate) fn named(&self, name: Name, flags: Flags) -> Option<Value> {
        self.index(name).ok().map(|index| self.get(index, flags))
    }

    pub(super) fn holds_only_points(&self, index: usize) -> bool {
        self.0[index].holds == Holds::Point
    }

    /// Says whether that changed it.
    #[inline]
    pub(crate) fn set(
        &mut self,
        index: usize,
        value: Value,
        flags: &mut Flags,
    ) -> Result<bool, Error> {
        let value = self.0[index].holds.check(value)?;
        self.check_word(self.0[index].name, value)?;
        let fact = &mut self.0[index];
        Ok(match fact.holds {
            Holds::Bit => flags.set(index, value.holds()),
            _ => std::mem::replace(&mut fact.value, value) != value,
        })
    }

    pub(crate) fn iter(&self, flags: Flags) -> impl ExactSizeIterator<Item = (Name, Value)> {
        self.0.iter().enumerate().map(move |(index, fact)| (fact.name, self.get(index, flags)))
    }
}

/// A fact's value as it is read: an actor that has despawned is none.
#[inline]
pub(crate) fn unless_gone(value: Value, perception: &Perception) -> Value {
    match value {
        Value::Actor(who) if perception.of(who).is_none() => Value::None,
        _ => value,
    }
}

impl super::Scope<'_> {
    /// Changes one of the agent's facts, one of its squad's, or its eye.
    pub(in crate::brain) fn set_fact(&mut self, fact: Term, value: Value) -> Result<(), Error> {
        let (id, squads) = (self.id, &self.services.squads);
        let (facts, index) = match fact {
            Term::Fact(index) => (&self.agent.facts, index),
            Term::Squad(name) => {
                let facts = squads.facts_of(id).ok_or(Error::Unknown { what: "fact", name })?;
                (facts, facts.index(name)?)
            }
            _ => {
                let height = value.to_number(self.services.rate).unwrap_or(f64::NAN);
                self.agent.overridden.eye = true;
                return self.services.perception.set_eye(id, height as f32);
            }
        };
        let value = match value {
            Value::Time(_) => value.to_number(self.services.rate).into(),
            Value::Actor(_) if facts.holds_only_points(index) => {
                self.knowledge().point_of(value).into()
            }
            _ => value,
        };
        let facts = match fact {
            Term::Squad(_) => self.services.squads.facts_of_mut(id),
            _ => None,
        };
        if facts.unwrap_or(&mut self.agent.facts).set(index, value, &mut self.signals.flags)? {
            // Something read earlier in this decision may depend on it.
            self.alarm.stay_awake();
            self.look_up_routes();
        }
        Ok(())
    }
}
