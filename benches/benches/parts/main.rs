//! Criterion benchmarks of each part.

mod perception;

criterion::criterion_main!(perception::benches);
