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
    starts: Vec<u32>,
    entries: Vec<IndexedBox<T>>,
}

/// A box and its item, side by side so that one fetch from memory brings both.
#[derive(Clone, Copy, Debug, Default)]
struct IndexedBox<T> {
    /// West, north, and then east and south negated, so that one comparison tests all four.
    sides: [f32; 4],
    item: T,
}

/// Two short runs of entries that hold all the boxes near a line: where each starts, and a bit for each entry.
pub(super) type Runs = [(u32, u32); 2];

/// What single precision can tell of a line and some boxes.
pub(super) struct Sifted<T> {
    /// Whether it may touch any.
    pub(super) may_touch: bool,
    /// Whether it is sure to touch the box of `item`.
    pub(super) touches: bool,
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

    /// The entries near a line, if they are few. It asks the cache for them.
    #[inline(always)]
    pub(super) fn runs(&self, span: &Bounds) -> Option<Runs> {
        let (columns, rows) = self.lattice.cover(span, 0.0);
        let run = |row: usize| {
            self.prefetch(row, columns.start);
            let start = |column| self.starts[row * self.lattice.columns + column];
            (start(columns.start), start(columns.end) - start(columns.start))
        };
        let runs @ [(_, first), (_, last)] = [run(rows.start), run(rows.end - 1)];
        let bits = |(start, count): (u32, u32)| (start, (1 << count) - 1);
        (rows.len() <= 2 && first.max(last) as usize <= LANES).then(|| runs.map(bits))
    }

    /// Tests a line against its runs, with no branch, so that the CPU can work on several at once.
    #[inline(always)]
    pub(super) fn sift(&self, from: Vec3, to: Vec3, runs: Runs) -> Sifted<T> {
        let (all, Bounds { min, max }) = (f32x4::splat, Bounds::new(from, to));
        let (dx, dz) = (to.x - from.x, to.z - from.z);
        // A corner that is all but on the line lies between its ends, so this outweighs any rounding.
        let slack = all((dx * dz).abs() * 1e-5 + f32::MIN_POSITIVE);
        let four = |entries: &[IndexedBox<T>]| {
            let sides = |lane: usize| f32x4::from_array(entries[lane].sides);
            let [west, north, east, south] =
                f32x4::transpose([sides(0), sides(1), sides(2), sides(3)]);
            let is_near = (west.simd_le(all(max.x)) & north.simd_le(all(max.z)))
                & (east.simd_le(all(-min.x)) & south.simd_le(all(-min.z)));
            let (a, b) = ((north - all(from.z)) * all(dx), (south + all(from.z)) * all(-dx));
            let (c, d) = ((west - all(from.x)) * all(dz), (east + all(from.x)) * all(-dz));
            // How far all four corners lie to one side. What overflows into NaN is left unsure.
            let gap = (a.fast_min(b) - c.fast_max(d)).fast_max(c.fast_min(d) - a.fast_max(b));
            let near = is_near.to_bitmask();
            (near & !slack.simd_lt(gap).to_bitmask())
                | (near & gap.simd_lt(-slack).to_bitmask()) << 16
        };
        let (mut bits, mut shift) = (0, 0);
        for (start, counted) in runs {
            let (low, high) = self.entries[start as usize..][..LANES].split_at(4);
            bits |= ((four(low) | four(high) << 4) & (counted << 16 | counted)) << shift;
            shift += LANES;
        }
        let lane = (bits >> 16).trailing_zeros() as usize % (2 * LANES);
        let item = self.entries[runs[lane / LANES].0 as usize + lane % LANES].item;
        Sifted { may_touch: bits != 0, touches: bits >> 16 != 0, item }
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
