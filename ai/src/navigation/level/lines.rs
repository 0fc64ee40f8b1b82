//! What the navigators say of a straight line that no body need walk.

use super::journal::Moment;
use crate::Vec3;
use crate::geometry::{Bounds, Channel, Shape, WallId};

impl Moment {
    /// Whether a wall that stops bodies, mapped or not, stands between two points. One that holds
    /// either point does not, so a lever in a wall can be reached.
    pub(super) fn separates(&self, from: Vec3, to: Vec3) -> bool {
        if !self.has_unmapped && self.walls.can_sweep(from, to, 0.0) {
            return false;
        }
        let stops_bodies = |wall: WallId| {
            let listed = wall.index().and_then(|index| self.walls.list().get(index));
            !self.walls.is_open(wall)
                && self.walls.is_level_with(wall, from.y)
                && self.walls.is_level_with(wall, to.y)
                && listed.is_none_or(|it| it.blocks.contains(&Channel::Movement))
        };
        let mut is_met = false;
        self.walls.visit_near(Bounds::new(from, to), |wall, shape| {
            is_met = is_met
                || (stops_bodies(wall)
                    && shape.segment_distance(from, to) == 0.0
                    && shape.distance(from) > 0.0
                    && shape.distance(to) > 0.0);
        });
        is_met
    }

    /// A body that is too near to a wall or to the floor's edge may go no nearer.
    pub(super) fn has_room(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let (Bounds { min, max }, keep) = (self.floor, f64::from(radius));
        let inset = |at: Vec3| (at.x - min.x).min(max.x - at.x).min(at.z - min.z).min(max.z - at.z);
        let gap = |at| self.gap(at, keep).unwrap_or(keep);
        inset(to) >= inset(from).min(0.01)
            && (self.walls.can_sweep(from, to, keep)
                || gap(from) < keep && self.walls.can_sweep(from, to, gap(from) - 1e-6))
    }

    /// Metres that no route is shorter than, if it passes within `reach` of a wall.
    pub(super) fn least_through(&self, wall: WallId, from: Vec3, to: Vec3, reach: f32) -> f64 {
        let listed = wall.index().and_then(|index| self.walls.list().get(index));
        let shapes = listed.iter().flat_map(|wall| &wall.shapes).map(Shape::bounds);
        let through = shapes.map(|bounds| {
            let near = bounds.grown(reach);
            from.floor_distance(near.nearest(from)) + to.floor_distance(near.nearest(to))
        });
        through.fold(f64::INFINITY, f64::min).max(from.floor_distance(to))
    }
}
