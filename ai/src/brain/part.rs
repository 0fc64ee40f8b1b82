//! The tasks, states and transitions of a brain, described for tools.

use std::ops::Range;

use super::PartId;
use super::definition::NodeId;
use crate::Name;
#[cfg(feature = "yaml")]
use crate::yaml::Place;

/// A task, state or transition, as its author wrote it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// What it is.
    pub kind: PartKind,
    /// The name that its author gave it. A state always has one.
    pub name: Option<Name>,
    /// The task or state that it stands in.
    pub parent: Option<PartId>,
    /// The text of what must hold for it to start or fire.
    pub condition: Option<String>,
    /// Where it stands, if it came from a file.
    #[cfg(feature = "yaml")]
    #[doc(hidden)]
    pub place: Option<Place>,
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    pub(super) origin: super::author::Origin,
    /// The names that it had before.
    pub(super) was: Vec<Name>,
    /// These three as a snapshot describes them.
    #[doc(hidden)]
    pub subject: String,
    pub(super) modifiers: Vec<&'static str>,
    pub(super) settings: u64,
    /// For a task: its own node, and then those of its modifiers, innermost first.
    pub(super) nodes: Range<NodeId>,
}

/// What a [`Part`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PartKind {
    /// A task.
    #[non_exhaustive]
    Task {
        /// Its kind, such as `move_to`.
        kind: Name,
        /// The game task that it calls.
        calls: Option<Name>,
        /// Whether it is an option of a utility set.
        scored: bool,
    },
    /// A state.
    #[non_exhaustive]
    State {
        /// Whether its machine is the brain's top one.
        top: bool,
        /// Where its `done` edge leads.
        done: Option<Name>,
        /// Where its `failed` edge leads.
        failed: Option<Name>,
    },
    /// A transition.
    #[non_exhaustive]
    Transition {
        /// The states that it matches in. With none it matches in all.
        from: Vec<Name>,
        /// The state that it leads to.
        to: Name,
        /// How old the state must be.
        after: Option<crate::Time>,
        /// Whether it fires in the state that it leads to, instead of holding.
        restart: bool,
    },
}

impl Part {
    /// Every word that it goes by: its name, and a task's game task and kind.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        let words = match self.kind {
            PartKind::Task { kind, calls, .. } => [calls, Some(kind)],
            _ => [None, None],
        };
        self.name.into_iter().chain(words.into_iter().flatten())
    }
}
