//! The walls, for the lints that check geometry. It shares no test with the runtime, and uses the
//! runtime's index only where there are too many walls to try each.

use robust::{Coord, orient2d};
use stakeout_ai::geometry::{Bounds, Channel, Wall, WallId, Walls};
use stakeout_ai::{Name, Vec3};

const FEW_WALLS: usize = 256;

/// A point seen from above.
pub(super) type Spot = [f64; 2];

pub(super) fn spot(point: Vec3) -> Spot {
    [point.x.into(), point.z.into()]
}

#[derive(Clone)]
pub(super) struct Plan<'s> {
    walls: &'s Walls,
    open: Vec<bool>,
    /// Each wall that this tick's script has changed, and whether it was open before.
    changed: Vec<(usize, bool)>,
}

/// One shape of a wall, or a solid tile.
pub(super) struct Block<'a> {
    pub(super) id: WallId,
    /// None for a tile.
    wall: Option<&'a Wall>,
    outline: &'a [Vec3],
}

impl<'s> Plan<'s> {
    pub(super) fn new(walls: &'s Walls) -> Self {
        Self {
            walls,
            open: walls.list().iter().map(|wall| wall.open).collect(),
            changed: Vec::new(),
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.changed.clear();
    }

    pub(super) fn set_open(&mut self, wall: WallId, open: bool) {
        if let Some(index) = wall.index().filter(|index| *index < self.open.len()) {
            self.changed.push((index, std::mem::replace(&mut self.open[index], open)));
        }
    }

    pub(super) fn is_open(&self, wall: WallId) -> bool {
        wall.index().is_some_and(|index| self.open[index])
    }

    /// As bodies met it, since they move before the script acts.
    pub(super) fn was_open(&self, wall: WallId) -> bool {
        let change = self.changed.iter().find(|(index, _)| Some(*index) == wall.index());
        change.map_or(self.is_open(wall), |(_, open)| *open)
    }

    /// The first block, open or not, that passes `test`, of those within `margin` of the line.
    pub(super) fn find(
        &self,
        [from, to]: [Vec3; 2],
        margin: f32,
        mut test: impl FnMut(&Block<'_>) -> bool,
    ) -> Option<WallId> {
        let (area, list) = (Bounds::new(from, to).grown(margin + 0.01), self.walls.list());
        let mut passes = |index: &usize| {
            let (id, wall) = (WallId::new(*index as u32), &list[*index]);
            let mut near = wall.shapes.iter().filter(|shape| shape.bounds().touches(&area));
            near.any(|shape| test(&Block { id, wall: Some(wall), outline: shape.outline() }))
        };
        let found = if list.len() <= FEW_WALLS {
            (0..list.len()).find(passes)
        } else {
            let mut near = Vec::new();
            self.walls.visit_near(area, |id, _| near.extend(id.index()));
            near.into_iter().find(&mut passes)
        };
        found
            .map(|index| WallId::new(index as u32))
            .or_else(|| self.find_tile([from, to], margin, test))
    }

    /// Goes column by column, over the rows that the line comes near in each.
    fn find_tile(
        &self,
        line: [Vec3; 2],
        margin: f32,
        mut test: impl FnMut(&Block<'_>) -> bool,
    ) -> Option<WallId> {
        let tiles = self.walls.tiles()?;
        let ([ax, az], [bx, bz]) = (spot(line[0]), spot(line[1]));
        let (origin, size) = (spot(tiles.bounds().min), f64::from(tiles.size()));
        let margin = f64::from(margin) + 0.01;
        let cells = |one: f64, other: f64, axis: usize, count: usize| {
            let cell = |at: f64| ((at - origin[axis]) / size).max(0.0) as usize;
            cell(one.min(other) - margin)
                ..count.min(cell(one.max(other) + margin).saturating_add(1))
        };
        let rows = cells(az, bz, 1, tiles.rows());
        for column in cells(ax, bx, 0, tiles.columns()) {
            // A body's step spans few rows, and those are seldom solid.
            if rows.len() <= 3 && !rows.clone().any(|row| tiles.is_solid(column, row)) {
                continue;
            }
            let west = origin[0] + column as f64 * size;
            let z_at = |x: f64| az + (bz - az) * ((x - ax) / (bx - ax)).clamp(0.0, 1.0);
            let [one, other] =
                if ax == bx { [az, bz] } else { [west - margin, west + size + margin].map(z_at) };
            for row in cells(one, other, 1, tiles.rows()).filter(|&row| tiles.is_solid(column, row))
            {
                let Bounds { min, max } = tiles.tile(column, row);
                let outline = &[min, Vec3::xz(max.x, min.z), max, Vec3::xz(min.x, max.z)];
                let id = WallId::of_tile(column, row);
                if test(&Block { id, wall: None, outline }) {
                    return Some(id);
                }
            }
        }
        None
    }
}

impl Block<'_> {
    /// Whether it stops this while it is closed.
    pub(super) fn stops(&self, channel: Channel, ignore: &[Name]) -> bool {
        self.wall.is_none_or(|wall| {
            // Lines meet a mesh's triangles, and not the block round them.
            (channel == Channel::Movement || wall.faces.is_none())
                && wall.blocks.contains(&channel)
                && !wall.tags.iter().any(|tag| ignore.contains(tag))
        })
    }

    /// The heights of its underside and its top.
    pub(super) fn heights(&self) -> [f64; 2] {
        self.wall.map_or([f64::NEG_INFINITY, f64::INFINITY], |wall| wall.heights().map(f64::from))
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = (Spot, Spot)> {
        let corners = self.outline.iter().copied().map(spot);
        corners.clone().zip(corners.cycle().skip(1))
    }

    /// Whether the line has any point in common with it, exactly.
    pub(super) fn touches(&self, from: Spot, to: Spot) -> bool {
        self.sides().any(|(a, b)| lines_meet(from, to, a, b)) || self.encloses(from)
    }

    /// By the number of sides that pass east of the point. It may say either of one on a side.
    fn encloses(&self, point: Spot) -> bool {
        let passes_east = |&(a, b): &(Spot, Spot)| {
            (a[1] > point[1]) != (b[1] > point[1]) && (side(a, b, point) > 0) == (b[1] > a[1])
        };
        self.sides().filter(passes_east).count() % 2 == 1
    }

    /// Metres to it from the point, or 0 inside.
    pub(super) fn distance(&self, point: Spot) -> f64 {
        if self.encloses(point) { 0.0 } else { self.to_outline(point) }
    }

    /// Metres by which the point is inside it, or less than 0 by those outside.
    pub(super) fn depth(&self, point: Spot) -> f64 {
        self.to_outline(point) * if self.encloses(point) { 1.0 } else { -1.0 }
    }

    fn to_outline(&self, point: Spot) -> f64 {
        let to_side = |(a, b): (Spot, Spot)| {
            let [x, z] = nearest_on(a, b, point);
            ((point[0] - x) * (point[0] - x) + (point[1] - z) * (point[1] - z)).sqrt()
        };
        self.sides().map(to_side).fold(f64::INFINITY, f64::min)
    }
}

/// Which side of the line through `a` and `b` the point is on: 1, -1, or 0 for neither.
fn side(a: Spot, b: Spot, point: Spot) -> i8 {
    let [a, b, point] = [a, b, point].map(|[x, y]| Coord { x, y });
    let area = orient2d(a, b, point);
    i8::from(area > 0.0) - i8::from(area < 0.0)
}

pub(super) fn lines_meet(a: Spot, b: Spot, c: Spot, d: Spot) -> bool {
    let overlap = |axis: usize| {
        a[axis].min(b[axis]) <= c[axis].max(d[axis]) && c[axis].min(d[axis]) <= a[axis].max(b[axis])
    };
    overlap(0)
        && overlap(1)
        && side(a, b, c) * side(a, b, d) <= 0
        && side(c, d, a) * side(c, d, b) <= 0
}

/// The point of the line from `a` to `b` that is nearest to another.
pub(super) fn nearest_on(a: Spot, b: Spot, point: Spot) -> Spot {
    let ([dx, dz], [px, pz]) = ([b[0] - a[0], b[1] - a[1]], [point[0] - a[0], point[1] - a[1]]);
    let along = ((px * dx + pz * dz) / (dx * dx + dz * dz).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    [a[0] + along * dx, a[1] + along * dz]
}
