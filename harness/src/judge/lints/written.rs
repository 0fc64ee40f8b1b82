//! What the designer has written of a brain, for the lints that go by what was meant.

use stakeout_ai::brain::{Part, PartId, PartKind};
use stakeout_ai::{Brain, Name, Time};

/// The kind of a task, such as `move_to`.
pub(super) fn kind(part: &Part) -> Option<Name> {
    if let PartKind::Task { kind, .. } = part.kind { Some(kind) } else { None }
}

/// The part, and each that it stands in.
pub(super) fn lineage(
    brain: &Brain,
    part: PartId,
) -> impl Iterator<Item = (PartId, &Part)> + Clone {
    let ids = std::iter::successors(Some(part), |id| brain.part(*id)?.parent);
    ids.filter_map(|id| Some((id, brain.part(id)?)))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)).filter(|it| !it.is_empty())
}

/// Whether a condition is about a target, or about sensing one.
pub(super) fn is_about_a_target(condition: &str) -> bool {
    words(condition).any(|word| word.contains("target") || ["awareness", "senses"].contains(&word))
}

/// The transitions that lead to a state.
pub(super) fn ways_into(brain: &Brain, state: Name) -> impl Iterator<Item = &Part> {
    let leads = move |it: &&Part| matches!(it.kind, PartKind::Transition { to, .. } if to == state);
    brain.parts().iter().filter(leads)
}

/// Each time that the part's own text gives in seconds.
pub(super) fn times(part: &Part) -> impl Iterator<Item = Time> {
    let text = part.place.as_ref().map_or("", |place| place.text());
    words(text).filter(|word| word.ends_with('s')).filter_map(|word| word.parse().ok())
}

/// One comparison of a condition with a number, as `health < 30` is `("health", true, 30.0)`.
pub(super) fn bound(term: &str) -> Option<(&str, bool, f64)> {
    let (left, right) = term.split_once(['<', '>'])?;
    let number = right.trim_start_matches('=').trim().trim_end_matches('s').parse().ok()?;
    Some((left.trim(), term.contains('<'), number))
}
