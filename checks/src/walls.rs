//! Indexed walls answer as whole-number clipping against every wall does. Everything lies on a
//! coarse lattice, so lines graze corners, edges and tops all the time.

use arbitrary::Arbitrary;
use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Bounds, Channel, Shape, Tiles, Wall, WallId, Walls};

/// A level, and some lines through it.
#[derive(Arbitrary, Debug)]
pub struct Input {
    scale: Scale,
    lines: [(Point, Point, u8); 8],
    level: Level,
}

/// Metres to a step of the lattice. Each is a power of two, and so changes no answer.
#[derive(Arbitrary, Clone, Copy, Debug)]
enum Scale {
    Tiny,
    Plain,
    Vast,
}

/// A point of the lattice, up to 16 steps from the origin and 4 high.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Point(i8, u8, i8);

#[derive(Arbitrary, Clone, Debug)]
pub(crate) struct Level {
    /// Eight by eight tiles round the origin, two steps wide. One is solid if all three bits are set.
    tiles: Option<[u64; 3]>,
    blocks: Vec<[Block; 4]>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Block {
    corner: Point,
    form: Form,
    size: (u8, u8),
    low: bool,
    open: u8,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Form {
    Box,
    Wedge,
    Ell,
}

type Steps = [i64; 3];

/// The points for which `normal · point <= limit`.
type HalfSpace = (Steps, i64);

impl Point {
    pub(crate) fn steps(self) -> Steps {
        [i64::from(self.0 / 8), i64::from(self.1 % 5), i64::from(self.2 / 8)]
    }
}

pub(crate) fn metres(steps: Steps, scale: f32) -> Vec3 {
    steps.map(|steps| steps as f32 * scale).into()
}

fn cuboid([x, z]: [i64; 2], [width, depth]: [i64; 2]) -> Vec<HalfSpace> {
    vec![([-1, 0, 0], -x), ([1, 0, 0], x + width), ([0, 0, -1], -z), ([0, 0, 1], z + depth)]
}

impl Block {
    fn size(self) -> [i64; 2] {
        let least = match self.form {
            Form::Box => 0,
            Form::Wedge | Form::Ell => 2,
        };
        [self.size.0, self.size.1].map(|length| i64::from(length % 5) + least)
    }

    fn is_open(self) -> bool {
        self.open % 8 == 7
    }

    fn wall(self, place: &impl Fn(Steps) -> Vec3) -> Wall {
        let ([x, height, z], [width, depth]) = (self.corner.steps(), self.size());
        let at = |(east, south)| place([x + east, 0, z + south]);
        let shape = match self.form {
            Form::Box => Shape::rect(at((0, 0)), at((width, depth))),
            Form::Wedge => Shape::polygon([(0, 0), (0, depth), (width, 0)].map(at)),
            Form::Ell => Shape::polygon(
                [(0, 0), (width, 0), (width, 1), (1, 1), (1, depth), (0, depth)].map(at),
            ),
        };
        let mut wall = Wall::new(shape.unwrap());
        wall.height = if self.low { place([0, height, 0]).y } else { f32::INFINITY };
        wall.open = self.is_open();
        wall
    }

    /// The same wall, as convex solids.
    fn solids(self) -> Vec<Vec<HalfSpace>> {
        let ([x, height, z], [width, depth]) = (self.corner.steps(), self.size());
        let slope = ([depth, 0, width], depth * (x + width) + width * z);
        let mut solids = match self.form {
            Form::Box => vec![cuboid([x, z], [width, depth])],
            Form::Wedge => vec![[cuboid([x, z], [width, depth]), vec![slope]].concat()],
            Form::Ell => vec![cuboid([x, z], [width, 1]), cuboid([x, z], [1, depth])],
        };
        for solid in &mut solids {
            solid.extend(self.low.then_some(([0, 1, 0], height)));
        }
        solids
    }
}

impl Level {
    fn is_solid(&self, column: usize, row: usize) -> bool {
        self.tiles.is_some_and(|[a, b, c]| (a & b & c) >> (row * 8 + column) & 1 == 1)
    }

    fn solid_tiles(&self) -> impl Iterator<Item = [i64; 2]> {
        let solid = (0..64).filter(|tile| self.is_solid(tile % 8, tile / 8));
        solid.map(|tile| [tile % 8, tile / 8].map(|count| 2 * count as i64 - 8))
    }

    /// The level, with its lattice laid in the world by `place`. That may mirror it, east to west.
    pub(crate) fn walls(&self, place: impl Fn(Steps) -> Vec3) -> Walls {
        let (west, east) = (place([-8, 0, -8]), place([8, 0, 8]));
        let solid =
            |column, row| self.is_solid(if west.x < east.x { column } else { 7 - column }, row);
        let tiles =
            |_| Tiles::new(Bounds::new(west, east).min, place([0, 2, 0]).y, [8, 8], solid).unwrap();
        let walls = self.blocks.iter().flatten().map(|block| block.wall(&place));
        Walls::with_tiles(walls, self.tiles.map(tiles)).unwrap()
    }

    /// How far along a line, from 0 to 1, it first touches anything closed.
    pub(crate) fn first_touch(&self, from: Steps, to: Steps) -> Option<f64> {
        let closed = self.blocks.iter().flatten().filter(|block| !block.is_open());
        let tiles = self.solid_tiles().map(|corner| cuboid(corner, [2, 2]));
        let solids = closed.flat_map(|block| block.solids()).chain(tiles);
        solids.filter_map(|solid| clip(&solid, from, to)).reduce(f64::min)
    }
}

/// Cuts a line down to what is in each half-space in turn, in exact fractions.
fn clip(solid: &[HalfSpace], from: Steps, to: Steps) -> Option<f64> {
    let less = |a: (i64, i64), b: (i64, i64)| a.0 * b.1 < b.0 * a.1;
    let (mut enters, mut leaves) = ((0, 1), (1, 1));
    for &(normal, limit) in solid {
        let room = |at: Steps| limit - (0..3).map(|axis| normal[axis] * at[axis]).sum::<i64>();
        match (room(from), room(to)) {
            (..0, ..0) => return None,
            (start @ ..0, end) if less(enters, (-start, end - start)) => {
                enters = (-start, end - start)
            }
            (start, end @ ..0) if less((start, start - end), leaves) => {
                leaves = (start, start - end)
            }
            _ => {}
        }
    }
    (!less(leaves, enters)).then(|| enters.0 as f64 / enters.1 as f64)
}

/// Panics if the walls and the oracle disagree.
pub fn check(Input { scale, lines, level }: Input) {
    let scale = match scale {
        Scale::Tiny => 1.0 / (1_u128 << 100) as f32,
        Scale::Plain => 0.5,
        Scale::Vast => (1_u128 << 122) as f32,
    };
    let walls = level.walls(|steps| metres(steps, scale));
    for (start, end, radius) in lines {
        let touch = level.first_touch(start.steps(), end.steps());
        let (from, to) = (metres(start.steps(), scale), metres(end.steps(), scale));
        assert_eq!(walls.any_hit(from, to, Channel::Sight, &[]), touch.is_some());
        assert_eq!(walls.any_hit(to, from, Channel::Sight, &[]), touch.is_some());
        let reached =
            walls.first_hit(from, to, Channel::Sight, &[]).map(|hit| from.distance(hit.at));
        let error = reached.zip(touch).map(|(reached, part)| reached - part * from.distance(to));
        assert!(
            error.map_or(reached == touch, |error| error.abs() < 1e-4 * f64::from(scale)),
            "{reached:?} {touch:?}"
        );
        check_distances(
            &level,
            &walls,
            scale,
            (from, to),
            f64::from(radius % 8) / 4.0 * f64::from(scale),
        );
    }
}

/// The index leaves out nothing that is near, and offers nothing twice.
fn check_distances(
    level: &Level,
    walls: &Walls,
    scale: f32,
    (from, to): (Vec3, Vec3),
    radius: f64,
) {
    let listed = (0..)
        .zip(walls.list())
        .map(|(index, wall)| (walls.is_open(WallId::new(index)), wall.shapes[0].clone()));
    let tile =
        |[x, z]: [i64; 2]| Shape::rect(metres([x, 0, z], scale), metres([x + 2, 0, z + 2], scale));
    let all: Vec<_> =
        listed.chain(level.solid_tiles().map(|corner| (false, tile(corner).unwrap()))).collect();
    let closed = || all.iter().filter(|(open, _)| !open).map(|(_, shape)| shape);

    assert_eq!(walls.clearance(from), closed().map(|shape| shape.distance(from)).reduce(f64::min));
    let clear = closed()
        .map(|shape| shape.segment_distance(from, to))
        .all(|gap| gap >= radius && gap > 0.0);
    assert_eq!(walls.can_sweep(from, to, radius), clear);
    let (area, mut visits) = (Bounds::new(from, to), 0);
    walls.visit_near(area, |_, _| visits += 1);
    assert_eq!(visits, all.iter().filter(|(_, shape)| shape.bounds().touches(&area)).count());
}

#[test]
fn walls_answer_as_exact_clipping_does() {
    crate::drive(1000, 400, check);
}
