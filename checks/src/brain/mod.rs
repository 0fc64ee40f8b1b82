//! Random brains, under random events, keep the rules that hold for every task.

mod ledger;
pub mod patch;
pub(crate) mod stage;
mod tree;

use stakeout_ai::Settings;
use stakeout_ai::save::Checkpoint;

use ledger::Ledger;
pub use stage::Input;
use stage::Stage;

/// Checks that:
///
/// - each start has one end, and what is inside a task ends before it;
/// - a brain that sleeps gives the events and motions of one that decides in every tick;
/// - so does one that is restored from a snapshot before every tick, and it saves the same bytes;
/// - so does one that runs ahead in every tick, and is rolled back;
/// - an interruption at any tick cancels all that is running, and tells the host;
/// - no tick allocates.
pub fn check(input: Input) {
    let types = input.types();
    let settings = Settings::default().with_rate(Stage::rate()).with_seed(input.seed.into());
    let mut sleeping = Stage::new(settings.clone(), &types);
    let mut polling = Stage::new(settings.clone().without_sleep(), &types);
    let mut restored = Stage::new(settings.clone(), &types);
    let (mut rolled, mut checkpoint) =
        (Stage::new(settings.clone(), &types), Checkpoint::default());
    let mut interrupted = Stage::new(settings, &types);
    let mut ledger = Ledger::new(&types[0]);
    for (tick, action) in input.actions().enumerate() {
        restored.become_copy_of(&restored.saved());
        assert!(restored.runtime.restore_report().exact);
        let game = rolled.game.clone();
        rolled.runtime.checkpoint(&mut checkpoint);
        input.actions().skip(tick + 1).take(2).for_each(|action| rolled.step(action));
        rolled.runtime.roll_back(&checkpoint).unwrap();
        rolled.game = game;
        for stage in [&mut sleeping, &mut polling, &mut restored, &mut rolled] {
            stage.step(action);
        }
        for (other, name) in
            [(&polling, "polling"), (&restored, "restored"), (&rolled, "rolled back")]
        {
            assert_eq!(sleeping.events(), other.events(), "{name}, tick {tick}: {input:#?}");
            assert_eq!(sleeping.motion(), other.motion(), "{name}, tick {tick}: {input:#?}");
        }
        ledger.enter(&sleeping);

        let saved = sleeping.saved();
        assert!(saved.0 == restored.saved().0, "the snapshots differ in tick {tick}: {input:#?}");
        interrupted.become_copy_of(&saved);
        interrupted.interrupt(tick % 2 == 0);
        let mut closed = ledger.clone();
        closed.enter(&interrupted);
        assert!(closed.is_empty(), "tick {tick}: {closed:?} outlives an interruption");
    }
}

#[test]
fn random_brains_keep_the_rules_of_every_task() {
    crate::drive(48, 700, check);
}
