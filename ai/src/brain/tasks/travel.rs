//! What `move_to` and `chase` share.

use super::*;
use crate::navigation::Goal;
use crate::saved::Journey;

/// Metres from the point that count as there, for `move_to` and for `chase`.
pub(super) const ARRIVES_WITHIN: f32 = 0.01;
pub(super) const CHASES_WITHIN: f32 = 1.0;

#[cfg(feature = "yaml")]
keys! {
    pub(super) TRAVEL("travel", "") {
        to = EXPRESSION, "The point.";
        within: f32 = LENGTH, "Metres from it that count as there ({ARRIVES_WITHIN}; for `chase`, {CHASES_WITHIN})." => Double;
        across: bool = FLAG, or false, "Whether `within` may be met across a wall that blocks movement ({}).";
        speed: f32 = LENGTH, "Metres a second (the agent's own)." => Double;
        nearest: bool = FLAG, or false, "Whether to settle for the closest reachable point ({}).";
    }
}

#[cfg(feature = "yaml")]
pub(super) fn read(
    reading: &mut Reading<'_>,
    r: &mut Reader<'_>,
    node: &Node,
    what: &'static str,
) -> Option<Travel> {
    let fields = settings(r, node, &TRAVEL.called(what))?;
    Some(Travel {
        within: TRAVEL.within.read(r, &fields),
        speed: TRAVEL.speed.read(r, &fields),
        across: TRAVEL.across.read(r, &fields),
        nearest: TRAVEL.nearest.read(r, &fields),
        to: fields.require(r, TRAVEL.to, |r, it| reading.text(r, it))?,
    })
}

/// Where [`Task::move_to`] or [`Task::chase`] goes, and how. A point's text converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Travel {
    pub(super) to: Text,
    within: Option<f32>,
    speed: Option<f32>,
    nearest: bool,
    across: bool,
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

/// A [`Travel`] that has been checked.
#[derive(Debug)]
pub(super) struct Destination {
    pub(super) to: Expression,
    within: f32,
    speed: Option<f32>,
    nearest: bool,
    across: bool,
}

impl Destination {
    pub(super) fn new(
        compiler: &mut Compiler<'_>,
        origin: Origin,
        travel: &Travel,
        within: f32,
    ) -> Option<Self> {
        compiler.note(travel.nearest);
        if travel.across {
            compiler.note("across");
        }
        Some(Self {
            within: compiler.amount(origin, "within", travel.within.unwrap_or(within)),
            speed: travel.speed.map(|speed| compiler.amount(origin, "speed", speed)),
            nearest: travel.nearest,
            across: travel.across,
            to: compiler.expression(&travel.to, Type::Point)?,
        })
    }

    pub(super) fn goal(&self, goal: Goal) -> Goal {
        let goal = goal.within(self.within).with_across(self.across);
        goal.with_speed(self.speed).with_nearest(self.nearest)
    }

    /// Gives a saved journey these settings.
    pub(super) fn revise(&self, journey: &mut Option<Journey>) {
        if let Some(Journey::Going { goal, .. }) = journey {
            *goal = self.goal(Goal::from(*goal)).into();
        }
    }
}
