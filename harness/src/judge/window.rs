//! When an expectation's window is open, and when an expression occurs.

use stakeout_ai::Tick;

use super::Scene;
use crate::scenario::expect::{Condition, Moment, Term, Window};

/// A window, as far as the run has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gate {
    /// The first and the latest tick inside it.
    pub(super) ticks: Option<[Tick; 2]>,
    pub(super) closed: bool,
}

impl Gate {
    /// Moves on to the scene's tick, and says whether that is inside the window.
    #[inline]
    pub(super) fn admits(&mut self, window: &Window, scene: Scene<'_>) -> bool {
        let now = scene.tick();
        self.closed = self.closed
            || now > self.limit(window)
            || matches!(&window.until, Some(Moment::When(end)) if self.ticks.is_some() && end.holds(&scene));
        if self.closed {
            return false;
        }
        let opened = match (self.ticks, &window.from) {
            (Some([opened, _]), _) => opened,
            (None, Some(Moment::At(start))) if now < *start => return false,
            (None, Some(Moment::When(start))) if !start.holds(&scene) => return false,
            (None, _) => now,
        };
        self.ticks = Some([opened, now]);
        true
    }

    /// The first tick that matters: the one before the window, which tells what turns true in it.
    pub(super) fn eve(window: &Window) -> Tick {
        match window.from {
            Some(Moment::At(start)) => start.saturating_sub(1),
            _ => 0,
        }
    }

    /// Whether `until` is an expression that has ended the window in this very tick.
    #[inline]
    pub(super) fn was_closed_by_its_condition(&self, window: &Window, now: Tick) -> bool {
        self.closed
            && self.ticks.is_some_and(|[_, last]| now == last + 1)
            && now <= self.limit(window)
    }

    /// The last tick that the window's times allow.
    #[inline]
    pub(super) fn limit(&self, window: &Window) -> Tick {
        let spanned =
            self.ticks.zip(window.span).map(|([opened, _], span)| opened.saturating_add(span));
        let until = match window.until {
            Some(Moment::At(until)) => until,
            _ => Tick::MAX,
        };
        until.min(spanned.unwrap_or(Tick::MAX))
    }
}

/// Tells when an expression occurs: whenever it holds if it has an event in it, and otherwise when
/// it turns true.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    is_event: bool,
    held: bool,
}

impl Edge {
    pub(crate) fn new(condition: &Condition) -> Self {
        Self { is_event: condition.root().has_term(&Term::is_event), held: false }
    }

    /// Must be asked in every tick, inside a window or not.
    #[inline]
    pub(crate) fn occurs(&mut self, condition: &Condition, scene: Scene<'_>) -> bool {
        let held = std::mem::replace(&mut self.held, condition.holds(&scene));
        self.held && (self.is_event || !held)
    }
}
