//! Criterion benchmarks of each part.

mod navigation;
mod perception;
mod query;

criterion::criterion_main!(navigation::benches, perception::benches, query::benches);
