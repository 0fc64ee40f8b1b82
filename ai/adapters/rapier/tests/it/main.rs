//! The adapter against real Rapier worlds.

mod bake;
mod rays;
mod storeys;
