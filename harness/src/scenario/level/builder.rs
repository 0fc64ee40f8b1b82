//! Puts an editor's level together within the limits, since a small file can unpack to any size.

use stakeout_ai::geometry::Tiles;
use stakeout_ai::yaml::grouped;

use super::{
    Fault, Label, Level, LevelWall, MAX_PARTS, MAX_WALLS, Outline, Point, Result, SOLID, as_name,
    cell_count,
};

const MOST_WARNINGS: usize = 10;
/// How many filled tiles a box that lies between tiles counts as.
const LOOSE_BOX: usize = 16;

/// An editor's text for a thing.
#[derive(Clone, Copy, Default)]
pub(super) struct Called<'a> {
    pub(super) name: &'a str,
    /// What it goes by if it has no name.
    pub(super) class: &'a str,
}

pub(super) struct Builder {
    level: Level,
    /// The layer being read.
    layer: String,
    /// Its boxes that are not whole tiles, as their least and greatest corners.
    boxes: Vec<[Point; 2]>,
    cells: usize,
    covered: usize,
    corners: usize,
}

fn spend(spent: &mut usize, more: usize, most: usize, what: &str) -> Result<()> {
    *spent += more;
    if *spent > most {
        let (count, limit) = (grouped(*spent), grouped(most));
        return Err(Fault::new(format!("this makes {count} {what} or more; the limit is {limit}")));
    }
    Ok(())
}

impl Builder {
    pub(super) fn new(level: Level) -> Self {
        let (layer, boxes, cells, covered, corners) = Default::default();
        Self { level, layer, boxes, cells, covered, corners }
    }

    /// Counts the cells of a solid layer before they are unpacked.
    pub(super) fn take_cells(&mut self, [columns, rows]: [u64; 2]) -> Result<usize> {
        let count = cell_count(columns, rows)?;
        spend(&mut self.cells, count, 16 * Tiles::MAX, "cells of solid layers").map(|()| count)
    }

    /// A tile's or a template's corners are copied for each use, so they are counted each time.
    pub(super) fn take_corners(&mut self, count: usize) -> Result<()> {
        spend(&mut self.corners, count, 8 * MAX_PARTS, "corners")
    }

    pub(super) fn start_layer(&mut self, name: &str) {
        name.clone_into(&mut self.layer);
    }

    /// Adds what a tile or a cell blocks. Boxes become solid tiles, or join their neighbours.
    pub(super) fn add_block(&mut self, outline: Outline) -> Result<()> {
        let Outline::Box(a, b) = outline else {
            self.take_corners(outline.points().len())?;
            return self.add_wall(Called::default(), vec![outline]);
        };
        let corners = [f64::min, f64::max].map(|pick| [pick(a[0], b[0]), pick(a[1], b[1])]);
        let filled = self.fill(corners);
        let what = "tiles covered, one over another,";
        spend(&mut self.covered, filled.unwrap_or(LOOSE_BOX), 64 * Tiles::MAX, what)?;
        // Most boxes carry on from the one before, and joining those now spares sorting them.
        if filled.is_none() && !self.boxes.last_mut().is_some_and(|last| join(last, &corners, 0)) {
            self.boxes.push(corners);
        }
        if self.boxes.len() > 4 * MAX_WALLS {
            self.join_boxes();
            spend(&mut self.level.walls.len(), self.boxes.len(), MAX_WALLS, "walls")?;
        }
        Ok(())
    }

    pub(super) fn end_layer(&mut self) -> Result<()> {
        self.join_boxes();
        for [min, max] in std::mem::take(&mut self.boxes) {
            self.add_wall(Called::default(), vec![Outline::Box(min, max)])?;
        }
        Ok(())
    }

    /// Makes the tiles of a box solid and counts them, if it is whole tiles.
    fn fill(&mut self, [min, max]: [Point; 2]) -> Option<usize> {
        let is_whole = |axis: usize| {
            min[axis] < max[axis] && min[axis].fract() == 0.0 && max[axis].fract() == 0.0
        };
        let Level { columns, rows, costs, .. } = &mut self.level;
        (is_whole(0) && is_whole(1)).then(|| {
            let [left, right] = [min[0], max[0]].map(|column| (column as usize).min(*columns));
            let [top, bottom] = [min[1], max[1]].map(|row| (row as usize).min(*rows));
            (top..bottom).for_each(|row| costs[row * *columns..][left..right].fill(SOLID));
            (right - left).max(1) * (bottom - top).max(1)
        })
    }

    /// Makes one box of those that lie in a line, first along rows and then along columns.
    fn join_boxes(&mut self) {
        for (along, across) in [(0, 1), (1, 0)] {
            let key = |[min, max]: &[Point; 2]| [min[across], max[across], min[along]];
            self.boxes.sort_unstable_by(|a, b| {
                let orders = key(a).into_iter().zip(key(b)).map(|(a, b)| a.total_cmp(&b));
                orders.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
            });
            self.boxes.dedup_by(|next, kept| join(kept, next, along));
        }
    }

    pub(super) fn add_wall(&mut self, called: Called<'_>, outlines: Vec<Outline>) -> Result<()> {
        spend(&mut self.level.walls.len(), 1, MAX_WALLS, "walls")?;
        let name = self.label(called);
        self.level.walls.push(LevelWall { name, layer: self.layer.clone(), outlines });
        Ok(())
    }

    pub(super) fn add_place(&mut self, called: Called<'_>, point: Point) -> Result<()> {
        let Some(label) = self.label(called) else { return Ok(()) };
        self.level.places.push((label, point));
        spend(&mut self.level.places.len(), 0, MAX_PARTS, "places")
    }

    fn label(&self, Called { name, class }: Called<'_>) -> Option<Label> {
        let (own, order) = (as_name(name), self.level.places.len() + self.level.walls.len());
        Some(Label { is_class: own.is_none(), text: own.or_else(|| as_name(class))?, order })
    }

    pub(super) fn warn(&mut self, fault: Fault) {
        let warnings = &mut self.level.warnings;
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&fault) {
            warnings.push(fault);
        }
    }

    pub(super) fn finish(mut self, warnings: impl IntoIterator<Item = Fault>) -> Level {
        warnings.into_iter().for_each(|fault| self.warn(fault));
        self.level
    }
}

/// Stretches a box over the next along an axis, if the two make one box.
fn join([min, max]: &mut [Point; 2], [next_min, next_max]: &[Point; 2], along: usize) -> bool {
    let across = 1 - along;
    let is_in_line = min[across] == next_min[across] && max[across] == next_max[across];
    let joins = is_in_line && (min[along]..=max[along]).contains(&next_min[along]);
    if joins {
        max[along] = max[along].max(next_max[along]);
    }
    joins
}

/// What a tile with no shapes of its own blocks: its picture, or its whole cell if that holds the
/// picture, so that a row of small tiles has no gaps. The cell reaches from `[0, 0]` to `cell`.
pub(super) fn footprint([a, b]: [Point; 2], cell: Point) -> Outline {
    let is_inside = |corner: Point| (0..2).all(|axis| (0.0..=cell[axis]).contains(&corner[axis]));
    if is_inside(a) && is_inside(b) { Outline::Box([0.0; 2], cell) } else { Outline::Box(a, b) }
}
