//! Environment queries: generate points, test them, and take the best.
//!
//! A [`Query`] is an immutable, shared definition. [`Query::run`] answers it at once,
//! [`Query::explain`] also says what became of each point, and [`Queries`] answers many agents'
//! requests in slices, under a budget. All three share one evaluator, so their answers are equal.
//!
//! ```
//! use stakeout_ai::geometry::{Shape, Wall, Walls};
//! use stakeout_ai::navigation::Navigation;
//! use stakeout_ai::query::{Anchor, Generator, Parts, Query, Question, Test};
//! use stakeout_ai::scoring::Factor;
//! use stakeout_ai::{ActorId, Pose, Rate, Vec3};
//!
//! let southing = |_: &Question<'_>, point: Vec3| Some(point.z.into());
//! let parts = Parts::default().with_test("southing", southing);
//!
//! let sniper = Vec3::xz(10.0, 0.0);
//! let cover = Query::new(
//!     [Generator::grid(Anchor::Agent, 3.0, 3.0)?],
//!     [
//!         Test::line_of_sight(1.5)?.to(sniper).keep(false),
//!         parts.test("southing", &[])?.score(Factor::default().range(-5.0, 5.0)?),
//!     ],
//! )?;
//!
//! let mut walls = Walls::new([Wall::new(Shape::rect([4.0, -9.0], [5.0, 0.5])?)])?;
//! let ground = Navigation::new(Rate::default());
//! let answer = cover.run(ActorId::new(0, 0), &Pose::default(), &mut walls, &ground);
//! assert_eq!(answer.best.map(|best| best.point), Some(Vec3::xz(-3.0, 0.0)));
//! # Ok::<(), stakeout_ai::Error>(())
//! ```

mod claims;
mod definition;
mod generator;
mod ground;
mod layout;
mod measures;
mod parts;
mod posts;
#[cfg(feature = "yaml")]
mod read;
mod report;
mod run;
mod scene;
mod service;
mod test;

pub use claims::Claim;
pub use definition::{Advice, Query};
pub use generator::{Fan, Generator};
pub use parts::{Generate, Measure, Parts, Question};
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub use read::{ANY_QUERY, OWN_GENERATOR, QUERY, read};
pub use report::{Reading, Report, Tried};
pub use run::{Answer, ScoredPoint};
pub use scene::{Anchor, Ground, Knowledge, Located};
pub(crate) use service::State;
pub use service::{Answered, Queries};
pub use test::Test;

#[cfg(all(test, feature = "yaml"))]
mod tests;
