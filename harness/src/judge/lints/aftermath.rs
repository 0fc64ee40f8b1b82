//! Runs a scenario on past its end, for the faults that take time to show.
//!
//! The script does nothing new there, but an action that repeats with no `until` goes on.

use std::sync::Arc;

use super::*;
use crate::driver::Driver;
use crate::scenario::Actor;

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

/// What a scenario's agents do when they are left alone, and how long they are watched.
pub(super) struct Routine {
    calm: Option<Doings>,
    /// The last tick of the run as it is written, and of its aftermath.
    ends: [Tick; 2],
}

impl Routine {
    pub(super) fn of(scenario: &Scenario, launcher: &dyn Launcher) -> Self {
        let alike = (0..scenario.actors.len()).filter(|&it| {
            it == 0 || !Arc::ptr_eq(&scenario.actors[it].kind, &scenario.actors[it - 1].kind)
        });
        let patience = alike.map(|actor| patience(scenario, actor)).max().unwrap_or(0);
        let last = scenario.duration + patience + LEAST_PATIENCE.to_ticks(scenario.rate) / 2;
        Self { calm: calm(scenario, patience, launcher), ends: [scenario.duration, last] }
    }
}

/// The patient lints, which watch from the start of the run to as long after it as anybody is
/// unsettled.
#[derive(Clone)]
pub(crate) struct Aftermath<'s> {
    lints: Lints<'s>,
    ends: [Tick; 2],
}

impl<'s> Aftermath<'s> {
    pub(super) fn new(scenario: &'s Scenario, lints: &[Lint], routine: Routine) -> Self {
        let mut lints = Lints::only(scenario, lints);
        lints.doings.iter_mut().zip(routine.calm).for_each(|(doings, calm)| doings.learn(calm));
        Self { lints, ends: routine.ends }
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame) {
        if self.lints.failures.is_empty() {
            self.lints.observe(frame);
        }
    }

    pub(super) fn next_tick(&self) -> Tick {
        if self.lints.failures.is_empty() { self.lints.next_tick() } else { Tick::MAX }
    }

    /// What they find as a run goes on, of which they have seen every tick so far.
    pub(crate) fn follow(mut self, driver: &mut Driver<'_>) -> Vec<Failure> {
        let [end, last] = self.ends;
        driver.prolong(last);
        while self.lints.failures.is_empty()
            && (driver.frame().tick() < end || self.lints.is_unsettled(driver.frame()))
            && let Ok(Some(frame)) = driver.step()
        {
            self.lints.observe(frame);
            let end = if frame.tick() <= end { end } else { Tick::MAX };
            driver.pass_lull(|| self.next_tick().min(end));
        }
        self.lints.failures
    }
}

/// What those lints find in a further run.
pub(super) fn watch(scenario: &Scenario, lints: &[Lint], launcher: &dyn Launcher) -> Vec<Failure> {
    let Some(mut longer) = scenario.for_another_run() else { return Vec::new() };
    let routine = Routine::of(&longer, launcher);
    longer.duration = routine.ends[1];
    longer.script.retain(|entry| !entry.starts_after(scenario.duration));
    let longer = launcher.settle(&longer);
    let Ok(mut driver) = Driver::new(&longer, launcher) else { return Vec::new() };
    let Ok(Some(first)) = driver.step() else { return Vec::new() };
    let mut aftermath = Aftermath::new(&longer, lints, routine);
    aftermath.observe(first);
    aftermath.follow(&mut driver)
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
        driver.pass_lull(|| Tick::MAX);
    }
    Some(doings)
}
