//! The grid, and what is kept beside its costs to make searches fast.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::direction::{COLUMNS, GENTLE, LEVEL, ROUGH, ROWS};
use super::jumps::{Exits, Jumps};
use super::landmarks::Landmarks;
use super::regions::Regions;
use super::{Cell, Neighbours};
use crate::Error;

/// Below this many cells a search is over before landmarks could repay their making.
const WORTH_LANDMARKS: usize = 1 << 14;

/// Cells, each blocked (0) or with a cost to enter (1 to 255).
///
/// A large grid measures its distances from a few landmarks when it is made, which shortens
/// searches for as long as no cell is cheaper than it was then. So make it with its doors open,
/// and close them with [`edit`](Self::edit).
#[derive(Clone, Debug)]
pub struct Grid {
    columns: usize,
    rows: usize,
    /// Cells from one row to the next. Any past the last column are blocked.
    pub(super) stride: usize,
    neighbours: Neighbours,
    pub(super) costs: Vec<u8>,
    pub(super) exits: Vec<Exits>,
    /// What each direction adds to a cell's index, wrapping.
    pub(super) offsets: [usize; 8],
    pub(super) jumps: Jumps,
    regions: Regions,
    landmarks: Option<Arc<Landmarks>>,
    /// How many cells are cheaper than the landmarks know.
    undercut: usize,
    /// How many cells have each cost.
    tally: [u32; 256],
    pub(super) cheapest: u8,
    pub(super) dearest: u8,
    /// Differs between any two grids that may differ. It never sways a result.
    pub(super) edition: u64,
}

impl Grid {
    /// The most cells that a grid may have.
    pub const MAX_CELLS: usize = 1 << 22;

    /// The grid with these costs, row by row from the north-west.
    pub fn new(
        columns: u32,
        rows: u32,
        neighbours: Neighbours,
        costs: Vec<u8>,
    ) -> Result<Self, Error> {
        let (columns, rows) = (columns as usize, rows as usize);
        let cells = columns.saturating_mul(rows);
        if cells > Self::MAX_CELLS {
            return Err(Error::Full { what: "cells", capacity: Self::MAX_CELLS });
        }
        if cells == 0 || costs.len() != cells {
            let must_be = "one for each cell, of which there is at least one";
            return Err(Error::Invalid { what: "a grid's costs", must_be });
        }
        // Where a row is a round number of bytes, the cells of a column all compete for the same
        // few lines of a processor's cache.
        let stride = if columns >= 256 && columns % 16 == 0 {
            (columns + columns / 64) | 1
        } else {
            columns
        };
        let costs = if stride == columns { costs } else { widened(&costs, columns, stride) };
        let mut grid = Self {
            columns,
            rows,
            stride,
            neighbours,
            exits: vec![Exits::NONE; costs.len()],
            offsets: std::array::from_fn(|way| {
                (ROWS[way] as isize * stride as isize + COLUMNS[way] as isize) as usize
            }),
            jumps: Jumps::new(columns, rows),
            regions: Regions::new(stride, &costs),
            landmarks: None,
            undercut: 0,
            tally: [0; 256],
            cheapest: 1,
            dearest: 1,
            edition: 0,
            costs,
        };
        grid.costs.iter().for_each(|&cost| grid.tally[usize::from(cost)] += 1);
        grid.refresh(0..columns, 0..rows);
        grid.find_leads();
        grid.publish();
        let featureless = grid.tally[usize::from(grid.cheapest)] as usize == cells;
        if Self::is_large(cells) && !featureless {
            grid.prepare();
        }
        // Only now, when the landmarks' scratch is gone.
        grid.regions.make_room();
        Ok(grid)
    }

    pub(in crate::navigation) fn is_large(cells: usize) -> bool {
        cells >= WORTH_LANDMARKS
    }

    /// Measures the landmarks anew, whatever the grid's size. No search needs it to be right, but
    /// it wins back the speed that is lost when a cell becomes cheaper than it first was. It
    /// allocates, takes about as long as making the grid, and counts as an edit.
    pub fn prepare(&mut self) {
        self.landmarks = None;
        self.landmarks = self.regions.in_largest().map(|seed| Arc::new(Landmarks::new(self, seed)));
        self.undercut = 0;
        self.publish();
    }

    /// How many cells there are from west to east.
    pub fn columns(&self) -> u32 {
        self.columns as u32
    }

    /// How many cells there are from north to south.
    pub fn rows(&self) -> u32 {
        self.rows as u32
    }

    /// The cells that a step may lead to.
    pub fn neighbours(&self) -> Neighbours {
        self.neighbours
    }

    /// The cost of entering the cell, or 0 if it is blocked or off the grid.
    #[inline]
    pub fn cost(&self, cell: Cell) -> u8 {
        self.index(cell).map_or(0, |index| self.costs[index])
    }

    /// Whether there is a route between the two. It takes no search.
    pub fn connects(&self, a: Cell, b: Cell) -> bool {
        self.region(a).is_some_and(|region| self.region(b) == Some(region))
    }

    /// Gives cells new costs, with no allocation, which makes any search on the grid stale. After
    /// any cells are blocked or freed, the next search or [`connects`](Self::connects) skims the whole grid.
    pub fn edit(&mut self, changes: &[(Cell, u8)]) -> Result<(), Error> {
        changes.iter().try_for_each(|&(cell, _)| self.index(cell).map(drop))?;
        changes.iter().for_each(|&(cell, cost)| self.put(cell, cost));
        self.publish();
        Ok(())
    }

    /// Changes one cell that is on the grid. Nothing may be asked until `publish` is called.
    pub(in crate::navigation) fn put(&mut self, cell: Cell, cost: u8) {
        let (column, row) = (cell.column as usize, cell.row as usize);
        let index = row * self.stride + column;
        let was = std::mem::replace(&mut self.costs[index], cost);
        if was == cost {
            return;
        }
        self.tally[usize::from(was)] -= 1;
        self.tally[usize::from(cost)] += 1;
        if let Some(landmarks) = &self.landmarks {
            self.undercut += usize::from(landmarks.is_undercut(index, cost));
            self.undercut -= usize::from(landmarks.is_undercut(index, was));
        }
        self.regions.update(index, &self.costs);
        let round = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
        let (columns, rows) = (round(column, self.columns), round(row, self.rows));
        self.refresh(columns.clone(), rows.clone());
        for row in rows {
            columns.clone().for_each(|column| self.mend_leads(row * self.stride + column));
        }
    }

    pub(in crate::navigation) fn publish(&mut self) {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        self.edition = EDITIONS.fetch_add(1, Ordering::Relaxed);
        let mut present = (1..=u8::MAX).filter(|&cost| self.tally[usize::from(cost)] > 0);
        self.cheapest = present.next().unwrap_or(1);
        self.dearest = present.next_back().unwrap_or(self.cheapest);
    }

    /// Works out again all that some cells know of their neighbours.
    fn refresh(&mut self, columns: std::ops::Range<usize>, rows: std::ops::Range<usize>) {
        let diagonals = if self.neighbours == Neighbours::Eight { 0xf } else { 0 };
        for row in rows {
            let line = |row: usize| match row < self.rows {
                true => &self.costs[row * self.stride..][..self.columns],
                false => &[],
            };
            let lines = [line(row.wrapping_sub(1)), line(row), line(row + 1)];
            let slice = |column: usize| lines.map(|line| line.get(column).copied().unwrap_or(0));
            let (mut west, mut here) = (slice(columns.start.wrapping_sub(1)), slice(columns.start));
            for column in columns.clone() {
                let east = slice(column + 1);
                let round =
                    [east[1], here[2], west[1], here[0], east[2], west[2], west[0], east[0]];
                let (free, lie) = survey(round, here[1]);
                let sides = free & 0xf;
                let corners = free >> 4 & sides & (sides >> 1 | sides << 3) & diagonals;
                let moves = if here[1] == 0 { 0 } else { sides | corners << 4 };
                let index = row * self.stride + column;
                let was = self.exits[index];
                let now = was.with(moves, if diagonals == 0 { ROUGH } else { lie });
                self.exits[index] = now;
                self.jumps.update(column, row, was, now);
                (west, here) = (here, east);
            }
        }
    }

    /// Works out every lead, each after the one that it follows from.
    fn find_leads(&mut self) {
        let cells = self.exits.len();
        (0..cells).rev().for_each(|index| _ = [0, 1].map(|way| self.lead(index, way)));
        (0..cells).for_each(|index| _ = [2, 3].map(|way| self.lead(index, way)));
    }

    /// Works out again the leads of a cell that has changed, and of the lines that come to it.
    fn mend_leads(&mut self, index: usize) {
        for way in 0..4 {
            self.lead(index, way);
            let mut at = index.wrapping_sub(self.offsets[way]);
            while at < self.exits.len() && self.lead(at, way) {
                at = at.wrapping_sub(self.offsets[way]);
            }
        }
    }

    #[inline(always)]
    fn lead(&mut self, index: usize, way: usize) -> bool {
        let next = self.exits.get(index.wrapping_add(self.offsets[way]));
        let next = next.copied().unwrap_or(Exits::NONE);
        self.exits[index].lead(way, next)
    }

    pub(in crate::navigation) fn cheapest(&self) -> u8 {
        self.cheapest
    }

    pub(super) fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_deref().filter(|_| self.undercut == 0)
    }

    /// A number that two free cells share exactly when there is a route between them.
    #[inline]
    pub(in crate::navigation) fn region(&self, cell: Cell) -> Option<u32> {
        let index = self.index(cell).ok().filter(|&index| self.costs[index] != 0)?;
        Some(self.regions.of(index))
    }

    #[inline]
    pub(super) fn index(&self, cell: Cell) -> Result<usize, Error> {
        let (column, row) = (cell.column as usize, cell.row as usize);
        if column < self.columns && row < self.rows {
            Ok(row * self.stride + column)
        } else {
            Err(Error::Invalid { what: "a cell", must_be: "on the grid" })
        }
    }

    #[inline]
    pub(super) fn cell(&self, index: usize) -> Cell {
        Cell::new(index as u32 % self.stride as u32, index as u32 / self.stride as u32)
    }
}

/// Which of a cell's neighbours are free, and the lie of the ground. All eight are taken at once.
#[inline]
fn survey(round: [u8; 8], own: u8) -> (u8, usize) {
    const ONES: u64 = u64::MAX / 0xff;
    let costs = u64::from_le_bytes(round);
    let free = ((((costs & (0x7f * ONES)) + 0x7f * ONES) | costs) >> 7) & ONES;
    let lie = if own == 0 || costs == free * u64::from(own) {
        LEVEL
    } else if round.iter().all(|cost| cost.div_ceil(2) <= own) {
        GENTLE
    } else {
        ROUGH
    };
    // The product gathers the low bit of each byte in the top byte.
    ((free.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8, lie)
}

fn widened(costs: &[u8], columns: usize, stride: usize) -> Vec<u8> {
    let mut wide = vec![0; costs.len() / columns * stride];
    for (wide, row) in wide.chunks_mut(stride).zip(costs.chunks(columns)) {
        wide[..columns].copy_from_slice(row);
    }
    wide
}
