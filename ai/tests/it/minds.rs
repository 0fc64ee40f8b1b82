//! What an agent keeps of its brain, and the room that is made for it.

use stakeout_ai::brain::{Catalog, Task};
use stakeout_ai::geometry::Walls;
use stakeout_ai::query::{Generator, Parts, Query, Question};
use stakeout_ai::scoring::Factor;
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::*;
use xxhash_rust::xxh3::xxh3_64;

fn kind(brain: &str) -> ActorType {
    let brain = Brain::from_yaml("a.brain.yaml", brain, &NoFiles, &Catalog::default()).unwrap();
    ActorType::default().with_brain(brain)
}

fn run(kind: &ActorType, ticks: u32) -> (Runtime, ActorId) {
    let mut runtime = Runtime::new(Settings::default().with_actors(4));
    let bot = runtime.spawn("bot", kind, Pose::default()).unwrap();
    (0..ticks).for_each(|_| runtime.tick(1, &mut Walls::default()));
    (runtime, bot)
}

#[test]
fn the_history_keeps_the_latest_transitions() {
    let (runtime, bot) = run(&kind("states: {a: {do: {wait: 1 ticks}, done: a}}"), 100);
    let history = runtime.agent(bot).unwrap().history();
    assert!(history.iter().map(|(tick, _)| *tick).eq(84..100));
}

#[test]
fn there_is_room_for_every_event_of_a_large_brain() {
    let steps = ["wait: 0"; 500].join(", ");
    let (runtime, _) = run(&kind(&format!("do: {{sequence: [{steps}]}}")), 1);
    assert_eq!((runtime.events().len(), runtime.totals().lost_events), (2 * 501, 0));
}

#[test]
fn a_snapshot_that_points_past_a_tasks_children_is_refused() {
    /// The mark, the version and the checksum come before the body.
    const BODY: usize = 20;
    let brain = "
do:
  all:
    - sequence: [idle]
    - random: [idle]
    - utility: [{score: 1, idle: {}}]
    - states: {only: {}}";
    let kind = kind(brain);
    let (mut runtime, bot) = run(&kind, 1);
    let sound = runtime.snapshot();
    let mut refusals = 0;
    // Each list has one item, so any place in one is 0 and must not be 1.
    for place in (BODY..sound.len()).filter(|&place| sound[place] == 0) {
        let mut bytes = sound.clone();
        bytes[place] = 1;
        let checksum = xxh3_64(&bytes[BODY..]).to_le_bytes();
        bytes[BODY - 8..BODY].copy_from_slice(&checksum);
        if runtime.restore(&bytes, |_| Some(&kind)).is_err() {
            refusals += 1;
        } else if let Ok(agent) = runtime.agent(bot) {
            assert!(agent.active_parts().len() <= agent.brain().unwrap().parts().len());
            runtime.tick(1, &mut Walls::default());
        }
    }
    assert!(refusals >= 4, "each of the four tasks has such a place");
}

#[test]
fn brains_that_are_written_alike_each_run_their_own_code() {
    let (west, east) = (Vec3::xz(-5.0, 0.0), Vec3::xz(5.0, 0.0));
    let mut runtime = Runtime::new(Settings::default());
    let bots = [1.0, -1.0].map(|sign| {
        let side = move |_: &Question<'_>, point: Vec3| Some(sign * f64::from(point.x));
        let test = Parts::default().with_test("side", side).test("side", &[]).unwrap();
        let query = Query::new([Generator::points([west, east])], [test.score(Factor::default())]);
        let brain = Brain::builder(Task::query("best", "spot", None)).fact("spot", Value::None);
        let brain = brain.query("best", query.unwrap()).build().unwrap();
        runtime.spawn("bot", &ActorType::default().with_brain(brain), Pose::default()).unwrap()
    });
    runtime.tick(1, &mut Walls::default());
    let spots = bots.map(|bot| runtime.agent(bot).unwrap().fact("spot"));
    assert_eq!(spots, [Some(east.into()), Some(west.into())]);
}
