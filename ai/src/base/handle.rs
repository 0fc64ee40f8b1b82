//! Handles to actors.

use serde::{Deserialize, Serialize};

/// Names one life of one actor. Its slot may be used again, but never with the same generation,
/// so a handle that outlives its actor refers to nobody.
///
/// Handles order by slot, and every tie between actors goes to the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId {
    slot: u32,
    generation: u32,
}

impl ActorId {
    /// A handle of the caller's own, for a service that is used with no runtime.
    pub const fn new(slot: u32, generation: u32) -> Self {
        Self { slot, generation }
    }

    /// A small number that no other living actor has, fit to index the host's own arrays.
    pub const fn slot(self) -> usize {
        self.slot as usize
    }

    /// Tells this actor from the others that have had its slot.
    pub const fn generation(self) -> u32 {
        self.generation
    }
}
