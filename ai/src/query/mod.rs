//! Environment queries: generate points, test them, and take the best.
//!
//! A [`Query`] is an immutable, shared definition. [`Query::run`] answers it at once,
//! [`Query::explain`] also says what became of each point, and [`Queries`] answers many agents'
//! requests in slices, under a budget. All three share one evaluator, so their answers are equal.

mod definition;
mod generator;
mod layout;
mod parts;
mod posts;
#[cfg(feature = "yaml")]
mod read;
mod report;
mod run;
mod scene;
mod service;
mod test;

pub use definition::{Advice, MAX_POINTS, Query};
pub use generator::{Fan, Generator};
pub use parts::{Generate, Measure, Parts, Question};
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub use read::read;
pub use report::{Reading, Report, Tried};
pub use run::{Answer, Choice};
pub use scene::{Anchor, Ground, Knowledge, Located};
pub(crate) use service::State;
pub use service::{Answered, Queries};
pub use test::Test;

#[cfg(all(test, feature = "yaml"))]
mod tests;
