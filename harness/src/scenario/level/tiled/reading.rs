//! Turns a map's tiles and objects into walls and places.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::super::builder::{Builder, Called, footprint};
use super::super::solid::{LayerFilter, Rules, Selection, Traits};
use super::super::{Outline, runs};
use super::cells::Chunk;
use super::files::Files;
use super::object::Object;
use super::tileset::{Picture, TILE_BITS, Tile, Tileset, size_or};
use super::{Level, Placed, Point, Result};

/// Lengths are in pixels.
pub(super) struct Reading<'a> {
    pub(super) files: Files<'a>,
    /// In the order of their first ids.
    pub(super) tilesets: &'a [Rc<Tileset>],
    pub(super) cell: Point,
    /// Where the level's top-left corner is in the map.
    pub(super) corner: Point,
    pub(super) selection: Selection<'a>,
    pub(super) level: Builder,
}

/// What each global id blocks, from the top-left of its cell.
type Stamps = BTreeMap<u32, Vec<Outline>>;

impl Reading<'_> {
    pub(super) fn add_layer(&mut self, placed: &Placed<'_>) -> Result<()> {
        let Placed { layer, offset, rules, .. } = placed;
        self.selection.refuse_values(rules)?;
        self.level.start_layer(&layer.name);
        let (corner, width) = (self.corner, self.cell[0]);
        let to_tiles = |pixel: Point| [0, 1].map(|i| (pixel[i] + offset[i] - corner[i]) / width);
        let mut stamps = Stamps::new();
        for chunk in layer.chunks.iter().filter(|_| !rules.is_empty()) {
            self.add_chunk(chunk, rules, &mut stamps, to_tiles)?;
        }
        for object in &layer.objects {
            self.add_object(object, rules, to_tiles)?;
        }
        self.level.end_layer()
    }

    pub(super) fn finish(mut self) -> Result<Level> {
        let tilesets = self.tilesets.iter().filter(|_| self.selection.has_unmet());
        let tilesets: Vec<_> = tilesets.filter_map(|it| self.files.tileset(it).ok()).collect();
        let tiles = || tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let warnings = self.selection.finish(&Traits {
            classes: tiles().map(|tile| tile.class.as_str()).collect(),
            properties: tiles().map(|tile| &tile.properties).collect(),
        })?;
        Ok(self.level.finish(warnings))
    }

    fn add_chunk(
        &mut self,
        chunk: &Chunk,
        rules: &Rules,
        stamps: &mut Stamps,
        to_tiles: impl Fn(Point) -> Point,
    ) -> Result<()> {
        let (gids, cell) = (chunk.gids(self.level.take_cells(chunk.size)?)?, self.cell);
        for (row, gids) in gids.chunks((chunk.size[0] as usize).max(1)).enumerate() {
            for run in runs(gids, |gid| gid & TILE_BITS != 0) {
                let stamp = match stamps.entry(gids[run.start]) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.stamp(gids[run.start], rules)?),
                };
                for column in run {
                    let index = [column, row];
                    let at =
                        [0, 1].map(|i| (f64::from(chunk.corner[i]) + index[i] as f64) * cell[i]);
                    for outline in stamp.iter() {
                        let placed = outline.moved(|[x, y]| to_tiles([at[0] + x, at[1] + y]));
                        self.level.add_block(placed)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn stamp(&mut self, gid: u32, rules: &Rules) -> Result<Vec<Outline>> {
        let picture = self.picture(self.tilesets, gid, rules)?;
        if !self.selection.is_wall(rules, &picture.tile().map(Tile::traits).unwrap_or_default()) {
            return Ok(Vec::new());
        }
        let drawn = picture.in_cell();
        Ok(match self.shapes(&picture)? {
            [] => vec![footprint([[0.0; 2], picture.size()].map(drawn), self.cell)],
            shapes => shapes.iter().map(|shape| shape.moved(&drawn)).collect(),
        })
    }

    /// Makes the object a wall if the rules choose it, and otherwise a place.
    fn add_object(
        &mut self,
        own: &Object,
        rules: &Rules,
        to_tiles: impl Fn(Point) -> Point,
    ) -> Result<()> {
        let template = match self.files.template(own) {
            Err(fault) if rules.is_empty() => {
                self.level.warn(fault);
                None
            }
            template => template?,
        };
        let base = template.as_ref().map(|template| &template.object);
        let object = own.over(base);
        let tilesets = match &template {
            Some(template) if own.gid == 0 => &template.tilesets,
            _ => self.tilesets,
        };
        let picture = (object.gid != 0).then(|| self.picture(tilesets, object.gid, rules));
        let picture = picture.transpose()?;
        let tile = picture.as_ref().and_then(Picture::tile);
        let class = match tile {
            Some(tile) if object.class.is_empty() => &tile.class,
            _ => &object.class,
        };
        let inherited = [base.map(|base| &base.properties), tile.map(|tile| &tile.properties)];
        let properties = [&own.properties].into_iter().chain(inherited.into_iter().flatten());
        let traits = Traits { classes: vec![class], properties: properties.collect() };
        let is_wall = self.selection.is_wall(rules, &traits);

        let outlines = match &picture {
            Some(picture) => {
                let drawn = picture.in_object(size_or(object.size, picture.size()));
                match if is_wall { self.shapes(picture)? } else { &[] } {
                    [] => vec![Outline::Box([0.0; 2], picture.size()).moved(drawn)],
                    shapes => shapes.iter().map(|shape| shape.moved(&drawn)).collect(),
                }
            }
            None => vec![object.outline()],
        };
        let corners: usize = outlines.iter().map(|outline| outline.points().len()).sum();
        self.level.take_corners(corners + (object.name.len() + class.len()) / 16)?;
        let called = Called { name: &object.name, class };
        if is_wall && (picture.is_some() || object.can_block(&outlines[0])) {
            let placed = outlines.iter().map(|outline| object.placed(outline).moved(&to_tiles));
            return self.level.add_wall(called, placed.collect());
        }
        let [min, max] = outlines[0].bounds();
        let centre = object.turning()([0, 1].map(|axis| min[axis].midpoint(max[axis])));
        self.level.add_place(called, to_tiles(centre))
    }

    fn picture(&mut self, tilesets: &[Rc<Tileset>], gid: u32, rules: &Rules) -> Result<Picture> {
        let after = tilesets.partition_point(|tileset| tileset.first_gid <= gid & TILE_BITS);
        let named = tilesets[..after].last().cloned().unwrap_or_default();
        let is_whole = |part: &LayerFilter| matches!(part, LayerFilter::Unsaid | LayerFilter::All);
        let tileset = match self.files.tileset(&named) {
            Err(fault)
                if rules.is_empty()
                    || (fault.is_absent && self.selection.parts(rules).all(is_whole)) =>
            {
                let help = "without it, its tiles are read as plain ones of the map's tile size";
                self.level.warn(fault.help(help));
                Rc::default()
            }
            tileset => tileset?,
        };
        Ok(Picture { tileset, id: (gid & TILE_BITS) - named.first_gid, gid, cell: self.cell })
    }

    /// A tile's collision shapes, from the top-left of its picture.
    fn shapes<'p>(&mut self, picture: &'p Picture) -> Result<&'p [Outline]> {
        let Some(tile) = picture.tile() else { return Ok(&[]) };
        if let Some(outlines) = tile.outlines.get() {
            return Ok(outlines);
        }
        let mut outlines = Vec::new();
        for own in &tile.shapes {
            let template = self.files.template(own)?;
            let shape = own.over(template.as_ref().map(|template| &template.object));
            let outline = shape.outline();
            self.level.take_corners(outline.points().len())?;
            outlines.extend(shape.can_block(&outline).then(|| shape.placed(&outline)));
        }
        Ok(tile.outlines.get_or_init(|| outlines))
    }
}
