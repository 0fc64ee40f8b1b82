use super::*;
use crate::Error;
use crate::geometry::Ray;
use crate::query::generator::length;
use crate::query::test::spend_ray;
#[cfg(feature = "yaml")]
use crate::{query::read::EYE, yaml::keys::*};

#[cfg(feature = "yaml")]
keys! { KEYS { eye: f32 = LENGTH, or EYE, "The height of both ends of `line_of_sight` ({})."; } }

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "line_of_sight",
    reads_flag: true,
    cost: Cost::Ray,
    #[cfg(feature = "yaml")]
    setting: Some(KEYS.eye),
    read: |probe| {
        let ray =
            spend_ray([probe.point, probe.to.point], probe.setting, probe.scene.agent, probe.meter);
        ray.map(|ray| Some((!probe.rays.is_blocked(&Ray { target: probe.to.actor, ..ray })).into()))
    },
    ..PLAIN
};

impl Test {
    /// Whether the line to its anchor is clear, with both ends raised by `eye`. It costs a ray.
    pub fn line_of_sight(eye: f32) -> Result<Self, Error> {
        length(eye.into(), "`eye`").map(|_| TEST.with(Some(eye)))
    }
}
