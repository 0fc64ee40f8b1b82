use stakeout_ai::geometry::Channel;

use super::plan::spot;
use super::*;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(in_wall = NOTHING, "A steered actor enters a wall."), || Box::new(InWall));

/// Metres that rounding may put a body inside its radius.
const GRAZE: f64 = 0.002;

struct InWall;

impl Detector for InWall {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        view.bodies().find_map(|body| {
            let (from, to) = body.sweep.filter(|(from, to)| from != to)?;
            let radius = view.scenario.actors[body.id.slot()].kind.radius;
            // A body that was put in or against a wall may leave it, but go no deeper.
            let wall = view.plan.find([from, to], radius, |block| {
                if view.plan.was_open(block.id) || !block.stops(Channel::Movement, &[]) {
                    return false;
                }
                let (before, after) = (block.distance(spot(from)), block.distance(spot(to)));
                after < before.min(radius.into()) - GRAZE
                    || (before > GRAZE && radius > 0.0 && block.touches(spot(from), spot(to)))
            })?;
            let (name, wall) = (view.name(body.id), view.scenario.world.describe(wall));
            let finding = Finding::about(body.id, format!("{name} walked into {wall}"));
            Some(finding.noting([format!("it stepped from {} to {}", Point(from), Point(to))]))
        })
    }
}
