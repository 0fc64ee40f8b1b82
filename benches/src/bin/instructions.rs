//! Runs one workload for `.ci/instructions` to count under callgrind.

use std::error::Error;

use stakeout_ai::Meter;
use stakeout_ai::navigation::grid::{Cell, Search};
use stakeout_benches::decisions::{Flags, Forest};
use stakeout_benches::maps::{Map, find};
use stakeout_benches::sensing::{Floor, Watch, eye};
use stakeout_benches::town::{Game, Town};

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sensing", observers] => sensing(observers.parse()?),
        ["decisions", agents] => decisions(agents.parse()?),
        ["guards", count] => guards(count.parse()?),
        ["search", "uniform"] => search(&Map::rooms()),
        ["search", "weighted"] => search(&Map::rooms().with_terrain()),
        ["search", "scattered"] => search(&Map::rubble()),
        ["search", "marsh"] => search(&Map::rooms().with_marsh()),
        _ => Err("usage: instructions sensing|decisions|guards COUNT, or search KIND".into()),
    }
}

/// Callgrind counts only inside this function, which it finds by name.
#[inline(never)]
fn counted<T>(work: &mut dyn FnMut() -> T) -> T {
    std::hint::black_box(work())
}

fn decisions(agents: usize) -> Result<(), Box<dyn Error>> {
    let mut flags = Flags::new(agents);
    let mut forest = Forest::new(&flags)?;
    for _ in 0..100 {
        flags.flip();
        counted(&mut || forest.tick(&flags))?;
    }
    Ok(())
}

fn guards(count: usize) -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(Town::new(count))?;
    for _ in 0..400 {
        counted(&mut || game.tick())?;
    }
    Ok(())
}

fn search(map: &Map) -> Result<(), Box<dyn Error>> {
    let grid = map.grid()?;
    let (mut search, mut route) = (Search::new(&grid), vec![Cell::default(); map.costs.len()]);
    for journey in &map.journeys[..100] {
        counted(&mut || find(&mut search, &grid, journey, &mut route))
            .ok_or("a route was missed")?;
    }
    Ok(())
}

fn sensing(observers: usize) -> Result<(), Box<dyn Error>> {
    let mut floor = Floor::new(observers, observers / 10);
    let mut watch = Watch::new(&floor, eye()?)?;
    for _ in 0..100 {
        floor.advance();
        counted(&mut || watch.tick(&floor, &mut Meter::default()))?;
    }
    Ok(())
}
