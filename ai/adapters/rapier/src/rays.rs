//! The runtime's rays, cast in the physics world.

use rapier3d::prelude::{self as rapier, Collider, QueryFilter, QueryPipeline, Vector};
use stakeout_ai::geometry::{Hit, Ray, Rays};
use stakeout_ai::{Host, Vec3};

use crate::{Scene, wall_of};

/// Answers rays for one tick. It is a [`Host`] for a game that answers its tasks between ticks.
#[derive(Clone, Copy)]
pub struct SceneRays<'a> {
    scene: &'a Scene,
    world: QueryPipeline<'a>,
}

impl Scene {
    /// Rays against the world, within any filter that the pipeline has. They allocate nothing.
    ///
    /// Colliders are where Rapier last put them, so step the world first. After adding or moving
    /// one with no step, call `PhysicsWorld::detect_collisions`.
    pub fn rays<'a>(&'a self, world: QueryPipeline<'a>) -> SceneRays<'a> {
        SceneRays { scene: self, world }
    }

    fn stops(&self, ray: &Ray<'_>, collider: &Collider, world: &QueryPipeline<'_>) -> bool {
        match self.owner(collider) {
            _ if collider.is_sensor() || !collider.is_enabled() => false,
            owner @ Some(_) if owner == ray.observer => false,
            owner @ Some(_) if owner == ray.target => ends_at_body_of(ray, collider, world),
            Some(_) if !self.actors_block => false,
            _ => {
                self.channels(collider).any(|channel| channel == ray.channel)
                    && !self.tags(collider).any(|tag| ray.ignore.contains(&tag))
            }
        }
    }
}

/// Whether the ray ends where the collider's body stands, at any height. A thrower's body says
/// nothing of the way on to the stone.
fn ends_at_body_of(ray: &Ray<'_>, collider: &Collider, world: &QueryPipeline<'_>) -> bool {
    let body = collider.parent().and_then(|body| world.bodies.get(body));
    let parts = body.into_iter().flat_map(|body| body.colliders());
    let mut solid =
        parts.filter_map(|part| world.colliders.get(*part)).filter(|it| !it.is_sensor());
    solid.any(|part| {
        let room = part.compute_aabb();
        room.contains_local_point(Vector::new(ray.to.x, room.center().y, ray.to.z))
    })
}

impl Rays for SceneRays<'_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        let Self { scene, world } = *self;
        let stops = |handle, collider: &Collider| {
            scene.stops(ray, collider, &world) && world.filter.test(world.bodies, handle, collider)
        };
        let [from, way] =
            [ray.from, ray.from.direction_to(ray.to)?].map(|it| Vector::from_array(it.into()));
        let (line, length) = (rapier::Ray::new(from, way), ray.from.distance(ray.to) as f32);
        let filtered = QueryPipeline { filter: QueryFilter::new().predicate(&stops), ..world };
        let (handle, distance) = filtered.cast_ray(&line, length, true)?;
        let is_target = ray.target.is_some() && scene.owner(&world.colliders[handle]) == ray.target;
        let at = Vec3::from(line.point_at(distance).to_array());
        (!is_target).then_some(Hit::new(wall_of(handle), at))
    }
}

impl Host for SceneRays<'_> {}

impl std::fmt::Debug for SceneRays<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneRays").field("scene", self.scene).finish_non_exhaustive()
    }
}
