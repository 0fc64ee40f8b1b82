//! `stakeout init`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Output, Refusal};
use crate::Registry;
use crate::report::render_failures;
use crate::run::{Goldens, Runner, Status};
use crate::suite::{DEFAULT_FOLDER, Kind, golden_path};
use crate::text::{io_cause, path_text, printable};

const FILES: [(&str, &str); 3] = [
    ("brains/guard.brain.yaml", include_str!("starter/brains/guard.brain.yaml")),
    ("scenarios/intruder.yaml", include_str!("starter/scenarios/intruder.yaml")),
    ("scenarios/noise.yaml", include_str!("starter/scenarios/noise.yaml")),
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder, which is made if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

/// Writes nothing if any file is in the way: the starter's scenarios need the starter's brain.
pub(super) fn run(
    Arguments { folder }: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let files = FILES.map(|(name, text)| (folder.join(name), text));
    let paths = files.iter().map(|(path, _)| path);
    let scenarios = paths.clone().filter(|path| Kind::of(path) == Kind::Scenario);
    let traces: Vec<_> = scenarios.clone().map(|scenario| golden_path(scenario)).collect();
    if let Some(taken) = paths.clone().chain(&traces).find(|path| path.symlink_metadata().is_ok()) {
        return Err(format!("`{}` already exists, so nothing was written", path_text(taken)).into());
    }
    for (path, text) in &files {
        create(path, text)
            .map_err(|error| format!("can't write `{}`: {}", path_text(path), io_cause(&error)))?;
    }
    let runner = Runner::new(registry).goldens(Goldens::Bless);
    for outcome in scenarios.filter_map(|scenario| runner.run(scenario)) {
        if outcome.status() != Status::Passed {
            write!(out, "{}", render_failures(&outcome))?;
            return Ok(outcome.status());
        }
    }
    for path in paths.chain(&traces) {
        writeln!(out, "created {}", printable(&path_text(path)))?;
    }
    writeln!(out, "next: stakeout run {}", printable(&path_text(&folder.join(DEFAULT_FOLDER))))?;
    Ok(Status::Passed)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = File::create_new(path)?.write_all(text.as_bytes());
    // A file cut short by a full disk would be in the way of the next try.
    written.inspect_err(|_| _ = fs::remove_file(path))
}
