//! The runtime as a game drives it, with no harness.

use stakeout_ai::brain::{Catalog, Decision, Reason};
use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level, RouteEvent};
use stakeout_ai::perception::{Hearing, Look, Miss, Noise, Sensor, Sight};
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::*;

const GUARD: &str = "
facts: {alarm: false}
states:
  patrol: {do: patrol}
  investigate: {do: {move_to: noise}, done: look_around, failed: patrol}
  look_around: {do: {look_around: 1s}, done: patrol}
  pursue: {do: {chase: target}}
  search: {do: {sequence: [move_to: target, forget: target]}, done: patrol, failed: patrol}
transitions:
  - {to: pursue, when: sees_target}
  - {from: pursue, to: search}
  - {from: patrol, to: investigate, when: heard_noise}";

fn brain(text: &str) -> Brain {
    Brain::from_yaml("test.brain.yaml", text, &NoFiles, &Catalog::default()).unwrap()
}

fn guard() -> ActorType {
    ActorType::default()
        .with_brain(brain(GUARD))
        .with_sensor(Sensor::sight(6.0, Sight::new(360.0).unwrap()))
        .with_sensor(Sensor::hearing(30.0, Hearing::default()))
        .with(|it| it.patrol = Patrol::Offsets(vec![Vec3::xz(0.0, 4.0), Vec3::ZERO]))
}

fn at(x: f32, z: f32) -> Pose {
    Pose::new([x, z], Vec3::EAST).unwrap()
}

/// A yard with a wall down the middle, a guard to the west of it, and a thief far to the east.
struct Yard {
    runtime: Runtime,
    walls: Walls,
    guard: ActorId,
    thief: ActorId,
}

impl Yard {
    fn new(settings: Settings, wall_length: f32) -> Self {
        let wall = Wall::new(Shape::rect([9.0, 0.0], [10.0, wall_length]).unwrap());
        let walls = Walls::new([wall]).unwrap();
        let level = Level::new(Bounds::new([0.0, 0.0], [40.0, 12.0]), &walls);
        let mut runtime = Runtime::new(settings);
        runtime
            .set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
        let guard = runtime.spawn("guard", &guard(), at(6.5, 1.5)).unwrap();
        let thief = runtime.spawn("thief", &ActorType::default(), at(38.5, 1.5)).unwrap();
        Self { runtime, walls, guard, thief }
    }

    /// One tick of a story with a noise behind the wall, and then a glimpse of the thief.
    fn step(&mut self, tick: u32) {
        let Self { runtime, walls, guard, thief } = self;
        let pose = runtime.agent(*guard).unwrap().pose();
        let pose = runtime.motion(*guard).unwrap().applied_to(pose, runtime.rate());
        runtime.set_pose(*guard, pose).unwrap();
        match tick {
            30 => runtime.make_noise(Noise::new([12.5, 4.5], 30.0, "bang")).unwrap(),
            700 => {
                runtime.teleport(*thief, at(pose.position().x - 2.0, pose.position().z)).unwrap()
            }
            730 => runtime.teleport(*thief, at(38.5, 1.5)).unwrap(),
            _ => {}
        }
        runtime.tick(1, walls);
    }

    fn restore(&mut self, snapshot: &[u8], guard: &ActorType) -> Result<(), Error> {
        let thief = ActorType::default();
        self.runtime.restore(snapshot, |key| Some(if key == "guard" { guard } else { &thief }))
    }
}

fn rationed() -> Settings {
    Settings::default().with_budget(Budget::default().with_limit(Work::Steps, 2))
}

#[test]
fn a_guard_allocates_nothing_in_a_thousand_ticks_from_the_first() {
    let mut yard = Yard::new(rationed(), 7.0);
    // The host's own calls name the noise, and a name allocates the first time that it is made.
    Name::new("bang");
    let counted = allocation_counter::measure(|| (0..1000).for_each(|tick| yard.step(tick)));
    assert_eq!(counted.count_total, 0);
    let history = yard.runtime.agent(yard.guard).unwrap().history();
    let states: Vec<_> = history.iter().map(|(_, entry)| entry.state.as_str()).collect();
    let story = ["patrol", "investigate", "look_around", "patrol", "pursue", "search", "patrol"];
    assert_eq!(states, story);
}

#[test]
fn a_snapshot_taken_during_a_search_goes_on_alike_in_a_new_runtime() {
    let (mut first, mut second) = (Yard::new(rationed(), 7.0), Yard::new(Settings::default(), 7.0));
    (0..32).for_each(|tick| first.step(tick));
    assert!(first.runtime.navigation().is_waiting(first.guard));
    second.restore(&first.runtime.snapshot(), &guard()).unwrap();
    for tick in 32..800 {
        first.step(tick);
        second.step(tick);
        assert_eq!(first.runtime.events(), second.runtime.events());
    }
    assert_eq!(first.runtime.snapshot(), second.runtime.snapshot());
}

#[test]
fn a_damaged_or_later_snapshot_is_refused_and_changes_nothing() {
    let mut taken = Yard::new(Settings::default(), 7.0);
    (0..60).for_each(|tick| taken.step(tick));
    let (snapshot, kind) = (taken.runtime.snapshot(), guard());
    let fault = |yard: &mut Yard, snapshot: &[u8], kind: &ActorType| {
        let before = yard.runtime.snapshot();
        let Err(Error::Snapshot(fault)) = yard.restore(snapshot, kind) else { panic!("it opened") };
        assert_eq!(yard.runtime.snapshot(), before);
        fault
    };
    let yard = &mut Yard::new(Settings::default(), 7.0);
    for place in (0..24).chain((24..snapshot.len()).step_by(17)) {
        let mut flipped = snapshot.clone();
        flipped[place] ^= 4;
        let is_version = (8..12).contains(&place);
        let wanted = if is_version { SnapshotFault::LaterRelease } else { SnapshotFault::Damaged };
        assert_eq!(fault(yard, &flipped, &kind), wanted);
        assert_eq!(fault(yard, &snapshot[..place], &kind), SnapshotFault::Damaged);
    }
    let cramped = &mut Yard::new(Settings::default().with_actors(2), 7.0);
    taken.runtime.spawn("third", &kind, at(1.0, 1.0)).unwrap();
    assert_eq!(fault(cramped, &taken.runtime.snapshot(), &kind), SnapshotFault::TooManyActors);
}

#[test]
fn a_snapshot_is_restored_by_name_where_an_inner_wall_has_moved() {
    let with_post_at = |x: f32| {
        let post = |x: f32| Wall::new(Shape::rect([x, 1.0], [x + 1.0, 2.0]).unwrap());
        let walls = Walls::new([1.0, x, 8.0].map(post)).unwrap();
        let level = Level::new(Bounds::new([0.0, 0.0], [10.0, 10.0]), &walls);
        let mut runtime = Runtime::new(Settings::default());
        runtime
            .set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
        runtime
    };
    let snapshot = with_post_at(4.0).snapshot();
    for (x, is_exact) in [(4.0, true), (5.0, false)] {
        let mut runtime = with_post_at(x);
        runtime.restore(&snapshot, |_| None).unwrap();
        assert_eq!(runtime.restore_report().exact, is_exact);
    }
}

#[test]
fn a_pause_changes_nothing_and_a_long_step_decides_once() {
    let (mut runtime, walls) = (Runtime::new(Settings::default()), &mut Walls::default());
    let text = "states: {a: {do: {wait: 1s}, done: b}, b: {do: {wait: 1s}, done: a}}";
    let bot = runtime.spawn("bot", &ActorType::default().with_brain(brain(text)), at(0.0, 0.0));
    runtime.tick(1, walls);
    let before = runtime.snapshot();
    runtime.tick(0, walls);
    assert_eq!((runtime.events(), runtime.snapshot()), (&[][..], before));
    runtime.tick(600, walls);
    let bot = runtime.agent(bot.unwrap()).unwrap();
    assert_eq!((runtime.now(), bot.state(), bot.time_in_state()), (600, Some("b".into()), Some(0)));
}

#[test]
fn a_reused_slot_inherits_nothing_and_the_old_handle_is_an_error() {
    let Yard { mut runtime, guard: old, .. } = Yard::new(Settings::default(), 7.0);
    let alarm = Name::new("alarm");
    runtime.set_fact(old, alarm, true).unwrap();
    runtime.despawn(old).unwrap();
    let new = runtime.spawn("guard", &guard(), at(1.0, 1.0)).unwrap();
    assert_eq!(new.slot(), old.slot());
    assert_eq!(runtime.agent(new).unwrap().fact(alarm), Some(Value::Flag(false)));
    let stale = Err(Error::StaleHandle(old));
    assert_eq!(runtime.set_fact(old, alarm, true), stale);
    assert_eq!(runtime.set_pose(old, at(2.0, 2.0)), stale);
    assert_eq!(runtime.despawn(old), stale);
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    let Yard { mut runtime, guard: id, .. } = Yard::new(Settings::default().with_actors(3), 7.0);
    let before = runtime.snapshot();
    let mut spawn = |slot, change: fn(&mut ActorType)| {
        runtime
            .spawn_in(slot, "other", &guard().with(change), at(0.0, 0.0))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(spawn(0, |_| {}), "slot 0 already holds an actor");
    assert_eq!(spawn(3, |_| {}), "there is room for only 3 actors");
    assert_eq!(spawn(2, |it| it.speed = f32::NAN), "the speed is not finite");
    assert_eq!(spawn(2, |it| it.facts.push(("alarm".into(), 1.into()))), "the fact must be a flag");
    assert!(spawn(2, |it| it.profile.eye = f32::INFINITY).ends_with("is not finite"));
    assert!(runtime.set_fact(id, "alarm", 2.0).is_err());
    assert!(runtime.set_fact(id, "unheard_of", true).is_err());
    assert!(runtime.make_noise(Noise::new([f32::NAN, 0.0], 1.0, "bang")).is_err());
    assert_eq!(runtime.snapshot(), before);
}

#[test]
fn another_agent_changes_nobodys_draws() {
    let gambler =
        brain("do: {random: [{name: heads, wait: 0}, {name: tails, wait: 0, weight: 3}]}");
    let tails = |seed, keys: &[&str]| {
        let mut runtime = Runtime::new(Settings::default().with_seed(seed));
        let kind = ActorType::default().with_brain(gambler.clone());
        let last = keys.iter().map(|key| runtime.spawn(key, &kind, at(0.0, 0.0)).unwrap());
        let last = last.fold(None, |_, id| Some(id));
        let is_tails = |event: &Event| {
            let EventKind::Decision(Decision::Started(task)) = event.kind else { return false };
            Some(event.actor) == last && task.name == "tails"
        };
        let draw = |_| {
            runtime.tick(1, &mut Walls::default());
            runtime.events().iter().any(is_tails)
        };
        (0..400).map(draw).collect::<Vec<_>>()
    };
    let alone = tails(1, &["ann"]);
    assert_eq!(alone, tails(1, &["bob", "ann"]));
    assert_ne!(alone, tails(2, &["ann"]));
    assert_ne!(alone, tails(1, &["bob"]));
    // 300 are expected, with a standard deviation of 8.7.
    assert!((265..=335).contains(&alone.iter().filter(|tails| **tails).count()));
}

#[test]
fn every_brain_decides_within_its_turn_while_others_come_and_go() {
    let budget = Budget::default().with_limit(Work::Decisions, 3);
    let mut runtime = Runtime::new(Settings::default().with_budget(budget));
    let kind = ActorType::default().with_brain(brain("do: {wait: 0}"));
    let mut agents: Vec<_> =
        (0..10).map(|_| (runtime.spawn("", &kind, at(0.0, 0.0)).unwrap(), 0)).collect();
    for tick in 0..100 {
        let churned = &mut agents[tick * 7 % 5];
        runtime.despawn(churned.0).unwrap();
        *churned = (runtime.spawn("", &kind, at(0.0, 0.0)).unwrap(), 0);
        runtime.tick(1, &mut Walls::default());
        assert_eq!(runtime.meter().used(Work::Decisions), 3);
        for (agent, waited) in &mut agents {
            let decided = runtime.events().iter().any(|event| event.actor == *agent);
            *waited = if decided { 0 } else { *waited + 1 };
            assert!(*waited < 10_u32.div_ceil(3));
        }
    }
}

#[test]
fn a_brain_that_waits_costs_no_decisions() {
    let (mut runtime, walls) = (Runtime::new(Settings::default()), &mut Walls::default());
    let text = "facts: {alarm: no}\ndo: {priority: [{while: alarm, idle: yes}, wait: 1s]}";
    let kind = ActorType::default().with_brain(brain(text));
    let bot = runtime.spawn("bot", &kind, at(0.0, 0.0)).unwrap();
    let mut awake = Vec::new();
    for tick in 0..100 {
        runtime.set_fact(bot, "alarm", tick >= 80).unwrap();
        runtime.tick(1, walls);
        awake.extend((runtime.meter().used(Work::Decisions) > 0).then_some(tick));
    }
    assert_eq!(awake, [0, 60, 61, 80]);
}

#[test]
fn events_past_the_capacity_are_counted() {
    let mut runtime = Runtime::new(Settings::default().with_events(3));
    let kind = ActorType::default().with_brain(brain("do: {sequence: [wait: 0, wait: 0]}"));
    runtime.spawn("bot", &kind, at(0.0, 0.0)).unwrap();
    runtime.tick(1, &mut Walls::default());
    assert_eq!((runtime.events().len(), runtime.totals().lost_events), (3, 3));
}

#[test]
fn a_missing_navigator_is_named_as_the_cause() {
    for task in ["move_to: [5, 5]", "wander: {radius: 3}", "flee: {from: home, distance: 3}"] {
        let mut runtime = Runtime::new(Settings::default());
        let kind = ActorType::default().with_brain(brain(&format!("do: {{{task}}}")));
        let id = runtime.spawn("lost", &kind, at(0.0, 0.0)).unwrap();
        (0..60).for_each(|_| runtime.tick(1, &mut Walls::default()));
        assert_eq!(runtime.agent(id).unwrap().last_failure(), Some(Reason::NoNavigator), "{task}");
    }
}

#[test]
fn a_runtime_runs_on_another_thread_with_a_host_of_any_type() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let (mut runtime, kind) = shared((Runtime::new(Settings::default()), guard()));
    let state = std::thread::spawn(move || {
        let id = runtime.spawn("guard", &kind, at(0.0, 0.0)).unwrap();
        runtime.spawn("thief", &ActorType::default(), at(2.0, 0.0)).unwrap();
        let mut host: &mut dyn Host = &mut Walls::default();
        (0..2).for_each(|_| runtime.tick(1, &mut host));
        runtime.agent(id).unwrap().state()
    });
    assert_eq!(state.join().unwrap(), Some("pursue".into()));
}

/// The asker's query works through the planner's queue, and so answers the walker in mid-decision.
#[test]
fn a_route_failure_is_reported_even_if_another_agents_query_brings_it_about() {
    let asker = "
facts: {spot: none}
queries: {near: {generate: {points: [[4.5, 4.5]]}, tests: {test: path_cost, score: {range: [0, 60]}}}}
do: {sequence: [{wait: 1 ticks}, {query: {run: near, into: spot}}, idle]}";
    let walker = "do: {all: [{optional: true, move_to: [9.5, 3]}, {repeat: forever, wait: 0}]}";
    let Yard { mut runtime, mut walls, guard, .. } = Yard::new(Settings::default(), 7.0);
    runtime.despawn(guard).unwrap();
    for (key, text) in [("asker", asker), ("walker", walker)] {
        runtime.spawn(key, &ActorType::default().with_brain(brain(text)), at(2.5, 2.5)).unwrap();
    }
    let mut failures = 0;
    for steps in [0, 50, 50, 50] {
        runtime.set_budget(Budget::default().with_limit(Work::Steps, steps));
        runtime.tick(1, &mut walls);
        let is_failure =
            |it: &&Event| matches!(it.kind, EventKind::Route(RouteEvent::Failed { .. }));
        failures += runtime.events().iter().filter(is_failure).count();
    }
    assert_eq!(failures, 1);
}

#[test]
fn a_look_that_is_asked_for_spends_the_budget_and_says_why_it_missed() {
    let Yard { mut runtime, mut walls, guard, thief } = Yard::new(Settings::default(), 7.0);
    let mut look = |runtime: &mut Runtime, x, rays| {
        runtime.teleport(thief, at(x, 1.5)).unwrap();
        let meter = &mut Meter::new(&Budget::default().with_limit(Work::Rays, rays));
        runtime.perception().of(guard).unwrap().look(thief, meter, &mut walls)
    };
    assert_eq!(look(&mut runtime, 8.0, 1), Some(Look::Detected));
    assert_eq!(look(&mut runtime, 8.0, 0), Some(Look::Deferred));
    assert!(matches!(look(&mut runtime, 11.0, 1), Some(Look::Missed(Miss::Blocked(_)))));
    assert!(matches!(look(&mut runtime, 20.0, 0), Some(Look::Missed(Miss::Range { .. }))));
    runtime.set_enabled(guard, false).unwrap();
    assert_eq!(look(&mut runtime, 8.0, 1), None);
    let empty = &mut Meter::new(&Budget::default().with_limit(Work::Candidates, 0));
    assert_eq!(runtime.perception().of(guard).unwrap().look(thief, empty, &mut walls), None);
}

#[test]
fn a_snapshot_taken_after_a_despawn_restores_to_the_same_bytes() {
    let budget = Budget::default().with_limit(Work::Sensors, 0);
    let mut yard = Yard::new(Settings::default().with_budget(budget).with_noises(usize::MAX), 7.0);
    yard.step(0);
    yard.runtime.despawn(yard.guard).unwrap();
    let snapshot = yard.runtime.snapshot();
    yard.restore(&snapshot, &guard()).unwrap();
    assert!(yard.runtime.snapshot() == snapshot);
}
