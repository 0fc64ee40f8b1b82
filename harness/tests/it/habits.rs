//! What a team does every day.

use serde_json::Value;

use crate::project::{PASSES, Project, Ran};

fn starter() -> Project {
    let project = Project::new(&[]);
    project.run("init").exits(0);
    project
}

#[test]
fn the_starter_passes_mutate_and_has_something_to_explore() {
    let project = starter();
    assert!(!project.run("mutate").exits(0).contains("warning"));
    project.run("explore scenarios/intruder.yaml --runs 100").says(0, "was put to the test in");
}

#[test]
fn a_brain_stands_for_the_scenarios_that_use_it() {
    let project = starter();
    project.write("scenarios/other.yaml", PASSES);
    project.write("brains/idle.brain.yaml", "do: idle");
    project.run("run brains/guard.brain.yaml").says(0, "3 passed");
    project.run("run brains/idle.brain.yaml").says(2, "no scenario in `scenarios` uses");
    let from =
        |folder, command| Ran::of(project.command(command).current_dir(project.path(folder)));
    from("brains", "run guard.brain.yaml").says(0, "3 passed");
    from("scenarios", "run").says(0, "4 passed");
}

#[test]
fn coverage_counts_a_brain_that_nobody_uses() {
    let project = starter();
    project.run("coverage --fail-under 100").exits(0);
    project.write("brains/a.brain.yaml", "do: {wait: 1s}");
    project.run("coverage . --fail-under 100").says(1, "under 100%");
    let json: Value =
        serde_json::from_str(&project.run("coverage . --format json").exits(0)).unwrap();
    assert_eq!(json["scenarios"][1]["coverage"]["states"]["reached"], 4);
    assert_eq!(json["coverage"]["total"], json["coverage"]["reached"].as_u64().unwrap() + 1);
}

#[test]
fn senses_and_queries_are_changed_unless_that_is_harmless() {
    let query = "generate: {ring: {radius: 2}}\ntests:\n  - {test: distance, keep: {at_most: 9}}\n  - {test: distance, score: {curve: rising}}  # harmless\n";
    let scenario = "
duration: 1s
queries: {near: near.query.yaml}
actors:
  a: {position: [0, 0], sight: {range: 5}}
  b: {position: [1, 0]}
expect: [always: a.sees(b), {that: 'distance(a, best(near, a)) < 3'}]";
    let project = Project::new(&[("a.yaml", scenario), ("near.query.yaml", query)]);
    let said = project.run("mutate .").exits(1);
    for change in ["5 becomes 10", "9 becomes 18", "this test is dropped"] {
        assert!(said.contains(&format!("no scenario notices when {change}")), "{said}");
    }
    project.edit("a.yaml", "range: 5}}", "range: 5}}  # harmless: b is next to it");
    project.edit("near.query.yaml", "tests:", "tests:\n  # Harmless");
    project.run("mutate .").says(
        0,
        "1 caught by an expectation, 0 only by a golden trace, 0 missed, 3 marked harmless",
    );
}

#[test]
fn a_godot_project_gets_only_the_addon() {
    let project = Project::new(&[("old/project.godot", "mine")]);
    project.run("init --godot old").exits(0);
    assert_eq!(project.read("old/project.godot"), "mine");
    assert!(
        project.path("old/addons/stakeout/run.gd").exists() && !project.path("old/game").exists()
    );
    project.run("init --godot old").says(2, "already exists");
    project.run("init --godot new").exits(0);
    project.run("check new").exits(0);
}

#[test]
fn a_call_with_no_tasks_at_all_says_how_to_give_one() {
    let scenario = "duration: 1s
actors: {dog: {position: [0, 0], brain: {do: {call: hound}}}}
expect: [always: dog.exists]";
    Project::new(&[("a.yaml", scenario)]).run("run a.yaml").says(2, "give it a stand-in under");
}
