//! `stakeout play`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use super::{Output, Refusal};
use crate::Registry;
use crate::play::{Bench, Server};
use crate::run::Status;
use crate::suite::FileRole;
use crate::text::{io_cause, path_text};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario
    file: PathBuf,
    /// The port to listen on, on this machine only [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Show what the lints find, too
    #[arg(long)]
    strict: bool,
}

/// It serves until it is interrupted.
pub(super) fn run(
    arguments: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let Arguments { file, port, no_open, strict } = arguments;
    if !file.is_file() || FileRole::of(file) != FileRole::Scenario {
        return Err(format!("`{}` is not a scenario file", path_text(file)).into());
    }
    let server = Server::start(*port)
        .map_err(|error| format!("can't listen on port {port}: {}", io_cause(&error)))?;
    writeln!(out, "playing at {}\nCtrl-C ends it", server.address)?;
    out.flush()?;
    if !no_open && std::io::stdout().is_terminal() {
        // With no browser to open, the address has been printed.
        let _ = open::that_detached(&server.address);
    }
    let mut bench = Bench::new(registry, file, *strict);
    server.serve(|request| bench.answer(request));
    Ok(Status::Passed)
}
