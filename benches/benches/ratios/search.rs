//! The incremental grid search against `pathfinding::astar`.

use std::error::Error;
use std::time::Duration;

use stakeout_ai::geometry::maths;
use stakeout_ai::navigation::grid::{Cell, Search};
use stakeout_benches::cpu_time;
use stakeout_benches::maps::{Journey, Map, find};

/// The two sides take turns. In each, the peer finds its next share of a map's routes and Stakeout
/// finds them all, since a share would be over too soon to time.
const TURNS: usize = 5;
const STRAIGHT: u32 = 13_860;
const DIAGONAL: u32 = 19_601;

pub(crate) fn uniform() -> Result<f64, Box<dyn Error>> {
    mean_ratio(Map::benchmark()?)
}

pub(crate) fn weighted() -> Result<f64, Box<dyn Error>> {
    mean_ratio(Map::benchmark()?.into_iter().map(Map::with_terrain).collect())
}

pub(crate) fn scattered() -> Result<f64, Box<dyn Error>> {
    ratio(&Map::scattered()?)
}

pub(crate) fn marsh() -> Result<f64, Box<dyn Error>> {
    mean_ratio(Map::benchmark()?.into_iter().map(Map::with_marsh).collect())
}

fn mean_ratio(maps: Vec<Map>) -> Result<f64, Box<dyn Error>> {
    let logs = maps.iter().map(|map| ratio(map).map(maths::log));
    Ok(maths::exp(logs.sum::<Result<f64, _>>()? / maps.len() as f64))
}

fn ratio(map: &Map) -> Result<f64, Box<dyn Error>> {
    let mut grid = None;
    let preparation = cpu_time(|| grid = Some(map.grid()));
    let (grid, peer) = (grid.ok_or("no grid was made")??, Peer::new(map));
    let (mut search, mut route) = (Search::new(&grid), vec![Cell::default(); map.costs.len()]);
    let (mut ours, mut theirs) = (Duration::ZERO, Duration::ZERO);
    let [mut found, mut expected] = [(); 2].map(|()| Vec::with_capacity(map.journeys.len()));
    for share in map.journeys.chunks(map.journeys.len().div_ceil(TURNS).max(1)) {
        theirs += cpu_time(|| expected.extend(share.iter().map(|it| peer.find(it))));
        found.clear();
        let all = map.journeys.iter();
        ours += cpu_time(|| found.extend(all.map(|it| find(&mut search, &grid, it, &mut route))));
        if !found.starts_with(&expected) || found.contains(&None) {
            return Err(format!("the two searches disagree on {}", map.name).into());
        }
    }
    let journeys = map.journeys.len() as u32;
    let (ours, theirs) = (ours / (TURNS as u32 * journeys), theirs / journeys);
    let ratio = theirs.div_duration_f64(ours);
    println!(
        "  {}: {ours:.1?} against {theirs:.1?}, {ratio:.1}x; prepared in {preparation:.1?}",
        map.name
    );
    Ok(ratio)
}

/// A grid for `pathfinding`: `u32` nodes and costs, and a mask of each cell's legal steps.
struct Peer<'a> {
    map: &'a Map,
    masks: Vec<u8>,
    /// What each step adds to a node, and its length.
    steps: [(i32, u32); 8],
}

impl<'a> Peer<'a> {
    fn new(map: &'a Map) -> Self {
        const WAYS: [(i32, i32); 8] =
            [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        let (columns, rows) = (map.columns as i32, map.rows() as i32);
        let free = |x, y| {
            (0..columns).contains(&x)
                && (0..rows).contains(&y)
                && map.costs[(y * columns + x) as usize] != 0
        };
        let mask = |node: i32| {
            let (x, y) = (node % columns, node / columns);
            let legal =
                WAYS.map(|(dx, dy)| free(x + dx, y + dy) && free(x + dx, y) && free(x, y + dy));
            legal.iter().rev().fold(0, |mask, &legal| mask << 1 | u8::from(legal))
        };
        let steps = WAYS
            .map(|(dx, dy)| (dy * columns + dx, if dx * dy == 0 { STRAIGHT } else { DIAGONAL }));
        Self { map, masks: (0..columns * rows).map(mask).collect(), steps }
    }

    fn find(&self, &Journey { start, goal, .. }: &Journey) -> Option<f64> {
        let columns = self.map.columns;
        let [from, to] = [start, goal].map(|cell| cell.row * columns + cell.column);
        let successors = |&node: &u32| {
            let mut mask = self.masks[node as usize];
            std::iter::from_fn(move || {
                let &(offset, length) = self.steps.get(mask.trailing_zeros() as usize)?;
                mask &= mask - 1;
                let next = node.wrapping_add_signed(offset);
                Some((next, length * u32::from(self.map.costs[next as usize])))
            })
        };
        let octile = |&node: &u32| {
            let (across, down) =
                ((node % columns).abs_diff(goal.column), (node / columns).abs_diff(goal.row));
            across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
        };
        let (route, cost) =
            pathfinding::prelude::astar(&from, successors, octile, |&node| node == to)?;
        std::hint::black_box(route);
        Some(f64::from(cost) / f64::from(STRAIGHT))
    }
}
