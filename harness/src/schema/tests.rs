use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use super::*;
use crate::scenario::Loader;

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
        "keep" => "test: distance, ",
        _ => "",
    };
    format!("{{{beside}{key}: {HOLE}}}")
}

/// Each set of choices in the outline, with a file that has a [`HOLE`] where one of them stands.
/// A map is entered once from each key that leads to it.
fn walk(outline: &Outline, root: &'static str) -> Vec<(String, Vec<Choice>)> {
    let mut queue = VecDeque::from([(HOLE.to_owned(), vec![Choice::One(root)])]);
    let (mut entered, mut found) = (BTreeSet::new(), Vec::new());
    while let Some((file, choices)) = queue.pop_front() {
        let mut push = |inner: &str, choices| queue.push_back((file.replace(HOLE, inner), choices));
        for &choice in &choices {
            match choice {
                Choice::Keyword(_) => {}
                Choice::List(item) | Choice::Row(item) => push("[@]", vec![Choice::One(item)]),
                Choice::Named(value) => push("{a: @}", vec![Choice::One(value)]),
                Choice::One(name) => match outline.0.get(name) {
                    Some(Definition::Choices(choices)) => push(HOLE, choices.clone()),
                    Some(Definition::Map(keys)) if entered.insert(name) => {
                        keys.iter().for_each(|key| push(&holding(key.name), key.choices.clone()));
                    }
                    _ => {}
                },
            }
        }
        found.push((file, choices));
    }
    found
}

#[test]
fn each_map_has_the_keys_that_its_reader_takes() {
    let (outline, mut wrong, mut compared) = (Outline::new(), Vec::new(), 0);
    for root in ["scenario", "brain", "query"] {
        for (file, choices) in walk(&outline, root) {
            for choice in choices {
                let Choice::One(name) = choice else { continue };
                let Some(Definition::Map(keys)) = outline.0.get(name) else { continue };
                let expected: BTreeSet<_> = keys.iter().map(|key| key.name.to_owned()).collect();
                // Which map it is may be told by its first key.
                let maps = [
                    format!("{{{STRANGER}: 1}}"),
                    format!("{{{}: a, {STRANGER}: 1}}", keys[0].name),
                ];
                let mut found = maps.iter().map(|map| offered(root, &file.replace(HOLE, map)));
                // A type's brain is read only once an actor takes it.
                if !file.starts_with("{types: {a: {brain")
                    && !found.any(|found| found.as_ref() == Some(&expected))
                {
                    wrong.push(format!(
                        "{name} in {file}: {:?}",
                        offered(root, &file.replace(HOLE, &maps[0]))
                    ));
                }
                compared += 1;
            }
        }
    }
    assert!(wrong.is_empty() && compared > 100, "{compared}\n{}", wrong.join("\n"));
}

#[test]
fn each_choice_of_keywords_is_the_readers() {
    let (outline, mut compared) = (Outline::new(), 0);
    for root in ["scenario", "brain", "query"] {
        for (file, choices) in walk(&outline, root) {
            let keyword = |choice: &Choice| {
                if let Choice::Keyword(word) = choice { Some(word.to_string()) } else { None }
            };
            let Some(expected) = choices.iter().map(keyword).collect() else { continue };
            if let Some(found) = offered(root, &file.replace(HOLE, STRANGER)) {
                assert_eq!(found, expected, "{file}");
                compared += 1;
            }
        }
    }
    assert!(compared >= 10, "{compared}");
}

#[test]
fn every_key_has_text_to_hover_over_and_every_type_is_defined() {
    for root in ["scenario", "brain", "query"] {
        let schema = schema(root, &Catalog::default());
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
