//! What a suite says beyond its own expectations: whether its runs can be trusted to repeat, and
//! how much of each brain it pins down.

mod audit;
mod coverage;
mod edit;
mod losses;
mod mutants;
mod mutate;
mod questions;
#[cfg(test)]
mod tests;

pub(crate) use audit::audit;
pub(crate) use coverage::Coverage;
pub(crate) use mutate::Mutation;
