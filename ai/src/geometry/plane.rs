//! Between a game's own frame and the floor's.

use super::Vec3;
use crate::Error;

/// The plane that a game is played on, and its unit of length.
///
/// The runtime and the files have one frame: metres, on the floor XZ. A game that holds `[x, y]`
/// pairs in metres needs nothing more, as they convert to and from [`Vec3`]. One that holds 3D
/// vectors or pixels converts through a plane.
///
/// ```
/// use stakeout_ai::{Vec3, geometry::Plane};
///
/// let plane = Plane::XY.with_units_per_metre(32.0)?;
/// assert_eq!(plane.to_floor([64.0, 96.0, 5.0]), Vec3::xz(2.0, 3.0));
/// assert_eq!(plane.from_floor(Vec3::xz(2.0, 3.0)), [64.0, 96.0, 0.0]);
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    flat: bool,
    y_is_north: bool,
    units_per_metre: f32,
}

impl Default for Plane {
    fn default() -> Self {
        Self::XZ
    }
}

impl Plane {
    /// A 3D game in which Y is up.
    pub const XZ: Self = Self { flat: false, y_is_north: false, units_per_metre: 1.0 };
    /// A 2D game whose y runs down the screen. Its `(x, y)` is a file's `[x, y]`. Its z only orders
    /// sprites, and is ignored.
    pub const XY: Self = Self { flat: true, ..Self::XZ };
    /// A 2D game whose y runs up the screen, as in Bevy. Its `(x, y)` is a file's `[x, -y]`, so
    /// north is up and right is clockwise in both. Its z is ignored too.
    pub const XY_UP: Self = Self { y_is_north: true, ..Self::XY };

    /// The same plane, in a game that has this many units, such as pixels, to a metre (1).
    pub fn with_units_per_metre(self, units_per_metre: f32) -> Result<Self, Error> {
        if units_per_metre.is_normal() && units_per_metre > 0.0 {
            return Ok(Self { units_per_metre, ..self });
        }
        Err(Error::Invalid { what: "the units to a metre", must_be: "finite and above zero" })
    }

    /// Whether it is [`XY`](Self::XY) or [`XY_UP`](Self::XY_UP), at any scale.
    pub fn is_2d(self) -> bool {
        self.flat
    }

    /// The game's units to a metre.
    pub fn units_per_metre(self) -> f32 {
        self.units_per_metre
    }

    /// One of the game's points or velocities, as the runtime takes it.
    #[inline]
    pub fn to_floor(self, vector: impl Into<[f32; 3]>) -> Vec3 {
        let [x, y, z] = vector.into().map(|part| part / self.units_per_metre);
        if self.flat { Vec3::xz(x, self.southward(y)) } else { Vec3::new(x, y, z) }
    }

    /// One of the runtime's points or velocities, as the game takes it.
    #[inline]
    pub fn from_floor(self, vector: Vec3) -> [f32; 3] {
        let Vec3 { x, y, z } = vector * self.units_per_metre;
        if self.flat { [x, self.southward(z), 0.0] } else { [x, y, z] }
    }

    /// It is its own inverse, and makes no negative zero.
    #[inline]
    fn southward(self, y: f32) -> f32 {
        if self.y_is_north { 0.0 - y } else { y }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_and_the_xy_plane_mean_the_same_point() {
        let point = Vec3::from([3.0, -4.0]);
        assert_eq!(Plane::XY.to_floor([3.0, -4.0, 99.0]), point);
        assert_eq!(<[f32; 2]>::from(point), [3.0, -4.0]);
        assert_eq!(Plane::XZ.to_floor([3.0, 1.0, -4.0]), point.with_y(1.0));
    }

    #[test]
    fn where_y_runs_up_north_is_up() {
        let plane = Plane::XY_UP.with_units_per_metre(32.0).unwrap();
        assert_eq!(plane.from_floor(Vec3::NORTH), [0.0, 32.0, 0.0]);
        assert_eq!(plane.to_floor([64.0, -96.0, 5.0]), Vec3::xz(2.0, 3.0));
    }

    #[test]
    fn a_scale_is_finite_and_above_zero() {
        for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            assert!(Plane::XY.with_units_per_metre(scale).is_err(), "{scale}");
        }
    }
}
