//! The bytes that stand for something written, in a fingerprint. Snapshots hold fingerprints, so
//! these never change.

use postcard::ser_flavors::{AllocVec, Flavor};
use serde::Serialize;

/// Drops the sign of a zero, which is all that marks a point with no height.
struct Unsigned(AllocVec);

impl Flavor for Unsigned {
    type Output = Vec<u8>;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.try_push(byte)
    }

    /// No text or whole number is written as those four bytes.
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.try_extend(if bytes == (-0.0_f32).to_le_bytes() { &[0; 4] } else { bytes })
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        self.0.finalize()
    }
}

pub(crate) fn fingerprinted(written: &impl Serialize) -> Vec<u8> {
    postcard::serialize_with_flavor(written, Unsigned(AllocVec::new())).unwrap_or_default()
}
