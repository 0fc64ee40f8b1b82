//! LDtk projects, with their levels inside or in files of their own.

use serde::Deserialize;
use stakeout_ai::yaml::{grouped, listed, quoted};

use super::{
    Allowance, Beside, Choice, Fault, Level, MAX_PARTS, Outline, Patch, Point, Result, cell_count,
    text_beside,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    default_grid_size: Option<u32>,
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
    #[serde(default)]
    int_grid_csv: Vec<IsSet>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

/// An IntGrid value, in one byte so that the largest file still fits in memory.
#[derive(Deserialize)]
#[serde(from = "i64")]
struct IsSet(bool);

impl From<i64> for IsSet {
    fn from(value: i64) -> Self {
        Self(value != 0)
    }
}

#[derive(Deserialize)]
struct Tile {
    px: [f32; 2],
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
}

pub(super) fn read(text: &str, choice: &Choice, beside: Beside) -> Result<Level> {
    let project: Project = serde_json::from_str(text)?;
    let default_grid = project.default_grid_size.filter(|&size| size > 0);
    let (mut stored, warning) = choose(project, choice.level.as_deref())?;
    if let (None, Some(path)) = (&stored.layer_instances, &stored.external_rel_path) {
        let text = text_beside(path, beside)?;
        stored = serde_json::from_str(&text).map_err(|error| Fault::from(error).in_file(path))?;
    }
    let layers = stored.layer_instances.unwrap_or_default();
    let finest = |counts: &dyn Fn(&Layer) -> bool| {
        layers.iter().filter(|layer| counts(layer)).map(|layer| layer.grid.get()).min()
    };
    let grid = finest(&|layer| choice.is_solid(&layer.name) && layer.kind != "Entities")
        .or(default_grid)
        .or_else(|| finest(&|_| true))
        .ok_or_else(|| Fault::new("the level has no grid"))?;
    let tiles = |pixels: u64| pixels.div_ceil(grid.into());
    let mut level = Level::new(tiles(stored.px_wid), tiles(stored.px_hei))?;
    level.warnings.extend(warning);
    level.check_layers(
        choice,
        &layers.iter().map(|layer| layer.name.as_str()).collect::<Vec<_>>(),
    )?;
    let mut allowance = Allowance::default();
    for layer in &layers {
        let solid = choice.is_solid(&layer.name);
        let within = |fault: Fault| fault.within(&format!("layer {}", quoted(&layer.name)));
        if solid && layer.kind != "Entities" {
            let patch = layer.patch(grid.into(), &mut allowance).map_err(within)?;
            level.lay(&patch, &layer.name).map_err(within)?;
        }
        layer.add_entities(&mut level, grid.into(), solid).map_err(within)?;
    }
    Ok(level)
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
        return Err(Fault::missing("level", "level", name.unwrap_or_default(), &names));
    };
    let warning = (meant.len() > 1).then(|| {
        let choices = listed(meant.iter().map(|&index| names[index]), "or");
        Fault::new(format!("there are {} levels, and the first is used", meant.len()))
            .help(format!("set `level` to {choices}"))
    });
    Ok((levels.swap_remove(first).1, warning))
}

impl Layer {
    fn patch(&self, grid: f64, allowance: &mut Allowance) -> Result<Patch> {
        let count = allowance.take(cell_count(self.columns, self.rows)?)?;
        let (columns, own_grid) = (self.columns as usize, f64::from(self.grid.get()));
        let mut solid = vec![false; count];
        if self.kind == "IntGrid" {
            // Its automatic tiles are only how its values look, shadows and trim included.
            if self.int_grid_csv.len() != count {
                let found = self.int_grid_csv.len();
                return Err(Fault::new(format!(
                    "`intGridCsv` has {found} values for {count} cells"
                )));
            }
            solid = self.int_grid_csv.iter().map(|value| value.0).collect();
        } else {
            for tile in self.grid_tiles.iter().chain(&self.auto_layer_tiles) {
                // A rule may nudge a tile by a few pixels, so its middle tells its cell.
                let [column, row] = tile.px.map(|pixel| f64::from(pixel) / own_grid + 0.5);
                if (0.0..columns as f64).contains(&column) && (0.0..self.rows as f64).contains(&row)
                {
                    solid[row as usize * columns + column as usize] = true;
                }
            }
        }
        let corner = [self.offset_x / grid, self.offset_y / grid];
        Ok(Patch { corner, cell: own_grid / grid, columns, solid })
    }

    fn add_entities(&self, level: &mut Level, grid: f64, solid: bool) -> Result<()> {
        for entity in &self.entity_instances {
            let at = |share: f64| {
                let x = self.offset_x + entity.px[0] + (share - entity.pivot[0]) * entity.width;
                let y = self.offset_y + entity.px[1] + (share - entity.pivot[1]) * entity.height;
                [x / grid, y / grid]
            };
            if solid {
                level.add_wall(&entity.name, &self.name, Outline::Box(at(0.0), at(1.0)))?;
            } else if level.places.len() == MAX_PARTS {
                let limit = grouped(MAX_PARTS);
                return Err(Fault::new(format!(
                    "entities make more places than the limit of {limit}"
                )));
            } else {
                level.add_place(&entity.name, at(0.5));
            }
        }
        Ok(())
    }
}
