//! Reports for machines, read back by real parsers.

use insta::assert_snapshot;
use serde_json::Value;

use crate::project::{FAILS, INVALID, PASSES, Project, Ran};

const HOSTILE: &str = r#"name: "<b>&\"]]> 100%, a:b \e[2J\uFFFF\n::error::x"
duration: 1s
actors:
  guard: {position: [0, 0]}
expect:
  - that: guard.x > 1
    note: "first\n::warning::second \e]0;title\a </failure>"
"#;

fn mixed() -> Project {
    let cases = format!("params: {{pace: 1}}\ncases: {{pace: [1, 0.1]}}\n{PASSES}");
    Project::new(&[
        ("scenarios/a.yaml", &cases.replace("speed: 1", "speed: $pace")),
        ("scenarios/b.yaml", FAILS),
        ("scenarios/c.yaml", INVALID),
    ])
}

fn json(project: &Project) -> Vec<Value> {
    let document: Value = serde_json::from_str(&project.run("run --format json").stdout).unwrap();
    document["scenarios"].as_array().unwrap().clone()
}

#[test]
fn json_has_an_entry_for_each_run() {
    let runs = json(&mixed());
    let all = |key| Value::from_iter(runs.iter().map(|run| run[key].clone())).to_string();
    assert_eq!(all("status"), r#"["passed","failed","failed","invalid"]"#);
    assert_eq!(all("case"), r#"["pace=1","pace=0.1",null,null]"#);
    assert_eq!(all("name"), r#"["a","a","b","c"]"#);
    let failure = &runs[2]["failures"][0];
    assert_eq!((&failure["line"], &failure["tick"]), (&5.into(), &60.into()));
    assert_eq!((&runs[3]["failures"][0]["line"], &runs[3]["digest"]), (&3.into(), &Value::Null));
}

#[test]
fn a_digest_follows_poses_and_events_and_nothing_else() {
    let digest = |scenario: &str| {
        json(&Project::new(&[("scenarios/a.yaml", scenario)]))[0]["digest"].clone()
    };
    let plain = digest(PASSES);
    assert_eq!(plain.as_str().unwrap().len(), 16);
    assert_eq!(
        plain,
        digest(&format!("name: other\n{PASSES}  - always: reachable(guard, thief)\n"))
    );
    assert_ne!(plain, digest(&PASSES.replace("to: [7, 0]", "to: [7.000001, 0]")));
    assert_ne!(plain, digest(&PASSES.replace("range: 8", "range: 9")));
}

#[test]
fn junit_counts_failures_and_errors() {
    let xml = mixed().run("run --format junit").exits(2);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let counts = ["tests", "failures", "errors"].map(|key| document.root_element().attribute(key));
    assert_eq!(counts, [Some("4"), Some("2"), Some("1")]);
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("testcase")).count(), 4);
    assert_snapshot!(xml);
}

#[test]
fn annotations_point_from_the_top_of_the_checkout() {
    let project = mixed();
    let annotations = project.run("run --format github").exits(2);
    let mut inside = project.command("run . --format github");
    let top = project.path("").canonicalize().unwrap();
    inside.current_dir(project.path("scenarios")).env("GITHUB_WORKSPACE", top);
    assert_eq!(Ran::of(&mut inside).exits(2), annotations);
    assert_snapshot!(annotations);
}

#[test]
fn an_annotations_message_names_its_scenario_and_case_even_on_another_files_line() {
    let project = mixed();
    project.edit("scenarios/a.yaml", "0.1]", "2]");
    project.run("bless scenarios/a.yaml").exits(0);
    project.edit("golden/a.trace", "case pace=2\n", "case pace=2\nextra\n");
    let log = project.run("run --format github").exits(2);
    let messages: Vec<_> = log.lines().filter_map(|line| line.splitn(3, "::").nth(2)).collect();
    let starts = [
        "scenarios/a.yaml [pace=2]: golden/a.trace:",
        "scenarios/b.yaml:5: ",
        "scenarios/c.yaml:3: ",
    ];
    assert_eq!(messages.len(), starts.len(), "{log}");
    assert!(messages.iter().zip(starts).all(|(it, start)| it.starts_with(start)), "{log}");
}

#[test]
fn a_junit_class_is_the_files_stem_in_a_package_of_its_folders() {
    let project = Project::new(&[("scenarios/v1.2/gate.north.YML", PASSES), ("top.yaml", PASSES)]);
    let xml = project.run("run ./scenarios top.yaml --format junit").exits(0);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let classes: Vec<_> =
        document.descendants().filter_map(|it| it.attribute("classname")).collect();
    assert_eq!(classes, ["scenarios.v1_2.gate_north", "top"]);
}

#[test]
fn users_text_stays_text_in_every_format() {
    let project = Project::new(&[("scenarios/a.yaml", HOSTILE)]);
    for format in ["text", "junit", "github"] {
        let mut command = project.command(&format!("run --format {format}"));
        let output = Ran::of(command.env("CLICOLOR_FORCE", "1")).exits(1);
        assert!(!output.contains("\x1b[2J") && !output.contains(['\x07', '\u{ffff}']), "{output}");
        let commands = output.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, usize::from(format == "github"), "{output}");
    }
    project.run("run --format github").says(1, "100%25%2C a%3Ab");
    let xml = project.run("run --format junit").stdout;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let element = |name| document.descendants().find(|node| node.has_tag_name(name)).unwrap();
    assert!(element("testcase").attribute("name").unwrap().starts_with("<b>&\"]]> 100%"));
    assert!(element("failure").text().unwrap().contains("</failure>"));
    assert!(json(&project)[0]["name"].as_str().unwrap().contains("\x1b[2J"));
}

#[test]
fn json_is_one_document_even_when_no_scenario_is_found() {
    let project = Project::new(&[("empty/notes.txt", "")]);
    for command in ["run", "bless", "check", "audit", "coverage", "mutate"] {
        let output = project.command(&format!("{command} empty --format json")).output().unwrap();
        let document: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), &document["scenarios"]),
            (Some(2), &serde_json::json!([]))
        );
    }
}
