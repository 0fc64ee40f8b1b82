//! Each part of a game, used as the header says.

use std::ffi::{c_char, c_void};
use std::ptr::null;

use stakeout_c::{StakeoutEventKind as Kind, *};

use crate::rig::*;

pub(crate) const SENTRY: &str = "types:
  sentry:
    sight: {range: 12, ignore: glass}
    brain:
      states: {watch: {}, alarm: {do: {call: {task: shout, with: {at: target}}}, done: calm, failed: calm}, calm: {}}
      transitions: [{from: watch, to: alarm, when: sees_target}]
";
const WALKER: &str =
    "types: {walker: {can: keys, brain: {do: {sequence: [{move_to: [18, 5]}, idle]}}}}";

fn first(events: &[StakeoutEvent], kind: Kind) -> StakeoutEvent {
    *events.iter().find(|event| event.kind == kind).unwrap_or_else(|| panic!("no {kind:?}"))
}

#[test]
fn a_mistake_in_a_named_file_has_its_own_path_line_and_column() {
    unsafe extern "C" fn read(
        _: *mut c_void,
        path: *const c_char,
        bytes: *mut *const u8,
        length: *mut usize,
    ) -> bool {
        const BRAIN: &str = "do:\n  call: shoot\n";
        unsafe { (*bytes, *length) = (BRAIN.as_ptr(), BRAIN.len()) };
        text(path) == "ai/guard.brain.yaml"
    }
    let rig = Rig::new(SENTRY);
    let load = |yaml| {
        let file = StakeoutFile { read: Some(read), ..file(c"ai/cast.part.yaml", yaml) };
        assert_eq!(unsafe { stakeout_load_types(rig.0, &file) }, StakeoutStatus::BadFile);
        message()
    };
    let said = load("types: {guard: {brain: guard.brain.yaml}}");
    assert!(
        said.starts_with("ai/guard.brain.yaml:2:9: error:") && said.contains("`shoot`"),
        "{said}"
    );
    let said = load("types: {guard: {brain: gone.brain.yaml}}");
    assert!(
        said.starts_with("ai/cast.part.yaml:1:24: error:") && said.contains("ai/gone"),
        "{said}"
    );
}

#[test]
fn the_games_rays_take_the_place_of_the_levels() {
    unsafe extern "C" fn cast(
        user: *mut c_void,
        ray: *const StakeoutRay,
        _: *mut StakeoutVec3,
    ) -> bool {
        let (seen, ray) = unsafe { (&mut *user.cast::<Vec<_>>(), *ray) };
        seen.push((
            ray.observer,
            ray.target,
            ray.channel,
            ray.ignore_count,
            text(unsafe { *ray.ignore }),
        ));
        seen.len() == 1
    }
    let rig = Rig::new(SENTRY);
    ok(unsafe { stakeout_set_level(rig.0, &level(&[wall(&[at(4.0, 0.0), at(5.0, 10.0)])])) });
    let (guard, thief) =
        (rig.spawn(c"guard", c"sentry", 1.0, 5.0), rig.spawn(c"thief", c"", 8.0, 5.0));
    rig.run(1);
    assert_eq!(rig.state(guard), "watch");

    let mut rays: Vec<(u64, u64, u32, usize, &str)> = Vec::new();
    let host = StakeoutHost { user: user(&mut rays), cast: Some(cast), ..StakeoutHost::default() };
    rig.step(&host);
    assert_eq!(rig.state(guard), "watch");
    rig.step(&host);
    assert_eq!((rig.state(guard), rig.agent(guard).target), ("alarm", thief));
    assert_eq!(rays, [(guard, thief, STAKEOUT_CHANNEL_SIGHT, 1, "glass"); 2]);
    let tracks = list(|first, count| unsafe { stakeout_get_tracks(rig.0, guard, first, count) });
    assert_eq!(
        Vec::from_iter(tracks.iter().map(|it| (it.who, it.position, it.is_seen))),
        [(thief, at(8.0, 5.0), true)]
    );
}

#[test]
fn a_running_task_is_called_again_until_it_fails_or_is_cancelled() {
    unsafe extern "C" fn run(
        user: *mut c_void,
        call: *const StakeoutCall,
        reason: *mut *const c_char,
    ) -> u32 {
        let (log, call) = unsafe { (&mut *user.cast::<Vec<String>>(), *call) };
        let argument = unsafe { *call.arguments };
        log.push(format!(
            "{} {}={} {}",
            text(call.task),
            text(argument.name),
            argument.value.actor,
            call.is_new
        ));
        unsafe { *reason = c"hoarse".as_ptr() };
        if log.len() == 2 { STAKEOUT_REPLY_FAILED } else { STAKEOUT_REPLY_RUNNING }
    }
    unsafe extern "C" fn cancel(user: *mut c_void, call: StakeoutCallId, task: *const c_char) {
        unsafe { &mut *user.cast::<Vec<String>>() }.push(format!(
            "{} stops {}",
            call.actor,
            text(task)
        ));
    }
    let (rig, mut log) = (Rig::new(SENTRY), Vec::<String>::new());
    let host =
        StakeoutHost { user: user(&mut log), cast: None, run: Some(run), cancel: Some(cancel) };
    let thief = rig.spawn(c"thief", c"", 8.0, 5.0);
    let guard = rig.spawn(c"guard", c"sentry", 1.0, 5.0);
    rig.step(&host);
    rig.step(&host);
    let failed = first(rig.step(&host), Kind::Failed);
    assert_eq!((text(failed.name), text(failed.detail)), ("shout", "hoarse"));

    ok(stakeout_despawn(rig.0, guard));
    let guard = rig.spawn(c"guard", c"sentry", 1.0, 5.0);
    rig.step(&host);
    rig.step(&host);
    ok(stakeout_despawn(rig.0, guard));
    rig.step(&host);
    let called = |is_new| format!("shout at={thief} {is_new}");
    assert_eq!(log, [called(true), called(false), called(true), format!("{guard} stops shout")]);
}

#[test]
fn with_no_callback_a_call_waits_for_its_answer() {
    let rig = Rig::new(SENTRY);
    let guard = rig.spawn(c"guard", c"sentry", 1.0, 5.0);
    rig.spawn(c"thief", c"", 8.0, 5.0);
    let called = first(&rig.run(5), Kind::Called);
    assert_eq!(rig.state(guard), "alarm");
    ok(unsafe {
        stakeout_answer(rig.0, StakeoutCallId { actor: guard, serial: called.index }, null())
    });
    rig.run(2);
    assert_eq!(rig.state(guard), "calm");
}

#[test]
fn an_agent_opens_a_door_on_a_mesh_that_was_baked_ahead() {
    let (outline, keys) = ([at(9.0, 0.0), at(10.0, 10.0)], c"keys".as_ptr());
    let gate = StakeoutGate { needs: &keys, need_count: 1, call: null(), takes: 1.0 };
    let doors = [StakeoutWall { flags: STAKEOUT_WALL_DOOR, gate, ..wall(&outline) }];
    let (baker, rig, level) = (Rig::new(WALKER), Rig::new(WALKER), level(&doors));
    ok(unsafe { stakeout_set_level(baker.0, &StakeoutLevel { cell: 0.25, ..level }) });
    let baked = list(|bytes, count| unsafe { stakeout_get_navmesh(baker.0, bytes, count) });
    ok(unsafe {
        stakeout_set_level(
            rig.0,
            &StakeoutLevel { baked: baked.as_ptr(), baked_length: baked.len(), ..level },
        )
    });

    let walker = rig.spawn(c"walker", c"walker", 2.0, 5.0);
    // Under 7 m at 3 m/s, and a second at the door.
    assert!(rig.run(180).iter().all(|event| event.kind != Kind::OpenedDoor));
    assert_eq!(first(&rig.run(30), Kind::OpenedDoor).index, 0);
    ok(stakeout_set_wall_open(rig.0, 0, true));
    rig.run(200);
    assert!((rig.agent(walker).pose.position.x - 18.0).abs() < 0.02);
}

#[test]
fn a_link_joins_two_islands_of_an_engines_navmesh() {
    let island = |x: f32| {
        [
            at(x, 0.0),
            at(x + 8.0, 0.0),
            at(x + 8.0, 10.0),
            at(x, 0.0),
            at(x + 8.0, 10.0),
            at(x, 10.0),
        ]
    };
    let navmesh = [island(0.0), island(12.0)].concat();
    let gate = StakeoutGate::default();
    let jump = StakeoutLink {
        name: c"jump".as_ptr(),
        gate,
        from: at(7.0, 5.0),
        to: at(13.0, 5.0),
        one_way: true,
    };
    let level =
        StakeoutLevel { navmesh: navmesh.as_ptr(), navmesh_count: 12, ..stakeout_default_level() };
    let rig = Rig::new(WALKER);
    ok(unsafe { stakeout_set_level(rig.0, &level) });
    rig.spawn(c"early", c"walker", 2.0, 5.0);
    assert_eq!(text(first(&rig.run(2), Kind::GaveUp).detail), "no_route");

    ok(unsafe {
        stakeout_set_level(rig.0, &StakeoutLevel { links: &jump, link_count: 1, ..level })
    });
    let events = rig.run(400);
    assert_eq!(text(first(&events, Kind::TookLink).name), "jump");
    assert_eq!(first(&events, Kind::Planned).amount, 16.0);
    assert!((first(&events, Kind::Arrived).at.x - 18.0).abs() < 0.02);
}

#[test]
fn tiles_and_terrain_bend_a_route() {
    let length = |tiles: [u8; 9], cost| {
        let outline = [at(8.0, 0.0), at(16.0, 16.0)];
        let marsh = StakeoutTerrain { outline: outline.as_ptr(), outline_count: 2, cost: 1 };
        let mut level = stakeout_default_level();
        (level.tiles, level.columns, level.rows, level.tile) = (tiles.as_ptr(), 3, 3, 8.0);
        (level.neighbours, level.smooth) = (4, 0);
        (level.terrain, level.terrain_count) = (&marsh, usize::from(cost > 1));
        let rig = Rig::new(WALKER);
        ok(unsafe { stakeout_set_level(rig.0, &level) });
        assert_eq!(stakeout_set_terrain(rig.0, 0, cost) == StakeoutStatus::Ok, cost > 1);
        ok(stakeout_walk(rig.0, rig.spawn(c"walker", c"", 4.0, 4.0), at(20.0, 4.0)));
        first(&rig.run(2), Kind::Planned).amount
    };
    assert_eq!(length([1; 9], 1), 16.0);
    assert_eq!(length([1, 0, 1, 1, 1, 1, 1, 1, 1], 1), 32.0);
    assert_eq!(length([1, 9, 1, 1, 1, 1, 1, 1, 1], 1), 32.0);
    assert_eq!(length([1; 9], 50), 48.0);
}

#[test]
fn a_save_and_a_checkpoint_bring_back_doors_for_rays_and_the_despawned() {
    let outline = [at(4.0, 0.0), at(5.0, 10.0)];
    // One that blocks only sight means nothing to routes, and must come back too.
    for blocks in [STAKEOUT_CHANNEL_SIGHT, STAKEOUT_CHANNEL_SIGHT | STAKEOUT_CHANNEL_MOVEMENT] {
        let rig = Rig::new(SENTRY);
        ok(unsafe {
            stakeout_set_level(rig.0, &level(&[StakeoutWall { blocks, ..wall(&outline) }]))
        });
        let (guard, thief) =
            (rig.spawn(c"guard", c"sentry", 1.0, 5.0), rig.spawn(c"thief", c"", 8.0, 5.0));
        ok(stakeout_set_wall_open(rig.0, 0, true));
        let (save, roles) = (rig.save(), [role(c"guard", c"sentry"), role(c"thief", c"")]);
        ok(stakeout_checkpoint(rig.0, 7));
        let ways_back: [&dyn Fn() -> StakeoutStatus; 2] =
            [&|| stakeout_roll_back(rig.0, 7), &|| unsafe {
                stakeout_restore(rig.0, save.as_ptr(), save.len(), roles.as_ptr(), 2)
            }];
        for go_back in ways_back {
            ok(stakeout_set_wall_open(rig.0, 0, false));
            ok(stakeout_despawn(rig.0, guard));
            ok(go_back());
            assert!(get(|open| unsafe { stakeout_is_wall_open(rig.0, 0, open) }));
            rig.run(1);
            assert_eq!(
                (rig.agent(guard).target, text(rig.agent(guard).type_name)),
                (thief, "sentry")
            );
        }
        ok(unsafe { stakeout_restore(rig.0, save.as_ptr(), save.len(), roles.as_ptr(), 1) });
        assert_eq!(rig.report(), "thief: dropped the actor\n");
    }
}

#[test]
fn loading_again_patches_the_living_and_a_mistake_leaves_them() {
    let rig = Rig::new(SENTRY);
    let guard = rig.spawn(c"guard", c"sentry", 1.0, 5.0);
    rig.spawn(c"thief", c"", 15.0, 5.0);
    rig.run(1);
    assert_eq!(rig.load("types: {sentry: {sihgt: {}}}"), StakeoutStatus::BadFile);
    rig.run(1);
    assert_eq!(rig.state(guard), "watch");
    ok(rig.load(&SENTRY.replace("range: 12", "range: 20")));
    rig.run(2);
    assert_eq!((rig.state(guard), rig.report()), ("alarm", ""));
    ok(rig.load(&SENTRY.replace("alarm", "siren")));
    assert!(rig.report().contains("guard: dropped the state `alarm`"), "{}", rig.report());
}

#[test]
fn a_role_may_have_its_own_brain_and_patrol() {
    let rig = Rig::new(WALKER);
    ok(unsafe { stakeout_set_level(rig.0, &level(&[])) });
    ok(unsafe {
        stakeout_load_brain(rig.0, c"round".as_ptr(), &file(c"round.brain.yaml", "do: patrol"))
    });
    let (walker, posts) = (rig.spawn(c"walker", c"walker", 2.0, 2.0), [at(2.0, 8.0), at(2.0, 2.0)]);
    let role = StakeoutRole {
        brain: c"round".as_ptr(),
        patrol: posts.as_ptr(),
        patrol_count: 2,
        ..role(c"", c"walker")
    };
    ok(unsafe { stakeout_set_role(rig.0, walker, &role) });
    rig.run(2);
    let route = list(|first, count| unsafe { stakeout_get_route(rig.0, walker, first, count) });
    assert_eq!(route.last(), Some(&posts[0]));
    assert!(get(|it| unsafe { stakeout_is_active(rig.0, walker, c"patrol".as_ptr(), it) }));
}

#[test]
fn a_fact_of_each_kind_comes_back_as_it_was_set() {
    let facts = "{a: false, b: 1, c: [0, 0], d: none, e: {one_of: [calm, wild]}, f: 1s}";
    let rig = Rig::new(&format!(
        "squads: {{pack: {{facts: {facts}}}}}\ntypes: {{wolf: {{facts: {facts}}}}}"
    ));
    let (wolf, blank) = (rig.spawn(c"wolf", c"wolf", 0.0, 0.0), StakeoutValue::default());
    let values = [
        (c"a", StakeoutValue { kind: STAKEOUT_VALUE_FLAG, number: 1.0, ..blank }),
        (c"b", StakeoutValue { kind: STAKEOUT_VALUE_NUMBER, number: 2.5, ..blank }),
        (c"c", StakeoutValue { kind: STAKEOUT_VALUE_POINT, point: at(3.0, 4.0), ..blank }),
        (c"d", StakeoutValue { kind: STAKEOUT_VALUE_ACTOR, actor: wolf, ..blank }),
        (c"e", StakeoutValue { kind: STAKEOUT_VALUE_NAME, name: c"wild".as_ptr(), ..blank }),
        (c"f", StakeoutValue { kind: STAKEOUT_VALUE_NUMBER, number: 0.25, ..blank }),
    ];
    let plain = |value: StakeoutValue| (StakeoutValue { name: null(), ..value }, text(value.name));
    for (fact, value) in values.map(|(fact, value)| (fact.as_ptr(), value)) {
        ok(unsafe { stakeout_set_fact(rig.0, wolf, fact, value) });
        assert_eq!(
            plain(get(|it| unsafe { stakeout_get_fact(rig.0, wolf, fact, it) })),
            plain(value)
        );
        ok(unsafe { stakeout_set_squad_fact(rig.0, c"pack".as_ptr(), fact, value) });
        assert_eq!(
            plain(get(|it| unsafe { stakeout_get_squad_fact(rig.0, c"pack".as_ptr(), fact, it) })),
            plain(value)
        );
    }
    ok(unsafe { stakeout_set_squad(rig.0, wolf, c"pack".as_ptr()) });
    assert_eq!(text(rig.agent(wolf).squad), "pack");
}

#[test]
fn a_tick_allocates_nothing_once_its_arrays_have_grown() {
    let rig = Rig::new(
        "types: {guard: {sight: {range: 9}, patrol: [[9, 2], [2, 2]], brain: {do: patrol}}}",
    );
    ok(unsafe { stakeout_set_level(rig.0, &level(&[])) });
    rig.spawn(c"guard", c"guard", 2.0, 2.0);
    rig.spawn(c"thief", c"", 15.0, 2.0);
    rig.run(600);
    let mut events = 0;
    let made = allocation_counter::measure(|| {
        (0..600).for_each(|_| events += rig.step(&StakeoutHost::default()).len())
    });
    assert!(events > 8 && made.count_total == 0, "{events} events, {made:?}");
}
