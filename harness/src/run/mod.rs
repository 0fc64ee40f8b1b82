//! Runs a scenario file: each case to an [`Outcome`], and the traces against the golden one.

mod case;
mod filter;
mod goldens;
mod guard;
mod meter;
mod outcome;
mod room;
mod runner;

pub(crate) use case::{play, play_from};
pub(crate) use filter::Filter;
pub(crate) use goldens::{Goldens, shared_trace};
pub(crate) use guard::guarded;
pub(crate) use meter::{Meter, Metered};
pub(crate) use outcome::{Change, Excerpt, FileOutcome, Outcome, Problem, Status};
pub(crate) use runner::Runner;

#[cfg(test)]
mod tests;
