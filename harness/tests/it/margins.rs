//! By how much an entry passes. `.ci/margins` checks the logic against another implementation.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::Value;

use crate::project::Project;

/// Each entry's margin of that kind.
fn margins(scenario: &str, kind: &str) -> Vec<f64> {
    let json =
        Project::new(&[("a.yaml", scenario)]).run("run a.yaml --margins --format json").exits(0);
    let report: Value = serde_json::from_str(&json).unwrap();
    let runs = report["scenarios"].as_array().unwrap().iter();
    let all = runs.flat_map(|run| run["margins"].as_array().unwrap());
    all.filter(|it| it["kind"] == kind).map(|it| it["margin"].as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], wanted: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= (b / 10.0).max(0.02);
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(is_near),
        "{found:?}, not {wanted:?}"
    );
}

const WALKS: &str = "
duration: 4s
regions: {pen: {min: [1, -3], max: [20, 3]}}
actors: {a: {position: [0, 0]}}
script: [{at: 0s, move: {actor: a, to: [8, 0], speed: 2}}]
expect:
";

#[test]
fn a_deadline_has_time_to_spare() {
    let entries = "
  - {eventually: a.x >= 2, until: 3s}
  - {whenever: a.x >= 2, then: a.x >= 3, within: 2s}
  - {first: a.x >= 4, between: [1.75s, 3s]}
  - {in_order: [a.x >= 2, a.x >= 6]}
  - {first: a.x >= 4, at: 2s}";
    assert_eq!(margins(&format!("{WALKS}{entries}"), "time"), [2.0, 1.5, 0.25, 1.0]);
}

#[test]
fn an_amount_is_the_best_answer_to_the_worst_occurrence() {
    let entries = "
  - {whenever: a.x >= 2, then: a.x >= 3, within: 2s}
  - {that: a.inside(pen), at: 1s}
  - {always: a.exists and a.x != -2}
  - {that: a.x ~= 8.25 +- 1}";
    let found = margins(&format!("{WALKS}{entries}"), "amount");
    assert_near(&found, &[3.0, 1.0, 2.0, 0.75]);
}

#[test]
fn a_margin_that_could_not_fail_is_refused() {
    for (entry, status, words) in [
        ("{always: a.exists, margin: 1}", 1, "nothing in this entry has a margin"),
        ("{first: a.x >= 4, at: 2s, margin: 1s}", 1, "nothing in this entry has a margin"),
        ("{always: a.x < 9, margin: 1s}", 2, "has no deadline"),
        ("{count: a.x > 1, exactly: 1, margin: 1}", 2, "`margin` goes with"),
        ("{always: a.x < 9, margin: 1.01}", 1, "by a margin of 1; its `margin` asks for 1.01"),
        ("{always: a.x < 9, margin: 1}", 0, "1 passed"),
    ] {
        Project::new(&[("a.yaml", &format!("{WALKS}  - {entry}"))])
            .run("run a.yaml")
            .says(status, words);
    }
}

#[test]
fn a_noise_would_have_to_move_into_earshot() {
    let scenario = "
duration: 1s
world: {walls: {wall: {min: [2, -50], max: [2.1, 50]}}}
actors: {a: {position: [0, 0], hearing: {range: 20, occlusion: 0.5}}}
script:
  - {at: 0s, noise: {name: far, position: [-12, 0], radius: 10}}
  - {at: 0s, noise: {name: muffled, position: [6, 0], radius: 10}}
  - {at: 0s, noise: {name: near, position: [-7, 0], radius: 10}}
expect: [never: a.heard(far), never: a.heard(muffled), eventually: a.heard(near)]";
    assert_near(&margins(scenario, "amount"), &[2.0, 1.0, 3.0]);
}

/// The beam through a slit of 2 cm runs along z = 0, and is 4 cm wide at x = 10.
#[test]
fn a_thin_beam_is_not_missed() {
    let scenario = "
duration: 1 tick
world: {walls: {a: {min: [5, -9], max: [5.1, -0.01]}, b: {min: [5, 0.01], max: [5.1, 9]}}}
actors: {guard: {position: [0, 0], facing: [1, 0.3], sight: {range: 20}}, thief: {position: [10, 2]}}
expect: [never: guard.sees(thief)]";
    assert_near(&margins(scenario, "amount"), &[1.98]);
}

/// A guard at the origin faces east, and sees 8 m over 110 degrees, but not through a crate.
fn is_seen([x, z]: [f64; 2]) -> bool {
    let ([west, east], [north, south]) = ([3.0 / x, 4.0 / x], [1.0 / z, 2.0 / z]);
    let is_hidden = x > 0.0 && z > 0.0 && west.max(north) <= east.min(south).min(1.0);
    let distance = (x * x + z * z).sqrt();
    distance <= 8.0 && x >= distance * 0.573_576_436 && !is_hidden
}

#[test]
fn sight_agrees_with_a_search_of_every_centimetre() {
    let mut dice = Pcg32::new(1, 1);
    let mut draw = |low: f64| low + f64::from(dice.next_u32() % 1000) / 100.0 + 0.003;
    let (mut cases, mut wanted) = (String::new(), Vec::new());
    for _ in 0..40 {
        let [x, z] = [draw(-1.0), draw(-4.0)];
        let (seen, mut nearest) = (is_seen([x, z]), f64::INFINITY);
        for ring in 1.. {
            if f64::from(ring) / 100.0 > nearest {
                break;
            }
            let sides =
                (-ring..=ring).flat_map(|it| [[it, ring], [it, -ring], [ring, it], [-ring, it]]);
            let other = sides
                .map(|it| it.map(|it| f64::from(it) / 100.0))
                .filter(|[a, b]| is_seen([x + a, z + b]) != seen);
            nearest = other.map(|[a, b]| (a * a + b * b).sqrt()).fold(nearest, f64::min);
        }
        cases += &format!(
            "  - {{spot: [{x}, {z}], word: '{}guard.sees(thief)'}}\n",
            if seen { "" } else { "not " }
        );
        wanted.push(nearest);
    }
    let scenario = format!(
        "duration: 1 tick
world: {{walls: {{crate: {{min: [3, 1], max: [4, 2]}}}}}}
params: {{spot: [0, 0], word: true}}
actors: {{guard: {{position: [0, 0], sight: {{range: 8}}}}, thief: {{position: $spot}}}}
expect: [that: $word]
cases:
{cases}"
    );
    assert_near(&margins(&scenario, "amount"), &wanted);
}
