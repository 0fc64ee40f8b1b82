//! Tiled's JSON: maps, tilesets and templates.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use stakeout_ai::yaml::grouped;

use super::super::solid::{Properties, holds};
use super::super::{MAX_PARTS, whole};
use super::cells::{Chunk, Packing};
use super::object::{Form, Object};
use super::tileset::{Tile, Tileset, size_or};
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
    tileoffset: Option<JsonPoint>,
    tilerendersize: String,
    fillmode: String,
    tiles: Collection<JsonTile, u32, JsonTile>,
    /// Where a tile's properties were before Tiled 1.2.
    tileproperties: Collection<IgnoredAny, u32, JsonProperties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonTile {
    id: u32,
    r#type: Option<String>,
    class: Option<String>,
    properties: JsonProperties,
    width: f64,
    height: f64,
    imagewidth: f64,
    imageheight: f64,
    objectgroup: Option<JsonLayer>,
}

type JsonProperties = Collection<JsonProperty, String, Box<RawValue>>;

#[derive(Deserialize)]
struct JsonProperty {
    name: String,
    value: Option<Box<RawValue>>,
}

/// A list, or the map by id or name that stood for it before Tiled 1.2. The other is empty.
struct Collection<Item, Key, Value>(Vec<Item>, BTreeMap<Key, Value>);

impl<I, K, V> Default for Collection<I, K, V> {
    fn default() -> Self {
        Self(Vec::new(), BTreeMap::new())
    }
}

impl<'de, I, K, V> Deserialize<'de> for Collection<I, K, V>
where
    Vec<I>: Deserialize<'de>,
    BTreeMap<K, V>: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        json.deserialize_any(CollectionVisitor(PhantomData))
    }
}

struct CollectionVisitor<I, K, V>(PhantomData<(I, K, V)>);

impl<'de, I, K, V> Visitor<'de> for CollectionVisitor<I, K, V>
where
    Vec<I>: Deserialize<'de>,
    BTreeMap<K, V>: Deserialize<'de>,
{
    type Value = Collection<I, K, V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_unit<E>(self) -> std::result::Result<Self::Value, E> {
        Ok(Collection::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> std::result::Result<Self::Value, A::Error> {
        Ok(Collection(Vec::deserialize(SeqAccessDeserializer::new(list))?, BTreeMap::new()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<Self::Value, A::Error> {
        Ok(Collection(Vec::new(), BTreeMap::deserialize(MapAccessDeserializer::new(map))?))
    }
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
    r#type: Option<String>,
    class: Option<String>,
    properties: JsonProperties,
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

fn from_text<T: DeserializeOwned>(text: &str) -> Result<T> {
    // An empty object takes a hundred times its own size in memory.
    let parts = text.bytes().filter(|&byte| matches!(byte, b'{' | b'[')).count();
    if parts > 2 * MAX_PARTS {
        let (count, limit) = (grouped(parts), grouped(2 * MAX_PARTS));
        return Err(Fault::new(format!(
            "the file has {count} objects and lists; the limit is {limit}"
        )));
    }
    Ok(serde_json::from_str(text)?)
}

pub(super) fn parse_tileset(text: &str) -> Result<Tileset> {
    from_text(text).map(tileset)
}

pub(super) fn parse(text: &str) -> Result<Document> {
    let root: Root = from_text(text)?;
    let (size, tile) = ([root.width, root.height], [root.tilewidth, root.tileheight]);
    let tilesets = root.tilesets.into_iter().chain(root.tileset).map(tileset).collect();
    let (orientation, infinite, layers) = (root.orientation, root.infinite, layers(root.layers)?);
    let map = Map { orientation, size, tile, infinite, tilesets, layers };
    Ok(Document { map, object: root.object.map(object) })
}

fn tileset(json: JsonTileset) -> Tileset {
    let Collection(listed, by_id) = json.tiles;
    let tiles = listed.into_iter().map(|tile| (tile.id, tile)).chain(by_id);
    let mut tiles: BTreeMap<_, _> = tiles.map(|(id, json)| (id, tile(json))).collect();
    for (id, own) in json.tileproperties.1 {
        tiles.entry(id).or_default().properties = properties(own);
    }
    Tileset {
        first_gid: json.firstgid,
        source: json.source,
        alignment: json.objectalignment,
        tile: [json.tilewidth, json.tileheight],
        offset: json.tileoffset.map_or([0.0; 2], |at| [at.x, at.y]),
        render_size: json.tilerendersize,
        fill_mode: json.fillmode,
        tiles,
    }
}

fn tile(json: JsonTile) -> Tile {
    Tile {
        class: class(json.class, json.r#type),
        properties: properties(json.properties),
        size: size_or([json.width, json.height], [json.imagewidth, json.imageheight]),
        shapes: json.objectgroup.into_iter().flat_map(|group| group.objects).map(object).collect(),
        ..Tile::default()
    }
}

/// Tiled 1.9 writes `class` where the others write `type`.
fn class(class: Option<String>, kind: Option<String>) -> String {
    class.filter(|class| !class.is_empty()).or(kind).unwrap_or_default()
}

fn properties(Collection(listed, by_name): JsonProperties) -> Properties {
    let listed = listed.into_iter().filter_map(|property| Some((property.name, property.value?)));
    listed.chain(by_name).map(|(name, value)| (name, holds(value.get()))).collect()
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
    Object {
        name: json.name.unwrap_or_default(),
        class: class(json.class, json.r#type),
        properties: properties(json.properties),
        position: [json.x, json.y],
        size: [json.width, json.height].map(Option::unwrap_or_default),
        rotation: json.rotation,
        gid: json.gid.unwrap_or(0),
        form,
        template: json.template,
    }
}
