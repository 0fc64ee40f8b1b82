//! Calls the library in any order, with any values. A fuzz target shares this file.
//!
//! No call may break the world, one that is refused must say why and change nothing, and no body may
//! be told to move at a speed that is no number.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use arbitrary::Unstructured;
use stakeout_c::*;

use crate::rig::*;

const TYPES: &str = "
squads: {pack: {facts: {a: false}, tokens: {voice: 1}}}
types:
  a:
    {squad: pack, team: a, solid: true, can: a, share: {range: 9}, facts: {a: 1, b: none}, patrol: [[9, 2], [2, 8]],
     sight: {range: 9, ignore: a}, hearing: {range: 20}, senses: {b: {}},
     brain: {do: {priority: [
       {when: sees_target, holding: voice, call: {task: shout, with: {at: target}}},
       {when: knows_target, chase: target}, {when: heard_noise, move_to: noise}, patrol]}}}
  b: {team: b, blocks: sight, facts: {a: 1s, b: [0, 0]}, brain: {do: {wander: {radius: 5}}}}
";
const FILES: [&str; 4] =
    [TYPES, "types: {a: {sight: {range: 3}}}", "do: {call: shout}", "types: ["];
const WORDS: [&CStr; 8] = [c"a", c"a", c"b", c"b", c"pack", c"rays", c"", c"\xff"];
const ODD: [f32; 6] = [f32::NAN, f32::INFINITY, -1.0, -0.0, 1e30, 1e-30];

struct Caller<'a> {
    input: Unstructured<'a>,
    world: StakeoutWorld,
    /// The living and the dead.
    actors: Vec<StakeoutActor>,
    saved: Vec<u8>,
    has_misreplied: bool,
}

/// Returns how many ticks it ran.
pub(crate) fn check(bytes: &[u8]) -> usize {
    let rig = Rig::new(TYPES);
    let actors =
        vec![rig.spawn(c"a", c"a", 2.0, 2.0), rig.spawn(c"b", c"b", 8.0, 3.0), 0, u64::MAX];
    let (input, saved) = (Unstructured::new(bytes), rig.save());
    let mut caller = Caller { input, world: rig.0, actors, saved, has_misreplied: false };
    let mut ticks = 0;
    while !caller.input.is_empty() {
        let (before, call) = (rig.save(), caller.below(44));
        caller.has_misreplied = false;
        match unsafe { caller.call(call) } {
            StakeoutStatus::Ok => ticks += usize::from(call >= 36),
            StakeoutStatus::Broken => panic!("call {call}: {}", message()),
            _ => {
                assert_ne!(message(), "");
                assert!(
                    caller.has_misreplied || rig.save() == before,
                    "call {call}: {}",
                    message()
                );
            }
        }
    }
    ticks
}

impl Caller<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.input.choose_index(count).unwrap_or(0)
    }

    fn is_rare(&mut self) -> bool {
        self.below(24) == 23
    }

    fn number(&mut self) -> f32 {
        if self.is_rare() { ODD[self.below(ODD.len())] } else { self.below(48) as f32 / 4.0 }
    }

    fn point(&mut self) -> StakeoutVec3 {
        let y = if self.is_rare() { self.number() } else { 0.0 };
        StakeoutVec3 { y, ..at(self.number(), self.number()) }
    }

    fn pose(&mut self) -> StakeoutPose {
        StakeoutPose {
            position: self.point(),
            facing: if self.is_rare() { self.point() } else { EAST },
        }
    }

    fn word(&mut self) -> *const c_char {
        WORDS.get(self.below(WORDS.len() + 1)).map_or(null(), |word| word.as_ptr())
    }

    fn actor(&mut self) -> StakeoutActor {
        let place = self.below(self.actors.len());
        self.actors[place]
    }

    fn or_null<T>(&mut self, value: &mut T) -> *mut T {
        if self.is_rare() { null_mut() } else { value }
    }

    fn value(&mut self) -> StakeoutValue {
        let (kind, number) = (self.below(7) as u32, self.number().into());
        StakeoutValue { kind, number, point: self.point(), actor: self.actor(), name: self.word() }
    }

    fn role(&mut self, patrol: &[StakeoutVec3]) -> StakeoutRole {
        let brain = if self.is_rare() { self.word() } else { null() };
        let (patrol, patrol_count) = (patrol.as_ptr(), self.below(patrol.len() + 1));
        StakeoutRole { key: self.word(), type_name: self.word(), brain, patrol, patrol_count }
    }

    fn file(&mut self) -> StakeoutFile {
        file(c"cast.part.yaml", FILES[self.below(FILES.len())])
    }

    unsafe fn set_level(&mut self, world: StakeoutWorld) -> StakeoutStatus {
        let points = [(); 6].map(|()| self.point());
        let tiles = [(); 9].map(|()| self.below(4) as u8);
        let gate = StakeoutGate {
            takes: self.number().into(),
            call: c"shout".as_ptr(),
            ..Default::default()
        };
        let walls = [&points[..2], &points[2..5]].map(|outline| {
            let (blocks, flags) = (7 - self.below(8) as u32, self.below(16) as u32);
            StakeoutWall { blocks, flags, gate, height: self.number(), ..wall(outline) }
        });
        let marsh = StakeoutTerrain {
            outline: points[4..].as_ptr(),
            outline_count: 2,
            cost: self.below(9) as u8,
        };
        let link =
            StakeoutLink { name: self.word(), gate, from: points[0], to: points[5], one_way: true };
        let mut level = level(&walls[..self.below(3)]);
        (level.routes, level.cell, level.tile) = (self.below(4) as u32, 1.0, 4.0);
        (level.terrain, level.terrain_count) = (&marsh, self.below(2));
        match self.below(8) {
            1 => (level.tiles, level.columns, level.rows) = (tiles.as_ptr(), 3, 3),
            2 => (level.links, level.link_count) = (&link, 1),
            3 => (level.navmesh, level.navmesh_count) = (points.as_ptr(), 6 - self.below(4)),
            4 => (level.mesh, level.mesh_count) = (points.as_ptr(), 6),
            5 => (level.baked, level.baked_length) = (tiles.as_ptr(), 9),
            6 => (level.clearance, level.step) = (self.number(), self.number()),
            _ => {}
        }
        unsafe { stakeout_set_level(world, self.or_null(&mut level)) }
    }

    unsafe fn tick(&mut self, world: StakeoutWorld) -> StakeoutStatus {
        unsafe extern "C" fn cast(
            user: *mut c_void,
            _: *const StakeoutRay,
            hit: *mut StakeoutVec3,
        ) -> bool {
            let caller = unsafe { &mut *user.cast::<Caller<'_>>() };
            assert_eq!(stakeout_despawn(caller.world, caller.actor()), StakeoutStatus::Busy);
            unsafe { *hit = caller.point() };
            caller.below(3) == 2
        }
        unsafe extern "C" fn run(
            user: *mut c_void,
            _: *const StakeoutCall,
            reason: *mut *const c_char,
        ) -> u32 {
            let caller = unsafe { &mut *user.cast::<Caller<'_>>() };
            unsafe { *reason = caller.word() };
            let reply = caller.below(5) as u32;
            caller.has_misreplied |=
                reply == STAKEOUT_REPLY_FAILED || reply > STAKEOUT_REPLY_RUNNING;
            reply
        }
        let (ticks, has_rays) = ([1, 1, 1, 0, 30, u32::MAX][self.below(6)], self.below(4) == 3);
        let host = StakeoutHost {
            cast: has_rays.then_some(cast),
            run: Some(run),
            cancel: None,
            user: user(self),
        };
        let status = unsafe { stakeout_tick(world, ticks, &host) };
        let world = self.world;
        for actor in list(|first, count| unsafe { stakeout_get_actors(world, first, count) }) {
            if status == StakeoutStatus::Ok {
                let motion = get(|it| unsafe { stakeout_get_motions(world, actor, it, 1) });
                assert!(
                    !(motion.velocity.x * 0.0 + motion.velocity.z * 0.0).is_nan(),
                    "{motion:?}"
                );
                ok(unsafe { stakeout_set_poses(world, actor, &motion.next, 1) });
            }
        }
        for event in list(|first, count| unsafe { stakeout_get_events(world, first, count) }) {
            assert!(event.actor != 0 && text(event.name).len() + text(event.detail).len() < 99);
        }
        status
    }

    unsafe fn call(&mut self, call: usize) -> StakeoutStatus {
        let world = if self.is_rare() { 0 } else { self.world };
        let (actor, mut count, mut words, mut flag) = (self.actor(), 0, null(), false);
        unsafe {
            match call {
                0 | 1 => {
                    let (patrol, mut made) = ([self.point(), self.point()], 0);
                    let status = stakeout_spawn(
                        world,
                        &self.role(&patrol),
                        self.pose(),
                        self.or_null(&mut made),
                    );
                    self.actors.extend((made != 0).then_some(made));
                    status
                }
                2 => stakeout_despawn(world, actor),
                3 => {
                    let patrol = [self.point()];
                    stakeout_set_role(world, actor, &self.role(&patrol))
                }
                4 => stakeout_load_types(world, &self.file()),
                5 => stakeout_load_brain(world, self.word(), &self.file()),
                6 | 7 => self.set_level(world),
                8 => {
                    let (actors, poses) = ([actor, self.actor()], [self.pose(), self.pose()]);
                    stakeout_set_poses(world, actors.as_ptr(), poses.as_ptr(), self.below(3))
                }
                9 => stakeout_teleport(world, actor, self.pose()),
                10 => stakeout_set_enabled(world, actor, self.below(3) > 0),
                11 => stakeout_set_fact(world, actor, self.word(), self.value()),
                12 => stakeout_set_team(world, actor, self.word()),
                13 => stakeout_set_groups(
                    world,
                    actor,
                    [self.word(), self.word()].as_ptr(),
                    self.below(3),
                ),
                14 => [stakeout_set_priority, stakeout_set_eye, stakeout_set_speed][self.below(3)](
                    world,
                    actor,
                    self.number(),
                ),
                15 => stakeout_set_squad(world, actor, self.word()),
                16 => stakeout_set_squad_fact(world, c"pack".as_ptr(), self.word(), self.value()),
                17 => stakeout_set_attitude(world, self.word(), self.word(), self.below(4) as u32),
                18 => stakeout_make_noise(world, self.point(), self.number(), self.word(), actor),
                19 => stakeout_stimulate(world, actor, self.word(), self.actor(), self.point()),
                20 => stakeout_forget(world, actor, self.actor()),
                21 => stakeout_walk(world, actor, self.point()),
                22 => stakeout_stop(world, actor),
                23 => stakeout_set_wall_open(world, self.below(3) as u32, self.below(2) == 0),
                24 => stakeout_set_terrain(world, self.below(2) as u32, self.below(9) as u8),
                25 => stakeout_set_budget(world, self.word(), self.below(3) as u32),
                26 => stakeout_answer(
                    world,
                    StakeoutCallId { actor, serial: self.below(3) as u64 },
                    self.word(),
                ),
                27 => {
                    self.saved =
                        list(|bytes, count| stakeout_save(self.world, bytes, count)).to_vec();
                    stakeout_checkpoint(world, self.below(2) as u32)
                }
                28 => stakeout_roll_back(world, self.below(2) as u32),
                29 => {
                    let roles = [role(c"a", c"a"), role(c"b", c"b"), self.role(&[])];
                    let length = self.saved.len() - usize::from(self.is_rare());
                    stakeout_restore(
                        world,
                        self.saved.as_ptr(),
                        length,
                        roles.as_ptr(),
                        3 - self.below(4),
                    )
                }
                30 => stakeout_record(
                    world,
                    &StakeoutStage { name: self.word(), ..Default::default() },
                    &mut words,
                ),
                31 => stakeout_get_fact(
                    world,
                    actor,
                    self.word(),
                    self.or_null(&mut StakeoutValue::default()),
                ),
                32 => stakeout_get_tracks(world, actor, self.or_null(&mut null()), &mut count),
                33 => stakeout_get_route(world, actor, &mut null(), self.or_null(&mut count)),
                34 => stakeout_is_active(world, actor, self.word(), self.or_null(&mut flag)),
                35 => match self.below(5) {
                    0 => stakeout_get_key(world, actor, self.or_null(&mut words)),
                    1 => stakeout_get_navmesh(world, &mut null(), &mut count),
                    2 => stakeout_is_wall_open(world, self.below(3) as u32, &mut flag),
                    3 => stakeout_get_squad_fact(
                        world,
                        self.word(),
                        self.word(),
                        &mut StakeoutValue::default(),
                    ),
                    _ => stakeout_get_agent(world, actor, self.or_null(&mut std::mem::zeroed())),
                },
                _ => self.tick(world),
            }
        }
    }
}
