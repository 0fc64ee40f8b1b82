//! Tilesets, and where Tiled draws a tile of one.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::Outline;
use super::super::solid::{Properties, Traits};
use super::Point;
use super::object::Object;

/// The bits of a global id that name a tile. The other four say how it is flipped and turned.
pub(super) const TILE_BITS: u32 = 0x0FFF_FFFF;
const FLIPS: [u32; 2] = [1 << 31, 1 << 30];
const DIAGONAL: u32 = 1 << 29;

/// Lengths are in pixels.
#[derive(Default)]
pub(super) struct Tileset {
    pub(super) first_gid: u32,
    /// The file that holds all the rest.
    pub(super) source: Option<String>,
    pub(super) alignment: String,
    pub(super) tile: Point,
    pub(super) offset: Point,
    /// `grid` if a layer's tiles are scaled to their cells.
    pub(super) render_size: String,
    /// `preserve-aspect-fit` if scaling keeps their proportions.
    pub(super) fill_mode: String,
    /// Those with anything to say, by their ids.
    pub(super) tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub(super) struct Tile {
    pub(super) class: String,
    pub(super) properties: Properties,
    /// Of its own picture in a collection of images, and otherwise 0.
    pub(super) size: Point,
    /// Its collision shapes as they are written.
    pub(super) shapes: Vec<Object>,
    /// The same from the top-left of its picture, once it has been a wall.
    pub(super) outlines: OnceCell<Vec<Outline>>,
}

/// A tile as a cell or an object shows it.
pub(super) struct Picture {
    pub(super) tileset: Rc<Tileset>,
    /// Within the tileset.
    pub(super) id: u32,
    /// With its flips.
    pub(super) gid: u32,
    /// The map's, which stands in for a size that the tileset does not give.
    pub(super) cell: Point,
}

/// Each side of `size`, or of `otherwise` where that is 0.
pub(super) fn size_or(size: Point, otherwise: Point) -> Point {
    [0, 1].map(|axis| if size[axis] == 0.0 { otherwise[axis] } else { size[axis] })
}

impl Tile {
    pub(super) fn traits(&self) -> Traits<'_> {
        Traits { classes: vec![&self.class], properties: vec![&self.properties] }
    }
}

impl Picture {
    pub(super) fn tile(&self) -> Option<&Tile> {
        self.tileset.tiles.get(&self.id)
    }

    pub(super) fn size(&self) -> Point {
        let own = self.tile().map_or([0.0; 2], |tile| tile.size);
        size_or(own, size_or(self.tileset.tile, self.cell))
    }

    /// Where a point of it lies in a layer, from the top-left of its cell.
    pub(super) fn in_cell(&self) -> impl Fn(Point) -> Point {
        let size = if self.tileset.render_size == "grid" { self.cell } else { self.size() };
        self.in_frame([0.0, self.cell[1] - size[1]], size)
    }

    /// Where a point of it lies in an object of that size, from the object's position.
    pub(super) fn in_object(&self, size: Point) -> impl Fn(Point) -> Point {
        let [across, down] = match self.tileset.alignment.as_str() {
            "topleft" => [0.0, 0.0],
            "top" => [0.5, 0.0],
            "topright" => [1.0, 0.0],
            "left" => [0.0, 0.5],
            "center" => [0.5, 0.5],
            "right" => [1.0, 0.5],
            "bottom" => [0.5, 1.0],
            "bottomright" => [1.0, 1.0],
            _ => [0.0, 1.0],
        };
        self.in_frame([-across * size[0], -down * size[1]], size)
    }

    /// The tileset's offset is scaled with the picture, and never flipped.
    fn in_frame(&self, corner: Point, frame: Point) -> impl Fn(Point) -> Point {
        let (size, gid, offset) = (self.size(), self.gid, self.tileset.offset);
        let mut scale = [0, 1].map(|axis| frame[axis] / size[axis]);
        if self.tileset.fill_mode == "preserve-aspect-fit" {
            scale = [scale[0].min(scale[1]); 2];
        }
        let is_swapped = gid & DIAGONAL != 0;
        // A frame that is laid on its side keeps its bottom-left corner.
        let shift = if is_swapped { (frame[1] - frame[0]) / 2.0 } else { 0.0 };
        let centre = [0, 1].map(|i| corner[i] + frame[i] / 2.0 + offset[i] * scale[i] + shift);
        move |point| {
            let [x, y] = [0, 1].map(|axis| (point[axis] - size[axis] / 2.0) * scale[axis]);
            let out = if is_swapped { [y, x] } else { [x, y] };
            [0, 1].map(|i| centre[i] + if gid & FLIPS[i] == 0 { out[i] } else { -out[i] })
        }
    }
}
