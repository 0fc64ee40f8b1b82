//! The one grammar of conditions and expectations. A brain and the harness each supply a
//! [`Vocabulary`] that says what the words mean, and a [`Context`] that reads them.
//!
//! Text goes through `lex`, `parse` and `check` to become a tree of [`Subexpression`]s, which does not
//! depend on the tick rate and is evaluated with no allocation.

mod check;
mod evaluate;
mod lex;
mod operators;
mod parse;
mod problem;
#[cfg(feature = "yaml")]
mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;
mod value;

pub use check::Vocabulary;
pub use evaluate::Context;
pub use lex::Parameters;
pub(crate) use lex::mentioned;
pub use problem::{Problem, Span};
#[cfg(feature = "yaml")]
pub use read::read;
pub use syntax::{Path, Step, Syntax};
pub use tree::{Arithmetic, Comparison, Expression, Op, Subexpression};
pub use value::{Type, Value};
