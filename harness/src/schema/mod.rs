//! JSON Schema for editors, made from `outline.txt`. A test holds that to the readers.
//!
//! It allows all that the readers allow, such as any letter case, numbers in quotes and `$name`.
//! It requires no key, since an included file or a type may give it.

mod outline;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use stakeout_ai::brain::Catalog;

use self::outline::{Choice, Definition, Key, Outline};

const NUMBER: &str =
    r"\s*[+-]?(0x[0-9a-fA-F]+|([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)\s*";

/// The schema of the files whose top is the type `root`, with the game's own parts in it.
pub(crate) fn schema(root: &'static str, catalog: &Catalog) -> Value {
    let mut outline = Outline::new();
    outline.add_parts(catalog);
    let mut writer = Writer { wanted: vec![root] };
    let mut definitions = BTreeMap::new();
    while let Some(name) = writer.wanted.pop() {
        definitions.entry(name).or_insert_with(|| match outline.0.get(name) {
            Some(Definition::Choices(choices)) => writer.any_of(choices),
            Some(Definition::Map(keys)) => writer.map(name, keys),
            None => built_in(name),
        });
    }
    let parts = catalog.parts();
    if catalog.senses().is_empty() && parts.tests().count() + parts.generators().count() == 0 {
        allow_any_parts(&mut definitions);
    }
    let mut schema = definitions[root].clone();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = format!("Stakeout {root}").into();
    schema["definitions"] = json!(definitions);
    schema
}

/// A binary that has no game's parts can't tell which senses, tests and generators a game adds. So
/// it allows any, with numbers for settings, and keeps the built-in ones to their own keys.
fn allow_any_parts(definitions: &mut BTreeMap<&str, Value>) {
    let of = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let setting = json!({"anyOf": [of("number"), of("parameter")]});
    if let Some(sense) = definitions.get_mut("sense") {
        sense["additionalProperties"] = setting.clone();
    }
    // Every kind of file can hold a query.
    let mut own_test = definitions["test"].clone();
    own_test["properties"]["test"] = json!({"type": "string", "not": of("test_kind"), "description": "One of the game's own tests."});
    own_test["additionalProperties"] = setting.clone();
    own_test["required"] = json!(["test"]);
    own_test["type"] = "object".into();
    let own_generator = json!({
        "type": ["object", "null"],
        "properties": {"around": of("grid/properties/around")},
        "additionalProperties": setting,
    });
    let name = json!({"type": "string"});
    for (kind, more) in [("any_test", vec![name.clone(), own_test]), ("any_generator", vec![name])]
    {
        let choices = definitions.get_mut(kind).and_then(|it| it["anyOf"].as_array_mut());
        choices.expect("it is a choice in the outline").extend(more);
    }
    definitions.get_mut("generator").expect("it is in the outline")["additionalProperties"] =
        own_generator;
}

impl Outline {
    fn add_parts(&mut self, catalog: &Catalog) {
        for sense in catalog.senses() {
            self.add_parameters("sense", sense.parameters());
        }
        for (name, parameters) in catalog.parts().tests() {
            self.add_parameters("test", parameters);
            self.add_keyword("test_kind", name.as_str());
        }
        for (name, parameters) in catalog.parts().generators() {
            self.add_parameters("centred", parameters);
            self.add_keyword("any_generator", name.as_str());
            self.add_key(
                "generator",
                name.as_str(),
                "centred",
                "One of the game's own generators.",
            );
        }
    }

    fn add_parameters(&mut self, map: &str, parameters: &[(&'static str, f64)]) {
        for (name, _) in parameters {
            self.add_key(map, name, "number", "A setting of one of the game's own parts.");
        }
    }

    fn add_key(&mut self, map: &str, name: &'static str, kind: &'static str, text: &'static str) {
        if let Some(Definition::Map(keys)) = self.0.get_mut(map) {
            keys.push(Key { name, choices: vec![Choice::One(kind)], text });
        }
    }

    fn add_keyword(&mut self, kind: &str, word: &'static str) {
        if let Some(Definition::Choices(choices)) = self.0.get_mut(kind) {
            choices.push(Choice::Keyword(word));
        }
    }
}

struct Writer {
    /// The types that have been referred to.
    wanted: Vec<&'static str>,
}

impl Writer {
    fn refer(&mut self, name: &'static str) -> Value {
        self.wanted.push(name);
        json!({"$ref": format!("#/definitions/{name}")})
    }

    fn map(&mut self, name: &str, keys: &[Key]) -> Value {
        let (mut properties, mut spellings) = (json!({}), json!({"^<<$": {}}));
        for key in keys {
            properties[key.name] = self.any_of(&key.choices);
            properties[key.name]["description"] = key.text.into();
            // The key as spelt here is left out, or a value would be checked twice at each level.
            let pattern = format!("^(?!{}$){}$", key.name, any_spelling(key.name));
            spellings[pattern] =
                json!({"$ref": format!("#/definitions/{name}/properties/{}", key.name)});
        }
        json!({
            "type": ["object", "null"],
            "properties": properties,
            "patternProperties": spellings,
            "additionalProperties": false,
        })
    }

    fn any_of(&mut self, choices: &[Choice]) -> Value {
        let (mut all, mut keywords) = (Vec::new(), Vec::new());
        for &choice in choices {
            match choice {
                Choice::Keyword(word) => keywords.push(word),
                Choice::One(name) => all.push(self.refer(name)),
                Choice::Row(item) => all.push(json!({"type": "array", "items": self.value(item)})),
                Choice::List(item) => {
                    all.push(json!({"type": ["array", "null"], "items": self.value(item)}));
                    all.push(self.refer(item));
                }
                Choice::Named(value) => {
                    all.push(json!({"type": ["object", "null"], "additionalProperties": self.value(value)}));
                }
            }
        }
        if !keywords.is_empty() {
            all.extend([json!({"enum": keywords}), words(&keywords)]);
        }
        all.push(self.refer("parameter"));
        json!({"anyOf": all})
    }

    fn value(&mut self, name: &'static str) -> Value {
        self.any_of(&[Choice::One(name)])
    }
}

/// A pattern for a key or keyword in any letter case, and with `-` for `_`.
fn any_spelling(word: &str) -> String {
    let either = |letter: char| match letter {
        '_' | '-' => "[-_]".to_owned(),
        'u' if word == "neighbours" => "[uU]?".to_owned(),
        _ => format!("[{letter}{}]", letter.to_ascii_uppercase()),
    };
    word.chars().map(either).collect()
}

fn words(words: &[&str]) -> Value {
    let spellings: Vec<_> = words.iter().map(|word| any_spelling(word)).collect();
    matching(&format!("({})", spellings.join("|")))
}

fn matching(pattern: &str) -> Value {
    json!({"type": "string", "pattern": format!("^{pattern}$")})
}

fn built_in(name: &str) -> Value {
    let or_text = |kind: &str, text: Value| json!({"anyOf": [{"type": kind}, text]});
    match name {
        "any" => json!({}),
        "nothing" => json!({"type": ["object", "null"], "additionalProperties": false}),
        // YAML reads a name such as `7` or `no` as something else.
        "text" => json!({"type": ["string", "number", "boolean", "null"]}),
        "expression" => json!({"type": ["string", "number", "boolean", "array"]}),
        "number" => or_text("number", matching(NUMBER)),
        "whole" => or_text("integer", matching(NUMBER)),
        "time" => or_text("number", matching(&format!(r"{NUMBER}([a-zA-Z]+\s*)?"))),
        "flag" => or_text("boolean", words(&["true", "false", "yes", "no", "on", "off"])),
        "argument" => matching(r"with\..+"),
        "parameter" => matching(r"-?\$.+"),
        _ => unreachable!("`{name}` is not in the outline"),
    }
}
