//! One expectation, followed through a run for one member of its `each`.

use stakeout_ai::Tick;

use super::blanks::{Blanks, Lookout};
use super::progress::{Progress, Response};
use super::verdict::{Miss, Verdict, never_opened};
use super::window::Gate;
use super::{Its, Scene, pairs};
use crate::scenario::expect::{Expectation, Form, Moment, Term};

#[derive(Clone)]
pub(super) struct Check<'s> {
    expectation: &'s Expectation,
    pub(super) it: Its,
    /// For a pair: whether both have ever been there when it looked.
    has_met: bool,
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
    pub(super) fn new(expectation: &'s Expectation, it: Its, blanks: &Blanks<'_>) -> Self {
        let progress = Progress::new(&expectation.form);
        Self {
            expectation,
            it,
            has_met: false,
            gate: Gate::default(),
            progress,
            undecided: true,
            blank: if pairs::is_spatial(expectation) { Vec::new() } else { blanks.all() },
            rest: Rest { until: Gate::eve(&expectation.window), wakes_for_events: false },
        }
    }

    /// Takes in a tick, and says whether a later one could matter.
    #[inline]
    pub(super) fn observe(
        &mut self,
        scene: Scene<'_>,
        blanks: &Blanks<'s>,
        lookout: &mut Lookout<'s>,
    ) -> bool {
        let is_woken = self.rest.wakes_for_events && scene.has_events();
        (scene.tick() < self.rest.until && !is_woken)
            || self.look(scene.with(self.it), blanks, lookout)
    }

    /// No tick before this can change it.
    #[inline]
    pub(super) fn next_tick(&self) -> Tick {
        if self.rest.wakes_for_events { 0 } else { self.rest.until }
    }

    fn look(&mut self, scene: Scene<'_>, blanks: &Blanks<'s>, lookout: &mut Lookout<'s>) -> bool {
        let inside = self.gate.admits(&self.expectation.window, scene);
        let scene = match self.expectation.pairs.map(|_| self.pair(scene, inside)) {
            None => scene,
            Some(Some(pair)) => scene.with(pair),
            Some(None) => return !self.gate.closed,
        };
        // What closes the window, or answers a `whenever` after it, is put to the test too.
        let is_read = inside
            || matches!(self.progress, Progress::Whenever(Response { waiting: Some(_), .. }))
            || self.gate.was_closed_by_its_condition(&self.expectation.window, scene.tick());
        if is_read && !self.blank.is_empty() {
            self.strike(scene, blanks, lookout);
        }
        self.undecided =
            self.undecided && self.progress.observe(self.expectation, &self.gate, inside, scene);
        if inside && (self.blank.is_empty() || self.has_lookout()) {
            self.rest = self.rest(scene.scenario().duration).unwrap_or_default();
        }
        self.undecided || !(self.blank.is_empty() || self.gate.closed)
    }

    /// Whether it is about one tick that is known ahead, in a window that opens with the run.
    fn has_lookout(&self) -> bool {
        let Expectation { form, window, .. } = self.expectation;
        matches!(form, Form::That(..))
            && window.from.is_none()
            && !matches!(window.until, Some(Moment::When(_)))
    }

    fn strike(&mut self, scene: Scene<'_>, blanks: &Blanks<'s>, lookout: &mut Lookout<'s>) {
        if !self.has_lookout() {
            blanks.strike(&mut self.blank, scene);
        } else if scene.tick() == 0 {
            blanks.strike(&mut self.blank, scene);
            self.blank.iter().for_each(|&index| lookout.add(&blanks.0[index], self.it));
        } else {
            self.blank.retain(|&index| lookout.is_empty(&blanks.0[index], self.it));
        }
    }

    /// The pair to look at, unless an entry that must always hold of it has none in this tick.
    fn pair(&mut self, scene: Scene<'_>, inside: bool) -> Option<Its> {
        let entry = self.expectation;
        let is_due = inside
            && self.undecided
            && match entry.form {
                Form::That(_, Some(at)) => at == scene.tick(),
                Form::That(_, None) if !matches!(entry.window.until, Some(Moment::When(_))) => {
                    scene.tick() == self.gate.limit(&entry.window).min(scene.scenario().duration)
                }
                _ => true,
            };
        if pairs::is_spatial(entry) && is_due {
            self.it = pairs::deciding(entry, scene, false)?;
        }
        let is_there =
            self.it.other.is_some() && self.it.actors().all(|it| scene.body(it).is_some());
        self.has_met |= is_there && is_due;
        (is_there || !matches!(entry.form, Form::Always(_) | Form::Never(_))).then_some(self.it)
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
                let at = at.filter(|_| self.undecided);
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
        let needs_both = matches!(self.expectation.form, Form::Always(_) | Form::Never(_));
        if self.expectation.pairs.is_some()
            && !self.has_met
            && (needs_both || pairs::is_spatial(self.expectation))
        {
            let names: Vec<_> = self.it.actors().map(|actor| scene.name(actor).as_str()).collect();
            let who = if names.is_empty() {
                "no two members were ever".into()
            } else {
                format!("{} were never", names.join(" and "))
            };
            return Some(Miss::untested(
                self.expectation,
                format!("{who} there together{}", scene.during(ticks)),
            ));
        }
        let verdict = Verdict { expectation: self.expectation, scene, ticks };
        verdict.of(&self.progress).or_else(|| verdict.blank(blanks, &self.blank))
    }
}
