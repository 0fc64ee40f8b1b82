//! Every kind of file, saved in every way, gives the clean file's result or names the cause.

use crate::project::Project;

/// The guard's brain takes it to the cover that its query finds, in a level from each editor.
const SCENARIO: &str = "\
include: cast.part.yaml
duration: 1.5s
cases: {level: [yard.tmx, yard.tmj, yard.ldtk]}
world: {map_file: {path: $level, solid: Walls}}
actors: {rôdeur: {type: guard, position: [1.5, 1.5]}}
expect:
  - eventually: distance(rôdeur, [5.5, 3.5]) < 0.1
";
const BENCHMARK: &str = "\
duration: 0s
world: {map_file: yard.map, navigation: {neighbours: 4}}
expect: [that: 'path_cost([1.5, 1.5], [5.5, 1.5]) == 8']
";
const PART: &str = "\
types:
  guard:
    speed: 6
    turn_rate: 720
    brain: guard.brain.yaml
";
const BRAIN: &str = "\
facts: {cover: none}
queries: {far: far.query.yaml}
do:
  sequence:
    - query: {run: far, into: cover}
    - move_to: {to: cover, nearest: false}
    - wait: 1.5s
";
const QUERY: &str = "\
generate: {points: [[2.5, 1.5], [5.5, 3.5]]}
tests:
  - {test: distance, to: self, score: {range: [0, 10]}}
";

const YAML: [(&str, &str); 5] = [
    ("scenarios/a.yaml", SCENARIO),
    ("scenarios/b.yaml", BENCHMARK),
    ("scenarios/cast.part.yaml", PART),
    ("scenarios/guard.brain.yaml", BRAIN),
    ("scenarios/far.query.yaml", QUERY),
];
const MAPS: [(&str, &str); 4] = [
    ("scenarios/yard.map", include_str!("../../../scenarios/levels/yard.map")),
    ("scenarios/yard.tmx", include_str!("../../../scenarios/levels/yard.tmx")),
    ("scenarios/yard.tmj", include_str!("../../../scenarios/levels/yard.tmj")),
    ("scenarios/yard.ldtk", include_str!("../../../scenarios/levels/yard.ldtk")),
];
const TRACE: &str = "golden/a.trace";

/// The project, blessed, and its report with each run's digest.
fn clean() -> (Project, String) {
    let project = Project::new(&[&YAML[..], &MAPS].concat());
    project.run("bless").says(0, "4 passed");
    let report = report(&project);
    (project, report)
}

#[track_caller]
fn report(project: &Project) -> String {
    project.run("run --ci --format json").exits(0)
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn no_encoding_or_line_ending_changes_a_result() {
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', " \t\n\n").into(),
        |text| text.trim_end().into(),
        |text| utf16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    let (project, expected) = clean();
    let files: Vec<_> = project.files("").into_iter().map(|it| (project.read(&it), it)).collect();
    for (number, save) in ways.iter().enumerate() {
        files.iter().for_each(|(text, path)| project.write(path, save(text)));
        assert_eq!(report(&project), expected, "way {number}");
    }
    project.run("bless").says(0, "2 unchanged");
}

#[test]
fn no_way_of_writing_yaml_changes_a_result() {
    let ways: [&[(&str, &str)]; 6] = [
        &[("\n", " # note\n# note\n")],
        &[("1.5s", "1.5 s"), ("false", "off"), ("neighbours", "neighbors")],
        &[
            (": 6", ": '6'"),
            (": 4}", ": \"4\"}"),
            ("[2.5, 1.5]", "['2.5', '1.5']"),
            ("10]", "'10']"),
        ],
        &[("turn_rate", "Turn-Rate"), ("move_to", "MOVE-TO"), ("map_file", "Map-File")],
        &[("include", "INCLUDE"), ("distance", "Distance"), ("self", "SELF"), ("none", "None")],
        &[
            ("speed: 6", "<<: &quick {speed: 6}"),
            ("{to: cover,", "{<<: {to: self}, to: cover,"),
            ("{type: guard,", "{<<: [{type: guard}],"),
            ("generate: {", "generate: &points {"),
        ],
    ];
    let (project, expected) = clean();
    for changes in ways {
        for (path, text) in YAML {
            let text = changes.iter().fold(text.to_owned(), |text, (a, b)| text.replace(a, b));
            project.write(path, format!("%YAML 1.2\n---\n{text}...\n"));
        }
        assert_eq!(report(&project), expected, "{changes:?}");
    }
}

#[test]
fn json_reads_as_yaml_does() {
    let (project, expected) = clean();
    let sequence = serde_json::json!([
        {"query": {"run": "far", "into": "cover"}}, {"move_to": "cover"}, {"wait": 1.5}
    ]);
    let brain = serde_json::json!({
        "facts": {"cover": null}, "queries": {"far": "far.query.yaml"}, "do": {"sequence": sequence}
    });
    for text in [format!("{brain}"), format!("{brain:#}").replace("  ", "\t")] {
        project.write("scenarios/guard.brain.yaml", text);
        assert_eq!(report(&project), expected);
    }
}

#[test]
fn a_file_in_another_encoding_is_named_with_the_cause() {
    let (project, _) = clean();
    for path in project.files("").iter().filter(|path| !path.ends_with("b.trace")) {
        let text = project.read(path);
        let latin = text.replacen('\n', "\né", 1).chars().map(|it| it as u8).collect();
        for bytes in [latin, utf16(&text, u16::to_le_bytes)] {
            project.write(path, bytes);
            let output = project.run("run").exits(if path == TRACE { 1 } else { 2 });
            let name = path.rsplit('/').next().unwrap();
            assert!(output.contains(name) && output.contains("is not UTF-8 text"), "{output}");
        }
        project.write(path, text);
    }
}

#[test]
fn a_trace_may_have_tabs_and_what_git_left_in_it_is_named() {
    let (project, expected) = clean();
    let trace = project.read(TRACE);
    project.write(TRACE, trace.replace("    ", "\t"));
    assert_eq!(report(&project), expected);
    project.write(TRACE, trace.replacen("\n ", "\n<<<<<<< HEAD\n ", 1).replace('\n', "\r\n"));
    project.run("run").says(1, "it holds a merge conflict\n--> golden/a.trace:3:1");
    project.write(TRACE, "version https://git-lfs.example/spec/v1\nsize 12\n");
    project.run("run").says(1, "Git LFS pointer");
}

#[test]
fn a_map_in_single_quotes_keeps_its_rows_as_pyyaml_writes_them() {
    let text = |rows: &str| {
        let actors = "actors: {bot: {position: b}}\nexpect: [that: bot.z == 2.5]";
        format!("duration: 0s\n{actors}\nworld:\n  map: '{rows}'\n")
    };
    let project = Project::new(&[
        ("kept.yaml", &text("a..\n\n    .#.\n\n    ..b\n\n    ")),
        ("joined.yaml", &text("a..\n    .#.\n    ..b")),
    ]);
    project.run("run kept.yaml").exits(0);
    project.run("run joined.yaml").says(2, "YAML joins these rows into one");
}
