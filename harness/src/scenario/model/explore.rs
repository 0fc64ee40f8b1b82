//! What `explore` may vary, and which lints apply.

use stakeout_ai::geometry::Shape;
use stakeout_ai::yaml::Node;
use stakeout_ai::{Name, Tick};

/// The keys `vary`, `disturb`, `allow` and `lints`.
#[derive(Clone, Debug)]
pub(crate) struct Exploring {
    /// Each names a parameter.
    pub(crate) vary: Vec<(Name, Range)>,
    pub(crate) disturb: Vec<Disturbance>,
    pub(crate) allow: Vec<Lint>,
    /// How often an agent may go A, B, A within `flapping_per` ticks.
    pub(crate) flapping_at_most: u32,
    pub(crate) flapping_per: Tick,
    /// How long any work may wait.
    pub(crate) starved_longer_than: Tick,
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

/// A fault that needs no expectation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lint {
    Flapping,
    Stuck,
    Starved,
    XRay,
    Omniscient,
    InWall,
    Detour,
    Unbalanced,
    OverBudget,
    NotFinite,
}

impl Lint {
    /// Each, by the word for it in a file, in the order of the variants.
    pub(crate) const ALL: [(&str, Self); 10] = [
        ("flapping", Self::Flapping),
        ("stuck", Self::Stuck),
        ("starved", Self::Starved),
        ("x_ray", Self::XRay),
        ("omniscient", Self::Omniscient),
        ("in_wall", Self::InWall),
        ("detour", Self::Detour),
        ("unbalanced", Self::Unbalanced),
        ("over_budget", Self::OverBudget),
        ("not_finite", Self::NotFinite),
    ];

    /// The word for it in a file.
    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}
