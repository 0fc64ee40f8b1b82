//! The floor that a solid stands in the way of. Each solid is taken apart into convex pieces, a
//! piece being the hull of some points.

use std::ops::Range;

use rapier3d::parry::shape::{Shape as Solid, SupportMap, TypedShape};
use rapier3d::prelude::{Aabb, Pose, Vector};
use stakeout_ai::geometry::{Bounds, Shape};
use stakeout_ai::{Error, Vec3};

/// Directions round a curved solid. Its outline then falls short by at most 0.5% of its radius.
const SIDES: u32 = 32;
/// Half the thickness that an upright face is given, in metres.
const HALF_FACE: f32 = 0.005;

/// The space over a floor that bodies move in.
pub(crate) struct Slab {
    pub(crate) floor: Bounds,
    pub(crate) heights: Range<f32>,
}

impl Slab {
    pub(crate) fn outlines(&self, solid: &dyn Solid, pose: &Pose) -> Result<Vec<Shape>, Error> {
        let mut pieces = Vec::new();
        self.take_apart(solid, pose, &mut |points| pieces.extend(self.outline(points)));
        pieces.into_iter().collect()
    }

    fn take_apart(&self, solid: &dyn Solid, pose: &Pose, piece: &mut dyn FnMut(Vec<Vector>)) {
        let mut local =
            |points: &[Vector]| piece(points.iter().map(|point| pose * *point).collect());
        match solid.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => local(&cuboid.local_aabb().vertices()),
            TypedShape::ConvexPolyhedron(polyhedron) => local(polyhedron.points()),
            TypedShape::Triangle(triangle) => local(triangle.vertices()),
            TypedShape::TriMesh(mesh) => mesh.triangles().for_each(|it| local(it.vertices())),
            TypedShape::HeightField(field) => field.triangles().for_each(|it| local(it.vertices())),
            TypedShape::Polyline(line) => line.segments().for_each(|it| local(&[it.a, it.b])),
            TypedShape::Voxels(voxels) => {
                let filled = voxels.voxels().filter(|voxel| !voxel.state.is_empty());
                filled.for_each(|voxel| local(&voxels.voxel_aabb(voxel.grid_coords).vertices()));
            }
            TypedShape::Compound(compound) => {
                for (offset, part) in compound.shapes() {
                    self.take_apart(&**part, &(*pose * *offset), piece);
                }
            }
            TypedShape::HalfSpace(half) => {
                let normal = pose.rotation * half.normal;
                piece(clipped(&self.corners(), |point| normal.dot(pose.translation - point)));
            }
            _ => match solid.as_support_map() {
                Some(convex) => piece(extremes(convex, pose)),
                None => local(&solid.compute_local_aabb().vertices()),
            },
        }
    }

    fn corners(&self) -> [Vector; 8] {
        let corner = |at: Vec3, height| Vector::new(at.x, height, at.z);
        let Self { floor, heights } = self;
        Aabb::new(corner(floor.min, heights.start), corner(floor.max, heights.end)).vertices()
    }

    /// Nothing if the piece is all above or below. One that only touches a limit is in nobody's way.
    fn outline(&self, points: Vec<Vector>) -> Option<Result<Shape, Error>> {
        let Range { start: low, end: high } = self.heights;
        if !points.iter().all(|point| point.is_finite()) {
            return Some(Err(Error::NotFinite { what: "a collider's corner" }));
        }
        if points.iter().all(|point| point.y <= low) || points.iter().all(|point| point.y >= high) {
            return None;
        }
        let (above, below) =
            (clipped(&points, |it| it.y - low), clipped(&points, |it| high - it.y));
        let inside = above
            .iter()
            .chain(&below)
            .filter(|point| (low - 1e-3..=high + 1e-3).contains(&point.y));
        shape(&hull(inside.map(|point| Vec3::xz(point.x, point.z)).collect()))
    }
}

/// The farthest points of a convex solid, in directions all round it.
fn extremes(convex: &dyn SupportMap, pose: &Pose) -> Vec<Vector> {
    let turned = |step: u32| Vec3::EAST.turned(f64::from(step) * 360.0 / f64::from(SIDES));
    let (around, up) = ((0..SIDES).map(turned), (SIDES / 4..=3 * SIDES / 4).map(turned));
    let ways =
        up.flat_map(|up| around.clone().map(move |it| Vector::new(it.x * up.x, up.z, it.z * up.x)));
    let mut points: Vec<_> = ways.map(|way| convex.support_point(pose, way)).collect();
    points.dedup();
    points
}

/// Points whose hull is the part of these points' hull where `depth`, which is linear, is 0 or more.
fn clipped(points: &[Vector], depth: impl Fn(Vector) -> f32) -> Vec<Vector> {
    let (mut kept, cut): (Vec<_>, Vec<_>) = points.iter().partition(|point| depth(**point) >= 0.0);
    let crossing = |a: Vector, b: Vector| a + (b - a) * (depth(a) / (depth(a) - depth(b)));
    let crossings: Vec<_> =
        kept.iter().flat_map(|&a| cut.iter().map(move |&b| crossing(a, b))).collect();
    kept.extend(crossings);
    kept
}

/// The corners of the convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.z.total_cmp(&b.z)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let turns = |a: Vec3, b: Vec3, c: Vec3| {
        let ([ax, _, az], [bx, _, bz], [cx, _, cz]) = (a.to_f64(), b.to_f64(), c.to_f64());
        (bx - ax) * (cz - az) > (bz - az) * (cx - ax)
    };
    let half = |points: &mut dyn Iterator<Item = &Vec3>| {
        let mut chain = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if !turns(a, b, point)) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// A box stays a box, which the searches and the rays are quicker on.
fn shape(hull: &[Vec3]) -> Option<Result<Shape, Error>> {
    let bounds = hull.iter().map(|&point| Bounds::new(point, point)).reduce(Bounds::union)?;
    let is_level = |index: usize| {
        let (a, b) = (hull[index], hull[(index + 1) % hull.len()]);
        a.x == b.x || a.z == b.z
    };
    Some(match *hull {
        [from, to] => {
            let along = from.heading_to(to)? * HALF_FACE;
            let (from, to, side) = (from - along, to + along, along.turned(90.0));
            Shape::polygon([from - side, to - side, to + side, from + side])
        }
        _ if (0..hull.len()).all(is_level) => Shape::rect(bounds.min, bounds.max),
        _ => Shape::polygon(hull.iter().copied()),
    })
}
