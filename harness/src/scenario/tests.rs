//! Each test hands files to the loader, and looks at the scenario or at the messages.

use std::io;
use std::path::Path;
use std::sync::Arc;

use stakeout_ai::brain::Catalog;
use stakeout_ai::geometry::Bounds;
use stakeout_ai::perception::{Attitude, SenseKind, Sensor, Sight};
use stakeout_ai::{ActorType, Time, Value, Vec3};

use super::*;

/// Checks the first of the files, and gives its cases.
fn check_with(catalog: &Catalog, files: &[(&str, &str)]) -> (ScenarioFile, Vec<Arc<Scenario>>) {
    let store = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::Error::from_raw_os_error(2))
    };
    let loader = Loader::with_store(catalog, &store);
    let file = loader.check(Path::new(files[0].0));
    let cases = (0..file.cases()).map(|index| loader.case(&file, index).unwrap()).collect();
    (file, cases)
}

fn cases(files: &[(&str, &str)]) -> Vec<Arc<Scenario>> {
    let (file, cases) = check_with(&Catalog::default(), files);
    assert!(!file.diagnostics.has_errors(), "{}", file.diagnostics);
    cases
}

fn messages(files: &[(&str, &str)]) -> String {
    check_with(&Catalog::default(), files).0.diagnostics.to_string().replace('\\', "/")
}

/// The text, with the keys that every scenario needs added at its end.
fn complete(text: &str) -> String {
    format!("{text}\nduration: 1s\nexpect: golden")
}

fn read(text: &str) -> Arc<Scenario> {
    cases(&[("a.yaml", &complete(text))]).remove(0)
}

fn told(text: &str) -> String {
    messages(&[("a.yaml", &complete(text))])
}

fn positions(scenario: &Scenario) -> Vec<Vec3> {
    scenario.actors.iter().map(|actor| actor.pose.position()).collect()
}

#[test]
fn an_include_merges_maps_by_key_and_appends_lists() {
    let main = "
include: [parts\\cast.part.yaml, parts/base.part.yaml]
Actors: {guard: {Sight: {Range: 9}}, Guard: {position: [2, 2]}}
script: {at: 2s, despawn: guard}";
    let cast = "
include: base.part.yaml
actors: {guard: {position: [1, 1], sight: {range: 5, memory: 3s}, brain: ../idle.brain.yaml}}";
    let base = "{duration: 3s, script: [{at: 1s, disable: guard}], expect: golden}";
    let files = [
        ("s/a.yaml", main),
        ("s/parts/cast.part.yaml", cast),
        ("s/parts/base.part.yaml", base),
        ("s/idle.brain.yaml", "do: idle"),
    ];
    let (file, cases) = check_with(&Catalog::default(), &files);
    assert_eq!(file.diagnostics.to_string(), "");
    let sight = &cases[0].actors[0].kind.profile.sensors[0];
    assert_eq!((sight.range, sight.memory), (Some(9.0), Time::secs(3)));
    assert_eq!(cases[0].actors[1].name, "Guard");
    assert_eq!(
        cases[0].actions().map(|action| action.key).collect::<Vec<_>>(),
        ["disable", "despawn"]
    );
    assert_eq!((file.name.as_str(), file.dependencies.len()), ("a", 3));
}

#[test]
fn a_case_can_choose_what_is_included() {
    let main = complete("include: $part\ncases: {part: [b.part.yaml, c.part.yaml]}");
    let cases = cases(&[("a.yaml", &main), ("b.part.yaml", "seed: 1"), ("c.part.yaml", "seed: 2")]);
    assert_eq!([cases[0].seed, cases[1].seed], [1, 2]);
}

#[test]
fn a_map_of_lists_makes_every_combination() {
    let text = complete(
        "params: {z: 7, spot: [$x, $z]}\ncases: {hz: [30, 60], x: [1, 2]}\nrate: $hz\nplaces: {p: $spot}",
    );
    let seen = |case: &Arc<Scenario>| (case.case.clone().unwrap(), case.duration, case.places[0].1);
    let cases: Vec<_> = cases(&[("a.yaml", &text)]).iter().map(seen).collect();
    assert_eq!(cases.len(), 4);
    assert_eq!(cases[1], ("hz=30, x=2".into(), 30, Vec3::xz(2.0, 7.0)));
    assert_eq!(cases[2], ("hz=60, x=1".into(), 60, Vec3::xz(1.0, 7.0)));
}

#[test]
fn an_actor_overrides_its_type_key_by_key_but_replaces_its_brain() {
    let scenario = read(
        "
types:
  guard: {speed: 2, sight: {range: 9}, hearing: {range: 5}, brain: {states: {a: {}}}}
  scout: {type: guard, sight: {fov: 30}}
actors:
  one: {type: scout, position: [0, 0], hearing: ~, brain: {do: idle}}
  two: {type: guard, position: [1, 0]}
  three: {type: guard, position: [2, 0]}",
    );
    let [one, two, three] = [0, 1, 2].map(|index| &scenario.actors[index].kind);
    let [sight] = &one.profile.sensors[..] else { panic!("{one:?}") };
    assert_eq!(
        (one.speed, sight.range, sight.sense_as::<Sight>().unwrap().fov()),
        (2.0, Some(9.0), 30.0)
    );
    assert!(Arc::ptr_eq(two, three) && two.profile.sensors.len() == 2);
}

#[test]
fn a_game_reads_the_same_types_as_its_scenarios() {
    let radar = SenseKind::new("radar", &[("beam", 30.0)], |it| {
        Ok(Sensor::new("", Sight::new(it[0] as f32)?))
    });
    let catalog = Catalog::default().sense(radar);
    let part = "params: {far: 40}\ntypes: {tower: {position: [0, 0], senses: {radar: {range: $far, beam: 15}}}}";
    let main = complete("include: b.part.yaml\nactors: {a: {type: tower}}");
    let (_, cases) = check_with(&catalog, &[("a.yaml", &main), ("b.part.yaml", part)]);
    let types =
        ActorType::all_from_yaml("b.part.yaml", part, &stakeout_ai::yaml::NoFiles, &catalog)
            .unwrap();
    for kind in [&*cases[0].actors[0].kind, &types["tower"]] {
        let radar = &kind.profile.sensors[0];
        assert_eq!(
            (radar.name.as_str(), radar.range, radar.sense_as::<Sight>().unwrap().fov()),
            ("radar", Some(40.0), 15.0)
        );
    }
}

#[test]
fn a_map_is_scaled_from_its_origin_and_names_its_places_and_doors() {
    let scenario = read(
        "
world:
  origin: [10, 20]
  tile: 2
  legend: {'~': {cost: 3}, D: {wall: door, open: true}}
  map: |
    #p~D\x20\x20
    gp
actors: {guard: {position: g, facing: 'p[1]', patrol: p}}",
    );
    let (world, guard) = (&scenario.world, &scenario.actors[0]);
    assert_eq!(world.floor, Bounds::new(Vec3::xz(10.0, 20.0), Vec3::xz(18.0, 24.0)));
    assert_eq!((guard.pose.position(), guard.pose.facing()), (Vec3::xz(11.0, 23.0), Vec3::EAST));
    let patrol: Vec<_> = guard.kind.patrol.points(Vec3::ZERO).collect();
    assert_eq!(patrol, [Vec3::xz(13.0, 21.0), Vec3::xz(13.0, 23.0)]);
    let tiles = world.walls.tiles().unwrap();
    assert!(tiles.tile(2, 0).contains(Vec3::xz(15.0, 21.0)));
    assert_eq!((world.tile_costs.as_ref().unwrap()[2], world.navigation.cell), (3, 2.0));
    let door = &world.walls.list()[0];
    assert!(
        door.open && world.wall_names == ["door"] && door.shapes[0].contains(Vec3::xz(17.0, 21.0))
    );
}

#[test]
fn a_floor_with_no_size_is_ten_metres_round_everything_on_whole_metres() {
    let scenario = read(
        "
world: {walls: {w: {min: [-3.5, 0], max: [0, 1]}}}
actors: {a: {position: [0, -2], patrol: {offsets: [[0, -5]]}}}
script: {at: 0s, move: {actor: a, to: [[30.2, 0], [0, 4]]}}",
    );
    assert_eq!(scenario.world.floor, Bounds::new(Vec3::xz(-14.0, -17.0), Vec3::xz(41.0, 14.0)));
}

#[test]
fn a_crowd_is_scattered_by_the_seed_over_what_is_walkable() {
    let crowd = |seed, count| {
        read(&format!(
            "seed: {seed}
world: {{size: [10, 10], walls: {{w: {{min: [0, 0], max: [5, 10]}}}}}}
regions: {{yard: {{polygon: [[0, 0], [20, 0], [0, 20]]}}}}
actors: {{pests: {{count: {count}, position: yard}}}}"
        ))
    };
    let (scenario, many) = (crowd(1, 200), positions(&crowd(1, 200)));
    assert!(many.iter().all(|at| (5.45..=9.55).contains(&at.x) && (0.45..=9.55).contains(&at.z)));
    assert!(many.iter().any(|at| at.z < 2.0) && many.iter().any(|at| at.z > 8.0));
    assert_eq!(positions(&crowd(1, 3)), many[..3]);
    assert_ne!(positions(&crowd(2, 3)), many[..3]);
    assert_eq!(scenario.actors[7].name, "pests[7]");
    assert_eq!(scenario.actors[7].kind.profile.team.unwrap(), "pests");
    assert_eq!(scenario.names.group("pests").unwrap().len(), 200);
}

#[test]
fn an_actor_may_name_one_that_comes_later_and_a_name_shadows_a_keyword() {
    let scenario = read(
        "
places: {north: [9, 4]}
actors:
  a: {position: b, facing: north, facts: {friend: b, awake: no}}
  b: {position: no, facing: North}
  no: {position: [3, 4]}",
    );
    assert_eq!(positions(&scenario), [Vec3::xz(3.0, 4.0); 3]);
    assert_eq!([0, 1].map(|index| scenario.actors[index].pose.facing()), [Vec3::EAST, Vec3::NORTH]);
    assert_eq!(scenario.actors[0].actor_facts, [("friend".into(), 1)]);
    assert_eq!(scenario.actors[0].kind.facts[1].1, Value::Flag(false));
}

#[test]
fn each_makes_an_entry_for_every_member_and_teams_pair_up() {
    let scenario = read(
        "
actors: {x: {position: [0, 0], team: red}, pests: {count: 2, position: x}}
teams: {neutral: [red, pests]}
script: {each: pests, whenever: it.heard(later), after: 0.1s, every: 2 ticks, noise: {name: later, by: it, radius: 1}}",
    );
    let timing = |entry: &ScriptEntry| {
        (entry.it, entry.after, entry.every, matches!(entry.trigger, Trigger::Whenever(_)))
    };
    assert_eq!(
        scenario.script.iter().map(timing).collect::<Vec<_>>(),
        [1, 2].map(|it| (Some(it), 6, Some(2), true))
    );
    assert_eq!(scenario.teams, [("pests".into(), "red".into(), Attitude::Neutral)]);
}

#[test]
fn a_floor_too_large_for_a_grid_is_fine_until_a_route_is_needed() {
    let world = "world: {size: [4096, 1025]}\nactors: {a: {position: [1, 1]}}\n";
    let walk = "script: {at: 0s, walk: {actor: a, to: [2, 2]}}";
    assert_eq!(told(world), "");
    assert!(told(&format!("{world}{walk}")).contains("4,198,400 cells; the limit is 4,194,304"));
    assert_eq!(told(&format!("{}{walk}", world.replace("1025", "1024"))), "");
}

#[test]
fn limits_are_refused_with_their_names_and_values() {
    let hundred = format!("{:?}", (0..101).collect::<Vec<_>>());
    let crowd = |name| format!("{name}: {{count: 60000, position: [0, 0]}}");
    for (text, cause) in [
        (
            format!("actors: {{{}, {}}}", crowd("a"), crowd("b")),
            "120,000 actors; the limit is 100,000",
        ),
        ("actors: {a: {count: 1e12, position: [0, 0]}}".into(), "1,000,000,000,000 actors"),
        (
            format!("cases: {{a: {hundred}, b: {hundred}}}\nseed: $a"),
            "10,201 cases; the limit is 10,000",
        ),
        ("rate: 1001".into(), "`rate` must be a whole number from 1 to 1,000, not `1001`"),
        ("places: {far: [8192.5, 0]}".into(), "±8,192, the limit of a coordinate, not `8192.5`"),
        (
            "world: {origin: [8000, 0], size: [200, 1]}".into(),
            "coordinate of 8200; the limit is ±8,192",
        ),
        ("world: {tile: 5000, map: '...'}".into(), "coordinate of 15000"),
        ("include: a.yaml".into(), "make a loop"),
    ] {
        let told = told(&text);
        assert!(told.contains(cause) && told.lines().count() == 1, "{told}");
    }
    let lasting =
        |ticks| messages(&[("a.yaml", &format!("duration: {ticks} ticks\nexpect: golden"))]);
    assert_eq!(lasting(10_000_000), "");
    assert!(lasting(10_000_001).contains("10,000,001 ticks; the limit is 10,000,000"));
}

#[test]
fn mistakes_in_the_world_are_all_told_together() {
    insta::assert_snapshot!(told(
        "sead: 3
world:
  size: [10]
  walls:
    a: {min: [0, 0]}
    b: {polygon: [[0, 0], [1, 1], [2, 2]], blocks: light}
    c: {min: [0, 0], max: [1, 1], polygon: [[0, 0], [1, 0], [0, 1]], height: -1}
    two words: {}
  terrain: {mud: {min: [0, 0], max: [1, 1], cost: 2.5}}
  navigation: {kind: corner, neighbors: 6, smooth: maybe}
places: {a: [1, 2], d: '1, 2', e: f}
regions: {a: {}}
vary: {pace: {between: [8, 1]}}
allow: flaping
lints: {stuck: {per: 1s}}"
    ));
}

#[test]
fn mistakes_in_actors_are_all_told_together() {
    insta::assert_snapshot!(told(
        "types:
  spare: {sight: {fov: 400}}
  loop: {type: loop}
  guard: {speed: fast}
places: {post: [0, 0]}
actors:
  a: {type: gaurd}
  b: {type: guard, position: pots, facing: nort, sight: {fov: 90}, params: {x: 1}}
  c: {position: c, facing: [0, 0], sight: {range: 5, lose_range: 4, groups: []}, tracks: {slots: 300}}
  d: {position: [0, 0], brain: absent.brain.yaml, senses: {Sight: {}}, eye: $tall}
  e: {position:post}
  f: {position: post, brain: {facts: {alarm: false, hunger: 0}, do: idle}, facts: {alarm: 3, hungre: 1}}
  post: {position: [0, 0]}
teams: {neutral: [[red, blue, green]]}"
    ));
}

#[test]
fn mistakes_in_the_script_are_all_told_together() {
    insta::assert_snapshot!(told(
        "world: {walls: {gate: {min: [1, 1], max: [2, 2]}}}
actors:
  guard:
    position: [0, 0]
    facts: {hits: 0, awake: true}
    brain: {do: {call: {task: shoot, with: {at: target}}}}
  pests: {count: 2, position: [0, 0]}
tasks:
  shoot: {then: [{despawn: with.ta}, {add: {actor: with.at, facts: {hist: 1}}}]}
script:
  - {open: gate}
  - {at: 0s}
  - {at: 0s, when: guard.exists, open: guard, until: 1s}
  - {at: 9s, despawn: pests}
  - {at: 0s, every: 0s, disable: it}
  - {at: 0s, noise: {radius: 1}}
  - {at: 0s, set: {actor: guard, facts: {hits: yes, sleepy: 1}}}
  - {at: 0s, add: {actor: guard, facts: {awake: 1}}}
  - {at: 0s, stimulus: {sense: pain, to: guard, by: self}}
  - {at: 0s, finish: {actor: guard, task: shot}}
  - {when: distance(guard, gate) < 1, open: gate}
  - {each: pest, at: 0s, despawn: it}"
    ));
}

#[test]
fn a_map_that_would_be_misread_is_refused_and_nothing_follows_from_that() {
    let with = |world: &str| told(&format!("world:\n{world}\nactors: {{a: {{position: g}}}}"));
    let all = [
        "  map: |\n    .g.\n    .~.",
        "  map: >\n    .g.\n    ...",
        "  map:\n    ###\n    #g#",
        "  map:\n    - .g.\n    - ###",
        "  map_file: absent.map",
        "  map: g\n  map_file: absent.map",
    ];
    insta::assert_snapshot!(all.map(with).join("\n"));
}

#[test]
fn a_file_that_is_no_scenario_says_so() {
    let all =
        ["", "- a", "duration: 1s\nexpect: []", "expect: golden", "duration: 1s\nexpcet: golden"];
    insta::assert_snapshot!(all.map(|text| messages(&[("a.yaml", text)])).join("\n"));
}

#[test]
fn a_part_or_a_brain_alone_may_lean_on_what_is_not_there() {
    let part = "
actors: {guard: {type: sentry}, dog: {position: kennel, sight: {fov: $fov}, patrol: [a, b], facts: {owner: guard2}}}
script: [{when: thief.exists, open: gate}, {at: 1s, set: {actor: dog, facts: {x: 1}}}]
expect: [always: thief.exists]";
    assert_eq!(messages(&[("a.part.yaml", part)]), "");
    assert_eq!(messages(&[("a.brain.yaml", "do: {call: shoot}")]), "");
    assert!(messages(&[("a.part.yaml", "actors: {a: {sight: {rnage: 1}}}")]).contains("`range`"));
    assert!(messages(&[("a.brain.yaml", "do: patrl")]).contains("`patrol`"));
    assert!(messages(&[("a.query.yaml", "generate: here")]).contains("`score`"));
}

#[test]
fn what_is_expected_of_a_brain_that_could_not_be_read_is_no_second_error() {
    let text = "
duration: 1s
actors: {a: {position: [0, 0], brain: absent.brain.yaml}}
expect: [states: {a: [idle]}, never: a.entered(alert) or a.facts.alarm]";
    assert_eq!(messages(&[("a.yaml", text)]).lines().count(), 1);
}

#[test]
fn a_floor_with_no_size_holds_the_goals_of_a_brain_written_in_place() {
    let scenario = read(
        "
params: {x: 30}
actors:
  chase:
    position: [0, 0]
    sight: {range: 1, offset: [90, 90]}
    brain: {do: {sequence: [{move_to: [$x, 0]}, {follow: {points: [[0, 0], [0, -20]]}}]}}",
    );
    assert_eq!(scenario.world.floor, Bounds::new(Vec3::xz(-10.0, -30.0), Vec3::xz(40.0, 10.0)));
}

#[test]
fn a_brain_that_misspells_a_sense_or_a_fact_of_its_target_is_told_so() {
    let with = |condition| {
        let brain = format!("{{do: {{when: {condition}, idle: {{}}}}}}");
        let guard = format!("{{position: [0, 0], sight: {{range: 9}}, brain: {brain}}}");
        told(&format!("actors: {{a: {guard}, b: {{position: [1, 1], facts: {{health: 1}}}}}}"))
    };
    assert!(with("senses(sihgt)").contains("`sihgt`, which no actor has (did you mean `sight`?)"));
    assert!(with("target.facts.helth > 0").contains("(did you mean `health`?)"));
    for fine in
        ["senses(sight)", "senses(smell)", "target.facts.health > 0", "target.facts.gold > 0"]
    {
        assert_eq!(with(fine), "");
    }
}

#[test]
fn an_actor_gives_values_to_the_parameters_of_a_brain_that_its_own_uses() {
    let files = |params: &str| {
        let actor =
            format!("actors: {{a: {{position: [0, 0], brain: 1.brain.yaml, params: {params}}}}}");
        complete(&actor)
    };
    let with = |main| {
        let inner = "{params: {ammo: 1}, facts: {ammo: $ammo}, do: idle}";
        [("a.yaml", main), ("1.brain.yaml", "do: {use: 2.brain.yaml}"), ("2.brain.yaml", inner)]
    };
    let (right, wrong) = (files("{ammo: 6}"), files("{amo: 6}"));
    let brain = cases(&with(&right))[0].actors[0].kind.brain.clone().unwrap();
    assert_eq!(brain.facts(), [("ammo".into(), Value::Number(6.0))]);
    assert!(messages(&with(&wrong)).ends_with("called `amo` (did you mean `ammo`?)"));
}

#[test]
fn a_fact_may_start_as_an_actor_in_a_brain_that_is_written_in_place() {
    let scenario = read(
        "
types: {aide: {position: [0, 0], brain: {facts: {boss: c}, do: idle}}}
actors: {a: {type: aide}, b: {type: aide, facts: {boss: a}}, c: {position: [1, 1]}}",
    );
    assert_eq!(scenario.actors[0].actor_facts, [("boss".into(), 2)]);
    assert_eq!(scenario.actors[1].actor_facts, [("boss".into(), 0)]);
    let in_file = messages(&[("a.brain.yaml", "{facts: {boss: c}, do: idle}")]);
    assert!(in_file.contains("name it under the actor's `facts`"), "{in_file}");
}

#[test]
fn a_point_of_the_compass_is_a_value_only_beside_a_facing() {
    let with = |expression: &str| {
        let text = "duration: 0s\nplaces: {west: [5, 5]}\nactors: {a: {position: [0, 0]}}";
        format!("{text}\nexpect:\n  - that: {expression}")
    };
    let compared = |expression| {
        let scenario = &cases(&[("a.yaml", &with(expression))])[0];
        let sides = &scenario.expect[0].form.conditions()[0].root().operands;
        sides.iter().find_map(|side| match side.op {
            stakeout_ai::expression::Op::Constant(Value::Point(point)) => Some(point),
            _ => None,
        })
    };
    assert_eq!(compared("a.facing ~= north"), Some(Vec3::xz(0.0, -1.0)));
    assert_eq!(compared("East != a.facing"), Some(Vec3::xz(1.0, 0.0)));
    assert_eq!(compared("a.facing ~= west"), Some(Vec3::xz(5.0, 5.0)));
    assert!(messages(&[("a.yaml", &with("a.position ~= north"))]).contains("nothing is called"));
}

#[test]
fn scenarios_share_a_compiled_brain_only_where_they_would_compile_the_same() {
    let scenario = |settings: &str, rest: &str| {
        let actor = format!("{{position: [0, 0], brain: outer.brain.yaml, {settings}}}");
        complete(&format!("actors: {{a: {actor}}}\n{rest}"))
    };
    let texts = [
        scenario("", "tasks: {wave: {}}"),
        scenario("speed: 1", "tasks: {wave: {takes: 1s}}\nplaces: {gate: [1, 1]}"),
        scenario("params: {pause: 2s}", "tasks: {wave: {}}"),
        scenario("", "tasks: {wave: {needs: hands}}"),
        scenario("", "tasks: {wave: {}}\nplaces: {home: [1, 1]}"),
        scenario("", ""),
    ];
    let store = |path: &Path| {
        Ok(Vec::from(match path.to_str().unwrap() {
            "outer.brain.yaml" => "do: {use: inner.brain.yaml}",
            "inner.brain.yaml" => {
                "params: {pause: 1s, goal: home}
do: {sequence: [{wait: $pause}, {call: wave}, {check: '$goal.distance > 1'}]}"
            }
            number => &texts[number.parse::<usize>().unwrap()],
        }))
    };
    let catalog = Catalog::default();
    let loader = Loader::with_store(&catalog, &store);
    let files = ["0", "1", "2", "3", "4", "5"].map(|name| loader.load(Path::new(name)));
    let parts = |index: usize| {
        let scenario = loader.case(&files[index], 0).unwrap();
        scenario.actors[0].kind.brain.as_ref().unwrap().parts().as_ptr()
    };
    assert_eq!([1, 2, 3, 4].map(|other| parts(other) == parts(0)), [true, false, false, false]);
    assert_eq!(files[1].dependencies, files[0].dependencies);
    assert!(files[5].diagnostics.to_string().contains("`wave`"));
}

#[test]
fn cases_that_are_slow_to_read_are_not_all_read_ahead() {
    let groups: Vec<_> = (0..170).map(|n| format!("g{n}")).collect();
    let text = complete(&format!(
        "seed: $n\ncases: {{n: [1, x, 3]}}\nactors: {{a: {{count: 100000, position: [0, 0], groups: {groups:?}}}}}"
    ));
    let store = |_: &Path| Ok(text.clone().into_bytes());
    let catalog = Catalog::default();
    let loader = Loader::with_store(&catalog, &store);
    let file = loader.load(Path::new("a.yaml"));
    assert_eq!(file.cases(), 3);
    assert!(loader.case(&file, 1).is_err_and(|errors| errors.to_string().contains("`seed`")));
}

#[test]
fn tags_with_no_brackets_round_them_are_not_taken_for_one() {
    assert!(told("tags: slow, sight").ends_with("(for several, write `[slow, sight]`)"));
}

#[test]
fn a_value_that_a_fact_could_not_hold_is_refused_before_the_run() {
    let errors = |action: &str, fact: &str| {
        let facts = "{flag: true, number: 1, point: [0, 0], foe: none}";
        let script = format!("script: {{at: 0, {action}: {{actor: a, facts: {{{fact}}}}}}}");
        told(&format!("actors: {{a: {{position: [0, 0], facts: {facts}}}}}\n{script}"))
    };
    for fact in [
        "flag: ",
        "flag: none",
        "flag: 2",
        "number: none",
        "number: a",
        "point: 2",
        "foe: 2",
        "foe: true",
    ] {
        assert!(errors("set", fact).starts_with("a.yaml:2:"), "{fact}");
    }
    for fact in ["number: none", "flag: 1", "point: 1", "foe: 1"] {
        assert!(errors("add", fact).starts_with("a.yaml:2:"), "{fact}");
    }
    for fact in
        ["flag: no", "number: 2", "point: none", "point: a", "foe: a", "foe: [1, 1]", "foe: "]
    {
        assert_eq!(errors("set", fact), "", "{fact}");
    }
}
