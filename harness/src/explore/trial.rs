//! Runs one scenario against its invariants and the lints.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Instant;

use stakeout_ai::{Name, Tick, Vec3};

use super::Subject;
use super::behaviour::Behaviour;
use super::trunks::{Branch, Fork};
use crate::driver::Driver;
use crate::frame::Frame;
use crate::game::Start;
use crate::judge::{Checks, Failure, FailureKind, Judge, Linting};
use crate::run::{Problem, play_from};
use crate::scenario::Scenario;

/// The clock is read after about this many actors have had a tick.
const CLOCK_EVERY: usize = 4096;

pub(super) const CHECKS: Checks = Checks { expect: false, lints: Linting::All, margins: false };

/// What went wrong in a run.
#[derive(Clone, Debug)]
pub(super) struct Symptom {
    pub(super) broke: Broke,
    /// The words of its message, less numbers and actors' names.
    gist: BTreeSet<String>,
    pub(super) problem: Problem,
    /// Whether it is a fault only where the file's own run does not show it.
    pub(super) may_be_meant: bool,
    /// Where causes were wanted: where each actor ended, and whether that is on the floor.
    ending: Vec<(Name, Vec3, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Broke {
    /// By its index.
    Invariant(usize),
    Lint(&'static str),
    /// An action was refused, or some code panicked.
    Run,
}

/// What is wanted of a run beside its verdicts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Verdicts,
    Behaviour {
        is_thorough: bool,
    },
    /// The cause of each failure, which takes a second run.
    Causes,
    /// The same, from a game that no earlier run has touched.
    Proof,
}

#[derive(Debug)]
pub(super) struct Trial {
    pub(super) symptoms: Vec<Symptom>,
    /// For each invariant, whether the run put it to the test.
    pub(super) tested: Vec<bool>,
    /// Why some could not have failed.
    pub(super) lacks: Vec<(usize, Problem)>,
    pub(super) behaviour: Behaviour,
}

impl Symptom {
    fn new(broke: Broke, problem: Problem, scenario: &Scenario) -> Self {
        let actor =
            |word: &str| scenario.names.get(word).is_some() || scenario.names.group(word).is_some();
        let may_be_meant = matches!(broke, Broke::Lint("no_recovery"));
        Self {
            broke,
            gist: words(&problem.message, actor),
            problem,
            may_be_meant,
            ending: Vec::new(),
        }
    }

    /// Whether a person would count the two, from runs of one file, as one finding.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.broke == other.broke
            && (matches!(self.broke, Broke::Invariant(_)) || self.gist == other.gist)
    }

    /// Whether the two say the same but for their numbers.
    pub(super) fn reads_as(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.broke) == std::mem::discriminant(&other.broke)
            && self.gist == other.gist
    }

    /// Whether they also come in one tick, and for one cause.
    pub(super) fn is_explained_as(&self, other: &Self) -> bool {
        let cause = |it: &Self| {
            let notes = it.problem.notes.iter().filter(|note| !note.starts_with("it fails for"));
            notes.flat_map(|note| words(note, |_| false)).collect::<BTreeSet<_>>()
        };
        self.reads_as(other)
            && self.problem.tick == other.problem.tick
            && cause(self).is_subset(&cause(other))
            && self.ends_as(other)
    }

    /// Whether each actor that it speaks of has ended where it did in the other.
    fn ends_as(&self, other: &Self) -> bool {
        let text = [&other.problem.message].into_iter().chain(&other.problem.notes);
        let named = other
            .ending
            .iter()
            .filter(|(name, ..)| text.clone().any(|it| it.contains(name.as_str())));
        named.into_iter().all(|(name, there, was_on_floor)| {
            let here = self.ending.iter().find(|(it, ..)| it == name);
            here.is_none_or(|(_, here, is_on_floor)| {
                here.distance(*there) < 0.05 && is_on_floor >= was_on_floor
            })
        })
    }

    pub(super) fn tick(&self) -> Tick {
        self.problem.tick.unwrap_or_default()
    }
}

/// The words of a message, in the singular, with no numbers and no paths.
fn words(text: &str, is_left_out: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let stretches =
        text.split_whitespace().filter(|it| !it.contains(".yaml") && !it.contains(".yml"));
    let words =
        stretches.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)));
    let words = words.filter(|word| word.starts_with(char::is_alphabetic) && !is_left_out(word));
    words
        .map(|word| word.trim_end_matches('s').to_owned())
        .filter(|word| !word.is_empty())
        .collect()
}

impl Subject<'_> {
    /// Nothing if the deadline passes first. Where disturbances were added, a `whenever` that the
    /// end of the run cuts short is no fault of the AI: one may have come in the last tick.
    pub(super) fn trial(
        &self,
        scenario: &Scenario,
        is_disturbed: bool,
        wanted: Wanted,
        deadline: Option<Instant>,
    ) -> Option<Trial> {
        let start = if wanted == Wanted::Proof { Start::New } else { Start::Any };
        let scenario = &*self.registry.games.play(scenario, start);
        let (judge, behaviour) = (Judge::new(scenario, CHECKS), Behaviour::new(scenario));
        let fork = Fork { pause: None, judge, behaviour };
        self.trial_from((fork, None), scenario, is_disturbed, wanted, deadline)
    }

    /// The same, from a fork and along any branch.
    pub(super) fn trial_from<'a>(
        &self,
        (fork, mut branch): (Fork<'a>, Option<Branch<'_, 'a>>),
        scenario: &Scenario,
        is_disturbed: bool,
        wanted: Wanted,
        deadline: Option<Instant>,
    ) -> Option<Trial> {
        let (Fork { pause, mut judge, mut behaviour }, mut is_late) = (fork, false);
        let (stride, mut steps) = (CLOCK_EVERY / scenario.actors.len().max(1) + 1, 0);
        let spare = branch.as_ref().filter(|_| pause.is_some()).and_then(Branch::spare);
        let start = || match &pause {
            Some(pause) => Driver::resumed(scenario, self.registry, pause, spare),
            None => Driver::new(scenario, self.registry),
        };
        let first = pause.as_ref().map_or(0, |pause| pause.tick + 1);
        let played = play_from(first, start, scenario, &self.path, |driver| {
            let frame = driver.frame();
            judge.observe(frame);
            if matches!(wanted, Wanted::Behaviour { .. }) {
                behaviour.observe(frame, &judge);
            }
            branch.iter_mut().for_each(|branch| branch.pass(driver, &judge, &behaviour));
            let now = frame.tick();
            driver.pass_lull(|| {
                let stop = branch.as_ref().map_or(Tick::MAX, Branch::next_tick);
                judge.next_tick().min(behaviour.next_tick(now, scenario)).min(stop)
            });
            is_late = deadline.is_some_and(|it| steps % stride == 0 && Instant::now() >= it);
            steps += 1;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if wanted == (Wanted::Behaviour { is_thorough: false }) {
            judge.hasten();
        }
        let tested = vec![played.is_ok(); scenario.invariants.len()];
        let mut trial = Trial { symptoms: Vec::new(), tested, lacks: Vec::new(), behaviour };
        let ending = match &played {
            Ok(driver) if wanted == Wanted::Causes => ending(driver.frame()),
            _ => Vec::new(),
        };
        let failures = match played {
            _ if is_late => return None,
            Ok(driver) if matches!(wanted, Wanted::Causes | Wanted::Proof) => {
                judge.finish(driver.frame(), self.registry)
            }
            Ok(mut driver) => {
                let aftermath = judge.aftermath(driver.frame());
                let mut failures = judge.verdicts(driver.frame(), self.registry);
                failures.extend(aftermath.map(|it| it.follow(&mut driver)).unwrap_or_default());
                branch.filter(|_| pause.is_some()).into_iter().for_each(|it| it.end(&mut driver));
                failures
            }
            Err(problem) => {
                trial.symptoms.push(Symptom::new(Broke::Run, *problem, scenario));
                Vec::new()
            }
        };
        failures.into_iter().for_each(|failure| trial.add(failure, scenario, is_disturbed));
        trial.symptoms.iter_mut().for_each(|symptom| symptom.ending.clone_from(&ending));
        Some(trial)
    }
}

fn ending(frame: &dyn Frame) -> Vec<(Name, Vec3, bool)> {
    let Scenario { actors, world, .. } = frame.scenario();
    let bodies = frame.bodies().iter().flatten();
    bodies
        .map(|it| (actors[it.id.slot()].name, it.position(), world.floor.contains(it.position())))
        .collect()
}

impl Trial {
    fn add(&mut self, failure: Failure, scenario: &Scenario, is_disturbed: bool) {
        let index = scenario.invariants.iter().position(|it| it.place == failure.place);
        let broke = match (failure.kind, index) {
            (FailureKind::Lint(lint), _) => Broke::Lint(lint),
            (FailureKind::PartlyTested, _) => return,
            (FailureKind::Untested, Some(index)) => {
                self.lacks.extend(failure.help.is_some().then(|| (index, failure.into())));
                return self.tested[index] = false;
            }
            (FailureKind::CutShort, Some(index)) if is_disturbed => {
                return self.tested[index] = false;
            }
            (_, index) => index.map_or(Broke::Run, Broke::Invariant),
        };
        self.symptoms.push(Symptom::new(broke, failure.into(), scenario));
    }
}
