//! Telling tuning from a change in behaviour.

use crate::project::Project;

const TOWER: &str = "
duration: 20s
tasks: {shoot: {takes: 0.1s}}
actors:
  tower:
    position: [0, 0]
    brain:
      facts: {hurt: false, armed: true}
      states:
        fire: {do: {sequence: [{wait: 0.4s}, {call: shoot}], repeat: forever}}
        hide: {}
        dance: {}
      transitions:
        - {to: hide, when: hurt and armed}
script: [{at: 19s, set: {actor: tower, facts: {hurt: true}}}]
expect: golden
";

fn blessed(scenario: &str) -> Project {
    let project = Project::new(&[("scenarios/a.yaml", scenario)]);
    project.run("bless").exits(0);
    project
}

fn edited(scenario: &str, edits: &[(&str, &str)]) -> Project {
    let project = blessed(scenario);
    edits.iter().for_each(|(old, new)| project.edit("scenarios/a.yaml", old, new));
    project
}

/// With nothing to end the firing. A shot takes 30 ticks, and then 31.
fn endless() -> String {
    TOWER.replace("hurt: true", "armed: true")
}

#[test]
fn tuning_is_one_line_and_drift_alone_can_be_blessed() {
    let project = edited(&endless(), &[("0.4s", "25 ticks")]);
    let said = project.run("run").exits(1);
    assert!(
        said.contains("same events; up to 37 ticks later") && said.lines().count() < 25,
        "{said}"
    );
    project.run("bless --drift").says(0, "1 updated");
    project.run("run --ci").exits(0);
}

#[test]
fn a_wrong_state_is_not_lost_in_the_tuning() {
    let project = edited(TOWER, &[("0.4s", "0.42s"), ("to: hide", "to: dance")]);
    let trace = project.read("golden/a.trace");
    let words = "differs: tower went from fire to dance at 19.000 s, where before tower went from fire to hide";
    project.run("run").says(1, words);
    project.run("bless --drift").says(1, words);
    assert_eq!(project.read("golden/a.trace"), trace);
    let summary = "- `tower went from fire to dance, where before tower went from fire to hide` in `scenarios/a.yaml`";
    project.run("run --format markdown").says(1, summary);
}

#[test]
fn rewording_a_condition_fails_nothing() {
    edited(TOWER, &[("hurt and armed", "armed and hurt")]).run("run --ci").exits(0);
}

#[test]
fn a_scenario_says_what_matters() {
    let states = format!("golden: {{keep: [states], tolerance: 0.25s}}{TOWER}");
    edited(&states, &[("0.4s", "0.9s"), ("19s", "19.25s")]).run("run").exits(0);
    edited(&states, &[("19s", "19.3s")]).run("run").says(1, "up to 18 ticks later");
    edited(&states, &[("to: hide", "to: dance")]).run("run").says(1, "to dance");
    edited(&states, &[("[states]", "[]")]).run("run").says(2, "one kind of event or more");
}
