//! Runs one workload for `.ci/instructions` to count under callgrind.

use std::error::Error;

use stakeout_ai::geometry::Walls;
use stakeout_ai::navigation::grid::{Cell, Search};
use stakeout_ai::perception::{Perception, Profile};
use stakeout_ai::{ActorId, Meter, Pose, Rate, Vec3};
use stakeout_benches::Dice;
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
        ["sharing", teammates] => sharing(teammates.parse()?),
        ["search", "uniform"] => search(&Map::rooms()),
        ["search", "weighted"] => search(&Map::rooms().with_terrain()),
        ["search", "scattered"] => search(&Map::rubble()),
        ["search", "marsh"] => search(&Map::rooms().with_marsh()),
        _ => {
            Err("usage: instructions sensing|sharing|decisions|guards COUNT, or search KIND".into())
        }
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

/// Teammates who are all in range of each other. Every other one faces five enemies.
fn sharing(teammates: usize) -> Result<(), Box<dyn Error>> {
    let mut soldier = Profile::default().with_team("army").with_sensor(eye()?.with_range(40.0));
    soldier.sensors[0].groups = vec!["enemies".into()];
    soldier.share = Some(50.0);
    let mut enemy = Profile::default();
    enemy.groups = vec!["enemies".into()];
    let (mut perception, mut dice) =
        (Perception::new(Rate::default(), teammates + 5), Dice::new(1));
    for slot in 0..teammates + 5 {
        let (profile, west) = if slot < teammates { (&soldier, 0.0) } else { (&enemy, 20.0) };
        let at = Vec3::xz(west + dice.up_to(10.0), dice.up_to(10.0));
        let pose = Pose::new(at, [Vec3::EAST, Vec3::WEST][slot % 2])?;
        perception.add(ActorId::new(slot as u32, 0), 0, profile, pose)?;
    }
    let mut walls = Walls::default();
    for now in 0..20 {
        counted(&mut || perception.tick(now, &mut Meter::default(), &mut walls, &mut |_, _| {}));
    }
    let told = perception.of(ActorId::new(1, 0)).map(|it| it.tracks().len());
    if told == Some(5) { Ok(()) } else { Err("a teammate was not told".into()) }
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
