//! A bit for each cell.

/// Bits that can be read many at a time from any place.
#[derive(Clone, Debug, Default)]
pub(super) struct Bits(Vec<u8>);

impl Bits {
    /// How many bits of a [`window`](Self::window) are always good.
    pub(super) const WINDOW: usize = 56;

    pub(super) fn new(length: usize) -> Self {
        Self(vec![0; length / 8 + 16])
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> bool {
        self.0[at / 8] >> (at % 8) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, at: usize, value: bool) {
        let byte = &mut self.0[at / 8];
        *byte = *byte & !(1 << (at % 8)) | u8::from(value) << (at % 8);
    }

    #[inline]
    pub(super) fn flip(&mut self, at: usize) {
        self.0[at / 8] ^= 1 << (at % 8);
    }

    /// The bits from `at` on, lowest first. All 64 are good if `at` is a multiple of 8.
    #[inline]
    pub(super) fn window(&self, at: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(&self.0[at / 8..at / 8 + 8]);
        u64::from_le_bytes(bytes) >> (at % 8)
    }
}

/// The places of a word's set bits, lowest first.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
