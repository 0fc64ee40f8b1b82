//! Actors come and go, and each keeps the role that it was given.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::fmt::Write;
use std::sync::Arc;

use stakeout_ai::{ActorId, ActorType, Name, Patrol, Vec3};

use crate::edge::{Result, StakeoutStatus, maybe_name, one, out, text};
use crate::files::Library;
use crate::values::{StakeoutActor, StakeoutPose, StakeoutVec3, handle, living, points};
use crate::world::{StakeoutWorld, World, with};

/// Who an actor is.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutRole {
    /// A name of its own, such as `guard_3`. Saves know it by that, and its random stream comes from it.
    pub key: *const c_char,
    /// One of the loaded types, or NULL for an actor that can only be sensed.
    pub type_name: *const c_char,
    /// One of the loaded brains, or NULL for the type's.
    pub brain: *const c_char,
    /// The points that the task `patrol` visits. With none, it has the type's.
    pub patrol: *const StakeoutVec3,
    /// How many.
    pub patrol_count: usize,
}

/// What a role asked for, and the type that this came to.
pub(crate) struct Role {
    pub(crate) type_name: Option<Name>,
    brain: Option<Name>,
    patrol: Vec<Vec3>,
    pub(crate) kind: ActorType,
}

/// Those of the living. A checkpoint shares them until one changes.
#[derive(Clone, Default)]
pub(crate) struct Roles {
    all: Arc<BTreeMap<ActorId, Arc<Role>>>,
}

impl Roles {
    pub(crate) fn of(&self, actor: ActorId) -> Option<&Role> {
        self.all.get(&actor).map(Arc::as_ref)
    }

    pub(crate) fn set(&mut self, actor: ActorId, role: Arc<Role>) {
        Arc::make_mut(&mut self.all).insert(actor, role);
    }
}

impl Role {
    fn new(
        library: &Library,
        [type_name, brain]: [Option<Name>; 2],
        patrol: Vec<Vec3>,
    ) -> Result<Arc<Self>> {
        let mut kind = type_name.map(|name| library.kind(name)).transpose()?.unwrap_or_default();
        kind.brain = brain.map(|name| library.brain(name)).transpose()?.or(kind.brain);
        if !patrol.is_empty() {
            kind.patrol = Patrol::Points(patrol.clone());
        }
        Ok(Arc::new(Self { type_name, brain, patrol, kind }))
    }
}

impl StakeoutRole {
    pub(crate) unsafe fn read(&self, library: &Library) -> Result<Arc<Role>> {
        unsafe {
            let names =
                [maybe_name(self.type_name, "type_name")?, maybe_name(self.brain, "brain")?];
            Role::new(library, names, points(self.patrol, self.patrol_count, "patrol")?)
        }
    }
}

impl World {
    /// Gives each actor its type as the files now have it. One that can't take that runs on as it was.
    pub(crate) fn patch(&mut self) {
        let mut report = String::new();
        for (&actor, old) in self.roles.all.clone().iter() {
            let role = Role::new(&self.library, [old.type_name, old.brain], old.patrol.clone());
            let patched = role.and_then(|role| match role.kind == old.kind {
                true => Ok(String::new()),
                false => self.recast(actor, role),
            });
            match patched {
                Ok(changes) => report += &changes,
                Err(fault) => {
                    let key = self.runtime.agent(actor).map_or("", |agent| agent.key());
                    _ = writeln!(report, "{key}: kept its old type: {}", fault.1);
                }
            }
        }
        self.report = report;
    }

    fn recast(&mut self, actor: ActorId, role: Arc<Role>) -> Result<String> {
        self.runtime.set_type(actor, &role.kind)?;
        self.roles.set(actor, role);
        Ok(self.changes())
    }

    /// What the runtime's last restore or patch could not keep, a line each.
    pub(crate) fn changes(&self) -> String {
        self.runtime.restore_report().changes.iter().map(|change| format!("{change}\n")).collect()
    }
}

/// Adds an actor. It first senses and decides in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_spawn(
    world: StakeoutWorld,
    role: *const StakeoutRole,
    pose: StakeoutPose,
    actor: *mut StakeoutActor,
) -> StakeoutStatus {
    with(world, |world| {
        let (role, actor) = unsafe { (one(role, "role")?, out(actor, "actor")?) };
        let (key, role) = unsafe { (text(role.key, "key")?, role.read(&world.library)?) };
        let id = world.runtime.spawn(key, &role.kind, pose.read()?)?;
        world.roles.set(id, role);
        actor.write(handle(id));
        Ok(())
    })
}

/// Removes an actor. The next tick cancels its tasks, and others forget it.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_despawn(world: StakeoutWorld, actor: StakeoutActor) -> StakeoutStatus {
    with(world, |world| {
        let actor = living(&world.runtime, actor)?;
        world.runtime.despawn(actor)?;
        Arc::make_mut(&mut world.roles.all).remove(&actor);
        Ok(())
    })
}

/// Patches an actor with another type, brain or patrol. The role's key is not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_role(
    world: StakeoutWorld,
    actor: StakeoutActor,
    role: *const StakeoutRole,
) -> StakeoutStatus {
    with(world, |world| {
        let role = unsafe { one(role, "role")?.read(&world.library) }?;
        world.report = world.recast(living(&world.runtime, actor)?, role)?;
        Ok(())
    })
}
