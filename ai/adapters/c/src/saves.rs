//! Saves, checkpoints and recordings.

use std::collections::BTreeMap;
use std::ffi::c_char;

use stakeout_ai::geometry::WallId;
use stakeout_ai::record::Stage;

use crate::actors::{Roles, StakeoutRole};
use crate::edge::{
    ArrayOut, Fault, Result, StakeoutStatus, each, many, maybe_text, names, one, out, text,
};
use crate::level::{Ground, Search};
use crate::world::{StakeoutWorld, World, with};

/// What a recording must be told. Any pointer may be NULL.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StakeoutStage {
    /// The scenario's name.
    pub name: *const c_char,
    /// Goes before the path of each file that was loaded, to lead there from the scenario, as `../` may.
    pub prefix: *const c_char,
    /// The glTF or OBJ file that holds the level's `mesh`, from the scenario's folder.
    pub mesh: *const c_char,
    /// The same for its `navmesh`.
    pub navmesh: *const c_char,
    /// The keys of actors that are to go where their brains want, and not along their old paths.
    pub steered: *const *const c_char,
    /// How many.
    pub steered_count: usize,
}

#[derive(Default)]
pub(crate) struct Checkpoint(stakeout_ai::save::Checkpoint, Roles);

impl World {
    /// The walls that answer rays follow the doors that came back with a save.
    fn follow_doors(&mut self) -> Result {
        for wall in (0..self.walls.list().len() as u32).map(WallId::new) {
            let open = self.runtime.is_wall_open(wall);
            if open != self.walls.is_open(wall) {
                self.walls.set_open(wall, open)?;
            }
        }
        Ok(())
    }
}

/// Gives all that has changed since the world was made, searches under way included. Types and the level
/// are left out. Later releases read it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_save(
    world: StakeoutWorld,
    bytes: *mut *const u8,
    count: *mut usize,
) -> StakeoutStatus {
    with(world, |world| {
        let bytes = unsafe { ArrayOut::new(bytes, count, "bytes") }?;
        bytes.give(&mut world.given.save, world.runtime.snapshot())
    })
}

/// Goes back to a save. Load the types and set the level first. Each saved actor takes the role with
/// its key, and one that has none is dropped. Handles from before the save hold again.
///
/// With the same release, types and level, it runs on with the same bits. Otherwise things are matched
/// by name, and `stakeout_get_report()` lists what was dropped. Don't restore bytes from somebody you
/// don't trust.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_restore(
    world: StakeoutWorld,
    bytes: *const u8,
    length: usize,
    roles: *const StakeoutRole,
    role_count: usize,
) -> StakeoutStatus {
    with(world, |world| {
        let read = |role: &StakeoutRole| unsafe {
            Ok((text(role.key, "key")?, role.read(&world.library)?))
        };
        let roles = BTreeMap::from_iter(unsafe { each((roles, role_count), "roles", read) }?);
        let bytes = unsafe { many(bytes, length, "bytes") }?;
        world.runtime.restore(bytes, |key| roles.get(key).map(|role| &role.kind))?;
        (world.roles, world.report) = (Roles::default(), world.changes());
        for actor in world.runtime.actors() {
            world.roles.set(actor, roles[world.runtime.agent(actor)?.key()].clone());
        }
        world.follow_doors()
    })
}

/// Lists what the last restore, load or change of role could not keep, a line each. It is empty if all
/// was kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_report(
    world: StakeoutWorld,
    report: *mut *const c_char,
) -> StakeoutStatus {
    with(world, |world| {
        unsafe { out(report, "report") }?.write(world.given.report.set(&world.report));
        Ok(())
    })
}

/// Copies the state into a slot of your choosing, for rollback. It is far quicker than a save, and uses
/// the slot's storage again.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_checkpoint(world: StakeoutWorld, slot: u32) -> StakeoutStatus {
    with(world, |world| {
        let Checkpoint(state, roles) = world.checkpoints.entry(slot).or_default();
        world.runtime.checkpoint(state);
        roles.clone_from(&world.roles);
        Ok(())
    })
}

/// Goes back to the checkpoint in a slot, and from there runs with the same bits.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_roll_back(world: StakeoutWorld, slot: u32) -> StakeoutStatus {
    with(world, |world| {
        let empty = || Fault::invalid(format!("the slot {slot} has no checkpoint"));
        let Checkpoint(state, roles) = world.checkpoints.get(&slot).ok_or_else(empty)?;
        world.runtime.roll_back(state)?;
        world.roles.clone_from(roles);
        world.follow_doors()
    })
}

/// Writes out the play that `StakeoutSettings.recording` has kept, as a scenario that expects the same
/// decisions. A comment at its top lists whatever it can't repeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_record(
    world: StakeoutWorld,
    stage: *const StakeoutStage,
    scenario: *mut *const c_char,
) -> StakeoutStatus {
    with(world, |World { runtime, library, ground, given, .. }| unsafe {
        let (wanted, scenario) = (one(stage, "stage")?, out(scenario, "scenario")?);
        let prefix = maybe_text(wanted.prefix, "prefix")?.unwrap_or_default();
        let types =
            Vec::from_iter(library.types.iter().map(|(path, it)| (prefix.to_owned() + path, it)));
        let brains = Vec::from_iter(
            library.brains.values().map(|(path, it)| (prefix.to_owned() + path, it)),
        );
        let (mesh, navmesh) =
            (maybe_text(wanted.mesh, "mesh")?, maybe_text(wanted.navmesh, "navmesh")?);
        let mut stage = match ground {
            Some(Ground { level, search: Search::Grid(settings) }) => {
                Stage::default().grid(level, *settings)
            }
            Some(Ground { level, search: Search::Corners }) => Stage::default().corners(level),
            Some(Ground { level, .. }) => Stage::default().mesh(level, mesh, navmesh),
            None => Stage::default(),
        };
        stage = maybe_text(wanted.name, "name")?.into_iter().fold(stage, Stage::name);
        stage = types.iter().fold(stage, |stage, (path, types)| stage.types(path, types));
        stage = brains.iter().fold(stage, |stage, (path, brain)| stage.brain(path, brain));
        let steered = names(wanted.steered, wanted.steered_count, "steered")?;
        stage = steered.iter().fold(stage, |stage, key| stage.steered(key.as_str()));
        scenario.write(given.recording.set(&runtime.recording(&stage)?.scenario));
        Ok(())
    })
}
