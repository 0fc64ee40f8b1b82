//! A hash of the exact bits of every pose and every event in every tick.

use serde::Serialize;
use stakeout_ai::{ActorId, Event, Pose, Tick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Bytes are hashed in batches of about this many.
const BATCH: usize = 4096;

#[derive(Serialize)]
pub(super) enum Record<'a> {
    Pose(ActorId, Pose),
    Gone(ActorId),
    Event(&'a Event),
}

/// Only changes are added. With the ticks that they fall in, they fix every pose all the same, and
/// an actor that stands still costs nothing.
#[derive(Default)]
pub(super) struct Digest {
    hash: u64,
    pending: Vec<u8>,
}

impl Digest {
    pub(super) fn add(&mut self, tick: Tick, record: Record<'_>) {
        let pending = std::mem::take(&mut self.pending);
        self.pending = postcard::to_extend(&(tick, record), pending).expect("plain data");
        if self.pending.len() >= BATCH {
            self.hash = xxh3_64_with_seed(&self.pending, self.hash);
            self.pending.clear();
        }
    }

    pub(super) fn value(&self, tick: Tick) -> u64 {
        xxh3_64_with_seed(&tick.to_le_bytes(), xxh3_64_with_seed(&self.pending, self.hash))
    }
}
