//! Tiled's JSON: maps, tilesets and templates.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use stakeout_ai::yaml::grouped;

use super::super::{MAX_PARTS, whole};
use super::cells::{Chunk, Packing};
use super::object::{Form, Object, Tileset};
use super::{Document, Fault, Layer, Map, Point, Result};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Root {
    orientation: Option<String>,
    #[serde(deserialize_with = "whole")]
    width: u64,
    #[serde(deserialize_with = "whole")]
    height: u64,
    tilewidth: f64,
    tileheight: f64,
    infinite: bool,
    layers: Vec<JsonLayer>,
    tilesets: Vec<JsonTileset>,
    /// Of a tileset file.
    objectalignment: String,
    /// Of a template file.
    tileset: Option<JsonTileset>,
    object: Option<JsonObject>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonTileset {
    firstgid: u32,
    source: Option<String>,
    objectalignment: String,
    tilewidth: f64,
    tileheight: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonLayer {
    name: String,
    offsetx: f64,
    offsety: f64,
    #[serde(deserialize_with = "whole")]
    width: u64,
    #[serde(deserialize_with = "whole")]
    height: u64,
    encoding: String,
    compression: String,
    data: Option<Box<RawValue>>,
    chunks: Vec<JsonChunk>,
    layers: Vec<JsonLayer>,
    objects: Vec<JsonObject>,
}

#[derive(Deserialize)]
struct JsonChunk {
    x: i32,
    y: i32,
    #[serde(deserialize_with = "whole")]
    width: u64,
    #[serde(deserialize_with = "whole")]
    height: u64,
    data: Box<RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonObject {
    name: Option<String>,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    gid: Option<u32>,
    template: Option<String>,
    ellipse: bool,
    capsule: bool,
    point: bool,
    text: Option<IgnoredAny>,
    polygon: Option<Vec<JsonPoint>>,
    polyline: Option<Vec<JsonPoint>>,
}

#[derive(Deserialize)]
struct JsonPoint {
    x: f64,
    y: f64,
}

pub(super) fn parse(text: &str) -> Result<Document> {
    // An empty object takes a hundred times its own size in memory.
    let parts = text.bytes().filter(|&byte| matches!(byte, b'{' | b'[')).count();
    if parts > 2 * MAX_PARTS {
        let (count, limit) = (grouped(parts), grouped(2 * MAX_PARTS));
        return Err(Fault::new(format!(
            "the file has {count} objects and lists; the limit is {limit}"
        )));
    }
    let root: Root = serde_json::from_str(text)?;
    let (size, tile) = ([root.width, root.height], [root.tilewidth, root.tileheight]);
    let mut tilesets: Vec<_> = root.tilesets.into_iter().chain(root.tileset).map(tileset).collect();
    if tilesets.is_empty() {
        tilesets.push(Tileset { alignment: root.objectalignment, tile, ..Tileset::default() });
    }
    let (orientation, infinite, layers) = (root.orientation, root.infinite, layers(root.layers)?);
    let map = Map { orientation, size, tile, infinite, tilesets, layers };
    Ok(Document { map, object: root.object.map(object) })
}

fn tileset(json: JsonTileset) -> Tileset {
    let JsonTileset { firstgid, source, objectalignment, tilewidth, tileheight } = json;
    Tileset {
        first_gid: firstgid,
        source,
        alignment: objectalignment,
        tile: [tilewidth, tileheight],
    }
}

fn layers(json: Vec<JsonLayer>) -> Result<Vec<Layer>> {
    json.into_iter().map(layer).collect()
}

fn layer(json: JsonLayer) -> Result<Layer> {
    let packing = Packing::new(&json.encoding, &json.compression)?;
    let (width, height) = (json.width, json.height);
    let fixed = json.data.map(|data| JsonChunk { x: 0, y: 0, width, height, data });
    let chunks =
        json.chunks.into_iter().chain(fixed).map(|JsonChunk { x, y, width, height, data }| {
            // An array of numbers is CSV between brackets.
            let as_csv = |_| data.get().trim_matches(['[', ']']).to_owned();
            let data = serde_json::from_str(data.get()).unwrap_or_else(as_csv);
            Chunk { corner: [x, y], size: [width, height], packing, data }
        });
    Ok(Layer {
        name: json.name,
        offset: [json.offsetx, json.offsety],
        layers: layers(json.layers)?,
        chunks: chunks.collect(),
        objects: json.objects.into_iter().map(object).collect(),
    })
}

fn object(json: JsonObject) -> Object {
    let points =
        |json: Vec<JsonPoint>| -> Vec<Point> { json.iter().map(|at| [at.x, at.y]).collect() };
    let form = (json.polygon.map(points).map(Form::Polygon))
        .or(json.polyline.map(points).map(Form::Polyline))
        .or(json.ellipse.then_some(Form::Ellipse))
        .or(json.capsule.then_some(Form::Capsule))
        .or(json.point.then_some(Form::Point))
        .or(json.text.map(|_| Form::Text));
    let JsonObject { name, x, y, width, height, rotation, gid, template, .. } = json;
    Object { name, position: [x, y], size: [width, height], rotation, gid, form, template }
}
