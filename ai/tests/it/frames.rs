//! A host that advances several ticks in a call, and not always as many.

use stakeout_ai::brain::{Decision, Task};
use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::navigation::{GridNavigator, GridSettings, Level};
use stakeout_ai::perception::{Sensor, Sight};
use stakeout_ai::query::{Anchor, Generator, Query, Test};
use stakeout_ai::scoring::Factor;
use stakeout_ai::*;

/// The ticks of each call, over and over.
const PATTERNS: [&[u32]; 7] = [&[1], &[2], &[1, 2], &[1, 3], &[4, 1, 1], &[2, 3], &[1, 1, 1, 1, 2]];

#[derive(Clone, Copy, Debug)]
enum Moves {
    BeforeTheCall,
    AfterTheCall,
}

/// Runs a task to its end at 60 Hz, for a body that starts at (2, 2) and obeys. Gives the seconds
/// that it took and each of the body's poses.
fn play(task: Task, pattern: &[u32], moves: Moves) -> (f64, Vec<Pose>) {
    let mut walls = Walls::new([Wall::new(Shape::rect([9.0, 0.0], [10.0, 8.0]).unwrap())]).unwrap();
    let level = Level::new(Bounds::new([0.0, 0.0], [20.0, 20.0]), &walls);
    let mut runtime = Runtime::new(Settings::default());
    runtime.set_navigator(Box::new(GridNavigator::new(level, GridSettings::default()).unwrap()));
    let brain = Brain::builder(Task::sequence([task, Task::idle()])).build().unwrap();
    let kind = ActorType::default().with_brain(brain).with(|kind| kind.turn_rate = 90.0);
    let mut poses = vec![Pose::new([2.0, 2.0], Vec3::EAST).unwrap()];
    let bot = runtime.spawn("bot", &kind, poses[0]).unwrap();
    for &ticks in pattern.iter().cycle().take(1000) {
        if let Moves::AfterTheCall = moves {
            runtime.tick(ticks, &mut walls);
        }
        let (pose, motion) = (poses[poses.len() - 1], runtime.motion(bot).unwrap());
        let to = pose.position() + motion.velocity * (ticks as f32 / 60.0);
        poses.push(Pose::new(to, motion.facing.unwrap_or(pose.facing())).unwrap());
        runtime.set_pose(bot, poses[poses.len() - 1]).unwrap();
        if let Moves::BeforeTheCall = moves {
            runtime.tick(ticks, &mut walls);
        }
        let agent = runtime.agent(bot).unwrap();
        assert_eq!(agent.last_failure(), None, "{pattern:?} {moves:?}");
        if agent.is_active("idle") {
            return (runtime.rate().seconds(runtime.now()), poses);
        }
    }
    panic!("{pattern:?} {moves:?}: it is still at {:?}", poses.last());
}

/// The task takes `seconds`, and at most a quarter of a second more, however the host calls.
#[track_caller]
fn check(task: &Task, seconds: f64, holds: impl Fn(Vec3) -> bool) {
    for pattern in PATTERNS {
        for moves in [Moves::BeforeTheCall, Moves::AfterTheCall] {
            let (took, poses) = play(task.clone(), pattern, moves);
            assert!((-0.07..0.25).contains(&(took - seconds)), "{pattern:?} {moves:?}: {took} s");
            let stray = poses.iter().find(|pose| !holds(pose.position()));
            assert_eq!(stray, None, "{pattern:?} {moves:?}");
        }
    }
}

#[test]
fn a_body_stops_at_its_goal() {
    check(&Task::move_to("[7.03, 2]"), 5.03 / 3.0, |at| at.x < 7.031);
}

#[test]
fn a_body_keeps_to_a_polyline_and_its_speed() {
    let points = [[2.0, 2.0], [5.03, 2.0], [5.03, 6.0], [2.0, 6.0]];
    check(&Task::follow(points, None), 10.06 / 3.0, |at| at.x < 5.031 && at.z < 6.001);
}

#[test]
fn one_long_call_near_a_corner_does_not_send_a_body_back() {
    let task = Task::follow([[2.0, 2.0], [5.0, 2.0], [5.0, 5.0]], None);
    for before in 30..60 {
        let pattern = [vec![1; before], vec![12], vec![1; 900]].concat();
        for moves in [Moves::BeforeTheCall, Moves::AfterTheCall] {
            let (took, poses) = play(task.clone(), &pattern, moves);
            let goes_on = |pair: &[Pose]| {
                let step = pair[1].position() - pair[0].position();
                step.x > -1e-4 && step.z > -1e-4
            };
            // The long call itself may pass the corner.
            let has_passed = poses.iter().any(|pose| pose.position().x > 5.001);
            assert!(has_passed || poses.windows(2).all(goes_on), "{before} {moves:?}");
            assert!(has_passed || (took - 2.0).abs() < 0.05, "{before} {moves:?}: {took} s");
        }
    }
}

#[test]
fn a_hitch_before_a_corner_does_not_make_a_body_cut_it() {
    let task = Task::follow([[2.0, 2.0], [12.0, 2.0], [12.0, 12.0]], None);
    for hitch in [30, 60, 120] {
        let pattern = [vec![1; 190 - hitch as usize], vec![hitch], vec![1; 900]].concat();
        let (_, poses) = play(task.clone(), &pattern, Moves::BeforeTheCall);
        let off =
            |pose: &Pose| (pose.position().z - 2.0).abs().min((pose.position().x - 12.0).abs());
        assert!(poses.iter().all(|pose| off(pose) < 0.05), "{hitch}");
    }
}

#[test]
fn a_body_keeps_its_speed_on_a_curve() {
    // Half a circle of radius 2, in 180 chords.
    let points = (0..=180).map(|degrees| {
        let from_centre = Vec3::NORTH.turned(degrees.into()) * 2.0;
        let at = Vec3::xz(2.0, 2.0) - Vec3::NORTH * 2.0 + from_centre;
        [at.x, at.z]
    });
    let centre = Vec3::xz(2.0, 2.0) - Vec3::NORTH * 2.0;
    let seconds = std::f64::consts::TAU / 3.0;
    check(&Task::follow(points, None), seconds, |at| (at.distance(centre) - 2.0).abs() < 0.02);
}

#[test]
fn looking_around_never_swings_back() {
    let hitch = [[1; 10].as_slice(), &[14], &[1; 5], &[30], &[1; 900]].concat();
    for pattern in PATTERNS.into_iter().chain([hitch.as_slice()]) {
        for moves in [Moves::BeforeTheCall, Moves::AfterTheCall] {
            let (_, poses) = play(Task::look_around(Time::secs(2)), pattern, moves);
            let turns: Vec<_> =
                poses.windows(2).map(|pair| pair[0].facing().turn_to(pair[1].facing())).collect();
            assert!(turns.iter().all(|turn| *turn > -1e-3), "{pattern:?} {moves:?}: {turns:?}");
            assert!(turns.iter().sum::<f64>() > 350.0, "{pattern:?} {moves:?}: {turns:?}");
        }
    }
}

#[test]
fn a_body_turns_at_its_rate() {
    check(&Task::face("west"), 2.0, |at| at == Vec3::xz(2.0, 2.0));
}

#[test]
fn a_hitch_is_no_stall() {
    let pattern = [[1; 10].as_slice(), &[150], &[1; 900]].concat();
    for moves in [Moves::BeforeTheCall, Moves::AfterTheCall] {
        let (_, poses) =
            play(Task::move_to(brain::Travel::to("[2, 6]").speed(1.0)), &pattern, moves);
        assert!(poses[poses.len() - 1].position().distance(Vec3::xz(2.0, 6.0)) < 0.011);
    }
}

#[test]
fn one_ray_a_call_is_shared_by_senses_and_queries() {
    let ring = Generator::ring(Anchor::Agent, 3.0, 8).unwrap();
    let query = Query::new([ring], [Test::line_of_sight(1.5).unwrap().score(Factor::default())]);
    let brain = Brain::builder(Task::query("open", "spot", None)).fact("spot", Value::None);
    let asker =
        ActorType::default().with_brain(brain.query("open", query.unwrap()).build().unwrap());
    let watcher = ActorType::default().with_sensor(Sensor::sight(9.0, Sight::new(360.0).unwrap()));
    for first in [1, 2] {
        let budget = Budget::default().with_limit(Work::Rays, 1);
        let mut runtime = Runtime::new(Settings::default().with_budget(budget));
        let mut spawn =
            |key, kind, x| runtime.spawn(key, kind, Pose::new([x, 0.0], Vec3::EAST).unwrap());
        let [guard, thief, _] =
            [("guard", &watcher, 0.0), ("thief", &asker, 3.0), ("other", &asker, 50.0)]
                .map(|(key, kind, x)| spawn(key, kind, x).unwrap());
        runtime.tick(first, &mut Walls::default());
        let (mut looks, mut answers) = (0, 0);
        for _ in 0..160 {
            runtime.tick(2, &mut Walls::default());
            looks += usize::from(runtime.perception().of(guard).unwrap().sees_now(thief));
            let is_answer =
                |it: &&Event| matches!(it.kind, EventKind::Decision(Decision::Answered { .. }));
            answers += runtime.events().iter().filter(is_answer).count();
        }
        // Each has 80 rays, and a query takes eight.
        assert!(looks >= 75 && answers >= 8, "{looks} looks and {answers} answers");
    }
}
