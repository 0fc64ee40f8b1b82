//! Games that go wrong, and games that differ from run to run.

use super::*;

const EXISTS: &str = "expect: [always: guard.exists]";

#[test]
fn nonsense_fails_the_run_with_its_tick_and_its_line() {
    for (line, words) in [
        (
            r#"{"tick": 2, "actors": {"guard": {"position": [1]}}}"#,
            "in `actors.guard.position`, invalid length 1",
        ),
        (r#"{"tick": 2, "actors": {"guard": {"position": [NaN, 0]}}}"#, "it is not JSON"),
        (r#"{"tick": 2, "actors": {"guard": {"position": [1e39, 0]}}}"#, "past the limit"),
        (r#"{"tick": 2, "actors": {"guard": {"facing": [0, 0]}}}"#, "`facing` is zero"),
        (r#"{"tick": 2, "actors": {"guard": {"state": "Chase"}}}"#, "did you mean `chase`?"),
        (
            r#"{"tick": 2, "actors": {"guard": {"sees": ["theif"]}}}"#,
            "`sees` names `theif`, which is no actor",
        ),
        (r#"{"tick": 2, "actors": {"guard": {"facts": {"bag": {}}}}}"#, "actors.guard.facts.bag"),
        (r#"{"tick": 2, "actors": {"a\u001bb": {}}}"#, "holds a control character"),
        (
            r#"{"tick": 2, "events": [{"actor": "guard", "name": "yell"}]}"#,
            "not among the `events`",
        ),
        (r#"{"tick": 3}"#, "its `tick` is 3, and not 2"),
        (r#"{"actors": {}}"#, "it has no `tick`"),
    ] {
        let output = run(&format!("{{say: {{2: '{line}'}}}}"), EXISTS).exits(1);
        assert!(
            [words, "(tick 2)", &format!("it answered: {line}")]
                .iter()
                .all(|it| output.contains(it)),
            "{output}"
        );
    }
    run("{first: {stakeout: 2}}", EXISTS).says(1, "it is of version 2");
    run("{first: {tick: 0}}", EXISTS).says(1, "answer to the first line makes no sense");
    run("{fault: complain}", EXISTS).says(1, "(tick 3): the game gave up: the level has no guard");
    run("{fault: long}", EXISTS).says(1, "over the limit of 16 MiB");
}

#[test]
fn an_exit_or_a_hang_fails_that_one_case() {
    let project = yard(
        "{fault: $fault}",
        &format!("cases: {{fault: [exit, hang, chatter, flood]}}\n{EXISTS}"),
    );
    project.edit("a.yaml", "name: mock", "name: mock, timeout: 3s");
    let output = project.run("run a.yaml -j 4").exits(1);
    assert!(
        output.contains("(tick 3): the game exited with status 3 before it answered"),
        "{output}"
    );
    assert!(output.contains("out of cheese\\u{1b}[2J"), "{output}");
    assert_eq!(
        output.matches("(tick 3): the game did not answer this tick within 3 s").count(),
        2,
        "{output}"
    );
    assert!(output.contains("1 passed, 3 failed") && output.len() < 10_000, "{output}");
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_is_left_after_a_timeout_or_an_interrupt() {
    let eventually = |is_so: &dyn Fn() -> bool| {
        (0..3000)
            .any(|_| is_so() || (std::thread::sleep(std::time::Duration::from_millis(10)), false).1)
    };
    for interrupts in [false, true] {
        let project = yard("{fault: child}", EXISTS);
        project.edit(
            "a.yaml",
            "name: mock",
            if interrupts { "name: mock, timeout: 600s" } else { "name: mock, timeout: 2s" },
        );
        let mut stakeout =
            project.command("run a.yaml").stdout(std::process::Stdio::null()).spawn().unwrap();
        assert!(eventually(
            &|| project.path("pids").exists() && project.read("pids").lines().count() == 2
        ));
        if interrupts {
            project.shell(&format!("kill -INT {}", stakeout.id())).exits(0);
        }
        assert_eq!(stakeout.wait().unwrap().code(), Some(if interrupts { 130 } else { 1 }));
        let is_gone = |id: &str| {
            std::fs::read_to_string(format!("/proc/{id}/stat"))
                .map_or(true, |it| it.contains(") Z "))
        };
        assert!(eventually(&|| project.read("pids").lines().all(is_gone)));
    }
}

#[test]
fn a_game_that_offers_a_reset_is_started_once() {
    for (reset, processes) in [(true, 1), (false, 3)] {
        let with = format!("{{echo: echo, n: $n, first: {{stakeout: 1, reset: {reset}}}}}");
        let project = yard(&with, &format!("cases: {{n: [1, 2, 3]}}\n{EXISTS}"));
        project.run("run a.yaml -j 1").exits(0);
        let mut ids: Vec<_> = echoed(&project).into_iter().map(|(id, _)| id).collect();
        assert_eq!(ids.len(), 3 * 12);
        ids.dedup();
        assert_eq!(ids.len(), processes);
    }
}

#[test]
fn a_failure_is_explained_and_filmed_from_the_run_that_failed() {
    let project = yard("{range: 8, every: [runs, 100]}", "expect: [never: guard.sees(thief)]");
    project.write("runs", "run\n");
    let output = project.run("run a.yaml --report report").exits(1);
    assert!(
        output.contains("the game reports that guard has seen thief since 0.400 s"),
        "{output}"
    );
    assert!(output.contains("in range (8 of 8 m)"), "{output}");
    assert_eq!((project.read("runs").lines().count(), project.files("report").len()), (2, 2));
}

#[test]
fn the_audit_names_the_first_difference() {
    yard("{range: 8}", EXISTS).run("audit a.yaml").exits(0);
    let output = yard("{range: 8, every: [runs, 100]}", EXISTS).run("audit a.yaml").exits(1);
    assert!(output.contains("a second run of the game differs at 0.400 s (tick 4)"), "{output}");
    assert!(output.contains("the other: guard noticed thief"), "{output}");
}

#[test]
fn explore_confirms_a_finding_and_says_if_it_comes_only_sometimes() {
    let explore = |with| {
        let project = yard(with, "invariants: [never: guard.sees(thief)]\nvary: {}");
        (project.run("explore a.yaml --runs 1 -j 1"), project)
    };
    let (ran, project) = explore("{range: 8}");
    assert!(!ran.exits(1).contains("sometimes"));
    project.run("run --strict findings").says(1, "guard saw thief at 0.400 s");
    assert!(project.read("findings/a-invariant-1.yaml").contains("duration: 0.4s"));
    // The first start only tries the game, and the search has the second.
    explore("{range: 8, every: [runs, 4]}").0.says(1, "repeats only sometimes (2 of 8 reruns)");
    explore("{range: 8, every: [runs, 100]}").0.says(0, "showed this once, and 8 reruns did not");
    let project = yard("{}", &format!("disturb: [noise]\n{EXISTS}"));
    project.run("explore a.yaml -- no-such-program").says(1, "can't start the game");
    assert!(project.files("findings").is_empty());
}
