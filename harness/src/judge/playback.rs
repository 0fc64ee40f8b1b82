//! A further run of a scenario, for a closer look at it.

use super::{Memory, Scene};
use crate::driver::{Driver, Launcher};
use crate::scenario::Scenario;
use crate::scenario::expect::Condition;

/// A run in which some expressions can be read after each tick.
pub(super) struct Playback<'s>(Driver<'s>, Memory<'s>);

impl<'s> Playback<'s> {
    /// `None` if the scenario can't start, which its first run has reported.
    pub(super) fn new(
        scenario: &'s Scenario,
        launcher: &dyn Launcher,
        conditions: impl Iterator<Item = &'s Condition>,
    ) -> Option<Self> {
        Some(Self(Driver::new(scenario, launcher).ok()?, Memory::new(conditions)))
    }

    /// Runs the next tick, if there is one and it goes well.
    pub(super) fn step(&mut self) -> Option<Scene<'_>> {
        self.1.observe(self.0.step().ok()??);
        Some(self.scene())
    }

    /// The tick that was run last.
    pub(super) fn scene(&self) -> Scene<'_> {
        Scene::new(self.0.frame(), &self.1)
    }
}
