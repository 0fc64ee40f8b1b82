//! The incremental search.

use std::task::Poll;

use super::direction::{COLUMNS, ROWS};
use super::expand::{Expander, Frontier, LANDINGS, Landing, Node, STAMPS};
use super::queue::Queue;
use super::{Cell, Grid, Outcome};
use crate::Error;

/// The cells that one step of a sweep looks at.
const SWEEP: usize = 64;

/// Finds a cheapest route on a [`Grid`], a slice at a time, and never allocates once it is made.
/// The route does not depend on how the work was sliced.
#[derive(Debug)]
pub struct Search {
    frontier: Frontier,
    edition: u64,
    phase: Phase,
    steps: u64,
    /// The cells of the route that have been counted.
    length: usize,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Expanding,
    /// Looking through the grid, from this cell on, for those that the queue had no room for.
    Sweeping(usize),
    /// Counting the route's cells, from the goal back to this one.
    Linking(Cell),
    Ended(Outcome),
}

impl Search {
    /// Scratch space for searches on grids of this size.
    pub fn new(grid: &Grid) -> Self {
        let cells = grid.costs.len();
        Self::with_queue(grid, (8 * cells).min(cells / 16 + 4096))
    }

    /// The same with a queue of a given size, so that tests can overflow it.
    #[doc(hidden)]
    pub fn with_queue(grid: &Grid, entries: usize) -> Self {
        let frontier = Frontier {
            nodes: vec![0; grid.costs.len()],
            queue: Queue::new(entries.max(1)),
            landings: Box::new([Landing::default(); LANDINGS]),
            landed: 0,
            stamp: 0,
            goal: Cell::default(),
            best: u64::MAX,
            spilled: None,
        };
        Self { frontier, edition: 0, phase: Phase::Ended(Outcome::Stale), steps: 0, length: 0 }
    }

    /// Starts a search in place of the one under way, which a refusal leaves as it was.
    pub fn begin(&mut self, grid: &Grid, start: Cell, goal: Cell) -> Result<(), Error> {
        let (from, to) = (grid.index(start)?, grid.index(goal)?);
        if grid.costs.len() > self.frontier.nodes.len() {
            return Err(Error::Full { what: "cells", capacity: self.frontier.nodes.len() });
        }
        (self.edition, self.steps, self.length) = (grid.edition, 0, 1);
        self.phase = if grid.costs[from] == 0 {
            Phase::Ended(Outcome::StartBlocked)
        } else if grid.costs[to] == 0 {
            Phase::Ended(Outcome::GoalBlocked)
        } else if grid.connects(start, goal) {
            self.restamp();
            (self.frontier.goal, self.frontier.best, self.frontier.spilled) =
                (goal, u64::MAX, None);
            Expander::new(&mut self.frontier, grid).start(from);
            Phase::Expanding
        } else {
            Phase::Ended(Outcome::NoRoute)
        };
        Ok(())
    }

    /// Takes the next stamp and clears that stamp's share of the nodes. So every node is cleared
    /// before the stamp on it comes round again, and no search pays for clearing them all.
    fn restamp(&mut self) {
        let Frontier { nodes, stamp, .. } = &mut self.frontier;
        let share = nodes.len().div_ceil(STAMPS as usize);
        *stamp %= STAMPS;
        if let Some(nodes) = nodes.chunks_mut(share).nth(*stamp as usize) {
            nodes.fill(0);
        }
        *stamp += 1;
    }

    /// Does at most `steps` units of work, each an expanded cell or a link of the route. An ended
    /// search gives its outcome again, until the grid is edited.
    pub fn step(&mut self, grid: &Grid, steps: u64) -> Poll<Outcome> {
        let limit = self.steps.saturating_add(steps);
        let outcome = std::task::ready!(self.settle(grid, steps));
        while let (Phase::Linking(cell), Outcome::Found { .. }) = (self.phase, outcome) {
            let Some((way, run)) = self.link(grid, cell) else {
                self.phase = Phase::Ended(outcome);
                break;
            };
            if self.steps == limit {
                return Poll::Pending;
            }
            (self.steps, self.length) = (self.steps + 1, self.length + run as usize);
            self.phase = Phase::Linking(way.after(cell, run));
        }
        Poll::Ready(outcome)
    }

    /// As `step`, but ready as soon as the cost is known.
    pub(in crate::navigation) fn settle(&mut self, grid: &Grid, steps: u64) -> Poll<Outcome> {
        if grid.edition != self.edition {
            return Poll::Ready(Outcome::Stale);
        }
        let limit = self.steps.saturating_add(steps);
        loop {
            self.phase = match self.phase {
                Phase::Ended(outcome) => return Poll::Ready(outcome),
                Phase::Linking(_) => return Poll::Ready(Outcome::found(self.frontier.best)),
                _ if self.steps == limit => return Poll::Pending,
                Phase::Expanding => self.expand(grid, limit - self.steps),
                Phase::Sweeping(from) => self.sweep(grid, from),
            };
        }
    }

    fn expand(&mut self, grid: &Grid, most: u64) -> Phase {
        let (used, dry) = Expander::new(&mut self.frontier, grid).expand(most);
        self.steps += used;
        if !dry {
            Phase::Expanding
        } else if let Some(least) = self.frontier.spilled.take() {
            self.frontier.queue.restart(least);
            Phase::Sweeping(0)
        } else {
            assert!(self.frontier.best != u64::MAX, "the regions say that there is a route");
            Phase::Linking(self.frontier.goal)
        }
    }

    fn sweep(&mut self, grid: &Grid, from: usize) -> Phase {
        let (end, mut expander) = (grid.costs.len(), Expander::new(&mut self.frontier, grid));
        (from..end.min(from + SWEEP)).for_each(|index| expander.recall(index));
        self.steps += 1;
        if from + SWEEP < end { Phase::Sweeping(from + SWEEP) } else { Phase::Expanding }
    }

    /// The units of work done since the search began.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The straight run that leads back toward the start from a cell at which the route has a
    /// link, unless it is the start.
    #[inline]
    pub(in crate::navigation) fn link(&self, grid: &Grid, cell: Cell) -> Option<(Back, u32)> {
        let index = cell.row as usize * grid.stride + cell.column as usize;
        let (way, run) = Node(self.frontier.nodes[index]).link();
        (run > 0).then_some((Back([-COLUMNS[way], -ROWS[way]]), run as u32))
    }

    /// Copies every cell of the route that was found, both ends included, to the front of the
    /// buffer. A refusal leaves the buffer alone.
    pub fn copy_route<'a>(&self, grid: &Grid, buffer: &'a mut [Cell]) -> Result<&'a [Cell], Error> {
        let length = self.route_length(grid).ok_or(Error::Invalid {
            what: "the search",
            must_be: "one that has found a route on the grid as it is",
        })?;
        let full = Error::Full { what: "cells of the route", capacity: buffer.len() };
        let route = buffer.get_mut(..length).ok_or(full)?;
        let (mut cell, mut end) = (self.frontier.goal, length);
        while let Some((way, run)) = self.link(grid, cell) {
            for place in route[end - run as usize..end].iter_mut().rev() {
                *place = cell;
                cell = way.after(cell, 1);
            }
            end -= run as usize;
        }
        route[0] = cell;
        Ok(route)
    }

    /// How many cells the route has, once it is found and until the grid is edited.
    pub fn route_length(&self, grid: &Grid) -> Option<usize> {
        let found = matches!(self.phase, Phase::Ended(Outcome::Found { .. }));
        (found && grid.edition == self.edition).then_some(self.length)
    }
}

/// A direction along the route, toward its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::navigation) struct Back([i32; 2]);

impl Back {
    #[inline]
    pub(in crate::navigation) fn after(self, cell: Cell, steps: u32) -> Cell {
        let [east, south] = self.0.map(|part| part * steps as i32);
        Cell::new(cell.column.wrapping_add_signed(east), cell.row.wrapping_add_signed(south))
    }
}
