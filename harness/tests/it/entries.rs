//! Checks entries of `expect` against a scenario that has none of its own.

use crate::project::Project;

fn project(scenario: &str, entries: &[&str]) -> Project {
    let lines: String = entries.iter().map(|entry| format!("  - {{{entry}}}\n")).collect();
    Project::new(&[("a.yaml", &format!("expect:\n{lines}{scenario}"))])
}

/// Runs the scenario with these entries, one a line, and gives the numbers of those that fail.
fn failing(scenario: &str, entries: &[&str], status: i32) -> Vec<u64> {
    let project = project(scenario, entries);
    let ran = project.run("run a.yaml --format json");
    assert_eq!(ran.status, status, "{}", project.run("run a.yaml").stdout);
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let runs = report["scenarios"].as_array().unwrap().iter();
    let failures = runs.flat_map(|run| run["failures"].as_array().unwrap());
    let mut lines: Vec<_> = failures.map(|it| it["line"].as_u64().unwrap() - 2).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

#[track_caller]
pub(crate) fn all_hold(scenario: &str, entries: &[&str]) {
    assert_eq!(failing(scenario, entries, 0), [0_u64; 0]);
}

/// Each one ends the run with this status: 1 if it fails, and 2 if it is invalid.
#[track_caller]
pub(crate) fn none_holds(scenario: &str, status: i32, entries: &[&str]) {
    assert_eq!(failing(scenario, entries, status), (0..entries.len() as u64).collect::<Vec<_>>());
}

/// The entry fails, and the report holds each of these texts.
#[track_caller]
pub(crate) fn fails_saying(scenario: &str, entry: &str, texts: &[&str]) {
    let output = project(scenario, &[entry]).run("run a.yaml").exits(1);
    for text in texts {
        assert!(output.contains(text), "{text:?} is not in:\n{output}");
    }
}
