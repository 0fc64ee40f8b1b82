//! A world, and short ways to call it.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use stakeout_c::*;

pub(crate) const EAST: StakeoutVec3 = StakeoutVec3 { x: 1.0, y: 0.0, z: 0.0 };

pub(crate) fn at(x: f32, z: f32) -> StakeoutVec3 {
    StakeoutVec3 { x, y: 0.0, z }
}

pub(crate) fn pose(x: f32, z: f32) -> StakeoutPose {
    StakeoutPose { position: at(x, z), facing: EAST }
}

pub(crate) fn text(pointer: *const c_char) -> &'static str {
    if pointer.is_null() { "NULL" } else { unsafe { CStr::from_ptr(pointer) }.to_str().unwrap() }
}

pub(crate) fn message() -> String {
    text(stakeout_message()).to_owned()
}

#[track_caller]
pub(crate) fn ok(status: StakeoutStatus) {
    assert_eq!(status, StakeoutStatus::Ok, "{}", text(stakeout_message()));
}

#[track_caller]
pub(crate) fn get<T>(call: impl FnOnce(*mut T) -> StakeoutStatus) -> T {
    let mut value = MaybeUninit::uninit();
    ok(call(value.as_mut_ptr()));
    unsafe { value.assume_init() }
}

#[track_caller]
pub(crate) fn list<T>(
    call: impl FnOnce(*mut *const T, *mut usize) -> StakeoutStatus,
) -> &'static [T] {
    let mut count = 0;
    let first = get(|first| call(first, &mut count));
    unsafe { std::slice::from_raw_parts(first, count) }
}

pub(crate) fn role(key: &CStr, type_name: &CStr) -> StakeoutRole {
    let type_name = if type_name.is_empty() { null() } else { type_name.as_ptr() };
    StakeoutRole { key: key.as_ptr(), type_name, brain: null(), patrol: null(), patrol_count: 0 }
}

pub(crate) fn file(path: &CStr, yaml: &str) -> StakeoutFile {
    let (bytes, length) = (yaml.as_ptr(), yaml.len());
    StakeoutFile { path: path.as_ptr(), bytes, length, read: None, user: null_mut() }
}

pub(crate) fn wall(outline: &[StakeoutVec3]) -> StakeoutWall {
    StakeoutWall {
        outline: outline.as_ptr(),
        outline_count: outline.len(),
        ..stakeout_default_wall()
    }
}

pub(crate) fn level(walls: &[StakeoutWall]) -> StakeoutLevel {
    let (walls, wall_count) = (walls.as_ptr(), walls.len());
    StakeoutLevel { walls, wall_count, max: at(20.0, 10.0), ..stakeout_default_level() }
}

pub(crate) fn user<T>(value: &mut T) -> *mut c_void {
    std::ptr::from_mut(value).cast()
}

pub(crate) struct Rig(pub(crate) StakeoutWorld);

impl Rig {
    /// It has the game task `shout`, which may be given `at`.
    pub(crate) fn new(yaml: &str) -> Self {
        let settings = StakeoutSettings { recording: 1000, ..stakeout_default_settings() };
        let rig = Self(get(|world| unsafe { stakeout_create(STAKEOUT_VERSION, &settings, world) }));
        let at =
            StakeoutParameter { name: c"at".as_ptr(), kind: STAKEOUT_VALUE_ACTOR, optional: true };
        let (name, needs) = (c"shout".as_ptr(), null());
        let shout =
            StakeoutTask { name, parameters: &at, parameter_count: 1, needs, need_count: 0 };
        ok(unsafe { stakeout_declare_task(rig.0, &shout) });
        ok(rig.load(yaml));
        rig
    }

    pub(crate) fn load(&self, yaml: &str) -> StakeoutStatus {
        unsafe { stakeout_load_types(self.0, &file(c"cast.part.yaml", yaml)) }
    }

    pub(crate) fn spawn(&self, key: &CStr, type_name: &CStr, x: f32, z: f32) -> StakeoutActor {
        get(|actor| unsafe { stakeout_spawn(self.0, &role(key, type_name), pose(x, z), actor) })
    }

    pub(crate) fn agent(&self, actor: StakeoutActor) -> StakeoutAgent {
        get(|agent| unsafe { stakeout_get_agent(self.0, actor, agent) })
    }

    pub(crate) fn state(&self, actor: StakeoutActor) -> &'static str {
        text(self.agent(actor).state)
    }

    pub(crate) fn save(&self) -> Vec<u8> {
        list(|bytes, count| unsafe { stakeout_save(self.0, bytes, count) }).to_vec()
    }

    pub(crate) fn report(&self) -> &'static str {
        text(get(|report| unsafe { stakeout_get_report(self.0, report) }))
    }

    /// One tick, after which everybody moves as they want. It allocates nothing of its own.
    pub(crate) fn step(&self, host: &StakeoutHost) -> &'static [StakeoutEvent] {
        ok(unsafe { stakeout_tick(self.0, 1, host) });
        for actor in list(|first, count| unsafe { stakeout_get_actors(self.0, first, count) }) {
            let motion = get(|motion| unsafe { stakeout_get_motions(self.0, actor, motion, 1) });
            ok(unsafe { stakeout_set_poses(self.0, actor, &motion.next, 1) });
        }
        list(|first, count| unsafe { stakeout_get_events(self.0, first, count) })
    }

    pub(crate) fn run(&self, ticks: usize) -> Vec<StakeoutEvent> {
        (0..ticks).flat_map(|_| self.step(&StakeoutHost::default()).to_vec()).collect()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        _ = stakeout_destroy(self.0);
    }
}
