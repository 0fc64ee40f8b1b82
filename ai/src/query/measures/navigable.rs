use super::*;

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "navigable",
    reads_flag: true,
    needs_routes: true,
    has_anchor: false,
    read: |probe| {
        Poll::Ready(Some(probe.ground.is_walkable_for(probe.scene.agent, probe.point).into()))
    },
    ..PLAIN
};

impl Test {
    /// Whether a route could end at the point.
    pub fn navigable() -> Self {
        TEST.with(None)
    }
}
