use std::ops::Range;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use serde_yaml::Value;

use super::text::Text;
use super::tree::{self, Node};
use super::{Edit, Step, Written, apply, outline};

/// Reads `op path argument`, where the path has dots and `insert@2` gives an index.
fn edit(command: &str) -> Edit {
    let mut words = command.splitn(3, ' ');
    let [op, path, rest] = [(); 3].map(|()| words.next().unwrap_or_default());
    let step = |it: &str| it.parse::<usize>().map_or(json!(it), |index| json!(index));
    let path: Vec<_> = path.split_terminator('.').map(step).collect();
    let (op, index) = op.split_once('@').map_or((op, None), |(op, at)| (op, Some(step(at))));
    let (op, form) = if op == "text" { ("set", "text") } else { (op, "yaml") };
    let edit =
        json!({"op": op, "path": path, "index": index, "to": step(rest), "value": {form: rest}});
    serde_json::from_value(edit).unwrap()
}

#[rustfmt::skip]
const CASES: &[[&str; 3]] = &[
    ["\u{feff}é: ü  # ç\nb: 1", "set é 2", "\u{feff}é: 2  # ç\nb: 1"],
    ["---\na: 1", "set b.c.d x, y", "---\na: 1\nb: {c: {d: \"x, y\"}}"],
    ["a: 1\n", "text a f(x, y)", "a: f(x, y)\n"],
    ["a: [1]\n", "text a.0 f(x, y)", "a: [\"f(x, y)\"]\n"],
    ["a: 1\n", "text a null", "a: \"null\"\n"],
    ["a: 1\n", "text a b: \"c\"\n", "a: \"b: \\\"c\\\"\\n\"\n"],
    ["a:  # c\nb: 1\n", "set a.x 1", "a: {x: 1}  # c\nb: 1\n"],
    ["a: !!str 1\n", "set a [2]", "a: [2]\n"],
    ["a: &x 1\n", "set a 2", "a: &x 2\n"],
    ["a: &x 1\nb: *x\n", "set b 2", "a: &x 1\nb: 2\n"],
    ["a: {b, c: }\n", "set a.b 1", "a: {b: 1, c: }\n"],
    ["a: [b: 1]\n", "set a.0.c 2", "a: [{b: 1, c: 2}]\n"],
    ["a: | # c\n  x\n\nb: 1\n", "set a y", "a: y # c\n\nb: 1\n"],
    ["a: |+\n  x\n\n", "set b y", "a: |+\n  x\n\nb: y\n"],
    ["a: # c\n  - x # d\n  - y\nb: 1\n", "set a z", "a: z # c\nb: 1\n"],
    ["- a: 1 # c\n", "set 0 z", "- z # c\n"],
    ["a:\n    b: 1\n      # c\n\nd: 1\n", "set a.e 2", "a:\n    b: 1\n      # c\n    e: 2\n\nd: 1\n"],
    ["# c\n", "set a.b 1", "# c\na: {b: 1}\n"],
    ["---\n# c\n", "insert a x", "---\n# c\na:\n  - x\n"],
    ["a:\n- x\nb: 1\n", "insert a y", "a:\n- x\n- y\nb: 1\n"],
    ["a:\n- x\n", "insert b y", "a:\n- x\nb:\n- y\n"],
    ["a: ~ # c\n", "insert a y", "a: # c\n  - y\n"],
    ["a:\n  b:\n", "insert a.b y", "a:\n  b: [y]\n"],
    ["a:\n  # c\n  - x\n", "insert@0 a y", "a:\n  - y\n  # c\n  - x\n"],
    ["- - x\n", "insert@0 0 y", "- - y\n  - x\n"],
    ["a: f(x, y) # c\n", "insert a z", "a: [\"f(x, y)\", z] # c\n"],
    ["a:\n  b: 1\n  c: 2\n", "insert a z", "a:\n  - b: 1\n    c: 2\n  - z\n"],
    ["a: |\n  x\n", "insert@0 a z", "a:\n  - z\n  - |\n    x\n"],
    ["a: []\n", "insert a x", "a: [x]\n"],
    ["a: [x, y,]\n", "insert a z", "a: [x, y, z,]\n"],
    ["a: [\n  x # c\n]\n", "insert a y", "a: [\n  x, # c\n  y\n]\n"],
    ["a: [\n  x, # c\n]\n", "insert a y", "a: [\n  x, # c\n  y,\n]\n"],
    ["a: 1\n# c\nb: 2 # d\nc: 3\n", "remove b", "a: 1\n# c\nc: 3\n"],
    ["a: 1\nb: |\n  # x", "remove b", "a: 1"],
    ["- a: 1 # c\n  b: 2\n", "remove 0.a", "- b: 2\n"],
    ["- a: 1\n  # c\n  b: 2\n", "remove 0.a", "- # c\n  b: 2\n"],
    ["a: # c\n- x # d\nb: 1\n", "remove a.0", "a: [] # c\nb: 1\n"],
    ["# c\na: 1\n", "remove a", "# c\n{}\n"],
    ["a: { b: 1, c: 2 }\n", "remove a.c", "a: { b: 1 }\n"],
    ["a: [b: 1]\n", "remove a.0.b", "a: [{}]\n"],
    ["a: [\n  x, # c\n  y # d\n]\n", "remove a.1", "a: [\n  x # c\n]\n"],
    ["a: [x, # c\n  y]\n", "remove a.0", "a: [ # c\n  y]\n"],
    ["a: [\n  x,\n]\n", "remove a.0", "a: []\n"],
    ["'a': 1 # c\n", "rename a b: c", "\"b: c\": 1 # c\n"],
    ["{\"a\":1}", "rename a b", "{\"b\":1}"],
    ["a: 1\n# c\nb: 2 # d", "move b 0", "# c\nb: 2 # d\na: 1"],
    ["a: 1\n\nb: 2\n\nc: 3\n", "move a 2", "b: 2\n\nc: 3\n\na: 1\n"],
    ["a: |\n  # x\nb: 2\n", "move b 0", "b: 2\na: |\n  # x\n"],
    ["- a: 1\n  b: 2\n", "move 0.a 1", "- b: 2\n  a: 1\n"],
    ["a: [x, y, z]\n", "move a.2 0", "a: [z, x, y]\n"],
    ["a: [\n  x, # c\n  # d\n  y\n]\n", "move a.0 1", "a: [\n  # d\n  y,\n  x # c\n]\n"],
];

#[test]
fn an_edit_changes_only_what_a_person_would() {
    for [before, command, after] in CASES {
        assert_eq!(apply(before, &edit(command)).as_deref(), Ok(*after), "{command} {before:?}");
        if before.contains('\n') {
            let [before, after] = [before, after].map(|it| it.replace('\n', "\r\n"));
            assert_eq!(apply(&before, &edit(command)), Ok(after), "{command} {before:?}");
        }
    }
}

#[test]
fn a_refusal_says_why() {
    for [command, reason] in [
        ["set b.k 2", "through the alias `*x`"],
        ["set a.k 2", "change the alias `*x`"],
        ["remove a", "change the alias `*x`"],
        ["move b 0", "after its anchor"],
        ["rename a b", "already taken"],
        ["remove c.1", "There is no `c[1]`."],
        ["set c.k 1", "No map is at `c`."],
        ["insert@2 c x", "past the end"],
        ["set c a: b", "one line of YAML"],
        ["set c [a", "one line of YAML"],
        ["set c a # b", "one line of YAML"],
    ] {
        let error = apply("a: &x {k: 1}\nb: *x\nc: [1]\n", &edit(command)).unwrap_err();
        assert!(error.contains(reason), "{command}: {error}");
    }
}

#[test]
fn an_outline_counts_characters() {
    let found = outline("\u{feff}é: [&x 'ü']\r\nb:\r\n- *x\r\n").unwrap();
    let quoted = json!({"line": 1, "column": 8, "source": "'ü'", "text": "ü"});
    let alias = json!({"line": 3, "column": 3, "source": "*x", "text": "*x"});
    let entries = json!([
        {"key": "é", "line": 1, "column": 1,
         "value": {"line": 1, "column": 4, "source": "[&x 'ü']", "items": [quoted]}},
        {"key": "b", "line": 2, "column": 1,
         "value": {"line": 3, "column": 1, "source": null, "items": [alias]}},
    ]);
    assert_eq!(json!(found), json!({"line": 1, "column": 1, "source": null, "entries": entries}));
}

#[test]
fn deep_nesting_is_an_error() {
    for opening in ["[", "- ", "{a: "] {
        assert!(outline(&opening.repeat(50_000)).is_err());
    }
    assert!(apply("", &edit(&format!("set {} 1", "a.".repeat(50_000)))).is_err());
}

fn draw<T>(runner: &mut TestRunner, strategy: impl Strategy<Value = T>) -> T {
    strategy.new_tree(runner).unwrap().current()
}

/// Every entry and item: its path, its parent and its index there.
fn places<'a>(node: &'a Node, path: &[Step]) -> Vec<(Vec<Step>, &'a Node, usize)> {
    let each = node.children.iter().enumerate().flat_map(|(index, child)| {
        let step = child.key.as_ref().map_or(Step::Index(index), |it| Step::Key(it.text.clone()));
        let path = [path, &[step]].concat();
        [places(&child.value, &path), vec![(path, node, index)]].concat()
    });
    each.collect()
}

/// An edit that fits the document, and the span of the entries that it may change.
fn random_edit(runner: &mut TestRunner, root: &Node) -> Option<(Edit, Range<usize>)> {
    const TEXTS: &[&str] = &["é", "f(a, b)", "a: b", "", "null", "x #y", "two\nlines", "- a", "'"];
    const YAMLS: &[&str] = &["-1.5", "[1, 2]", "{a: [b]}", "f(a, b)", "'q'", "~", "x[0]"];
    let mut places = Some(places(root, &[])).filter(|it| !it.is_empty())?;
    let [op, place, at, form] = draw(runner, any::<[Index; 4]>());
    let (mut path, parent, index) = places.swap_remove(place.index(places.len()));
    let child = &parent.children[index];
    let (mut span, text) = (child.span.clone(), draw(runner, select(TEXTS)).to_owned());
    let value = match form.index(2) {
        0 => Written::Text(text.clone()),
        _ => Written::Yaml(draw(runner, select(YAMLS)).to_owned()),
    };
    let edit = match (op.index(8), &child.key) {
        (0, _) => Edit::Set { path, value },
        (1, Some(_)) => Edit::Rename { path, to: format!("{text}1") },
        (op @ (2 | 3), Some(_)) => {
            path.pop();
            path.extend(vec![Step::Key("new key".to_owned()); 1 + at.index(2)]);
            span = parent.span.end..parent.span.end;
            if parent.style == tree::Style::Bare {
                span = parent.span.clone();
            }
            if op == 2 {
                Edit::Set { path, value }
            } else {
                Edit::Insert { path, index: None, value }
            }
        }
        (4 | 5, _) => {
            let to = at.index(parent.children.len());
            let crossed = &parent.children[index.min(to)..=index.max(to)];
            span = crossed[0].span.start..crossed[crossed.len() - 1].span.end;
            Edit::Move { path, to }
        }
        (6, _) => {
            if parent.children.len() == 1 {
                span.start = parent.lead;
            }
            Edit::Remove { path }
        }
        _ => {
            let count = match child.value.kind {
                tree::Kind::List | tree::Kind::Null => child.value.children.len(),
                _ => 1,
            };
            Edit::Insert { path, index: Some(at.index(count + 1)), value }
        }
    };
    Some((edit, span))
}

fn key_in(map: &Value, name: &str) -> Value {
    let read = serde_yaml::from_str::<Value>(name).ok();
    let is_it = |key: &&Value| key.as_str().map_or(Some(*key) == read.as_ref(), |it| it == name);
    map.as_mapping().and_then(|it| it.keys().find(is_it)).cloned().unwrap_or(name.into())
}

fn reach<'a>(root: &'a mut Value, path: &[Step]) -> &'a mut Value {
    path.iter().fold(root, |value, step| match step {
        Step::Index(index) => &mut value[*index],
        Step::Key(name) => {
            let key = key_in(value, name);
            &mut value[key]
        }
    })
}

/// The same edit, on a tree from another parser.
fn oracle(mut root: Value, edit: &Edit) -> Value {
    let read = |value: &Written| match value {
        Written::Text(text) => Value::from(text.as_str()),
        Written::Yaml(yaml) => serde_yaml::from_str(yaml).unwrap(),
    };
    let (last, above) = edit.path().split_last().unwrap();
    match (edit, last) {
        (Edit::Set { path, value }, _) => *reach(&mut root, path) = read(value),
        (Edit::Insert { path, index, value }, _) => {
            let list = reach(&mut root, path);
            let mut items = match std::mem::take(list) {
                Value::Sequence(items) => items,
                Value::Null => Vec::new(),
                single => vec![single],
            };
            items.insert(index.unwrap_or(items.len()), read(value));
            *list = items.into();
        }
        (_, Step::Index(index)) => {
            let items = reach(&mut root, above).as_sequence_mut().unwrap();
            let item = items.remove(*index);
            if let Edit::Move { to, .. } = edit {
                items.insert(*to, item);
            }
        }
        (_, Step::Key(name)) => {
            let map = reach(&mut root, above);
            let key = key_in(map, name);
            let mut entries: Vec<_> = map.as_mapping().unwrap().clone().into_iter().collect();
            let index = entries.iter().position(|it| it.0 == key).unwrap();
            let entry = entries.remove(index);
            match edit {
                Edit::Move { to, .. } => entries.insert(*to, entry),
                Edit::Rename { to, .. } => {
                    let key = if to == "1" { 1.into() } else { to.as_str().into() };
                    entries.insert(index, (key, entry.1));
                }
                _ => {}
            }
            *map = Value::Mapping(entries.into_iter().collect());
        }
    }
    root
}

fn check_random_edits(runner: &mut TestRunner, before: &str, count: usize) {
    let root = tree::parse(Text::after_bom(before).1).unwrap().root;
    let value: Value = serde_yaml::from_str(before).unwrap();
    for (edit, span) in (0..count).filter_map(|_| random_edit(runner, &root)) {
        let after = match apply(before, &edit) {
            Err(error) if error.contains("alias") && before.contains('*') => continue,
            result => result.unwrap_or_else(|error| panic!("{error}\n{edit:?}\n{before}")),
        };
        let context = format!("{edit:?}\n{before}\n=====\n{after}");
        // Maps that differ only in order are equal, but they print differently.
        let read: Value = serde_yaml::from_str(&after).expect(&context);
        assert_eq!(format!("{read:?}"), format!("{:?}", oracle(value.clone(), &edit)), "{context}");
        let is_crlf = before.contains('\r');
        assert!(!is_crlf || !after.replace("\r\n", "").contains(['\r', '\n']), "{context}");
        check_the_rest_is_kept(before, &after, &edit, span, &context);
    }
}

/// Outside the span, only commas, brackets and space may change, and only next to it.
fn check_the_rest_is_kept(
    before: &str,
    after: &str,
    edit: &Edit,
    span: Range<usize>,
    context: &str,
) {
    let text = Text(before);
    let is_move = matches!(edit, Edit::Move { .. });
    let start = if is_move { text.comments_above(span.start, 0) } else { span.start };
    let is_comment = |line: &&str| line.trim_start().starts_with('#');
    let mut head = &before[..start];
    while let Some((rest, line)) = head.rsplit_once('\n')
        && (is_comment(&line) || line.trim().is_empty())
    {
        head = rest;
    }
    let head = head.rsplit_once(", #").filter(|it| !it.1.contains('\n')).map_or(head, |it| it.0);
    let head = head.trim_end_matches([' ', '\r', '\n', ',', '{', '[', ']', '}']);
    assert!(after.starts_with(head), "{context}");
    let tail = match text.from(span.end).trim_start_matches([' ', ',', ']', '}']) {
        tail if tail.starts_with('#') => text.from(text.line_end(span.end)),
        tail => tail,
    };
    let tail = tail.trim_start().trim_start_matches([']', '}']);
    let comments: usize = tail.split_inclusive('\n').take_while(is_comment).map(str::len).sum();
    assert!(after.ends_with(tail[comments..].trim_start()), "{context}");
    let lost = match edit {
        Edit::Remove { .. } => span.start..text.line_end(span.end),
        Edit::Set { .. } if !span.is_empty() => span.start..text.line_end(span.end),
        _ => 0..0,
    };
    let comments = |it: &str| it.matches("# ").count();
    assert!(comments(after) + comments(&before[lost]) >= comments(before), "{context}");
}

fn yaml_files(path: &Path) -> Vec<String> {
    let Ok(folder) = path.read_dir() else {
        let is_yaml = path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        return is_yaml.then(|| std::fs::read_to_string(path).unwrap()).into_iter().collect();
    };
    let mut paths: Vec<_> = folder.map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().flat_map(|it| yaml_files(it)).collect()
}

#[test]
fn random_edits_to_the_shipped_files_read_back_as_meant() {
    let files = yaml_files(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios")));
    assert!(!files.is_empty());
    let mut runner = TestRunner::deterministic();
    for file in files {
        let file = file.replace("\r\n", "\n");
        check_random_edits(&mut runner, &file, 4);
        check_random_edits(&mut runner, &file.replace('\n', "\r\n"), 4);
    }
}

#[test]
fn broken_text_never_panics() {
    const PIECES: &[&str] = &[
        "a", "é", ": ", ":", "- ", "? ", "\n", "\r", "\n  ", ",", "[", "]", "{", "}", " #", "|",
        ">+", "&x ", "*x ", "!t ", "'", "---", "\u{feff}", "\t", "",
    ];
    let mut runner = TestRunner::deterministic();
    for _ in 0..5000 {
        let mut text = draw(&mut runner, select(CASES))[0].to_owned();
        for (at, piece) in draw(&mut runner, [(); 2].map(|()| (any::<Index>(), select(PIECES)))) {
            text.insert_str(text.floor_char_boundary(at.index(text.len() + 1)), piece);
        }
        let _ = outline(&text);
        let root = tree::parse(Text::after_bom(&text).1).unwrap_or_default().root;
        let fitting = random_edit(&mut runner, &root).map(|it| it.0);
        let _ = apply(&text, &fitting.unwrap_or_else(|| edit("insert a x")));
    }
}
