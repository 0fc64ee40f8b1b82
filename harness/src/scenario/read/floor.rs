//! The floor's size, and whether routes can be planned on it.

use stakeout_ai::geometry::{Bounds, Tiles};
use stakeout_ai::navigation::{CornerNavigator, GridSettings};
use stakeout_ai::yaml::{Fields, Node, Reader, grouped};
use stakeout_ai::{Error, Vec3};

use super::{SCENARIO, Sources, passages};
use crate::scenario::{Navigation, Scenario, Search, World};
use crate::text::Metres;

/// Metres of floor round all that a file places, when it gives no size.
const MARGIN: f32 = 10.0;

/// What is left to settle about the floor once everything stands on it.
pub(super) struct Floor {
    /// The floor, if a size or a map sets it.
    pub(super) fixed: Option<Bounds>,
    /// What to point at when the floor is too much for its navigator.
    pub(super) node: Node,
}

impl Floor {
    /// Sets the floor, and checks that routes can be planned on it if any are needed.
    pub(super) fn finish(
        self,
        reader: &mut Reader<'_>,
        sources: &dyn Sources,
        file: &Fields,
        scenario: &mut Scenario,
    ) {
        scenario.world.floor = self.fixed.unwrap_or_else(|| {
            let mut extent = scenario.extent();
            for node in
                [SCENARIO.actors, SCENARIO.types].into_iter().filter_map(|key| file.get(key))
            {
                // A brain's own parameters are not in scope here, and its reader has told what is wrong.
                reader.partly(|reader| add_goals(reader, node, false, &mut extent));
            }
            let Bounds { min, max } = extent.grown(MARGIN);
            Bounds::new(
                Vec3::xz(min.x.floor(), min.z.floor()),
                Vec3::xz(max.x.ceil(), max.z.ceil()),
            )
        });
        if reader.is_partial() {
            return;
        }
        passages::check_calls(reader, sources, file, scenario);
        let world = &scenario.world;
        let Navigation { kind, cell, .. } = world.navigation;
        if !scenario.needs_routes {
            return;
        }
        if kind == Search::Mesh {
            if let Some(Err(error)) =
                (reader.errors() == 0).then(|| world.mesh_navigator(world.level()))
            {
                self.refuse_mesh(reader, file, world, error);
            }
        } else if kind == Search::Corners {
            if let Err(error) = CornerNavigator::check(&world.level()) {
                let message = format!("corner search can't hold this world: {error}");
                reader.error(&self.node, message).fix("use `kind: grid`".to_owned());
            }
        } else if GridSettings::default().with_cell(cell).size(world.floor).is_err() {
            let [columns, rows] =
                world.floor.size().map(|side| (side / f64::from(cell)).round().max(1.0));
            let [columns, rows, cells] =
                [columns, rows, columns * rows].map(|count| grouped(count as u128));
            let limit = grouped(Tiles::MAX);
            reader
                .error(
                    &self.node,
                    format!(
                        "the grid is {columns} by {rows}, or {cells} cells; the limit is {limit}"
                    ),
                )
                .fix("raise `world.navigation.cell`, or make the floor smaller".to_owned());
        }
    }
}

impl Floor {
    /// Says why there is no mesh, and what is likely to be wrong.
    fn refuse_mesh(&self, reader: &mut Reader<'_>, file: &Fields, world: &World, error: Error) {
        let written = file.get(SCENARIO.world);
        let ([width, depth], [low, high]) =
            (world.floor.size(), world.heights().unwrap_or_default());
        let size = format!(
            "{} by {} m, and {} m high",
            Metres(width),
            Metres(depth),
            Metres((high - low).into())
        );
        let is_file = written.is_some_and(|it| it.get("mesh").is_some());
        let help = match error {
            Error::Unknown { name, .. } => {
                let at = written
                    .and_then(|it| it.get("links")?.get(name.as_str()))
                    .unwrap_or(&self.node);
                reader.error(
                    at,
                    format!("an end of the link `{name}` has no ground that a body can stand on"),
                );
                return;
            }
            Error::Full { what, .. } if what.contains("turns") => {
                "use `kind: grid`, or have fewer doors and patches of terrain"
            }
            Error::Full { .. } if is_file => {
                "if that is too large, set the mesh's `scale`; or else raise `navigation.cell`"
            }
            Error::Full { .. } => "raise `navigation.cell`, or make the level smaller",
            _ if is_file && f64::from(high - low) > width.min(depth) => {
                "if it lies on its side, set the mesh's `up` to the other of `y` and `z`; if it is too small, set its `scale`"
            }
            _ if is_file => {
                "if that is too small, set the mesh's `scale`; or else lower `navigation.clearance` or `height`"
            }
            _ => "make its floors larger, or lower `navigation.clearance` or `height`",
        };
        reader
            .error(&self.node, format!("no route can be planned here: {error}"))
            .fix(format!("the level is {size}; {help}"));
    }
}

/// Grows `extent` round each point to which a brain written in the node sends its agent.
/// `is_goal` says whether the node is part of such a task.
fn add_goals(reader: &mut Reader<'_>, node: &Node, is_goal: bool, extent: &mut Bounds) {
    let node = if is_goal { reader.resolve(node) } else { node.clone() };
    for entry in node.entries().unwrap_or_default() {
        // An actor or a state may be called `chase` too, so only a task's own keys go on.
        let sends = ["move_to", "chase", "follow"].iter().any(|task| entry.key.is(task))
            || (is_goal && (entry.key.is("to") || entry.key.is("points")));
        add_goals(reader, &entry.value, sends, extent);
    }
    let items = node.items().unwrap_or_default();
    let is_number = |item: &Node| reader.resolve(item).to_number().is_some();
    if !(is_goal && matches!(items.len(), 2 | 3) && items.iter().all(is_number)) {
        items.iter().for_each(|item| add_goals(reader, item, is_goal, extent));
    } else if let Some(point) = reader.point(&node) {
        *extent = extent.union(Bounds::new(point, point));
    }
}
