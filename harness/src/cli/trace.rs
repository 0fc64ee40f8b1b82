//! `stakeout trace`

use std::io;
use std::path::PathBuf;

use super::logs::Logs;
use super::output::remark;
use super::progress::during;
use super::suite::pool;
use super::{Output, Refusal};
use crate::Registry;
use crate::report::render_failures;
use crate::run::{Runner, Status};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario
    file: PathBuf,
    #[command(flatten)]
    logs: Logs,
}

/// The trace goes to standard output whether or not the expectations hold, and any failure to
/// standard error.
pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let runner = Runner::new(registry).logs(arguments.logs.open()?);
    let pool = pool(None)?;
    let (outcome, trace) =
        during(runner.meter(), || pool.install(|| runner.trace(&arguments.file)));
    if let Some(mut trace) = trace {
        io::copy(&mut trace.read()?, out)?;
    }
    remark(render_failures(&outcome));
    Ok(outcome.status())
}
