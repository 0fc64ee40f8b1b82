//! Poses go in, the world ticks, and motions come out.

use crate::edge::{Result, StakeoutStatus, in_item, many, outs};
use crate::host::{Game, StakeoutHost};
use crate::values::{StakeoutActor, StakeoutPose, StakeoutVec3, id, living};
use crate::world::{StakeoutWorld, World, with};

/// How an agent wants its body to move until the next tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StakeoutMotion {
    /// Metres a second.
    pub velocity: StakeoutVec3,
    /// Its pose one tick later, if nothing is in the way. A game with physics takes only the facing.
    pub next: StakeoutPose,
    /// The speed for an animation to go by. Far from the origin it is steadier than the velocity.
    pub speed: f32,
    /// Whether it is on a link, so that neither gravity nor walls should hold the body.
    pub is_on_link: bool,
}

/// So that a call with one bad item does nothing for the others.
#[inline]
fn check<T>(what: &str, items: &[T], read: impl Fn(&T) -> Result) -> Result {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| read(item).or_else(|it| in_item(what, index, Err(it))))
}

/// Tells where each of these actors has got to. One that has not moved may be left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_poses(
    world: StakeoutWorld,
    actors: *const StakeoutActor,
    poses: *const StakeoutPose,
    count: usize,
) -> StakeoutStatus {
    with(world, |World { runtime, .. }| {
        let (actors, poses) =
            unsafe { (many(actors, count, "actors")?, many(poses, count, "poses")?) };
        check("actors", actors, |&actor| living(runtime, actor).map(drop))?;
        check("poses", poses, |pose| pose.read().map(drop))?;
        actors
            .iter()
            .zip(poses)
            .try_for_each(|(&it, pose)| Ok(runtime.set_pose(id(it), pose.read()?)?))
    })
}

/// Advances by this many ticks, and senses, decides and plans once. Scenarios test a step of 1, and 0
/// is a pause. `host` may be NULL.
///
/// If `run` gives a bad reply, its task fails with `bad_reply`, the tick goes on, and this then
/// returns the error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_tick(
    world: StakeoutWorld,
    ticks: u32,
    host: *const StakeoutHost,
) -> StakeoutStatus {
    with(world, |World { runtime, walls, given, .. }| {
        let host = unsafe { host.as_ref() }.copied().unwrap_or_default();
        let mut game = unsafe { Game::new(host, walls, &mut given.callbacks) };
        runtime.tick(ticks, &mut game);
        game.fault.map_or(Ok(()), Err)
    })
}

/// Fills in how each of these actors wants to move. The world moves no body itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_motions(
    world: StakeoutWorld,
    actors: *const StakeoutActor,
    motions: *mut StakeoutMotion,
    count: usize,
) -> StakeoutStatus {
    with(world, |World { runtime, .. }| {
        let (actors, motions) =
            unsafe { (many(actors, count, "actors")?, outs(motions, count, "motions")?) };
        check("actors", actors, |&actor| living(runtime, actor).map(drop))?;
        for (&actor, told) in actors.iter().zip(motions) {
            let (motion, pose) = (runtime.motion(id(actor))?, runtime.agent(id(actor))?.pose());
            told.write(StakeoutMotion {
                velocity: motion.velocity.into(),
                next: motion.applied_to(pose, runtime.rate()).into(),
                speed: motion.steady_speed.unwrap_or_else(|| motion.velocity.length() as f32),
                is_on_link: motion.is_on_link,
            });
        }
        Ok(())
    })
}
