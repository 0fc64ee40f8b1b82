//! A brain's parts as a snapshot describes them, so that a patched brain's can be paired with them.

use super::definition::NodeId;
use super::{Brain, PartId, PartKind};
use crate::Name;
use crate::saved::{self, STATE, TRANSITION};

impl Brain {
    pub(crate) fn outline(&self) -> Vec<saved::Part> {
        let describe = |part: &super::Part| saved::Part {
            parent: part.parent.map(|parent| parent.0),
            kind: match part.kind {
                PartKind::Task { kind, .. } => kind,
                PartKind::State { .. } => STATE.into(),
                PartKind::Transition { .. } => TRANSITION.into(),
            },
            name: part.name,
            subject: part.subject.clone(),
            modifiers: part.modifiers.iter().map(|key| Name::new(key)).collect(),
            settings: part.settings,
        };
        self.parts().iter().map(describe).collect()
    }

    /// Each fact that has a `was`, and that old name.
    pub(crate) fn renamed_facts(&self) -> &[(Name, Name)] {
        &self.0.renamed_facts
    }

    /// The task whose node this is.
    pub(super) fn task_at(&self, node: NodeId) -> PartId {
        let own = self.0.nodes[..=node].iter().rev().find_map(|node| node.activity?.part);
        own.expect("a task's own node names its part, and comes just before its modifiers'")
    }
}
