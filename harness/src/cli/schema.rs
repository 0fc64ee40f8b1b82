//! `stakeout schema`

use std::io::Write;

use super::{Output, Refusal};
use crate::Registry;
use crate::run::Status;
use crate::schema::schema;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The kind of file that it describes
    #[arg(ignore_case = true, default_value = "scenario")]
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Scenarios, and the parts that they include
    #[value(alias = "part")]
    Scenario,
    /// *.brain.yaml
    Brain,
    /// *.query.yaml
    Query,
}

pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let root = match arguments.kind {
        Kind::Scenario => "scenario",
        Kind::Brain => "brain",
        Kind::Query => "query",
    };
    writeln!(out, "{:#}", schema(root, registry.catalog()))?;
    Ok(Status::Passed)
}
