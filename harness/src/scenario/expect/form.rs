//! One entry of `expect` or `invariants`.

use std::sync::Arc;

use stakeout_ai::yaml::Place;
use stakeout_ai::{Name, Tick};

use super::{Condition, Pairs};

/// Something that must be true of a run.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    /// Its form's key and value.
    pub(crate) place: Place,
    pub(crate) form: Form,
    pub(crate) window: Window,
    /// The actors that `it` stands for in turn.
    pub(crate) each: Option<Arc<[usize]>>,
    /// How `it` and `other` go over those two by two, if they do.
    pub(crate) pairs: Option<Pairs>,
    pub(crate) note: Option<String>,
    /// The least by which it must pass.
    pub(crate) margin: Option<Margin>,
}

/// By how much an expectation passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Margin {
    /// In the unit of what is compared.
    Amount(f64),
    /// Seconds before a deadline.
    Spare(f64),
}

impl Margin {
    pub(crate) fn number(self) -> f64 {
        let (Self::Amount(number) | Self::Spare(number)) = self;
        number
    }
}

/// What an expectation asks.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// With no time, in the last tick of the window.
    That(Condition, Option<Tick>),
    Always(Condition),
    Never(Condition),
    Eventually(Condition),
    /// The earliest and the latest tick in which it may first hold.
    First(Condition, [Tick; 2]),
    Whenever {
        cause: Condition,
        then: Condition,
        within: Tick,
    },
    InOrder(Vec<Condition>),
    Count(Condition, Limits),
    /// With its tolerance.
    Unchanged(Condition, f64),
    /// With its tolerance.
    Same(Condition, f64),
    /// Each actor and its states.
    States(Vec<(Condition, Vec<Name>)>),
    /// Each actor and its points.
    Route(Vec<(Condition, Vec<Condition>)>),
}

/// How often something may occur.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) at_least: u64,
    pub(crate) at_most: Option<u64>,
    /// The span, in ticks, to which `at_most` applies.
    pub(crate) per: Option<Tick>,
}

/// The ticks that an expectation is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Window {
    pub(crate) from: Option<Moment>,
    pub(crate) until: Option<Moment>,
    /// Ticks from its first to its last.
    pub(crate) span: Option<Tick>,
}

/// One end of a window.
#[derive(Clone, Debug)]
pub(crate) enum Moment {
    At(Tick),
    When(Condition),
}

impl Moment {
    pub(crate) fn condition(&self) -> Option<&Condition> {
        match self {
            Self::At(_) => None,
            Self::When(condition) => Some(condition),
        }
    }
}

impl Form {
    /// Every expression in it.
    pub(crate) fn conditions(&self) -> Vec<&Condition> {
        match self {
            Self::That(only, _)
            | Self::Always(only)
            | Self::Never(only)
            | Self::Eventually(only)
            | Self::First(only, _)
            | Self::Count(only, _)
            | Self::Unchanged(only, _)
            | Self::Same(only, _) => vec![only],
            Self::Whenever { cause, then, .. } => vec![cause, then],
            Self::InOrder(steps) => steps.iter().collect(),
            Self::States(actors) => actors.iter().map(|(actor, _)| actor).collect(),
            Self::Route(actors) => actors
                .iter()
                .flat_map(|(actor, points)| [actor].into_iter().chain(points))
                .collect(),
        }
    }
}

impl Expectation {
    /// Every expression in it, its window's too.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let ends = self.window.from.iter().chain(&self.window.until);
        self.form.conditions().into_iter().chain(ends.filter_map(Moment::condition))
    }
}
