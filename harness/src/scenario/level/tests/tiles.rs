//! Where a tile of Tiled stands, and what shape it has.

use serde_json::Value;

use super::*;

const ACROSS: u32 = 1 << 31;
const DOWN: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

/// The attributes and children of a tileset in XML, and the same in JSON.
type Tileset<'a> = (&'a str, &'a str, Value);

fn sized(width: u32, height: u32) -> String {
    format!(r#"tilewidth="{width}" tileheight="{height}""#)
}

/// A map of 4 by 4 tiles of 10 pixels with one solid layer, which must read the same in XML and
/// JSON, with its tileset inside it or in a file of either format.
fn read_each_way((attributes, inside, json): &Tileset, layer: (String, Value)) -> Level {
    let xml = |first: &str| format!("<tileset {first} {attributes}>{inside}</tileset>");
    let tmx = |tileset: &str| {
        format!(r#"<map width="4" height="4" {}>{tileset}{}</map>"#, sized(10, 10), layer.0)
    };
    let tmj = |tileset: Value| {
        json!({"width": 4, "height": 4, "tilewidth": 10, "tileheight": 10, "tilesets": [tileset], "layers": [layer.1]}).to_string()
    };
    let mut embedded = json.clone();
    embedded["firstgid"] = 5.into();
    let maps = [
        tmx(&xml(r#"firstgid="5""#)),
        tmj(embedded),
        tmx(r#"<tileset firstgid="5" source="sets/a.tsx"/>"#),
        tmx(r#"<tileset firstgid="5" source="sets\a.tsj"/>"#),
        tmj(json!({"firstgid": 5, "source": "sets/a.tsx"})),
    ];
    let (tsx, tsj) = (xml(""), json.to_string());
    let [first, rest @ ..] = maps.map(|map| {
        open(&[("a.tmx", &map), ("sets/a.tsx", &tsx), ("sets/a.tsj", &tsj)], &solid(&["a"]))
            .unwrap()
    });
    assert_eq!(first.warnings, []);
    rest.iter().for_each(|other| assert_eq!(*other, first));
    first
}

/// The tileset's first tile in column 1 of row 2, whose cell is `[1, 2]` to `[2, 3]`.
fn in_layer(tileset: &Tileset, flips: u32) -> Level {
    let mut data = [0; 16];
    data[9] = 5 | flips;
    let csv = data.map(|gid| gid.to_string()).join(",");
    let xml = format!(
        r#"<layer name="a" width="4" height="4"><data encoding="csv">{csv}</data></layer>"#
    );
    read_each_way(tileset, (xml, json!({"name": "a", "width": 4, "height": 4, "data": data})))
}

/// The same tile as an object at `[1, 3]`.
fn as_object(tileset: &Tileset, flips: u32, [width, height, rotation]: [u32; 3]) -> Level {
    let gid = 5 | flips;
    let xml = format!(
        r#"<objectgroup name="a"><object name="it" gid="{gid}" x="10" y="30" width="{width}" height="{height}" rotation="{rotation}"/></objectgroup>"#
    );
    let json = json!({"name": "it", "gid": gid, "x": 10, "y": 30, "width": width, "height": height, "rotation": rotation});
    read_each_way(tileset, (xml, json!({"name": "a", "objects": [json]})))
}

/// The left, top, right and bottom of each outline.
fn extents(level: &Level) -> Vec<[f64; 4]> {
    let bounds = level.walls.iter().flat_map(|wall| &wall.outlines).map(Outline::bounds);
    bounds.map(|[min, max]| [min[0], min[1], max[0], max[1]]).collect()
}

/// A tile with a box 4 pixels wide and 2 high in its top-left corner, and a point.
fn with_corner() -> Tileset<'static> {
    (
        r#"tilewidth="10" tileheight="10""#,
        r#"<tile id="0"><objectgroup><object width="4" height="2"/><object x="5"><point/></object></objectgroup></tile>"#,
        json!({"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 4, "height": 2}, {"x": 5, "point": true}]}}]}),
    )
}

#[test]
fn a_collision_shape_follows_each_of_the_eight_flips() {
    for (flips, expected) in [
        (0, [1.0, 2.0, 1.4, 2.2]),
        (ACROSS, [1.6, 2.0, 2.0, 2.2]),
        (DOWN, [1.0, 2.8, 1.4, 3.0]),
        (ACROSS | DOWN, [1.6, 2.8, 2.0, 3.0]),
        (DIAGONAL, [1.0, 2.0, 1.2, 2.4]),
        // A quarter turn clockwise takes the top-left corner to the top-right.
        (DIAGONAL | ACROSS, [1.8, 2.0, 2.0, 2.4]),
        (DIAGONAL | DOWN, [1.0, 2.6, 1.2, 3.0]),
        (DIAGONAL | ACROSS | DOWN, [1.8, 2.6, 2.0, 3.0]),
    ] {
        let level = in_layer(&with_corner(), flips);
        assert_eq!((extents(&level), picture(&level).contains('#')), (vec![expected], false));
        assert_eq!(extents(&as_object(&with_corner(), flips, [10, 10, 0])), [expected]);
    }
}

#[test]
fn a_slope_is_a_polygon_that_is_turned_and_then_flipped() {
    let corners = json!([{"x": 0, "y": 0}, {"x": 10, "y": 0}, {"x": 0, "y": 5}]);
    let slope = (
        "",
        r#"<tile id="0"><objectgroup><object x="10" rotation="90"><polygon points="0,0 10,0 0,5"/></object></objectgroup></tile>"#,
        json!({"tiles": [{"id": 0, "objectgroup": {"objects": [{"x": 10, "rotation": 90, "polygon": corners}]}}]}),
    );
    let expected = Outline::Polygon(vec![[1.0, 2.0], [1.0, 3.0], [1.5, 2.0]]);
    assert_eq!(in_layer(&slope, ACROSS).walls[0].outlines, [expected]);
}

#[test]
fn a_large_tile_reaches_up_and_right_and_a_small_one_fills_its_cell() {
    let drawn = |width: u32, height: u32, flips| {
        let json = json!({"tilewidth": width, "tileheight": height});
        picture(&in_layer(&(&sized(width, height), "", json), flips))
    };
    assert_eq!(drawn(20, 30, 0), ".##./.##./.##./....");
    assert_eq!(drawn(20, 30, ACROSS | DOWN), ".##./.##./.##./....");
    assert_eq!(drawn(20, 30, DIAGONAL), "..../.###/.###/....");
    assert_eq!(drawn(4, 6, 0), "..../..../.#../....");
}

#[test]
fn a_tileset_may_move_its_tiles_or_scale_them_to_the_grid() {
    let moved = json!({"tileoffset": {"x": 5, "y": -10}});
    let moved = ("", r#"<tileoffset x="5" y="-10"/>"#, moved);
    assert_eq!(extents(&in_layer(&moved, ACROSS)), [[1.5, 1.0, 2.5, 2.0]]);
    assert_eq!(extents(&as_object(&moved, 0, [20, 20, 0])), [[2.0, -1.0, 4.0, 1.0]]);

    let scaled = (
        r#"tilewidth="40" tileheight="20" tilerendersize="grid" fillmode="preserve-aspect-fit""#,
        r#"<tile id="0"><objectgroup><object width="40" height="20"/></objectgroup></tile>"#,
        json!({"tilewidth": 40, "tileheight": 20, "tilerendersize": "grid", "fillmode": "preserve-aspect-fit",
            "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 40, "height": 20}]}}]}),
    );
    assert_eq!(extents(&in_layer(&scaled, 0)), [[1.0, 2.25, 2.0, 2.75]]);
}

#[test]
fn a_picture_in_a_collection_has_its_own_size() {
    let collection = |part: &'static str, width: u32| {
        let tile = json!({"id": 0, "imagewidth": 30, "imageheight": 20, "width": width});
        (
            r#"tilewidth="90" tileheight="90""#,
            part,
            json!({"tilewidth": 90, "tileheight": 90, "tiles": [tile]}),
        )
    };
    let whole =
        collection(r#"<tile id="0"><image width="30" height="20" source="a.png"/></tile>"#, 0);
    assert_eq!(picture(&in_layer(&whole, 0)), "..../.###/.###/....");
    assert_eq!(extents(&as_object(&whole, 0, [0, 0, 0])), [[1.0, 1.0, 4.0, 3.0]]);
    assert_eq!(extents(&as_object(&whole, 0, [0, 5, 0])), [[1.0, 2.5, 4.0, 3.0]]);
    let part = collection(r#"<tile id="0" width="10"><image width="30" height="20"/></tile>"#, 10);
    assert_eq!(picture(&in_layer(&part, 0)), "..../.#../.#../....");
}

#[test]
fn a_tile_object_scales_and_turns_its_shapes() {
    assert_eq!(extents(&as_object(&with_corner(), 0, [20, 30, 0])), [[1.0, 0.0, 1.8, 0.6]]);
    assert_eq!(extents(&as_object(&with_corner(), 0, [0, 0, 90])), [[1.8, 3.0, 2.0, 3.4]]);
}

#[test]
fn a_tile_that_does_not_collide_is_floor_or_a_place_in_files_of_any_age() {
    let xml =
        r#"<tile id="0"><properties><property name="collides" value="false"/></properties></tile>"#;
    for json in [
        json!({"tiles": [{"id": 0, "properties": [{"name": "collides", "type": "bool", "value": false}]}]}),
        json!({"tiles": {"0": {"type": "grass"}}, "tileproperties": {"0": {"collides": "false"}}}),
    ] {
        let tileset = ("", xml, json);
        assert_eq!(picture(&in_layer(&tileset, DOWN)), "..../..../..../....");
        let level = as_object(&tileset, 0, [0, 0, 0]);
        assert_eq!((places(&level), level.walls.len()), (vec![("it", [1.5, 2.5])], 0));
    }
}

#[test]
fn a_template_and_a_tileset_name_files_from_their_own_folders() {
    let files = [
        (
            "t/a.tx",
            r#"<template><tileset firstgid="1" source="../s/b.tsx"/><object gid="2"/></template>"#,
        ),
        (
            "s/b.tsx",
            r#"<tileset tilewidth="20" tileheight="20"><tile id="1" type="Well"><objectgroup><object template="c.tx" x="5"/></objectgroup></tile></tileset>"#,
        ),
        ("s/c.tx", r#"<template><object width="10" height="5"/></template>"#),
    ];
    let object = r#"<object template="t/a.tx" y="20" width="0"/>"#;
    assert_eq!(places(&objects(object, &files, &solid(&[]))), [("Well", [1.0, 1.0])]);
    assert_eq!(extents(&objects(object, &files, &solid(&["things"]))), [[0.5, 0.0, 1.5, 0.5]]);
}

/// A map of 3 by 3 cells with an L of walls down its middle and along its bottom to the right.
fn oblong(width: u32, height: u32) -> Level {
    let map = json!({"infinite": true, "tilewidth": width, "tileheight": height, "layers": [
        {"name": "a", "chunks": [{"x": -3, "y": -3, "width": 3, "height": 3, "data": [0, 1, 0, 0, 2, 0, 0, 1, 1]}]},
        {"name": "b", "objects": [{"name": "zero", "x": 0, "y": 0}]},
    ]});
    open(&[("a.tmj", &map.to_string())], &solid(&["a"])).unwrap()
}

#[test]
fn oblong_tiles_keep_their_proportions() {
    let (wide, tall) = (oblong(32, 16), oblong(16, 32));
    assert_eq!((wide.depth, places(&wide)), (1.5, vec![("zero", [3.0, 1.5])]));
    assert_eq!(extents(&wide), [[1.0, 0.0, 2.0, 1.0], [1.0, 1.0, 3.0, 1.5]]);
    assert_eq!((tall.depth, picture(&tall)), (6.0, ".#./.#./.#./.#./.##/.##".into()));
}

#[test]
fn routes_get_cells_that_fit_between_oblong_tiles() {
    assert_eq!(oblong(16, 16).route_cells(0.45), 1);
    assert_eq!(oblong(16, 32).route_cells(0.45), 1);
    assert_eq!(oblong(32, 16).route_cells(0.225), 2);
    // Halves would put no centre 0.45 from both sides of a corridor that is 1 wide.
    assert_eq!(oblong(16, 20).route_cells(0.45), 3);
}

#[test]
fn large_tiles_laid_over_each_other_without_end_are_refused() {
    let map = json!({"width": 2000, "height": 2000, "tilewidth": 1, "tileheight": 1,
        "tilesets": [{"firstgid": 1, "tilewidth": 4000, "tileheight": 4000, "tileoffset": {"x": -2000, "y": 2000}}],
        "layers": [{"name": "a", "width": 100, "height": 1, "data": vec![1; 100]}]});
    let fault = fault(open(&[("a.tmj", &map.to_string())], &solid(&["a"])));
    assert!(fault.contains("the limit is 268,435,456"), "{fault}");
}
