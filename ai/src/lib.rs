//! A game AI runtime: perception, decisions, queries and navigation. It is deterministic, works
//! to a budget, and allocates nothing in a tick.
//!
//! The game is the [`Host`]: it owns the bodies and the walls. It spawns actors into a [`Runtime`],
//! and in each tick tells it where they are and reads what they want to do.
//!
//! ```
//! use stakeout_ai::brain::{Machine, State, Transition};
//! use stakeout_ai::geometry::{Shape, Wall, Walls};
//! use stakeout_ai::perception::{Sensor, Sight};
//! use stakeout_ai::{ActorType, Brain, Pose, Runtime, Settings, Vec3};
//!
//! let machine = Machine::default()
//!     .state(State::new("watch"))
//!     .state(State::new("alarm"))
//!     .transition(Transition::to("alarm").when("sees_target"));
//! let sentry = ActorType::default()
//!     .with_brain(Brain::builder(machine).build()?)
//!     .with_sensor(Sensor::sight(20.0, Sight::new(120.0)?));
//!
//! let mut walls = Walls::new([Wall::new(Shape::rect([4.0, -1.0], [5.0, 1.0])?)])?;
//! let mut runtime = Runtime::new(Settings::default());
//! let guard = runtime.spawn("guard", &sentry, Pose::new([0.0, 0.0], Vec3::EAST)?)?;
//! let thief = runtime.spawn("thief", &ActorType::default(), Pose::new([8.0, 0.0], Vec3::SOUTH)?)?;
//!
//! // The wall hides the thief,
//! runtime.tick(1, &mut walls);
//! assert_eq!(runtime.agent(guard)?.state(), Some("watch".into()));
//!
//! // until it steps out.
//! runtime.set_pose(thief, Pose::new([8.0, 4.0], Vec3::SOUTH)?)?;
//! runtime.tick(1, &mut walls);
//! assert_eq!(runtime.agent(guard)?.state(), Some("alarm".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The example of [`Runtime`] moves a body, and that of [`Host`] carries out a game's own task.
//!
//! # Modules
//!
//! | Module | Holds | To add your own |
//! |---|---|---|
//! | [`geometry`] | vectors, shapes, walls, and maths with the same bits on every CPU | [`Rays`](geometry::Rays) |
//! | [`perception`] | senses, memory and the choice of a target | [`Sense`](perception::Sense), [`TargetPolicy`](perception::TargetPolicy) |
//! | [`navigation`] | routes, and the movement along them | [`Navigator`](navigation::Navigator) |
//! | [`scoring`] | the curves and factors that rank options, targets and points | |
//! | [`query`] | the search for a good place to be | [`Generate`](query::Generate), [`Measure`](query::Measure) |
//! | [`brain`] | state machines, behaviour trees and utility sets | [`GameTask`](brain::GameTask), [`TaskCode`](brain::TaskCode) |
//! | [`save`] | what a restore reports, and checkpoints for rollback | |
//! | [`record`] | a stretch of play, written out as a scenario | |
//! | `yaml` | the files and the errors of `Brain::from_yaml` and its like | `Files` |
//!
//! Perception, navigation, scoring and queries also work alone, with no [`Runtime`].
//!
//! # Conventions
//!
//! - Lengths are metres and angles are degrees. Y is up; [`Plane`](geometry::Plane) converts for a
//!   2D game.
//! - A call that returns an [`Error`] has changed nothing.
//! - Between ticks a name may be given as text. Making a [`Name`] of that takes a lock, and allocates
//!   the first time, so inside a tick it is always a `Name`: make those once, and keep them.
//! - A setter is `with_` and the setting's name. What stands for a file, such as a
//!   [`Task`](brain::Task) or a [`Catalog`](brain::Catalog), uses the file's own words instead.
//!
//! # What may change
//!
//! - Events, errors and settings may grow, so match them with `..` and a `_` arm. A trait may gain
//!   methods that have defaults.
//! - The wording of errors, and what `{:?}` prints.
//! - Which types implement serde's traits, and in what form: that serves [`Runtime::snapshot`].
//!   Those that a save game needs beside it are kept: [`ActorId`], [`CallId`](brain::CallId),
//!   [`Clock`], [`Name`], [`Pose`], [`Value`] and [`Vec3`].
//! - Items that this documentation does not show, which are public only for Stakeout's other crates.
//!
//! # Features
//!
//! - `yaml` (default) reads brains, queries and actor types from text.
//! - `mint` converts [`Vec3`] from and to the vectors of the `mint` crate.

#![forbid(unsafe_code)]

mod base;
mod event;
mod runtime;
mod saved;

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
#[doc(hidden)]
pub mod writer;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use base::{ActorId, Budget, Clock, Error, Meter, Name, Rate, SnapshotFault, Tick, Time, Work};
pub use brain::{Brain, Host, Phase};
pub use event::{Event, EventKind};
pub use expression::Value;
pub use geometry::{Pose, Vec3};
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub use runtime::read as types;
pub use runtime::{ActorType, AgentView, Motion, Patrol, Runtime, Settings, SquadView, Totals};
pub use runtime::{record, save};
