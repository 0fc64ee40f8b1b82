//! The floor and what stands on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use stakeout_ai::geometry::{Bounds, Gate, STOREY, Shape, WallId, Walls};
use stakeout_ai::navigation::{Level, Link, NavMesh};
use stakeout_ai::{Name, Vec3};

/// The floor, its walls and its ground.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) floor: Bounds,
    /// Whether all of that is ground. If not, only floors, ramps and meshes are.
    pub(crate) has_floor: bool,
    /// As they are in tick 0, with a map's tiles.
    pub(crate) walls: Walls,
    /// The name of each of `walls.list()`. A shape from a level file has one that no user can
    /// write, such as `Walls#12`.
    pub(crate) wall_names: Vec<Name>,
    /// What to call those of them that are no walls to a user, such as a floor.
    pub(crate) nouns: BTreeMap<usize, &'static str>,
    pub(crate) links: Vec<Link>,
    /// The one that an engine has baked.
    pub(crate) navmesh: Option<NavMesh>,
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
            has_floor: true,
            walls: Walls::default(),
            nouns: BTreeMap::new(),
            links: Vec::new(),
            navmesh: None,
            wall_names: Vec::new(),
            tile_costs: None,
            terrain: Vec::new(),
            navigation: Navigation {
                kind: Search::Grid,
                cell: 1.0,
                diagonals: true,
                smooth: true,
                clearance: 0.45,
                bake_cell: None,
                height: STOREY,
                step: 0.4,
                slope: 45.0,
            },
        }
    }
}

impl World {
    /// What a navigator plans on.
    pub(crate) fn level(&self) -> Level {
        let (mut level, wanted) = (Level::new(self.floor, &self.walls), self.navigation);
        (level.clearance, level.has_floor) = (wanted.clearance, self.has_floor);
        (level.height, level.step, level.slope) = (wanted.height, wanted.step, wanted.slope);
        level.tile_costs.clone_from(&self.tile_costs);
        level.links.clone_from(&self.links);
        for terrain in &self.terrain {
            level.add_terrain(terrain.shape.clone(), terrain.cost);
        }
        level
    }

    /// The ground at a point that is nearest to a height, if there are storeys and any is there.
    pub(crate) fn ground(&self, point: Vec3, near: f32) -> Option<Vec3> {
        let floor = (self.has_floor && self.walls.has_faces()).then(|| point.with_y(0.0));
        let grounds = floor.into_iter().chain(self.walls.ground(point, near));
        grounds.min_by(|a, b| (a.y - near).abs().total_cmp(&(b.y - near).abs()))
    }

    /// The point, or if it has no height the ground there that is nearest to a height.
    pub(crate) fn grounded(&self, point: Vec3, near: f32) -> Vec3 {
        match point.has_height() {
            true => point,
            false if self.walls.has_faces() => {
                self.ground(point, near).unwrap_or(point.with_y(near))
            }
            false => point.with_y(0.0),
        }
    }

    /// The heights of the lowest and the highest ground, if there are storeys.
    pub(crate) fn heights(&self) -> Option<[f32; 2]> {
        let all = self.walls.list().iter().filter_map(|wall| Some(wall.faces.as_ref()?.heights()));
        all.reduce(|[low, high], [one, other]| [low.min(one), high.max(other)])
    }

    /// That of each door and each link.
    pub(crate) fn gates(&self) -> impl Iterator<Item = &Gate> {
        let doors = self.walls.list().iter().flat_map(|wall| &wall.door);
        doors.chain(self.links.iter().map(|link| &link.gate))
    }

    /// A wall in the words of a message: ``wall `gate` `` or `tile (3, 4)`.
    pub(crate) fn describe(&self, wall: WallId) -> String {
        match (wall.index(), wall.tile()) {
            (Some(index), _) => {
                format!(
                    "{} `{}`",
                    self.nouns.get(&index).unwrap_or(&"wall"),
                    self.wall_names[index]
                )
            }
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
    /// The `cell` that the file gives, if it does.
    pub(crate) bake_cell: Option<f32>,
    /// Metres, metres and degrees.
    pub(crate) height: f32,
    pub(crate) step: f32,
    pub(crate) slope: f32,
}

/// Which navigator plans routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    Grid,
    Corners,
    Mesh,
}
