//! `stakeout schema`

use std::io::Write;

use stakeout_ai::query::QUERY;

use super::{Output, Refusal};
use crate::Registry;
use crate::run::Status;
use crate::scenario::SCENARIO;
use crate::schema::schema;
use stakeout_ai::brain::BRAIN;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The kind of file that it describes
    #[arg(ignore_case = true, default_value = "scenario")]
    kind: FileKind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FileKind {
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
        FileKind::Scenario => SCENARIO.into(),
        FileKind::Brain => BRAIN.into(),
        FileKind::Query => QUERY.into(),
    };
    writeln!(out, "{:#}", schema(&root, registry.catalog()))?;
    Ok(Status::Passed)
}
