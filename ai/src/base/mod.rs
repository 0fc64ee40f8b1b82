//! The vocabulary that every other module shares.

mod bounded;
mod budget;
mod error;
mod fingerprint;
mod handle;
mod name;
mod random;
mod time;

pub(crate) use bounded::{Bounded, MOST_SAVED, has_headroom};
pub use budget::{Budget, Meter, Work};
pub use error::{Error, SnapshotFault};
pub(crate) use fingerprint::fingerprinted;
pub use handle::ActorId;
pub use name::Name;
pub(crate) use random::Random;
pub use time::{Clock, Rate, Tick, Time};
