//! A `priority` whose conditions are a few flags is looked up in a table, and any other asks each
//! child in turn. The two must agree.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stakeout_ai::brain::Task;
use stakeout_ai::geometry::Walls;
use stakeout_ai::*;

/// One more than a table can span.
const FLAGS: usize = 9;

#[derive(Clone, Debug)]
struct Child {
    when: Vec<(usize, bool)>,
    only_while: Vec<(usize, bool)>,
    is_named: bool,
    ticks: u64,
    fails: bool,
}

fn child() -> impl Strategy<Value = Child> {
    let flags = || prop::collection::vec((prop_oneof![0..3_usize, 0..FLAGS], any::<bool>()), 0..3);
    (flags(), flags(), any::<bool>(), 0..5_u64, any::<bool>()).prop_map(
        |(when, only_while, is_named, ticks, fails)| Child {
            when,
            only_while,
            is_named,
            ticks,
            fails,
        },
    )
}

/// `before` is how many facts stand before the flags, and `also` is added to each condition.
fn kind(children: &[Child], before: usize, also: &str) -> ActorType {
    let text =
        |&(flag, set): &(usize, bool)| format!("{}f{flag}{also}", if set { "" } else { "not " });
    let task = |child: &Child| {
        let end = Task::check(if child.fails { "n > 0" } else { "n == 0" });
        let task = Task::sequence([Task::wait(Time::ticks(child.ticks)), end]);
        let task = if child.is_named { task.name("named") } else { task };
        let task = child.when.iter().fold(task, |task, flag| task.when(text(flag).as_str()));
        child.only_while.iter().fold(task, |task, flag| task.only_while(text(flag).as_str()))
    };
    let brain = Brain::builder(Task::priority(children.iter().map(task)));
    let brain = (0..before).fold(brain, |brain, at| brain.fact(&format!("spare{at}"), at % 2 == 0));
    let brain = (0..FLAGS).fold(brain, |brain, at| brain.fact(&format!("f{at}"), false));
    ActorType::default().with_brain(brain.fact("n", 0).build().unwrap())
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_priority_on_flags_does_as_one_on_any_other_conditions(
        children in prop::collection::vec(child(), 1..=9),
        before in prop_oneof![0..4_usize, 50..66_usize],
        changes in prop::collection::vec((prop_oneof![0..3_usize, 0..FLAGS], any::<bool>()), 60),
    ) {
        let mut sides = ["", " and n == 0"].map(|also| {
            let mut runtime = Runtime::new(Settings::default().with_rate(Rate::new(8).unwrap()));
            let bot = runtime.spawn("bot", &kind(&children, before, also), Pose::default()).unwrap();
            (runtime, bot)
        });
        for (flag, value) in changes {
            let name = Name::new(&format!("f{flag}"));
            for (runtime, bot) in &mut sides {
                runtime.set_fact(*bot, name, value).unwrap();
                runtime.tick(1, &mut Walls::default());
                prop_assert_eq!(runtime.agent(*bot).unwrap().fact(name), Some(value.into()));
            }
            prop_assert_eq!(sides[0].0.events(), sides[1].0.events());
        }
    }
}
