//! The script: when its entries are due, and what their actions do.

mod actions;
mod performer;
mod schedule;

pub(crate) use actions::{ACTIONS, Ability, Action};
pub(crate) use performer::{Performer, perform_deed};
pub(crate) use schedule::{Bookmark, Schedule};
