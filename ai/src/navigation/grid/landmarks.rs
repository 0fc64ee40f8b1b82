//! Lower bounds on the cost between any two cells, from their distances to a few landmarks.
//!
//! Going from A to B can't cost less than the difference between their distances to a landmark.
//! That holds both ways round only where a step costs the same in both directions, and ours costs
//! what it enters. So distances are measured with each step charged half to each of its cells. A
//! route's true cost is at least that, plus half its last cell's cost, less half its first's.

use wide::{i16x8, u16x8};

use super::bits::ones;
use super::direction::ONWARD;
use super::{Cell, DIAGONAL, Grid, Neighbours, STRAIGHT};
use crate::geometry::lanes::prefetch;

const COUNT: usize = 7;
const FRONTS: usize = 4;

/// What is known of one cell: its distance to each landmark, and then its cost when they were
/// measured. It fills one vector register and never straddles a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct Record([u16; COUNT + 1]);

#[derive(Debug)]
pub(super) struct Landmarks {
    records: Vec<Record>,
    /// The cost that one of a record's distance stands for.
    unit: u64,
}

/// Distances are measured in eighths of the search's units, to fit `u32`. Each is rounded down.
const COARSE: u64 = 8;
const HALF: u32 = (STRAIGHT / 2 / COARSE) as u32;
const DIAGONAL_EXTRA: u32 = ((DIAGONAL - STRAIGHT) / COARSE) as u32;
/// No step is shorter than a bucket, so the cells of one can be settled in any order.
const BUCKET: u32 = 1024;
const BUCKETS: usize = 1024;
/// A cap on distances, which leaves room to add a step to any that is below it.
const UNREACHED: u32 = u32::MAX - BUCKET * BUCKETS as u32;

impl Landmarks {
    /// Spreads landmarks over the region of `seed`, each as far as can be from those before it. On
    /// open ground that would put them amid the routes, where they tell little, so the last are fronts.
    pub(super) fn new(grid: &Grid, seed: usize) -> Self {
        let blank = |&cost: &u8| Record([0, 0, 0, 0, 0, 0, 0, cost.into()]);
        let mut records: Vec<Record> = grid.costs.iter().map(blank).collect();
        let (mut flood, mut landmark, mut shift) = (Flood::new(grid), seed, 0);
        let mut is_open = false;
        for lane in 0..COUNT {
            let sources = match lane.checked_sub(COUNT - FRONTS).filter(|_| is_open) {
                Some(which) => front(grid, which),
                None => vec![(0, landmark)],
            };
            let farthest = flood.measure(grid, &sources);
            if lane == 0 {
                is_open = is_open_ground(grid, farthest);
                // Later landmarks may see farther. Capping their distances only weakens a bound.
                shift = (u64::from(farthest) * 3 / 2).max(1 << 15).ilog2() - 15;
            }
            let mut loneliest = 0;
            for (index, (record, cell)) in records.iter_mut().zip(&mut flood.cells).enumerate() {
                let distance = std::mem::replace(&mut cell.distance, UNREACHED);
                record.0[lane] = (distance >> shift).min(0xffff) as u16;
                cell.nearest = cell.nearest.min(record.0[lane]);
                if cell.nearest > loneliest && distance != UNREACHED {
                    (loneliest, landmark) = (cell.nearest, index);
                }
            }
        }
        Self { records, unit: COARSE << shift }
    }

    /// Whether a cell of this cost could make a route cheaper than the bounds allow.
    pub(super) fn is_undercut(&self, index: usize, cost: u8) -> bool {
        let measured = self.records[index].0[COUNT];
        cost != 0 && (measured == 0 || u16::from(cost) < measured)
    }

    pub(super) fn toward(&self, goal: usize) -> Bound<'_> {
        let Record(goal) = self.records[goal];
        // Rounding may have stretched a difference by one unit.
        let (mut low, mut high) =
            (goal.map(|it| it.saturating_sub(1)), goal.map(|it| it.saturating_add(1)));
        (low[COUNT], high[COUNT]) = (0, u16::MAX);
        let (low, high, last) = (low.into(), high.into(), half_step(goal[COUNT]));
        Bound { records: &self.records, unit: self.unit, low, high, last }
    }
}

/// Whether the farthest cell from a corner is about as far as the opposite corner is on bare ground.
fn is_open_ground(grid: &Grid, farthest: u32) -> bool {
    let [columns, rows] = [grid.columns(), grid.rows()].map(|cells| u64::from(cells - 1));
    let bare = columns.max(rows) * STRAIGHT + columns.min(rows) * (DIAGONAL - STRAIGHT);
    let hundredths = 100 * u64::from(farthest) * COARSE / (bare * u64::from(grid.cheapest)).max(1);
    grid.neighbours() == Neighbours::Eight && (95..=115).contains(&hundredths)
}

/// A landmark far off the grid, as the distances at which it reaches the west or the north side,
/// least first. Any distances would give true bounds. These cross the grid a little off a diagonal,
/// where scattered obstacles lengthen routes most and corners help least.
fn front(grid: &Grid, which: usize) -> Vec<(u32, usize)> {
    let (is_west, is_reversed) = (which < 2, which % 2 == 1);
    let (columns, rows) = (grid.columns(), grid.rows());
    let (length, depth) = if is_west { (rows, columns) } else { (columns, rows) };
    let source = |along: u32| {
        let line = if is_reversed { length - 1 - along } else { along };
        let cell = |deep| if is_west { Cell::new(deep, line) } else { Cell::new(line, deep) };
        let deep = (0..depth).find(|&deep| grid.cost(cell(deep)) != 0)?;
        let tenths = u64::from(6 * along + 9 * deep) * u64::from(grid.cheapest);
        let distance = u32::try_from(tenths * STRAIGHT / COARSE / 10).ok()?;
        Some((distance, grid.index(cell(deep)).ok()?))
    };
    let mut sources: Vec<_> = (0..length).filter_map(source).collect();
    sources.sort_unstable();
    sources
}

/// The landmarks as they bear on one goal. With none, every bound is 0.
#[derive(Default)]
pub(super) struct Bound<'a> {
    records: &'a [Record],
    unit: u64,
    /// A cell whose distances lie between these may be at the goal, for all that they show.
    low: u16x8,
    high: u16x8,
    last: u64,
}

impl Bound<'_> {
    /// A cost that no route from the cell to the goal is below.
    #[inline(always)]
    pub(super) fn at(&self, index: usize) -> u64 {
        let Some(Record(record)) = self.records.get(index) else { return 0 };
        let here = u16x8::from(*record);
        let outside = here.saturating_sub(self.high) | self.low.saturating_sub(here);
        // Not every processor can find the greatest of unsigned lanes.
        let signed: i16x8 = bytemuck::cast(outside ^ u16x8::splat(0x8000));
        let farthest = signed.reduce_max().cast_unsigned() ^ 0x8000;
        (u64::from(farthest) * self.unit + self.last).saturating_sub(half_step(record[COUNT]))
    }

    /// Asks the cache for what [`at`](Self::at) will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        self.records.get(index).into_iter().for_each(prefetch);
    }
}

fn half_step(cost: u16) -> u64 {
    u64::from(cost) * (STRAIGHT / 2)
}

/// Dijkstra's search from some cells to all, with what it needs of each cell in one place.
struct Flood {
    cells: Vec<Flooded>,
    offsets: [usize; 8],
    /// A distance and `cell << 4 | direction of arrival`, which is 8 for a source, by the distance's bucket.
    buckets: Box<[Vec<[u32; 2]>; BUCKETS]>,
}

#[derive(Clone, Copy)]
struct Flooded {
    distance: u32,
    /// The distance to the nearest landmark so far, as records hold it.
    nearest: u16,
    cost: u8,
    moves: u8,
}

impl Flood {
    fn new(grid: &Grid) -> Self {
        let cell = |(&cost, moves)| Flooded { distance: UNREACHED, nearest: u16::MAX, cost, moves };
        let cells =
            grid.costs.iter().zip(grid.exits.iter().map(|it| it.moves())).map(cell).collect();
        Self { cells, offsets: grid.offsets, buckets: Box::new([const { Vec::new() }; BUCKETS]) }
    }

    /// Measures as far as `u32` reaches, and gives the greatest distance.
    #[inline(never)]
    fn measure(&mut self, grid: &Grid, mut sources: &[(u32, usize)]) -> u32 {
        let (cells, buckets) = (&mut self.cells[..], &mut *self.buckets);
        let (mut waiting, mut turn, mut farthest) = (0, 0, 0);
        while waiting + sources.len() > 0 {
            while let [(distance, index), later @ ..] = sources
                && (distance / BUCKET) as usize == turn
            {
                if *distance < cells[*index].distance {
                    cells[*index].distance = *distance;
                    buckets[turn % BUCKETS].push([*distance, (index << 4 | 8) as u32]);
                    waiting += 1;
                }
                sources = later;
            }
            let mut due = std::mem::take(&mut buckets[turn % BUCKETS]);
            waiting -= due.len();
            for &[distance, arrival] in &due {
                let (index, arrival) = (arrival as usize >> 4, arrival as usize & 15);
                let here = cells[index];
                if distance != here.distance {
                    continue;
                }
                let onward = ONWARD[grid.exits[index].lie()][arrival & 7][usize::from(here.moves)];
                for way in ones(if arrival == 8 { here.moves } else { onward }.into()) {
                    let next = index.wrapping_add(self.offsets[way & 7]);
                    let there = &mut cells[next];
                    let extra = if way < 4 {
                        0
                    } else {
                        DIAGONAL_EXTRA * u32::from(here.cost.min(there.cost))
                    };
                    let distance =
                        distance + HALF * (u32::from(here.cost) + u32::from(there.cost)) + extra;
                    if distance < there.distance {
                        there.distance = distance;
                        buckets[(distance / BUCKET) as usize % BUCKETS]
                            .push([distance, (next << 4 | way) as u32]);
                        waiting += 1;
                        // The front crosses rows, in an order that no cache foresees.
                        let ahead = next.wrapping_add(self.offsets[way & 7].wrapping_mul(3));
                        cells.get(ahead).into_iter().for_each(prefetch);
                    }
                }
            }
            farthest = due.last().map_or(farthest, |&[distance, _]| distance);
            // The emptied list goes to a bucket that is about to fill, while it is still in cache.
            due.clear();
            let next = (turn + 1..)
                .map(|turn| turn % BUCKETS)
                .take(32)
                .find(|&at| buckets[at].capacity() == 0);
            buckets[next.unwrap_or(turn % BUCKETS)] = due;
            turn += 1;
        }
        farthest
    }
}
