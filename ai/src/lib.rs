//! A game AI runtime: perception, decisions, queries and navigation. It is deterministic, works
//! to a budget, and allocates nothing in a tick.

#![forbid(unsafe_code)]

mod base;
mod event;
mod runtime;

pub mod brain;
#[doc(hidden)]
pub mod expression;
pub mod geometry;
pub mod navigation;
pub mod perception;
pub mod query;
pub mod scoring;
#[doc(hidden)]
pub mod words;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use base::{ActorId, Budget, Clock, Error, Meter, Name, Rate, Tick, Time, Work};
pub use brain::{Brain, Host, Phase};
pub use event::{Event, EventKind};
pub use expression::Value;
pub use geometry::{Pose, Vec3};
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub use runtime::read as types;
pub use runtime::record;
pub use runtime::{ActorType, AgentView, Motion, Patrol, Runtime, Settings, Totals};
