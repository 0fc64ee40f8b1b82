//! From files to validated scenarios.
//!
//! `loader` opens files and keeps what it has parsed. `read` turns one tree and one case into a
//! [`Scenario`], and reaches the disk only through the loader.

mod bakery;
mod brains;
mod cases;
mod disk;
pub(crate) mod expect;
mod level;
mod loader;
mod model;
mod read;
#[cfg(test)]
mod tests;
mod unused;

pub(crate) use cases::Case;
pub(crate) use disk::{Disk, Store};
pub(crate) use loader::{Loader, ScenarioFile};
pub(crate) use model::*;
pub(crate) use read::{
    BUDGET as BUDGET_KEYS, Facing, MAX_ACTORS, SCENARIO, Scope, budget, cost, settings,
    words_of_kind,
};
