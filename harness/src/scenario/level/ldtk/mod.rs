//! LDtk projects, with their levels inside or in files of their own.

mod definitions;

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use stakeout_ai::yaml::{listed, quoted};

use self::definitions::{Definitions, LayerDefinition, Tileset};
use super::builder::{Builder, Called, footprint};
use super::solid::{Properties, Rules, Selection, Traits, holds};
use super::{Beside, Choice, Fault, Level, Outline, Point, Result, runs, text_beside};

/// The first version to write `intGridCsv` and the sizes of entities.
const OLDEST: [u32; 2] = [0, 8];

/// All that is read of a project before it is known to be recent enough.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    json_version: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    default_grid_size: Option<u32>,
    #[serde(default)]
    defs: Definitions,
    levels: Vec<Stored>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<Stored>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    identifier: String,
    px_wid: u64,
    px_hei: u64,
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__gridSize")]
    grid: std::num::NonZeroU32,
    #[serde(rename = "__cWid")]
    columns: u64,
    #[serde(rename = "__cHei")]
    rows: u64,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    layer_def_uid: Option<i64>,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    int_grid_csv: Option<Vec<u16>>,
    /// What old versions wrote in its place.
    int_grid: Option<IgnoredAny>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: [f32; 2],
    #[serde(rename = "t", default)]
    id: u32,
    /// A bit for each axis along which it is flipped.
    #[serde(rename = "f", default)]
    flips: u8,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    /// Where its pivot is.
    px: Point,
    #[serde(rename = "__pivot", default)]
    pivot: Point,
    #[serde(default)]
    width: f64,
    #[serde(default)]
    height: f64,
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    #[serde(rename = "fieldInstances", default)]
    fields: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value")]
    value: Option<Box<RawValue>>,
}

struct Reading<'a> {
    definitions: &'a Definitions,
    /// Pixels to a tile of the level.
    grid: f64,
    selection: Selection<'a>,
    level: Builder,
}

pub(super) fn read(text: &str, choice: &Choice, beside: Beside) -> Result<Level> {
    check_version(text)?;
    let mut project: Project = serde_json::from_str(text)?;
    let definitions = &std::mem::take(&mut project.defs);
    let default_grid = project.default_grid_size.filter(|&size| size > 0);
    let (mut stored, warning) = choose(project, choice.level.as_deref())?;
    if let (None, Some(path)) = (&stored.layer_instances, &stored.external_rel_path) {
        let text = text_beside(path, beside)?;
        stored = serde_json::from_str(&text).map_err(|error| Fault::from(error).in_file(path))?;
    }
    let layers = stored.layer_instances.unwrap_or_default();
    if layers.iter().any(|layer| layer.int_grid.is_some() && layer.int_grid_csv.is_none()) {
        return Err(too_old("its layers have `intGrid` and no `intGridCsv`"));
    }
    let finest = |counts: &dyn Fn(&Layer) -> bool| {
        layers.iter().filter(|layer| counts(layer)).map(|layer| layer.grid.get()).min()
    };
    let rules = |layer: &Layer| choice.rules(&[&layer.name]);
    let grid = finest(&|layer| !rules(layer).is_empty() && layer.kind != "Entities")
        .or(default_grid)
        .or_else(|| finest(&|_| true))
        .ok_or_else(|| Fault::new("the level has no grid"))?;
    let tiles = |pixels: u64| pixels.div_ceil(grid.into());
    let level = Builder::new(Level::new(tiles(stored.px_wid), tiles(stored.px_hei))?);
    let names: Vec<_> = layers.iter().map(|layer| layer.name.as_str()).collect();
    let selection = Selection::new(choice, &names)?;
    let mut reading = Reading { definitions, grid: grid.into(), selection, level };
    for layer in &layers {
        reading.add_layer(layer, &rules(layer)).map_err(|fault| fault.in_layer(&layer.name))?;
    }
    let (classes, properties) = definitions.names();
    let warnings = reading.selection.finish(&Traits { classes, properties: vec![&properties] })?;
    Ok(reading.level.finish(warning.into_iter().chain(warnings)))
}

fn check_version(text: &str) -> Result<()> {
    let Header { json_version } = serde_json::from_str(text)?;
    let version = json_version.as_ref().map_or("", |version| version.get().trim_matches('"'));
    let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
    match [numbers.next().flatten(), numbers.next().flatten()] {
        [Some(major), Some(minor)] if [major, minor] < OLDEST => {
            Err(too_old(&format!("it is of version {}", quoted(version))))
        }
        _ => Ok(()),
    }
}

fn too_old(sign: &str) -> Fault {
    let [major, minor] = OLDEST;
    Fault::new(format!("this LDtk file is too old: {sign}"))
        .help(format!("open it in LDtk {major}.{minor} or a newer version, and save it again"))
}

/// The level of that name, which may be `World/Level`; or else the first, with a warning.
fn choose(project: Project, name: Option<&str>) -> Result<(Stored, Option<Fault>)> {
    let named = |world: &str, level: Stored| (format!("{world}{}", level.identifier), level);
    let mut levels: Vec<_> = project.levels.into_iter().map(|level| named("", level)).collect();
    for World { identifier, levels: own } in project.worlds {
        levels.extend(own.into_iter().map(|level| named(&format!("{identifier}/"), level)));
    }
    let names: Vec<_> = levels.iter().map(|(name, _)| name.as_str()).collect();
    let is_meant = |&index: &usize| {
        name.is_none_or(|name| name == names[index] || name == levels[index].1.identifier)
    };
    let meant: Vec<_> = (0..levels.len()).filter(is_meant).collect();
    let Some(&first) = meant.first() else {
        return Err(Fault::missing("level", ["level", "levels"], name.unwrap_or_default(), &names));
    };
    let warning = (meant.len() > 1).then(|| {
        let choices = listed(meant.iter().map(|&index| names[index]), "or");
        Fault::new(format!("there are {} levels, and the first is used", meant.len()))
            .help(format!("set `level` to {choices}"))
    });
    Ok((levels.swap_remove(first).1, warning))
}

impl Reading<'_> {
    fn add_layer(&mut self, layer: &Layer, rules: &Rules) -> Result<()> {
        self.level.start_layer(&layer.name);
        if layer.kind != "IntGrid" {
            self.selection.refuse_values(rules)?;
        }
        if !rules.is_empty() && layer.kind != "Entities" {
            let is_its = |it: &&LayerDefinition| {
                it.identifier == layer.name || (it.uid.is_some() && it.uid == layer.layer_def_uid)
            };
            let undefined = LayerDefinition::default();
            let definition = self.definitions.layers.iter().find(is_its).unwrap_or(&undefined);
            // An IntGrid's automatic tiles are only how its values look, shadows and trim included.
            match layer.kind.as_str() {
                "IntGrid" => self.add_values(layer, definition, rules)?,
                _ => self.add_tiles(layer, definition, rules)?,
            }
        }
        for entity in &layer.entity_instances {
            self.add_entity(entity, layer, rules)?;
        }
        self.level.end_layer()
    }

    fn add_values(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        rules: &Rules,
    ) -> Result<()> {
        let count = self.level.take_cells([layer.columns, layer.rows])?;
        let values = layer.int_grid_csv.as_deref().unwrap_or_default();
        if values.len() != count {
            let found = values.len();
            return Err(Fault::new(format!("`intGridCsv` has {found} values for {count} cells")));
        }
        let mut used = BTreeSet::new();
        used.extend(runs(values, |value| value != 0).map(|run| values[run.start]));
        let solid = definition.solid_values(&layer.name, &used, self.selection.parts(rules))?;
        for (row, values) in values.chunks((layer.columns as usize).max(1)).enumerate() {
            for run in runs(values, |value| solid.contains(&value)) {
                let corner = |cell: [usize; 2]| {
                    layer.to_tiles(cell.map(|index| index as f64 * layer.cell()), self.grid)
                };
                let cells = Outline::Box(corner([run.start, row]), corner([run.end, row + 1]));
                self.level.add_block(cells)?;
            }
        }
        Ok(())
    }

    fn add_tiles(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        rules: &Rules,
    ) -> Result<()> {
        let tileset = self.definitions.tilesets.iter().find(|it| Some(it.uid) == layer.tileset);
        let undefined = Tileset::default();
        let (tileset, cell) = (tileset.unwrap_or(&undefined), layer.cell());
        let placed = layer.grid_tiles.iter().map(|tile| (tile, definition.pivot()));
        let tiles = placed.chain(layer.auto_layer_tiles.iter().map(|tile| (tile, [0.0; 2])));
        let used = tiles.clone().map(|(tile, _)| tile.id).collect();
        let solid = tileset.chosen(&used, |traits| self.selection.is_wall(rules, traits));
        let size = tileset.tile_grid_size.unwrap_or(cell);
        for (tile, pivot) in tiles.filter(|(tile, _)| solid.contains(&tile.id)) {
            // A rule may nudge a tile by a few pixels, so the nearest cell is its own.
            let index = tile.px.map(|pixel| (f64::from(pixel) / cell + 0.5).floor());
            let counts = [layer.columns, layer.rows];
            if size <= cell && !(0..2).all(|i| (0.0..counts[i] as f64).contains(&index[i])) {
                continue;
            }
            // The editor mirrors a tile within its cell, so a large one reaches out the other way.
            let corner = [0, 1].map(|axis| {
                let is_flipped = tile.flips >> axis & 1 == 1;
                (cell - size) * if is_flipped { 1.0 - pivot[axis] } else { pivot[axis] }
            });
            let in_layer = |at: Point| [0, 1].map(|axis| index[axis] * cell + at[axis]);
            let outline = footprint([corner, corner.map(|side| side + size)], [cell; 2]);
            self.level.add_block(outline.moved(|at| layer.to_tiles(in_layer(at), self.grid)))?;
        }
        Ok(())
    }

    fn add_entity(&mut self, entity: &Entity, layer: &Layer, rules: &Rules) -> Result<()> {
        let Entity { name, px, pivot, width, height, tags, fields } = entity;
        let at = |share: f64| {
            let pixel = [px[0] + (share - pivot[0]) * width, px[1] + (share - pivot[1]) * height];
            layer.to_tiles(pixel, self.grid)
        };
        let property = |Field { name, value }: &Field| {
            (name.clone(), value.as_ref().is_some_and(|value| holds(value.get())))
        };
        let properties: Properties = fields.iter().map(property).collect();
        let classes = tags.iter().chain([name]).map(String::as_str).collect();
        let called = Called { name, class: "" };
        match self.selection.is_wall(rules, &Traits { classes, properties: vec![&properties] }) {
            true => self.level.add_wall(called, vec![Outline::Box(at(0.0), at(1.0))]),
            false => self.level.add_place(called, at(0.5)),
        }
    }
}

impl Layer {
    /// A cell's side, in pixels.
    fn cell(&self) -> f64 {
        self.grid.get().into()
    }

    fn to_tiles(&self, [x, y]: Point, grid: f64) -> Point {
        [(self.offset_x + x) / grid, (self.offset_y + y) / grid]
    }
}
