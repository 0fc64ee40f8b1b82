//! The level, as a scenario's `world`.

use std::collections::BTreeSet;

use super::stage::Ground;
use super::text::{Map, block, list, names, point, quoted};
use crate::Name;
use crate::geometry::{Channel, Gate, STOREY, Shape, Tiles, Wall, WallId};
use crate::navigation::{Level, Neighbours, TerrainId};
use crate::writer::Yaml;

pub(super) fn write(ground: Ground<'_>) -> Option<Yaml> {
    let (walls, level) = (ground.walls()?, ground.level());
    let floor = match (walls.tiles(), level) {
        (Some(tiles), _) => map(tiles, level.and_then(|level| level.tile_costs.as_deref())),
        (None, Some(Level { floor, has_floor: true, .. })) => {
            Map::of("origin", point(floor.min)).with("size", list(floor.size()))
        }
        (None, _) => Map::default(),
    };
    let listed = walls.list().iter().zip(0..).flat_map(|(wall, index)| {
        let shapes = wall_names(ground, WallId::new(index)).into_iter().zip(wall.parts());
        shapes.map(move |(name, (outline, top))| match name_in_file(ground, wall) {
            Some(_) => (name, settings(wall)),
            None => {
                let block = shape(outline).maybe("base", wall.base);
                (name, block.maybe("height", top.is_finite().then_some(top)).and(settings(wall)))
            }
        })
    });
    let patches =
        level.into_iter().flat_map(Level::terrain).zip(0..).map(|((outline, cost), index)| {
            (
                terrain_name(TerrainId::new(index)),
                shape(outline).and(heights(outline)).with("cost", *cost),
            )
        });
    let links = level.into_iter().flat_map(|level| &level.links).map(|link| {
        let ends = Map::of("from", ground.point(link.from)).with("to", ground.point(link.to));
        (
            link.name,
            ends.maybe("one_way", link.one_way.then_some(true)).and(gate("needs", &link.gate)),
        )
    });
    let [mesh, navmesh] = if let Ground::Mesh(_, files) = ground { files } else { [None; 2] };
    let world = floor
        .maybe("mesh", mesh.map(quoted))
        .maybe("navmesh", navmesh.map(quoted))
        .maybe("links", block(Map::from_iter(links)))
        .maybe("navigation", navigation(ground))
        .maybe("walls", block(Map::from_iter(listed)))
        .maybe("terrain", block(Map::from_iter(patches)));
    block(world)
}

/// A scenario's wall has one shape, so there is a name for each of this one's.
pub(super) fn wall_names(ground: Ground<'_>, wall: WallId) -> Vec<String> {
    let listed = wall.index().and_then(|index| Some((index, ground.walls()?.list().get(index)?)));
    match listed {
        Some((index, wall)) if wall.shapes.len() == 1 => {
            vec![name_in_file(ground, wall).map_or(format!("wall{index}"), |it| it.to_string())]
        }
        Some((index, wall)) => {
            (0..wall.shapes.len()).map(|part| format!("wall{index}_{part}")).collect()
        }
        None => Vec::new(),
    }
}

/// The name of a wall that is one of the meshes in the level's file.
fn name_in_file(ground: Ground<'_>, wall: &Wall) -> Option<Name> {
    wall.name.filter(|_| wall.faces.is_some() && matches!(ground, Ground::Mesh(_, [Some(_), _])))
}

/// Whether a name is of the kind that walls take.
pub(super) fn may_take(name: &str) -> bool {
    name.strip_prefix("wall").is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
}

pub(super) fn terrain_name(terrain: TerrainId) -> String {
    format!("terrain{}", terrain.index())
}

fn navigation(ground: Ground<'_>) -> Option<Map> {
    let settings = match ground {
        Ground::Grid(_, grid) => Map::of("cell", grid.cell)
            .with("neighbours", if grid.neighbours == Neighbours::Four { 4_u8 } else { 8 })
            .with("smooth", grid.smooth),
        Ground::Mesh(level, _) => {
            Map::of("kind", "mesh").with("step", level.step).with("slope", level.slope)
        }
        _ => Map::of("kind", "corners"),
    };
    let &Level { clearance, height, .. } = ground.level()?;
    Some(
        settings.with("clearance", clearance).maybe("height", (height != STOREY).then_some(height)),
    )
}

fn gate(needs: &str, gate: &Gate) -> Map {
    Map::of(needs, names(&gate.needs))
        .maybe("takes", gate.takes.map(|it| it.to_string()))
        .maybe("call", gate.call)
}

fn heights(shape: &Shape) -> Map {
    // A scenario's coordinates go no farther.
    let Some([low, high]) = shape.heights().map(|it| it.map(|y| y.clamp(-4096.0, 4096.0))) else {
        return Map::default();
    };
    Map::of("base", low).with("height", high - low)
}

fn map(tiles: &Tiles, costs: Option<&[u8]>) -> Map {
    // The Braille patterns are 256 characters that are neither letters nor digits.
    let symbol = |cost: u8| match cost {
        0 | 1 => '.',
        2..=9 => char::from(b'0' + cost),
        _ => char::from_u32(0x2800 + u32::from(cost)).unwrap_or('.'),
    };
    let cost = |column, row| costs.and_then(|all| all.get(row * tiles.columns() + column).copied());
    let rows = (0..tiles.rows()).flat_map(|row| {
        let tile = move |column| match tiles.is_solid(column, row) {
            true => '#',
            false => symbol(cost(column, row).unwrap_or(1)),
        };
        (0..tiles.columns()).map(tile).chain(['\n'])
    });
    let dear: BTreeSet<_> = costs.into_iter().flatten().filter(|cost| **cost > 9).collect();
    let legend: Map = dear.into_iter().map(|&cost| (symbol(cost), Map::of("cost", cost))).collect();
    let settings = Map::of("origin", point(tiles.bounds().min)).with("tile", tiles.size());
    settings.maybe("legend", legend.filled()).with("map", String::from_iter(rows))
}

fn shape(shape: &Shape) -> Map {
    match shape.is_rect() {
        true => Map::of("min", point(shape.bounds().min)).with("max", point(shape.bounds().max)),
        false => Map::of("polygon", list(shape.outline().iter().copied().map(point))),
    }
}

fn settings(wall: &Wall) -> Map {
    let all =
        [(Channel::Sight, "sight"), (Channel::Sound, "sound"), (Channel::Movement, "movement")];
    let blocked = all.iter().filter(|(channel, _)| wall.blocks.contains(channel));
    let blocked: Vec<_> = blocked.map(|(_, name)| *name).collect();
    wall.door
        .as_ref()
        .map_or(Map::default(), |door| gate("opens_for", door))
        .maybe("blocks", (blocked.len() < all.len()).then(|| list(blocked)))
        .maybe("tags", (!wall.tags.is_empty()).then(|| names(&wall.tags)))
        .maybe("open", wall.open.then_some(true))
        .maybe("unmapped", wall.unmapped.then_some(true))
}
