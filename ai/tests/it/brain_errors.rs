//! What loading a brain says is wrong with it.

use std::io;
use std::path::Path;

use stakeout_ai::brain::{Catalog, GameTask, ParameterType, Task};
use stakeout_ai::yaml::Reader;
use stakeout_ai::{Brain, Time};

/// Everything reported about the first of the files, warnings too.
fn reports(files: &[(&str, &str)]) -> Vec<String> {
    let open = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    let shoot = GameTask::new("shoot").parameter("at", ParameterType::Actor);
    let mut reader = Reader::new(&open);
    let root = reader.parse(Path::new(files[0].0), files[0].1.into()).unwrap();
    let brain =
        stakeout_ai::brain::read(&mut reader, &root, None, false, &Catalog::default().task(shoot));
    let diagnostics = reader.finish();
    assert_eq!(brain.is_none(), diagnostics.has_errors());
    diagnostics.iter().map(ToString::to_string).collect()
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let found = reports(&[("b", text)]);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(expected), "{found}\ndoes not start with\n{expected}");
    }
}

#[test]
fn every_unknown_name_is_reported_in_its_place() {
    check(
        "facts: {ammo: 3}
states:
  rest: {do: {add: {amo: 1}}, done: fihgt}
  fight: {do: {sequence: [patorl, {call: shot}, {query: {run: cover, into: ammo}}]}}
transitions:
  - {to: rest, when: ammo < 1 and scared}",
        &[
            "b:3:21: error: there is no fact called `amo` (did you mean `ammo`?)",
            "b:3:37: error: there is no state called `fihgt` (did you mean `fight`?)",
            "b:4:27: error: there is no task called `patorl` (did you mean `patrol`?)",
            "b:4:42: error: there is no game task called `shot` (did you mean `shoot`?)",
            "b:4:63: error: there is no query called `cover`",
            "b:4:76: error: a query gives a point, but `ammo` is a number",
            "b:6:35: error: nothing is called `scared`",
        ],
    );
}

#[test]
fn a_value_of_the_wrong_type_is_refused() {
    for (task, expected) in [
        ("{when: n, wait: 1}", "a flag is wanted here, not a number"),
        ("{move_to: on_duty}", "a point is wanted here, not a flag"),
        ("{set: {n: target}}", "the fact `n` is a number, so it can't hold an actor"),
        ("{add: {on_duty: 1}}", "`add` needs a number, but `on_duty` is a flag"),
        ("{call: {task: shoot, with: {at: home}}}", "an actor is wanted here, not a point"),
        ("{call: shoot}", "`shoot` needs `at`, an actor"),
        ("{utility: [{score: [{of: home}], wait: 1}]}", "`of` must be a number or a flag"),
        ("{utility: [idle]}", "an option of `utility` needs a `score`"),
        ("{sequence: [{weight: 2, wait: 1}]}", "only a child of `random` can have a `weight`"),
        ("{sequence: []}", "`sequence` needs at least one task"),
        ("{wait: 1, move_to: home}", "a task can't have both `wait` and `move_to`"),
    ] {
        let found = reports(&[("b", &format!("facts: {{n: 0, on_duty: yes}}\ndo: {task}"))]);
        assert!(matches!(&found[..], [only] if only.contains(expected)), "{task}: {found:#?}");
    }
}

#[test]
fn a_machine_may_reach_its_limits_but_not_pass_them() {
    let machine = |states: usize, transitions: usize| {
        let state = |at: usize| format!("s{at}: {{done: s{}}}", (at + 1) % states);
        let transition = |at: usize| format!("{{to: s0, when: n == {at}}}");
        let states: Vec<_> = (0..states).map(state).collect();
        let transitions: Vec<_> = (0..transitions).map(transition).collect();
        format!(
            "facts: {{n: 0}}\nstates: {{{}}}\ntransitions: [{}]",
            states.join(", "),
            transitions.join(", ")
        )
    };
    check(&machine(64, 256), &[]);
    check(&machine(65, 1), &["b:2:1: error: the machine has 65 states; the limit is 64"]);
    check(&machine(2, 257), &["b:2:1: error: the machine has 257 transitions; the limit is 256"]);
}

#[test]
fn tasks_built_in_rust_meet_the_same_checks() {
    let nested = |levels| (1..levels).fold(Task::idle(), |inner, _| Task::sequence([inner]));
    assert!(Brain::builder(nested(64)).build().is_ok());
    let error = |task| Brain::builder(task).build().unwrap_err().to_string();
    assert_eq!(error(nested(65)), "tasks are nested 65 levels deep here; the limit is 64");
    assert_eq!(
        error(Task::wait(Time::ZERO).when("sees_targt").retry(0)),
        "`retry` must be 1 or more\n\
         in `sees_targt`: nothing is called `sees_targt` (did you mean `sees_target`?)"
    );
    assert!(error(Task::noise(f32::NAN, "bang")).starts_with("`radius` must be finite"));
}

#[test]
fn yaml_and_rust_build_the_same_brain() {
    let text = "facts: {ammo: 6}\ndo: {when: ammo == 0, sequence: [wait: 2s, set: {ammo: 6}]}";
    let read = Brain::from_yaml("b", text, &stakeout_ai::yaml::NoFiles, &Catalog::default());
    let built = |seconds| {
        let reload = Task::sequence([Task::wait(Time::secs(seconds)), Task::set("ammo", "6")]);
        Brain::builder(reload.when("ammo == 0")).fact("ammo", 6).build().unwrap()
    };
    assert_eq!(read.unwrap(), built(2));
    assert_ne!(built(3), built(2));
}

#[test]
fn a_parameter_that_another_mentions_is_part_of_the_brain() {
    let with = |b: u32, unused: u32| {
        let params = format!("params: {{a: $b + 1, b: {b}, unused: {unused}}}");
        let text = format!("{params}\nfacts: {{x: 0}}\ndo: {{set: {{x: $a + 6}}}}");
        Brain::from_yaml("b", &text, &stakeout_ai::yaml::NoFiles, &Catalog::default()).unwrap()
    };
    assert_ne!(with(5, 0), with(50, 0));
    assert_eq!(with(5, 0), with(5, 1));
}

#[test]
fn a_loop_of_use_is_named() {
    let found = reports(&[("a", "do: {use: b}"), ("b", "do: {use: c}"), ("c", "do: {use: b}")]);
    assert_eq!(found, ["c:1:11: error: these files make a loop: `b` → `c` → `b`"]);
}

#[test]
fn brains_that_share_a_fact_must_agree_on_its_type() {
    let outer = ("a", "facts: {alarm: no}\ndo: {use: b}");
    assert_eq!(reports(&[outer, ("b", "do: {check: alarm}")]), [""; 0]);
    assert_eq!(
        reports(&[outer, ("b", "facts: {alarm: 1}\ndo: idle")]),
        ["b:1:9: error: the fact `alarm` is a number here, but a flag elsewhere"]
    );
}

#[test]
fn states_that_only_lead_to_each_other_are_never_reached() {
    check(
        "states:\n  a: {}\n  b: {done: c}\n  c: {done: b}",
        &["b:3:3: warning: nothing leads to the state `b`", "b:4:3: warning: nothing leads"],
    );
}

#[test]
fn a_transition_is_hidden_only_if_earlier_ones_match_wherever_it_does() {
    let machine = |transitions: &str| {
        let states = "states: {a: {done: b}, b: {done: c}, c: {}}";
        reports(&[(
            "b",
            &format!("facts: {{p: no, q: no}}\n{states}\ntransitions: [{transitions}]"),
        )])
    };
    for hidden in [
        "{to: b, when: p}, {to: c, when: q and p}",
        "{to: b, when: p or q}, {from: a, to: c, when: q, after: 1s}",
        "{from: a, to: b}, {from: b, to: a, when: p}, {from: [a, b], to: c, when: p}",
    ] {
        assert!(matches!(&machine(hidden)[..], [only] if only.contains("never taken")), "{hidden}");
    }
    for sound in [
        "{to: b, when: q and p}, {to: c, when: p}",
        "{to: b, when: p, cooldown: 1s}, {to: c, when: p}",
        "{to: b, after: 2s}, {to: c, after: 1s}",
        "{from: a, to: b}, {to: c}",
    ] {
        assert_eq!(machine(sound), [""; 0], "{sound}");
    }
}
