//! The whole tick, and whole scenarios.

use std::fs;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group};
use stakeout::Registry;
use stakeout_benches::town::{BRAIN, BRAIN_FILE, Game, Town};

criterion_group!(benches, tick, scenario);

fn tick(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tick");
    for guards in [10, 100, 1000, 10_000] {
        let mut game = Game::new(Town::new(guards)).unwrap();
        group.throughput(Throughput::Elements(guards as u64));
        group.bench_function(BenchmarkId::from_parameter(guards), |bencher| {
            bencher.iter(|| game.tick().unwrap());
        });
    }
}

/// A run of one tick is nearly all loading. The throughput is in scenarios a second.
fn scenario(criterion: &mut Criterion) {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::new());
    fs::write(folder.path().join(BRAIN_FILE), BRAIN).unwrap();
    let mut group = criterion.benchmark_group("scenario");
    group.throughput(Throughput::Elements(1));
    for (name, guards, ticks) in [("load 1", 1, 0), ("load 1,000", 1000, 0), ("25 s", 1, 1500)] {
        let file = folder.path().join("town.yaml");
        let text = Town::new(guards).scenario(ticks) + "expect: {always: guard0.exists}";
        fs::write(&file, text).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| stakeout::run(&file, &registry).unwrap());
        });
    }
}
