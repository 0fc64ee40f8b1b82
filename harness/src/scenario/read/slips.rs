//! Senses, and facts of others, that a brain names and no actor has.
//!
//! A brain can't know them when it loads. A scenario need not use all that its brains can, so only
//! a name that is close to one that it does have is taken for a slip.

use std::collections::BTreeSet;

use stakeout_ai::yaml::{Node, Reader, closest};
use stakeout_ai::{Brain, Name};

use super::facts::facts_of;
use crate::scenario::Actor;

/// Looking for a close name is slow, so only so many are compared.
const MOST_NAMES: usize = 256;

pub(super) fn warn_of_slips<'a>(
    reader: &mut Reader<'_>,
    brains: impl Iterator<Item = (&'a Node, &'a Brain)> + Clone,
    actors: &[Actor],
) {
    let kinds = actors.chunk_by(|a, b| std::ptr::eq(&*a.kind, &*b.kind)).map(|same| &*same[0].kind);
    let senses = kinds.clone().flat_map(|kind| &kind.profile.sensors).map(|sensor| sensor.name);
    warn_of(reader, "sense", brains.clone().map(|(node, brain)| (node, brain.senses())), senses);
    let facts = kinds.flat_map(facts_of).map(|(name, _)| *name);
    warn_of(reader, "fact", brains.map(|(node, brain)| (node, brain.sensed_facts())), facts);
}

fn warn_of<'a>(
    reader: &mut Reader<'_>,
    what: &str,
    named: impl Iterator<Item = (&'a Node, &'a [Name])>,
    known: impl Iterator<Item = Name>,
) {
    let mut named =
        named.flat_map(|(node, names)| names.iter().map(move |it| (node, it))).peekable();
    if named.peek().is_none() {
        return;
    }
    let (known, mut told) = (known.collect::<BTreeSet<_>>(), BTreeSet::new());
    let unknown = named.filter(|(_, name)| !known.contains(name) && told.insert(**name));
    for (node, name) in unknown.take(MOST_NAMES) {
        if let Some(meant) =
            closest(name.as_str(), known.iter().take(MOST_NAMES).map(|it| it.as_str()))
        {
            reader
                .warn(node, format!("the brain reads the {what} `{name}`, which no actor has"))
                .fix(format!("did you mean `{meant}`?"));
        }
    }
}
