//! What it takes to pass a door or a link.

use serde::Serialize;

use crate::{Name, Time};

/// Who may pass a door or a link, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gate {
    /// Capabilities. A door opens for any one of them, and a link needs them all. With none, anybody passes.
    pub needs: Vec<Name>,
    /// How long passing takes. With no time, a door takes half a second and a link is crossed at
    /// the body's speed.
    pub takes: Option<Time>,
    /// The game's task that opens the door, or carries the body over the link.
    pub call: Option<Name>,
}

impl Gate {
    /// Adds to [`needs`](Self::needs).
    #[must_use]
    pub fn with_need(mut self, capability: impl Into<Name>) -> Self {
        self.needs.push(capability.into());
        self
    }

    /// Sets [`takes`](Self::takes).
    #[must_use]
    pub fn with_time(self, takes: Time) -> Self {
        Self { takes: Some(takes), ..self }
    }

    /// Sets [`call`](Self::call).
    #[must_use]
    pub fn with_call(self, task: impl Into<Name>) -> Self {
        Self { call: Some(task.into()), ..self }
    }
}
