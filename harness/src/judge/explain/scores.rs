//! Utility options, targets and query points, factor by factor.

use stakeout_ai::Name;
use stakeout_ai::brain::explain::{Choice, Knowledge};
use stakeout_ai::brain::{PartId, Term};
use stakeout_ai::expression::Expression;
use stakeout_ai::perception::Track;
use stakeout_ai::scoring::Factor;

use super::brain::{BrainView, called};
use super::conditions::Conditions;
use super::{Witness, indented};
use crate::judge::wording::{quoted, rounded};

impl Witness<'_> {
    /// `: ` and what each factor reads and gives now.
    fn factors(self, factors: &[(Expression<Term>, Factor)], knowledge: &Knowledge<'_>) -> String {
        let each = factors.iter().map(|(of, factor)| {
            let gives = factor.value(of.root().number(knowledge).unwrap_or(f64::NAN));
            let reads = self.scene.show(of.evaluate(knowledge));
            format!("{} is {reads} and gives {}", quoted(of.text()), rounded(gives, 3))
        });
        let each: Vec<_> = each.collect();
        if each.is_empty() { String::new() } else { format!(": {}", each.join(", ")) }
    }

    /// The options of each set that has one of this name.
    pub(super) fn scores(self, actor: usize, option: Name) -> Vec<String> {
        let Some(mind) = BrainView::new(self, actor) else { return self.decisions(actor) };
        let goes_by =
            |part| mind.brain.part(part).is_some_and(|it| it.names().any(|name| name == option));
        let mut choices = mind.inspector.choices();
        choices.retain(|choice| goes_by(choice.part));
        choices.dedup_by_key(|choice| choice.set);
        choices.iter().flat_map(|choice| mind.options(choice.set)).collect()
    }

    /// What became of the points of the agent's latest query.
    pub(super) fn last_query(self, actor: usize) -> Vec<String> {
        let Some((tick, query, report)) = self.past.answer(actor) else { return Vec::new() };
        let heading = format!("the query `{query}` was answered at {}", self.scene.instant(*tick));
        [heading]
            .into_iter()
            .chain(indented(report.to_string().lines().map(String::from)))
            .collect()
    }

    /// The query that a fact's point came from, if it was the latest.
    pub(super) fn origin(self, actor: usize, fact: Name) -> Vec<String> {
        let best = self.past.answer(actor).and_then(|(_, _, report)| report.answer().best);
        let is_it =
            best.is_some_and(|best| self.scene.frame.fact(actor, fact) == Some(best.point.into()));
        if is_it { self.last_query(actor) } else { Vec::new() }
    }

    /// What the brain's own `targeting`, if it has one, makes of a track.
    pub(super) fn rating(self, actor: usize, track: &Track) -> Option<String> {
        let candidate = BrainView::new(self, actor)?
            .inspector
            .candidate(track.who())
            .filter(|_| track.is_hostile())?;
        let conditions = Conditions {
            witness: self,
            actor,
            knowledge: candidate.knowledge,
            are_of_targeting: true,
        };
        if let Some(blocker) = conditions.blockers(candidate.when).first() {
            return Some(format!("`targeting` passes it over: {blocker}"));
        }
        let is_current =
            self.scene.frame.percepts(actor)?.target().is_some_and(|it| it.who() == track.who());
        let (score, inertia) =
            (rounded(candidate.score, 3), inertia(is_current, candidate.score, candidate.inertia));
        Some(format!(
            "it scores {score}{inertia}{}",
            self.factors(candidate.factors, &candidate.knowledge)
        ))
    }
}

fn inertia(is_current: bool, score: f64, inertia: f64) -> String {
    match is_current && score > 0.0 && inertia > 0.0 {
        true => format!(" + {} of inertia", rounded(inertia, 3)),
        false => String::new(),
    }
}

impl BrainView<'_> {
    /// A line for each option of a set, the best first.
    pub(super) fn options(&self, set: PartId) -> Vec<String> {
        let mut choices = self.inspector.choices();
        choices.retain(|choice| choice.set == set);
        choices.sort_by(|a, b| b.last_score.unwrap_or(0.0).total_cmp(&a.last_score.unwrap_or(0.0)));
        choices.iter().map(|choice| self.option(choice)).collect()
    }

    fn option(&self, choice: &Choice<'_>) -> String {
        let (name, is_running) =
            (called(self.brain, choice.part), self.active.contains(&choice.part));
        let Some(score) = choice.last_score else { return format!("{name} has not been scored") };
        let barred = self
            .barrier(choice.part)
            .filter(|_| !is_running)
            .map(|why| format!("; it can't start: {why}"));
        let (then, now) = (rounded(score, 3), rounded(choice.score_now, 3));
        let since =
            if now == then { String::new() } else { format!(", but would now score {now}") };
        format!(
            "{name}{} scored {then}{}{since}{}{}",
            if is_running { " (running)" } else { "" },
            inertia(is_running, score, choice.inertia),
            self.conditions.witness.factors(choice.factors, &self.conditions.knowledge),
            barred.unwrap_or_default(),
        )
    }
}
