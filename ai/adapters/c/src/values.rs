//! Points, poses, handles and the values of facts.

use std::ffi::c_char;

use stakeout_ai::{ActorId, Pose, Rate, Runtime, Value, Vec3};

use crate::edge::{Fault, Result, StakeoutStatus, many, name, word};

/// An actor, or 0 for none.
pub type StakeoutActor = u64;

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StakeoutVec3 {
    /// East.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// South.
    pub z: f32,
}

/// Where an actor stands, and the way that it faces.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StakeoutPose {
    /// Its feet.
    pub position: StakeoutVec3,
    /// Of any length but zero.
    pub facing: StakeoutVec3,
}

/// A kind of value: nothing, as `target` is when there is none.
pub const STAKEOUT_VALUE_NONE: u32 = 0;
/// A kind of value: `number` is 0 for false.
pub const STAKEOUT_VALUE_FLAG: u32 = 1;
/// A kind of value: `number`. A time is a number of seconds.
pub const STAKEOUT_VALUE_NUMBER: u32 = 2;
/// A kind of value: `point`.
pub const STAKEOUT_VALUE_POINT: u32 = 3;
/// A kind of value: `actor`.
pub const STAKEOUT_VALUE_ACTOR: u32 = 4;
/// A kind of value: `name`.
pub const STAKEOUT_VALUE_NAME: u32 = 5;

/// The value of a fact or an argument. Only the field that its kind names is read.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StakeoutValue {
    /// One of `STAKEOUT_VALUE_*`.
    pub kind: u32,
    /// Of a point.
    pub point: StakeoutVec3,
    /// Of a flag or a number.
    pub number: f64,
    /// Of an actor.
    pub actor: StakeoutActor,
    /// Of a name.
    pub name: *const c_char,
}

impl From<Vec3> for StakeoutVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<StakeoutVec3> for Vec3 {
    fn from(StakeoutVec3 { x, y, z }: StakeoutVec3) -> Self {
        // The runtime takes a height of minus zero for none.
        Self::new(x, y + 0.0, z)
    }
}

impl From<Pose> for StakeoutPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position().into(), facing: pose.facing().into() }
    }
}

impl StakeoutPose {
    #[inline]
    pub(crate) fn read(self) -> Result<Pose> {
        Ok(Pose::new(self.position, self.facing)?)
    }
}

pub(crate) unsafe fn points(
    first: *const StakeoutVec3,
    count: usize,
    what: &str,
) -> Result<Vec<Vec3>> {
    Ok(unsafe { many(first, count, what) }?.iter().map(|&point| point.into()).collect())
}

/// The slot is stored as one more, so that no actor is 0.
pub(crate) fn handle(actor: impl Into<Option<ActorId>>) -> StakeoutActor {
    actor.into().map_or(0, |id| u64::from(id.generation()) << 32 | (id.slot() as u64 + 1))
}

/// What a handle stands for, living or not.
#[inline]
pub(crate) fn id(actor: StakeoutActor) -> ActorId {
    ActorId::new((actor as u32).wrapping_sub(1), (actor >> 32) as u32)
}

#[inline]
pub(crate) fn living(runtime: &Runtime, actor: StakeoutActor) -> Result<ActorId> {
    match runtime.agent(id(actor)) {
        Ok(_) => Ok(id(actor)),
        Err(_) => Err(stale(actor)),
    }
}

#[cold]
pub(crate) fn stale(actor: StakeoutActor) -> Fault {
    Fault(StakeoutStatus::Stale, format!("the actor {actor} has despawned, or never was"))
}

pub(crate) fn living_or_none(runtime: &Runtime, actor: StakeoutActor) -> Result<Option<ActorId>> {
    (actor != 0).then(|| living(runtime, actor)).transpose()
}

impl StakeoutValue {
    pub(crate) fn new(value: Value, rate: Rate) -> Self {
        let of = |kind| Self { kind, ..Self::default() };
        match value {
            Value::Flag(flag) => Self { number: flag.into(), ..of(STAKEOUT_VALUE_FLAG) },
            Value::Point(point) => Self { point: point.into(), ..of(STAKEOUT_VALUE_POINT) },
            Value::Actor(actor) => Self { actor: handle(actor), ..of(STAKEOUT_VALUE_ACTOR) },
            Value::Name(name) => Self { name: word(name), ..of(STAKEOUT_VALUE_NAME) },
            _ => match value.to_number(rate) {
                Some(number) => Self { number, ..of(STAKEOUT_VALUE_NUMBER) },
                None => of(STAKEOUT_VALUE_NONE),
            },
        }
    }

    pub(crate) unsafe fn read(self, runtime: &Runtime) -> Result<Value> {
        Ok(match self.kind {
            STAKEOUT_VALUE_NONE => Value::None,
            STAKEOUT_VALUE_FLAG => Value::Flag(self.number != 0.0),
            STAKEOUT_VALUE_NUMBER => Value::Number(self.number),
            STAKEOUT_VALUE_POINT => Value::Point(self.point.into()),
            STAKEOUT_VALUE_ACTOR => living_or_none(runtime, self.actor)?.into(),
            STAKEOUT_VALUE_NAME => Value::Name(unsafe { name(self.name, "value.name") }?),
            other => return Err(Fault::invalid(format!("{other} is no kind of value"))),
        })
    }
}
