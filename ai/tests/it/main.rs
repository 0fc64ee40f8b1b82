//! The crate, through its public interface.

#![cfg(feature = "yaml")]

mod brain_errors;
mod calls;
mod minds;
mod runtime;
mod stored;
