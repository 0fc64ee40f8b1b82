//! What changes in a level, and what a navigator must remember to pick up where it was.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Level, TerrainId, validate_cost};
use crate::geometry::{Bounds, Channel, Shape, Wall, WallId, Walls};
use crate::navigation::Request;
use crate::{Error, SnapshotFault, Vec3};

/// A level's doors and terrain at one moment.
#[derive(Clone, Debug)]
pub(super) struct Moment {
    pub(super) walls: Walls,
    pub(super) terrain: Vec<u8>,
    pub(super) floor: Bounds,
    keep: f64,
    slack: f64,
    /// The level's fingerprint.
    level: u64,
}

/// A search is the same each time that it is run, so a snapshot holds only the level as it was,
/// the request and a count of steps, however large the search has grown. Restoring runs it again.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    /// Tells the level and the settings that it was saved with from others.
    fingerprint: u64,
    planned: Changes,
    now: Changes,
    search: Option<(Request, u64)>,
    behind: bool,
}

/// What a [`Journal`] was written from.
pub(super) struct Resumed {
    pub(super) planned: Moment,
    pub(super) now: Moment,
    pub(super) search: Option<(Request, u64)>,
    /// Whether anything has been changed since the search began, even if changed back.
    pub(super) behind: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Changes {
    open: Vec<u32>,
    terrain: Vec<u8>,
}

impl Moment {
    pub(super) fn new(level: &Level) -> Self {
        let terrain = level.terrain.iter().map(|&(_, cost)| cost).collect();
        let (keep, slack) = (level.keep(), level.slack());
        let (walls, floor) = (level.walls.mapped(), level.floor);
        Self { walls, terrain, floor, keep, slack, level: fingerprint(level) }
    }

    pub(super) fn wall_ids(&self) -> impl Iterator<Item = WallId> + use<> {
        (0..self.walls.list().len() as u32).map(WallId::new)
    }

    /// Opens or closes a wall, and says whether that matters to bodies.
    pub(super) fn set_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        let blocked = self.blocks(wall);
        self.walls.set_open(wall, open)?;
        Ok(blocked != self.blocks(wall))
    }

    pub(super) fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        validate_cost(cost)?;
        let unknown = Error::Invalid { what: "the terrain", must_be: "one of the level's" };
        *self.terrain.get_mut(terrain.index()).ok_or(unknown)? = cost;
        Ok(())
    }

    pub(super) fn blocks(&self, wall: WallId) -> bool {
        self.walls.blocks(wall, Channel::Movement)
    }

    /// Makes a wall as it is at another moment, and says whether that matters to bodies.
    pub(super) fn match_wall(&mut self, other: &Self, wall: WallId) -> bool {
        self.set_open(wall, other.walls.is_open(wall)) == Ok(true)
    }

    /// Metres to the nearest wall, if one is that near.
    pub(super) fn gap(&self, point: Vec3, within: f64) -> Option<f64> {
        self.walls.nearest(point, within, |wall| self.blocks(wall)).map(|(_, metres)| metres)
    }

    pub(super) fn is_on_floor(&self, point: Vec3) -> bool {
        point.floor_distance(self.floor.nearest(point)) <= self.slack
    }

    /// Whether the point is on the floor and in no wall.
    pub(super) fn is_open_ground(&self, point: Vec3) -> bool {
        self.is_on_floor(point) && self.walls.can_sweep(point, point, 0.0)
    }

    /// Whether the line keeps the level's clearance from every wall.
    pub(super) fn keeps_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.walls.can_sweep(from, to, self.keep)
    }

    /// Whether a body of this radius fits at the point.
    pub(super) fn fits(&self, point: Vec3, radius: f32) -> bool {
        self.walls.can_sweep(point, point, f64::from(radius) - self.slack)
    }

    /// How far from walls a body that starts at the point can be asked to stay.
    pub(super) fn room(&self, point: Vec3, radius: f64) -> f64 {
        let most = self.keep.min(radius);
        (self.gap(point, most).unwrap_or(most) - self.slack).max(0.0)
    }

    pub(super) fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let room = || self.room(from, self.keep).min(self.room(to, self.keep));
        self.is_open_ground(to) && self.walls.can_sweep(from, to, room())
    }

    /// A wall that a leg only leads away from is not in its way, however near it starts.
    pub(super) fn obstructs(&self, wall: WallId, from: Vec3, to: Vec3) -> bool {
        let listed = wall.index().and_then(|index| self.walls.list().get(index));
        let near = Bounds::new(from, to).grown(self.keep as f32);
        let shapes = listed.filter(|_| self.blocks(wall)).map_or(&[][..], |wall| &wall.shapes);
        shapes.iter().filter(|shape| shape.bounds().touches(&near)).any(|shape| {
            let gap = shape.segment_distance(from, to);
            gap == 0.0 || gap < self.keep.min(shape.distance(from) - self.slack)
        })
    }

    fn changes(&self) -> Changes {
        let open =
            (0..self.walls.list().len() as u32).filter(|&at| self.walls.is_open(WallId::new(at)));
        Changes { open: open.collect(), terrain: self.terrain.clone() }
    }

    fn with(&self, changes: Changes) -> Option<Self> {
        let mut moment = Self { terrain: changes.terrain, ..self.clone() };
        self.wall_ids().try_for_each(|wall| moment.set_open(wall, false).map(drop)).ok()?;
        for wall in changes.open {
            moment.set_open(WallId::new(wall), true).ok()?;
        }
        let whole = moment.terrain.len() == self.terrain.len() && !moment.terrain.contains(&0);
        whole.then_some(moment)
    }

    fn fingerprint(&self, settings: impl Serialize) -> u64 {
        hash((self.level, settings))
    }
}

impl Journal {
    pub(super) fn write(
        settings: impl Serialize,
        [planned, now]: [&Moment; 2],
        search: Option<(Request, u64)>,
        behind: bool,
    ) -> Vec<u8> {
        let fingerprint = now.fingerprint(settings);
        let journal =
            Self { fingerprint, planned: planned.changes(), now: now.changes(), search, behind };
        postcard::to_allocvec(&journal).unwrap_or_default()
    }

    /// Reads one for a navigator whose level is `like` this.
    pub(super) fn read(
        settings: impl Serialize,
        like: &Moment,
        saved: &[u8],
    ) -> Result<Resumed, Error> {
        let Self { fingerprint, planned, now, search, behind } =
            postcard::from_bytes(saved).map_err(|_| SnapshotFault::OtherLevel)?;
        if fingerprint != like.fingerprint(settings) {
            return Err(SnapshotFault::OtherLevel.into());
        }
        let is_valid = search.is_none_or(|(request, _)| request.validate().is_ok());
        match (like.with(planned), like.with(now)) {
            (Some(planned), Some(now)) if is_valid => Ok(Resumed { planned, now, search, behind }),
            _ => Err(SnapshotFault::Damaged.into()),
        }
    }
}

/// A hash of all that routes depend on and that can't change, as the game gave it.
fn fingerprint(level: &Level) -> u64 {
    let stops_routes = |wall: &&Wall| !wall.unmapped && wall.blocks.contains(&Channel::Movement);
    let walls = level.walls.list().iter().map(|wall| Some(wall).filter(stops_routes));
    let shapes =
        walls.map(|wall| wall.iter().flat_map(|it| &it.shapes).map(Shape::outline).collect());
    let walls: Vec<Vec<_>> = shapes.collect();
    let tiles = level.walls.tiles().map(|tiles| (tiles.bounds(), tiles.size(), tiles.bits()));
    let terrain: Vec<_> = level.terrain.iter().map(|(shape, _)| shape.outline()).collect();
    let costs = level.tile_costs.as_deref().map(xxh3_64);
    hash((level.floor, level.clearance, walls, tiles, terrain, costs))
}

fn hash(value: impl Serialize) -> u64 {
    xxh3_64(&postcard::to_allocvec(&value).unwrap_or_default())
}
