//! What a scenario says of a level file, and what it gets.

use crate::project::Project;

/// Three rows of tiles that are 16 by 20 pixels, of which the middle one is a corridor.
const HALL: &str = r#"<map width="4" height="3" tilewidth="16" tileheight="20">
  <layer name="Walls" width="4" height="3"><data encoding="csv">1,1,1,1, 0,0,0,0, 1,1,1,1</data></layer>
  <objectgroup name="Marks">
    <object type="guard" x="8" y="30"/><object type="Exit" x="56" y="30"/>
  </objectgroup>
</map>"#;

fn project(solid: &str, rest: &str) -> Project {
    let world = format!("world: {{map_file: {{path: hall.tmx, solid: {solid}}}}}");
    Project::new(&[("a.yaml", &format!("duration: 0s\n{world}\n{rest}\n")), ("hall.tmx", HALL)])
}

#[test]
fn a_corridor_between_oblong_tiles_has_its_true_width_and_can_be_walked() {
    let expect = "expect:
  - that: Exit == [3.5, 1.875] and clearance([2, 1.75]) == 0.5 and clearance([2, 2.25]) == 0.25
  - that: reachable(guard, Exit)";
    project("Walls", expect).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn a_class_gives_way_to_the_scenarios_own_name() {
    let rest = "actors: {guard: {position: Exit}}\nexpect: [that: guard.x == 3.5]";
    project("[]", rest).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn an_item_of_solid_that_is_unfinished_or_says_two_things_is_refused() {
    for (solid, cause) in [
        ("~", "`solid` must say which layers are walls"),
        ("{class: Exit}", "needs `layer`"),
        ("{layer: Marks, class: []}", "`class` names nothing"),
        ("{layer: Marks, class: Exit, property: shut}", "can't have both"),
        ("[Walls, {layer: Marks, class: Exti}]", "did you mean `Exit`?"),
    ] {
        project(solid, "expect: [that: true]").run("run a.yaml").says(2, cause);
    }
}
