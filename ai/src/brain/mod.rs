//! Decisions: machines, trees and utility sets, all run by one executor.
//!
//! A brain is written in Rust ([`Task`], [`Machine`]) or in YAML, and checked once into a
//! [`Brain`]. That is immutable and shared; each agent holds only a few words of state.

mod author;
mod catalog;
mod code;
mod compile;
mod condition;
mod definition;
pub(crate) mod executor;
mod handle;
mod outline;
pub(crate) mod pairing;
mod part;
mod plan;
#[cfg(feature = "yaml")]
pub(crate) mod read;
mod squad;
mod state;
mod table;
mod tasks;

pub use crate::event::decision::{
    Activity, CallId, Cause, Decision, Entry, Outcome, PartId, Reason, Role,
};
pub use author::{BrainBuilder, Machine, State, Targeting, Task, Transition, Utility};
pub use catalog::{Catalog, GameTask, ParameterType};
pub use code::TaskCode;
pub use compile::BrainError;
pub(crate) use condition::FACING;
pub use executor::{Call, Host, Phase, Reply};
pub use handle::Brain;
pub use part::{Part, PartKind};
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub use read::{BRAIN, STATE, TASK, TRANSITION, read, task_kinds};
pub use squad::Squad;
#[doc(hidden)]
pub use squad::words_of;
pub use tasks::{GameCall, Travel};
#[doc(hidden)]
pub use {condition::Term, executor::explain};
