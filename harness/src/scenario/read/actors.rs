//! The keys `types` and `actors`. Names come first, then positions, then all the rest, so that any
//! actor may name any other.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use stakeout_ai::brain::Brain;
use stakeout_ai::geometry::Bounds;
use stakeout_ai::types::{ACTOR, PLACEMENT, Types};
use stakeout_ai::yaml::{Fields, Node, Reader, grouped};
use stakeout_ai::{ActorType, Name, Patrol, Pose, Vec3};

use super::SCENARIO;
use super::kinds::ActorTypes;
use super::lookup::{Aim, taken};
use super::scatter::{Ground, Occupied};
use super::slips::items;
use crate::scenario::brains::Library;
use crate::scenario::{Actor, Names, Scenario, Thing};

pub(crate) const MAX_ACTORS: usize = 100_000;

/// The actors of a file, with their names given and nothing else read.
pub(super) struct Declared {
    types: Types,
    entries: Vec<Declaration>,
}

/// One entry of `actors`.
struct Declaration {
    name: Name,
    /// The settings as written, without those of its type.
    own: Node,
    fields: Option<Fields>,
    is_crowd: bool,
    is_faulty: bool,
    members: Range<usize>,
}

/// Adds every actor to the scenario, at the origin and with no settings yet.
pub(super) fn declare(
    reader: &mut Reader<'_>,
    file: &Fields,
    scenario: &mut Scenario,
) -> Option<Declared> {
    let types = Types::read(reader, file.get(SCENARIO.types));
    let mut entries = Vec::new();
    let mut keys = Vec::new();
    let mut total = 0_usize;
    let listed = file.get(SCENARIO.actors).and_then(Node::entries).unwrap_or_default();
    if let Some(entry) = listed.get(MAX_ACTORS) {
        return too_many(reader, &entry.key, listed.len());
    }
    for (name, entry) in file.get(SCENARIO.actors).map_or(Vec::new(), |node| reader.named(node)) {
        let errors = reader.errors();
        let fields = types.settings(reader, &entry.value);
        let count = fields.as_ref().and_then(|fields| fields.get(PLACEMENT.count));
        let members = count.map_or(Some(1), |node| match node.to_number() {
            Some(count) if count.is_finite() && count > MAX_ACTORS as f64 => Some(count as usize),
            _ => reader.whole(node, 0..=MAX_ACTORS),
        });
        let members = total..total.saturating_add(members.unwrap_or(1));
        total = members.end;
        if total > MAX_ACTORS {
            return too_many(reader, count.unwrap_or(&entry.key), total);
        }
        entries.push(Declaration {
            name,
            own: entry.value,
            is_crowd: count.is_some(),
            is_faulty: reader.errors() > errors,
            fields,
            members,
        });
        keys.push(entry.key);
    }
    let blank = Arc::new(ActorType::default());
    scenario.actors.reserve_exact(total);
    for (entry, key) in entries.iter().zip(&keys) {
        entry.add(reader, key, &blank, scenario);
    }
    Some(Declared { types, entries })
}

/// The crowds whose `count` is not written out, and so may differ from run to run.
pub(super) fn sized_by_parameters(file: &Fields, names: &Names) -> BTreeSet<Name> {
    let listed = file.get(SCENARIO.actors).and_then(Node::entries).unwrap_or_default();
    let is_written = |settings: &Node| settings.get("count").and_then(Node::to_number).is_some();
    let crowds = listed.iter().filter(|it| names.group(it.name()).is_some());
    crowds.filter(|it| !is_written(&it.value)).map(|it| it.name().into()).collect()
}

fn too_many<T>(reader: &mut Reader<'_>, at: &Node, count: usize) -> Option<T> {
    reader.fail(
        at,
        format!("this makes {} actors; the limit is {}", grouped(count), grouped(MAX_ACTORS)),
    )
}

impl Declaration {
    fn add(
        &self,
        reader: &mut Reader<'_>,
        key: &Node,
        blank: &Arc<ActorType>,
        scenario: &mut Scenario,
    ) {
        if self.is_crowd {
            scenario.names.groups.insert(self.name.as_str(), Vec::new());
            if let Some(owner) = scenario.names.get(self.name.as_str()) {
                taken(reader, key, self.name, owner);
            }
        }
        for (number, index) in self.members.clone().enumerate() {
            let name = if self.is_crowd {
                Name::new(&format!("{}[{number}]", self.name))
            } else {
                self.name
            };
            scenario.names.give(reader, key, name, Thing::Actor(index));
            scenario.actors.push(Actor::blank(name, key.place(), blank));
        }
    }

    fn is_solid(&self) -> bool {
        self.fields.as_ref().and_then(|fields| fields.get(ACTOR.solid)?.to_flag()) == Some(true)
    }

    fn is_scattered(&self, scenario: &Scenario) -> bool {
        let position =
            self.fields.as_ref().and_then(|fields| fields.get(PLACEMENT.position)?.text());
        matches!(position.and_then(|word| scenario.names.get(word)), Some(Thing::Region(_)))
    }

    /// Where each member starts.
    fn starts(
        &self,
        reader: &mut Reader<'_>,
        floor: Option<Bounds>,
        scenario: &Scenario,
        occupied: Option<&mut Occupied>,
    ) -> Option<Vec<Start>> {
        let fields = self.fields.as_ref()?;
        // A game says where the actors are that it brings in itself.
        let is_the_games = scenario.origin.is_log()
            || scenario.origin.is_game() && !PLACEMENT.spawned.read(reader, fields);
        if is_the_games && !fields.has(PLACEMENT.position) {
            return None;
        }
        let node = fields.require(reader, PLACEMENT.position, |_, node| Some(node))?;
        let thing = match scenario.names.is_word(node) {
            true => Some(scenario.names.find(reader, node, "place, region or actor", |thing| {
                (!matches!(thing, Thing::Wall(_))).then_some(thing)
            })?),
            false => None,
        };
        let region = match thing {
            Some(Thing::Region(region)) => &scenario.regions[region].1,
            _ => {
                let start = start(reader, node, scenario)?;
                if let (Start::Point(point), Some(occupied)) = (start, occupied) {
                    occupied.add(point, ACTOR.radius.read(reader, fields));
                }
                return Some(vec![start; self.members.len()]);
            }
        };
        if reader.errors() > 0 || reader.is_partial() {
            return None;
        }
        let members = Some(&scenario.actors[self.members.clone()]).filter(|it| !it.is_empty())?;
        let names: Vec<_> = members.iter().map(|actor| actor.name).collect();
        let radius = ACTOR.radius.read(reader, fields);
        let ground = Ground { region, world: &scenario.world, floor, seed: scenario.seed };
        let apart = if occupied.is_some() { ", whose members are solid" } else { "" };
        match ground.scatter(&names, radius, scenario.world.navigation.clearance, occupied) {
            Some(points) => Some(points.into_iter().map(Start::Point).collect()),
            None => reader.fail(
                node,
                format!("`{node}` has no walkable part with room for `{}`{apart}", self.name),
            ),
        }
    }
}

#[derive(Clone, Copy)]
enum Start {
    Point(Vec3),
    /// Where that actor starts.
    With(usize),
}

fn start(reader: &mut Reader<'_>, node: &Node, scenario: &Scenario) -> Option<Start> {
    Some(match scenario.aim(reader, node)? {
        Aim::Point(point) => Start::Point(scenario.world.grounded(point, 0.0)),
        Aim::Actor(actor) => Start::With(actor),
    })
}

impl Declared {
    /// Gives every actor its pose and settings. Those that are `known` keep the settings they have.
    pub(super) fn read(
        self,
        reader: &mut Reader<'_>,
        (library, known): (&Library<'_>, &[Actor]),
        floor: Option<Bounds>,
        scenario: &mut Scenario,
    ) {
        let positions = self.positions(reader, floor, scenario);
        let mut kinds = ActorTypes::new(library, &positions);
        for entry in &self.entries {
            let errors = reader.errors();
            let known = known.get(entry.members.clone()).and_then(<[_]>::first);
            let kind = entry.fields.as_ref().map(|fields| match (known, entry.is_crowd) {
                (Some(it), _) => (fields, (it.kind.clone(), it.actor_facts.clone())),
                (_, true) => (fields, kinds.of_crowd(reader, entry.name, fields, &scenario.names)),
                _ => (fields, kinds.of_one(reader, &entry.own, fields, &scenario.names)),
            });
            let lost_brain = kind
                .as_ref()
                .is_some_and(|(fields, kind)| fields.has(ACTOR.brain) && kind.0.brain.is_none());
            if entry.is_faulty || lost_brain || reader.errors() > errors {
                scenario.names.faulty.extend(entry.members.clone());
            }
            let Some((fields, (mut kind, actor_facts))) = kind else { continue };
            let each = own_values(&kind) + actor_facts.len();
            if !reader.spend(fields, each * entry.members.len()) {
                return;
            }
            let facing =
                fields.read(reader, PLACEMENT.facing, |reader, node| scenario.facing(reader, node));
            let spawned = PLACEMENT.spawned.read(reader, fields);
            let key = PLACEMENT.key.read(reader, fields);
            let params = fields.get(ACTOR.params).map(|params| reader.filled(params));
            let type_name = fields.get(ACTOR.r#type).and_then(Node::text).map(Name::new);
            let squad = kind.squad.as_ref().map(|squad| squad.name());
            let likeness = scenario.origin.is_engine().then(|| Name::new(&kind.likeness()));
            if likeness.is_some() {
                kind = Arc::new(super::game::understudy(reader, &entry.own, &kind));
            } else if !scenario.origin.is_runtime() {
                let why = "would not run, since the game's own AI is under test";
                fields.refuse(reader, &[ACTOR.brain], why);
            }
            if entry.is_crowd {
                fields.refuse(
                    reader,
                    &[PLACEMENT.key],
                    "is one actor's, and `count` makes several",
                );
            }
            for index in entry.members.clone() {
                let position = positions[index];
                let facing = facing.and_then(|facing| facing.from(position, &positions));
                let actor = &mut scenario.actors[index];
                actor.pose = Pose::new(position, facing.unwrap_or(Vec3::EAST)).unwrap_or_default();
                (actor.kind, actor.spawned) = (Arc::clone(&kind), spawned);
                (actor.type_name, actor.is_placed) = (type_name, fields.has(PLACEMENT.position));
                actor.key.clone_from(&key);
                actor.likeness = likeness;
                actor.params.clone_from(&params);
                actor.actor_facts.clone_from(&actor_facts);
            }
            if let (Some(node), Patrol::Offsets(offsets)) = (fields.get(ACTOR.patrol), &kind.patrol)
            {
                let round = |points: &[Vec3]| {
                    points.iter().map(|&at| Bounds::new(at, at)).reduce(Bounds::union)
                };
                if let Some((homes, offsets)) =
                    round(&positions[entry.members.clone()]).zip(round(offsets))
                {
                    let reached = Bounds::new(homes.min + offsets.min, homes.max + offsets.max);
                    super::world::within_reach(reader, node, reached);
                }
            }
            for group in &kind.profile.groups {
                let members = scenario.names.groups.entry(group.as_str()).or_default();
                if members.last().is_none_or(|&last| last < entry.members.start) {
                    members.extend(entry.members.clone());
                }
            }
            if let Some(squad) = squad {
                scenario
                    .names
                    .squads
                    .entry(squad.as_str())
                    .or_default()
                    .extend(entry.members.clone());
            }
            // Only a navigator keeps a body that swerves or coasts out of walls.
            let has_heft =
                scenario.origin.is_runtime() && (kind.solid || kind.acceleration.is_some());
            scenario.needs_routes |=
                has_heft || kind.brain.as_ref().is_some_and(Brain::needs_routes);
            warn_if_misplaced(reader, entry, fields, floor, scenario);
        }
        self.check_unused_types(reader, &mut kinds, &scenario.names);
        let groups = self.types.iter().filter_map(|(_, node)| node.get("groups")).flat_map(items);
        scenario.names.groups_of_types = groups.filter_map(Node::text).map(Name::new).collect();
    }

    fn positions(
        &self,
        reader: &mut Reader<'_>,
        floor: Option<Bounds>,
        scenario: &Scenario,
    ) -> Vec<Vec3> {
        let mut starts = vec![Start::Point(Vec3::ZERO); scenario.actors.len()];
        let (mut entries, mut occupied) = (Vec::from_iter(&self.entries), Occupied::default());
        // Solid actors are scattered last, round those that are put somewhere.
        entries.sort_by_key(|entry| entry.is_solid() && entry.is_scattered(scenario));
        for entry in entries {
            let own =
                entry.starts(reader, floor, scenario, entry.is_solid().then_some(&mut occupied));
            starts[entry.members.clone()]
                .iter_mut()
                .zip(own.unwrap_or_default())
                .for_each(|(slot, own)| *slot = own);
        }
        let position = |first: usize| {
            let (mut chain, mut at) = (BTreeSet::new(), first);
            let point = loop {
                match starts[at] {
                    Start::Point(point) => break point,
                    Start::With(other) if chain.insert(at) => at = other,
                    Start::With(_) => {
                        let Actor { name, place, .. } = &scenario.actors[at];
                        reader
                            .error(place, format!("the position of `{name}` leads back to itself"));
                        break Vec3::ZERO;
                    }
                }
            };
            chain.into_iter().for_each(|actor| starts[actor] = Start::Point(point));
            point
        };
        (0..scenario.actors.len()).map(position).collect()
    }

    /// A type that no actor takes is still checked, as far as it goes.
    fn check_unused_types(
        &self,
        reader: &mut Reader<'_>,
        kinds: &mut ActorTypes<'_>,
        names: &Names,
    ) {
        let taken = self
            .entries
            .iter()
            .filter_map(|entry| entry.fields.as_ref()?.get(ACTOR.r#type)?.text());
        let taken: BTreeSet<_> = taken.collect();
        for (_, node) in self.types.iter().filter(|(name, _)| !taken.contains(name.as_str())) {
            let Some(mut fields) = self.types.settings(reader, node) else { continue };
            // Its brain may call tasks that only the scenarios that use it stand in for.
            fields.replace(ACTOR.brain, None);
            reader.partly(|reader| kinds.read(reader, &fields, names));
        }
    }
}

/// The items of the lists that each actor of a kind has a copy of.
fn own_values(kind: &ActorType) -> usize {
    let points = kind.patrol.points(Vec3::ZERO).count();
    points + kind.profile.groups.len() + kind.profile.seen_at.len() + kind.can.len()
}

fn warn_if_misplaced(
    reader: &mut Reader<'_>,
    entry: &Declaration,
    fields: &Fields,
    floor: Option<Bounds>,
    scenario: &Scenario,
) {
    let first = scenario.actors[entry.members.clone()].first();
    let (Some(actor), Some(node), 0) = (first, fields.get(PLACEMENT.position), reader.errors())
    else {
        return;
    };
    let (position, walls) = (actor.pose.position(), &scenario.world.walls);
    if reader.is_partial() || actor.kind.brain.as_ref().is_none_or(|brain| !brain.needs_routes()) {
        return;
    }
    let is_borne = scenario.world.has_floor
        || walls.ground(position, position.y).is_some_and(|it| it.y <= position.y + 0.6);
    if !is_borne || floor.is_some_and(|floor| !floor.contains(position)) {
        reader
            .warn(node, format!("`{}` starts off the floor, so it will find no route", actor.name));
    } else if !walls.can_sweep(position, position, 0.0) {
        reader
            .warn(node, format!("`{}` starts inside a wall, so it will find no route", actor.name));
    }
}
