//! What `explore` may vary, and which lints apply.

use std::collections::BTreeMap;

use stakeout_ai::geometry::Shape;
use stakeout_ai::yaml::Node;
use stakeout_ai::{Name, Tick};

/// The keys `vary`, `disturb`, `allow` and `lints`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exploring {
    /// Each names a parameter.
    pub(crate) vary: Vec<(Name, Range)>,
    /// Each with the actors or groups that the file names for it.
    pub(crate) disturb: Vec<(Disturbance, Vec<Name>)>,
    pub(crate) allow: Vec<Allowance>,
    /// The lints that the file names under `lints`.
    pub(crate) named: Vec<&'static str>,
    /// By lint and key, those that the file gives: a count, or a span in ticks.
    pub(crate) thresholds: BTreeMap<(&'static str, &'static str), u64>,
}

/// A lint that does not count: at all, or for some actors, or in a state or a named task.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    pub(crate) lint: &'static str,
    /// Lowest first.
    pub(crate) actors: Option<Vec<usize>>,
    pub(crate) state: Option<Name>,
}

/// The values that a parameter may take.
#[derive(Clone, Debug)]
pub(crate) enum Range {
    /// Points in a region.
    Inside(Shape),
    /// Numbers from the first to the second.
    Between([f64; 2]),
    /// Times from the first to the second.
    Ticks([Tick; 2]),
    /// One or more values, as written.
    OneOf(Vec<Node>),
}

/// A kind of action that `explore` may add at any tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disturbance {
    Player,
    Noise,
    Doors,
    Despawn,
    Teleport,
    Budget,
    Facts,
}

impl Disturbance {
    /// Each, by the word for it in a file.
    pub(crate) const ALL: [(&str, Self); 7] = [
        ("player", Self::Player),
        ("noise", Self::Noise),
        ("doors", Self::Doors),
        ("despawn", Self::Despawn),
        ("teleport", Self::Teleport),
        ("budget", Self::Budget),
        ("facts", Self::Facts),
    ];
}
