//! A project's files: which are scenarios, where their golden traces stand, and which traces have
//! lost their scenario. Nothing here reads a scenario.

mod find;
mod layout;
mod orphans;

pub(crate) use find::{Found, find};
pub(crate) use layout::{
    DEFAULT_FOLDER, FileRole, absolute, golden_path, may_have_trace, real_golden_path, rival,
};
pub(crate) use orphans::{orphans, strays};
