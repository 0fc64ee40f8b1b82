//! Exact search on a grid of cells, in slices of bounded work.
//!
//! A step costs its length times the cost of the cell that it enters, and a diagonal step needs
//! both cells beside it free. [`Search`] picks its own method, and [`reference()`] is the plain
//! search that it must agree with.
//!
//! ```
//! use std::task::Poll;
//! use stakeout_ai::navigation::grid::{Cell, Grid, Neighbours, Outcome, Search};
//!
//! let grid = Grid::new(3, 2, Neighbours::Eight, vec![1, 0, 1, 1, 1, 1])?;
//! let mut search = Search::new(&grid);
//! search.begin(&grid, Cell::new(0, 0), Cell::new(2, 0))?;
//! assert_eq!(search.step(&grid, 64), Poll::Ready(Outcome::Found { cost: 4.0 }));
//! let mut route = [Cell::default(); 8];
//! assert_eq!(search.copy_route(&grid, &mut route)?.len(), 5);
//! # Ok::<(), stakeout_ai::Error>(())
//! ```

mod bits;
mod cells;
mod direction;
mod expand;
mod jumps;
mod landmarks;
mod queue;
mod reference;
mod regions;
mod search;

use serde::{Deserialize, Serialize};

pub use cells::Grid;
pub use reference::reference;
pub(super) use search::Back;
pub use search::Search;

// A Pell pair: 19,601 / 13,860 is within 2e-9 of the square root of two, so whole-number costs
// rank routes as true lengths do.
const STRAIGHT: u64 = 13_860;
const DIAGONAL: u64 = 19_601;

/// One square of a [`Grid`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// From the west, counting from 0.
    pub column: u32,
    /// From the north, counting from 0.
    pub row: u32,
}

impl Cell {
    /// The cell in this column and row.
    #[inline]
    pub const fn new(column: u32, row: u32) -> Self {
        Self { column, row }
    }
}

/// The cells that a step may lead to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Neighbours {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    #[default]
    Eight,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// There is a route.
    Found {
        /// What the cheapest costs, where a straight step onto a cell of cost 1 costs 1.
        cost: f64,
    },
    /// Both ends are free, and nothing joins them.
    NoRoute,
    /// The start is blocked.
    StartBlocked,
    /// The goal is blocked, and the start is not.
    GoalBlocked,
    /// The search did not begin on this grid as it now is.
    Stale,
}

impl Outcome {
    fn found(cost: u64) -> Self {
        Self::Found { cost: cost as f64 / STRAIGHT as f64 }
    }

    /// The cost of the route, if one was found.
    pub fn cost(self) -> Option<f64> {
        match self {
            Self::Found { cost } => Some(cost),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests;
