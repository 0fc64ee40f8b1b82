//! Vectors, portable maths, shapes and walls.

mod exact;
mod index;
pub(crate) mod lanes;
mod lattice;
pub mod maths;
mod plane;
mod rays;
mod shape;
mod tiles;
mod vector;
mod wall;
mod walls;

pub use plane::Plane;
pub use rays::{Hit, Ray, Rays};
pub(crate) use shape::gap;
pub use shape::{Bounds, Shape};
pub use tiles::Tiles;
pub use vector::{Pose, Vec3};
pub use wall::{Channel, Wall, WallId};
pub use walls::Walls;
