//! Which things are walls, and what they are called.

use serde_json::Value;

use super::*;

fn class(name: &str) -> LayerFilter {
    LayerFilter::Class(name.into())
}

fn property(name: &str) -> LayerFilter {
    LayerFilter::Property(name.into())
}

fn value(name: &str) -> LayerFilter {
    LayerFilter::Value(name.into())
}

/// The names of the places, and then of the walls.
fn names(level: &Level) -> String {
    let names: Vec<_> =
        level.names(|_| false).into_iter().map(|it| it.unwrap_or("-".into())).collect();
    let (places, walls) = names.split_at(level.places.len());
    format!("{} | {}", places.join(" "), walls.join(" "))
}

fn tiled(layer: &str, part: LayerFilter) -> Result<Level> {
    let tileset = r#"<tileset>
        <tile id="0" type="rock"><properties><property name="collides" type="bool" value="true"/></properties></tile>
        <tile id="1" class="water"><properties><property name="deep" value=""/></properties></tile>
        <tile id="2" type="rock"><properties><property name="collides" value="false"/></properties></tile>
        <tile id="3"><properties><property name="deep" type="int" value="0"/></properties></tile>
        <tile id="9" type="lava"/></tileset>"#;
    let template =
        r#"{"object": {"type": "Gate", "width": 5, "height": 5, "properties": {"shut": true}}}"#;
    let map = tmx(&format!(
        r#"<group name="all">{}<objectgroup name="things">
          <object template="gate.tj"/>
          <object template="gate.tj"><properties><property name="shut" value="false"/></properties></object>
          <object template="gate.tj" name="back" class="Hatch"/>
          <object gid="1"/><object width="5" height="5"/>
        </objectgroup></group>"#,
        tile_layer(r#"<data encoding="csv">1,2,3,4,5,0</data>"#)
    ));
    open(
        &[("a.tmx", &map), ("absent.tsx", tileset), ("gate.tj", template)],
        &parts(&[(layer, part)]),
    )
}

#[test]
fn tiles_are_chosen_by_property_or_class() {
    for (part, expected) in [
        (LayerFilter::Unsaid, "##./##."),
        (property("collides"), "#../..."),
        (property("deep"), ".#./..."),
        (class("rock"), "#../..."),
        (class("water"), ".#./..."),
    ] {
        assert_eq!(picture(&tiled("walls", part).unwrap()), expected);
    }
}

#[test]
fn objects_inherit_from_template_and_tile_and_are_numbered_in_file_order() {
    for (layer, part, expected) in [
        ("things", LayerFilter::Unsaid, " | Gate[0] Gate[1] back rock -"),
        ("things", class("Gate"), "back rock | Gate[0] Gate[1]"),
        ("things", property("shut"), "Gate[1] rock | Gate[0] back"),
        ("all", property("collides"), "Gate[0] Gate[1] back | rock"),
    ] {
        assert_eq!(names(&tiled(layer, part).unwrap()), expected);
    }
}

#[test]
fn a_choice_that_nothing_has_is_a_slip() {
    let slip = |layer, part| fault(tiled(layer, part));
    assert!(slip("walls", property("colides")).contains("did you mean `collides`?"));
    assert!(slip("walls", class("Gate")).contains("its classes are `lava`, `rock` and `water`"));
    assert!(slip("walls", value("1")).contains("`values` is for LDtk's IntGrid layers"));
    let unused = tiled("walls", class("lava")).unwrap();
    assert!(unused.warnings[0].message.contains("nothing has the class `lava`"));
}

#[test]
fn a_tileset_is_needed_to_choose_tiles_and_must_be_sound() {
    let map = tmx(&tile_layer(r#"<data encoding="csv">1,0,0,0,0,2</data>"#));
    let level = open(&[("a.tmx", &map)], &solid(&["walls"])).unwrap();
    assert_eq!((picture(&level).as_str(), level.warnings.len()), ("#../..#", 1));
    let chosen = open(&[("a.tmx", &map)], &parts(&[("walls", class("rock"))]));
    assert!(fault(chosen).contains("can't read `absent.tsx`"));
    let damaged = open(&[("a.tmx", &map), ("absent.tsx", "<tileset><tile>")], &solid(&["walls"]));
    assert!(fault(damaged).contains("in `absent.tsx:1:16`"));
}

#[test]
fn a_level_with_layers_must_say_which_are_solid() {
    let project = json!({"defaultGridSize": 16, "levels": [ldtk_level("A")]}).to_string();
    for (file, layers) in [
        (("a.tmx", tmx(&tile_layer(""))), "`walls`"),
        (("a.ldtk", project), "`Things`, `Walls` and `Crates`"),
    ] {
        let files = [(file.0, file.1.as_str())];
        assert!(fault(open(&files, &Choice::default())).contains(layers));
        assert_eq!(picture(&open(&files, &solid(&[])).unwrap()), ".../...");
    }
}

/// A level of 4 by 2 cells with one layer, `L`.
fn ldtk(kind: &str, key: &str, content: Value, chosen: &[LayerFilter]) -> Result<Level> {
    let values = json!([
        {"value": 3, "identifier": "brick", "groupUid": 1}, {"value": 1, "identifier": "rock", "groupUid": 1},
        {"value": 2, "identifier": "water", "groupUid": 0}, {"value": 5, "identifier": "ice"},
    ]);
    let project = json!({"jsonVersion": "0.10.0", "defaultGridSize": 10, "defs": {
        "layers": [{"identifier": "L", "intGridValues": values, "intGridValuesGroups": [{"uid": 1, "identifier": "walls"}], "tilePivotY": 1}],
        "entities": [{"identifier": "Lift"}],
        "tilesets": [{"uid": 7, "tileGridSize": if key == "large" { 20 } else { 10 },
            "enumTags": [{"enumValueId": "Hard", "tileIds": [1]}],
            "customData": [{"tileId": 2, "data": "{\"collides\": false}"}, {"tileId": 3, "data": "cost = 2\ncollides: true"}]}],
    }, "levels": [{"identifier": "A", "pxWid": 40, "pxHei": 20, "layerInstances": [
        {"__identifier": "L", "__type": kind, "__gridSize": 10, "__cWid": 4, "__cHei": 2, "__tilesetDefUid": 7, key.replace("large", "gridTiles"): content},
    ]}]});
    let chosen: Vec<_> = chosen.iter().map(|part| ("L", part.clone())).collect();
    open(&[("a.ldtk", &project.to_string())], &parts(&chosen))
}

#[test]
fn intgrid_values_are_chosen_by_name_number_or_group() {
    let grid = |chosen: &[LayerFilter]| {
        ldtk("IntGrid", "intGridCsv", json!([1, 2, 3, 4, 0, 0, 0, 0]), chosen)
    };
    let row = |chosen: &[LayerFilter]| picture(&grid(chosen).unwrap())[..4].to_owned();
    assert_eq!(row(&[value("rock")]), "#...");
    assert_eq!(row(&[value("2"), value("4")]), ".#.#");
    assert_eq!(row(&[value("walls")]), "#.#.");
    assert_eq!(row(&[value("ice")]), "....");
    assert_eq!(row(&[LayerFilter::All]), "####");
    assert!(fault(grid(&[LayerFilter::Unsaid])).contains("`rock`, `water`, `brick` and `4`"));
    assert!(fault(grid(&[value("rokc")])).contains("did you mean `rock`?"));
    assert!(fault(grid(&[value("9")])).contains("there is no value called `9`"));
    assert!(fault(grid(&[class("rock")])).contains("{layer: L, values: …}"));
    let one_kind =
        ldtk("IntGrid", "intGridCsv", json!([2, 0, 2, 0, 0, 0, 0, 0]), &[LayerFilter::Unsaid]);
    assert_eq!(picture(&one_kind.unwrap()), "#.#./....");
}

#[test]
fn ldtk_tiles_have_tags_custom_data_and_a_size() {
    let tiles: Value = (0..4).map(|id| json!({"px": [10 * id, 0], "t": id})).collect();
    for (kind, key) in [("Tiles", "gridTiles"), ("AutoLayer", "autoLayerTiles")] {
        let row = |part| picture(&ldtk(kind, key, tiles.clone(), &[part]).unwrap())[..4].to_owned();
        assert_eq!(
            [LayerFilter::Unsaid, class("Hard"), property("collides")].map(row),
            ["##.#", ".#..", "...#"]
        );
    }
    let large = |flips| {
        ldtk("Tiles", "large", json!([{"px": [10, 10], "f": flips}]), &[LayerFilter::Unsaid])
    };
    assert_eq!(picture(&large(0).unwrap()), ".##./.##.");
    assert_eq!(picture(&large(1).unwrap()), "##../##..");
}

#[test]
fn entities_are_chosen_by_identifier_tag_or_field() {
    let entity = |name, tags: &[&str], key: Value| json!({"__identifier": name, "px": [0, 0], "width": 10, "height": 10, "__tags": tags, "fieldInstances": [{"__identifier": "key", "__value": key}]});
    let entities = json!([
        entity("Door", &["prop"], "Gold".into()),
        entity("Door", &["prop"], Value::Null),
        entity("Hero", &[], false.into())
    ]);
    let level = |part| ldtk("Entities", "entityInstances", entities.clone(), &[part]);
    assert_eq!(names(&level(class("Door")).unwrap()), "Hero | Door[0] Door[1]");
    assert_eq!(names(&level(class("prop")).unwrap()), "Hero | Door[0] Door[1]");
    assert_eq!(names(&level(property("key")).unwrap()), "Door[1] Hero | Door[0]");
    assert_eq!(level(class("Lift")).unwrap().warnings.len(), 1);
    assert!(fault(level(class("Dor"))).contains("did you mean `Door`?"));
}

#[test]
fn an_ldtk_file_that_is_too_old_says_so() {
    let mut level = ldtk_level("A");
    level["layerInstances"][0]["intGrid"] = json!([]);
    for (name, project) in [
        ("a.ldtk", json!({"jsonVersion": "0.7.2", "levels": [ldtk_level("A")]})),
        ("a.json", json!({"jsonVersion": "0.2.1", "levels": [{"layerInstances": 3}]})),
        ("a.ldtk", json!({"levels": [level]})),
    ] {
        assert!(fault(open(&[(name, &project.to_string())], &solid(&[]))).contains("too old"));
    }
}
