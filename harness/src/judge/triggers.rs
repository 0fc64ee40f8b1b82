//! The script's `when` and `whenever`.

use super::window::Edge;
use super::{Memory, Scene};
use crate::scenario::expect::Condition;
use crate::scenario::{Scenario, Trigger};
use crate::simulation::Simulation;

/// Watches the expressions that set script entries off.
pub(crate) struct Triggers<'s> {
    memory: Memory<'s>,
    armed: Vec<Armed<'s>>,
}

struct Armed<'s> {
    entry: usize,
    condition: &'s Condition,
    it: Option<usize>,
    once: bool,
    edge: Edge,
}

impl<'s> Triggers<'s> {
    pub(crate) fn new(scenario: &'s Scenario) -> Self {
        let armed = scenario.script.iter().enumerate().filter_map(|(entry, written)| {
            let (condition, once) = match &written.trigger {
                Trigger::At(_) => return None,
                Trigger::When(condition) => (condition, true),
                Trigger::Whenever(condition) => (condition, false),
            };
            Some(Armed { entry, condition, it: written.it, once, edge: Edge::new(condition) })
        });
        let armed: Vec<_> = armed.collect();
        Self { memory: Memory::new(armed.iter().map(|armed| armed.condition)), armed }
    }

    /// Gives `fire` the index of each entry that the tick just run sets off, in file order.
    #[inline]
    pub(crate) fn observe(&mut self, simulation: &Simulation<'_>, mut fire: impl FnMut(usize)) {
        if self.armed.is_empty() {
            return;
        }
        self.memory.observe(simulation);
        let scene = Scene::new(simulation, &self.memory);
        self.armed.retain_mut(|armed| {
            let occurs = armed.edge.occurs(armed.condition, scene.with(armed.it));
            if occurs {
                fire(armed.entry);
            }
            !(occurs && armed.once)
        });
    }
}
