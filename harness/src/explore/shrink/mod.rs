//! Cuts a finding down to what it needs.
//!
//! The danger is to arrive at another fault, or at none: with no walls left, any guard sees any
//! thief. So a part of the scenario goes only if the failure keeps its tick and its cause, and if
//! the *controls*, variations that passed, still do.

mod cuts;
mod values;

use std::cell::Cell;
use std::path::Path;
use std::time::Instant;

use super::draft::{Draft, Inline};
use super::search::Found;
use super::trial::{Symptom, Wanted};
use super::variation::Variation;
use super::yaml::parse;
use super::{Finding, Subject};
use crate::scenario::{Case, Scenario};

/// The work that one finding may take, in ticks of one actor and bytes read. Unlike a time, it is
/// the same on every machine.
const WORK: u64 = 60_000_000;

struct Shrinker<'a> {
    subject: &'a Subject<'a>,
    draft: Draft,
    variation: Variation,
    symptom: Symptom,
    controls: Vec<Variation>,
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
        let (variation, symptom) = (found.variation.clone(), found.symptom.clone());
        let scenario = self.read(&variation).unwrap_or_else(|_| Scenario::clone(&self.first));
        let draft = |(brains, level)| {
            Draft::new(self, (&variation, &scenario), found.symptom.broke, Inline { brains, level })
        };
        let mut shrinker = Shrinker {
            subject: self,
            draft: draft((true, true)),
            variation: variation.clone(),
            symptom,
            controls,
            work: Cell::new(0),
            deadline: None,
        };
        // What can't be said in place keeps its file, which is copied.
        let mut others = [(true, false), (false, true), (false, false)].into_iter();
        while !shrinker.try_variation(variation.clone()) {
            match others.next() {
                Some(inline) => shrinker.draft = draft(inline),
                None => return Finding::new(found, &shrinker.draft, &variation, None),
            }
        }
        shrinker.deadline = deadline;
        shrinker.run();
        Finding::new(found, &shrinker.draft, &shrinker.variation, Some(shrinker.symptom))
    }
}

impl Shrinker<'_> {
    fn run(&mut self) {
        self.simplify_variation();
        self.shorten();
        self.explain();
        let mut controls = std::mem::take(&mut self.controls);
        controls.push(Variation { case: self.variation.case, ..Variation::default() });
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

    /// Reads the very text that would be written.
    fn read(&self, draft: &Draft, variation: &Variation) -> Option<Scenario> {
        let text = (!self.is_spent()).then(|| draft.varied(variation).to_string())?;
        self.work.set(self.work.get() + text.len() as u64);
        self.subject.loader.read(&parse(Path::new("finding.yaml"), text)?, &Case::default(), 1).ok()
    }

    fn symptoms(
        &self,
        scenario: &Scenario,
        variation: &Variation,
        wanted: Wanted,
    ) -> Option<Vec<Symptom>> {
        self.work
            .set(self.work.get() + (scenario.duration + 1) * (scenario.actors.len() as u64 + 1));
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
