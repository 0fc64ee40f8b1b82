//! Blessing, comparing and pruning, and that none of them loses a trace.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use insta::assert_snapshot;

use crate::project::{FAILS, INVALID, PASSES, Project, Ran};

const SCENARIO: &str = "scenarios/yard/a.yaml";
const TRACE: &str = "golden/yard/a.trace";

fn blessed() -> Project {
    let project = Project::new(&[(SCENARIO, PASSES)]);
    project.run("bless").says(0, "created golden/yard/a.trace");
    project
}

#[test]
fn a_changed_run_says_what_changed_and_only_bless_accepts_it() {
    let project = blessed();
    let before = project.read(TRACE);
    assert_snapshot!("trace", before);
    project.run("run --ci").exits(0);
    project.edit(SCENARIO, "range: 8", "range: 7.8");
    let report = project.run("run").exits(1);
    assert!(report.contains("guard noticed thief 12 ticks later"), "0.2 m at 1 m/s: {report}");
    assert_snapshot!("mismatch", report);
    project.run("run --no-golden").exits(0);
    assert_eq!(project.read(TRACE), before);
    project.run("bless").says(0, "updated golden/yard/a.trace");
    project.run("run --ci").exits(0);
    project.run("bless").says(0, "1 unchanged");
}

#[test]
fn a_trace_does_not_depend_on_how_or_where_its_scenario_is_written() {
    let project = blessed();
    project.write(SCENARIO, format!("# A comment.\nname: renamed\n\n{PASSES}"));
    for (folder, path) in [("scenarios/yard", "a.yaml"), ("golden", "../scenarios"), ("", ".")] {
        let mut command = project.command(&format!("run --ci {path}"));
        Ran::of(command.current_dir(project.path(folder))).says(0, "1 passed");
    }
}

#[test]
fn a_trace_saved_on_windows_still_matches_and_is_left_alone() {
    let project = blessed();
    let text = format!("\u{feff}{}", project.read(TRACE).replace('\n', "\r\n"));
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        project.write(TRACE, bytes);
        project.run("run --ci").exits(0);
        project.run("bless").says(0, "1 unchanged");
    }
}

#[test]
fn a_damaged_trace_fails_until_it_is_blessed() {
    let project = blessed();
    let whole = project.read(TRACE);
    for damaged in [
        "",
        "stakeout trace 0\n",
        "stakeout trace 1\n",
        &whole[..whole.len() - 5],
        &whole[..11],
        &format!("<<<<<<< ours\n{whole}=======\n"),
    ] {
        project.write(TRACE, damaged);
        project.run("run").says(1, TRACE);
        project.run("bless").exits(0);
        assert_eq!(project.read(TRACE), whole);
    }
}

#[test]
fn a_missing_trace_fails_only_where_it_is_demanded() {
    let only_golden = "duration: 1s\nactors: {guard: {position: [0, 0]}}\nexpect: golden\n";
    let project = Project::new(&[("a.yaml", PASSES), ("b.yaml", only_golden)]);
    project.run("run a.yaml").exits(0);
    project.run("run a.yaml --ci").says(1, "`a.trace` is missing");
    project.run("run b.yaml").says(1, "b.yaml:3");
    project.run("run b.yaml --no-golden").says(0, "nothing was checked");
    project.run("bless .").exits(0);
    project.run("run . --ci").exits(0);
}

#[test]
fn cases_share_a_trace_that_is_written_only_if_all_pass() {
    let cases = format!("params: {{far: 8}}\ncases: {{far: [8, 9, 1]}}\n{PASSES}");
    let project = Project::new(&[(SCENARIO, &cases.replace("range: 8", "range: $far"))]);
    project.run("bless").says(1, "(1 of 3 cases)");
    assert_eq!(project.files("golden"), [""; 0]);
    project.edit(SCENARIO, "9, 1]", "9, 10]");
    project.run("bless").exits(0);
    project.edit(TRACE, "    60    1.000s", "    59    0.983s");
    project.run("run").says(1, "in the case far=9");
    project.run("run").says(1, "2 passed, 1 failed");
}

#[test]
fn two_scenarios_may_not_share_a_trace() {
    let project = blessed();
    project.write("scenarios/yard/a.yml", PASSES.replace("range: 8", "range: 9"));
    let before = project.read(TRACE);
    project.run("bless scenarios/yard/a.yml").says(2, "would share the golden trace");
    assert_eq!(project.read(TRACE), before);
}

#[test]
fn prune_takes_orphans_and_no_trace_of_a_filtered_sharded_or_broken_scenario() {
    let project = Project::new(&[]);
    for name in ["a.yaml", "b.yaml", "c.yaml", "d.YML", "gone.yaml", "old/gone.yaml"] {
        project.write(&format!("scenarios/{name}"), PASSES);
    }
    project.run("bless").exits(0);
    project.write("golden/README.md", "Review these.");
    fs::remove_file(project.path("scenarios/gone.yaml")).unwrap();
    fs::remove_dir_all(project.path("scenarios/old")).unwrap();
    project.run("run").exits(0);
    project.run("run --ci scenarios/a.yaml").exits(0);
    assert_snapshot!(project.run("run --ci").exits(1));

    project.write("scenarios/b.yaml", FAILS);
    project.write("scenarios/c.yaml", INVALID);
    project.run("bless --prune scenarios/a.yaml").exits(0);
    assert_eq!(project.files("golden").len(), 7);
    let wanted = ["README.md", "a.trace", "b.trace", "c.trace", "d.trace"]
        .map(|name| format!("golden/{name}"));
    for (arguments, status) in [("--filter a.yaml", 0), ("--shard 2/4", 1), ("", 2), (".", 2)] {
        project.run(&format!("bless --prune {arguments}")).exits(status);
        assert_eq!(project.files("golden"), wanted, "{arguments}");
    }
}

#[test]
fn prune_leaves_other_tools_files_and_a_suite_that_is_not_checked_out() {
    let project =
        Project::new(&[("t/a.yaml", PASSES), ("t/b.yaml", PASSES), ("t/gpu.trace", "frames")]);
    project.run("bless t").exits(0);
    project.write("golden/kept.trace", project.read("t/a.trace"));
    fs::remove_file(project.path("t/b.yaml")).unwrap();
    project.run("bless --prune .").exits(0);
    assert_eq!(project.files(""), ["golden/kept.trace", "t/a.trace", "t/a.yaml", "t/gpu.trace"]);
    fs::create_dir(project.path("scenarios")).unwrap();
    project.run("bless --prune").exits(2);
    assert_eq!(project.files("golden"), ["golden/kept.trace"]);
}

#[test]
fn a_trace_that_cannot_be_written_is_reported_and_the_rest_are_written() {
    let project = Project::new(&[
        (SCENARIO, PASSES),
        ("scenarios/b.yaml", PASSES),
        ("golden/yard", "a file"),
    ]);
    project.run("bless").says(2, "can't write the golden trace");
    assert_eq!(project.files("golden"), ["golden/b.trace", "golden/yard"]);
}

#[test]
fn a_scenario_that_runs_only_when_named_keeps_its_trace_or_is_given_none() {
    let project = blessed();
    for name in ["b.json", "c.txt"] {
        project.write(&format!("scenarios/{name}"), r#"{"duration": 0, "expect": "golden"}"#);
    }
    project.run("bless scenarios/b.json").exits(0);
    project.run("bless scenarios/c.txt").says(2, "would be taken for an orphan");
    project.run("bless --prune").exits(0);
    assert_eq!(project.files("golden"), ["golden/b.trace", TRACE]);
}

#[test]
fn a_read_only_trace_is_compared_but_never_replaced() {
    let project = blessed();
    let before = project.read(TRACE);
    let mut permissions = fs::metadata(project.path(TRACE)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path(TRACE), permissions).unwrap();
    project.run("bless").says(0, "1 unchanged");
    project.edit(SCENARIO, "range: 8", "range: 9");
    project.run("bless").says(2, "it is read-only");
    assert_eq!((project.read(TRACE), project.files("golden").len()), (before, 1));
}

#[cfg(unix)]
#[test]
fn a_replaced_trace_keeps_its_permissions_and_its_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = blessed();
    let kept = project.path("kept");
    fs::rename(project.path(TRACE), &kept).unwrap();
    symlink(&kept, project.path(TRACE)).unwrap();
    fs::set_permissions(&kept, fs::Permissions::from_mode(0o660)).unwrap();
    project.edit(SCENARIO, "range: 8", "range: 9");
    project.run("bless").says(0, "1 updated");
    assert!(project.path(TRACE).is_symlink());
    assert_eq!(fs::metadata(kept).unwrap().permissions().mode() & 0o777, 0o660);
}

#[test]
fn a_draft_that_a_kill_left_is_no_trace_and_no_orphan() {
    let project = blessed();
    project.write("golden/yard/.stakeout-a1b2c3.tmp", "stakeout trace 1\n   12");
    project.run("run --ci").says(0, "1 passed");
    project.edit(SCENARIO, "range: 8", "range: 9");
    project.run("bless --prune").says(0, "1 passed; traces: 1 updated\n");
}

/// Twelve blessed scenarios that have since changed, and their traces before and after.
fn about_to_change() -> (Project, [String; 2]) {
    let project = Project::new(&[]);
    let write_all = |x: u8| {
        let noise = format!("{{at: 0s, every: 1 ticks, noise: {{position: [{x}, 0], radius: 1}}}}");
        let scenario = format!("duration: 5s\nscript: [{noise}]\nexpect: golden\n");
        (0..12).for_each(|n| project.write(&format!("scenarios/{n}.yaml"), &scenario));
        project.run("trace scenarios/0.yaml").exits(0)
    };
    let old = write_all(1);
    project.run("bless").exits(0);
    let new = write_all(2);
    (project, [old, new])
}

#[test]
fn a_killed_bless_leaves_each_trace_old_or_new() {
    let (project, versions) = about_to_change();
    let traces = project.files("golden");
    let start = Instant::now();
    project.run("bless").says(0, "12 updated");
    let whole = start.elapsed();
    for tenths in 1..10 {
        traces.iter().for_each(|trace| project.write(trace, &versions[0]));
        let mut bless = project.command("bless").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * tenths / 10);
        bless.kill().unwrap();
        bless.wait().unwrap();
        assert!(traces.iter().all(|trace| versions.contains(&project.read(trace))));
    }
    project.run("bless").exits(0);
    project.run("run --ci").says(0, "12 passed");
}

#[test]
fn two_blesses_at_once_both_succeed_and_no_reader_sees_a_part() {
    let (project, versions) = about_to_change();
    let traces = project.files("golden");
    project.write("golden/orphan.trace", &versions[0]);
    let mut both =
        [(); 2].map(|()| project.command("bless --prune").stdout(Stdio::null()).spawn().unwrap());
    while both.iter_mut().any(|bless| bless.try_wait().unwrap().is_none()) {
        assert!(traces.iter().all(|trace| versions.contains(&project.read(trace))));
    }
    assert!(both.iter_mut().all(|bless| bless.wait().unwrap().success()));
    assert_eq!(project.files("golden"), traces);
    assert!(traces.iter().all(|trace| project.read(trace) == versions[1]));
}

#[test]
fn an_agent_that_is_there_already_arrives_before_its_task_ends() {
    let text = "
duration: 0s
actors: {bot: {position: [0, 0], brain: {do: {sequence: [{move_to: home}, {check: true}]}}}}
expect: {that: bot.arrived}
";
    let trace = Project::new(&[("a.yaml", text)]).run("trace a.yaml").exits(0);
    let said: Vec<_> = trace.lines().filter_map(|line| line.split_once("bot ")).collect();
    let said: Vec<_> = said.iter().take(3).map(|(_, words)| *words).collect();
    assert_eq!(said, ["arrived: at (0.00, 0.00)", "finished move_to", "finished check"]);
}
