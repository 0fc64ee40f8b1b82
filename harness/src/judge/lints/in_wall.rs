use stakeout_ai::Vec3;
use stakeout_ai::geometry::Channel;

use super::plan::{Block, spot};
use super::*;
use crate::text::Point;

pub(super) const LINT: Lint =
    (key!(in_wall = NOTHING, "A steered actor enters a wall."), || Box::<InWall>::default());

/// Metres that rounding may put a body inside its radius.
const GRAZE: f64 = 0.002;

/// Metres by which a game's physics may let a centre sink into a wall.
const SINK: f64 = 0.01;
/// Metres. A game's longer step may have gone round a corner, or be a teleport.
const STRIDE: f64 = 1.0;

/// Metres that a body may go before the walls round it are looked for again.
const LEEWAY: f32 = 0.5;

/// Where each body lately was, and whether it had that much room on every side.
#[derive(Clone, Default)]
struct InWall(Lives<Option<(Vec3, bool)>>);

impl Detector for InWall {
    fn cue(&self) -> Stir {
        Stir::Motion
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        view.suspects().find_map(|body| {
            let (from, to) = body.sweep.filter(|(from, to)| from != to)?;
            let radius = view.scenario.actors[body.id.slot()].kind.radius;
            let lately = self.0.of(body.id);
            let is_near =
                |at: Vec3| [from, to].iter().all(|it| it.floor_distance(at) < LEEWAY.into());
            lately.take_if(|(at, _)| !is_near(*at));
            let has_room = || view.plan.find([from, from], radius + LEEWAY, |_| true).is_none();
            let (at, has_room) = *lately.get_or_insert_with(|| (from, has_room()));
            (!(has_room && is_near(at))).then_some(())?;
            // A body that was put in or against a wall may leave it, but go no deeper.
            let wall = view.plan.find([from, to], radius, |block| {
                let is_level =
                    [from, to].iter().all(|it| view.frame.walls().is_level_with(block.id, it.y));
                if view.plan.was_open(block.id) || !block.stops(Channel::Movement, &[]) || !is_level
                {
                    return false;
                }
                if view.frame.reports().is_some() {
                    return !view.plan.is_open(block.id) && enters(block, from, to);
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

/// A game's bodies may have any shape, so only the centre counts. It may also climb over a wall.
fn enters(block: &Block<'_>, from: Vec3, to: Vec3) -> bool {
    let is_inside = |point: Vec3| block.depth(spot(point)) > SINK;
    let steps =
        if from.distance(to) <= STRIDE { (from.distance(to) / SINK).ceil() as u32 } else { 1 };
    let along = |step: u32| from + (to - from) * (step as f32 / steps as f32);
    f64::from(to.y) + SINK < block.heights()[1]
        && !is_inside(from)
        && block.touches(spot(from), spot(to))
        && (1..=steps).map(along).any(is_inside)
}
