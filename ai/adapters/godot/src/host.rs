//! Godot, as a tick sees it: its physics answers rays, and calls are kept to be signalled afterwards.

use std::collections::{BTreeMap, HashMap};

use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use stakeout_ai::brain::{Call, CallId, Reply};
use stakeout_ai::geometry::{Channel, Hit, Ray, Rays, WallId};
use stakeout_ai::{ActorId, Host, Name, Value, Vec3};

use crate::call::StakeoutCall;
use crate::space::Space;

/// The collision layers that block each channel.
#[derive(Clone, Copy)]
pub(crate) struct Masks {
    pub(crate) sight: u32,
    pub(crate) sound: u32,
    pub(crate) movement: u32,
}

pub(crate) enum Physics {
    Flat(Gd<PhysicsDirectSpaceState2D>, Gd<PhysicsRayQueryParameters2D>),
    Solid(Gd<PhysicsDirectSpaceState3D>, Gd<PhysicsRayQueryParameters3D>),
}

impl Physics {
    pub(crate) fn of(world: &Gd<Node>, space: Space) -> Option<Self> {
        let viewport = world.get_viewport()?;
        // An eye that is inside a wall sees nothing.
        Some(if space.is_flat() {
            let mut query = PhysicsRayQueryParameters2D::new_gd();
            query.set_hit_from_inside(true);
            Self::Flat(viewport.find_world_2d()?.get_direct_space_state()?, query)
        } else {
            let mut query = PhysicsRayQueryParameters3D::new_gd();
            query.set_hit_from_inside(true);
            Self::Solid(viewport.find_world_3d()?.get_direct_space_state()?, query)
        })
    }

    fn intersect(
        &mut self,
        space: Space,
        [from, to]: [Vec3; 2],
        mask: u32,
        passed: &Array<Rid>,
    ) -> VarDictionary {
        match self {
            Self::Flat(physics, query) => {
                query.set_from(space.write_2d(from));
                query.set_to(space.write_2d(to));
                query.set_collision_mask(mask);
                query.set_exclude(passed);
                physics.intersect_ray(&*query)
            }
            Self::Solid(physics, query) => {
                query.set_from(space.write_3d(from));
                query.set_to(space.write_3d(to));
                query.set_collision_mask(mask);
                query.set_exclude(passed);
                physics.intersect_ray(&*query)
            }
        }
    }
}

/// What the runtime said of game tasks.
pub(crate) enum Request {
    Start(CallId, Name, Vec<(Name, Value)>),
    Cancel(CallId),
}

pub(crate) struct Game<'a> {
    pub(crate) physics: Physics,
    pub(crate) space: Space,
    pub(crate) masks: Masks,
    /// By body, and by agent.
    pub(crate) actors: &'a HashMap<InstanceId, ActorId>,
    /// The calls that scripts know of.
    pub(crate) calls: &'a BTreeMap<CallId, Gd<StakeoutCall>>,
    pub(crate) requests: Vec<Request>,
}

impl Rays for Game<'_> {
    /// As in a scenario, it passes through actors. The runtime itself allows for those that block sight.
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        let mask = match ray.channel {
            Channel::Sight => self.masks.sight,
            Channel::Sound => self.masks.sound,
            _ => self.masks.movement,
        };
        let mut passed = Array::new();
        loop {
            let hit = self.physics.intersect(self.space, [ray.from, ray.to], mask, &passed);
            let at = self.space.read(&hit.get("position")?).unwrap_or(ray.to);
            let lets_through = |node: Gd<Node>| {
                std::iter::successors(Some(node.clone()), |it| it.get_parent())
                    .any(|it| self.actors.contains_key(&it.instance_id()))
                    || ray.ignore.iter().any(|tag| node.is_in_group(tag.as_str()))
            };
            if !hit.get_or_nil("collider").try_to().is_ok_and(lets_through) {
                return Some(Hit::new(WallId::new(u32::MAX), at));
            }
            passed.push(hit.get_or_nil("rid").to::<Rid>());
        }
    }
}

impl Host for Game<'_> {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.requests.push(Request::Start(call.id(), call.task(), call.arguments().to_vec()));
        Reply::Running
    }

    /// One that no script knows of has come back with a save, and is signalled anew.
    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        if self.calls.contains_key(&call.id()) { Reply::Running } else { self.start(call) }
    }

    fn cancel(&mut self, call: CallId, _: Name) {
        self.requests.push(Request::Cancel(call));
    }
}
