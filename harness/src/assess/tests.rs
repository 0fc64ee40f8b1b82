//! Faults planted in a game's own parts, for an audit to find.

use std::collections::HashSet;
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;

use stakeout_ai::brain::{Call, GameTask, Reply};
use stakeout_ai::navigation::{Failure, Found, Navigator, Request};
use stakeout_ai::query::Question;
use stakeout_ai::{Meter, Name, Vec3};

use super::audit;
use crate::run::Runner;
use crate::{Audited, Registry};

#[global_allocator]
static ALLOCATOR: Audited = Audited::SYSTEM;

/// What an audit says of one agent that waits half a second and then does this, again and again.
fn audited(task: &str, registry: &Registry) -> Vec<String> {
    let text = format!(
        "duration: 2s
world: {{size: [9, 9]}}
tasks: {{stand_in: {{takes: 2 ticks}}}}
queries: {{mine: {{generate: here, tests: [{{test: QUERY_TEST, score: {{range: [-1, 999]}}}}]}}}}
actors:
  bot: {{position: [1, 1], brain: {{facts: {{spot: none}}, do: {{sequence: [wait: 0.5s, {task}]}}}}}}
expect: [always: bot.exists]"
    );
    let test = if task.contains("mine") { "planted" } else { "distance" };
    let store = |_: &Path| Ok(text.replace("QUERY_TEST", test).into_bytes());
    let (runner, path) = (Runner::new(registry).with_store(&store), Path::new("a.yaml"));
    let outcome =
        runner.each_case(path, |scenario, outcome| audit(scenario, path, registry, outcome));
    outcome.unwrap().runs.remove(0).failures.into_iter().map(|it| it.message).collect()
}

#[test]
fn a_stand_in_is_not_the_games_code() {
    assert_eq!(audited("call: stand_in, move_to: [5, 5]", &Registry::new()), [""; 0]);
}

#[test]
fn an_allocation_is_laid_to_its_task_or_its_phase() {
    let registry = Registry::new()
        .task(GameTask::new("hoard"), || {
            |_: &mut Call<'_>| {
                black_box(vec![0_u8; 24]);
                Reply::Done
            }
        })
        .navigator(|_| Ok(Beeline { leak: true, ..Beeline::default() }));
    assert_eq!(
        audited("call: hoard", &registry),
        ["the game's task `hoard` allocated 24 bytes at 0.500 s (tick 30)"]
    );
    assert_eq!(
        audited("move_to: [5, 5]", &registry),
        ["the navigation phase allocated 1 byte at 0.500 s (tick 30)"]
    );
}

#[test]
fn the_order_of_a_hash_set_shows_in_a_second_run() {
    let registry = Registry::new().task(GameTask::new("excuse"), || {
        // Two sets of so many start alike once in 5,000 times, and the run makes three calls.
        let excuses: HashSet<Name> = (0..5000).map(|n| Name::new(&format!("e{n}"))).collect();
        let mut excuses = excuses.into_iter();
        move |_: &mut Call<'_>| Reply::Failed(excuses.next().unwrap())
    });
    let found = audited("call: excuse", &registry);
    assert!(matches!(&found[..], [only] if only.contains(" differs at ")), "{found:?}");
}

#[test]
fn a_navigator_that_saves_nothing_shows_when_a_snapshot_is_restored() {
    let registry = Registry::new().navigator(|_| Ok(Beeline::default()));
    assert_eq!(
        audited("move_to: [5, 5]", &registry),
        ["a run that is restored from a snapshot between ticks differs at 0.517 s (tick 31)"]
    );
}

#[test]
fn a_global_counter_shows_in_a_second_run() {
    let asked = AtomicU32::new(0);
    let test = move |_: &Question<'_>, _: Vec3| Some(f64::from(asked.fetch_add(1, Relaxed)));
    assert_eq!(
        audited("query: {run: mine, into: spot}", &Registry::new().query_test("planted", test)),
        ["a second run differs at 0.500 s (tick 30)"]
    );
}

/// Goes straight there, and takes two ticks to say so.
#[derive(Default)]
struct Beeline {
    ends: Option<[Vec3; 2]>,
    has_thought: bool,
    /// It allocates, and answers at once.
    leak: bool,
}

impl Navigator for Beeline {
    fn begin(&mut self, request: &Request) {
        (self.ends, self.has_thought) = (Some([request.from, request.to]), self.leak);
        if self.leak {
            black_box(Box::new(0_u8));
        }
    }

    fn step(&mut self, _: &mut Meter) -> Poll<Result<Found, Failure>> {
        match std::mem::replace(&mut self.has_thought, true) {
            true => Poll::Ready(Ok(Found::new(None))),
            false => Poll::Pending,
        }
    }

    fn route(&self) -> &[Vec3] {
        self.ends.as_ref().map_or(&[], |ends| ends)
    }

    fn is_walkable(&self, _: Vec3) -> bool {
        true
    }

    fn is_clear(&self, _: Vec3, _: Vec3) -> bool {
        true
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        Some(from.distance(to))
    }
}
