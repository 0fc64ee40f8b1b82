//! Criterion benchmarks of each part, and of the whole.

mod decisions;
mod navigation;
mod perception;
mod query;
mod town;

criterion::criterion_main!(
    navigation::benches,
    perception::benches,
    decisions::benches,
    query::benches,
    town::benches
);
