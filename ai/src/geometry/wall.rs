//! One wall, and what it blocks.

use serde::{Deserialize, Serialize};

use super::{Faces, Gate, Shape};
use crate::Name;

/// Something that a wall can block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// Lines of sight.
    Sight,
    /// Noises.
    Sound,
    /// Bodies and routes, unless they pass under the wall, or on a mesh over it.
    Movement,
}

impl Channel {
    #[inline]
    pub(super) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// Names a wall by its place in the list that [`Walls`](super::Walls) was made from, or a solid
/// tile. A host that answers rays itself numbers its colliders as it likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WallId(WallPlace);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum WallPlace {
    Listed(u32),
    Tile { row: u32, column: u32 },
    Body(u32),
}

impl WallId {
    /// The wall at this place in the list.
    #[inline]
    pub const fn new(index: u32) -> Self {
        Self(WallPlace::Listed(index))
    }

    /// The solid tile in this column and row.
    #[inline]
    pub const fn of_tile(column: usize, row: usize) -> Self {
        Self(WallPlace::Tile { row: row as u32, column: column as u32 })
    }

    /// The body of the actor in this slot, which blocks sight.
    pub(crate) const fn of_body(slot: usize) -> Self {
        Self(WallPlace::Body(slot as u32))
    }

    /// The slot of the actor, if it is the body of one that blocks sight.
    pub const fn body(self) -> Option<usize> {
        if let WallPlace::Body(slot) = self.0 { Some(slot as usize) } else { None }
    }

    /// Its place in the list, unless it is a tile or a body.
    #[inline]
    pub const fn index(self) -> Option<usize> {
        match self.0 {
            WallPlace::Listed(index) => Some(index as usize),
            _ => None,
        }
    }

    /// Its column and row, if it is a tile.
    pub const fn tile(self) -> Option<(usize, usize)> {
        match self.0 {
            WallPlace::Tile { row, column } => Some((column as usize, row as usize)),
            _ => None,
        }
    }
}

/// A wall, a window, a hedge or a door: one or more shapes, solid up to a height. Or else a floor,
/// a ramp or a game's mesh: some triangles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// What a snapshot knows it by in a patched level. One with no name is known by where it stands.
    pub name: Option<Name>,
    /// The floor that it stands on. Several shapes open and close together.
    pub shapes: Vec<Shape>,
    /// The height of its underside. With none it has no underside, and its height counts from 0.
    pub base: Option<f32>,
    /// Its triangles. Lines then meet only those, and bodies only its shapes if it has any.
    pub faces: Option<Faces>,
    /// Who may open it on their way, if it is a door.
    pub door: Option<Gate>,
    /// Whether it never opens or closes, so that a navmesh is baked round it (no).
    pub fixed: bool,
    /// Metres (infinite). A line that touches the top is blocked.
    pub height: f32,
    /// What it stops while it is closed (everything).
    pub blocks: Vec<Channel>,
    /// Labels by which a sensor can ignore it.
    pub tags: Vec<Name>,
    /// Whether it starts open, and so blocks nothing.
    pub open: bool,
    /// Whether route planning is kept from knowing of it.
    pub unmapped: bool,
    /// The height of each shape, for a wall that is lower than `height` in places.
    tops: Vec<f32>,
}

impl Wall {
    /// A closed wall of unlimited height that blocks everything.
    pub fn new(shape: Shape) -> Self {
        Self::of_shapes([shape])
    }

    /// One such wall in several parts.
    pub fn of_shapes(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            name: None,
            shapes: shapes.into_iter().collect(),
            base: None,
            faces: None,
            door: None,
            fixed: false,
            height: f32::INFINITY,
            blocks: vec![Channel::Sight, Channel::Sound, Channel::Movement],
            tags: Vec::new(),
            open: false,
            unmapped: false,
            tops: Vec::new(),
        }
    }

    /// Triangles that block everything and never open. Bodies can walk on those that are level enough.
    pub fn of_faces(faces: Faces) -> Self {
        Self { faces: Some(faces), fixed: true, ..Self::of_shapes([]) }
    }

    /// Triangles that may open, as a door in a game's mesh does. To bodies they are the block that holds them.
    pub fn of_movable_faces(faces: Faces) -> Self {
        let ([low, high], hull) =
            (faces.heights(), Shape::hull(faces.triangles().as_flattened().iter().copied()));
        Self { faces: Some(faces), base: Some(low), height: high - low, ..Self::of_shapes(hull) }
    }

    /// Sets [`base`](Self::base).
    #[must_use]
    pub fn with_base(self, base: f32) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Sets [`door`](Self::door).
    #[must_use]
    pub fn with_door(self, door: Gate) -> Self {
        Self { door: Some(door), ..self }
    }

    /// The heights of its underside and its top. Either may be infinite.
    pub fn heights(&self) -> [f32; 2] {
        [self.base.unwrap_or(f32::NEG_INFINITY), self.base.unwrap_or(0.0) + self.height]
    }

    /// Whether a body whose feet are at this height can pass neither under it nor over it. A wall
    /// with no height at all marks off its ground, as a moat does.
    pub(crate) fn is_level_with(&self, feet: f32, height: f32, step: f32) -> bool {
        const SLACK: f32 = 1e-4;
        let [bottom, top] = self.heights();
        let is_high =
            if self.height > 0.0 { top > feet + step + SLACK } else { top >= feet - step };
        bottom < feet + height - SLACK && is_high
    }

    /// Whether a bake builds it in.
    pub(crate) fn is_fixed(&self) -> bool {
        self.fixed || self.shapes.is_empty()
    }

    /// Whether routes must keep out of it while it is closed.
    pub(crate) fn stops_routes(&self) -> bool {
        !self.unmapped && self.blocks.contains(&Channel::Movement)
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// One such wall in parts that each have a height. Its own is that of the tallest.
    pub fn of_parts(parts: impl IntoIterator<Item = (Shape, f32)>) -> Self {
        let (shapes, tops): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        Self { height: tops.iter().copied().fold(0.0, f32::max), tops, ..Self::of_shapes(shapes) }
    }

    /// Each shape, with its height.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&Shape, f32)> {
        let tops = self.tops.iter().copied().chain(std::iter::repeat(f32::INFINITY));
        // Unlike `min`, this keeps a top that is NaN, to be refused.
        self.shapes
            .iter()
            .zip(tops.map(|top| if top < self.height || top.is_nan() { top } else { self.height }))
    }

    /// Sets [`height`](Self::height), for all of its shapes.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, tops: Vec::new(), ..self }
    }

    /// Sets [`blocks`](Self::blocks).
    #[must_use]
    pub fn with_blocks(self, channels: impl IntoIterator<Item = Channel>) -> Self {
        Self { blocks: channels.into_iter().collect(), ..self }
    }

    /// Adds to [`tags`](Self::tags).
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<Name>) -> Self {
        self.tags.push(tag.into());
        self
    }
}
