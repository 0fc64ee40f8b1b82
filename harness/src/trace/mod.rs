//! Traces: what happened in a run, in words, and the golden files that keep them.

mod diff;
mod format;
mod golden;

pub(crate) use diff::Difference;
pub(crate) use format::{HEADER, Trace};
pub(crate) use golden::{Golden, is_trace, write_whole};
