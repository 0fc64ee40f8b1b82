//! What a game tells a world between ticks.

use std::ffi::c_char;

use stakeout_ai::navigation::{Goal, TerrainId};
use stakeout_ai::perception::{Attitude, Noise};
use stakeout_ai::{ActorId, Runtime};

use crate::edge::{Fault, Result, StakeoutStatus, choice, maybe_name, name, names, text};
use crate::values::{
    StakeoutActor, StakeoutPose, StakeoutValue, StakeoutVec3, living, living_or_none,
};
use crate::world::{StakeoutWorld, with};

/// An attitude: it may be chosen as a target. Teams start so.
pub const STAKEOUT_ATTITUDE_HOSTILE: u32 = 0;
/// An attitude: it is sensed, but never targeted.
pub const STAKEOUT_ATTITUDE_NEUTRAL: u32 = 1;
/// An attitude: it is sensed only by senses that ask for friends.
pub const STAKEOUT_ATTITUDE_FRIENDLY: u32 = 2;

fn change(
    world: StakeoutWorld,
    actor: StakeoutActor,
    work: impl FnOnce(&mut Runtime, ActorId) -> Result,
) -> StakeoutStatus {
    with(world, |world| living(&world.runtime, actor).and_then(|it| work(&mut world.runtime, it)))
}

/// Tells that an actor was put somewhere else. That is no travel, and its route is planned again.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_teleport(
    world: StakeoutWorld,
    actor: StakeoutActor,
    pose: StakeoutPose,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.teleport(actor, pose.read()?)?))
}

/// Stops or starts an actor's senses, brain and movement. It can be sensed either way.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_set_enabled(
    world: StakeoutWorld,
    actor: StakeoutActor,
    enabled: bool,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.set_enabled(actor, enabled)?))
}

/// Changes a fact that the actor's brain or type declares, to a value of the same kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_fact(
    world: StakeoutWorld,
    actor: StakeoutActor,
    fact: *const c_char,
    value: StakeoutValue,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| {
        let (fact, value) = unsafe { (name(fact, "fact")?, value.read(runtime)?) };
        Ok(runtime.set_fact(actor, fact, value)?)
    })
}

/// Moves an actor to a team, or with NULL to none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_team(
    world: StakeoutWorld,
    actor: StakeoutActor,
    team: *const c_char,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| {
        Ok(runtime.set_team(actor, unsafe { maybe_name(team, "team") }?)?)
    })
}

/// Replaces the labels that senses filter an actor by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_groups(
    world: StakeoutWorld,
    actor: StakeoutActor,
    groups: *const *const c_char,
    count: usize,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| {
        Ok(runtime.set_groups(actor, &unsafe { names(groups, count, "groups") }?)?)
    })
}

/// Changes an actor's rank as a target.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_set_priority(
    world: StakeoutWorld,
    actor: StakeoutActor,
    priority: f32,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.set_priority(actor, priority)?))
}

/// Changes the height at which an actor looks and is seen, as when it crouches.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_set_eye(
    world: StakeoutWorld,
    actor: StakeoutActor,
    eye: f32,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.set_eye(actor, eye)?))
}

/// Changes an actor's own speed, in metres a second.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_set_speed(
    world: StakeoutWorld,
    actor: StakeoutActor,
    speed: f32,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.set_speed(actor, speed)?))
}

/// Moves an actor to a squad that has been loaded, or with NULL to none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_squad(
    world: StakeoutWorld,
    actor: StakeoutActor,
    squad: *const c_char,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| {
        Ok(runtime.set_squad(actor, unsafe { maybe_name(squad, "squad") }?)?)
    })
}

/// Changes one of a squad's facts, to a value of the same kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_squad_fact(
    world: StakeoutWorld,
    squad: *const c_char,
    fact: *const c_char,
    value: StakeoutValue,
) -> StakeoutStatus {
    with(world, |world| {
        let (squad, fact) = unsafe { (name(squad, "squad")?, name(fact, "fact")?) };
        let value = unsafe { value.read(&world.runtime) }?;
        Ok(world.runtime.set_squad_fact(squad, fact, value)?)
    })
}

/// Sets how two teams regard each other, to one of `STAKEOUT_ATTITUDE_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_attitude(
    world: StakeoutWorld,
    team: *const c_char,
    other: *const c_char,
    attitude: u32,
) -> StakeoutStatus {
    const ALL: [Attitude; 3] = [Attitude::Hostile, Attitude::Neutral, Attitude::Friendly];
    with(world, |world| {
        let (team, other) = unsafe { (name(team, "team")?, name(other, "other")?) };
        world.runtime.set_attitude(team, other, choice(attitude, &ALL, "attitude")?);
        Ok(())
    })
}

/// Makes a noise that carries `radius` metres, for the next tick. With a NULL category it is a plain
/// `noise`, and with a source of 0 nobody made it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_make_noise(
    world: StakeoutWorld,
    position: StakeoutVec3,
    radius: f32,
    category: *const c_char,
    source: StakeoutActor,
) -> StakeoutStatus {
    with(world, |world| {
        let category = unsafe { maybe_name(category, "category") }?.unwrap_or("noise".into());
        let source = living_or_none(&world.runtime, source)?;
        Ok(world.runtime.make_noise(Noise::new(position, radius, category).with_source(source))?)
    })
}

/// Has an actor sense `source` at a point, whatever the range and the walls: damage, or a touch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_stimulate(
    world: StakeoutWorld,
    actor: StakeoutActor,
    sense: *const c_char,
    source: StakeoutActor,
    position: StakeoutVec3,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| {
        let (sense, source) = (unsafe { name(sense, "sense") }?, living(runtime, source)?);
        Ok(runtime.stimulate(actor, sense, source, position.into())?)
    })
}

/// Drops an actor's track of another.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_forget(
    world: StakeoutWorld,
    actor: StakeoutActor,
    about: StakeoutActor,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.forget(actor, living(runtime, about)?)?))
}

/// Sends an actor to a point by a planned route. A movement task of its brain fails with `replaced`.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_walk(
    world: StakeoutWorld,
    actor: StakeoutActor,
    to: StakeoutVec3,
) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.walk(actor, Goal::new(to))?))
}

/// Ends an actor's `stakeout_walk()`, if it is on one.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_stop(world: StakeoutWorld, actor: StakeoutActor) -> StakeoutStatus {
    change(world, actor, |runtime, actor| Ok(runtime.stop(actor)?))
}

/// Opens or closes a wall, by its place in the level's `walls`. A game that answers rays itself must
/// move its own door too.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_set_wall_open(
    world: StakeoutWorld,
    wall: u32,
    open: bool,
) -> StakeoutStatus {
    with(world, |world| {
        let wall = world.wall(wall)?;
        world.runtime.set_wall_open(wall, open)?;
        Ok(world.walls.set_open(wall, open).map(drop)?)
    })
}

/// Changes the cost of a patch of ground, by its place in the level's `terrain`, to from 1 to 255.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_set_terrain(
    world: StakeoutWorld,
    terrain: u32,
    cost: u8,
) -> StakeoutStatus {
    with(world, |world| {
        if world.ground.as_ref().is_none_or(|it| terrain as usize >= it.level.terrain().len()) {
            return Err(Fault::invalid(format!("the level has no terrain {terrain}")));
        }
        Ok(world.runtime.set_terrain(TerrainId::new(terrain), cost)?)
    })
}

/// Limits the work of a tick. `work` is a key of a scenario's `budget`, such as `rays` or `steps`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_budget(
    world: StakeoutWorld,
    work: *const c_char,
    limit: u32,
) -> StakeoutStatus {
    with(world, |world| {
        let budget = world.runtime.budget().with_key(unsafe { text(work, "work") }?, limit)?;
        world.runtime.set_budget(budget);
        Ok(())
    })
}
