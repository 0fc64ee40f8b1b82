//! The floor and what stands on it.

use std::sync::Arc;

use stakeout_ai::geometry::{Bounds, Shape, WallId, Walls};
use stakeout_ai::{Name, Vec3};

/// The floor, its walls and its ground.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) floor: Bounds,
    /// As they are in tick 0, with a map's tiles.
    pub(crate) walls: Walls,
    /// The name of each of `walls.list()`. A shape from a level file has one that no user can
    /// write, such as `Walls#12`.
    pub(crate) wall_names: Vec<Name>,
    /// The cost of each of `walls.tiles()`, row by row, unless all cost 1.
    pub(crate) tile_costs: Option<Arc<[u8]>>,
    /// Laid over the tiles' costs, and a later one over an earlier.
    pub(crate) terrain: Vec<Terrain>,
    pub(crate) navigation: Navigation,
}

impl Default for World {
    fn default() -> Self {
        Self {
            floor: Bounds::around(Vec3::ZERO, 0.0),
            walls: Walls::default(),
            wall_names: Vec::new(),
            tile_costs: None,
            terrain: Vec::new(),
            navigation: Navigation {
                kind: Search::Grid,
                cell: 1.0,
                diagonals: true,
                smooth: true,
                clearance: 0.45,
            },
        }
    }
}

impl World {
    /// A wall in the words of a message: ``wall `gate` `` or `tile (3, 4)`.
    pub(crate) fn describe(&self, wall: WallId) -> String {
        match (wall.index(), wall.tile()) {
            (Some(index), _) => format!("wall `{}`", self.wall_names[index]),
            (_, tile) => format!("tile {:?}", tile.unwrap_or_default()),
        }
    }
}

/// Ground that costs more, or less, to cross.
#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub(crate) name: Name,
    pub(crate) shape: Shape,
    /// From 1 to 255.
    pub(crate) cost: u8,
}

/// How routes are planned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Navigation {
    pub(crate) kind: Search,
    /// Metres.
    pub(crate) cell: f32,
    /// Eight neighbours, not four.
    pub(crate) diagonals: bool,
    pub(crate) smooth: bool,
    /// Metres.
    pub(crate) clearance: f32,
}

/// Which navigator plans routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    Grid,
    Corners,
}
