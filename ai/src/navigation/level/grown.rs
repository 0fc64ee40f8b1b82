//! Walls grown by the clearance, with their corners left sharp.
//!
//! A grown wall is everything within the clearance of it, which [`Moment::keeps_clear`] knows,
//! and a mitre at each of its outer corners.

use super::Level;
use super::journal::Moment;
use crate::geometry::{Bounds, Shape, Tiles, WallId};
use crate::{Error, Vec3};

/// Metres outside both sides of a grown corner at which a route turns.
const BERTH: f64 = 0.08;
/// A needle's mitre would run on for ever, so it is cut off this many clearances from its corner.
const LONGEST_MITRE: f64 = 10.0;

type Point = [f64; 2];

/// The points p for which `normal · p` is `offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    normal: Point,
    offset: f64,
}

#[derive(Clone, Debug)]
struct Mitre {
    wall: WallId,
    bounds: Bounds,
    /// Its inside is behind all of these.
    sides: [Line; 5],
}

#[derive(Debug)]
pub(super) struct Grown {
    /// The floor, less the clearance. It may be inside out, and then holds nothing.
    floor: Bounds,
    mitres: Vec<Mitre>,
    /// Where a route may turn, while the wall is closed.
    pub(super) turns: Vec<(WallId, Vec3)>,
    /// Lines that together hold the whole edge of the walkable ground.
    pub(super) edges: Vec<Line>,
    pub(super) clearance: f64,
    slack: f64,
}

impl Grown {
    pub(super) fn new(level: &Level, most: usize) -> Result<Self, Error> {
        level.validate()?;
        let (clearance, slack) = (level.clearance.into(), level.slack());
        let floor = level.floor.grown(-level.keep() as f32);
        let (mitres, turns, edges) = Default::default();
        let mut grown = Self { floor, mitres, turns, edges, clearance, slack };
        grown.add_box_edges(level.floor, -1.0);

        let mut closed = level.walls.mapped().for_bodies(level.height, None);
        let mut shapes = Vec::new();
        for (id, wall) in (0..).map(WallId::new).zip(level.walls.list()) {
            closed.set_open(id, false)?;
            if closed.stops(id, 0.0) {
                shapes.extend(wall.shapes.iter().map(|shape| (id, shape.clone())));
            }
        }
        let blocks = level.walls.tiles().into_iter().flat_map(Tiles::blocks);
        shapes.extend(blocks.map(|(tile, bounds)| (tile, Shape::of_bounds(bounds))));
        if shapes.iter().map(|(_, shape)| shape.outline().len()).sum::<usize>() > most {
            return Err(Error::Full {
                what: "corners of walls in a corner search",
                capacity: most,
            });
        }
        for (wall, shape) in &shapes {
            if shape.is_rect() {
                grown.add_box(*wall, shape)
            } else {
                grown.add_polygon(*wall, shape)
            }
        }
        Ok(grown)
    }

    fn add_box(&mut self, wall: WallId, shape: &Shape) {
        const SIDES: [Point; 4] = [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];
        for (at, &corner) in shape.outline().iter().enumerate() {
            self.add_corner(wall, flat(corner), SIDES[at], SIDES[(at + 1) % 4]);
        }
        self.add_box_edges(shape.bounds(), 1.0);
    }

    fn add_box_edges(&mut self, Bounds { min, max }: Bounds, outward: f64) {
        let sides = [(min, [-1.0, 0.0]), (min, [0.0, -1.0]), (max, [1.0, 0.0]), (max, [0.0, 1.0])];
        let away = outward * (self.clearance + 2.0 * self.slack);
        self.edges.extend(sides.map(|(corner, normal)| Line::new(flat(corner), normal, away)));
    }

    fn add_polygon(&mut self, wall: WallId, shape: &Shape) {
        let outline = shape.outline();
        for (at, &corner) in outline.iter().enumerate() {
            let toward =
                |step| unit(minus(flat(outline[(at + step) % outline.len()]), flat(corner)));
            let (corner, back, on) = (flat(corner), toward(outline.len() - 1), toward(1));
            let away = self.clearance + 2.0 * self.slack;
            self.edges.extend([away, -away].map(|away| Line::new(corner, [-on[1], on[0]], away)));
            // A corner is an outer one when the wide side of its angle is outside the wall.
            let wide = [-back[0] - on[0], -back[1] - on[1]];
            if dot(wide, wide) > 1e-12
                && !shape.contains(along(corner, unit(wide), 8.0 * self.slack))
            {
                self.add_corner(wall, corner, [-back[0], -back[1]], on);
            }
        }
    }

    /// Adds an outer corner, which the outline comes to in one direction and leaves in another.
    fn add_corner(&mut self, wall: WallId, corner: Point, coming: Point, leaving: Point) {
        let out = unit(minus(coming, leaving));
        let normal = |[x, z]: Point, side: f64| [-z * side, x * side];
        let side = 1.0_f64.copysign(dot(normal(coming, 1.0), out));
        let normals = [normal(coming, side), normal(leaving, side)];
        let stretch = 1.0 / dot(normals[0], out);
        let (keep, berth) = (self.clearance - self.slack, self.clearance + BERTH);
        let length = stretch.min(LONGEST_MITRE) * self.clearance;
        let cut = |away| Line::new(corner, out, length + away);
        let sides = [
            Line::new(corner, normals[0], keep),
            Line::new(corner, normals[1], keep),
            Line::new(corner, coming.map(|part| -part), 0.0),
            Line::new(corner, leaving, 0.0),
            cut(-self.slack),
        ];
        let bounds = Bounds::around(raised(corner), length + self.clearance);
        self.mitres.push(Mitre { wall, bounds, sides });
        if stretch <= LONGEST_MITRE {
            self.turns.push((wall, along(corner, out, stretch * berth)));
        } else {
            let turns = normals.map(|normal| Line::new(corner, normal, berth).meets(&cut(BERTH)));
            self.turns.extend(turns.into_iter().flatten().map(|point| (wall, point)));
            self.edges.push(cut(2.0 * self.slack));
        }
    }

    /// Whether the line stays on the shrunken floor and out of every grown wall.
    pub(super) fn is_clear(&self, moment: &Moment, from: Vec3, to: Vec3) -> bool {
        let span = Bounds::new(from, to);
        let in_the_way = |mitre: &Mitre| {
            mitre.bounds.touches(&span) && moment.blocks(mitre.wall) && mitre.is_crossed(from, to)
        };
        self.floor.contains(from)
            && self.floor.contains(to)
            && moment.keeps_clear(from, to)
            && !self.mitres.iter().any(in_the_way)
    }
}

impl Mitre {
    fn is_crossed(&self, from: Vec3, to: Vec3) -> bool {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for side in &self.sides {
            let (start, end) = (side.beyond(from), side.beyond(to));
            match (start < 0.0, end < 0.0) {
                (false, false) => return false,
                (false, true) => enters = enters.max(start / (start - end)),
                (true, false) => leaves = leaves.min(start / (start - end)),
                (true, true) => {}
            }
        }
        enters < leaves
    }
}

impl Line {
    /// The line that is `away` metres from a point, along a unit normal.
    fn new(point: Point, normal: Point, away: f64) -> Self {
        Self { normal, offset: dot(normal, point) + away }
    }

    /// Metres by which a point is in front of it.
    pub(super) fn beyond(&self, point: Vec3) -> f64 {
        dot(self.normal, flat(point)) - self.offset
    }

    /// Its nearest point.
    pub(super) fn foot(&self, point: Vec3) -> Vec3 {
        along(flat(point), self.normal, -self.beyond(point))
    }

    pub(super) fn meets(&self, other: &Self) -> Option<Vec3> {
        let ([ax, az], [bx, bz]) = (self.normal, other.normal);
        let (a, b, sine) = (self.offset, other.offset, ax * bz - az * bx);
        (sine.abs() > 1e-9).then(|| raised([(a * bz - b * az) / sine, (b * ax - a * bx) / sine]))
    }
}

fn flat(point: Vec3) -> Point {
    [point.x.into(), point.z.into()]
}

fn raised([x, z]: Point) -> Vec3 {
    Vec3::from_f64([x, 0.0, z])
}

fn along([x, z]: Point, way: Point, metres: f64) -> Vec3 {
    raised([x + way[0] * metres, z + way[1] * metres])
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn unit(way: Point) -> Point {
    way.map(|part| part / dot(way, way).sqrt())
}
