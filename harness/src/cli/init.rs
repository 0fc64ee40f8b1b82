//! `stakeout init`

use std::io::Write;
use std::path::PathBuf;

use super::{Output, Refusal};
use crate::Registry;
use crate::files::create;
use crate::report::render_failures;
use crate::run::{Goldens, Runner, Status};
use crate::shell::command;
use crate::suite::{DEFAULT_FOLDER, FileRole, golden_path, rival};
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
    let scenarios = paths.clone().filter(|path| FileRole::of(path) == FileRole::Scenario);
    let traces: Vec<_> = scenarios.clone().map(|scenario| golden_path(scenario)).collect();
    let taken = paths.clone().chain(&traces).find(|path| path.symlink_metadata().is_ok()).cloned();
    if let Some(taken) = &taken.or_else(|| scenarios.clone().find_map(|it| rival(it))) {
        return Err(format!("`{}` already exists, so nothing was written", path_text(taken)).into());
    }
    for (path, text) in &files {
        create(path, text.as_bytes())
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
    writeln!(out, "next: {}", command("run", [folder.join(DEFAULT_FOLDER)]))?;
    Ok(Status::Passed)
}
