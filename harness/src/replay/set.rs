//! The parts of a film that the scenario alone gives.

use stakeout_ai::geometry::{Channel, Shape};
use stakeout_ai::perception::{Sensor, Sight};

use super::curve::Curve;
use super::film::{Actor, Cone, Series, Set, Spot, Terrain, Tiles, Wall, centimetres, spot};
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
    let walls = world.walls.list().iter().zip(&world.wall_names).map(|(wall, &name)| Wall {
        name,
        outlines: wall.shapes.iter().map(outline).collect(),
        height: wall.height.is_finite().then(|| centimetres(wall.height)),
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
        presence: Series::default(),
        state: Series::default(),
        route: Series::default(),
        tracks: Series::default(),
        facts: Series::default(),
        tasks: Series::default(),
        query: Series::default(),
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
