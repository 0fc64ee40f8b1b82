//! The runs that the stored snapshots were taken from.

use std::collections::BTreeMap;

use stakeout_ai::brain::{Call, CallId, Catalog, GameTask, Reply};
use stakeout_ai::geometry::{Bounds, Hit, Ray, Rays, Shape, Wall, WallId, Walls};
use stakeout_ai::navigation::{
    CornerNavigator, Goal, GridNavigator, GridSettings, Level, TerrainId,
};
use stakeout_ai::perception::{Attitude, Noise};
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::*;

pub(super) const DOOR: WallId = WallId::new(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Run {
    Grid,
    Corners,
    Market,
}

const FAIR: &[(&str, [f32; 2])] = &[
    ("guard", [2.5, 1.5]),
    ("dog", [2.5, 6.5]),
    ("cart", [1.0, 9.0]),
    ("thief", [14.5, 1.5]),
    ("juggler", [15.5, 11.5]),
];

const MARKET: &[(&str, [f32; 2])] = &[
    ("thief", [14.5, 3.5]),
    ("ghost", [0.5, 11.5]),
    ("waiter", [0.5, 0.5]),
    ("walker", [2.5, 1.5]),
    ("chaser", [2.5, 7.5]),
    ("stalker", [10.5, 10.5]),
    ("sentry", [4.5, 6.5]),
    ("cart", [1.0, 8.0]),
    ("looker", [1.5, 0.5]),
    ("turner", [2.5, 0.5]),
    ("drifter", [4.5, 3.5]),
    ("coward", [12.5, 8.5]),
    ("asker", [6.5, 5.5]),
    ("caller", [3.5, 0.5]),
    ("drummer", [4.5, 0.5]),
    ("racer", [5.5, 0.5]),
    ("chooser", [6.5, 0.5]),
    ("picker", [0.5, 2.5]),
    ("clerk", [0.5, 3.5]),
    ("watcher", [12.5, 3.5]),
    ("mate", [0.5, 4.5]),
    ("listener", [0.5, 5.5]),
];

pub(super) struct Game {
    walls: Walls,
    pub(super) cancelled: Vec<(CallId, Name)>,
}

impl Rays for Game {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.walls.cast(ray)
    }
}

impl Host for Game {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        match call.task().as_str() {
            "wave" => Reply::Done,
            "jam" => Reply::Failed("jammed".into()),
            "brood" => {
                call.report_state("brooding".into());
                call.go(Goal::new([7.5, 0.5]).with_speed(0.5)).unwrap();
                call.face(Some(Vec3::xz(0.0, 9.0))).unwrap();
                Reply::Running
            }
            _ => Reply::Later,
        }
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        self.cancelled.push((call, task));
    }
}

pub(super) struct Play {
    pub(super) runtime: Runtime,
    pub(super) game: Game,
    pub(super) types: BTreeMap<String, ActorType>,
    run: Run,
}

pub(super) fn cast_of(run: Run) -> &'static str {
    match run {
        Run::Market => include_str!("../../stored/market.part.yaml"),
        _ => include_str!("../../stored/fair.part.yaml"),
    }
}

pub(super) fn types(cast: &str) -> BTreeMap<String, ActorType> {
    let tasks = ["shoot", "wave", "jam", "brood"].map(GameTask::new);
    let catalog = tasks.into_iter().fold(Catalog::default(), Catalog::task);
    ActorType::all_from_yaml("cast.part.yaml", cast, &NoFiles, &catalog).unwrap()
}

impl Play {
    pub(super) fn new(run: Run) -> Self {
        let types = types(cast_of(run));
        let wall = |north, south| Wall::new(Shape::rect([8.0, north], [9.0, south]).unwrap());
        let mut walls = Walls::new([wall(0.0, 4.0), wall(4.0, 6.0)]).unwrap();
        walls.set_open(DOOR, run == Run::Market).unwrap();
        let mut level = Level::new(Bounds::new([0.0, 0.0], [16.0, 12.0]), &walls);
        let mut budget = Budget::default().with_limit(Work::Steps, 12);
        if run == Run::Market {
            level.add_terrain(Shape::rect([10.0, 0.0], [11.0, 12.0]).unwrap(), 1);
            budget = budget.with_limit(Work::Steps, 40);
        } else {
            budget = budget.with_limit(Work::Rays, 1).with_limit(Work::Decisions, 3);
        }
        let settings = Settings::default().with_rate(Rate::new(10).unwrap()).with_seed(7);
        let mut runtime = Runtime::new(settings.with_budget(budget));
        runtime.set_navigator(match run {
            Run::Corners => Box::new(CornerNavigator::new(level).unwrap()),
            _ => Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()),
        });
        for (key, at) in if run == Run::Market { MARKET } else { FAIR } {
            runtime.spawn(key, &types[*key], Pose::new(*at, Vec3::EAST).unwrap()).unwrap();
        }
        Self { runtime, game: Game { walls, cancelled: Vec::new() }, types, run }
    }

    pub(super) fn after(run: Run, ticks: u32) -> Self {
        let mut play = Self::new(run);
        (0..ticks).for_each(|tick| play.play(tick));
        play
    }

    pub(super) fn id(&self, key: &str) -> ActorId {
        self.runtime.actors().find(|id| self.runtime.agent(*id).unwrap().key() == key).unwrap()
    }

    pub(super) fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        self.runtime.restore(snapshot, |key| self.types.get(key))
    }

    pub(super) fn step(&mut self) {
        self.runtime.tick(1, &mut self.game);
        self.move_bodies();
    }

    fn move_bodies(&mut self) {
        let runtime = &mut self.runtime;
        for id in runtime.actors().collect::<Vec<_>>() {
            let pose = runtime.agent(id).unwrap().pose();
            let _ =
                runtime.set_pose(id, runtime.motion(id).unwrap().applied_to(pose, runtime.rate()));
        }
    }

    /// A tick, and then what the game does before the next.
    pub(super) fn play(&mut self, tick: u32) {
        if self.run == Run::Market {
            self.step();
            self.at_market(tick);
        } else {
            self.move_bodies();
            self.runtime.tick(1, &mut self.game);
            self.at_fair(tick);
        }
    }

    fn at_fair(&mut self, tick: u32) {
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

    fn at_market(&mut self, tick: u32) {
        let [thief, ghost, chooser, listener] =
            ["thief", "ghost", "chooser", "listener"].map(|key| self.id(key));
        let runtime = &mut self.runtime;
        match tick {
            1 => {
                runtime.set_wall_open(DOOR, false).unwrap();
                runtime.set_terrain(TerrainId::new(0), 3).unwrap();
                runtime.set_attitude("watch", "guild", Attitude::Neutral);
                runtime.set_priority(thief, 2.0).unwrap();
            }
            9 => runtime.set_fact(chooser, "hungry", true).unwrap(),
            11 => runtime.make_noise(Noise::new([3.5, 3.5], 30.0, "bang")).unwrap(),
            12 => {
                runtime.set_enabled(ghost, false).unwrap();
                runtime
                    .make_noise(Noise::new([3.5, 4.5], 30.0, "step").with_source(thief))
                    .unwrap();
            }
            22 => runtime.set_fact(thief, "loot", 0).unwrap(),
            24 => {
                runtime.teleport(thief, Pose::new([14.5, 10.5], Vec3::NORTH).unwrap()).unwrap();
                runtime.stimulate(listener, "hearing", thief, Vec3::xz(6.5, 7.5)).unwrap();
                runtime.set_enabled(ghost, true).unwrap();
            }
            _ => {}
        }
    }
}
