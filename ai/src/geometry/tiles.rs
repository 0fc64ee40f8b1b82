//! The solid cells of a tile map.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::lattice::{Lattice, Run};
use super::{Bounds, Shape, Vec3, WallId, exact};
use crate::Error;

/// A map of square tiles, each solid or not, at one bit a tile. A solid tile is a wall of
/// unlimited height that blocks everything and never opens. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    origin: Vec3,
    size: f32,
    solid: Arc<[u64]>,
    pub(super) lattice: Lattice,
    /// Metres by which rounding to `f32` may have moved a tile's edge.
    pub(super) slack: f64,
}

impl Tiles {
    /// The most tiles that a map may have.
    pub const MAX: usize = 1 << 22;

    /// A map whose north-west corner is at `origin`, with tiles `size` metres wide. `solid` is
    /// asked about each column and row.
    pub fn new(
        origin: impl Into<Vec3>,
        size: f32,
        [columns, rows]: [usize; 2],
        mut solid: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        let origin = origin.into().finite("the map's origin")?;
        let count = columns.saturating_mul(rows);
        if count > Self::MAX {
            return Err(Error::Full { what: "tiles", capacity: Self::MAX });
        }
        if count == 0 {
            return Err(Error::Invalid { what: "a map", must_be: "at least one tile" });
        }
        let reach = origin.x.abs().max(origin.z.abs()) + size * columns.max(rows) as f32;
        if !(size > 0.0 && reach.is_finite()) {
            return Err(Error::Invalid { what: "a tile's size", must_be: "above 0, and finite" });
        }
        let mut bits = vec![0_u64; count.div_ceil(64)];
        for row in 0..rows {
            for column in 0..columns {
                let cell = row * columns + column;
                bits[cell / 64] |= u64::from(solid(column, row)) << (cell % 64);
            }
        }
        let lattice = Lattice::new(origin, size.into(), columns, rows);
        let slack = f64::from(reach) * f64::from(f32::EPSILON);
        Ok(Self { origin, size, solid: bits.into(), lattice, slack })
    }

    /// How many tiles there are from west to east.
    pub fn columns(&self) -> usize {
        self.lattice.columns
    }

    /// How many tiles there are from north to south.
    pub fn rows(&self) -> usize {
        self.lattice.rows
    }

    /// A tile's width, in metres.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// The floor that the map covers.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.corner(0, 0), max: self.corner(self.columns(), self.rows()) }
    }

    /// Whether the tile is on the map and solid.
    #[inline]
    pub fn is_solid(&self, column: usize, row: usize) -> bool {
        column < self.columns() && row < self.rows() && self.bit(row * self.columns() + column)
    }

    /// The floor that one tile covers. Neighbours share their edges exactly.
    #[inline]
    pub fn tile(&self, column: usize, row: usize) -> Bounds {
        Bounds { min: self.corner(column, row), max: self.corner(column + 1, row + 1) }
    }

    /// The solid tiles as few boxes: each row's runs, joined to those above that are as wide. Each
    /// comes with its north-west tile.
    #[doc(hidden)]
    pub fn blocks(&self) -> Vec<(WallId, Bounds)> {
        let starts_run = |column: usize, end: usize, row: usize| {
            !self.is_solid(column.wrapping_sub(1), row)
                && !self.is_solid(end, row)
                && (column..end).all(|column| self.is_solid(column, row))
        };
        let mut blocks = Vec::new();
        for (row, column) in (0..self.rows()).flat_map(|r| (0..self.columns()).map(move |c| (r, c)))
        {
            if !self.is_solid(column, row) || self.is_solid(column.wrapping_sub(1), row) {
                continue;
            }
            let end = column + (column..).take_while(|&at| self.is_solid(at, row)).count();
            if row == 0 || !starts_run(column, end, row - 1) {
                let last = row + (row + 1..).take_while(|&at| starts_run(column, end, at)).count();
                let bounds = self.tile(column, row).union(self.tile(end - 1, last));
                blocks.push((WallId::of_tile(column, row), bounds));
            }
        }
        blocks
    }

    /// Boxes round the tiles that cost more than 1, given the cost of each tile row by row.
    #[doc(hidden)]
    pub fn patches(&self, costs: &[u8]) -> Result<Vec<(Shape, u8)>, Error> {
        let (size, mut patches) = ([self.columns(), self.rows()], Vec::new());
        for cost in BTreeSet::from_iter(costs.iter().copied().filter(|&cost| cost > 1)) {
            let has_it = |column, row| costs[row * size[0] + column] == cost;
            let blocks = Self::new(self.origin, self.size, size, has_it)?.blocks();
            patches.extend(blocks.into_iter().map(|(_, it)| (Shape::of_bounds(it), cost)));
        }
        Ok(patches)
    }

    /// A bit for each tile that is solid, row by row.
    pub(crate) fn bits(&self) -> &[u64] {
        &self.solid
    }

    /// Whether a line touches any solid tile.
    #[inline(never)]
    pub(super) fn any_along(&self, from: Vec3, to: Vec3) -> bool {
        self.lattice
            .walk((from, to), self.slack)
            .any(|run| self.touched(&run, from, to).next().is_some())
    }

    /// The columns of the solid tiles in a run that a line touches.
    #[inline]
    pub(super) fn touched(&self, run: &Run, from: Vec3, to: Vec3) -> impl Iterator<Item = usize> {
        self.solid_in(run.row, run.columns.clone()).filter(move |&column| {
            let tile = self.tile(column, run.row);
            tile.touches(&Bounds::new(from, to)) && exact::line_touches(&tile, from, to)
        })
    }

    /// The solid ones among some columns of a row.
    #[inline]
    pub(super) fn solid_in(
        &self,
        row: usize,
        columns: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        let start = row * self.columns();
        columns.filter(move |column| self.bit(start + column))
    }

    #[inline]
    fn bit(&self, cell: usize) -> bool {
        self.solid[cell / 64] >> (cell % 64) & 1 == 1
    }

    #[inline]
    fn corner(&self, column: usize, row: usize) -> Vec3 {
        let ([x, _, z], size) = (self.origin.to_f64(), f64::from(self.size));
        Vec3::from_f64([x + column as f64 * size, 0.0, z + row as f64 * size])
    }
}
