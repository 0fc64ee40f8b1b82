//! Stakeout's runtime as a C library. `include/stakeout.h` is generated from this crate, and so are
//! the C# declarations, so the comments on its public items are written for those readers.
//!
//! # Safety
//!
//! Every function here relies on the header's rules for pointers, and on nothing else.

#![expect(clippy::missing_safety_doc, reason = "the header states it once for all")]

mod actors;
mod edge;
mod events;
mod files;
mod host;
mod inputs;
mod level;
mod saves;
mod tick;
mod values;
mod view;
mod world;

pub use self::{
    actors::*, edge::*, events::*, files::*, host::*, inputs::*, level::*, saves::*, tick::*,
    values::*, view::*, world::*,
};
