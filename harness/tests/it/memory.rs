//! A longer run takes no more memory.

use stakeout::Registry;

use crate::project::Project;

/// A guard that keeps seeing, losing and hearing a thief, under each form that looks back.
const SCENARIO: &str = "
rate: 10
world: {size: [20, 20], walls: {screen: {min: [9, 8], max: [10, 12]}}}
actors:
  guard:
    position: [5, 10]
    sight: {range: 20, fov: 360}
    hearing: {range: 30}
    brain: {do: {priority: [{while: sees_target, chase: target}, move_to: home]}}
  thief: {position: [15, 2]}
script:
  - {at: 0, move: {actor: thief, to: [[15, 18], [15, 2]], speed: 8, loop: true}}
  - {at: 0, every: 1s, noise: {by: thief, radius: 30}}
  - {at: 0, every: 3s, teleport: {actor: guard, to: [5, 10]}}
expect:
  - {count: guard.noticed(thief), at_most: 20, per: 2s}
  - {count: changed(guard.sees(thief)), at_least: 20}
  - {whenever: guard.heard(thief), then: guard.knows(thief)}
  - in_order: [guard.noticed(thief), guard.lost(thief)]
";

/// The most bytes held at once in a run of this many seconds.
fn peak(seconds: u32) -> u64 {
    let project = Project::new(&[("a.yaml", &format!("duration: {seconds}s{SCENARIO}"))]);
    let run = || stakeout::run(project.path("a.yaml"), &Registry::new()).unwrap();
    allocation_counter::measure(run).bytes_max
}

#[test]
fn ten_times_the_ticks_take_no_more_memory() {
    let (short, long) = (peak(100), peak(1000));
    // One byte kept in each tick would be 9,000 more.
    assert!(short > 0 && long < short + 4000, "{short} bytes, and then {long}");
}

#[test]
fn failing_expectations_take_no_more_than_the_limit_reckons() {
    let peak = |count: usize| {
        let entries = "- that: a.sees(b)\n".repeat(count);
        let actors = "{a: {position: [0, 0], sight: {range: 1}}, b: {position: [9, 9]}}";
        let text = format!("duration: 1 tick\nactors: {actors}\nexpect:\n{entries}");
        let project = Project::new(&[("a.yaml", &text)]);
        let run = || drop(stakeout::run(project.path("a.yaml"), &Registry::new()).unwrap_err());
        allocation_counter::measure(run).bytes_max
    };
    // 1,024 bytes for the entry, 256 for its check, and 128 for each of its three parts.
    let each = (peak(8000) - peak(4000)) / 4000;
    assert!((100..1664).contains(&each), "{each} bytes");
}
