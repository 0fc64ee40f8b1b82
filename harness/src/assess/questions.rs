//! Questions whose answers are thrown away. Asking them must not change the run.

use std::hint::black_box;

use crate::frame::Frame;
use crate::judge::{Checks, Judge, Linting};
use crate::scenario::Scenario;

pub(super) struct Questions<'s>(Box<Judge<'s>>);

impl<'s> Questions<'s> {
    pub(super) fn new(scenario: &'s Scenario) -> Self {
        Self(Box::new(Judge::new(
            scenario,
            Checks { expect: true, lints: Linting::Named, margins: true },
        )))
    }

    /// Reads the scenario's expectations and lints, and all that can be asked of one pair of
    /// actors. The pair changes in each tick.
    pub(super) fn ask(&mut self, frame: &dyn Frame) {
        self.0.observe(frame);
        let actors = frame.scenario().actors.len().max(1) as u64;
        let [one, other] =
            [frame.tick(), frame.tick() / actors].map(|turn| frame.body((turn % actors) as usize));
        let (Some(one), Some(other), Some(runtime)) = (one, other, frame.runtime()) else { return };
        if let Some(percepts) = runtime.perception().of(one.id) {
            black_box((percepts.explain(other.id, &mut frame.walls()), percepts.in_view().count()));
        }
        if let Some(navigator) = runtime.navigation().navigator() {
            let (from, to) = (one.position(), other.position());
            black_box((navigator.path_cost(from, to), navigator.is_clear(from, to)));
        }
        black_box(frame.query_report(one.id));
    }
}
