//! The keys `vary`, `disturb`, `allow` and `lints`.

use stakeout_ai::yaml::{Fields, Node, Reader};
use stakeout_ai::{Rate, Time};

use super::{ticks, world};
use crate::scenario::{Disturbance, Exploring, Lint, Range, Scenario};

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
    for (name, entry) in file.get("vary").map_or(Vec::new(), |node| reader.named(node)) {
        if scenario.params.get(name.as_str()).is_none() {
            reader.unknown::<()>(&entry.key, "parameter", scenario.params.names());
        }
        let range = range(reader, &entry.value, scenario);
        scenario.exploring.vary.extend(range.map(|range| (name, range)));
    }
    let exploring = &mut scenario.exploring;
    file.set(
        reader,
        "disturb",
        |r, node| keywords(r, node, &Disturbance::ALL),
        &mut exploring.disturb,
    );
    file.set(reader, "allow", |r, node| keywords(r, node, &Lint::ALL), &mut exploring.allow);
    file.read(reader, "lints", |reader, node| thresholds(reader, node, scenario.rate, exploring));
}

fn keywords<T: Clone>(
    reader: &mut Reader<'_>,
    node: &Node,
    choices: &[(&str, T)],
) -> Option<Vec<T>> {
    reader.each(node, |reader, item| reader.keyword(item, choices))
}

fn range(reader: &mut Reader<'_>, node: &Node, scenario: &Scenario) -> Option<Range> {
    const KINDS: &[&str] = &["inside", "between", "one_of"];
    let fields = reader.fields(node, "a parameter that varies", KINDS)?;
    match fields.one_of(reader, KINDS)? {
        ("inside", shape) if shape.is_map() => world::region(reader, shape).map(Range::Inside),
        ("inside", name) => {
            let region = scenario.names.region(reader, name)?;
            Some(Range::Inside(scenario.regions[region].1.clone()))
        }
        ("between", ends) if reader.list(ends).iter().any(is_time) => {
            match reader.pair(ends, "`[low, high]`", |r, node| ticks(r, node, scenario.rate))? {
                [low, high] if low > high => reader.fail(ends, "put the earlier time first"),
                ends => Some(Range::Ticks(ends)),
            }
        }
        ("between", ends) => reader.range(ends).map(Range::Between),
        (_, values) => match reader.list(values).as_slice() {
            [] => reader.expected(values, "a list of one value or more"),
            values => Some(Range::OneOf(values.iter().map(|value| reader.filled(value)).collect())),
        },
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
