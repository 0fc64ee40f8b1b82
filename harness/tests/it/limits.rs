//! Each limit is refused before the work that it guards, and a file just under it runs.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::project::{Project, Ran};

fn scenario(text: &str) -> String {
    format!("duration: 0s\nexpect: [always: true]\n{text}\n")
}

/// Runs `a.yaml`, with 2 GiB of memory where the system can hold it to that.
fn run(project: &Project) -> Ran {
    let mut command = project.command("run a.yaml --jobs 2");
    if cfg!(target_os = "linux") {
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", "ulimit -v 2097152; exec \"$@\"", "sh"]).arg(command.get_program());
        capped.args(command.get_args()).current_dir(project.path(""));
        command = capped;
    }
    Ran::of(&mut command)
}

/// `files` gives the text to add to a scenario, and any other files, for a count.
#[track_caller]
fn check(limit: usize, message: &str, files: impl Fn(usize, &Project) -> String) {
    let with = |count| {
        let project = Project::new(&[]);
        project.write("a.yaml", scenario(&files(count, &project)));
        run(&project)
    };
    with(limit).exits(0);
    with(limit + 1).says(2, message);
}

#[track_caller]
fn refuses(text: &str, message: &str) {
    run(&Project::new(&[("a.yaml", &scenario(text))])).says(2, message);
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn the_size_of_a_file_and_of_a_map() {
    let padding = |bytes: usize, _: &Project| "#".repeat(bytes - scenario("").len());
    check(16 << 20, "16,777,217 bytes; the limit is 16 MiB", padding);
    let project = Project::new(&[("a.yaml", &scenario("world: {map_file: b.map}"))]);
    File::create(project.path("b.map")).unwrap().set_len((256 << 20) + 1).unwrap();
    run(&project).says(2, "268,435,457 bytes; the limit is 256 MiB");
}

#[test]
fn the_nesting_of_yaml_and_of_expressions() {
    check(64, "65 levels of nesting; the limit is 64", |levels, _| {
        format!("params: {{a: {}{}}}", "[".repeat(levels - 2), "]".repeat(levels - 2))
    });
    check(64, "65 levels of nesting; the limit is 64", |levels, _| {
        format!("invariants: [always: {}true{}]", "(".repeat(levels), ")".repeat(levels))
    });
}

#[test]
fn the_length_of_a_list() {
    refuses(&format!("tags: [{}]", "a,".repeat(1_000_001)), "list passes the limit of 1,000,000");
}

#[test]
fn the_depth_of_include_and_of_use() {
    check(16, "17 levels of `include` or `use`", |levels, project| {
        for n in 1..levels {
            let next = format!("{}.part.yaml, ", n + 1);
            project.write(&format!("{n}.part.yaml"), format!("include: [{}]", next.repeat(9)));
        }
        project.write(&format!("{levels}.part.yaml"), "seed: 1");
        "include: 1.part.yaml".into()
    });
    check(16, "17 levels of `include` or `use`", |levels, project| {
        for n in 0..levels {
            project.write(&format!("{n}.brain.yaml"), format!("do: {{use: {}.brain.yaml}}", n + 1));
        }
        project.write(&format!("{levels}.brain.yaml"), "{queries: {q: q.query.yaml}, do: idle}");
        project.write("q.query.yaml", "{generate: here, tests: {test: distance, score: {}}}");
        "actors: {a: {position: [0, 0], brain: 0.brain.yaml}}".into()
    });
}

#[test]
fn cells_cases_rate_and_coordinates() {
    check(2048, "4,196,352 cells; the limit is 4,194,304", |rows, _| {
        format!("world:\n  map: |\n    {}\n{}", ".".repeat(2048), "    .\n".repeat(rows - 1))
    });
    check(10_000, "10,001 cases; the limit is 10,000", |cases, _| {
        format!("seed: $n\ncases: {{n: {:?}}}", Vec::from_iter(0..cases))
    });
    check(1000, "from 1 to 1,000, not `1001`", |rate, _| format!("rate: {rate}"));
    check(8192, "±8,192", |far, _| format!("actors: {{a: {{position: [-{far}, {far}]}}}}"));
    let actor = |settings: String| format!("actors: {{a: {{position: [8000, 0], {settings}}}}}");
    check(192, "8193; the limit is ±8,192", |far, _| {
        actor(format!("patrol: {{offsets: [[0, 0], [{far}, 0]]}}"))
    });
    check(8192, "-8193; the limit is ±8,192", |far, _| {
        actor(format!("brain: {{do: {{face: [0, -{far}]}}}}"))
    });
    check(8192, "8193; the limit is ±8,192", |far, _| {
        format!("invariants:\n  - always: distance([0, 0], [0, 1, {far}]) > 0")
    });
    refuses(
        &format!("cases: {{{}}}", repeated(200, |n| format!("p{n}: [0, 1], "))),
        "too many cases",
    );
}

#[test]
fn a_limit_that_the_last_of_many_large_cases_passes_is_refused_before_any_runs() {
    let cases = format!("cases: {{n: {:?}}}", Vec::from_iter(99_950..=100_001));
    refuses(&(cases + "\nactors: {a: {count: $n, position: [0, 0]}}"), "100,001 actors");
}

#[test]
fn the_tiles_of_a_named_wall_are_one_wall_however_they_lie() {
    let rows = format!("    {0}\n    .{0}\n", "D.".repeat(225)).repeat(225);
    let project = Project::new(&[]);
    project.write(
        "a.yaml",
        scenario(&format!("world:\n  legend: {{D: {{wall: door}}}}\n  map: |\n{rows}")),
    );
    run(&project).exits(0);
}

#[test]
fn actors_and_walls() {
    check(100_000, "100,001 actors; the limit is 100,000", |count, _| {
        let yard = "regions: {yard: {min: [0, 0], max: [2000, 2000]}}";
        format!("{yard}\nactors: {{a: {{count: {count}, position: yard}}}}")
    });
    let walls = repeated(100_001, |n| format!("w{n}: 0, "));
    refuses(&format!("world: {{walls: {{{walls}}}}}"), "100,001 walls; the limit is 100,000");
}

#[test]
fn legal_counts_that_multiply_past_memory_are_refused_with_the_largest_share() {
    let crowd =
        |settings: &str| format!("actors: {{a: {{count: 100000, position: [0, 0], {settings}}}}}");
    let each =
        |count, entry: &str| format!("[{}]", format!("{{each: a, {entry}}}, ").repeat(count));
    let long_move = format!("at: 0s, move: {{actor: it, to: [{}]}}", "[0, 0], ".repeat(27));
    let changes = format!("[{}]", "never: 'any(a, changed(it.x))', ".repeat(999));
    for (text, message) in [
        (crowd("tracks: {slots: 256}"), "`tracks.slots`"),
        (crowd("sight: {range: 1, delay: 2s}"), "`delay`"),
        (crowd(&format!("patrol: [{}]", "[0, 0], ".repeat(1000))), "30,000,000 values"),
        (crowd(&format!("brain: {{do: {{all: [{}]}}}}", "idle, ".repeat(1000))), "brain and facts"),
        (crowd("") + "\ninvariants: " + &each(60, "always: it.exists"), "expectations"),
        (crowd("") + "\nscript: " + &each(999, "at: 0s, despawn: it"), "1,100,000 script entries"),
        (
            crowd(&format!("groups: [{}]", repeated(999, |n| format!("g{n}, ")))),
            "30,000,000 values",
        ),
        (crowd("") + "\nscript: " + &each(10, &long_move), "for script entries"),
        (crowd("") + "\ninvariants: " + &changes, "for expectations"),
    ] {
        refuses(&text, message);
    }
}

#[test]
fn a_brain_that_a_parameter_multiplies_is_refused_before_it_is_all_read() {
    let (tasks, uses) = ("idle, ".repeat(10_000), "$many, ".repeat(10_000));
    let brain = format!("{{params: {{many: {{all: [{tasks}]}}}}, do: {{all: [{uses}]}}}}");
    refuses(&format!("actors: {{a: {{position: [0, 0], brain: {brain}}}}}"), "limit of 65,536");
}

#[test]
fn a_run_that_would_take_hours_starts_and_shows_its_progress_in_a_log() {
    let text = format!(
        "duration: 10000000 ticks\nexpect: [always: true]\nseed: $n\ncases: {{n: {:?}}}
actors: {{a: {{count: 1000, position: [0, 0]}}}}",
        Vec::from_iter(0..10)
    );
    let project = Project::new(&[("a.yaml", &text)]);
    for command in ["bless --jobs 1 a.yaml", "trace a.yaml"] {
        let mut run = project.command(command).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(run.stderr.take().unwrap()).lines().next();
        run.kill().unwrap();
        run.wait().unwrap();
        let line = line.unwrap().unwrap();
        assert!(line.ends_with("of 100,000,010 ticks so far"), "{line}");
    }
    assert_eq!(project.files(""), ["a.yaml"]);
}

#[test]
fn a_long_why_or_replay_shows_its_progress_too() {
    let text = "duration: 10000000 ticks\nexpect: [always: true]
actors: {a: {count: 10000, position: [0, 0]}}";
    let project = Project::new(&[("a.yaml", text)]);
    for command in ["why a.yaml true", "replay a.yaml --out a.html"] {
        let mut run = project.command(command).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(run.stderr.take().unwrap()).lines().next();
        run.kill().unwrap();
        run.wait().unwrap();
        let line = line.unwrap().unwrap();
        assert!(line.ends_with("of 10,000,001 ticks so far"), "{line}");
    }
}

#[test]
fn very_many_expectations_are_weighed_before_they_are_read() {
    // Each is reckoned at 1,024 bytes, 256 for each of 500 members, and 128 for each of 4 parts.
    let entries = repeated(12_000, |n| format!("- {{each: a, that: it.x < {n}}}\n"));
    let text = format!(
        "duration: 0s\nactors: {{a: {{count: 500, position: [0, 0]}}}}\nexpect:\n{entries}- that: ("
    );
    let output = run(&Project::new(&[("a.yaml", &text)])).exits(2);
    let bytes = output.split("takes at least ").nth(1).unwrap_or_else(|| panic!("{output}"));
    // 1,482 MiB for those, and a few for the actors.
    assert!(bytes.starts_with("1,48") && bytes.contains("for expectations"), "{output}");
    assert_eq!(output.matches("error").count(), 1, "the last was read: {output}");
}

#[test]
fn failures_past_a_thousand_are_counted_and_not_listed() {
    let entries = repeated(10_000, |n| format!("- that: a.x > {n}\n"));
    let text = format!("duration: 0s\nactors: {{a: {{position: [2.5, 0]}}}}\nexpect:\n{entries}");
    let output = run(&Project::new(&[("a.yaml", &text)])).exits(1);
    // Three hold, and the one after the thousand carries the count.
    assert_eq!(output.matches("error").count(), 1001);
    assert!(output.contains("a.x > 1003") && !output.contains("a.x > 1004"));
    assert!(output.contains("8,996 more entries fail, and are not listed"));
}

#[test]
fn the_points_that_a_crowd_a_type_or_each_repeats() {
    let points = format!("[{}]", "[1, 1],".repeat(8000));
    let typed = repeated(4000, |n| format!("  a{n}: {{type: t}}\n"));
    let crowd = "actors: {a: {count: 4000, position: [0, 0]}}";
    let poses = "[1, 1, 1, 0],".repeat(8000);
    for text in [
        format!("actors: {{a: {{count: 4000, position: [0, 0], patrol: {points}}}}}"),
        format!(
            "types: {{t: {{position: [0, 0], patrol: {{offsets: {points}}}}}}}\nactors:\n{typed}"
        ),
        format!("{crowd}\nscript: {{each: a, at: 0s, move: {{actor: it, to: {points}}}}}"),
        format!("{crowd}\nscript: {{each: a, at: 0s, retrace: {{actor: it, poses: [{poses}]}}}}"),
    ] {
        refuses(&text, "past the limit of 30,000,000 values");
    }
}
