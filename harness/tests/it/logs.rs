//! Logs of play.

use crate::project::{PASSES, Project, Ran};

const FIRST: &str = r#"{"stakeout": 1, "states": ["patrol", "chase"], "events": ["shout"]}"#;

const PLAY: &str = r#"
{"time": 0, "actors": {"guard": {"position": [0, 0], "state": "patrol", "sees": [], "groups": ["guards"]}}}
{"time": 0, "actors": {"player": {"position": [12, 0]}}}
[engine] level loaded
{"time": 1, "actors": {"guard": {"sees": ["player"]}}}
{"time": 1, "actors": {"player": {"position": [8, 0]}}}
{"time": 1.41, "actors": {"guard": {"state": "chase"}}, "events": [{"actor": "guard", "name": "shout"}]}
{"time": 3.41, "actors": {"guard": {"position": [6, 0]}}}
{"time": 4, "actors": {"player": null, "guard": {"sees": [], "state": "patrol"}}}
"#;

/// 1.41 s is 84.6 ticks. The guard stands until then, and goes on at 3 m/s.
const RULES: &str = "\
expect:
  - {that: player.x == 10 and player.speed ~= 4, at: 0.5s}
  - {first: guard.did(shout) and guard.entered(chase), at: 85 ticks}
  - {that: guard.x == 0, at: 1.4s}
  - {that: guard.x ~= 2.97, at: 2.4s}
  - {first: not player.exists, at: 4s}
  - {that: time == 4s}
  - {each: guards, whenever: it.noticed(player), then: it.state == chase, within: 0.5s}
";

fn judge(rules: &str, log: impl AsRef<[u8]>) -> Ran {
    let project = Project::new(&[("a.rules.yaml", rules)]);
    project.write("play.jsonl", log);
    project.run("run --strict a.rules.yaml --log play.jsonl")
}

#[test]
fn positions_go_in_straight_lines_and_all_else_changes_in_the_next_tick() {
    judge(RULES, format!("{FIRST}{PLAY}")).exits(0);
}

#[test]
fn a_log_reads_alike_however_it_was_saved() {
    let log = format!("{FIRST}{PLAY}");
    let wide: Vec<u8> =
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    judge(RULES, wide).exits(0);
    judge(RULES, format!("\u{feff}{}", log.replace('\n', "\r\n").trim_end())).exits(0);
    judge(RULES, [b"caf\xe9\n", log.as_bytes()].concat()).exits(0);
}

#[test]
fn a_cut_last_line_is_reported_and_the_rest_is_judged() {
    for end in ["{\"time\": 5, \"act", "{\"time\": 5\0\0\0", "{\"ti\nSegmentation fault\n"] {
        judge(RULES, format!("{FIRST}{PLAY}{end}"))
            .says(0, "the last line, 10, is cut short; the log was judged up to 4.000 s");
    }
    judge(RULES, format!("{FIRST}{PLAY}{{\"ti\n{{\"time\": 6}}\n")).says(2, "line 10");
}

#[test]
fn a_bad_log_is_refused_with_its_line() {
    for (end, words) in [
        (r#"{"time": 3}"#, "`play.jsonl`: line 10: `time` goes back from 4 to 3"),
        (r#"{"tick": 300}"#, "line 10: it has no `time`"),
        (
            r#"{"time": 5, "actors": {"guard": {"position": 1}}}"#,
            "line 10: in `actors.guard.position`",
        ),
        (r#"{"time": 5,}"#, "it is not JSON"),
        (r#"{"time": 1798600000}"#, "`time` is in seconds from the start of play"),
        (FIRST, "another log starts here"),
    ] {
        judge(RULES, format!("{FIRST}{PLAY}{end}\n")).says(2, words);
    }
    judge(RULES, PLAY).says(2, "the first line must have");
    judge(RULES, FIRST).says(2, "no line with a `time`");
    judge(RULES, "").says(2, "no line of it begins with `{`");
}

#[test]
fn rules_that_a_log_never_tests_fail() {
    let log = format!("{FIRST}{PLAY}");
    for (entry, words) in [
        ("never: guard.sees(playr)", "did you mean `player`?"),
        ("{each: gaurds, never: it.did(shout)}", "has no member"),
        ("{that: guard.exists, at: 5s}", "outside the window"),
        ("{always: guard.exists, from: 5s}", "the log ends before `from`"),
        (
            "{whenever: guard.lost(player), then: guard.did(shout), within: 1s}",
            "before the run ended",
        ),
    ] {
        judge(&format!("expect: [{entry}]"), &log).says(1, words);
    }
    judge("expect: [{whenever: guard.entered(patrol), then: guard.did(shout), within: 2s}]", &log)
        .exits(0);
    judge("expect: golden", &log).says(2, "checks nothing");
    judge(&format!("script: []\n{RULES}"), &log).says(2, "can't act on a log");
}

#[test]
fn each_log_is_a_case_and_only_logs_run_rules() {
    let log = format!("{FIRST}{PLAY}");
    let project = Project::new(&[
        ("scenarios/a.rules.yaml", RULES),
        ("scenarios/own.yaml", PASSES),
        ("one.jsonl", &log),
        ("two.jsonl", &log.replace("[8, 0]", "[9, 0]")),
    ]);
    project.run("check").exits(0);
    project.run("run").says(0, "1 passed");
    project.run("run scenarios/a.rules.yaml").says(2, "rules are run only with `--log`");
    let output = project.run("run --log one.jsonl two.jsonl --report report").exits(1);
    assert!(
        output.contains("in the case two.jsonl") && output.contains("1 passed, 1 failed"),
        "{output}"
    );
    assert_eq!(project.files("report").len(), 2);
    project.run("run --log one.jsonl gone.jsonl").says(2, "can't read the log `gone.jsonl`");
    let rules = "scenarios/a.rules.yaml";
    project
        .run(&format!("why {rules} guard.state --at 2s --log one.jsonl"))
        .says(0, "guard entered `chase` from `patrol` at 1.417 s");
    project.run(&format!("trace {rules} --log one.jsonl")).says(0, "guard did shout");
    project.run(&format!("replay {rules} --out a.svg --at 2s --log one.jsonl")).exits(0);
    assert!(project.read("a.svg").contains("chase"));
}

#[test]
fn a_line_that_cuts_a_corner_between_two_far_apart_is_no_lint() {
    let rules = "world: {walls: {shed: {min: [2, -1], max: [4, 1]}}}\nexpect: [that: guard.x == 6]";
    judge(rules, format!("{FIRST}{PLAY}")).exits(0);
    let inside = PLAY.replace(
        "{\"time\": 3.41",
        "{\"time\": 2, \"actors\": {\"guard\": {\"position\": [3, 0]}}}\n{\"time\": 3.41",
    );
    judge(rules, format!("{FIRST}{inside}")).says(1, "guard walked into wall `shed`");
    let sighted = format!("actors: {{guard: {{sight: {{range: 9}}}}}}\n{rules}");
    judge(&sighted, format!("{FIRST}{PLAY}"))
        .says(1, "guard sees player, though wall `shed` is in the way");
}
