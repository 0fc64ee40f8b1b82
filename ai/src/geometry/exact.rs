//! Whether a line touches a wall, decided with no rounding. That is why nothing leaks through a
//! seam, and why the answer is the same from both ends.

use robust::{Coord, Coord3D, orient2d, orient3d};

use super::{Bounds, Shape, Vec3};

/// Its sign says, exactly, which side of the line through `a` and `b` the point is on.
#[inline]
pub(super) fn side(a: Vec3, b: Vec3, point: Vec3) -> f64 {
    let flat = |at: Vec3| Coord { x: at.x, y: at.z };
    orient2d(flat(a), flat(b), flat(point))
}

/// Whether two signs are opposed, or either is zero.
#[inline]
fn straddle(a: f64, b: f64) -> bool {
    !((a > 0.0 && b > 0.0) || (a < 0.0 && b < 0.0))
}

/// Whether the point is on one of the edges, or inside an odd number of times.
pub(super) fn encloses(edges: impl Iterator<Item = (Vec3, Vec3)>, point: Vec3) -> bool {
    let mut inside = false;
    for (a, b) in edges {
        let spans = (a.z > point.z) != (b.z > point.z);
        let beside = Bounds::new(a, b).contains(point);
        if spans || beside {
            let side = side(a, b, point);
            if side == 0.0 {
                return true;
            }
            inside ^= spans && (side > 0.0) == (b.z > a.z);
        }
    }
    inside
}

/// Whether the endless line through two points touches the box.
#[inline(always)]
pub(crate) fn line_touches(bounds: &Bounds, from: Vec3, to: Vec3) -> bool {
    let ([x, _, z], [to_x, _, to_z]) = (from.to_f64(), to.to_f64());
    let ([west, _, north], [east, _, south]) = (bounds.min.to_f64(), bounds.max.to_f64());
    let (dx, dz) = (to_x - x, to_z - z);
    let (a, b, c, d) = (dx * (north - z), dx * (south - z), dz * (west - x), dz * (east - x));
    // Twice the line's length times: how far the box's centre is from it, less how far the box
    // reaches that way. Only a line that all but grazes a corner needs more than this.
    let gap = ((a + b) - (c + d)).abs() - ((a - b).abs() + (c - d).abs());
    if gap.abs() > 1e-14 * ((a.abs() + b.abs()) + (c.abs() + d.abs())) {
        return gap < 0.0;
    }
    line_grazes(bounds, from, to)
}

#[cold]
fn line_grazes(&Bounds { min, max }: &Bounds, from: Vec3, to: Vec3) -> bool {
    // Of the four corners, these two lie farthest to either side.
    let (west, east) =
        if (to.x > from.x) == (to.z > from.z) { (max.z, min.z) } else { (min.z, max.z) };
    straddle(side(from, to, Vec3::xz(min.x, west)), side(from, to, Vec3::xz(max.x, east)))
}

/// Whether a segment touches the prism that stands on `shape`, up to `height`.
pub(super) fn touches(shape: &Shape, height: f32, from: Vec3, to: Vec3) -> bool {
    let bounds = shape.bounds();
    bounds.touches(&Bounds::new(from, to))
        && line_touches(&bounds, from, to)
        && touches_within_bounds(shape, height, from, to)
}

/// As [`touches`], for a segment that is known to touch the shape's bounds.
#[inline]
pub(super) fn touches_within_bounds(shape: &Shape, height: f32, from: Vec3, to: Vec3) -> bool {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    if high.y <= height && shape.is_rect() {
        return true;
    }
    low.y <= height
        && (shape.covers(low) || shape.edges().any(|(a, b)| meets(a, b, height, low, high)))
}

/// Whether a rising segment, whose low end is off the face, touches the face under one edge.
fn meets(a: Vec3, b: Vec3, height: f32, low: Vec3, high: Vec3) -> bool {
    let (side_a, side_b) = (side(low, high, a), side(low, high, b));
    if side_a == 0.0 && side_b == 0.0 {
        return [a, b].into_iter().any(|corner| meets_post(corner, height, low, high));
    }
    let low_side = side(a, b, low);
    if !straddle(side_a, side_b) || !straddle(low_side, side(a, b, high)) {
        return false;
    }
    if high.y <= height {
        return true;
    }
    let solid = |at: Vec3| Coord3D { x: at.x, y: at.z, z: at.y };
    let (a, b) = (solid(a.with_y(height)), solid(b.with_y(height)));
    // Positive when `high` is under the plane through the top edge and `low`, if those three turn
    // the positive way.
    let under = orient3d(a, b, solid(low), solid(high));
    straddle(under, -low_side)
}

/// Whether a rising segment touches the upright line at a corner that is in line with it.
fn meets_post(corner: Vec3, height: f32, low: Vec3, high: Vec3) -> bool {
    if !Bounds::new(low, high).contains(corner) {
        return false;
    }
    let along = |at: Vec3| if low.x == high.x { at.z } else { at.x };
    let upright = |at: Vec3| Coord { x: along(at), y: at.y };
    high.y <= height || {
        let above = orient2d(upright(low), upright(high), upright(corner.with_y(height)));
        straddle(above, f64::from(along(low)) - f64::from(along(high)))
    }
}

/// How far along a segment, from 0 to 1, it first touches a prism that it is known to touch.
/// This alone is rounded.
pub(super) fn entry(shape: &Shape, height: f32, from: Vec3, to: Vec3) -> f64 {
    let (start, end, top) = (f64::from(from.y), f64::from(to.y), f64::from(height));
    let sunk = if start > top { (start - top) / (start - end) } else { 0.0 };
    if shape.covers(along(from, to, sunk)) {
        return sunk;
    }
    let crossings = shape.edges().filter_map(|(a, b)| {
        let (before, after) = (side(a, b, from), side(a, b, to));
        let (side_a, side_b) = (side(from, to, a), side(from, to, b));
        if side_a == 0.0 && Bounds::new(from, to).contains(a) {
            Some(from.floor_distance(a) / from.floor_distance(to))
        } else {
            (before != after && straddle(before, after) && straddle(side_a, side_b))
                .then(|| before / (before - after))
        }
    });
    crossings.filter(|&part| part >= sunk).reduce(f64::min).unwrap_or(sunk)
}

/// The part of a segment that is no lower than `base`, if there is any. Its new end is rounded,
/// but alike from both ends and for every wall with that base.
pub(super) fn above(base: f32, from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    let raised = |end: Vec3| {
        let part = (f64::from(base) - f64::from(low.y)) / (f64::from(high.y) - f64::from(low.y));
        if end.y < base { along(low, high, part).with_y(base) } else { end }
    };
    (high.y >= base).then(|| [raised(from), raised(to)])
}

/// The point that is `part` of the way from one to the other.
pub(super) fn along(from: Vec3, to: Vec3, part: f64) -> Vec3 {
    let (from, to) = (from.to_f64(), to.to_f64());
    Vec3::from_f64([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * part))
}
