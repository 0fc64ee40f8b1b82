//! The way in for the fuzzer of the readers.

use std::io;
use std::path::Path;

use stakeout_ai::yaml::Diagnostics;

use crate::Registry;
use crate::driver::Driver;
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
        if scenario.actors.len() <= ACTORS {
            let started = Driver::new(&scenario, &registry).and_then(|mut it| it.step().map(drop));
            started.map_err(|fault| format!("{fault:?}"))?;
        }
    }
    Ok((file.cases(), file.diagnostics))
}
