//! A small room with a door, one agent, and two others for it to sense.

use arbitrary::{Arbitrary, Result, Unstructured};
use stakeout_ai::brain::{BrainBuilder, Call, CallId, Catalog, GameTask, ParameterType, Reply};
use stakeout_ai::geometry::{Bounds, Hit, Ray, Rays, Shape, Wall, WallId, Walls};
use stakeout_ai::navigation::{Goal, GridNavigator, GridSettings, Level};
use stakeout_ai::perception::{Hearing, Noise, Sensor, Sight};
use stakeout_ai::query::{Anchor, Generator, Query, Test};
use stakeout_ai::scoring::Factor;
use stakeout_ai::{
    ActorId, ActorType, Brain, Budget, Event, Host, Motion, Name, Patrol, Pose, Rate, Runtime,
    Settings, Time, Value, Vec3, Work,
};

use super::tree;

const KEYS: [&str; 3] = ["agent", "thief", "accomplice"];
const DOOR: WallId = WallId::new(1);
const TICKS: usize = 48;

/// A brain, and what happens to its agent.
#[derive(Debug)]
pub struct Input {
    brain: BrainBuilder,
    slow_eyes: bool,
    pub(crate) seed: u8,
    actions: Vec<Action>,
}

impl<'a> Arbitrary<'a> for Input {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Self> {
        let (slow_eyes, seed, targeting) = (u.arbitrary()?, u.arbitrary()?, tree::targeting(u)?);
        let mut brain = Brain::builder(tree::task(u, 3)?);
        if let Some(targeting) = targeting {
            brain = brain.targeting(targeting);
        }
        let actions = (0..TICKS).map(|_| u.arbitrary()).collect::<Result<_>>()?;
        Ok(Self { brain, slow_eyes, seed, actions })
    }
}

/// What the host does before a tick.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Action {
    Nothing,
    StillNothing,
    Skip,
    SetA(bool),
    SetB(bool),
    SetNumber { of_thief: bool, to: u8 },
    Move { who: u8, to: Spot },
    Noise { at: Spot, by_thief: bool },
    Answer { which: u8, done: bool },
    Door(bool),
    Rare(Rare),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Rare {
    Enable,
    Restart,
    Disable,
    RespawnThief,
    Forget,
    Walk(Spot),
    Tighten(u8),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Spot(u8);

impl From<Spot> for Vec3 {
    fn from(Spot(cell): Spot) -> Self {
        Self::xz(f32::from(cell % 8) + 0.5, f32::from(cell / 8 % 8) + 0.5)
    }
}

impl Input {
    pub(crate) fn actions(&self) -> impl Iterator<Item = Action> {
        self.actions.iter().copied()
    }

    pub(crate) fn types(&self) -> [ActorType; 2] {
        types(&self.brain, self.slow_eyes)
    }
}

/// The agent's type, and that of the others.
pub(super) fn types(brain: &BrainBuilder, slow_eyes: bool) -> [ActorType; 2] {
    let task = |name| GameTask::new(name).parameter("at", ParameterType::Point);
    let catalog = tree::GAME_TASKS.map(task).into_iter().fold(Catalog::default(), Catalog::task);
    let ring = Generator::ring(Anchor::Target, 2.0, 4).unwrap();
    let cost = Test::path_cost().score(Factor::default().range(20.0, 0.0).unwrap());
    let brain = (brain.clone())
        .query("near", Query::new([ring], [Test::navigable(), cost]).unwrap())
        .fact("a", false)
        .fact("b", true)
        .fact("n", 0)
        .fact("spot", Vec3::xz(1.5, 5.5))
        .fact("foe", Value::None);
    let memory = Time::ticks(8);
    let eyes = Sensor::sight(5.0, Sight::new(200.0).unwrap()).with(|eyes| {
        eyes.memory = memory;
        if slow_eyes {
            (eyes.every, eyes.notice) = (Time::ticks(2), Time::ticks(3));
        }
    });
    let ears = Sensor::hearing(9.0, Hearing::default()).with(|ears| ears.memory = memory);
    let mut agent = ActorType::default().with_sensor(eyes).with_sensor(ears);
    agent.brain = Some(brain.build_with(&catalog).unwrap());
    agent.speed = 8.0;
    agent.patrol = Patrol::Points([9, 14, 20, 49].map(|cell| Spot(cell).into()).into());
    [agent, ActorType::default().with(|other| other.facts.push(("n".into(), 0.into())))]
}

/// The host: walls, and game tasks that reply as they are named.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    walls: Walls,
    /// The calls that have started, and have neither ended nor been cancelled.
    pub(super) open: [Option<CallId>; 32],
    /// The latest calls, open or not.
    latest: [Option<CallId>; 4],
    excuse: Name,
    states: [Name; 2],
    /// Whether it insists that only open calls take steps and are cancelled.
    is_strict: bool,
}

impl Game {
    fn close(&mut self, call: CallId) -> bool {
        self.open.iter_mut().find(|open| **open == Some(call)).map(Option::take).is_some()
    }
}

impl Rays for Game {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.walls.cast(ray)
    }
}

impl Host for Game {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.latest.rotate_right(1);
        self.latest[0] = Some(call.id());
        let reply = match call.task().as_str() {
            "done" => return Reply::Done,
            "failed" => return Reply::Failed(self.excuse),
            "later" => Reply::Later,
            _ => Reply::Running,
        };
        if let (Reply::Running, Value::Point(to)) = (reply, call.argument("at")) {
            call.go(Goal::new(to)).unwrap();
        }
        *self.open.iter_mut().find(|open| open.is_none()).unwrap() = Some(call.id());
        reply
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        assert!(
            self.open.contains(&Some(call.id())) || !self.is_strict,
            "a call that is over took a step"
        );
        call.report_state(self.states[call.now() as usize / 2 % 2]);
        if call.random() < 0.2 && self.close(call.id()) { Reply::Done } else { Reply::Running }
    }

    fn cancel(&mut self, call: CallId, _: Name) {
        assert!(self.close(call) || !self.is_strict, "a call that is over was cancelled");
    }
}

pub(crate) struct Stage<'t> {
    pub(crate) runtime: Runtime,
    pub(super) game: Game,
    types: &'t [ActorType; 2],
}

impl<'t> Stage<'t> {
    pub(crate) const AGENT: ActorId = ActorId::new(0, 0);

    pub(crate) fn rate() -> Rate {
        Rate::new(10).unwrap()
    }

    pub(crate) fn new(settings: Settings, types: &'t [ActorType; 2]) -> Self {
        let wall = |north, south| Wall::new(Shape::rect([4.0, north], [5.0, south]).unwrap());
        let walls = Walls::new([wall(0.0, 6.0), wall(6.0, 8.0)]).unwrap();
        let level = Level::new(Bounds::new([0.0, 0.0], [8.0, 8.0]), &walls);
        let mut runtime = Runtime::new(settings.with_noises(8));
        runtime
            .set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
        for (slot, cell) in [9, 27, 62].into_iter().enumerate() {
            let pose = Pose::new(Spot(cell), Vec3::EAST).unwrap();
            runtime.spawn(KEYS[slot], &types[slot.min(1)], pose).unwrap();
        }
        let (excuse, states) = ("excuse".into(), ["this".into(), "that".into()]);
        let game =
            Game { walls, open: [None; 32], latest: [None; 4], excuse, states, is_strict: true };
        Self { runtime, game, types }
    }

    pub(crate) fn saved(&self) -> (Vec<u8>, Game) {
        (self.runtime.snapshot(), self.game.clone())
    }

    pub(crate) fn restore(
        &mut self,
        snapshot: &[u8],
    ) -> std::result::Result<(), stakeout_ai::Error> {
        self.runtime.restore(snapshot, |key| Some(&self.types[usize::from(key != KEYS[0])]))
    }

    pub(crate) fn restore_by_name(
        &mut self,
        snapshot: &[u8],
    ) -> std::result::Result<(), stakeout_ai::Error> {
        self.runtime.restore_by_name(snapshot, |key| Some(&self.types[usize::from(key != KEYS[0])]))
    }

    pub(crate) fn become_copy_of(&mut self, (snapshot, game): &(Vec<u8>, Game)) {
        self.restore(snapshot).unwrap();
        self.game = game.clone();
    }

    pub(crate) fn events(&self) -> &[Event] {
        self.runtime.events()
    }

    pub(crate) fn motion(&self) -> Motion {
        self.runtime.motion(Self::AGENT).unwrap()
    }

    /// Disables or despawns the agent, and ticks.
    pub(super) fn interrupt(&mut self, despawn: bool) {
        let runtime = &mut self.runtime;
        if despawn {
            runtime.despawn(Self::AGENT)
        } else {
            runtime.set_enabled(Self::AGENT, false)
        }
        .unwrap();
        self.tick(1);
    }

    pub(crate) fn step(&mut self, action: Action) {
        let pose = self.runtime.agent(Self::AGENT).unwrap().pose();
        self.runtime.set_pose(Self::AGENT, self.motion().applied_to(pose, Self::rate())).unwrap();
        self.act(action).unwrap();
        self.tick(if matches!(action, Action::Skip) { 3 } else { 1 });
    }

    /// As `step`, for a runtime that may not be in the state in which the game left it.
    pub(crate) fn step_loosely(&mut self, action: Action) {
        self.game.is_strict = false;
        for id in self.runtime.actors().collect::<Vec<_>>() {
            let (agent, motion) =
                (self.runtime.agent(id).unwrap(), self.runtime.motion(id).unwrap());
            let _ =
                (agent.state(), agent.time_in_state(), agent.active_parts(), agent.facts().count());
            let _ = self.runtime.set_pose(id, motion.applied_to(agent.pose(), Self::rate()));
        }
        if self.runtime.actors().count() == KEYS.len() && !matches!(action, Action::Answer { .. }) {
            let _ = self.act(action);
        }
        self.runtime.tick(1, &mut self.game);
    }

    fn tick(&mut self, ticks: u32) {
        let counted = allocation_counter::measure(|| self.runtime.tick(ticks, &mut self.game));
        assert_eq!(counted.count_total, 0, "a tick allocated");
        assert_eq!(self.runtime.totals().lost_events, 0);
    }

    fn act(&mut self, action: Action) -> std::result::Result<(), stakeout_ai::Error> {
        let (agent, runtime) = (Self::AGENT, &mut self.runtime);
        let ids: Vec<_> = runtime.actors().collect();
        let pose = |spot| Pose::new(spot, Vec3::SOUTH);
        match action {
            Action::Nothing | Action::StillNothing | Action::Skip => {}
            Action::SetA(flag) => runtime.set_fact(agent, "a", flag)?,
            Action::SetB(flag) => runtime.set_fact(agent, "b", flag)?,
            Action::SetNumber { of_thief, to } => {
                runtime.set_fact(ids[usize::from(of_thief)], "n", u32::from(to % 5))?;
            }
            Action::Move { who, to } => runtime.teleport(ids[usize::from(who % 3)], pose(to)?)?,
            Action::Noise { at, by_thief } => {
                runtime.make_noise(
                    Noise::new(at, 6.0, "step").with_source(by_thief.then_some(ids[1])),
                )?;
            }
            Action::Answer { which, done } => {
                if let Some(call) = self.game.latest[usize::from(which % 4)] {
                    let result = if done { Ok(()) } else { Err(self.game.excuse) };
                    let dropped = runtime.totals().dropped;
                    let was_open = self.game.close(call);
                    assert_eq!(runtime.answer(call, result), was_open);
                    assert_eq!(runtime.totals().dropped, dropped + u64::from(!was_open));
                }
            }
            Action::Door(open) => {
                self.game.walls.set_open(DOOR, open)?;
                runtime.set_wall_open(DOOR, open)?;
            }
            Action::Rare(Rare::Enable) => runtime.set_enabled(agent, true)?,
            Action::Rare(Rare::Disable) => runtime.set_enabled(agent, false)?,
            Action::Rare(Rare::Restart) => {
                runtime.set_enabled(agent, false)?;
                runtime.set_enabled(agent, true)?;
            }
            Action::Rare(Rare::RespawnThief) => {
                runtime.despawn(ids[1])?;
                runtime.spawn(KEYS[1], &self.types[1], pose(Spot(10))?)?;
            }
            Action::Rare(Rare::Forget) => runtime.forget(agent, ids[1])?,
            Action::Rare(Rare::Walk(to)) => runtime.walk(agent, Goal::new(to))?,
            Action::Rare(Rare::Tighten(units)) => {
                let work = [Work::Candidates, Work::Rays, Work::Steps][usize::from(units % 3)];
                runtime.set_budget(Budget::default().with_limit(work, (units / 3 % 6).into()));
            }
        }
        Ok(())
    }
}
