//! Tiled's XML: maps, tilesets and templates.

use std::str::FromStr;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use stakeout_ai::yaml::{MAX_DEPTH, grouped, quoted};

use super::super::MAX_PARTS;
use super::super::solid::{Properties, holds};
use super::cells::{Chunk, Packing};
use super::object::{Form, Object};
use super::tileset::{Tile, Tileset, size_or};
use super::{Document, Fault, Layer, Point, Result};

struct Parser<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    depth: usize,
    parts: usize,
}

struct Element<'a>(BytesStart<'a>);

pub(super) fn parse(text: &str) -> Result<Document> {
    let mut parser = Parser { reader: quick_xml::Reader::from_str(text), depth: 0, parts: 0 };
    parser.reader.config_mut().expand_empty_elements = true;
    let mut document = Document::default();
    let result = parser.children(|parser, element| parser.top(element, &mut document));
    result.map_err(|fault| fault.at_byte(text, parser.reader.buffer_position() as usize))?;
    Ok(document)
}

fn malformed(error: impl std::fmt::Display) -> Fault {
    Fault::new(format!("this is not valid XML: {error:.200}", error = error.to_string()))
}

impl<'a> Parser<'a> {
    /// Reads to the end of the open element, and gives its text. `visit` must do so for each child.
    fn children(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Element<'a>) -> Result<()>,
    ) -> Result<String> {
        if self.depth > MAX_DEPTH {
            let depth = self.depth;
            return Err(Fault::new(format!(
                "this is {depth} levels of nesting; the limit is {MAX_DEPTH}"
            )));
        }
        self.depth += 1;
        let mut text = String::new();
        loop {
            match self.reader.read_event().map_err(malformed)? {
                Event::Start(start) => visit(self, &Element(start))?,
                Event::Text(part) => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::Eof if self.depth > 1 => return Err(malformed("the file is cut short")),
                Event::End(_) | Event::Eof => break,
                _ => {}
            }
        }
        self.depth -= 1;
        Ok(text)
    }

    fn skip(&mut self, element: &Element<'a>) -> Result<()> {
        self.reader.read_to_end(element.0.name()).map(drop).map_err(malformed)
    }

    fn count(&mut self, parts: usize) -> Result<()> {
        self.parts += parts;
        if self.parts > MAX_PARTS {
            let limit = grouped(MAX_PARTS);
            return Err(Fault::new(format!(
                "layers, tiles, objects, properties and corners pass the limit of {limit}"
            )));
        }
        Ok(())
    }

    /// The root element, or a child of it.
    fn top(&mut self, element: &Element<'a>, document: &mut Document) -> Result<()> {
        let map = &mut document.map;
        match element.name() {
            "map" | "template" => {
                map.orientation = element.get("orientation")?;
                map.size = element.pair("width", "height")?;
                map.tile = element.pair("tilewidth", "tileheight")?;
                map.infinite = element.get::<u8>("infinite")? == Some(1);
                self.children(|parser, child| parser.top(child, document)).map(drop)
            }
            "tileset" => self.tileset(element).map(|tileset| map.tilesets.push(tileset)),
            "object" => self.object(element).map(|object| document.object = Some(object)),
            _ => self.layer(element, &mut map.layers),
        }
    }

    fn tileset(&mut self, element: &Element<'a>) -> Result<Tileset> {
        self.count(1)?;
        let mut tileset = Tileset {
            first_gid: element.get("firstgid")?.unwrap_or(0),
            source: element.get("source")?,
            alignment: element.get("objectalignment")?.unwrap_or_default(),
            tile: element.pair("tilewidth", "tileheight")?,
            render_size: element.get("tilerendersize")?.unwrap_or_default(),
            fill_mode: element.get("fillmode")?.unwrap_or_default(),
            ..Tileset::default()
        };
        self.children(|parser, child| match child.name() {
            "tile" => {
                tileset.tiles.insert(child.get("id")?.unwrap_or(0), parser.tile(child)?);
                Ok(())
            }
            "tileoffset" => {
                tileset.offset = child.pair("x", "y")?;
                parser.skip(child)
            }
            _ => parser.skip(child),
        })?;
        Ok(tileset)
    }

    fn tile(&mut self, element: &Element<'a>) -> Result<Tile> {
        self.count(1)?;
        let size = element.pair("width", "height")?;
        let (mut tile, mut groups) =
            (Tile { class: element.class()?, size, ..Tile::default() }, vec![]);
        self.children(|parser, child| match child.name() {
            "properties" => parser.properties(&mut tile.properties),
            "image" => {
                tile.size = size_or(size, child.pair("width", "height")?);
                parser.skip(child)
            }
            _ => parser.layer(child, &mut groups),
        })?;
        tile.shapes = groups.into_iter().flat_map(|group| group.objects).collect();
        Ok(tile)
    }

    fn properties(&mut self, properties: &mut Properties) -> Result<()> {
        let property = |parser: &mut Self, child: &Element<'a>| {
            parser.count(1)?;
            let text = parser.children(Self::skip)?;
            let value = child.get("value")?.unwrap_or(text);
            properties.extend(child.get("name")?.map(|name| (name, holds(&value))));
            Ok(())
        };
        self.children(property).map(drop)
    }

    /// Adds the element to `layers`, if it is one.
    fn layer(&mut self, element: &Element<'a>, layers: &mut Vec<Layer>) -> Result<()> {
        if !matches!(element.name(), "layer" | "objectgroup" | "group" | "imagelayer") {
            return self.skip(element);
        }
        self.count(1)?;
        let name = element.get("name")?.unwrap_or_default();
        let mut layer =
            Layer { name, offset: element.pair("offsetx", "offsety")?, ..Layer::default() };
        self.children(|parser, child| match child.name() {
            "data" => parser.data(child, element.pair("width", "height")?, &mut layer.chunks),
            "object" => parser.object(child).map(|object| layer.objects.push(object)),
            _ => parser.layer(child, &mut layer.layers),
        })?;
        layers.push(layer);
        Ok(())
    }

    fn data(
        &mut self,
        element: &Element<'a>,
        size: [u64; 2],
        chunks: &mut Vec<Chunk>,
    ) -> Result<()> {
        let [encoding, compression]: [String; 2] = element.pair("encoding", "compression")?;
        let packing = Packing::new(&encoding, &compression)?;
        let data = self.tiles(|parser, chunk| {
            parser.count(1)?;
            let (corner, size) = (chunk.pair("x", "y")?, chunk.pair("width", "height")?);
            chunks.push(Chunk { corner, size, packing, data: parser.tiles(Self::skip)? });
            Ok(())
        })?;
        // An infinite map keeps its tiles in chunks, and may have none.
        if !data.trim().is_empty() {
            self.count(1)?;
            chunks.push(Chunk { corner: [0; 2], size, packing, data });
        }
        Ok(())
    }

    /// An element's text, with its `<tile>` children added as CSV.
    fn tiles(
        &mut self,
        mut chunk: impl FnMut(&mut Self, &Element<'a>) -> Result<()>,
    ) -> Result<String> {
        let mut csv = String::new();
        let text = self.children(|parser, child| match child.name() {
            "chunk" => chunk(parser, child),
            "tile" => {
                csv.extend([child.get("gid")?.unwrap_or(0_u32).to_string().as_str(), ","]);
                parser.skip(child)
            }
            _ => parser.skip(child),
        })?;
        Ok(text + &csv)
    }

    fn object(&mut self, element: &Element<'a>) -> Result<Object> {
        self.count(1)?;
        let mut object = Object {
            name: element.get("name")?.unwrap_or_default(),
            class: element.class()?,
            position: element.pair("x", "y")?,
            size: element.pair("width", "height")?,
            rotation: element.get("rotation")?,
            gid: element.get("gid")?.unwrap_or(0),
            template: element.get("template")?,
            ..Object::default()
        };
        self.children(|parser, child| {
            object.form = match child.name() {
                "properties" => return parser.properties(&mut object.properties),
                "ellipse" => Some(Form::Ellipse),
                "capsule" => Some(Form::Capsule),
                "point" => Some(Form::Point),
                "text" => Some(Form::Text),
                "polygon" => Some(Form::Polygon(parser.points(child)?)),
                "polyline" => Some(Form::Polyline(parser.points(child)?)),
                _ => object.form.take(),
            };
            parser.skip(child)
        })?;
        Ok(object)
    }

    fn points(&mut self, element: &Element<'a>) -> Result<Vec<Point>> {
        let text: String = element.get("points")?.unwrap_or_default();
        self.count(text.split_whitespace().count())?;
        let point = |pair: &str| {
            let point =
                pair.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
            point.ok_or_else(|| Fault::new(format!("{} is not a point", quoted(pair))))
        };
        text.split_whitespace().map(point).collect()
    }
}

impl Element<'_> {
    fn name(&self) -> &str {
        self.0.name().into_inner()
    }

    /// Tiled 1.9 writes `class` where the others write `type`.
    fn class(&self) -> Result<String> {
        let own: Option<String> = self.get("class")?;
        Ok(own.filter(|class| !class.is_empty()).or(self.get("type")?).unwrap_or_default())
    }

    fn get<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let Some(attribute) = self.0.try_get_attribute(key).map_err(malformed)? else {
            return Ok(None);
        };
        let text = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
        let fault = |_| Fault::new(format!("`{key}` can't be {}", quoted(&text)));
        text.parse().map(Some).map_err(fault)
    }

    fn pair<T: FromStr + Default>(&self, first: &str, second: &str) -> Result<[T; 2]> {
        Ok([self.get(first)?.unwrap_or_default(), self.get(second)?.unwrap_or_default()])
    }
}
