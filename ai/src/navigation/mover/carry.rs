//! What rounding takes from one stride is given back in the next.
//!
//! A position is an `f32`, which 8 km from the origin moves in steps of half a millimetre. A short
//! stride would be rounded the same way in every tick: to nothing, or to a good deal more.

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// A stride of at least this many grains is right to 0.4% as it is.
const FINE: f64 = 200.0;

/// A body's motion as it would be with no rounding.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Course {
    pub(super) at: [f64; 3],
    pub(super) velocity: [f64; 3],
}

impl Course {
    /// The metres by which a body that has had `seconds` to obey is short of its course. One that
    /// is farther off than rounding explains was held up or pushed, and is owed nothing.
    pub(super) fn owed(&self, position: Vec3, seconds: f64) -> [f64; 3] {
        let at = position.to_f64();
        let owed = [0, 1, 2].map(|axis| self.at[axis] + self.velocity[axis] * seconds - at[axis]);
        if length(owed) <= 2.0 * grain(position) { owed } else { [0.0; 3] }
    }

    /// The length of a step along the course, without the zigzag of its rounded ends.
    pub(super) fn measure(&self, from: Vec3, to: Vec3) -> Option<f64> {
        let step = between(from.to_f64(), to.to_f64());
        let along = dot(step, self.velocity) / length(self.velocity);
        let aside = (dot(step, step) - along * along).max(0.0).sqrt();
        (along >= 0.0 && aside <= 3.0 * grain(to)).then_some(along)
    }
}

/// Whether rounding would spoil a stride of this many metres.
#[inline]
pub(super) fn is_coarse(position: Vec3, metres: f64) -> bool {
    metres < FINE * grain(position) && metres > 0.0
}

/// Metres from one `f32` to the next, in the largest of a point's coordinates.
#[inline]
fn grain(point: Vec3) -> f64 {
    const EXPONENT: u32 = 0xff << 23;
    let [x, y, z] = [point.x, point.y, point.z].map(|metres| metres.to_bits() & EXPONENT);
    f64::from(f32::from_bits(x.max(y).max(z)) * f32::EPSILON)
}

/// The move from one point to another.
pub(super) fn between(from: [f64; 3], to: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| to[axis] - from[axis])
}

pub(super) fn sum(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

pub(super) fn length(step: [f64; 3]) -> f64 {
    dot(step, step).sqrt()
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
