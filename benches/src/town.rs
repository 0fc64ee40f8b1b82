//! Guards with eyes, ears, a brain and routes, in rooms that thieves run through. A town has one
//! density whatever its size, and is played either as a game plays it or as a scenario.

mod bindings;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::rc::Rc;

use stakeout_ai::brain::Catalog;
use stakeout_ai::geometry::{Bounds, Tiles, Walls};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level};
use stakeout_ai::perception::Noise;
use stakeout_ai::{ActorId, ActorType, Name, Pose, Runtime, Settings, Tick, Vec3};

/// The brain that the project's own guard scenarios test.
pub const BRAIN: &str = include_str!("../../scenarios/guard/guard.brain.yaml");
/// The file name by which a town's scenario refers to it.
pub const BRAIN_FILE: &str = "guard.brain.yaml";

/// The two guards of a room start at opposite corners of one round.
const TYPES: &str = "types:
  guard: {team: watch, sight: {range: 12}, hearing: {range: 20}, brain: guard.brain.yaml}
  north: {type: guard, patrol: {offsets: [[7, 0], [7, 7], [0, 7], [0, 0]]}}
  south: {type: guard, patrol: {offsets: [[-7, 0], [-7, -7], [0, -7], [0, 0]]}}
  thief: {team: thieves}
";

const ROOM: [&str; 12] = [
    "#####..#####",
    "#...........",
    "#...........",
    "............",
    "............",
    "#...........",
    "#....###....",
    "#....###....",
    "#...........",
    "#...........",
    "#...........",
    "#...........",
];
const SIDE: usize = ROOM.len();

/// Each room has a noise this often, which carries into the rooms beside it.
const NOISE_EVERY: Tick = 1800;
const NOISE_RADIUS: f32 = 8.0;
/// A thief runs east through this many doors and back, at a pace that no guard can match.
const THIEF_ROOMS: usize = 3;
const THIEF_SPEED: f32 = 5.0;

/// The plan of a town: two guards to a room of 12 by 12 m, and a thief for every ten guards.
#[derive(Clone, Copy, Debug)]
pub struct Town {
    guards: usize,
    /// Rooms along each side.
    rooms: usize,
}

impl Town {
    /// The smallest square town for this many guards.
    pub fn new(guards: usize) -> Self {
        Self { guards, rooms: (guards.div_ceil(2).max(1) - 1).isqrt() + 1 }
    }

    /// Metres along each side.
    fn side(&self) -> usize {
        self.rooms * SIDE + 1
    }

    fn is_solid(&self, column: usize, row: usize) -> bool {
        [column, row].iter().any(|&at| at == 0 || at + 1 == self.side())
            || ROOM[row % SIDE].as_bytes()[column % SIDE] == b'#'
    }

    fn in_room(&self, room: usize, x: f32, z: f32) -> Vec3 {
        Vec3::xz((room % self.rooms * SIDE) as f32 + x, (room / self.rooms * SIDE) as f32 + z)
    }

    /// One of many points inside the pillars, taken from each room in turn.
    pub fn pillar(&self, index: usize) -> Vec3 {
        let (room, turn) = (index % self.rooms.pow(2), index / self.rooms.pow(2));
        self.in_room(room, 5.0 + (turn % 11) as f32 / 4.0, 6.0 + (turn / 11 % 7) as f32 / 4.0)
    }

    /// Each guard's type, and where it starts.
    fn guards(&self) -> impl Iterator<Item = (&'static str, Vec3)> {
        (0..self.guards).map(|guard| match guard % 2 {
            0 => ("north", self.in_room(guard / 2, 2.5, 2.5)),
            _ => ("south", self.in_room(guard / 2, 9.5, 9.5)),
        })
    }

    /// The two ends of each thief's run.
    fn thieves(&self) -> impl Iterator<Item = [Vec3; 2]> {
        (0..self.guards / 10).map(|thief| {
            let room = thief * 5;
            let last = room + THIEF_ROOMS.min(self.rooms - 1 - room % self.rooms);
            [self.in_room(room, 2.0, 4.0), self.in_room(last, 10.0, 4.0)]
        })
    }

    /// The first tick of each room's noise, and its place.
    fn noises(&self) -> impl Iterator<Item = (Tick, Vec3)> {
        // The step shares no factor with the period, so the noises are spread over all of it.
        let first = |room| room as Tick * 1117 % NOISE_EVERY;
        (0..self.guards.div_ceil(2)).map(move |room| (first(room), self.in_room(room, 10.5, 6.5)))
    }

    /// The town as a scenario of this many ticks, which ends inside `world` and has no `expect`.
    pub fn scenario(&self, ticks: Tick) -> String {
        let mut text = format!("duration: {ticks} ticks\n{TYPES}actors:\n");
        let point = |point: Vec3| format!("[{}, {}]", point.x, point.z);
        for (index, (kind, at)) in self.guards().enumerate() {
            let _ = writeln!(text, "  guard{index}: {{type: {kind}, position: {}}}", point(at));
        }
        let mut script = String::from("script:\n");
        for (index, [from, to]) in self.thieves().map(|ends| ends.map(point)).enumerate() {
            let _ = writeln!(text, "  thief{index}: {{type: thief, position: {from}}}");
            let run = format!("to: [{to}, {from}], speed: {THIEF_SPEED}, loop: true");
            let _ = writeln!(script, "  - {{at: 0, move: {{actor: thief{index}, {run}}}}}");
        }
        for (first, at) in self.noises().filter(|&(first, _)| first <= ticks) {
            let when = format!("at: {first} ticks, every: {NOISE_EVERY} ticks");
            let noise = format!("position: {}, radius: {NOISE_RADIUS}", point(at));
            let _ = writeln!(script, "  - {{{when}, noise: {{{noise}}}}}");
        }
        text += &script;
        text += "world:\n  map: |\n";
        for row in 0..self.side() {
            let tile = |column| if self.is_solid(column, row) { '#' } else { '.' };
            let _ = writeln!(text, "    {}", (0..self.side()).map(tile).collect::<String>());
        }
        text
    }
}

/// A [`Town`] in a game loop.
#[derive(Debug)]
pub struct Game {
    /// The AI.
    pub runtime: Runtime,
    walls: Walls,
    /// By slot.
    kinds: Vec<Rc<ActorType>>,
    guards: Vec<(ActorId, Pose)>,
    thieves: Vec<(ActorId, [Vec3; 2])>,
    /// By their tick within the period.
    noises: Vec<Vec<Noise>>,
    now: Tick,
}

impl Game {
    /// The town before its first tick.
    pub fn new(town: Town) -> Result<Self, Box<dyn Error>> {
        let files = |_: &Path| Ok(BRAIN.into());
        let types = ActorType::all_from_yaml("town.yaml", TYPES, &files, &Catalog::default())?;
        let types: BTreeMap<_, _> =
            types.into_iter().map(|(name, it)| (name, Rc::new(it))).collect();
        let names = town.guards().map(|(kind, _)| kind).chain(town.thieves().map(|_| "thief"));
        let kinds = names.map(|name| types[name].clone()).collect();
        let tiles = Tiles::new([0.0; 2], 1.0, [town.side(); 2], |x, z| town.is_solid(x, z))?;
        let walls = Walls::with_tiles([], tiles)?;
        let level = Level::new(Bounds::new([0.0; 2], [town.side() as f32; 2]), &walls);
        let mut runtime = Runtime::new(Settings::default());
        runtime.set_navigator(Box::new(GridNavigator::new(level, GridSettings::default())?));
        let (mut guards, mut thieves) = (Vec::new(), Vec::new());
        for (index, (kind, at)) in town.guards().enumerate() {
            let pose = Pose::new(at, Vec3::EAST)?;
            guards.push((runtime.spawn(&format!("guard{index}"), &types[kind], pose)?, pose));
        }
        for (index, ends) in town.thieves().enumerate() {
            let pose = Pose::new(ends[0], Vec3::EAST)?;
            thieves.push((runtime.spawn(&format!("thief{index}"), &types["thief"], pose)?, ends));
        }
        let (mut noises, category) = (vec![Vec::new(); NOISE_EVERY as usize], Name::new("noise"));
        for (first, at) in town.noises() {
            noises[first as usize].push(Noise::new(at, NOISE_RADIUS, category));
        }
        Ok(Self { runtime, walls, kinds, guards, thieves, noises, now: 0 })
    }

    /// Takes a snapshot, and restores it.
    pub fn save_and_load(&mut self) -> Result<(), stakeout_ai::Error> {
        let mut kinds = self.kinds.iter().map(|kind| &**kind);
        self.runtime.restore(&self.runtime.snapshot(), |_| kinds.next())
    }

    /// Moves every body, makes the noises that are due, and ticks.
    #[inline(never)]
    pub fn tick(&mut self) -> Result<(), stakeout_ai::Error> {
        let Self { runtime, walls, now, .. } = self;
        let rate = runtime.rate();
        for (guard, pose) in &mut self.guards {
            *pose = runtime.motion(*guard)?.applied_to(*pose, rate);
            runtime.set_pose(*guard, *pose)?;
        }
        let gone = THIEF_SPEED * rate.seconds(*now) as f32;
        for &(thief, [from, to]) in &self.thieves {
            let length = to.x - from.x;
            let beyond = gone % (2.0 * length) - length;
            let facing = if beyond < 0.0 { Vec3::EAST } else { Vec3::WEST };
            runtime.set_pose(thief, Pose::new(to + Vec3::WEST * beyond.abs(), facing)?)?;
        }
        for &noise in &self.noises[(*now % NOISE_EVERY) as usize] {
            runtime.make_noise(noise)?;
        }
        runtime.tick(1, walls);
        *now += 1;
        Ok(())
    }
}
