//! Workloads that the benchmarks share.

pub mod crowds;
pub mod decisions;
pub mod maps;
pub mod meshes;
pub mod sensing;
pub mod town;

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Seeded random numbers, so that a workload is the same in every run.
#[derive(Debug)]
pub struct Dice(Pcg32);

impl Dice {
    /// The stream of this seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Any 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 to `top`.
    pub fn up_to(&mut self, top: f32) -> f32 {
        (f64::from(self.0.next_u32()) / f64::from(u32::MAX)) as f32 * top
    }
}

/// How long some work takes.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// How long some work keeps this thread on a CPU, which other processes disturb far less. Reading
/// that clock takes about a microsecond, so it suits only longer work.
pub fn cpu_time(work: impl FnOnce()) -> Duration {
    let start = ThreadTime::now();
    work();
    start.elapsed()
}

/// The time that this many percent of the samples are within.
pub fn percentile(samples: &mut [Duration], percent: usize) -> Duration {
    samples.sort_unstable();
    samples[(samples.len() * percent).div_ceil(100).saturating_sub(1)]
}
