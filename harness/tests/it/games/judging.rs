//! What entries and lints make of a game's reports.

use super::*;

const STORY: &str = "{say: {
  0: {actors: {guard: {position: [0, 0], state: watch, sees: [], knows: [], tasks: [idle], target: ~, facts: {mood: calm, ammo: 2}}}},
  2: {actors: {guard: {knows: [thief]}, dog: {position: [1, 1]}}},
  3: {actors: {guard: {sees: [thief, dog], state: chase, tasks: [run], target: dog, position: [0, 1], facts: {mood: angry, foe: thief}}},
      events: [{actor: guard, name: shout}]},
  5: {actors: {dog: ~}},
  6: {actors: {guard: {sees: []}}},
  8: {actors: {guard: {knows: [], state: ~}}}}}";

#[test]
fn events_follow_from_changes() {
    let project = yard(
        STORY,
        "  - {when: guard.target == dog, send: whistle}
expect:
  - {first: guard.knows(thief), at: 0.2s}
  - {first: 'guard.noticed(thief, sight)', at: 0.3s}
  - {first: guard.lost(thief), at: 0.6s}
  - {first: guard.forgot(thief), at: 0.8s}
  - {first: guard.left(watch) and guard.entered(chase) and guard.transitioned, at: 0.3s}
  - {first: guard.done(idle) and guard.started(run) and guard.did(shout), at: 0.3s}
  - {that: guard.active(run) and guard.active(chase) and guard.time_in_state == 0.2s, at: 0.5s}
  - {that: guard.tracks == 2 and guard.speed == 10 and dog.x == 1, at: 0.3s}
  - {that: guard.target == none and not dog.exists and guard.speed == 0, at: 0.5s}
  - {that: guard.facts.mood == angry and guard.facts.ammo == 2 and guard.facts.foe == thief}
  - {that: guard.travelled == 1 and guard.state == none and thief.travelled == 6}
  - states: {guard: [watch, chase]}",
    );
    project.run("run --strict a.yaml").exits(0);
    let trace = project.run("trace a.yaml").exits(0);
    let in_tick = |tick: &str| -> Vec<_> {
        let lines = trace.lines().filter(|line| line.trim_start().starts_with(&format!("{tick} ")));
        lines.map(|line| line.split_once("s  ").unwrap().1).collect()
    };
    assert_eq!(in_tick("4"), ["script sent whistle"]);
    let gone = [
        "dog disappeared: at (1.00, 1.00)",
        "guard lost dog: by sight, last at (1.00, 1.00), no longer sensed",
        "guard forgot dog: as it despawned",
        "guard targeted nobody",
    ];
    assert_eq!(in_tick("5"), gone);
    project.run("bless a.yaml").exits(0);
    project.edit("a.yaml", "5: {actors: {dog: ~}}", "4: {actors: {dog: ~}}");
    project.run("run a.yaml").says(1, "the golden trace differs");
}

#[test]
fn nothing_passes_untested() {
    let quiet =
        "{say: {0: {actors: {guard: {state: watch, tasks: [patrol], facts: {alert: false}}}}}}";
    for (entry, words) in [
        ("never: guard.sees(thief)", "never reported `sees` of guard"),
        ("never: guard.noticed(thief)", "never reported `sees` of guard"),
        ("never: guard.knows(thief)", "never reported `knows` of guard"),
        (
            "never: guard.state == chase or guard.target == thief",
            "never reported `target` of guard",
        ),
        ("never: thief.state == chase", "never reported `state` of thief"),
        ("always: 'distance(guard, thief) > 1'", "never reported `position` of guard"),
        ("always: guard.facing == east", "never reported `facing` of guard"),
        ("never: guard.facts.alrt", "did you mean `alert`?"),
        ("never: guard.entered(chace)", "did you mean `chase`?"),
        ("never: guard.active(chace)", "did you mean `chase`?"),
        ("eventually: guard.state == chace", "declares no state called `chace`"),
        ("states: {guard: [wach]}", "did you mean `watch`?"),
        ("never: guard.started(patrl)", "did you mean `patrol`?"),
        ("never: guard.did(shoot)", "declares no event called `shoot`"),
        ("never: dog.exists", "never reported an actor called `dog`"),
        ("{always: guard.exists, until: guard.sees(thief)}", "never reported `sees`"),
    ] {
        run(quiet, &format!("expect: [{entry}]")).says(1, words);
    }
    run(
        quiet,
        "expect: [never: guard.started(shoot), never: guard.did(shout), that: thief.x == 6]",
    )
    .exits(0);
    run(quiet, "  - {when: guard.sees(thief), send: a}\nexpect: [that: thief.x == 6]")
        .says(1, "this trigger was not tested");
    run("{}", "expect: [always: 'distance(guard, thief) > 1']")
        .says(1, "never reported `position` of guard");
    let declares =
        "{first: {stakeout: 1, tasks: [patrol]}, say: {0: {actors: {guard: {tasks: []}}}}}";
    run(declares, "expect: [never: guard.started(shoot)]")
        .says(1, "declares no task called `shoot`");
    yard(quiet, "expect: golden").run("why a.yaml guard.target").says(0, "never reported `target`");
}

fn walled(wall: &str) -> String {
    format!("world: {{walls: {{shed: {wall}}}}}\nexpect: [always: guard.exists]")
}

#[test]
fn x_ray_allows_for_when_a_game_looks_and_for_nothing_more() {
    let (aside, between) =
        (walled("{min: [3, 5], max: [4, 6]}"), walled("{min: [3, -2], max: [4, 2]}"));
    run("{range: 8}", &aside).exits(0);
    run("{range: 8, late: 1}", &aside).exits(0);
    // It reaches 9 m one tick before it reaches 8.
    run("{range: 9}", &aside).exits(0);
    run("{range: 10}", &aside).says(1, "guard sees thief, though it is out of range, at 10 m");
    run("{range: 8, late: 4}", &aside).says(1, "guard does not see thief, though it is in range");
    run("{range: 8}", &between).says(1, "guard sees thief, though wall `shed` is in the way");
    run("{range: 1}", &between).exits(0);
    run("{range: 1}", "expect: [always: guard.exists]").exits(0);
    run("{range: 8, say: {4: {walls: {shed: {open: true}}}}}", &between).exits(0);
    let project = yard("{range: 8, late: 4}", &aside);
    project.edit("a.yaml", "range: 8}", "range: 8, delay: 0.4s}");
    project.run("run --strict a.yaml").exits(0);
}

#[test]
fn an_actor_is_last_known_where_it_was_last_seen() {
    let with = "{say: {0: {actors: {guard: {sees: [thief], knows: [thief]}}}, 3: {actors: {guard: {sees: []}}}}}";
    for action in ["teleport: {actor: thief, to: [40, 0]}", "despawn: thief"] {
        let project =
            yard(with, &format!("  - {{at: 0.3s, {action}}}\nexpect: [always: guard.exists]"));
        project.run("trace a.yaml").says(0, "guard lost thief: by sight, last at (10.00, 0.00)");
    }
}

#[test]
fn ignores_spares_an_actor_that_is_dealing_with_its_target() {
    // It goes to `alert` on sight, to the state in question while it sees nobody, and then sees for a second.
    let lint = |state: &str, [first, step]: [&str; 2]| {
        let guard = [
            (0, "position: [0, 0], state: watch, sees: []".to_owned()),
            (1, "sees: [thief], state: alert".to_owned()),
            (2, format!("state: {first}")),
            (3, "sees: [], state: alert".to_owned()),
            (4, format!("state: {state}")),
            (6, "sees: [thief]".to_owned()),
            (16, format!("position: {step}")),
        ];
        let first_line = json!({"stakeout": 1});
        let said = guard.map(|(tick, it)| format!("{tick}: {{actors: {{guard: {{{it}}}}}}}"));
        let rest = "lints: {ignores: }\nallow: [x_ray, flapping]\nexpect: [always: guard.exists]";
        let project = yard(&format!("{{first: {first_line}, say: {{{}}}}}", said.join(", ")), rest);
        project.edit("a.yaml", "duration: 1s", "duration: 2s");
        project.run("run --strict a.yaml")
    };
    for step in ["[0, 0]", "[0.1, 0.1]", "[-0.1, 0]"] {
        lint("search", ["alert", step]).says(1, "takes no notice while it is in `search`");
    }
    lint("purchase", ["alert", "[0, 0]"]).says(1, "takes no notice");
    lint("search", ["alert", "[0.1, 0]"]).exits(0);
    lint("search", ["search", "[0, 0]"]).exits(0);
    for state in ["alert", "pursuit", "chasing", "FastChase", "Flee"] {
        lint(state, ["alert", "[0, 0]"]).exits(0);
    }
}

#[test]
fn in_wall_goes_by_the_centre() {
    run("{run: 0.5}", &walled("{min: [3.1, -2], max: [3.2, 2]}"))
        .says(1, "(tick 7): guard walked into wall `shed`");
    run("{run: 0.5}", &walled("{min: [1, 0], max: [4, 2]}")).exits(0);
    // Only the script's thief goes through this one.
    run("{run: 0.5}", &walled("{min: [8, -2], max: [9, 2]}")).exits(0);
}

#[test]
fn stuck_and_flapping_go_by_what_is_reported() {
    let lint = |guard: &str| {
        let with = format!("{{say: {{0: {{actors: {{guard: {{position: [0, 0], {guard}}}}}}}}}}}");
        let project = yard(&with, "expect: [always: guard.exists]");
        project.edit("a.yaml", "duration: 1s", "duration: 6s");
        project.run("run --strict a.yaml")
    };
    lint("goal: [5, 0]").says(1, "guard has had a goal for 5 s and has moved under 5 cm");
    lint("tasks: [move_to]").says(1, "guard has been in `move_to` for 5 s");
    lint("state: chase, target: thief").says(1, "bound for (6.00, 0.00)");
    for guard in ["goal: [0.5, 0]", "state: watch", "state: chase", "tasks: [move_to], goal: ~"] {
        lint(guard).exits(0);
    }
    let turns = (0..10).map(|tick| {
        format!("{tick}: {{actors: {{guard: {{state: {}}}}}}}", ["watch", "chase"][tick % 2])
    });
    let with = format!("{{say: {{{}}}}}", Vec::from_iter(turns).join(", "));
    run(&with, "expect: [always: guard.exists]").says(1, "lint `flapping`");
}
