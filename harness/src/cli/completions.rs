//! `stakeout completions`

use clap_complete::Shell;

use super::{Cli, Output, Refusal};
use crate::run::Status;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell that will read them
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, out: &mut Output) -> Result<Status, Refusal> {
    // A studio's binary has a name of its own.
    let program = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    let name = program.file_stem().and_then(|stem| stem.to_str()).unwrap_or("stakeout");
    clap_complete::generate(arguments.shell, &mut Cli::grammar(), name, out);
    Ok(Status::Passed)
}
