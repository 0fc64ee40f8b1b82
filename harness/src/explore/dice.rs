//! The source of every choice that exploring makes.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Random numbers, after any that a fuzzer dictates.
pub(super) struct Dice<'a> {
    /// Two bytes a throw, so that changing one byte changes one choice.
    dictated: &'a [u8],
    stream: Pcg32,
}

impl<'a> Dice<'a> {
    /// Each run has a stream of its own, so it does not matter which thread draws it.
    pub(super) fn new(seed: u64, run: u64) -> Self {
        let draw = |seed| xxh3_64_with_seed(&run.to_le_bytes(), seed);
        Self { dictated: &[], stream: Pcg32::new(draw(seed), draw(!seed)) }
    }

    pub(super) fn dictated(bytes: &'a [u8]) -> Self {
        Self { dictated: bytes, ..Self::new(0, 0) }
    }

    pub(super) fn has_dictation(&self) -> bool {
        self.dictated.len() >= 2
    }

    /// At least 0, and less than 1.
    pub(super) fn fraction(&mut self) -> f64 {
        match self.dictated.split_first_chunk() {
            Some((&bytes, rest)) => {
                self.dictated = rest;
                f64::from(u16::from_be_bytes(bytes)) / 65_536.0
            }
            None => f64::from(self.stream.next_u32()) / 4_294_967_296.0,
        }
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    pub(super) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    /// Both ends included.
    pub(super) fn whole(&mut self, low: u64, high: u64) -> u64 {
        (low + (self.fraction() * ((high - low) as f64 + 1.0)) as u64).min(high)
    }

    pub(super) fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.below(items.len()))
    }

    /// Up to `most` either way, and as likely to be near a thousandth of that as near all of it.
    pub(super) fn step(&mut self, most: f64) -> f64 {
        let halvings = self.below(11);
        self.between(-most, most) / f64::from(1 << halvings)
    }

    /// Nothing, or a little to either side of an edge.
    pub(super) fn hair(&mut self) -> f64 {
        const HAIRS: [f64; 8] = [0.0, 0.0, 0.002, -0.002, 0.01, -0.01, 0.1, -0.1];
        HAIRS[self.below(HAIRS.len())]
    }
}
