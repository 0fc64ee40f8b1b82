//! Brains alone, with no senses or routes.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group};
use stakeout_benches::decisions::{Flags, Forest};

criterion_group!(benches, trees);

fn trees(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("decisions");
    for agents in [1000, 10_000] {
        let mut flags = Flags::new(agents);
        let mut forest = Forest::new(&flags).unwrap();
        group.throughput(Throughput::Elements(agents as u64));
        group.bench_function(BenchmarkId::from_parameter(agents), |bencher| {
            bencher.iter(|| {
                flags.flip();
                forest.tick(&flags).unwrap()
            });
        });
    }
}
