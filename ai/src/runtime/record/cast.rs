//! The recorded actors, as a scenario's `actors`. Each life is an actor of its own.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Life, RecordedStep};
use super::recorder::Stretch;
use super::stage::Ground;
use super::stage::Stage;
use super::text::{Map, list, names, point, quoted};
use super::world;
use crate::words::is_name_character;
use crate::writer::Yaml;
use crate::{ActorId, ActorType, Error, Name, Pose, Value};

/// Words that would change what an expression means, were an actor called so.
const GRAMMAR: [&str; 9] = ["and", "or", "not", "true", "false", "none", "it", "self", "with"];

pub(super) struct Member<'a> {
    pub(super) life: &'a Life,
    pub(super) name: String,
    pose: Pose,
    /// Whether it is there before the script begins.
    pub(super) spawned: bool,
}

/// In order of slot, so that ties fall as they did.
pub(super) struct Cast<'a>(BTreeMap<ActorId, Member<'a>>);

impl<'a> Cast<'a> {
    pub(super) fn new(stretch: &Stretch<'a>) -> Self {
        let (mut members, mut taken) = (BTreeMap::new(), BTreeSet::new());
        let mut repeats = BTreeMap::new();
        // A listener that spawns after a noise doesn't hear it.
        let mut is_quiet = true;
        for (tick, entry) in &stretch.entries {
            is_quiet &= !matches!(entry, RecordedStep::Noise(_) | RecordedStep::Despawn(_));
            let RecordedStep::Spawn(life, pose) = entry else { continue };
            let stem = stem(&life.key);
            let mut name = stem.clone();
            while !taken.insert(name.clone()) {
                let number = repeats.entry(stem.clone()).or_insert(1);
                *number += 1;
                name = format!("{stem}_{number}");
            }
            let spawned = is_quiet && *tick == stretch.first;
            members.insert(life.id, Member { life, name, pose: *pose, spawned });
        }
        Self(members)
    }

    pub(super) fn get(&self, id: ActorId) -> Option<&Member<'a>> {
        self.0.get(&id)
    }

    /// The actor's name, unless it was gone before the recording starts.
    pub(super) fn word(&self, id: ActorId) -> Option<String> {
        self.get(id).map(|member| member.name.clone())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.0.values()
    }

    pub(super) fn value(&self, value: Value, ground: Ground<'_>) -> Yaml {
        match value {
            Value::Flag(flag) => flag.into(),
            Value::Number(number) => number.into(),
            Value::Point(at) => ground.point(at),
            Value::Actor(id) => self.word(id).unwrap_or("none".into()).into(),
            Value::Name(word) => word.into(),
            _ => "none".into(),
        }
    }

    pub(super) fn write(&self, stage: &Stage<'_>) -> Result<Map, Error> {
        let line = |member: &Member<'_>| {
            let Member { life, name, pose, spawned } = member;
            let settings = self
                .settings(life, stage)?
                .with("position", point(pose.position()))
                .with("facing", point(pose.facing()))
                .maybe("key", (*name != life.key).then(|| quoted(&life.key)))
                .maybe("spawned", (!spawned).then_some(false));
            Ok((name.clone(), settings))
        };
        self.members().map(line).collect()
    }

    /// The shortest way to say what the actor was like.
    fn settings(&self, life: &Life, stage: &Stage<'_>) -> Result<Map, Error> {
        let plain = ActorType::default();
        let named = stage.types.iter().flat_map(|(_, types)| *types);
        let named = named.map(|(name, base)| (Map::of("type", name.to_string()), base));
        let bases = named.chain([(Map::default(), &plain)]);
        bases
            .filter_map(|(head, base)| Some(head.and(self.differences(life, base, stage)?)))
            .min_by_key(Map::len)
            .ok_or_else(|| Error::Unknown {
                what: "type on the stage with the senses and the brain of the actor",
                name: Name::new(&life.key),
            })
    }

    /// What the actor must say on top of `base`, if that can be said.
    fn differences(&self, life: &Life, base: &ActorType, stage: &Stage<'_>) -> Option<Map> {
        let (kind, own, theirs) = (&life.kind, &life.kind.profile, &base.profile);
        let declares = |fact: &Name| kind.facts.iter().any(|(name, _)| name == fact);
        let is_alike = own.sensors == theirs.sensors
            && (own.slots, own.when_full, own.share)
                == (theirs.slots, theirs.when_full, theirs.share)
            && (own.team.is_some() || theirs.team.is_none())
            && (kind.separation.is_some() || base.separation.is_none())
            && (&kind.fact_words, kind.avoid) == (&base.fact_words, base.avoid)
            && (kind.acceleration.is_some() || base.acceleration.is_none())
            && base.facts.iter().all(|(fact, _)| declares(fact));
        let brain = match &kind.brain {
            _ if !is_alike => return None,
            same if *same == base.brain => None,
            other => Some(stage.brains.iter().find(|(_, it)| Some(*it) == other.as_ref())?.0),
        };
        let number = |own: f32, theirs: f32| (own != theirs).then_some(own);
        let patrol =
            |kind: &ActorType| list(kind.patrol.points(life.home).map(|it| stage.ground.point(it)));
        let facts = kind.facts.iter().filter(|fact| !base.facts.contains(fact));
        let facts = facts
            .fold(Map::default(), |map, &(fact, to)| map.with(fact, self.value(to, stage.ground)));
        let separation = kind.separation.filter(|_| kind.separation != base.separation);
        let settings = Map::default()
            .maybe("brain", brain.map(quoted))
            .maybe("radius", number(kind.radius, base.radius))
            .maybe("speed", number(kind.speed, base.speed))
            .maybe("turn_rate", number(kind.turn_rate, base.turn_rate))
            .maybe(
                "squad",
                (kind.squad != base.squad)
                    .then(|| kind.squad.as_ref().map_or("none".into(), |it| it.name)),
            )
            .maybe("solid", (kind.solid != base.solid).then_some(kind.solid))
            .maybe("acceleration", kind.acceleration.filter(|it| Some(*it) != base.acceleration))
            .maybe(
                "blocks",
                (kind.blocks_sight != base.blocks_sight)
                    .then(|| list(kind.blocks_sight.then_some("sight"))),
            )
            .maybe("eye", number(own.eye, theirs.eye))
            .maybe("priority", number(own.priority, theirs.priority))
            .maybe(
                "seen_at",
                (own.seen_at != theirs.seen_at).then(|| list(own.seen_at.iter().copied())),
            )
            .maybe("team", own.team.filter(|_| own.team != theirs.team))
            .maybe("groups", (own.groups != theirs.groups).then(|| names(&own.groups)))
            .maybe("can", (kind.can != base.can).then(|| names(&kind.can)))
            .maybe("patrol", (kind.patrol != base.patrol).then(|| patrol(kind)))
            .maybe(
                "separation",
                separation
                    .map(|it| Map::of("distance", it.distance).with("neighbours", it.neighbours)),
            )
            .maybe("facts", facts.filled());
        Some(settings)
    }
}

/// The nearest thing to a key that can be an actor's name, in an expression too.
fn stem(key: &str) -> String {
    let name: String = key.chars().map(|it| if is_name_character(it) { it } else { '_' }).collect();
    let is_free = name.starts_with(char::is_alphabetic)
        && !GRAMMAR.iter().any(|word| name.eq_ignore_ascii_case(word))
        && !world::may_take(&name);
    if is_free { name } else { format!("actor_{name}") }
}
