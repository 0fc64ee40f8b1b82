//! What the harness writes as YAML, both its own reader and `serde_yaml` read to the same values.

use arbitrary::Arbitrary;
use serde_json::Value;

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "", " ", "0", "-0", "1", "007", "0x1f", "0b1", "1e3", "1_000", "-2.5", ".inf", "inf", "~", "null",
    "no", "y", "true", "True", "2s", "3 ticks", "<<", "-", "- ", "---", "?", ":", ": ", "#", " #", ",",
    "[", "]", "{", "}", "'", "\"", "\\", "|", ">", "&a", "*a", "!", "%", "@", "`", "$spot", "\n", "\r",
    "\t", "\u{85}", "\u{a0}", "\u{feff}", "\u{2028}", "é", "🙂", "#..#\n", "actors", "a.sees(b)",
];

/// A file, or the values that one holds.
#[derive(Arbitrary, Debug)]
pub enum Input {
    /// Any bytes.
    Text(Vec<u8>),
    /// A map of values.
    Tree(Vec<(Words, Tree)>),
}

/// A value.
#[derive(Arbitrary, Debug)]
pub enum Tree {
    /// No value.
    Null,
    /// A scalar.
    Text(Words),
    /// A list.
    List(Vec<Tree>),
    /// A map.
    Map(Vec<(Words, Tree)>),
}

/// Text that is likely to need quotes.
#[derive(Arbitrary, Debug)]
pub struct Words(u8, Vec<Result<u8, char>>);

impl Words {
    fn text(&self) -> String {
        let awkward = |index: u8| AWKWARD[usize::from(index) % AWKWARD.len()].to_owned();
        let rest = self.1.iter().map(|part| part.map_or_else(String::from, awkward));
        [awkward(self.0)].into_iter().chain(rest).collect()
    }
}

fn map(entries: &[(Words, Tree)]) -> Value {
    entries.iter().map(|(key, value)| (key.text(), json(value))).collect()
}

fn json(tree: &Tree) -> Value {
    match tree {
        Tree::Null => Value::Null,
        Tree::Text(words) => words.text().into(),
        Tree::List(items) => items.iter().map(json).collect(),
        Tree::Map(entries) => map(entries),
    }
}

/// With each number and flag as the text that stands for it.
fn as_text(value: serde_yaml::Value) -> Value {
    use serde_yaml::Value as Yaml;
    match value {
        Yaml::Null => Value::Null,
        Yaml::Bool(flag) => flag.to_string().into(),
        Yaml::Number(number) => number.as_f64().unwrap().to_string().into(),
        Yaml::String(text) => text.into(),
        Yaml::Sequence(items) => items.into_iter().map(as_text).collect(),
        Yaml::Mapping(entries) => {
            let key = |key| as_text(key).as_str().expect("a key is a scalar").to_owned();
            entries.into_iter().map(|(name, value)| (key(name), as_text(value))).collect()
        }
        Yaml::Tagged(tagged) => panic!("{tagged:?} has a tag"),
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let file = match input {
        Input::Text(bytes) => bytes,
        Input::Tree(entries) => map(&entries).to_string().into_bytes(),
    };
    let Some((values, text)) = stakeout::rewrite(&file) else { return };
    let ours = stakeout::rewrite(text.as_bytes()).map(|(values, _)| values);
    assert_eq!(ours.as_ref(), Some(&values), "our reader, of {text:?}");
    let theirs = serde_yaml::from_str(&text).unwrap_or_else(|error| panic!("{error}, in {text:?}"));
    assert_eq!(as_text(theirs), values, "serde_yaml, of {text:?}");
}

#[test]
fn what_is_written_reads_back_the_same() {
    crate::drive(1500, 200, check);
}

#[test]
fn every_awkward_word_reads_back_as_a_key_and_as_a_value() {
    for (first, second) in AWKWARD.iter().flat_map(|word| [(word, ""), (word, "a"), (&"a", *word)])
    {
        let word = format!("{first}{second}");
        let value = serde_json::json!({"flow": {&word: [&word]}, "actors": {&word: &word}});
        check(Input::Text(value.to_string().into_bytes()));
    }
}

#[test]
fn a_block_of_one_line_is_text_whatever_it_holds() {
    check(Input::Text("map: \"\\u00a0#..#\\n\"".into()));
    let (values, _) = stakeout::rewrite(b"note: |-\n  null").unwrap();
    assert_eq!(values["note"], "null");
}

#[test]
fn a_whole_scenario_reads_back() {
    let scenario = include_bytes!("scenario/sample.yaml");
    assert!(stakeout::rewrite(scenario).is_some());
    check(Input::Text(scenario.into()));
}
