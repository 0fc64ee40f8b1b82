//! JSON Schema for editors, made from the keys that the readers declare.
//!
//! It allows all that the readers allow, such as any letter case, numbers in quotes and `$name`.
//! It requires no key, since an included file or a type may give it.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use stakeout_ai::brain::Catalog;
use stakeout_ai::query::OWN_GENERATOR;

use stakeout_ai::yaml::keys::{Declaration, IntoSchema, Keys, Map, Schema};

const NUMBER: &str =
    r"\s*[+-]?(0x[0-9a-fA-F]+|([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)\s*";

/// The schema of the files whose top is `root`, with the game's own parts in it.
pub(crate) fn schema(root: &Schema, catalog: &Catalog) -> Value {
    let mut writer = Writer { catalog, definitions: BTreeMap::new() };
    let root = writer.define(root).expect("a file is a map");
    let mut definitions = writer.definitions;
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
    let setting = json!({"anyOf": [reference("number"), reference("parameter")]});
    if let Some(sense) = definitions.get_mut("sense") {
        sense["additionalProperties"] = setting.clone();
    }
    // Every kind of file can hold a query.
    let mut own_test = definitions["test"].clone();
    own_test["properties"]["test"] = json!({"type": "string", "not": reference("test_kind"), "description": "One of the game's own tests."});
    own_test["additionalProperties"] = setting.clone();
    own_test["required"] = json!(["test"]);
    own_test["type"] = "object".into();
    let own_generator = json!({
        "type": ["object", "null"],
        "properties": {"around": reference("grid/properties/around")},
        "additionalProperties": setting,
    });
    let name = json!({"type": "string"});
    for (kind, more) in [("any_test", vec![name.clone(), own_test]), ("any_generator", vec![name])]
    {
        let choices = definitions.get_mut(kind).and_then(|it| it["anyOf"].as_array_mut());
        choices.expect("it is a choice").extend(more);
    }
    definitions.get_mut("generator").expect("a query has generators")["additionalProperties"] =
        own_generator;
}

struct Writer<'c> {
    catalog: &'c Catalog,
    definitions: BTreeMap<&'static str, Value>,
}

impl Writer<'_> {
    /// Adds the definition of a schema that has a name, and gives that.
    fn define(&mut self, schema: &Schema) -> Option<&'static str> {
        let name = match schema {
            Schema::BuiltIn(name) | Schema::Alias(name, _) => *name,
            Schema::Map(map) => map.schema_name,
            _ => return None,
        };
        if !self.definitions.contains_key(name) {
            // A map may hold itself.
            self.definitions.insert(name, Value::Null);
            let definition = match schema {
                Schema::Map(map) => self.map(name, self.keys(map)),
                Schema::Alias(_, meaning) => self.any_of(&self.with_own_words(name, meaning())),
                _ => built_in(name),
            };
            self.definitions.insert(name, definition);
        }
        Some(name)
    }

    fn with_own_words(&self, alias: &str, meaning: Schema) -> Schema {
        let parts = self.catalog.parts();
        let own: Vec<_> = match alias {
            "test_kind" => parts.tests().collect(),
            "any_generator" => parts.generators().collect(),
            _ => Vec::new(),
        };
        own.iter().fold(meaning, |all, (name, _)| all.or(Schema::Keyword(name.as_str())))
    }

    /// A map's keys, and those that the game's parts add to it.
    fn keys(&self, map: &Map) -> Vec<Declaration> {
        let (mut keys, parts) = (map.keys(), self.catalog.parts());
        let settings = |(_, all)| Declaration::parameters(all);
        match map.schema_name {
            "sense" => keys.extend(
                self.catalog
                    .senses()
                    .iter()
                    .flat_map(|it| Declaration::parameters(it.parameters())),
            ),
            "test" => keys.extend(parts.tests().flat_map(settings)),
            "centred" => keys.extend(parts.generators().flat_map(settings)),
            "generator" => keys.extend(
                parts
                    .generators()
                    .map(|(name, _)| Declaration { name: name.as_str(), ..OWN_GENERATOR }),
            ),
            _ => {}
        }
        keys
    }

    fn map(&mut self, name: &str, keys: Vec<Declaration>) -> Value {
        let (mut properties, mut spellings) = (json!({}), json!({"^<<$": {}}));
        for Declaration { name: key, schema, help, .. } in keys {
            properties[key] = self.any_of(&schema());
            properties[key]["description"] = help().into();
            // The key as spelt here is left out, or a value would be checked twice at each level.
            let pattern = format!("^(?!{key}$){}$", any_spelling(key));
            spellings[pattern] = reference(&format!("{name}/properties/{key}"));
        }
        json!({
            "type": ["object", "null"],
            "properties": properties,
            "patternProperties": spellings,
            "additionalProperties": false,
        })
    }

    fn any_of(&mut self, schema: &Schema) -> Value {
        let (mut all, mut keywords) = (Vec::new(), Vec::new());
        self.add_choices(schema, &mut all, &mut keywords);
        if !keywords.is_empty() {
            all.extend([json!({"enum": keywords}), words(&keywords)]);
        }
        all.extend(self.define(&Schema::BuiltIn("parameter")).map(reference));
        json!({"anyOf": all})
    }

    fn add_choices(&mut self, schema: &Schema, all: &mut Vec<Value>, keywords: &mut Vec<&str>) {
        match schema {
            Schema::Keyword(word) => keywords.push(word),
            Schema::Either(each) => each.iter().for_each(|it| self.add_choices(it, all, keywords)),
            Schema::Row(item) => all.push(json!({"type": "array", "items": self.any_of(item)})),
            Schema::List(item) => {
                all.push(json!({"type": ["array", "null"], "items": self.any_of(item)}));
                self.add_choices(item, all, keywords);
            }
            Schema::Named(value) => all.push(
                json!({"type": ["object", "null"], "additionalProperties": self.any_of(value)}),
            ),
            _ => all.extend(self.define(schema).map(reference)),
        }
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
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
        "argument" => matching(r".*[ .(*+/<>=].*"),
        "parameter" => matching(r"-?\$.+"),
        _ => unreachable!("no built-in type is called `{name}`"),
    }
}
