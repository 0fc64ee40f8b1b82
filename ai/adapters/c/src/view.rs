//! What a game reads between ticks. None of it changes the run.

use std::ffi::c_char;

use stakeout_ai::perception::Track;

use crate::edge::{ArrayOut, Fault, StakeoutStatus, name, out, word};
use crate::values::{StakeoutActor, StakeoutPose, StakeoutValue, StakeoutVec3, handle, living};
use crate::world::{StakeoutWorld, World, with};

/// An actor as of the last tick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutAgent {
    /// The name of its type, or NULL.
    pub type_name: *const c_char,
    /// The state of its top machine, or NULL.
    pub state: *const c_char,
    /// The name of its squad, or NULL.
    pub squad: *const c_char,
    /// Whom it is after, or 0.
    pub target: StakeoutActor,
    /// Where it was last said to be.
    pub pose: StakeoutPose,
    /// How near it is to noticing anyone, from 0 to 1.
    pub alertness: f32,
    /// Whether its senses, brain and movement are running.
    pub is_enabled: bool,
}

/// What an agent knows of another actor.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutTrack {
    /// The other.
    pub who: StakeoutActor,
    /// Where it was last sensed.
    pub position: StakeoutVec3,
    /// The seconds since then.
    pub age: f32,
    /// Whether it is in sight.
    pub is_seen: bool,
    /// Whether it may be a target.
    pub is_hostile: bool,
}

/// Lists the living actors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_actors(
    world: StakeoutWorld,
    actors: *mut *const StakeoutActor,
    count: *mut usize,
) -> StakeoutStatus {
    with(world, |World { runtime, given, .. }| {
        let actors = unsafe { ArrayOut::new(actors, count, "actors") }?;
        actors.give(&mut given.actors, runtime.actors().map(handle))
    })
}

/// Gives the key that an actor spawned with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_key(
    world: StakeoutWorld,
    actor: StakeoutActor,
    key: *mut *const c_char,
) -> StakeoutStatus {
    with(world, |World { runtime, given, .. }| {
        let own = runtime.agent(living(runtime, actor)?)?.key();
        unsafe { out(key, "key") }?.write(given.key.set(own));
        Ok(())
    })
}

/// Tells how an actor stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_agent(
    world: StakeoutWorld,
    actor: StakeoutActor,
    agent: *mut StakeoutAgent,
) -> StakeoutStatus {
    with(world, |World { runtime, roles, .. }| {
        let actor = living(runtime, actor)?;
        let (view, percepts) = (runtime.agent(actor)?, runtime.perception().of(actor));
        unsafe { out(agent, "agent") }?.write(StakeoutAgent {
            type_name: word(roles.of(actor).and_then(|role| role.type_name)),
            state: word(view.state()),
            squad: word(runtime.squad_of(actor).map(|it| it.squad().name())),
            target: handle(percepts.and_then(|it| it.target()).map(Track::who)),
            pose: view.pose().into(),
            alertness: percepts.map_or(0.0, |it| it.alertness() as f32),
            is_enabled: view.is_enabled(),
        });
        Ok(())
    })
}

/// Tells whether a current state at any depth, or a running task, goes by this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_is_active(
    world: StakeoutWorld,
    actor: StakeoutActor,
    part: *const c_char,
    is_active: *mut bool,
) -> StakeoutStatus {
    with(world, |World { runtime, .. }| {
        let (part, answer) = unsafe { (name(part, "part")?, out(is_active, "is_active")?) };
        answer.write(runtime.agent(living(runtime, actor)?)?.is_active(part));
        Ok(())
    })
}

/// Gives one of an actor's facts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_fact(
    world: StakeoutWorld,
    actor: StakeoutActor,
    fact: *const c_char,
    value: *mut StakeoutValue,
) -> StakeoutStatus {
    with(world, |World { runtime, .. }| {
        let (fact, value) = unsafe { (name(fact, "fact")?, out(value, "value")?) };
        let agent = runtime.agent(living(runtime, actor)?)?;
        let lack = || Fault::invalid(format!("`{}` has no fact `{fact}`", agent.key()));
        value.write(StakeoutValue::new(agent.fact(fact).ok_or_else(lack)?, runtime.rate()));
        Ok(())
    })
}

/// Gives one of a squad's facts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_squad_fact(
    world: StakeoutWorld,
    squad: *const c_char,
    fact: *const c_char,
    value: *mut StakeoutValue,
) -> StakeoutStatus {
    with(world, |World { runtime, .. }| {
        let (squad, fact) = unsafe { (name(squad, "squad")?, name(fact, "fact")?) };
        let lack = || Fault::invalid(format!("no squad `{squad}` has a fact `{fact}`"));
        let found = runtime.squad(squad).and_then(|it| it.fact(fact)).ok_or_else(lack)?;
        unsafe { out(value, "value") }?.write(StakeoutValue::new(found, runtime.rate()));
        Ok(())
    })
}

/// Lists the actors that an agent knows of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_tracks(
    world: StakeoutWorld,
    actor: StakeoutActor,
    tracks: *mut *const StakeoutTrack,
    count: *mut usize,
) -> StakeoutStatus {
    with(world, |World { runtime, given, .. }| {
        let tracks = unsafe { ArrayOut::new(tracks, count, "tracks") }?;
        let known =
            runtime.perception().of(living(runtime, actor)?).map_or(&[][..], |it| it.tracks());
        let told = known.iter().map(|track| StakeoutTrack {
            who: handle(track.who()),
            position: track.position().into(),
            age: runtime.rate().seconds(runtime.now().saturating_sub(track.sensed())) as f32,
            is_seen: track.is_seen(),
            is_hostile: track.is_hostile(),
        });
        tracks.give(&mut given.tracks, told)
    })
}

/// Lists the points of an agent's route. There are none while it has no route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_route(
    world: StakeoutWorld,
    actor: StakeoutActor,
    points: *mut *const StakeoutVec3,
    count: *mut usize,
) -> StakeoutStatus {
    with(world, |World { runtime, given, .. }| {
        let points = unsafe { ArrayOut::new(points, count, "points") }?;
        let route = runtime.navigation().route(living(runtime, actor)?).unwrap_or_default();
        points.give(&mut given.route, route.iter().map(|&point| point.into()))
    })
}

/// Tells whether one of the level's walls is open. After a restore, set the game's doors by it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_is_wall_open(
    world: StakeoutWorld,
    wall: u32,
    is_open: *mut bool,
) -> StakeoutStatus {
    with(world, |world| {
        unsafe { out(is_open, "is_open") }?.write(world.walls.is_open(world.wall(wall)?));
        Ok(())
    })
}
