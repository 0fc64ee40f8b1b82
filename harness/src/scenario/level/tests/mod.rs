mod solid;
mod tiles;

use std::io::Write;

use base64::Engine;
use serde_json::json;

use super::*;

/// The ids 1, 0, 2 flipped; 0, nothing but flips, 7. Python and the zstd tool packed them.
const PACKED: [(&str, &str); 4] = [
    ("", "AQAAAAAAAAACAACAAAAAAAAAAOAHAAAA"),
    ("zlib", "eJxjZIAAJgaGBijzATuQAAALTAFr"),
    ("gzip", "H4sIAAAAAAACA2NkgAAmBoYGKPMBO5AAABVQLbAYAAAA"),
    ("zstd", "KLUv/QRYpQAAYAEAAgAAgADgBwAAAAIAYOgBYAGQtJWi"),
];
const CSV: &str = "1,0,2147483650,\n0,3758096384,7";

fn parts(parts: &[(&str, LayerFilter)]) -> Choice {
    let solid =
        |(layer, part): &(&str, LayerFilter)| Solid { layer: (*layer).into(), part: part.clone() };
    Choice { solid: Some(parts.iter().map(solid).collect()), ..Choice::default() }
}

fn solid(layers: &[&str]) -> Choice {
    parts(&layers.iter().map(|&layer| (layer, LayerFilter::Unsaid)).collect::<Vec<_>>())
}

fn places(level: &Level) -> Vec<(&str, Point)> {
    level.places.iter().map(|(label, point)| (label.text.as_str(), *point)).collect()
}

/// Reads the first of the files.
fn open(files: &[(&str, &str)], choice: &Choice) -> Result<Level> {
    let beside = |path: &Path| {
        let path = stakeout_ai::yaml::tidy(path);
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    read(Path::new(files[0].0), files[0].1.into(), choice, &beside)
}

fn picture(level: &Level) -> String {
    let tile = |&cost: &u8| match cost {
        SOLID => '#',
        1 => '.',
        cost => char::from(b'0' + cost),
    };
    let rows =
        level.costs.chunks(level.columns).map(|row| row.iter().map(tile).collect::<String>());
    rows.collect::<Vec<_>>().join("/")
}

fn fault(level: Result<Level>) -> String {
    let Fault { message, help, at, .. } = level.unwrap_err();
    format!("{message} {} {at:?}", help.unwrap_or_default())
}

/// A map of 3 by 2 tiles, each 10 pixels square.
fn tmx(inside: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <map orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10">
          <tileset firstgid="1" source="absent.tsx"/>{inside}</map>"#
    )
}

fn tmj(layers: serde_json::Value) -> String {
    json!({"width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, "layers": layers})
        .to_string()
}

fn tile_layer(data: &str) -> String {
    format!(r#"<layer name="walls" width="3" height="2">{data}</layer>"#)
}

fn objects(objects: &str, others: &[(&str, &str)], choice: &Choice) -> Level {
    let map = tmx(&format!(r#"<objectgroup name="things">{objects}</objectgroup>"#));
    open(&[&[("a.tmx", map.as_str())], others].concat(), choice).unwrap()
}

fn outline(object: &str) -> Outline {
    objects(object, &[], &solid(&["things"])).walls.remove(0).outlines.remove(0)
}

#[test]
fn every_encoding_of_a_tile_layer_gives_the_same_tiles() {
    let layer = |more: serde_json::Value| {
        let mut layer = json!({"name": "walls", "type": "tilelayer", "width": 3, "height": 2});
        layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        tmj(json!([layer]))
    };
    let tiles = r#"<tile gid="1"/><tile/><tile gid="2"/><tile gid="0"/><tile/><tile gid="7"/>"#;
    let mut maps = vec![
        tmx(&tile_layer(&format!("<data encoding=\"csv\">\n{CSV}\n</data>"))),
        tmx(&tile_layer(&format!("<data>{tiles}</data>"))),
        layer(json!({"width": 3.0, "data": [1.0, 0, 0x8000_0002_u32, 0, 0xE000_0000_u32, 7]})),
    ];
    for (compression, data) in PACKED {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        maps.push(tmx(&tile_layer(&format!("<data {attributes}>\n  {data}\n  </data>"))));
        let json = layer(json!({"encoding": "base64", "compression": compression, "data": data}));
        maps.extend([json.replace('/', "\\/"), json]);
    }
    for map in maps {
        assert_eq!(
            picture(&open(&[("a.tmx", &map)], &solid(&["walls"])).unwrap()),
            "#.#/..#",
            "{map}"
        );
    }
}

#[test]
fn data_that_expands_without_end_or_stops_short_is_refused() {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![0; 1 << 20]).unwrap();
    let bomb = base64::engine::general_purpose::STANDARD.encode(packer.finish().unwrap());
    for (data, cause) in [
        (
            format!(r#"<data encoding="base64" compression="zlib">{bomb}</data>"#),
            "more than its 6 cells",
        ),
        (r#"<data encoding="csv">1,2</data>"#.into(), "only 2 of its 6 cells"),
        (r#"<data encoding="base64" compression="gzip">AAAA</data>"#.into(), "damaged"),
        (r#"<data encoding="base64" compression="lzma">AAAA</data>"#.into(), "`lzma`"),
    ] {
        let fault = fault(open(&[("a.tmx", &tmx(&tile_layer(&data)))], &solid(&["walls"])));
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn a_group_makes_its_layers_solid_and_moves_them() {
    let layer = tile_layer(r#"<data encoding="csv">1,0,0,0,0,0</data>"#);
    let group = |x| tmx(&format!(r#"<group name="g" offsetx="{x}" offsety="10">{layer}</group>"#));
    for name in ["g", "walls", "g/walls"] {
        assert_eq!(picture(&open(&[("a.tmx", &group(10))], &solid(&[name])).unwrap()), ".../.#.");
    }
    let between = open(&[("a.tmx", &group(5))], &solid(&["g"])).unwrap();
    assert_eq!(picture(&between), ".../...");
    assert_eq!(between.walls[0].outlines, [Outline::Box([0.5, 1.0], [1.5, 2.0])]);
}

#[test]
fn an_infinite_map_starts_at_its_top_left_chunk() {
    let chunk = |x, y| json!({"x": x, "y": y, "width": 2, "height": 1, "data": [0, 5]});
    let map = json!({"infinite": true, "width": 99, "height": 99, "tilewidth": 8, "tileheight": 8, "layers": [
        {"name": "walls", "chunks": [chunk(-2, -1), chunk(0, 0)]},
        {"name": "marks", "objects": [{"name": "zero", "point": true, "x": 0, "y": 0}]},
    ]});
    let level = open(&[("a.tmj", &map.to_string())], &solid(&["walls"])).unwrap();
    assert_eq!(picture(&level), ".#../...#");
    assert_eq!(places(&level), [("zero", [2.0, 1.0])]);
}

#[test]
fn objects_turn_clockwise_round_their_position() {
    let turned = outline(r#"<object x="20" y="20" width="40" height="10" rotation="90"/>"#);
    assert_eq!(turned, Outline::Box([2.0, 2.0], [1.0, 6.0]));
    let polygon =
        outline(r#"<object x="10" rotation="180"><polygon points="0,0 10,0 0,20"/></object>"#);
    assert_eq!(polygon, Outline::Polygon(vec![[1.0, 0.0], [0.0, 0.0], [1.0, -2.0]]));
    let line = outline(r#"<object y="20"><polyline points="0,0 10,20"/></object>"#);
    assert_eq!(line, Outline::Line(vec![[0.0, 2.0], [1.0, 4.0]]));
}

#[test]
fn an_ellipse_has_its_corners_on_the_curve() {
    let Outline::Polygon(corners) =
        outline(r#"<object width="40" height="20"><ellipse/></object>"#)
    else {
        panic!("no polygon")
    };
    let off = |&[x, y]: &Point| ((x - 2.0) * (x - 2.0) / 4.0 + (y - 1.0) * (y - 1.0) - 1.0).abs();
    assert!(corners.len() >= 32 && corners.iter().map(off).all(|off| off < 1e-9));
}

#[test]
fn a_tile_object_stands_on_its_position_unless_its_tileset_says_otherwise() {
    let object = r#"<object name="chest" gid="2147483649" x="10" y="20" width="10" height="10"/>"#;
    assert_eq!(outline(object), Outline::Box([2.0, 1.0], [1.0, 2.0]));
    for tileset in [r#"<tileset objectalignment="center"/>"#, r#"{"objectalignment": "center"}"#] {
        let level = objects(object, &[("absent.tsx", tileset)], &solid(&[]));
        assert_eq!(places(&level), [("chest", [1.0, 2.0])]);
    }
}

#[test]
fn an_object_takes_what_it_lacks_from_its_template() {
    let object = r#"<object template="t/post.tx" x="10" width="20"/>"#;
    let xml = r#"<template><object name="Guard post" width="99" height="20"/></template>"#;
    let json = r#"{"object": {"name": "Guard post", "width": 99, "height": 20}}"#;
    for template in [xml, json] {
        let level = objects(object, &[("t/post.tx", template)], &solid(&[]));
        assert_eq!(places(&level), [("Guard_post", [2.0, 1.0])]);
    }
    assert!(objects(object, &[], &solid(&[])).warnings[0].message.contains("t/post.tx"));
}

#[test]
fn what_a_tiled_map_lacks_or_is_gets_named() {
    let map = tmx(r#"<layer name="ground"/><objectgroup name="walls"/>"#);
    let read = |map: &str, layer| fault(open(&[("a.tmx", map)], &solid(&[layer])));
    assert!(
        read(&map, "wall").contains("did you mean `walls`? its layers are `ground` and `walls`")
    );
    for kind in ["isometric", "hexagonal", "staggered"] {
        assert!(read(&map.replace("orthogonal", kind), "walls").contains(kind));
    }
    assert!(read(&map.replace("</map>", ""), "walls").contains("cut short"));
    assert!(read(&map.replace("\"3\"", "\"3000000\""), "walls").contains("6,000,000 cells"));
    assert!(read(&tmx(&"<group>".repeat(9999)), "walls").contains("levels of nesting"));
    assert!(read("version https://git-lfs.github.com/spec/v1", "walls").contains("Git LFS"));
}

fn ldtk_level(name: &str) -> serde_json::Value {
    let layer = |name, kind, grid: u32, key: &str, value| json!({"__identifier": name, "__type": kind, "__gridSize": grid, "__cWid": 48 / grid, "__cHei": 32 / grid, key: value});
    let entity = |x| json!({"__identifier": "Item", "px": [x, 32], "__pivot": [0.5, 1], "width": 16, "height": 16});
    let mut walls = layer("Walls", "IntGrid", 16, "intGridCsv", json!([2, 0, 0, 0, 0, 1]));
    walls["autoLayerTiles"] = json!([{"px": [16, 0]}]);
    json!({"identifier": name, "pxWid": 48, "pxHei": 32, "worldX": 512, "layerInstances": [
        layer("Things", "Entities", 8, "entityInstances", json!([entity(8), entity(40)])),
        walls,
        layer("Crates", "Tiles", 16, "gridTiles", json!([{"px": [16, 16]}])),
    ]})
}

#[test]
fn an_ldtk_level_reads_the_same_wherever_it_is_kept() {
    let apart = json!({"identifier": "B", "pxWid": 48, "pxHei": 32, "layerInstances": null, "externalRelPath": "a/B.ldtkl"});
    let choice = Choice {
        level: Some("B".into()),
        ..parts(&[("Walls", LayerFilter::All), ("Crates", LayerFilter::Unsaid)])
    };
    for project in [
        json!({"levels": [ldtk_level("A"), ldtk_level("B")]}),
        json!({"levels": [apart]}),
        json!({"levels": [], "worlds": [{"identifier": "W", "levels": [ldtk_level("B")]}]}),
    ] {
        let files =
            [("a.ldtk", &*project.to_string()), ("a/B.ldtkl", &ldtk_level("B").to_string())];
        let level = open(&files, &choice).unwrap();
        assert_eq!(picture(&level), "#../.##");
        assert_eq!(places(&level), [("Item", [0.5, 1.5]), ("Item", [2.5, 1.5])]);
        assert_eq!(level.warnings, []);
    }
}

#[test]
fn a_missing_ldtk_level_lists_those_there_are() {
    let project = json!({"levels": [ldtk_level("Cave"), ldtk_level("Yard")]}).to_string();
    let choice = Choice { level: Some("Castle".into()), ..solid(&[]) };
    assert!(
        fault(open(&[("a.ldtk", &project)], &choice)).contains("its levels are `Cave` and `Yard`")
    );
}

#[test]
fn a_moving_ai_map_must_be_the_size_that_it_says() {
    let map = |rows: &str| {
        let text = format!("\u{FEFF}type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n{rows}");
        open(&[("a.MAP", &text)], &Choice::default())
    };
    assert_eq!(picture(&map(".GS@\r\nOTW.").unwrap()), "...#/###.");
    assert!(fault(map("....\n")).contains("1 rows, but its height is 2"));
    assert!(fault(map("....\n...")).ends_with("but the width is 4  Some([6, 1])"));
    assert!(fault(map("....\n..?.")).ends_with("Some([6, 3])"));
}

#[test]
fn a_drawn_map_has_costs_places_and_named_walls() {
    let door = Tile { cost: 1, wall: Some("door".into()), place: None };
    let level = draw(&["#p9DD", "épD"], &Legend::from([('D', door)])).unwrap();
    assert_eq!(picture(&level), "#.9../.....");
    let names = level.names(|_| true);
    assert_eq!(names, ["p[0]", "é", "p[1]", "door"].map(|name| Some(name.to_owned())));
    assert_eq!(level.places[2].1, [1.5, 1.5]);
    let boxes = [Outline::Box([3.0, 0.0], [5.0, 1.0]), Outline::Box([2.0, 1.0], [3.0, 2.0])];
    assert_eq!(level.walls[0].outlines, boxes);
}
