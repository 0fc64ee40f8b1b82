//! Walls from fixed colliders.

use std::ops::Range;

use rapier3d::prelude::{Collider, ColliderHandle, ColliderSet, Pose, RigidBodySet, Shape};
use stakeout_ai::Error;
use stakeout_ai::geometry::{Bounds, Wall, Walls};
use stakeout_ai::navigation::Level;

use crate::Scene;
use crate::footprint::Slab;
use crate::heights::standing;

impl Scene {
    /// The level that the fixed colliders make of a floor, for a `GridNavigator` or a
    /// `CornerNavigator`. Its walls can also answer rays with no physics.
    ///
    /// A wall is the outline, seen from above, of the part of a collider that lies between two
    /// `heights`. With `0.3..2.0` the ground and a kerb are walked over, and a lintel is walked
    /// under. Each part of a mesh or a compound is as high as it is, with all that rests on it.
    ///
    /// Sensors and actors' bodies are left out. A disabled collider is an open wall, so a
    /// door is one that the game disables as it calls `Runtime::set_wall_open` with
    /// [`wall_of`](crate::wall_of) it.
    pub fn bake(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        floor: Bounds,
        heights: Range<f32>,
    ) -> Result<Level, Error> {
        if !(heights.start.is_finite() && heights.end.is_finite() && heights.start < heights.end) {
            return Err(Error::Invalid { what: "the heights", must_be: "finite, the lower first" });
        }
        let slab = Slab { floor, heights };
        let wall = |_, shape: &dyn Shape, pose: &Pose| {
            Ok(Wall::of_parts(standing(slab.pieces(shape, pose)?)?))
        };
        Ok(Level::new(floor, &self.walls(bodies, colliders, wall)?))
    }

    /// What `wall` makes of each fixed collider, as it stands.
    pub(crate) fn walls(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        wall: impl Fn(ColliderHandle, &dyn Shape, &Pose) -> Result<Wall, Error>,
    ) -> Result<Walls, Error> {
        let mut walls = Vec::new();
        for (handle, collider) in colliders.iter() {
            let parent = collider.parent().and_then(|parent| bodies.get(parent));
            let is_fixed = parent.is_none_or(|body| body.is_fixed());
            if !is_fixed || collider.is_sensor() || self.owner(collider).is_some() {
                continue;
            }
            // A body that has been moved takes its colliders along only at the next step.
            let pose = match (parent, collider.position_wrt_parent()) {
                (Some(body), Some(offset)) => *body.position() * *offset,
                _ => *collider.position(),
            };
            let mut wall = self.dressed(wall(handle, collider.shape(), &pose)?, collider);
            wall.open = !collider.is_enabled() || parent.is_some_and(|body| !body.is_enabled());
            // Walls with no shape fill the gaps, so that each has the number of its collider.
            let index = handle.into_raw_parts().0 as usize;
            walls.resize(walls.len().max(index + 1), Wall::of_shapes([]));
            walls[index] = wall;
        }
        Walls::new(walls)
    }

    fn dressed(&self, wall: Wall, collider: &Collider) -> Wall {
        self.tags(collider).fold(wall.with_blocks(self.channels(collider)), Wall::with_tag)
    }
}
