//! Tiled maps. Both of its formats are read to the types here, which follow its JSON.

mod cells;
mod json;
mod object;
mod xml;

use stakeout_ai::yaml::quoted;

use self::cells::Chunk;
use self::object::{Object, Objects, Tileset};
use super::{Allowance, Beside, Choice, Fault, Level, Patch, Point, Result, cell_count};

#[derive(Default)]
struct Map {
    orientation: Option<String>,
    /// In tiles.
    size: [u64; 2],
    /// In pixels.
    tile: Point,
    infinite: bool,
    tilesets: Vec<Tileset>,
    layers: Vec<Layer>,
}

/// A layer of any kind: only a group has layers, and so on.
#[derive(Default)]
struct Layer {
    name: String,
    /// In pixels.
    offset: Point,
    layers: Vec<Layer>,
    /// A map of fixed size has one to a layer.
    chunks: Vec<Chunk>,
    objects: Vec<Object>,
}

/// A layer with what its groups add to it.
struct Placed<'a> {
    layer: &'a Layer,
    /// Its groups' names and its own, joined by `/`.
    path: String,
    offset: Point,
    solid: bool,
}

/// What a map, a tileset or a template file holds.
#[derive(Default)]
struct Document {
    map: Map,
    /// A template's.
    object: Option<Object>,
}

/// Each format is told by its first character, so either may have any file name.
fn parse(text: &str) -> Result<Document> {
    if text.trim_start().starts_with('<') { xml::parse(text) } else { json::parse(text) }
}

pub(super) fn read(text: &str, choice: &Choice, beside: Beside) -> Result<Level> {
    let map = parse(text)?.map;
    map.check()?;
    let mut layers = Vec::new();
    place(&map.layers, None, choice, &mut layers);
    let (corner, [columns, rows]) = map.extent(&layers);
    let mut level = Level::new(columns, rows)?;
    let mut names: Vec<_> = layers.iter().map(|placed| placed.layer.name.as_str()).collect();
    let is_chosen = |path: &&str| choice.is_solid(path);
    names.extend(
        layers
            .iter()
            .map(|placed| placed.path.as_str())
            .filter(|p| p.contains('/'))
            .filter(is_chosen),
    );
    level.check_layers(choice, &names)?;
    let (mut objects, mut allowance) = (Objects::new(&map.tilesets, beside), Allowance::default());
    for Placed { layer, path, offset, solid } in &layers {
        let within = |fault: Fault| fault.within(&format!("layer {}", quoted(path)));
        let to_tiles =
            |pixel: Point| [0, 1].map(|i| (pixel[i] + offset[i]) / map.tile[i] - corner[i]);
        for chunk in layer.chunks.iter().filter(|_| *solid) {
            let count = cell_count(chunk.size[0], chunk.size[1]).and_then(|n| allowance.take(n));
            let solid = count.and_then(|count| chunk.cells(count)).map_err(within)?;
            let corner = to_tiles([0, 1].map(|i| f64::from(chunk.corner[i]) * map.tile[i]));
            let patch = Patch { corner, cell: 1.0, columns: chunk.size[0] as usize, solid };
            level.lay(&patch, &layer.name).map_err(within)?;
        }
        for object in &layer.objects {
            let layer = solid.then_some(layer.name.as_str());
            objects.add(object, layer, &to_tiles, &mut level).map_err(within)?;
        }
    }
    Ok(level)
}

/// Lists the layers in file order, each group before what it holds.
fn place<'a>(
    layers: &'a [Layer],
    group: Option<usize>,
    choice: &Choice,
    all: &mut Vec<Placed<'a>>,
) {
    for layer in layers {
        let mut placed =
            Placed { layer, path: layer.name.clone(), offset: layer.offset, solid: false };
        if let Some(group) = group.map(|index| &all[index]) {
            // Only the end of a long path is kept, or each layer would copy it.
            let from = group.path.ceil_char_boundary(group.path.len().saturating_sub(256));
            placed.path = format!("{}/{}", &group.path[from..], layer.name);
            placed.offset = [0, 1].map(|axis| layer.offset[axis] + group.offset[axis]);
            placed.solid = group.solid;
        }
        placed.solid |= choice.is_solid(&layer.name) || choice.is_solid(&placed.path);
        all.push(placed);
        place(&layer.layers, Some(all.len() - 1), choice, all);
    }
}

impl Map {
    fn check(&self) -> Result<()> {
        if let Some(other) = self.orientation.as_deref().filter(|&kind| kind != "orthogonal") {
            let kind = if other == "staggered" { "isometric (staggered)" } else { other };
            return Err(Fault::new(format!("the map is {}", quoted(kind)))
                .help("only orthogonal maps can be read"));
        }
        if !self.tile.iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(Fault::new(
                "this is no Tiled map: it gives no `tilewidth` and `tileheight`",
            ));
        }
        Ok(())
    }

    /// The top-left tile, and the size. An infinite map is as large as the chunks that it has.
    fn extent(&self, layers: &[Placed<'_>]) -> (Point, [u64; 2]) {
        let chunks = || layers.iter().flat_map(|placed| &placed.layer.chunks);
        let span = |axis: usize| {
            let start = |chunk: &Chunk| i128::from(chunk.corner[axis]);
            let first = chunks().map(start).min()?;
            let end = chunks().map(|chunk| start(chunk) + i128::from(chunk.size[axis])).max()?;
            Some((first as f64, u64::try_from(end - first).unwrap_or(u64::MAX)))
        };
        match (self.infinite, span(0), span(1)) {
            (true, Some((left, columns)), Some((top, rows))) => ([left, top], [columns, rows]),
            _ => ([0.0; 2], self.size),
        }
    }
}
