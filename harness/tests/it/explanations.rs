//! The words of each kind of failure, and of `why`. Every entry of the files in `failing` fails.

use insta::assert_snapshot;

use crate::entries::fails_saying;
use crate::project::Project;

fn project() -> Project {
    Project::new(&[
        ("forms.yaml", include_str!("failing/forms.yaml")),
        ("cases.yaml", include_str!("failing/cases.yaml")),
        ("senses.yaml", include_str!("failing/senses.yaml")),
        ("brains.yaml", include_str!("failing/brains.yaml")),
        ("lints.yaml", include_str!("failing/lints.yaml")),
    ])
}

#[test]
fn each_form_says_when_and_by_how_much_it_missed() {
    assert_snapshot!(project().run("run forms.yaml cases.yaml").exits(1));
}

#[test]
fn a_sense_says_which_of_its_tests_failed() {
    assert_snapshot!(project().run("run senses.yaml").exits(1));
}

#[test]
fn a_decision_says_what_caused_it_and_what_blocks_the_rest() {
    assert_snapshot!(project().run("run brains.yaml").exits(1));
}

#[test]
fn a_value_that_differs_between_cases_has_its_cause_in_both() {
    let text = "
duration: 1s
cases: {reach: [4, 9]}
actors: {guard: {position: [0, 0], sight: {range: $reach}}, thief: {position: [6, 0]}}
expect: {same: guard.sees(thief)}
";
    let output = Project::new(&[("a.yaml", text)]).run("run a.yaml").exits(1);
    assert!(output.contains("with reach=4: out of range (6 of 4 m)"), "{output}");
    assert!(output.contains("with reach=9: in range (6 of 9 m)"), "{output}");
}

#[test]
fn what_is_seen_just_outside_the_cone_is_in_the_near_zone() {
    // These lie 44.7° and 45.3° off the axis.
    for (at, cause) in
        [("[1.42, 1.405]", "in the cone (4"), ("[1.405, 1.42]", "in the `near` zone")]
    {
        let text = format!(
            "
duration: 0s
actors:
  guard: {{position: [0, 0], sight: {{range: 9, fov: 90, near: 3}}}}
  thief: {{position: {at}}}
expect: {{never: guard.sees(thief)}}"
        );
        Project::new(&[("a.yaml", &text)]).run("run a.yaml").says(1, cause);
    }
}

#[test]
fn a_picture_cuts_a_cone_off_at_a_wall_and_along_its_shadow() {
    let text = "
duration: 0s
world: {walls: {crate: {min: [4, -3], max: [5, 3]}}}
actors: {guard: {position: [0, 0], sight: {range: 10, fov: 120}}}
expect: {always: guard.exists}";
    let project = Project::new(&[("a.yaml", text)]);
    project.run("replay a.yaml --out a.svg").exits(0);
    let picture = project.read("a.svg");
    let points =
        picture.split("class=\"cone\" points=\"").nth(1).unwrap().split('"').next().unwrap();
    let numbers: Vec<i32> = points.split([' ', ',']).map(|it| it.parse().unwrap()).collect();
    let outline = numbers.as_chunks::<2>().0;
    let is_near = |(a, b): (&[i32; 2], [i32; 2])| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= 2;
    // The corners are 5 m away, so their shadows meet the rim twice as far out.
    let notch = [[800, -600], [400, -300], [400, 300], [800, 600]];
    assert!(outline.windows(4).any(|part| part.iter().zip(notch).all(is_near)), "{points}");
}

#[test]
fn a_delayed_loss_names_the_wall_that_has_since_opened() {
    let text = "
duration: 2s
world: {walls: {door: {min: [4, -2], max: [5, 2], open: true}}}
actors: {guard: {position: [0, 0], sight: {range: 12, delay: 0.5s}}, thief: {position: [8, 0]}}
script: [{at: 1s, close: door}, {at: 1.2s, open: door}]
expect: {always: guard.sees(thief), from: 1s}
";
    let project = Project::new(&[("a.yaml", text)]);
    project.run("run a.yaml").says(1, "`delay` of 0.5s; earlier: wall `door` blocks the line");
}

#[test]
fn a_track_that_is_missed_and_evicted_in_one_tick_is_lost_for_the_miss() {
    let text = "
duration: 1s
actors:
  guard: {position: [0, 0], sight: {range: 12}, tracks: {slots: 1}}
  first: {position: [4, 0]}
  second: {position: [5, 0]}
script: {at: 1s, teleport: {actor: first, to: [-10, 0]}}
expect: {first: guard.sees(second), at: 1s}
";
    let project = Project::new(&[("a.yaml", text)]);
    project
        .run("trace a.yaml")
        .says(0, "lost first: by sight, last at (4.00, 0.00), out of the cone");
}

#[test]
fn a_nested_state_is_not_mistaken_for_an_unknown_one() {
    let text = "
duration: 1s
actors: {bot: {position: [0, 0], brain: {states: {fight: {states: {aim: {}}}}}}}
expect: {states: {bot: [fight, aim]}}
";
    let project = Project::new(&[("a.yaml", text)]);
    project.run("check a.yaml").says(2, "`aim` is not a state of the top machine");
}

#[test]
fn of_two_failures_in_a_tick_the_later_is_explained() {
    let text = "
duration: 0s
actors: {bot: {position: [0, 0], brain: {do: {fallback: [{move_to: noise}, {check: false}]}}}}
expect: {that: bot.exists}
";
    let project = Project::new(&[("a.yaml", text)]);
    project.run("why a.yaml bot.last_failure").says(0, "`check` failed with `condition`");
}

/// What `why` says at 1 s of a bot with this brain, whose flag `f` was cleared at 0.5 s.
fn why_of(brain: &str, asked: &str) -> String {
    let text = format!(
        "
duration: 1s
actors:
  bot: {{position: [0, 0], sight: {{range: 9}}, brain: {{facts: {{f: true}}, {brain}}}}}
  corpse: {{position: [3, 0], facts: {{health: 0}}}}
script: {{at: 0.5s, set: {{actor: bot, facts: {{f: false}}}}}}
expect: {{that: bot.exists}}
"
    );
    Project::new(&[("a.yaml", &text)]).run(&format!("why a.yaml {asked}")).exits(0)
}

#[test]
fn a_targeting_rule_that_asks_about_the_target_is_explained() {
    let said = why_of("targeting: {when: not sees_target}, do: idle", "bot.target");
    assert!(said.contains("`targeting` passes it over: `sees_target` is true"), "{said}");
}

#[test]
fn a_cause_that_is_not_in_plain_view_is_named() {
    for (brain, asked, cause) in [
        (
            "do: {priority: [{name: x, sequence: [{wait: 0.2s}, {check: false}]}, idle]}",
            "bot.active(x)",
            "can't start: it failed, and may not take over until 1.200 s",
        ),
        (
            "do: {utility: {every: 2s, options: [{name: x, score: {of: f}, idle: {}}]}}",
            "bot.score(x)",
            "scored 1 + 0.1 of inertia, but would now score 0: `f` is false and gives 0",
        ),
        (
            "targeting: {when: target.facts.health > 0}, do: {name: x, when: sees_target, idle: {}}",
            "bot.active(x)",
            "`targeting` passes it over: `target.facts.health > 0` is false",
        ),
        (
            "do: {fallback: [{name: x, while: f, idle: {}}, idle]}",
            "bot.last_failure",
            "which `last_failure` leaves out",
        ),
    ] {
        let said = why_of(brain, asked);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn lints_fail_only_a_strict_run() {
    project().run("run lints.yaml").exits(0);
    assert_snapshot!(project().run("run --strict lints.yaml").exits(1));
}

#[test]
fn why_gives_any_value_and_its_cause() {
    let project = project();
    let answers = [
        "senses.yaml --at 3.15s guard.sees(player)",
        "senses.yaml --at 1s guard.sees(near)",
        "brains.yaml --at 2s guard.state",
        "brains.yaml guard.last_failure",
        "brains.yaml sim.score(eat)",
        "senses.yaml 'path_cost([0.5, 4.5], [0.5, 7.5])'",
        "cases.yaml --at '30 ticks' 'ball.x > $pace / 2.5 + 0.15'",
        "cases.yaml --case 2 -ball.x",
    ];
    let answers = answers
        .map(|asked| format!("$ why {asked}\n{}", project.run(&format!("why {asked}")).exits(0)));
    assert_snapshot!(answers.join("\n"));
}

#[test]
fn why_refuses_what_it_cannot_answer() {
    let project = project();
    project.run("why senses.yaml guard.sees(playr)").says(2, "did you mean `player`?");
    project.run("why senses.yaml --at 7s time").says(2, "past the run's last tick");
    project.run("why senses.yaml --at soon time").says(2, "written like `1.5s`");
    project.run("why cases.yaml --case 3 time").says(2, "the file has 2 cases");
    project.run("why nothing.yaml time").says(2, "nothing.yaml");
}

#[test]
fn a_brain_or_a_query_that_cannot_be_read_is_the_only_error() {
    let text = "
duration: 1s
queries: {cover: {generate: here}}
actors: {bot: {position: [0, 0], brain: {facts: {n: 1}, states: {rest: {do: {wiat: 1s}}}}}}
expect:
  - that: bot.state == rest and bot.facts.n > 0 and best(cover, bot) != none
  - states: {bot: rest}
";
    let output = Project::new(&[("a.yaml", text)]).run("check a.yaml").exits(2);
    assert_eq!(output.matches("error:").count(), 2, "{output}");
}

#[test]
fn each_sensor_with_notice_is_explained_by_its_own_meter() {
    let scenario = "
duration: 1s
actors:
  guard:
    position: [0, 0]
    sight: [{range: 9, notice: 2s}, {range: 9, notice: 10s}]
    senses: {smell: {range: 9, notice: 4s}}
  thief: {position: [1, 0]}
";
    let meters = ["only 0.5: `notice` takes 2s", "only 0.1: `notice` takes 10s"];
    fails_saying(scenario, "that: guard.sees(thief)", &meters);
    let seen = scenario.replace("notice: 2s", "notice: 0.5s");
    fails_saying(&seen, "that: 'guard.senses(thief, smell)'", &["only 0.25: `notice` takes 4s"]);
}

#[test]
fn a_count_is_explained_by_a_member_that_makes_it_too_high_or_too_low() {
    let scenario = "
duration: 0s
actors:
  near: {position: [1, 0], groups: g}
  far: {position: [7, 0], groups: g}
";
    let (high, low) = ("`far.x > 5` is true", "`near.x > 5` is false");
    for (entry, cause) in [
        ("that: 'count(g, it.x > 5) == 0'", high),
        ("that: 'count(g, it.x > 5) < 1'", high),
        ("never: '1 <= count(g, it.x > 5)'", high),
        ("that: '2 - count(g, it.x > 5) > 1'", high),
        ("that: 'count(g, it.x > 5) == 2'", low),
        ("that: '1 < count(g, it.x > 5)'", low),
    ] {
        fails_saying(scenario, entry, &[cause]);
    }
}
