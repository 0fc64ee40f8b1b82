//! A sound runtime gives most lints nothing to find. So each test breaks something on purpose: the
//! host runs one scenario while the lints believe another, or events are forged on their way.

use std::path::Path;
use std::sync::Arc;

use stakeout_ai::EventKind;
use stakeout_ai::brain::Decision;
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::perception::PerceptionEvent;

use super::*;
use crate::Registry;
use crate::driver::Driver;
use crate::scenario::Loader;

fn load(text: &str, registry: &Registry) -> Arc<Scenario> {
    let store = |_: &Path| Ok(format!("{text}\nexpect: golden").into_bytes());
    let loader = Loader::with_store(registry.catalog(), &store);
    let file = loader.load(Path::new("a.yaml"));
    assert!(!file.diagnostics.has_errors(), "{}", file.diagnostics);
    loader.case(&file, 0).unwrap()
}

/// What the lints say when they believe one scenario, and are shown the forged run of another.
fn findings(believed: &str, run: &str, mut forge: impl FnMut(&mut Vec<Event>)) -> Vec<String> {
    let registry = Registry::new();
    let (believed, run) = (load(believed, &registry), load(run, &registry));
    let (mut lints, mut driver) =
        (Lints::new(&believed, Linting::Named), Driver::new(&run, &registry).unwrap());
    let mut sleepless = lints.clone();
    while let Some(frame) = driver.step().unwrap() {
        let mut events = frame.events().to_vec();
        forge(&mut events);
        lints.take_in(frame, &events);
        sleepless.take_in(frame, &events);
        sleepless.detectors.iter().for_each(|watch| watch.alarm.on(Stir::Time));
    }
    let [found, found_sleepless] = [lints, sleepless].map(|lints| {
        Vec::from_iter(lints.finish(driver.frame(), &registry).into_iter().map(|it| it.message))
    });
    assert_eq!(found, found_sleepless, "a lint has slept through something");
    found
}

#[track_caller]
fn is_sound(text: &str) {
    assert_eq!(findings(text, text, |_| {}), [""; 0]);
}

#[track_caller]
fn fires(text: &str, expected: &str) {
    assert_eq!(findings(text, text, |_| {}), [expected]);
}

/// The scenario is sound, until the host has `wrong` where the lints have `right`.
#[track_caller]
fn fires_on_a_host_that_has(text: &str, [wrong, right]: [&str; 2], expected: &str) {
    is_sound(text);
    assert_eq!(findings(text, &text.replace(right, wrong), |_| {}), [expected]);
}

/// The scenario is sound, until its events are forged.
#[track_caller]
fn fires_on_forged_events(text: &str, forge: impl FnMut(&mut Vec<Event>), expected: &str) {
    is_sound(text);
    assert_eq!(findings(text, text, forge), [expected]);
}

/// It goes back to the state before in ticks 2, 3, 4 and 5.
const PING_PONG: &str = "
duration: 5 ticks
actors:
  bot:
    position: [0, 0]
    brain:
      states: {ping: {}, pong: {}}
      transitions: [{from: ping, to: pong}, {from: pong, to: ping}]
";

#[test]
fn flapping_fires_on_one_return_too_many_within_its_span() {
    fires(
        PING_PONG,
        "lint `flapping` at 0.083 s (tick 5): the state of bot went back and forth between `ping` and `pong` 4 times in under 2 s",
    );
    is_sound(&PING_PONG.replace("5 ticks", "4 ticks"));
    is_sound(&format!("{PING_PONG}allow: flapping"));
    is_sound(&format!("{PING_PONG}lints: {{flapping: {{at_most: 4}}}}"));
    is_sound(&format!("{PING_PONG}lints: {{flapping: {{per: 3 ticks}}}}"));
    is_sound(&PING_PONG.replace("{from: ping, to: pong}", "{to: ping, restart: true}"));
}

#[test]
fn flapping_watches_options_and_targets_too() {
    let options = "
duration: 1s
actors:
  bot:
    position: [0, 0]
    brain:
      facts: {hungry: true}
      do:
        utility:
          - {name: eat, score: [{of: hungry}], sequence: [{wait: 5 ticks}, {set: {hungry: false}}, idle]}
          - {name: nap, score: 0.5, sequence: [{wait: 5 ticks}, {set: {hungry: true}}, idle]}
";
    fires(
        options,
        "lint `flapping` at 0.500 s (tick 30): the option of bot went back and forth between `eat` and `nap` 4 times in under 2 s",
    );
    let targets = "
duration: 1s
actors:
  bot:
    position: [0, 0]
    sight: {range: 9}
    brain: {targeting: {score: {of: target.distance, range: [0, 9], curve: falling}, inertia: 0}, do: idle}
  ann: {position: [3, 0]}
  bob: {position: [3.55, 0]}
script:
  - {at: 0s, move: {actor: bob, to: [[2.55, 0], [3.55, 0]], speed: 10, loop: true}}
";
    fires(
        targets,
        "lint `flapping` at 0.467 s (tick 28): the target of bot went back and forth between ann and bob 4 times in under 2 s",
    );
}

/// Each try stalls after 120 ticks, and the next starts 61 ticks later.
#[test]
fn stuck_adds_up_the_tries() {
    let text = "
duration: 8s
world: {walls: {cart: {min: [0.3, -5], max: [1, 5], unmapped: true}}}
actors:
  bot: {position: [0, 0], brain: {do: {sequence: [{move_to: [3, 0], optional: true}, {wait: 1s}]}}}
";
    fires(
        text,
        "lint `stuck` at 7.033 s (tick 422): bot has had a route for 5 s and has moved under 5 cm",
    );
    is_sound(&text.replace("unmapped: true", "unmapped: false"));
}

#[test]
fn one_that_is_sent_again_to_where_it_stands_is_not_stuck() {
    is_sound(
        "
duration: 8s
world: {map: a.#.b}
actors: {bot: {position: a, brain: {states: {go: {do: {move_to: {to: b, nearest: true}}, done: go}}}}}
",
    );
}

/// It meets the cart after two ticks, and 300 more follow.
#[test]
fn one_that_cannot_set_out_on_a_loop_is_stuck() {
    let text = "
duration: 8s
world: {walls: {cart: {min: [0.3, -5], max: [1, 5], unmapped: true}}}
actors: {bot: {position: [0, 0], brain: {do: {follow: [[0, 0], [4, 0], [0, 0]]}}}}
";
    fires(
        text,
        "lint `stuck` at 5.033 s (tick 302): bot has had a route for 5 s and has moved under 5 cm",
    );
}

#[test]
fn starved_counts_only_the_ticks_that_have_an_allowance() {
    let text = "
duration: 2s
budget: {steps: 1}
lints: {starved: {longer_than: 1s}}
world: {size: [60, 60], walls: {bar: {min: [30, 0], max: [31, 58]}}}
actors: {bot: {position: [1, 1]}}
script: [{at: 0s, walk: {actor: bot, to: [58, 1]}}]
";
    fires(text, "lint `starved` at 1.000 s (tick 60): bot has waited 1.017 s for a route");
    is_sound(&text.replace("steps: 1", "steps: 0"));
}

#[test]
fn starved_knows_how_long_a_round_is() {
    let text = "
duration: 1s
budget: {sensors: 1}
actors:
  ann: {position: [0, 0], sight: [{range: 9}]}
  bob: {position: [1, 0], sight: [{range: 9}]}
";
    let five_eyes = "sight: [{range: 9}, {range: 9}, {range: 9}, {range: 9}, {range: 9}]";
    fires_on_a_host_that_has(
        text,
        [five_eyes, "sight: [{range: 9}]"],
        "lint `starved` at 0.033 s (tick 2): ann has waited for a sensor's turn while others had 2 turns",
    );
}

const SEAM: &str = "
duration: 1 ticks
world:
  walls:
    upper: {min: [5, -5], max: [6, 0], height: 2}
    lower: {min: [5, 0], max: [6, 5], open: true}
actors:
  guard: {position: [0, 0], sight: {range: 20, fov: 90}}
  thief: {position: [10, 0]}
";

#[test]
fn x_ray_fires_on_sight_past_a_wall_that_the_line_only_touches() {
    let expected =
        "lint `x_ray` at 0.000 s (tick 0): guard sees thief, though wall `upper` is in the way";
    fires_on_a_host_that_has(SEAM, ["max: [6, -0.000001]", "max: [6, 0]"], expected);
    fires_on_a_host_that_has(SEAM, ["height: 1.49", "height: 2"], expected);
}

#[test]
fn x_ray_fires_on_sight_between_two_tiles_that_meet_at_a_corner() {
    let text = "
duration: 1 ticks
world: {map: \"a#\\n#b\"}
actors:
  guard: {position: a, sight: {range: 9}}
  thief: {position: b}
";
    let expected =
        "lint `x_ray` at 0.000 s (tick 0): guard sees thief, though tile (0, 1) is in the way";
    fires_on_a_host_that_has(text, ["a.\\n.b", "a#\\n#b"], expected);
}

#[test]
fn x_ray_fires_on_a_look_that_misses_what_is_in_plain_view() {
    let expected = "lint `x_ray` at 0.000 s (tick 0): guard does not see thief, though it is in range, in the cone and behind no wall";
    fires_on_a_host_that_has(
        &SEAM.replace("height: 2", "height: 1"),
        ["height: 2", "height: 1"],
        expected,
    );
}

/// The thief is behind the wall for the looks of ticks 0 to 2, and has left it when they arrive.
#[test]
fn x_ray_judges_a_delayed_look_by_the_tick_in_which_it_was_made() {
    let text = SEAM.replace("1 ticks", "1s").replace("fov: 90", "delay: 0.1s")
        + "script: {at: 3 ticks, teleport: {actor: thief, to: [10, 4]}}";
    fires_on_a_host_that_has(
        &text,
        ["height: 1", "height: 2"],
        "lint `x_ray` at 0.100 s (tick 6): guard sees thief, though it was hidden from the look 6 ticks before",
    );
    fires_on_a_host_that_has(
        &text.replace("height: 2", "height: 1"),
        ["height: 2", "height: 1"],
        "lint `x_ray` at 0.100 s (tick 6): guard does not see thief, though it was in plain view of the look 6 ticks before",
    );
}

#[test]
fn omniscient_fires_when_a_track_moves_with_nothing_heard() {
    let text = "
duration: 1s
actors:
  guard: {position: [0, 0], hearing: {range: 20}}
  thief: {position: [5, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [9, 0]}}
  - {at: 0s, every: 0.5s, noise: {by: thief, radius: 20}}
";
    let is_heard =
        |event: &Event| matches!(event.kind, EventKind::Perception(PerceptionEvent::Heard { .. }));
    fires_on_forged_events(
        text,
        |events| events.retain(|event| !is_heard(event)),
        "lint `omniscient` at 0.500 s (tick 30): guard learnt where thief is, and sensed nothing",
    );
}

#[test]
fn a_full_memory_and_a_slow_eye_are_no_faults() {
    let forgetful = "
duration: 1s
allow: flapping
actors:
  guard: {position: [0, 0], sight: {range: 9}, tracks: {slots: 1}, brain: {do: {forget: target}}}
  crowd: {count: 2, position: [5, 0]}
";
    is_sound(forgetful);
    let slow = "
duration: 2s
actors:
  guard:
    position: [0, 0]
    sight: {range: 9, every: 0.2s, notice: 0.3s}
    hearing: {range: 9}
  thief: {position: [5, 0]}
script:
  - {at: 0s, noise: {by: thief, radius: 9}}
  - {at: 0s, move: {actor: thief, to: [8, 0]}}
";
    is_sound(slow);
}

#[test]
fn in_wall_fires_on_a_body_that_enters_a_wall_or_jumps_one() {
    let text = "
duration: 1s
rate: 10
world: {size: [20, 4], walls: {pane: {min: [2.05, 0], max: [2.1, 4], unmapped: true, open: false}}}
actors: {bot: {position: [1, 2], speed: 1}}
script: [{at: 0s, walk: {actor: bot, to: [18, 2]}}]
";
    let no_wall = ["open: true", "open: false"];
    fires_on_a_host_that_has(
        text,
        no_wall,
        "lint `in_wall` at 0.800 s (tick 8): bot walked into wall `pane`",
    );
    let fast = text.replace("speed: 1", "speed: 100");
    fires_on_a_host_that_has(
        &fast,
        no_wall,
        "lint `in_wall` at 0.100 s (tick 1): bot walked into wall `pane`",
    );
}

/// Eight straight steps, with a task that starts in tick 0 and ends in tick 160.
const BEND: &str = "
duration: 3s
world: {map: \"a...\\n###.\\nb...\", navigation: {smooth: false}}
actors: {bot: {position: a}}
script: [{at: 0s, walk: {actor: bot, to: b}}]
";

fn with_cost(change: fn(f64) -> f64) -> impl FnMut(&mut Vec<Event>) {
    move |events| {
        for event in events {
            if let EventKind::Route(RouteEvent::Planned { cost: Some(cost), .. }) = &mut event.kind
            {
                *cost = change(*cost);
            }
        }
    }
}

#[test]
fn detour_fires_on_a_route_that_costs_a_millimetre_too_much() {
    fires_on_forged_events(
        BEND,
        with_cost(|cost| cost + 0.001),
        "lint `detour` at 0.000 s (tick 0): bot was given a route that costs 8.001, where one costs 8",
    );
}

#[test]
fn not_finite_fires_on_a_cost_that_is_no_number() {
    fires_on_forged_events(
        BEND,
        with_cost(|_| f64::NAN),
        "lint `not_finite` at 0.000 s (tick 0): the route of bot is not finite",
    );
}

#[test]
fn unbalanced_fires_on_a_start_with_no_end_or_with_two() {
    let is_end = |event: &Event| matches!(event.kind, EventKind::Decision(Decision::Ended(..)));
    let lose = |events: &mut Vec<Event>| events.retain(|event| !is_end(event));
    let repeat = |events: &mut Vec<Event>| events.extend(events.iter().copied().find(is_end));
    fires_on_forged_events(
        BEND,
        lose,
        "lint `unbalanced` at 3.000 s (tick 180): the task `move_to` of bot is no longer running, and never ended",
    );
    fires_on_forged_events(
        BEND,
        repeat,
        "lint `unbalanced` at 2.667 s (tick 160): the task `move_to` of bot ended while it was not running",
    );
    let again = "duration: 1s\nactors: {bot: {position: [0, 0], brain: {do: {wait: 0.5s}}}}";
    fires_on_forged_events(
        again,
        lose,
        "lint `unbalanced` at 0.517 s (tick 31): the task `wait` of bot started again before it ended",
    );
}

#[test]
fn over_budget_fires_on_one_unit_too_many() {
    let text = "
duration: 1 ticks
budget: {sensors: 2}
actors: {guards: {count: 5, position: [0, 0], sight: {range: 9}}}
";
    fires_on_a_host_that_has(
        text,
        ["sensors: 3", "sensors: 2"],
        "lint `over_budget` at 0.000 s (tick 0): the tick used 3 of `sensors`, and the budget allows 2",
    );
}

#[test]
fn a_trail_through_a_wall_counts_from_where_the_target_was_before_the_chase() {
    // The chase starts in tick 10. The thief was at x = 20.9 a tick before, and passes 23.9 in tick 40.
    let text = "
duration: 5s
rate: 10
lints: {through_wall: {}}
world: {size: [60, 40], walls: {long: {min: [5, 10], max: [55, 11]}}}
actors:
  guard:
    position: [20, 2]
    speed: 0.5
    sight: {range: 50, fov: 360, through_walls: true}
    brain: {do: {sequence: [wait: 1s, chase: target]}}
  thief: {position: [20, 25]}
script: [{at: 0s, move: {actor: thief, to: [23.95, 25], speed: 1}}]";
    let found = findings(text, text, |_| {});
    assert!(found.concat().contains("(tick 40): guard follows thief through a wall"), "{found:?}");
}
