//! Worlds, and the table that tells a living one's handle from a stale one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use stakeout_ai::geometry::Walls;
use stakeout_ai::{Pose, Rate, Runtime, Settings};

use crate::edge::{Fault, Kept, Result, StakeoutStatus, guard, one, out};
use crate::files::Library;
use crate::level::Ground;
use crate::saves::Checkpoint;
use crate::{Roles, Scratch, StakeoutActor, StakeoutEvent, StakeoutTrack, StakeoutVec3};

/// The version of the interface that this header describes.
pub const STAKEOUT_VERSION: u32 = 1;

/// One runtime, with its types, its level and its actors.
pub type StakeoutWorld = u64;

/// What a world is made with. Start from `stakeout_default_settings()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutSettings {
    /// The seed of all randomness (0).
    pub seed: u64,
    /// Ticks a second (60).
    pub rate: u32,
    /// The most actors alive at once (100,000). Storage is taken only as they spawn.
    pub actors: u32,
    /// The most noises that can wait for listeners (1,024).
    pub noises: u32,
    /// How many of the latest inputs and decisions to keep for `stakeout_record()` (0).
    pub recording: u32,
}

pub(crate) struct World {
    pub(crate) runtime: Runtime,
    pub(crate) library: Library,
    pub(crate) roles: Roles,
    pub(crate) ground: Option<Ground>,
    /// The level's, with its doors as they now stand.
    pub(crate) walls: Walls,
    pub(crate) checkpoints: BTreeMap<u32, Checkpoint>,
    /// What the last restore or patch could not keep.
    pub(crate) report: String,
    pub(crate) given: Given,
}

/// What C has pointers into, and other storage that is used again. Each function has its own.
#[derive(Default)]
pub(crate) struct Given {
    pub(crate) events: Vec<StakeoutEvent>,
    pub(crate) actors: Vec<StakeoutActor>,
    pub(crate) tracks: Vec<StakeoutTrack>,
    pub(crate) route: Vec<StakeoutVec3>,
    pub(crate) save: Vec<u8>,
    pub(crate) navmesh: Vec<u8>,
    pub(crate) key: Kept,
    pub(crate) report: Kept,
    pub(crate) recording: Kept,
    pub(crate) callbacks: Scratch,
    pub(crate) poses: Vec<Pose>,
}

// SAFETY: The only raw pointers in it are to names, which last for ever and never change.
unsafe impl Send for Given {}

struct Worlds {
    living: BTreeMap<StakeoutWorld, Arc<Mutex<World>>>,
    made: u64,
}

fn worlds() -> MutexGuard<'static, Worlds> {
    static WORLDS: Mutex<Worlds> = Mutex::new(Worlds { living: BTreeMap::new(), made: 0 });
    WORLDS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find(world: StakeoutWorld) -> Result<Arc<Mutex<World>>> {
    let why = || format!("the world {world} has been destroyed, or never was");
    worlds().living.get(&world).cloned().ok_or_else(|| Fault(StakeoutStatus::Stale, why()))
}

fn busy() -> Fault {
    Fault(StakeoutStatus::Busy, "another thread is using the world".into())
}

/// Runs the body of a function that takes a world.
pub(crate) fn with(
    world: StakeoutWorld,
    work: impl FnOnce(&mut World) -> Result,
) -> StakeoutStatus {
    guard(|| match find(world)?.try_lock() {
        Ok(mut world) => work(&mut world),
        Err(TryLockError::WouldBlock) => Err(busy()),
        Err(TryLockError::Poisoned(_)) => {
            Err(Fault(StakeoutStatus::Broken, "an earlier fault has broken the world".into()))
        }
    })
}

/// The usual settings.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_default_settings() -> StakeoutSettings {
    let rate = Rate::default().hertz();
    StakeoutSettings { seed: 0, rate, actors: 100_000, noises: 1024, recording: 0 }
}

/// Makes a world with no types, level or actors. Give `STAKEOUT_VERSION` as the version.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_create(
    version: u32,
    settings: *const StakeoutSettings,
    world: *mut StakeoutWorld,
) -> StakeoutStatus {
    guard(|| {
        if version != STAKEOUT_VERSION {
            let why = format!(
                "the program is for version {version}, and the library is version {STAKEOUT_VERSION}"
            );
            return Err(Fault(StakeoutStatus::Version, why));
        }
        let (wanted, world) = unsafe { (one(settings, "settings")?, out(world, "world")?) };
        let settings = Settings::default()
            .with_rate(Rate::new(wanted.rate)?)
            .with_seed(wanted.seed)
            .with_actors(wanted.actors as usize)
            .with_noises(wanted.noises as usize)
            .with_recording(wanted.recording as usize);
        let made = Arc::new(Mutex::new(World {
            runtime: Runtime::new(settings),
            library: Library::default(),
            roles: Roles::default(),
            ground: None,
            walls: Walls::default(),
            checkpoints: BTreeMap::new(),
            report: String::new(),
            given: Given::default(),
        }));
        let worlds = &mut *worlds();
        worlds.made += 1;
        worlds.living.insert(*world.write(worlds.made), made);
        Ok(())
    })
}

/// Frees a world and all that it has given out, but for names.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_destroy(world: StakeoutWorld) -> StakeoutStatus {
    guard(|| {
        let found = find(world)?;
        let held = found.try_lock();
        if let Err(TryLockError::WouldBlock) = held {
            return Err(busy());
        }
        worlds().living.remove(&world);
        Ok(())
    })
}
