//! Lower bounds on the cost between any two cells, from their distances to a few landmarks.
//!
//! Going from A to B can't cost less than the difference between their distances to a landmark.
//! That holds both ways round only where a step costs the same in both directions, and ours costs
//! what it enters. So distances are measured with each step charged half to each of its cells. A
//! route's true cost is at least that, plus half its last cell's cost, less half its first's.

use super::bits::ones;
use super::{DIAGONAL, Grid, STRAIGHT};

const COUNT: usize = 7;

/// What is known of one cell: its distance to each landmark, and then its cost when they were
/// measured. It fills one vector register and never straddles a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Record([u16; COUNT + 1]);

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
const UNREACHED: u32 = u32::MAX;

impl Landmarks {
    /// Spreads landmarks over the region of `seed`, each as far as can be from those before it.
    pub(super) fn new(grid: &Grid, seed: usize) -> Self {
        let blank =
            |&cost| Record(std::array::from_fn(|at| if at == COUNT { cost as u16 } else { 0 }));
        let mut records: Vec<Record> = grid.costs.iter().map(blank).collect();
        let mut distances = vec![UNREACHED; records.len()];
        let mut nearest = vec![u16::MAX; records.len()];
        let mut buckets = vec![Vec::new(); BUCKETS];
        let (mut landmark, mut shift) = (seed, 0);
        for lane in 0..COUNT {
            let farthest = measure(grid, landmark, &mut distances, &mut buckets);
            if lane == 0 {
                // Later landmarks may see farther. Capping their distances only weakens a bound.
                shift = (u64::from(farthest) * 3 / 2).max(1 << 15).ilog2() - 15;
            }
            let mut loneliest = 0;
            let cells = records.iter_mut().zip(&mut distances).zip(&mut nearest);
            for (index, ((record, distance), nearest)) in cells.enumerate() {
                let distance = std::mem::replace(distance, UNREACHED);
                record.0[lane] = (distance.min(farthest) >> shift).min(0xffff) as u16;
                *nearest = if distance == UNREACHED { 0 } else { record.0[lane].min(*nearest) };
                if *nearest > loneliest {
                    (loneliest, landmark) = (*nearest, index);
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

    #[inline]
    pub(super) fn record(&self, index: usize) -> Record {
        self.records[index]
    }

    /// A cost that no route from the cell to the goal is below.
    #[inline]
    pub(super) fn bound(&self, index: usize, goal: &Record) -> u64 {
        const DISTANCES: [u16; COUNT + 1] = [!0, !0, !0, !0, !0, !0, !0, 0];
        let here = &self.records[index];
        let mut most = 0;
        for (lane, mask) in DISTANCES.into_iter().enumerate() {
            most = most.max(here.0[lane].abs_diff(goal.0[lane]) & mask);
        }
        let half = |record: &Record| u64::from(record.0[COUNT]) * (STRAIGHT / 2);
        // Rounding may have stretched the difference by one unit.
        (u64::from(most) * self.unit + half(goal)).saturating_sub(self.unit + half(here))
    }
}

/// Dijkstra's search from one cell to all, as far as `u32` reaches. Gives the greatest distance.
fn measure(grid: &Grid, from: usize, distances: &mut [u32], buckets: &mut [Vec<[u32; 2]>]) -> u32 {
    const HORIZON: u32 = UNREACHED - BUCKET * BUCKETS as u32;
    distances[from] = 0;
    buckets[0].push([0, (from as u32) << 3]);
    let (mut waiting, mut farthest) = (1, 0);
    for turn in (0..BUCKETS).cycle() {
        let mut due = std::mem::take(&mut buckets[turn]);
        waiting -= due.len();
        for [distance, arrival] in due.drain(..) {
            let (index, arrival) = (arrival as usize >> 3, arrival as usize & 7);
            if distance != distances[index] {
                continue;
            }
            farthest = farthest.max(distance);
            let ways = if index == from { grid.moves[index] } else { grid.onward(index, arrival) };
            let here = u32::from(grid.costs[index]);
            for way in ones(ways.into()) {
                let next = index.wrapping_add(grid.offsets[way]);
                let there = u32::from(grid.costs[next]);
                let extra = if way < 4 { 0 } else { DIAGONAL_EXTRA * here.min(there) };
                let distance = distance + HALF * (here + there) + extra;
                if distance < distances[next].min(HORIZON) {
                    distances[next] = distance;
                    let bucket = (distance / BUCKET) as usize % BUCKETS;
                    buckets[bucket].push([distance, (next << 3 | way) as u32]);
                    waiting += 1;
                }
            }
        }
        // Handing the emptied list to the bucket that fills next keeps few lists in use.
        let soon = &mut buckets[(turn + 3) % BUCKETS];
        if soon.capacity() == 0 {
            *soon = due;
        }
        if waiting == 0 {
            break;
        }
    }
    farthest
}
