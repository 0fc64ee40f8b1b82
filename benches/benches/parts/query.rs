//! Cover queries in a field of pillars, at once and in slices.

use criterion::{Criterion, Throughput};
use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::navigation::{Body, GridNavigator, Level, Navigation};
use stakeout_ai::query::{Answered, Parts, Queries, Query};
use stakeout_ai::{ActorId, Budget, Meter, Pose, Rate, Vec3, Work};

const AGENT: ActorId = ActorId::new(0, 0);

fn pillars() -> Walls {
    let corners = (0..64_u8).map(|at| Vec3::xz((at % 8).into(), (at / 8).into()) * 8.0);
    let pillar = |at| Shape::rect(at + Vec3::xz(3.0, 3.0), at + Vec3::xz(5.0, 5.0)).unwrap();
    Walls::new(corners.map(pillar).map(Wall::new)).unwrap()
}

fn cover(spacing: f64, ranked_by: &str) -> Query {
    let text = format!(
        "generate: {{grid: {{extent: 7.875, spacing: {spacing}}}}}
tests:
  - navigable
  - {{test: line_of_sight, to: [45, 41], keep: false}}
  - {{test: {ranked_by}, score: {{range: [0, 30], curve: falling}}}}"
    );
    Query::from_yaml("cover.query.yaml", text, &Parts::default()).unwrap()
}

fn cover_queries(criterion: &mut Criterion) {
    let (mut walls, pose) = (pillars(), Pose::new([32.5, 32.5], Vec3::EAST).unwrap());
    let level = Level::new(Bounds::new([0.0, 0.0], [64.0, 64.0]), &walls);
    let mut ground = Navigation::new(Rate::default());
    ground.set_navigator(Box::new(GridNavigator::new(level, Default::default()).unwrap()));
    ground.add(AGENT, pose.position(), Body::default()).unwrap();
    let sliced = Budget::default()
        .with_limit(Work::Candidates, 64)
        .with_limit(Work::Rays, 16)
        .with_limit(Work::Steps, 128);

    let mut group = criterion.benchmark_group("queries");
    for (spacing, ranked_by) in [(1.0, "distance"), (0.25, "distance"), (1.0, "path_cost")] {
        let query = cover(spacing, ranked_by);
        let expected = query.run(AGENT, &pose, &mut walls, &ground);
        let mut queries = Queries::default();
        queries.add(AGENT, [&query], 0).unwrap();
        group.throughput(Throughput::Elements(expected.generated.into()));
        for (way, budget) in [("at_once", Budget::default()), ("sliced", sliced)] {
            group.bench_function(format!("{ranked_by}/{}/{way}", expected.generated), |bencher| {
                bencher.iter(|| {
                    queries.request(AGENT, 0, &query, &pose).unwrap();
                    while queries.is_pending(AGENT) {
                        let check = &mut |_, end: Answered| assert_eq!(end.answer, expected);
                        queries.tick(&mut Meter::new(&budget), &mut walls, &mut ground, check);
                    }
                });
            });
        }
    }
    group.finish();
}

criterion::criterion_group!(benches, cover_queries);
