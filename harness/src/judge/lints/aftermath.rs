//! Runs a scenario on past its end, for the faults that take time to show.
//!
//! The script does nothing new there, but an action that repeats with no `until` goes on.

use std::sync::Arc;

use super::*;
use crate::driver::Driver;
use crate::scenario::{Actor, Trigger};

/// How long any agent may take to get back to its routine, beside what its own timers ask for.
const LEAST_PATIENCE: Time = Time::secs(20);
/// A longer timer is taken to mean for ever.
const LONGEST_TIMER: Time = Time::secs(120);

/// The ticks after which an agent that is left alone should be back to what it usually does.
pub(super) fn patience(scenario: &Scenario, actor: usize) -> Tick {
    let Actor { kind, params, .. } = &scenario.actors[actor];
    let ticks = |time: Time| {
        Some(time.to_ticks(scenario.rate)).filter(|it| *it <= LONGEST_TIMER.to_ticks(scenario.rate))
    };
    let given = params
        .iter()
        .map(ToString::to_string)
        .chain(scenario.params.iter().map(|it| it.1.to_string()));
    let given: Vec<Time> = given
        .flat_map(|text| {
            Vec::from_iter(
                written::words(&text)
                    .filter(|it| it.ends_with('s'))
                    .filter_map(|it| it.parse().ok()),
            )
        })
        .collect();
    let own = scenario.brains_of(actor).flat_map(|brain| brain.parts()).flat_map(written::times);
    let timer = own
        .chain(given)
        .filter_map(ticks)
        .chain(scenario.tasks.iter().filter_map(|it| it.takes))
        .max();
    let memory = kind.profile.sensors.iter().filter_map(|sensor| ticks(sensor.memory)).max();
    LEAST_PATIENCE.to_ticks(scenario.rate) + 2 * timer.unwrap_or(0) + memory.unwrap_or(0)
}

/// What those lints find, from the start of the run to as long after it as anybody is unsettled.
pub(super) fn watch(scenario: &Scenario, lints: &[Lint], launcher: &dyn Launcher) -> Vec<Failure> {
    let Some(mut longer) = scenario.for_another_run() else { return Vec::new() };
    let alike = (0..scenario.actors.len()).filter(|&it| {
        it == 0 || !Arc::ptr_eq(&scenario.actors[it].kind, &scenario.actors[it - 1].kind)
    });
    let patience = alike.map(|actor| patience(scenario, actor)).max().unwrap_or(0);
    let calm = calm(&longer, patience, launcher);
    longer.duration += patience + LEAST_PATIENCE.to_ticks(scenario.rate) / 2;
    longer
        .script
        .retain(|entry| !matches!(entry.trigger, Trigger::At(at) if at > scenario.duration));
    let longer = launcher.settle(&longer);
    let (mut lints, Ok(mut driver)) = (Lints::only(&longer, lints), Driver::new(&longer, launcher))
    else {
        return Vec::new();
    };
    lints.doings.iter_mut().zip(calm).for_each(|(doings, calm)| doings.learn(calm));
    while let Ok(Some(frame)) = driver.step() {
        lints.observe(frame);
        let is_unsettled = || lints.doings.as_ref().is_some_and(|it| it.is_unsettled(frame));
        if !lints.failures.is_empty() || frame.tick() >= scenario.duration && !is_unsettled() {
            break;
        }
    }
    lints.failures
}

/// What the agents do with no script, and with nobody else there.
fn calm(scenario: &Scenario, ticks: Tick, launcher: &dyn Launcher) -> Option<Doings> {
    let mut calm = Scenario { duration: ticks, script: Vec::new(), ..scenario.clone() };
    // A game may need all of its actors.
    for actor in calm.actors.iter_mut().filter(|_| scenario.origin.is_runtime()) {
        actor.spawned = actor.kind.brain.is_some();
    }
    let calm = launcher.settle(&calm);
    let (mut doings, mut driver) = (Doings::new(&calm), Driver::new(&calm, launcher).ok()?);
    while let Some(frame) = driver.step().ok()? {
        doings.observe_calm(frame);
    }
    Some(doings)
}
