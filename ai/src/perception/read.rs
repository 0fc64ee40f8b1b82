//! An actor's senses from YAML.

use super::{Attitude, Hearing, Near, Profile, SenseKind, Sensor, Sight, WhenFull};
use crate::Name;
use crate::geometry::Shape;
use crate::yaml::{Entry, Fields, Node, Reader, same_word};

/// The keys of an actor that make its [`Profile`].
pub(crate) const KEYS: &[&str] = &[
    "team", "groups", "priority", "eye", "seen_at", "sight", "hearing", "senses", "tracks", "share",
];

const ANY_SENSE: &[&str] = &["range", "groups", "attitudes", "memory", "every", "planar"];
const OF_ACTORS: &[&str] = &[
    "delay",
    "fresh",
    "lose_range",
    "notice",
    "through_walls",
    "ignore",
    "offset",
    "turn",
    "pitch",
];

/// Reads the [`KEYS`] among an actor's settings.
pub(crate) fn profile(r: &mut Reader<'_>, actor: &Fields, kinds: &[SenseKind]) -> Profile {
    let mut profile = Profile { team: actor.read(r, "team", Reader::name), ..Profile::default() };
    actor.set(r, "groups", Reader::names, &mut profile.groups);
    actor.set(r, "priority", signed, &mut profile.priority);
    actor.set(r, "eye", Reader::coordinate, &mut profile.eye);
    actor.set(r, "seen_at", |r, node| r.each(node, Reader::coordinate), &mut profile.seen_at);
    actor.read(r, "tracks", |r, node| tracks(r, node, &mut profile));
    profile.share = actor.read(r, "share", |r, node| {
        r.fields(node, "`share`", &["range"])?.require(r, "range", Reader::length)
    });
    let errors = r.errors();
    profile
        .sensors
        .extend(actor.read(r, "sight", |r, node| sensors(r, node, sight)).into_iter().flatten());
    profile.sensors.extend(
        actor.read(r, "hearing", |r, node| sensors(r, node, hearing)).into_iter().flatten(),
    );
    for (name, entry) in actor.get("senses").map_or(Vec::new(), |node| r.named(node)) {
        profile.sensors.extend(further(r, name, &entry, kinds).into_iter().flatten());
    }
    if r.errors() == errors {
        r.check(actor, profile.validate());
    }
    profile
}

fn signed(r: &mut Reader<'_>, node: &Node) -> Option<f32> {
    r.number(node).map(|number| number as f32)
}

fn tracks(r: &mut Reader<'_>, node: &Node, profile: &mut Profile) -> Option<()> {
    let fields = r.fields(node, "`tracks`", &["slots", "when_full"])?;
    let choices = [("evict", WhenFull::Evict), ("reject", WhenFull::Reject)];
    fields.set(r, "slots", |r, node| r.whole(node, 1..=Profile::MAX_SLOTS), &mut profile.slots);
    fields.set(r, "when_full", |r, node| r.keyword(node, &choices), &mut profile.when_full);
    Some(())
}

/// One sensor, or a list of them. No value at all is one with no settings.
fn sensors(
    r: &mut Reader<'_>,
    node: &Node,
    mut read: impl FnMut(&mut Reader<'_>, &Node) -> Option<Sensor>,
) -> Option<Vec<Sensor>> {
    if node.is_list() { r.each(node, read) } else { read(r, node).map(|sensor| vec![sensor]) }
}

fn sight(r: &mut Reader<'_>, node: &Node) -> Option<Sensor> {
    let fields = r.fields(node, "`sight`", &[ANY_SENSE, &["fov", "near"], OF_ACTORS].concat())?;
    let fov = fields.read(r, "fov", |r, node| r.number_in(node, 0.0..=360.0));
    let mut sight = fov.and_then(|fov| Sight::new(fov as f32).ok()).unwrap_or_default();
    if let Some(near) = fields.read(r, "near", near) {
        sight = r.check(&fields, sight.with_near(near))?;
    }
    let range = fields.require(r, "range", Reader::length).unwrap_or(0.0);
    Some(with_settings(r, &fields, Sensor::sight(range, sight)))
}

fn near(r: &mut Reader<'_>, node: &Node) -> Option<Near> {
    let corners = match node.is_map() {
        true => r
            .fields(node, "`near`", &["polygon"])?
            .require(r, "polygon", |_, list| Some(list.clone()))?,
        false if node.is_list() => node.clone(),
        false => return r.length(node).map(Near::Radius),
    };
    let corners = r.each(&corners, ahead_and_right)?;
    let corners = corners.into_iter().map(|[ahead, right]| crate::Vec3::xz(ahead, right));
    r.check(node, Shape::polygon(corners)).map(Near::Zone)
}

fn ahead_and_right(r: &mut Reader<'_>, node: &Node) -> Option<[f32; 2]> {
    r.pair(node, "`[ahead, right]`", Reader::coordinate)
}

fn hearing(r: &mut Reader<'_>, node: &Node) -> Option<Sensor> {
    let fields =
        r.fields(node, "`hearing`", &[ANY_SENSE, &["categories", "occlusion", "ignore"]].concat())?;
    let mut hearing = Hearing::default();
    if let Some(categories) = fields.read(r, "categories", filter) {
        hearing = hearing.with_categories(categories);
    }
    if let Some(occlusion) = fields.read(r, "occlusion", |r, node| r.number_in(node, 0.0..=1.0)) {
        hearing = r.check(&fields, hearing.with_occlusion(occlusion as f32))?;
    }
    let range = fields.require(r, "range", Reader::length).unwrap_or(0.0);
    Some(with_settings(r, &fields, Sensor::hearing(range, hearing)))
}

/// An entry of `senses`: one of the game's kinds, or else a plain sense.
fn further(
    r: &mut Reader<'_>,
    name: Name,
    entry: &Entry,
    kinds: &[SenseKind],
) -> Option<Vec<Sensor>> {
    if [Sensor::SIGHT, Sensor::HEARING, Sensor::SHARED]
        .iter()
        .any(|word| same_word(name.as_str(), word))
    {
        let help = "`sight`, `hearing` and `share` are keys of the actor itself";
        r.error(&entry.key, format!("`{name}` is the name of a built-in sense"))
            .fix(help.to_owned());
        return None;
    }
    let kind = kinds.iter().rev().find(|kind| kind.name() == name);
    let parameters = kind.map_or(&[][..], SenseKind::parameters);
    let mut keys = [ANY_SENSE, &["sustained"], OF_ACTORS].concat();
    keys.extend(parameters.iter().map(|(key, _)| key));
    sensors(r, &entry.value, |r, node| {
        let fields = r.fields(node, "a sense", &keys)?;
        let value =
            |&(key, default): &(&str, f64)| fields.read(r, key, Reader::number).unwrap_or(default);
        let values: Vec<_> = parameters.iter().map(value).collect();
        let mut sensor =
            r.check(node, kind.map_or(Ok(Sensor::plain(name)), |kind| kind.build(&values)))?;
        sensor.range = fields.read(r, "range", Reader::length).or(sensor.range);
        Some(with_settings(r, &fields, sensor))
    })
}

/// The names that a sense lets through. To the runtime none means all, which nobody would write so.
fn filter(r: &mut Reader<'_>, node: &Node) -> Option<Vec<Name>> {
    match r.names(node)? {
        names if names.is_empty() => {
            r.expected(node, "one name or more (leave it out to take all)")
        }
        names => Some(names),
    }
}

/// Applies the keys that do not depend on the kind of sense.
fn with_settings(r: &mut Reader<'_>, fields: &Fields, mut sensor: Sensor) -> Sensor {
    let choices = [
        ("hostile", Attitude::Hostile),
        ("neutral", Attitude::Neutral),
        ("friendly", Attitude::Friendly),
    ];
    let attitudes =
        |r: &mut Reader<'_>, node: &Node| r.each(node, |r, item| r.keyword(item, &choices));
    fields.set(r, "groups", filter, &mut sensor.groups);
    fields.set(r, "attitudes", attitudes, &mut sensor.attitudes);
    fields.set(r, "memory", Reader::time, &mut sensor.memory);
    fields.set(r, "every", Reader::time, &mut sensor.every);
    fields.set(r, "delay", Reader::time, &mut sensor.delay);
    fields.set(r, "notice", Reader::time, &mut sensor.notice);
    fields.set(r, "sustained", Reader::flag, &mut sensor.sustained);
    fields.set(r, "planar", Reader::flag, &mut sensor.planar);
    fields.set(r, "through_walls", Reader::flag, &mut sensor.through_walls);
    fields.set(r, "ignore", Reader::names, &mut sensor.ignore);
    fields.set(r, "offset", ahead_and_right, &mut sensor.offset);
    fields.set(r, "turn", signed, &mut sensor.turn);
    fields.set(r, "pitch", signed, &mut sensor.pitch);
    sensor.fresh = fields.read(r, "fresh", Reader::time).or(sensor.fresh);
    let lose_range =
        fields.read(r, "lose_range", |r, node| match (r.length(node)?, sensor.range) {
            (lose, Some(range)) if lose < range => {
                r.expected(node, &format!("at least `range`, {range}"))
            }
            (_, None) => fields.missing(r, "`range` beside `lose_range`"),
            (lose, _) => Some(lose),
        });
    sensor.lose_range = lose_range.or(sensor.lose_range);
    sensor
}
