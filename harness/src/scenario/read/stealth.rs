//! Facts of others that a `gain` or a brain takes for granted. Were one missing, the gain would
//! always be 1, or the comparison always false.

use std::collections::BTreeSet;
use std::sync::Arc;

use stakeout_ai::yaml::{Reader, suggest};
use stakeout_ai::{ActorType, Brain, Value};

use super::facts::{facts_of, words_of_kind};
use crate::scenario::Scenario;

pub(super) fn check(reader: &mut Reader<'_>, scenario: &Scenario) {
    let alike = scenario.actors.chunk_by(|a, b| Arc::ptr_eq(&a.kind, &b.kind));
    let actors: Vec<_> = alike.map(|alike| &alike[0]).collect();
    let kinds = || actors.iter().flat_map(|actor| actor.kinds());
    let numbers = |kind: &ActorType| -> BTreeSet<_> {
        let facts =
            facts_of(kind).filter(|(_, it)| matches!(it, Value::Number(_) | Value::Flag(_)));
        facts.map(|(name, _)| name.as_str()).collect()
    };
    let of_any: BTreeSet<_> = kinds().flat_map(|kind| numbers(kind)).collect();
    let words: BTreeSet<_> = kinds().flat_map(|kind| words_of_kind(kind)).collect();
    for actor in actors.iter().filter(|_| scenario.origin.is_runtime()) {
        for gain in actor.kind.profile.sensors.iter().flat_map(|sensor| &sensor.gain) {
            let own = numbers(&actor.kind);
            for (fact, is_own) in gain.facts() {
                let (known, whose) =
                    if is_own { (&own, "it does not have") } else { (&of_any, "no actor has") };
                let guess = suggest(fact.as_str(), known.iter().copied());
                // A level's guards may be tested with nobody to see, or one whose light is no matter.
                let report = if is_own || guess.is_some() { Reader::error } else { Reader::warn };
                if !known.contains(fact.as_str()) {
                    let message = format!(
                        "the `gain` of `{}` reads `{fact}`, which {whose} as a number or a flag",
                        actor.name
                    );
                    report(reader, &actor.place, message)
                        .fix(guess.unwrap_or(format!("give an actor `facts: {{{fact}: 1}}`")));
                }
            }
        }
        let compared = actor.kinds().flat_map(|kind| &kind.brain).flat_map(Brain::sensed_words);
        for (fact, word) in compared.filter(|pair| !words.contains(pair)) {
            let known =
                words.iter().filter(|(name, _)| name == fact).map(|(_, word)| word.as_str());
            if kinds().flat_map(|kind| facts_of(kind)).any(|(name, _)| name == fact) {
                let message = format!(
                    "the brain of `{}` compares another's `{fact}` with `{word}`, which that can never be",
                    actor.name
                );
                reader.error(&actor.place, message).fix(suggest(word.as_str(), known));
            }
        }
    }
}
