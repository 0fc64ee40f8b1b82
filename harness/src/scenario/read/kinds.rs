//! Actors' settings and brains, read once for all who have the same.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use stakeout_ai::brain::Brain;
use stakeout_ai::types::{ACTOR, PLACEMENT, actor_type};
use stakeout_ai::yaml::keys::Keys;
use stakeout_ai::yaml::{Fields, MapEntry, Node, Reader};
use stakeout_ai::{ActorType, Name, Vec3};

use crate::scenario::brains::Library;
use crate::scenario::{Names, Thing};

/// An actor's settings, and its facts that are other actors.
type ActorSettings = (Arc<ActorType>, Vec<(Name, usize)>);

/// The settings and brains that have been read for one case.
pub(super) struct ActorTypes<'a> {
    library: &'a Library<'a>,
    positions: &'a [Vec3],
    kinds: BTreeMap<String, ActorSettings>,
    brains: BTreeMap<String, Option<Brain>>,
}

impl<'a> ActorTypes<'a> {
    /// `positions` has where each actor starts.
    pub(super) fn new(library: &'a Library<'a>, positions: &'a [Vec3]) -> Self {
        Self { library, positions, kinds: BTreeMap::new(), brains: BTreeMap::new() }
    }

    /// The settings of the members of the crowd of that name.
    pub(super) fn of_crowd(
        &mut self,
        reader: &mut Reader<'_>,
        name: Name,
        fields: &Fields,
        names: &Names,
    ) -> ActorSettings {
        let (mut kind, actor_facts) = self.read(reader, fields, names);
        kind.profile.team = kind.profile.team.or(Some(name));
        if !kind.profile.groups.contains(&name) {
            kind.profile.groups.push(name);
        }
        (Arc::new(kind), actor_facts)
    }

    /// The settings of one actor. `own` has them as written, without those of its type.
    pub(super) fn of_one(
        &mut self,
        reader: &mut Reader<'_>,
        own: &Node,
        fields: &Fields,
        names: &Names,
    ) -> ActorSettings {
        let (mut key, placement) = (String::new(), PLACEMENT.keys());
        for MapEntry { key: name, value, .. } in own.entries().unwrap_or_default() {
            match name.is("brain") {
                _ if placement.iter().any(|key| name.is(key.name)) => {}
                true => key += &identity(&reader.resolve(value)),
                false => _ = writeln!(key, "{name}: {value}"),
            }
        }
        if let Some(kind) = self.kinds.get(&key) {
            return kind.clone();
        }
        let errors = reader.errors();
        let (kind, actor_facts) = self.read(reader, fields, names);
        let kind = (Arc::new(kind), actor_facts);
        if reader.errors() == errors {
            self.kinds.insert(key, kind.clone());
        }
        kind
    }

    /// The runtime's reader knows no actors, so those that settings name are taken out first.
    pub(super) fn read(
        &mut self,
        reader: &mut Reader<'_>,
        fields: &Fields,
        names: &Names,
    ) -> (ActorType, Vec<(Name, usize)>) {
        let mut fields = fields.clone();
        if let Some(node) = fields.get(ACTOR.patrol).filter(|node| !node.is_map()) {
            let points =
                names.point_nodes(reader, node).into_iter().map(|item| {
                    match actor_named(&item, names) {
                        Some(actor) => {
                            let number = |value: f64| Node::scalar(&item, &value.to_string());
                            Node::list(&item, self.positions[actor].to_f64().map(number))
                        }
                        None => item,
                    }
                });
            fields.replace(ACTOR.patrol, Some(Node::list(node, points.collect::<Vec<_>>())));
        }
        let mut actor_facts = Vec::new();
        if let Some(node) = fields.get(ACTOR.facts) {
            let facts = without_actors(reader, node, names, &mut actor_facts);
            fields.replace(ACTOR.facts, Some(facts));
        }
        if let Some(node) = fields.get(ACTOR.brain).filter(|node| node.get("facts").is_some()) {
            let mut of_brain = Vec::new();
            let brain = brain_without_actors(node, names, &mut of_brain);
            let own = fields.get(ACTOR.facts).and_then(Node::entries).unwrap_or_default();
            of_brain.retain(|(fact, _)| own.iter().all(|entry| *fact != entry.name()));
            actor_facts.append(&mut of_brain);
            fields.replace(ACTOR.brain, Some(brain));
        }
        let brain =
            fields.read(reader, ACTOR.brain, |reader, node| self.brain(reader, node, &fields));
        (actor_type(reader, &fields, brain, self.library.catalog), actor_facts)
    }

    fn brain(&mut self, reader: &mut Reader<'_>, node: &Node, actor: &Fields) -> Option<Brain> {
        // What a brain in a part says may rest on the parameters and places of another file.
        if reader.is_partial() {
            return None;
        }
        let key = identity(node) + &actor.get(ACTOR.params).map_or(String::new(), Node::to_string);
        let read = || {
            let params = actor.get(ACTOR.params).map(|params| reader.filled(params));
            self.library.read(reader, node, params.as_ref(), false)
        };
        self.brains.entry(key).or_insert_with(read).clone()
    }
}

/// The same for two nodes that are one brain.
fn identity(brain: &Node) -> String {
    let place = brain.place();
    match brain.text() {
        Some(path) => format!("{} {path}\n", place.path().display()),
        None => format!("{} {:?}\n", place.path().display(), place.range()),
    }
}

/// A map of facts with `none` for each that starts as an actor. Those are added to `taken`.
fn without_actors(
    reader: &mut Reader<'_>,
    facts: &Node,
    names: &Names,
    taken: &mut Vec<(Name, usize)>,
) -> Node {
    let entries = reader.named(facts).into_iter().map(|(_, entry)| {
        match reader.is_partial() && names.is_word(&entry.value) {
            true => as_none(&entry),
            false => without_actor(&entry, names, taken),
        }
    });
    Node::map(facts, entries.collect::<Vec<_>>())
}

/// The same for the facts of a brain that is written in place, whose parameters are not in scope.
fn brain_without_actors(brain: &Node, names: &Names, taken: &mut Vec<(Name, usize)>) -> Node {
    let entries = brain.entries().unwrap_or_default().iter().map(|entry| {
        let Some(facts) = entry.value.entries().filter(|_| entry.key.is("facts")) else {
            return entry.clone();
        };
        let facts: Vec<_> = facts.iter().map(|fact| without_actor(fact, names, taken)).collect();
        MapEntry { value: Node::map(&entry.value, facts), ..entry.clone() }
    });
    Node::map(brain, entries.collect::<Vec<_>>())
}

fn without_actor(fact: &MapEntry, names: &Names, taken: &mut Vec<(Name, usize)>) -> MapEntry {
    if let Some(keys) = fact.value.entries() {
        let own = |key: &MapEntry| match key.key.is("value") {
            true => MapEntry {
                key: key.key.clone(),
                ..without_actor(&MapEntry { key: fact.key.clone(), ..key.clone() }, names, taken)
            },
            false => key.clone(),
        };
        return MapEntry {
            value: Node::map(&fact.value, keys.iter().map(own).collect::<Vec<_>>()),
            ..fact.clone()
        };
    }
    let is_word = fact.value.to_flag().is_none() && fact.value.to_number().is_none();
    let Some(actor) = actor_named(&fact.value, names).filter(|_| is_word) else {
        return fact.clone();
    };
    taken.push((fact.name().into(), actor));
    as_none(fact)
}

fn as_none(fact: &MapEntry) -> MapEntry {
    MapEntry { value: Node::scalar(&fact.value, "none"), ..fact.clone() }
}

fn actor_named(node: &Node, names: &Names) -> Option<usize> {
    if let Thing::Actor(actor) = names.get(node.text()?)? { Some(actor) } else { None }
}
