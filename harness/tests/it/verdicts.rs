//! Which failure of an entry is reported, and the figures in it.

use crate::entries::fails_saying;
use crate::project::Project;

/// Three runners go east from x = 0, at 1, 3 and 2 m/s.
const RACE: &str = "
duration: 2s
rate: 10
actors:
  runners: {count: 3, position: [0, 0]}
script:
  - {at: 0s, move: {actor: 'runners[0]', to: [9, 0], speed: 1}}
  - {at: 0s, move: {actor: 'runners[1]', to: [9, 0], speed: 3}}
  - {at: 0s, move: {actor: 'runners[2]', to: [9, 0], speed: 2}}
";

#[test]
fn each_reports_the_member_that_broke_it_first_and_counts_the_rest() {
    let entry = "each: runners, always: it.x < 1.45";
    fails_saying(RACE, entry, &["(tick 5)", "it fails for 3 of the 3 members"]);
    let entry = "each: runners, eventually: it.x > 5";
    fails_saying(RACE, entry, &["it fails for 2 of the 3 members"]);
}

#[test]
fn a_member_that_broke_an_entry_comes_before_one_that_never_tested_it() {
    fails_saying(RACE, "each: runners, always: it.x < 5.5, from: it.x > 5", &["(tick 19)"]);
}

#[test]
fn explore_counts_an_entry_as_tested_if_any_member_tested_it() {
    for (from, tested) in [(5, "in 3 of 3 runs"), (7, "was never put to the test")] {
        let entry = format!("{{each: runners, always: it.exists, from: it.x > {from}}}");
        let scenario = format!("{RACE}disturb: noise\ninvariants: {entry}");
        Project::new(&[("a.yaml", &scenario)]).run("explore a.yaml --runs 3").says(0, tested);
    }
}

#[test]
fn first_says_how_early_it_came() {
    fails_saying(RACE, "first: tick >= 4, between: [1s, 2s]", &["6 ticks too early"]);
}

#[test]
fn a_deadline_is_cut_short_only_past_the_last_tick() {
    for (within, words) in [
        ("0s", "did not hold in that tick"),
        ("1s", "did not hold within 1 s"),
        ("1.1s", "the run ends 1 tick before the deadline"),
    ] {
        let entry = format!("whenever: tick == 10, then: tick == 0, within: {within}");
        fails_saying(RACE, &entry, &[words]);
    }
}

#[test]
fn explore_finds_a_deadline_that_is_missed_in_the_last_tick() {
    let entry = "{whenever: 'not runners[0].exists', then: tick > 99, within: 0s}";
    let scenario = format!("{RACE}disturb: despawn\ninvariants: {entry}").replace("2s", "0s");
    let project = Project::new(&[("a.yaml", &scenario)]);
    project.run("explore a.yaml --runs 200 --first").says(1, "did not hold in that tick");
}

#[test]
fn a_step_that_is_repeated_is_said_to_be_missed_again() {
    fails_saying(RACE, "in_order: [tick == 3, tick == 3]", &["never turned true again"]);
}

#[test]
fn a_long_list_of_occurrences_is_cut_after_eight() {
    fails_saying(RACE, "count: changed(tick), at_most: 1", &["0.700 s, 0.800 s, …\n"]);
}

#[test]
fn only_eight_states_past_those_expected_are_kept() {
    let brain = "{states: {a: {do: {wait: 1s}, done: a}}}";
    let scenario = format!("duration: 20s\nactors: {{bot: {{position: [0, 0], brain: {brain}}}}}");
    fails_saying(&scenario, "states: {bot: [a, a]}", &["a (9.000 s), …\n"]);
}

#[test]
fn a_route_is_set_beside_the_closest_that_was_planned() {
    let scenario = "
duration: 3s
world: {size: [9, 9]}
actors:
  bot: {position: [1, 1]}
script:
  - {at: 0s, walk: {actor: bot, to: [2, 1]}}
  - {at: 1s, walk: {actor: bot, to: [3, 1]}}
  - {at: 2s, teleport: {actor: bot, to: [2, 1]}}
  - {at: 2s, walk: {actor: bot, to: [4, 1]}}
";
    let texts = ["(tick 60) differs from point 2 on", "it is the closest of 3 planned"];
    fails_saying(scenario, "route: {bot: [[2, 1], [2, 5]]}", &texts);
}

#[test]
fn same_checks_every_member_and_the_least_tolerance_in_any_order_of_cases() {
    let members = "
actors: {m: {position: [0, 0], count: $n}}
script: {each: m, when: 'it != m[0]', teleport: {actor: it, to: [$x, 0]}}
expect: {same: it.x, each: m}";
    let tolerance = "actors: {a: {position: [$x, 0]}}\nexpect: {same: a.x, tolerance: $n}";
    for (text, mut cases) in [
        (members, ["{n: 1, x: 0}", "{n: 2, x: 0}", "{n: 2, x: 9}"]),
        (tolerance, ["{n: 10, x: 0}", "{n: 10, x: 0}", "{n: 0, x: 5}"]),
    ] {
        for _ in 0..3 {
            let text = format!("duration: 1s\ncases: [{}]\n{text}", cases.join(", "));
            Project::new(&[("a.yaml", &text)]).run("run a.yaml").says(1, "differs between cases");
            cases.rotate_left(1);
        }
    }
}

#[test]
fn check_refuses_each_misspelt_filter_of_a_sensor() {
    let text = "
duration: 1s
actors:
  guard:
    position: [0, 0]
    sight: {range: 9, groups: [plyer, dragons]}
    hearing: {range: 9, categories: gunshoot}
  thief: {position: [3, 0], groups: player}
script: {at: 0.5s, noise: {position: [1, 1], radius: 9, category: gunshot}}
expect: {never: guard.sees(thief)}";
    let output = Project::new(&[("a.yaml", text)]).run("check a.yaml").exits(2);
    assert!(!output.contains("`dragons`"), "{output}");
    for part in ["did you mean `player`?", "did you mean `gunshot`?"] {
        assert!(output.contains(part), "{output}");
    }
}
