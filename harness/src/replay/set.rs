//! The parts of a film that the scenario alone gives.

use stakeout_ai::geometry::{self, Channel, STOREY, Shape};
use stakeout_ai::perception::{Sensor, Sight};

use super::curve::Curve;
use super::film::{Actor, Cone, Link, Series, Set, Spot, Terrain, Tiles, Wall, centimetres, spot};
use crate::scenario::{self, Scenario, World};

fn outline(shape: &Shape) -> Vec<Spot> {
    shape.outline().iter().copied().map(spot).collect()
}

fn starting_as<T: PartialEq + Default>(value: T) -> Series<T> {
    let mut series = Series::default();
    series.set(0, value);
    series
}

pub(super) fn set(scenario: &Scenario) -> Set {
    let world = &scenario.world;
    let storeys = super::storeys::storeys(scenario);
    let storeys_of = |wall: &geometry::Wall| {
        let [base, top] = wall.heights().map(centimetres);
        let stands_on =
            |y: &i32| base < y + centimetres(STOREY) && (top > *y || top == base && top == *y);
        (storeys.len() > 1).then(|| storeys.iter().map(|it| it.y).filter(stands_on).collect())
    };
    let links = world.links.iter().map(|link| {
        let ends = [link.from, link.to].map(|it| world.grounded(it, link.from.y + link.to.y));
        Link { name: link.name, ends: ends.map(|end| (spot(end), centimetres(end.y))) }
    });
    let walls = world.walls.list().iter().zip(&world.wall_names).map(|(wall, &name)| Wall {
        storeys: storeys_of(wall),
        name,
        outlines: wall.shapes.iter().map(outline).collect(),
        // One that reaches the storey above is as good as endless.
        height: (wall.height.is_finite() && (storeys.len() < 2 || wall.height < STOREY))
            .then(|| centimetres(wall.height)),
        opaque: wall.blocks.contains(&Channel::Sight),
        open: starting_as(wall.open),
    });
    let terrain = world.terrain.iter().map(|terrain| Terrain {
        name: terrain.name,
        outline: outline(&terrain.shape),
        cost: starting_as(terrain.cost),
    });
    Set {
        floor: [world.floor.min, world.floor.max].map(spot),
        tiles: tiles(world),
        walls: walls.collect(),
        terrain: terrain.collect(),
        regions: scenario.regions.iter().map(|(name, shape)| (*name, outline(shape))).collect(),
        places: scenario.places.iter().map(|&(name, point)| (name, spot(point))).collect(),
        links: links.collect(),
        storeys,
    }
}

fn tiles(world: &World) -> Option<Tiles> {
    let tiles = world.walls.tiles()?;
    let (columns, rows) = (tiles.columns(), tiles.rows());
    let mut runs: Vec<(u8, usize)> = Vec::new();
    for index in 0..columns * rows {
        let (column, row) = (index % columns, index / columns);
        let cost = world.tile_costs.as_ref().map_or(1, |costs| costs[index]);
        let cost = if tiles.is_solid(column, row) { 0 } else { cost };
        match runs.last_mut() {
            Some((last, count)) if *last == cost && column > 0 => *count += 1,
            _ => runs.push((cost, 1)),
        }
    }
    let (origin, size) = (spot(tiles.bounds().min), f64::from(tiles.size()) * 100.0);
    Some(Tiles { origin, size, columns, rows, runs })
}

/// `coarseness` multiplies how far its path may stray: a centimetre, and a degree.
pub(super) fn actor(actor: &scenario::Actor, coarseness: f64) -> Actor {
    let profile = &actor.kind.profile;
    Actor {
        name: actor.name,
        team: profile.team,
        radius: centimetres(actor.kind.radius),
        thinks: actor.kinds().any(|kind| kind.brain.is_some()),
        cones: profile.sensors.iter().filter_map(cone).collect(),
        poses: Curve::new([coarseness, coarseness, coarseness * coarseness]),
        y: Series::default(),
        presence: Series::default(),
        state: Series::default(),
        route: Series::default(),
        tracks: Series::default(),
        facts: Series::default(),
        tasks: Series::default(),
        brain: Series::default(),
        active: Series::default(),
        causes: Series::default(),
        query: Series::default(),
        claim: Series::default(),
    }
}

fn cone(sensor: &Sensor) -> Option<Cone> {
    Some(Cone {
        fov: sensor.sense_as::<Sight>()?.fov(),
        range: centimetres(sensor.range?),
        turn: sensor.turn,
        offset: sensor.offset.map(centimetres),
        shadows: Series::default(),
    })
}
