//! Sources that are some other AI: a game in a process of its own, and a log of play.
//!
//! A game need not do the same twice, and a scenario is run again to be explained or filmed. So the
//! game is run once, its answers are kept as a [`Take`], and all else reads those.

mod answer;
mod cast;
mod commands;
mod lexicon;
mod lines;
mod log;
mod mind;
mod process;
mod request;
mod source;
mod take;

use std::borrow::Cow;
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::commands::Launch;
pub(crate) use self::log::Log;
pub(crate) use self::mind::{Field, Mind, Reports};
use self::process::Process;
pub(crate) use self::request::{Decimal, point, value};
pub(crate) use self::take::Take;
use crate::driver::Fault;
use crate::scenario::{Game, Origin, Scenario};

/// The version of the protocol, and of logs.
const VERSION: u32 = 1;

/// Starts games, and keeps those that can be reset.
#[derive(Default)]
pub(crate) struct Games {
    /// What stood after `--`.
    given: Option<Vec<OsString>>,
    /// Whether `--engine` was given.
    pub(crate) in_engine: bool,
    is_used: AtomicBool,
    idle: Mutex<Vec<(Launch, Process)>>,
}

/// Which process a run may have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    /// One that has offered to be reset, if there is one.
    Any,
    New,
}

impl Games {
    /// With one command for every game.
    pub(crate) fn with_command(given: Option<Vec<OsString>>) -> Self {
        Self { given, ..Self::default() }
    }

    /// Whether a command was given, and no scenario has had a game.
    pub(crate) fn is_command_unused(&self) -> bool {
        self.given.is_some() && !self.is_used.load(Relaxed)
    }

    /// Ends the games that wait for another run, whose code may have changed since.
    pub(crate) fn close(&self) {
        locked(&self.idle).clear();
    }

    /// A scenario that gives the same frames each time. If it has a game, that is run now.
    pub(crate) fn play<'s>(&self, scenario: &'s Scenario, start: Start) -> Cow<'s, Scenario> {
        let Origin::Game(game) = &scenario.origin else { return Cow::Borrowed(scenario) };
        self.is_used.store(true, Relaxed);
        let take = self.take(scenario, game, start).unwrap_or_else(Take::unstarted);
        let mut played = scenario.clone();
        played.add_strangers(take.strangers(), &game.place);
        played.origin = Origin::Take(Arc::new(take.at(&game.place)), game.clone());
        Cow::Owned(played)
    }

    fn take(&self, scenario: &Scenario, game: &Game, start: Start) -> Result<Take, Fault> {
        let launch = match &self.given {
            Some(words) => Launch::here(words),
            None => Launch::find(game)?,
        };
        let waiting = (start == Start::Any).then(|| self.waiting(&launch)).flatten();
        let process = waiting.map_or_else(|| Process::start(&launch), Ok)?;
        let (take, process) = Take::record(scenario, game, process);
        if let Some(process) = process {
            let mut idle = locked(&self.idle);
            idle.push((launch, process));
            let oldest = (idle.len() > rayon::current_num_threads()).then(|| idle.remove(0));
            drop((idle, oldest));
        }
        Ok(take)
    }

    fn waiting(&self, launch: &Launch) -> Option<Process> {
        let mut idle = locked(&self.idle);
        idle.retain(|(_, process)| process.handle().status().is_none());
        let index = idle.iter().rposition(|(other, _)| other == launch)?;
        Some(idle.remove(index).1)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
