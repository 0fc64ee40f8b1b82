//! Vectors, portable maths, shapes and walls.

pub mod maths;
mod vector;

pub use vector::{Pose, Vec3};
