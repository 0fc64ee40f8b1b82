//! The library, called as C calls it.

mod any_order;
mod calls;
mod generated;
mod misuse;
mod rig;
