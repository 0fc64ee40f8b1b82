//! The host.
mod slide;
