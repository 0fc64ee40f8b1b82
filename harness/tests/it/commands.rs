//! Finding and choosing files, exit statuses, and the small commands.

use std::process::Stdio;

use insta::assert_snapshot;

use crate::project::{FAILS, INVALID, PASSES, Project, Ran};

fn passed(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.strip_prefix("ok")).map(str::trim).collect()
}

#[test]
fn one_bad_file_stops_no_other_and_the_worst_sets_the_status() {
    let project = Project::new(&[
        ("scenarios/a.yaml", INVALID),
        ("scenarios/b.yaml", FAILS),
        ("scenarios/c.yaml", PASSES),
    ]);
    assert_snapshot!(project.run("run").exits(2));
    project.run("run scenarios/b.yaml scenarios/c.yaml").says(1, "1 passed, 1 failed");
    project.run("run scenarios/c.yaml missing.yaml").says(2, "1 passed, 1 invalid");
    project.run("run scenarios/c.yaml").says(0, "1 passed");
}

#[test]
fn running_nothing_is_never_a_pass() {
    let project = Project::new(&[("parts/a.part.yaml", "rate: 30"), ("one/a.yaml", PASSES)]);
    project.run("run").says(2, "stakeout init");
    project.run("run parts").says(2, "no scenario found in `parts`");
    project.run("run one --filter zebra").says(2, "no scenario matches");
    project.run("run one --filter zebra --shard 2/2").says(2, "no scenario matches");
    project.run("run one --shard 2/2").says(0, "0 passed");
}

#[test]
fn bad_usage_is_status_two() {
    let project = Project::new(&[("scenarios/a.yaml", PASSES)]);
    for arguments in
        ["", "walk", "run --shard 0/2", "run --shard 3/2", "run --jobs 0", "run --format yaml"]
    {
        assert_eq!(project.run(arguments).status, 2, "{arguments}");
    }
}

#[test]
fn folders_are_searched_in_order_for_scenarios_alone_and_each_runs_once() {
    let project = Project::new(&[
        ("scenarios/z.YAML", PASSES),
        ("scenarios/à la carte/b c.yml", PASSES),
        ("scenarios/a.yaml", PASSES),
        ("scenarios/a.brain.yaml", "do: idle"),
        ("scenarios/._a.yaml", "\0"),
        ("scenarios/notes.txt", "?"),
    ]);
    assert_eq!(
        passed(&project.run("run scenarios ./scenarios/a.yaml scenarios/a.brain.yaml").exits(0)),
        ["scenarios/a.yaml", "scenarios/z.YAML", "scenarios/à la carte/b c.yml"]
    );
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_searched_once_and_a_broken_link_is_reported() {
    use std::os::unix::fs::symlink;
    let project = Project::new(&[("scenarios/real/a.yaml", PASSES)]);
    symlink("..", project.path("scenarios/real/up")).unwrap();
    symlink("real", project.path("scenarios/alias")).unwrap();
    assert_eq!(passed(&project.run("run").exits(0)), ["scenarios/real/a.yaml"]);
    symlink("b.yaml", project.path("scenarios/b.yaml")).unwrap();
    project.run("run").says(2, "1 passed, 1 invalid");
}

#[test]
fn filters_and_tags_choose_files() {
    let project = Project::new(&[
        ("scenarios/a.yaml", &format!("name: Night Watch\ntags: [slow, sight]\n{PASSES}")),
        ("scenarios/doors/b.yaml", &format!("tags: sight\n{PASSES}")),
        ("scenarios/c.yaml", INVALID),
    ]);
    let (a, b) = ("scenarios/a.yaml", "scenarios/doors/b.yaml");
    assert_eq!(passed(&project.run("run --filter night").exits(0)), [a]);
    assert_eq!(passed(&project.run("run --filter doors/ --filter watch").exits(0)), [a, b]);
    assert_eq!(passed(&project.run("run --tag sight --filter doors").exits(0)), [b]);
    assert_eq!(passed(&project.run("run --tag slow").exits(0)), [a]);
}

#[test]
fn a_file_has_the_tags_of_all_its_cases() {
    let text = format!("tags: [$mode]\ncases: {{mode: [easy, hard]}}\n{PASSES}");
    Project::new(&[("scenarios/a.yaml", &text)]).run("run --tag hard").says(0, "2 passed");
}

#[test]
fn a_file_too_broken_to_show_its_tags_is_not_filtered_out_unseen() {
    let project = Project::new(&[("scenarios/a.yaml", "tags: [sight\nduration: 1s\n")]);
    project.run("run --tag sight").says(2, "INVALID scenarios/a.yaml");
}

#[test]
fn shards_share_out_every_file_once_and_threads_change_no_byte() {
    let project = Project::new(&[]);
    for n in 10..30 {
        let slow_first = PASSES.replace("3s", &format!("{}s", (30 - n) * 5));
        project.write(&format!("scenarios/{n}.yaml"), slow_first);
    }
    let shards = [1, 2, 3].map(|k| project.run(&format!("run --shard {k}/3")).exits(0));
    let mut shared: Vec<_> = shards.iter().flat_map(|shard| passed(shard)).collect();
    shared.sort_unstable();
    assert_eq!(shared, project.files("scenarios"));
    let with = |jobs| project.run(&format!("run --format json --jobs {jobs}")).exits(0);
    assert_eq!(with(1), with(8));
}

#[test]
fn colour_is_for_those_who_want_it() {
    let project = Project::new(&[("scenarios/a.yaml", FAILS)]);
    let coloured = |variables: &[&str]| {
        let mut command = project.command("run");
        Ran::of(command.envs(variables.iter().map(|name| (name, "1")))).exits(1).contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_quiet_and_hides_no_failure() {
    let project = Project::new(&[("scenarios/a.yaml", PASSES), ("scenarios/b.yaml", FAILS)]);
    for (arguments, status) in [
        ("run", 1),
        ("run --format junit", 1),
        ("trace scenarios/a.yaml", 0),
        ("completions bash", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Ran::of(project.command(arguments).stdout(Stdio::from(writer))).exits(status),
            ""
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let project = Project::new(&[("scenarios/a.yaml", PASSES)]);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(project.command("run").stdout(full)).says(2, "can't write the output");
}

#[test]
fn check_reads_brains_too_and_runs_nothing() {
    let project =
        Project::new(&[("scenarios/a.yaml", FAILS), ("scenarios/a.brain.yaml", "do: idle")]);
    project.run("check").says(0, "2 valid");
    project.write("scenarios/a.brain.yaml", "do: idel\n");
    assert_snapshot!(project.run("check").exits(2));
}

#[test]
fn trace_prints_what_bless_would_write_and_failures_apart() {
    let project = Project::new(&[("a.yaml", PASSES), ("b.yaml", FAILS), ("c.yaml", INVALID)]);
    let printed = project.run("trace a.yaml").exits(0);
    assert_eq!(project.files("a.trace"), [""; 0]);
    project.run("bless a.yaml").exits(0);
    assert_eq!(printed, project.read("a.trace"));
    let failed = project.run("trace b.yaml");
    assert!(failed.stdout.starts_with("stakeout trace") && failed.stderr.contains("b.yaml:5"));
    assert_eq!(project.run("trace c.yaml").stdout, "");
}

#[test]
fn init_makes_a_project_that_passes_and_overwrites_nothing() {
    let project = Project::new(&[("used/scenarios/noise.yaml", "mine")]);
    assert_snapshot!(project.run("init 'new game'").exits(0));
    Ran::of(project.command("run --ci --strict").current_dir(project.path("new game")))
        .says(0, "3 passed");
    project.run("init used").says(2, "`used/scenarios/noise.yaml` already exists");
    assert_eq!(project.files("used"), ["used/scenarios/noise.yaml"]);
    assert_eq!(project.read("used/scenarios/noise.yaml"), "mine");
}

#[test]
fn help_and_completions_know_the_flags() {
    let project = Project::new(&[]);
    assert_snapshot!(project.run("run -h").exits(0).replace(".exe", ""));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project.run(&format!("completions {shell}")).says(0, "no-golden");
    }
}

#[test]
fn an_action_that_cannot_be_done_stops_the_run_at_its_line() {
    let scenario = "\
duration: 1s
world: {walls: {gate: {min: [5, 0], max: [6, 1]}}}
tasks:
  open_door: {then: [open: with.door]}
actors:
  guard: {position: [0, 0], brain: {do: {call: {task: open_door, with: {door: 3}}}}}
expect: [always: guard.exists]
";
    assert_snapshot!(Project::new(&[("a.yaml", scenario)]).run("run a.yaml").exits(1));
}
