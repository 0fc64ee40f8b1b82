//! Laying one tree over another: a file over those it includes, and an actor over its type.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Entry, Node, Reader, same_word};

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

impl Reader<'_> {
    /// A file's tree with all that it includes merged underneath it. Each part counts once,
    /// however many others include it.
    pub fn with_includes(&mut self, root: &Node) -> Node {
        self.include(root, &mut Vec::new())
    }

    fn include(&mut self, root: &Node, done: &mut Vec<PathBuf>) -> Node {
        let Some(paths) = root.get("include") else { return root.clone() };
        let mut merged = Node::map(root, []);
        for path in self.list(&paths.clone().labelled("include")) {
            let Some(found) = self.path(&path).filter(|found| !done.contains(found)) else {
                continue;
            };
            let part =
                self.within_file(&path, |reader, part| match part.is_map() || part.is_null() {
                    true => Some(reader.include(part, done)),
                    false => reader.expected(part, "a map of keys and values"),
                });
            done.push(found);
            if let Some(part) = part.filter(Node::is_map) {
                merged = self.append(&merged, &part);
            }
        }
        self.append(&merged, root)
    }

    fn append(&mut self, under: &Node, over: &Node) -> Node {
        let items = |node: &Node| match node.items() {
            Some(items) => items.to_vec(),
            None => Vec::from_iter((!node.is_null()).then(|| node.clone())),
        };
        let entries = over.entries().unwrap_or_default().iter().map(|entry| {
            let is_appended = APPENDED.iter().any(|key| entry.key.is(key));
            match under.get(entry.name()).filter(|_| is_appended) {
                Some(first) => {
                    let all = [items(first), items(&entry.value)].concat();
                    Entry { value: Node::list(&entry.value, all), ..entry.clone() }
                }
                None => entry.clone(),
            }
        });
        let over = Node::map(over, entries.collect::<Vec<_>>());
        self.merge(under, &over, false, Layering::Include)
    }

    /// An actor's settings over those of its type. Maps merge by key, but a brain is replaced
    /// whole, and a key with no value takes the type's away.
    pub fn overridden(&mut self, under: &Node, over: &Node) -> Node {
        self.merge(under, over, false, Layering::Type)
    }

    fn merge(&mut self, under: &Node, over: &Node, named: bool, layering: Layering) -> Node {
        let (under, over) = match layering {
            Layering::Include => (under.clone(), over.clone()),
            Layering::Type => (self.resolve(under), self.resolve(over)),
        };
        let (Some(first), Some(second)) = (under.entries(), over.entries()) else {
            return if over.is_null() && under.is_map() { under } else { over };
        };
        let mut entries: Vec<_> = first.iter().cloned().map(Some).collect();
        let mut unmatched: BTreeMap<_, _> = first.iter().map(Entry::name).zip(0..).collect();
        for entry in second {
            let name = entry.name();
            // A map with fixed keys and more of them than this is invalid anyway.
            let in_any_spelling =
                || unmatched.keys().take(64).find(|key| same_word(key, name)).copied();
            let key = if named { Some(name) } else { in_any_spelling() };
            let Some(index) = key.and_then(|key| unmatched.remove(key)) else {
                entries.push(Some(entry.clone()));
                continue;
            };
            let is = |key| !named && same_word(name, key);
            let value = if is("do") || (is("brain") && layering == Layering::Type) {
                entry.value.clone()
            } else {
                self.merge(&first[index].value, &entry.value, NAMED.into_iter().any(is), layering)
            };
            let removes = layering == Layering::Type && !named && entry.value.is_null();
            entries[index] = (!removes).then(|| Entry { value, ..entry.clone() });
        }
        Node::map(&over, entries.into_iter().flatten().collect::<Vec<_>>())
    }
}
