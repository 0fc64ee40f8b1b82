//! Runs one case from its first tick to its last, in front of its observers.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::{Rate, Runtime, Tick};

use super::guard::guarded;
use super::{Meter, Metered, Outcome, Problem, Status};
use crate::driver::{Driver, Fault, Launcher};
use crate::frame::Frame;
use crate::judge::{Checks, FailureKind, Judge, Linting, idle_entries};
use crate::scenario::{Matters, Origin, Scenario};
use crate::trace::{Recorder, Trace};

/// Progress is told after about this many actors have had a tick.
const PROGRESS_EVERY: usize = 4096;

/// Runs the scenario at `path`, and calls `observe` after each tick until it breaks.
///
/// An error is a run that could not go on: an action was refused, or some code panicked.
pub(crate) fn play<'s>(
    scenario: &'s Scenario,
    path: &Path,
    launcher: &dyn Launcher,
    mut observe: impl FnMut(&dyn Frame) -> ControlFlow<()>,
) -> Result<Driver<'s>, Box<Problem>> {
    let start = || Driver::new(scenario, launcher);
    play_from(0, start, scenario, path, |driver| observe(driver.frame()))
}

/// The same, with a driver whose next tick is `now`.
pub(crate) fn play_from<'s>(
    mut now: Tick,
    start: impl FnOnce() -> Result<Driver<'s>, Fault>,
    scenario: &Scenario,
    path: &Path,
    mut observe: impl FnMut(&mut Driver<'s>) -> ControlFlow<()>,
) -> Result<Driver<'s>, Box<Problem>> {
    let played = guarded(|| {
        let mut driver = start()?;
        while driver.step()?.is_some() && observe(&mut driver).is_continue() {
            now = driver.next_tick();
        }
        Ok(driver)
    });
    let when = || format!("at {:.3} s (tick {now})", scenario.rate.seconds(now));
    let problem = match played {
        Ok(Ok(driver)) => return Ok(driver),
        Ok(Err(fault)) => Problem::stopped(path, &when(), fault),
        Err(panic) => panic.problem(path, &when()),
    };
    Err(Box::new(Problem { tick: Some(now), ..problem }))
}

/// What is asked of a run besides its expectations.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) trace: bool,
    pub(super) lints: bool,
    pub(super) margins: bool,
    /// Counts the ticks as they are run.
    pub(super) meter: &'a Arc<Meter>,
}

pub(super) struct Run {
    pub(super) outcome: Outcome,
    pub(super) warnings: Vec<Problem>,
    /// With what it takes to compare it.
    pub(super) trace: Option<(Trace, Rate, Matters)>,
}

pub(super) fn run_case(
    scenario: &Scenario,
    path: &Path,
    launcher: &dyn Launcher,
    wanted: Wanted,
) -> Run {
    let lints = if wanted.lints { Linting::Named } else { Linting::None };
    let mut judge = Judge::new(scenario, Checks { expect: true, lints, margins: wanted.margins });
    let mut recorder = wanted.trace.then(|| Recorder::new(scenario));
    let (mut untold, stride) = (0, (PROGRESS_EVERY / scenario.actors.len().max(1)) as u64);
    let played = play(scenario, path, launcher, |frame| {
        judge.observe(frame);
        recorder.iter_mut().for_each(|recorder| recorder.observe(frame));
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
        Ok(driver) => {
            outcome.digest = Some(driver.source.digest());
            let failures = judge.finish(driver.frame(), &Metered(launcher, wanted.meter));
            for failure in failures.into_iter().chain(idle_entries(driver.frame(), path)) {
                match failure.kind {
                    FailureKind::Passed(margin) => outcome.margins.push((margin, failure.into())),
                    _ => outcome.fail(failure.into()),
                }
            }
            warnings.extend(
                driver
                    .frame()
                    .runtime()
                    .into_iter()
                    .flat_map(overflows)
                    .map(|it| Problem::of_file(path, it)),
            );
        }
        // Nothing but a log that can't be read stops its run.
        Err(problem) if scenario.origin.is_log() => outcome.add(Status::Invalid, *problem),
        Err(problem) => outcome.fail(*problem),
    }
    if let Origin::Log(Some(log)) = &scenario.origin {
        warnings.extend(log.cut.map(|line| {
            let seconds = scenario.rate.seconds(scenario.duration);
            let message = format!(
                "the last line, {line}, is cut short; the log was judged up to {seconds:.3} s"
            );
            Problem::of_file(&log.path, message)
        }));
    }
    Run {
        outcome,
        warnings,
        trace: recorder.map(|it| (it.finish(), scenario.rate, scenario.matters.clone())),
    }
}

/// Each capacity that the run has passed and gone on without, in words. Those that a scenario
/// sets itself, such as an agent's track slots, are behaviour and not counted here.
fn overflows(runtime: &Runtime) -> impl Iterator<Item = String> {
    let metrics = runtime.perception().metrics();
    let expired = "noises waited 5 s untested, for want of budget or for a listener's `every`";
    [(metrics.overflowed, "a full buffer lost noises or delayed looks"), (metrics.expired, expired)]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what}: {count} in all"))
}
