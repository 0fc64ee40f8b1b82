//! What a scenario can ask about its run: the words of its expressions, and the entries of
//! `expect` and `invariants`.

mod form;
mod members;
mod names;
mod pairs;
mod question;
mod read;
mod term;
mod words;

pub(crate) use self::question::question;
pub(crate) use form::{Expectation, Form, Limits, Margin, Moment, Window};
pub(crate) use names::Names;
pub(crate) use pairs::Pairs;
pub(crate) use read::of_call;
pub(crate) use read::{EXPECTATION, condition, expression, read, refuse_unused_it};
pub(crate) use term::{
    Condition, Group, Happening, Property, Quantifier, Slot, Subexpression, Term, Total, handle,
};
pub(crate) use words::mentions_it;
