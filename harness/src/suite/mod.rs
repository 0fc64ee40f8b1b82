//! A project's files: which are scenarios, where their golden traces stand, and which traces have
//! lost their scenario. Nothing here reads a scenario.

mod find;
mod layout;
mod orphans;

pub(crate) use find::{Found, find};
pub(crate) use layout::{
    DEFAULT_FOLDER, FileRole, absolute, default_folder, golden_path, is_yaml, may_have_trace,
    real_golden_path, rival, suites_round,
};
pub(crate) use orphans::{orphans, strays};
