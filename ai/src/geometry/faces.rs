//! Triangles in space: a floor, a ramp, or the mesh that a game ships.

use std::sync::Arc;

use robust::{Coord3D, orient3d};
use xxhash_rust::xxh3::Xxh3;

use super::index::Index;
use super::{Bounds, Vec3, exact};
use crate::Error;

/// A set of triangles, indexed. Each blocks from both sides, and either winding will do. It is
/// cheap to clone.
///
/// A line is blocked if it passes from one side of a triangle to the other, edges included. One
/// that only ends on a triangle is not, so feet that stand on a floor can be seen.
#[derive(Clone, Debug)]
pub struct Faces(Arc<Indexed>);

#[derive(Debug)]
struct Indexed {
    triangles: Vec<[Vec3; 3]>,
    index: Index<u32>,
    bounds: Bounds,
    heights: [f32; 2],
    fingerprint: u64,
}

impl PartialEq for Faces {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl Faces {
    /// The most triangles that there may be.
    pub const MAX: usize = 2_000_000;

    /// The set of one triangle or more.
    pub fn new(triangles: impl IntoIterator<Item = [impl Into<Vec3>; 3]>) -> Result<Self, Error> {
        let triangles = triangles.into_iter().take(Self::MAX + 1);
        let triangles: Vec<_> = triangles.map(|it| it.map(|at| at.into() + Vec3::ZERO)).collect();
        if triangles.len() > Self::MAX {
            return Err(Error::Full { what: "triangles", capacity: Self::MAX });
        }
        let (mut hash, mut heights) = (Xxh3::new(), [f32::MAX, f32::MIN]);
        for corner in triangles.as_flattened() {
            let corner = corner.finite("a corner")?;
            hash.update(<[f32; 3]>::from(corner).map(f32::to_le_bytes).as_flattened());
            heights = [heights[0].min(corner.y), heights[1].max(corner.y)];
        }
        let boxes: Vec<_> = triangles.iter().map(Bounds::of_triangle).collect();
        let none = Error::Invalid { what: "a mesh", must_be: "at least one triangle" };
        let bounds = boxes.iter().copied().reduce(Bounds::union).ok_or(none)?;
        let (index, fingerprint) = (Index::new(&boxes, |it| it as u32), hash.digest());
        Ok(Self(Arc::new(Indexed { triangles, index, bounds, heights, fingerprint })))
    }

    /// The triangles, as they were given.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0.triangles
    }

    /// The box round them, as seen from above.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The heights of the lowest and the highest corner.
    pub fn heights(&self) -> [f32; 2] {
        self.0.heights
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Offers `visit` how far along a line, from 0 to 1, it passes through each triangle, until
    /// that answers true.
    pub(super) fn any_crossing(
        &self,
        from: Vec3,
        to: Vec3,
        mut visit: impl FnMut(f64) -> bool,
    ) -> bool {
        let Indexed { triangles, index, heights: [low, high], .. } = &*self.0;
        from.y.max(to.y) >= *low
            && from.y.min(to.y) < *high
            && index.any_along(from, to, |it| {
                crossing(&triangles[it as usize], from, to).is_some_and(&mut visit)
            })
    }

    /// Visits the height of each triangle that is over or under a point.
    pub(super) fn heights_at(&self, point: Vec3, visit: &mut impl FnMut(f32)) {
        self.0.index.any_at(point, |it| {
            let triangle @ &[a, b, c] = &self.0.triangles[it as usize];
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| exact::side(from, to, point));
            if is_one_sided(sides) && exact::side(a, b, c) != 0.0 {
                visit(height_on(triangle, point));
            }
            false
        });
    }
}

fn is_one_sided(sides: [f64; 3]) -> bool {
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}

/// Whether it passes is decided with no rounding, so no line slips between two triangles.
fn crossing(triangle: &[Vec3; 3], from: Vec3, to: Vec3) -> Option<f64> {
    let solid = |at: Vec3| Coord3D { x: at.x, y: at.y, z: at.z };
    let ([a, b, c], from, to) = (triangle.map(solid), solid(from), solid(to));
    let (before, after) = (orient3d(a, b, c, from), orient3d(a, b, c, to));
    // An end that lies on a floor is on its upper side.
    let side =
        |it: f64| if it == 0.0 { orient3d(a, b, c, Coord3D { y: a.y + 1.0, ..a }) } else { it };
    let is_pierced = side(before) * side(after) < 0.0
        && is_one_sided([(a, b), (b, c), (c, a)].map(|(p, q)| orient3d(from, to, p, q)));
    is_pierced.then(|| before / (before - after))
}

/// The height, over or under a point, of the plane through three others that is not upright.
#[inline]
pub(crate) fn height_on(&[a, b, c]: &[Vec3; 3], point: Vec3) -> f32 {
    if a.y == b.y && a.y == c.y {
        return a.y;
    }
    let [[ax, ay, az], [bx, by, bz], [cx, cy, cz], [x, _, z]] = [a, b, c, point].map(Vec3::to_f64);
    let area = (bx - ax) * (cz - az) - (bz - az) * (cx - ax);
    let to_b = (x - ax) * (cz - az) - (z - az) * (cx - ax);
    let to_c = (bx - ax) * (z - az) - (bz - az) * (x - ax);
    (ay + (to_b * (by - ay) + to_c * (cy - ay)) / area) as f32 + 0.0
}
