//! Whatever has become of a snapshot's bytes, restoring it is an error that changes nothing, or
//! gives a runtime that goes on ticking.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use arbitrary::Arbitrary;
use stakeout_ai::brain::Catalog;
use stakeout_ai::yaml::NoFiles;
use stakeout_ai::{ActorType, Settings};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::brain::{self, stage::Stage};

/// The mark and the version come before the checksum, and the body after it.
const CHECKSUM: std::ops::Range<usize> = 12..20;
const TICKS_AFTER: usize = 24;

/// Snapshots of format 1, which nothing can write any more. Their cast is [`CAST`].
const STORED: [&[u8]; 3] = [
    include_bytes!("../../ai/tests/stored/1-market-3.snapshot"),
    include_bytes!("../../ai/tests/stored/1-market-13.snapshot"),
    include_bytes!("../../ai/tests/stored/1-market-25.snapshot"),
];

static CAST: LazyLock<BTreeMap<String, ActorType>> = LazyLock::new(|| {
    let text = include_str!("../../ai/tests/stored/market.part.yaml");
    let catalog = Catalog::default().with_any_task();
    ActorType::all_from_yaml("market.part.yaml", text, &NoFiles, &catalog).unwrap()
});

/// A run, a tick in which to save it, and the harm that comes to the bytes.
#[derive(Arbitrary, Debug)]
pub struct Input {
    way: Way,
    first: Harm,
    more: [Option<Harm>; 2],
    tick: u8,
    run: brain::Input,
}

/// Which reader is tried.
#[derive(Arbitrary, Clone, Copy, Debug)]
enum Way {
    Exact,
    ByName,
    Format1(u8),
}

#[derive(Arbitrary, Debug)]
struct Harm {
    /// Which byte, counted round.
    at: u16,
    change: Change,
}

#[derive(Arbitrary, Debug)]
enum Change {
    Flip(u8),
    Set(u8),
    Small(u8),
    /// A number of that many bits, all ones, in the place of one byte.
    Widen(u8),
    Float(f32),
    Remove(u8),
    Repeat(u8),
    Truncate,
}

impl Harm {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let Some(at) = usize::from(self.at).checked_rem(bytes.len()) else { return };
        let stretch = |length: u8| at..(at + 1 + usize::from(length % 32)).min(bytes.len());
        let (range, with) = match self.change {
            Change::Flip(bit) => (stretch(0), vec![bytes[at] ^ 1 << (bit % 8)]),
            Change::Set(byte) => (stretch(0), vec![byte]),
            Change::Small(byte) => (stretch(0), vec![byte % 6]),
            Change::Widen(width) => {
                let bits = [12, 20, 28, 32, 40, 62, 64][usize::from(width % 7)];
                (stretch(0), [vec![0xff; bits / 7], vec![(1 << (bits % 7)) - 1]].concat())
            }
            Change::Float(number) => (stretch(3), number.to_le_bytes().into()),
            Change::Remove(length) => (stretch(length), Vec::new()),
            Change::Repeat(length) => (at..at, bytes[stretch(length)].into()),
            Change::Truncate => (at..bytes.len(), Vec::new()),
        };
        bytes.splice(range, with);
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let types = input.run.types();
    let mut stage =
        Stage::new(Settings::default().with_rate(Stage::rate()).with_actors(32), &types);
    input.run.actions().take(usize::from(input.tick % 32)).for_each(|action| stage.step(action));
    let own = stage.runtime.snapshot();
    let restore = |stage: &mut Stage<'_>, bytes: &[u8]| match input.way {
        Way::Exact => stage.restore(bytes),
        Way::ByName => stage.restore_by_name(bytes),
        Way::Format1(_) => stage.runtime.restore(bytes, |key| CAST.get(key)),
    };
    let sound = match input.way {
        Way::Format1(which) => STORED[usize::from(which) % STORED.len()],
        _ => &own,
    };
    let mut bytes = sound.to_vec();
    [&input.first]
        .into_iter()
        .chain(input.more.iter().flatten())
        .for_each(|harm| harm.apply(&mut bytes));
    assert_eq!(
        restore(&mut stage, &bytes).is_ok(),
        bytes == sound,
        "the checksum missed {input:#?}"
    );

    if let Some(body) = bytes.get(CHECKSUM.end..) {
        let checksum = xxh3_64_with_seed(body, u64::from(sound[8] - 1)).to_le_bytes();
        bytes[CHECKSUM].copy_from_slice(&checksum);
    }
    let before = stage.runtime.snapshot();
    match restore(&mut stage, &bytes) {
        Ok(()) => {
            input.run.actions().take(TICKS_AFTER).for_each(|action| stage.step_loosely(action))
        }
        Err(_) => assert!(stage.runtime.snapshot() == before, "a refusal changed something"),
    }
}

#[test]
fn a_harmed_snapshot_is_refused_or_runs_on() {
    crate::drive(300, 500, check);
}
