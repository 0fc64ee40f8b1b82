//! A run, to look at: a page that plays it, or a still picture.
//!
//! A [`Film`] is recorded by running the scenario again. The page's source is in `page/`.

mod camera;
mod cones;
mod curve;
mod film;
mod graph;
mod index;
mod markup;
mod minds;
mod page;
mod set;
mod sides;
mod still;
mod storeys;

pub(crate) use film::{Failure, Film, Query};
pub(crate) use index::Gallery;
pub(crate) use page::{film, live_page, page};
pub(crate) use still::{plan_with, still};

use std::path::Path;

use stakeout_ai::Tick;

use crate::driver::Launcher;
use crate::run::Outcome;
use crate::scenario::Scenario;

/// One case of a file, and how it came out.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) path: &'a Path,
    pub(crate) launcher: &'a dyn Launcher,
    pub(crate) outcome: &'a Outcome,
    /// The tick to show first, if one is asked for.
    pub(crate) at: Option<Tick>,
}

impl Subject<'_> {
    /// The tick that is asked for, or else that of the first failure.
    fn moment(&self) -> Option<Tick> {
        let failed = self.outcome.failures.iter().filter_map(|failure| failure.tick).min();
        self.at.or(failed).map(|tick| tick.min(self.scenario.duration))
    }
}
