//! Snapshots that an earlier release stored still open, and no harm to one leads to a panic.
//!
//! The files in `tests/stored` stand for users' save games, so none is ever written again. If a
//! change breaks this, it needs a new version of the format, a reader for the old, and new files.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use stakeout_ai::brain::{Catalog, GameTask};
use stakeout_ai::geometry::{Bounds, Shape, Wall, WallId, Walls};
use stakeout_ai::navigation::{CornerNavigator, Goal, GridNavigator, GridSettings, Level};
use stakeout_ai::perception::Noise;
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::*;

/// Between them, they keep something in every part of a snapshot.
const CAST: &str = "
types:
  guard:
    team: watch
    sight: {range: 9, fov: 360, delay: 0.2s, notice: 0.3s}
    hearing: {range: 20, occlusion: 0.5}
    share: {range: 20}
    separation: {distance: 1}
    tracks: {slots: 2}
    patrol: {offsets: [[0, 3], [0, 0]]}
    brain:
      facts: {alarm: false, shots: 0, post: [1, 1], foe: none}
      targeting: {when: target.facts.loot >= 0}
      queries:
        near:
          generate: {ring: {around: target, radius: 2, count: 4}}
          tests: [{test: path_cost, score: {range: [0, 20], curve: falling}}]
      states:
        patrol: {do: patrol}
        listen: {do: {all: [{look_around: 1s}, {move_to: noise}]}, done: patrol, failed: patrol}
        fight:
          do:
            all:
              - {query: {run: near, into: post, every: 0.5s}}
              - {repeat: forever, sequence: [{set: {foe: target}}, {add: {shots: 1}}, {call: shoot}]}
              - {face: {toward: target, keep: true}}
              - chase: target
      transitions:
        - {to: fight, when: knows_target, cooldown: 1s}
        - {from: patrol, to: listen, when: heard_noise}
  dog:
    team: watch
    hearing: {range: 20}
    tracks: {slots: 1}
    brain:
      do:
        utility:
          - {score: 0.5, timeout: 9s, wander: {radius: 3}}
          - {score: [{of: knows_target}], cooldown: 1s, flee: {from: target, distance: 4}}
  cart:
    brain: {do: {follow: {points: [[1, 9], [4, 9], [4, 11], [15, 11]], speed: 1}}}
  thief:
    facts: {loot: 2}
  juggler:
    brain:
      params: {r: 1, range: 4}
      facts: {n: 0, ready: true, tired: false}
      do:
        all:
          - priority:
              - {when: tired, idle: {}}
              - {name: drop, while: ready, sequence: [{wait: 0.2s}, {check: n < 0}]}
              - {repeat: forever, sequence: [{add: {n: $range}}, {wait: 0.3s}]}
          - {fallback: [{check: tired}, {retry: 9, invert: true, wait: 0.7s}]}
          - {repeat: forever, race: [{wait: 9s}, {optional: true, timeout: 0.8s, idle: {}}]}
          - {repeat: forever, random: [{wait: 0.4s}, {weight: 2, face: north}]}
";
const DOOR: WallId = WallId::new(1);
const ACTORS: [(&str, [f32; 2]); 5] = [
    ("guard", [2.5, 1.5]),
    ("dog", [2.5, 6.5]),
    ("cart", [1.0, 9.0]),
    ("thief", [14.5, 1.5]),
    ("juggler", [15.5, 11.5]),
];

/// Each stored snapshot: whether its level has a grid, and the ticks that had been run.
const STORED: [(bool, u32); 4] = [(true, 6), (true, 19), (true, 31), (false, 19)];

struct Fair {
    runtime: Runtime,
    walls: Walls,
    types: BTreeMap<String, ActorType>,
}

impl Fair {
    fn new(on_grid: bool) -> Self {
        let catalog = Catalog::default().task(GameTask::new("shoot"));
        let types = ActorType::all_from_yaml("cast.part.yaml", CAST, &NoFiles, &catalog).unwrap();
        let wall = |north, south| Wall::new(Shape::rect([8.0, north], [9.0, south]).unwrap());
        let walls = Walls::new([wall(0.0, 4.0), wall(4.0, 6.0)]).unwrap();
        let level = Level::new(Bounds::new([0.0, 0.0], [16.0, 12.0]), &walls);
        let budget = Budget::default().with_limit(Work::Steps, 12).with_limit(Work::Rays, 1);
        let settings = Settings::default().with_rate(Rate::new(10).unwrap()).with_seed(7);
        let mut runtime = Runtime::new(settings.with_budget(budget.with_limit(Work::Decisions, 3)));
        runtime.set_navigator(match on_grid {
            true => Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()),
            false => Box::new(CornerNavigator::new(level).unwrap()),
        });
        for (key, at) in ACTORS {
            runtime.spawn(key, &types[key], Pose::new(at, Vec3::EAST).unwrap()).unwrap();
        }
        Self { runtime, walls, types }
    }

    fn after(on_grid: bool, ticks: u32) -> Self {
        let mut fair = Self::new(on_grid);
        (0..ticks).for_each(|tick| fair.play(tick));
        fair
    }

    fn step(&mut self) {
        let runtime = &mut self.runtime;
        for id in runtime.actors().collect::<Vec<_>>() {
            let pose = runtime.agent(id).unwrap().pose();
            let _ =
                runtime.set_pose(id, runtime.motion(id).unwrap().applied_to(pose, runtime.rate()));
        }
        runtime.tick(1, &mut self.walls);
    }

    /// A tick, and then what the game does before the next.
    fn play(&mut self, tick: u32) {
        self.step();
        let (runtime, [guard, _, _, thief]) =
            (&mut self.runtime, [0, 1, 2, 3].map(|slot| ActorId::new(slot, 0)));
        match tick {
            3 => runtime.make_noise(Noise::new([12.5, 2.5], 30.0, "bang")).unwrap(),
            4 => runtime.walk(thief, Goal::new([4.5, 2.5])).unwrap(),
            5 => runtime.set_wall_open(DOOR, true).unwrap(),
            14 => runtime.teleport(thief, Pose::new([6.5, 8.5], Vec3::NORTH).unwrap()).unwrap(),
            18 => {
                runtime.make_noise(Noise::new([6.5, 7.5], 9.0, "step").with_source(thief)).unwrap();
                runtime.stimulate(guard, "hearing", thief, Vec3::xz(6.5, 7.5)).unwrap();
            }
            30 => {
                runtime.despawn(guard).unwrap();
                let pose = Pose::new([2.5, 1.5], Vec3::SOUTH).unwrap();
                runtime.spawn("guard", &self.types["guard"], pose).unwrap();
            }
            _ => {}
        }
    }

    fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        self.runtime.restore(snapshot, |key| self.types.get(key))
    }
}

fn stored(on_grid: bool, ticks: u32) -> Vec<u8> {
    let level = if on_grid { "grid" } else { "corners" };
    let path = format!("{}/tests/stored/1-{level}-{ticks}.snapshot", env!("CARGO_MANIFEST_DIR"));
    fs::read(path).unwrap()
}

#[test]
fn a_stored_snapshot_opens_whole_and_goes_on_as_the_run_that_it_was_taken_from() {
    for (on_grid, ticks) in STORED {
        let (mut played, mut restored) = (Fair::after(on_grid, ticks), Fair::new(on_grid));
        restored.restore(&stored(on_grid, ticks)).unwrap();
        for tick in ticks..60 {
            played.play(tick);
            restored.play(tick);
            assert_eq!(restored.runtime.events(), played.runtime.events());
        }
        assert!(restored.runtime.snapshot() == played.runtime.snapshot(), "{on_grid}, {ticks}");
        let guard = restored.runtime.agent(restored.runtime.actors().next().unwrap()).unwrap();
        assert_eq!(guard.state(), Some(Name::new("fight")));
    }
}

/// Puts each of some numbers in the place of each byte in turn. The checksum is made good, so that
/// it is the checks behind it that are tried.
fn check_refused_or_runs_on(sound: &[u8], numbers: impl Fn(u8) -> Vec<Vec<u8>>) {
    const CHECKSUM: std::ops::Range<usize> = 12..20;
    let mut fair = Fair::new(true);
    let (mut opened, mut refused, mut panics) = (0, 0, Vec::new());
    for at in CHECKSUM.end..sound.len() {
        for number in numbers(sound[at]).into_iter().filter(|number| *number != [sound[at]]) {
            let mut bytes = [&sound[..at], &number, &sound[at + 1..]].concat();
            let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[CHECKSUM.end..]);
            bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
            let runs_on = || fair.restore(&bytes).map(|()| (0..3).for_each(|_| fair.step()));
            match catch_unwind(AssertUnwindSafe(runs_on)) {
                Ok(Ok(())) => opened += 1,
                Ok(Err(_)) => refused += 1,
                Err(_) => panics.push((at, number)),
            }
        }
    }
    assert_eq!(panics, []);
    assert!(opened.min(refused) > sound.len() / 10, "{opened} opened, {refused} refused");
}

#[test]
fn a_snapshot_of_a_fight_with_any_one_number_changed_is_refused_or_runs_on() {
    let largest = [[0xff; 9].as_slice(), &[1]].concat();
    let numbers = |byte: u8| vec![vec![0], vec![byte.wrapping_add(1)], vec![0x7f], largest.clone()];
    check_refused_or_runs_on(&stored(true, 19), numbers);
}

#[test]
fn a_snapshot_of_waiting_routes_with_any_flag_changed_is_refused_or_runs_on() {
    check_refused_or_runs_on(&stored(true, 6), |byte| vec![vec![byte ^ 1]]);
}
