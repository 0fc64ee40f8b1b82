//! The plain search that the fast one is held to. It shares nothing with it but the costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cell, DIAGONAL, Grid, Neighbours, Outcome, STRAIGHT};
use crate::Error;

const PAGE: usize = 128;

/// The least cost found to each cell, and the cell before it. Pages are made as they are reached,
/// so a short route is cheap to check on a large grid.
struct Best(Vec<Vec<(u64, usize)>>);

impl Best {
    fn of(&mut self, index: usize) -> &mut (u64, usize) {
        let page = &mut self.0[index / PAGE];
        if page.is_empty() {
            page.resize(PAGE, (u64::MAX, 0));
        }
        &mut page[index % PAGE]
    }
}

/// Dijkstra's search, all at once: the outcome, and every cell of the route if there is one.
pub fn reference(grid: &Grid, start: Cell, goal: Cell) -> Result<(Outcome, Vec<Cell>), Error> {
    let (from, to) = (grid.index(start)?, grid.index(goal)?);
    match (grid.cost(start), grid.cost(goal)) {
        (0, _) => return Ok((Outcome::StartBlocked, Vec::new())),
        (_, 0) => return Ok((Outcome::GoalBlocked, Vec::new())),
        _ => {}
    }
    let mut best = Best(vec![Vec::new(); grid.costs.len().div_ceil(PAGE)]);
    let mut waiting = BinaryHeap::from([Reverse((0, from))]);
    best.of(from).0 = 0;
    while let Some(Reverse((cost, index))) = waiting.pop() {
        if index == to {
            let back = std::iter::successors(Some(to), |&at| (at != from).then(|| best.of(at).1));
            let mut route: Vec<Cell> = back.map(|index| grid.cell(index)).collect();
            route.reverse();
            return Ok((Outcome::found(cost), route));
        }
        if cost > best.of(index).0 {
            continue;
        }
        for (next, step) in steps(grid, grid.cell(index)) {
            let next = grid.index(next)?;
            if cost + step < best.of(next).0 {
                *best.of(next) = (cost + step, index);
                waiting.push(Reverse((cost + step, next)));
            }
        }
    }
    Ok((Outcome::NoRoute, Vec::new()))
}

/// Where each legal step from a cell leads, and what it costs.
fn steps(grid: &Grid, from: Cell) -> impl Iterator<Item = (Cell, u64)> {
    let beside = move |east, south| {
        Cell::new(from.column.wrapping_add_signed(east), from.row.wrapping_add_signed(south))
    };
    let ways = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
    let count = if grid.neighbours() == Neighbours::Four { 4 } else { 8 };
    ways.into_iter().take(count).filter_map(move |(east, south)| {
        let to = beside(east, south);
        let legal =
            [to, beside(east, 0), beside(0, south)].iter().all(|&cell| grid.cost(cell) != 0);
        let length = if east == 0 || south == 0 { STRAIGHT } else { DIAGONAL };
        legal.then(|| (to, length * u64::from(grid.cost(to))))
    })
}
