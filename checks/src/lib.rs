//! Properties that both the property tests and the fuzzers check. Each module has an `Input` that
//! any bytes can make, and a `check` that panics if the property fails on it.

pub mod brain;
pub mod perception;
pub mod query;
pub mod scenario;
pub mod walls;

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
