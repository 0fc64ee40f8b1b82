//! Questions whose answers are thrown away. Asking them must not change the run.

use std::hint::black_box;

use crate::judge::{Checks, Judge};
use crate::scenario::Scenario;
use crate::simulation::Simulation;

pub(super) struct Questions<'s>(Box<Judge<'s>>);

impl<'s> Questions<'s> {
    pub(super) fn new(scenario: &'s Scenario) -> Self {
        Self(Box::new(Judge::new(scenario, Checks { expect: true, lints: true })))
    }

    /// Reads the scenario's expectations and lints, and all that can be asked of one pair of
    /// actors. The pair changes in each tick.
    pub(super) fn ask(&mut self, simulation: &Simulation<'_>) {
        self.0.observe(simulation);
        let actors = simulation.scenario().actors.len().max(1) as u64;
        let [one, other] = [simulation.tick(), simulation.tick() / actors]
            .map(|turn| simulation.body((turn % actors) as usize));
        let (Some(one), Some(other)) = (one, other) else { return };
        let (runtime, mut walls) = (simulation.runtime(), simulation.walls());
        if let Some(percepts) = runtime.perception().of(one.id) {
            black_box((percepts.explain(other.id, &mut walls), percepts.in_view().count()));
        }
        if let Some(navigator) = runtime.navigation().navigator() {
            let (from, to) = (one.position(), other.position());
            black_box((navigator.path_cost(from, to), navigator.is_clear(from, to)));
        }
        black_box(runtime.queries().explain(one.id, &mut walls, runtime.navigation()));
    }
}
