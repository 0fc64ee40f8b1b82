//! Each module uses only those that stand above it in the architecture page's table.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Words and single marks, without comments.
fn tokens(source: &str) -> Vec<&str> {
    let is_mark = |it: char| !it.is_alphanumeric() && it != '_';
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let pieces = code.flat_map(|line| line.split_inclusive(is_mark));
    let split =
        pieces.flat_map(|it| <[&str; 2]>::from(it.split_at(it.trim_end_matches(is_mark).len())));
    split.filter(|token| !token.trim().is_empty()).collect()
}

/// The first word of the path that starts here, or of each path in a `{…}`.
fn heads<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let (mut heads, mut depth) = (Vec::new(), 0);
    for pair in tokens.windows(2) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        match pair[0] {
            _ if depth == 0 => break,
            "{" | "," if depth == 1 => heads.push(pair[1]),
            _ => {}
        }
    }
    if heads.is_empty() { vec![tokens[0]] } else { heads }
}

/// What a module that is `depth` below the crate's root takes from that root.
fn taken(source: &str, depth: usize) -> Vec<&str> {
    let tokens = tokens(source);
    let roots = [vec!["crate", ":", ":"], ["super", ":", ":"].repeat(depth)];
    let paths = (0..tokens.len())
        .flat_map(|at| roots.iter().map(move |root| (at, root)))
        .filter_map(|(at, root)| tokens[at..].strip_prefix(&root[..]));
    paths.flat_map(heads).collect()
}

/// The module that each name in the crate's root comes from.
fn homes(root: &str) -> BTreeMap<&str, &str> {
    let mut homes = BTreeMap::new();
    for statement in tokens(root).split(|token| *token == ";") {
        if let Some(at) = statement.iter().position(|token| matches!(*token, "mod" | "use")) {
            let names = statement[at + 1..].iter().filter(|it| it.starts_with(char::is_alphabetic));
            homes.extend(names.map(|name| (*name, statement[at + 1])));
        }
    }
    homes
}

/// Each use of a later module, as `file uses module`.
fn faults(order: &[&str]) -> BTreeSet<String> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(src.join("lib.rs")).unwrap();
    let homes = homes(&root);
    let modules: BTreeSet<_> = homes.values().collect();
    assert_eq!(modules, order.iter().collect(), "the table lists every module");
    let rank = |module: &str| order.iter().position(|it| *it == module);
    let (mut faults, mut paths) = (BTreeSet::new(), vec![src.clone()]);
    while let Some(path) = paths.pop() {
        let file = path.strip_prefix(&src).unwrap().with_extension("");
        let steps: Vec<_> =
            file.iter().map(|it| it.to_str().unwrap()).filter(|it| *it != "mod").collect();
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") && steps != ["lib"] {
            let source = fs::read_to_string(path).unwrap();
            let used = taken(&source, steps.len()).into_iter().filter_map(|name| homes.get(name));
            let later = used.filter(|module| rank(module) > rank(steps[0]));
            faults.extend(later.map(|module| format!("{} uses {module}", steps.join("::"))));
        }
    }
    faults
}

fn table() -> Vec<&'static str> {
    let page = include_str!("../../../docs/architecture.md");
    let section = page.split("\n## ").find(|section| section.starts_with("`ai`")).unwrap();
    section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect()
}

#[test]
fn modules_use_only_those_above_them() {
    assert_eq!(faults(&table()), BTreeSet::new());
}

#[test]
fn a_table_in_another_order_is_found_out() {
    let mut order = table();
    order.retain(|module| *module != "expression");
    order.push("expression");
    let faults = faults(&order);
    // `saved` takes only `Value`, and that through the crate's root.
    assert!(faults.iter().any(|it| it.starts_with("saved")), "{faults:?}");
}

#[test]
fn every_way_to_the_root_is_seen() {
    let source =
        "use crate::{A, b::{C, D}, e};\n// crate::F\nfn g(_: super::super::H, _: super::I) {}";
    assert_eq!(taken(source, 2), ["A", "b", "e", "H"]);
}
