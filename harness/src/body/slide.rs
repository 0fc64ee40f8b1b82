//! Moves a disc among walls. The whole step is swept, so no speed carries it through one.

use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Bounds, Walls};

/// The walls that one step may glance off.
const GLANCES: usize = 4;

/// Metres by which a step may seem to close on a wall that it runs along, from rounding in `f64`.
const GRAZE: f64 = 1e-9;

/// Where a disc that heads from `from` for `to` ends up, unless nothing is in its way.
///
/// It never comes nearer to a wall than its radius, or than it was already. A wall that has closed
/// over its centre lets it out.
#[inline]
pub(super) fn slide(walls: &Walls, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
    // More than a position can be off by once it is rounded to `f32`.
    let skin = f64::from(from.x.abs().max(from.z.abs()).max(1.0) * 4.0 * f32::EPSILON);
    let radius = f64::from(radius).max(4.0 * skin);
    (!walls.can_sweep(from, to, radius)).then(|| glance(walls, from, to, radius, skin))
}

#[inline(never)]
fn glance(walls: &Walls, from: Vec3, to: Vec3, radius: f64, skin: f64) -> Vec3 {
    let edges = edges_near(walls, from, from.floor_distance(to) + radius + 2.0 * skin);
    let start = Flat::of(from);
    let wanted = Flat::of(to).minus(start);
    let (mut at, mut step, mut away) = (start, wanted, Flat(0.0, 0.0));
    for _ in 0..GLANCES {
        let contacts = edges.iter().filter_map(|edge| edge.contact(at, step, radius, skin));
        let Some((part, normal)) = contacts.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            at = at.plus(step, 1.0);
            break;
        };
        at = at.plus(step, part);
        away = away.plus(normal, skin);
        let rest = Flat(0.0, 0.0).plus(step, 1.0 - part);
        step = rest.plus(normal, -rest.dot(normal));
        if step.dot(wanted) <= 0.0 {
            break;
        }
    }
    let keeps_clear = |end: &Vec3| {
        edges.iter().all(|edge| edge.gap(Flat::of(*end)) >= edge.gap(start).min(radius))
    };
    // On a slope it rises only as far as it gets.
    let part = if wanted.length() > 0.0 {
        (at.minus(start).dot(wanted) / wanted.dot(wanted)).clamp(0.0, 1.0)
    } else {
        1.0
    };
    let height = f64::from(to.y)
        + f64::from(from.y - to.y) * if walls.has_faces() { 1.0 - part } else { 0.0 };
    let ends = [at, at.plus(away, 1.0)].map(|Flat(x, z)| Vec3::from_f64([x, height, z]));
    // Pressed against a wall it rests, and does not tremble by a rounding error.
    let least = (2.0 * skin).min(wanted.length() / 4.0);
    let moves = at.minus(start).length() > least || away == Flat(0.0, 0.0);
    ends.into_iter().find(keeps_clear).filter(|_| moves).unwrap_or(from)
}

fn edges_near(walls: &Walls, centre: Vec3, reach: f64) -> Vec<Edge> {
    let mut edges = Vec::new();
    walls.visit_near(Bounds::around(centre, reach), |wall, shape| {
        if walls.stops(wall, centre.y) && !shape.contains(centre) {
            edges.extend(shape.edges().map(|(a, b)| Edge(Flat::of(a), Flat::of(b))));
        }
    });
    edges
}

/// A point or a vector on the floor.
#[derive(Clone, Copy, PartialEq)]
struct Flat(f64, f64);

impl Flat {
    fn of(point: Vec3) -> Self {
        Self(point.x.into(), point.z.into())
    }

    fn plus(self, other: Self, times: f64) -> Self {
        Self(self.0 + other.0 * times, self.1 + other.1 * times)
    }

    fn minus(self, other: Self) -> Self {
        self.plus(other, -1.0)
    }

    fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    fn cross(self, other: Self) -> f64 {
        self.0 * other.1 - self.1 * other.0
    }

    fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

#[derive(Clone, Copy)]
struct Edge(Flat, Flat);

impl Edge {
    /// The part of the way along it at which it is nearest to the point.
    fn part_nearest(self, point: Flat) -> f64 {
        let along = self.1.minus(self.0);
        let part = point.minus(self.0).dot(along) / along.dot(along);
        if part > 0.0 { part.min(1.0) } else { 0.0 }
    }

    fn offset(self, point: Flat) -> Flat {
        point.minus(self.0.plus(self.1.minus(self.0), self.part_nearest(point)))
    }

    fn gap(self, point: Flat) -> f64 {
        self.offset(point).length()
    }

    /// The part of the step at which it comes nearest to this edge.
    fn closest_approach(self, at: Flat, step: Flat) -> f64 {
        let (path, along) = (Self(at, at.plus(step, 1.0)), self.1.minus(self.0));
        let crossing = self.0.minus(at).cross(along) / step.cross(along);
        let gap = |part: &f64| self.gap(at.plus(step, *part));
        [1.0, path.part_nearest(self.0), path.part_nearest(self.1), crossing]
            .into_iter()
            .filter(|part| (0.0..=1.0).contains(part))
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(1.0)
    }

    /// The part of the step that the disc can take before this edge stops it, and the unit vector
    /// from the edge to the disc there.
    fn contact(self, at: Flat, step: Flat, radius: f64, skin: f64) -> Option<(f64, Flat)> {
        let gap = |part| self.gap(at.plus(step, part));
        let (mut clear, mut touching) = (0.0, self.closest_approach(at, step));
        if gap(touching) >= gap(0.0).min(radius) - GRAZE {
            return None;
        }
        // Up to the closest approach the gap only shrinks.
        while gap(clear) > radius + skin && (touching - clear) * step.length() > skin / 4.0 {
            let middle = clear.midpoint(touching);
            if middle == clear || middle == touching {
                break;
            }
            *(if gap(middle) >= radius + skin { &mut clear } else { &mut touching }) = middle;
        }
        let offset = self.offset(at.plus(step, clear));
        Some((clear, Flat(0.0, 0.0).plus(offset, 1.0 / offset.length())))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use stakeout_ai::geometry::{Shape, Wall};

    use super::*;

    fn boxes(corners: &[[f32; 4]]) -> Walls {
        let wall = |&[a, b, c, d]: &[f32; 4]| Wall::new(Shape::rect([a, b], [c, d]).unwrap());
        Walls::new(corners.iter().map(wall)).unwrap()
    }

    fn end(walls: &Walls, from: Vec3, to: Vec3, radius: f32) -> Vec3 {
        slide(walls, from, to, radius).unwrap_or(to)
    }

    #[test]
    fn a_slanting_step_keeps_its_part_along_the_wall_over_seams() {
        let walls = boxes(&[[1.0, 0.0, 2.0, 1.0], [1.0, 1.0, 2.0, 2.0], [1.0, 2.0, 2.0, 9.0]]);
        let at = end(&walls, Vec3::xz(0.0, 0.0), Vec3::xz(4.0, 4.0), 0.25);
        assert!(at.distance(Vec3::xz(0.75, 4.0)) < 1e-4, "{at:?}");
    }

    #[test]
    fn no_speed_passes_a_wall_as_thin_as_a_line_and_the_disc_then_rests() {
        let walls = boxes(&[[5.0, -9.0, 5.0, 9.0]]);
        let at = end(&walls, Vec3::ZERO, Vec3::xz(8000.0, 0.0), 0.0);
        assert!((4.999..5.0).contains(&at.x), "{at:?}");
        let resting = end(&walls, at, at + Vec3::EAST, 0.0);
        assert_eq!(end(&walls, resting, resting + Vec3::EAST, 0.0), resting);
    }

    #[test]
    fn a_corner_stops_it_and_a_door_that_closed_on_it_lets_it_out() {
        let walls = boxes(&[[1.0, -9.0, 2.0, 2.0], [-9.0, 1.0, 2.0, 2.0]]);
        let at = end(&walls, Vec3::ZERO, Vec3::xz(5.0, 3.0), 0.5);
        assert!(at.distance(Vec3::xz(0.5, 0.5)) < 1e-4, "{at:?}");
        assert_eq!(end(&walls, Vec3::xz(1.5, -5.0), Vec3::xz(3.0, -5.0), 0.5), Vec3::xz(3.0, -5.0));
    }

    proptest! {
        #![proptest_config(Config {
            cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn it_never_leaves_a_slanted_room_nor_nears_a_wall(
            origin in prop_oneof![Just(0.0_f32), Just(8000.0)],
            turn in 0.0..360.0_f64,
            radius in 0.0..1.0_f32,
            steps in prop::collection::vec((0.0..360.0_f64, prop_oneof![0.0..0.1_f32, 0.0..300.0_f32]), 20),
        ) {
            let centre = Vec3::xz(origin, origin);
            let corner = |n: i32, out: f32| centre + Vec3::EAST.turned(turn + 120.0 * f64::from(n)) * out;
            let side = |n| Shape::polygon([corner(n, 3.0), corner(n + 1, 3.0), corner(n, 3.1)]);
            let walls = Walls::new((0..3).map(|n| Wall::new(side(n).unwrap()))).unwrap();
            let room = Shape::polygon((0..3).map(|n| corner(n, 3.0))).unwrap();
            let mut at = centre;
            for (heading, length) in steps {
                at = end(&walls, at, at + Vec3::EAST.turned(heading) * length, radius);
                prop_assert!(room.contains(at));
                prop_assert!(walls.clearance(at).unwrap() >= f64::from(radius) - 1e-9);
            }
        }
    }
}
