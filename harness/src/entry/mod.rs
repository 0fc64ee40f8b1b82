//! The ways in other than the command line.

mod cargo_test;
mod probe;

pub use cargo_test::{Failed, run, test};
pub use probe::{probe, probe_log};
