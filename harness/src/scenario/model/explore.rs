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
    pub(crate) disturb: Vec<Disturbance>,
    pub(crate) allow: Vec<&'static str>,
    /// By lint and key, those that the file gives: a count, or a span in ticks.
    pub(crate) thresholds: BTreeMap<(&'static str, &'static str), u64>,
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
    Noise,
    Doors,
    Despawn,
    Teleport,
    Budget,
    Facts,
}

impl Disturbance {
    /// Each, by the word for it in a file.
    pub(crate) const ALL: [(&str, Self); 6] = [
        ("noise", Self::Noise),
        ("doors", Self::Doors),
        ("despawn", Self::Despawn),
        ("teleport", Self::Teleport),
        ("budget", Self::Budget),
        ("facts", Self::Facts),
    ];
}
