//! Preparing a grid, searching it, moving a door, and steering a crowd.

use std::hint::black_box;

use criterion::{Criterion, criterion_group};
use stakeout_ai::geometry::{Bounds, Tiles, Walls};
use stakeout_ai::navigation::grid::{Cell, Search};
use stakeout_ai::navigation::{
    Body, CornerNavigator, Goal, GridNavigator, GridSettings, Level, Navigation, Navigator,
    Request, Separation, Status,
};
use stakeout_ai::{ActorId, Meter, Rate, Vec3};
use stakeout_benches::maps::{Map, find};

/// The north-west corner of a map, as a level with tiles of a metre.
fn level(map: &Map, side: usize) -> Level {
    let solid = |column, row| map.costs[row * map.columns as usize + column] == 0;
    let tiles = Tiles::new(Vec3::ZERO, 1.0, [side; 2], solid).unwrap();
    Level::new(Bounds::new(Vec3::ZERO, [side as f32; 2]), &Walls::with_tiles([], tiles).unwrap())
}

fn centre(cell: Cell) -> Vec3 {
    Vec3::xz(cell.column as f32 + 0.5, cell.row as f32 + 0.5)
}

fn grids(criterion: &mut Criterion) {
    for (name, map) in [("uniform", Map::rooms()), ("weighted", Map::rooms().with_terrain())] {
        let mut group = criterion.benchmark_group(format!("grid/{name}"));
        group.bench_function("prepare 512x512", |bench| bench.iter(|| map.grid()));
        let mut grid = map.grid().unwrap();
        let (mut search, mut route) = (Search::new(&grid), vec![Cell::default(); map.costs.len()]);
        let mut journeys = map.journeys.iter().cycle();
        group.bench_function("search", |bench| {
            bench.iter(|| find(&mut search, &grid, journeys.next()?, &mut route));
        });
        let door = map.journeys[0].start;
        let mut costs = [0, grid.cost(door)].into_iter().cycle();
        group.bench_function("move a door", |bench| {
            bench.iter(|| costs.next().map(|cost| grid.edit(&[(door, cost)])));
        });
    }
}

fn navigators(criterion: &mut Criterion) {
    let map = Map::rooms();
    let small = level(&Map::rubble(), 12);
    criterion.bench_function("navigator/prepare 12x12", |bench| {
        bench.iter(|| GridNavigator::new(small.clone(), GridSettings::default()));
    });
    let mut grid = GridNavigator::new(level(&map, 512), GridSettings::default()).unwrap();
    let mut requests =
        map.journeys.iter().map(|it| Request::new(centre(it.start), centre(it.goal))).cycle();
    criterion.bench_function("navigator/smoothed route", |bench| {
        bench.iter(|| {
            grid.begin(&requests.next()?);
            Some(grid.step(&mut Meter::default()))
        });
    });
    let corners = CornerNavigator::new(level(&Map::maze(), 32)).unwrap();
    criterion.bench_function("navigator/corner route", |bench| {
        bench.iter(|| corners.path_cost(black_box(Vec3::xz(3.0, 3.0)), Vec3::xz(27.0, 27.0)));
    });
}

/// A thousand agents who walk from end to end of their journeys, for ever.
fn crowds(criterion: &mut Criterion) {
    let map = Map::rooms();
    for (name, separation) in [("alone", None), ("keeping apart", Some(Separation::new(1.0)))] {
        let mut navigation = Navigation::new(Rate::default());
        navigation.set_navigator(Box::new(
            GridNavigator::new(level(&map, 512), GridSettings::default()).unwrap(),
        ));
        let stops: Vec<Vec3> =
            map.journeys.iter().flat_map(|it| [it.start, it.goal]).map(centre).collect();
        let mut agents: Vec<_> = (0..1000)
            .map(|slot| ActorId::new(slot, 0))
            .zip(stops.iter().copied().cycle())
            .collect();
        for &(agent, position) in &agents {
            navigation.add(agent, position, Body::default().with_separation(separation)).unwrap();
        }
        let (mut now, mut goals) = (0, stops.iter().rev().cycle());
        criterion.bench_function(&format!("navigation/1000 agents {name}"), |bench| {
            bench.iter(|| {
                for (agent, position) in &mut agents {
                    *position = *position + navigation.velocity(*agent) * (1.0 / 60.0);
                    navigation.set_position(*agent, *position).unwrap();
                    if navigation.status(*agent) != Status::Moving {
                        navigation.go(*agent, Goal::new(*goals.next().unwrap())).unwrap();
                    }
                }
                navigation.observe(now, &mut |_, _| {});
                navigation.advance(now, &mut Meter::default(), &mut |_, _| {});
                now += 1;
            });
        });
    }
}

criterion_group!(benches, grids, navigators, crowds);
