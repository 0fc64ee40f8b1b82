//! The keys `vary`, `disturb`, `allow` and `lints`.

use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{Rate, Time};

use super::{SCENARIO, ticks, world};
use crate::judge::LINTS;
use crate::scenario::{Exploring, Range, Scenario};

keys! { pub(super) THRESHOLDS("lints", "`lints`") { ..LINTS; } }

pub(super) const LINT: Type<&str> = Typed(
    Schema::Alias("lint", || {
        Schema::Either(LINTS.iter().map(|it| Schema::Keyword(it.0.name)).collect())
    }),
    |r, node| r.keyword(node, &Vec::from_iter(LINTS.iter().map(|it| (it.0.name, it.0.name)))),
);

pub(super) fn read(reader: &mut Reader<'_>, file: &Fields, scenario: &mut Scenario) {
    for (name, entry) in file.get(SCENARIO.vary).map_or(Vec::new(), |node| reader.named(node)) {
        if scenario.params.get(name.as_str()).is_none() {
            reader.unknown::<()>(&entry.key, "parameter", scenario.params.names());
        }
        let range = range(reader, &entry.value, scenario);
        scenario.exploring.vary.extend(range.map(|range| (name, range)));
    }
    let exploring = &mut scenario.exploring;
    SCENARIO.disturb.set(reader, file, &mut exploring.disturb);
    SCENARIO.allow.set(reader, file, &mut exploring.allow);
    file.read(reader, SCENARIO.lints, |reader, node| {
        thresholds(reader, node, scenario.rate, exploring)
    });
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
        true => world::region(reader, node)?,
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
