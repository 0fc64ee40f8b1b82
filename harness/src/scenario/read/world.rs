//! The keys `world`, `places` and `regions`.

use std::collections::{BTreeMap, BTreeSet};

use stakeout_ai::geometry::{Bounds, Channel, Faces, STOREY, Shape, Tiles, Wall, WallId, Walls};
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, MAX_COORDINATE, MapEntry, Node, Reader, grouped};
use stakeout_ai::{Name, Vec3};

use super::floor::Floor;
use super::map::{self, LEGEND, MAP_FILE, Map};
use super::meshes::{self, MESH};
use super::passages::{self, GATE, LINK};
use super::storeys::{self, FLOOR, RAMP};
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
        floors = named(FLOOR), "Named floors, each a shape or a map at a height.";
        ramps = named(RAMP), "Named ramps and stairs.";
        mesh = TEXT.or(MESH), "The triangles that the game ships: a `.glb`, `.gltf` or `.obj`.";
        navmesh = TEXT.or(MESH), "The walkable polygons that an engine has baked, in the same formats.";
        links = named(LINK), "Named jumps, ladders and lifts.";
        walls = named(WALL), "Named walls.";
        terrain = named(TERRAIN), "Named ground with a cost.";
        navigation: Fields = NAVIGATION, "How routes are planned.";
    }
    NAVIGATION("navigation", "`navigation`") {
        kind: Search = keywords(&[("grid", Search::Grid), ("corners", Search::Corners), ("mesh", Search::Mesh)]), or usual().kind,
            "Search a grid of cells, the corners of walls or a mesh ({}, or `mesh` with storeys, links or doors).";
        cell: f32 = POSITIVE, "Metres to a cell of a grid (`tile`) or of a bake (0.1, or more on a large level).";
        neighbours: u8 = WHOLE.by(neighbours), or 8, "8, or 4 for no diagonal steps ({}).";
        smooth: bool = FLAG, or usual().smooth, "Whether needless corners are taken out of a route ({}).";
        clearance: f32 = LENGTH, or usual().clearance,
            "Metres that a route keeps from walls, unless the body's radius is more ({}).";
        height: f32 = POSITIVE, or usual().height, "Metres of headroom that a body needs ({}).";
        step: f32 = LENGTH, or usual().step, "On a mesh, the metres that a body can step up or down ({}).";
        slope: f32 = number(|r, node| Some(r.number_in(node, 0.0..=89.0)? as f32)), or usual().slope,
            "On a mesh, the steepest ground that a body can walk on, in degrees ({}).";
    }
    pub(super) SHAPE("outline", "a shape") {
        min: Vec3 = POINT, "One corner of a box.";
        max: Vec3 = POINT, "The opposite corner.";
        polygon = POINTS, "Three points or more, convex or not.";
    }
    pub(super) REGION("shape", "a region") {
        ..SHAPE;
        base: f32 = COORDINATE, "The height at which it starts. With none, it is on every storey.";
        height: f32 = LENGTH, "Metres from there to its top (one storey).";
    }
    pub(super) WALL_SETTINGS {
        base: f32 = COORDINATE, "The height of its underside (the ground).";
        height: f32 = LENGTH, "Metres from its base to its top (unlimited).";
        blocks: Vec<Channel> = each(keywords(CHANNELS)), or Wall::of_shapes([]).blocks, "What it stops ({}).";
        tags: Vec<Name> = each(NAME), "Labels by which a sense may `ignore` it.";
        open: bool = FLAG, or Wall::of_shapes([]).open, "Whether it starts open, and so blocks nothing ({}).";
        unmapped: bool = FLAG, or Wall::of_shapes([]).unmapped, "Whether route planning is kept from knowing of it ({}).";
        opens_for: Vec<Name> = each(NAME), "Makes it a door for actors that `can` do one of these. `[]` is for everyone.";
        ..GATE;
    }
    WALL("wall", "a wall") { ..SHAPE; ..WALL_SETTINGS; }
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

/// The walls so far, and what else is needed to add more.
pub(super) struct Site<'a> {
    pub(super) scenario: &'a mut Scenario,
    pub(super) walls: Vec<Wall>,
    /// The names that the file gives to its own actors, places, regions and walls.
    pub(super) own_names: BTreeSet<String>,
    /// The names of the walls that an action opens or closes.
    pub(super) moved: BTreeSet<String>,
    /// Whether there are floors, ramps or a mesh.
    pub(super) has_storeys: bool,
}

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
    let bake_cell = NAVIGATION.cell.read(reader, &routes);
    scenario.world.navigation = Navigation {
        kind: NAVIGATION.kind.read(reader, &routes),
        cell: bake_cell.unwrap_or(tile),
        diagonals: NAVIGATION.neighbours.read(reader, &routes) == 8,
        smooth: NAVIGATION.smooth.read(reader, &routes),
        clearance: NAVIGATION.clearance.read(reader, &routes),
        bake_cell,
        height: NAVIGATION.height.read(reader, &routes),
        step: NAVIGATION.step.read(reader, &routes),
        slope: NAVIGATION.slope.read(reader, &routes),
    };
    let size = WORLD.size.read(reader, &fields);
    let mut fixed = size.map(|[width, depth]| Bounds::new(origin, origin + Vec3::xz(width, depth)));
    let has_storeys =
        [WORLD.floors, WORLD.ramps, WORLD.mesh, WORLD.navmesh].iter().any(|&it| fields.has(it));
    let (own_names, moved) = (own_names(reader, file, &fields), passages::moved(reader, file));
    let (site, mut tiles) =
        (&mut Site { scenario, walls: Vec::new(), own_names, moved, has_storeys }, None);
    let (has_map, scale) =
        (fields.has(WORLD.map) || fields.has(WORLD.map_file), Scale { origin, tile });
    if has_map {
        let map = map::read(reader, sources, &fields, &fields);
        tiles = map.as_ref().and_then(|map| lay(reader, map, scale, site));
        let level = map.map(|map| map.level).filter(|_| tiles.is_some());
        let of_map = level.as_ref().map(|level| scale.floor(level));
        let world = &mut site.scenario.world;
        if let Some(level) = level.as_ref().filter(|level| level.costs.iter().any(|&cost| cost > 1))
        {
            world.tile_costs = Some(level.costs.iter().map(|&cost| cost.max(1)).collect());
        }
        if let Some(level) = level.filter(|_| !routes.has(NAVIGATION.cell)) {
            let settings = &mut world.navigation;
            settings.cell = tile / level.route_cells(f64::from(settings.clearance / tile)) as f32;
        }
        if let Some(size) = fields.get(WORLD.size).filter(|_| fixed != of_map && of_map.is_some()) {
            reader.warn(size, "the map sets the size, so this one is not used");
        }
        fixed = of_map;
    } else {
        map::check_legend_alone(reader, &fields);
        let is_unused = !fields.has(WORLD.size) && !has_storeys && !reader.is_partial();
        if let Some(origin) = fields.key(WORLD.origin).filter(|_| is_unused) {
            reader.warn(origin, "`origin` is not used without a `size` or a map");
        }
    }
    let errors = reader.errors();
    let floors = storeys::with_maps(reader, sources, &fields, scale, site);
    let named_meshes = meshes::read(reader, sources, &fields, site);
    let is_whole = tiles.is_some() == has_map && reader.errors() == errors;
    let rest = |reader: &mut Reader<'_>| {
        places(reader, file, site);
        storeys::lay(reader, &fields, floors, fixed, site);
        if let Some(node) = fields.get(WORLD.terrain) {
            terrain(reader, node, site);
        }
        own_walls(reader, fields.get(WORLD.walls), named_meshes, site);
        passages::links(reader, &fields, site);
    };
    if is_whole {
        rest(reader)
    } else {
        reader.partly(rest)
    }
    passages::choose_kind(reader, routes.get(NAVIGATION.kind), site);
    let (world, walls) = (&mut site.scenario.world, std::mem::take(&mut site.walls));
    let Navigation { kind, height, step, .. } = world.navigation;
    let walls = reader.check(node, Walls::with_tiles(walls, tiles))?;
    world.walls = walls.for_bodies(height, (kind == Search::Mesh).then_some(step));
    if let (Some(floor), Some(size), false) = (fixed, fields.get(WORLD.size), has_map) {
        within_reach(reader, size, floor);
    }
    if !world.has_floor {
        let ground =
            world.walls.list().iter().filter_map(|wall| Some(wall.faces.as_ref()?.bounds()));
        // An upright mesh alone has no area.
        fixed = ground
            .reduce(Bounds::union)
            .map(|it| if it.size().contains(&0.0) { it.grown(1.0) } else { it });
    }
    let node =
        [WORLD.navmesh, WORLD.mesh, WORLD.floors].into_iter().find_map(|key| fields.key(key));
    let node = node
        .or(fields.get(WORLD.navigation))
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
pub(super) struct Scale {
    /// Its height is the floor's.
    pub(super) origin: Vec3,
    pub(super) tile: f32,
}

impl Scale {
    fn point(self, [column, row]: Point) -> Vec3 {
        let ([x, y, z], tile) = (self.origin.to_f64(), f64::from(self.tile));
        Vec3::from_f64([x + column * tile, y, z + row * tile])
    }

    pub(super) fn floor(self, level: &Level) -> Bounds {
        Bounds::new(self.point([0.0; 2]), self.point([level.columns as f64, level.depth]))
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

/// Adds a map's places and walls, and gives its tiles.
pub(super) fn lay(
    reader: &mut Reader<'_>,
    map: &Map,
    scale: Scale,
    site: &mut Site<'_>,
) -> Option<Tiles> {
    let (level, at) = (&map.level, &map.node);
    within_reach(reader, at, scale.floor(level))?;
    let mut names = level.names(|name| site.own_names.contains(name)).into_iter();
    for ((_, point), name) in level.places.iter().zip(names.by_ref()) {
        let Some(name) = name else { continue };
        let point = scale.point(*point);
        within_reach(reader, at, Bounds { min: point, max: point })?;
        add_place(reader, at, Name::new(&name), point, site.scenario);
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
        site.add_wall(reader, named_at, Name::new(&name), built);
    }
    let is_solid = |column, row| level.costs[row * level.columns + column] == SOLID;
    reader.check(
        at,
        Tiles::new(scale.origin.with_y(0.0), scale.tile, [level.columns, level.rows], is_solid),
    )
}

pub(super) fn add_place(
    reader: &mut Reader<'_>,
    at: &Node,
    name: Name,
    point: Vec3,
    scenario: &mut Scenario,
) {
    if scenario.names.give(reader, at, name, Thing::Place(scenario.places.len())) {
        scenario.places.push((name, point));
        reader.add_place(name, point);
    }
}

impl Site<'_> {
    /// `named_at` is where its name was given, if it is one that a file can use.
    pub(super) fn add_wall(
        &mut self,
        reader: &mut Reader<'_>,
        named_at: Option<&Node>,
        name: Name,
        mut wall: Wall,
    ) {
        let thing = Thing::Wall(WallId::new(self.walls.len() as u32));
        if named_at.is_none_or(|at| self.scenario.names.give(reader, at, name, thing)) {
            // A game's task is told which door to open.
            wall.name = wall.door.as_ref().map(|_| name);
            self.walls.push(wall);
            self.scenario.world.wall_names.push(name);
        }
    }

    /// Adds a floor, a ramp or a mesh, whose name is only for messages.
    pub(super) fn add_ground(&mut self, name: Name, noun: &'static str, wall: Wall) {
        self.scenario.world.nouns.insert(self.walls.len(), noun);
        self.scenario.world.wall_names.push(name);
        self.walls.push(wall);
    }

    /// Gives a thing a name that it can do without, if nothing else has that.
    pub(super) fn offer(&mut self, name: Name, thing: Thing) -> bool {
        let is_free = !self.own_names.contains(name.as_str())
            && self.scenario.names.get(name.as_str()).is_none();
        if is_free {
            self.scenario.names.things.insert(name.as_str(), thing);
        }
        is_free
    }
}

pub(super) fn entries(reader: &mut Reader<'_>, node: Option<&Node>) -> Vec<(Name, MapEntry)> {
    node.map_or(Vec::new(), |node| reader.named(node))
}

fn places(
    reader: &mut Reader<'_>,
    file: &Fields,
    Site { scenario, has_storeys, .. }: &mut Site<'_>,
) {
    let places = entries(reader, file.get(SCENARIO.places));
    // Those given by numbers come first, so that another may name one wherever it stands.
    let (by_name, by_numbers): (Vec<_>, Vec<_>) =
        places.iter().partition(|(_, entry)| !entry.value.is_list());
    for (name, entry) in by_numbers.into_iter().chain(by_name) {
        let point = reader.point(&entry.value).unwrap_or(Vec3::ZERO);
        add_place(reader, &entry.key, *name, point, scenario);
    }
    for (name, entry) in entries(reader, file.get(SCENARIO.regions)) {
        let shape = region(reader, &entry.value, *has_storeys).unwrap_or_else(stand_in_shape);
        if scenario.names.give(reader, &entry.key, name, Thing::Region(scenario.regions.len())) {
            scenario.regions.push((name, shape));
        }
    }
}

pub(super) fn region(reader: &mut Reader<'_>, node: &Node, has_storeys: bool) -> Option<Shape> {
    let fields = REGION.fields(reader, node)?;
    area(reader, &fields, has_storeys)
}

/// The shape of a region or of terrain, with its heights.
fn area(reader: &mut Reader<'_>, fields: &Fields, has_storeys: bool) -> Option<Shape> {
    let [base, height] = [REGION.base, REGION.height].map(|key| key.read(reader, fields));
    let (shape, corners) = solid(reader, fields, has_storeys)?;
    let Some(base) = base.or(corners.map(|[low, _]| low)).or(height.map(|_| 0.0)) else {
        return Some(shape);
    };
    let height = height.or(corners.map(|[low, high]| high - low).filter(|&it| it > 0.0));
    Some(storey(shape, base, height))
}

/// The part of a shape that is on a storey. Feet that are a hair under its floor are on it.
pub(super) fn storey(shape: Shape, base: f32, height: Option<f32>) -> Shape {
    shape.between(base - 0.05, base + height.unwrap_or(STOREY))
}

/// A shape, and the heights of its lowest and highest corners if it has any. With only one floor,
/// a height that they all share says nothing.
pub(super) fn solid(
    reader: &mut Reader<'_>,
    fields: &Fields,
    has_storeys: bool,
) -> Option<(Shape, Option<[f32; 2]>)> {
    let (shape, corners) = if let Some(node) = fields.get(SHAPE.polygon) {
        fields.refuse(reader, &[SHAPE.min, SHAPE.max], "can't stand beside `polygon`");
        let points = reader.points(node)?;
        (
            reader.check(node, Shape::polygon(points.clone()))?,
            if has_storeys { points } else { Vec::new() },
        )
    } else if fields.has(SHAPE.min) || fields.has(SHAPE.max) {
        let [min, max] = [SHAPE.min, SHAPE.max].map(|key| key.require(reader, fields));
        (reader.check(fields, Shape::rect(min?, max?))?, vec![min?, max?])
    } else {
        return fields.missing(reader, "`min` and `max`, or `polygon`");
    };
    let heights =
        corners.iter().map(|it| [it.y + 0.0; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let is_meant = |[low, high]: &[f32; 2]| {
        low < high || has_storeys && corners.iter().any(|it| it.has_height())
    };
    Some((shape, heights.filter(is_meant)))
}

/// Keeps the name of a thing whose shape is wrong, so that its uses are not errors too.
fn stand_in_shape() -> Shape {
    Shape::rect(Vec3::ZERO, Vec3::ZERO).expect("zero is finite")
}

pub(crate) fn cost(reader: &mut Reader<'_>, node: &Node) -> Option<u8> {
    reader.whole(node, 1..=255)
}

fn terrain(
    reader: &mut Reader<'_>,
    node: &Node,
    Site { scenario, has_storeys, .. }: &mut Site<'_>,
) {
    for (name, entry) in reader.named(node) {
        let fields = TERRAIN.fields(reader, &entry.value);
        let cost = fields.as_ref().and_then(|it| TERRAIN.cost.require(reader, it)).unwrap_or(1);
        let shape = fields
            .and_then(|fields| area(reader, &fields, *has_storeys))
            .unwrap_or_else(stand_in_shape);
        scenario.world.terrain.push(Terrain { name, shape, cost });
    }
}

/// `meshes` are those of a level file that have names. An entry with no shape gives one its settings.
fn own_walls(
    reader: &mut Reader<'_>,
    node: Option<&Node>,
    mut meshes: BTreeMap<Name, Faces>,
    site: &mut Site<'_>,
) {
    let count = site.walls.len() + node.and_then(Node::entries).map_or(0, <[MapEntry]>::len);
    if let Some(node) = node.filter(|_| count > MAX_WALLS) {
        reader.error(
            node,
            format!("there are {} walls; the limit is {}", grouped(count), grouped(MAX_WALLS)),
        );
        return;
    }
    for (name, entry) in entries(reader, node) {
        let mut wall = Wall::of_shapes([]);
        if let Some(fields) = WALL.fields(reader, &entry.value) {
            let has_shape = SHAPE.keys().iter().any(|key| fields.has(key));
            if let Some(faces) = meshes.remove_entry(&name).map(|(_, faces)| faces) {
                match has_shape {
                    true => site.add_ground(name, "mesh", Wall::of_faces(faces)),
                    false => wall = Wall::of_movable_faces(faces),
                }
            }
            if let Some((shape, heights)) =
                wall.faces.is_none().then(|| solid(reader, &fields, site.has_storeys)).flatten()
            {
                wall.shapes.push(shape);
                wall.base = heights.map(|[low, _]| low);
                wall.height = heights
                    .filter(|[low, high]| low < high)
                    .map_or(wall.height, |[low, high]| high - low);
            }
            wall_settings(reader, &fields, &mut wall);
        }
        site.add_wall(reader, Some(&entry.key), name, wall);
    }
    meshes.into_iter().for_each(|(name, faces)| meshes::add(name, faces, site));
}

pub(super) fn wall_settings(reader: &mut Reader<'_>, fields: &Fields, wall: &mut Wall) {
    wall.base = WALL_SETTINGS.base.read(reader, fields).or(wall.base);
    WALL_SETTINGS.height.set(reader, fields, &mut wall.height);
    WALL_SETTINGS.blocks.set(reader, fields, &mut wall.blocks);
    WALL_SETTINGS.tags.set(reader, fields, &mut wall.tags);
    WALL_SETTINGS.open.set(reader, fields, &mut wall.open);
    WALL_SETTINGS.unmapped.set(reader, fields, &mut wall.unmapped);
    match WALL_SETTINGS.opens_for.read(reader, fields) {
        Some(needs) => wall.door = Some(passages::gate(reader, fields, needs)),
        None => fields.refuse(reader, &GATE.keys(), "needs `opens_for` beside it"),
    }
}
