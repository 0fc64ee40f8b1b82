//! Solid bodies in hard places, and what is said of squads, plans and pairs.

use crate::project::Project;

fn project(text: &str) -> Project {
    Project::new(&[("a.yaml", text)])
}

#[test]
fn crowds_get_through_hard_places() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/crowds")).unwrap();
    let project = Project::new(&[]);
    for file in folder.map(Result::unwrap) {
        project.write(
            file.file_name().to_str().unwrap(),
            std::fs::read_to_string(file.path()).unwrap(),
        );
    }
    project.run("run .").says(0, "34 passed");
    project.run("audit heavy.yaml pack.yaml ledge.yaml").exits(0);
}

#[test]
fn the_pair_that_fails_is_named_however_it_is_found() {
    for that in ["distance(it, other) >= 1", "abs(it.x - other.x) >= 1"] {
        let text = format!(
            "duration: 1s
types: {{folk: {{groups: all_folk}}}}
actors: {{ann: {{type: folk, position: [0, 0]}}, bob: {{type: folk, position: [5, 0]}}, cid: {{type: folk, position: [9, 0]}}}}
script: [{{at: 0.5s, teleport: {{actor: cid, to: [5.5, 0]}}}}]
expect: [{{pairs: all_folk, always: '{that}'}}]"
        );
        let said = project(&text).run("run a.yaml").exits(1);
        assert!(
            said.contains("bob")
                && said.contains("cid")
                && said.contains("tick 30")
                && !said.contains("ann"),
            "{said}"
        );
    }
}

#[test]
fn a_jam_is_found_and_explained() {
    let project = project(
        "duration: 12s
lints: {jam: }
world: {size: [12, 3], walls: {north: {min: [0, 0], max: [12, 1]}, south: {min: [0, 2], max: [12, 3]}}}
types: {ox: {solid: true, avoid: false}}
actors:
  ann: {type: ox, position: [1, 1.5], brain: {do: {move_to: [11, 1.5]}}}
  bob: {type: ox, position: [11, 1.5], brain: {do: {move_to: [1, 1.5]}}}
expect: [always: ann.x < bob.x]",
    );
    project.run("run a.yaml").exits(0);
    project.run("run --strict a.yaml").says(1, "bob and ann are jammed at (6.30, 1.50)");
}

#[test]
fn a_plan_says_what_nothing_can_meet() {
    let text = "duration: 1s
actors:
  cook:
    position: [0, 0]
    brain:
      facts: {fed: false, has_egg: false}
      do: {plan: {goal: fed, actions: [{name: fry, wait: 1s, requires: has_egg, gives: {fed: true}}]}}
expect: [eventually: cook.done(plan)]";
    let said = project(text).run("run a.yaml").exits(1);
    assert!(said.contains("no_plan") && said.contains("`has_egg`"), "{said}");
}

#[test]
fn a_plan_is_made_again_when_what_its_action_requires_is_lost() {
    let text = "duration: 3s
actors:
  cook:
    position: [0, 0]
    brain:
      facts: {fed: false, has_gas: true}
      do:
        plan:
          goal: fed
          actions: [{name: fry, wait: 1s, requires: has_gas, gives: {fed: true}}, {name: order, wait: 2s, cost: 5, gives: {fed: true}}]
script: [{at: 0.5s, set: {actor: cook, facts: {has_gas: false}}}]
expect: [{first: cook.cancelled(fry), at: 0.5s}, {first: cook.facts.fed, at: 2.5s}]";
    project(text).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn a_token_goes_to_whoever_has_waited_longest() {
    let text = "duration: 3s
squads: {alpha: {tokens: {attack: 1}}}
types:
  soldier: {position: [0, 0], squad: alpha, brain: {facts: {keen: false}, do: {priority: [{name: fire, when: keen, holding: attack, wait: 1s}, idle]}}}
actors: {ann: {type: soldier, facts: {keen: true}}, bob: {type: soldier}, cid: {type: soldier}}
script:
  - {at: 0.2s, set: {actor: cid, facts: {keen: true}}}
  - {at: 0.4s, set: {actor: bob, facts: {keen: true}}}
  - {at: 1.5s, despawn: cid}
expect:
  - {first: cid.holds(attack), between: [1s, 61 ticks]}
  - {first: bob.holds(attack), between: [1.5s, 91 ticks]}
  - {count: ann.started(fire), exactly: 2}";
    project(text).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn a_slip_in_a_squad_or_a_gain_is_an_error() {
    for (actor, cause) in [
        ("squad: alpah", "`alpha`"),
        ("squad: alpha, brain: {do: {holding: atack, wait: 1s}}", "`attack`"),
        ("squad: alpha, brain: {do: {set: {squad.alarm: rased}}}", "`raised`"),
        ("squad: alpha, brain: {do: {check: squad.alarm == rased}}", "`raised`"),
        ("brain: {do: {holding: attack, wait: 1s}}", "it is in none"),
        ("facts: {light: 1}, sight: {range: 5, notice: 1s, gain: target.facts.ligth}", "`light`"),
        ("sight: {range: 5, gain: 2}", "`notice`"),
        ("avoid: {priority: 1}", "`solid: true`"),
    ] {
        let text = format!(
            "duration: 1s\nsquads: {{alpha: {{facts: {{alarm: {{one_of: [calm, raised]}}}}, tokens: {{attack: 1}}}}}}
actors: {{ann: {{position: [0, 0], {actor}}}}}\nexpect: [always: ann.exists]"
        );
        project(&text).run("run a.yaml").says(2, cause);
    }
}

#[test]
fn a_body_hides_what_is_behind_it_until_it_crouches() {
    let text = "duration: 2s
actors:
  guard: {position: [0, 0], sight: {range: 20}}
  porter: {position: [5, 0], blocks: [sight]}
  thief: {position: [10, 0]}
script: [{at: 1s, set: {actor: porter, eye: 0.8}}]
expect: [{first: guard.sees(thief), at: 1s}, {first: guard.sees(porter), at: 0s}]";
    project(text).run("run --strict a.yaml").says(0, "1 passed");
}

#[test]
fn a_plan_waits_for_a_cooldown_and_takes_no_step_without_what_it_requires() {
    let text = "duration: 2s
tasks: {shoot: {takes: 1s}}
actors:
  boxer:
    position: [0, 0]
    brain: {facts: {hp: 3}, do: {plan: {goal: hp <= 0, actions: [{wait: 0.1s, cooldown: 0.5s, gives: {hp: hp - 1}}]}}}
  sniper:
    position: [0, 0]
    brain:
      facts: {armed: true, won: false}
      do: {plan: {goal: won, actions: [{sequence: [wait: 1s, call: shoot], requires: armed, gives: {won: true}}]}}
script: [{at: 1s, set: {actor: sniper, facts: {armed: false}}}]
expect: [{first: boxer.done(plan), at: 1.3s}, never: boxer.failed(no_plan), never: sniper.started(shoot)]";
    project(text).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn a_slow_search_does_not_fail_for_what_has_since_changed() {
    let text = "duration: 1s
budget: {steps: 1}
actors:
  thief:
    position: [0, 0]
    brain:
      facts: {n: 0, key: false, inside: false}
      do:
        plan:
          goal: inside
          actions:
            - {wait: 0.1s, requires: n < 9, gives: {n: n + 1}}
            - {wait: 0.1s, requires: key or n > 20, gives: {inside: true}}
script: [{at: 3 ticks, set: {actor: thief, facts: {key: true}}}]
expect: [never: thief.failed(no_plan), that: thief.facts.inside]";
    project(text).run("run a.yaml").says(0, "1 passed");
}

#[test]
fn a_brain_that_crouches_has_not_seen_through_a_wall() {
    let text = "duration: 1s
world: {walls: {crate: {min: [2, -1], max: [3, 1], height: 1.2}}}
actors:
  guard: {position: [0, 0], sight: {range: 20}, brain: {do: {sequence: [wait: 0.5s, set: {eye: 0.5}, idle]}}}
  thief: {position: [10, 0]}
expect: [{first: guard.lost(thief), at: 31 ticks}]";
    project(text).run("run --strict a.yaml").says(0, "1 passed");
}

#[test]
fn an_entry_that_would_miss_its_mark_is_refused() {
    for (entry, cause) in [
        ("{pairs: folk, always: 'distance(it, other) >= 1'}", "the script may add to this one"),
        ("never: ann.failed(no_plan)", "`no_plan`"),
        ("never: ann.failed(no_token)", "`no_token`"),
    ] {
        let text = format!(
            "duration: 1s
actors: {{ann: {{position: [0, 0], groups: folk, brain: {{do: {{wait: 5s}}}}}}, bob: {{position: [0, 5], groups: folk}}, cid: {{position: [0, 5]}}}}
script: [{{at: 0.5s, set: {{actor: cid, groups: folk}}}}]\nexpect: [{entry}]"
        );
        project(&text).run("run a.yaml").says(2, cause);
    }
}

#[test]
fn a_rule_about_who_sees_whom_takes_any_number_of_pairs_and_names_the_one_that_breaks_it() {
    let run = |x: u32, entry: &str, flags: &str| {
        let text = format!(
            "duration: 2 ticks
actors:
  blind: {{count: {}, position: [0, 50], groups: folk}}
  seen: {{position: [{x}, 0], groups: folk}}
  watcher: {{position: [0, 0], sight: {{range: 5}}, groups: folk}}
  stranger: {{position: [1, 0]}}
expect: [{{pairs: folk, {entry}}}]",
            if flags.is_empty() { 1500 } else { 3 }
        );
        Project::new(&[("a.yaml", &text)]).run(&format!("run a.yaml{flags}"))
    };
    for entry in ["never: it.sees(other)", "always: it.x > 3 or not other.sees(it)"] {
        run(7, entry, "").exits(0);
        run(3, entry, "").says(1, "watcher");
    }
    run(7, "never: it.sees(other)", " --margins").says(0, "by a margin of 2");
    // Two who know nothing of each other can break this one.
    run(7, "always: it.sees(other)", "").says(2, "pairs; the limit is 1,000,000");
}
