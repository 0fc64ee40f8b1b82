//! The agents that a tick looks at, and those of them that need a turn.

use educe::Educe;

use crate::geometry::nearby::Catch;
use crate::perception::agent::{Agent, SensingState};
use crate::perception::crowd::Layers;

/// How many agents are sorted out together.
pub(crate) const BATCH: usize = 256;

/// How many slots share a word of the roll. The cache is asked for an agent a word before it is sorted out.
pub(super) const WORD: usize = u32::BITS as usize;

/// The slots that a tick need look at: all but those found to hold an actor that can know nothing.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Roll(Vec<u32>);

impl Roll {
    pub(crate) fn insert(&mut self, slot: usize) {
        self.0.resize(self.0.len().max(slot / WORD + 1), 0);
        self.0[slot / WORD] |= 1 << (slot % WORD);
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.0[slot / WORD] &= !(1 << (slot % WORD));
    }

    /// Those of the batch that begins at the slot `start`.
    #[inline(always)]
    pub(crate) fn words(&self, start: usize) -> impl Iterator<Item = (usize, u32)> {
        (start..).step_by(WORD).zip(self.0.iter().copied().skip(start / WORD).take(BATCH / WORD))
    }
}

/// An agent that needs a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Busy {
    pub(crate) slot: u32,
    /// What is near its first sensor, if that was looked up on the way.
    pub(crate) catch: Option<Catch>,
    /// The layers that the catch is of, if that sensor has begun a [plain look](super::plain).
    pub(crate) plain: Option<Layers>,
    /// Whether it rests on if that look finds nobody.
    pub(crate) rests: bool,
    /// Whether it may have a noise to test.
    pub(crate) listens: bool,
}

/// The busy agents of the batch in hand. Every agent is written to the list and only those are
/// counted, since a branch between the two could not be predicted.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(super) busy: Vec<Busy>,
    /// How many of those count.
    pub(super) len: usize,
    /// What is near each of the agents that are being sorted out.
    pub(super) catches: [Option<Catch>; WORD],
}

impl Batch {
    pub(crate) fn make_room(&mut self, actors: usize) {
        self.busy.resize(actors.min(BATCH), Busy::default());
    }

    #[inline(always)]
    pub(crate) fn busy(&self) -> &[Busy] {
        &self.busy[..self.len]
    }

    #[inline(always)]
    fn state<'a>(&self, agents: &'a [Option<Agent>], number: usize) -> Option<&'a SensingState> {
        let busy = self.busy().get(number).filter(|busy| !busy.rests)?;
        Some(&agents.get(busy.slot as usize)?.as_ref()?.sensing)
    }

    /// Asks the cache for what the turn of a busy agent reads first.
    #[inline(always)]
    pub(crate) fn fetch_memory(&self, agents: &[Option<Agent>], number: usize) {
        self.state(agents, number).into_iter().for_each(SensingState::prefetch);
    }

    /// Asks for the rest of what it reads.
    #[inline(always)]
    pub(crate) fn fetch_tracks(&self, agents: &[Option<Agent>], number: usize) {
        self.state(agents, number).into_iter().for_each(|it| it.memory.prefetch_tracks());
    }
}
