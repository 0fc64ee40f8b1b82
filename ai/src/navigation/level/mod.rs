//! The navigators that plan on a level.

mod corners;
mod ends;
mod grown;
mod job;
mod journal;
mod layout;
mod lines;
mod map;
mod mesh;
mod on_grid;
mod paint;
mod scan;
mod smooth;
mod visibility;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use corners::CornerNavigator;
pub use layout::GridSettings;
pub use mesh::{MeshNavigator, NavMesh};
pub use on_grid::GridNavigator;

use super::Link;
use super::order::not_negative;
use super::route::rounding;
use crate::Error;
use crate::geometry::{Bounds, STOREY, Shape, Walls};

/// What a navigator plans on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The box that no route leaves.
    pub floor: Bounds,
    /// Whether all of that is ground, at a height of 0 (yes). A mesh may have only the walls'
    /// triangles to stand on.
    pub has_floor: bool,
    /// The walls. Those that are unmapped, or that don't block movement, are ignored.
    pub walls: Walls,
    /// Metres that routes keep from walls (0.45). Raising it closes narrow gaps. A body with a
    /// larger radius keeps that instead.
    pub clearance: f32,
    /// Metres of headroom that bodies need (1.8).
    pub height: f32,
    /// On a mesh, the metres that they can step up or down (0.4).
    pub step: f32,
    /// On a mesh, the steepest ground that they can walk on, in degrees (45).
    pub slope: f32,
    /// On a mesh, the jumps, ladders and lifts.
    pub links: Vec<Link>,
    /// The cost of each of the walls' tiles, row by row, where they are not all 1. A cost of 0
    /// counts as 1: only walls block.
    pub tile_costs: Option<Arc<[u8]>>,
    terrain: Vec<(Shape, u8)>,
    /// Whether the clearance is a body's own radius, and so has nothing to spare.
    is_tight: bool,
}

/// Names a patch of ground by the order in which it was added to its [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TerrainId(u32);

impl TerrainId {
    /// The patch that was added after this many others.
    pub const fn new(index: u32) -> Self {
        Self(index)
    }

    /// How many patches were added before it.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Level {
    /// A level whose ground all costs 1.
    pub fn new(floor: Bounds, walls: &Walls) -> Self {
        let (walls, terrain) = (walls.clone(), Vec::new());
        Self {
            floor,
            has_floor: true,
            walls,
            clearance: 0.45,
            height: STOREY,
            step: 0.4,
            slope: 45.0,
            links: Vec::new(),
            tile_costs: None,
            terrain,
            is_tight: false,
        }
    }

    /// A level for a mesh, whose only ground is the walls' triangles.
    pub fn of_faces(walls: &Walls) -> Self {
        let floor = walls.bounds().unwrap_or(Bounds::around(crate::Vec3::ZERO, 1.0));
        Self { has_floor: false, ..Self::new(floor, walls) }
    }

    /// Gives the cells whose centres the shape holds a cost, from 1 to 255. Where patches overlap,
    /// the later one counts. Corner search ignores terrain, and a mesh goes by the shape itself.
    pub fn add_terrain(&mut self, shape: Shape, cost: u8) -> TerrainId {
        self.terrain.push((shape, cost));
        TerrainId(self.terrain.len() as u32 - 1)
    }

    /// Each patch of ground and its first cost, in the order added.
    pub fn terrain(&self) -> &[(Shape, u8)] {
        &self.terrain
    }

    /// The level as it is to a body that is wider than its clearance.
    fn widened(&self, radius: f32) -> Self {
        Self { clearance: radius, is_tight: true, ..self.clone() }
    }

    fn validate(&self) -> Result<(), Error> {
        validate_floor(self.floor)?;
        not_negative(self.clearance, "the clearance")?;
        not_negative(self.height, "the height")?;
        not_negative(self.step, "the step")?;
        if !(0.0..90.0).contains(&self.slope) {
            return Err(Error::Invalid {
                what: "the slope",
                must_be: "from 0 to under 90 degrees",
            });
        }
        self.terrain.iter().try_for_each(|&(_, cost)| validate_cost(cost))?;
        let tiles = self.walls.tiles().map(|tiles| tiles.columns() * tiles.rows());
        match &self.tile_costs {
            Some(costs) if Some(costs.len()) != tiles => {
                Err(Error::Invalid { what: "the tiles' costs", must_be: "one for each tile" })
            }
            _ => Ok(()),
        }
    }

    /// Metres by which a distance may miss a limit and still count as meeting it, so that a wall
    /// typed to end on a cell's edge, or at just the clearance, is taken to.
    fn slack(&self) -> f64 {
        rounding(self.floor.min).max(rounding(self.floor.max))
    }

    /// The clearance, less the slack.
    fn keep(&self) -> f64 {
        (f64::from(self.clearance) - self.slack()).max(0.0)
    }
}

fn validate_floor(floor: Bounds) -> Result<(), Error> {
    floor.min.finite("the floor")?;
    floor.max.finite("the floor")?;
    if floor.size().iter().all(|&metres| metres > 0.0) {
        Ok(())
    } else {
        Err(Error::Invalid { what: "the floor", must_be: "wider and deeper than zero" })
    }
}

fn validate_cost(cost: u8) -> Result<(), Error> {
    match cost {
        0 => Err(Error::Invalid { what: "the ground's cost", must_be: "from 1 to 255" }),
        _ => Ok(()),
    }
}
