//! The noises that some listener has yet to test.

use std::collections::VecDeque;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::Noise;
use super::roster::Percept;
use crate::Tick;
use crate::geometry::nearby::{Grid, Sector};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub(super) noise: Noise,
    /// What the noise gives away about its source, and the source's class when it was made.
    pub(super) source: Option<(Percept, u32)>,
    /// The first tick in which it could be heard, once that has come.
    pub(super) since: Option<Tick>,
}

/// Noises are numbered as they are made, so a listener needs only the number of its next one.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Noises {
    pub(super) waiting: VecDeque<Waiting>,
    /// The number of the oldest that is waiting.
    pub(super) first: u64,
    /// The tick since which some noise has always been waiting.
    pub(super) since: Tick,
}

impl Noises {
    /// The number that the next noise will have.
    #[inline]
    pub(super) fn end(&self) -> u64 {
        self.first + self.waiting.len() as u64
    }

    /// Says whether the oldest had to make way.
    pub(super) fn push(&mut self, noise: Waiting, capacity: usize) -> bool {
        let full = self.waiting.len() >= capacity;
        if full {
            self.drop_before(self.first + 1);
        }
        self.waiting.push_back(noise);
        full
    }

    /// Dates the new noises, drops those as old as `lifetime`, and says how many those were.
    pub(super) fn age(&mut self, now: Tick, lifetime: Tick) -> u64 {
        if self.waiting.front().is_some_and(|oldest| oldest.since.is_none()) {
            self.since = now;
        }
        for waiting in self.waiting.iter_mut().rev().take_while(|waiting| waiting.since.is_none()) {
            waiting.since = Some(now);
        }
        let old = |waiting: &&Waiting| waiting.since.is_some_and(|since| now - since >= lifetime);
        let expired = self.waiting.iter().take_while(old).count() as u64;
        self.drop_before(self.first + expired);
        expired
    }

    #[inline]
    pub(super) fn drop_before(&mut self, number: u64) {
        while self.first < number && self.waiting.pop_front().is_some() {
            self.first += 1;
        }
    }
}

/// Finds the waiting noises near a point.
#[derive(Debug, Default)]
pub(super) struct NoiseIndex {
    pub(super) grid: Grid,
    pub(super) current: bool,
}

impl NoiseIndex {
    /// Visits the places in the buffer of the noises in a sector.
    #[inline(always)]
    pub(super) fn visit(&mut self, noises: &Noises, sector: &Sector, visit: impl FnMut(u32)) {
        if !self.current {
            self.index(noises, sector.reach);
        }
        self.grid.within(sector, visit);
    }

    #[cold]
    fn index(&mut self, noises: &Noises, reach: f32) {
        let points = noises.waiting.iter().enumerate();
        let points = points.map(|(place, waiting)| (place as u32, waiting.noise.position));
        self.grid.rebuild(reach.clamp(4.0, 64.0), points);
        self.current = true;
    }
}
