//! Games in processes of their own.

mod engine;
mod judging;
mod mock;
mod processes;

use serde_json::{Value, json};

use crate::project::{Project, Ran};

/// At 10 ticks a second, the thief is at x = 12 - tick, until tick 6.
const CAST: &str = "\
duration: 1s
rate: 10
actors:
  guard: {position: [0, 0], sight: {range: 8}}
  thief: {position: [12, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [6, 0], speed: 10}}
";

fn project() -> Project {
    let program = std::env::current_exe().unwrap();
    let words: Vec<_> = [program.to_str().unwrap()].into_iter().chain(mock::ARGUMENTS).collect();
    Project::new(&[("stakeout.toml", &format!("[games]\nmock = {}\n", json!(words)))])
}

/// A project whose `a.yaml` has the usual cast, these settings for the game, and then that text.
fn yard(with: &str, rest: &str) -> Project {
    let project = project();
    project.write("a.yaml", format!("game: {{name: mock, with: {with}}}\n{CAST}{rest}\n"));
    project
}

fn run(with: &str, rest: &str) -> Ran {
    yard(with, rest).run("run --strict a.yaml")
}

/// What the game was sent, each line after the id of its process.
fn echoed(project: &Project) -> Vec<(String, Value)> {
    let text = project.read("echo");
    let lines = text.lines().map(|line| line.split_once(' ').unwrap());
    lines.map(|(id, line)| (id.to_owned(), serde_json::from_str(line).unwrap())).collect()
}

#[test]
fn the_first_line_describes_the_scenario() {
    let project = project();
    project.write(
        "a.yaml",
        r#"
params: {level: 2}
game: {name: mock, with: {echo: echo, level: $level, version: "1.0", lights: off, hard: True, at: [.5, ~]}}
duration: 2 ticks
seed: 7
types: {sentry: {facts: {alert: false, ammo: 3}}}
world:
  walls: {low: {min: [1, 1], max: [2.1, 2], height: 1, blocks: [movement], tags: door, open: true}}
  map: "..##\n..##\n#..."
actors:
  guard: {type: sentry, position: [0.1, 0.5], facing: north, patrol: [[1, 0]], facts: {foe: thief}}
  thief: {position: [1, 0.5], spawned: false}
expect: [always: guard.exists]
"#,
    );
    project.run("run a.yaml").exits(0);
    let lines = echoed(&project);
    let first = &lines[0].1;
    let with = json!({"echo": "echo", "level": 2, "version": "1.0", "lights": "off", "hard": true, "at": [0.5, null]});
    assert_eq!(
        [&first["stakeout"], &first["rate"], &first["seed"], &first["ticks"]],
        [1, 60, 7, 3]
    );
    assert_eq!(first["with"], with);
    let guard = json!({
        "type": "sentry", "position": [0.1, 0.0, 0.5], "facing": [0.0, 0.0, -1.0],
        "facts": {"alert": false, "ammo": 3, "foe": "thief"}, "patrol": [[1.0, 0.0, 0.0]],
    });
    assert_eq!(first["actors"], json!({"guard": guard}));
    assert_eq!(first["absent"]["thief"]["position"], json!([1.0, 0.0, 0.5]));
    let low = json!({
        "polygon": [[1.0, 1.0], [2.1, 1.0], [2.1, 2.0], [1.0, 2.0]],
        "height": 1.0, "open": true, "blocks": ["movement"], "tags": ["door"],
    });
    assert_eq!(first["walls"]["low"], low);
    assert_eq!(
        first["walls"]["tiles#1"]["polygon"],
        json!([[2.0, 0.0], [4.0, 0.0], [4.0, 2.0], [2.0, 2.0]])
    );
    assert_eq!(first["walls"].as_object().unwrap().len(), 3);
    assert_eq!(lines[3].1, json!({"tick": 2, "poses": {}, "actions": []}));
    assert_eq!(lines.len(), 4);
}

#[test]
fn each_tick_has_its_poses_and_its_actions() {
    let project = yard(
        "{echo: echo}",
        "  - {at: 0.7s, open: gate}
  - {at: 0.7s, noise: {position: well, radius: 2.5, by: thief}}
  - {at: 0.7s, each: foes, send: {name: alarm, with: {who: it, to: well, loud: true}}}
  - {at: 0.8s, teleport: {actor: thief, to: well}}
  - {at: 0.9s, walk: {actor: thief, to: [3, 9], speed: 5}}
places: {well: [3, 4]}
world: {walls: {gate: {min: [20, 0], max: [21, 1]}}}
expect: [always: guard.exists]",
    );
    project.edit("a.yaml", "[12, 0]}", "[12, 0], groups: foes}");
    project.run("run a.yaml").exits(0);
    let ticks: Vec<_> = echoed(&project).into_iter().skip(1).map(|(_, line)| line).collect();
    let xs: Vec<_> = ticks.iter().map(|it| it["poses"]["thief"]["position"][0].as_f64()).collect();
    assert_eq!(xs[..9], [12., 11., 10., 9., 8., 7., 6., -1., 3.].map(|x| (x > 0.).then_some(x)));
    assert!(ticks.iter().all(|tick| tick["poses"].get("guard").is_none()));
    assert_eq!(ticks[10]["poses"]["thief"]["position"], json!([3.0, 0.0, 4.5]));
    assert_eq!(
        ticks[0]["actions"],
        json!([{"move": {"actor": "thief", "to": [6.0, 0.0, 0.0], "speed": 10.0}}])
    );
    let well = json!([3.0, 0.0, 4.0]);
    let actions = json!([
        {"open": "gate"},
        {"noise": {"position": well, "radius": 2.5, "by": "thief"}},
        {"send": {"name": "alarm", "with": {"who": "thief", "to": well, "loud": true}}},
    ]);
    assert_eq!(ticks[7]["actions"], actions);
}

#[test]
fn what_only_the_runtime_has_is_an_error_at_load() {
    for (rest, words) in [
        (
            "expect: [never: guard.awareness(thief) > 0]",
            "only Stakeout's runtime can answer `awareness`",
        ),
        ("expect: [never: used.rays > 0]", "can answer `used`"),
        ("expect: [never: guard.cancelled(run)]", "can answer `cancelled`"),
        ("expect: [never: 'guard.knows(thief, hearing)']", "by which sense"),
        ("expect: [route: {guard: [[1, 1]]}]", "can answer `route`"),
        ("expect: [never: gaurd.sees(thief)]", "did you mean `guard`?"),
        ("budget: {rays: 1}\nexpect: golden", "`budget` is for Stakeout's runtime"),
        ("disturb: [budget]\nexpect: golden", "only Stakeout's runtime has"),
        ("  - {at: 0s, reload: {}}\nexpect: golden", "tell a game with `send`"),
    ] {
        yard("{}", rest).run("check a.yaml").says(2, words);
    }
    let project = yard("{}", "expect: golden");
    project.edit("a.yaml", "sight:", "brain: {do: idle}, sight:");
    project.run("check a.yaml").says(2, "`brain` would not run");
    project.write(
        "a.yaml",
        format!("{CAST}  - {{at: 0s, send: alarm}}\nexpect: [never: guard.did(shout)]"),
    );
    let output = project.run("check a.yaml").exits(2);
    assert_eq!(output.matches("this scenario has no `game`").count(), 2, "{output}");
}

#[test]
fn a_command_comes_from_the_project_or_the_line_and_never_from_beside_a_strangers_file() {
    let project = yard("{}", "expect: [always: guard.exists]");
    project.write("report/a.yaml", project.read("a.yaml"));
    project.write("report/stakeout.toml", "[games]\nmock = [\"no-such-program\"]");
    project.run("run report/a.yaml").exits(0);
    project.run("run a.yaml -- no-such-program").says(1, "can't start the game `no-such-program`");
    project.run("run a.yaml --").says(2, "must be followed by");
    project.write("own.yaml", crate::project::PASSES);
    project.run("run own.yaml -- game").says(2, "no scenario here has a `game`");
    let mut outside = project.command("run");
    let outside = outside.arg(project.path("a.yaml")).current_dir(project.path(".."));
    Ran::of(outside).exits(0);
    project.edit("stakeout.toml", "mock =", "moch =");
    project.run("run a.yaml").says(1, "did you mean `moch`?");
    project.write("stakeout.toml", "[games]\nmock = \"python3 yard.py\"");
    project.run("run a.yaml").says(1, "stakeout.toml`: line 2");
}
