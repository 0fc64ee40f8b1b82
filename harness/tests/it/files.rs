//! No command replaces or removes a file that Stakeout did not write, and a hint can be pasted.

use std::fs;

use crate::project::{FAILS, PASSES, Project};

const MINE: &str = "<!doctype html>\n<html lang=\"en\">\n<title>Stakeout: my own notes</title>\n";

#[test]
fn a_report_replaces_its_own_pages_and_no_other() {
    let project = Project::new(&[("scenarios/a.yaml", FAILS), ("site/index.html", MINE)]);
    project.run("run --report site").says(2, "`index.html`: it is not a page that Stakeout wrote");
    assert_eq!((project.read("site/index.html"), project.files("site").len()), (MINE.into(), 1));

    (0..2).for_each(|_| drop(project.run("run --report found").exits(1)));
    let [_, replay] = &project.files("found")[..] else { panic!("an index and a replay were due") };
    project.write(replay, MINE);
    project.run("run --report found").says(2, "it is not a page that Stakeout wrote");
    assert_eq!(project.read(replay), MINE);
}

#[test]
fn a_replay_replaces_its_own_kind_and_nothing_else() {
    let project = Project::new(&[("a.yaml", FAILS)]);
    for out in ["a.html", "a.svg"] {
        let command = format!("replay a.yaml --out {out}");
        project.run(&command).exits(0);
        let written = project.read(out);
        for ours in [written.replace('\n', "\r\n"), String::new()] {
            project.write(out, ours);
            project.run(&command).exits(0);
            assert_eq!(project.read(out), written);
        }
        for foreign in [MINE.as_bytes(), b"<svg xmlns=\"http://www.w3.org/2000/svg\"/>", b"\xff\0"]
        {
            project.write(out, foreign);
            project.run(&command).says(2, "that Stakeout wrote");
            assert_eq!(fs::read(project.path(out)).unwrap(), foreign);
        }
    }
}

#[test]
fn the_pages_and_pictures_of_the_first_release_are_still_ours() {
    let page = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Stakeout: 1 passed</title>
<style>
:root {
  color-scheme: light dark;
  --page: light-dark(#f4f3ef, #14171c);
"#;
    let picture = r#"<svg xmlns="http://www.w3.org/2000/svg" width="880" height="90.0" role="img">
<title>a</title>
<style>
polygon, polyline, circle, path { vector-effect: non-scaling-stroke; stroke-linejoin: round; }
.tiles, .wall { fill: #4a5160; }
"#;
    let project = Project::new(&[("a.yaml", PASSES), ("index.html", page), ("a.svg", picture)]);
    project.run("run a.yaml --report .").exits(0);
    project.run("replay a.yaml --out a.svg").exits(0);
}

#[test]
fn a_foreign_or_later_trace_is_neither_replaced_nor_pruned_and_bless_is_not_advised() {
    for (text, cause) in [
        ("frame 1: 16 ms\n", "it is not a trace that Stakeout wrote"),
        ("stakeout trace of my own\n", "it is not a trace that Stakeout wrote"),
        ("\0\u{1}", "it is not a trace that Stakeout wrote"),
        ("version https://git-lfs.github.com/spec/v1\n", "it is not a trace that Stakeout wrote"),
        ("stakeout trace 2\n", "a later release wrote it"),
        ("\u{feff}stakeout\ttrace 10\r\nmore\r\n", "a later release wrote it"),
        ("<<<<<<< ours\nstakeout trace 2\n", "a later release wrote it"),
    ] {
        let project = Project::new(&[("scenarios/a.yaml", PASSES), ("golden/a.trace", text)]);
        assert!(!project.run("run").exits(1).contains("stakeout bless"), "{text}");
        project.run("bless").says(2, cause);
        project.run("replay scenarios/a.yaml --out a.html").exits(0);
        fs::rename(project.path("golden/a.trace"), project.path("golden/perf.trace")).unwrap();
        project.run("bless --prune").says(0, cause);
        project.run("run --ci").exits(0);
        assert_eq!(project.read("golden/perf.trace"), text);
    }
}

#[test]
fn scenarios_of_any_format_or_place_may_not_share_a_trace() {
    let json = r#"{"duration": 0, "expect": "golden"}"#;
    for (other, text) in [("scenarios/a.json", json), ("golden/a.yaml", PASSES)] {
        let project = Project::new(&[("scenarios/a.yaml", PASSES), (other, text)]);
        for path in ["scenarios/a.yaml", other, "."] {
            project.run(&format!("bless {path}")).says(2, "would share the golden trace");
        }
        assert!(!project.path("golden/a.trace").exists());
    }
    let level = r#"{"type": "map", "layers": []}"#;
    Project::new(&[("a.yaml", PASSES), ("a.json", level)]).run("bless a.yaml").exits(0);

    let project = Project::new(&[("scenarios/noise.yml", PASSES)]);
    project.run("init").says(2, "`scenarios/noise.yml` already exists");
    assert_eq!(project.files(""), ["scenarios/noise.yml"]);
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::project::Ran;

    #[test]
    fn a_link_is_no_way_to_another_file() {
        let project = Project::new(&[("scenarios/a.yaml", PASSES), ("notes", MINE)]);
        let link = |to: &str, at: &str| symlink(project.path(to), project.path(at)).unwrap();
        project.run("bless").exits(0);
        let trace = project.read("golden/a.trace");
        link("notes", "a.html");
        project.run("replay scenarios/a.yaml --out a.html").says(2, "not a page");
        link("golden/a.trace", "golden/b.trace");
        project.run("bless --prune").says(0, "it is a link");

        project.write("scenarios/b.yaml", PASSES.replace("range: 8", "range: 9"));
        project.run("bless scenarios/b.yaml").says(2, "this and `scenarios/a.yaml` would share");
        fs::rename(project.path("golden/a.trace"), project.path("kept")).unwrap();
        link("kept", "golden/a.trace");
        project.run("bless").says(2, "0 passed, 2 invalid");
        assert_eq!((project.read("kept"), project.read("notes")), (trace, MINE.into()));
    }

    #[test]
    fn a_finding_steps_round_whatever_has_its_name() {
        let broken = FAILS.replace("expect:\n  - that:", "invariants:\n  - always:");
        let project = Project::new(&[("a.yaml", &broken), ("findings/a-invariant-1.yaml", MINE)]);
        symlink(project.path("gone"), project.path("findings/a-invariant-1-2.yaml")).unwrap();
        for _ in 0..2 {
            project.run("explore a.yaml").says(1, "finding 1: findings/a-invariant-1-3.yaml");
        }
        assert_eq!(project.read("findings/a-invariant-1.yaml"), MINE);
        assert!(!project.path("gone").exists());
    }

    const NAMES: [&[u8]; 12] = [
        b"two words",
        b"it's",
        b"$(touch oops)",
        b"`touch oops`",
        b"a;touch oops",
        b"\"!x\" $HOME",
        b"--prune",
        b"~*?[a]{b,c}#&|>",
        b"back\\'slash %s",
        b"tab\tand\nline",
        "é\u{200d}\u{202e}".as_bytes(),
        b"\xff",
    ];

    /// macOS has no name that is not text.
    fn names() -> impl Iterator<Item = &'static OsStr> {
        let can_be = |name: &&[u8]| cfg!(target_os = "linux") || str::from_utf8(name).is_ok();
        NAMES.into_iter().filter(can_be).map(OsStr::from_bytes)
    }

    fn hint<'a>(output: &'a str, before: &str, after: &str) -> &'a str {
        let rest = output.split_once(before).unwrap_or_else(|| panic!("{output}")).1;
        rest.split_once(after).unwrap().0
    }

    #[test]
    fn a_pasted_hint_blesses_its_own_scenario_whatever_the_name() {
        for name in names() {
            let project = Project::new(&[]);
            let file = |extension| project.path("").join(name).with_extension(extension);
            fs::write(file("yaml"), PASSES).unwrap();
            let output = project.run("run --ci .").exits(1);
            project.shell(hint(&output, "help: `", "` writes it")).exits(0);
            assert!(file("trace").exists(), "{output}");
            assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2, "{output}");
        }
    }

    #[test]
    fn the_hints_of_a_new_project_and_of_an_orphan_name_their_folder() {
        for name in names() {
            let project = Project::new(&[]);
            let folder = std::path::Path::new(".").join(name);
            let started = Ran::of(project.command("init").arg(&folder)).exits(0);
            project.shell(hint(&started, "next: ", "\n")).says(0, "3 passed");
            fs::remove_file(project.path("").join(name).join("scenarios/noise.yaml")).unwrap();
            let output = Ran::of(project.command("run --ci").arg(&folder)).exits(1);
            project.shell(hint(&output, "help: `", "` removes it")).says(0, "1 removed");
        }
    }
}
