use super::*;

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "distance",
    read: |probe| Poll::Ready(Some(rounded(probe.point.distance(probe.to.point)))),
    ..PLAIN
};

impl Test {
    /// Metres in a straight line to its anchor.
    pub fn distance() -> Self {
        TEST.with(None)
    }
}
