//! An actor's senses from YAML.

use super::{Attitude, Gain, Hearing, Near, Profile, SenseKind, Sensor, Sight, WhenFull};
use crate::geometry::Shape;
use crate::yaml::keys::*;
use crate::yaml::{Fields, MapEntry, Node, Reader, same_word};
use crate::{Name, Time, expression};

keys! {
    pub(crate) PROFILE {
        team: Name = NAME, "Its side. Teammates are friendly, and all others hostile.";
        groups: Vec<Name> = each(NAME), "Labels that senses filter by and that `each` goes through.";
        priority: f32 = SIGNED, or Profile::default().priority, "Its rank as a target ({}).";
        eye: f32 = COORDINATE, or Profile::default().eye, "The height at which it looks and is seen ({}).";
        seen_at: Vec<f32> = each(COORDINATE), "More heights at which it can be seen.";
        sight: Vec<Sensor> = list(SIGHT).by(|r, it| sensors(r, it, sight)), "Its eyes: one sensor, or a list.";
        hearing: Vec<Sensor> = list(HEARING).by(|r, it| sensors(r, it, hearing)), "Its ears.";
        senses = named(list(SENSE)), "Further senses, by name.";
        tracks: Fields = TRACKS, "How many others it can remember.";
        share: Fields = SHARE, "Passes what it senses to its team.";
    }
    TRACKS("tracks", "`tracks`") {
        slots: usize = whole(1..=Profile::MAX_SLOTS), or Profile::default().slots, "From 1 to 256 ({}).";
        when_full: WhenFull = keywords(&[("evict", WhenFull::Evict), ("reject", WhenFull::Reject)]),
            or Profile::default().when_full, "Forget the stalest track, or ignore the newcomer ({}).";
    }
    SHARE("share", "`share`") { range: f32 = LENGTH, "Metres within which teammates are told." => Double; }
    ANY_SENSE {
        range: f32 = LENGTH, "Metres, inclusive." => Double;
        groups: Vec<Name> = FILTER, "It senses only actors in one of these groups (all).";
        attitudes: Vec<Attitude> = each(keywords(ATTITUDES)), or plain().attitudes,
            "It senses only actors that it regards so ({}).";
        memory: Time = TIME, or plain().memory, "How long it remembers ({}).";
        every: Time = TIME, or plain().every, "The time between looks ({}, every tick).";
        planar: bool = FLAG, or plain().planar, "Whether height is ignored ({}).";
    }
    BLOCKED { ignore: Vec<Name> = each(NAME), "The tags of walls that don't block it."; }
    OF_ACTORS {
        delay: Time = TIME, or plain().delay, "How long after a look its result is known ({}).";
        fresh: Time = TIME, "How long a look keeps a target sensed (`every` + 0.25s).";
        lose_range = NUMBER, "Metres out to which what is already sensed is kept (`range`)." => Double;
        notice: Time = TIME, or plain().notice, "How long a target must be in view before it is sensed ({}).";
        gain: Gain = EXPRESSION.by(gain), "Scales how fast `notice` passes, by `target.distance`, `.speed`, `.angle` or `.facts.NAME` (1).";
        through_walls: bool = FLAG, "Whether walls are ignored (false for sight, true for others)." => DropFlag;
        ..BLOCKED;
        offset: [f32; 2] = row(NUMBER).by(ahead_and_right), "`[ahead, right]` of the actor, in metres.";
        turn: f32 = SIGNED, "Degrees to the right of the actor's facing.";
        pitch: f32 = SIGNED, "Degrees above the actor's facing. Below zero it looks down.";
    }
    SIGHT("sight", "`sight`") {
        ..ANY_SENSE;
        fov: f64 = DEGREES, or f64::from(Sight::default().fov()), "The full angle of the cone, in degrees ({})." => Double;
        near: Near = NUMBER.or(POINTS).or(ZONE).by(near),
            "A radius, or a polygon of `[ahead, right]` points, that is seen all round." => Double;
        ..OF_ACTORS;
    }
    ZONE("zone", "`near`") { polygon = POINTS, "`[ahead, right]` points."; }
    HEARING("hearing", "`hearing`") {
        ..ANY_SENSE;
        categories: Vec<Name> = FILTER, "The kinds of noise that it hears (all).";
        occlusion: f64 = FRACTION, or f64::from(Hearing::default().occlusion()),
            "What a wall leaves of a noise's radius, from 0 to 1 ({})." => Double;
        ..BLOCKED;
    }
    SENSE("sense", "a sense") {
        ..ANY_SENSE;
        sustained: bool = FLAG, or plain().sustained,
            "Whether it stays active between looks and reports losses, as sight does ({}).";
        ..OF_ACTORS;
    }
}

const ATTITUDES: &[(&str, Attitude)] = &[
    ("hostile", Attitude::Hostile),
    ("neutral", Attitude::Neutral),
    ("friendly", Attitude::Friendly),
];

impl Shown for Attitude {}
impl Shown for WhenFull {}

fn plain() -> Sensor {
    Sensor::plain(Sensor::SIGHT)
}

/// Reads the keys of [`PROFILE`] among an actor's settings.
pub(crate) fn profile(r: &mut Reader<'_>, actor: &Fields, kinds: &[SenseKind]) -> Profile {
    let mut profile = Profile {
        team: PROFILE.team.read(r, actor),
        groups: PROFILE.groups.read(r, actor).unwrap_or_default(),
        priority: PROFILE.priority.read(r, actor),
        eye: PROFILE.eye.read(r, actor),
        seen_at: PROFILE.seen_at.read(r, actor).unwrap_or_default(),
        share: PROFILE.share.read(r, actor).and_then(|share| SHARE.range.require(r, &share)),
        ..Profile::default()
    };
    if let Some(tracks) = PROFILE.tracks.read(r, actor) {
        profile.slots = TRACKS.slots.read(r, &tracks);
        profile.when_full = TRACKS.when_full.read(r, &tracks);
    }
    let errors = r.errors();
    for sense in [PROFILE.sight, PROFILE.hearing] {
        profile.sensors.extend(sense.read(r, actor).unwrap_or_default());
    }
    for (name, entry) in actor.get(PROFILE.senses).map_or(Vec::new(), |node| r.named(node)) {
        profile.sensors.extend(further(r, name, &entry, kinds).into_iter().flatten());
    }
    if r.errors() == errors {
        r.check(actor, profile.validate());
    }
    profile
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
    let fields = SIGHT.fields(r, node)?;
    let mut sight = Sight::new(SIGHT.fov.read(r, &fields) as f32).unwrap_or_default();
    if let Some(near) = SIGHT.near.read(r, &fields) {
        sight = r.check(&fields, sight.with_near(near))?;
    }
    let range = ANY_SENSE.range.require(r, &fields).unwrap_or(0.0);
    Some(with_settings(r, &fields, Sensor::sight(range, sight)))
}

fn near(r: &mut Reader<'_>, node: &Node) -> Option<Near> {
    let corners = match node.is_map() {
        true => ZONE.fields(r, node).and_then(|zone| ZONE.polygon.require(r, &zone))?,
        false if node.is_list() => node.clone(),
        false => return r.length(node).map(Near::Radius),
    };
    let corners = r.each(&corners, ahead_and_right)?;
    let corners = corners.into_iter().map(|[ahead, right]| crate::Vec3::xz(ahead, right));
    r.check(node, Shape::polygon(corners)).map(Near::Zone)
}

fn gain(r: &mut Reader<'_>, node: &Node) -> Option<Gain> {
    expression::read(r, node, &mut super::gain::Words, expression::Type::Number).map(Gain)
}

fn ahead_and_right(r: &mut Reader<'_>, node: &Node) -> Option<[f32; 2]> {
    r.pair(node, "`[ahead, right]`", Reader::coordinate)
}

fn hearing(r: &mut Reader<'_>, node: &Node) -> Option<Sensor> {
    let fields = HEARING.fields(r, node)?;
    let categories = HEARING.categories.read(r, &fields).unwrap_or_default();
    let occlusion = HEARING.occlusion.read(r, &fields) as f32;
    let hearing = Hearing::default().with_categories(categories).with_occlusion(occlusion);
    let hearing = r.check(&fields, hearing)?;
    let range = ANY_SENSE.range.require(r, &fields).unwrap_or(0.0);
    Some(with_settings(r, &fields, Sensor::hearing(range, hearing)))
}

/// An entry of `senses`: one of the game's kinds, or else a plain sense.
fn further(
    r: &mut Reader<'_>,
    name: Name,
    entry: &MapEntry,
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
    let keys = [SENSE.keys(), Declaration::parameters(parameters)].concat();
    sensors(r, &entry.value, |r, node| {
        let fields = r.declared(node, SENSE.what, &keys)?;
        let value = |&(key, default): &(_, f64)| {
            fields.read(r, Declaration::parameter(key), Reader::number).unwrap_or(default)
        };
        let values: Vec<_> = parameters.iter().map(value).collect();
        let mut sensor =
            r.check(node, kind.map_or(Ok(Sensor::plain(name)), |kind| kind.build(&values)))?;
        sensor.range = ANY_SENSE.range.read(r, &fields).or(sensor.range);
        Some(with_settings(r, &fields, sensor))
    })
}

/// The names that a sense lets through. To the runtime none means all, which nobody would write so.
const FILTER: Type<Vec<Name>> = Typed(Schema::Alias("names", || list(NAME)), |r, node| {
    let names = r.names(node)?;
    if names.is_empty() {
        return r.expected(node, "one name or more (leave it out to take all)");
    }
    Some(names)
});

/// Applies the keys that do not depend on the kind of sense. A game's kind has defaults of its own.
fn with_settings(r: &mut Reader<'_>, fields: &Fields, mut sensor: Sensor) -> Sensor {
    ANY_SENSE.groups.set(r, fields, &mut sensor.groups);
    ANY_SENSE.attitudes.set(r, fields, &mut sensor.attitudes);
    ANY_SENSE.memory.set(r, fields, &mut sensor.memory);
    ANY_SENSE.every.set(r, fields, &mut sensor.every);
    OF_ACTORS.delay.set(r, fields, &mut sensor.delay);
    OF_ACTORS.notice.set(r, fields, &mut sensor.notice);
    SENSE.sustained.set(r, fields, &mut sensor.sustained);
    ANY_SENSE.planar.set(r, fields, &mut sensor.planar);
    OF_ACTORS.through_walls.set(r, fields, &mut sensor.through_walls);
    BLOCKED.ignore.set(r, fields, &mut sensor.ignore);
    OF_ACTORS.offset.set(r, fields, &mut sensor.offset);
    OF_ACTORS.turn.set(r, fields, &mut sensor.turn);
    OF_ACTORS.pitch.set(r, fields, &mut sensor.pitch);
    sensor.gain = OF_ACTORS.gain.read(r, fields).or(sensor.gain);
    if sensor.notice == Time::ZERO && !fields.has(OF_ACTORS.notice) && !r.is_partial() {
        fields.refuse(r, &[OF_ACTORS.gain], "scales how fast `notice` passes, and there is none");
    }
    sensor.fresh = OF_ACTORS.fresh.read(r, fields).or(sensor.fresh);
    let lose_range =
        fields.read(r, OF_ACTORS.lose_range, |r, node| match (r.length(node)?, sensor.range) {
            (lose, Some(range)) if lose < range => {
                r.expected(node, &format!("at least `range`, {range}"))
            }
            (_, None) => fields.missing(r, "`range` beside `lose_range`"),
            (lose, _) => Some(lose),
        });
    sensor.lose_range = lose_range.or(sensor.lose_range);
    sensor
}
