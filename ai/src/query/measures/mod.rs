//! The built-in tests: what each reads from a point. Each is one file here.

mod angle;
mod clearance;
mod distance;
mod flank;
mod line_of_sight;
mod navigable;
mod path_cost;

use std::task::Poll;

use super::scene::{Ground, Located, Scene};
use super::test::{Cost, Test};
use crate::geometry::Rays;
use crate::{Meter, Vec3};

/// A query's fingerprint holds each test's position here, so a new one goes at the end.
pub(super) const BUILT_IN: &[BuiltIn] = &[
    navigable::TEST,
    distance::TEST,
    line_of_sight::TEST,
    path_cost::TEST,
    angle::TEST,
    clearance::TEST,
    flank::TEST,
];

pub(super) struct BuiltIn {
    pub(super) name: &'static str,
    pub(super) reads_flag: bool,
    pub(super) needs_routes: bool,
    pub(super) cost: Cost,
    /// Its anchor, if it is given none.
    pub(super) to: super::Anchor,
    pub(super) reads_facing: bool,
    /// Whether `to` means anything to it.
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    pub(super) has_anchor: bool,
    /// The key of the one number that it takes, if it takes one.
    #[cfg(feature = "yaml")]
    pub(super) setting: Option<crate::yaml::keys::Key<true, f32>>,
    /// It is pending while the meter can't pay.
    pub(super) read: fn(Probe<'_>) -> Poll<Option<f64>>,
}

const PLAIN: BuiltIn = BuiltIn {
    name: "",
    reads_flag: false,
    needs_routes: false,
    cost: Cost::Cheap,
    to: super::Anchor::Agent,
    reads_facing: false,
    has_anchor: true,
    #[cfg(feature = "yaml")]
    setting: None,
    read: |_| Poll::Ready(None),
};

/// One point, and all that a test may ask about it.
pub(super) struct Probe<'a> {
    pub(super) point: Vec3,
    pub(super) to: Located,
    pub(super) setting: f32,
    pub(super) scene: &'a Scene,
    pub(super) meter: &'a mut Meter,
    pub(super) rays: &'a mut dyn Rays,
    pub(super) ground: &'a mut dyn Ground,
}

/// Readings are rounded to this many parts of a metre or a degree. Without it the rounding of `f32`
/// positions would break ties, such as those between the points of a ring.
const PARTS: f64 = 1e4;

fn rounded(reading: f64) -> f64 {
    libm::floor(reading * PARTS + 0.5) / PARTS
}
