//! The keys `expect` and `invariants`.

use std::collections::BTreeMap;

use stakeout_ai::yaml::{Fields, Node, Place, Reader};
use xxhash_rust::xxh3::xxh3_64;

use super::{MAX_BYTES, SCENARIO, game, refuse_bytes};
use crate::scenario::expect::{self, Expectation, Names};
use crate::scenario::{Footprint, Scenario};

/// So many entries take long enough to read that it pays to weigh them first.
const MANY: usize = 10_000;

pub(super) fn read(
    reader: &mut Reader<'_>,
    fields: &Fields,
    names: &Names,
    scenario: &mut Scenario,
) {
    let [mut expect, invariants] = [SCENARIO.expect, SCENARIO.invariants]
        .map(|key| fields.get(key).map_or(Vec::new(), |node| reader.list(node)));
    if expect.is_empty() && invariants.is_empty() && !fields.may_have(SCENARIO.expect) {
        let at = fields.key(SCENARIO.expect).map_or(fields.as_ref(), Node::place);
        let first_line = at.text().find('\n').unwrap_or(at.text().len());
        let at = Place::new(at.source(), at.range().start..at.range().start + first_line);
        reader
            .error(at, "this scenario checks nothing")
            .fix("add `expect` or `invariants`, or say `expect: golden`".to_owned());
    }
    let golden = expect.iter().find(|node| node.is("golden"));
    scenario.golden = golden.map(|node| node.place().clone());
    expect.retain(|node| !node.is("golden"));
    let mut firsts = BTreeMap::new();
    if expect.len() + invariants.len() >= MANY {
        let mut footprint = Footprint::of(scenario);
        for (index, node, count) in shapes(expect.iter().chain(&invariants), names) {
            let first = firsts.entry(index).or_insert(entry(reader, node, names));
            first.iter().for_each(|first| footprint.add(first, count));
            if footprint.of_cast() > MAX_BYTES {
                return refuse_bytes(reader, fields, &footprint, "at least");
            }
        }
    }
    let mut indexes = 0..;
    [scenario.expect, scenario.invariants] = [expect, invariants].map(|nodes| {
        let mut entries = Vec::with_capacity(nodes.len());
        entries.extend(nodes.iter().zip(&mut indexes).filter_map(|(node, index)| {
            firsts.remove(&index).unwrap_or_else(|| entry(reader, node, names))
        }));
        entries
    });
    game::start_windows(scenario);
}

fn entry(reader: &mut Reader<'_>, node: &Node, names: &Names) -> Option<Expectation> {
    (!reader.has_enough_errors()).then(|| expect::read(reader, node, names))?
}

/// Entries that differ only in their numbers take the same memory, and a program that writes very
/// many gives them few shapes. This is the first of each shape, after its index, and their count.
fn shapes<'a>(nodes: impl Iterator<Item = &'a Node>, names: &Names) -> Vec<(usize, &'a Node, u64)> {
    let may_be_a_group = names.groups().any(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    let (mut shapes, mut shape) = (BTreeMap::new(), Vec::new());
    for (index, node) in nodes.enumerate() {
        shape.clear();
        let mut is_in_a_name = false;
        for byte in node.place().text().bytes() {
            is_in_a_name = byte.is_ascii_alphabetic()
                || !byte.is_ascii()
                || matches!(byte, b'_' | b'$' | b'*')
                || is_in_a_name && (byte.is_ascii_digit() || byte == b'-');
            match byte.is_ascii_digit() && !is_in_a_name && !may_be_a_group {
                true if shape.last() == Some(&0) => {}
                true => shape.push(0),
                false => shape.push(byte),
            }
        }
        shapes.entry(xxh3_64(&shape)).or_insert((index, node, 0)).2 += 1;
    }
    let mut shapes: Vec<_> = shapes.into_values().collect();
    shapes.sort_unstable_by_key(|(index, ..)| *index);
    shapes
}
