//! Poses go in, the world ticks, and motions come out.

use stakeout_ai::Pose;

use crate::edge::{Fault, StakeoutStatus, many, outs};
use crate::host::{Game, StakeoutHost};
use crate::values::{StakeoutActor, StakeoutPose, StakeoutVec3, id, living, stale};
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

/// Tells where each of these actors has got to. One that has not moved may be left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_poses(
    world: StakeoutWorld,
    actors: *const StakeoutActor,
    poses: *const StakeoutPose,
    count: usize,
) -> StakeoutStatus {
    with(world, |World { runtime, given, .. }| {
        let (actors, poses) =
            unsafe { (many(actors, count, "actors")?, many(poses, count, "poses")?) };
        // All are checked first, so that a call with one bad item does nothing for the others.
        given.poses.clear();
        for (index, (&actor, pose)) in actors.iter().zip(poses).enumerate() {
            living(runtime, actor).map_err(|it| it.in_item("actors", index))?;
            let pose = Pose::new(pose.position, pose.facing);
            given.poses.push(pose.map_err(|it| Fault::from(it).in_item("poses", index))?);
        }
        Ok(actors
            .iter()
            .zip(&given.poses)
            .try_for_each(|(&it, &pose)| runtime.set_pose(id(it), pose))?)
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
        for (index, (&actor, told)) in actors.iter().zip(motions).enumerate() {
            let (Ok(motion), Ok(agent)) = (runtime.motion(id(actor)), runtime.agent(id(actor)))
            else {
                return Err(stale(actor).in_item("actors", index));
            };
            told.write(StakeoutMotion {
                velocity: motion.velocity.into(),
                next: motion.applied_to(agent.pose(), runtime.rate()).into(),
                speed: motion.steady_speed.unwrap_or_else(|| motion.velocity.length() as f32),
                is_on_link: motion.is_on_link,
            });
        }
        Ok(())
    })
}
