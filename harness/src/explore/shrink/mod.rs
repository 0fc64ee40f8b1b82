//! Cuts a finding down to what it needs.
//!
//! The danger is to arrive at another fault, or at none: with no walls left, any guard sees any
//! thief. So a part of the scenario goes only if the failure keeps its tick and its cause, and if
//! the *controls*, variations that passed, still do.

mod cuts;
mod values;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use stakeout_ai::Name;

use super::draft::{Draft, Inline};
use super::search::Found;
use super::trial::{Broke, Symptom, Wanted};
use super::variation::Variation;
use super::yaml::parse;
use super::{Finding, Subject};
use crate::scenario::{Actor, Case, Scenario};

/// The work that one finding may take, in ticks of one actor and bytes read. Unlike a time, it is
/// the same on every machine.
const WORK: u64 = 60_000_000;

/// How often a game is run again to confirm a finding.
pub(crate) const RERUNS: usize = 8;

struct Shrinker<'a> {
    subject: &'a Subject<'a>,
    draft: Draft,
    variation: Variation,
    symptom: Symptom,
    controls: Vec<Variation>,
    /// The actors that have a brain. Without it one might fail alike, and no fix would show.
    thinkers: BTreeSet<Name>,
    work: Cell<u64>,
    deadline: Option<Instant>,
}

impl Subject<'_> {
    pub(super) fn shrink(
        &self,
        found: &Found,
        controls: Vec<Variation>,
        deadline: Option<Instant>,
    ) -> Finding {
        let plainer = self.at_own_rate(found);
        let found = plainer.as_ref().unwrap_or(found);
        let controls = controls.into_iter().filter(|it| it.rate == found.variation.rate).collect();
        let (variation, symptom) = (found.variation.clone(), found.symptom.clone());
        let scenario = self.read(&variation).unwrap_or_else(|_| Scenario::clone(&self.first));
        let draft = |(brains, level)| {
            Draft::new(self, (&variation, &scenario), found.symptom.broke, Inline { brains, level })
        };
        let thinkers = scenario.actors.iter().filter(|actor| actor.kind.brain.is_some());
        let mut shrinker = Shrinker {
            subject: self,
            draft: draft((true, true)),
            variation: variation.clone(),
            symptom,
            controls,
            thinkers: thinkers.map(|actor| actor.name).collect(),
            work: Cell::new(0),
            deadline: None,
        };
        let repeats = self.confirm(found, &scenario);
        if let Some((count, symptom)) = repeats.filter(|(count, _)| *count < RERUNS) {
            let mut finding = Finding::new(found, &draft((true, false)), &variation, symptom);
            finding.repeats = Some(count);
            return finding;
        }
        // What can't be said in place, or would mean something else there, keeps its file, which is
        // copied.
        let mut drafts =
            [(true, true), (true, false), (false, true), (false, false)].into_iter().map(draft);
        let faithful = drafts.find_map(|draft| {
            let symptom = shrinker.shows(&draft, &variation, Wanted::Verdicts)?;
            (symptom.tick() == found.symptom.tick()).then_some((draft, symptom))
        });
        let Some(faithful) = faithful else {
            return Finding::new(found, &draft((false, false)), &variation, None);
        };
        (shrinker.draft, shrinker.symptom) = faithful;
        shrinker.deadline = deadline;
        shrinker.run();
        Finding::new(found, &shrinker.draft, &shrinker.variation, Some(shrinker.symptom))
    }
}

impl Subject<'_> {
    /// The finding without its change of rate, if it needs none.
    fn at_own_rate(&self, found: &Found) -> Option<Found> {
        let variation = found.variation.rate.map(|_| found.variation.at_rate(self.first.rate))?;
        let trial = self.trial(
            &self.read(&variation).ok()?,
            !variation.added.is_empty(),
            Wanted::Verdicts,
            None,
        )?;
        let symptom = trial.symptoms.into_iter().find(|it| it.repeats(&found.symptom))?;
        Some(Found { variation, symptom, ..*found })
    }

    /// For a game, how many further runs show a finding, and what the last of those said.
    fn confirm(&self, found: &Found, scenario: &Scenario) -> Option<(usize, Option<Symptom>)> {
        let again = |_| {
            let trial =
                self.trial(scenario, !found.variation.added.is_empty(), Wanted::Proof, None)?;
            trial.symptoms.into_iter().find(|symptom| symptom.repeats(&found.symptom))
        };
        scenario.origin.is_game().then(|| {
            let mut shown: Vec<_> = (0..RERUNS).into_par_iter().filter_map(again).collect();
            (shown.len(), shown.pop())
        })
    }
}

impl Shrinker<'_> {
    fn run(&mut self) {
        self.simplify_variation();
        self.shorten();
        self.explain();
        let mut controls = std::mem::take(&mut self.controls);
        let Variation { case, rate, .. } = self.variation;
        controls.push(Variation { case, rate, ..Variation::default() });
        controls.retain(|control| self.passes(&self.draft, control));
        self.controls = controls;
        loop {
            let before = self.draft.tree.clone();
            self.thin_crowds();
            self.crop_map();
            self.prune_all();
            if self.draft.tree == before {
                break;
            }
        }
        self.simplify_variation();
        self.shorten();
        self.explain();
    }

    fn is_spent(&self) -> bool {
        self.work.get() > WORK || self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    /// Reads the very text that would be written, unless an actor in it has lost its brain.
    fn read(&self, draft: &Draft, variation: &Variation) -> Option<Scenario> {
        let text = (!self.is_spent()).then(|| draft.varied(variation).to_string())?;
        self.work.set(self.work.get() + text.len() as u64);
        let root = parse(Path::new("finding.yaml"), text)?;
        let scenario = self.subject.loader.read(&root, &Case::default(), 1, &[]).ok()?;
        let is_whole =
            |actor: &Actor| actor.kind.brain.is_some() || !self.thinkers.contains(&actor.name);
        scenario.actors.iter().all(is_whole).then_some(scenario)
    }

    fn symptoms(
        &self,
        scenario: &Scenario,
        variation: &Variation,
        wanted: Wanted,
    ) -> Option<Vec<Symptom>> {
        let start = match self.symptom.broke {
            _ if !scenario.origin.is_game() => 0,
            // It may hang, and then each run takes the whole `timeout`.
            Broke::Run => WORK / 30,
            _ => WORK / 600,
        };
        let ticks = (scenario.duration + 1) * (scenario.actors.len() as u64 + 1);
        self.work.set(self.work.get() + start + ticks);
        Some(
            self.subject
                .trial(scenario, !variation.added.is_empty(), wanted, self.deadline)?
                .symptoms,
        )
    }

    fn shows(&self, draft: &Draft, variation: &Variation, wanted: Wanted) -> Option<Symptom> {
        let symptoms = self.symptoms(&self.read(draft, variation)?, variation, wanted)?;
        symptoms.into_iter().find(|symptom| symptom.reads_as(&self.symptom))
    }

    /// A control that is no longer valid, since it names what has gone, says nothing against that.
    fn passes(&self, draft: &Draft, control: &Variation) -> bool {
        self.shows(draft, control, Wanted::Verdicts).is_none() && !self.is_spent()
    }

    fn explain(&mut self) {
        if let Some(symptom) = self.shows(&self.draft, &self.variation, Wanted::Causes) {
            self.symptom = symptom;
        }
    }

    fn try_variation(&mut self, variation: Variation) -> bool {
        let Some(symptom) = self.shows(&self.draft, &variation, Wanted::Verdicts) else {
            return false;
        };
        (self.variation, self.symptom) = (variation, symptom);
        true
    }
}
