//! Reads back what was written as YAML.

use std::path::Path;

pub(super) use stakeout_ai::writer::Yaml;
use stakeout_ai::yaml::{NoFiles, Node, Reader};

/// Reads YAML and writes it as findings are written. Gives what was read, in the form of JSON with
/// every scalar a string, and the new text.
pub fn rewrite(text: &[u8]) -> Option<(serde_json::Value, String)> {
    let tree = Yaml::from(&parse(Path::new(""), text)?);
    Some((json(&tree), tree.to_string()))
}

pub(super) fn parse(path: &Path, text: impl AsRef<[u8]>) -> Option<Node> {
    Reader::load(path, text, &NoFiles, |_, root| Some(root.clone())).ok()
}

fn json(tree: &Yaml) -> serde_json::Value {
    match tree {
        Yaml::Text(text) => text.as_str().into(),
        Yaml::List(items) => items.iter().map(json).collect(),
        Yaml::Map(entries) => entries.iter().map(|(key, it)| (key.clone(), json(it))).collect(),
        _ => serde_json::Value::Null,
    }
}
