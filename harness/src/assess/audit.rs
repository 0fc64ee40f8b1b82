//! Runs a scenario four times in step, and finds the first tick that allocates, differs, or can't be
//! restored by name.

use std::path::Path;

use stakeout_ai::{ActorType, Phase, Tick};

use super::losses::first_loss;
use super::questions::Questions;
use crate::Registry;
use crate::driver::{Driver, Fault};
use crate::frame::{Frame, Internals};
use crate::game::Start;
use crate::run::{Outcome, Problem, guarded};
use crate::scenario::Scenario;
use crate::simulation::allocator::{Suspect, take_caught};
use crate::text::{Point, counted};
use crate::trace::{describe, value};

/// How a run is made to differ from the first, in a way that must not matter.
enum Twist<'s> {
    Rerun,
    Game,
    /// It holds the runtime that the next snapshot is restored into.
    Snapshots(Box<Driver<'s>>),
    Questions(Questions<'s>),
}

impl Twist<'_> {
    /// What was done, and the likely cause if that made a difference.
    fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Rerun => (
                "a second run",
                "look for the order of a hash map, a clock, a global, or unseeded randomness",
            ),
            Self::Game => (
                "a second run of the game",
                "look for a clock, a thread, randomness that `seed` does not fix, or a state that a reset leaves",
            ),
            Self::Snapshots(_) => (
                "a run that is restored from a snapshot between ticks",
                "look for a state that `save` leaves out, as in a navigator",
            ),
            Self::Questions(_) => (
                "a run in which read-only questions are asked",
                "look for a sense, query part or navigator that changes when it is only read",
            ),
        }
    }
}

/// Fails the outcome with the first allocation inside a tick, and the first difference.
pub(crate) fn audit(scenario: &Scenario, path: &Path, registry: &Registry, outcome: &mut Outcome) {
    let mut audit =
        Audit { scenario, path, now: 0, allocation: None, difference: None, loss: None };
    let run =
        || if scenario.origin.is_game() { audit.run_game(registry) } else { audit.run(registry) };
    let broken = match guarded(run) {
        Ok(Ok(digest)) => {
            outcome.digest = Some(digest);
            None
        }
        Ok(Err(fault)) => {
            Some(Problem { tick: Some(audit.now), ..Problem::stopped(path, &audit.when(), fault) })
        }
        Err(panic) => Some(Problem { tick: Some(audit.now), ..panic.problem(path, &audit.when()) }),
    };
    [audit.allocation, audit.difference, audit.loss, broken]
        .into_iter()
        .flatten()
        .for_each(|it| outcome.fail(it));
}

struct Audit<'s> {
    scenario: &'s Scenario,
    path: &'s Path,
    now: Tick,
    allocation: Option<Problem>,
    difference: Option<Problem>,
    loss: Option<Problem>,
}

impl<'s> Audit<'s> {
    fn run(&mut self, registry: &Registry) -> Result<u64, Fault> {
        let scenario = self.scenario;
        let mut first = Driver::new(scenario, registry)?;
        let spare = Box::new(Driver::new(scenario, registry)?);
        let mut by_name = Driver::new(scenario, registry)?;
        let twists =
            [Twist::Rerun, Twist::Snapshots(spare), Twist::Questions(Questions::new(scenario))];
        let others = twists.into_iter().map(|twist| Ok((Driver::new(scenario, registry)?, twist)));
        let mut others = others.collect::<Result<Vec<_>, Fault>>()?;
        for tick in 0..=scenario.duration {
            self.now = tick;
            self.step(&mut first, None)?;
            if self.loss.is_none()
                && let Some((run, spare)) =
                    first.frame().internals().zip(by_name.source.runtime_mut())
            {
                spare.restore_by_name(&run.runtime().snapshot(), types(run))?;
                let loss = first_loss(run.runtime(), spare);
                self.loss = loss.map(|loss| {
                    self.problem(format!("in a restore by name {}, {loss}", self.when()))
                });
            }
            for (run, twist) in &mut others {
                if let Twist::Snapshots(spare) = twist {
                    pass_through_snapshot(run, spare)?;
                }
                self.step(run, Some(twist))?;
                if self.difference.is_none() && run.source.digest() != first.source.digest() {
                    self.difference = Some(self.differs(first.frame(), run.frame(), twist));
                }
                if let Twist::Questions(questions) = twist {
                    questions.ask(run.frame());
                }
            }
            // Whatever differs next may only follow from this.
            if self.difference.is_some() {
                others.clear();
            }
        }
        Ok(first.source.digest())
    }

    /// Of a game, only that it does the same twice can be asked.
    fn run_game(&mut self, registry: &Registry) -> Result<u64, Fault> {
        let takes = [Start::New, Start::Any].map(|start| registry.games.play(self.scenario, start));
        let [mut first, mut other] =
            [Driver::new(&takes[0], registry)?, Driver::new(&takes[1], registry)?];
        while first.step()?.is_some() && other.step()?.is_some() {
            if other.source.digest() != first.source.digest() {
                self.difference = Some(self.differs(first.frame(), other.frame(), &Twist::Game));
                break;
            }
            self.now += 1;
        }
        Ok(first.source.digest())
    }

    fn step(&mut self, run: &mut Driver<'s>, twist: Option<&Twist<'s>>) -> Result<(), Fault> {
        take_caught();
        run.step()?;
        if let Some((suspect, bytes)) = take_caught().filter(|_| self.allocation.is_none()) {
            let (who, bytes) = (suspect_words(suspect), counted(bytes, "byte"));
            let mut problem = self.problem(format!("{who} allocated {bytes} {}", self.when()));
            problem.notes.extend(twist.map(|twist| format!("in {}", twist.words().0)));
            let help = "take storage when the part is made, and make each `Name` there too";
            self.allocation = Some(problem.with_help(help));
        }
        Ok(())
    }

    fn differs(&self, first: &dyn Frame, other: &dyn Frame, twist: &Twist<'_>) -> Problem {
        let (what, help) = twist.words();
        let [ours, theirs] = first_difference(first, other);
        let notes = vec![format!("the first run: {ours}"), format!("the other: {theirs}")];
        Problem { notes, ..self.problem(format!("{what} differs {}", self.when())).with_help(help) }
    }

    fn when(&self) -> String {
        format!("at {:.3} s (tick {})", self.scenario.rate.seconds(self.now), self.now)
    }

    fn problem(&self, message: String) -> Problem {
        Problem { tick: Some(self.now), ..Problem::of_file(self.path, message) }
    }
}

/// Goes on from a snapshot, in the `spare` runtime of the same scenario, and leaves the old one
/// there. Whatever a snapshot misses is then out of date, and shows.
fn pass_through_snapshot(run: &mut Driver<'_>, spare: &mut Driver<'_>) -> Result<(), Fault> {
    if let Some((from, spare)) = run.frame().internals().zip(spare.source.runtime_mut()) {
        spare.restore(&from.runtime().snapshot(), types(from))?;
        run.source.runtime_mut().into_iter().for_each(|runtime| std::mem::swap(runtime, spare));
    }
    Ok(())
}

/// The types for a restore, which asks in the order of slots.
fn types<'a>(run: &'a dyn Internals) -> impl FnMut(&str) -> Option<&'a ActorType> {
    let mut kinds = run.runtime().actors().map(|id| run.actor_type(id.slot()));
    move |_| kinds.next()
}

fn suspect_words(suspect: Suspect) -> String {
    match suspect {
        Suspect::Task(task) => format!("the game's task `{task}`"),
        Suspect::Phase(Phase::Perception) => "the perception phase".to_owned(),
        Suspect::Phase(Phase::Navigation) => "the navigation phase".to_owned(),
        Suspect::Phase(Phase::Queries) => "the query phase".to_owned(),
        Suspect::Phase(_) => "the decision phase".to_owned(),
    }
}

/// What each run has at the first place where their last ticks differ: in a trace's words if
/// those can tell the two apart, and else in full.
fn first_difference(first: &dyn Frame, other: &dyn Frame) -> [String; 2] {
    let in_words = |run: &dyn Frame| {
        let actors = run.scenario().actors.iter().enumerate();
        let places = actors.filter_map(|(index, actor)| {
            Some(format!("{} is at {}", actor.name, Point(run.body(index)?.position())))
        });
        let facts = (0..run.scenario().actors.len()).flat_map(|actor| {
            let (scenario, name) = (run.scenario(), run.scenario().actors[actor].name);
            let facts = run.facts(actor).into_iter();
            facts.map(move |(fact, it)| format!("{name} has {fact} = {}", value(scenario, it)))
        });
        describe(run)
            .map(|(_, words)| words)
            .chain(["nothing more happens".to_owned()])
            .chain(places)
            .chain(facts)
            .collect()
    };
    let in_full = |run: &dyn Frame| {
        let poses = (0..run.scenario().actors.len()).filter_map(|actor| run.body(actor));
        let events = run.events().iter().map(|event| format!("{event:?}"));
        events.chain(poses.map(|body| format!("{:?}", (body.id, body.pose)))).collect()
    };
    let differing = |lines: fn(&dyn Frame) -> Vec<String>| {
        lines(first).into_iter().zip(lines(other)).find(|(ours, theirs)| ours != theirs)
    };
    differing(in_words).or_else(|| differing(in_full)).unwrap_or_default().into()
}
