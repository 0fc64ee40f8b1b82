//! The keys `world`, `places` and `regions`.

use std::collections::BTreeSet;

use stakeout_ai::geometry::{Bounds, Channel, Shape, Tiles, Wall, WallId, Walls};
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, MAX_COORDINATE, MapEntry, Node, Reader, grouped};
use stakeout_ai::{Name, Vec3};

use super::floor::Floor;
use super::map::{self, LEGEND, MAP_FILE, Map};
use super::{SCENARIO, Sources};
use crate::scenario::level::{Level, MAX_WALLS, Outline, Point, SOLID};
use crate::scenario::{Navigation, Scenario, Search, Terrain, Thing, World};

keys! {
    pub(super) WORLD("world", "the world") {
        size: [f32; 2] = row(NUMBER).by(|r, node| r.pair(node, "`[width, depth]`", Reader::positive)),
            "`[width, depth]` in metres. Without it or a map, the floor is 10 m larger on each side than what stands on it.";
        origin: Vec3 = POINT, or Vec3::ZERO, "The floor's north-west corner ({}).";
        map = list(TEXT), "Rows of characters, northmost first: `#` wall, `.` floor, `1` to `9` a cost, a letter a place.";
        legend = named(LEGEND), "What more characters of the map stand for.";
        map_file = TEXT.or(MAP_FILE), "A Moving AI `.map`, a Tiled `.tmx` or `.tmj`, or an LDtk `.ldtk`.";
        tile: f32 = POSITIVE, or 1.0, "Metres to a map's tile ({}).";
        walls = named(WALL), "Named walls.";
        terrain = named(TERRAIN), "Named ground with a cost.";
        navigation: Fields = NAVIGATION, "How routes are planned.";
    }
    NAVIGATION("navigation", "`navigation`") {
        kind: Search = keywords(&[("grid", Search::Grid), ("corners", Search::Corners)]), or usual().kind,
            "Search a grid of cells, or the corners of walls ({}).";
        cell: f32 = POSITIVE, "Metres to a grid cell (`tile`).";
        neighbours: u8 = WHOLE.by(neighbours), or 8, "8, or 4 for no diagonal steps ({}).";
        smooth: bool = FLAG, or usual().smooth, "Whether needless corners are taken out of a route ({}).";
        clearance: f32 = LENGTH, or usual().clearance,
            "Metres that a route keeps from walls, unless the body's radius is more ({}).";
    }
    pub(super) REGION("shape", "a region") {
        min: Vec3 = POINT, "One corner of a box.";
        max: Vec3 = POINT, "The opposite corner.";
        polygon = POINTS, "Three points or more, convex or not.";
    }
    pub(super) WALL_SETTINGS {
        height: f32 = LENGTH, "Metres (unlimited).";
        blocks: Vec<Channel> = each(keywords(CHANNELS)), or Wall::of_shapes([]).blocks, "What it stops ({}).";
        tags: Vec<Name> = each(NAME), "Labels by which a sense may `ignore` it.";
        open: bool = FLAG, or Wall::of_shapes([]).open, "Whether it starts open, and so blocks nothing ({}).";
        unmapped: bool = FLAG, or Wall::of_shapes([]).unmapped, "Whether route planning is kept from knowing of it ({}).";
    }
    WALL("wall", "a wall") { ..REGION; ..WALL_SETTINGS; }
    TERRAIN("terrain", "terrain") {
        ..REGION;
        cost: u8 = WHOLE.by(cost), "What crossing a cell whose centre it holds costs, from 1 to 255.";
    }
}

const CHANNELS: &[(&str, Channel)] =
    &[("sight", Channel::Sight), ("sound", Channel::Sound), ("movement", Channel::Movement)];

impl Shown for Search {}

fn usual() -> Navigation {
    World::default().navigation
}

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
    let node = file.get(SCENARIO.world).unwrap_or(&nothing);
    let fields = WORLD.fields(reader, node)?;
    let origin = WORLD.origin.read(reader, &fields).with_y(0.0);
    let tile = WORLD.tile.read(reader, &fields);
    let routes =
        WORLD.navigation.read(reader, &fields).or_else(|| NAVIGATION.fields(reader, &nothing))?;
    scenario.world.navigation = Navigation {
        kind: NAVIGATION.kind.read(reader, &routes),
        cell: NAVIGATION.cell.read(reader, &routes).unwrap_or(tile),
        diagonals: NAVIGATION.neighbours.read(reader, &routes) == 8,
        smooth: NAVIGATION.smooth.read(reader, &routes),
        clearance: NAVIGATION.clearance.read(reader, &routes),
    };
    let size = WORLD.size.read(reader, &fields);
    let mut fixed = size.map(|[width, depth]| Bounds::new(origin, origin + Vec3::xz(width, depth)));
    let (mut walls, mut tiles) = (Vec::new(), None);
    let has_map = fields.has(WORLD.map) || fields.has(WORLD.map_file);
    if has_map {
        let map = map::read(reader, sources, &fields);
        let (scale, own) = (Scale { origin, tile }, own_names(reader, file, &fields));
        tiles = map.as_ref().and_then(|map| lay(reader, map, scale, &own, &mut walls, scenario));
        let level = map.map(|map| map.level).filter(|_| tiles.is_some());
        let of_map = level.as_ref().map(|level| scale.floor(level));
        if let Some(level) = level.filter(|_| !routes.has(NAVIGATION.cell)) {
            let settings = &mut scenario.world.navigation;
            settings.cell = tile / level.route_cells(f64::from(settings.clearance / tile)) as f32;
        }
        if let Some(size) = fields.get(WORLD.size).filter(|_| fixed != of_map && of_map.is_some()) {
            reader.warn(size, "the map sets the size, so this one is not used");
        }
        fixed = of_map;
    } else {
        map::check_legend_alone(reader, &fields);
        let is_unused = !fields.has(WORLD.size) && !reader.is_partial();
        if let Some(origin) = fields.key(WORLD.origin).filter(|_| is_unused) {
            reader.warn(origin, "`origin` is not used without a `size` or a map");
        }
    }
    let is_whole = tiles.is_some() == has_map;
    let mut rest = |reader: &mut Reader<'_>| {
        places(reader, file, scenario);
        if let Some(node) = fields.get(WORLD.terrain) {
            terrain(reader, node, scenario);
        }
        fields.read(reader, WORLD.walls, |reader, node| {
            own_walls(reader, node, &mut walls, scenario)
        });
    };
    if is_whole {
        rest(reader)
    } else {
        reader.partly(rest)
    }
    scenario.world.walls = reader.check(node, Walls::with_tiles(walls, tiles))?;
    if let (Some(floor), Some(size), false) = (fixed, fields.get(WORLD.size), has_map) {
        within_reach(reader, size, floor);
    }
    let node = fields
        .get(WORLD.navigation)
        .or(fields.get(WORLD.size))
        .or(file.key(SCENARIO.world))
        .or(file.key(SCENARIO.actors));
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

fn neighbours(reader: &mut Reader<'_>, node: &Node) -> Option<u8> {
    match node.to_number() {
        Some(count @ (4.0 | 8.0)) => Some(count as u8),
        _ => reader.expected(node, "4 or 8"),
    }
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
    let maps = [
        file.get(SCENARIO.actors),
        file.get(SCENARIO.places),
        file.get(SCENARIO.regions),
        world.get(WORLD.walls),
    ];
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

fn entries(reader: &mut Reader<'_>, node: Option<&Node>) -> Vec<(Name, MapEntry)> {
    node.map_or(Vec::new(), |node| reader.named(node))
}

fn places(reader: &mut Reader<'_>, file: &Fields, scenario: &mut Scenario) {
    let places = entries(reader, file.get(SCENARIO.places));
    // Those given by numbers come first, so that another may name one wherever it stands.
    let (by_name, by_numbers): (Vec<_>, Vec<_>) =
        places.iter().partition(|(_, entry)| !entry.value.is_list());
    for (name, entry) in by_numbers.into_iter().chain(by_name) {
        let point = reader.point(&entry.value).unwrap_or(Vec3::ZERO);
        add_place(reader, &entry.key, *name, point, scenario);
    }
    for (name, entry) in entries(reader, file.get(SCENARIO.regions)) {
        let shape = region(reader, &entry.value).unwrap_or_else(stand_in_shape);
        if scenario.names.give(reader, &entry.key, name, Thing::Region(scenario.regions.len())) {
            scenario.regions.push((name, shape));
        }
    }
}

pub(super) fn region(reader: &mut Reader<'_>, node: &Node) -> Option<Shape> {
    let fields = REGION.fields(reader, node)?;
    shape(reader, &fields)
}

fn shape(reader: &mut Reader<'_>, fields: &Fields) -> Option<Shape> {
    if let Some(node) = fields.get(REGION.polygon) {
        fields.refuse(reader, &[REGION.min, REGION.max], "can't stand beside `polygon`");
        let points = reader.points(node)?;
        return reader.check(node, Shape::polygon(points));
    }
    if !fields.has(REGION.min) && !fields.has(REGION.max) {
        return fields.missing(reader, "`min` and `max`, or `polygon`");
    }
    let [min, max] = [REGION.min, REGION.max].map(|key| key.require(reader, fields));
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

pub(crate) fn cost(reader: &mut Reader<'_>, node: &Node) -> Option<u8> {
    reader.whole(node, 1..=255)
}

fn terrain(reader: &mut Reader<'_>, node: &Node, scenario: &mut Scenario) {
    for (name, entry) in reader.named(node) {
        let fields = TERRAIN.fields(reader, &entry.value);
        let cost = fields.as_ref().and_then(|it| TERRAIN.cost.require(reader, it)).unwrap_or(1);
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
    let count = walls.len() + node.entries().map_or(0, <[MapEntry]>::len);
    if count > MAX_WALLS {
        return reader.fail(
            node,
            format!("there are {} walls; the limit is {}", grouped(count), grouped(MAX_WALLS)),
        );
    }

    for (name, entry) in reader.named(node) {
        let mut wall = Wall::of_shapes([]);
        if let Some(fields) = WALL.fields(reader, &entry.value) {
            wall.shapes.extend(shape(reader, &fields));
            wall_settings(reader, &fields, &mut wall);
        }
        add_wall(reader, Some(&entry.key), name, wall, walls, scenario);
    }
    Some(())
}

pub(super) fn wall_settings(reader: &mut Reader<'_>, fields: &Fields, wall: &mut Wall) {
    WALL_SETTINGS.height.set(reader, fields, &mut wall.height);
    WALL_SETTINGS.blocks.set(reader, fields, &mut wall.blocks);
    WALL_SETTINGS.tags.set(reader, fields, &mut wall.tags);
    WALL_SETTINGS.open.set(reader, fields, &mut wall.open);
    WALL_SETTINGS.unmapped.set(reader, fields, &mut wall.unmapped);
}
