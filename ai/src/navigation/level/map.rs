//! A level as cells, kept in step with its doors and terrain.

use std::sync::Arc;

use super::journal::Moment;
use super::layout::{Area, Layout};
use super::paint::Canvas;
use super::{GridSettings, Level};
use crate::geometry::{Bounds, Shape, WallId};
use crate::navigation::grid::{Cell, Grid};
use crate::{Error, Vec3};

/// A wall no longer than this many metres may be a door. A large grid is prepared with all such
/// walls open, so that opening one later takes none of its speed.
const DOOR: f64 = 6.0;
/// Cells across the blocks in which changes are painted, on the stack.
const BLOCK: u32 = 32;

#[derive(Clone, Debug)]
pub(super) struct Map {
    pub(super) level: Arc<Level>,
    pub(super) layout: Layout,
    /// The moment that the cells show.
    pub(super) moment: Moment,
    pub(super) grid: Grid,
    /// The cost of the ground under each cell, blocked or not. Empty if it is 1 for good.
    ground: Vec<u8>,
}

impl Map {
    pub(super) fn new(level: Level, settings: &GridSettings) -> Result<Self, Error> {
        level.validate()?;
        let layout = Layout::new(&level, settings)?;
        let (all, now) = (layout.all(), Moment::new(&level));
        let mut moment = now.clone();
        for (id, wall) in now.wall_ids().zip(level.walls.list()) {
            let bounds = wall.shapes.iter().map(Shape::bounds).reduce(Bounds::union);
            let small = bounds.is_some_and(|it| it.size().iter().all(|&metres| metres <= DOOR));
            if small && Grid::is_large(all.len()) {
                moment.set_open(id, true)?;
            }
        }
        let mut costs = vec![1; all.len()];
        let mut ground = Vec::new();
        if level.tile_costs.is_some() || !level.terrain.is_empty() {
            Canvas::new(&layout, &level, &all, &mut costs).lay_ground(&moment);
            ground.clone_from(&costs);
        }
        Canvas::new(&layout, &level, &all, &mut costs).raise_walls(&moment);
        let grid = Grid::new(layout.x.count, layout.z.count, settings.neighbours, costs)?;
        let mut map = Self { level: Arc::new(level), layout, moment, grid, ground };
        map.catch_up(&now);
        Ok(map)
    }

    /// Paints again wherever `now` differs from what the cells show. It does not allocate.
    pub(super) fn catch_up(&mut self, now: &Moment) {
        let level = Arc::clone(&self.level);
        let mut changed = false;
        now.wall_ids().for_each(|wall| changed |= self.match_wall(now, wall));
        for (patch, (shape, _)) in level.terrain.iter().enumerate() {
            if self.moment.terrain[patch] != now.terrain[patch] {
                self.moment.terrain[patch] = now.terrain[patch];
                self.repaint(shape, self.layout.cell, now);
                changed = true;
            }
        }
        if changed {
            self.grid.publish();
        }
    }

    /// Paints one wall again if `now` has it otherwise, and says whether the grid must be published.
    pub(super) fn match_wall(&mut self, now: &Moment, wall: WallId) -> bool {
        let changed = self.moment.match_wall(now, wall);
        let reach = f64::from(self.level.clearance) + self.layout.cell;
        if let Some(index) = wall.index().filter(|_| changed) {
            now.walls.list()[index].shapes.iter().for_each(|shape| self.repaint(shape, reach, now));
        }
        changed
    }

    fn repaint(&mut self, shape: &Shape, reach: f64, now: &Moment) {
        let mut costs = [0; (BLOCK * BLOCK) as usize];
        let all = self.layout.all();
        for block in self.layout.around(shape.bounds(), reach).blocks(BLOCK) {
            let costs = &mut costs[..block.len()];
            Canvas::new(&self.layout, &self.level, &block, costs).lay_ground(now);
            if !self.ground.is_empty() {
                block
                    .cells()
                    .zip(&*costs)
                    .for_each(|(at, &cost)| self.ground[all.place(at)] = cost);
            }
            Canvas::new(&self.layout, &self.level, &block, costs).raise_walls(now);
            block.cells().zip(costs).for_each(|(cell, &mut cost)| self.grid.put(cell, cost));
        }
    }

    /// Whether a cell is free at a moment that the cells may not show yet.
    pub(super) fn is_free(&self, cell: Cell, moment: &Moment) -> bool {
        let mut cost = [1];
        Canvas::new(&self.layout, &self.level, &Area::of(cell), &mut cost).raise_walls(moment);
        cost != [0]
    }

    /// The cost of the ground under a cell.
    pub(super) fn ground(&self, cell: Cell) -> u8 {
        self.ground.get(self.layout.all().place(cell)).copied().unwrap_or(1)
    }

    /// The cheapest and the dearest ground that a line crosses. Touching a cell does not count.
    pub(super) fn ground_between(&self, from: Vec3, to: Vec3) -> (u8, u8) {
        if self.ground.is_empty() {
            return (1, 1);
        }
        let Layout { x, z, .. } = &self.layout;
        let scale = |point: Vec3| [x.scale(point.x.into()), z.scale(point.z.into())];
        let (start, end) = (scale(from), scale(to));
        let length = [0, 1].map(|axis| (end[axis] - start[axis]).abs());
        // How far along the line, from 0 to 1, it next crosses an edge of each kind.
        let mut next = [0, 1].map(|axis| {
            let into = start[axis] - libm::floor(start[axis]);
            let edge = if end[axis] > start[axis] { 1.0 - into } else { into };
            if length[axis] > 0.0 { edge / length[axis] } else { f64::INFINITY }
        });
        let sliver = self.level.slack() / from.floor_distance(to);
        let (mut along, mut range) = (0.0, (u8::MAX, 1));
        while along < 1.0 {
            let axis = usize::from(next[1] < next[0]);
            let until = next[axis].min(1.0);
            if until - along > sliver {
                let middle = (along + until) / 2.0;
                let at = |axis: usize| (start[axis] + (end[axis] - start[axis]) * middle) as u32;
                let cost = self.ground(Cell::new(at(0).min(x.count - 1), at(1).min(z.count - 1)));
                range = (range.0.min(cost), range.1.max(cost));
            }
            (along, next[axis]) = (until, next[axis] + 1.0 / length[axis]);
        }
        range
    }
}
