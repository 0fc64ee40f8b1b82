//! Properties that both the property tests and the fuzzers check. Each module has an `Input` that
//! any bytes can make, and a `check` that panics if the property fails on it.

mod level;

pub mod brain;
pub mod corners;
pub mod frames;
pub mod mesh;
pub mod perception;
pub mod plan;
pub mod planner;
pub mod query;
pub mod routes;
pub mod scenario;
pub mod search;
pub mod snapshot;
pub mod squad;
pub mod walls;
pub mod written;

/// What some work gives, after checking that it did not allocate.
fn without_allocation<T>(work: impl FnOnce() -> T) -> T {
    let mut result = None;
    assert_eq!(allocation_counter::measure(|| result = Some(work())).count_total, 0);
    result.expect("the work has run")
}

/// Bits that look random, and are the same for the same key.
fn noise(key: [u32; 4]) -> u32 {
    let mix =
        |bits: u64, part| (bits ^ u64::from(part) ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(key.into_iter().fold(1, mix), 0) >> 32) as u32
}

/// Runs a check on `cases` inputs, each made from up to `bytes` seeded random bytes.
#[cfg(test)]
fn drive<T: for<'a> arbitrary::Arbitrary<'a>>(cases: u32, bytes: usize, check: fn(T)) {
    use proptest::prelude::any;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config = Config { cases, rng_seed, failure_persistence, ..Config::default() };
    let mut runner = TestRunner::new(Config { max_shrink_time: 5000, ..config });
    let result = runner.run(&proptest::collection::vec(any::<u8>(), 0..=bytes), |bytes| {
        T::arbitrary(&mut arbitrary::Unstructured::new(&bytes)).into_iter().for_each(check);
        Ok(())
    });
    result.unwrap();
}

/// Runs a check on bytes that a fuzzer found, read as it reads them.
#[cfg(test)]
fn repeat<T: for<'a> arbitrary::Arbitrary<'a>>(bytes: &[u8], check: fn(T)) {
    check(T::arbitrary_take_rest(arbitrary::Unstructured::new(bytes)).unwrap());
}
