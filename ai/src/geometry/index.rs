//! A fixed grid of boxes, to find those near a point or a line.

use std::ops::Range;

use wide::f32x4;

use super::lanes::{LANES, any_passing, prefetch};
use super::lattice::Lattice;
use super::{Bounds, Vec3, exact};

/// Each box is filed, with its item, in every cell that it touches.
#[derive(Debug)]
pub(crate) struct Index<T> {
    pub(super) lattice: Lattice,
    /// Where each cell's entries start, in reading order, so that a run of cells is one slice.
    pub(super) starts: Vec<u32>,
    /// The last [`LANES`] are of no box.
    pub(super) entries: Vec<IndexedBox<T>>,
}

/// A box and its item, side by side so that one fetch from memory brings both.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct IndexedBox<T> {
    /// West, north, and then east and south negated, so that one comparison tests all four.
    pub(super) sides: [f32; 4],
    pub(super) item: T,
}

impl<T: Copy + Default> Index<T> {
    /// Indexes boxes, each with the item that `item` makes of its number.
    pub(crate) fn new(boxes: &[Bounds], item: impl Fn(usize) -> T) -> Self {
        let lattice = fit(boxes);
        let cells = |bounds| {
            let (columns, rows) = lattice.cover(bounds, 0.0);
            rows.flat_map(move |row| columns.clone().map(move |at| row * lattice.columns + at))
        };
        let mut filed = Vec::new();
        for (number, bounds) in boxes.iter().enumerate() {
            filed.extend(cells(bounds).map(|cell| (cell, number)));
        }
        filed.sort_unstable();
        let starts = (0..=lattice.columns * lattice.rows)
            .map(|cell| filed.partition_point(|&(other, _)| other < cell) as u32);
        let entries = filed.iter().map(|&(_, number)| {
            let Bounds { min, max } = boxes[number];
            IndexedBox { sides: [min.x, min.z, -max.x, -max.z], item: item(number) }
        });
        let entries = entries.chain([IndexedBox::default(); LANES]).collect();
        Self { lattice, starts: starts.collect(), entries }
    }

    /// Asks the cache for the first boxes of a row from a column on.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize, column: usize) {
        let start = self.starts[row * self.lattice.columns + column] as usize;
        self.entries[start..start + LANES].iter().step_by(2).for_each(prefetch);
    }

    /// Offers `visit` the boxes in some cells of a row that touch `area`, until it answers true.
    /// A box comes once for each such cell.
    #[inline(always)]
    pub(super) fn any(
        &self,
        row: usize,
        columns: Range<usize>,
        area: &Bounds,
        mut visit: impl FnMut(Bounds, &T) -> bool,
    ) -> bool {
        let start = |column| self.starts[row * self.lattice.columns + column];
        let limits = f32x4::from_array([area.max.x, area.max.z, -area.min.x, -area.min.z]);
        let touching = |at: usize| {
            let four = |entries: &[IndexedBox<T>]| {
                let within = |lane: usize| f32x4::from_array(entries[lane].sides).simd_le(limits);
                let [a, b, c, d] = f32x4::transpose([within(0), within(1), within(2), within(3)]);
                (a & b & c & d).to_bitmask()
            };
            let (low, high) = self.entries[at..at + LANES].split_at(4);
            four(low) | four(high) << 4
        };
        any_passing(start(columns.start)..start(columns.end), touching, |at| {
            let IndexedBox { sides: [west, north, east, south], ref item } = self.entries[at];
            visit(Bounds { min: Vec3::xz(west, north), max: Vec3::xz(-east, -south) }, item)
        })
    }

    /// Offers `visit` the boxes that hold a point, until it answers true.
    #[inline]
    pub(crate) fn any_at(&self, point: Vec3, mut visit: impl FnMut(T) -> bool) -> bool {
        let area = Bounds { min: point, max: point };
        let (columns, rows) = self.lattice.cover(&area, 0.0);
        self.any(rows.start, columns, &area, |_, &item| visit(item))
    }

    /// Offers `visit` the boxes that a line touches, perhaps more than once, until it answers true.
    pub(super) fn any_along(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(T) -> bool) -> bool {
        let span = Bounds::new(from, to);
        self.lattice.walk((from, to), 0.0).any(|run| {
            self.any(run.row, run.columns, &span, |bounds, &item| {
                exact::line_touches(&bounds, from, to) && visit(item)
            })
        })
    }

    /// Visits each box that touches `area`, once.
    pub(crate) fn touching(&self, area: &Bounds, mut visit: impl FnMut(T)) {
        let (columns, rows) = self.lattice.cover(area, 0.0);
        for row in rows.clone() {
            for column in columns.clone() {
                self.any(row, column..column + 1, area, |bounds, &item| {
                    let (own_columns, own_rows) = self.lattice.cover(&bounds, 0.0);
                    if column == own_columns.start.max(columns.start)
                        && row == own_rows.start.max(rows.start)
                    {
                        visit(item);
                    }
                    false
                });
            }
        }
    }
}

/// About two boxes a cell, and fewer if long boxes would be filed too many times.
fn fit(boxes: &[Bounds]) -> Lattice {
    let area = crowded_part(boxes);
    let ([width, depth], wanted) = (area.size(), boxes.len() as f64 / 2.0 + 1.0);
    let mut cell = (width * depth / wanted).sqrt().max(width.max(depth) / wanted).max(0.25);
    loop {
        let count = |length: f64| (length / cell) as usize + 1;
        let lattice = Lattice::new(area.min, cell, count(width), count(depth));
        let filings = boxes.iter().map(|bounds| {
            let (columns, rows) = lattice.cover(bounds, 0.0);
            (columns.len() * rows.len()) as u64
        });
        if filings.sum::<u64>() <= 16 * boxes.len() as u64 {
            return lattice;
        }
        cell *= 2.0;
    }
}

/// Where the boxes are, but for a few strays that would stretch the cells.
fn crowded_part(boxes: &[Bounds]) -> Bounds {
    let edge = |side: fn(&Bounds) -> f32| {
        let mut sides: Vec<f32> = boxes.iter().map(side).collect();
        if sides.is_empty() {
            return 0.0;
        }
        *sides.select_nth_unstable_by(boxes.len() / 512, f32::total_cmp).1
    };
    let min = [edge(|bounds| bounds.min.x), edge(|bounds| bounds.min.z)];
    Bounds::new(min, [-edge(|bounds| -bounds.max.x), -edge(|bounds| -bounds.max.z)])
}
