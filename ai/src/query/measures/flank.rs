use super::*;
use crate::query::Anchor;

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "flank",
    to: Anchor::Target,
    reads_facing: true,
    read: |Probe { point, to, scene, .. }| {
        let facing = to.facing.and_then(|facing| Vec3::ZERO.heading_to(facing));
        let front = facing.or_else(|| to.point.heading_to(scene.pose.position()));
        let ways = front.zip(to.point.heading_to(point));
        Poll::Ready(Some(ways.map_or(0.0, |(front, way)| rounded(front.turn_to(way).abs()))))
    },
    ..PLAIN
};

impl Test {
    /// Degrees that the point lies off its anchor's facing: 0 in front, and 180 behind. The anchor
    /// is the target unless another is given. One that is only a point is taken to face the agent.
    pub fn flank() -> Self {
        TEST.with(None)
    }
}
