//! Vectors on the floor.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// East and south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::navigation) struct Flat(pub(in crate::navigation) f32, pub(in crate::navigation) f32);

impl Flat {
    pub(in crate::navigation) const ZERO: Self = Self(0.0, 0.0);

    pub(in crate::navigation) fn of(vector: Vec3) -> Self {
        Self(vector.x, vector.z)
    }

    pub(in crate::navigation) fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1
    }

    /// Turned a quarter to the right.
    pub(super) fn right(self) -> Self {
        Self(-self.1, self.0)
    }

    pub(in crate::navigation) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub(super) fn unit(self) -> Option<Self> {
        Some(self.length()).filter(|length| *length > 1e-6).map(|length| self * (1.0 / length))
    }

    /// Shortened to this length, if it is longer.
    pub(in crate::navigation) fn at_most(self, most: f32) -> Self {
        if self.length() > most { self * (most / self.length()) } else { self }
    }

    /// The point that this move leads to from another.
    pub(in crate::navigation) fn beyond(self, point: Vec3) -> Vec3 {
        Vec3::new(point.x + self.0, point.y, point.z + self.1)
    }
}

impl Add for Flat {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Flat {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f32> for Flat {
    type Output = Self;

    fn mul(self, times: f32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}
