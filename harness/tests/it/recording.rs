//! An unruly game is recorded, and the binary must then decide as that game's runtime did.

use std::collections::BTreeMap;
use std::ops::Range;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use stakeout::ai::brain::{Call, CallId, Catalog, GameTask, Reply};
use stakeout::ai::geometry::{Faces, Gate, Hit, Ray, Rays, Shape, Tiles, Wall, WallId, Walls};
use stakeout::ai::navigation::{
    Goal, GridNavigator, GridSettings, Level, Link, MeshNavigator, NavMesh, RouteEvent, TerrainId,
};
use stakeout::ai::perception::{Attitude, Noise};
use stakeout::ai::record::{Recording, Stage};
use stakeout::ai::yaml::NoFiles;
use stakeout::ai::{
    ActorId, ActorType, Budget, Error, Event, EventKind, Host, Name, Pose, Rate, Runtime, Settings,
    Vec3, Work,
};

use crate::project::Project;

const CAST: &str = "
types:
  guard:
    team: watch
    can: hands
    sight: {range: 9, every: 100ms, notice: 100ms}
    hearing: {range: 15, occlusion: 0.5}
    senses: {pain: {}}
    brain:
      facts: {alarm: false}
      states:
        roam: {do: {wander: {radius: 5}}, failed: radio}
        radio: {do: {call: radio, timeout: 300ms}, done: roam, failed: sulk}
        sulk: {do: {look_around: 300ms}, done: roam}
        check: {do: {move_to: noise}, done: radio, failed: sulk}
        pursue: {do: {chase: target}, failed: sulk}
        hide: {do: idle}
      transitions:
        - {to: hide, when: alarm}
        - {to: pursue, when: sees_target or senses(pain)}
        - {from: [pursue, hide], to: radio}
        - {to: check, when: heard_noise}
        - {from: roam, to: radio, after: 700ms}
  thief: {team: gang}
# These are for scenarios that include the part, and a recording must take none of them.
world: {walls: {everywhere: {min: [-99, -99], max: [99, 99]}}}
actors: {stranger: {position: [3, 3]}}
invariants: [always: stranger.x > 9]
";
const DOOR: WallId = WallId::new(0);

struct Game {
    runtime: Runtime,
    types: BTreeMap<String, ActorType>,
    level: Level,
    host: Tasks,
    allocations: u64,
}

/// It answers a call in any of the ways that a host can.
struct Tasks {
    walls: Walls,
    dice: Pcg32,
    waiting: Vec<CallId>,
}

impl Tasks {
    fn roll(&mut self, sides: u32) -> u32 {
        self.dice.next_u32() % sides
    }
}

impl Rays for Tasks {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.walls.cast(ray)
    }
}

impl Host for Tasks {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.waiting.push(call.id());
        [Reply::Done, Reply::Failed(call.task()), Reply::Later, Reply::Running]
            [self.roll(4) as usize]
    }

    fn step(&mut self, _: &mut Call<'_>) -> Reply {
        if self.roll(12) == 0 { Reply::Done } else { Reply::Running }
    }
}

fn level() -> Result<Level, Error> {
    let tiles =
        Tiles::new(Vec3::xz(-2.0, -1.0), 1.0, [20, 16], |column, row| column == 9 && row < 7)?;
    let floor = tiles.bounds();
    let leaves = [Shape::rect([7.0, 6.0], [8.0, 8.0])?, Shape::rect([7.0, 8.0], [8.0, 10.0])?];
    let hedge =
        Wall::new(Shape::polygon([[11.0, 3.0], [13.5, 4.0], [12.0, 5.5]])?).with_height(1.0);
    let mut level = Level::new(floor, &Walls::with_tiles([Wall::of_shapes(leaves), hedge], tiles)?);
    level.tile_costs = Some((0..320).map(|tile| [1, 1, 1, 1, 1, 3, 40][tile % 7]).collect());
    level.add_terrain(Shape::rect([1.0, 9.0], [5.0, 12.0])?, 4);
    Ok(level)
}

impl Game {
    fn new(seed: u64, entries: usize) -> Result<Self, Error> {
        let catalog = Catalog::default().task(GameTask::new("radio").needs("hands"));
        let types = ActorType::all_from_yaml("cast.part.yaml", CAST, &NoFiles, &catalog).unwrap();
        let mut runtime = Runtime::new(
            Settings::default().with_rate(Rate::new(30)?).with_seed(seed).with_recording(entries),
        );
        let level = level()?;
        runtime
            .set_navigator(Box::new(GridNavigator::new(level.clone(), GridSettings::default())?));
        runtime.set_attitude("watch", "town", Attitude::Neutral);
        let (walls, dice) = (level.walls.clone(), Pcg32::seed_from_u64(seed));
        let host = Tasks { walls, dice, waiting: Vec::with_capacity(10_000) };
        let mut game = Self { runtime, types, level, host, allocations: 0 };
        (0..4).try_for_each(|number| game.spawn(number))?;
        Ok(game)
    }

    /// A pose that is well clear of every wall.
    fn anywhere(&mut self) -> Result<Pose, Error> {
        let [x, z] = [16, 13].map(|side| self.host.roll(side * 1000) as f32 / 997.0);
        if self.level.walls.clearance(Vec3::xz(x, z)) < Some(1.0) {
            return self.anywhere();
        }
        Pose::new([x, z], Vec3::EAST.turned(self.host.roll(360).into()))
    }

    /// Keys repeat, and some are no names.
    fn spawn(&mut self, number: u32) -> Result<(), Error> {
        let (key, kind) = match number {
            0 => ("Guard \"1\"", self.types["guard"].clone()),
            1 => (
                "not",
                self.types["guard"].clone().with(|guard| (guard.speed, guard.can) = (2.2, vec![])),
            ),
            2 => ("wall0", self.types["thief"].clone()),
            _ => (
                "no",
                self.types["thief"].clone().with(|thief| thief.profile.team = Some("town".into())),
            ),
        };
        let pose = self.anywhere()?;
        self.runtime.spawn(key, &kind, pose).map(drop)
    }

    fn play(mut self, ticks: u32) -> Result<Self, Error> {
        for _ in 0..ticks {
            let actors: Vec<_> = self.runtime.actors().collect();
            actors.iter().try_for_each(|&actor| self.carry(actor))?;
            let [one, other] = [(); 2].map(|()| actors[self.host.roll(4) as usize]);
            self.meddle(one, other)?;
            let tick = allocation_counter::measure(|| self.runtime.tick(1, &mut self.host));
            self.allocations += tick.count_total;
        }
        Ok(self)
    }

    /// Bodies mostly obey. Physics shoves them now and then, and drags those with no brain.
    fn carry(&mut self, actor: ActorId) -> Result<(), Error> {
        let agent = self.runtime.agent(actor)?;
        let mut pose = self.runtime.motion(actor)?.applied_to(agent.pose(), self.runtime.rate());
        if self.runtime.now() > 0 && (agent.brain().is_none() || self.host.roll(20) == 0) {
            let facing = pose.facing().turned(f64::from(self.host.roll(30)) - 10.0);
            pose = Pose::new(pose.position() + facing * 0.07, facing)?;
        }
        self.runtime.set_pose(actor, pose)
    }

    fn meddle(&mut self, one: ActorId, other: ActorId) -> Result<(), Error> {
        let (pose, flag) = (self.anywhere()?, self.host.roll(3) == 0);
        let (runtime, at) = (&mut self.runtime, pose.position());
        let is_guard = runtime.agent(one)?.brain().is_some();
        match self.host.roll(120) {
            0..3 => {
                runtime.make_noise(Noise::new(at, 9.5, "bang").with_source(flag.then_some(one)))
            }
            3..6 if is_guard => runtime.set_fact(one, "alarm", flag),
            6 if is_guard && one != other => runtime.stimulate(one, "pain", other, at),
            7 => runtime.teleport(one, pose),
            8 => runtime
                .set_wall_open(DOOR, flag)
                .and(self.host.walls.set_open(DOOR, flag))
                .map(drop),
            9 | 10 => runtime.set_enabled(one, !flag),
            11 => runtime.set_speed(one, at.x / 3.0),
            12 => runtime.set_priority(one, at.z),
            13 => runtime.set_groups(one, &[Name::new("marked")]),
            14 if !is_guard => runtime.set_team(one, Some("gang".into())),
            15 if one != other => runtime.forget(one, other),
            16 => runtime.set_terrain(TerrainId::new(0), 1 + at.x as u8),
            17 => {
                runtime.set_budget(Budget::default().with_limit(Work::Steps, 40 + at.x as u32));
                Ok(())
            }
            18 => runtime.walk(one, Goal::new(at)),
            19 => runtime.despawn(one).and_then(|()| self.spawn(one.slot() as u32)),
            20..40 => {
                let result = if flag { Err("static".into()) } else { Ok(()) };
                self.host.waiting.pop().map(|call| runtime.answer(call, result));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn stage(&self) -> Stage<'_> {
        Stage::default()
            .types("cast.part.yaml", &self.types)
            .grid(&self.level, GridSettings::default())
    }

    fn recording(&self) -> Recording {
        self.runtime.recording(&self.stage()).unwrap()
    }
}

fn played(seed: u64, entries: usize, ticks: u32) -> Game {
    Game::new(seed, entries).and_then(|game| game.play(ticks)).unwrap()
}

fn project(scenario: &str) -> Project {
    Project::new(&[("cast.part.yaml", CAST), ("play.yaml", scenario)])
}

/// Expects every actor to end on the very spot where it did in the game.
fn ends(game: &Game, scenario: &str) -> String {
    let actors = scenario.lines().skip_while(|line| *line != "actors:").skip(1);
    let names = actors.map_while(|line| line.strip_prefix("  ")?.split(':').next());
    let living = names.map(|name| name.trim_matches('"')).filter(|name| {
        !scenario.contains(&format!("despawn: {name}}}"))
            && !scenario.contains(&format!("despawn: \"{name}\"}}"))
    });
    let end = |(name, id)| {
        let Vec3 { x, z, .. } = game.runtime.agent(id).unwrap().pose().position();
        format!("  - that: \"{name}.position ~= [{x}, {z}] +- 0.000001\"\n")
    };
    living.zip(game.runtime.actors()).map(end).collect()
}

#[test]
fn a_recording_replays_every_decision_in_its_tick() {
    for seed in 0..8 {
        let game = played(seed, 100_000, 600);
        let Recording { scenario, gaps, .. } = game.recording();
        assert_eq!((gaps, game.allocations), (vec![], 0), "seed {seed}");
        assert!(scenario.contains("finish:"), "seed {seed}");
        let ran = project(&(scenario.clone() + &ends(&game, &scenario))).run("run play.yaml");
        assert_eq!(ran.status, 0, "seed {seed}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_recording_fails_once_the_brain_decides_otherwise() {
    let project = project(&played(0, 100_000, 600).recording().scenario);
    project.edit("cast.part.yaml", "look_around: 300ms", "look_around: 400ms");
    project.run("run play.yaml").says(1, "entered(");
}

#[test]
fn a_wrapped_buffer_gives_the_latest_stretch_and_says_so() {
    for seed in 0..4 {
        let game = played(seed, 400, 900);
        let Recording { scenario, gaps, .. } = game.recording();
        assert_eq!(game.allocations, 0);
        let number =
            |after: &str| scenario.split(after).nth(1)?.split(' ').next()?.parse::<u32>().ok();
        let (first, duration) = (number("starts at tick ").unwrap(), number("duration: ").unwrap());
        assert!(first > 600 && duration > 30 && first + duration == 899, "{first} + {duration}");
        assert!(gaps[0].starts_with("the buffer had wrapped"));
        project(&scenario).run("check play.yaml").exits(0);
    }
}

#[test]
fn what_a_script_can_not_say_is_a_gap() {
    let mut game = played(0, 100_000, 5);
    game.runtime.set_attitude("watch", "gang", Attitude::Friendly);
    game.runtime.tick(3, &mut game.host);
    let Recording { scenario, gaps, .. } = game.recording();
    assert_eq!(gaps.len(), 2);
    assert!(gaps.iter().all(|gap| scenario.contains(gap)));
    project(&scenario).run("check play.yaml").exits(0);
}

#[test]
fn a_steered_actor_has_no_steps() {
    let game = played(0, 100_000, 100);
    let steered = game.runtime.recording(&game.stage().steered("not")).unwrap();
    let has_steps = |it: &Recording| it.scenario.contains("actor: actor_not\n");
    assert!(has_steps(&game.recording()) && !has_steps(&steered));
}

#[test]
fn a_recording_needs_a_tick_room_and_the_types() {
    let refusal = |game: Game| game.runtime.recording(&game.stage()).unwrap_err().to_string();
    assert!(refusal(played(0, 0, 10)).contains("set to `record`"));
    assert!(refusal(played(0, 100, 0)).contains("a tick long"));
    assert!(refusal(played(0, 3, 10)).contains("room for every actor"));
    let bare = played(0, 1000, 10).runtime.recording(&Stage::default());
    assert!(bare.unwrap_err().to_string().contains("`Guard \"1\"`"));
}

#[test]
fn play_on_a_mesh_keeps_its_heights_and_its_door() {
    let cast = "types: {cat: {can: paws, brain: {facts: {bowl: [3, 3, 3]}, do: {move_to: bowl}}}}";
    let types =
        ActorType::all_from_yaml("cast.part.yaml", cast, &NoFiles, &Catalog::default()).unwrap();
    let corners = [[0, 0, 0], [0, 0, 20], [20, 0, 0], [0, 3, 0], [0, 3, 20], [20, 3, 0]];
    let corners = [&corners[..], &[[4, 0, 0], [4, 0, 16], [4, 2, 0]]].concat();
    let triangles = corners.as_chunks::<3>().0.iter().map(|it| it.map(|at| at.map(|it| it as f32)));
    let faces =
        |range: Range<usize>| Faces::new(triangles.clone().take(range.end).skip(range.start));
    let flap = Wall::of_movable_faces(faces(2..3).unwrap()).with_name("flap");
    let walls =
        [flap.with_door(Gate::default().with_need("paws")), Wall::of_faces(faces(0..2).unwrap())];
    let mut level = Level::of_faces(&Walls::new(walls).unwrap());
    level.links.push(Link::new("hatch", [9.0, 3.0, 1.0], [9.0, 0.0, 2.0]));

    let mut runtime = Runtime::new(Settings::default().with_recording(1000));
    let mesh = NavMesh::bake(&level, None).unwrap();
    runtime.set_navigator(Box::new(MeshNavigator::new(level.clone(), mesh).unwrap()));
    let mut pose = Pose::new([2.0, 3.0, 1.0], Vec3::EAST).unwrap();
    let (cat, mut walls) =
        (runtime.spawn("cat", &types["cat"], pose).unwrap(), level.walls.clone());
    runtime.set_fact(cat, "bowl", Vec3::xz(2.0, 1.0)).unwrap();
    for _ in 0..480 {
        runtime.tick(1, &mut walls);
        let is_opened = |it: &Event| matches!(it.kind, EventKind::Route(RouteEvent::Opened { .. }));
        if runtime.events().iter().any(is_opened) {
            runtime.set_wall_open(DOOR, true).unwrap();
        }
        pose = runtime.motion(cat).unwrap().applied_to(pose, runtime.rate());
        runtime.set_pose(cat, pose).unwrap();
    }
    assert!(pose.position().distance(Vec3::xz(2.0, 1.0)) < 0.02, "{pose:?}");

    let stage = Stage::default().types("cast.part.yaml", &types).mesh(&level, Some("a.obj"), None);
    let file = String::from_iter(corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")));
    let file = format!("{file}f 1 2 3\nf 4 5 6\no flap\nf 7 8 9\n");
    let played = runtime.recording(&stage.steered("cat")).unwrap().scenario;
    let check = "include: played.part.yaml\nexpect: [that: 'cat.position ~= [2, 0, 1] +- 0.02 and flap.open']";
    let files = [
        ("cast.part.yaml", cast),
        ("a.obj", &file),
        ("played.part.yaml", &played),
        ("a.yaml", check),
    ];
    Project::new(&files).run("bless a.yaml").says(0, "1 passed");
}

#[test]
fn a_squad_that_the_game_made_is_in_the_recording() -> Result<(), Error> {
    let cast = "
squads: {alpha: {facts: {alarm: {one_of: [calm, raised]}}, tokens: {attack: 1}}}
types:
  soldier: {squad: alpha, brain: {do: {priority: [{name: fire, when: squad.alarm == raised, holding: attack, wait: 9s}, idle]}}}";
    let types =
        ActorType::all_from_yaml("cast.part.yaml", cast, &NoFiles, &Catalog::default()).unwrap();
    let bravo = types["soldier"].squad.clone().unwrap().called("bravo");
    let mut runtime = Runtime::new(Settings::default().with_recording(1000));
    let pose = Pose::new(Vec3::ZERO, Vec3::EAST)?;
    let ann = runtime.spawn("ann", &types["soldier"], pose)?;
    runtime.spawn("bob", &types["soldier"].clone().with(|it| it.squad = Some(bravo)), pose)?;
    for tick in 0..5 {
        match tick {
            1 => runtime.set_squad_fact("bravo", "alarm", Name::from("raised"))?,
            2 => runtime.set_squad(ann, Some("bravo".into()))?,
            _ => {}
        }
        runtime.tick(1, &mut Walls::default());
    }
    let scenario = runtime.recording(&Stage::default().types("cast.part.yaml", &types))?.scenario;
    let project = Project::new(&[("a.yaml", &scenario), ("cast.part.yaml", cast)]);
    project.run("run a.yaml").exits(0);
    project.run("why a.yaml ann.holds(attack)").says(0, "held by bob; ann is next");
    Ok(())
}
