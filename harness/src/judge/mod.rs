//! Judges a run as it goes: expectations, lints, and why things happened.
//!
//! Each is an observer that is shown every tick once, and keeps no more for a long run than for a
//! short one. A failure is explained afterwards, by running the scenario again.

mod abilities;
mod agenda;
mod asker;
mod blanks;
mod check;
mod explain;
mod foregone;
mod lints;
mod margins;
mod memory;
mod pairs;
mod playback;
mod progress;
mod readings;
mod routes;
mod same;
mod scene;
mod unreported;
mod verdict;
mod walled_in;
mod window;
mod wording;

use std::sync::Arc;

use stakeout_ai::Tick;
use stakeout_ai::yaml::{Place, grouped};

use self::agenda::Agenda;
use self::blanks::{Blanks, Lookout};
use self::check::Check;
pub(crate) use self::explain::{Comment, comment, points_of, why};
use self::foregone::Foregone;
pub(crate) use self::foregone::idle_entries;
use self::lints::{Aftermath, Lints};
pub(crate) use self::lints::{LINTS, Linting, longest_wait, must_be_named};
use self::margins::Gauge;
pub(crate) use self::memory::{Memory, Readings};
pub(crate) use self::same::{compare, compares};
pub(crate) use self::scene::{Its, Scene};
use self::verdict::Miss;
use self::walled_in::WalledIn;
pub(crate) use self::window::Edge;
use crate::driver::Launcher;
use crate::frame::Frame;
use crate::scenario::Scenario;
use crate::scenario::expect::{Expectation, Form, Margin, Pairs};
use crate::text::counted;

/// The failed entries of one run that are listed, and the entries whose result is explained.
const MOST_LISTED: usize = 1000;

/// What is judged, beside a scenario's `invariants`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checks {
    pub(crate) expect: bool,
    pub(crate) lints: Linting,
    /// Whether the margin of every entry is wanted.
    pub(crate) margins: bool,
}

/// Why a run did not pass.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) place: Place,
    pub(crate) tick: Option<Tick>,
    pub(crate) message: String,
    /// One line each.
    pub(crate) notes: Vec<String>,
    /// The likely fix.
    pub(crate) help: Option<String>,
}

/// What a [`Failure`] is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FailureKind {
    /// The run went against an expectation.
    Broken,
    /// The run never put an expectation to the test.
    Untested,
    /// It tested one for some members of its `each`, and not for others.
    PartlyTested,
    /// The run ended before the deadline of a `whenever`.
    CutShort,
    Lint(&'static str),
    /// No failure, but by how much an entry passed, where [`Checks::margins`] asks.
    Passed(Margin),
}

/// Checks one run.
#[derive(Clone)]
pub(crate) struct Judge<'s> {
    memory: Memory<'s>,
    checkers: Vec<Checker<'s>>,
    agenda: Agenda,
    lookout: Lookout<'s>,
    lints: Option<Box<Lints<'s>>>,
    walled_in: WalledIn,
    lists_margins: bool,
}

/// One expectation, checked for each member of its `each`.
#[derive(Clone)]
struct Checker<'s> {
    expectation: &'s Expectation,
    blanks: Blanks<'s>,
    /// Those that later ticks can still change.
    open: Vec<Check<'s>>,
    /// The earliest miss, with any that is broken before any that is untested.
    worst: Option<Box<Miss<'s>>>,
    misses: usize,
    gauges: Vec<Gauge<'s>>,
}

impl<'s> Judge<'s> {
    pub(crate) fn new(scenario: &'s Scenario, checks: Checks) -> Self {
        let listed = scenario.expect.iter().filter(|_| checks.expect).chain(&scenario.invariants);
        let listed = listed.filter(|expectation| !matches!(expectation.form, Form::Same(..)));
        let mut checkers = Vec::with_capacity(listed.clone().count());
        checkers.extend(listed.clone().map(|it| Checker::new(it, checks.margins)));
        Self {
            memory: Memory::new(listed.flat_map(Expectation::conditions)),
            agenda: Agenda::new(checkers.len()),
            checkers,
            lookout: Lookout::default(),
            lists_margins: checks.margins,
            lints: (checks.lints != Linting::None)
                .then(|| Box::new(Lints::new(scenario, checks.lints))),
            walled_in: WalledIn::new(scenario),
        }
    }

    /// Takes in the tick that has just been run.
    pub(crate) fn observe(&mut self, frame: &dyn Frame) {
        self.memory.observe(frame);
        self.walled_in.observe(frame);
        let scene = Scene::new(frame, &self.memory);
        self.lookout.observe(scene);
        self.agenda.visit(scene.tick(), |it| self.checkers[it].observe(scene, &mut self.lookout));
        if let Some(lints) = &mut self.lints {
            lints.observe(frame);
        }
    }

    /// The next tick that it must be shown, even if nothing happens until then.
    pub(crate) fn next_tick(&self) -> Tick {
        self.agenda.next().min(self.lints.as_ref().map_or(Tick::MAX, |lints| lints.next_tick()))
    }

    /// Has the patient lints watch this very run, so that it need only go on if they want its
    /// [aftermath](Self::aftermath). `alike` may differ from the run in its script alone.
    pub(crate) fn foresee(&mut self, alike: &Scenario, launcher: &dyn Launcher) {
        self.lints.iter_mut().for_each(|lints| lints.foresee(alike, launcher));
    }

    /// The lints that have been told to foresee, if they want the run to go on past its last frame.
    pub(crate) fn aftermath(&mut self, frame: &dyn Frame) -> Option<Box<Aftermath<'s>>> {
        self.lints.as_mut()?.aftermath(frame)
    }

    /// Drops the lints that always take further runs.
    pub(crate) fn hasten(&mut self) {
        self.lints.iter_mut().for_each(|lints| lints.hasten());
    }

    /// How near the tick just observed came to breaking each `always` and `never` that still
    /// holds, or to setting off each `whenever`. Less is nearer.
    pub(crate) fn gaps(&self, frame: &dyn Frame, mut tell: impl FnMut(&Place, f64)) {
        let scene = Scene::new(frame, &self.memory);
        for Checker { expectation, open, .. } in &self.checkers {
            let (condition, wanted) = match &expectation.form {
                Form::Always(condition) => (condition, false),
                Form::Never(condition) | Form::Whenever { cause: condition, .. } => {
                    (condition, true)
                }
                _ => continue,
            };
            let gaps = open.iter().map(|check| {
                let nearest = pairs::is_spatial(expectation)
                    .then(|| pairs::deciding(expectation, scene, true));
                let scene = scene.with(nearest.flatten().unwrap_or(check.it));
                match margins::signed(scene, condition.root(), &mut false) {
                    _ if condition.holds(&scene) == wanted => 0.0,
                    margin if margin.is_finite() => explain::squeezed(margin.abs()),
                    _ => 1.0 + explain::gap(scene, condition, wanted),
                }
            });
            if let Some(least) = gaps.reduce(f64::min) {
                tell(&expectation.place, least);
            }
        }
    }

    /// The failures of a run that has ended, each with its cause. Finding that runs it again. Of
    /// very many, the later ones are only counted.
    pub(crate) fn finish(self, frame: &dyn Frame, launcher: &dyn Launcher) -> Vec<Failure> {
        let (mut misses, lints) = self.conclude(frame, launcher, MOST_LISTED);
        explain::annotate(frame.scenario(), launcher, &mut misses);
        misses.into_iter().map(|miss| miss.failure).chain(lints).collect()
    }

    /// The same failures with no causes, and so with no second run.
    pub(crate) fn verdicts(self, frame: &dyn Frame, launcher: &dyn Launcher) -> Vec<Failure> {
        let (misses, lints) = self.conclude(frame, launcher, usize::MAX);
        misses.into_iter().map(|miss| miss.failure).chain(lints).collect()
    }

    fn conclude(
        self,
        frame: &dyn Frame,
        launcher: &dyn Launcher,
        most: usize,
    ) -> (Vec<Miss<'s>>, Vec<Failure>) {
        let scene = Scene::new(frame, &self.memory);
        let foregone = Foregone::new(scene.scenario(), self.walled_in.actors());
        let (mut misses, mut failed, mut unlisted) = (Vec::new(), 0, None);
        for mut checker in self.checkers {
            let gauges = std::mem::take(&mut checker.gauges);
            let miss = checker.conclude(scene, &foregone);
            for miss in miss.map_or_else(|| margins::conclude(&gauges, scene), |it| vec![it]) {
                if matches!(miss.failure.kind, FailureKind::Passed(_)) {
                    misses.extend(self.lists_margins.then_some(miss));
                    continue;
                }
                failed += 1;
                match failed <= most {
                    true => misses.push(miss),
                    false => _ = unlisted.get_or_insert(miss),
                }
            }
        }
        misses.extend(unlisted.map(|first| match failed - most {
            1 => first,
            more => {
                first.noting(format!("{} more entries fail, and are not listed", grouped(more - 1)))
            }
        }));
        (misses, self.lints.map(|lints| lints.finish(frame, launcher)).unwrap_or_default())
    }
}

impl<'s> Checker<'s> {
    fn new(expectation: &'s Expectation, wants_margins: bool) -> Self {
        let blanks = Blanks::new(expectation);
        let mut open: Vec<_> =
            members(expectation).map(|it| Check::new(expectation, it, &blanks)).collect();
        let gauged =
            members(expectation).take_while(|_| wants_margins || expectation.margin.is_some());
        let mut gauges: Vec<_> =
            gauged.map(|it| Gauge::new(expectation, it, wants_margins)).collect();
        open.shrink_to_fit();
        gauges.shrink_to_fit();
        Self { expectation, blanks, open, worst: None, misses: 0, gauges }
    }

    /// Takes in a tick, and gives the next that could matter.
    #[inline]
    fn observe(&mut self, scene: Scene<'_>, lookout: &mut Lookout<'s>) -> Option<Tick> {
        let Self { open, blanks, worst, misses, gauges, .. } = self;
        let mut next = Tick::MAX;
        for gauge in gauges {
            gauge.observe(scene);
            next = gauge.next_tick(scene.tick()).map_or(next, |it| it.min(next));
        }
        let mut kept = 0;
        for place in 0..open.len() {
            if open[place].observe(scene, blanks, lookout) {
                next = next.min(open[place].next_tick());
                if kept < place {
                    open.swap(kept, place);
                }
                kept += 1;
            } else if let Some(miss) = open[place].conclude(scene, blanks) {
                keep_worse(worst, miss);
                *misses += 1;
            }
        }
        open.truncate(kept);
        if open.is_empty() {
            (*open, blanks.0) = Default::default();
        }
        (next < Tick::MAX).then_some(next)
    }

    fn conclude(mut self, scene: Scene<'_>, foregone: &Foregone<'_>) -> Option<Miss<'s>> {
        for miss in self.open.iter().filter_map(|check| check.conclude(scene, &self.blanks)) {
            keep_worse(&mut self.worst, miss);
            self.misses += 1;
        }
        // What broke a `never` was reported, whatever else was not.
        let is_shown = matches!(self.expectation.form, Form::Never(_))
            && self.worst.as_ref().is_some_and(|it| it.failure.kind == FailureKind::Broken);
        if !is_shown && let Some(failure) = unreported::in_entry(scene.frame, self.expectation) {
            return Some(Miss::from(failure).noting(wording::note(self.expectation)));
        }
        let (members, noun) = (
            members(self.expectation).count(),
            self.expectation.pairs.map_or("member", |_| "pair"),
        );
        if members == 0 {
            let message = self
                .expectation
                .pairs
                .map_or("`each` has no member to check", |_| "`pairs` has no two members to check");
            self.worst = Some(Miss::untested(self.expectation, message).into());
        }
        let Some(mut miss) = self.worst.map(|it| *it) else {
            return Some(
                Miss::from(foregone.of(self.expectation)?).noting(wording::note(self.expectation)),
            );
        };
        if miss.failure.kind == FailureKind::Untested && self.misses < members {
            miss.failure.kind = FailureKind::PartlyTested;
        }
        if self.misses > 1 {
            let members = counted(members, noun);
            miss.failure.notes.push(format!("it fails for {} of the {members}", self.misses));
        }
        miss.failure.notes.extend(wording::note(self.expectation));
        Some(miss)
    }
}

/// What `it` and `other` stand for in each check of an expectation. One about distance or sight has a single
/// check, which finds its own pair.
fn members(expectation: &Expectation) -> Box<dyn Iterator<Item = Its>> {
    let all = expectation.each.clone().unwrap_or_default();
    match expectation.pairs {
        None => Box::new(singly(expectation).map(Its::from).collect::<Vec<_>>().into_iter()),
        Some(Pairs::Within(_) | Pairs::Beyond(_) | Pairs::Tracked) => {
            Box::new((all.len() > 1).then(Its::default).into_iter())
        }
        Some(pairs) => Box::new(
            every_pair(all).filter(move |its| pairs == Pairs::Ordered || its.it < its.other),
        ),
    }
}

fn every_pair(all: Arc<[usize]>) -> impl Iterator<Item = Its> {
    let count = all.len();
    (0..count * count)
        .map(move |at| Its::pair(all[at / count], all[at % count]))
        .filter(|its| its.it != its.other)
}

/// What `it` can stand for in an expectation.
fn singly(expectation: &Expectation) -> impl Iterator<Item = Option<usize>> {
    let each = expectation.each.iter().flat_map(|members| members.iter().copied().map(Some));
    each.chain(expectation.each.is_none().then_some(None))
}

fn keep_worse<'s>(worst: &mut Option<Box<Miss<'s>>>, miss: Miss<'s>) {
    let rank = |miss: &Miss<'_>| {
        (miss.failure.kind != FailureKind::Broken, miss.failure.tick.unwrap_or(Tick::MAX))
    };
    if worst.as_ref().is_none_or(|worst| rank(&miss) < rank(worst)) {
        *worst = Some(miss.into());
    }
}
