//! Runs a scenario four times in step, and finds the first tick that allocates, differs, or can't be
//! restored by name.

use std::path::Path;

use stakeout_ai::{Phase, Tick};

use super::losses::first_loss;
use super::questions::Questions;
use crate::Registry;
use crate::judge::Triggers;
use crate::run::{Outcome, Problem, guarded};
use crate::scenario::Scenario;
use crate::simulation::allocator::{Suspect, take_caught};
use crate::simulation::{Fault, Simulation};
use crate::text::{Point, counted};
use crate::trace::describe;

/// How a run is made to differ from the first, in a way that must not matter.
enum Twist<'s> {
    Rerun,
    /// It holds the runtime that the next snapshot is restored into.
    Snapshots(Box<Simulation<'s>>),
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

struct Run<'s> {
    simulation: Simulation<'s>,
    triggers: Triggers<'s>,
}

impl<'s> Run<'s> {
    fn new(scenario: &'s Scenario, registry: &Registry) -> Result<Self, Fault> {
        Ok(Self {
            simulation: Simulation::new(scenario, registry)?,
            triggers: Triggers::new(scenario),
        })
    }

    fn step(&mut self) -> Result<(), Fault> {
        self.simulation.step()?;
        let mut fired = Vec::new();
        self.triggers.observe(&self.simulation, |entry| fired.push(entry));
        fired.into_iter().for_each(|entry| self.simulation.fire(entry));
        Ok(())
    }
}

/// Fails the outcome with the first allocation inside a tick, and the first difference.
pub(crate) fn audit(scenario: &Scenario, path: &Path, registry: &Registry, outcome: &mut Outcome) {
    let mut audit =
        Audit { scenario, path, now: 0, allocation: None, difference: None, loss: None };
    let broken = match guarded(|| audit.run(registry)) {
        Ok(Ok(digest)) => {
            outcome.digest = Some(digest);
            None
        }
        Ok(Err(fault)) => {
            Some(audit.problem(format!("the run stopped {}: {}", audit.when(), fault.cause)))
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
        let mut first = Run::new(scenario, registry)?;
        let spare = Box::new(Simulation::new(scenario, registry)?);
        let mut by_name = Simulation::new(scenario, registry)?;
        let twists =
            [Twist::Rerun, Twist::Snapshots(spare), Twist::Questions(Questions::new(scenario))];
        let others = twists.into_iter().map(|twist| Ok((Run::new(scenario, registry)?, twist)));
        let mut others = others.collect::<Result<Vec<_>, Fault>>()?;
        for tick in 0..=scenario.duration {
            self.now = tick;
            self.step(&mut first, None)?;
            if self.loss.is_none() {
                first.simulation.copy_by_name(&mut by_name)?;
                let loss = first_loss(first.simulation.runtime(), by_name.runtime());
                self.loss = loss.map(|loss| {
                    self.problem(format!("in a restore by name {}, {loss}", self.when()))
                });
            }
            for (run, twist) in &mut others {
                if let Twist::Snapshots(spare) = twist {
                    run.simulation.pass_through_snapshot(spare)?;
                }
                self.step(run, Some(twist))?;
                if self.difference.is_none() && run.simulation.digest() != first.simulation.digest()
                {
                    self.difference = Some(self.differs(&first.simulation, &run.simulation, twist));
                }
                if let Twist::Questions(questions) = twist {
                    questions.ask(&run.simulation);
                }
            }
            // Whatever differs next may only follow from this.
            if self.difference.is_some() {
                others.clear();
            }
        }
        Ok(first.simulation.digest())
    }

    fn step(&mut self, run: &mut Run<'s>, twist: Option<&Twist<'s>>) -> Result<(), Fault> {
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

    fn differs(
        &self,
        first: &Simulation<'_>,
        other: &Simulation<'_>,
        twist: &Twist<'_>,
    ) -> Problem {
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
fn first_difference(first: &Simulation<'_>, other: &Simulation<'_>) -> [String; 2] {
    let in_words = |run: &Simulation<'_>| {
        let actors = run.scenario().actors.iter().enumerate();
        let places = actors.filter_map(|(index, actor)| {
            Some(format!("{} is at {}", actor.name, Point(run.body(index)?.position())))
        });
        describe(run)
            .map(|(_, words)| words)
            .chain(["nothing more happens".to_owned()])
            .chain(places)
            .collect()
    };
    let in_full = |run: &Simulation<'_>| {
        let poses = (0..run.scenario().actors.len()).filter_map(|actor| run.body(actor));
        let events = run.events().iter().map(|event| format!("{event:?}"));
        events.chain(poses.map(|body| format!("{:?}", (body.id, body.pose)))).collect()
    };
    let differing = |lines: fn(&Simulation<'_>) -> Vec<String>| {
        lines(first).into_iter().zip(lines(other)).find(|(ours, theirs)| ours != theirs)
    };
    differing(in_words).or_else(|| differing(in_full)).unwrap_or_default().into()
}
