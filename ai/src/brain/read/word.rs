//! A word for a task, and how its value is read.

use super::Reading;
use crate::brain::Task;
use crate::yaml::keys::{Declaration, Keys, Map};
use crate::yaml::{Fields, MapEntry, Node, Reader};

type Read = fn(&mut Reading<'_>, &mut Reader<'_>, &Node) -> Option<Task>;

#[derive(Clone, Copy)]
pub(in crate::brain) struct Word {
    key: Declaration,
    /// For a word that takes no value, its task.
    pub(super) bare: Option<fn() -> Task>,
    read: Read,
}

pub(in crate::brain) const fn word(key: Declaration, read: Read) -> Word {
    Word { key, bare: None, read }
}

impl Word {
    /// A word that may stand alone, as `idle` does.
    pub(in crate::brain) const fn bare(key: Declaration, task: fn() -> Task) -> Self {
        Self { key, bare: Some(task), read: |_, r, node| r.expected(node, "`{}`") }
    }

    /// A bare word must still have a value to stand in a map beside its modifiers.
    pub(super) fn read(
        &self,
        reading: &mut Reading<'_>,
        r: &mut Reader<'_>,
        node: &Node,
    ) -> Option<Task> {
        let is_empty = node.is_null() || node.entries().is_some_and(<[MapEntry]>::is_empty);
        match self.bare {
            Some(task) if is_empty || node.to_flag() == Some(true) => Some(task()),
            _ => (self.read)(reading, r, node),
        }
    }
}

impl AsRef<Declaration> for Word {
    fn as_ref(&self) -> &Declaration {
        &self.key
    }
}

/// The settings of a task. A value that is no map is that of the first key: `move_to: noise`.
pub(in crate::brain) fn settings(r: &mut Reader<'_>, node: &Node, keys: &Map) -> Option<Fields> {
    if node.is_map() || node.is_null() {
        return keys.fields(r, node);
    }
    let entry = MapEntry::new(Node::scalar(node, keys.keys()[0].name), node.clone());
    keys.fields(r, &Node::map(node, [entry]))
}
