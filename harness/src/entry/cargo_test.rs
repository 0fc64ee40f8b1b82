//! Runs each scenario file as a `cargo test` case.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;

use anstream::adapter::strip_str;
use libtest_mimic::{Arguments, Trial};

use crate::Registry;
use crate::report::render_failures;
use crate::run::{Goldens, Runner, Status};
use crate::suite::{absolute, find};
use crate::text::{io_cause, path_text, printable};

/// The `main` of a test target in which each scenario file under `folder` is one test, named by
/// its path. A test judges what `stakeout run` does: the expectations, and the golden trace if
/// there is one. `cargo test` and `cargo nextest` filter and list them as they do any others.
///
/// Declare the target in `Cargo.toml`:
///
/// ```toml
/// [[test]]
/// name = "scenarios"
/// harness = false
/// ```
///
/// and write `tests/scenarios.rs`:
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     stakeout::test("scenarios", stakeout::Registry::new())
/// }
/// ```
///
/// Cargo runs a test in its package's folder, so a relative path starts there.
pub fn test(folder: impl AsRef<Path>, registry: Registry) -> ExitCode {
    // Tests must own what they use, and these are needed until the process ends.
    let registry = Box::leak(Box::new(registry));
    let runner = Box::leak(Box::new(Runner::new(registry).goldens(Goldens::Compare)));
    libtest_mimic::run(&Arguments::from_args(), trials(folder.as_ref(), runner)).exit_code()
}

fn trials(folder: &Path, runner: &'static Runner) -> Vec<Trial> {
    let found = find(&[folder.to_owned()]);
    let name = |path: &Path| {
        let (path, folder) = (absolute(path), absolute(folder));
        let below = folder.parent().and_then(|above| path.strip_prefix(above).ok());
        printable(&path_text(below.unwrap_or(&path))).into_owned()
    };
    let failing = |path, message: String| Trial::test(name(path), move || Err(message.into()));
    let mut trials = Vec::new();
    for (path, error) in &found.unreadable {
        trials
            .push(failing(path, format!("can't read `{}`: {}", path_text(path), io_cause(error))));
    }
    for file in found.scenarios().map(Path::to_owned) {
        trials.push(Trial::test(name(&file), move || Ok(verdict(runner, &file)?)));
    }
    if trials.is_empty() {
        trials.push(failing(folder, format!("no scenario found in `{}`", path_text(folder))));
    }
    trials
}

/// Runs one scenario file as [`test()`] does, for a test that makes or changes its own files.
///
/// ```no_run
/// stakeout::run("scenarios/yard.yaml", &stakeout::Registry::new())?;
/// # Ok::<(), stakeout::Failed>(())
/// ```
pub fn run(file: impl AsRef<Path>, registry: &Registry) -> Result<(), Failed> {
    verdict(&Runner::new(registry).goldens(Goldens::Compare), file.as_ref())
}

fn verdict(runner: &Runner, file: &Path) -> Result<(), Failed> {
    match runner.run(file).filter(|outcome| outcome.status() != Status::Passed) {
        Some(outcome) => Err(Failed(strip_str(&render_failures(&outcome)).to_string())),
        None => Ok(()),
    }
}

/// A scenario that failed or is invalid. It prints as the report of all that is wrong, in plain
/// text, with `{:?}` too.
#[derive(Clone)]
pub struct Failed(String);

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failed {}
