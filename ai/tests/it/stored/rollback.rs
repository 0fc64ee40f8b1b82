//! Checkpoints, on the runs that hold a little of everything.

use stakeout_ai::save::Checkpoint;
use stakeout_ai::{Error, Runtime, Settings, SnapshotFault};

use super::play::{Play, Run};

#[test]
fn a_run_that_is_rolled_back_in_every_tick_gives_the_same_bits() {
    for run in [Run::Grid, Run::Corners, Run::Market] {
        let (mut plain, mut rolled, mut checkpoint) =
            (Play::new(run), Play::new(run), Checkpoint::default());
        for tick in 0..40 {
            rolled.runtime.checkpoint(&mut checkpoint);
            (tick..tick + 3).for_each(|ahead| rolled.play(ahead));
            rolled.runtime.roll_back(&checkpoint).unwrap();
            plain.play(tick);
            rolled.play(tick);
            assert_eq!(plain.runtime.events(), rolled.runtime.events());
            assert!(plain.runtime.snapshot() == rolled.runtime.snapshot(), "{run:?}, tick {tick}");
        }
    }
}

#[test]
fn once_a_checkpoint_is_filled_neither_way_allocates() {
    // From these ticks on, the game adds nothing between ticks.
    for (run, from) in [(Run::Grid, 6), (Run::Corners, 6), (Run::Market, 2)] {
        let (mut play, mut checkpoint) = (Play::after(run, from), Checkpoint::default());
        play.runtime.checkpoint(&mut checkpoint);
        for tick in from..60 {
            let there = allocation_counter::measure(|| play.runtime.checkpoint(&mut checkpoint));
            (0..3).for_each(|_| play.step());
            let back = allocation_counter::measure(|| play.runtime.roll_back(&checkpoint).unwrap());
            assert_eq!((there.count_total, back.count_total), (0, 0), "{run:?}, tick {tick}");
            play.step();
        }
    }
}

#[test]
fn a_checkpoint_that_is_empty_or_of_another_level_changes_nothing() {
    let (mut play, mut checkpoint) = (Play::after(Run::Grid, 5), Checkpoint::default());
    let before = play.runtime.snapshot();
    assert!(matches!(play.runtime.roll_back(&checkpoint), Err(Error::Invalid { .. })));
    Play::new(Run::Market).runtime.checkpoint(&mut checkpoint);
    assert_eq!(play.runtime.roll_back(&checkpoint), Err(SnapshotFault::OtherLevel.into()));
    Runtime::new(Settings::default()).checkpoint(&mut checkpoint);
    assert_eq!(play.runtime.roll_back(&checkpoint), Err(SnapshotFault::OtherRate.into()));
    assert!(play.runtime.snapshot() == before);
}
