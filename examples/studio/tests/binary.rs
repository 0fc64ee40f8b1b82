//! The studio's own command.

use std::process::Command;

/// The exit status, and all that was printed.
fn stakeout(arguments: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crypt-stakeout"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_panic_fails_one_scenario_with_its_tick_and_the_rest_run() {
    let (status, output) = stakeout("run --jobs 1 broken scenarios");
    assert_eq!(status, Some(1), "{output}");
    for part in ["curse.yaml", "a curse has a victim", "tick 60", "7 passed, 1 failed"] {
        assert!(output.contains(part), "{part:?} is not in:\n{output}");
    }
}

#[test]
fn the_games_own_code_passes_the_lints_the_audit_and_a_search() {
    for command in ["run --strict", "audit", "explore scenarios/bat.yaml --runs 20 --seed 1"] {
        let (status, output) = stakeout(command);
        assert_eq!(status, Some(0), "{command}: {output}");
    }
}

#[test]
fn without_the_games_code_its_files_are_invalid() {
    let report = stakeout::run("scenarios/knives.yaml", &stakeout::Registry::new()).unwrap_err();
    assert!(report.to_string().contains("`throw`"), "{report}");
}
