//! Tests that could not fail, each beside one that is like it and could.

use crate::entries::{all_hold, fails_saying, none_holds};
use crate::project::{FAILS, PASSES, Project};

/// A wall hides the thief from everyone, and its noise does not carry.
const CAST: &str = "
duration: 1s
world:
  walls:
    screen: {min: [4, -9], max: [5, 9]}
tasks: {shoot: {fails: jammed}}
actors:
  post: {position: [0, 0], groups: [watch, blind]}
  eye: {position: [0, 1], groups: watch, team: a, sight: {range: 20}}
  ear: {position: [0, 2], groups: blind, team: a, hearing: {range: 20}}
  nose: {position: [0, 3], senses: {smell: {range: 0.5}, damage: {}}}
  picky: {position: [0, 4], sight: {range: 20, groups: watch}}
  lost: {position: [0, 5], sight: {range: 20, groups: burglars}}
  tree: {position: [0, 6], brain: {do: {wait: 9s}}}
  gunner:
    position: [0, 7]
    brain:
      facts: {go: false}
      states: {rest: {}, fire: {do: {sequence: [{move_to: [1, 7]}, {call: shoot}]}}}
      transitions: {to: fire, when: go}
  walker: {position: [0, 8]}
  ghost: {position: [1, 1], spawned: false}
  thief: {position: [8, 0]}
script:
  - {at: 0s, noise: {name: step, by: thief, radius: 1}}
  - {at: 2s, noise: {name: late, position: [0, 0], radius: 9}}
  - {when: walker.x > 1, walk: {actor: walker, to: [2, 2]}}
";

#[test]
fn an_entry_about_a_sense_that_the_actor_lacks_is_untested() {
    none_holds(
        CAST,
        1,
        &[
            "never: post.sees(thief)",
            "never: ear.sees_now(thief)",
            "always: not post.sees(thief)",
            "that: post.sees(thief) == false",
            "eventually: not post.knows(thief)",
            "count: post.noticed(thief), exactly: 0",
            "whenever: tick == 1, then: not post.sees(thief)",
            "always: ear.awareness(thief) < 0.5",
            "always: post.target != thief and post.tracks == 0",
            "always: post.last_known(thief) == none",
            "never: post.target.exists",
            "never: eye.heard(step)",
            "never: ear.heard(post)",
            "never: ear.heard(late)",
            "never: 'eye.knows(thief, smell)'",
            "never: 'eye.knows(thief, shared)'",
            "never: 'nose.senses(thief, damage)'",
            "never: nose.lost(thief)",
            "never: post.forgot(thief)",
            "never: lost.sees(thief)",
            "never: eye.sees(eye)",
            "never: eye.sees(ghost)",
            "never: post.sees(thief) or eye.heard(step)",
            "never: post.sees(thief) and eye.sees(thief)",
            "always: eye.sees(thief) or not post.sees(thief)",
            "never: changed(post.sees(thief))",
            "unchanged: post.sees(thief)",
            "each: blind, never: it.sees(thief)",
            "never: 'any(blind, it.sees(thief))'",
            "always: 'count(blind, it.sees(thief)) < 1'",
            "eventually: tick == 5, until: post.sees(thief)",
        ],
    );
    fails_saying(CAST, "never: post.sees(thief)", &["post has no sight", "give it `sight"]);
    fails_saying(CAST, "never: eye.heard(step)", &["eye has no hearing"]);
}

#[test]
fn walls_ranges_and_filters_are_fair_things_to_test() {
    all_hold(
        CAST,
        &[
            "never: eye.sees(thief)",
            "never: eye.lost(thief)",
            "never: eye.sees(ear)",
            "never: picky.sees(thief)",
            "never: lost.sees(post)",
            "never: ear.heard(step) or ear.heard(thief)",
            "never: ear.knows(thief)",
            "never: nose.knows(thief)",
            "never: post.sees(thief) or eye.sees(thief)",
            "always: not post.sees(thief) and post.x == 0",
            "each: watch, never: it.sees(thief)",
            "never: 'any(watch, it.sees(thief))'",
            "never: ghost.exists",
            "always: true",
        ],
    );
    let told = "
duration: 1s
actors:
  scout: {position: [0, 0], team: a, sight: {range: 9}, share: {range: 1}}
  clerk: {position: [0, 5], team: a}
  thief: {position: [3, 0]}
";
    all_hold(told, &["never: clerk.knows(thief)", "always: clerk.target == none"]);
    none_holds(told, 1, &["never: clerk.sees(thief)"]);
}

#[test]
fn an_entry_about_what_the_actor_cannot_do_is_untested() {
    none_holds(
        CAST,
        1,
        &[
            "never: tree.started(shoot)",
            "never: tree.active(chase)",
            "never: post.done(move_to)",
            "never: gunner.cancelled(flee)",
            "never: tree.failed(jammed)",
            "never: tree.failed(no_route)",
            "never: post.failed(timeout)",
            "always: post.last_failure == none",
            "never: tree.transitioned",
            "always: tree.state == none",
            "states: {tree: []}",
            "never: tree.planned or tree.arrived",
            "always: tree.plans == 0",
            "always: gunner.x == gunner.x",
            "never: 'distance(gunner, gunner) > 1'",
            "whenever: tick == 1, then: tick == 1",
            "count: gunner.transitioned, at_least: 0",
        ],
    );
    fails_saying(CAST, "never: tree.started(shoot)", &["the brain of tree has no task `shoot`"]);
    all_hold(
        CAST,
        &[
            "never: gunner.started(shoot)",
            "never: gunner.started(call)",
            "never: gunner.failed(jammed)",
            "never: gunner.failed(no_route)",
            "never: gunner.transitioned",
            "never: gunner.planned",
            "never: walker.started(move_to)",
            "never: walker.failed(stalled)",
            "never: tree.done(wait)",
        ],
    );
}

fn run(scenario: &str) -> crate::project::Ran {
    Project::new(&[("a.yaml", scenario)]).run("run a.yaml")
}

#[test]
fn an_action_that_nothing_can_set_off_fails_unless_it_may_be_for_other_runs() {
    let entry = "script: {when: thief.sees(guard), despawn: thief}\n";
    let rest = "duration: 0s
actors: {guard: {position: [0, 0]}, thief: {position: [1, 0]}}
expect: {always: thief.exists}\n";
    run(&format!("{entry}{rest}")).says(1, "this action can never run: thief has no sight");
    let with_part = format!("include: b.part.yaml\n{rest}");
    Project::new(&[("a.yaml", &with_part), ("b.part.yaml", entry)]).run("run a.yaml").exits(0);
}

#[test]
fn an_empty_group_and_a_value_that_is_always_none_prove_nothing() {
    let scenario = "
duration: 2s
rate: $hz
cases: {hz: [10, 20]}
actors:
  guard: {position: [0, 0], groups: posted, sight: {range: 1}}
  nobody: {count: 0, position: [0, 0]}
script:
  - {at: 1s, set: {actor: guard, groups: relieved}}
";
    none_holds(
        scenario,
        1,
        &[
            "always: 'all(posted, it.x > 9)', from: 1s",
            "never: 'any(relieved, it.x == 0)', until: 0.5s",
            "always: 'count(nobody, it.x == 0) == 0'",
            "unchanged: guard.target",
            "never: changed(guard.target)",
            "same: guard.target",
            "same: guard.heard(guard)",
        ],
    );
    all_hold(
        scenario,
        &[
            "always: 'all(posted, it.x == 0)'",
            "always: 'count(posted, true) == 0 and count(nobody, it.exists) == 0', from: 1s",
            "always: guard.target == none",
        ],
    );
}

/// What `run` says of a guard with these settings, beside a thief who is out of its range.
fn with_guard(settings: &str, script: &str) -> crate::project::Ran {
    run(&format!(
        "
duration: 0s
params: {{prey: theives}}
world: {{walls: {{hedge: {{min: [3, 3], max: [4, 4], tags: foliage}}}}}}
tasks: {{unlock: {{needs: hands}}}}
types: {{extra: {{groups: thieve}}}}
actors:
  guard: {{position: [0, 0], {settings}}}
  thief: {{position: [50, 0], team: gang, groups: [thieves, wave1, rats], facts: {{health: 1}}}}
script: [{{at: 0s, noise: {{by: thief, radius: 1, category: footstep}}}}, {script}]
expect: {{always: guard.x == 0}}"
    ))
}

#[test]
fn a_name_that_looks_misspelt_is_an_error() {
    for (settings, script, said) in [
        ("sight: {range: 9, groups: theives}", "", "did you mean `thieves`?"),
        ("sight: {range: 9, groups: $prey}", "", "did you mean `thieves`?"),
        ("senses: {smell: [{range: 9, groups: Thieves}]}", "", "did you mean `thieves`?"),
        ("sight: {range: 9, groups: thief}", "", "`thief` is the name of an actor"),
        ("sight: {range: 9, groups: gang}", "", "`gang` is the name of a team"),
        ("groups: theives, sight: {range: 9, groups: thieves}", "", "did you mean `thieves`?"),
        ("hearing: {range: 9, categories: footsteps}", "", "did you mean `footstep`?"),
        (
            "hearing: {range: 9, categories: footstep}",
            "{at: 0s, noise: {by: thief, radius: 1, category: fotstep}}",
            "did you mean `footstep`?",
        ),
        ("sight: {range: 9, ignore: folage}", "", "did you mean `foliage`?"),
        ("sight: {range: 9, ignore: hedge}", "", "`hedge` is the name of a wall"),
        ("can: hnads", "", "did you mean `hands`?"),
        ("brain: {do: {when: target.facts.helth > 0, idle: {}}}", "", "did you mean `health`?"),
        ("speed: 1", "{at: 0s, set: {actor: guard, groups: thievs}}", "`set` gives the group"),
    ] {
        with_guard(settings, script).says(2, said);
    }
}

#[test]
fn a_name_that_is_only_unused_here_is_no_slip() {
    for settings in [
        "sight: {range: 9, groups: [merchants, wave2, cats], ignore: smoke}",
        "sight: {range: 9, groups: thieve}",
        "hearing: {range: 9, categories: [footstep, footstop]}",
        "hearing: {range: 9, categories: footstop}, brain: {do: {noise: {radius: 1, category: footstop}}}",
    ] {
        let output = with_guard(settings, "{at: 0s, set: {actor: thief, groups: caught}}").exits(0);
        assert!(!output.contains("warning"), "{output}");
    }
}

#[test]
fn a_file_that_only_replays_events_is_warned_of_a_slip() {
    run("
duration: 0s
actors:
  guard: {position: [0, 0], sight: {range: 9}, hearing: {range: 9, categories: shot}}
  thief: {position: [1, 0]}
script: {at: 0s, noise: {by: thief, radius: 9, category: shout}}
expect: {that: guard.noticed(thief), at: 0s}")
    .says(0, "did you mean `shout`?");
}

#[test]
fn a_parameter_that_varies_must_be_used() {
    let with = |text: &str| {
        run(&format!("duration: 0s\nexpect: {{always: true}}\ncases: {{n: [1, 2]}}\n{text}"))
    };
    for unused in [
        "params: {n: 1}",
        "params: {n: 1, m: $n}",
        "params: {n: 1}\ntypes: {fast: {speed: $n}}",
        "params: {n: 1}\nactors: {a: {position: [0, 0], brain: {params: {n: 3}, do: {wait: $n}}}}",
    ] {
        with(unused).says(2, "nothing uses `n`");
    }
    with("seed: $n\nparams: {m: 1}\nvary: {m: {between: [0, 1]}}").says(2, "nothing uses `m`");
    for used in [
        "params: {n: 1, m: $n}\nseed: $m",
        "types: {fast: {speed: $n}, b: {type: fast}}\nactors: {a: {type: b, position: [0, 0]}}",
        "actors: {a: {position: [0, 0], brain: {do: {wait: $n ticks}}}}",
    ] {
        with(used).exits(0);
    }
}

#[test]
fn an_each_must_have_members_and_use_them() {
    let with = |count: &str, entry: &str| {
        run(&format!(
            "duration: 0s\nexpect: {{always: true}}\nparams: {{n: 0}}
actors: {{a: {{position: [0, 0]}}, s: {{count: {count}, position: [0, 0]}}}}
script: [{{at: 0s, set: {{actor: a, groups: rioters}}}}, {entry}]"
        ))
    };
    with("1", "{at: 0s, each: rioters, despawn: it}").says(2, "nobody starts in `rioters`");
    with("0", "{at: 0s, each: s, despawn: it}").says(2, "nobody starts in `s`");
    with("$n", "{at: 0s, each: s, despawn: it}").exits(0);
    with("2", "{each: s, when: 'any(s, it.x > 1)', despawn: a}").says(2, "never uses the `it`");
    with("2", "{each: s, when: 'any(s, it.x > 1)', despawn: it}").exits(0);
    with("2", "{each: s, at: 0s, spawn: s}").exits(0);
    let crowd = "duration: 0s\nactors: {s: {count: 2, position: [0, 0]}}";
    none_holds(crowd, 2, &["each: s, always: 'all(s, it.x < 1)'", "each: s, always: 's[0].x < 1'"]);
    all_hold(crowd, &["each: s, always: 'all(s, it.x < 1)', from: it.exists"]);
}

#[test]
fn a_filter_a_tag_or_a_path_that_matches_nothing_is_refused_beside_others() {
    let project = Project::new(&[
        ("s/one.yaml", &format!("tags: fast\n{PASSES}")),
        ("s/two.yaml", &format!("tags: slow\n{PASSES}")),
        ("brains/a.brain.yaml", "do: idle"),
    ]);
    for command in ["run", "bless", "audit", "run --shard 1/2", "run --shard 3/3"] {
        project.run(&format!("{command} s --filter one --filter tow")).says(2, "`--filter tow`");
        project.run(&format!("{command} s --tag fast,solw")).says(2, "`--tag solw`");
        project.run(&format!("{command} s --tag fast,slow --filter one --filter two")).exits(0);
        project.run(&format!("{command} s brains")).says(2, "no scenario found in `brains`");
    }
    project.run("check s brains").exits(0);
    project.run("run s s/one.yaml .").exits(0);
    project.write("bare/a.yaml", "duration: 0s\nexpect: {always: tick == 0}");
    project.run("mutate bare").says(2, "nothing to change");
}

#[test]
fn a_folder_gives_its_json_scenarios_and_no_other_json() {
    let project = Project::new(&[
        ("a.yaml", PASSES),
        ("package.json", r#"{"name": "game", "scripts": {}, "include": ["src"]}"#),
        ("level.json", r#"{"layers": [{"duration": 1, "actors": 2}]}"#),
        ("list.json", r#"["expect"]"#),
    ]);
    project.run("run .").says(0, "1 passed\n");
    project.write("b.JSON", r#"{"duration": "0s", "expect": [{"always": "tick > 0"}]}"#);
    project.run("run .").says(1, "1 passed, 1 failed");
    let wide = "\u{feff}{\"duration\": 0, \"expect\": {\"always\": \"tick > 0\"}}".encode_utf16();
    project.write("b.JSON", Vec::from_iter(wide.flat_map(u16::to_le_bytes)));
    project.run("run .").says(1, "1 passed, 1 failed");
    project.write("b.JSON", r#"{"duration": "0s" "expect": []}"#);
    project.run("run .").says(2, "1 passed, 1 invalid");
}

#[test]
fn run_shows_the_warnings_of_check_and_an_orphan() {
    let late = format!("{FAILS}script: {{at: 9s, despawn: guard}}");
    run(&late).says(1, "warning: this is past `duration`");
    let project = Project::new(&[("scenarios/a.yaml", PASSES), ("scenarios/b.yaml", PASSES)]);
    project.run("bless").exits(0);
    std::fs::remove_file(project.path("scenarios/b.yaml")).unwrap();
    let output = project.run("run").exits(0);
    assert!(output.contains("warning: this golden trace is an orphan"), "{output}");
    assert!(output.ends_with("1 passed, 1 warning\n"), "{output}");
}

#[test]
fn two_used_brains_that_disagree_on_a_first_value_are_warned_of() {
    let check = |own: &str, second: u32| {
        let outer = format!("{own}\ndo: {{all: [{{use: b.brain.yaml}}, {{use: c.brain.yaml}}]}}");
        let files = [
            ("a.brain.yaml", &*outer),
            ("b.brain.yaml", "{facts: {ammo: 1}, do: idle}"),
            ("c.brain.yaml", &format!("{{facts: {{ammo: {second}}}, do: idle}}")),
        ];
        Project::new(&files).run("check a.brain.yaml").exits(0).contains("`ammo`")
    };
    assert_eq!([check("", 2), check("", 1), check("facts: {ammo: 3}", 2)], [true, false, false]);
}

#[test]
fn a_name_in_a_level_that_hides_a_built_in_word_is_warned_of() {
    let level = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<objectgroup name="things"><object id="1" name="north" x="4" y="4"><point/></object></objectgroup></map>"#;
    let scenario = "duration: 0s\nworld: {map_file: {path: b.tmx, solid: []}}
places: {south: [1, 1]}\nexpect: {always: true}";
    let output = Project::new(&[("a.yaml", scenario), ("b.tmx", level)]).run("run a.yaml").exits(0);
    assert!(output.contains("a place called `north`, which hides"), "{output}");
    assert!(output.ends_with("1 warning\n"), "{output}");
}

#[test]
fn a_finding_loads_without_the_entries_that_named_its_groups() {
    let scenario = "
duration: 0s
actors: {guard: {position: [0, 0], groups: alert}}
script: {at: 0s, set: {actor: guard, groups: alerted}}
expect: {always: 'all(alerted, it.x == 0)'}
invariants: {always: 'count(alert, true) == 1'}";
    let project = Project::new(&[("a.yaml", scenario)]);
    project.run("explore a.yaml --first").exits(1);
    project.run("run --strict findings").says(1, "did not hold");
}

#[test]
fn an_eye_that_never_leaves_a_wall_proves_nothing() {
    let scenario = "
duration: 1s
world:
  walls:
    post: {min: [-1, -1], max: [1, 1], tags: hut}
    kerb: {min: [-1, 4], max: [1, 6], height: 0.5}
    door: {min: [-1, 8], max: [1, 10]}
actors:
  buried: {position: [0, 0], sight: {range: 12}}
  leaves: {position: [0, 0], sight: {range: 12}}
  lodger: {position: [0, 0], sight: {range: 12, ignore: hut}}
  camera: {position: [0, 0], sight: {range: 12, offset: [2, 0]}}
  above: {position: [0, 5], eye: 1.7, sight: {range: 12}}
  freed: {position: [0, 9], sight: {range: 12}}
  thief: {position: [50, 0]}
script: [{at: 0.5s, teleport: {actor: leaves, to: [3, 0]}}, {at: 0.5s, open: door}]
";
    for entry in ["never: buried.sees(thief)", "never: buried.knows(thief)"] {
        fails_saying(scenario, entry, &["the sight of buried is inside a wall for the whole run"]);
    }
    let others = ["leaves", "lodger", "camera", "above", "freed"];
    let entries = others.map(|actor| format!("never: {actor}.sees(thief)"));
    all_hold(scenario, &entries.each_ref().map(String::as_str));
    run("
duration: 0s
world: {map: '.#...'}
actors: {guard: {position: [1.5, 0.5], sight: {range: 9}}, thief: {position: [4.5, 0.5]}}
expect: {never: guard.sees(thief)}")
    .says(1, "inside a wall");
}

#[test]
fn an_action_that_surely_comes_before_its_actor_is_an_error() {
    let rest = "duration: 3s
actors: {guard: {position: [0, 0]}, thief: {position: [9, 0], groups: gang, spawned: false}}
expect: {always: guard.exists}\n";
    let with = |script: &str| run(&format!("script: [{script}]\n{rest}"));
    let jump = "{at: 1s, teleport: {actor: thief, to: [5, 0]}}";
    for script in [
        jump,
        &format!("{jump}, {{at: 1s, spawn: thief}}"),
        &format!("{{at: 0s, after: 2s, spawn: gang}}, {jump}"),
        "{at: 0s, disable: thief}, {at: 1s, spawn: thief}",
    ] {
        with(script).says(2, "`thief` has not spawned by then");
    }
    for script in [
        &format!("{{at: 1s, spawn: thief}}, {jump}"),
        &format!("{jump}, {{at: 2s, spawn: thief}}, {{at: 0s, spawn: gang}}"),
        &format!("{jump}, {{at: 0s, each: gang, spawn: it}}"),
        &format!("{jump}, {{when: guard.exists, spawn: thief}}"),
        "{at: 0s, every: 1s, disable: thief}, {at: 1s, spawn: thief}",
    ] {
        with(script).exits(0);
    }
    let (whole, part) = (format!("include: b.part.yaml\n{rest}"), format!("script: {jump}"));
    Project::new(&[("a.yaml", &whole), ("b.part.yaml", &part)]).run("run a.yaml").exits(0);
}

#[test]
fn a_brain_that_waits_on_a_near_miss_of_a_sense_is_an_error() {
    let with = |sense: &str| {
        let brain = format!("{{do: {{when: senses({sense}), idle: {{}}}}}}");
        with_guard(&format!("senses: {{smell: {{range: 9}}}}, brain: {brain}"), "")
    };
    with("smel").says(2, "did you mean `smell`?");
    with("smell").exits(0);
    with("damage").exits(0);
}
