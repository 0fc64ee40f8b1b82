//! The keys `floors` and `ramps`.

use std::ops::Range;

use stakeout_ai::geometry::{Bounds, Faces, STOREY, Shape, Tiles, Wall};
use stakeout_ai::yaml::keys::*;
use stakeout_ai::yaml::{Fields, Node, Place, Reader};
use stakeout_ai::{Name, Vec3};

use super::Sources;
use super::map::{self, LEGEND, MAP_FILE};
use super::world::{self, SHAPE, Scale, Site, WORLD, entries, solid, storey};
use crate::scenario::level::mesh::triangulated;
use crate::scenario::{Terrain, Thing};

keys! {
    pub(super) FLOOR("floor", "a floor") {
        ..SHAPE;
        y: f32 = COORDINATE, "Its height (0).";
        holes = list(SHAPE), "Shapes that are cut out of it, such as a stairwell.";
        map = list(TEXT), "Rows of characters, in place of a shape.";
        map_file = TEXT.or(MAP_FILE), "A level file, in place of a shape.";
        legend = named(LEGEND), "What more characters of its map stand for (the world's).";
        origin: Vec3 = POINT, "Its map's north-west corner (the world's).";
        tile: f32 = POSITIVE, "Metres to a tile of its map (the world's).";
        height: f32 = LENGTH, "Metres to the top of its map's walls (the next floor above).";
    }
    pub(super) RAMP("ramp", "a ramp") {
        from: Vec3 = POINT, "The middle of one end.";
        to: Vec3 = POINT, "The middle of the other.";
        width: f32 = POSITIVE, "Metres.";
    }
}

/// A floor, of which only the map has been read.
pub(super) struct Floor {
    name: Name,
    fields: Fields,
    y: Option<f32>,
    map: Option<Drawn>,
}

struct Drawn {
    outline: Bounds,
    tiles: Tiles,
    /// The map's own walls, among the world's.
    walls: Range<usize>,
}

/// Reads the floors' maps, whose places the rest of the world may name.
pub(super) fn with_maps(
    reader: &mut Reader<'_>,
    sources: &dyn Sources,
    world: &Fields,
    usual: Scale,
    site: &mut Site<'_>,
) -> Vec<Floor> {
    let mut floors = Vec::new();
    for (name, entry) in entries(reader, world.get(WORLD.floors)) {
        let Some(fields) = FLOOR.fields(reader, &entry.value) else { continue };
        let y = FLOOR.y.read(reader, &fields);
        if !fields.has(FLOOR.map) && !fields.has(FLOOR.map_file) {
            fields.refuse(
                reader,
                &[FLOOR.legend.name, FLOOR.origin.name, FLOOR.tile.name, FLOOR.height.name],
                "is for a floor with a map",
            );
            floors.push(Floor { name, fields, y, map: None });
            continue;
        }
        fields.refuse(reader, &SHAPE.keys(), "can't stand beside a map");
        let origin = FLOOR.origin.read(reader, &fields).unwrap_or(usual.origin);
        let (y, tile) =
            (y.unwrap_or(origin.y + 0.0), FLOOR.tile.read(reader, &fields).unwrap_or(usual.tile));
        let (scale, first) = (Scale { origin: origin.with_y(y), tile }, site.walls.len());
        let keyed =
            if fields.has(FLOOR.legend) || fields.has(FLOOR.map_file) { &fields } else { world };
        let Some(map) = map::read(reader, sources, &fields, keyed) else { continue };
        let Some(tiles) = world::lay(reader, &map, scale, site) else { continue };
        for (shape, cost) in
            reader.check(&map.node, tiles.patches(&map.level.costs)).unwrap_or_default()
        {
            let (name, shape) = (Name::new(&format!("{name}#{cost}")), storey(shape, y, None));
            site.scenario.world.terrain.push(Terrain { name, shape, cost });
        }
        let map = Drawn { outline: scale.floor(&map.level), tiles, walls: first..site.walls.len() };
        floors.push(Floor { name, fields, y: Some(y), map: Some(map) });
    }
    floors
}

/// Adds the floors and the ramps. `sized` is the floor that the world's own size or map gives.
pub(super) fn lay(
    reader: &mut Reader<'_>,
    world: &Fields,
    floors: Vec<Floor>,
    sized: Option<Bounds>,
    site: &mut Site<'_>,
) {
    let outlined = floors.into_iter().filter_map(|floor| {
        let (shape, corners) = match &floor.map {
            Some(Drawn { outline, .. }) => (Shape::rect(outline.min, outline.max).ok()?, None),
            None => solid(reader, &floor.fields, true)?,
        };
        if corners.is_some_and(|[low, high]| low < high) {
            reader
                .error(&floor.fields, "a floor is level, and these corners are not")
                .fix("use `ramps`".to_owned());
        }
        Some((floor.y.or(corners.map(|[low, _]| low)).unwrap_or(0.0), shape, floor))
    });
    let floors: Vec<_> = outlined.collect();
    for (y, shape, Floor { name, fields, map, .. }) in &floors {
        let hole = |reader: &mut Reader<'_>, node: &Node| {
            let fields = SHAPE.fields(reader, node)?;
            Some(solid(reader, &fields, false)?.0)
        };
        let holes =
            fields.get(FLOOR.holes).and_then(|node| reader.each(node, hole)).unwrap_or_default();
        add(reader, fields, (*name, "floor"), faces(shape, *y, &holes), site);
        if site.offer(*name, Thing::Region(site.scenario.regions.len())) {
            site.scenario.regions.push((*name, storey(shape.clone(), *y, None)));
        }
        if let Some(map) = map {
            let above = floors
                .iter()
                .filter(|it| it.0 >= y + STOREY && it.1.bounds().touches(&map.outline));
            let usual = above.map(|it| it.0 - y).fold(f32::INFINITY, f32::min);
            raise(map, *name, *y, FLOOR.height.read(reader, fields).unwrap_or(usual), site);
        }
    }
    for (name, entry) in entries(reader, world.get(WORLD.ramps)) {
        let Some(corners) = ramp(reader, &entry.value) else { continue };
        add(reader, &entry.value, (name, "ramp"), triangulated(&corners.map(Vec3::to_f64)), site);
    }
    let is_laid = !floors.is_empty() || world.has(WORLD.mesh) || world.has(WORLD.navmesh);
    site.scenario.world.has_floor = !(is_laid || site.has_storeys && sized.is_some());
    let has_ground =
        world.has(WORLD.navmesh) || floors.iter().any(|it| it.0 == 0.0) && world.has(WORLD.size);
    if let Some(Ok(shape)) =
        sized.filter(|_| site.has_storeys && !has_ground).map(|it| Shape::rect(it.min, it.max))
    {
        add(reader, world, (Name::new("ground"), "floor"), faces(&shape, 0.0, &[]), site);
    }
}

fn add(
    reader: &mut Reader<'_>,
    at: impl AsRef<Place>,
    (name, noun): (Name, &'static str),
    triangles: Vec<[[f64; 3]; 3]>,
    site: &mut Site<'_>,
) {
    match Faces::new(triangles.into_iter().map(|corners| corners.map(Vec3::from_f64))) {
        Ok(faces) => site.add_ground(name, noun, Wall::of_faces(faces)),
        Err(_) => _ = reader.error(at, format!("the {noun} `{name}` has no area")),
    }
}

/// Stands a map's walls on its floor.
fn raise(map: &Drawn, name: Name, y: f32, height: f32, site: &mut Site<'_>) {
    for wall in &mut site.walls[map.walls.clone()] {
        let base = wall.base.unwrap_or(0.0);
        wall.base = Some(y + base);
        wall.height = if wall.height.is_finite() { wall.height } else { (height - base).max(0.0) };
    }
    let blocks = map.tiles.blocks().into_iter().flat_map(|(_, it)| Shape::rect(it.min, it.max));
    let mut tiles = Wall::of_shapes(blocks).with_base(y).with_height(height);
    tiles.fixed = true;
    if !tiles.shapes.is_empty() {
        site.add_ground(name, "a wall of floor", tiles);
    }
}

fn ramp(reader: &mut Reader<'_>, node: &Node) -> Option<[Vec3; 4]> {
    let fields = RAMP.fields(reader, node)?;
    let ([from, to], width) = (
        [RAMP.from, RAMP.to].map(|key| key.require(reader, &fields)),
        RAMP.width.require(reader, &fields),
    );
    let (from, to) = from.zip(to)?;
    let Some(along) = from.heading_to(to) else {
        reader
            .error(node, "a ramp's ends can't be one above the other")
            .fix("for a ladder or a lift, use `links`".to_owned());
        return None;
    };
    let side = Vec3::xz(-along.z, along.x) * (width? / 2.0);
    let corners = [from - side, to - side, to + side, from + side];
    corners
        .iter()
        .try_for_each(|&it| world::within_reach(reader, node, Bounds::new(it, it)))
        .map(|()| corners)
}

/// The triangles of a shape at a height, less some holes.
fn faces(shape: &Shape, y: f32, holes: &[Shape]) -> Vec<[[f64; 3]; 3]> {
    let convex = |shape: &Shape| {
        let corners: Vec<_> = shape.outline().iter().map(|it| it.with_y(y).to_f64()).collect();
        if shape.is_rect() {
            vec![corners]
        } else {
            triangulated(&corners).into_iter().map(Vec::from).collect()
        }
    };
    let mut pieces = convex(shape);
    for mut hole in holes.iter().flat_map(convex) {
        if side(hole[0], hole[1], hole[2]) < 0.0 {
            hole.reverse();
        }
        let edges = || hole.iter().copied().zip(hole.iter().copied().cycle().skip(1));
        let outside = |piece: Vec<[f64; 3]>| {
            if edges().fold(piece.clone(), |rest, (a, b)| clipped(&rest, a, b)).is_empty() {
                return vec![piece];
            }
            let mut rest = piece;
            let cut = edges().map(|(a, b)| {
                let beyond = clipped(&rest, b, a);
                rest = clipped(&rest, a, b);
                beyond
            });
            cut.collect()
        };
        pieces = pieces.into_iter().flat_map(outside).collect();
    }
    let fans =
        pieces.iter().flat_map(|piece| piece.windows(2).skip(1).map(|it| [piece[0], it[0], it[1]]));
    fans.filter(|&[a, b, c]| side(a, b, c) != 0.0).collect()
}

fn side(a: [f64; 3], b: [f64; 3], point: [f64; 3]) -> f64 {
    (b[0] - a[0]) * (point[2] - a[2]) - (b[2] - a[2]) * (point[0] - a[0])
}

/// The part of a convex polygon that is on the inner side of an edge, if that has any area.
fn clipped(polygon: &[[f64; 3]], a: [f64; 3], b: [f64; 3]) -> Vec<[f64; 3]> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (before, after) = (side(a, b, from), side(a, b, to));
        kept.extend((before >= 0.0).then_some(from));
        kept.extend((before * after < 0.0).then(|| {
            [0, 1, 2].map(|it| from[it] + (to[it] - from[it]) * before / (before - after))
        }));
    }
    if polygon.iter().any(|&it| side(a, b, it) > 0.0) { kept } else { Vec::new() }
}
