//! Regression tests for game AI.
//!
//! The `stakeout` command runs YAML scenarios against the [`ai`] runtime, and needs no Rust. This
//! library is for a game that wants its own code in those runs: put that in a [`Registry`], and
//! hand it to [`test()`] for `cargo test` cases, or to [`main`] for a command of your own.
//!
//! | To | Use |
//! |---|---|
//! | add a task | [`Registry::task`], with a closure or a [`TaskCode`](ai::brain::TaskCode) |
//! | set facts from the game's rules | [`Registry::facts`], which sees the [`World`] |
//! | run one file inside a test | [`run()`] |
//! | let a fuzzer vary a scenario | [`FuzzTarget`] |
//! | have `stakeout audit` see allocations | [`Audited`] |
//!
//! Items that this documentation does not show are public only for Stakeout's own tests. They are
//! no promise, and may change in any release.

#![deny(unsafe_code)]

mod assess;
mod body;
mod cli;
mod driver;
mod entry;
mod explore;
mod files;
mod frame;
mod game;
mod judge;
mod play;
mod registry;
mod replay;
mod report;
mod run;
mod scenario;
mod schema;
mod script;
mod shell;
mod simulation;
mod suite;
mod text;
mod trace;
mod whereabouts;

/// The runtime under test, at the version that this crate uses.
pub use stakeout_ai as ai;

pub use cli::main;
pub use entry::{Failed, run, test};
pub use explore::FuzzTarget;
pub use registry::Registry;
pub use simulation::{World, allocator::Audited};
#[doc(hidden)]
pub use {entry::probe, entry::probe_log, explore::rewrite};
