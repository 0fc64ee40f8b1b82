//! Vectors, portable maths, shapes, triangles and walls.

pub(crate) mod discs;
mod exact;
mod faces;
mod gate;
pub(crate) mod index;
pub(crate) mod lanes;
mod lattice;
pub mod maths;
pub(crate) mod nearby;
mod plane;
mod rays;
mod screens;
mod shape;
mod sieve;
mod tiles;
mod vector;
mod wall;
mod walls;

pub(crate) use exact::line_touches;
pub use faces::Faces;
pub(crate) use faces::height_on;
pub use gate::Gate;
pub use plane::Plane;
#[doc(hidden)]
pub use rays::Sightline;
pub use rays::{Hit, Ray, Rays};
pub(crate) use screens::{Screen, Screens};
pub use shape::{Bounds, Shape};
pub(crate) use shape::{foot, gap};
pub use tiles::Tiles;
#[doc(hidden)]
pub use vector::STOREY;
pub use vector::{Pose, Vec3};
pub use wall::{Channel, Wall, WallId};
pub use walls::Walls;
