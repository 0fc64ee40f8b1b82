//! Sight: a cone, and a close zone that is seen all round.

use super::SLACK;
use crate::geometry::{Shape, maths};
use crate::perception::profile::{finite, length};
use crate::perception::{Encounter, Miss, Sense};
use crate::{Error, Vec3};

/// The shape of what an eye sees. Its range is the [`Sensor`](crate::perception::Sensor)'s.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    fov: f32,
    /// The sine and cosine of half the field of view.
    edge: (f64, f64),
    near: Option<Near>,
}

/// A zone that is seen whichever way the eye points. Walls still hide what is in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Near {
    /// Everything within so many metres.
    Radius(f32),
    /// A shape round the eye, whose x is metres ahead and whose z is metres to the right.
    Zone(Shape),
}

/// A field of view of 110 degrees.
impl Default for Sight {
    fn default() -> Self {
        Self::of(110.0)
    }
}

impl Sight {
    /// A cone whose full angle is `fov` degrees, from 0 to 360.
    pub fn new(fov: f32) -> Result<Self, Error> {
        let what = "the field of view";
        finite(what, fov)?;
        if !(0.0..=360.0).contains(&fov) {
            return Err(Error::Invalid { what, must_be: "from 0 to 360 degrees" });
        }
        Ok(Self::of(fov))
    }

    fn of(fov: f32) -> Self {
        Self { fov, edge: maths::sin_cos_degrees(f64::from(fov) / 2.0), near: None }
    }

    /// Adds a zone that is seen all round.
    pub fn with_near(self, near: Near) -> Result<Self, Error> {
        if let Near::Radius(radius) = near {
            length("`near`", radius)?;
        }
        Ok(Self { near: Some(near), ..self })
    }

    /// The cone's full angle, in degrees.
    pub fn fov(&self) -> f32 {
        self.fov
    }

    /// The zone that is seen all round.
    pub fn near(&self) -> Option<&Near> {
        self.near.as_ref()
    }

    #[inline]
    pub(in crate::perception) fn in_cone(&self, encounter: &Encounter<'_>) -> bool {
        let (sin, cos) = self.edge;
        let (ahead, distance) = (encounter.ahead(), encounter.distance);
        // Cosines settle all but a thin band round the edge, where they are too flat to.
        let margin = ahead - distance * cos;
        if margin.abs() > 2.0 * SLACK + distance * 1e-6 {
            return margin > 0.0;
        }
        let aside = encounter.aside();
        let (outside, along_edge) = (aside * cos - ahead * sin, ahead * cos + aside * sin);
        distance <= SLACK || (outside <= SLACK && (along_edge >= 0.0 || cos < 0.0))
    }

    /// Whether an offset is so far inside the range and the cone that no rounding could matter.
    #[inline(always)]
    pub(in crate::perception) fn surely_covers(&self, to: Vec3, facing: Vec3, range: f32) -> bool {
        const DOUBT: f32 = 1e-4;
        let dot = |other: Vec3| to.x * other.x + to.y * other.y + to.z * other.z;
        let (squared, ahead, cos) = (dot(to), dot(facing), self.edge.1 as f32);
        (DOUBT < squared)
            & (squared < range * range * (1.0 - DOUBT))
            & (ahead * ahead.abs() > (cos * cos.abs() + DOUBT) * squared)
    }
}

impl Near {
    fn holds(&self, encounter: &Encounter<'_>) -> bool {
        match self {
            Self::Radius(radius) => encounter.within(f64::from(*radius)).is_ok(),
            Self::Zone(zone) => {
                let [fx, _, fz] = level(encounter.facing).to_f64();
                let [x, y, z] = encounter.offset;
                let local = Vec3::from_f64([x * fx + z * fz, 0.0, z * fx - x * fz]);
                y.abs() <= encounter.range + SLACK && zone.distance(local) <= SLACK
            }
        }
    }
}

/// A facing as seen from above. One that is straight up or down counts as east.
#[inline]
pub(crate) fn level(facing: Vec3) -> Vec3 {
    if facing.y == 0.0 { facing } else { Vec3::ZERO.heading_to(facing).unwrap_or(Vec3::EAST) }
}

impl Sense for Sight {
    #[inline]
    fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss> {
        if self.near.as_ref().is_some_and(|near| near.holds(encounter)) {
            return Ok(());
        }
        encounter.within(encounter.range)?;
        if self.in_cone(encounter) {
            return Ok(());
        }
        let off_axis = if encounter.explains { encounter.off_axis() as f32 } else { 0.0 };
        Err(Miss::Cone { off_axis, limit: self.fov / 2.0 })
    }

    fn cone(&self) -> f64 {
        self.fov.into()
    }

    fn reach(&self) -> f64 {
        match &self.near {
            None => 0.0,
            Some(Near::Radius(radius)) => f64::from(*radius),
            Some(Near::Zone(zone)) => {
                zone.outline().iter().map(|at| at.length()).fold(0.0, f64::max)
            }
        }
    }
}
