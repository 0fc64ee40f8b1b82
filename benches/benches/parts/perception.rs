//! Walls, sight and hearing.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group};
use stakeout_ai::geometry::{Channel, Tiles, Walls};
use stakeout_ai::perception::{Hearing, Noise, Sensor};
use stakeout_ai::{Meter, Name};
use stakeout_benches::Dice;
use stakeout_benches::sensing::{Floor, RANGE, Watch, eye};

criterion_group!(benches, walls, sight, hearing);

fn walls(criterion: &mut Criterion) {
    let (floor, mut dice) = (Floor::new(10_000, 0), Dice::new(3));
    let tiles =
        Tiles::new([0.0, 0.0], 1.0, [floor.side as usize; 2], |_, _| dice.up_to(1.0) < 0.05);
    let mut group = criterion.benchmark_group("walls");
    group.bench_function("index 6,250 boxes", |bencher| bencher.iter(|| floor.wall_set()));
    group.throughput(Throughput::Elements(floor.observers.len() as u64));
    let lines = || floor.observers.iter().map(|at| (at.position, at.position + at.facing * RANGE));
    let sets = [("boxes", floor.wall_set()), ("tiles", Walls::with_tiles([], tiles.unwrap()))];
    for (kind, walls) in sets.map(|(kind, walls)| (kind, walls.unwrap())) {
        let mut bench = |name, test: &dyn Fn(_, _) -> bool| {
            group.bench_function(BenchmarkId::new(name, kind), |bencher| {
                bencher.iter(|| lines().filter(|&(from, to)| test(from, to)).count());
            });
        };
        bench("any hit", &|from, to| walls.any_hit(from, to, Channel::Sight, &[]));
        bench("first hit", &|from, to| walls.first_hit(from, to, Channel::Sight, &[]).is_some());
        bench("sweep", &|from, to| walls.can_sweep(from, to, 0.45));
        bench("clearance", &|from, _| walls.clearance(from) > Some(1.0));
    }
}

fn sight(criterion: &mut Criterion) {
    crowds(criterion, "sight", &eye().unwrap(), |_, _| {});
}

/// Every target makes a noise in every tick.
fn hearing(criterion: &mut Criterion) {
    let (ear, step) = (
        Sensor::hearing(RANGE, Hearing::default().with_occlusion(0.5).unwrap()),
        Name::new("step"),
    );
    crowds(criterion, "hearing", &ear, |floor, watch| {
        for (index, target) in floor.targets.iter().enumerate() {
            let noise = Noise::new(target.position, 8.0, step).with_source(floor.target_id(index));
            watch.perception.make_noise(noise).unwrap();
        }
    });
}

fn crowds(
    criterion: &mut Criterion,
    name: &str,
    sensor: &Sensor,
    act: impl Fn(&Floor, &mut Watch),
) {
    let mut group = criterion.benchmark_group(name);
    for observers in [10, 100, 1000, 10_000] {
        let mut floor = Floor::new(observers, observers / 10);
        let mut watch = Watch::new(&floor, sensor.clone()).unwrap();
        group.throughput(Throughput::Elements(observers as u64));
        group.bench_function(BenchmarkId::from_parameter(observers), |bencher| {
            bencher.iter(|| {
                floor.advance();
                act(&floor, &mut watch);
                watch.tick(&floor, &mut Meter::default())
            });
        });
    }
}
