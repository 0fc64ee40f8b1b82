use super::*;

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "angle",
    read: |probe| {
        let eye = probe.scene.pose.position();
        let ahead = eye.heading_to(probe.to.point).unwrap_or_else(|| probe.scene.heading());
        let way = eye.heading_to(probe.point);
        Poll::Ready(Some(way.map_or(0.0, |way| rounded(ahead.turn_to(way).abs()))))
    },
    ..PLAIN
};

impl Test {
    /// Degrees, from 0 to 180 and as seen from above, that the point lies off the agent's facing;
    /// or, if its anchor is not the agent, off the agent's line to that.
    pub fn angle() -> Self {
        TEST.with(None)
    }
}
