use super::*;

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "clearance",
    needs_routes: true,
    has_anchor: false,
    read: |probe| Poll::Ready(Some(rounded(probe.ground.clearance(probe.point)))),
    ..PLAIN
};

impl Test {
    /// Metres to the nearest closed wall.
    pub fn clearance() -> Self {
        TEST.with(None)
    }
}
