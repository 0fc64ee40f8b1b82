//! A brain as it is written, in Rust or in YAML, before anything in it has been checked.

mod builder;
mod machine;
mod scored;
mod task;

pub use builder::BrainBuilder;
pub(super) use builder::Fact;
pub use machine::{Machine, State, Transition};
#[cfg(feature = "yaml")]
pub(super) use scored::DEFAULT_INERTIA;
pub(super) use scored::Scoring;
pub use scored::{Targeting, Utility};
pub use task::Task;
pub(super) use task::{Modifiers, TaskKind, WrittenLeaf};

use crate::expression::{Parameters, mentioned};
use crate::{Name, Vec3};

/// Where something was written: an index into a list that the YAML reader keeps. What was built
/// in Rust has none.
pub(super) type Origin = Option<u32>;

/// A name that must turn out to mean something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    pub(super) name: Name,
    pub(super) origin: Origin,
}

impl From<&str> for Reference {
    fn from(name: &str) -> Self {
        Self { name: name.into(), origin: None }
    }
}

/// The text of an expression, with the parameters and places that it mentions.
#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    pub(super) source: String,
    pub(super) parameters: Vec<(String, String)>,
    pub(super) places: Vec<(String, Vec3)>,
    pub(super) origin: Origin,
}

impl Text {
    /// It and the values that it mentions, with no spaces.
    pub(super) fn gist(&self) -> String {
        let parameters = mentioned(&self.source, |name| self.text(name)).into_values().flatten();
        let values = parameters.chain(self.places.iter().map(|(_, point)| spelt(*point)));
        let texts: Vec<_> = [self.source.clone()].into_iter().chain(values).collect();
        texts.join(";").split_whitespace().collect()
    }
}

/// Snapshots know a task by this, so a point with no height reads as one at height 0.
pub(super) fn spelt(Vec3 { x, y, z }: Vec3) -> String {
    format!("[{x},{},{z}]", y + 0.0)
}

/// The keys that are given.
pub(super) fn given<const N: usize>(keys: [(&'static str, bool); N]) -> Vec<&'static str> {
    keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect()
}

impl From<&str> for Text {
    fn from(source: &str) -> Self {
        Self { source: source.to_owned(), ..Self::default() }
    }
}

impl Parameters for Text {
    fn text(&self, name: &str) -> Option<String> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, text)| text.clone())
    }

    fn names(&self) -> Vec<String> {
        self.parameters.iter().map(|(key, _)| key.clone()).collect()
    }
}
