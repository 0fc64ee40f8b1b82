//! What a project defines for all its levels: IntGrid values, tilesets and entities.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use stakeout_ai::yaml::{listed, quoted};

use super::super::solid::{LayerFilter, Properties, Traits, holds};
use super::{Fault, Point, Result};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) tilesets: Vec<Tileset>,
    entities: Vec<EntityDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) identifier: String,
    pub(super) uid: Option<i64>,
    int_grid_values: Vec<Value>,
    int_grid_values_groups: Vec<Group>,
    tile_pivot_x: f64,
    tile_pivot_y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Value {
    value: u16,
    identifier: Option<String>,
    group_uid: i64,
}

#[derive(Deserialize)]
struct Group {
    uid: i64,
    identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    pub(super) uid: i64,
    pub(super) tile_grid_size: Option<f64>,
    enum_tags: Vec<Tag>,
    custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CustomData {
    tile_id: u32,
    data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EntityDefinition {
    identifier: String,
    tags: Vec<String>,
    field_defs: Vec<FieldDefinition>,
}

#[derive(Deserialize)]
struct FieldDefinition {
    identifier: String,
}

impl Definitions {
    /// Every class and property that something may have.
    pub(super) fn names(&self) -> (Vec<&str>, Properties) {
        let (mut classes, mut properties) = (Vec::new(), Properties::new());
        for entity in &self.entities {
            classes.extend(entity.tags.iter().chain([&entity.identifier]).map(String::as_str));
            properties.extend(entity.field_defs.iter().map(|it| (it.identifier.clone(), true)));
        }
        for tileset in &self.tilesets {
            classes.extend(tileset.enum_tags.iter().map(|tag| tag.enum_value_id.as_str()));
            properties.extend(tileset.custom_data.iter().flat_map(CustomData::properties));
        }
        (classes, properties)
    }
}

impl CustomData {
    /// It is free text: `name: value`, `name = value` or a name alone, or a JSON object of them.
    fn properties(&self) -> impl Iterator<Item = (String, bool)> {
        self.data.split([',', ';', '\n', '{', '}']).filter_map(|entry| {
            let (name, value) = entry.split_once([':', '=']).unwrap_or((entry, ""));
            let name = name.trim().trim_matches('"');
            (!name.is_empty()).then(|| (name.to_owned(), holds(value)))
        })
    }
}

impl Tileset {
    /// The ids among `used` that pass a test. A tile's enum tags are its classes.
    pub(super) fn chosen(
        &self,
        used: &BTreeSet<u32>,
        mut test: impl FnMut(&Traits<'_>) -> bool,
    ) -> BTreeSet<u32> {
        let mut tiles: BTreeMap<_, (Vec<&str>, Properties)> =
            used.iter().map(|&id| (id, Default::default())).collect();
        for tag in &self.enum_tags {
            for id in &tag.tile_ids {
                tiles.entry(*id).and_modify(|tile| tile.0.push(&tag.enum_value_id));
            }
        }
        for data in &self.custom_data {
            tiles.entry(data.tile_id).and_modify(|tile| tile.1.extend(data.properties()));
        }
        let passed = tiles.into_iter().filter_map(|(id, (classes, properties))| {
            test(&Traits { classes, properties: vec![&properties] }).then_some(id)
        });
        passed.collect()
    }
}

impl LayerDefinition {
    /// The point of a tile that lies on the same point of its cell, as shares of their sides.
    pub(super) fn pivot(&self) -> Point {
        [self.tile_pivot_x, self.tile_pivot_y]
    }

    /// Which of the IntGrid values that a layer uses are walls.
    pub(super) fn solid_values<'p>(
        &self,
        layer: &str,
        used: &BTreeSet<u16>,
        parts: impl Iterator<Item = &'p LayerFilter>,
    ) -> Result<BTreeSet<u16>> {
        let (words, mut solid) = (self.words(used), BTreeSet::new());
        let choose = |cause: String| {
            let named = self.int_grid_values.iter();
            let names: BTreeMap<_, _> =
                named.filter_map(|it| Some((it.value, it.identifier.clone()?))).collect();
            let word = |value: &u16| names.get(value).cloned().unwrap_or_else(|| value.to_string());
            let in_use: Vec<_> = used.iter().map(word).collect();
            let in_use = listed(in_use.iter().map(String::as_str), "and");
            let some = if used.is_empty() { "some by name" } else { &format!("any of {in_use}") };
            let item = quoted(&format!("{{layer: {layer}, values: …}}"));
            Fault::new(cause).about("solid").help(format!("write {item} with `all`, or {some}"))
        };
        for part in parts {
            match part {
                LayerFilter::Unsaid if used.len() > 1 => {
                    let count = used.len();
                    return Err(choose(format!(
                        "it holds {count} IntGrid values, so `solid` must say which are walls"
                    )));
                }
                LayerFilter::Unsaid | LayerFilter::All => solid.extend(used),
                LayerFilter::Value(word) => solid.extend(words.get(word).ok_or_else(|| {
                    let known: Vec<_> = words.keys().map(String::as_str).collect();
                    Fault::missing("solid", ["value", "values"], word, &known)
                })?),
                LayerFilter::Property(_) | LayerFilter::Class(_) => {
                    return Err(choose("an IntGrid layer has no classes or properties".into()));
                }
            }
        }
        Ok(solid)
    }

    /// The values that each number, name and group's name stands for.
    fn words(&self, used: &BTreeSet<u16>) -> BTreeMap<String, Vec<u16>> {
        let mut words: BTreeMap<_, _> = used.iter().map(|&it| (it.to_string(), vec![it])).collect();
        let groups = self.int_grid_values_groups.iter();
        let groups: BTreeMap<_, _> = groups.map(|group| (group.uid, &group.identifier)).collect();
        for Value { value, group_uid, .. } in &self.int_grid_values {
            let group = groups.get(group_uid).and_then(|&name| name.clone());
            for word in [Some(value.to_string()), group].into_iter().flatten() {
                words.entry(word).or_default().push(*value);
            }
        }
        // A value keeps its name to itself where a group has it too.
        for Value { value, identifier, .. } in &self.int_grid_values {
            words.extend(identifier.clone().map(|name| (name, vec![*value])));
        }
        words
    }
}
