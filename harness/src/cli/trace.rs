//! `stakeout trace`

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::logs::Logs;
use super::output::remark;
use super::progress::{Progress, REDRAW};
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
    let (sender, receiver) = mpsc::channel();
    let traced = pool(None)?.in_place_scope(|scope| {
        let runner = &runner;
        scope.spawn(move |_| _ = sender.send(runner.trace(&arguments.file)));
        let mut progress = Progress::new(1, runner.meter());
        loop {
            match receiver.recv_timeout(REDRAW) {
                Err(RecvTimeoutError::Timeout) => progress.show(0),
                ended => break ended,
            }
        }
    });
    let (outcome, trace) = traced?;
    if let Some(mut trace) = trace {
        io::copy(&mut trace.read()?, out)?;
    }
    remark(render_failures(&outcome));
    Ok(outcome.status())
}
