//! Tests: what each reads from a point, and what it makes of the reading.

use std::task::{Poll, ready};

use serde::{Serialize, Serializer};

use super::measures::{BUILT_IN, BuiltIn, Probe};
use super::parts::{Custom, Measure};
use super::scene::{Ground, Scene};
use super::{Anchor, Query};
use crate::geometry::{Channel, Ray, Rays};
use crate::scoring::Factor;
use crate::{ActorId, Error, Meter, Vec3, Work};

/// How far outside its bounds a built-in reading is kept, so that a point typed on one is inside.
const EDGE: f64 = 5e-4;

/// Reads a number from each point, then filters by it, scores it, or both. With neither, it keeps
/// the points that read true, which is anything but 0. A point that it can't read is rejected.
#[derive(Clone, Debug, Serialize)]
pub struct Test {
    kind: Measurement,
    pub(super) to: Anchor,
    pub(super) keep: Option<Keep>,
    pub(super) factor: Option<Factor>,
}

#[derive(Clone, Debug)]
enum Measurement {
    /// A position in [`BUILT_IN`], and the test's setting.
    BuiltIn(usize, Option<f32>),
    Custom(Custom<dyn Measure>),
}

/// The number that stands for a game's test in a fingerprint. Built-in ones count round it.
const CUSTOM: usize = 6;

impl Serialize for Measurement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = |index: &usize| index + usize::from(*index >= CUSTOM);
        match self {
            Self::BuiltIn(index, None) => number(index).serialize(serializer),
            Self::BuiltIn(index, Some(setting)) => (number(index), setting).serialize(serializer),
            Self::Custom(custom) => (CUSTOM, custom).serialize(serializer),
        }
    }
}

impl BuiltIn {
    pub(super) fn with(&self, setting: Option<f32>) -> Test {
        let index = BUILT_IN.iter().position(|test| test.name == self.name);
        Test::new(Measurement::BuiltIn(index.expect("every test is listed"), setting)).to(self.to)
    }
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
    fn new(kind: Measurement) -> Self {
        Self { kind, to: Anchor::Agent, keep: None, factor: None }
    }

    pub(super) fn custom(custom: Custom<dyn Measure>) -> Self {
        Self::new(Measurement::Custom(custom))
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

    pub(crate) fn reads_facing(&self) -> bool {
        matches!(self.kind, Measurement::BuiltIn(index, _) if BUILT_IN[index].reads_facing)
    }

    /// Its name in a file.
    pub fn name(&self) -> &'static str {
        match &self.kind {
            Measurement::BuiltIn(index, _) => BUILT_IN[*index].name,
            Measurement::Custom(custom) => custom.name.as_str(),
        }
    }

    pub(super) fn reads_flag(&self) -> bool {
        matches!(self.kind, Measurement::BuiltIn(index, _) if BUILT_IN[index].reads_flag)
    }

    pub(super) fn needs_routes(&self) -> bool {
        matches!(self.kind, Measurement::BuiltIn(index, _) if BUILT_IN[index].needs_routes)
    }

    pub(super) fn filter(&self) -> Option<Keep> {
        self.keep.or(self.factor.is_none().then_some(Keep::Flag(true)))
    }

    pub(super) fn cost(&self) -> Cost {
        match &self.kind {
            Measurement::BuiltIn(index, _) => BUILT_IN[*index].cost,
            Measurement::Custom(custom) if custom.part.is_costly() => Cost::Ray,
            _ => Cost::Cheap,
        }
    }

    pub(super) fn keeps(&self, reading: f64) -> bool {
        let edge = if matches!(self.kind, Measurement::Custom(_)) { 0.0 } else { EDGE };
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
        let reading = match &self.kind {
            Measurement::BuiltIn(index, setting) => {
                let setting = setting.unwrap_or_default();
                ready!((BUILT_IN[*index].read)(Probe {
                    point,
                    to,
                    setting,
                    scene,
                    meter,
                    rays,
                    ground
                }))
            }
            Measurement::Custom(custom) => custom.part.read(&custom.question(scene, to), point),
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
