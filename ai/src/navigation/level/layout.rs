//! Where a grid's cells lie on the floor.

use std::ops::Range;

use serde::Serialize;

use super::{Level, validate_floor};
use crate::geometry::Bounds;
use crate::navigation::grid::{Cell, Grid, Neighbours};
use crate::navigation::route::rounding;
use crate::{Error, Vec3};

/// How a [`GridNavigator`](super::GridNavigator) divides the floor and shapes its routes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GridSettings {
    /// Metres across a cell (1). Halving it finds narrower gaps, for four times the memory.
    pub cell: f32,
    /// The cells that a step may lead to (eight).
    pub neighbours: Neighbours,
    /// Whether corners are taken out of routes wherever that is safe and no dearer (yes).
    pub smooth: bool,
}

impl Default for GridSettings {
    fn default() -> Self {
        Self { cell: 1.0, neighbours: Neighbours::Eight, smooth: true }
    }
}

impl GridSettings {
    /// Sets [`cell`](Self::cell).
    #[must_use]
    pub fn with_cell(self, cell: f32) -> Self {
        Self { cell, ..self }
    }

    /// Sets [`neighbours`](Self::neighbours).
    #[must_use]
    pub fn with_neighbours(self, neighbours: Neighbours) -> Self {
        Self { neighbours, ..self }
    }

    /// Sets [`smooth`](Self::smooth).
    #[must_use]
    pub fn with_smoothing(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    /// The columns and rows that cover a floor, or why no grid can.
    #[doc(hidden)]
    pub fn size(&self, floor: Bounds) -> Result<[u32; 2], Error> {
        validate_floor(floor)?;
        if !(self.cell.is_finite() && self.cell > 0.0) {
            return Err(Error::Invalid { what: "the cell's size", must_be: "above 0, and finite" });
        }
        let slack = rounding(floor.min).max(rounding(floor.max)) * 2.0;
        let cells = |metres: f64| libm::ceil((metres - slack) / f64::from(self.cell)).max(1.0);
        let [columns, rows] = floor.size().map(cells);
        if columns * rows > Grid::MAX_CELLS as f64 {
            return Err(Error::Full { what: "cells", capacity: Grid::MAX_CELLS });
        }
        Ok([columns as u32, rows as u32])
    }
}

/// The cells along one side of the floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    origin: f64,
    size: f64,
    pub(super) count: u32,
}

impl Axis {
    pub(super) fn new(origin: f32, size: f32, count: u32) -> Self {
        Self { origin: origin.into(), size: size.into(), count }
    }

    /// Cells from the origin, with the fraction.
    #[inline]
    pub(super) fn scale(&self, metres: f64) -> f64 {
        (metres - self.origin) / self.size
    }

    /// The cell that holds a coordinate, or the nearest.
    #[inline]
    pub(super) fn holding(&self, metres: f64) -> u32 {
        (self.scale(metres) as u32).min(self.count - 1)
    }

    #[inline]
    pub(super) fn centre(&self, cell: u32) -> f64 {
        self.origin + (f64::from(cell) + 0.5) * self.size
    }

    /// The cells whose centres are from `low` to `high`.
    #[inline]
    pub(super) fn centred(&self, low: f64, high: f64) -> Range<u32> {
        let (low, high) = (self.scale(low) - 0.5, self.scale(high) + 0.5);
        let first = (low as u32).saturating_add(u32::from(f64::from(low as u32) < low));
        first.min(self.count)..(high as u32).max(first).min(self.count)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) x: Axis,
    pub(super) z: Axis,
    /// Metres across a cell.
    pub(super) cell: f64,
}

/// A block of cells.
#[derive(Clone, Debug)]
pub(super) struct Area {
    pub(super) columns: Range<u32>,
    pub(super) rows: Range<u32>,
}

impl Layout {
    pub(super) fn new(level: &Level, settings: &GridSettings) -> Result<Self, Error> {
        let is_wide = level.is_tight && level.clearance > settings.cell / 2.0;
        let wide = is_wide.then(|| Self::for_wide_body(level.floor, settings, level.clearance));
        wide.flatten().map_or_else(|| Self::over(level.floor, settings), Ok)
    }

    /// A body that is wider than a cell fits a gap two cells wide only along the line between
    /// them. So its cells have their centres on the corners of the level's own, and are smaller
    /// where the level is small enough to afford it.
    fn for_wide_body(floor: Bounds, settings: &GridSettings, radius: f32) -> Option<Self> {
        const MOST_REFINED: f64 = (1 << 20) as f64;
        let [width, depth] = floor.size();
        let can_afford = |cell: f32| width * depth <= MOST_REFINED * f64::from(cell * cell);
        let mut cell = settings.cell;
        while cell > radius / 2.0 && can_afford(cell / 2.0) {
            cell /= 2.0;
        }
        // With the level's own cells, the narrowest gap that it fits may have a middle one.
        let across = libm::ceilf(2.0 * radius / cell - 1e-3);
        if cell == settings.cell && across % 2.0 == 1.0 {
            return None;
        }
        Self::over(floor.grown(-cell / 2.0), &settings.with_cell(cell)).ok()
    }

    fn over(floor: Bounds, settings: &GridSettings) -> Result<Self, Error> {
        let ([columns, rows], cell) = (settings.size(floor)?, settings.cell);
        let (x, z) = (Axis::new(floor.min.x, cell, columns), Axis::new(floor.min.z, cell, rows));
        Ok(Self { x, z, cell: cell.into() })
    }

    pub(super) fn all(&self) -> Area {
        Area { columns: 0..self.x.count, rows: 0..self.z.count }
    }

    #[inline]
    pub(super) fn holding(&self, point: Vec3) -> Cell {
        Cell::new(self.x.holding(point.x.into()), self.z.holding(point.z.into()))
    }

    #[inline]
    pub(super) fn centre(&self, cell: Cell) -> Vec3 {
        Vec3::from_f64([self.x.centre(cell.column), 0.0, self.z.centre(cell.row)])
    }

    /// The cells whose centres are within `margin` of a box, along each axis.
    #[inline]
    pub(super) fn around(&self, Bounds { min, max }: Bounds, margin: f64) -> Area {
        let (min, max) = (min.to_f64(), max.to_f64());
        let columns = self.x.centred(min[0] - margin, max[0] + margin);
        Area { columns, rows: self.z.centred(min[2] - margin, max[2] + margin) }
    }
}

impl Area {
    pub(super) fn of(Cell { column, row }: Cell) -> Self {
        Self { columns: column..column + 1, rows: row..row + 1 }
    }

    pub(super) fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// Its cells, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Self { columns, rows } = self.clone();
        rows.flat_map(move |row| columns.clone().map(move |column| Cell::new(column, row)))
    }

    /// A cell's place among [`cells`](Self::cells).
    #[inline]
    pub(super) fn place(&self, Cell { column, row }: Cell) -> usize {
        (row - self.rows.start) as usize * self.columns.len()
            + (column - self.columns.start) as usize
    }

    /// The cells that are in both.
    #[inline]
    pub(super) fn within(&self, other: &Self) -> Self {
        let both = |a: &Range<u32>, b: &Range<u32>| a.start.max(b.start)..a.end.min(b.end);
        Self { columns: both(&self.columns, &other.columns), rows: both(&self.rows, &other.rows) }
    }

    /// Parts that together are the area, none more than `side` cells across.
    pub(super) fn blocks(&self, side: u32) -> impl Iterator<Item = Self> + use<> {
        let split = move |all: Range<u32>| {
            all.clone().step_by(side as usize).map(move |first| first..all.end.min(first + side))
        };
        let Self { columns, rows } = self.clone();
        split(rows).flat_map(move |rows| {
            split(columns.clone()).map(move |columns| Self { columns, rows: rows.clone() })
        })
    }
}
