//! The outline of the file formats, as data.

use std::collections::BTreeMap;

/// Each named type.
pub(super) struct Outline(pub(super) BTreeMap<&'static str, Definition>);

#[derive(Clone)]
pub(super) enum Definition {
    Choices(Vec<Choice>),
    Map(Vec<Key>),
}

#[derive(Clone)]
pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) choices: Vec<Choice>,
    pub(super) text: &'static str,
}

/// One way to write a value. Each but a keyword holds the name of a type.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Keyword(&'static str),
    One(&'static str),
    /// A list, or one item alone.
    List(&'static str),
    /// A list.
    Row(&'static str),
    /// A map whose keys are the user's.
    Named(&'static str),
}

impl Outline {
    pub(super) fn new() -> Self {
        let lines = include_str!("outline.txt").lines();
        let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
        let mut types = BTreeMap::new();
        let mut maps = BTreeMap::new();
        while let Some(line) = lines.next() {
            if let Some((name, kind)) = line.split_once(" = ") {
                types.insert(name, Definition::Choices(choices(kind)));
            } else {
                let keys = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' ')));
                maps.insert(line, keys.map(str::trim).collect());
            }
        }
        types.extend(maps.keys().map(|&name| (name, Definition::Map(keys(name, &maps)))));
        Self(types)
    }
}

fn keys(map: &str, maps: &BTreeMap<&str, Vec<&'static str>>) -> Vec<Key> {
    let of_line = |line: &&'static str| match line.strip_prefix('+') {
        Some(other) => keys(other, maps),
        None => {
            let mut parts = line.splitn(3, "  ");
            let [name, kind, text] = std::array::from_fn(|_| parts.next().unwrap_or_default());
            vec![Key { name, choices: choices(kind), text }]
        }
    };
    maps[map].iter().flat_map(of_line).collect()
}

fn choices(text: &'static str) -> Vec<Choice> {
    let choice = |text: &'static str| match text.split_once('.') {
        Some(("list", item)) => Choice::List(item),
        Some(("row", item)) => Choice::Row(item),
        Some((_, value)) => Choice::Named(value),
        None if text.starts_with('\'') => Choice::Keyword(text.trim_matches('\'')),
        None => Choice::One(text),
    };
    text.split('|').map(choice).collect()
}
