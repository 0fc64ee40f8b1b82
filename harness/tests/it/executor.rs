//! Each kind of task, at its edges. Times are in ticks, of which there are ten to a second.

use crate::entries::all_hold;
use crate::project::Project;

/// `bot` stands on an open floor with a sealed room in one corner. It sees 10 m all round, which
/// takes in `near` and `far`.
const STAGE: &str = "
rate: 10
duration: 29 ticks
world:
  size: [30, 30]
  walls:
    north: {min: [24, 24], max: [30, 25]}
    west: {min: [24, 24], max: [25, 30]}
    post: {min: [1, 14], max: [2, 16]}
actors:
  near: {position: [7, 15], facts: {health: 1, gold: 2}}
  far: {position: [5, 19], facts: {health: 3, gold: 4}}
  bot:
    position: [5, 15]
    sight: {range: 10, fov: 360, memory: 1s}
    hearing: {range: 10}
    patrol: [[26, 26], [27, 27], [28, 28]]
    brain:
      facts: {a: false, b: false, n: 0, spot: [0, 0], foe: none}
      queries:
        slow: {generate: {ring: {radius: 2, count: 8}}, tests: {test: angle, score: {range: [180, 0]}}}
        farthest: {generate: known, tests: {test: distance, score: {range: [0, 10]}}}
        edge:
          generate: {posts: {from: self, toward: [0, 15], fan: 90, range: 5, steps: 2, depth: 8}}
          tests: {test: distance, to: [2, 14], score: {range: [9, 0]}}
";

/// `bot` is given the task, and the entries hold. They must also hold beside a task that keeps the
/// brain awake, since sleep hides a rule that is read wrongly between two alarms.
#[track_caller]
fn check(task: &str, script: &[&str], entries: &[&str]) {
    check_with("", task, script, entries);
}

/// As [`check`], with one more line in the brain.
#[track_caller]
fn check_with(line: &str, task: &str, script: &[&str], entries: &[&str]) {
    let script: Vec<_> = script.iter().map(|entry| format!("{{{entry}}}")).collect();
    for task in [task, &format!("race: [{{{task}}}, {{check: true, repeat: forever}}]")] {
        let brain = format!("      {line}\n      do: {{{task}}}");
        all_hold(&format!("{STAGE}{brain}\nscript: [{}]", script.join(", ")), entries);
    }
}

/// An entry: the event happens to `bot` in just these ticks.
fn only_in(event: &str, ticks: &[u32]) -> String {
    let ticks: Vec<_> = ticks.iter().map(|tick| format!("tick == {tick}")).collect();
    format!("always: bot.{event} == ({})", ticks.join(" or "))
}

/// A line of the script that sets facts of `bot`.
fn set(tick: u32, facts: &str) -> String {
    format!("at: {tick} ticks, set: {{actor: bot, facts: {{{facts}}}}}")
}

#[test]
fn each_child_of_a_priority_rests_for_its_own_second() {
    check(
        "priority: [
            {when: a, idle: {}},
            {name: quick, wait: 0, invert: true},
            {name: slow, sequence: [wait: 3 ticks, check: false]},
            {name: last, idle: {}}]",
        &[],
        &[
            &only_in("started(quick)", &[0, 10, 20]),
            &only_in("started(slow)", &[0, 13, 26]),
            &only_in("started(last)", &[3, 10, 16, 20, 29]),
        ],
    );
}

#[test]
fn a_false_condition_ends_the_rest_of_that_child_alone() {
    check(
        "priority: [
            {name: first, wait: 0, invert: true},
            {name: second, when: not a, wait: 0, invert: true},
            {name: third, wait: 0, invert: true},
            idle]",
        &[&set(3, "a: true"), &set(5, "a: false")],
        &[
            &only_in("started(first)", &[0, 10, 20]),
            &only_in("started(second)", &[0, 5, 15, 25]),
            &only_in("started(third)", &[0, 10, 20]),
        ],
    );
}

#[test]
fn a_priority_falls_back_through_all_that_follow_the_child_that_was_running() {
    let task = "priority: [
        {name: first, wait: 0, invert: true},
        {when: a, wait: 0, invert: true},
        {when: b, sequence: [wait: 3 ticks, check: false]},
        {name: fourth, wait: 0, invert: true},
        {name: fifth, wait: 0, invert: true},
        idle]";
    // The third child runs from tick 2. It fails in tick 5, or is cut off in tick 4.
    let (start, spent) = (set(2, "b: true"), set(3, "b: false"));
    for (cut, tick) in [("a: false", 5), ("a: true", 4)] {
        let [fourth, fifth] = ["started(fourth)", "started(fifth)"]
            .map(|event| only_in(event, &[0, tick, tick + 10, tick + 20]));
        check(
            task,
            &[&start, &spent, &set(4, cut), &set(6, "a: false")],
            &[&only_in("started(first)", &[0, 10, 20]), &fourth, &fifth],
        );
    }
}

#[test]
fn random_draws_only_among_the_children_that_can_start() {
    check(
        "random: [{when: a, weight: 99, wait: 0}, {weight: 0, wait: 0}, {name: free, wait: 0}]",
        &[],
        &["always: bot.done(free)"],
    );
}

#[test]
fn a_utility_keeps_its_pace_while_nothing_changes() {
    check(
        "utility: {every: 1s, options: [{score: 0.5, idle: {}}, {name: b, score: {of: b}, idle: {}}]}",
        &[&set(15, "b: true")],
        &[&only_in("started(b)", &[20])],
    );
}

#[test]
fn inertia_keeps_no_option_that_scores_nothing() {
    check(
        "utility: [{name: only, score: {of: not a}, idle: {}}]",
        &[&set(5, "a: true")],
        &["first: bot.cancelled(only) and bot.failed(no_option), at: 5 ticks"],
    );
}

#[test]
fn inertia_keeps_no_target_that_scores_nothing() {
    check_with(
        "targeting: {score: {of: not a}}",
        "idle: {}",
        &[&set(5, "a: true")],
        &["first: bot.target == none, at: 5 ticks"],
    );
}

#[test]
fn targeting_keeps_its_pace_unless_the_target_is_forgotten() {
    check_with(
        "targeting: {every: 1s, score: {of: target.distance, range: [10, 0]}}",
        "idle: {}",
        &["at: 3 ticks, teleport: {actor: near, to: [13, 15]}", "at: 14 ticks, despawn: far"],
        &["first: bot.target == far, at: 10 ticks", "always: bot.target == near, from: 14 ticks"],
    );
}

#[test]
fn each_track_keeps_its_own_facts() {
    check(
        "set: {n: 10 * target.facts.health + target.facts.gold}",
        &["at: 5 ticks, despawn: near"],
        &["always: bot.facts.n == 12, until: 4 ticks", "always: bot.facts.n == 34, from: 5 ticks"],
    );
}

#[test]
fn a_fact_takes_what_it_is_given_in_its_own_type() {
    check(
        "sequence: [set: {spot: target, foe: target, n: 15 ticks}, idle]",
        &["at: 5 ticks, teleport: {actor: near, to: [8, 15]}"],
        &["that: 'bot.facts.spot == [7, 15] and bot.facts.foe.x == 8 and bot.facts.n == 1.5'"],
    );
}

#[test]
fn an_age_grows_by_itself_and_is_compared_in_seconds() {
    check(
        "when: noise.age >= 0.5, name: late, idle: {}",
        &["at: 2 ticks, noise: {position: near, radius: 9}"],
        &[&only_in("started(late)", &[7])],
    );
}

#[test]
fn a_condition_of_several_built_in_flags_needs_them_all() {
    check(
        "when: sees_target and knows_target and heard_noise, name: all_three, wait: 0",
        &["at: 2 ticks, noise: {position: near, radius: 9}"],
        &[&only_in("started(all_three)", &[2])],
    );
}

#[test]
fn no_number_of_flags_spills_into_the_built_in_ones() {
    let facts: Vec<_> = (0..70).map(|index| format!("f{index}: true")).collect();
    let none = "not sees_target and not sees_target_now and not knows_target and not heard_noise";
    let brain = format!(
        "{{facts: {{{}}}, do: {{sequence: [check: {none}, check: f69]}}}}",
        facts.join(", ")
    );
    let scenario = format!("duration: 0s\nactors: {{bot: {{position: [0, 0], brain: {brain}}}}}");
    all_hold(&scenario, &["that: bot.done(sequence)"]);
}

#[test]
fn a_brain_that_is_enabled_again_still_has_its_flags() {
    check(
        "when: a, name: armed, idle: {}",
        &[&set(0, "a: true"), "at: 3 ticks, disable: bot", "at: 5 ticks, enable: bot"],
        &[&only_in("started(armed)", &[0, 5])],
    );
}

#[test]
fn a_brain_sleeps_through_what_it_has_not_read() {
    let script = format!("[{{{}}}, {{at: 1s, despawn: near}}]", set(5, "a: true"));
    all_hold(
        &format!("{STAGE}      do: {{wait: 9s}}\nscript: {script}"),
        &["that: total.decisions == 1"],
    );
}

#[test]
fn only_the_current_states_are_active() {
    check(
        "states: {outer: {states: {inner: {}, other: {}}}, unused: {}}",
        &[],
        &[
            "always: bot.active(outer) and bot.active(inner)",
            "never: bot.active(other) or bot.active(unused)",
        ],
    );
}

#[test]
fn losing_the_body_gives_no_other_task_a_second_step() {
    check(
        "all: [
            {optional: true, move_to: [20, 15]},
            {repeat: forever, add: {n: 1}},
            {sequence: [wait: 5 ticks, move_to: [5, 1]]}]",
        &[],
        &[&only_in("failed(replaced)", &[5]), "always: bot.facts.n == tick + 1"],
    );
}

#[test]
fn a_machine_that_loses_the_body_still_moves_once_a_tick() {
    for (wait, entered) in [(0, 1), (5, 5)] {
        let machine = "states: {going: {do: {move_to: [20, 15]}, failed: stopped}, stopped: {}}";
        check(
            &format!("all: [{{{machine}}}, sequence: [wait: {wait} ticks, move_to: [5, 1]]]"),
            &[],
            &[&only_in("failed(replaced)", &[wait]), &only_in("entered(stopped)", &[entered])],
        );
    }
}

#[test]
fn a_chase_of_nothing_fails_for_want_of_a_point() {
    check("chase: noise", &[], &["always: bot.failed(no_point)"]);
}

#[test]
fn a_patrol_tries_one_post_a_tick_and_fails_after_the_last() {
    check(
        "sequence: [{optional: true, patrol: {}}, idle]",
        &[],
        &[&only_in("failed(patrol)", &[3]), "that: bot.plans == 3"],
    );
}

#[test]
fn wander_gives_up_where_it_can_reach_nothing() {
    let stage = STAGE.replace("29 ticks", "5s");
    let scenario = format!("{stage}      do: {{wander: {{around: [27, 27], radius: 1}}}}");
    all_hold(&scenario, &["eventually: bot.failed(no_route)", "that: bot.plans == 0"]);
}

#[test]
fn flee_goes_straight_away_from_the_point_that_it_read() {
    check(
        "sequence: [flee: {from: [2, 11], distance: 10}, idle]",
        &[],
        &["count: bot.done(flee), exactly: 1", "that: 'bot.position ~= [8, 19] +- 0.05'"],
    );
}

#[test]
fn flee_turns_to_whichever_side_is_open() {
    // Straight away is west, off the floor. The nearest way out is to the south in the north-west
    // corner, and to the north in the south-west one.
    for (z, side) in [(1, "bot.z > 4"), (29, "bot.z < 26")] {
        check(
            &format!("sequence: [flee: {{from: [3, {z}], distance: 5}}, idle]"),
            &[&format!("at: 0s, teleport: {{actor: bot, to: [1, {z}]}}")],
            &["count: bot.done(flee), exactly: 1", &format!("that: {side} and bot.x < 3")],
        );
    }
}

#[test]
fn look_around_takes_the_gaze_from_an_earlier_task_and_gives_it_back() {
    check(
        "all: [face: {toward: target, keep: true}, sequence: [wait: 5 ticks, look_around: 1s]]",
        &["at: 20 ticks, teleport: {actor: near, to: [5, 12]}"],
        &["that: 'bot.facing ~= [-1, 0]', at: 10 ticks", "that: 'bot.facing ~= [0, -1]'"],
    );
}

#[test]
fn a_query_that_is_cancelled_makes_way_for_the_next() {
    check(
        "sequence: [
            {optional: true, timeout: 2 ticks, query: {run: slow, into: spot}},
            {name: second, query: {run: slow, into: spot}},
            idle]",
        &["at: 0s, budget: {candidates: 0}", "at: 5 ticks, budget: {}"],
        &[
            "first: bot.done(second), between: [5 ticks, 6 ticks]",
            "that: 'bot.facts.spot ~= [7, 15]'",
        ],
    );
}

#[test]
fn a_brains_query_has_the_agents_tracks_and_the_hosts_rays() {
    for (query, best) in [("farthest", "[5, 19]"), ("edge", "[2, 14] +- 0.05")] {
        let task = format!("sequence: [query: {{run: {query}, into: spot}}, idle]");
        check(&task, &[], &[&format!("that: 'bot.facts.spot ~= {best}'")]);
    }
}

#[test]
fn a_timeout_is_reported_through_the_modifiers_of_a_used_brain() {
    let scenario = "
duration: 1s
actors: {bot: {position: [0, 0], brain: {do: {optional: true, timeout: 1s, use: inner.brain.yaml}}}}
expect: {first: bot.failed(timeout), at: 1s}
";
    let inner = "do: {cooldown: 1s, repeat: 2, invert: true, wait: 9s}";
    Project::new(&[("a.yaml", scenario), ("inner.brain.yaml", inner)]).run("run a.yaml").exits(0);
}

#[test]
fn a_fact_that_holds_an_actor_is_none_once_that_has_despawned() {
    let task = "sequence: [{set: {foe: target}}, {name: x, while: foe != none, idle: {}}]";
    check(task, &["at: 5 ticks, despawn: near"], &["first: bot.failed(x), at: 5 ticks"]);
    let forgotten = ["at: 1 ticks, teleport: {actor: near, to: [20, 20]}", "at: 2s, despawn: near"];
    let entries = ["never: bot.knows(near), from: 1.5s", "first: bot.failed(x), at: 2s"];
    check(task, &forgotten, &entries);
}
