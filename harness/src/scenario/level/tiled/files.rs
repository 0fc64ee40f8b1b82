//! The tileset and template files that a map names, each read once.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use stakeout_ai::yaml::quoted;

use super::super::text_beside;
use super::object::Object;
use super::tileset::Tileset;
use super::{Beside, Fault, Result, is_xml, json, parse, xml};

pub(super) struct Template {
    pub(super) object: Object,
    /// Its tile's id is one of these, and not of the map's.
    pub(super) tilesets: Vec<Rc<Tileset>>,
}

/// Every path in what it gives is from the map's folder.
pub(super) struct Files<'a> {
    beside: Beside<'a>,
    tilesets: BTreeMap<String, Result<Rc<Tileset>>>,
    templates: BTreeMap<String, Result<Rc<Template>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(beside: Beside<'a>) -> Self {
        Self { beside, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// The tileset itself, for one that may only name its file.
    pub(super) fn tileset(&mut self, named: &Rc<Tileset>) -> Result<Rc<Tileset>> {
        let Some(path) = &named.source else { return Ok(Rc::clone(named)) };
        let read = || {
            let text = text_beside(path, self.beside)?;
            let tileset = match is_xml(&text) {
                true => xml::parse(&text).map(|mut document| document.map.tilesets.pop()),
                false => json::parse_tileset(&text).map(Some),
            };
            let tileset = tileset.map_err(|fault| fault.in_file(path))?;
            Ok(found_in(path, tileset.ok_or_else(|| is_no("tileset", path))?))
        };
        self.tilesets.entry(path.clone()).or_insert_with(read).clone()
    }

    pub(super) fn template(&mut self, object: &Object) -> Result<Option<Rc<Template>>> {
        let Some(path) = &object.template else { return Ok(None) };
        let read = || {
            let text = text_beside(path, self.beside)?;
            let document = parse(&text).map_err(|fault| fault.in_file(path))?;
            let tilesets = document.map.tilesets.into_iter();
            Ok(Rc::new(Template {
                object: document.object.ok_or_else(|| is_no("template", path))?,
                tilesets: tilesets.map(|tileset| found_in(path, tileset)).collect(),
            }))
        };
        self.templates.entry(path.clone()).or_insert_with(read).clone().map(Some)
    }
}

fn is_no(what: &str, path: &str) -> Fault {
    Fault::new(format!("{} is no {what}", quoted(path)))
}

/// The tileset with its paths, which are from that file's folder, made paths from the map's.
fn found_in(file: &str, mut tileset: Tileset) -> Rc<Tileset> {
    let file = file.replace('\\', "/");
    let folder = Path::new(&file).parent().unwrap_or(Path::new(""));
    let shapes = tileset.tiles.values_mut().flat_map(|tile| &mut tile.shapes);
    for path in shapes.filter_map(|shape| shape.template.as_mut()).chain(&mut tileset.source) {
        *path = folder.join(&*path).display().to_string();
    }
    Rc::new(tileset)
}
