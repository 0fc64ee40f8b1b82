//! Reading brains, queries and actor types from YAML, with the place of every mistake.
//!
//! This crate opens no file. Text that names another file gets it through [`Files`].

mod allowance;
mod diagnostic;
mod fields;
mod files;
mod inputs;
#[doc(hidden)]
pub mod keys;
mod merge;
mod node;
mod params;
mod parse;
mod reader;
mod source;
#[allow(missing_docs)]
mod types;
mod values;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use files::{Files, NoFiles};
#[doc(hidden)]
pub use {
    crate::words::{closest, grouped, is_name, listed, quoted, same_word, suggest},
    fields::Fields,
    files::{MAX_FILE_BYTES, MAX_FILE_DEPTH, Parsed, tidy},
    inputs::Inputs,
    merge::INCLUDED,
    node::{MapEntry, Node, NodeKind},
    params::Params,
    parse::{MAX_DEPTH, MAX_NODES},
    reader::Reader,
    source::{Decoder, Place, Source, decode},
    values::MAX_COORDINATE,
};

#[cfg(test)]
mod tests;
