//! Tiled maps. Both of its formats are read to the types here, which follow its JSON.

mod cells;
mod files;
mod json;
mod object;
mod reading;
mod tileset;
mod xml;

use std::rc::Rc;

use stakeout_ai::yaml::quoted;

use self::cells::Chunk;
use self::files::Files;
use self::object::Object;
use self::reading::Reading;
use self::tileset::Tileset;
use super::builder::Builder;
use super::solid::{Rules, Selection};
use super::{Beside, Choice, Fault, Level, Point, Result};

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
    rules: Rules,
}

/// What a map, a tileset or a template file holds.
#[derive(Default)]
struct Document {
    map: Map,
    /// A template's.
    object: Option<Object>,
}

/// Each format is told by its first character, so either may have any file name.
fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

fn parse(text: &str) -> Result<Document> {
    if is_xml(text) { xml::parse(text) } else { json::parse(text) }
}

pub(super) fn read(text: &str, choice: &Choice, beside: Beside) -> Result<Level> {
    let mut map = parse(text)?.map;
    map.check()?;
    let mut tilesets: Vec<_> = map.tilesets.drain(..).map(Rc::new).collect();
    tilesets.sort_by_key(|tileset| tileset.first_gid);
    let mut layers = Vec::new();
    place(&map.layers, None, choice, &mut layers);
    let (corner, size) = map.extent(&layers);
    let level = Builder::new(Level::of_cells(size, map.tile)?);
    let mut names: Vec<_> = layers.iter().map(|placed| placed.layer.name.as_str()).collect();
    let paths = layers.iter().map(|placed| placed.path.as_str());
    names.extend(paths.filter(|path| path.contains('/') && !choice.rules(&[path]).is_empty()));
    let mut reading = Reading {
        files: Files::new(beside),
        tilesets: &tilesets,
        cell: map.tile,
        corner: [0, 1].map(|axis| corner[axis] * map.tile[axis]),
        selection: Selection::new(choice, &names)?,
        level,
    };
    for placed in &layers {
        reading.add_layer(placed).map_err(|fault| fault.in_layer(&placed.path))?;
    }
    reading.finish()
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
            Placed { layer, path: layer.name.clone(), offset: layer.offset, rules: Rules::new() };
        if let Some(group) = group.map(|index| &all[index]) {
            // Only the end of a long path is kept, or each layer would copy it.
            let from = group.path.ceil_char_boundary(group.path.len().saturating_sub(256));
            placed.path = format!("{}/{}", &group.path[from..], layer.name);
            placed.offset = [0, 1].map(|axis| layer.offset[axis] + group.offset[axis]);
            placed.rules.clone_from(&group.rules);
        }
        placed.rules.extend(choice.rules(&[&layer.name, &placed.path]));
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
