use super::*;

pub(super) const TEST: BuiltIn = BuiltIn {
    name: "path_cost",
    needs_routes: true,
    cost: Cost::Search,
    read: |probe| {
        let cost =
            probe.ground.poll_cost(probe.scene.agent, probe.to.point, probe.point, probe.meter);
        cost.map(|cost| cost.map(rounded))
    },
    ..PLAIN
};

impl Test {
    /// The cost of the cheapest route from its anchor to the point. It costs a search's steps.
    pub fn path_cost() -> Self {
        TEST.with(None)
    }
}
