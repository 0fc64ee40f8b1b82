//! Maps and lists: those with fixed keys, and those whose keys are a user's names.

use super::keys::{Declaration, KeyName};
use super::{MapEntry, Node, NodeKind, Place, Reader, closest, listed, quoted, same_word, suggest};
use crate::Name;

/// A map whose keys are fixed, checked against them. Its values have their parameters filled in.
#[derive(Clone, Debug)]
pub struct Fields {
    place: Place,
    what: &'static str,
    /// Each value is labelled with its key as the reader spells it.
    entries: Vec<MapEntry>,
    /// The keys that were reported. One that is missing has most likely been reported as one of them.
    unknown: Vec<Node>,
}

impl Reader<'_> {
    /// As [`Map::fields`](super::keys::Map::fields), where the keys are known only as a file is read.
    pub fn declared(
        &mut self,
        node: &Node,
        what: &'static str,
        keys: &[Declaration],
    ) -> Option<Fields> {
        self.fields(node, what, &keys.iter().map(|key| key.name).collect::<Vec<_>>())
    }

    /// A map with no keys but these, in any spelling. `what` names it, as in "a wall". No value at
    /// all is an empty map.
    pub fn fields(
        &mut self,
        node: &Node,
        what: &'static str,
        keys: &[&'static str],
    ) -> Option<Fields> {
        let node = self.resolve(node);
        let written = self.as_map(&node)?;
        let entries = Vec::with_capacity(written.len());
        let mut fields = Fields { place: node.place().clone(), what, entries, unknown: Vec::new() };
        for entry in written {
            let Some(key) = keys.iter().find(|key| same_word(entry.name(), key)) else {
                self.unknown_key(entry, what, keys);
                if self.has_enough_errors() {
                    return None;
                }
                fields.unknown.push(entry.key.clone());
                continue;
            };
            match fields.entries.iter().position(|kept| kept.value.label() == *key) {
                Some(_) if entry.merged => continue,
                Some(index) if fields.entries[index].merged => _ = fields.entries.remove(index),
                Some(index) => {
                    self.repeated(&entry.key, &fields.entries[index].key);
                    continue;
                }
                None => {}
            }
            let value = self.resolve(&entry.value).labelled(key);
            fields.entries.push(MapEntry { key: entry.key.clone(), value, merged: entry.merged });
        }
        Some(fields)
    }

    fn unknown_key(&mut self, entry: &MapEntry, what: &str, keys: &[&str]) {
        let help = match entry.name().split_once(':') {
            Some((key, value)) => Some(format!("put a space after the colon: `{key}: {value}`")),
            None if entry.value.is_null() && entry.name().contains(' ') => {
                Some("inside `{…}` a comma ends a value, so quote text that has one".into())
            }
            None => suggest(entry.name(), keys.iter().copied()),
        };
        self.error(&entry.key, format!("{what} has no key {}", quoted(entry.name()))).fix(help);
    }

    fn as_map<'n>(&mut self, node: &'n Node) -> Option<&'n [MapEntry]> {
        match node.kind() {
            NodeKind::Map(entries) => Some(entries),
            _ if node.is_null() => Some(&[]),
            _ => self.expected(node, "a map of keys and values"),
        }
    }

    /// The entries of a map with any keys, as written: no parameter among the values is filled in.
    pub fn entries(&mut self, node: &Node) -> Option<Vec<MapEntry>> {
        let node = self.resolve(node);
        self.as_map(&node).map(<[MapEntry]>::to_vec)
    }

    /// The entries of a map from names to values, in order, less any whose key is no name.
    pub fn named(&mut self, node: &Node) -> Vec<(Name, MapEntry)> {
        let entries = self.entries(node).unwrap_or_default().into_iter();
        entries
            .filter_map(|entry| {
                let name = self.name(&entry.key)?;
                Some((
                    name,
                    MapEntry { value: self.resolve(&entry.value).labelled(name.as_str()), ..entry },
                ))
            })
            .collect()
    }

    /// The items of a list, or the single item that stands for one. No value at all is no items.
    pub fn list(&mut self, node: &Node) -> Vec<Node> {
        let node = self.resolve(node);
        match node.kind() {
            NodeKind::List(items) => {
                items.iter().map(|item| self.resolve(item).labelled(node.label())).collect()
            }
            _ if node.is_null() => Vec::new(),
            _ => vec![node],
        }
    }

    /// Reads every item of a [`list`](Self::list), and gives them if all are good.
    pub fn each<T>(
        &mut self,
        node: &Node,
        mut read: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items: Vec<_> = self.list(node).iter().map(|item| read(self, item)).collect();
        items.into_iter().collect()
    }
}

impl Fields {
    /// The value of a key, if it is given.
    pub fn get(&self, key: impl KeyName) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The key as it was written, to point at.
    pub fn key(&self, key: impl KeyName) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.key)
    }

    fn entry(&self, key: impl KeyName) -> Option<&MapEntry> {
        self.entries.iter().find(|entry| entry.value.label() == key.key_name())
    }

    /// Gives another value to a key that is given, or with `None` takes it out.
    pub fn replace(&mut self, key: impl KeyName, value: Option<Node>) {
        let Some((index, (key, _))) =
            self.iter().enumerate().find(|(_, it)| it.0 == key.key_name())
        else {
            return;
        };
        match value {
            Some(value) => self.entries[index].value = value.labelled(key),
            None => _ = self.entries.remove(index),
        }
    }

    /// Whether an unknown key has been reported that is likely a slip for this one.
    pub fn may_have(&self, key: impl KeyName) -> bool {
        self.unknown.iter().any(|typed| closest(&typed.to_string(), [key.key_name()]).is_some())
    }

    /// Whether a key is given.
    pub fn has(&self, key: impl KeyName) -> bool {
        self.entry(key).is_some()
    }

    /// Each key that is given and its value, in the order written.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Node)> {
        self.entries.iter().map(|entry| (entry.value.label(), &entry.value))
    }

    /// Reads a key that may be left out: `fields.read(r, "fov", Reader::number).unwrap_or(110.0)`.
    pub fn read<'f, T>(
        &self,
        reader: &mut Reader<'f>,
        key: impl KeyName,
        read: impl FnOnce(&mut Reader<'f>, &Node) -> Option<T>,
    ) -> Option<T> {
        read(reader, self.get(key)?)
    }

    /// Reads a key that may be left out into a setting that holds its default.
    pub fn set<'f, T>(
        &self,
        reader: &mut Reader<'f>,
        key: impl KeyName,
        read: impl FnOnce(&mut Reader<'f>, &Node) -> Option<T>,
        setting: &mut T,
    ) {
        if let Some(value) = self.read(reader, key, read) {
            *setting = value;
        }
    }

    /// Reads a key that must be given.
    pub fn require<'s, 'f, T>(
        &'s self,
        reader: &mut Reader<'f>,
        key: impl KeyName,
        read: impl FnOnce(&mut Reader<'f>, &'s Node) -> Option<T>,
    ) -> Option<T> {
        match self.iter().find(|(name, _)| *name == key.key_name()) {
            Some((_, node)) => read(reader, node),
            None => self.missing(reader, &quoted(key.key_name())),
        }
    }

    /// The one of these keys that is given, and its value. None, or several, is an error.
    pub fn one_of(
        &self,
        reader: &mut Reader<'_>,
        keys: &[impl KeyName],
    ) -> Option<(&'static str, &Node)> {
        let keys = || keys.iter().map(KeyName::key_name);
        let mut given = self.iter().filter(|(name, _)| keys().any(|key| key == *name));
        match (given.next(), given.next()) {
            (Some(only), None) => Some(only),
            (Some((first, _)), Some((second, _))) => {
                let message = format!("{} can't have both `{first}` and `{second}`", self.what);
                reader.fail(self.key(second)?, message)
            }
            (None, _) => self.missing(reader, &format!("one of {}", listed(keys(), "or"))),
        }
    }

    /// The one of these words that is given, and its value. None, or several, is an error.
    pub fn word<'w, W: KeyName>(
        &self,
        reader: &mut Reader<'_>,
        words: &'w [W],
    ) -> Option<(&'w W, &Node)> {
        let (name, node) = self.one_of(reader, words)?;
        Some((words.iter().find(|word| word.key_name() == name)?, node))
    }

    /// Reports each of these keys that is given, with why it has no place: "needs `every`".
    pub fn refuse(&self, reader: &mut Reader<'_>, keys: &[impl KeyName], why: &str) {
        let is_refused =
            |entry: &&MapEntry| keys.iter().any(|it| it.key_name() == entry.value.label());
        for entry in self.entries.iter().filter(is_refused) {
            reader.error(&entry.key, format!("`{}` {why}", entry.value.label()));
        }
    }

    /// Reports that the map needs these keys, which are quoted already.
    pub fn missing<T>(&self, reader: &mut Reader<'_>, keys: &str) -> Option<T> {
        if self.unknown.is_empty() && !reader.partial {
            reader.error(self, format!("{} needs {keys}", self.what));
        }
        None
    }
}

impl AsRef<Place> for Fields {
    fn as_ref(&self) -> &Place {
        &self.place
    }
}
