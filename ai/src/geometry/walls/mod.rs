//! The set of a level's walls.

mod ground;
mod lines;
mod near;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::index::Index;
use super::sieve::Sieve;
use super::{Bounds, Channel, Faces, Shape, Tiles, Wall, WallId};
use crate::Error;

/// A level's walls and solid tiles, indexed. Only whether a wall is open can change, and a clone
/// shares all the rest. No question allocates.
///
/// A wall includes its surface, and lines are tested with no rounding. So a line that grazes a
/// wall is blocked, none slips between two that touch, and both ends get the same answer.
///
/// ```
/// use stakeout_ai::Vec3;
/// use stakeout_ai::geometry::{Channel, Shape, Wall, WallId, Walls};
///
/// let mut walls = Walls::new([Wall::new(Shape::rect([4.0, -1.0], [5.0, 1.0])?)])?;
/// let (from, to) = (Vec3::ZERO, Vec3::xz(9.0, 0.0));
/// assert_eq!(walls.first_hit(from, to, Channel::Sight, &[]).unwrap().at, Vec3::xz(4.0, 0.0));
/// walls.set_open(WallId::new(0), true)?;
/// assert!(!walls.any_hit(from, to, Channel::Sight, &[]));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walls {
    fixed: Arc<Fixed>,
    /// For each wall, the bits of the channels that it blocks when closed, and [`OPEN`].
    states: Vec<u8>,
    bodies: Bodies,
}

/// Which walls are in a body's way.
#[derive(Clone, Copy, Debug)]
enum Bodies {
    /// All, since there is one floor and no wall has a base.
    MeetAll,
    /// They are this tall, and stand at 0 wherever they are said to be.
    OnOneFloor(f32),
    OnStoreys {
        height: f32,
        step: f32,
    },
}

const OPEN: u8 = 1 << 7;

#[derive(Debug)]
struct Fixed {
    walls: Vec<Wall>,
    parts: Vec<WallShape>,
    index: Index<Label>,
    sieve: Sieve,
    /// The walls that have triangles, if any does.
    meshes: Option<Index<u32>>,
    tiles: Option<Tiles>,
    bounds: Option<Bounds>,
}

/// What a ray needs to know of a part, so that most rays never read the part itself.
#[derive(Clone, Copy, Debug, Default)]
struct Label {
    /// The part's number, doubled; and one more if it is a box of unlimited height.
    part: u32,
    wall: u32,
}

impl Label {
    fn part(self) -> usize {
        self.part as usize / 2
    }

    fn fills_its_bounds(self) -> bool {
        self.part % 2 == 1
    }
}

/// One shape of a wall.
#[derive(Debug)]
struct WallShape {
    wall: u32,
    /// The heights of its underside and its top.
    base: f32,
    height: f32,
    shape: Shape,
    /// Whether it only stands in for the wall's triangles, for bodies.
    is_footprint: bool,
}

impl Default for Walls {
    fn default() -> Self {
        Self::build(Vec::new(), None)
    }
}

impl Walls {
    /// The set of these walls, whose [`WallId`]s count from 0.
    pub fn new(walls: impl IntoIterator<Item = Wall>) -> Result<Self, Error> {
        Self::with_tiles(walls, None)
    }

    /// The same, with the solid tiles of a map too.
    pub fn with_tiles(
        walls: impl IntoIterator<Item = Wall>,
        tiles: impl Into<Option<Tiles>>,
    ) -> Result<Self, Error> {
        let walls: Vec<Wall> = walls.into_iter().collect();
        let is_sound = |wall: &Wall| wall.height >= 0.0 && wall.parts().all(|(_, top)| top >= 0.0);
        if !walls.iter().all(is_sound) {
            return Err(Error::Invalid { what: "a wall's height", must_be: "zero or more" });
        }
        if walls.iter().any(|wall| wall.base.is_some_and(|base| !base.is_finite())) {
            return Err(Error::NotFinite { what: "a wall's base" });
        }
        Ok(Self::build(walls, tiles.into()))
    }

    fn build(walls: Vec<Wall>, tiles: Option<Tiles>) -> Self {
        let mut parts = Vec::new();
        for (wall, listed) in (0..).zip(&walls) {
            parts.extend(listed.parts().map(|(it, height)| WallShape {
                wall,
                base: listed.heights()[0],
                height: listed.base.unwrap_or(0.0) + height,
                shape: it.clone(),
                is_footprint: listed.faces.is_some(),
            }));
        }
        let boxes: Vec<Bounds> = parts.iter().map(|part| part.shape.bounds()).collect();
        let index = Index::new(&boxes, |part| {
            let WallShape { wall, base, height, ref shape, is_footprint } = parts[part];
            let plain =
                shape.is_rect() && base.is_infinite() && height.is_infinite() && !is_footprint;
            Label { part: 2 * part as u32 + u32::from(plain), wall }
        });
        let meshes =
            (0..).zip(&walls).filter_map(|(id, it)| Some((id, it.faces.as_ref()?.bounds())));
        let (ids, spans): (Vec<u32>, Vec<_>) = meshes.unzip();
        let meshes = (!ids.is_empty()).then(|| Index::new(&spans, |it| ids[it]));
        let sieve = Sieve::new(&index, &boxes);
        let bounds = boxes.into_iter().chain(spans).chain(tiles.iter().map(Tiles::bounds));
        let bounds = bounds.reduce(Bounds::union);
        let state = |wall: &Wall| {
            let open = if wall.open { OPEN } else { 0 };
            wall.blocks.iter().fold(open, |bits, channel| bits | channel.bit())
        };
        let states = walls.iter().map(state).collect();
        let fixed = Arc::new(Fixed { walls, parts, index, sieve, meshes, tiles, bounds });
        Self { fixed, states, bodies: Bodies::MeetAll }.for_bodies(super::STOREY, None)
    }

    /// The same walls, as bodies of this height (1.8) meet them. With a `step` bodies go on storeys,
    /// and over what is no higher than that. With none they are all on a floor at 0.
    #[must_use]
    pub fn for_bodies(self, height: f32, step: Option<f32>) -> Self {
        let bodies = match step {
            Some(step) => Bodies::OnStoreys { height, step },
            None if self.list().iter().any(|it| it.base.is_some()) => Bodies::OnOneFloor(height),
            None => Bodies::MeetAll,
        };
        Self { bodies, ..self }
    }

    /// Whether a body whose feet are at this height can pass neither under the wall nor over it.
    #[inline]
    pub fn is_level_with(&self, wall: WallId, feet: f32) -> bool {
        let listed = || self.list().get(wall.index()?);
        match self.bodies {
            Bodies::MeetAll => true,
            Bodies::OnOneFloor(height) => {
                listed().is_none_or(|it| it.base.is_none() || it.is_level_with(0.0, height, 0.0))
            }
            Bodies::OnStoreys { height, step } => {
                listed().is_none_or(|it| it.is_level_with(feet, height, step))
            }
        }
    }

    /// Whether the wall is closed now, and stops a body whose feet are at this height.
    #[inline]
    pub fn stops(&self, wall: WallId, feet: f32) -> bool {
        self.blocks(wall, Channel::Movement) && self.is_level_with(wall, feet)
    }

    fn faces(&self, wall: u32) -> Option<&Faces> {
        self.fixed.walls[wall as usize].faces.as_ref()
    }

    /// A copy as route planning knows it, in which unmapped walls block nothing.
    #[must_use]
    pub fn mapped(&self) -> Self {
        let mut copy = self.clone();
        for (state, _) in copy.states.iter_mut().zip(self.list()).filter(|(_, wall)| wall.unmapped)
        {
            *state &= OPEN;
        }
        copy
    }

    /// The walls as they were given. [`is_open`](Self::is_open) says which are open now.
    pub fn list(&self) -> &[Wall] {
        &self.fixed.walls
    }

    /// The map's tiles, if there is a map.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.fixed.tiles.as_ref()
    }

    /// The box round every wall and the whole map, if there is any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.fixed.bounds
    }

    /// Opens or closes a wall, and says whether that changed it.
    pub fn set_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        let unknown = Error::Invalid { what: "the wall", must_be: "one of the listed walls" };
        let state = wall.index().and_then(|index| self.states.get_mut(index)).ok_or(unknown)?;
        let changed = (*state & OPEN != 0) != open;
        if changed {
            *state ^= OPEN;
        }
        Ok(changed)
    }

    /// Whether the wall is open now.
    pub fn is_open(&self, wall: WallId) -> bool {
        self.state(wall) & OPEN != 0
    }

    /// Whether the wall is closed now, and of a kind that blocks the channel.
    #[inline]
    pub fn blocks(&self, wall: WallId, channel: Channel) -> bool {
        self.state(wall) & (OPEN | channel.bit()) == channel.bit()
    }

    #[inline]
    fn state(&self, wall: WallId) -> u8 {
        wall.index().map_or(!OPEN, |index| self.states.get(index).copied().unwrap_or(0))
    }
}
