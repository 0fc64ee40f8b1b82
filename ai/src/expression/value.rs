//! What an expression or a fact can hold.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ActorId, Name, Rate, Tick, Vec3};

/// The value of a fact or of an expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// What does not exist: no target, no route.
    #[default]
    None,
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f64),
    /// A time, counted in ticks. The difference of two may be negative.
    Time(f64),
    /// A point.
    Point(Vec3),
    /// An actor.
    Actor(ActorId),
    /// The name of a state, a category or a reason.
    Name(Name),
}

impl Value {
    /// The time that this many ticks last.
    #[inline]
    pub fn ticks(ticks: Tick) -> Self {
        Self::Time(ticks as f64)
    }

    /// Whether it is the flag `true`.
    #[inline]
    pub fn holds(self) -> bool {
        matches!(self, Self::Flag(true))
    }

    /// Whether it does not exist.
    #[inline]
    pub fn is_none(self) -> bool {
        matches!(self, Self::None)
    }

    /// As a number: a time in seconds, and a flag as 0 or 1.
    #[inline]
    pub fn to_number(self, rate: Rate) -> Option<f64> {
        match self {
            Self::Flag(flag) => Some(f64::from(u8::from(flag))),
            Self::Number(number) => Some(number),
            Self::Time(ticks) => Some(ticks / f64::from(rate.hertz())),
            _ => None,
        }
    }

    /// The type of this value.
    #[doc(hidden)]
    pub fn kind(self) -> Type {
        match self {
            Self::None => Type::None,
            Self::Flag(_) => Type::Flag,
            Self::Number(_) => Type::Number,
            Self::Time(_) => Type::Time,
            Self::Point(_) => Type::Point,
            Self::Actor(_) => Type::Actor,
            Self::Name(_) => Type::Name,
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from! {
    bool => Flag, f64 => Number, f32 => Number, i32 => Number, u32 => Number,
    Vec3 => Point, ActorId => Actor, Name => Name
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

/// What is known of a value before the run. A value of any type may turn out to be `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// The word `none`.
    None,
    /// True or false.
    Flag,
    /// A number. Beside a time it is seconds.
    Number,
    /// A [`Value::Number`] that counts ticks, as `tick` does. Beside a time it is ticks.
    Ticks,
    /// A time.
    Time,
    /// A point.
    Point,
    /// An actor, which also serves as a point.
    Actor,
    /// A name.
    Name,
    /// Not known until it is read; or, of what is wanted, whatever comes.
    Any,
}

impl Type {
    /// Whether a value of this type may stand where `wanted` is.
    pub fn fits(self, wanted: Self) -> bool {
        self == wanted
            || self == Self::Any
            || wanted == Self::Any
            || (self == Self::Actor && wanted == Self::Point)
            || (self.is_numeric() && wanted.is_numeric())
    }

    /// Whether it is a number or a time.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Ticks | Self::Time)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "`none`",
            Self::Flag => "a flag",
            Self::Number | Self::Ticks => "a number",
            Self::Time => "a time",
            Self::Point => "a point",
            Self::Actor => "an actor",
            Self::Name => "a name",
            Self::Any => "a value",
        })
    }
}
