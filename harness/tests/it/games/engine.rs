//! `--engine`: one scenario, in Stakeout's world or in a game that ships its brains.

use serde_json::json;

use super::{echoed, project};
use crate::project::Project;

const PART: &str = "\
engine: {name: mock, with: {echo: echo, run: 0}}
squads: {watch: {facts: {alarm: false}}}
tasks: {shout: {}}
types:
  guard: {squad: watch, facts: {ammo: 6}, brain: {facts: {ammo: 0, tired: false}, do: {all: [wander: {radius: 9}, call: shout]}}}
";

/// The guard's brain walks it away, and the mock game never does.
fn yard(guard: &str, rest: &str) -> Project {
    let project = project();
    project.write("cast.part.yaml", PART);
    let cast = format!(
        "actors:\n  guard: {{type: guard, position: [0, 0]{guard}}}\n  thief: {{position: [12, 0], speed: 9}}"
    );
    project.write("a.yaml", format!("include: cast.part.yaml\nduration: 1s\n{cast}\n{rest}\n"));
    project
}

#[test]
fn the_engine_runs_only_when_asked_and_then_no_brain_or_golden_trace_counts() {
    let project = yard("", "expect: [eventually: guard.travelled > 1]");
    project.run("bless a.yaml").exits(0);
    assert!(!project.path("echo").exists());
    project.run("run a.yaml --engine").says(1, "guard.travelled > 1");
    let guard = &echoed(&project)[0].1["actors"]["guard"];
    assert_eq!(
        (&guard["type"], &guard["facts"]),
        (&json!("guard"), &json!({"ammo": 6, "tired": false}))
    );

    project.edit("cast.part.yaml", "squad: watch,", "squad: watch, team: red, sight: {range: 9},");
    project.run("run a.yaml --engine").exits(1);
    let changed = echoed(&project).into_iter().rfind(|it| it.1["tick"].is_null()).unwrap().1;
    let changed = &changed["actors"]["guard"]["engine"];
    assert!(changed["team"] == "red" && changed["likeness"] != guard["engine"]["likeness"]);

    project.edit("a.yaml", "> 1", "== 0");
    project.run("run --ci a.yaml --engine").exits(0);
    project.run("why a.yaml guard.travelled --at 1s --engine").says(0, "is 0");
    project.run("explore a.yaml --runs 3 --engine").says(0, "3 runs");
    project.run("bless a.yaml --engine").says(2, "`--engine` is for");
    let lists_it = |command| project.run(&format!("{command} --help")).stdout.contains("--engine");
    assert_eq!(["run", "bless"].map(lists_it), [true, false]);
}

#[test]
fn what_would_not_reach_the_engine_is_refused() {
    let fine = "expect: [always: guard.exists]";
    let unsent = "would not reach the engine";
    let cases = [
        (", sight: {range: 3}", fine.to_owned(), unsent),
        (", speed: 1", fine.to_owned(), unsent),
        ("", format!("budget: {{rays: 1}}\n{fine}"), unsent),
        ("", "expect: [never: watch.facts.alarm]".to_owned(), "only Stakeout's runtime"),
        (
            "",
            format!("script: [{{at: 0s, set: {{squad: watch, facts: {{alarm: true}}}}}}]\n{fine}"),
            "only Stakeout's runtime",
        ),
        (
            "",
            format!("script: [{{at: 0s, set: {{actor: guard, squad: none}}}}]\n{fine}"),
            "only Stakeout's runtime",
        ),
    ];
    for (guard, rest, words) in cases {
        let project = yard(guard, &rest);
        project.run("run a.yaml").exits(0);
        project.run("run a.yaml --engine").says(2, words);
    }
    let project = yard("", fine);
    project.edit("cast.part.yaml", "engine:", "# engine:");
    project.run("run a.yaml --engine").says(2, "add `engine: godot`");
}
