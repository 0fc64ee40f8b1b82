//! Whose AI a scenario tests.

use std::sync::Arc;
use std::time::Duration;

use stakeout_ai::Name;
use stakeout_ai::yaml::Place;

use super::{Actor, Scenario};
use crate::game::{Log, Take};

/// Where its frames come from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// Stakeout's own.
    Runtime,
    /// A game that is still to be run.
    Game(Game),
    /// One run of that game.
    Take(Arc<Take>, Game),
    /// Rules that are only being checked have no log.
    Log(Option<Arc<Log>>),
}

/// The key `game`.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) place: Place,
    /// Whether it is the key `engine`, and so runs the scenario's own brains.
    pub(crate) is_engine: bool,
    pub(crate) name: String,
    pub(crate) with: serde_json::Value,
    pub(crate) timeout: Duration,
}

impl Origin {
    pub(crate) fn is_runtime(&self) -> bool {
        matches!(self, Self::Runtime)
    }

    pub(crate) fn is_game(&self) -> bool {
        matches!(self, Self::Game(_))
    }

    pub(crate) fn is_engine(&self) -> bool {
        matches!(self, Self::Game(game) if game.is_engine)
    }

    pub(crate) fn is_log(&self) -> bool {
        matches!(self, Self::Log(_))
    }
}

impl Scenario {
    /// A copy to change and run again, unless it is of a log.
    pub(crate) fn for_another_run(&self) -> Option<Self> {
        let origin = match &self.origin {
            Origin::Log(_) => return None,
            Origin::Take(_, game) => Origin::Game(game.clone()),
            origin => origin.clone(),
        };
        Some(Self { origin, ..self.clone() })
    }

    /// Adds actors that `actors` does not list, and that only a game can bring in.
    pub(crate) fn add_strangers(&mut self, names: &[Name], place: &Place) {
        let kind = Arc::default();
        let stranger = |&name| Actor { spawned: false, ..Actor::blank(name, place, &kind) };
        self.actors.extend(names.iter().map(stranger));
    }
}
