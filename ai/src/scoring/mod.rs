//! The one scorer behind utility sets, targeting and queries.
//!
//! A [`Factor`] turns a reading into a value from 0 to 1, and a [`Score`] is the geometric mean of
//! such values: their number does not matter, and a zero vetoes.
//!
//! ```
//! use stakeout_ai::scoring::{Curve, Factor, Score};
//!
//! let hunger = Factor::default().range(0.0, 100.0)?;
//! let near = Factor::default().range(0.0, 20.0)?.curve(Curve::FALLING);
//! let score: Score = [hunger.value(25.0), near.value(0.0)].into_iter().collect();
//! assert_eq!(score.value(), 0.5);
//! # Ok::<(), stakeout_ai::Error>(())
//! ```

mod curve;
mod factor;
#[cfg(feature = "yaml")]
pub(crate) mod read;
mod score;

pub use curve::Curve;
pub use factor::Factor;
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub use read::SHAPING;
pub use score::Score;
pub(crate) use score::beats;
