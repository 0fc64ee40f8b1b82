//! Odd names, other working folders, and things that are not files where files are wanted.

use std::fs;

use crate::project::{PASSES, Project, Ran};

const USES_FILES: &str = "\
include: ..\\pièces communes\\a.part.yaml
duration: 0s
world: {map_file: ../pièces communes/cour.map}
expect: golden
";
const NAMED: [(&str, &str); 4] = [
    ("mon jeu/scenarios/été 1/ronde n°1.yaml", USES_FILES),
    (
        "mon jeu/scenarios/pièces communes/a.part.yaml",
        "actors: {a: {position: [0.5, 0.5], brain: 番人.brain.yaml}}",
    ),
    ("mon jeu/scenarios/pièces communes/番人.brain.yaml", "do: idle"),
    ("mon jeu/scenarios/pièces communes/cour.map", "type octile\nheight 1\nwidth 1\nmap\n.\n"),
];
const TRACE: &str = "mon jeu/golden/été 1/ronde n°1.trace";

#[test]
fn spaces_and_accents_work_from_any_folder() {
    let quote = if cfg!(windows) { '"' } else { '\'' };
    let project = Project::new(&NAMED);
    project
        .run("run .")
        .says(1, &format!("`stakeout bless {quote}mon jeu/scenarios/été 1/ronde n°1.yaml{quote}`"));
    project.run("bless .").says(0, TRACE);
    let whole = project.path(NAMED[0].0);
    for (folder, path) in [
        ("mon jeu", "scenarios"),
        ("mon jeu/scenarios/été 1", "ronde n°1.yaml"),
        ("mon jeu/scenarios/pièces communes", ".."),
        ("mon jeu/golden", whole.to_str().unwrap()),
    ] {
        let mut command = project.command(&format!("bless --prune '{path}'"));
        Ran::of(command.current_dir(project.path(folder))).says(0, "1 unchanged");
    }
    assert_eq!(project.files("mon jeu/golden"), [TRACE]);
}

/// Puts something else in the place of each file that a scenario needs, its trace too.
fn check_each_replaced(make: fn(&std::path::Path), cause: &str) {
    for path in NAMED.map(|(path, _)| path).into_iter().skip(1).chain([TRACE]) {
        let project = Project::new(&NAMED);
        project.run("bless .").exits(0);
        fs::remove_file(project.path(path)).unwrap();
        make(&project.path(path));
        let kind = || fs::symlink_metadata(project.path(path)).unwrap().file_type();
        let before = kind();
        for command in ["run", "bless"] {
            let output = project.run(&format!("{command} '{}'", NAMED[0].0)).exits(2);
            let name = path.rsplit('/').next().unwrap();
            assert!(output.contains(name), "{output}");
            assert!(cause.split('|').any(|cause| output.contains(cause)), "{output}");
        }
        assert_eq!(kind(), before, "{path}");
    }
}

#[test]
fn a_folder_is_not_read_as_a_file_or_replaced_by_one() {
    check_each_replaced(|path| fs::create_dir(path).unwrap(), "a folder|not an ordinary file");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_waited_for_or_replaced() {
    let make = |path: &std::path::Path| {
        assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
    };
    check_each_replaced(make, "not an ordinary file");
}

#[cfg(unix)]
#[test]
fn a_link_that_loops_or_leads_nowhere_is_reported_and_kept() {
    use std::os::unix::fs::symlink;
    check_each_replaced(|path| symlink(path, path).unwrap(), "link");
    check_each_replaced(|path| symlink("absent", path).unwrap(), "no such file|leads to no file");
}

#[cfg(unix)]
#[test]
fn a_part_that_includes_itself_through_a_link_is_refused() {
    let project = Project::new(&[
        ("a.yaml", &format!("include: b.part.yaml\n{PASSES}")),
        ("b.part.yaml", "include: here/b.part.yaml"),
    ]);
    std::os::unix::fs::symlink(".", project.path("here")).unwrap();
    project.run("run a.yaml").says(2, "the limit is 16");
}
