//! The keys `map`, `map_file` and `legend`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::Name;
use stakeout_ai::geometry::Wall;
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, NodeKind, Place, Reader, quoted};

use super::Sources;
use super::world::{WALL_SETTINGS, WORLD, cost, wall_settings};
use crate::scenario::level::{Choice, Fault, LayerFilter, Legend, Level, SOLID, Solid, Tile, draw};

keys! {
    pub(super) LEGEND("legend", "an entry of the legend") {
        cost: u8 = WHOLE.by(cost), or 1, "What crossing the tile costs, from 1 to 255 ({}).";
        wall: Name = NAME, "Makes these tiles one wall of this name. `true` makes them plain wall tiles.";
        place: Name = NAME, "Names a place at the tile's centre.";
        ..WALL_SETTINGS;
    }
    pub(super) MAP_FILE("map_file", "`map_file`") {
        path = TEXT, "The level file, from the folder of this file.";
        level: String = TEXT, "Which of an LDtk project's levels to use (the first).";
        solid = list(TEXT.or(SOLID_PART)), "The layers, or parts of layers, that are walls. `[]` means no walls.";
    }
    SOLID_PART("solid_part", "an item of `solid`") {
        layer: String = TEXT, "The name of a layer or of a group.";
        ..SELECTORS;
    }
}

type Select = fn(String) -> LayerFilter;

#[rustfmt::skip]
const SELECTORS: &[(Declaration, Select)] = &[
    (key!(values = list(TEXT), "Its IntGrid values that are walls, by name, number or group; or `all`."),
        |name| if name.eq_ignore_ascii_case("all") { LayerFilter::All } else { LayerFilter::Value(name) }),
    (key!(property = list(TEXT), "Its tiles, objects or entities are walls if they have this property and it is not false."), LayerFilter::Property),
    (key!(class = list(TEXT), "Its tiles, objects or entities are walls if they have this class or tag."), LayerFilter::Class),
];

/// A level, and what the scenario says about it.
pub(super) struct Map {
    pub(super) level: Arc<Level>,
    /// What to point at for whatever comes from the level.
    pub(super) node: Node,
    /// The settings of the walls that the legend names, each with no shape yet.
    pub(super) walls: BTreeMap<String, Wall>,
}

/// The map of a world or a floor that has `map` or `map_file`. `keyed` is what holds its `legend`.
pub(super) fn read(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    world: &Fields,
    keyed: &Fields,
) -> Option<Map> {
    let mut walls = BTreeMap::new();
    let errors = reader.errors();
    let legend = keyed.read(reader, WORLD.legend, |reader, node| legend(reader, node, &mut walls));
    let keys = [WORLD.map, WORLD.map_file];
    let (key, node) = world.word(reader, &keys).filter(|_| reader.errors() == errors)?;
    let level = match world.has(WORLD.map) {
        true => drawn(reader, node, &legend.unwrap_or_default()).map(Arc::new),
        false => file(reader, sources, node, legend.unwrap_or_default()),
    };
    Some(Map { level: level?, node: world.key(key)?.clone(), walls })
}

/// A legend may come from a part that scenarios with no map include too.
pub(super) fn check_legend_alone(reader: &mut Reader<'_>, world: &Fields) {
    world.read(reader, WORLD.legend, |reader, node| legend(reader, node, &mut BTreeMap::new()));
}

fn legend(
    reader: &mut Reader<'_>,
    node: &Node,
    walls: &mut BTreeMap<String, Wall>,
) -> Option<Legend> {
    let mut legend = Legend::new();
    for entry in reader.entries(node)? {
        let Some(fields) = LEGEND.fields(reader, &entry.value) else { continue };
        let [wall, place] =
            [LEGEND.wall, LEGEND.place].map(|key| Some(key.read(reader, &fields)?.to_string()));
        let is_plain_wall = wall.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("true"));
        let cost = if is_plain_wall { SOLID } else { LEGEND.cost.read(reader, &fields) };
        let wall = wall.filter(|_| !is_plain_wall);
        match &wall {
            Some(name) => {
                let wall = walls.entry(name.clone()).or_insert_with(|| Wall::of_shapes([]));
                wall_settings(reader, &fields, wall);
            }
            None => {
                fields.refuse(reader, &WALL_SETTINGS.keys(), "needs the name of a `wall` beside it")
            }
        }
        match entry.name().parse::<char>() {
            Ok(character) => _ = legend.insert(character, Tile { cost, wall, place }),
            Err(_) => _ = reader.expected::<()>(&entry.key, "one character"),
        }
    }
    Some(legend)
}

fn drawn(reader: &mut Reader<'_>, node: &Node, legend: &Legend) -> Option<Level> {
    const HELP: &str = "write `map: |`, with the rows indented below it";
    let items = reader.list(node);
    let mut rows: Vec<&str> = match node.kind() {
        NodeKind::Scalar(text) => text.lines().collect(),
        NodeKind::List(_) if items.iter().all(|item| item.text().is_some()) => {
            items.iter().filter_map(Node::text).collect()
        }
        _ => return reader.expected(node, "rows of characters"),
    };
    if let Some(blank) = items.iter().find(|item| item.is_null() && item.place().text().is_empty())
    {
        reader.error(blank, "this row is empty").fix("quote a row that starts with `#`".to_owned());
        return None;
    }
    // Editors add and strip spaces at the ends of lines unseen, so those can't set the width.
    if !legend.contains_key(&' ') {
        rows.iter_mut().for_each(|row| *row = row.trim_end_matches([' ', '\t']));
    }
    rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    if rows.is_empty() || (!node.is_list() && is_folded(node)) {
        let cause =
            if rows.is_empty() { "the map has no rows" } else { "YAML joins these rows into one" };
        reader.error(node, cause).fix(HELP.to_owned());
        return None;
    }
    let fault = match draw(&rows, legend) {
        Ok(level) => return Some(level),
        Err(fault) => fault,
    };
    let at = fault
        .at
        .and_then(|[row, column]| character_place(node, &items, &rows, row - 1, column - 1));
    reader.error(at.unwrap_or_else(|| node.place().clone()), fault.message).fix(fault.help);
    None
}

/// Whether rows were written on more lines than YAML kept apart.
fn is_folded(node: &Node) -> bool {
    let filled = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let written = node.place().text();
    let header = usize::from(written.starts_with(['|', '>']));
    // A quote may stand on a line of its own.
    let rows = written.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(written);
    !written.starts_with('"') && filled(rows) > header + filled(node.text().unwrap_or_default())
}

fn character_place(
    node: &Node,
    items: &[Node],
    rows: &[&str],
    row: usize,
    column: usize,
) -> Option<Place> {
    let (at, character) = rows.get(row)?.char_indices().nth(column)?;
    let (holder, start) = match node.text() {
        Some(text) => (node, text.split_inclusive('\n').take(row).map(str::len).sum()),
        None => (items.get(row)?, 0),
    };
    Some(holder.place_of(start + at..start + at + character.len_utf8()))
}

/// An item of `solid`.
fn solid(reader: &mut Reader<'_>, node: &Node) -> Option<Vec<Solid>> {
    if !node.is_map() {
        return Some(vec![Solid { layer: reader.text(node)?, part: LayerFilter::Unsaid }]);
    }
    let fields = SOLID_PART.fields(reader, node)?;
    let layer = SOLID_PART.layer.require(reader, &fields);
    if !SELECTORS.iter().any(|key| fields.has(key)) {
        return Some(vec![Solid { layer: layer?, part: LayerFilter::Unsaid }]);
    }
    let ((key, select), names) = fields.word(reader, SELECTORS)?;
    let parts = reader.each(names, |reader, node| reader.text(node).map(select))?;
    if parts.is_empty() {
        return reader.fail(fields.key(key)?, format!("`{}` names nothing", key.name));
    }
    parts.into_iter().map(|part| Some(Solid { layer: layer.clone()?, part })).collect()
}

fn file(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    node: &Node,
    legend: Legend,
) -> Option<Arc<Level>> {
    let mut choice = Choice { legend, ..Choice::default() };
    let errors = reader.errors();
    let mut path_node = node.clone();
    if node.is_map() {
        let fields = MAP_FILE.fields(reader, node)?;
        choice.level = MAP_FILE.level.read(reader, &fields);
        // `solid:` with nothing after it is a line left unfinished, where `[]` means no walls.
        let items = fields.get(MAP_FILE.solid).filter(|node| !node.is_null());
        choice.solid = items.and_then(|node| reader.each(node, solid)).map(|all| all.concat());
        path_node = MAP_FILE.path.require(reader, &fields)?;
    }
    let path = reader.path(&path_node).filter(|_| reader.errors() == errors)?;
    let level = sources.level(&path, &choice);
    let level = level.map_err(|error| reader.unreadable::<()>(&path_node, &path, &error)).ok()?;
    let told = |fault: &Fault| (node.get(fault.key).unwrap_or(&path_node), told(&path, fault));
    for fault in level.iter().flat_map(|level| &level.warnings) {
        let (at, message) = told(fault);
        reader.warn(at, message).fix(fault.help.clone());
    }
    level
        .map_err(|fault| {
            let (at, message) = told(&fault);
            reader.error(at, message).fix(fault.help);
        })
        .ok()
}

/// What is wrong with a level file, and where in it.
pub(super) fn told(path: &Path, fault: &Fault) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let line = fault.at.map_or(String::new(), |[line, column]| format!(":{line}:{column}"));
    format!("in {}: {}", quoted(&format!("{name}{line}")), fault.message)
}
