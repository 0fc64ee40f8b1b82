//! Turns walls and terrain into the costs of cells.

use super::Level;
use super::journal::Moment;
use super::layout::{Area, Axis, Layout};
use crate::Vec3;
use crate::geometry::{Bounds, Shape};
use crate::navigation::grid::Cell;
use crate::navigation::route::between;

/// The costs of a block of cells, as they are worked out.
pub(super) struct Canvas<'a> {
    layout: &'a Layout,
    level: &'a Level,
    area: &'a Area,
    costs: &'a mut [u8],
    keep: f64,
    slack: f64,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        level: &'a Level,
        area: &'a Area,
        costs: &'a mut [u8],
    ) -> Self {
        let slack = level.slack().min(layout.cell / 16.0);
        Self { layout, level, area, costs, keep: level.keep(), slack }
    }

    /// Gives each cell the cost of the ground under its centre.
    pub(super) fn lay_ground(&mut self, moment: &Moment) {
        self.costs.fill(1);
        if let (Some(costs), Some(tiles)) = (&self.level.tile_costs, self.level.walls.tiles()) {
            let (map, size) = (tiles.bounds(), tiles.size());
            let x = Axis::new(map.min.x, size, tiles.columns() as u32);
            let z = Axis::new(map.min.z, size, tiles.rows() as u32);
            for cell in self.layout.around(map, 0.0).within(self.area).cells() {
                let column = x.holding(self.layout.x.centre(cell.column)) as usize;
                let row = z.holding(self.layout.z.centre(cell.row)) as usize;
                self.set(cell, costs[row * tiles.columns() + column].max(1));
            }
        }
        for ((shape, _), &cost) in self.level.terrain.iter().zip(&moment.terrain) {
            self.fill(shape, cost);
        }
    }

    /// Blocks the cells that a wall overlaps, and those whose centres lack clearance.
    pub(super) fn raise_walls(&mut self, moment: &Moment) {
        let Area { columns, rows } = self.area;
        let inner = self.layout.around(self.level.floor, self.slack - self.level.clearance as f64);
        let inner = inner.within(self.area);
        if inner.len() < self.area.len() {
            let outside = |cell: &Cell| {
                !inner.columns.contains(&cell.column) || !inner.rows.contains(&cell.row)
            };
            self.area.cells().filter(outside).for_each(|cell| self.set(cell, 0));
        }
        if inner.len() == 0 {
            return;
        }
        let first = self.layout.centre(Cell::new(columns.start, rows.start));
        let last = self.layout.centre(Cell::new(columns.end - 1, rows.end - 1));
        let near = Bounds::new(first, last).grown(self.level.clearance + self.layout.cell as f32);
        moment.walls.visit_near(near, |wall, shape| {
            if moment.blocks(wall) && shape.is_rect() {
                self.block_box(shape);
            } else if moment.blocks(wall) {
                self.fill(shape, 0);
                shape.edges().for_each(|(from, to)| self.block_edge(shape, from, to));
            }
            if self.level.is_tight && moment.blocks(wall) {
                shape.outline().iter().for_each(|&corner| self.block_round(corner));
            }
        });
    }

    #[inline]
    fn set(&mut self, cell: Cell, cost: u8) {
        self.costs[self.area.place(cell)] = cost;
    }

    /// How far a cell's inside reaches from its centre, toward the low and high ends of an axis
    /// along which a wall is `thickness` metres. A wall too thin to have an inside of its own
    /// could hide between two cells, so each cell then owns its low edge.
    #[inline]
    fn inside(&self, thickness: f64) -> [f64; 2] {
        let half = self.layout.cell / 2.0;
        let low = if thickness <= 2.0 * self.slack { self.slack } else { -self.slack };
        [half + low, half - self.slack]
    }

    fn block_box(&mut self, shape: &Shape) {
        let (bounds, Layout { x, z, .. }) = (shape.bounds(), self.layout);
        let ([west, east], [north, south]) = bounds.size().map(|size| self.inside(size)).into();
        let (min, max) = (bounds.min.to_f64(), bounds.max.to_f64());
        let columns = x.centred(min[0] - east, max[0] + west);
        let overlapped = Area { columns, rows: z.centred(min[2] - south, max[2] + north) };
        overlapped.within(self.area).cells().for_each(|cell| self.set(cell, 0));
        if self.keep > east {
            for cell in self.layout.around(bounds, self.keep).within(self.area).cells() {
                let free = self.costs[self.area.place(cell)] != 0;
                if free && shape.distance(self.layout.centre(cell)) < self.keep {
                    self.set(cell, 0);
                }
            }
        }
    }

    /// A step between two centres that both clear a corner may not. It blocks the nearer of them.
    fn block_round(&mut self, corner: Vec3) {
        let (Layout { x, z, cell }, [east, _, south]) = (self.layout, corner.to_f64());
        let span = |axis: &Axis, at: f64, reach: f64| axis.centred(at - reach, at + reach);
        let (long, short) = (self.keep, cell / 2.0 + self.slack);
        for [across, down] in [[long, short], [short, long]] {
            let arm = Area { columns: span(x, east, across), rows: span(z, south, down) };
            arm.within(self.area).cells().for_each(|cell| self.set(cell, 0));
        }
    }

    fn block_edge(&mut self, shape: &Shape, from: Vec3, to: Vec3) {
        // Where an outline doubles back on itself, it has no inside on either hand. Nor has it
        // where it crosses itself, but that is at one point alone.
        let aside = from.heading_to(to).map_or(Vec3::ZERO, |way| way.turned(90.0) * 1e-3);
        let is_bare = |part: f64| {
            let point = between(from, to, part);
            !shape.contains(point + aside) && !shape.contains(point - aside)
        };
        let is_spike = is_bare(0.5) && (is_bare(0.45) || is_bare(0.55));
        let size = if is_spike { Bounds::new(from, to) } else { shape.bounds() }.size();
        let ([west, east], [north, south]) = size.map(|size| self.inside(size)).into();
        let reach = self.keep.max(self.layout.cell);
        for row in self.layout.around(Bounds::new(from, to), reach).within(self.area).rows {
            let z = self.layout.z.centre(row);
            let Some((low, high)) = span(from, to, z - reach, z + reach) else { continue };
            let columns = self.layout.x.centred(low - reach, high + reach);
            for cell in (Area { columns, rows: row..row + 1 }).within(self.area).cells() {
                let (x, centre) = (self.layout.x.centre(cell.column), self.layout.centre(cell));
                let crosses = span(from, to, z - north, z + south)
                    .is_some_and(|(low, high)| low <= x + east && x - west <= high);
                let spot = Shape::of_bounds(Bounds::new(centre, centre));
                if crosses || spot.segment_distance(from, to) < self.keep {
                    self.set(cell, 0);
                }
            }
        }
    }

    /// Sets the cells whose centres the shape holds.
    fn fill(&mut self, shape: &Shape, cost: u8) {
        let covered = self.layout.around(shape.bounds(), self.slack).within(self.area);
        for row in covered.rows {
            let (z, mut known) = (self.layout.z.centre(row), (f64::NEG_INFINITY, true));
            for column in covered.columns.clone() {
                let (cell, x) = (Cell::new(column, row), self.layout.x.centre(column));
                // The answer for one centre stands until the row next meets the outline.
                if !shape.is_rect() && x >= known.0 {
                    let edges = shape.edges();
                    let met = edges.filter_map(|(a, b)| span(a, b, z - self.slack, z + self.slack));
                    let ahead = met.filter(|&(_, high)| high >= x - self.slack);
                    let next = ahead.fold(f64::INFINITY, |next, (low, _)| next.min(low));
                    known = (next - self.slack, shape.contains(self.layout.centre(cell)));
                }
                if known.1 {
                    self.set(cell, cost);
                }
            }
        }
    }
}

/// The least and greatest x of the part of a line that is between two values of z.
fn span(from: Vec3, to: Vec3, north: f64, south: f64) -> Option<(f64, f64)> {
    let (from, to) = if from.z <= to.z { (from, to) } else { (to, from) };
    let ([x0, _, z0], [x1, _, z1]) = (from.to_f64(), to.to_f64());
    if z1 < north || south < z0 {
        return None;
    }
    let at = |z: f64| x0 + (x1 - x0) * ((z - z0) / (z1 - z0));
    let (a, b) = (if z0 < north { at(north) } else { x0 }, if south < z1 { at(south) } else { x1 });
    Some((a.min(b), a.max(b)))
}
