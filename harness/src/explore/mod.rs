//! Looks for the faults that nobody wrote a test for.
//!
//! A [`Variation`](variation::Variation) is a case, values for the parameters that vary, and some
//! disturbances. `draw` makes one, `trial` runs it from where `trunks` has got to, and `search` keeps those that showed new
//! behaviour to draw the next from. `shrink` cuts a finding down, and `draft` writes it out.

mod behaviour;
mod defaults;
mod dice;
mod disturb;
mod draft;
mod draw;
mod edges;
mod finding;
mod fuzz;
mod player;
mod search;
mod shrink;
mod subject;
mod trial;
mod trunks;
mod unseen;
mod variation;
mod yaml;

pub(crate) use finding::Finding;
pub use fuzz::FuzzTarget;
pub(crate) use search::{Limits, Search, Summary};
pub(crate) use shrink::RERUNS;
pub(crate) use subject::Subject;
pub(crate) use unseen::Unseen;
#[doc(hidden)]
pub use yaml::rewrite;
