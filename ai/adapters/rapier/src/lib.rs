//! Lets Stakeout's agents see, hear and plan routes in a [Rapier](rapier3d) world.
//!
//! A [`Scene`] says which body is which actor, and which colliders block what. From it come the
//! [`rays`](Scene::rays) for each tick, and a level that is [`baked`](Scene::bake) once, or
//! [for a mesh](Scene::bake_storeys) if it has storeys.
//!
//! ```
//! use rapier3d::prelude::*;
//! use stakeout_ai::perception::{Sensor, Sight};
//! use stakeout_ai::{ActorType, Pose, Runtime, Settings, Vec3};
//! use stakeout_rapier::Scene;
//!
//! let mut runtime = Runtime::new(Settings::default());
//! let watcher = ActorType::default().with_sensor(Sensor::sight(20.0, Sight::new(90.0)?));
//! let guard = runtime.spawn("guard", &watcher, Pose::default())?;
//! let thief = runtime.spawn("thief", &ActorType::default(), Pose::new([9.0, 0.0], Vec3::WEST)?)?;
//!
//! let (mut world, mut scene) = (PhysicsWorld::new(), Scene::default());
//! for (actor, x) in [(guard, 0.0), (thief, 9.0)] {
//!     let body = RigidBodyBuilder::kinematic_position_based().translation(Vector::new(x, 1.0, 0.0));
//!     scene.attach(actor, world.insert(body, ColliderBuilder::capsule_y(0.7, 0.3)).0);
//! }
//!
//! world.step();
//! runtime.tick(1, &mut scene.rays(world.query_pipeline()));
//! assert!(runtime.perception().of(guard).is_some_and(|guard| guard.sees(thief)));
//! # Ok::<(), stakeout_ai::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bake;
mod footprint;
mod heights;
mod rays;
mod scene;
mod storeys;

/// The runtime, at the version that this crate uses.
pub use stakeout_ai as ai;

pub use rays::SceneRays;
pub use scene::{Scene, collider_of, wall_of};
