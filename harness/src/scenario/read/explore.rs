//! The keys `vary`, `disturb`, `allow` and `lints`.

use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{Rate, Time};

use super::{SCENARIO, ticks, world};
use crate::scenario::{Exploring, Lint, Range, Scenario};

pub(super) fn defaults(rate: Rate) -> Exploring {
    Exploring {
        vary: Vec::new(),
        disturb: Vec::new(),
        allow: Vec::new(),
        flapping_at_most: 3,
        flapping_per: Time::secs(2).to_ticks(rate),
        starved_longer_than: Time::secs(5).to_ticks(rate),
    }
}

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
    file.set(
        reader,
        SCENARIO.allow,
        |r, node| each(keywords(&Lint::ALL)).read(r, node),
        &mut exploring.allow,
    );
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
    let lints = reader.fields(node, "`lints`", &Lint::ALL.map(|(name, _)| name))?;
    let span = |reader: &mut Reader<'_>, node: &Node| match ticks(reader, node, rate)? {
        0 => reader.expected(node, "above zero"),
        ticks => Some(ticks),
    };
    for (name, node) in lints.iter() {
        let (what, keys): (_, &[_]) = match name {
            "flapping" => ("`flapping`", &["at_most", "per"]),
            "starved" => ("`starved`", &["longer_than"]),
            _ => ("this lint", &[]),
        };
        let Some(fields) = reader.fields(node, what, keys) else { continue };
        fields.set(
            reader,
            "at_most",
            |r, node| r.whole(node, 0..=u32::MAX),
            &mut exploring.flapping_at_most,
        );
        fields.set(reader, "per", span, &mut exploring.flapping_per);
        fields.set(reader, "longer_than", span, &mut exploring.starved_longer_than);
    }
    Some(())
}
