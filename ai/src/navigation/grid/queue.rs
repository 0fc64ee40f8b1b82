//! The cells that wait to be expanded, in rough order of their estimates.

const NONE: u32 = u32::MAX;
const WORDS: usize = 64;
const BUCKETS: usize = WORDS * 64;

/// A ring of buckets, each a stack. Order within a bucket is not by estimate: the search expands
/// a cell again if it finds a cheaper way to it, and ends only when no bucket could hold one.
/// Taking the newest first follows a line of equal estimates straight to the goal.
#[derive(Debug)]
pub(super) struct Queue {
    /// Each bucket's newest entry. It means nothing unless the bucket is marked in `filled`.
    tops: Box<[u32; BUCKETS]>,
    filled: [u64; WORDS],
    /// A bit for each word of `filled` that is not zero.
    summary: u64,
    /// A cell, and the entry below it.
    entries: Vec<[u32; 2]>,
    capacity: usize,
    spare: u32,
    /// Bucket `n` starts at the estimate `base + (n << shift)`.
    base: u64,
    shift: u32,
    current: u64,
}

impl Queue {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            tops: Box::new([0; BUCKETS]),
            filled: [0; WORDS],
            summary: 0,
            entries: Vec::with_capacity(capacity),
            capacity,
            spare: NONE,
            base: 0,
            shift: 0,
            current: 0,
        }
    }

    /// Sets the buckets at least `width` wide, and so that the ring spans `span`.
    pub(super) fn scale(&mut self, width: u64, span: u64) {
        self.shift = width.max(span / BUCKETS as u64).next_power_of_two().ilog2();
    }

    /// Empties it, ready for estimates from `base` up.
    pub(super) fn restart(&mut self, base: u64) {
        (self.filled, self.summary) = ([0; WORDS], 0);
        self.entries.clear();
        (self.spare, self.base, self.current) = (NONE, base, 0);
    }

    /// Says whether there was room. An estimate outside the ring goes in the nearest bucket.
    #[inline]
    pub(super) fn push(&mut self, cell: usize, estimate: u64) -> bool {
        let bucket = estimate.saturating_sub(self.base) >> self.shift;
        let bucket = bucket.max(self.current).min(self.current + BUCKETS as u64 - 64);
        let bucket = bucket as usize % BUCKETS;
        let (word, bit) = (bucket / 64, 1 << (bucket % 64));
        let below = if self.filled[word] & bit == 0 { NONE } else { self.tops[bucket] };
        let entry = [cell as u32, below];
        if let Some(spare) = self.entries.get_mut(self.spare as usize) {
            self.tops[bucket] = self.spare;
            self.spare = std::mem::replace(spare, entry)[1];
        } else if self.entries.len() < self.capacity {
            self.tops[bucket] = self.entries.len() as u32;
            self.entries.push(entry);
        } else {
            return false;
        }
        self.filled[word] |= bit;
        self.summary |= 1 << word;
        true
    }

    /// The newest cell of the lowest bucket, and the estimate at which that bucket starts.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(usize, u64)> {
        let at = self.current as usize % BUCKETS;
        // The ring is never filled all the way round, so a word holds nothing behind `current`.
        let onward = self.summary.rotate_right((at / 64) as u32);
        if onward == 0 {
            return None;
        }
        let word = (at / 64 + onward.trailing_zeros() as usize) % WORDS;
        let bucket = (word * 64 + self.filled[word].trailing_zeros() as usize) % BUCKETS;
        self.current += (bucket.wrapping_sub(at) % BUCKETS) as u64;
        let top = self.tops[bucket];
        let [cell, below] = self.entries[top as usize];
        self.entries[top as usize][1] = std::mem::replace(&mut self.spare, top);
        self.tops[bucket] = below;
        self.filled[word] &= !(u64::from(below == NONE) << (bucket % 64));
        self.summary &= !(u64::from(self.filled[word] == 0) << word);
        Some((cell as usize, self.base + (self.current << self.shift)))
    }
}
