//! What a game's task can read and do through its call.

use stakeout_ai::brain::{Call, CallId, Catalog, Reply};
use stakeout_ai::geometry::{Bounds, Hit, Ray, Rays, Walls};
use stakeout_ai::navigation::{Goal, GridNavigator, GridSettings, Level, Status};
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::*;

/// A host whose every task does what it is told, for one tick.
struct Puppet<'a> {
    act: &'a mut dyn FnMut(&mut Call<'_>) -> Reply,
    cancelled: u32,
}

impl Rays for Puppet<'_> {
    fn cast(&mut self, _: &Ray<'_>) -> Option<Hit> {
        None
    }
}

impl Host for Puppet<'_> {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        (self.act)(call)
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        (self.act)(call)
    }

    fn cancel(&mut self, _: CallId, _: Name) {
        self.cancelled += 1;
    }
}

/// One agent at (5, 5) on an open floor, at ten ticks a second. Its body never moves.
struct Stage {
    runtime: Runtime,
    bot: ActorId,
}

const WORKS_ONCE: &str = "facts: {n: 1}\ndo: {sequence: [call: work, idle]}";

impl Stage {
    fn new(brain: &str) -> Self {
        let catalog = Catalog::default().with_any_task();
        let brain = Brain::from_yaml("a.brain.yaml", brain, &NoFiles, &catalog).unwrap();
        let walls = Walls::default();
        let level = Level::new(Bounds::new([0.0, 0.0], [10.0, 10.0]), &walls);
        let mut runtime = Runtime::new(Settings::default().with_rate(Rate::new(10).unwrap()));
        runtime
            .set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
        let pose = Pose::new([5.0, 5.0], Vec3::EAST).unwrap();
        let bot = runtime.spawn("bot", &ActorType::default().with_brain(brain), pose).unwrap();
        Self { runtime, bot }
    }

    /// Runs a tick in which the task does this and gives this reply, and gives what it returned.
    #[track_caller]
    fn act<T>(&mut self, reply: Reply, mut act: impl FnMut(&mut Call<'_>) -> T) -> T {
        let mut result = None;
        let act = &mut |call: &mut Call<'_>| {
            result = Some(act(call));
            reply
        };
        self.runtime.tick(1, &mut Puppet { act, cancelled: 0 });
        result.expect("the task should take a step")
    }

    fn agent(&self) -> AgentView<'_> {
        self.runtime.agent(self.bot).unwrap()
    }

    fn motion(&self) -> Motion {
        self.runtime.motion(self.bot).unwrap()
    }
}

#[test]
fn a_task_reads_its_agent_and_sets_its_facts() {
    let (mut stage, n) = (Stage::new(WORKS_ONCE), Name::new("n"));
    let read = stage.act(Reply::Running, |call| (call.rate(), call.pose(), call.fact(n)));
    assert_eq!(read, (Rate::new(10).unwrap(), stage.agent().pose(), Some(Value::Number(1.0))));
    assert_eq!(stage.act(Reply::Running, |call| call.set_fact(n, 2.0)), Ok(()));
    assert!(stage.act(Reply::Running, |call| call.set_fact(n, f64::INFINITY)).is_err());
    assert_eq!(stage.agent().fact(n), Some(Value::Number(2.0)));
}

#[test]
fn a_fact_never_holds_the_zero_whose_sign_differs_between_processors() {
    let mut stage = Stage::new(WORKS_ONCE);
    stage.act(Reply::Done, |call| call.set_fact(Name::new("n"), Value::Number(-0.0))).unwrap();
    assert!(matches!(stage.agent().fact("n"), Some(Value::Number(n)) if n.to_bits() == 0));
}

#[test]
fn a_tasks_draws_fall_on_both_halves_of_the_unit_range() {
    let draws = Stage::new(WORKS_ONCE).act(Reply::Done, |call| [(); 64].map(|()| call.random()));
    assert!(draws.iter().all(|draw| (0.0..1.0).contains(draw)));
    assert!(draws.iter().any(|&draw| draw < 0.5) && draws.iter().any(|&draw| draw > 0.5));
}

#[test]
fn a_task_steers_the_body_until_it_stops_it_or_ends() {
    let mut stage = Stage::new(WORKS_ONCE);
    let go_east = |call: &mut Call<'_>| call.go(Goal::new([9.0, 5.0])).unwrap();
    stage.act(Reply::Running, go_east);
    assert_eq!(stage.motion().velocity, Vec3::xz(3.0, 0.0));
    // A goal that moves is planned again within 0.35 s.
    for _ in 0..4 {
        stage.act(Reply::Running, |call| call.retarget(Vec3::xz(1.0, 5.0))).unwrap();
    }
    assert_eq!(stage.motion().velocity, Vec3::xz(-3.0, 0.0));
    stage.act(Reply::Running, |call| call.stop());
    assert_eq!(stage.motion().velocity, Vec3::ZERO);
    assert_eq!(stage.act(Reply::Running, |call| call.movement()), Status::Idle);
    stage.act(Reply::Done, go_east);
    assert_eq!(stage.motion().velocity, Vec3::ZERO);
}

#[test]
fn a_task_turns_the_agent_until_it_lets_go_or_ends() {
    let mut stage = Stage::new(WORKS_ONCE);
    let south = Some(Vec3::xz(5.0, 9.0));
    for (toward, reply, turns) in
        [(south, Reply::Running, true), (None, Reply::Running, false), (south, Reply::Done, false)]
    {
        stage.act(reply, |call| call.face(toward)).unwrap();
        assert_eq!(stage.motion().facing.is_some_and(|facing| facing.z > 0.0), turns);
    }
}

#[test]
fn a_reported_state_lasts_as_long_as_its_call_and_yields_to_a_top_machine() {
    let machine = "states: {outer: {do: {call: work}}}";
    for (brain, during, after) in [(WORKS_ONCE, "busy", None), (machine, "outer", Some("outer"))] {
        let mut stage = Stage::new(brain);
        stage.act(Reply::Running, |call| call.report_state("busy".into()));
        assert_eq!(stage.agent().state(), Some(during.into()));
        assert!(stage.agent().is_active("busy"));
        stage.act(Reply::Done, |_| {});
        assert_eq!(stage.agent().state(), after.map(Name::new));
        assert!(!stage.agent().is_active("busy"));
    }
}

#[test]
fn a_call_that_ends_leaves_the_state_that_another_has_reported() {
    let mut stage = Stage::new("do: {all: [call: first, call: second]}");
    stage.act(Reply::Running, |call| call.report_state(call.task()));
    let act = &mut |call: &mut Call<'_>| match call.task().as_str() {
        "first" => Reply::Done,
        _ => Reply::Running,
    };
    stage.runtime.tick(1, &mut Puppet { act, cancelled: 0 });
    assert_eq!(stage.agent().state(), Some("second".into()));
}

#[test]
fn an_answer_that_the_brain_never_reads_is_dropped_and_the_call_is_not_cancelled() {
    let mut stage = Stage::new("facts: {go: true}\ndo: {while: go, call: work}");
    let call = stage.act(Reply::Later, |call| call.id());
    assert!(stage.runtime.answer(call, Ok(())));
    assert!(!stage.runtime.answer(call, Ok(())), "a call has one answer");
    stage.runtime.set_fact(stage.bot, "go", false).unwrap();
    let mut host = Puppet { act: &mut |_| Reply::Later, cancelled: 0 };
    stage.runtime.tick(1, &mut host);
    assert_eq!((host.cancelled, stage.runtime.totals().dropped), (0, 2));
}
