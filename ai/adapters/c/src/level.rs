//! The level: its walls, and the navigator that plans among them.

use std::ffi::c_char;

use stakeout_ai::geometry::{Bounds, Channel, Faces, Gate, Shape, Tiles, Wall, WallId, Walls};
use stakeout_ai::navigation::{
    CornerNavigator, GridNavigator, GridSettings, Level, Link, MeshNavigator, NavMesh, Navigator,
    Neighbours,
};
use stakeout_ai::{Time, Vec3};

use crate::edge::{
    ArrayOut, Fault, Result, StakeoutStatus, choice, each, many, maybe_name, name, names, one,
};
use crate::host::bit;
use crate::values::{StakeoutVec3, points};
use crate::world::{StakeoutWorld, World, with};

/// A way to plan routes: on a grid of cells.
pub const STAKEOUT_ROUTES_GRID: u32 = 0;
/// A way to plan routes: between the corners of walls.
pub const STAKEOUT_ROUTES_CORNERS: u32 = 1;
/// A way to plan routes: on a navmesh. Storeys, links and doors that agents open need it.
pub const STAKEOUT_ROUTES_MESH: u32 = 2;

/// A bit of a wall's `flags`: it starts open, and so blocks nothing.
pub const STAKEOUT_WALL_OPEN: u32 = 1;
/// A bit of a wall's `flags`: it never opens, so a navmesh is baked round it.
pub const STAKEOUT_WALL_FIXED: u32 = 2;
/// A bit of a wall's `flags`: route planning does not know of it.
pub const STAKEOUT_WALL_UNMAPPED: u32 = 4;
/// A bit of a wall's `flags`: agents open it on their way, as its `gate` allows.
pub const STAKEOUT_WALL_DOOR: u32 = 8;

/// Who may pass a door or a link, and how. With all of it 0, anybody passes in the usual time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StakeoutGate {
    /// Capabilities. A door opens for any one of them, and a link needs them all.
    pub needs: *const *const c_char,
    /// How many.
    pub need_count: usize,
    /// The game task that opens the door or carries the body, or NULL.
    pub call: *const c_char,
    /// The seconds that passing takes. With 0, a door takes half a second and a link is walked.
    pub takes: f64,
}

/// A wall, a window or a door. Start from `stakeout_default_wall()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutWall {
    /// What a save knows it by in a patched level, or NULL.
    pub name: *const c_char,
    /// Its outline from above: two opposite corners of a box, or a polygon.
    pub outline: *const StakeoutVec3,
    /// How many points.
    pub outline_count: usize,
    /// Labels by which a sense may `ignore` it.
    pub tags: *const *const c_char,
    /// How many.
    pub tag_count: usize,
    /// Of a door.
    pub gate: StakeoutGate,
    /// The height of its underside (minus infinity: it has none, and `height` counts from 0).
    pub base: f32,
    /// Metres from its base to its top (infinity).
    pub height: f32,
    /// Bits of `STAKEOUT_CHANNEL_*` (all).
    pub blocks: u32,
    /// Bits of `STAKEOUT_WALL_*` (none).
    pub flags: u32,
}

/// Ground that costs more to cross.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutTerrain {
    /// Two opposite corners of a box, or a polygon.
    pub outline: *const StakeoutVec3,
    /// How many points.
    pub outline_count: usize,
    /// From 1 to 255.
    pub cost: u8,
}

/// A jump, a ladder or a lift.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutLink {
    /// What events call it.
    pub name: *const c_char,
    /// Who may take it.
    pub gate: StakeoutGate,
    /// One end.
    pub from: StakeoutVec3,
    /// The other.
    pub to: StakeoutVec3,
    /// Whether it leads only from the first to the second.
    pub one_way: bool,
}

/// What a scenario has under `world`. Start from `stakeout_default_level()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutLevel {
    /// Its walls.
    pub walls: *const StakeoutWall,
    /// How many.
    pub wall_count: usize,
    /// Its patches of ground. Where they overlap, the later one counts.
    pub terrain: *const StakeoutTerrain,
    /// How many.
    pub terrain_count: usize,
    /// Its links.
    pub links: *const StakeoutLink,
    /// How many.
    pub link_count: usize,
    /// The level's own triangles, which rays hit and bodies walk on. Three points make one.
    pub mesh: *const StakeoutVec3,
    /// How many points.
    pub mesh_count: usize,
    /// The walkable triangles that your engine has baked. With none, Stakeout bakes its own.
    pub navmesh: *const StakeoutVec3,
    /// How many points.
    pub navmesh_count: usize,
    /// What `stakeout_get_navmesh()` once gave for this level, which spares the bake.
    pub baked: *const u8,
    /// How many bytes.
    pub baked_length: usize,
    /// A map that starts at `min`, row by row from the north: 0 is a wall, and any other the cost of
    /// that ground. It sets the size of the floor.
    pub tiles: *const u8,
    /// Tiles in a row.
    pub columns: usize,
    /// Rows.
    pub rows: usize,
    /// The north-west corner of a floor at a height of 0.
    pub min: StakeoutVec3,
    /// Its south-east corner. With no such floor and no map, only the triangles are ground.
    pub max: StakeoutVec3,
    /// One of `STAKEOUT_ROUTES_*` (a grid; but any triangles, links or doors choose a mesh).
    pub routes: u32,
    /// Metres to a tile (1).
    pub tile: f32,
    /// Metres to a cell of a grid or a bake (0: a tile, or what suits the bake).
    pub cell: f32,
    /// Metres that routes keep from walls (0.45).
    pub clearance: f32,
    /// Metres of headroom that bodies need (1.8).
    pub height: f32,
    /// On a mesh, the metres that they can step up or down (0.4).
    pub step: f32,
    /// On a mesh, the steepest ground that they can walk on, in degrees (45).
    pub slope: f32,
    /// On a grid, 8, or 4 for no diagonal steps (8).
    pub neighbours: u32,
    /// On a grid, 0 leaves needless corners in routes (1).
    pub smooth: u32,
}

/// A level, and how it is searched.
pub(crate) struct Ground {
    pub(crate) level: Level,
    pub(crate) search: Search,
}

pub(crate) enum Search {
    Grid(GridSettings),
    Corners,
    Mesh(NavMesh),
}

impl World {
    pub(crate) fn wall(&self, index: u32) -> Result<WallId> {
        match self.walls.list().get(index as usize).is_some_and(|wall| wall.faces.is_none()) {
            true => Ok(WallId::new(index)),
            false => Err(Fault::invalid(format!("the level has no wall {index}"))),
        }
    }
}

unsafe fn shape(first: *const StakeoutVec3, count: usize) -> Result<Shape> {
    Ok(match unsafe { points(first, count, "outline") }?[..] {
        [one, other] => Shape::rect(one, other)?,
        ref corners => Shape::polygon(corners.iter().copied())?,
    })
}

unsafe fn faces(first: *const StakeoutVec3, count: usize, what: &str) -> Result<Option<Faces>> {
    match unsafe { many(first, count, what) }?.as_chunks::<3>() {
        ([], []) => Ok(None),
        (triangles, []) => Ok(Some(Faces::new(triangles.iter().copied())?)),
        _ => Err(Fault::invalid(format!("`{what}` has {count} points, and three make a triangle"))),
    }
}

impl StakeoutGate {
    unsafe fn read(&self) -> Result<Gate> {
        let mut gate = Gate::default();
        gate.needs = unsafe { names(self.needs, self.need_count, "gate.needs") }?;
        gate.call = unsafe { maybe_name(self.call, "gate.call") }?;
        gate.takes = (self.takes != 0.0).then(|| Time::from_secs_f64(self.takes)).transpose()?;
        Ok(gate)
    }
}

impl StakeoutWall {
    unsafe fn read(&self) -> Result<Wall> {
        let has = |flag| self.flags & flag != 0;
        let mut wall = Wall::new(unsafe { shape(self.outline, self.outline_count) }?);
        wall.blocks.retain(|&channel| self.blocks & bit(channel) != 0);
        (wall.base, wall.height) =
            (Some(self.base).filter(|it| *it != f32::NEG_INFINITY), self.height);
        (wall.open, wall.fixed) = (has(STAKEOUT_WALL_OPEN), has(STAKEOUT_WALL_FIXED));
        wall.unmapped = has(STAKEOUT_WALL_UNMAPPED);
        unsafe {
            wall.name = maybe_name(self.name, "name")?;
            wall.tags = names(self.tags, self.tag_count, "tags")?;
            wall.door = has(STAKEOUT_WALL_DOOR).then(|| self.gate.read()).transpose()?;
        }
        Ok(wall)
    }
}

impl StakeoutLevel {
    unsafe fn level(&self, navmesh: Option<&Faces>) -> Result<Level> {
        let mut walls = unsafe { each((self.walls, self.wall_count), "walls", |it| it.read()) }?;
        walls.extend(unsafe { faces(self.mesh, self.mesh_count, "mesh") }?.map(Wall::of_faces));
        let map = unsafe { many(self.tiles, self.columns.saturating_mul(self.rows), "tiles") }?;
        let is_solid = |column, row: usize| map[row * self.columns + column] == 0_u8;
        let tiles = || Tiles::new(self.min, self.tile, [self.columns, self.rows], is_solid);
        let tiles = (!map.is_empty()).then(tiles).transpose()?;
        let floor = (self.min != self.max).then(|| Bounds::new(self.min, self.max));
        let floor = tiles.as_ref().map(Tiles::bounds).filter(|_| floor.is_none()).or(floor);
        let walls = Walls::with_tiles(walls, tiles)?;
        let mut level = match (floor, navmesh) {
            (Some(floor), _) => Level::new(floor, &walls),
            (None, None) if !walls.has_faces() => {
                return Err(Fault::invalid("the level has no ground: give it `max` or triangles"));
            }
            (None, _) => Level::of_faces(&walls),
        };
        level.floor = navmesh.map(Faces::bounds).into_iter().fold(level.floor, Bounds::union);
        (level.clearance, level.height) = (self.clearance, self.height);
        (level.step, level.slope) = (self.step, self.slope);
        level.tile_costs = map.iter().any(|&cost| cost > 1).then(|| map.into());
        unsafe {
            level.links = each((self.links, self.link_count), "links", |it| {
                let link = Link::new(name(it.name, "name")?, it.from, it.to);
                Ok(link.with_one_way(it.one_way).with_gate(it.gate.read()?))
            })?;
            let patches = each((self.terrain, self.terrain_count), "terrain", |it| {
                Ok((shape(it.outline, it.outline_count)?, it.cost))
            })?;
            patches.into_iter().for_each(|(shape, cost)| _ = level.add_terrain(shape, cost));
        }
        Ok(level)
    }

    unsafe fn read(&self) -> Result<Ground> {
        let navmesh = unsafe { faces(self.navmesh, self.navmesh_count, "navmesh") }?;
        let baked = unsafe { many(self.baked, self.baked_length, "baked") }?;
        let level = unsafe { self.level(navmesh.as_ref()) }?;
        let cell = Some(self.cell).filter(|cell| *cell != 0.0);
        let needs_mesh = level.walls.has_faces()
            || !(level.links.is_empty() && baked.is_empty())
            || level.walls.list().iter().any(|wall| wall.door.is_some());
        let [is_grid, is_mesh] =
            choice(self.routes, &[[true, false], [false; 2], [false, true]], "routes")?;
        let search = match navmesh {
            Some(triangles) => Search::Mesh(NavMesh::new(&triangles)?),
            None if !baked.is_empty() => Search::Mesh(NavMesh::from_bytes(baked)?),
            None if is_mesh || needs_mesh => Search::Mesh(NavMesh::bake(&level, cell)?),
            None if is_grid => Search::Grid(
                GridSettings::default()
                    .with_cell(cell.unwrap_or(self.tile))
                    .with_smoothing(self.smooth != 0)
                    .with_neighbours(match self.neighbours {
                        4 => Neighbours::Four,
                        8 => Neighbours::Eight,
                        _ => return Err(Fault::invalid("`neighbours` must be 4 or 8")),
                    }),
            ),
            None => Search::Corners,
        };
        Ok(Ground { level, search })
    }
}

/// A closed wall of unlimited height that blocks everything, and has no outline yet.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_default_wall() -> StakeoutWall {
    StakeoutWall {
        name: std::ptr::null(),
        outline: std::ptr::null(),
        outline_count: 0,
        tags: std::ptr::null(),
        tag_count: 0,
        gate: StakeoutGate::default(),
        base: f32::NEG_INFINITY,
        height: f32::INFINITY,
        blocks: [Channel::Sight, Channel::Sound, Channel::Movement].map(bit).iter().sum(),
        flags: 0,
    }
}

/// A level with a scenario's usual settings, and nothing in it yet.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_default_level() -> StakeoutLevel {
    let Level { clearance, height, step, slope, .. } =
        Level::new(Bounds::around(Vec3::ZERO, 0.0), &Walls::default());
    // SAFETY: Every field is a number or a raw pointer.
    let empty = unsafe { std::mem::zeroed() };
    StakeoutLevel { tile: 1.0, clearance, height, step, slope, neighbours: 8, smooth: 1, ..empty }
}

/// Gives the world its level, in place of any other. Agents plan their routes again. Until a world has
/// one, a task that needs a route fails with `no_navigator`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_set_level(
    world: StakeoutWorld,
    level: *const StakeoutLevel,
) -> StakeoutStatus {
    with(world, |world| {
        let ground = unsafe { one(level, "level")?.read() }?;
        let level = ground.level.clone();
        let navigator: Box<dyn Navigator> = match &ground.search {
            Search::Grid(settings) => Box::new(GridNavigator::new(level, *settings)?),
            Search::Corners => Box::new(CornerNavigator::new(level)?),
            Search::Mesh(mesh) => Box::new(MeshNavigator::new(level, mesh.clone())?),
        };
        world.runtime.set_navigator(navigator);
        world.walls = ground.level.walls.clone();
        world.ground = Some(ground);
        Ok(())
    })
}

/// Gives the level's navmesh as bytes, for a game that bakes ahead of time. Later releases read them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_get_navmesh(
    world: StakeoutWorld,
    bytes: *mut *const u8,
    count: *mut usize,
) -> StakeoutStatus {
    with(world, |world| match &world.ground {
        Some(Ground { search: Search::Mesh(mesh), .. }) => {
            let bytes = unsafe { ArrayOut::new(bytes, count, "bytes") }?;
            bytes.give(&mut world.given.navmesh, mesh.to_bytes())
        }
        _ => Err(Fault::invalid("the world has no level that plans on a mesh")),
    })
}
