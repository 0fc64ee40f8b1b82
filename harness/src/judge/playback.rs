//! A further run of a scenario, for a closer look at it.

use super::{Memory, Scene, Triggers};
use crate::Registry;
use crate::scenario::Scenario;
use crate::scenario::expect::Condition;
use crate::simulation::Simulation;

/// A run in which some expressions can be read after each tick.
pub(super) struct Playback<'s> {
    simulation: Simulation<'s>,
    triggers: Triggers<'s>,
    memory: Memory<'s>,
    ticks_left: u64,
}

impl<'s> Playback<'s> {
    /// `None` if the scenario can't start, which its first run has reported.
    pub(super) fn new(
        scenario: &'s Scenario,
        registry: &Registry,
        conditions: impl Iterator<Item = &'s Condition>,
    ) -> Option<Self> {
        Some(Self {
            simulation: Simulation::new(scenario, registry).ok()?,
            triggers: Triggers::new(scenario),
            memory: Memory::new(conditions),
            ticks_left: scenario.duration + 1,
        })
    }

    /// Runs the next tick, if there is one and it goes well.
    pub(super) fn step(&mut self) -> Option<Scene<'_>> {
        self.ticks_left = self.ticks_left.checked_sub(1)?;
        self.simulation.step().ok()?;
        self.memory.observe(&self.simulation);
        let mut fired = Vec::new();
        self.triggers.observe(&self.simulation, |entry| fired.push(entry));
        fired.into_iter().for_each(|entry| self.simulation.fire(entry));
        Some(self.scene())
    }

    /// The tick that was run last.
    pub(super) fn scene(&self) -> Scene<'_> {
        Scene::new(&self.simulation, &self.memory)
    }
}
