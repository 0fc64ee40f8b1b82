//! Ten times as much in a file costs about ten times as much. The cost is counted in allocations,
//! which a busy machine leaves alone.

use stakeout::Registry;

use crate::project::Project;

/// `files` gives the text of a scenario with so many of something, and may write other files.
#[track_caller]
fn check(files: impl Fn(usize, &Project) -> String) {
    let [few, many] = [100, 1000].map(|count| {
        let (project, registry) = (Project::new(&[]), Registry::new());
        project.write("a.yaml", format!("duration: 0s\n{}", files(count, &project)));
        let path = project.path("a.yaml");
        allocation_counter::measure(|| stakeout::run(&path, &registry).unwrap())
    });
    // A list that grows by doubling may be twice as large as it need be.
    assert!(many.count_total < 15 * few.count_total, "{few:?}\n{many:?}");
    assert!(many.bytes_total < 20 * few.bytes_total, "{few:?}\n{many:?}");
}

/// A key with so many lines under it, each with its number for `#`.
fn lines(key: &str, count: usize, line: &str) -> String {
    let lines = (0..count).map(|n| format!("  {}\n", line.replace('#', &n.to_string())));
    format!("{key}:\n{}", lines.collect::<String>())
}

#[test]
fn walls_and_places() {
    check(|count, _| {
        lines("places", count, "p#: [#, 0]")
            + &lines("world:\n walls", count, "w#: {min: p#, max: [#.5, 1]}")
            + "expect: [always: true]"
    });
}

#[test]
fn actors_that_each_have_their_own_settings_script_and_expectations() {
    check(|count, _| {
        "types: {t: {hearing: {range: 0}, tracks: {slots: 1}, brain: {do: idle}}}\n".to_owned()
            + &lines(
                "actors",
                count,
                "a#: {type: t, position: [#, 0], patrol: [[#, 1]], groups: all}",
            )
            + &lines("script", count, "- {at: 0s, noise: {name: n#, by: a#, radius: 1}}")
            + &lines("expect", count, "- never: a#.heard(n#) or a#.noticed(a0, sight)")
            + &lines("invariants", count, "- always: true or any(all, it.exists)")
    });
}

#[test]
fn parts() {
    check(|count, project| {
        for n in 0..count {
            let part = format!("places: {{p{n}: [1, 1]}}\nexpect: [always: p{n}.x == 1]");
            project.write(&format!("{n}.part.yaml"), part);
        }
        lines("include", count, "- ./#.part.yaml")
    });
}
