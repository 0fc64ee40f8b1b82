//! What is said of a level with height, when a route fails or a file is wrong.

use crate::project::Project;

const SQUARE: &str = "v 0 0 0\nv 0 0 8\nv 6 0 8\nv 6 0 0\nf 1 2 3 4\n";

fn project(world: &str, that: &str, files: &[(&str, &str)]) -> Project {
    let text = format!(
        "duration: 0s\nworld: {world}\nactors: {{cat: {{position: [2, 2]}}}}\nexpect: [that: '{that}']"
    );
    Project::new(&[&[("a.yaml", text.as_str())], files].concat())
}

#[test]
fn a_failed_route_says_what_is_in_the_way() {
    let world = "
  floors:
    yard: {min: [0, 0], max: [5, 5]}
    stage: {min: [5, 0], max: [10, 5], y: 0.7}
    plank: {min: [0, 5], max: [0.6, 8]}
    island: {min: [0, 8], max: [5, 12]}
    loft: {min: [-10, 0], max: [-5, 5], y: 3}
    roof: {min: [0, -10], max: [5, -5], y: 8}
  ramps: {slide: {from: [2, 0, 0], to: [2, 8, -5], width: 3}}
  links: {rope: {from: [1, 0, 1], to: [-7, 3, 2], needs: agile}}";
    for (goal, cause) in [
        ("[8, 0.7, 2]", "is 0.7 m high, and `step` is 0.4"),
        ("[3, 10]", "is 0.6 m wide, and it needs 0.9 m"),
        ("[-7, 3, 2]", "the link `rope` needs `agile`, which cat can't do"),
        ("[2, 8, -7]", "is 58°, and `slope` is 45"),
        ("[2, 4, 2]", "is on no storey"),
    ] {
        project(world, &format!("reachable(cat, {goal})"), &[]).run("run a.yaml").says(1, cause);
    }
}

#[test]
fn a_mesh_that_cannot_serve_is_refused_with_the_cause() {
    let remote = r#"{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": "https://example.invalid/a"}]}"#;
    let files = [("a.obj", SQUARE), ("b.obj", "v 0 0 0\nf 1 2 3\n"), ("c.gltf", remote)];
    for (mesh, cause) in [
        ("{path: a.obj, scale: 0.01}", "set the mesh's `scale`"),
        ("{path: a.obj, up: z}", "set the mesh's `up`"),
        ("{path: a.obj, scale: 900}", "room for only 4194304 cells"),
        ("b.obj", "`b.obj:2:1`"),
        ("c.gltf", "fetches nothing"),
        ("d.glb", "there is no such file"),
    ] {
        let project = project(&format!("{{mesh: {mesh}}}"), "reachable(cat, [3, 3])", &files);
        project.run("run a.yaml").says(2, cause);
    }
}

#[test]
fn a_finding_still_reads_the_mesh() {
    let text = "duration: 1s\nworld: {mesh: a.obj}\nactors: {cat: {position: $spot}}
params: {spot: [2, 2]}\nregions: {yard: {min: [1, 1], max: [5, 7]}}\nvary: {spot: {inside: yard}}\ninvariants: [always: 'cat.x < 3 or line_of_sight([1, 1, 1], [1, -1, 1])']";
    let project = Project::new(&[("a.yaml", text), ("a.obj", SQUARE)]);
    project.run("explore a.yaml --runs 20").says(1, "1 finding");
    project.run("run findings").says(1, "1 failed");
}

#[test]
fn an_engines_navmesh_is_used_as_it_is() {
    // A second polygon shares part of the square's east edge, which makes an L.
    let bent = format!("{SQUARE}v 6 0 6\nv 6 0 8\nv 12 0 8\nv 12 0 6\nf 5 6 7 8\n");
    let that = "path_cost([3, 2], [10, 6]) ~= 5 + 4 +- 0.002";
    project("{navmesh: a.obj}", that, &[("a.obj", &bent)]).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn a_gltf_node_is_moved_by_its_parents_and_an_empty_one_is_a_place() {
    // The buffer is the triangle (0, 0, 0), (0, 0, 1), (1, 0, 0).
    let file = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"children": [1, 2], "translation": [0, 2, 0], "scale": [10, 10, 10]},
        {"mesh": 0}, {"name": "exit", "translation": [0.5, 0, 0.2]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAA"}]}"#;
    let that = "exit == [5, 2, 2] and cat.y == 2 and path_cost(cat, exit) ~= 3 +- 0.001 \
                and not line_of_sight([2, 1, 2], [2, 3, 2])";
    project("{mesh: a.gltf}", that, &[("a.gltf", file)]).run("run a.yaml").says(0, "1 passed");
}
