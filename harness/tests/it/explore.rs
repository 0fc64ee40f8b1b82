//! `stakeout explore`, and a scenario as a fuzz target.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stakeout::{FuzzTarget, Registry};

use crate::project::{INVALID, PASSES, Project};

const SLIT: &str = include_str!("../../../benches/planted/slit.yaml");

/// A guard that looks east along a corridor, and a thief behind a gate.
const CORRIDOR: &str = "\
duration: 1s
allow: {no_recovery: listening, postponed: listening}
world:
  size: [12, 4]
  walls:
    gate: {min: [6, 0], max: [7, 4]}
actors:
  guard:
    position: [2, 2]
    sight: {range: 20}
    hearing: {range: 20}
    brain:
      facts: {alarm: false}
      states: {calm: {}, listening: {}, alarmed: {}}
      transitions: [{to: alarmed, when: alarm}, {to: listening, when: heard_noise}]
  thief: {position: [10, 2]}
";

fn findings(project: &Project, folder: &str) -> Vec<String> {
    project.files(folder).into_iter().filter(|it| it.ends_with(".yaml")).collect()
}

/// Explores `a.yaml`, and gives the text of its one finding after running that in an empty project.
#[track_caller]
fn finding(files: &[(&str, &str)], reason: &str) -> String {
    let project = Project::new(files);
    project.run("explore a.yaml --runs 2000 --first --out found").says(1, reason);
    let [file] = &findings(&project, "found")[..] else { panic!("{:?}", project.files("found")) };
    let text = project.read(file);
    let output = Project::new(&[("alone.yaml", &text)]).run("run --strict alone.yaml").exits(1);
    assert!(output.contains(reason) && output.matches("error").count() == 1, "{output}\n{text}");
    text
}

#[test]
fn a_slit_is_found_and_keeps_both_its_walls() {
    let text = finding(&[("a.yaml", &format!("allow: narrow_gap\n{SLIT}"))], "guard saw thief");
    assert!(text.contains("north:") && text.contains("south:"), "{text}");
    assert!(text.lines().count() < 25, "{text}");
}

#[test]
fn a_sound_wall_gives_no_finding_but_a_picture_of_what_it_hides() {
    let project = Project::new(&[("a.yaml", &SLIT.replace("9.02", "9"))]);
    project.run("explore a.yaml --runs 300").says(0, "put to the test in 300 of 300 runs");
    assert_eq!(project.files("findings"), ["findings/a-unseen.svg"]);
    assert!(project.read("findings/a-unseen.svg").contains("<path class=\"shade\" d=\"M"));
}

#[test]
fn each_kind_of_disturbance_shrinks_to_the_one_action_that_matters() {
    for (kind, invariant, action) in [
        ("noise", "never: guard.state == listening", "noise:"),
        ("doors", "never: guard.sees(thief)", "open: gate"),
        ("despawn", "always: thief.exists", "despawn: thief"),
        ("teleport", "never: guard.sees(thief)", "teleport:"),
        ("budget", "always: guard.waited < 2 ticks", "budget:"),
        ("facts", "never: guard.state == alarmed", "alarm: true"),
    ] {
        let scenario = format!("{CORRIDOR}disturb: {kind}\ninvariants: [{invariant}]\n");
        let text = finding(&[("a.yaml", &scenario)], invariant);
        assert!(text.contains(action) && text.matches("{at: ").count() == 1, "{text}");
    }
}

#[test]
fn threads_change_nothing() {
    let scenario = format!(
        "{CORRIDOR}disturb: [noise, doors, despawn, teleport, budget, facts]\n\
         invariants: [never: guard.sees(thief), never: guard.state == alarmed]\n"
    );
    let [one, many] = [1, 5].map(|jobs| {
        let project = Project::new(&[("a.yaml", &scenario)]);
        let output = project.run(&format!("explore a.yaml --runs 100 --seed 7 -j {jobs}")).exits(1);
        (
            output,
            findings(&project, "findings").iter().map(|it| project.read(it)).collect::<Vec<_>>(),
        )
    });
    assert_eq!(one, many);
    assert_eq!(one.1.len(), 2);
}

#[test]
fn parts_types_cases_brains_and_a_level_end_up_in_the_one_file() {
    let scenario = "\
include: parts/world.part.yaml
duration: 3s
params: {reach: 1}
cases: {pause: [1s, 0.5s]}
vary: {reach: {between: [1, 9]}}
actors:
  guard: {type: guard, position: [0.5, 0.5]}
  thief: {position: [4.5, 0.5]}
  bystanders: {count: 5, position: [0.5, 2.5], team: watch}
expect: [{that: guard.x > 100}]
invariants: [{always: thief.exists}, {never: guard.z > 2}]
";
    let part = "\
world: {map_file: yard.map}
types:
  guard:
    team: watch
    sight: {range: $reach, through_walls: true}
    brain: ../brains/guard.brain.yaml
    params: {delay: $pause}
";
    let map = "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n.....\n";
    let brain = "params: {delay: 9s}\ndo: {sequence: [{wait: $delay}, {use: hunt.brain.yaml}]}\n";
    let files = [
        ("a.yaml", scenario),
        ("parts/world.part.yaml", part),
        ("parts/yard.map", map),
        ("brains/guard.brain.yaml", brain),
        (
            "brains/hunt.brain.yaml",
            "params: {near: 0.5}\ndo: {chase: {to: target, within: $near}}\n",
        ),
    ];
    let text = finding(&files, "guard.z > 2");
    assert!(text.contains("..#..") && !text.contains("bystanders"), "{text}");
}

#[test]
fn a_level_that_cannot_be_drawn_is_copied_beside_the_finding() {
    let scenario = "\
duration: 0s
world: {map_file: {path: levels/yard.tmj, solid: walls}}
disturb: despawn
actors:
  guard: {position: \"post[1]\"}
invariants: [{always: guard.exists}]
";
    let post = |x| format!(r#"{{"id": {x}, "name": "post", "point": true, "x": {x}, "y": 8}}"#);
    let level = format!(
        r#"{{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 16, "tileheight": 16,
        "layers": [{{"type": "tilelayer", "name": "walls", "width": 2, "height": 1, "data": [0, 0]}},
        {{"type": "objectgroup", "name": "things", "objects": [{}, {}]}}]}}"#,
        post(8),
        post(24)
    );
    let project = Project::new(&[("a.yaml", scenario), ("levels/yard.tmj", &level)]);
    project.run("explore a.yaml --first --out found").exits(1);
    std::fs::remove_dir_all(project.path("levels")).unwrap();
    std::fs::rename(project.path("found"), project.path("moved")).unwrap();
    project.run("run --strict moved").says(1, "guard.exists");
}

const WATCH: &str = "
duration: 3s
disturb: [noise]
actors:
  guard: {position: [5, 5], sight: {range: 10}, brain: g.brain.yaml}
  thief: {position: [10, 5]}
";

#[test]
fn an_agent_that_fails_to_act_keeps_its_brain() {
    let text = format!(
        "{WATCH}invariants: {{whenever: guard.sees(thief), then: guard.speed > 0, within: 1s}}"
    );
    let brain = "do: {when: target.distance < 2, chase: target}";
    let found = finding(&[("a.yaml", &text), ("g.brain.yaml", brain)], "did not hold");
    assert!(found.contains("target.distance < 2"), "{found}");
}

/// In the scenario's own text, `target` would be the place. The guard passes x = 7.99 after a second.
#[test]
fn a_brain_that_would_mean_something_else_in_place_keeps_its_file() {
    let text =
        format!("{WATCH}places: {{target: [15, 15]}}\ninvariants: {{never: guard.x > 7.99}}");
    let project = Project::new(&[("a.yaml", &text), ("g.brain.yaml", "do: {chase: target}")]);
    project.run("explore a.yaml --runs 1 --out found").says(1, "(tick 60)");
    assert!(project.files("found").iter().any(|file| file.ends_with("g.brain.yaml")));
}

#[test]
fn a_count_varies_by_whole_numbers_and_shrinks_within_its_range() {
    let scenario = "\
duration: 0s
params: {many: 1}
vary: {many: {between: [1, 9]}}
actors:
  rats: {count: $many, position: [0, 0]}
invariants:
  - always: count(rats, it.exists) < 9
";
    assert!(finding(&[("a.yaml", scenario)], "count(rats").contains("many: 9"));
}

#[test]
fn what_was_never_put_to_the_test_is_counted_and_not_failed() {
    let invariants = "invariants: [{whenever: guard.sees(thief), then: guard.state == alarmed}]";
    let project = Project::new(&[("a.yaml", &format!("{CORRIDOR}disturb: noise\n{invariants}"))]);
    project.run("explore a.yaml --runs 20").says(0, "was never put to the test");
}

#[test]
fn a_disturbance_too_late_to_answer_is_no_finding() {
    let rule =
        "{whenever: guard.entered(listening), then: guard.time_in_state > 0.4s, within: 0.5s}";
    let scenario = format!("{CORRIDOR}disturb: noise\ninvariants: [{rule}]");
    Project::new(&[("a.yaml", &scenario)]).run("explore a.yaml --runs 60").says(0, "0 findings");
}

#[test]
fn disturbances_raise_no_budget_and_may_shut_a_door_on_an_actor() {
    let scenario = "\
duration: 1s
budget: {sensors: 1}
world: {size: [6, 2], walls: {gate: {min: [2, 0], max: [4, 2], open: true}}}
params: {many: 4}
vary: {many: {between: [2, 4]}}
disturb: [budget, doors, teleport]
actors:
  guards: {count: $many, position: [3, 1], sight: {range: 5}}
invariants:
  - always: used.sensors <= 1
  - never: any(guards, it.x > 2 and it.x < 4 and not line_of_sight([1, 1], [5, 1]))
";
    let output = Project::new(&[("a.yaml", scenario)]).run("explore a.yaml --runs 100").exits(1);
    assert!(output.contains("a-invariant-2.yaml") && output.ends_with(" 1 finding\n"), "{output}");
    assert!(!output.contains("no valid scenario"), "{output}");
}

#[test]
fn a_drawn_value_that_is_invalid_is_blamed_on_its_range() {
    let scenario = "\
duration: 1s
params: {reach: 1}
vary: {reach: {between: [-9, 9]}}
actors: {guard: {position: [0, 0], sight: {range: $reach}}}
invariants: {always: guard.exists}
";
    Project::new(&[("a.yaml", scenario)]).run("explore a.yaml --runs 20").says(0, "a.yaml:3:15");
}

#[test]
fn a_finding_speaks_of_a_copied_brain_only_if_it_still_has_one() {
    for (broken, has_brain) in [("bot", true), ("crate", false)] {
        let scenario = format!(
            "duration: 1s
params: {{x: 0}}
vary: {{x: {{between: [0, 9]}}}}
actors: {{bot: {{position: [$x, 0], brain: bot.brain.yaml}}, crate: {{position: [$x, 5]}}}}
invariants: {{always: {broken}.x < 5}}"
        );
        let project = Project::new(&[("a.yaml", &scenario), ("bot.brain.yaml", "do: idle")]);
        project.run("explore a.yaml --first").exits(1);
        let finding = project.read("findings/a-invariant-1.yaml");
        assert_eq!(finding.contains("Copied in from bot.brain.yaml"), has_brain, "{finding}");
    }
}

#[test]
fn a_finding_never_replaces_another_file() {
    let project = Project::new(&[
        ("a.yaml", &format!("allow: narrow_gap\n{SLIT}")),
        ("findings/a-invariant-1.yaml", "mine"),
    ]);
    for _ in 0..2 {
        project.run("explore a.yaml --first").says(1, "a-invariant-1-2.yaml");
    }
    assert_eq!(project.read("findings/a-invariant-1.yaml"), "mine");
    assert_eq!(project.files("findings").len(), 3);
}

#[test]
fn a_time_limit_ends_a_search_that_has_no_other_end() {
    let project = Project::new(&[("a.yaml", &SLIT.replace("9.02", "9"))]);
    project.run("explore a.yaml --time-limit 2s -j 1").says(0, "before the time limit");
}

#[test]
fn what_cannot_be_explored_says_why() {
    let impossible = "\
duration: 0s
params: {pace: 1}
vary: {pace: {between: [-2, -1]}}
actors: {guard: {position: [0, 0], speed: $pace}}
invariants: [{always: guard.exists}]
";
    let project = Project::new(&[("a.yaml", PASSES), ("b.yaml", INVALID), ("c.yaml", impossible)]);
    project.run("explore a.yaml").says(0, "nothing to vary or disturb");
    project.run("explore b.yaml").says(2, "speeed");
    project.run("explore c.yaml --runs 9").says(2, "must be zero or more");
    project.run("explore none.yaml").says(2, "no such file");
    project.run("explore a.yaml --out b.yaml").says(2, "is not a folder");
    project.run("explore a.yaml --time-limit soon").says(2, "like `30s`");
}

#[test]
fn a_fuzz_target_panics_with_a_scenario_that_fails() {
    let rule = "invariants: [{always: thief.exists, from: 0.5s}]";
    let project = Project::new(&[("a.yaml", &format!("{CORRIDOR}disturb: despawn\n{rule}"))]);
    let target = FuzzTarget::new(project.path("a.yaml"), Registry::new());
    target.run(&[0; 64]);
    let panic = catch_unwind(AssertUnwindSafe(|| target.run(&[0xff; 64]))).unwrap_err();
    let (_, text) = panic.downcast_ref::<String>().unwrap().split_once("\n\n").unwrap();
    project.write("found.yaml", text);
    project.run("run --strict found.yaml").says(1, "thief.exists");
}

/// Three scenarios that a despawn breaks, one that nothing does, and one that does not vary.
pub(crate) fn suite() -> Project {
    let still = "duration: 1s\nactors: {a: {position: [0, 0]}}\ninvariants: {always: a.exists}\n";
    let plain = still.replace("invariants", "expect");
    let (frail, sound) = (format!("disturb: despawn\n{still}"), format!("disturb: noise\n{still}"));
    Project::new(&[
        ("scenarios/deep/short.yml", &frail),
        ("scenarios/included.yaml", &format!("include: rough.part.yaml\n{still}")),
        ("scenarios/rough.part.yaml", "disturb: despawn\n"),
        ("scenarios/sound.yaml", &sound),
        ("scenarios/still.yaml", &plain),
        ("scenarios/two words.yaml", &frail),
    ])
}

#[test]
fn each_scenario_of_a_folder_that_varies_is_explored_in_one_shard() {
    let project = suite();
    let explored = |shard: &str, status| {
        let output = project.run(&format!("explore --runs 30 --shard {shard}")).exits(status);
        let files = output.lines().filter_map(|line| line.strip_prefix("exploring scenarios/"));
        files.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(explored("1/1", 1), "deep/short.yml, included.yaml, sound.yaml, two words.yaml");
    assert_eq!(explored("1/3", 1), "deep/short.yml, two words.yaml");
    assert_eq!(explored("2/3", 1), "included.yaml");
    assert_eq!(explored("3/3", 0), "sound.yaml");
    assert_eq!(explored("5/5", 0), "");
    assert_eq!(project.files("findings").len(), 3);
}

#[test]
fn a_bad_file_stops_no_other_search_and_a_folder_with_nothing_to_explore_is_refused() {
    let project = suite();
    project.write("still/a.yaml", PASSES);
    for paths in ["still", "still --shard 2/2", "scenarios still"] {
        project
            .run(&format!("explore {paths}"))
            .says(2, "no scenario in `still` has anything to vary");
    }
    project.write("scenarios/bad.yaml", INVALID);
    project.run("explore --runs 30").says(2, "4 scenarios explored, 3 with findings, 1 invalid");
}
