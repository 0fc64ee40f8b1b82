//! Tests: what each reads from a point, and what it makes of the reading.

use std::task::{Poll, ready};

use serde::Serialize;

use super::generator::length;
use super::parts::{Custom, Measure};
use super::scene::{Ground, Scene};
use super::{Anchor, Query};
use crate::geometry::{Channel, Ray, Rays};
use crate::scoring::Factor;
use crate::{ActorId, Error, Meter, Vec3, Work};

/// Built-in readings are rounded to this many parts of a metre or a degree. Without it the
/// rounding of `f32` positions would break ties, such as those between the points of a ring.
const PARTS: f64 = 1e4;

/// How far outside its bounds a built-in reading is kept, so that a point typed on one is inside.
const EDGE: f64 = 5e-4;

/// Reads a number from each point, then filters by it, scores it, or both. With neither, it keeps
/// the points that read true, which is anything but 0. A point that it can't read is rejected.
#[derive(Clone, Debug, Serialize)]
pub struct Test {
    kind: Kind,
    pub(super) to: Anchor,
    pub(super) keep: Option<Keep>,
    pub(super) factor: Option<Factor>,
}

#[derive(Clone, Debug, Serialize)]
enum Kind {
    Navigable,
    Distance,
    LineOfSight { eye: f32 },
    PathCost,
    Angle,
    Clearance,
    Custom(Custom<dyn Measure>),
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) enum Keep {
    Flag(bool),
    Between(f64, f64),
}

/// How much work a test does on a point, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cost {
    Cheap,
    Ray,
    Search,
}

impl Test {
    fn new(kind: Kind) -> Self {
        Self { kind, to: Anchor::Agent, keep: None, factor: None }
    }

    /// Whether a route could end at the point.
    pub fn navigable() -> Self {
        Self::new(Kind::Navigable)
    }

    /// Metres in a straight line to its anchor.
    pub fn distance() -> Self {
        Self::new(Kind::Distance)
    }

    /// Whether the line to its anchor is clear, with both ends raised by `eye`. It costs a ray.
    pub fn line_of_sight(eye: f32) -> Result<Self, Error> {
        length(eye.into(), "`eye`").map(|_| Self::new(Kind::LineOfSight { eye }))
    }

    /// The cost of the cheapest route from its anchor to the point. It costs a search's steps.
    pub fn path_cost() -> Self {
        Self::new(Kind::PathCost)
    }

    /// Degrees, from 0 to 180 and as seen from above, that the point lies off the agent's facing;
    /// or, if its anchor is not the agent, off the agent's line to that.
    pub fn angle() -> Self {
        Self::new(Kind::Angle)
    }

    /// Metres to the nearest closed wall.
    pub fn clearance() -> Self {
        Self::new(Kind::Clearance)
    }

    pub(super) fn custom(custom: Custom<dyn Measure>) -> Self {
        Self::new(Kind::Custom(custom))
    }

    /// Sets its anchor (the agent). While that is nowhere, it rejects every point.
    #[must_use]
    pub fn to(self, anchor: impl Into<Anchor>) -> Self {
        Self { to: anchor.into(), ..self }
    }

    /// Keeps only the points that read as `flag`.
    #[must_use]
    pub fn keep(self, flag: bool) -> Self {
        Self { keep: Some(Keep::Flag(flag)), ..self }
    }

    /// Keeps only the points that read from `low` to `high`, both included. Either may be infinite.
    pub fn keep_between(self, low: f64, high: f64) -> Result<Self, Error> {
        if low <= high {
            return Ok(Self { keep: Some(Keep::Between(low, high)), ..self });
        }
        Err(Error::Invalid { what: "`keep`", must_be: "two numbers, the lower first" })
    }

    /// Makes the reading a factor of each point's score.
    #[must_use]
    pub fn score(self, factor: Factor) -> Self {
        Self { factor: Some(factor), ..self }
    }

    /// Its name in a file.
    pub fn name(&self) -> &'static str {
        match &self.kind {
            Kind::Navigable => "navigable",
            Kind::Distance => "distance",
            Kind::LineOfSight { .. } => "line_of_sight",
            Kind::PathCost => "path_cost",
            Kind::Angle => "angle",
            Kind::Clearance => "clearance",
            Kind::Custom(custom) => custom.name.as_str(),
        }
    }

    pub(super) fn reads_flag(&self) -> bool {
        matches!(self.kind, Kind::Navigable | Kind::LineOfSight { .. })
    }

    pub(super) fn needs_routes(&self) -> bool {
        matches!(self.kind, Kind::Navigable | Kind::PathCost | Kind::Clearance)
    }

    pub(super) fn filter(&self) -> Option<Keep> {
        self.keep.or(self.factor.is_none().then_some(Keep::Flag(true)))
    }

    pub(super) fn cost(&self) -> Cost {
        match &self.kind {
            Kind::PathCost => Cost::Search,
            Kind::LineOfSight { .. } => Cost::Ray,
            Kind::Custom(custom) if custom.part.is_costly() => Cost::Ray,
            _ => Cost::Cheap,
        }
    }

    pub(super) fn keeps(&self, reading: f64) -> bool {
        let edge = if matches!(self.kind, Kind::Custom(_)) { 0.0 } else { EDGE };
        match self.filter() {
            None => true,
            Some(Keep::Flag(flag)) => (reading != 0.0) == flag,
            Some(Keep::Between(low, high)) => (low - edge..=high + edge).contains(&reading),
        }
    }

    pub(super) fn read(
        &self,
        point: Vec3,
        (query, scene): (&Query, &Scene),
        meter: &mut Meter,
        rays: &mut impl Rays,
        ground: &mut impl Ground,
    ) -> Poll<Option<f64>> {
        let Some(to) = scene.locate(query, self.to) else { return Poll::Ready(None) };
        let rounded = |reading: f64| libm::floor(reading * PARTS + 0.5) / PARTS;
        let reading = match &self.kind {
            Kind::Navigable => Some(ground.is_walkable_for(scene.agent, point).into()),
            Kind::Distance => Some(rounded(point.distance(to.point))),
            Kind::LineOfSight { eye } => {
                let ray = ready!(spend_ray([point, to.point], *eye, scene.agent, meter));
                Some((!rays.is_blocked(&Ray { target: to.actor, ..ray })).into())
            }
            Kind::PathCost => {
                ready!(ground.poll_cost(scene.agent, to.point, point, meter)).map(rounded)
            }
            Kind::Angle => {
                let eye = scene.pose.position();
                let ahead = eye.heading_to(to.point).unwrap_or_else(|| scene.heading());
                Some(eye.heading_to(point).map_or(0.0, |way| rounded(ahead.turn_to(way).abs())))
            }
            Kind::Clearance => Some(rounded(ground.clearance(point))),
            Kind::Custom(custom) => custom.part.read(&custom.question(scene, to), point),
        };
        Poll::Ready(reading.filter(|reading| !reading.is_nan()))
    }
}

/// The ray between two points, both raised by `eye`. It is pending until the meter can pay for it.
pub(super) fn spend_ray(
    ends: [Vec3; 2],
    eye: f32,
    agent: ActorId,
    meter: &mut Meter,
) -> Poll<Ray<'static>> {
    if !meter.spend(Work::Rays) {
        return Poll::Pending;
    }
    let raised = |[x, y, z]: [f64; 3]| Vec3::from_f64([x, y + f64::from(eye), z]);
    let [from, to] = ends.map(|end| raised(end.to_f64()));
    Poll::Ready(Ray { observer: Some(agent), ..Ray::new(from, to, Channel::Sight) })
}
