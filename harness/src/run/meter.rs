//! How far the runs of a command have come.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::driver::{Fault, Launcher, Source};
use crate::scenario::{Footprint, Scenario};

/// Work that takes a second or so, in ticks of one actor.
const LONG: u64 = 5_000_000;

#[derive(Default)]
pub(crate) struct Meter {
    ticks_done: AtomicU64,
    ticks_known: AtomicU64,
    work_known: AtomicU64,
}

impl Meter {
    /// Takes in a file whose cases are all much like the first.
    pub(crate) fn expect(&self, first: &Scenario, cases: usize) {
        let (ticks, cases) = (first.duration + 1, cases as u64);
        let setting_up = Footprint::of(first).total() >> 12;
        self.ticks_known.fetch_add(ticks * cases, Relaxed);
        let work = (ticks * first.actors.len().max(1) as u64 + setting_up) * cases;
        self.work_known.fetch_add(work.min(LONG), Relaxed);
    }

    pub(crate) fn advance(&self, ticks: u64) {
        self.ticks_done.fetch_add(ticks, Relaxed);
    }

    /// The ticks that have run, and those of all the files that have been started.
    pub(crate) fn ticks(&self) -> (u64, u64) {
        let done = self.ticks_done.load(Relaxed);
        (done, self.ticks_known.load(Relaxed).max(done))
    }

    /// Whether those files are much work on any machine, and not just slow on a busy one.
    pub(crate) fn is_long(&self) -> bool {
        self.work_known.load(Relaxed) >= LONG
    }
}

/// A launcher whose every run is counted.
pub(crate) struct Metered<'a>(pub(crate) &'a dyn Launcher, pub(crate) &'a Arc<Meter>);

impl Launcher for Metered<'_> {
    fn launch<'s>(&self, scenario: &'s Scenario) -> Result<Box<dyn Source + 's>, Fault> {
        self.0.launch(scenario)
    }

    fn settle<'s>(&self, scenario: &'s Scenario) -> Cow<'s, Scenario> {
        self.0.settle(scenario)
    }

    fn meter(&self) -> Option<Arc<Meter>> {
        Some(Arc::clone(self.1))
    }
}
