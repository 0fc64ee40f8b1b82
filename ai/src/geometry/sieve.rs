//! Settles most short lines against an index's boxes in single precision, four boxes at a time.

use std::hint::select_unpredictable;

use wide::f32x4;

use super::index::Index;
use super::lanes::prefetch;
use super::{Bounds, Sightline, Vec3};

/// How many lines are sifted together.
const SIFTED: usize = 16;

/// The most rows of cells that a line may touch.
const ROWS: usize = 3;

/// The most fours of boxes that are tested in each.
const FOURS: usize = 3;

/// Metres past the furthest box within which lines are still sifted.
const FRINGE: f32 = 64.0;

/// Rounding moves a gap by less than a third of this part of the greatest coordinate.
const DOUBT: f32 = 1e-5;

/// What is the same for all the lines that are tested against one index.
#[derive(Debug)]
pub(super) struct Sieve {
    /// No coordinate of a box is as great as this, or else it is zero.
    extent: f32x4,
    /// A gap that is no further from zero than this tells nothing.
    slack: f32x4,
    /// Of the lattice, each twice over. The first is moved so as to widen a line by the slack.
    origin: f32x4,
    scale: f32x4,
    last: f32x4,
}

impl Sieve {
    /// For the index of these boxes.
    pub(super) fn new<T>(Index { lattice, .. }: &Index<T>, boxes: &[Bounds]) -> Self {
        let sides = boxes.iter().flat_map(|Bounds { min, max }| [min.x, min.z, max.x, max.z]);
        let extent = sides.map(f32::abs).fold(0.0, f32::max) + FRINGE;
        let (slack, [x, z]) = (extent * DOUBT, lattice.origin.map(|at| at as f32));
        let [column, row] = [lattice.columns, lattice.rows].map(|count| (count - 1) as f32);
        Self {
            extent: f32x4::splat(if extent < 1e30 { extent } else { 0.0 }),
            slack: f32x4::splat(slack),
            origin: f32x4::from_array([x + slack, z + slack, x - slack, z - slack]),
            scale: f32x4::splat(lattice.scale as f32),
            last: f32x4::from_array([column, row, column, row]),
        }
    }

    /// The westmost column, northmost row, eastmost column and southmost row that a line may touch.
    #[inline(always)]
    fn cells(&self, from: f32x4, to: f32x4) -> [u32; 4] {
        let cells = (pair(from.fast_min(to), from.fast_max(to)) - self.origin) * self.scale;
        cells
            .fast_min(self.last)
            .fast_max(f32x4::ZERO)
            .fast_trunc_int()
            .to_array()
            .map(i32::cast_unsigned)
    }

    /// Answers the lines that plainly miss every box, or plainly cross one whose item `blocks` them.
    /// Hardly a branch depends on a line, so the CPU works on several at once.
    #[inline(always)]
    pub(super) fn sift<T: Copy>(
        &self,
        index: &Index<T>,
        lines: &mut [Sightline],
        blocks: impl Fn(T) -> bool,
    ) {
        let (entries, mut work) =
            (&index.entries[..], Work { lines: [Tested::default(); SIFTED], fours: [[0; 2]; _] });
        for lines in lines.chunks_mut(SIFTED) {
            let listed = self.list(index, lines, &mut work);
            for &[first, number] in &work.fours[..listed] {
                let four = &entries[first as usize..first as usize + 4];
                let Tested { ruler, least, crossed } = &mut work.lines[number as usize % SIFTED];
                let gaps = ruler.gaps([0, 1, 2, 3].map(|lane| four[lane].sides));
                let sure = gaps.simd_lt(-self.slack).to_bitmask();
                *least = gaps.fast_min(*least);
                *crossed = select_unpredictable(sure == 0, *crossed, first + sure.trailing_zeros());
            }
            for (line, &Tested { least, crossed, .. }) in lines.iter_mut().zip(&work.lines) {
                let is_blocked =
                    least.simd_lt(-self.slack).any() & blocks(entries[crossed as usize].item);
                line.is_blocked =
                    (is_blocked | self.slack.simd_lt(least).all()).then_some(is_blocked);
            }
        }
    }

    /// Lists the boxes that are near each line, and says how many fours they make.
    #[inline(always)]
    fn list<T>(&self, index: &Index<T>, lines: &[Sightline], work: &mut Work) -> usize {
        let (starts, entries, mut listed) = (&index.starts[..], &index.entries[..], 0);
        for (number, (line, tested)) in (0..).zip(lines.iter().zip(&mut work.lines)) {
            let (from, to) = (twice(line.from), twice(line.to));
            let [west, north, east, south] = self.cells(from, to);
            if !from.abs().fast_max(to.abs()).simd_lt(self.extent).all()
                || south - north >= ROWS as u32
            {
                *tested = Tested::default();
                continue;
            }
            let mut list = |row: u32, is_new: bool| {
                let row = row as usize * index.lattice.columns;
                let first = starts[row + west as usize];
                let count = (starts[row + east as usize + 1] - first) * u32::from(is_new);
                if let Some([a, _, b, _, _, c]) = entries.get(first as usize..first as usize + 6) {
                    [a, b, c].into_iter().for_each(prefetch);
                }
                // Any boxes from further on that make up the last four can do no harm.
                let fours: [_; FOURS] = [0, 4, 8].map(|on| [first + on, number]);
                work.fours[listed..listed + FOURS].copy_from_slice(&fours);
                listed += (count as usize).div_ceil(4).min(FOURS);
                count as usize <= 4 * FOURS
            };
            let is_listed = list(north, true)
                & list(south, south != north)
                & (north + 1..south).all(|row| list(row, true));
            let least = f32x4::splat(if is_listed { f32::MAX } else { 0.0 });
            *tested = Tested { ruler: Ruler::new(from, to), least, crossed: 0 };
        }
        listed
    }
}

/// A line, and what its tests have found. By default that is nothing either way.
#[derive(Clone, Copy, Default)]
struct Tested {
    ruler: Ruler,
    /// The least gap in each lane.
    least: f32x4,
    /// The entry of a box that it is sure to cross, if there is one.
    crossed: u32,
}

/// The lines in hand.
struct Work {
    lines: [Tested; SIFTED],
    /// The first of each four entries that are to be tested, and the number of their line.
    fours: [[u32; 2]; ROWS * FOURS * SIFTED],
}

#[inline(always)]
fn twice(at: Vec3) -> f32x4 {
    f32x4::from_array([at.x, at.z, at.x, at.z])
}

/// The first two lanes of each.
#[inline(always)]
fn pair(first: f32x4, second: f32x4) -> f32x4 {
    let ([a, b, ..], [c, d, ..]) = (first.to_array(), second.to_array());
    f32x4::from_array([a, b, c, d])
}

/// A line, as it is tested against four boxes at once. Each pair is an x and a z.
#[derive(Clone, Copy, Default)]
struct Ruler {
    /// Twice its middle, and then its size.
    place: f32x4,
    /// Its direction, whose two parts are at most 1 in all, and then the same without signs.
    way: f32x4,
}

impl Ruler {
    #[inline(always)]
    fn new(from: f32x4, to: f32x4) -> Self {
        let (step, size) = (to - from, (to - from).abs());
        let [width, depth, ..] = size.to_array();
        let way = step / f32x4::splat(width + depth + f32::MIN_POSITIVE);
        Self { place: pair(from + to, size), way: pair(way, way.abs()) }
    }

    /// The widest of each box's gaps from the line: along x, along z and across it. One that is
    /// below zero is an overlap.
    #[inline(always)]
    fn gaps(&self, boxes: [[f32; 4]; 4]) -> f32x4 {
        let [place, way] = [self.place, self.way].map(|it| it.to_array().map(f32x4::splat));
        let [west, north, east, south] = f32x4::transpose(boxes.map(f32x4::from_array));
        // East and south are negated, so these are the offsets doubled and the sizes negated.
        let (x, z) = (west - east - place[0], north - south - place[1]);
        let (width, depth) = (west + east, north + south);
        let across = (x * way[1] - z * way[0]).abs() + width * way[3] + depth * way[2];
        across.fast_max(x.abs() + width - place[2]).fast_max(z.abs() + depth - place[3])
    }
}
