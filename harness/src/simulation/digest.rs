//! A hash of the exact bits of every pose and every event in every tick.

use serde::Serialize;
use stakeout_ai::{ActorId, Event, Name, Pose, Tick, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Bytes are hashed in batches of about this many.
const BATCH: usize = 4096;

/// What a record starts with, to tell the two kinds apart.
const POSE: u32 = 1;
const RECORD: u8 = 0;

/// Anything but a pose.
#[derive(Serialize)]
pub(crate) enum Record<'a> {
    Gone(ActorId),
    Event(&'a Event),
    /// These two are what a game has reported.
    Fact(ActorId, Name, Value),
    Door(Option<usize>, bool),
}

/// Only changes are added. With the ticks that they fall in, they fix every pose all the same, and
/// an actor that stands still costs nothing.
#[derive(Clone, Default)]
pub(super) struct Digest {
    hash: u64,
    pending: Vec<u8>,
}

impl Digest {
    pub(super) fn add(&mut self, tick: Tick, record: Record<'_>) {
        let pending = std::mem::take(&mut self.pending);
        self.pending = postcard::to_extend(&(RECORD, tick, record), pending).expect("plain data");
        self.hash_if_full();
    }

    /// Poses are most of what is added, so they take a fixed layout that is quick to write.
    #[inline]
    pub(super) fn add_pose(&mut self, tick: Tick, actor: ActorId, pose: Pose) {
        let [[x, y, z], [east, up, south]] = [pose.position(), pose.facing()]
            .map(|it| [it.x.to_bits(), it.y.to_bits(), it.z.to_bits()]);
        let (slot, life) = (actor.slot() as u32, actor.generation());
        let words = [POSE, tick as u32, slot, life, x, y, z, east, up, south];
        self.pending.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
        self.hash_if_full();
    }

    #[inline]
    fn hash_if_full(&mut self) {
        if self.pending.len() >= BATCH {
            self.hash = xxh3_64_with_seed(&self.pending, self.hash);
            self.pending.clear();
        }
    }

    pub(super) fn value(&self, tick: Tick) -> u64 {
        xxh3_64_with_seed(&tick.to_le_bytes(), xxh3_64_with_seed(&self.pending, self.hash))
    }
}
