//! Senses, memory and the choice of a target, for any number of actors on one budget.
//!
//! Describe each actor with a [`Profile`], add it to a [`Perception`], and call
//! [`tick`](Perception::tick). Read the result through [`Percepts`], or follow the
//! [`PerceptionEvent`]s. To add a sense, implement [`Sense`].

mod agent;
mod crowd;
mod event;
mod gradual;
mod grid;
mod hearing;
mod inline;
mod kind;
mod kit;
mod memory;
mod noises;
mod percepts;
mod probe;
mod profile;
#[cfg(feature = "yaml")]
pub(crate) mod read;
mod rest;
mod roster;
mod schedule;
mod sense;
mod service;
mod shelf;
mod sight;
mod snapshot;
mod survey;
mod sweep;
mod target;
#[cfg(test)]
mod tests;
mod tick;

pub(crate) use event::Change;
pub use event::{Loss, Metrics, PerceptionEvent};
pub use hearing::{HeardNoise, Hearing, Noise};
pub use kind::SenseKind;
pub use memory::Track;
pub use percepts::{Percepts, SensorStatus};
pub use profile::{Attitude, Profile, Sensor, WhenFull};
use sense::Presence;
pub use sense::{Encounter, Look, Miss, Sense};
pub use service::Perception;
pub use sight::{Near, Sight};
pub use snapshot::PerceptionState;
pub use survey::{Explanation, Pick};
pub use target::{Choice, TargetPolicy};
