//! The tasks that have no children.

use super::{Kind, Reference, Task, Text};
use crate::{Time, Vec3};

/// Leaves.
impl Task {
    /// Does nothing, for ever.
    pub fn idle() -> Self {
        Kind::Idle.into()
    }

    /// Is done after this long.
    pub fn wait(time: Time) -> Self {
        Kind::Wait(time).into()
    }

    /// Walks a planned route to a point, or to an actor's last known position, and is done there.
    pub fn move_to(travel: impl Into<Travel>) -> Self {
        Kind::MoveTo(travel.into()).into()
    }

    /// Keeps near a point, wherever it goes. It is never done.
    pub fn chase(travel: impl Into<Travel>) -> Self {
        Kind::Chase(travel.into()).into()
    }

    /// Visits the agent's patrol points in a loop.
    pub fn patrol() -> Self {
        Kind::Patrol.into()
    }

    /// Travels a polyline by exact distance, at this speed or else the agent's own.
    pub fn follow(points: impl IntoIterator<Item = impl Into<Vec3>>, speed: Option<f32>) -> Self {
        Kind::Follow { points: points.into_iter().map(Into::into).collect(), speed }.into()
    }

    /// Turns one full circle in this time.
    pub fn look_around(time: Time) -> Self {
        Kind::LookAround(time).into()
    }

    /// Turns toward a point, and is done once it faces it.
    pub fn face(toward: &str) -> Self {
        Kind::Face { toward: toward.into(), keep: false }.into()
    }

    /// Goes on facing a point. It is never done.
    pub fn keep_facing(toward: &str) -> Self {
        Kind::Face { toward: toward.into(), keep: true }.into()
    }

    /// Strolls between random points within `radius` metres of `around`, which is read once. It is
    /// never done.
    pub fn wander(around: &str, radius: f32) -> Self {
        Kind::Wander { around: around.into(), radius }.into()
    }

    /// Goes to a reachable point at least `distance` metres from `from`, which is read once.
    pub fn flee(from: &str, distance: f32) -> Self {
        Kind::Flee { from: from.into(), distance }.into()
    }

    /// Is done if the condition holds, and fails if not.
    pub fn check(condition: &str) -> Self {
        Kind::Check(vec![condition.into()]).into()
    }

    /// Gives a fact the value of an expression.
    pub fn set(fact: &str, value: &str) -> Self {
        Kind::Set(vec![(fact.into(), value.into())]).into()
    }

    /// Adds the value of an expression to a fact that is a number.
    pub fn add(fact: &str, amount: &str) -> Self {
        Kind::Add(vec![(fact.into(), amount.into())]).into()
    }

    /// Makes a noise, which is heard in the next tick.
    pub fn noise(radius: f32, category: &str) -> Self {
        Kind::Noise { radius, category: category.into() }.into()
    }

    /// Drops the track of an actor, such as `"target"`.
    pub fn forget(actor: &str) -> Self {
        Kind::Forget(actor.into()).into()
    }

    /// Runs one of the brain's queries and puts the best point in a fact. With `every` it keeps
    /// running, and refreshes the fact that often.
    pub fn query(run: &str, into: &str, every: Option<Time>) -> Self {
        Kind::Query { run: run.into(), into: into.into(), every }.into()
    }

    /// Calls one of the game's own tasks.
    pub fn call(call: impl Into<GameCall>) -> Self {
        Kind::Call(call.into()).into()
    }
}

/// Where [`Task::move_to`] or [`Task::chase`] goes, and how. A point's text converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Travel {
    pub(in crate::brain) to: Text,
    pub(in crate::brain) within: Option<f32>,
    pub(in crate::brain) speed: Option<f32>,
    pub(in crate::brain) nearest: bool,
    pub(in crate::brain) across: bool,
}

impl Travel {
    /// Travel to the point or actor that the expression gives.
    pub fn to(point: &str) -> Self {
        Self { to: point.into(), within: None, speed: None, nearest: false, across: false }
    }

    /// How near is there, in metres (0.01, or 1 for a chase).
    pub fn within(self, metres: f32) -> Self {
        Self { within: Some(metres), ..self }
    }

    /// Lets `within` be met across a wall that blocks movement, as by an archer at a moat.
    pub fn across(self) -> Self {
        Self { across: true, ..self }
    }

    /// Metres a second, in place of the agent's own speed.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// Settles for the closest point that can be reached.
    pub fn nearest(self) -> Self {
        Self { nearest: true, ..self }
    }
}

impl From<&str> for Travel {
    fn from(point: &str) -> Self {
        Self::to(point)
    }
}

/// The game task that [`Task::call`] calls, and its arguments. A task's name converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct GameCall {
    pub(in crate::brain) task: Reference,
    pub(in crate::brain) arguments: Vec<(Reference, Text)>,
}

impl GameCall {
    /// A call of the game task with this name.
    pub fn new(task: &str) -> Self {
        Self { task: task.into(), arguments: Vec::new() }
    }

    /// Gives a parameter the value of an expression.
    pub fn with(mut self, parameter: &str, value: &str) -> Self {
        self.arguments.push((parameter.into(), value.into()));
        self
    }
}

impl From<&str> for GameCall {
    fn from(task: &str) -> Self {
        Self::new(task)
    }
}
