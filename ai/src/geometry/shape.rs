//! Boxes and polygons, as seen from above.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Vec3, exact};
use crate::Error;

/// A box on the floor, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The north-west corner.
    pub min: Vec3,
    /// The south-east corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box with these opposite corners, in either order.
    #[inline]
    pub fn new(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Self {
        let (a, b) = (a.into(), b.into());
        let sorted = |a: f32, b: f32| (if a < b { a } else { b }, if a > b { a } else { b });
        let ((west, east), (north, south)) = (sorted(a.x, b.x), sorted(a.z, b.z));
        Self { min: Vec3::xz(west + 0.0, north + 0.0), max: Vec3::xz(east + 0.0, south + 0.0) }
    }

    pub(crate) fn of_triangle(&[a, b, c]: &[Vec3; 3]) -> Self {
        Self::new(a, b).union(Self::new(c, c))
    }

    /// A box that holds everything within `radius` of `centre`.
    pub fn around(centre: Vec3, radius: f64) -> Self {
        let [x, _, z] = centre.to_f64();
        let low = |value: f64| f64::from(((value - radius) as f32).next_down());
        let high = |value: f64| f64::from(((value + radius) as f32).next_up());
        Self {
            min: Vec3::from_f64([low(x), 0.0, low(z)]),
            max: Vec3::from_f64([high(x), 0.0, high(z)]),
        }
    }

    /// A box that holds everything within `radius` of this one, and a hair more. It is quicker to
    /// make than [`around`](Self::around), and may reach to infinity.
    #[inline]
    pub(super) fn reaching(self, radius: f64) -> Self {
        let radius = (radius as f32).max(0.0) + f32::MIN_POSITIVE;
        let margin = |edge: f32| radius + (edge.abs() + radius) * (4.0 * f32::EPSILON);
        let Self { min, max } = self;
        Self {
            min: Vec3::xz(min.x - margin(min.x), min.z - margin(min.z)),
            max: Vec3::xz(max.x + margin(max.x), max.z + margin(max.z)),
        }
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: Self::new(self.min, other.min).min, max: Self::new(self.max, other.max).max }
    }

    /// This box with each side moved out by `margin`.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        let step = Vec3::xz(margin, margin);
        let finite = |corner: Vec3| Vec3::from_f64(corner.to_f64());
        Self { min: finite(self.min - step), max: finite(self.max + step) }
    }

    /// Its width from west to east, and its depth from north to south.
    pub fn size(&self) -> [f64; 2] {
        let (min, max) = (self.min.to_f64(), self.max.to_f64());
        [max[0] - min[0], max[2] - min[2]]
    }

    /// Whether the point is inside or on an edge.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.touches(&Self { min: point, max: point })
    }

    /// Whether the two have any point in common.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.z <= other.max.z)
            & (other.min.z <= self.max.z)
    }

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let clamp = |value: f32, min: f32, max: f32| value.max(min).min(max) + 0.0;
        Vec3::xz(clamp(point.x, self.min.x, self.max.x), clamp(point.z, self.min.z, self.max.z))
    }

    fn corners(&self) -> [Vec3; 4] {
        let Self { min, max } = *self;
        [min, Vec3::xz(max.x, min.z), max, Vec3::xz(min.x, max.z)]
    }
}

/// A box or a polygon on the floor, outline included. It is always finite, and cheap to clone. It
/// holds points of any height, unless it is only [`between`](Self::between) two.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    bounds: Bounds,
    outline: Outline,
    heights: Option<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
enum Outline {
    Rect([Vec3; 4]),
    Polygon(Arc<[Vec3]>),
}

impl Shape {
    /// The box with these opposite corners, in either order. It may be as thin as a line.
    pub fn rect(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Result<Self, Error> {
        let (a, b) = (a.into().finite("a corner")?, b.into().finite("a corner")?);
        Ok(Self::of_bounds(Bounds::new(a, b)))
    }

    /// The polygon through three or more points, convex or not, and either way round. Where an
    /// outline crosses itself, the inside is what it encloses an odd number of times.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self, Error> {
        let mut corners = Vec::new();
        for point in points {
            corners.push(point.into().finite("a corner")?.with_y(0.0) + Vec3::ZERO);
        }
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        if !corners.iter().skip(2).any(|&point| exact::side(corners[0], corners[1], point) != 0.0) {
            let must_be = "three or more points that are not all on one line";
            return Err(Error::Invalid { what: "a polygon", must_be });
        }
        let first = Bounds::new(corners[0], corners[0]);
        let bounds = corners.iter().fold(first, |all, &at| all.union(Bounds::new(at, at)));
        Ok(Self { bounds, outline: Outline::Polygon(corners.into()), heights: None })
    }

    #[inline]
    pub(crate) fn of_bounds(bounds: Bounds) -> Self {
        Self { bounds, outline: Outline::Rect(bounds.corners()), heights: None }
    }

    /// The part of it from one height to another, both included. Either may be infinite. This is
    /// for regions and terrain: a wall has a [`base`](super::Wall::base) and a height instead.
    #[must_use]
    pub fn between(self, one: f32, other: f32) -> Self {
        Self { heights: Some([one.min(other), one.max(other)]), ..self }
    }

    /// Its least and its greatest height, if it has any.
    pub fn heights(&self) -> Option<[f32; 2]> {
        self.heights
    }

    /// Metres by which a point is above or below it.
    #[inline]
    fn rise(&self, point: Vec3) -> f32 {
        self.heights.map_or(0.0, |[low, high]| (low - point.y).max(point.y - high).max(0.0))
    }

    /// The smallest convex shape that holds some points.
    #[doc(hidden)]
    pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Result<Self, Error> {
        let mut points: Vec<_> = points.into_iter().collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
        let half = |points: &mut dyn Iterator<Item = &Vec3>| {
            let mut chain = Vec::new();
            for &point in points {
                while matches!(chain[..], [.., a, b] if exact::side(a, b, point) <= 0.0) {
                    chain.pop();
                }
                chain.push(point);
            }
            chain
        };
        let outline = [half(&mut points.iter()), half(&mut points.iter().rev())].concat();
        Self::polygon(outline).or_else(|flat| {
            // They are all on one line, as those of a door with no thickness are.
            let (&from, &to) = points.first().zip(points.last()).ok_or(flat)?;
            let side = from.heading_to(to).ok_or(flat)?.turned(90.0) * 0.005;
            Self::polygon([from - side, to - side, to + side, from + side])
        })
    }

    /// The smallest box that holds it.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it was made as a box, and so is the same as its bounds.
    #[inline]
    pub fn is_rect(&self) -> bool {
        matches!(self.outline, Outline::Rect(_))
    }

    /// Its corners, in order.
    #[inline]
    pub fn outline(&self) -> &[Vec3] {
        match &self.outline {
            Outline::Rect(corners) => corners,
            Outline::Polygon(corners) => corners,
        }
    }

    /// The two ends of each side.
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
        let corners = self.outline();
        corners.iter().copied().zip(corners[1..].iter().chain(&corners[..1]).copied())
    }

    /// Whether the point is inside or on the outline. The answer is exact.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.covers(point) && self.rise(point) == 0.0
    }

    /// The same, as seen from above.
    #[doc(hidden)]
    #[inline]
    pub fn covers(&self, point: Vec3) -> bool {
        self.bounds.contains(point) && (self.is_rect() || exact::encloses(self.edges(), point))
    }

    /// Whether the line between two points has any point in common with it. The answer is exact.
    pub fn touches_segment(&self, from: Vec3, to: Vec3) -> bool {
        let Some([low, high]) = self.heights else {
            return exact::touches(self, f32::INFINITY, from, to);
        };
        exact::above(low, from, to).is_some_and(|[from, to]| exact::touches(self, high, from, to))
    }

    /// The distance to its outline, or 0 inside.
    pub fn distance(&self, point: Vec3) -> f64 {
        let (across, rise) = (self.floor_distance(point), f64::from(self.rise(point)));
        if rise == 0.0 { across } else { (across * across + rise * rise).sqrt() }
    }

    #[inline]
    fn floor_distance(&self, point: Vec3) -> f64 {
        if self.is_rect() {
            point.floor_distance(self.bounds.nearest(point))
        } else if self.covers(point) {
            0.0
        } else {
            self.edges().map(|(a, b)| gap(point, a, b)).fold(f64::INFINITY, f64::min)
        }
    }

    /// The point of its outline that is nearest to `point`, from inside or out.
    pub fn nearest_on_outline(&self, point: Vec3) -> Vec3 {
        let nearest =
            self.edges().min_by(|&(a, b), &(c, d)| gap(point, a, b).total_cmp(&gap(point, c, d)));
        nearest.map_or(point, |(a, b)| Vec3::from_f64(foot(point, a, b)))
    }

    /// The least distance between it and the line between two points.
    pub fn segment_distance(&self, from: Vec3, to: Vec3) -> f64 {
        if self.touches_segment(from, to) {
            return 0.0;
        }
        let ends = self.distance(from).min(self.distance(to));
        self.outline().iter().map(|&corner| gap(corner, from, to)).fold(ends, f64::min)
    }
}

/// The point between `a` and `b` that is nearest to `point`.
pub(crate) fn foot(point: Vec3, a: Vec3, b: Vec3) -> [f64; 3] {
    let ([x, _, z], [ax, _, az], [bx, _, bz]) = (point.to_f64(), a.to_f64(), b.to_f64());
    let (dx, dz) = (bx - ax, bz - az);
    let (along, squared) = ((x - ax) * dx + (z - az) * dz, dx * dx + dz * dz);
    if along <= 0.0 {
        [ax, 0.0, az]
    } else if along >= squared {
        [bx, 0.0, bz]
    } else {
        [ax + dx * (along / squared), 0.0, az + dz * (along / squared)]
    }
}

/// Metres from a point to the line between two others, as seen from above.
pub(crate) fn gap(point: Vec3, a: Vec3, b: Vec3) -> f64 {
    let ([x, _, z], [fx, _, fz]) = (point.to_f64(), foot(point, a, b));
    ((x - fx) * (x - fx) + (z - fz) * (z - fz)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ell() -> Shape {
        let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]];
        Shape::polygon(corners).unwrap()
    }

    #[test]
    fn a_concave_polygon_holds_its_outline_but_not_its_notch() {
        let holds = |x, z| ell().contains(Vec3::xz(x, z));
        assert!(holds(0.5, 1.0) && holds(2.0, 1.0) && holds(1.0, 4.0) && holds(0.0, 2.0));
        assert!(!holds(2.0, 2.0) && !holds(2.0, 4.0) && !holds(2.0, 1.0_f32.next_up()));
    }

    #[test]
    fn distances_are_to_the_outline() {
        assert_eq!(ell().distance(Vec3::xz(3.0, 2.5)), 1.5);
        assert_eq!(ell().nearest_on_outline(Vec3::xz(3.0, 0.75)), Vec3::xz(3.0, 1.0));
        assert_eq!(ell().segment_distance(Vec3::xz(6.0, -9.0), Vec3::xz(6.0, 9.0)), 2.0);
        assert_eq!(Shape::rect([1.0, 1.0], [0.0, 0.0]).unwrap().distance(Vec3::xz(4.0, 5.0)), 5.0);
    }

    #[test]
    fn a_polygon_has_an_inside_and_finite_corners() {
        assert!(Shape::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).is_err());
        assert!(Shape::polygon([[0.0, 0.0], [1.0, 0.0], [f32::NAN, 2.0]]).is_err());
        assert!(Shape::polygon([[0.0_f32; 2]; 0]).is_err());
    }
}
