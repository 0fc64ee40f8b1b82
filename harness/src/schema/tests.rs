use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use super::*;
use crate::scenario::{Loader, SCENARIO};

const STRANGER: &str = "zzzzzzzz";
const HOLE: &str = "@";

/// The words that the reader offers in place of [`STRANGER`], wherever it meets that in the text.
fn offered(root: &str, text: &str) -> Option<BTreeSet<String>> {
    let (catalog, store) = (Catalog::default(), |_: &Path| Ok(text.as_bytes().to_vec()));
    let file = Loader::with_store(&catalog, &store).check(Path::new(&format!("a.{root}.yaml")));
    let mut about = file.diagnostics.iter().filter(|found| found.place().text() == STRANGER);
    let told = about.next().map(|found| found.help().unwrap_or(found.message()))?;
    let words = told.split('`').skip(1).step_by(2).filter(|&word| word != STRANGER);
    Some(words.map(str::to_owned).collect())
}

/// A map with a hole under the key, and whatever else its reader needs to get that far.
fn holding(key: &str) -> String {
    let beside = match key {
        "transitions" => "states: {a: {}}, ",
        "holes" => "min: [0, 0], max: [1, 1], ",
        "legend" => "map: a, ",
        "keep" => "test: distance, ",
        _ => "",
    };
    format!("{{{beside}{key}: {HOLE}}}")
}

fn schemas() -> [(&'static str, Value); 3] {
    [
        ("scenario", SCENARIO.into()),
        ("brain", stakeout_ai::brain::BRAIN.into()),
        ("query", stakeout_ai::query::QUERY.into()),
    ]
    .map(|(kind, root)| (kind, schema(&root, &Catalog::default())))
}

/// Each part of the schema, with a file that has a [`HOLE`] where it applies. A map is entered once.
fn walk(schema: &Value) -> Vec<(String, &Value)> {
    let mut queue = VecDeque::from([(HOLE.to_owned(), schema)]);
    let (mut entered, mut found) = (BTreeSet::new(), Vec::new());
    while let Some((file, part)) = queue.pop_front() {
        let mut push = |inner: &str, part| queue.push_back((file.replace(HOLE, inner), part));
        if let Some(name) = part["$ref"].as_str() {
            push(HOLE, schema.pointer(&name[1..]).unwrap());
        } else if let Some(choices) = part["anyOf"].as_array() {
            choices.iter().for_each(|choice| push(HOLE, choice));
        } else if let Some(keys) = part["properties"].as_object() {
            if entered.insert(part["patternProperties"].to_string()) {
                keys.iter().for_each(|(key, value)| push(&holding(key), value));
            }
        } else if let Some(item) = part.get("items") {
            push("[@]", item);
        } else if let Some(value) = part.get("additionalProperties") {
            push("{a: @}", value);
        }
        found.push((file, part));
    }
    found
}

/// A key that is read with context could be declared as one map and read as another.
#[test]
fn each_map_has_the_keys_that_its_reader_takes() {
    let (mut wrong, mut compared) = (Vec::new(), 0);
    for (root, schema) in schemas() {
        for (file, part) in walk(&schema) {
            let Some(keys) = part["properties"].as_object() else { continue };
            let expected: BTreeSet<_> = keys.keys().cloned().collect();
            // Which map it is may be told by one of its keys.
            let beside = keys.keys().map(|key| format!("{key}: a, "));
            let maps = [String::new()].into_iter().chain(beside);
            let mut found = maps
                .map(|it| offered(root, &file.replace(HOLE, &format!("{{{it}{STRANGER}: 1}}"))));
            // A brain is read only once an actor takes it.
            if !["{types: {a: {brain", "{reload: {brain"].iter().any(|it| file.contains(it))
                && !found.any(|it| it.as_ref() == Some(&expected))
            {
                wrong.push(format!("{expected:?} in {file}"));
            }
            compared += 1;
        }
    }
    assert!(wrong.is_empty() && compared > 100, "{compared}\n{}", wrong.join("\n"));
}

#[test]
fn each_choice_of_keywords_is_the_readers() {
    let mut compared = 0;
    for (root, schema) in schemas() {
        for (file, part) in walk(&schema) {
            // The keywords, their other spellings, and a parameter.
            let Some([words, _, _]) = part["anyOf"].as_array().map(Vec::as_slice) else { continue };
            let Ok(expected) = serde_json::from_value::<BTreeSet<String>>(words["enum"].clone())
            else {
                continue;
            };
            if let Some(found) = offered(root, &file.replace(HOLE, STRANGER)) {
                assert_eq!(found, expected, "{file}");
                compared += 1;
            }
        }
    }
    assert!(compared >= 10, "{compared}");
}

#[test]
fn every_key_has_text_to_hover_over() {
    for (_, schema) in schemas() {
        let definitions = schema["definitions"].as_object().unwrap().values();
        for (key, property) in definitions.filter_map(|map| map["properties"].as_object()).flatten()
        {
            assert!(
                property["description"].as_str().is_some_and(|text| text.ends_with('.')),
                "{key}"
            );
        }
    }
}
