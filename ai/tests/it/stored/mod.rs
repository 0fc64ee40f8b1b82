//! Snapshots that a release stored still open, and no harm to one leads to a panic.
//!
//! The files in `tests/stored` stand for users' save games, so none is ever written again. Beside
//! each is the account that its own release gave of the run, then and for some seconds after.

mod account;
mod play;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use play::{Play, Run};

/// Each stored snapshot: its format, its run, and the ticks that had been run.
const STORED: &[(u32, Run, u32)] = &[
    (1, Run::Grid, 6),
    (1, Run::Grid, 19),
    (1, Run::Grid, 31),
    (1, Run::Corners, 19),
    (1, Run::Market, 3),
    (1, Run::Market, 13),
    (1, Run::Market, 25),
];

fn stored(format: u32, run: Run, ticks: u32, ending: &str) -> Vec<u8> {
    let name = format!("{format}-{run:?}-{ticks}.{ending}").to_lowercase();
    fs::read(format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_stored_snapshot_opens_whole_and_goes_on_as_the_run_that_it_was_taken_from() {
    for &(format, run, ticks) in STORED {
        let mut play = Play::new(run);
        play.restore(&stored(format, run, ticks, "snapshot")).unwrap();
        let mut lines = account::present(&play.runtime);
        lines.extend(account::future(&mut play, run, ticks));
        let wanted = String::from_utf8(stored(format, run, ticks, "txt")).unwrap();
        for (line, wanted) in lines.iter().zip(wanted.lines()) {
            assert_eq!(line, wanted, "{format}-{run:?}-{ticks}");
        }
        assert_eq!(lines.len(), wanted.lines().count());
    }
}

/// Puts each of some numbers in the place of each byte in turn. The checksum is made good, so that
/// it is the checks behind it that are tried.
fn check_refused_or_runs_on(sound: &[u8], numbers: impl Fn(u8) -> Vec<Vec<u8>>) {
    const CHECKSUM: std::ops::Range<usize> = 12..20;
    let mut play = Play::new(Run::Grid);
    let (mut opened, mut refused, mut panics) = (0, 0, Vec::new());
    for at in CHECKSUM.end..sound.len() {
        for number in numbers(sound[at]).into_iter().filter(|number| *number != [sound[at]]) {
            let mut bytes = [&sound[..at], &number, &sound[at + 1..]].concat();
            let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[CHECKSUM.end..]);
            bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
            let runs_on = || play.restore(&bytes).map(|()| (0..3).for_each(|_| play.step()));
            match catch_unwind(AssertUnwindSafe(runs_on)) {
                Ok(Ok(())) => opened += 1,
                Ok(Err(_)) => refused += 1,
                Err(_) => panics.push((at, number)),
            }
        }
    }
    assert_eq!(panics, []);
    assert!(opened.min(refused) > sound.len() / 10, "{opened} opened, {refused} refused");
}

#[test]
fn a_snapshot_of_a_fight_with_any_one_number_changed_is_refused_or_runs_on() {
    let largest = [[0xff; 9].as_slice(), &[1]].concat();
    let numbers = |byte: u8| vec![vec![0], vec![byte.wrapping_add(1)], vec![0x7f], largest.clone()];
    check_refused_or_runs_on(&Play::after(Run::Grid, 19).runtime.snapshot(), numbers);
}

#[test]
fn a_snapshot_of_waiting_routes_with_any_flag_changed_is_refused_or_runs_on() {
    check_refused_or_runs_on(&Play::after(Run::Grid, 6).runtime.snapshot(), |byte| {
        vec![vec![byte ^ 1]]
    });
}
