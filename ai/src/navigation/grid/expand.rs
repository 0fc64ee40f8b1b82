//! The inner loop of the search: A* over jumps or single steps.

use super::bits::ones;
use super::direction::{self, COLUMNS, LEVEL, ONWARD, ROWS, may_turn};
use super::jumps::LONGEST;
use super::landmarks::Bound;
use super::queue::Queue;
use super::{Cell, DIAGONAL, Grid, Neighbours, STRAIGHT};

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
    /// The direction of the run, and its steps. The start has no steps.
    #[inline]
    pub(super) fn link(self) -> (usize, usize) {
        (self.0 as usize >> RUN_BITS & 7, self.0 as usize % (1 << RUN_BITS))
    }
}

/// What lasts from one slice of a search to the next.
#[derive(Debug)]
pub(super) struct Frontier {
    pub(super) nodes: Vec<u64>,
    pub(super) queue: Queue,
    pub(super) stamp: u64,
    pub(super) goal: Cell,
    /// The cost of the best route found so far.
    pub(super) best: u64,
    /// The lowest estimate of the cells that the queue had no room for. They stay marked open.
    pub(super) spilled: Option<u64>,
}

/// A frontier at work on a grid.
pub(super) struct Expander<'a> {
    frontier: &'a mut Frontier,
    grid: &'a Grid,
    landmarks: Option<Bound<'a>>,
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
    #[inline]
    pub(super) fn new(frontier: &'a mut Frontier, grid: &'a Grid) -> Self {
        let Cell { column, row } = frontier.goal;
        let index = row as usize * grid.stride + column as usize;
        let slant = match grid.neighbours() {
            Neighbours::Four => STRAIGHT,
            Neighbours::Eight => DIAGONAL - STRAIGHT,
        };
        Self {
            landmarks: grid.landmarks().map(|landmarks| landmarks.toward(index)),
            stamp: frontier.stamp << STAMP_SHIFT,
            goal: Spot { index, column: column as i32, row: row as i32 },
            straight: STRAIGHT * u64::from(grid.cheapest),
            slant: slant * u64::from(grid.cheapest),
            frontier,
            grid,
        }
    }

    pub(super) fn start(&mut self, index: usize) {
        let (start, dearest) = (self.spot(index), u64::from(self.grid.dearest));
        let longest = if self.grid.is_uniform() { 2 * LONGEST as u64 } else { 1 };
        self.frontier.queue.scale(self.straight / 16, 2 * DIAGONAL * dearest * longest);
        let estimate = self.estimate(start);
        self.frontier.queue.restart(estimate);
        self.open(start, 0, 0, 0);
    }

    /// Takes at most `most` cells from the queue. Gives how many, and whether it has run dry of
    /// cells that could better the best route.
    pub(super) fn expand(&mut self, most: u64) -> (u64, bool) {
        if self.grid.is_uniform() {
            self.expand_by(most, Self::jump)
        } else {
            self.expand_by(most, Self::step)
        }
    }

    #[inline]
    fn expand_by(&mut self, most: u64, by: impl Fn(&mut Self, Spot, u64, Node)) -> (u64, bool) {
        for used in 1..=most {
            let best = self.frontier.best;
            let Some((index, _)) = self.frontier.queue.pop().filter(|&(_, least)| least < best)
            else {
                return (used, true);
            };
            let node = self.frontier.nodes[index];
            self.frontier.nodes[index] = node & !OPEN;
            let (spot, cost) = (self.spot(index), (node ^ self.stamp) >> COST_SHIFT);
            if node & OPEN != 0 && (best == u64::MAX || cost + self.estimate(spot) < best) {
                by(self, spot, cost, Node(node));
            }
        }
        (most, false)
    }

    /// Queues a cell again if it is still open.
    pub(super) fn recall(&mut self, index: usize) {
        let node = self.frontier.nodes[index] ^ self.stamp;
        if node >> STAMP_SHIFT == 0 && node & OPEN != 0 {
            self.enqueue(self.spot(index), node >> COST_SHIFT);
        }
    }

    #[inline(always)]
    fn step(&mut self, from: Spot, cost: u64, node: Node) {
        let ways = match node.link() {
            (_, 0) => self.grid.moves[from.index],
            (arrival, _) => self.grid.onward(from.index, arrival),
        };
        for way in ones(ways.into()) {
            let to = self.moved(from, way & 7, 1);
            let cost = cost + direction::length(way) * u64::from(self.grid.costs[to.index]);
            if self.improves(to, cost) {
                self.open(to, cost, way, 1);
            }
        }
    }

    #[inline(always)]
    fn jump(&mut self, from: Spot, cost: u64, node: Node) {
        let moves = self.grid.moves[from.index];
        let ways = match node.link() {
            (_, 0) => moves,
            (arrival, _) => ONWARD[LEVEL][arrival][usize::from(moves)],
        };
        for way in ones((ways & 0xf).into()) {
            if let Some(run) = self.run(from, way & 3) {
                self.land(from, cost, way & 3, run);
            }
        }
        for way in ones((ways >> 4).into()) {
            self.jump_diagonally(from, cost, way & 3);
        }
    }

    /// Goes along the diagonal between a straight way and the one to its right, and looks down
    /// both from each cell. A cell from which something is seen is expanded on the spot, unless the
    /// diagonal leads away from the goal: then it is queued, and may never need expanding.
    #[inline(always)]
    fn jump_diagonally(&mut self, mut at: Spot, mut cost: u64, left: usize) {
        let (right, way) = ((left + 1) % 4, left + 4);
        let mut run = 0;
        for steps in 1..=LONGEST {
            (at, cost, run) = (self.moved(at, way, 1), cost + self.straight + self.slant, run + 1);
            if at.index == self.goal.index || steps == LONGEST {
                if self.improves(at, cost) {
                    self.open(at, cost, way, run);
                }
                return;
            }
            let moves = self.grid.moves[at.index];
            let look = |way: usize| if moves & 1 << way == 0 { None } else { self.run(at, way) };
            let (to_left, to_right) = (look(left), look(right));
            if to_left.is_some() || to_right.is_some() {
                if !self.improves(at, cost) {
                    return;
                }
                if self.leads_away(at, way) {
                    return self.open(at, cost, way, run);
                }
                self.record(at, cost, way, std::mem::take(&mut run), 0);
                if let Some(run) = to_left {
                    self.land(at, cost, left, run);
                }
                if let Some(run) = to_right {
                    self.land(at, cost, right, run);
                }
            }
            if moves & 1 << way == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn leads_away(&self, from: Spot, way: usize) -> bool {
        (self.goal.column - from.column) * COLUMNS[way] < 0
            || (self.goal.row - from.row) * ROWS[way] < 0
    }

    /// The steps along a straight way to the next cell that matters, unless it is a dead end.
    #[inline(always)]
    fn run(&self, from: Spot, way: usize) -> Option<usize> {
        let run = self.grid.jumps.run(way, from.column as usize, from.row as usize);
        let (east, south) = (self.goal.column - from.column, self.goal.row - from.row);
        if (if way.is_multiple_of(2) { south } else { east }) == 0 {
            let ahead = east * COLUMNS[way] + south * ROWS[way];
            if (1..=run as i32).contains(&ahead) {
                return Some(ahead as usize);
            }
        }
        let moves = self.grid.moves[self.moved(from, way, run).index];
        (may_turn(way, moves) | (moves & 1 << way != 0)).then_some(run)
    }

    #[inline(always)]
    fn land(&mut self, from: Spot, cost: u64, way: usize, run: usize) {
        let (to, cost) = (self.moved(from, way, run), cost + self.straight * run as u64);
        if self.improves(to, cost) {
            self.open(to, cost, way, run);
        }
    }

    /// Another search's stamp reads as a cost higher than any.
    #[inline(always)]
    fn improves(&self, spot: Spot, cost: u64) -> bool {
        cost < (self.frontier.nodes[spot.index] ^ self.stamp) >> COST_SHIFT
    }

    #[inline(always)]
    fn record(&mut self, spot: Spot, cost: u64, way: usize, run: usize, open: u64) {
        let link = (way << RUN_BITS | run) as u64;
        self.frontier.nodes[spot.index] = self.stamp | cost << COST_SHIFT | open | link;
    }

    #[inline(always)]
    fn open(&mut self, spot: Spot, cost: u64, way: usize, run: usize) {
        self.record(spot, cost, way, run, OPEN);
        if spot.index == self.goal.index {
            self.frontier.best = cost;
        } else {
            self.enqueue(spot, cost);
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, spot: Spot, cost: u64) {
        let estimate = cost + self.estimate(spot);
        let Frontier { queue, best, spilled, .. } = &mut *self.frontier;
        if estimate < *best && !queue.push(spot.index, estimate) {
            *spilled = Some(spilled.map_or(estimate, |least| least.min(estimate)));
        }
    }

    /// A cost that no route from here to the goal is below.
    #[inline(always)]
    fn estimate(&self, spot: Spot) -> u64 {
        let across = u64::from(spot.column.abs_diff(self.goal.column));
        let down = u64::from(spot.row.abs_diff(self.goal.row));
        let open_ground = across.max(down) * self.straight + across.min(down) * self.slant;
        match &self.landmarks {
            Some(bound) => open_ground.max(bound.at(spot.index)),
            None => open_ground,
        }
    }

    #[inline(always)]
    fn spot(&self, index: usize) -> Spot {
        let Cell { column, row } = self.grid.cell(index);
        Spot { index, column: column as i32, row: row as i32 }
    }

    #[inline(always)]
    fn moved(&self, from: Spot, way: usize, steps: usize) -> Spot {
        Spot {
            index: from.index.wrapping_add(self.grid.offsets[way].wrapping_mul(steps)),
            column: from.column + COLUMNS[way] * steps as i32,
            row: from.row + ROWS[way] * steps as i32,
        }
    }
}
