//! The search. It goes in rounds: each run of a round is drawn from what earlier rounds found, and
//! their results are taken in by number. So no thread's speed can change what comes out.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;
use stakeout_ai::Tick;
use stakeout_ai::yaml::Diagnostics;

use super::behaviour::{Feature, Moment};
use super::dice::Dice;
use super::draw::Draw;
use super::trial::{Symptom, Trial, Wanted};
use super::trunks::Trunks;
use super::variation::Variation;
use super::{Finding, Subject};
use crate::run::{Problem, guarded};
use crate::scenario::Scenario;

/// A round is an eighth of the runs so far, within these. Longer ones keep more cores busy, and
/// shorter ones follow up sooner.
const ROUND: [u64; 2] = [8, 256];
/// One run in so many has the lints that take further runs.
const THOROUGH: u64 = 8;
/// The kept runs against which a finding is checked as it shrinks.
const CONTROLS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) runs: u64,
    pub(crate) deadline: Option<Instant>,
    /// Whether to end with the round that has the first finding.
    pub(crate) stops_at_first: bool,
}

/// What a search has come to.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) runs: u64,
    /// For each invariant, the runs that put it to the test.
    pub(crate) tested: Vec<u64>,
    /// Why an invariant could not have failed in the file's own runs, by its index.
    pub(crate) lacks: BTreeMap<usize, Problem>,
    /// The variations that made no valid scenario, and why the first did not.
    pub(crate) invalid: Option<(u64, Diagnostics)>,
    pub(crate) behaviours: usize,
    pub(crate) findings: usize,
    pub(crate) ran_out_of_time: bool,
}

/// A run that showed something new.
struct Kept {
    variation: Variation,
    moments: Vec<Moment>,
    /// The tick in which it first did.
    broke_ground: Tick,
    is_clean: bool,
}

/// The first run that showed a fault.
pub(super) struct Found {
    pub(super) variation: Variation,
    pub(super) symptom: Symptom,
    /// From 1.
    pub(super) run: u64,
    /// How many runs showed it.
    pub(super) times: u64,
}

pub(crate) struct Search<'a> {
    subject: &'a Subject<'a>,
    trunks: Trunks<'a>,
    seed: u64,
    is_steered: bool,
    kept: Vec<Arc<Kept>>,
    /// For each invariant, the run that came nearest to breaking it, and how near.
    nearest: Vec<Option<(f64, Arc<Kept>)>>,
    seen: BTreeSet<(Feature, u32)>,
    found: Vec<Found>,
    /// What the file's own runs show, and its author has therefore seen.
    meant: Vec<Symptom>,
    pub(crate) summary: Summary,
}

impl<'a> Search<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>, seed: u64, is_steered: bool) -> Self {
        let invariants = subject.first.invariants.len();
        let summary = Summary { tested: vec![0; invariants], ..Summary::default() };
        let (kept, seen, found, meant) = Default::default();
        Self {
            subject,
            trunks: Trunks::default(),
            seed,
            is_steered,
            kept,
            nearest: vec![None; invariants],
            seen,
            found,
            meant,
            summary,
        }
    }

    /// Runs a round on the current pool's threads, and says whether there is more to do.
    pub(crate) fn round(&mut self, limits: Limits) -> bool {
        let (done, cases) = (self.summary.runs, self.subject.cases() as u64);
        let last = if self.subject.varies() { limits.runs } else { limits.runs.min(cases) };
        let size = (done / 8).clamp(ROUND[0], ROUND[1]).min(last - done);
        let attempt = |index: usize| {
            let run = done + index as u64;
            let (mut variation, parent) = self.draw(run);
            let scenario = self.subject.settle(&mut variation);
            let wanted =
                Wanted::Behaviour { is_thorough: run < cases || run.is_multiple_of(THOROUGH) };
            let trial =
                scenario.map(|it| self.trial([&variation, &parent], &it, wanted, limits.deadline));
            Some((variation, trial.transpose()?))
        };
        let attempts: Vec<_> = (0..size as usize).into_par_iter().map(attempt).collect();
        for (variation, trial) in attempts.into_iter().map_while(|attempt| attempt) {
            self.summary.runs += 1;
            match trial {
                Ok(trial) => self.take_in(variation, trial),
                Err(errors) => self.summary.invalid.get_or_insert((0, errors)).0 += 1,
            }
        }
        let summary = &mut self.summary;
        (summary.behaviours, summary.findings) = (self.seen.len(), self.found.len());
        summary.ran_out_of_time =
            summary.runs < last && limits.deadline.is_some_and(|it| Instant::now() >= it);
        summary.runs < last
            && !summary.ran_out_of_time
            && (self.found.is_empty() || !limits.stops_at_first)
    }

    fn trial(
        &self,
        [variation, parent]: [&Variation; 2],
        scenario: &Scenario,
        wanted: Wanted,
        deadline: Option<Instant>,
    ) -> Option<Trial> {
        let (subject, is_disturbed) = (self.subject, !variation.added.is_empty());
        // A run from tick 0 reports a panic in the game's code.
        match guarded(|| self.trunks.join(subject, [variation, parent], scenario)).ok().flatten() {
            Some((fork, branch)) => {
                subject.trial_from((fork, Some(branch)), scenario, is_disturbed, wanted, deadline)
            }
            None => subject.trial(scenario, is_disturbed, wanted, deadline),
        }
    }

    /// A variation, and the one that it is a change of. The file's own cases come first.
    fn draw(&self, run: u64) -> (Variation, Variation) {
        let (subject, mut dice) = (self.subject, Dice::new(self.seed, run));
        if run < subject.cases() as u64 {
            return (
                Variation { case: run as usize, ..Variation::default() },
                Variation::default(),
            );
        }
        let parent = self.parent(&mut dice).filter(|_| self.is_steered);
        let is_fresh = dice.chance(0.25);
        let (case, rate) = match parent {
            Some(parent) if !is_fresh => (parent.variation.case, parent.variation.rate),
            _ => (dice.below(subject.cases()), dice.pick(&subject.rates).copied().flatten()),
        };
        let start = Variation { case, rate, ..Variation::default() };
        let moments =
            parent.filter(|it| it.variation.rate == rate).map_or(&[][..], |it| &it.moments);
        let scenario = &subject.written(&start);
        let seeks_edges = self.is_steered;
        let mut draw =
            Draw { subject, scenario, dice, moments, seeks_edges, earliest: 0, occasion: None };
        match parent {
            Some(parent) if !is_fresh => {
                // An earlier change is likely to undo what the parent was kept for.
                if subject.first.exploring.vary.is_empty() && draw.dice.chance(0.7) {
                    draw.earliest = parent.broke_ground.min(scenario.duration * 3 / 4);
                }
                (draw.changed(&parent.variation), parent.variation.clone())
            }
            _ => (draw.fresh(&start), start),
        }
    }

    /// One that came near to breaking an invariant, or any, with the later ones more likely.
    fn parent(&self, dice: &mut Dice<'_>) -> Option<&Kept> {
        let nearest =
            dice.pick(&self.nearest).and_then(Option::as_ref).filter(|_| dice.chance(0.35));
        let any = dice.below(self.kept.len()).max(dice.below(self.kept.len()));
        nearest.map(|(_, kept)| kept).or(self.kept.get(any)).map(Arc::as_ref)
    }

    fn take_in(
        &mut self,
        variation: Variation,
        Trial { mut symptoms, tested, lacks, behaviour }: Trial,
    ) {
        if self.summary.runs <= self.subject.cases() as u64 {
            self.summary.lacks.extend(lacks);
            self.meant.extend(symptoms.extract_if(.., |it| it.may_be_meant));
        }
        symptoms.retain(|symptom| !self.meant.iter().any(|it| it.repeats(symptom)));
        for (count, is_tested) in self.summary.tested.iter_mut().zip(tested) {
            *count += u64::from(is_tested);
        }
        let is_clean = symptoms.is_empty();
        for symptom in symptoms {
            match self.found.iter_mut().find(|found| found.symptom.repeats(&symptom)) {
                Some(found) => found.times += 1,
                None => {
                    let (variation, run) = (variation.clone(), self.summary.runs);
                    self.found.push(Found { variation, symptom, run, times: 1 });
                }
            }
        }
        let new = behaviour.features().filter(|(feature, _)| self.seen.insert(*feature));
        let first_new = new.map(|(_, tick)| tick).min();
        let (moments, broke_ground) = (behaviour.moments, first_new.unwrap_or(0));
        let kept = Arc::new(Kept { variation, moments, broke_ground, is_clean });
        for (nearest, gap) in self.nearest.iter_mut().zip(behaviour.gaps) {
            if gap < nearest.as_ref().map_or(f64::INFINITY, |(least, _)| *least) {
                *nearest = Some((gap, Arc::clone(&kept)));
            }
        }
        if first_new.is_some() {
            self.kept.push(kept);
        }
    }

    /// Shrinks each finding. Past the deadline, one is left as far as it has got.
    pub(crate) fn findings(&self, deadline: Option<Instant>) -> Vec<Finding> {
        let shrink = |found: &Found| {
            let clean = self
                .kept
                .iter()
                .filter(|it| it.is_clean && it.variation.case == found.variation.case);
            let clean: Vec<_> = clean.map(|kept| kept.variation.clone()).collect();
            let spread = clean.iter().step_by(clean.len().div_ceil(CONTROLS).max(1));
            self.subject.shrink(found, spread.cloned().collect(), deadline)
        };
        self.found.par_iter().map(shrink).collect()
    }
}
