//! Runs one case from its first tick to its last, in front of its observers.

use std::ops::ControlFlow;
use std::path::Path;

use super::guard::guarded;
use super::{Meter, Outcome, Problem};
use crate::Registry;
use crate::judge::{Checks, Judge, Triggers, idle_entries};
use crate::scenario::Scenario;
use crate::simulation::{Fault, Simulation};
use crate::trace::{Recorder, Trace};

/// Progress is told after about this many actors have had a tick.
const PROGRESS_EVERY: usize = 4096;

/// Runs the scenario at `path`, and calls `observe` after each tick until it breaks.
///
/// An error is a run that could not go on: an action was refused, or some code panicked.
pub(crate) fn play<'s>(
    scenario: &'s Scenario,
    path: &Path,
    registry: &'s Registry,
    mut observe: impl FnMut(&Simulation<'s>) -> ControlFlow<()>,
) -> Result<Simulation<'s>, Box<Problem>> {
    let mut now = 0;
    let played = guarded(|| {
        let mut simulation = Simulation::new(scenario, registry)?;
        let mut triggers = Triggers::new(scenario);
        let mut fired = Vec::new();
        for tick in 0..=scenario.duration {
            now = tick;
            simulation.step()?;
            if observe(&simulation).is_break() {
                break;
            }
            triggers.observe(&simulation, |entry| fired.push(entry));
            fired.drain(..).for_each(|entry| simulation.fire(entry));
        }
        Ok(simulation)
    });
    let when = || format!("at {:.3} s (tick {now})", scenario.rate.seconds(now));
    let problem = match played {
        Ok(Ok(simulation)) => return Ok(simulation),
        Ok(Err(Fault { place, cause })) => {
            let message = format!("the run stopped {}: {cause}", when());
            place.map_or(Problem::of_file(path, &message), |place| Problem::at(&place, &message))
        }
        Err(panic) => panic.problem(path, &when()),
    };
    Err(Box::new(Problem { tick: Some(now), ..problem }))
}

/// What is asked of a run besides its expectations.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) trace: bool,
    pub(super) lints: bool,
    /// Counts the ticks as they are run.
    pub(super) meter: &'a Meter,
}

pub(super) struct Run {
    pub(super) outcome: Outcome,
    pub(super) warnings: Vec<Problem>,
    pub(super) trace: Option<Trace>,
}

pub(super) fn run_case(
    scenario: &Scenario,
    path: &Path,
    registry: &Registry,
    wanted: Wanted,
) -> Run {
    let mut judge = Judge::new(scenario, Checks { expect: true, lints: wanted.lints });
    let mut recorder = wanted.trace.then(|| Recorder::new(scenario));
    let (mut untold, stride) = (0, (PROGRESS_EVERY / scenario.actors.len().max(1)) as u64);
    let played = play(scenario, path, registry, |simulation| {
        judge.observe(simulation);
        recorder.iter_mut().for_each(|recorder| recorder.observe(simulation));
        untold += 1;
        if untold > stride {
            wanted.meter.advance(std::mem::take(&mut untold));
        }
        ControlFlow::Continue(())
    });
    wanted.meter.advance(untold);
    let (name, case) = (scenario.name.clone(), scenario.case.clone());
    let mut outcome = Outcome { name, case, ..Outcome::default() };
    let mut warnings = Vec::new();
    match played {
        Ok(simulation) => {
            outcome.digest = Some(simulation.digest());
            let failures = judge.finish(&simulation, registry);
            for failure in failures.into_iter().chain(idle_entries(scenario, path)) {
                outcome.fail(failure.into());
            }
            warnings.extend(simulation.overflows().map(|words| Problem::of_file(path, words)));
        }
        Err(problem) => outcome.fail(*problem),
    }
    Run { outcome, warnings, trace: recorder.map(Recorder::finish) }
}
