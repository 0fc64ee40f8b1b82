//! Tiled's objects, as walls and places.

use std::collections::BTreeMap;
use std::path::Path;

use stakeout_ai::geometry::maths::sin_cos_degrees;
use stakeout_ai::yaml::{grouped, quoted};

use super::super::{MAX_PARTS, Outline, text_beside};
use super::cells::TILE_BITS;
use super::{Beside, Document, Fault, Level, Point, Result, parse};

/// The sides of the polygon that stands for a quarter of an ellipse.
const SIDES_A_QUARTER: u32 = 8;

/// An object as it is written, in pixels. What it leaves out comes from its template.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) name: Option<String>,
    pub(super) position: Point,
    pub(super) size: [Option<f64>; 2],
    /// Degrees clockwise round its position.
    pub(super) rotation: Option<f64>,
    /// The tile that it shows.
    pub(super) gid: Option<u32>,
    pub(super) form: Option<Form>,
    pub(super) template: Option<String>,
}

/// What an object is, when it is not a rectangle.
#[derive(Clone)]
pub(super) enum Form {
    Ellipse,
    Capsule,
    Point,
    Text,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

/// The little of a tileset that moves a tile object.
#[derive(Clone, Default)]
pub(super) struct Tileset {
    pub(super) first_gid: u32,
    pub(super) source: Option<String>,
    pub(super) alignment: String,
    pub(super) tile: Point,
}

/// Adds objects to a level, reading each template and tileset file once.
pub(super) struct Objects<'a> {
    tilesets: &'a [Tileset],
    beside: Beside<'a>,
    files: BTreeMap<String, Result<Document>>,
    /// Counted, since a template's are copied for each object made from it.
    corners: usize,
}

impl<'a> Objects<'a> {
    pub(super) fn new(tilesets: &'a [Tileset], beside: Beside<'a>) -> Self {
        Self { tilesets, beside, files: BTreeMap::new(), corners: 0 }
    }

    /// Makes the object a wall if it is on a solid layer, and otherwise a place if it has a name.
    pub(super) fn add(
        &mut self,
        object: &Object,
        solid_layer: Option<&str>,
        to_tiles: &dyn Fn(Point) -> Point,
        level: &mut Level,
    ) -> Result<()> {
        let (object, tileset) = match self.complete(object) {
            Ok(complete) => complete,
            Err(fault) if solid_layer.is_some() => return Err(fault),
            Err(fault) => {
                level.warnings.extend(Some(fault).filter(|_| level.warnings.len() < 10));
                (object.clone(), None)
            }
        };
        let outline = object.outline(tileset.as_ref());
        self.corners += outline.len() + object.name.as_ref().map_or(0, |name| name.len() / 16);
        if self.corners > 8 * MAX_PARTS {
            let limit = grouped(8 * MAX_PARTS);
            return Err(Fault::new(format!("objects have more corners than the limit of {limit}")));
        }
        let rotation = object.rotation.unwrap_or(0.0);
        let (sin, cos) = sin_cos_degrees(rotation);
        let [left, top] = object.position;
        let placed = |[x, y]: Point| to_tiles([left + x * cos - y * sin, top + x * sin + y * cos]);
        let [min, max] = bounds(&outline);
        let name = object.name.as_deref().unwrap_or_default();
        let is_mark = min == max || matches!(object.form, Some(Form::Point | Form::Text));
        let Some(layer) = solid_layer.filter(|_| !is_mark) else {
            level.add_place(name, placed([0, 1].map(|axis| min[axis].midpoint(max[axis]))));
            return Ok(());
        };
        let points = outline.into_iter().map(placed).collect();
        let outline = match object.form {
            None if rotation % 90.0 == 0.0 => Outline::Box(placed(min), placed(max)),
            Some(Form::Polyline(_)) => Outline::Line(points),
            _ => Outline::Polygon(points),
        };
        level.add_wall(name, layer, outline)
    }

    /// The object with what its template gives, and the tileset of its tile if that can be read.
    fn complete(&mut self, own: &Object) -> Result<(Object, Option<Tileset>)> {
        let mut object = own.clone();
        let mut tileset = own.gid.and_then(|gid| holder(self.tilesets, gid));
        if let Some(path) = &own.template {
            let document = self.file(path).as_ref().map_err(Fault::clone)?;
            let base = document.object.as_ref();
            let base =
                base.ok_or_else(|| Fault::new(format!("{} is no template", quoted(path))))?;
            object.name = object.name.or_else(|| base.name.clone());
            object.size = [0, 1].map(|axis| object.size[axis].or(base.size[axis]));
            object.rotation = object.rotation.or(base.rotation);
            object.form = object.form.or_else(|| base.form.clone());
            if let (None, Some(gid)) = (own.gid, base.gid) {
                object.gid = Some(gid);
                tileset = holder(&document.map.tilesets, gid).map(|tileset| {
                    let from_map = |source| Path::new(path).with_file_name(source);
                    let source =
                        tileset.source.map(|source| from_map(source).display().to_string());
                    Tileset { source, ..tileset }
                });
            }
        }
        if let Some(source) = tileset.as_ref().and_then(|tileset| tileset.source.clone()) {
            let document = self.file(&source).as_ref().ok();
            tileset = document.and_then(|document| document.map.tilesets.first().cloned());
        }
        Ok((object, tileset))
    }

    fn file(&mut self, path: &str) -> &Result<Document> {
        self.files.entry(path.to_owned()).or_insert_with(|| {
            parse(&text_beside(path, self.beside)?).map_err(|fault| fault.in_file(path))
        })
    }
}

/// Tilesets are stored in the order of their first ids.
fn holder(tilesets: &[Tileset], gid: u32) -> Option<Tileset> {
    let after = tilesets.partition_point(|tileset| tileset.first_gid <= gid & TILE_BITS);
    tilesets[..after].last().cloned()
}

impl Object {
    /// Its corners from its position, before it is rotated.
    fn outline(&self, tileset: Option<&Tileset>) -> Vec<Point> {
        let tile = tileset.map_or([0.0; 2], |tileset| tileset.tile);
        let [width, height] = [0, 1].map(|axis| self.size[axis].unwrap_or(tile[axis]));
        match &self.form {
            Some(Form::Polygon(points) | Form::Polyline(points)) => points.clone(),
            Some(Form::Point) => Vec::new(),
            Some(Form::Ellipse) => rounded([width, height], [width / 2.0, height / 2.0]),
            Some(Form::Capsule) => rounded([width, height], [width.min(height) / 2.0; 2]),
            None | Some(Form::Text) => {
                let alignment = tileset.map_or("", |tileset| &tileset.alignment);
                let [across, down] = self.gid.map_or([0.0; 2], |_| anchor(alignment));
                let corner = |[x, y]: Point| [(x - across) * width, (y - down) * height];
                [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner).to_vec()
            }
        }
    }
}

/// Where a tile object's position lies in its rectangle, as shares of its width and height.
fn anchor(alignment: &str) -> Point {
    match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    }
}

/// A rectangle whose corners are quarters of an ellipse with those radii.
fn rounded([width, height]: Point, [across, down]: Point) -> Vec<Point> {
    let (right, bottom) = (width - across, height - down);
    let centres = [[right, bottom], [across, bottom], [across, down], [right, down]];
    let quarter = |(quarter, [x, y]): (u32, Point)| {
        (0..=SIDES_A_QUARTER).map(move |side| {
            let turns = f64::from(quarter) + f64::from(side) / f64::from(SIDES_A_QUARTER);
            let (sin, cos) = sin_cos_degrees(90.0 * turns);
            [x + across * cos, y + down * sin]
        })
    };
    (0..).zip(centres).flat_map(quarter).collect()
}

fn bounds(points: &[Point]) -> [Point; 2] {
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
    };
    [extreme(f64::min), extreme(f64::max)]
}
