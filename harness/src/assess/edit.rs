//! One small change to a file's tree.

use std::ops::Range;

use serde_json::Value;
use stakeout_ai::yaml::{Node, NodeKind};

/// Each part is named by its bytes in the file, so an alias changes with its anchor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// Gives a value this text.
    Replace(Range<usize>, String),
    /// Takes out an item of a list, or the entry of a map that has this key.
    Remove(Range<usize>),
    /// Swaps an item of a list with the next.
    Swap(Range<usize>),
}

impl Edit {
    /// The text of the changed file. It is JSON, which reads as the YAML did and has no layout to
    /// get wrong.
    pub(super) fn apply(&self, root: &Node) -> String {
        let mut text = String::new();
        self.write(root, &mut text);
        text
    }

    fn write(&self, node: &Node, out: &mut String) {
        let removes = |node: &Node| *self == Self::Remove(node.place().range());
        match (self, node.kind()) {
            (Self::Replace(bytes, text), _) if *bytes == node.place().range() => quote(text, out),
            // A single item may stand for its list.
            _ if removes(node) => out.push_str("[]"),
            (_, NodeKind::List(items)) => {
                let mut items: Vec<_> = items.iter().filter(|item| !removes(item)).collect();
                let swaps = |pair: &[&Node]| *self == Self::Swap(pair[0].place().range());
                if let Some(place) = items.windows(2).position(swaps) {
                    items.swap(place, place + 1);
                }
                joined(items, ['[', ']'], out, |item, out| self.write(item, out));
            }
            (_, NodeKind::Map(entries)) => {
                let kept = entries.iter().filter(|entry| !removes(&entry.key));
                joined(kept, ['{', '}'], out, |entry, out| {
                    quote(entry.name(), out);
                    out.push_str(": ");
                    self.write(&entry.value, out);
                });
            }
            _ => match node.text().filter(|_| !node.is_null()) {
                Some(text) => quote(text, out),
                None => out.push_str("null"),
            },
        }
    }
}

fn quote(text: &str, out: &mut String) {
    out.push_str(&Value::from(text).to_string());
}

fn joined<T>(
    items: impl IntoIterator<Item = T>,
    [open, close]: [char; 2],
    out: &mut String,
    mut write: impl FnMut(T, &mut String),
) {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { ",\n " });
        write(item, out);
    }
    out.push(close);
}
