//! Laying one tree over another: a file over those it includes, and an actor over its type.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use smallvec::{SmallVec, smallvec};

use super::keys::*;
use super::{MapEntry, Node, Reader, same_word};

/// The keys whose maps are keyed by a user's names, in which letter case counts.
const NAMED: [&str; 16] = [
    "params", "cases", "vary", "places", "regions", "walls", "terrain", "legend", "types",
    "actors", "tasks", "queries", "senses", "facts", "states", "with",
];

/// The lists to which an including file adds.
const APPENDED: [&str; 3] = ["script", "expect", "invariants"];

#[derive(Clone, Copy, PartialEq)]
enum Layering {
    Include,
    Type,
}

/// What the keys of a map are.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    OfFile,
    Fixed,
    Names,
}

/// One key of a merged map.
struct Slot<'a> {
    /// The entry of the uppermost map that has it, and which map that is.
    top: &'a MapEntry,
    layer: usize,
    /// Its value in each map that has it, lowest first.
    values: SmallVec<[Node; 2]>,
}

keys! {
    pub INCLUDED("included", "an item of `include`") {
        types_of = TEXT, "A part, of which only what a game loads is taken.";
    }
}

impl Reader<'_> {
    /// A file's tree with all that it includes merged underneath it. Each part counts once,
    /// however many others include it.
    pub fn with_includes(&mut self, root: &Node) -> Node {
        let mut layers = Vec::new();
        self.include(root, &mut BTreeSet::new(), &mut layers);
        self.merge(&layers, Keys::OfFile, Layering::Include)
    }

    /// Adds the parts that a file includes to `layers`, and then the file.
    fn include(&mut self, root: &Node, done: &mut BTreeSet<PathBuf>, layers: &mut Vec<Node>) {
        let paths = root.get("include").map(|paths| self.list(&paths.clone().labelled("include")));
        for path in paths.unwrap_or_default() {
            if path.is_map() {
                if let Some(item) = INCLUDED.fields(self, &path) {
                    item.require(self, INCLUDED.types_of, |r, path| r.include_types(path, layers));
                }
                continue;
            }
            let Some(found) = self.path(&path).filter(|found| !done.contains(found)) else {
                continue;
            };
            self.within_file(&path, |reader, part| match part.is_map() || part.is_null() {
                true => {
                    reader.include(part, done, layers);
                    Some(())
                }
                false => reader.expected(part, "a map of keys and values"),
            });
            done.insert(found);
        }
        layers.push(root.clone());
    }

    /// Adds only what a game loads from a part.
    fn include_types(&mut self, path: &Node, layers: &mut Vec<Node>) -> Option<()> {
        const LOADED: [&str; 5] = ["params", "places", "queries", "squads", "types"];
        self.within_file(path, |reader, part| {
            let part = reader.with_includes(part);
            let entries = reader.entries(&part)?;
            let loaded = entries.iter().filter(|entry| LOADED.iter().any(|key| entry.key.is(key)));
            layers.push(Node::map(&part, loaded.cloned().collect::<Vec<_>>()));
            Some(())
        })
    }

    /// An actor's settings over those of its type. Maps merge by key, but a brain is replaced
    /// whole, and a key with no value takes the type's away.
    pub fn overridden(&mut self, under: &Node, over: &Node) -> Node {
        let layers = [self.resolve(under), self.resolve(over)];
        self.merge(&layers, Keys::Fixed, Layering::Type)
    }

    /// Lays one value or more over each other, lowest first. They are merged all at once, so that
    /// the cost grows with the sum of their sizes.
    fn merge(&mut self, layers: &[Node], keys: Keys, layering: Layering) -> Node {
        let hidden = layers.iter().rposition(|layer| !(layer.is_map() || layer.is_null()));
        let mut maps = layers[hidden.map_or(0, |last| last + 1)..].iter().filter(|it| it.is_map());
        let (under, over) = (maps.clone(), maps.next_back());
        let (Some(over), Some(_)) = (over, maps.next()) else {
            return over.unwrap_or(&layers[layers.len() - 1]).clone();
        };
        let slots = slots(under, keys);
        if !self.spend(over, slots.len()) {
            return Node::invalid(over);
        }
        let entries = slots.into_iter().filter_map(|slot| self.settle(slot, keys, layering));
        Node::map(over, entries.collect::<Vec<_>>())
    }

    /// The entry that a key comes to, unless it is taken away.
    fn settle(&mut self, slot: Slot<'_>, keys: Keys, layering: Layering) -> Option<MapEntry> {
        let Slot { top, mut values, .. } = slot;
        let is = |key| keys != Keys::Names && top.key.is(key);
        let is_type = layering == Layering::Type;
        let value = if values.len() == 1 {
            values.pop()?
        } else if is_type && keys != Keys::Names && top.value.is_null() {
            return None;
        } else if is("do") || (is_type && is("brain")) {
            values.pop()?
        } else if keys == Keys::OfFile && APPENDED.into_iter().any(is) {
            let given = values.iter().filter(|value| !value.is_null());
            let items = given.flat_map(|it| it.items().unwrap_or(std::slice::from_ref(it)));
            Node::list(&top.value, items.cloned().collect::<Vec<_>>())
        } else {
            if is_type {
                values.iter_mut().for_each(|value| *value = self.resolve(value));
            }
            let inner = if NAMED.into_iter().any(is) { Keys::Names } else { Keys::Fixed };
            self.merge(&values, inner, layering)
        };
        Some(MapEntry { key: top.key.clone(), value, merged: top.merged })
    }
}

/// The keys of the maps, in the order in which they first come. One that a single map has in two
/// spellings stays two, for its reader to report.
fn slots<'a>(maps: impl Iterator<Item = &'a Node>, keys: Keys) -> Vec<Slot<'a>> {
    // A map with fixed keys and more of them than this is invalid anyway.
    const MOST_FIXED: usize = 64;
    let (mut slots, mut by_name) = (Vec::<Slot>::new(), BTreeMap::new());
    for (layer, map) in maps.enumerate() {
        for entry in map.entries().unwrap_or_default() {
            let name = entry.name();
            let index = if keys == Keys::Names {
                Some(*by_name.entry(name).or_insert(slots.len()))
            } else {
                let lower = slots.iter().take(MOST_FIXED).zip(0..);
                lower
                    .filter(|(slot, _)| slot.layer < layer && same_word(slot.top.name(), name))
                    .min_by_key(|(slot, _)| slot.top.merged)
                    .map(|(_, index)| index)
            };
            match index.and_then(|index| slots.get_mut(index)) {
                Some(slot) => {
                    (slot.top, slot.layer) = (entry, layer);
                    slot.values.push(entry.value.clone());
                }
                None => {
                    slots.push(Slot { top: entry, layer, values: smallvec![entry.value.clone()] });
                }
            }
        }
    }
    slots
}
