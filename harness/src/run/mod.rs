//! Runs a scenario file: each case to an [`Outcome`], and the traces against the golden one.

mod guard;
mod outcome;

pub(crate) use outcome::{Change, Excerpt, FileOutcome, Outcome, Problem, Status};
