//! Points, directions and poses.

use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::maths;
use crate::Error;

/// Two points are on different storeys if one is this many metres above the other.
pub const STOREY: f32 = 1.8;

/// A point or a direction, in metres. Y is up, east is +x and south is +z.
///
/// It converts from and to `[x, y, z]`, and `[x, z]` on the floor. Lengths and angles are worked
/// out in `f64`, so no finite vector overflows them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vec3 {
    /// East.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// South.
    pub z: f32,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    /// One metre along +x.
    pub const EAST: Self = Self::new(1.0, 0.0, 0.0);
    /// One metre along -x.
    pub const WEST: Self = Self::new(-1.0, 0.0, 0.0);
    /// One metre along +z.
    pub const SOUTH: Self = Self::new(0.0, 0.0, 1.0);
    /// One metre along -z.
    pub const NORTH: Self = Self::new(0.0, 0.0, -1.0);

    /// The vector with these coordinates.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The point of the floor at `x` and `z`.
    #[inline]
    pub const fn xz(x: f32, z: f32) -> Self {
        Self::new(x, 0.0, z)
    }

    /// The point with no height at `x` and `z`. It means the floor there, on the storey nearest to
    /// whoever is sent to it. It equals [`xz`](Self::xz), and only the sign of its zero differs.
    #[inline]
    pub const fn on_floor(x: f32, z: f32) -> Self {
        Self::new(x, -0.0, z)
    }

    /// Whether it is any but a point [with no height](Self::on_floor).
    #[inline]
    pub const fn has_height(self) -> bool {
        self.y.to_bits() != (-0.0_f32).to_bits()
    }

    /// Whether the two are so near in height as to be on one storey.
    #[doc(hidden)]
    #[inline]
    pub fn is_level_with(self, other: Self) -> bool {
        (self.y - other.y).abs() < STOREY
    }

    /// The nearest vector to these coordinates that is finite and holds no negative zero.
    #[inline]
    pub fn from_f64(coordinates: [f64; 3]) -> Self {
        let narrow = |value: f64| (value as f32).clamp(f32::MIN, f32::MAX) + 0.0;
        Self::new(narrow(coordinates[0]), narrow(coordinates[1]), narrow(coordinates[2]))
    }

    /// The coordinates, widened.
    #[inline]
    pub fn to_f64(self) -> [f64; 3] {
        [self.x.into(), self.y.into(), self.z.into()]
    }

    /// The same place on the floor, at height `y`.
    #[inline]
    #[must_use]
    pub const fn with_y(self, y: f32) -> Self {
        Self::new(self.x, y, self.z)
    }

    /// Whether no coordinate is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// Itself if it is finite, or else an error that calls it `what`.
    #[inline]
    pub(crate) fn finite(self, what: &'static str) -> Result<Self, Error> {
        if self.is_finite() { Ok(self) } else { Err(Error::NotFinite { what }) }
    }

    /// Its length.
    #[inline]
    pub fn length(self) -> f64 {
        self.distance(Self::ZERO)
    }

    /// The length of the straight line to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let [x, y, z] = self.offset_to(other);
        (x * x + y * y + z * z).sqrt()
    }

    /// The distance to `other` as seen from above.
    #[inline]
    pub fn floor_distance(self, other: Self) -> f64 {
        let [x, _, z] = self.offset_to(other);
        (x * x + z * z).sqrt()
    }

    /// The unit vector toward `other`, unless that is the same point.
    #[inline]
    pub fn direction_to(self, other: Self) -> Option<Self> {
        let distance = self.distance(other);
        (distance > 0.0).then(|| Self::from_f64(self.offset_to(other).map(|part| part / distance)))
    }

    /// The level unit vector toward `other`, unless that is straight above or below.
    #[inline]
    pub fn heading_to(self, other: Self) -> Option<Self> {
        self.with_y(0.0).direction_to(other.with_y(0.0))
    }

    /// This direction turned to the right, as seen from above: from east toward south.
    #[must_use]
    pub fn turned(self, degrees: f64) -> Self {
        let (sin, cos) = maths::sin_cos_degrees(degrees);
        let [x, y, z] = self.to_f64();
        Self::from_f64([x * cos - z * sin, y, x * sin + z * cos])
    }

    /// The degrees, from -180 to 180, that this direction must turn right to head as `other` does.
    pub fn turn_to(self, other: Self) -> f64 {
        let ([ax, _, az], [bx, _, bz]) = (self.to_f64(), other.to_f64());
        maths::degrees(maths::atan2(ax * bz - az * bx + 0.0, ax * bx + az * bz))
    }

    /// This direction's heading, pointing as far up or down as that unit vector does.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn tilted_as(self, facing: Self) -> Self {
        if facing.y == 0.0 {
            return self;
        }
        let [x, _, z] = Self::ZERO.heading_to(self).unwrap_or(Self::EAST).to_f64();
        let level = Self::ZERO.floor_distance(facing);
        Self::from_f64([x * level, facing.y.into(), z * level])
    }

    /// This direction turned toward `wanted`, by at most `degrees`.
    #[inline]
    #[must_use]
    pub fn turned_toward(self, wanted: Self, degrees: f64) -> Self {
        // An angle is no larger than its tangent, so a turn that is plainly small needs no more.
        let ([ax, _, az], [bx, _, bz]) = (self.to_f64(), wanted.to_f64());
        let (across, ahead) = (ax * bz - az * bx, ax * bx + az * bz);
        if self == wanted || (ahead > 0.0 && across.abs() <= ahead * maths::radians(degrees)) {
            return wanted;
        }
        self.turned_part_way(wanted, degrees)
    }

    fn turned_part_way(self, wanted: Self, degrees: f64) -> Self {
        // An about-turn is always to the right, so that rounding does not pick the side.
        let turn = match self.turn_to(wanted) {
            turn if turn < -179.9 => turn + 360.0,
            turn => turn,
        };
        // The slack lets a whole number of steps finish a turn, despite rounding in each.
        if turn.abs() <= degrees + 1e-3 { wanted } else { self.turned(degrees.copysign(turn)) }
    }

    #[inline]
    fn offset_to(self, other: Self) -> [f64; 3] {
        let (from, to) = (self.to_f64(), other.to_f64());
        [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<[f32; 2]> for Vec3 {
    #[inline]
    fn from([x, z]: [f32; 2]) -> Self {
        Self::on_floor(x, z)
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

impl From<Vec3> for [f32; 2] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        [vector.x, vector.z]
    }
}

#[cfg(feature = "mint")]
impl From<mint::Vector2<f32>> for Vec3 {
    fn from(vector: mint::Vector2<f32>) -> Self {
        Self::on_floor(vector.x, vector.y)
    }
}

#[cfg(feature = "mint")]
impl From<Vec3> for mint::Vector2<f32> {
    fn from(vector: Vec3) -> Self {
        <[f32; 2]>::from(vector).into()
    }
}

#[cfg(feature = "mint")]
impl From<mint::Vector3<f32>> for Vec3 {
    fn from(vector: mint::Vector3<f32>) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

#[cfg(feature = "mint")]
impl From<Vec3> for mint::Vector3<f32> {
    fn from(vector: Vec3) -> Self {
        <[f32; 3]>::from(vector).into()
    }
}

/// Where an actor stands and which way it faces. It is always finite, with a facing of length 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredPose")]
pub struct Pose {
    position: Vec3,
    facing: Vec3,
}

#[derive(Deserialize)]
#[serde(rename = "Pose")]
struct StoredPose {
    position: Vec3,
    facing: Vec3,
}

impl TryFrom<StoredPose> for Pose {
    type Error = Error;

    fn try_from(StoredPose { position, facing }: StoredPose) -> Result<Self, Error> {
        // A facing that is a unit but for rounding keeps its bits, as a snapshot's must.
        let is_unit = (Self::check(position.into(), facing.into())? - 1.0).abs() < 1e-6;
        if is_unit { Ok(Self { position, facing }) } else { Self::new(position, facing) }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: Vec3::ZERO, facing: Vec3::EAST }
    }
}

impl Pose {
    /// The pose at `position`, with a `facing` of any length but zero.
    #[inline(always)]
    pub fn new(position: impl Into<Vec3>, facing: impl Into<Vec3>) -> Result<Self, Error> {
        let (position, facing) = (position.into() + Vec3::ZERO, facing.into() + Vec3::ZERO);
        // A facing that is already a unit keeps its bits, so that a pose can be handed back as is.
        // A coordinate that is not finite turns the sum into NaN.
        let squared = facing.x * facing.x + facing.y * facing.y + facing.z * facing.z;
        let taint = position.x * 0.0 * position.y * position.z;
        if (squared - 1.0 + taint).abs() <= 2.0 * f32::EPSILON {
            return Ok(Self { position, facing });
        }
        let length = Self::check(position.into(), facing.into())?;
        Ok(Self { position, facing: Vec3::from_f64(facing.to_f64().map(|part| part / length)) })
    }

    /// The length of the facing, if the pose is valid.
    fn check(position: [f32; 3], facing: [f32; 3]) -> Result<f64, Error> {
        Vec3::from(position).finite("the position")?;
        let length = Vec3::from(facing).finite("the facing")?.length();
        let zero = Error::Invalid { what: "the facing", must_be: "other than zero" };
        if length > 0.0 { Ok(length) } else { Err(zero) }
    }

    /// Where its feet are.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The way that it faces, as a unit vector.
    #[inline]
    pub fn facing(&self) -> Vec3 {
        self.facing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_of_east_is_south() {
        assert_eq!(Vec3::EAST.turned(90.0), Vec3::SOUTH);
        assert_eq!(Vec3::EAST.turn_to(Vec3::NORTH), -90.0);
        assert_eq!(Vec3::EAST.turned_toward(Vec3::WEST, 90.0), Vec3::SOUTH);
        assert_eq!(Vec3::EAST.turned_toward(Vec3::xz(-1.0, -1e-6), 90.0), Vec3::SOUTH);
    }

    #[test]
    fn the_farthest_points_have_a_distance_and_a_direction() {
        let (west, east) = (Vec3::xz(f32::MIN, 0.0), Vec3::xz(f32::MAX, 0.0));
        assert_eq!(west.distance(east), 2.0 * f64::from(f32::MAX));
        assert_eq!(west.direction_to(east), Some(Vec3::EAST));
    }

    #[test]
    fn a_pose_is_finite_and_faces_somewhere() {
        assert_eq!(Pose::new([1.0, 2.0], [0.0, -4.0]).unwrap().facing(), Vec3::NORTH);
        assert!(Pose::new([f32::NAN, 0.0], Vec3::EAST).is_err());
        assert!(Pose::new(Vec3::ZERO, Vec3::ZERO).is_err());
    }
}
