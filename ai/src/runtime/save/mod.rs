//! Save games that survive a patch, and checkpoints for rollback.
//!
//! [`Runtime::snapshot`] and [`Runtime::restore`] are for saves, and a [`Report`] says what a restore
//! could not carry over. [`Runtime::checkpoint`] and [`Runtime::roll_back`] are for rollback.

// The manual's page on saves gives the layout of a snapshot.

mod checkpoint;
mod events;
mod exact;
mod format1;
mod named;

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::checkpoint::Checkpoint;
use super::{ActorType, Runtime};
use crate::saved::INTERNALS;
pub use crate::saved::{Change, Fate, Report, Thing};
use crate::{Error, SnapshotFault};

const MARK: &[u8; 8] = b"STAKEOUT";
const VERSION: u32 = 2;
const DAMAGED: Error = Error::Snapshot(SnapshotFault::Damaged);

/// The type of the actor in a slot, with its key.
type TypeOf<'a, 't> = &'a mut dyn FnMut(usize, &str) -> Option<&'t ActorType>;

impl Runtime {
    /// All that has changed since the runtime was built, searches under way included. Brains,
    /// senses and the level are left out, and so are the [`events`](Self::events) of the last tick.
    pub fn snapshot(&self) -> Vec<u8> {
        let named = cbor4ii::serde::to_vec(Vec::new(), &self.describe()).expect("it is plain data");
        let length = (named.len() as u64).to_le_bytes();
        let body = [&length, &named[..], INTERNALS.as_bytes(), &self.exact()].concat();
        let checksum = checksum(VERSION, &body).to_le_bytes();
        [MARK.as_slice(), &VERSION.to_le_bytes(), &checksum, &body].concat()
    }

    /// Goes back to a [`snapshot`](Self::snapshot). With the same release, types and level, it runs
    /// on with the same bits. Otherwise things are matched by name, and
    /// [`restore_report`](Self::restore_report) lists what was dropped or restarted. A snapshot that
    /// is damaged, is in a later format or has too many actors is an error, and changes nothing.
    ///
    /// `type_of` is asked once, in the order of their slots, for the type of the actor with each key.
    /// One that gets none is dropped. Handles from before the snapshot hold again, and
    /// [`actors`](Self::actors) lists them.
    ///
    /// A checksum finds accidents, not forgeries, so don't restore bytes from somebody you don't
    /// trust.
    ///
    /// ```
    /// use stakeout_ai::{ActorType, Pose, Runtime, Settings};
    ///
    /// let (mut runtime, kind) = (Runtime::new(Settings::default()), ActorType::default());
    /// let guard = runtime.spawn("guard", &kind, Pose::default())?;
    /// let saved = runtime.snapshot();
    ///
    /// runtime.despawn(guard)?;
    /// runtime.restore(&saved, |_key| Some(&kind))?;
    /// assert_eq!(runtime.agent(guard)?.key(), "guard");
    /// # Ok::<(), stakeout_ai::Error>(())
    /// ```
    pub fn restore<'t>(
        &mut self,
        snapshot: &[u8],
        mut type_of: impl FnMut(&str) -> Option<&'t ActorType>,
    ) -> Result<(), Error> {
        self.open(snapshot, &mut type_of, true)
    }

    /// Restores a snapshot as a later release would.
    #[doc(hidden)]
    pub fn restore_by_name<'t>(
        &mut self,
        snapshot: &[u8],
        mut type_of: impl FnMut(&str) -> Option<&'t ActorType>,
    ) -> Result<(), Error> {
        self.open(snapshot, &mut type_of, false)
    }

    /// How the latest [`restore`](Self::restore) or [`set_type`](Self::set_type) went.
    pub fn restore_report(&self) -> &Report {
        &self.report
    }

    fn open<'t>(
        &mut self,
        snapshot: &[u8],
        ask: &mut dyn FnMut(&str) -> Option<&'t ActorType>,
        may_be_exact: bool,
    ) -> Result<(), Error> {
        let (version, body) = unwrap(snapshot)?;
        let mut asked = BTreeMap::new();
        let type_of = &mut |slot, key: &str| *asked.entry(slot).or_insert_with(|| ask(key));
        let mut report = Report::default();
        if version == 1 {
            let level = self.navigation().navigator().and_then(|it| it.level());
            let world = format1::read(body, type_of, level, &mut report)?;
            self.revive(&world, type_of, &mut report)?;
        } else {
            let (length, rest) = body.split_first_chunk().ok_or(DAMAGED)?;
            let length = u64::from_le_bytes(*length).try_into().map_err(|_| DAMAGED)?;
            let (named, rest) = rest.split_at_checked(length).ok_or(DAMAGED)?;
            let exact = rest.strip_prefix(INTERNALS.as_bytes()).filter(|_| may_be_exact);
            report.exact = exact.is_some_and(|exact| self.restore_exact(exact, type_of).is_ok());
            if !report.exact {
                let world = cbor4ii::serde::from_slice(named).map_err(|_| DAMAGED)?;
                self.revive(&world, type_of, &mut report)?;
            }
        }
        self.report = report;
        self.recorder.iter_mut().for_each(|recorder| recorder.end());
        Ok(())
    }
}

/// Seeded, so that harm to the version can't pass one format off as another.
fn checksum(version: u32, body: &[u8]) -> u64 {
    xxh3_64_with_seed(body, u64::from(version) - 1)
}

/// The version and the body.
fn unwrap(snapshot: &[u8]) -> Result<(u32, &[u8]), Error> {
    let rest = snapshot.strip_prefix(MARK).ok_or(DAMAGED)?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let (sum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    match u32::from_le_bytes(*version) {
        version if version > VERSION => Err(SnapshotFault::LaterRelease.into()),
        version @ 1.. if u64::from_le_bytes(*sum) == checksum(version, body) => Ok((version, body)),
        _ => Err(DAMAGED),
    }
}
