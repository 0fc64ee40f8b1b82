//! Each lint for a designer's fault finds it, and is silent once it is mended.

use crate::project::Project;

/// A guard at the origin faces east. `brain` and `rest` are YAML.
fn level(lint: &str, brain: &str, rest: &str) -> String {
    format!(
        "duration: 12s
lints: {{{lint}: }}
tasks: {{hit: {{takes: 0.1s}}}}
types:
  guard: {{team: watch, sight: {{range: 8}}, hearing: {{range: 30}}, facts: {{n: 0}}, brain: {brain}}}
expect: [always: guard.exists]
{rest}"
    )
}

#[track_caller]
fn finds(lint: &str, brain: &str, rest: &str, [fault, mend]: [&str; 2]) {
    let project = Project::new(&[("a.yaml", &level(lint, brain, rest))]);
    project.run("run --strict a.yaml").says(1, &format!("lint `{lint}`"));
    project
        .write("unnamed.yaml", project.read("a.yaml").replace(&format!("lints: {{{lint}: }}"), ""));
    project.write(
        "allowed.yaml",
        format!("allow: {{{lint}: [guard, other]}}\n{}", project.read("a.yaml"))
            .replace(", other]", if rest.contains("other:") { ", other]" } else { "]" }),
    );
    project.edit("a.yaml", fault, mend);
    project.run("run --strict a.yaml unnamed.yaml allowed.yaml").exits(0);
}

const PAIR: &str = "actors: {guard: {type: guard, position: [0, 0]}, thief: {position: [12, 0]}}\n";
const SHOWS: &str = "{at: 1s, teleport: {actor: thief, to: [5, 0]}}";

#[test]
fn a_search_that_never_ends() {
    let brain = "{states: {post: {}, search: {do: {look_around: 1s}}}, transitions: [{to: search, when: heard_noise}]}";
    let rest = format!("{PAIR}script: [{{at: 1s, noise: {{position: [3, 3], radius: 9}}}}]");
    finds("no_recovery", brain, &rest, ["1s}}}, tr", "1s}, done: post}}, tr"]);
}

#[test]
fn noises_that_never_lose_their_charm() {
    let brain = "{states: {post: {}, search: {do: {wait: 3s}, done: post}}, transitions: [{to: search, when: heard_noise, restart: true}]}";
    let rest =
        format!("{PAIR}script: [{{at: 1s, every: 2s, noise: {{position: [3, 3], radius: 9}}}}]");
    finds("postponed", brain, &rest, ["restart: true", "from: post, cooldown: 10s"]);
}

#[test]
fn a_state_that_is_blind() {
    let brain = "{states: {post: {}, search: {do: {wait: 5s}, done: post}, alarm: {}},
      transitions: [{from: [post], to: alarm, when: sees_target}, {from: post, to: search, when: heard_noise}]}";
    let rest =
        format!("{PAIR}script: [{{at: 0.5s, noise: {{position: [3, 3], radius: 9}}}}, {SHOWS}]");
    finds("ignores", brain, &rest, ["[post]", "[post, search]"]);
}

#[test]
fn a_chase_that_stops_short() {
    let brain = "{states: {post: {}, run: {do: {chase: {to: target, within: 2}}}, fight: {do: {call: hit}, done: fight}},
      transitions: [{from: post, to: run, when: sees_target}, {from: run, to: fight, when: target.distance < 1}]}";
    finds("never_arrives", brain, &format!("{PAIR}script: [{SHOWS}]"), ["< 1", "< 2.5"]);
}

#[test]
fn a_blow_through_a_wall() {
    let brain = "{do: {priority: [{when: knows_target and target.distance < 6, call: hit}, idle]}}";
    let rest = format!(
        "{PAIR}world: {{walls: {{door: {{min: [2, -5], max: [3, 5], open: true}}}}}}\nscript: [{SHOWS}, {{at: 2s, close: door}}]"
    );
    finds("through_wall", brain, &rest, ["knows_target", "sees_target_now"]);
}

#[test]
fn a_reload_that_a_noise_skips() {
    let brain = "{states: {fire: {do: {sequence: [{call: hit}, {wait: 2s}]}, done: fire}}, transitions: [{to: fire, when: heard_noise, restart: true}]}";
    let rest = format!("{PAIR}script: [{{at: 0.5s, noise: {{position: [3, 3], radius: 9}}}}]");
    finds("too_fast", brain, &rest, ["restart: true", "restart: true, after: 2s"]);
}

#[test]
fn a_timer_in_ticks() {
    let brain =
        "{states: {aim: {do: {wait: 30 ticks}, done: fire}, fire: {do: {call: hit}, done: aim}}}";
    finds("tick_rate", brain, PAIR, ["30 ticks", "0.5s"]);
    let noisy = format!(
        "{PAIR}script: [{{at: 0s, every: 1 tick, noise: {{position: [9, 9], radius: 1}}}}]"
    );
    finds("tick_rate", brain, &noisy, ["30 ticks", "0.5s"]);
}

/// At each rate it takes the same steps at other noises, and by chance two are 23 ticks apart.
#[test]
fn runs_that_have_gone_their_own_ways_show_no_timer() {
    let scenario = "duration: 4.8s
lints: {tick_rate: }
world:
  map: |
    ############
    #.g...#....#
    #.....#..n.#
    #..........#
    ############
actors:
  guard:
    position: g
    patrol: [g]
    hearing: {range: 9}
    brain:
      states:
        patrol: {do: patrol}
        investigate: {do: {move_to: noise}, done: watch, failed: patrol}
        watch: {do: {look_around: 2s}, done: patrol}
      transitions: [{from: patrol, to: investigate, when: heard_noise}]
script:
  - {at: 1s, noise: {position: n, radius: 10}}
  - {at: 0s, every: 0.4s, noise: {position: [8, 1], radius: 20}}
  - {at: 1 tick, every: 2.2s, noise: {position: [2.3612, 1.1317], radius: 10}}
expect: [always: guard.exists]";
    Project::new(&[("a.yaml", scenario)]).run("run --strict a.yaml").exits(0);
}

/// Its last attack starts a little later at each higher rate, and the script cuts it short at one time.
#[test]
fn a_span_that_the_script_ends_is_no_timer() {
    let scenario = "duration: 14.1s
lints: {tick_rate: }
world: {size: [13, 10]}
tasks: {attack: {takes: 0.7s}}
actors:
  guard:
    position: [3.5, 2.5]
    sight: {range: 16, fov: 160}
    brain:
      states:
        wait: {do: {look_around: 4s, repeat: forever}}
        close_in: {do: {chase: {to: target}}, failed: strike}
        strike: {do: {call: attack}, done: close_in}
      transitions:
        - {to: wait, when: not sees_target}
        - {from: close_in, to: strike, when: target.distance < 1.5}
        - {from: wait, to: close_in}
  player: {position: [11.5, 3.5]}
script:
  - {at: 38 ticks, teleport: {actor: player, to: [3.5, 2.5]}}
  - {at: 5.5s, despawn: player}
  - {at: 9s, spawn: player}
  - {at: 9s, teleport: {actor: player, to: [15.5, 8.5]}}
  - {at: 841 ticks, despawn: player}
expect: [always: guard.exists]";
    Project::new(&[("a.yaml", scenario)]).run("run --strict a.yaml").exits(0);
}

/// It turns for one tick between attacks, so what is left to turn is about 10 ticks' worth at 30, 60
/// and 90 ticks a second. But it turns by the second.
#[test]
fn a_turn_that_takes_as_many_ticks_by_chance_is_no_timer() {
    let scenario = "duration: 4.4s
rate: 30
lints: {tick_rate: }
tasks: {attack: {takes: 0.7s}}
actors:
  guard:
    position: [3.5, 2.5]
    sight: {range: 16, fov: 160}
    brain:
      states:
        wait: {do: {look_around: 4s, repeat: forever}}
        close_in: {do: {chase: {to: target}}}
        strike: {do: {call: attack}, done: close_in}
      transitions:
        - {to: wait, when: not sees_target}
        - {from: close_in, to: strike, when: target.distance < 1.5}
        - {from: wait, to: close_in}
  player: {position: [11.5, 3.5]}
script:
  - {at: 71 ticks, despawn: player}
  - {at: 79 ticks, spawn: player}
  - {at: 4s, teleport: {actor: player, to: [8, 8]}}
expect: [always: guard.exists]";
    Project::new(&[("a.yaml", scenario)]).run("run --strict a.yaml").exits(0);
}

#[test]
fn two_at_one_post() {
    let rest =
        "actors: {guard: {type: guard, position: [0, 0]}, other: {type: guard, position: [0, 4]}}";
    finds(
        "same_spot",
        "{do: {sequence: [{move_to: [5, 2]}, idle]}}",
        rest,
        ["[5, 2]", "{to: [5, 2], within: 3}"],
    );
}

#[test]
fn a_crack_in_a_wall() {
    let rest = format!(
        "{PAIR}world: {{walls: {{a: {{min: [2, -5], max: [3, -0.05]}}, b: {{min: [2, 0.05], max: [3, 5]}}}}}}\nscript: [{SHOWS}]"
    );
    finds("narrow_gap", "{do: idle}", &rest, ["[2, 0.05]", "[2, 1]"]);
}

#[test]
fn a_retreat_past_the_threat() {
    let brain = "{states: {post: {}, retreat: {do: {move_to: [9, 0]}}}, transitions: [{to: retreat, when: sees_target}]}";
    finds("flees_toward", brain, &format!("{PAIR}script: [{SHOWS}]"), ["[9, 0]", "[-9, 0]"]);
}

#[test]
fn a_rule_that_another_hides() {
    let brain = "{states: {post: {}, shout: {}, fight: {}},
      transitions: [{to: shout, when: sees_target}, {to: fight, when: sees_target and target.distance < 6}]}";
    finds(
        "dead_transition",
        brain,
        &format!("{PAIR}script: [{SHOWS}]"),
        ["when: sees_target}", "when: sees_target and target.distance >= 6}"],
    );
}

#[test]
fn a_timed_loop_is_not_flapping() {
    let brain =
        "{states: {aim: {do: {wait: 0.2s}, done: rest}, rest: {do: {wait: 0.2s}, done: aim}}}";
    let project = Project::new(&[("a.yaml", &level("flapping", brain, PAIR))]);
    project.run("run --strict a.yaml").exits(0);
    project.write("a.yaml", project.read("a.yaml").replace("0.2s", "2 ticks"));
    project.run("run --strict a.yaml").says(1, "lint `flapping`");
}

#[test]
fn with_nothing_to_go_on_explore_plays_and_its_finding_fails_alone() {
    let brain = "{states: {post: {}, stare: {do: {face: target}}}, transitions: [{to: stare, when: sees_target}]}";
    let project = Project::new(&[(
        "a.yaml",
        &level("stuck", brain, &format!("{PAIR}world: {{size: [14, 6]}}")),
    )]);
    project.run("explore a.yaml --first --runs 200").says(1, "lint `no_recovery`");
    project.run("run --strict findings").says(1, "lint `no_recovery`");
}

#[test]
fn a_search_wants_flapping_that_lasts() {
    let scenario = "duration: 2s
vary: {x: {between: [0, 1]}}
params: {x: 0}
actors:
  guard:
    position: [$x, 0]
    brain:
      facts: {torn: true}
      states: {left: {}, right: {}}
      transitions: [{from: left, to: right, when: torn}, {from: right, to: left}]
script: [{at: 0.3s, set: {actor: guard, facts: {torn: false}}}]
invariants: [always: guard.exists]";
    let project = Project::new(&[
        ("brief.yaml", scenario),
        ("lasting.yaml", &scenario.replace("0.3s", "0.7s")),
        ("named.yaml", &format!("lints: {{flapping: }}\n{scenario}")),
    ]);
    project.run("run --strict brief.yaml").says(1, "lint `flapping`");
    project.run("explore brief.yaml --runs 5").exits(0);
    project.run("explore lasting.yaml --runs 5").says(1, "lint `flapping`");
    project.run("explore named.yaml --runs 5").says(1, "lint `flapping`");
}
