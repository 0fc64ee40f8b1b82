//! Builds the tree of a recording.

use crate::writer::Yaml;
use crate::{Name, Vec3};

pub(super) fn quoted(text: &str) -> Yaml {
    Yaml::Quoted(text.to_owned())
}

pub(super) fn names(names: &[Name]) -> Yaml {
    list(names.iter().copied())
}

pub(super) fn list(items: impl IntoIterator<Item = impl Into<Yaml>>) -> Yaml {
    Yaml::List(items.into_iter().map(Into::into).collect())
}

pub(super) fn point(Vec3 { x, y, z }: Vec3) -> Yaml {
    if y == 0.0 { list([x, z]) } else { list([x, y, z]) }
}

/// A map or a list with a line for each thing in it, or nothing if it is empty.
pub(super) fn block(tree: impl Into<Yaml>) -> Option<Yaml> {
    Some(Yaml::Block(Box::new(tree.into()))).filter(Yaml::has_children)
}

#[derive(Clone, Default)]
#[must_use]
pub(super) struct Map(Vec<(String, Yaml)>);

impl Map {
    pub(super) fn of(key: impl ToString, value: impl Into<Yaml>) -> Self {
        Self::default().with(key, value)
    }

    pub(super) fn with(mut self, key: impl ToString, value: impl Into<Yaml>) -> Self {
        self.0.push((key.to_string(), value.into()));
        self
    }

    pub(super) fn maybe(self, key: &str, value: Option<impl Into<Yaml>>) -> Self {
        value.into_iter().fold(self, |map, value| map.with(key, value))
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn filled(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }
}

impl<K: ToString, V: Into<Yaml>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        entries.into_iter().fold(Self::default(), |map, (key, value)| map.with(key, value))
    }
}

impl From<Map> for Yaml {
    fn from(map: Map) -> Self {
        Self::Map(map.0)
    }
}
