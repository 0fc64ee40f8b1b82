//! One expectation, followed through a run for one member of its `each`.

use super::Scene;
use super::blanks::Blanks;
use super::progress::{Progress, Response};
use super::verdict::{Miss, Verdict, never_opened};
use super::window::Gate;
use crate::scenario::expect::Expectation;

pub(super) struct Check<'s> {
    expectation: &'s Expectation,
    pub(super) it: Option<usize>,
    gate: Gate,
    progress: Progress,
    /// Whether a later tick could change `progress`.
    undecided: bool,
    /// The operands that have had no value yet.
    blank: Vec<usize>,
}

impl<'s> Check<'s> {
    pub(super) fn new(
        expectation: &'s Expectation,
        it: Option<usize>,
        blanks: &Blanks<'_>,
    ) -> Self {
        let progress = Progress::new(&expectation.form);
        Self {
            expectation,
            it,
            gate: Gate::default(),
            progress,
            undecided: true,
            blank: blanks.all(),
        }
    }

    /// Takes in a tick, and says whether a later one could matter.
    #[inline]
    pub(super) fn observe(&mut self, scene: Scene<'_>, blanks: &Blanks<'_>) -> bool {
        let scene = scene.with(self.it);
        let inside = self.gate.admits(&self.expectation.window, scene);
        // What closes the window, or answers a `whenever` after it, is put to the test too.
        let is_read = inside
            || matches!(self.progress, Progress::Whenever(Response { waiting: Some(_), .. }))
            || self.gate.was_closed_by_its_condition(&self.expectation.window, scene.tick());
        if is_read && !self.blank.is_empty() {
            blanks.strike(&mut self.blank, scene);
        }
        self.undecided =
            self.undecided && self.progress.observe(self.expectation, &self.gate, inside, scene);
        self.undecided || !(self.blank.is_empty() || self.gate.closed)
    }

    /// What is wrong, once no tick is left that could matter.
    pub(super) fn conclude(&self, scene: Scene<'_>, blanks: &Blanks<'s>) -> Option<Miss<'s>> {
        let scene = scene.with(self.it);
        let Some(ticks) = self.gate.ticks else {
            return Some(never_opened(self.expectation, scene));
        };
        let verdict = Verdict { expectation: self.expectation, scene, ticks };
        verdict.of(&self.progress).or_else(|| verdict.blank(blanks, &self.blank))
    }
}
