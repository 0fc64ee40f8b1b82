//! `audit`, `coverage` and `mutate`.

use insta::assert_snapshot;

use crate::project::{FAILS, INVALID, Project};

const BRAIN: &str = "\
params: {nap: 1s}
facts: {alarm: false, fire: false}
states:
  rest: {do: {wait: $nap}, done: work}
  work: {}
  hide: {}
  flee: {do: {wait: 3s}, done: rest}
transitions:
  - {from: flee, to: flee}
  - {to: flee, when: fire}
  - {to: hide, when: alarm}
";

/// It says when the alarm is heeded, but not how long the nap is.
const SCENARIO: &str = "\
duration: 4s
actors:
  bot: {position: [0, 0], brain: bot.brain.yaml}
script:
  - {at: 3s, set: {actor: bot, facts: {alarm: true}}}
expect:
  - first: bot.entered(hide)
    at: 3s
";

fn project() -> Project {
    Project::new(&[("scenarios/bot.brain.yaml", BRAIN), ("scenarios/alarm.yaml", SCENARIO)])
}

/// The line and the message of each failure, and then of each warning.
fn findings(project: &Project, command: &str, status: i32) -> Vec<String> {
    let output = project.run(&format!("{command} --format json")).exits(status);
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    let runs = report["scenarios"].as_array().unwrap().iter();
    let failures = runs.flat_map(|run| run["failures"].as_array().unwrap());
    let all = failures.chain(report["warnings"].as_array().unwrap());
    all.map(|it| format!("{}: {}", it["line"], it["message"].as_str().unwrap())).collect()
}

#[test]
fn an_audit_minds_no_expectation_but_needs_a_valid_file() {
    let project = project();
    project.write("scenarios/fails.yaml", FAILS);
    project.run("audit").says(0, "2 passed");
    project.write("scenarios/invalid.yaml", INVALID);
    project.run("audit").says(2, "2 passed, 1 invalid");
}

#[test]
fn coverage_adds_up_over_scenarios() {
    let project = project();
    assert_snapshot!(project.run("coverage").exits(0));
    project.write("scenarios/fire.yaml", SCENARIO.replace("alarm", "fire"));
    project.write("scenarios/spare.brain.yaml", "do: idle");
    assert_eq!(
        findings(&project, "coverage", 0),
        ["7: no scenario takes the `done` edge of `flee`", "null: no scenario uses this brain"]
    );
}

#[test]
fn mutate_tells_expectations_from_traces_and_changes_no_file() {
    let project = project();
    project.run("bless").exits(0);
    assert_eq!(
        findings(&project, "mutate", 1),
        [
            "7: no scenario notices when 3s becomes 6s",
            "7: no scenario notices when this edge is dropped",
            "9: no scenario notices when this transition is dropped",
            "10: no scenario notices when this transition is swapped with the next",
            "10: no scenario notices when this transition is dropped",
            "1: only a golden trace notices when 1s becomes 2s",
            "4: only a golden trace notices when this edge is dropped",
        ]
    );
    project.run("mutate").says(1, "3 caught by an expectation, 2 only by a golden trace, 5 missed");
    assert_eq!(project.read("scenarios/bot.brain.yaml"), BRAIN);
}

#[test]
fn a_doubled_number_is_found_on_its_own_line_of_a_folded_condition() {
    let brain = "\
facts: {n: 0}
states: {a: {}, b: {}}
transitions:
  - to: b
    when: >
      n > 3 and
      n < 7 and
      n != 3
";
    let scenario = "duration: 1s\nactors: {bot: {position: [0, 0], brain: bot.brain.yaml}}
expect: [never: bot.entered(b)]";
    let project =
        Project::new(&[("scenarios/bot.brain.yaml", brain), ("scenarios/a.yaml", scenario)]);
    assert_eq!(
        findings(&project, "mutate", 1),
        [
            "4: no scenario notices when this transition is dropped",
            "6: no scenario notices when 3 becomes 6 in this condition",
            "7: no scenario notices when 7 becomes 14 in this condition",
            "8: no scenario notices when 3 becomes 6 in this condition",
        ]
    );
}

#[test]
fn a_brain_written_in_place_is_mutated_too() {
    let scenario = "\
duration: 2s
actors:
  bot: {position: [0, 0], brain: {states: {a: {do: {wait: 1s}, done: b}, b: }}}
expect: [{first: bot.entered(b), at: 1s}]";
    let project = Project::new(&[("scenarios/a.yaml", scenario)]);
    project.run("mutate").says(0, "2 caught by an expectation, 0 only by a golden trace, 0 missed");
    project.edit("scenarios/a.yaml", "at: 1s", "at: 0s");
    project.run("mutate").says(1, "FAILED  scenarios/a.yaml\n");
}
