//! Edits YAML text as a person would: only the edit's own span changes.

mod block;
mod flow;
mod meaning;
mod outline;
mod plan;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod written;

use serde::{Deserialize, Serialize};

use self::meaning::Meaning;
pub(crate) use self::outline::{Outline, outline};
use self::text::Text;

/// One step of a path from the top of the document.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq)]
#[serde(untagged)]
pub(crate) enum Step {
    Index(usize),
    Key(String),
}

/// A new value.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Written {
    /// One scalar with exactly this content, in quotes only if it needs them.
    Text(String),
    /// One line of flow YAML, put in as typed.
    Yaml(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(crate) enum Edit {
    /// Replaces a value, or adds its key and any missing parents. Null counts as an empty map.
    Set { path: Vec<Step>, value: Written },
    /// Adds to a list, by default at its end. A value that is not a list becomes an item of one.
    Insert { path: Vec<Step>, index: Option<usize>, value: Written },
    /// Takes out an entry or an item. The last one leaves `{}` or `[]`.
    Remove { path: Vec<Step> },
    /// Changes a key to one that is not taken.
    Rename { path: Vec<Step>, to: String },
    /// Gives an entry or an item the index `to` among its siblings.
    Move { path: Vec<Step>, to: usize },
}

impl Edit {
    fn path(&self) -> &[Step] {
        let (Self::Set { path, .. }
        | Self::Insert { path, .. }
        | Self::Remove { path }
        | Self::Rename { path, .. }
        | Self::Move { path, .. }) = self;
        path
    }
}

/// The edited text, which is known to read back as meant, or a sentence that says why not.
pub(crate) fn apply(text: &str, edit: &Edit) -> Result<String, String> {
    let (bom, text) = Text::after_bom(text);
    let document = tree::parse(text)?;
    let edited = text.spliced(plan::splices(text, &document, edit)?);
    let read = tree::parse(Text(&edited)).map(|it| Meaning::of(&it.root));
    match (read, Meaning::of(&document.root).edited(edit)) {
        (Ok(read), Some(meant)) if read == meant => Ok(format!("{bom}{edited}")),
        _ => Err("This edit would not read back as meant, so make it in the text.".to_owned()),
    }
}
