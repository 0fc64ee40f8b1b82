//! A game's own parts, each put to work in a run.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use stakeout_ai::brain::{Call, CallId, GameTask, ParameterType, Reply, TaskCode};
use stakeout_ai::geometry::Walls;
use stakeout_ai::navigation::{Goal, GridNavigator, GridSettings, Level, Status as Movement};
use stakeout_ai::perception::{Choice, Encounter, Miss, Sense, SenseKind, Sensor, Track};
use stakeout_ai::query::{Generate, Question};
use stakeout_ai::{Name, Value, Vec3};

use super::{FileOutcome, Runner, Status};
use crate::report::render_failures;
use crate::{Registry, World};

fn run(registry: &Registry, scenario: &str) -> FileOutcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, scenario).unwrap();
    Runner::new(registry).run(file.path()).unwrap()
}

/// The scenario passes with the game's parts, and does not without them.
#[track_caller]
fn needs(registry: Registry, scenario: &str) {
    let outcome = run(&registry, scenario);
    assert_eq!(outcome.status(), Status::Passed, "{}", render_failures(&outcome));
    assert_ne!(run(&Registry::new(), scenario).status(), Status::Passed);
}

fn gun() -> Registry {
    Registry::new().task(GameTask::new("shoot"), || {
        let mut rounds = 2;
        move |_: &mut Call<'_>| {
            rounds -= 1;
            if rounds >= 0 { Reply::Done } else { Reply::Failed(Name::new("empty")) }
        }
    })
}

const SHOOTER: &str = "
duration: 10 ticks
actors:
  tower: {position: [0, 0], brain: {do: {call: shoot}}}
";

#[test]
fn each_run_gets_a_fresh_task() {
    let cases = "seed: $n\ncases: {n: [1, 2, 3]}";
    let expect =
        "expect: [{count: tower.done(shoot), exactly: 2}, eventually: tower.failed(empty)]";
    needs(gun(), &format!("{SHOOTER}{cases}\n{expect}"));
}

#[test]
fn a_stand_in_takes_a_registered_tasks_place() {
    let scenario = format!("{SHOOTER}tasks: {{shoot: {{}}}}\nexpect: [always: tower.done(shoot)]");
    assert_eq!(run(&gun(), &scenario).status(), Status::Passed);
}

#[test]
fn a_task_can_be_a_whole_brain_that_walks_and_is_told_of_its_cancelling() {
    struct Errand(Arc<AtomicUsize>);
    impl TaskCode for Errand {
        fn start(&mut self, call: &mut Call<'_>) -> Reply {
            let Value::Point(to) = call.argument("to") else { panic!("no point") };
            call.go(Goal::new(to)).unwrap();
            self.step(call)
        }

        fn step(&mut self, call: &mut Call<'_>) -> Reply {
            let state = if call.movement() == Movement::Arrived { "there" } else { "going" };
            call.report_state(Name::new(state));
            Reply::Running
        }

        fn cancel(&mut self, _: CallId) {
            self.0.fetch_add(1, Relaxed);
        }
    }
    let cancels = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&cancels);
    let errand = GameTask::new("errand").parameter("to", ParameterType::Point);
    needs(
        Registry::new().task(errand, move || Errand(Arc::clone(&counter))),
        "
duration: 2s
actors:
  page: {position: [0, 0], brain: {do: {call: {task: errand, with: {to: [3, 0]}}}}}
script: [{at: 1.5s, disable: page}]
expect:
  - states: {page: [going, there]}
  - that: page.x ~= 3",
    );
    assert_eq!(cancels.load(Relaxed), 1);
}

#[test]
fn finish_answers_a_task_that_replies_later() {
    let later = Registry::new().task(GameTask::new("shoot"), || |_: &mut Call<'_>| Reply::Later);
    let script = "script: [{at: 4 ticks, finish: {actor: tower, task: shoot}}]";
    needs(
        later,
        &format!("{SHOOTER}{script}\nexpect: [{{first: tower.done(shoot), at: 4 ticks}}]"),
    );
}

#[test]
fn a_fact_source_acts_before_the_brain_of_the_same_tick() {
    let source = |world: &mut World<'_>| {
        world.actors().try_for_each(|actor| {
            let wet = world.pose(actor).is_some_and(|pose| pose.position().x > 5.0);
            world.set_fact(actor, Name::new("wet"), wet)
        })
    };
    let scenario = "
duration: 1s
actors:
  cat:
    position: [0, 0]
    brain: {facts: {wet: false}, states: {dry: {}, cross: {}}, transitions: [{to: cross, when: wet}]}
script: [{at: 0.5s, teleport: {actor: cat, to: [6, 0]}}]
expect: [{first: cat.entered(cross), at: 0.5s}]";
    needs(Registry::new().facts(move || source), scenario);
    let refused = run(&Registry::new().facts(move || source), &scenario.replace("wet", "damp"));
    assert!(render_failures(&refused).contains("a fact source failed"));
}

#[test]
fn a_sense_takes_its_settings_from_the_file() {
    #[derive(Debug, PartialEq)]
    struct Tremor(f64);
    impl Sense for Tremor {
        fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss> {
            if f64::from(encounter.position.y) <= self.0 { Ok(()) } else { Err(Miss::Sense) }
        }
    }
    let tremor = |values: &[f64]| Ok(Sensor::new("tremor", Tremor(values[0])));
    needs(
        Registry::new().sense(SenseKind::new("tremor", &[("below", 0.0)], tremor)),
        "
duration: 1 ticks
actors:
  worm: {position: [0, 0], senses: {tremor: {range: 20, below: 1}}}
  hopper: {position: [5, 0.5, 0]}
  bird: {position: [5, 3, 0]}
expect: [always: worm.knows(hopper) and not worm.knows(bird)]",
    );
}

#[test]
fn a_target_policy_replaces_the_nearest() {
    needs(
        Registry::new()
            .target_policy(|choice: &Choice<'_>| choice.hostiles().last().map(Track::who)),
        "
duration: 1 ticks
actors:
  tower: {position: [0, 0], sight: {range: 20}}
  near: {position: [2, 0]}
  far: {position: [9, 0]}
expect: [always: tower.target == far]",
    );
}

#[test]
fn query_parts_generate_and_score() {
    struct Posts;
    impl Generate for Posts {
        fn count(&self, _: &Question<'_>) -> usize {
            4
        }

        fn point(&self, _: &Question<'_>, index: usize) -> Option<Vec3> {
            Some(Vec3::xz(index as f32, 0.0))
        }
    }
    let shade = |_: &Question<'_>, point: Vec3| Some(if point.x == 2.0 { 1.0 } else { 0.5 });
    needs(
        Registry::new().query_generator("guard_posts", Posts).query_test("shade", shade),
        "
duration: 1 ticks
queries:
  cool: {generate: guard_posts, tests: [{test: shade, score: {range: [0, 1]}}]}
actors:
  scout: {position: [0, 0]}
expect:
  - that: best(cool, scout) == [2, 0]",
    );
}

#[test]
fn a_navigator_is_built_only_for_a_run_that_needs_routes() {
    let ghostly = |level: Level| {
        GridNavigator::new(Level::new(level.floor, &Walls::default()), GridSettings::default())
    };
    needs(
        Registry::new().navigator(ghostly),
        "
duration: 1 ticks
world: {map: a#b}
expect:
  - that: reachable(a, b)",
    );
    let unbuilt = Registry::new().navigator::<GridNavigator>(|_| panic!("it was built"));
    assert_eq!(run(&unbuilt, "duration: 1s\nexpect: [that: tick == 60]").status(), Status::Passed);
}

#[test]
fn a_panic_fails_its_case_with_the_tick_and_the_others_run() {
    let registry = Registry::new().task(GameTask::new("shoot"), || {
        |call: &mut Call<'_>| {
            assert!(call.now() < 7, "the barrel burst");
            Reply::Running
        }
    });
    let cases = "params: {end: 1s}\ncases: {end: [6 ticks, 9 ticks, 5 ticks]}\nexpect: [always: tower.exists]";
    let outcome = run(&registry, &(SHOOTER.replace("10 ticks", "$end") + cases));
    let statuses: Vec<_> = outcome.runs.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Passed, Status::Failed, Status::Passed]);
    let failure = &outcome.runs[1].failures[0];
    assert_eq!(failure.message, "code panicked at 0.117 s (tick 7): the barrel burst");
    assert!(failure.tick == Some(7) && failure.notes[0].contains("tests.rs"), "{failure:?}");
}

#[test]
fn a_panic_while_a_file_is_read_fails_that_file() {
    let registry = Registry::new().sense(SenseKind::new("radar", &[], |_| panic!("no radar")));
    let scenario = "duration: 1s\nactors: {a: {position: [0, 0], senses: {radar: {}}}}\nexpect: [that: a.exists]";
    assert!(render_failures(&run(&registry, scenario)).contains("no radar"));
}

#[test]
fn a_full_noise_buffer_is_reported() {
    let outcome = run(
        &Registry::new(),
        "
duration: 1 ticks
actors:
  ear: {position: [0, 0], hearing: {range: 5}}
  crowd: {count: 1030, position: [1, 0]}
script: [{at: 0s, each: crowd, noise: {position: [1, 0], radius: 5}}]
expect: [that: total.overflowed == 6]",
    );
    assert_eq!(outcome.status(), Status::Passed, "{}", render_failures(&outcome));
    assert!(outcome.warnings[0].message.ends_with("6 in all"));
}
