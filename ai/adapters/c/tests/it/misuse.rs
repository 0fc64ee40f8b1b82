//! Each way to break the header's rules that the library can see.

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use stakeout_c::{StakeoutStatus as Status, *};

use crate::calls::SENTRY;
use crate::rig::*;

#[track_caller]
fn refused(status: Status, expected: Status, words: &str) {
    assert_eq!((status, message().contains(words)), (expected, true), "{}", message());
}

fn facing_a_thief() -> (Rig, StakeoutActor) {
    let rig = Rig::new(SENTRY);
    rig.spawn(c"thief", c"", 8.0, 5.0);
    let guard = rig.spawn(c"guard", c"sentry", 1.0, 5.0);
    // In its first tick a machine only begins.
    rig.run(1);
    (rig, guard)
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let ((rig, guard), mut made) = (facing_a_thief(), 0);
    let gone = rig.spawn(c"gone", c"", 0.0, 0.0);
    ok(stakeout_despawn(rig.0, gone));
    rig.spawn(c"in its slot", c"", 0.0, 0.0);
    let (before, here) = (rig.save(), pose(3.0, 3.0));
    let mut spawn = |role| unsafe { stakeout_spawn(rig.0, &role, here, &mut made) };
    refused(spawn(role(c"caf\xe9", c"")), Status::BadText, "`key` is not UTF-8 at byte 3");
    refused(spawn(role(c"a", c"sentyr")), Status::Invalid, "did you mean `sentry`?");
    unsafe {
        refused(
            stakeout_spawn(rig.0, &role(c"a", c""), here, null_mut()),
            Status::Null,
            "`actor` is NULL",
        );
        let set = |actors: [_; 2], poses: [_; 2]| {
            stakeout_set_poses(rig.0, actors.as_ptr(), poses.as_ptr(), 2)
        };
        refused(set([guard, gone], [here; 2]), Status::Stale, "actors[1]: the actor");
        refused(set([guard, 0], [here; 2]), Status::Stale, "actors[1]: the actor 0");
        refused(set([guard; 2], [here, pose(f32::NAN, 0.0)]), Status::Invalid, "poses[1]: ");
        refused(stakeout_set_poses(rig.0, &guard, null(), 1), Status::Null, "`poses`");
        refused(
            stakeout_set_poses(rig.0, &guard, &here, usize::MAX),
            Status::Invalid,
            "can't have",
        );
        ok(stakeout_set_poses(rig.0, null(), null(), 0));
        refused(stakeout_set_level(rig.0, &level(&[wall(&[])])), Status::Invalid, "walls[0]: ");
        refused(stakeout_set_level(rig.0, &stakeout_default_level()), Status::Invalid, "no ground");
        refused(
            stakeout_restore(rig.0, before.as_ptr(), 20, null(), 0),
            Status::BadFile,
            "damaged",
        );
        refused(stakeout_set_budget(rig.0, c"ray".as_ptr(), 1), Status::Invalid, "called `ray`");
    }
    refused(stakeout_set_wall_open(rig.0, 0, true), Status::Invalid, "no wall 0");
    refused(stakeout_roll_back(rig.0, 3), Status::Invalid, "slot 3");
    assert_eq!(rig.save(), before);
}

#[test]
fn a_destroyed_world_stays_stale_and_another_version_is_refused() {
    let world = Rig::new(SENTRY).0;
    let _newer = Rig::new(SENTRY);
    refused(unsafe { stakeout_tick(world, 1, null()) }, Status::Stale, "has been destroyed");
    refused(stakeout_destroy(world), Status::Stale, "has been destroyed");
    let status =
        unsafe { stakeout_create(STAKEOUT_VERSION + 1, &stakeout_default_settings(), &mut 0) };
    refused(status, Status::Version, "is for version 2");
}

#[test]
fn a_callback_and_a_second_thread_find_the_world_busy() {
    unsafe extern "C" fn cast(
        user: *mut c_void,
        _: *const StakeoutRay,
        _: *mut StakeoutVec3,
    ) -> bool {
        let (world, said) = unsafe { &mut *user.cast::<(StakeoutWorld, Vec<(Status, String)>)>() };
        let world = *world;
        for call in [|world| stakeout_checkpoint(world, 0), |world| stakeout_destroy(world)] {
            said.push((call(world), message()));
            said.push(std::thread::spawn(move || (call(world), message())).join().unwrap());
        }
        false
    }
    let (rig, guard) = facing_a_thief();
    let mut state = (rig.0, Vec::<(Status, String)>::new());
    rig.step(&StakeoutHost { user: user(&mut state), cast: Some(cast), ..StakeoutHost::default() });
    let causes = ["a callback can't call Stakeout", "another thread is using the world"];
    assert_eq!(
        state.1,
        Vec::from_iter(causes.repeat(2).iter().map(|it| (Status::Busy, it.to_string())))
    );
    assert_eq!(rig.state(guard), "alarm");
}

#[test]
fn a_bad_reply_fails_its_task_and_is_reported() {
    unsafe extern "C" fn run(
        user: *mut c_void,
        _: *const StakeoutCall,
        _: *mut *const c_char,
    ) -> u32 {
        unsafe { *user.cast() }
    }
    for (mut reply, status, words) in [
        (9, Status::Invalid, "9 is no reply"),
        (STAKEOUT_REPLY_FAILED, Status::Null, "`reason` is NULL"),
    ] {
        let (rig, guard) = facing_a_thief();
        let host =
            StakeoutHost { user: user(&mut reply), run: Some(run), ..StakeoutHost::default() };
        refused(unsafe { stakeout_tick(rig.0, 1, &host) }, status, words);
        rig.run(1);
        assert_eq!(rig.state(guard), "calm");
    }
}

#[test]
fn calls_in_any_order_hold() {
    use rand_pcg::rand_core::{Rng, SeedableRng};
    let (mut bytes, mut ticks) = ([0; 1500], 0);
    for seed in 0..40 {
        rand_pcg::Pcg64::seed_from_u64(seed).fill_bytes(&mut bytes);
        ticks += crate::any_order::check(&bytes);
    }
    assert!(ticks > 400, "only {ticks} ticks were run");
}
