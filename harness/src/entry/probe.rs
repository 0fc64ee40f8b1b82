//! The way in for the fuzzer of the readers.

use std::io;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::yaml::Diagnostics;

use crate::Registry;
use crate::driver::Driver;
use crate::game::Log;
use crate::report::render_failures;
use crate::run::Runner;
use crate::scenario::Loader;

/// Checks a scenario whose files come from `store`, and runs the first tick of its first cases.
/// Gives the number of cases with the messages, or why a valid case could not start.
pub fn probe(
    path: &Path,
    store: &(impl Fn(&Path) -> io::Result<Vec<u8>> + Sync),
) -> Result<(usize, Diagnostics), String> {
    const CASES: usize = 4;
    const ACTORS: usize = 1000;
    let registry = Registry::new();
    let loader = Loader::with_store(registry.catalog(), store);
    let file = loader.check(path);
    for index in 0..file.cases().min(CASES) {
        let scenario = loader.case(&file, index).map_err(|errors| errors.to_string())?;
        if scenario.actors.len() <= ACTORS && scenario.origin.is_runtime() {
            let started = Driver::new(&scenario, &registry).and_then(|mut it| it.step().map(drop));
            started.map_err(|fault| format!("{fault:?}"))?;
        }
    }
    Ok((file.cases(), file.diagnostics))
}

/// Judges a log by some rules, with the lints. Gives the trace, or the report of what is wrong.
pub fn probe_log(rules: &str, log: &[u8]) -> Result<String, String> {
    let (registry, store) = (Registry::new(), |_: &Path| Ok(rules.as_bytes().to_vec()));
    let logs = vec![Arc::new(Log::of_bytes(Path::new("play.jsonl"), log))];
    let runner = Runner::new(&registry).with_store(&store).logs(logs).strict(true);
    let (outcome, trace) = runner.trace(Path::new("play.rules.yaml"));
    let report = render_failures(&outcome).to_string();
    let mut trace = trace.filter(|_| outcome.runs[0].failures.is_empty()).ok_or(report)?;
    trace.read().and_then(io::read_to_string).map_err(|error| error.to_string())
}
