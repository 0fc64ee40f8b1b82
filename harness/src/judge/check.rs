//! One expectation, followed through a run for one member of its `each`.

use stakeout_ai::Tick;

use super::Scene;
use super::blanks::Blanks;
use super::progress::{Progress, Response};
use super::verdict::{Miss, Verdict, never_opened};
use super::window::Gate;
use crate::scenario::expect::{Expectation, Form, Moment, Term};

pub(super) struct Check<'s> {
    expectation: &'s Expectation,
    pub(super) it: Option<usize>,
    gate: Gate,
    progress: Progress,
    /// Whether a later tick could change `progress`.
    undecided: bool,
    /// The operands that have had no value yet.
    blank: Vec<usize>,
    rest: Rest,
}

/// The ticks that a check can pass over, since they could not change it.
#[derive(Clone, Copy, Default)]
struct Rest {
    until: Tick,
    /// Whether a tick with any event in it must be looked at all the same.
    wakes_for_events: bool,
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
            rest: Rest::default(),
        }
    }

    /// Takes in a tick, and says whether a later one could matter.
    #[inline]
    pub(super) fn observe(&mut self, scene: Scene<'_>, blanks: &Blanks<'_>) -> bool {
        let is_woken = self.rest.wakes_for_events && scene.has_events();
        (scene.tick() < self.rest.until && !is_woken) || self.look(scene.with(self.it), blanks)
    }

    fn look(&mut self, scene: Scene<'_>, blanks: &Blanks<'_>) -> bool {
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
        if inside && self.blank.is_empty() {
            self.rest = self.rest(scene.scenario().duration).unwrap_or_default();
        }
        self.undecided || !(self.blank.is_empty() || self.gate.closed)
    }

    /// It always ends by the window's last tick, which the gate must see.
    fn rest(&self, duration: Tick) -> Option<Rest> {
        let Expectation { form, window, .. } = self.expectation;
        if matches!(window.until, Some(Moment::When(_))) {
            return None;
        }
        let last = self.gate.limit(window).min(duration);
        let wakes_for_events = Rest { until: last, wakes_for_events: true };
        match form {
            Form::That(_, at) => {
                Some(Rest { until: last.min(at.unwrap_or(last)), wakes_for_events: false })
            }
            Form::States(_) | Form::Route(_) => Some(wakes_for_events),
            Form::Never(it) | Form::Eventually(it) | Form::First(it, _) | Form::Count(it, _) => {
                matches!(it.root().as_term(), Some(Term::Event(_))).then_some(wakes_for_events)
            }
            _ => None,
        }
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
