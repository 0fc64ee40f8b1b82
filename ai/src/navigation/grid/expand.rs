//! The inner loop of the search: A* over jumps, or over single steps where there are no diagonals.

use std::hint::select_unpredictable;

use super::bits::ones;
use super::direction::{COLUMNS, LEVEL, ROWS};
use super::jumps::{Exits, LONGEST};
use super::landmarks::Bound;
use super::queue::Queue;
use super::{Cell, DIAGONAL, Grid, Neighbours, STRAIGHT};
use crate::geometry::lanes::prefetch;

/// All that a search knows of one cell. From the top bit down: the stamp of the search that wrote
/// it, the cost from the start, whether it waits to be expanded, and the straight run that led to it.
#[derive(Clone, Copy)]
pub(super) struct Node(pub(super) u64);

const RUN_BITS: u32 = 6;
const OPEN: u64 = 1 << (RUN_BITS + 3);
const COST_SHIFT: u32 = RUN_BITS + 4;
const STAMP_SHIFT: u32 = COST_SHIFT + 45;
/// Stamps run from 1 to this. A cleared node has stamp 0.
pub(super) const STAMPS: u64 = u64::MAX >> STAMP_SHIFT;
const _: () = assert!(Grid::MAX_CELLS as u64 * 255 * DIAGONAL < 1 << (STAMP_SHIFT - COST_SHIFT));
const _: () = assert!(LONGEST < 1 << RUN_BITS);

impl Node {
    /// The bits of one that is not stamped, nor open.
    #[inline(always)]
    fn of(cost: u64, way: usize, run: usize) -> u64 {
        cost << COST_SHIFT | (way << RUN_BITS | run) as u64
    }

    /// The direction of the run, and its steps. The start has no steps.
    #[inline]
    pub(super) fn link(self) -> (usize, usize) {
        (self.0 as usize >> RUN_BITS & 7, self.0 as usize % (1 << RUN_BITS))
    }
}

/// Where a step or a jump ends, and the node that the cell is to have if that is a cheaper way to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Landing {
    index: usize,
    node: u64,
}

/// On a large grid, most of a search's time would go in waiting for memory. So this many landings
/// from one bucket's cells are gathered, and fetched all at once, before any is looked at.
const BATCH: usize = 16;
/// Room for those, and for one more cell's: each straight way, and two from each diagonal step.
pub(super) const LANDINGS: usize = (BATCH + 5 + 4 * 2 * LONGEST).next_power_of_two();

/// What lasts from one slice of a search to the next.
#[derive(Debug)]
pub(super) struct Frontier {
    pub(super) nodes: Vec<u64>,
    pub(super) queue: Box<Queue>,
    pub(super) landings: Box<[Landing; LANDINGS]>,
    pub(super) landed: usize,
    pub(super) stamp: u64,
    pub(super) goal: Cell,
    /// The cost of the best route found so far.
    pub(super) best: u64,
    /// The lowest estimate of the cells that the queue had no room for. They stay marked open.
    pub(super) spilled: Option<u64>,
}

/// A frontier at work on a grid.
pub(super) struct Expander<'a> {
    nodes: &'a mut [u64],
    queue: &'a mut Queue,
    landings: &'a mut [Landing; LANDINGS],
    /// How many there are, and where that is kept between slices.
    landed: usize,
    left_over: &'a mut usize,
    best: &'a mut u64,
    spilled: &'a mut Option<u64>,
    grid: &'a Grid,
    exits: &'a [Exits],
    /// Empty if all are the cheapest.
    costs: &'a [u8],
    landmarks: Bound<'a>,
    stamp: u64,
    goal: Spot,
    /// The least that a straight step costs, and that turning one into a diagonal adds.
    straight: u64,
    slant: u64,
}

#[derive(Clone, Copy)]
struct Spot {
    index: usize,
    column: i32,
    row: i32,
}

impl<'a> Expander<'a> {
    #[inline(always)]
    pub(super) fn new(frontier: &'a mut Frontier, grid: &'a Grid) -> Self {
        let Frontier { nodes, queue, landings, landed, stamp, goal, best, spilled } = frontier;
        let index = goal.row as usize * grid.stride + goal.column as usize;
        let slant = match grid.neighbours() {
            Neighbours::Four => STRAIGHT,
            Neighbours::Eight => DIAGONAL - STRAIGHT,
        };
        Self {
            nodes: &mut nodes[..grid.exits.len()],
            queue,
            landings,
            landed: std::mem::take(landed),
            left_over: landed,
            best,
            spilled,
            grid,
            exits: &grid.exits,
            costs: if grid.cheapest == grid.dearest { &[] } else { &grid.costs },
            landmarks: grid.landmarks().map(|it| it.toward(index)).unwrap_or_default(),
            stamp: *stamp << STAMP_SHIFT,
            goal: Spot { index, column: goal.column as i32, row: goal.row as i32 },
            straight: STRAIGHT * u64::from(grid.cheapest),
            slant: slant * u64::from(grid.cheapest),
        }
    }

    pub(super) fn start(&mut self, index: usize) {
        let (start, dearest) = (self.spot(index), u64::from(self.grid.dearest));
        let dearest_move = dearest.max(u64::from(self.grid.cheapest) * 2 * LONGEST as u64);
        // Wider buckets make fuller batches.
        let width = self.straight / if self.grid.landmarks().is_some() { 4 } else { 16 };
        self.queue.scale(width, 2 * DIAGONAL * dearest_move);
        let estimate = self.estimate(start);
        self.queue.restart(estimate);
        self.landed = 0;
        self.note(index, Node::of(0, 0, 0));
        self.open_landings();
    }

    /// Takes at most `most` cells from the queue. Gives how many, and whether it has run dry of
    /// cells that could better the best route.
    #[inline(always)]
    pub(super) fn expand(self, most: u64) -> (u64, bool) {
        match self.grid.neighbours() {
            Neighbours::Four => self.expand_by(most, Self::step),
            Neighbours::Eight => self.expand_by(most, Self::jump),
        }
    }

    #[inline(always)]
    fn expand_by(mut self, most: u64, by: impl Fn(&mut Self, Spot, u64, u8)) -> (u64, bool) {
        let batch = if self.grid.landmarks().is_some() { BATCH } else { 0 };
        for used in 0..most {
            let best = *self.best;
            let Some((index, _)) = self.queue.pop().filter(|&(_, least)| least < best) else {
                return (used + 1, true);
            };
            let node = self.nodes[index];
            self.nodes[index] = node & !OPEN;
            let (spot, cost) = (self.spot(index), (node ^ self.stamp) >> COST_SHIFT);
            if node & OPEN != 0 && (best == u64::MAX || cost + self.estimate(spot) < best) {
                let ways = match Node(node).link() {
                    (_, 0) => self.exits[index].moves(),
                    (arrival, _) => self.exits[index].onward(arrival),
                };
                by(&mut self, spot, cost, ways);
            }
            if self.landed > batch || self.queue.is_between_buckets() {
                self.open_landings();
            }
        }
        *self.left_over = self.landed;
        (most, false)
    }

    /// Queues a cell again if it is still open.
    pub(super) fn recall(&mut self, index: usize) {
        let node = self.nodes[index] ^ self.stamp;
        if node >> STAMP_SHIFT == 0 && node & OPEN != 0 {
            self.enqueue(self.spot(index), node >> COST_SHIFT);
        }
    }

    #[inline(always)]
    fn step(&mut self, from: Spot, cost: u64, ways: u8) {
        for way in ones(ways.into()).map(|way| way & 3) {
            let index = from.index.wrapping_add(self.grid.offsets[way]);
            self.note(index, Node::of(cost + STRAIGHT * self.cost(index), way, 1));
        }
    }

    /// A jump passes only cells whose neighbours cost what they do, so all its steps cost the same.
    #[inline(always)]
    fn jump(&mut self, from: Spot, cost: u64, ways: u8) {
        let leads = ways & self.exits[from.index].leads();
        if from.column == self.goal.column || from.row == self.goal.row {
            self.jump_abreast(from, cost, ways, 0);
        } else {
            self.jump_straight(from, cost, leads, 0);
        }
        for way in ones((ways >> 4).into()) {
            self.jump_diagonally(from, cost, way & 3);
        }
    }

    /// Takes the ways clockwise from `first`.
    #[inline(always)]
    fn jump_straight(&mut self, from: Spot, cost: u64, ways: u8, first: usize) {
        for way in clockwise(ways, first) {
            self.land(from.index, cost, way, self.run(from, way));
        }
    }

    /// The same from a cell in the goal's row or column. The goal may be in a dead end.
    #[inline(always)]
    fn jump_abreast(&mut self, from: Spot, cost: u64, ways: u8, first: usize) {
        let (aim, steps) = self.aim(from);
        for way in clockwise(ways & (self.exits[from.index].leads() | aim), first) {
            let run = if aim == 1 << way { steps } else { self.run(from, way) };
            self.land(from.index, cost, way, run);
        }
    }

    /// The bit of the way to the goal, unless a stop comes first, and the steps to take.
    #[inline(always)]
    fn aim(&self, from: Spot) -> (u8, usize) {
        let (east, south) = (self.goal.column - from.column, self.goal.row - from.row);
        let way = usize::from(east == 0) + 2 * usize::from(east + south < 0);
        let steps = LONGEST.min((east + south).unsigned_abs() as usize);
        (u8::from(steps <= self.run(from, way)) << way, steps)
    }

    /// Goes along the diagonal between a straight way and the one to its right, and looks down
    /// both from each cell. A cell from which something is seen is expanded on the spot, unless the
    /// diagonal leads away from the goal: then it is queued, and may never need expanding.
    #[inline(always)]
    fn jump_diagonally(&mut self, from: Spot, mut cost: u64, left: usize) {
        let (way, sides) = (left + 4, 1 << left | 1 << ((left + 1) % 4));
        // The steps to the goal's row or column, beyond which it leads away.
        let east = (self.goal.column - from.column) * COLUMNS[way];
        let abreast = east.min((self.goal.row - from.row) * ROWS[way]);
        let offset = self.grid.offsets[way];
        let each = DIAGONAL * self.cost(from.index.wrapping_add(offset));
        let (mut index, mut steps, mut run) = (from.index, 0, 0);
        loop {
            (index, cost) = (index.wrapping_add(offset), cost + each);
            (steps, run) = (steps + 1, run + 1);
            let (column, row) = (from.column + COLUMNS[way] * steps, from.row + ROWS[way] * steps);
            let (at, exits) = (Spot { index, column, row }, self.exits[index]);
            let leads = exits.leads() & sides;
            let ends = steps == LONGEST as i32 || exits.lie() != LEVEL;
            if ends || leads != 0 && steps > abreast || steps == abreast && index == self.goal.index
            {
                return self.note(index, Node::of(cost, way, run));
            }
            if leads != 0 || steps == abreast && self.aim(at).0 & exits.moves() & sides != 0 {
                let node = Node::of(cost, way, std::mem::take(&mut run));
                if !self.improves(index, node) {
                    return;
                }
                self.nodes[index] = self.stamp | node;
                if steps == abreast {
                    self.jump_abreast(at, cost, exits.moves() & sides, left);
                } else {
                    self.jump_straight(at, cost, leads, left);
                }
            }
            if exits.moves() & 1 << way == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn land(&mut self, from: usize, cost: u64, way: usize, run: usize) {
        let index = from.wrapping_add(self.grid.offsets[way].wrapping_mul(run));
        let each = Node::of(STRAIGHT * self.cost(index), 0, 1);
        self.note(index, Node::of(cost, way, 0) + each * run as u64);
    }

    #[inline(always)]
    fn note(&mut self, index: usize, node: u64) {
        prefetch(&self.nodes[index]);
        self.landmarks.prefetch(index);
        self.landings[self.landed % LANDINGS] = Landing { index, node };
        self.landed += 1;
    }

    /// Another search's stamp reads as a cost higher than any.
    #[inline(always)]
    fn improves(&self, index: usize, node: u64) -> bool {
        node | ((1 << COST_SHIFT) - 1) < self.nodes[index] ^ self.stamp
    }

    /// Which landings are better ways can't be foreseen, so they are sifted with no branch.
    #[inline(always)]
    fn open_landings(&mut self) {
        let mut kept = 0;
        for at in 0..std::mem::take(&mut self.landed).min(LANDINGS) {
            let Landing { index, node } = self.landings[at];
            let (improves, opened) = (self.improves(index, node), self.stamp | node | OPEN);
            self.nodes[index] = select_unpredictable(improves, opened, self.nodes[index]);
            self.landings[kept % LANDINGS].index = index;
            kept += usize::from(improves);
        }
        for at in 0..kept.min(LANDINGS) {
            let index = self.landings[at].index;
            let cost = (self.nodes[index] ^ self.stamp) >> COST_SHIFT;
            prefetch(&self.exits[index]);
            if index == self.goal.index {
                *self.best = cost;
            } else {
                self.enqueue(self.spot(index), cost);
            }
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, spot: Spot, cost: u64) {
        let estimate = cost + self.estimate(spot);
        if estimate < *self.best && !self.queue.push(spot.index, estimate) {
            *self.spilled = Some(self.spilled.map_or(estimate, |least| least.min(estimate)));
        }
    }

    /// A cost that no route from here to the goal is below.
    #[inline(always)]
    fn estimate(&self, spot: Spot) -> u64 {
        let across = u64::from(spot.column.abs_diff(self.goal.column));
        let down = u64::from(spot.row.abs_diff(self.goal.row));
        let open_ground = across.max(down) * self.straight + across.min(down) * self.slant;
        open_ground.max(self.landmarks.at(spot.index))
    }

    #[inline(always)]
    fn cost(&self, index: usize) -> u64 {
        self.costs.get(index).copied().unwrap_or(self.grid.cheapest).into()
    }

    #[inline(always)]
    fn spot(&self, index: usize) -> Spot {
        let Cell { column, row } = self.grid.cell(index);
        Spot { index, column: column as i32, row: row as i32 }
    }

    #[inline(always)]
    fn run(&self, from: Spot, way: usize) -> usize {
        self.grid.jumps.run(way, from.column as usize, from.row as usize)
    }
}

/// The straight ways of a set, from one on.
#[inline(always)]
fn clockwise(ways: u8, first: usize) -> impl Iterator<Item = usize> {
    ones((u64::from(ways & 0xf) * 0x11) >> first & 0xf).map(move |turns| (first + turns) & 3)
}
