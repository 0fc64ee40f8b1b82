//! Senses and facts that a brain names, and groups and categories that a sensor names, which the
//! scenario does not have.
//!
//! A scenario need not use all that its brains and types can, so only a name that is close to one
//! that it does have is taken for a slip.

use std::collections::BTreeSet;

use stakeout_ai::yaml::{Fields, Node, Reader, closest};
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

/// A sensor whose filter is misspelt senses nothing, and so passes every `never`.
pub(super) fn warn_of_filter_slips(reader: &mut Reader<'_>, fields: &Fields) {
    let kinds = ["types", "actors"].into_iter().filter_map(|key| fields.get(key));
    let kinds: Vec<_> = kinds.flat_map(|all| all.entries().unwrap_or_default()).collect();
    let sensors = kinds.iter().flat_map(|kind| {
        let more = kind.value.get("senses").and_then(Node::entries).unwrap_or_default();
        let own = ["sight", "hearing"].into_iter().filter_map(|key| kind.value.get(key));
        own.chain(more.iter().map(|entry| &entry.value)).flat_map(items)
    });
    for (filter, key) in [("groups", "groups"), ("categories", "category")] {
        let named = sensors.clone().filter_map(|sensor| sensor.get(filter)).flat_map(items);
        let named: Vec<_> = named.filter_map(|node| Some((node, node.text()?))).collect();
        if named.is_empty() {
            continue;
        }
        let mut known = BTreeSet::new();
        for kind in &kinds {
            known.extend(kind.value.get("count").filter(|_| key == "groups").map(|_| kind.name()));
            known.extend(kind.value.get(key).into_iter().flat_map(items).filter_map(Node::text));
        }
        let brains = kinds.iter().filter_map(|kind| kind.value.get("brain"));
        let deeds = ["script", "tasks"].into_iter().filter_map(|key| fields.get(key));
        deeds.chain(brains).for_each(|node| gather(node, key, &mut known));
        known.retain(|name| !name.contains('$'));
        let unknown = named.iter().filter(|(_, name)| !known.contains(name) && !name.contains('$'));
        for (node, name) in unknown.take(MOST_NAMES) {
            if let Some(meant) = closest(name, known.iter().copied().take(MOST_NAMES)) {
                reader
                    .warn(node, format!("`{filter}` has `{name}`, which nothing here has"))
                    .fix(format!("did you mean `{meant}`?"));
            }
        }
    }
}

/// One item may stand for its list.
fn items(node: &Node) -> &[Node] {
    node.items().unwrap_or(std::slice::from_ref(node))
}

/// Adds every name that stands under this key, at any depth.
fn gather<'n>(node: &'n Node, key: &str, names: &mut BTreeSet<&'n str>) {
    names.extend(node.get(key).into_iter().flat_map(items).filter_map(Node::text));
    let values = node.entries().unwrap_or_default().iter().map(|entry| &entry.value);
    values.chain(node.items().unwrap_or_default()).for_each(|it| gather(it, key, names));
}
