//! Traces: what happened in a run, in words, and the golden files that keep them.

mod actions;
mod diff;
mod drift;
mod events;
mod format;
mod golden;
mod meaning;
mod recorder;
mod words;

pub(crate) use actions::{Narration, Narrator, made_noise, value};
pub(crate) use diff::{Difference, Shift};
pub(crate) use format::{HEADER, Trace};
pub(crate) use golden::{Golden, origin};
pub(crate) use recorder::{Recorder, describe};
pub(crate) use words::{Words, direction, number, wall};
