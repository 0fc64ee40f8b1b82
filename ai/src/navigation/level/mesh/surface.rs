//! The triangles that bodies walk on, and straight lines over them.

use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::xxh3_64;

use super::join::join;
use crate::geometry::index::Index;
use crate::geometry::{Bounds, Faces, foot, height_on};
use crate::navigation::route::{between, rounding};
use crate::{Error, Vec3};

/// Stands for no triangle, edge or node.
pub(super) const NONE: u32 = u32::MAX;

/// A point or a direction, as seen from above.
pub(super) type Flat = [f64; 2];

#[inline]
pub(super) fn flat(point: Vec3) -> Flat {
    [point.x.into(), point.z.into()]
}

#[inline]
pub(super) fn minus(a: Flat, b: Flat) -> Flat {
    [a[0] - b[0], a[1] - b[1]]
}

/// Above zero if `b` is a turn from `a` in the way that a triangle's corners go round.
#[inline]
pub(super) fn cross(a: Flat, b: Flat) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// The ground that the centres of bodies of one size can be on, as joined triangles. It is cheap to
/// clone. [`MeshNavigator`](super::MeshNavigator) plans on one.
#[derive(Clone, Debug)]
pub struct NavMesh(pub(super) Arc<Surface>);

#[derive(Debug)]
pub(super) struct Surface {
    pub(super) triangles: Vec<Triangle>,
    index: Index<u32>,
    pub(super) fingerprint: u64,
    pub(super) baked: Option<Baked>,
    /// Those that have been baked from the same level for wider bodies.
    #[cfg_attr(not(feature = "bake"), expect(dead_code))]
    pub(super) wider: Mutex<Vec<(f32, NavMesh)>>,
}

/// What a mesh was baked from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Baked {
    /// A hash of the level, but for its clearance.
    pub(super) source: u64,
    /// The size of cell that was asked for.
    pub(super) cell: Option<f32>,
}

/// Edge `e` runs from corner `e` to the next. Neighbours share an edge's ends as seen from above,
/// and may differ in height by a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub(super) corners: [Vec3; 3],
    /// For each edge, three times the neighbour's number plus that of its own edge there.
    pub(super) beyond: [u32; 3],
}

/// A point of the mesh, and the triangle that holds it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub(super) at: Vec3,
    pub(super) triangle: u32,
}

impl NavMesh {
    /// The most triangles that one may have.
    pub const MAX_TRIANGLES: usize = 250_000;

    /// The walkable triangles that an engine has baked, as they are. Those that share all or part of
    /// an edge are joined, and upright ones are left out.
    pub fn new(triangles: &Faces) -> Result<Self, Error> {
        let given = triangles.triangles().iter().map(|&corners| (corners, ()));
        Self::of(join(given.collect())?.into_iter().map(|(triangle, ())| triangle).collect(), None)
    }

    pub(super) fn of(triangles: Vec<Triangle>, baked: Option<Baked>) -> Result<Self, Error> {
        if triangles.is_empty() {
            let must_be = "at least one triangle that is not upright";
            return Err(Error::Invalid { what: "a navmesh", must_be });
        }
        Ok(Self::indexed(triangles, baked))
    }

    #[cfg(feature = "bake")]
    pub(super) fn empty() -> Self {
        Self::indexed(Vec::new(), None)
    }

    fn indexed(triangles: Vec<Triangle>, baked: Option<Baked>) -> Self {
        let boxes: Vec<_> = triangles.iter().map(|it| Bounds::of_triangle(&it.corners)).collect();
        let index = Index::new(&boxes, |triangle| triangle as u32);
        let corners = triangles.iter().flat_map(|it| it.corners).flat_map(<[f32; 3]>::from);
        let fingerprint = xxh3_64(&Vec::from_iter(corners.flat_map(f32::to_le_bytes)));
        Self(Arc::new(Surface { triangles, index, fingerprint, baked, wider: Mutex::default() }))
    }

    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Its triangles.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.0.triangles.iter().map(|triangle| triangle.corners)
    }
}

impl Triangle {
    #[inline]
    pub(super) fn edge(&self, edge: usize) -> [Vec3; 2] {
        [self.corners[edge], self.corners[(edge + 1) % 3]]
    }

    /// Above zero if the point is on the inner side of the edge.
    #[inline]
    fn side(&self, edge: usize, point: Flat) -> f64 {
        let [from, to] = self.edge(edge).map(flat);
        cross(minus(to, from), minus(point, from))
    }

    #[inline]
    fn holds(&self, point: Vec3) -> bool {
        (0..3).all(|edge| self.side(edge, flat(point)) >= 0.0)
    }

    pub(super) fn has_area(&self) -> bool {
        self.side(0, flat(self.corners[2])) > 0.0
    }

    fn centre(&self) -> Flat {
        let [a, b, c] = self.corners.map(flat);
        [0, 1].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0)
    }

    fn raised(&self, point: Vec3) -> Vec3 {
        point.with_y(height_on(&self.corners, point))
    }

    fn nearest(&self, point: Vec3) -> Vec3 {
        if self.holds(point) {
            return self.raised(point);
        }
        let feet =
            (0..3).map(|edge| self.edge(edge)).map(|[a, b]| Vec3::from_f64(foot(point, a, b)));
        let edge = feet.min_by(|a, b| a.floor_distance(point).total_cmp(&b.floor_distance(point)));
        let ([x, z], edge) = (self.centre(), edge.unwrap_or(point));
        // Rounding may have left it just outside.
        let centre = Vec3::from_f64([x, 0.0, z]);
        let least = rounding(edge) / edge.floor_distance(centre);
        let parts = std::iter::successors(Some(least), |part| Some(part * 4.0));
        let nudged = parts.take_while(|&part| part < 1.0).map(|part| between(edge, centre, part));
        self.raised([edge].into_iter().chain(nudged).find(|&it| self.holds(it)).unwrap_or(centre))
    }
}

impl Surface {
    /// The point of a triangle that is nearest to another, as seen from above.
    pub(super) fn spot(&self, triangle: u32, point: Vec3) -> Spot {
        Spot { at: self.triangles[triangle as usize].nearest(point), triangle }
    }

    /// The spot, moved by less than rounding can so that it is on no edge.
    #[inline]
    pub(super) fn root(&self, spot: Spot) -> Flat {
        let (triangle, at) = (&self.triangles[spot.triangle as usize], flat(spot.at));
        let centre = triangle.centre();
        let nudged = [0, 1].map(|axis| at[axis] + (centre[axis] - at[axis]) * 1e-8);
        if (0..3).all(|edge| triangle.side(edge, nudged) > 0.0) { nudged } else { centre }
    }

    /// Offers `visit` each spot that is over or under a point, until it answers true.
    #[inline]
    pub(super) fn any_at(&self, point: Vec3, mut visit: impl FnMut(Spot) -> bool) -> bool {
        self.index.any_at(point, |triangle| {
            let it = &self.triangles[triangle as usize];
            it.holds(point) && visit(Spot { at: it.raised(point), triangle })
        })
    }

    /// The spot that is nearest to a point, of those that `suit` and are within `reach` of it as
    /// seen from above.
    pub(super) fn find(
        &self,
        point: Vec3,
        reach: f64,
        suits: impl Fn(Vec3) -> bool,
    ) -> Option<Spot> {
        /// Metres. No two floors are twice as near as this.
        const UNDERFOOT: f32 = 0.5;
        let mut best = None;
        self.any_at(point, |spot| {
            best = ((spot.at.y - point.y).abs() <= UNDERFOOT).then_some((0.0, spot));
            best.is_some()
        });
        if best.is_none() {
            self.visit_near(point, reach, |triangle| {
                let spot = self.spot(triangle, point);
                let gap = spot.at.floor_distance(point);
                let score = gap + f64::from((spot.at.y - point.y).abs()) / 2.0;
                if gap <= reach && best.is_none_or(|(least, _)| score < least) && suits(spot.at) {
                    best = Some((score, spot));
                }
            });
        }
        best.map(|(_, spot)| spot)
    }

    pub(super) fn visit_near(&self, point: Vec3, reach: f64, visit: impl FnMut(u32)) {
        self.index.touching(&Bounds::around(point, reach), visit);
    }

    /// Goes straight toward a point. It gives the spot there, or else the one where the mesh ends and
    /// the edge that it ends at.
    pub(super) fn walk(&self, from: Spot, to: Vec3) -> Result<Spot, (Spot, [Vec3; 2])> {
        let (root, end) = (self.root(from), flat(to));
        let (way, mut number) = (minus(end, root), from.triangle);
        let is_past = |corner: Vec3| cross(way, minus(flat(corner), root)) > 0.0;
        let mut triangle = &self.triangles[number as usize];
        let leaves = |&edge: &usize| triangle.edge(edge).map(is_past) == [false, true];
        let mut edge = (0..3).find(leaves).unwrap_or(0);
        while triangle.side(edge, end) < 0.0 {
            let next = triangle.beyond[edge];
            if next == NONE {
                let before = triangle.side(edge, root);
                let stop = between(from.at, to, before / (before - triangle.side(edge, end)));
                return Err((self.spot(number, stop), triangle.edge(edge)));
            }
            (number, triangle) = (next / 3, &self.triangles[next as usize / 3]);
            let apex = (next as usize + 2) % 3;
            edge = if is_past(triangle.corners[apex]) { (apex + 2) % 3 } else { apex };
        }
        Ok(Spot { at: triangle.raised(to), triangle: number })
    }

    /// Whether a straight line over the mesh joins two spots.
    pub(super) fn joins(&self, from: Spot, to: Spot) -> bool {
        let is_there = |end: Spot| end.triangle == to.triangle || (end.at.y - to.at.y).abs() < 0.5;
        self.walk(from, to.at).is_ok_and(is_there)
    }
}
