//! Criterion benchmarks of each part.

mod perception;
mod query;

criterion::criterion_main!(perception::benches, query::benches);
