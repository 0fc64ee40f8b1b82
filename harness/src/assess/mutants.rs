//! The mistakes that could be made in a brain, a query or a sense, one at a time.

use std::collections::BTreeMap;

use stakeout_ai::Time;
use stakeout_ai::brain::{BRAIN, Part, PartKind, STATE, TASK, TRANSITION};
use stakeout_ai::query::QUERY;
use stakeout_ai::types::ACTOR;
use stakeout_ai::yaml::keys::{Keys, Map, Mutation, Schema};
use stakeout_ai::yaml::{MapEntry, Node, NodeKind, Place};

use super::edit::Edit;

/// One change to one file.
pub(super) struct Mutant {
    pub(super) place: Place,
    /// To follow "when": "this transition is dropped".
    pub(super) change: String,
    pub(super) edit: Edit,
}

/// The mutants of the parts that stand in one file, in the order of its lines.
pub(super) fn mutants<'p>(root: &Node, parts: impl Iterator<Item = &'p Part>) -> Vec<Mutant> {
    let parts = parts.filter_map(|part| Some((span(part.place.as_ref()?), part))).collect();
    let mut finder = Finder { parts, found: Vec::new() };
    finder.visit(root, None);
    for actor in ["types", "actors"].iter().filter_map(|key| root.get(key)?.entries()).flatten() {
        finder.settings(&actor.value, &ACTOR, root.get("params"));
    }
    let mut found: Vec<Mutant> = Vec::new();
    for mutant in finder.found {
        if found.iter().all(|other| other.edit != mutant.edit) {
            found.push(mutant);
        }
    }
    found.sort_by_key(|mutant| mutant.place.range().start);
    found
}

impl Mutant {
    /// Whether a comment on its line, or alone on the line above, starts with `harmless`.
    pub(super) fn is_harmless(&self) -> bool {
        let (text, start) = (self.place.source().text(), self.place.range().start);
        let (above, rest) = text.split_at(text[..start].rfind('\n').map_or(0, |end| end + 1));
        let above = above.lines().next_back().filter(|line| line.trim_start().starts_with('#'));
        let comments =
            above.into_iter().chain(rest.lines().next()).flat_map(|line| line.split('#').skip(1));
        comments.map(|it| it.trim_start().to_lowercase()).any(|it| it.starts_with("harmless"))
    }
}

fn span(place: &Place) -> (usize, usize) {
    (place.range().start, place.range().end)
}

/// The map of a key's own settings. What is a part, a brain or a query is visited as one instead.
fn own_map(schema: &Schema) -> Option<Map> {
    let is_visited = |map: &Map| {
        [*BRAIN, *STATE, *TASK, *TRANSITION, *QUERY]
            .iter()
            .any(|it| it.schema_name == map.schema_name)
    };
    match schema {
        Schema::Map(map) => Some(*map).filter(|map| !is_visited(map)),
        Schema::List(item) | Schema::Named(item) => own_map(item),
        Schema::Either(each) => each.iter().find_map(own_map),
        Schema::Alias(_, meaning) => own_map(&meaning()),
        _ => None,
    }
}

struct Finder<'p> {
    parts: BTreeMap<(usize, usize), &'p Part>,
    found: Vec<Mutant>,
}

impl<'p> Finder<'p> {
    fn kind(&self, node: &Node) -> Option<&'p PartKind> {
        self.parts.get(&span(node.place())).map(|part| &part.kind)
    }

    fn add(&mut self, at: &Node, change: impl Into<String>, edit: Edit) {
        self.found.push(Mutant { place: at.place().clone(), change: change.into(), edit });
    }

    /// `params` are those of the nearest brain round the node.
    fn visit(&mut self, node: &Node, params: Option<&Node>) {
        let is_brain =
            self.kind(node).is_none() && ["do", "states"].iter().any(|key| node.get(key).is_some());
        let is_query = self.kind(node).is_none() && node.get(QUERY.generate.name).is_some();
        let params = node.get("params").filter(|_| is_brain || is_query).or(params);
        match self.kind(node) {
            Some(PartKind::Transition { .. }) => {
                self.add(node, "this transition is dropped", Edit::Remove(node.place().range()));
                self.settings(node, &TRANSITION, params);
            }
            Some(PartKind::Task { .. }) => self.settings(node, &TASK, params),
            _ if is_query => self.settings(node, &QUERY, params),
            _ if is_brain => self.settings(node, &BRAIN, params),
            _ => {}
        }
        match node.kind() {
            NodeKind::List(items) => {
                items.windows(2).for_each(|pair| self.swap_transitions(&pair[0], &pair[1]));
                items.iter().for_each(|item| self.visit(item, params));
            }
            NodeKind::Map(entries) => {
                for entry in entries {
                    if let Some(PartKind::State { .. }) = self.kind(&entry.key) {
                        self.settings(&entry.value, &STATE, params);
                    }
                    self.visit(&entry.value, params);
                }
            }
            _ => {}
        }
    }

    /// Where two can't match in one state, or lead to the same, their order can't matter.
    fn swap_transitions(&mut self, first: &Node, second: &Node) {
        use PartKind::Transition;
        if let (Some(Transition { from, to, .. }), Some(Transition { from: also, to: other, .. })) =
            (self.kind(first), self.kind(second))
            && to != other
            && (from.is_empty() || also.is_empty() || from.iter().any(|state| also.contains(state)))
        {
            let change = "this transition is swapped with the next";
            self.add(first, change, Edit::Swap(first.place().range()));
        }
    }

    fn settings(&mut self, node: &Node, map: &Map, params: Option<&Node>) {
        let keys = map.keys();
        for MapEntry { key, value, .. } in node.entries().unwrap_or_default() {
            let Some(declared) = keys.iter().find(|it| key.is(it.name)) else { continue };
            let items = value.items().unwrap_or(std::slice::from_ref(value));
            let drop = Edit::Remove(key.place().range());
            let schema = (declared.schema)();
            match (declared.mutation, &schema) {
                (Some(Mutation::Double), _) | (_, Schema::BuiltIn("time")) => {
                    self.double(value, params)
                }
                (Some(Mutation::DoubleLast), _) => {
                    items.last().into_iter().for_each(|high| self.double(high, params))
                }
                (Some(Mutation::DropFlag), _) if value.to_flag() == Some(true) => {
                    self.add(key, format!("`{}` is dropped", declared.name), drop);
                }
                (Some(Mutation::Drop), _) => {
                    self.add(key, format!("`{}` is dropped", declared.name), drop)
                }
                (Some(Mutation::DropEach), _) => {
                    for MapEntry { key, .. } in value.entries().unwrap_or_default() {
                        self.add(
                            key,
                            format!("`{}` no longer has `{key}`", declared.name),
                            Edit::Remove(key.place().range()),
                        );
                    }
                }
                (Some(Mutation::DropEdge), _) => self.add(key, "this edge is dropped", drop),
                (Some(Mutation::DropTests), _) => {
                    items.iter().for_each(|it| {
                        self.add(it, "this test is dropped", Edit::Remove(it.place().range()))
                    });
                }
                (Some(Mutation::SwapTasks), _) => {
                    for pair in items.windows(2) {
                        let change = "this task is swapped with the next";
                        self.add(&pair[0], change, Edit::Swap(pair[0].place().range()));
                    }
                }
                (_, Schema::Alias("condition", _)) => {
                    items.iter().for_each(|it| self.condition(it, params))
                }
                _ => {}
            }
            let Some(map) = own_map(&schema) else { continue };
            let values = match schema {
                Schema::Named(_) => {
                    value.entries().unwrap_or_default().iter().map(|it| &it.value).collect()
                }
                _ => vec![value],
            };
            let inner =
                values.into_iter().flat_map(|it| it.items().unwrap_or(std::slice::from_ref(it)));
            inner.for_each(|inner| self.settings(inner, &map, params));
        }
    }

    fn condition(&mut self, node: &Node, params: Option<&Node>) {
        let Some(text) = node.text() else { return };
        let replace = |text| Edit::Replace(node.place().range(), text);
        self.add(node, "this condition is negated", replace(format!("not ({text})")));
        for word in text.split(|c: char| c.is_whitespace() || "()<>=!~*/+,".contains(c)) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            if let Some(default) = default_of(word, params) {
                self.double(default, None);
            } else if let Some(twice) = doubled(word) {
                let end = start + word.len();
                self.found.push(Mutant {
                    place: node.place_of(start..end),
                    change: format!("{word} becomes {twice} in this condition"),
                    edit: replace([&text[..start], &twice, &text[end..]].concat()),
                });
            }
        }
    }

    /// A parameter is changed where it gets its default.
    fn double(&mut self, node: &Node, params: Option<&Node>) {
        let node = node.text().and_then(|text| default_of(text, params)).unwrap_or(node);
        if let Some((text, twice)) = node.text().and_then(|text| Some((text, doubled(text)?))) {
            self.add(
                node,
                format!("{text} becomes {twice}"),
                Edit::Replace(node.place().range(), twice),
            );
        }
    }
}

fn default_of<'n>(word: &str, params: Option<&'n Node>) -> Option<&'n Node> {
    let name = word.strip_prefix('$')?;
    params?.entries()?.iter().find(|entry| entry.name() == name).map(|entry| &entry.value)
}

/// Twice a number or a time, in the same unit; or one, for zero.
fn doubled(text: &str) -> Option<String> {
    text.trim_start_matches('-').parse::<Time>().ok()?;
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    let value: f64 = number.parse().ok()?;
    Some(format!("{}{}", if value == 0.0 { 1.0 } else { 2.0 * value }, &text[number.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_and_times_are_doubled() {
        for (text, twice) in
            [("1.5s", "3s"), ("90 ticks", "180 ticks"), ("0", "1"), ("-0.25", "-0.5")]
        {
            assert_eq!(doubled(text).as_deref(), Some(twice));
        }
        for text in ["", "forever", "inf", "p[0]", "guard2", "home.distance", "-"] {
            assert_eq!(doubled(text), None, "{text}");
        }
    }
}
