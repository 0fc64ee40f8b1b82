//! What there is to stand on.

use super::Walls;
use crate::geometry::{Channel, Vec3, WallId};

/// Metres. A surface with another this near above it is the underside of something.
const THICKNESS: f32 = 1.0;

impl Walls {
    /// Whether any wall has triangles.
    pub fn has_faces(&self) -> bool {
        self.fixed.meshes.is_some()
    }

    /// The point of a floor, a ramp or a mesh that is over or under `point`, and nearest to the
    /// height `near`. Of two that are as near, the lower.
    pub fn ground(&self, point: Vec3, near: f32) -> Option<Vec3> {
        let mut best: Option<(f32, f32)> = None;
        self.heights_at(point, |height| {
            let found = ((height - near).abs(), height);
            if best.is_none_or(|best| found < best) {
                let mut is_covered = false;
                self.heights_at(point, |it| {
                    is_covered |= it > height + 0.01 && it < height + THICKNESS
                });
                best = if is_covered { best } else { Some(found) };
            }
        });
        best.map(|(_, height)| point.with_y(height))
    }

    /// Visits the height of each triangle that is over or under a point, and can bear a body.
    #[doc(hidden)]
    pub fn heights_at(&self, point: Vec3, mut visit: impl FnMut(f32)) {
        let Some(meshes) = &self.fixed.meshes else { return };
        meshes.any_at(point, |wall| {
            let is_ground = self.blocks(WallId::new(wall), Channel::Movement)
                && self.list()[wall as usize].is_fixed();
            self.faces(wall).filter(|_| is_ground).inspect(|it| it.heights_at(point, &mut visit));
            false
        });
    }

    /// Whether triangles are in the way of a body that goes straight from one point to another.
    /// What is less than `over` metres above its feet is not.
    #[doc(hidden)]
    pub fn has_faces_between(&self, from: Vec3, to: Vec3, over: f32) -> bool {
        let [from, to] = [from, to].map(|end| end.with_y(end.y + over));
        self.any_face(from, to, Channel::Movement, &[], |_, _| true)
    }
}
