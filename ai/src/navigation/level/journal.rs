//! What changes in a level, and what a navigator must remember to pick up where it was.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Level, TerrainId, validate_cost};
use crate::geometry::{Bounds, Channel, Faces, Shape, Wall, WallId, Walls};
use crate::navigation::Request;
use crate::saved::INTERNALS;
use crate::{Error, SnapshotFault, Vec3};

/// A level's doors and terrain at one moment.
#[derive(Clone, Debug)]
pub(super) struct Moment {
    pub(super) walls: Walls,
    pub(super) terrain: Vec<u8>,
    pub(super) floor: Bounds,
    pub(super) has_unmapped: bool,
    /// Whether bodies may be at any height, so that any wall may be in their way.
    has_storeys: bool,
    keep: f64,
    slack: f64,
    /// The level's fingerprint.
    level: u64,
}

/// A search is the same each time that it is run, so a snapshot holds only the level as it was,
/// the request and a count of steps, however large the search has grown. Restoring runs it again.
pub(super) struct Journal<'a> {
    /// The moment at which the search began, and the present one, for [`Moment::load`].
    pub(super) planned: &'a [u8],
    pub(super) now: &'a [u8],
    pub(super) search: Option<(Request, u64)>,
    /// Whether anything has been changed since the search began, even if changed back.
    pub(super) behind: bool,
}

/// More bytes than a journal's fingerprint, search and flag can take.
const HEAD: usize = 128;

impl Moment {
    pub(super) fn new(level: &Level) -> Self {
        let terrain = level.terrain.iter().map(|&(_, cost)| cost).collect();
        let (keep, slack) = (level.keep(), level.slack());
        let (walls, floor) = (level.walls.mapped().for_bodies(level.height, None), level.floor);
        let has_unmapped = walls.list().iter().any(|wall| wall.unmapped);
        let (has_storeys, level) = (false, fingerprint(level));
        Self { walls, terrain, floor, has_unmapped, has_storeys, keep, slack, level }
    }

    pub(super) fn with_storeys(level: &Level) -> Self {
        let flat = Self::new(level);
        let walls = flat.walls.for_bodies(level.height, Some(level.step));
        Self { walls, has_storeys: true, ..flat }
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
            && (self.has_storeys || self.walls.is_level_with(wall, 0.0))
    }

    /// Makes a wall as it is at another moment, and says whether that matters to bodies.
    pub(super) fn match_wall(&mut self, other: &Self, wall: WallId) -> bool {
        self.set_open(wall, other.walls.is_open(wall)) == Ok(true)
    }

    /// Makes every wall and patch of ground as it is at another moment.
    pub(super) fn match_all(&mut self, other: &Self) {
        other.wall_ids().for_each(|wall| _ = self.match_wall(other, wall));
        self.terrain.clone_from(&other.terrain);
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

    /// Writes the cost of each patch of ground, and then a bit for each wall.
    fn store(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.terrain);
        let start = bytes.len();
        bytes.resize(start + self.walls.list().len().div_ceil(8), 0);
        for (index, wall) in self.wall_ids().enumerate() {
            bytes[start + index / 8] |= u8::from(self.walls.is_open(wall)) << (index % 8);
        }
    }

    fn stored_length(&self) -> usize {
        self.terrain.len() + self.walls.list().len().div_ceil(8)
    }

    /// Becomes one of the moments of a journal that was read for its level.
    pub(super) fn load(&mut self, bytes: &[u8]) {
        let (terrain, bits) = bytes.split_at(self.terrain.len());
        self.terrain.copy_from_slice(terrain);
        for (index, wall) in self.wall_ids().enumerate() {
            let set = self.walls.set_open(wall, bits[index / 8] >> (index % 8) & 1 == 1);
            debug_assert!(set.is_ok(), "it is one of its own");
        }
    }

    /// Tells the level, the settings and the code that a journal was written with from others.
    fn fingerprint(&self, settings: impl Serialize) -> u64 {
        let written = (INTERNALS, self.level, settings);
        postcard::to_slice(&written, &mut [0; HEAD]).map_or(0, |bytes| xxh3_64(bytes))
    }
}

impl<'a> Journal<'a> {
    /// It allocates only the first time that it is given a list.
    pub(super) fn write(
        settings: impl Serialize,
        [planned, now]: [&Moment; 2],
        search: Option<(Request, u64)>,
        behind: bool,
        bytes: &mut Vec<u8>,
    ) {
        bytes.reserve(HEAD + 2 * now.stored_length());
        let (head, room) = ((now.fingerprint(settings), search, behind), &mut [0; HEAD]);
        bytes.extend_from_slice(postcard::to_slice(&head, room).unwrap_or_default());
        planned.store(bytes);
        now.store(bytes);
    }

    /// Reads one for a navigator whose level is `like` this.
    pub(super) fn read(
        settings: impl Serialize,
        like: &Moment,
        saved: &'a [u8],
    ) -> Result<Self, Error> {
        type Head = (u64, Option<(Request, u64)>, bool);
        let ((fingerprint, search, behind), moments) =
            postcard::take_from_bytes::<Head>(saved).map_err(|_| SnapshotFault::OtherLevel)?;
        if fingerprint != like.fingerprint(settings) {
            return Err(SnapshotFault::OtherLevel.into());
        }
        let (planned, now) = moments.split_at(moments.len() / 2);
        let is_whole = |moment: &[u8]| {
            moment.len() == like.stored_length() && !moment[..like.terrain.len()].contains(&0)
        };
        let is_valid = search.is_none_or(|(request, _)| request.validate().is_ok());
        if is_valid && is_whole(planned) && is_whole(now) {
            Ok(Self { planned, now, search, behind })
        } else {
            Err(SnapshotFault::Damaged.into())
        }
    }
}

/// A hash of all that routes depend on, as the game first gave it.
pub(super) fn fingerprint(level: &Level) -> u64 {
    let walls = level.walls.list().iter().map(|wall| Some(wall).filter(|it| it.stops_routes()));
    let walls: Vec<_> = walls.map(|wall| wall.map(form)).collect();
    let tiles = level.walls.tiles().map(|tiles| (tiles.bounds(), tiles.size(), tiles.bits()));
    let terrain: Vec<_> = level
        .terrain
        .iter()
        .map(|(shape, cost)| (shape.outline(), shape.heights(), *cost))
        .collect();
    let open: Vec<_> =
        (0..walls.len() as u32).map(|it| level.walls.is_open(WallId::new(it))).collect();
    let costs = level.tile_costs.as_deref().map(xxh3_64);
    let written = (level.floor, level.clearance, level.height, walls, open, tiles, terrain, costs);
    xxh3_64(&crate::base::fingerprinted(&written))
}

/// The room that a wall takes up.
pub(super) fn form(wall: &Wall) -> impl Serialize {
    let outlines: Vec<_> = wall.shapes.iter().map(Shape::outline).collect();
    (outlines, wall.heights(), wall.faces.as_ref().map(Faces::fingerprint))
}
