//! `same`: a value that is equal in all of a file's cases.
//!
//! The cases are run side by side, so that nothing has to be recorded.

use std::sync::Arc;

use stakeout_ai::{Tick, Value};

use super::blanks::Blanks;
use super::explain::{Inquiry, Question, headed};
use super::foregone::Foregone;
use super::playback::Playback;
use super::progress::difference;
use super::verdict::{Miss, Verdict, never_opened};
use super::window::Gate;
use super::{Failure, Scene, members, unreported, wording};
use crate::driver::Launcher;
use crate::scenario::Scenario;
use crate::scenario::expect::{Condition, Expectation, Form};

/// How many cases run beside the first, at most.
const BATCH: usize = 255;

/// Whether the scenario has anything to [`compare`].
pub(crate) fn compares(scenario: &Scenario) -> bool {
    listed(scenario).next().is_some()
}

/// Checks each `same` of a file, and gives each failure with the case that it belongs to. There is
/// memory for `at_once` cases, which is two or more.
pub(crate) fn compare(
    cases: usize,
    at_once: usize,
    load: &dyn Fn(usize) -> Arc<Scenario>,
    launcher: &dyn Launcher,
) -> Vec<(usize, Failure)> {
    let first = load(0);
    let shared_rate = (0..cases).map(|case| load(case).rate.hertz()).fold(0, greatest_divisor);
    let mut failures: Vec<(usize, Failure)> = Vec::new();
    for batch in (1..cases).collect::<Vec<_>>().chunks(BATCH.min(at_once - 1)) {
        let others = batch.iter().map(|&case| (case, load(case)));
        let scenarios: Vec<_> = [(0, first.clone())].into_iter().chain(others).collect();
        for (case, failure) in compare_batch(&scenarios, shared_rate, launcher).unwrap_or_default()
        {
            if failures.iter().all(|(_, known)| known.place != failure.place) {
                failures.push((case, failure));
            }
        }
    }
    failures
}

fn greatest_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}

fn listed(scenario: &Scenario) -> impl Iterator<Item = (&Expectation, &Condition, f64)> {
    scenario.expect.iter().chain(&scenario.invariants).filter_map(|entry| match &entry.form {
        Form::Same(value, tolerance) => Some((entry, value, *tolerance)),
        _ => None,
    })
}

/// One case, and its view of each `same`.
struct Lane<'s> {
    case: usize,
    playback: Playback<'s>,
    /// Its ticks from one time that all cases have a tick at to the next.
    stride: Tick,
    entries: Vec<(Blanks<'s>, Vec<Probe<'s>>)>,
}

/// One `same`, for one member in one case.
struct Probe<'s> {
    expectation: &'s Expectation,
    value: &'s Condition,
    tolerance: f64,
    it: super::Its,
    gate: Gate,
    inside: bool,
    blank: Vec<usize>,
}

impl<'s> Lane<'s> {
    fn new(
        case: usize,
        scenario: &'s Scenario,
        rate: u32,
        launcher: &dyn Launcher,
    ) -> Option<Self> {
        let conditions = listed(scenario).flat_map(|(entry, ..)| entry.conditions());
        let entries = listed(scenario).map(|(expectation, value, tolerance)| {
            let (blanks, gate) = (Blanks::new(expectation), Gate::default());
            let probe = |it| Probe {
                expectation,
                value,
                tolerance,
                it,
                gate,
                inside: false,
                blank: blanks.all(),
            };
            let probes = members(expectation).map(probe).collect();
            (blanks, probes)
        });
        Some(Self {
            case,
            playback: Playback::new(scenario, launcher, conditions)?,
            stride: (scenario.rate.hertz() / rate).into(),
            entries: entries.collect(),
        })
    }

    /// Runs up to the next shared time, and says whether the run lasts that long.
    fn advance(&mut self) -> bool {
        while let Some(scene) = self.playback.step() {
            for (blanks, probes) in &mut self.entries {
                for probe in probes {
                    let scene = scene.with(probe.it);
                    probe.inside = probe.gate.admits(&probe.expectation.window, scene);
                    if probe.inside {
                        blanks.strike(&mut probe.blank, scene);
                    }
                }
            }
            if scene.tick() % self.stride == 0 {
                return true;
            }
        }
        false
    }

    fn probe(&self, entry: usize, member: usize) -> Option<(&Probe<'s>, Scene<'_>)> {
        let probe = self.entries.get(entry)?.1.get(member)?;
        Some((probe, self.playback.scene().with(probe.it)))
    }
}

fn compare_batch(
    scenarios: &[(usize, Arc<Scenario>)],
    rate: u32,
    launcher: &dyn Launcher,
) -> Option<Vec<(usize, Failure)>> {
    let lanes = scenarios.iter().map(|(case, it)| Lane::new(*case, it, rate, launcher));
    let mut lanes: Vec<_> = lanes.collect::<Option<_>>()?;
    let expectations: Vec<_> = listed(&scenarios[0].1).map(|(entry, ..)| entry).collect();
    let members = |entry: usize| {
        let counts = lanes.iter().filter_map(|lane| Some(lane.entries.get(entry)?.1.len()));
        counts.max().unwrap_or(0)
    };
    // For each entry: which members have been compared, and the first difference.
    let mut results: Vec<_> =
        (0..expectations.len()).map(|entry| (vec![false; members(entry)], None)).collect();
    while lanes.iter_mut().all(Lane::advance) {
        for (entry, (compared, miss)) in results.iter_mut().enumerate() {
            for (member, compared) in compared.iter_mut().enumerate() {
                if miss.is_none()
                    && let Some(differs) = sample(&lanes, entry, member)
                {
                    (*compared, *miss) = (true, differs);
                }
            }
        }
    }
    let failures = results.into_iter().enumerate().filter_map(|(entry, (compared, miss))| {
        let expectation = expectations[entry];
        let explained = miss.map(|mut differs: Difference<'_>| {
            for (lane, inquiry) in differs.inquiries {
                let scenario = &scenarios[lane].1;
                let case = scenario.case.as_deref().unwrap_or_default();
                let cause = inquiry.answer_alone(scenario, launcher);
                differs.miss.failure.notes.extend(headed(format!("with {case}:"), cause));
            }
            (differs.case, differs.miss)
        });
        let (case, miss) = explained.or_else(|| untested(&lanes, expectation, entry, &compared))?;
        Some((case, miss.noting(wording::note(expectation)).failure))
    });
    Some(failures.collect())
}

/// Two cases that disagree.
struct Difference<'s> {
    /// The one that is blamed.
    case: usize,
    miss: Miss<'s>,
    /// For each of the two, its lane and what to ask of it.
    inquiries: [(usize, Inquiry<'s>); 2],
}

/// `None` unless the window is open in every case that has this member; then any difference.
fn sample<'s>(lanes: &[Lane<'s>], entry: usize, member: usize) -> Option<Option<Difference<'s>>> {
    let views: Vec<_> = (0..lanes.len())
        .filter_map(|lane| Some((lane, lanes[lane].probe(entry, member)?)))
        .collect();
    if views.iter().any(|(_, (probe, _))| !probe.inside) {
        return None;
    }
    let values: Vec<_> = views
        .iter()
        .map(|(_, (probe, scene))| portable(probe.value.evaluate(scene), *scene))
        .collect();
    let (_, scene) = views[0].1;
    let tolerance = views.iter().map(|(_, (probe, _))| probe.tolerance).fold(f64::MAX, f64::min);
    let apart = |a: usize, b: usize| difference(values[a], values[b], scene);
    // Two that are each within half the tolerance of the first are within it of each other.
    let mut outliers = (1..values.len()).filter(|&case| apart(0, case) > tolerance / 2.0);
    let pair = outliers.find_map(|one| {
        Some((one, (0..values.len()).find(|&other| apart(one, other) > tolerance)?))
    });
    Some(pair.map(|(one, other)| {
        let ((lane, (probe, scene)), (_, (_, beside))) = (views[one], views[other]);
        let [here, there] = scene.contrast(values[one], values[other]);
        let (text, at) =
            (scene.quote(probe.value, probe.value.root()), scene.instant(scene.tick()));
        let other_case = beside.scenario().case.as_deref().unwrap_or_default();
        let gap = Some(apart(one, other)).filter(|gap| gap.is_finite());
        let gap = gap.map(|gap| {
            format!("they are {} apart, and `tolerance` is {tolerance}", wording::number(gap))
        });
        let miss = Miss::broken(
            probe.expectation,
            scene.tick(),
            format!("{text} differs between cases at {at}"),
        );
        let values = format!("it is {here} here, and {there} in the case {other_case}");
        let inquiries = [views[one], views[other]].map(|(lane, (probe, scene))| {
            let (condition, question) = (probe.value, Question::At(scene.tick()));
            (lane, Inquiry { condition, part: condition.root(), it: probe.it, question })
        });
        Difference { case: lanes[lane].case, miss: miss.noting(values).noting(gap), inquiries }
    }))
}

/// The value in terms that hold in any case, whatever its rate and its actors.
fn portable(value: Value, scene: Scene<'_>) -> Value {
    match value {
        Value::Time(_) => value.to_number(scene.scenario().rate).into(),
        Value::Actor(actor) => scene.name(actor.slot()).into(),
        _ => value,
    }
}

fn untested<'s>(
    lanes: &[Lane<'s>],
    expectation: &'s Expectation,
    entry: usize,
    compared: &[bool],
) -> Option<(usize, Miss<'s>)> {
    for lane in lanes {
        let (blanks, probes) = lane.entries.get(entry)?;
        let frame = lane.playback.scene().frame;
        if let Some(failure) =
            probes.first().and_then(|it| unreported::in_entry(frame, it.expectation))
        {
            return Some((lane.case, failure.into()));
        }
        for probe in probes {
            let (expectation, scene) = (probe.expectation, lane.playback.scene().with(probe.it));
            let miss = match probe.gate.ticks {
                None => Some(never_opened(expectation, scene)),
                Some(ticks) => Verdict { expectation, scene, ticks }.blank(blanks, &probe.blank),
            };
            if let Some(miss) = miss {
                return Some((lane.case, miss));
            }
        }
    }
    let message = "the cases have no tick of the window in common, so nothing was compared";
    if compared.is_empty() || compared.contains(&false) {
        return Some((0, Miss::untested(expectation, message)));
    }
    // A case that could differ from the others is enough.
    let mut certain = lanes.iter().map(|lane| {
        let scenario = lane.playback.scene().scenario();
        Foregone::new(scenario, Vec::new()).of(listed(scenario).nth(entry)?.0)
    });
    let first = certain.next()??;
    certain.all(|failure| failure.is_some()).then(|| (0, first.into()))
}
