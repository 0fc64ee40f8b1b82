//! The short cuts of a search must change nothing of what a run shows.

use std::path::Path;

use super::*;
use crate::Registry;
use crate::driver::Driver;
use crate::explore::trial::CHECKS;
use crate::judge::Judge;

/// Calls that wait, a door, solid bodies, triggers and repeats, and invariants that look back.
/// Its guard never gets over a noise.
const YARD: &str = "
duration: 8s
rate: 20
disturb: [player, despawn, noise, doors, facts, teleport, budget]
world: {size: [14, 8], walls: {gate: {min: [7, 0], max: [7.5, 5], tags: door}}}
tasks: {hit: {takes: 0.7s, then: {noise: {by: self, radius: 1}}}}
actors:
  guard:
    position: [2, 2]
    solid: true
    patrol: [[5, 6], [2, 2]]
    sight: {range: 9, fov: 200, delay: 0.2s}
    hearing: {range: 9}
    brain:
      facts: {tired: false}
      states:
        patrol: {do: patrol}
        fight: {do: {all: [chase: target, call: hit]}, done: patrol}
        listen: {do: idle}
      transitions:
        - {from: patrol, to: fight, when: sees_target and not tired}
        - {from: patrol, to: listen, when: heard_noise}
  thief: {position: [12, 2], solid: true}
script:
  - {at: 0.2s, every: 0.9s, walk: {actor: thief, to: [9, 7]}}
  - {at: 0.4s, after: 2s, open: gate}
  - {whenever: changed(guard.sees(thief)), after: 0.8s, teleport: {actor: thief, to: [12, 6]}}
  - {when: guard.x > 3, after: 5s, close: gate}
invariants:
  - {whenever: guard.noticed(thief), then: guard.state == fight, within: 1s}
  - {count: changed(guard.state), at_most: 2, per: 2s}
  - {that: guard.target.x > 0 or true, at: 3s}
  - {always: 'distance(guard, thief) > 1.5', from: 2s}
";

/// Timers of every kind that may run out while all stand still.
const HALL: &str = "
duration: 12s
rate: 20
disturb: [player, despawn, noise, doors, facts, teleport]
world: {size: [14, 8], walls: {gate: {min: [7, 0], max: [7.5, 5], tags: door}}}
tasks: {hit: {takes: 1.3s, then: {noise: {by: self, radius: 1}}}}
types:
  guard:
    team: watch
    sight: {range: 9, fov: 200, memory: 3s, fresh: 1s}
    hearing: {range: 9, memory: 2s}
    brain:
      facts: {tired: false}
      states:
        stand: {do: idle}
        fight: {do: {all: [chase: target, {call: hit, cooldown: 2s, retry: 3}]}, failed: stand}
        listen: {do: {sequence: [wait: 1.5s, look_around: 1s]}, done: stand}
        sulk: {do: {move_to: [3, 6]}}
      transitions:
        - {from: stand, to: fight, when: sees_target and not tired}
        - {from: stand, to: listen, when: heard_noise}
        - {from: fight, to: sulk, when: target.age > 1.7s}
        - {from: sulk, to: stand, after: 4.2s}
actors:
  ann: {type: guard, position: [2, 2]}
  bob: {type: guard, position: [2, 4]}
  thief: {position: [12, 2], spawned: false}
script:
  - {at: 1s, spawn: thief}
  - {at: 0.4s, after: 4s, open: gate}
expect: golden
";

#[test]
fn passing_over_lulls_changes_no_pose_event_or_verdict() {
    let (registry, store) = (Registry::new(), |_: &Path| Ok(HALL.as_bytes().to_vec()));
    let subject = &Subject::load_from(Path::new("a.yaml"), &registry, &store).unwrap();
    let (search, mut steps, mut failures) = (Search::new(subject, 0, false), [0, 0], 0);
    for run in 0..80 {
        let scenario = subject.settle(&mut search.draw(run).0).unwrap();
        let [hasty, plodding] = [0, 1].map(|plods| {
            let mut driver = Driver::new(&scenario, subject.registry).unwrap();
            let mut judge = Judge::new(&scenario, CHECKS);
            while let Some(frame) = driver.step().unwrap() {
                judge.observe(frame);
                driver.pass_lull(|| if plods == 1 { 0 } else { judge.next_tick() });
                steps[plods] += 1;
            }
            let verdicts = judge.verdicts(driver.frame(), subject.registry);
            failures += verdicts.len();
            (driver.source.digest(), format!("{verdicts:?}"))
        });
        assert_eq!(hasty, plodding, "run {run}");
    }
    assert!(2 * steps[0] < steps[1] && failures > 0, "{steps:?}, {failures}");
}

#[test]
fn a_run_from_a_fork_comes_out_as_one_from_the_first_tick() {
    let with_mesh = YARD.replace("world: {", "world: {navigation: {kind: mesh}, ");
    let (mut resumed, mut broken) = (0, BTreeSet::new());
    for (text, runs) in [(YARD, 30), (&with_mesh, 8)] {
        let (registry, store) = (Registry::new(), |_: &Path| Ok(text.as_bytes().to_vec()));
        let subject = Subject::load_from(Path::new("a.yaml"), &registry, &store).unwrap();
        // Blind draws are spread over the run, where steered ones crowd its start.
        let search = Search::new(&subject, 0, false);
        for run in 0..runs {
            let (mut variation, _) = search.draw(run);
            let Ok(scenario) = subject.settle(&mut variation) else { continue };
            // One that lacks its last disturbance leaves the forks.
            let mut sibling = variation.clone();
            sibling.added.sort_by_key(|it| it.at);
            sibling.added.pop();
            let (pair, quick) = ([&variation, &sibling], Wanted::Behaviour { is_thorough: false });
            search.trial([&sibling, &variation], &subject.read(&sibling).unwrap(), quick, None);
            let (fork, _) = search.trunks.join(&subject, pair, &scenario).unwrap();
            resumed += usize::from(fork.pause.is_some_and(|it| it.tick > 0));
            let wanted = Wanted::Behaviour { is_thorough: run % 4 == 0 };
            let shared = search.trial(pair, &scenario, wanted, None).unwrap();
            let alone = subject.trial(&scenario, !variation.added.is_empty(), wanted, None);
            assert_eq!(format!("{shared:?}"), format!("{:?}", alone.unwrap()), "{variation:?}");
            broken.extend(shared.symptoms.iter().map(|it| format!("{:?}", it.broke)));
        }
    }
    assert!(resumed >= 19, "only {resumed} runs took up a fork");
    assert!(broken.len() > 2 && broken.contains(r#"Lint("no_recovery")"#), "{broken:?}");
}
