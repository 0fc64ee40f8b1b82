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

/// A convex piece of a solid.
pub(crate) struct Piece {
    /// Of its part in the slab; or of all of it, if it is overhead.
    pub(crate) outline: Shape,
    pub(crate) heights: Range<f32>,
    pub(crate) is_overhead: bool,
}

impl Slab {
    /// The pieces that are in the slab or over it.
    pub(crate) fn pieces(&self, solid: &dyn Solid, pose: &Pose) -> Result<Vec<Piece>, Error> {
        let mut pieces = Vec::new();
        self.take_apart(solid, pose, &mut |points| pieces.extend(self.piece(&points)));
        let mut pieces = pieces.into_iter().collect::<Result<Vec<_>, _>>()?;
        // A half-space has been cut down to the slab.
        if let (Some(_), [piece]) = (solid.as_halfspace(), &mut pieces[..]) {
            piece.heights.end = f32::INFINITY;
        }
        Ok(pieces)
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

    /// Nothing if it is all below. One that only touches a limit is in nobody's way.
    fn piece(&self, points: &[Vector]) -> Option<Result<Piece, Error>> {
        let Range { start: low, end: high } = self.heights;
        if !points.iter().all(|point| point.is_finite()) {
            return Some(Err(Error::NotFinite { what: "a collider's corner" }));
        }
        let levels = || points.iter().map(|point| point.y);
        let heights = levels().reduce(f32::min)?..levels().reduce(f32::max)?;
        if heights.end <= low {
            return None;
        }
        let flat = |point: &Vector| Vec3::xz(point.x, point.z);
        let is_overhead = heights.start >= high;
        let outline = if is_overhead {
            Ok(shape(&hull(points.iter().map(flat).collect()))?.ok()?)
        } else {
            let (above, below) =
                (clipped(points, |it| it.y - low), clipped(points, |it| high - it.y));
            let is_inside = |point: &&Vector| (low - 1e-3..=high + 1e-3).contains(&point.y);
            shape(&hull(above.iter().chain(&below).filter(is_inside).map(flat).collect()))?
        };
        Some(outline.map(|outline| Piece { outline, heights, is_overhead }))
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
