//! The workbench: the replay page, live, with edits that are written only on Save.
//!
//! The page says what to change by a path into a file, so this side knows nothing of what a key means.

mod bench;
mod desk;
mod edit;
mod server;

pub(crate) use bench::Bench;
pub(crate) use server::Server;
