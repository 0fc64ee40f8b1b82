//! The cells that wait to be expanded, in rough order of their estimates.

use super::bits::ones;

const NONE: u32 = u32::MAX;
const WORDS: usize = 64;
const BUCKETS: usize = WORDS * 64;

/// A ring of buckets, each a stack. Order within a bucket is not by estimate: the search expands
/// a cell again if it finds a cheaper way to it, and ends only when no bucket could hold one.
/// Taking the newest first follows a line of equal estimates straight to the goal.
#[derive(Debug)]
pub(super) struct Queue {
    /// Each bucket's newest entry.
    tops: [u32; BUCKETS],
    /// A bit for each bucket that has had an entry since it was last found empty.
    filled: [u64; WORDS],
    /// A cell, and the entry below it.
    entries: Vec<[u32; 2]>,
    /// How many have been used, and the first of those that are free again.
    used: u32,
    spare: u32,
    /// The bucket that is `n` after `current` starts at the estimate `base + (n << shift)`.
    base: u64,
    shift: u32,
    current: usize,
}

impl Queue {
    pub(super) fn new(capacity: usize) -> Box<Self> {
        Box::new(Self {
            tops: [NONE; BUCKETS],
            filled: [0; WORDS],
            entries: vec![[0; 2]; capacity],
            used: 0,
            spare: NONE,
            base: 0,
            shift: 0,
            current: 0,
        })
    }

    /// Sets the buckets at least `width` wide, and so that the ring spans `span`.
    pub(super) fn scale(&mut self, width: u64, span: u64) {
        self.shift = width.max(span / BUCKETS as u64).next_power_of_two().ilog2();
    }

    /// Empties it, ready for estimates from `base` up.
    pub(super) fn restart(&mut self, base: u64) {
        for (tops, filled) in self.tops.chunks_exact_mut(64).zip(&mut self.filled) {
            ones(std::mem::take(filled)).for_each(|bit| tops[bit] = NONE);
        }
        (self.used, self.spare, self.base, self.current) = (0, NONE, base, 0);
    }

    /// Says whether there was room. An estimate outside the ring goes in the nearest bucket.
    #[inline(always)]
    pub(super) fn push(&mut self, cell: usize, estimate: u64) -> bool {
        let ahead = (estimate.saturating_sub(self.base) >> self.shift).min(BUCKETS as u64 - 64);
        let bucket = (self.current + ahead as usize) % BUCKETS;
        let entry = [cell as u32, self.tops[bucket]];
        if let Some(fresh) = self.entries.get_mut(self.used as usize) {
            (*fresh, self.tops[bucket]) = (entry, self.used);
            self.used += 1;
        } else if let Some(spare) = self.entries.get_mut(self.spare as usize) {
            self.tops[bucket] = self.spare;
            self.spare = std::mem::replace(spare, entry)[1];
        } else {
            return false;
        }
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        true
    }

    /// The newest cell of the lowest bucket, and the estimate at which that bucket starts.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(usize, u64)> {
        if self.is_between_buckets() {
            self.advance()?;
        }
        let top = &mut self.tops[self.current % BUCKETS];
        let [cell, below] = &mut self.entries[*top as usize];
        (*top, *below, self.spare) = (*below, self.spare, *top);
        Some((*cell as usize, self.base))
    }

    /// Whether the next cell will come from a later bucket than the last did.
    #[inline(always)]
    pub(super) fn is_between_buckets(&self) -> bool {
        self.tops[self.current % BUCKETS] == NONE
    }

    /// Goes on from an empty bucket to the next that is not.
    #[inline]
    fn advance(&mut self) -> Option<()> {
        let at = self.current % BUCKETS;
        self.filled[at / 64] &= !(1 << (at % 64));
        // The ring is never filled all the way round, so a word holds nothing behind `current`.
        let word = (at / 64..at / 64 + WORDS).find(|word| self.filled[word % WORDS] != 0)?;
        let next = word * 64 + self.filled[word % WORDS].trailing_zeros() as usize;
        self.base += ((next - at) as u64) << self.shift;
        self.current = next % BUCKETS;
        Some(())
    }
}
