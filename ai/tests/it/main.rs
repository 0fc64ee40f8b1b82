//! The crate, through its public interface.

#![cfg(feature = "yaml")]

mod brain_errors;
mod calls;
mod frames;
mod layers;
mod minds;
mod navmesh;
mod patches;
mod priorities;
mod runtime;
mod stored;
