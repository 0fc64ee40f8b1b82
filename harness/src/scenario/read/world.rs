//! The keys `world`, `places` and `regions`.

use std::collections::BTreeSet;

use stakeout_ai::geometry::{Bounds, Channel, Shape, Tiles, Wall, WallId, Walls};
use stakeout_ai::yaml::{Entry, Fields, MAX_COORDINATE, Node, Reader, grouped};
use stakeout_ai::{Name, Vec3};

use super::Sources;
use super::floor::Floor;
use super::map::{self, Map};
use crate::scenario::level::{Level, MAX_WALLS, Outline, Point, SOLID};
use crate::scenario::{Navigation, Scenario, Search, Terrain, Thing};

const KEYS: &[&str] =
    &["size", "origin", "map", "legend", "map_file", "tile", "walls", "terrain", "navigation"];
const SHAPE: &[&str] = &["min", "max", "polygon"];
pub(super) const WALL_SETTINGS: &[&str] = &["height", "blocks", "tags", "open", "unmapped"];

/// Half the thickness of a wall that a level draws as a line, in metres.
const HALF_LINE: f32 = 0.005;

/// Reads all but the size of a floor that has none. `None` means that its map is unreadable.
pub(super) fn read(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    file: &Fields,
    scenario: &mut Scenario,
) -> Option<Floor> {
    let nothing = Node::map(file, []);
    let node = file.get("world").unwrap_or(&nothing);
    let fields = reader.fields(node, "the world", KEYS)?;
    let origin = fields.read(reader, "origin", Reader::point).unwrap_or(Vec3::ZERO).with_y(0.0);
    let tile = fields.read(reader, "tile", Reader::positive).unwrap_or(1.0);
    scenario.world.navigation.cell = tile;
    fields
        .read(reader, "navigation", |r, node| navigation(r, node, &mut scenario.world.navigation));
    let size =
        fields.read(reader, "size", |r, node| r.pair(node, "`[width, depth]`", Reader::positive));
    let mut fixed = size.map(|[width, depth]| Bounds::new(origin, origin + Vec3::xz(width, depth)));
    let (mut walls, mut tiles) = (Vec::new(), None);
    let has_map = fields.has("map") || fields.has("map_file");
    if has_map {
        let map = map::read(reader, sources, &fields);
        let (scale, own) = (Scale { origin, tile }, own_names(reader, file, &fields));
        tiles = map.as_ref().and_then(|map| lay(reader, map, scale, &own, &mut walls, scenario));
        let level = map.map(|map| map.level).filter(|_| tiles.is_some());
        let of_map = level.as_ref().map(|level| scale.floor(level));
        let has_cell = fields.get("navigation").is_some_and(|node| node.get("cell").is_some());
        if let Some(level) = level.filter(|_| !has_cell) {
            let settings = &mut scenario.world.navigation;
            settings.cell = tile / level.route_cells(f64::from(settings.clearance / tile)) as f32;
        }
        if let Some(size) = fields.get("size").filter(|_| fixed != of_map && of_map.is_some()) {
            reader.warn(size, "the map sets the size, so this one is not used");
        }
        fixed = of_map;
    } else {
        map::check_legend_alone(reader, &fields);
        let is_unused = !fields.has("size") && !reader.is_partial();
        if let Some(origin) = fields.key("origin").filter(|_| is_unused) {
            reader.warn(origin, "`origin` is not used without a `size` or a map");
        }
    }
    let is_whole = tiles.is_some() == has_map;
    let mut rest = |reader: &mut Reader<'_>| {
        places(reader, file, scenario);
        if let Some(node) = fields.get("terrain") {
            terrain(reader, node, scenario);
        }
        fields.read(reader, "walls", |reader, node| own_walls(reader, node, &mut walls, scenario));
    };
    if is_whole {
        rest(reader)
    } else {
        reader.partly(rest)
    }
    scenario.world.walls = reader.check(node, Walls::with_tiles(walls, tiles))?;
    if let (Some(floor), Some(size), false) = (fixed, fields.get("size"), has_map) {
        within_reach(reader, size, floor);
    }
    let node = fields
        .get("navigation")
        .or(fields.get("size"))
        .or(file.key("world"))
        .or(file.key("actors"));
    is_whole.then(|| Floor { fixed, node: node.unwrap_or(&nothing).clone() })
}

pub(super) fn within_reach(reader: &mut Reader<'_>, at: &Node, bounds: Bounds) -> Option<()> {
    let coordinates = [bounds.min.x, bounds.min.z, bounds.max.x, bounds.max.z];
    match coordinates
        .into_iter()
        .find(|value| value.is_nan() || f64::from(value.abs()) > MAX_COORDINATE)
    {
        Some(far) => {
            reader.fail(at, format!("this reaches a coordinate of {far}; the limit is ±8,192"))
        }
        None => Some(()),
    }
}

fn navigation(reader: &mut Reader<'_>, node: &Node, settings: &mut Navigation) -> Option<()> {
    let fields = reader.fields(
        node,
        "`navigation`",
        &["kind", "cell", "neighbours", "smooth", "clearance"],
    )?;
    let kinds = [("grid", Search::Grid), ("corners", Search::Corners)];
    let diagonals = fields.read(reader, "neighbours", |reader, node| match node.to_number() {
        Some(count @ (4.0 | 8.0)) => Some(count == 8.0),
        _ => reader.expected(node, "4 or 8"),
    });
    *settings = Navigation {
        kind: fields
            .read(reader, "kind", |r, node| r.keyword(node, &kinds))
            .unwrap_or(settings.kind),
        cell: fields.read(reader, "cell", Reader::positive).unwrap_or(settings.cell),
        diagonals: diagonals.unwrap_or(settings.diagonals),
        smooth: fields.read(reader, "smooth", Reader::flag).unwrap_or(settings.smooth),
        clearance: fields.read(reader, "clearance", Reader::length).unwrap_or(settings.clearance),
    };
    Some(())
}

/// From a level's tiles to metres.
#[derive(Clone, Copy)]
struct Scale {
    origin: Vec3,
    tile: f32,
}

impl Scale {
    fn point(self, [column, row]: Point) -> Vec3 {
        let ([x, _, z], tile) = (self.origin.to_f64(), f64::from(self.tile));
        Vec3::from_f64([x + column * tile, 0.0, z + row * tile])
    }

    fn floor(self, level: &Level) -> Bounds {
        Bounds { min: self.point([0.0; 2]), max: self.point([level.columns as f64, level.depth]) }
    }

    /// Nothing if a corner is not finite.
    fn shapes(self, outline: &Outline) -> Option<Vec<Shape>> {
        let (points, closed) = match outline {
            Outline::Box(a, b) => {
                return Some(vec![Shape::rect(self.point(*a), self.point(*b)).ok()?]);
            }
            Outline::Polygon(points) => (points, true),
            Outline::Line(points) => (points, false),
        };
        let points: Vec<_> = points.iter().map(|point| self.point(*point)).collect();
        if let Some(polygon) = closed.then(|| Shape::polygon(points.iter().copied()).ok()).flatten()
        {
            return Some(vec![polygon]);
        }
        let strip = |ends: &[Vec3]| {
            let along = ends[0].heading_to(ends[1]).unwrap_or(Vec3::EAST) * HALF_LINE;
            let (from, to, side) = (ends[0] - along, ends[1] + along, Vec3::xz(-along.z, along.x));
            Shape::polygon([from - side, to - side, to + side, from + side]).ok()
        };
        points.windows(2).map(strip).collect()
    }
}

/// The names that a file gives to its own actors, places, regions and walls.
fn own_names(reader: &mut Reader<'_>, file: &Fields, world: &Fields) -> BTreeSet<String> {
    let maps = [file.get("actors"), file.get("places"), file.get("regions"), world.get("walls")];
    let maps = maps.into_iter().flatten().filter(|node| node.is_map());
    let entries = maps.flat_map(|node| reader.entries(node).unwrap_or_default());
    entries.map(|entry| entry.name().to_owned()).collect()
}

/// Adds a map's places, walls and costs, and gives its tiles.
fn lay(
    reader: &mut Reader<'_>,
    map: &Map,
    scale: Scale,
    own_names: &BTreeSet<String>,
    walls: &mut Vec<Wall>,
    scenario: &mut Scenario,
) -> Option<Tiles> {
    let (level, at) = (&map.level, &map.node);
    within_reach(reader, at, scale.floor(level))?;
    let mut names = level.names(|name| own_names.contains(name)).into_iter();
    for ((_, point), name) in level.places.iter().zip(names.by_ref()) {
        let Some(name) = name else { continue };
        let point = scale.point(*point);
        within_reach(reader, at, Bounds { min: point, max: point })?;
        add_place(reader, at, Name::new(&name), point, scenario);
    }
    for ((wall, name), number) in level.walls.iter().zip(names).zip(1..) {
        let shapes: Option<Vec<_>> =
            wall.outlines.iter().map(|outline| scale.shapes(outline)).collect();
        let shapes = shapes
            .or_else(|| reader.fail(at, "a wall's coordinate is past the limit of ±8,192"))?
            .concat();
        shapes.iter().try_for_each(|shape| within_reach(reader, at, shape.bounds()))?;
        let mut built = wall
            .name
            .as_ref()
            .and_then(|name| map.walls.get(&name.text))
            .cloned()
            .unwrap_or(Wall::of_shapes([]));
        built.shapes = shapes;
        let named_at = name.as_ref().map(|_| at);
        let name = name.unwrap_or_else(|| format!("{}#{number}", wall.layer));
        add_wall(reader, named_at, Name::new(&name), built, walls, scenario);
    }
    if level.costs.iter().any(|&cost| cost > 1) {
        scenario.world.tile_costs = Some(level.costs.iter().map(|&cost| cost.max(1)).collect());
    }
    let is_solid = |column, row| level.costs[row * level.columns + column] == SOLID;
    reader.check(at, Tiles::new(scale.origin, scale.tile, [level.columns, level.rows], is_solid))
}

fn add_place(reader: &mut Reader<'_>, at: &Node, name: Name, point: Vec3, scenario: &mut Scenario) {
    if scenario.names.give(reader, at, name, Thing::Place(scenario.places.len())) {
        scenario.places.push((name, point));
        reader.add_place(name, point);
    }
}

/// `named_at` is where its name was given, if it is one that a file can use.
fn add_wall(
    reader: &mut Reader<'_>,
    named_at: Option<&Node>,
    name: Name,
    wall: Wall,
    walls: &mut Vec<Wall>,
    scenario: &mut Scenario,
) {
    let thing = Thing::Wall(WallId::new(walls.len() as u32));
    if named_at.is_none_or(|at| scenario.names.give(reader, at, name, thing)) {
        walls.push(wall);
        scenario.world.wall_names.push(name);
    }
}

fn named(reader: &mut Reader<'_>, node: Option<&Node>) -> Vec<(Name, Entry)> {
    node.map_or(Vec::new(), |node| reader.named(node))
}

fn places(reader: &mut Reader<'_>, file: &Fields, scenario: &mut Scenario) {
    let places = named(reader, file.get("places"));
    // Those given by numbers come first, so that another may name one wherever it stands.
    let (by_name, by_numbers): (Vec<_>, Vec<_>) =
        places.iter().partition(|(_, entry)| !entry.value.is_list());
    for (name, entry) in by_numbers.into_iter().chain(by_name) {
        let point = reader.point(&entry.value).unwrap_or(Vec3::ZERO);
        add_place(reader, &entry.key, *name, point, scenario);
    }
    for (name, entry) in named(reader, file.get("regions")) {
        let shape = region(reader, &entry.value).unwrap_or_else(stand_in_shape);
        if scenario.names.give(reader, &entry.key, name, Thing::Region(scenario.regions.len())) {
            scenario.regions.push((name, shape));
        }
    }
}

pub(super) fn region(reader: &mut Reader<'_>, node: &Node) -> Option<Shape> {
    let fields = reader.fields(node, "a region", SHAPE)?;
    shape(reader, &fields)
}

fn shape(reader: &mut Reader<'_>, fields: &Fields) -> Option<Shape> {
    if let Some(node) = fields.get("polygon") {
        fields.refuse(reader, &["min", "max"], "can't stand beside `polygon`");
        let points = reader.points(node)?;
        return reader.check(node, Shape::polygon(points));
    }
    if !fields.has("min") && !fields.has("max") {
        return fields.missing(reader, "`min` and `max`, or `polygon`");
    }
    let [min, max] = ["min", "max"].map(|key| fields.require(reader, key, Reader::point));
    if min?.y != max?.y {
        let help = "a wall takes its height from `height`".to_owned();
        reader.warn(fields, "a shape is flat, so the heights of its corners are ignored").fix(help);
    }
    reader.check(fields, Shape::rect(min?, max?))
}

/// Keeps the name of a thing whose shape is wrong, so that its uses are not errors too.
fn stand_in_shape() -> Shape {
    Shape::rect(Vec3::ZERO, Vec3::ZERO).expect("zero is finite")
}

pub(super) fn cost(reader: &mut Reader<'_>, node: &Node) -> Option<u8> {
    reader.whole(node, 1..=255)
}

fn terrain(reader: &mut Reader<'_>, node: &Node, scenario: &mut Scenario) {
    let keys = [SHAPE, &["cost"]].concat();
    for (name, entry) in reader.named(node) {
        let fields = reader.fields(&entry.value, "terrain", &keys);
        let cost =
            fields.as_ref().and_then(|fields| fields.require(reader, "cost", cost)).unwrap_or(1);
        let shape = fields.and_then(|fields| shape(reader, &fields)).unwrap_or_else(stand_in_shape);
        scenario.world.terrain.push(Terrain { name, shape, cost });
    }
}

fn own_walls(
    reader: &mut Reader<'_>,
    node: &Node,
    walls: &mut Vec<Wall>,
    scenario: &mut Scenario,
) -> Option<()> {
    let count = walls.len() + node.entries().map_or(0, <[Entry]>::len);
    if count > MAX_WALLS {
        return reader.fail(
            node,
            format!("there are {} walls; the limit is {}", grouped(count), grouped(MAX_WALLS)),
        );
    }
    let keys = [SHAPE, WALL_SETTINGS].concat();
    for (name, entry) in reader.named(node) {
        let mut wall = Wall::of_shapes([]);
        if let Some(fields) = reader.fields(&entry.value, "a wall", &keys) {
            wall.shapes.extend(shape(reader, &fields));
            wall_settings(reader, &fields, &mut wall);
        }
        add_wall(reader, Some(&entry.key), name, wall, walls, scenario);
    }
    Some(())
}

pub(super) fn wall_settings(reader: &mut Reader<'_>, fields: &Fields, wall: &mut Wall) {
    let channels =
        [("sight", Channel::Sight), ("sound", Channel::Sound), ("movement", Channel::Movement)];
    let blocks = |reader: &mut Reader<'_>, node: &Node| {
        reader.each(node, |r, node| r.keyword(node, &channels))
    };
    fields.set(reader, "height", Reader::length, &mut wall.height);
    fields.set(reader, "blocks", blocks, &mut wall.blocks);
    fields.set(reader, "tags", Reader::names, &mut wall.tags);
    fields.set(reader, "open", Reader::flag, &mut wall.open);
    fields.set(reader, "unmapped", Reader::flag, &mut wall.unmapped);
}
