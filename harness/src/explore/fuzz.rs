//! A scenario as the target of a fuzzer.

use std::path::Path;

use super::Subject;
use super::dice::Dice;
use super::draw::Draw;
use super::search::Found;
use super::trial::Wanted;
use super::variation::Variation;
use crate::Registry;

/// Lets a fuzzer choose what `stakeout explore` would: a scenario's case, the values that it says
/// `vary`, and the actions under `disturb`. A fuzzer is steered by the branches of the game's own
/// Rust code, which `explore` can't see.
///
/// ```no_run
/// # macro_rules! fuzz_target { ($run:expr) => { let _: fn(&[u8]) = $run; } }
/// use std::sync::LazyLock;
/// use stakeout::{FuzzTarget, Registry};
///
/// static YARD: LazyLock<FuzzTarget> =
///     LazyLock::new(|| FuzzTarget::new("scenarios/yard.yaml", Registry::new()));
///
/// fuzz_target!(|bytes: &[u8]| YARD.run(bytes));
/// ```
pub struct FuzzTarget(Subject<'static>);

impl FuzzTarget {
    /// Reads the scenario. The registry is kept until the process ends.
    ///
    /// # Panics
    ///
    /// If the file is invalid, or has nothing to vary or disturb.
    pub fn new(scenario: impl AsRef<Path>, registry: Registry) -> Self {
        let (path, registry) = (scenario.as_ref(), Box::leak(Box::new(registry)));
        let subject = Subject::load(path, registry).unwrap_or_else(|errors| panic!("{errors}"));
        assert!(subject.varies(), "{} has nothing to vary or disturb", path.display());
        Self(subject)
    }

    /// Runs the variation that the bytes stand for.
    ///
    /// # Panics
    ///
    /// If that breaks an invariant or a lint. The message holds the finding, shrunk, as a scenario.
    pub fn run(&self, bytes: &[u8]) {
        let (subject, mut dice) = (&self.0, Dice::dictated(bytes));
        let case = dice.below(subject.cases());
        let start = Variation { case, ..Variation::default() };
        let scenario = &subject.written(&start);
        let mut variation = Draw {
            subject,
            scenario,
            dice,
            moments: &[],
            earliest: 0,
            occasion: None,
            seeks_edges: true,
        }
        .fresh(&start);
        let Ok(scenario) = subject.settle(&mut variation) else { return };
        let trial = subject.trial(&scenario, !variation.added.is_empty(), Wanted::Verdicts, None);
        if let Some(symptom) = trial.and_then(|trial| trial.symptoms.into_iter().next()) {
            let finding =
                subject.shrink(&Found { variation, symptom, run: 1, times: 1 }, Vec::new(), None);
            panic!("this scenario fails:\n\n{}", finding.text(subject, Path::to_owned));
        }
    }
}

impl std::fmt::Debug for FuzzTarget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FuzzTarget").finish_non_exhaustive()
    }
}
