//! Seeded random streams.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// One agent's stream. It depends only on the seed and the agent's key, so no other agent can
/// change what it draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Random(Pcg32);

impl Random {
    pub(crate) fn new(seed: u64, key: &str) -> Self {
        let draw = |seed| xxh3_64_with_seed(key.as_bytes(), seed);
        Self(Pcg32::new(draw(seed), draw(!seed)))
    }

    pub(crate) fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Uniform from 0 up to, but never reaching, 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        f64::from(self.next_u32()) / (1_u64 << 32) as f64
    }
}
