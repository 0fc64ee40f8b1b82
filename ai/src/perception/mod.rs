//! Senses, memory and the choice of a target, for any number of actors on one budget.
//!
//! Describe each actor with a [`Profile`], add it to a [`Perception`], and call
//! [`tick`](Perception::tick). Read the result through [`Percepts`], or follow the
//! [`PerceptionEvent`]s. To add a sense, implement [`Sense`].

mod agent;
mod crowd;
mod event;
mod gain;
mod noises;
mod percepts;
mod probe;
mod profile;
#[cfg(feature = "yaml")]
pub(crate) mod read;
mod roster;
mod save;
mod sense;
mod sensor_set;
mod service;
mod target;
#[cfg(test)]
mod tests;
mod tick;

pub use agent::track::Track;
pub(crate) use event::Change;
pub use event::{Loss, Metrics, PerceptionEvent};
pub use gain::Gain;
pub use percepts::survey::{Explanation, Pick};
pub use percepts::{Percepts, SensorStatus};
pub use profile::{Attitude, Profile, Sensor, WhenFull};
#[doc(hidden)]
pub use save::PerceptionState;
use sense::Presence;
pub use sense::hearing::{HeardNoise, Hearing, Noise};
pub use sense::kind::SenseKind;
pub use sense::sight::{Near, Sight};
pub use sense::{Encounter, Look, Miss, Sense};
pub(crate) use service::MOST_NOISES;
pub use service::Perception;
pub use target::{Choice, TargetPolicy};
