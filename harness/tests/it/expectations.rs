//! Each word and form of an expectation, at its edges.

use crate::entries::{all_hold, none_holds};

/// A thief walks east at 1 m/s from 10 m west of a guard who sees 8 m all round, so it is seen
/// from tick 120. It is gone from 4 s, and back at its start from 5 s.
const YARD: &str = "
duration: 6s
world:
  origin: [-20, -20]
  size: [40, 40]
  walls:
    shed: {min: [3, -1], max: [4, 1]}
places: {gate: [6, 0], time: [1, 2]}
regions:
  lawn: {min: [-9, -1], max: [-8, 1]}
actors:
  guard: {position: [0, 0], sight: {range: 8, fov: 360}, hearing: {range: 20}, facts: {ammo: 2, foe: none}}
  thief: {position: [-10, 0], facts: {loot: false}}
  crowd: {count: 3, position: [15, 15], facts: {hits: 0}}
script:
  - {at: 0s, move: {actor: thief, to: [0, 0], speed: 1}}
  - {at: 1s, noise: {name: bang, position: gate, radius: 10}}
  - {at: 1s, add: {actor: 'crowd[1]', facts: {hits: 1}}}
  - {at: 2s, despawn: 'crowd[2]'}
  - {at: 3s, noise: {by: thief, radius: 10}}
  - {at: 3s, open: shed}
  - {at: 3s, set: {actor: guard, facts: {foe: thief}}}
  - {at: 4s, despawn: thief}
  - {at: 5s, spawn: thief}
";

#[test]
fn an_actors_body_and_facts_can_be_read() {
    all_hold(
        YARD,
        &[
            "that: 'thief.position ~= [-9, 0] and thief.facing == [1, 0]', at: 1s",
            "that: thief.speed ~= 1 and thief.travelled ~= 2 and thief.z == 0, at: 2s",
            "first: thief.inside(lawn), at: 1s",
            "first: not thief.inside(lawn), from: 1s, at: 121 ticks",
            "that: guard.facts.ammo == 2 and guard.facts.foe == none, at: 0s",
            "that: guard.facts.foe == thief and guard.facts.foe.x ~= -7, at: 3s",
        ],
    );
}

#[test]
fn perception_can_be_read_and_its_events_last_one_tick() {
    all_hold(
        YARD,
        &[
            "first: 'guard.sees_now(thief) and guard.senses(thief, sight)', at: 2s",
            "count: 'guard.noticed(thief, sight)', exactly: 1",
            "first: 'guard.noticed(thief, hearing) and guard.heard(thief)', at: 3s",
            "first: 'guard.knows(thief, hearing)', at: 3s",
            "count: guard.heard(bang), exactly: 1",
            "that: guard.age(thief) == 0s and guard.tracks == 1 and guard.target == thief, at: 3s",
            "that: guard.last_known(thief) == thief and guard.awareness(thief) == 1, at: 3s",
            "always: guard.waited == 0 and used.sensors <= 2 and total.rays >= used.rays",
        ],
    );
}

#[test]
fn what_has_despawned_has_no_values_and_its_name_follows_it_back() {
    all_hold(
        YARD,
        &[
            "always: thief.position == none and thief.x == none and not thief.exists, from: 4s, for: 59 ticks",
            "that: 'distance(guard, thief) == none and guard.age(thief) == none', at: 4s",
            "that: guard.awareness(thief) == 0 and guard.forgot(thief) and not thief.facts.loot, at: 4s",
            "that: 'not line_of_sight(guard, thief) and not thief.inside(lawn)', at: 4s",
            "that: thief.x == -10 and thief.travelled == 0",
            "count: changed(thief.exists), exactly: 2",
        ],
    );
}

#[test]
fn the_world_can_be_measured_and_a_users_name_shadows_a_built_in() {
    all_hold(
        YARD,
        &[
            "that: 'distance(guard, shed) == 3 and distance(lawn, guard) == 8 and clearance(guard) == 3', at: 0s",
            "that: 'distance([3.5, 0], shed) == 0 and distance(guard, [3, 4]) == 5'",
            "first: 'line_of_sight(guard, gate)', at: 3s",
            "first: 'path_cost([0.5, 0.5], [6.5, 0.5]) ~= 6', at: 3s",
            "that: 'reachable(guard, gate) and not reachable(guard, [30, 0]) and clearance(guard) == none'",
            "that: time.z == 2 and TIME == 6s and tick == 360",
        ],
    );
}

#[test]
fn groups_are_counted_and_checked_member_by_member() {
    all_hold(
        YARD,
        &[
            "that: 'count(crowd, it.exists) == 2 and count(crowd, true) == 3'",
            "first: 'any(crowd, changed(it.facts.hits))', at: 1s",
            "first: 'not all(crowd, it.exists)', at: 2s",
            "each: crowd, that: it.facts.hits == 0, at: 0s",
            "each: crowd, always: 'count(crowd, it.exists) >= 2 and it != guard'",
        ],
    );
    none_holds(
        YARD,
        1,
        &["each: crowd, always: it.exists", "each: crowd, eventually: changed(it.facts.hits)"],
    );
}

#[test]
fn a_quantifier_follows_the_groups_that_the_script_sets() {
    let scenario = "
duration: 2s
actors:
  pests: {count: 2, position: [0, 0]}
script:
  - {at: 1s, set: {actor: 'pests[0]', groups: dead}}
";
    all_hold(scenario, &["first: 'count(dead, true) == 1 and count(pests, true) == 1', at: 1s"]);
}

#[test]
fn quantifiers_nest_to_the_limit_at_no_more_cost_than_side_by_side() {
    let nested = |inside| {
        format!(
            "eventually: '{}{inside}{}'",
            "any(crowd, it.exists and ".repeat(63),
            ")".repeat(63)
        )
    };
    let scenario = "duration: 2 ticks\nactors: {crowd: {count: 50, position: [0, 0]}}";
    all_hold(scenario, &[&nested("it.x == 0")]);
    none_holds(scenario, 1, &[&nested("it.x > 0")]);
}

#[test]
fn nothing_passes_by_default() {
    none_holds(
        YARD,
        1,
        &[
            "never: guard.lost(thief), from: guard.x > 1",
            "never: guard.lost(thief), from: 2s, until: 1s",
            "whenever: guard.x > 1, then: guard.exists",
            "whenever: guard.forgot(thief), then: guard.x > 1, within: 60s",
            "never: guard.route.length > 30",
            "always: guard.exists or guard.route.length > 30",
            "never: guard.age(thief) > 9s, until: 119 ticks",
            "never: 'any(crowd, guard.age(it) > 9s)'",
            "always: guard.exists, until: guard.route.length > 30",
            "that: guard.exists, at: 1s, from: 2s",
        ],
    );
    all_hold(
        YARD,
        &[
            "never: guard.age(thief) > 9s, until: 120 ticks",
            "always: guard.age(thief) == none and guard.last_known(thief) != gate, until: 1s",
            "always: guard.exists, until: guard.age(thief) < 9s",
            "always: guard.exists, for: 9999s",
        ],
    );
}

#[test]
fn a_mistake_in_an_entry_is_invalid() {
    none_holds(
        YARD,
        2,
        &[
            "that: guard.exists, at: 361 ticks",
            "first: guard.exists, between: [0s, 7s]",
            "first: guard.exists, between: [2s, 1s]",
            "first: guard.exists",
            "always: guard.exists, from: 7s",
            "always: guard.exists, until: -1s",
            "always: guard.exists, at: 1s",
            "always: guard.exists, never: guard.exists",
            "always: guard.exists, for: 1s, within: 1s",
            "whenever: guard.exists",
            "count: guard.exists",
            "count: guard.exists, at_least: 1, per: 1s",
            "count: guard.exists, at_most: 1, per: 0s",
            "in_order: []",
            "same: guard.x",
            "always: it.exists",
            "each: crowds, always: it.exists",
            "always: crowd.exists",
            "always: guard.x",
            "always: guard.sees(gate)",
            "always: guard.inside(shed)",
            "always: guard.facts.amo > 1",
            "always: guard.state == patrol",
            "always: guard.heard(boom)",
            "always: 'guard.senses(thief, smell)'",
            "always: used.time > 1",
            "that: distance(guard, gate) > 1",
            "states: {guard: [patrol]}",
        ],
    );
}

const RUNNER: &str = "
duration: 5s
world:
  map: |
    a...
    ###.
    b...
  navigation: {smooth: false}
regions:
  bend: {min: [3, 1.2], max: [4, 1.4]}
actors:
  runner:
    position: a
    brain:
      states:
        rest: {do: {wait: 1s}, done: go}
        go: {do: {name: errand, move_to: [0.5, 2.5]}, done: hop}
        hop: {do: {move_to: [1.5, 1.5]}, failed: stop}
        stop: {}
";

#[test]
fn decisions_and_routes_can_be_read() {
    all_hold(
        RUNNER,
        &[
            "first: runner.transitioned and runner.left(rest) and runner.done(wait) and runner.planned, at: 1s",
            "that: runner.active(errand) and runner.active(move_to) and runner.time_in_state == 1s, at: 2s",
            "that: runner.route.length ~= 8 and runner.route.end == b and runner.route.crosses(bend), at: 2s",
            "whenever: runner.arrived, then: runner.done(errand) and runner.entered(hop)",
            "in_order: [runner.failed(goal_blocked), runner.failed(move_to), runner.state == stop]",
            "that: runner.last_failure == goal_blocked and runner.route.length == none",
        ],
    );
}

#[test]
fn states_must_be_exactly_those_of_the_window() {
    all_hold(
        RUNNER,
        &[
            "states: {runner: [rest, go, hop, stop]}",
            "states: {runner: go}, from: 1 ticks, until: 1s",
            "states: {runner: []}, from: 1 ticks, until: 59 ticks",
        ],
    );
    none_holds(
        RUNNER,
        1,
        &[
            "states: {runner: [rest, go, hop]}",
            "states: {runner: [go, hop, stop]}",
            "states: {runner: [rest, go, hop, stop, rest]}",
        ],
    );
}

#[test]
fn a_route_is_its_corners_to_the_centimetre() {
    all_hold(
        RUNNER,
        &[
            "route: {runner: [a, [3.5, 0.5], [3.5, 2.5], b]}",
            "route: {runner: [a, [2, 0.5], [3.51, 0.5], [3.5, 2.5], b, b]}",
        ],
    );
    none_holds(
        RUNNER,
        1,
        &[
            "route: {runner: [a, [3.52, 0.5], [3.5, 2.5], b]}",
            "route: {runner: [a, [3.5, 0.5], [3.5, 2.5]]}",
            "route: {runner: [a, [3.5, 0.5], [3.5, 2.5], b]}, from: 61 ticks",
        ],
    );
}

/// They share a tick every half second, and part ways after the first second.
const CASES: &str = "
duration: 2s
rate: $hz
params: {hz: 4, jump: 0}
cases: [{jump: 0}, {hz: 6, jump: 1}, {hz: 10, jump: -1}]
actors:
  ball: {position: [0, 0]}
  flea: {position: [0, 0]}
script:
  - {at: 0s, move: {actor: ball, to: [9, 0], speed: 1}}
  - {at: 1.5s, teleport: {actor: flea, to: [$jump, 0]}}
";

#[test]
fn same_compares_every_two_cases_at_the_times_that_all_have() {
    all_hold(
        CASES,
        &[
            "same: ball.position",
            "same: time",
            "same: flea.x, until: 1s",
            "same: flea.position, tolerance: 2",
        ],
    );
    none_holds(
        CASES,
        1,
        &[
            "same: flea.x",
            "same: tick",
            "same: flea.position, tolerance: 1.9",
            "same: ball.x, from: 0.6s, until: 0.7s",
            "same: ball.x, from: flea.x > 0",
        ],
    );
}

#[test]
fn a_trigger_fires_in_the_tick_after_it_occurs() {
    let scenario = "
duration: 10 ticks
actors:
  bots: {count: 2, position: [0, 0], facts: {once: 0, often: 0}}
script:
  - {each: bots, when: tick >= 2, add: {actor: it, facts: {once: 1}}}
  - {each: bots, whenever: changed(it.facts.once) or tick == 7, add: {actor: it, facts: {often: 1}}}
";
    all_hold(
        scenario,
        &[
            "each: bots, first: it.facts.once == 1, at: 3 ticks",
            "each: bots, first: it.facts.often == 1, at: 4 ticks",
            "each: bots, that: it.facts.once == 1 and it.facts.often == 2",
        ],
    );
}

#[test]
fn an_operand_is_put_to_the_test_wherever_the_entry_reads_it() {
    // The guard has an age for the thief from tick 120 on, and none for the crowd.
    all_hold(
        YARD,
        &[
            "whenever: tick == 100, then: guard.age(thief) < 1s, within: 1s, until: 110 ticks",
            "eventually: guard.exists or guard.age(thief) > 9s",
            "never: 'any(crowd, guard.age(thief) > 9s)'",
        ],
    );
    none_holds(
        YARD,
        1,
        &[
            "eventually: guard.exists or guard.age(thief) > 9s, until: 119 ticks",
            "whenever: tick == 100, then: tick == 130, within: 1s, until: guard.route.length > 1",
            "whenever: tick == 0, then: guard.exists or guard.age(thief) > 9s, until: 119 ticks",
            "never: guard.age(thief) > 9s, from: tick == 0, for: 119 ticks",
            "never: thief.x > 99, from: 4s, until: 299 ticks",
        ],
    );
}

#[test]
fn a_tolerance_is_inclusive_and_in_metres_or_seconds() {
    let within = |tolerance: &str| {
        ["thief.x", "thief.position", "TIME", "tick / 60"]
            .map(|value| format!("unchanged: {value}, from: 1s, until: 3s, tolerance: {tolerance}"))
    };
    all_hold(YARD, &within("2").each_ref().map(String::as_str));
    none_holds(YARD, 1, &within("1.99").each_ref().map(String::as_str));
}

#[test]
fn a_time_is_its_seconds_at_any_rate() {
    all_hold("duration: 2s\nrate: 10", &["first: time >= 1.5, at: 15 ticks"]);
}

#[test]
fn a_flag_about_what_has_despawned_is_false_and_not_none() {
    let scenario = format!("{RUNNER}script: {{at: 2s, despawn: runner}}");
    all_hold(
        &scenario,
        &[
            "that: runner.exists == false and runner.inside(bend) == false",
            "that: runner.active(errand) == false and runner.route.crosses(bend) == false",
        ],
    );
}

#[test]
fn each_point_has_its_own_clearance() {
    all_hold(YARD, &["always: clearance(guard) == 3 and clearance(gate) == 2, until: 1s"]);
}

#[test]
fn a_line_of_sight_raises_only_the_points_that_have_no_height() {
    let scenario = "
duration: 0s
world:
  walls:
    hedge: {min: [4, -1], max: [5, 1], height: 1}
places: {west: [0, 0], east: [9, 0], west_step: [0, 0.5, 0], east_step: [9, 0.5, 0]}
";
    all_hold(
        scenario,
        &[
            "that: 'line_of_sight(west, east) and line_of_sight([0, 0], [9, 0])'",
            "that: 'not line_of_sight([0, 0, 0], [9, 0, 0])'",
            "that: 'not line_of_sight(west_step, east_step)'",
        ],
    );
}

#[test]
fn best_finds_each_anchor_where_the_actor_would() {
    // Each query gives the point 1 m east of its anchor.
    let query = |anchor: &str| {
        let ring = format!("{{ring: {{around: {anchor}, radius: 1, count: 1}}}}");
        let score = "{test: distance, score: {range: [0, 99]}}";
        format!("by_{anchor}: {{generate: {ring}, tests: {score}}}")
    };
    let (own, shared) = (["target", "noise", "home", "spot", "foe"].map(query), query("thief"));
    let scenario = format!(
        "
duration: 1s
queries: {{{shared}}}
actors:
  guard:
    position: [0, 0]
    sight: {{range: 5}}
    hearing: {{range: 9}}
    brain: {{facts: {{spot: [0, 3], foe: none}}, queries: {{{}}}, do: idle}}
  thief: {{position: [4, 0]}}
script:
  - {{at: 0s, noise: {{position: [0, 7], radius: 9}}}}
  - {{at: 0s, set: {{actor: guard, facts: {{foe: thief}}}}}}
  - {{at: 0.5s, teleport: {{actor: thief, to: [20, 0]}}}}
  - {{at: 0.5s, teleport: {{actor: guard, to: [0, -1]}}}}
",
        own.join(", ")
    );
    all_hold(
        &scenario,
        &[
            "that: 'best(by_target, guard) ~= [5, 0] and best(by_foe, guard) ~= [5, 0]'",
            "that: 'best(by_target, guard, thief) ~= [21, 0] and best(by_thief, guard) ~= [21, 0]'",
            "that: 'best(by_noise, guard) ~= [1, 7] and best(by_spot, guard) ~= [1, 3]'",
            "that: 'best(by_home, guard) ~= [1, 0]'",
        ],
    );
}

#[test]
fn same_knows_an_actor_by_its_name_whatever_its_id() {
    let scenario = "
duration: 0s
params: {extras: 1}
cases: {extras: [1, 2]}
actors:
  guard: {position: [0, 0], sight: {range: 5}}
  crowd: {count: $extras, position: [50, 0]}
  thief: {position: [3, 0]}
";
    all_hold(scenario, &["same: guard.target"]);
}

/// Entries rest until their tick, and must then know what they would have had they watched.
#[test]
fn an_entry_about_a_late_tick_knows_what_came_before_and_after() {
    let verdict = |entry: &str| {
        let text = format!(
            "duration: 30 ticks
actors: {{a: {{position: [0, 0]}}, late: {{position: [5, 0], spawned: false}}}}
script:
  - {{at: 10 ticks, teleport: {{actor: a, to: [1, 0]}}}}
  - {{at: 15 ticks, spawn: late}}
  - {{at: 20 ticks, despawn: late}}
expect: [{{that: changed(a.x), at: 10 ticks}}, {entry}]"
        );
        crate::project::Project::new(&[("a.yaml", &text)]).run("run a.yaml")
    };
    for passes in [
        "{that: not late.x > 9, at: 5 ticks}, {that: not late.x > 8, at: 25 ticks}",
        "{that: late.x > 4, at: 15 ticks, margin: 1}",
        "{that: not changed(a.x), at: 11 ticks}",
        "{count: a.x > 0, from: 10 ticks, for: 2 ticks, exactly: 1}",
        "{count: a.x > 0, from: 11 ticks, for: 2 ticks, exactly: 0}",
        "{whenever: a.x > 0, then: late.exists, within: 5 ticks, from: 10 ticks, for: 0s, margin: 0s}",
    ] {
        verdict(passes).exits(0);
    }
    for (entry, reason) in [
        ("{that: not late.x > 9, until: 14 ticks}", "never had a value"),
        ("{that: not late.x > 9, at: 25 ticks, from: 21 ticks}", "never had a value"),
        ("{that: late.x > 4, at: 15 ticks, margin: 2}", "by a margin of 1"),
        ("{in_order: [a.x > 0], from: 11 ticks, for: 2 ticks}", "step 1 of 1"),
    ] {
        verdict(entry).says(1, reason);
    }
}
