//! Snapshots that a release stored still open, and no harm to one leads to a panic.
//!
//! The files in `tests/stored` stand for users' save games, so none is ever written again. Beside
//! each is the account that its own release gave of the run, then and for some seconds after.

mod account;
mod play;
mod rollback;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use play::{Play, Run};
use stakeout_ai::save::{Fate, Thing};

/// Each stored snapshot: its format, its run, and the ticks that had been run.
const STORED: &[(u32, Run, u32)] = &[
    (1, Run::Grid, 6),
    (1, Run::Grid, 19),
    (1, Run::Grid, 31),
    (1, Run::Corners, 19),
    (1, Run::Market, 3),
    (1, Run::Market, 13),
    (1, Run::Market, 25),
    (2, Run::Grid, 19),
    (2, Run::Market, 13),
    (2, Run::Market, 25),
];

fn stored(format: u32, run: Run, ticks: u32, ending: &str) -> Vec<u8> {
    let name = format!("{format}-{run:?}-{ticks}.{ending}").to_lowercase();
    fs::read(format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
fn assert_same(ours: &[String], theirs: &[impl AsRef<str>], case: impl std::fmt::Debug) {
    ours.iter()
        .zip(theirs)
        .for_each(|(ours, theirs)| assert_eq!(ours, theirs.as_ref(), "{case:?}"));
    assert_eq!(ours.len(), theirs.len(), "{case:?}");
}

#[test]
fn a_stored_snapshot_opens_whole_and_goes_on_as_the_run_that_it_was_taken_from() {
    for &(format, run, ticks) in STORED {
        let mut play = Play::new(run);
        play.restore(&stored(format, run, ticks, "snapshot")).unwrap();
        let mut changes = play.runtime.restore_report().changes.iter();
        assert_eq!(changes.find(|it| !matches!(it.thing, Thing::Route | Thing::Query)), None);
        let mut lines = account::present(&play.runtime);
        lines.extend(account::future(&mut play, run, ticks));
        let wanted = String::from_utf8(stored(format, run, ticks, "txt")).unwrap();
        assert_same(&lines, &wanted.lines().collect::<Vec<_>>(), (format, run, ticks));
    }
}

#[test]
fn a_run_that_is_restored_by_name_in_any_tick_is_as_it_was() {
    for run in [Run::Grid, Run::Corners, Run::Market] {
        for ticks in 0..34 {
            let (mut played, mut restored) = (Play::after(run, ticks), Play::new(run));
            let Play { runtime, types, .. } = &mut restored;
            runtime.restore_by_name(&played.runtime.snapshot(), |key| types.get(key)).unwrap();
            assert_same(
                &account::present(runtime),
                &account::present(&played.runtime),
                (run, ticks),
            );
            played.game.cancelled.clear();
            let [ours, theirs] =
                [&mut restored, &mut played].map(|it| account::future(it, run, ticks));
            assert_same(&ours, &theirs, (run, ticks));
        }
    }
}

#[test]
fn format_1_keeps_all_after_a_small_patch_and_the_top_state_after_a_large_one() {
    let restored = |from: &str, to: &str| {
        let mut play = Play::new(Run::Market);
        play.types = play::types(&play::cast_of(Run::Market).replace(from, to));
        play.restore(&stored(1, Run::Market, 25, "snapshot")).unwrap();
        let changes = &play.runtime.restore_report().changes;
        let progress = changes.iter().filter(|it| it.thing == Thing::Progress).map(|it| it.fate);
        (progress.collect::<Vec<_>>(), play)
    };
    let (fates, play) = restored("after: 0.3s", "after: 0.4s");
    let clerk = play.runtime.agent(play.id("clerk")).unwrap();
    assert_eq!((fates, clerk.is_active("stamp")), (vec![Fate::Placed], true));

    let (fates, mut play) = restored("        open: {do", "        late: {}\n        open: {do");
    play.step();
    let clerk = play.runtime.agent(play.id("clerk")).unwrap();
    assert_eq!(
        (fates, clerk.state(), clerk.time_in_state()),
        (vec![Fate::Dropped], Some("busy".into()), Some(17))
    );
    assert!(clerk.is_active("sort"));

    let (_, mut play) = restored("- {call: brood}", "- {call: brood}\n          - idle");
    play.step();
    let told = |task| play.game.cancelled.iter().filter(|(_, told)| *told == task).count();
    // Two calls were open, and it is not known of which tasks.
    assert_eq!(["shoot", "brood"].map(told), [2, 2]);
}

/// Puts each of some numbers in the place of each byte in turn. The checksum is made good, so that
/// it is the checks behind it that are tried.
fn check_refused_or_runs_on(sound: &[u8], by_name: bool, numbers: impl Fn(u8) -> Vec<Vec<u8>>) {
    const CHECKSUM: std::ops::Range<usize> = 12..20;
    let seed = u64::from(sound[8] - 1);
    let length = u64::from_le_bytes(sound[CHECKSUM.end..][..8].try_into().unwrap()) as usize;
    // Of format 2, only the part that is read is kept.
    let sound = &match (seed, by_name) {
        (0, _) => sound.to_vec(),
        (_, true) => sound[..CHECKSUM.end + 8 + length].to_vec(),
        (_, false) => {
            [&sound[..CHECKSUM.end], &[0; 8], &sound[CHECKSUM.end + 8 + length..]].concat()
        }
    };
    let places = CHECKSUM.end..sound.len();
    let mut play = Play::new(Run::Grid);
    let (mut opened, mut refused, mut panics) = (0, 0, Vec::new());
    // A changed letter of a field's name is only ever a missing field.
    let is_letter =
        |at: usize| sound.get(at).is_some_and(|byte| b"abcdefghijklmnopqrstuvwxyz_".contains(byte));
    let is_in_a_word =
        |at: &usize| by_name && is_letter(*at) && (is_letter(at - 1) || is_letter(at + 1));
    for at in places.filter(|at| !is_in_a_word(at)) {
        for number in numbers(sound[at]).into_iter().filter(|number| *number != [sound[at]]) {
            let mut bytes = [&sound[..at], &number, &sound[at + 1..]].concat();
            let checksum = xxhash_rust::xxh3::xxh3_64_with_seed(&bytes[CHECKSUM.end..], seed);
            bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
            let runs_on = || {
                let Play { runtime, types, .. } = &mut play;
                let result = runtime.restore(&bytes, |key| types.get(key));
                result.map(|()| (0..3).for_each(|_| play.step())).is_ok()
            };
            match catch_unwind(AssertUnwindSafe(runs_on)) {
                Ok(true) => opened += 1,
                Ok(false) => refused += 1,
                Err(_) => panics.push((at, number)),
            }
        }
    }
    assert_eq!(panics, []);
    assert!(opened.min(refused) > 100, "{opened} opened, {refused} refused");
}

fn extremes(byte: u8) -> Vec<Vec<u8>> {
    vec![vec![0], vec![byte.wrapping_add(1)], vec![0x7f], [[0xff; 9].as_slice(), &[1]].concat()]
}

#[test]
fn the_same_bits_of_a_fight_with_any_one_number_changed_are_refused_or_run_on() {
    check_refused_or_runs_on(&Play::after(Run::Grid, 19).runtime.snapshot(), false, extremes);
}

#[test]
fn the_same_bits_of_waiting_routes_with_any_flag_changed_are_refused_or_run_on() {
    let snapshot = Play::after(Run::Grid, 6).runtime.snapshot();
    check_refused_or_runs_on(&snapshot, false, |byte| vec![vec![byte ^ 1]]);
}

#[test]
fn either_format_of_a_fight_with_any_one_number_changed_is_refused_or_runs_on() {
    let flipped = |byte: u8| vec![vec![byte ^ 1]];
    check_refused_or_runs_on(&stored(1, Run::Grid, 19, "snapshot"), true, flipped);
    check_refused_or_runs_on(&Play::after(Run::Grid, 19).runtime.snapshot(), true, flipped);
}
