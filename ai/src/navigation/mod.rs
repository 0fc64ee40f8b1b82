//! Routes, and the movement along them.
//!
//! [`Navigation`] moves agents: it queues their requests in a [`Planner`], which asks a
//! [`Navigator`] for one route at a time. [`GridNavigator`], [`CornerNavigator`] and
//! [`MeshNavigator`] plan on a [`Level`]; a game can bring its own. The search on cells is usable alone, in [`grid`].
//!
//! ```
//! use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
//! use stakeout_ai::navigation::{Body, Goal, GridNavigator, Level, Navigation, Status};
//! use stakeout_ai::{ActorId, Meter, Rate, Vec3};
//!
//! let walls = Walls::new([Wall::new(Shape::rect([4.0, 0.0], [5.0, 7.0])?)])?;
//! let level = Level::new(Bounds::new([0.0, 0.0], [10.0, 10.0]), &walls);
//! let mut navigation = Navigation::new(Rate::new(60)?);
//! navigation.set_navigator(Box::new(GridNavigator::new(level, Default::default())?));
//!
//! let (guard, mut position) = (ActorId::new(0, 0), Vec3::xz(1.5, 1.5));
//! navigation.add(guard, position, Body::default())?;
//! navigation.go(guard, Goal::new([8.5, 1.5]))?;
//! for tick in 0..600 {
//!     navigation.set_position(guard, position)?;
//!     navigation.observe(tick, &mut |_, _| {});
//!     navigation.advance(tick, &mut Meter::default(), &mut |_, _| {});
//!     position = position + navigation.velocity(guard) * (1.0 / 60.0);
//! }
//! assert_eq!(navigation.status(guard), Status::Arrived);
//! # Ok::<(), stakeout_ai::Error>(())
//! ```

mod alterations;
mod avoidance;
mod event;
pub mod grid;
mod level;
mod mover;
mod navigator;
mod order;
mod passage;
mod planner;
mod route;
mod separation;
mod service;
#[cfg(test)]
mod tests;

pub use event::{Failure, PlanCause, RouteEvent, Status};
pub use grid::Neighbours;
pub use level::{
    CornerNavigator, GridNavigator, GridSettings, Level, MeshNavigator, NavMesh, TerrainId,
};
pub use navigator::{Found, Navigator, Request};
pub use order::{Avoid, Body, Goal, Separation};
pub use passage::{Abilities, Crossing, Ending, Link, Passage, Way};
pub use planner::Planner;
pub use route::{Cursor, Follower, Route};
pub(crate) use route::{abreast, apart};
pub use service::Navigation;
pub(crate) use service::NavigationState;
