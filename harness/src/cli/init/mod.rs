//! `stakeout init`

mod files;

use std::io::Write;
use std::path::PathBuf;

use super::{Output, Refusal};
use crate::Registry;
use crate::files::create;
use crate::report::render_failures;
use crate::run::{Goldens, Runner, Status};
use crate::shell::command;
use crate::suite::{DEFAULT_FOLDER, golden_path, may_have_trace, rival};
use crate::text::{io_cause, path_text, printable};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder, which is made if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Add the Godot addon to the project there; or, with no project, make a small game that has it
    #[arg(long)]
    godot: bool,
}

/// Writes nothing if any file is in the way, since each needs the others.
pub(super) fn run(
    &Arguments { ref folder, godot }: &Arguments,
    registry: &Registry,
    out: &mut Output,
) -> Result<Status, Refusal> {
    let has_game = godot && folder.join("project.godot").exists();
    let files = match (godot, has_game) {
        (false, _) => files::STARTER.to_vec(),
        (true, true) => files::ADDON.to_vec(),
        (true, false) => [files::ADDON, files::GAME].concat(),
    };
    let files: Vec<_> = files.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
    let paths = files.iter().map(|(path, _)| path);
    let scenarios = paths.clone().filter(|path| may_have_trace(path));
    // The game's traces are among its files, since Godot may not be here to run it.
    let unblessed = scenarios.clone().filter(|_| !godot);
    let traces: Vec<_> = unblessed.clone().map(|scenario| golden_path(scenario)).collect();
    let taken = paths.clone().chain(&traces).find(|path| path.symlink_metadata().is_ok()).cloned();
    if let Some(taken) = &taken.or_else(|| scenarios.clone().find_map(|it| rival(it))) {
        return Err(format!("`{}` already exists, so nothing was written", path_text(taken)).into());
    }
    for (path, text) in &files {
        create(path, text.as_bytes())
            .map_err(|error| format!("can't write `{}`: {}", path_text(path), io_cause(&error)))?;
    }
    let runner = Runner::new(registry).goldens(Goldens::Bless);
    for outcome in unblessed.filter_map(|scenario| runner.run(scenario)) {
        if outcome.status() != Status::Passed {
            write!(out, "{}", render_failures(&outcome))?;
            return Ok(outcome.status());
        }
    }
    for path in paths.chain(&traces) {
        writeln!(out, "created {}", printable(&path_text(path)))?;
    }
    match has_game {
        true => writeln!(out, "next: give each actor's node a child of the type StakeoutActor")?,
        false => writeln!(out, "next: {}", command("run", [folder.join(DEFAULT_FOLDER)]))?,
    }
    Ok(Status::Passed)
}
