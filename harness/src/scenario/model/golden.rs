//! What a scenario says of its golden trace.

use stakeout_ai::Time;

/// What a trace's events are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    States,
    Calls,
    Tasks,
    Senses,
    Noises,
    Queries,
    Routes,
    Script,
    Positions,
}

impl Topic {
    pub(crate) const ALL: [(&str, Self); 9] = [
        ("states", Self::States),
        ("calls", Self::Calls),
        ("tasks", Self::Tasks),
        ("senses", Self::Senses),
        ("noises", Self::Noises),
        ("queries", Self::Queries),
        ("routes", Self::Routes),
        ("script", Self::Script),
        ("positions", Self::Positions),
    ];
}

/// The differences that fail it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matters {
    /// With none, all.
    pub(crate) keep: Vec<Topic>,
    /// How far an event may move in time, and in metres.
    pub(crate) time: Option<Time>,
    pub(crate) distance: Option<f64>,
}
