//! The keys `vary`, `disturb`, `allow` and `lints`.

use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{Name, Rate, Time};

use super::{SCENARIO, ticks, world};
use crate::judge::LINTS;
use crate::scenario::{Allowance, Disturbance, Exploring, Range, Scenario, Thing};

keys! { pub(super) THRESHOLDS("lints", "`lints`") { ..LINTS; } }

pub(super) const LINT: Schema = Schema::Alias("lint", || {
    Schema::Either(LINTS.iter().map(|it| Schema::Keyword(it.0.name)).collect())
});
pub(super) const ALLOWED: Schema = Schema::Alias("allowed", || named(list(TEXT)));
pub(super) const DISTURBANCE: Schema = Schema::Alias("disturbance", || {
    Schema::Either(Disturbance::ALL.iter().map(|it| Schema::Keyword(it.0)).collect())
});
pub(super) const DISTURBED: Schema = Schema::Alias("disturbed", || named(list(TEXT)));

pub(super) fn read(reader: &mut Reader<'_>, file: &Fields, scenario: &mut Scenario) {
    for (name, entry) in file.get(SCENARIO.vary).map_or(Vec::new(), |node| reader.named(node)) {
        if scenario.params.get(name.as_str()).is_none() {
            reader.unknown::<()>(&entry.key, "parameter", scenario.params.names());
        }
        let range = range(reader, &entry.value, scenario);
        scenario.exploring.vary.extend(range.map(|range| (name, range)));
    }
    for (word, whom) in words(reader, file.get(SCENARIO.disturb)) {
        let disturbance = disturbance(reader, &word, &whom, scenario);
        scenario.exploring.disturb.extend(disturbance);
    }
    let lints = Vec::from_iter(LINTS.iter().map(|it| (it.0.name, it.0.name)));
    for (word, whom) in words(reader, file.get(SCENARIO.allow)) {
        let Some(lint) = reader.keyword(&word, &lints) else { continue };
        let all = whom.is_empty().then_some(Allowance { lint, actors: None, state: None });
        let some: Vec<_> =
            whom.iter().filter_map(|it| allowance(reader, lint, it, scenario)).collect();
        scenario.exploring.allow.extend(all.into_iter().chain(some));
    }
    let exploring = &mut scenario.exploring;
    file.read(reader, SCENARIO.lints, |reader, node| {
        thresholds(reader, node, scenario.rate, exploring)
    });
}

/// The words of a list. One that is the key of a map has the names that follow it.
fn words(reader: &mut Reader<'_>, list: Option<&Node>) -> Vec<(Node, Vec<Node>)> {
    let mut words = Vec::new();
    for item in list.map_or(Vec::new(), |list| reader.list(list)) {
        match item.is_map().then(|| reader.entries(&item)).flatten() {
            Some(keys) => words.extend(keys.into_iter().map(|it| (it.key, reader.list(&it.value)))),
            None => words.push((item, Vec::new())),
        }
    }
    words
}

fn disturbance(
    reader: &mut Reader<'_>,
    word: &Node,
    whom: &[Node],
    scenario: &Scenario,
) -> Option<(Disturbance, Vec<Name>)> {
    use Disturbance as D;
    let (kind, names) = (reader.keyword(word, &D::ALL)?, &scenario.names);
    match (kind, whom.first()) {
        (D::Budget, _) if !scenario.origin.is_runtime() => {
            return reader.fail(word, "this varies a budget, which only Stakeout's runtime has");
        }
        (D::Noise | D::Doors | D::Budget, Some(first)) => {
            return reader.fail(first, format!("`{word}` takes no actors"));
        }
        _ => {}
    }
    let name = |node: &Node| match node
        .text()
        .filter(|it| reader.is_partial() || names.group(it).is_some())
    {
        Some(group) => Some(Name::new(group)),
        None => names.actor(reader, node).map(|actor| scenario.actors[actor].name),
    };
    Some((kind, whom.iter().filter_map(name).collect()))
}

/// `guard`, `dead` or `guard.dead`.
fn allowance(
    reader: &mut Reader<'_>,
    lint: &'static str,
    node: &Node,
    scenario: &Scenario,
) -> Option<Allowance> {
    let (text, names) = (reader.text(node)?, &scenario.names);
    let actors = |name: &str| match names.get(name) {
        Some(Thing::Actor(actor)) => Some(vec![actor]),
        _ => names.group(name).map(<[usize]>::to_vec),
    };
    let (actors, state) = match (actors(&text), text.split_once('.')) {
        (Some(actors), _) => (Some(actors), None),
        (None, Some((who, state))) if actors(who).is_some() => (actors(who), Some(state)),
        _ => (None, Some(text.as_str())),
    };
    let holders = actors.clone().unwrap_or_else(|| (0..scenario.actors.len()).collect());
    let mut brains: Vec<_> = holders.into_iter().flat_map(|it| scenario.brains_of(it)).collect();
    brains.dedup();
    let parts = brains.iter().flat_map(|brain| brain.parts()).flat_map(|part| part.names());
    let known: Vec<_> = parts.map(Name::as_str).collect();
    let is_known =
        |state| known.contains(&state) || reader.is_partial() || !scenario.origin.is_runtime();
    match state {
        Some(state) if !is_known(state) => {
            let others = scenario.actors.iter().map(|it| it.name.as_str()).take(100);
            reader.unknown(
                &Node::scalar(node, state),
                "actor or state",
                known.iter().copied().chain(others),
            )
        }
        _ => Some(Allowance { lint, actors, state: state.map(Name::new) }),
    }
}

keys! { pub(super) VARIATION("variation", "a parameter that varies") { ..RANGES; } }

type ReadRange = fn(&mut Reader<'_>, &Node, &Scenario) -> Option<Range>;

#[rustfmt::skip]
const RANGES: &[(Declaration, ReadRange)] = &[
    (key!(inside = TEXT.or(world::REGION), "Any point of a region."), inside),
    (key!(between = row(TIME), "Any number, or time, from the first to the second."), between),
    (key!(one_of = ANY, "Any of these values."), one_of),
];

fn range(reader: &mut Reader<'_>, node: &Node, scenario: &Scenario) -> Option<Range> {
    let fields = VARIATION.fields(reader, node)?;
    let ((_, read), node) = fields.word(reader, RANGES)?;
    read(reader, node, scenario)
}

fn inside(reader: &mut Reader<'_>, node: &Node, scenario: &Scenario) -> Option<Range> {
    Some(Range::Inside(match node.is_map() {
        true => world::region(reader, node, scenario.world.walls.has_faces())?,
        false => scenario.regions[scenario.names.region(reader, node)?].1.clone(),
    }))
}

fn between(reader: &mut Reader<'_>, ends: &Node, scenario: &Scenario) -> Option<Range> {
    if !reader.list(ends).iter().any(is_time) {
        return reader.range(ends).map(Range::Between);
    }
    match reader.pair(ends, "`[low, high]`", |r, node| ticks(r, node, scenario.rate))? {
        [low, high] if low > high => reader.fail(ends, "put the earlier time first"),
        ends => Some(Range::Ticks(ends)),
    }
}

fn one_of(reader: &mut Reader<'_>, values: &Node, _: &Scenario) -> Option<Range> {
    match reader.list(values).as_slice() {
        [] => reader.expected(values, "a list of one value or more"),
        values => Some(Range::OneOf(values.iter().map(|value| reader.filled(value)).collect())),
    }
}

fn is_time(node: &Node) -> bool {
    node.to_number().is_none() && node.text().is_some_and(|text| text.parse::<Time>().is_ok())
}

fn thresholds(
    reader: &mut Reader<'_>,
    node: &Node,
    rate: Rate,
    exploring: &mut Exploring,
) -> Option<()> {
    let lints = THRESHOLDS.fields(reader, node)?;
    let span = |reader: &mut Reader<'_>, node: &Node| match ticks(reader, node, rate)? {
        0 => reader.expected(node, "above zero"),
        ticks => Some(ticks),
    };
    for (lint, _) in LINTS {
        let (what, keys) = match (lint.schema)() {
            Schema::Map(map) => (map.what, map.keys()),
            _ => ("this lint", Vec::new()),
        };
        exploring.named.extend(lints.key(lint).map(|_| lint.name));
        let fields = lints.read(reader, lint, |r, node| r.declared(node, what, &keys));
        for (key, node) in keys.iter().filter_map(|key| Some((key, fields.as_ref()?.get(key)?))) {
            let value = match (key.schema)() {
                Schema::BuiltIn("time") => span(reader, node),
                _ => reader.whole(node, 0..=u32::MAX).map(u64::from),
            };
            exploring.thresholds.extend(value.map(|value| ((lint.name, key.name), value)));
        }
    }
    Some(())
}
