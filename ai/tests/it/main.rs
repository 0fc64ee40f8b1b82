//! The crate, through its public interface.

#![cfg(feature = "yaml")]

mod brain_errors;
mod runtime;
