//! What a refused call returns.

use std::fmt;

use super::{ActorId, Name};

/// Why a call was refused. A refused call has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number was NaN or infinite.
    NotFinite {
        /// The value that was wrong.
        what: &'static str,
    },
    /// A value was outside what it may be.
    Invalid {
        /// The value that was wrong.
        what: &'static str,
        /// What it must be, to follow "must be".
        must_be: &'static str,
    },
    /// The actor has despawned, or never was.
    StaleHandle(ActorId),
    /// The actor's slot is in use.
    Repeated(ActorId),
    /// A capacity would have been passed.
    Full {
        /// What there were too many of.
        what: &'static str,
        /// How many there may be.
        capacity: usize,
    },
    /// Nothing of that kind has the name.
    Unknown {
        /// The kind of thing that was looked for.
        what: &'static str,
        /// The name that it should have had.
        name: Name,
    },
    /// A snapshot can't be restored.
    Snapshot(SnapshotFault),
}

/// Why a snapshot can't be restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotFault {
    /// The bytes are no snapshot, or not the whole of one.
    Damaged,
    /// A later release wrote it, in a format that this one does not know.
    LaterRelease,
    /// It was taken at another rate.
    OtherRate,
    /// It was taken on another level, or with another navigator.
    OtherLevel,
    /// One of its actors had another brain or other senses, or was given no type.
    OtherType,
    /// It has more actors than the runtime has room for.
    TooManyActors,
}

impl From<SnapshotFault> for Error {
    fn from(fault: SnapshotFault) -> Self {
        Self::Snapshot(fault)
    }
}

impl fmt::Display for SnapshotFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Damaged => "it is damaged, or is no snapshot",
            Self::LaterRelease => "its format is from a later release",
            Self::OtherRate => "it was taken at another rate",
            Self::OtherLevel => "it was taken on another level, or with another navigator",
            Self::OtherType => {
                "one of its actors had another brain or other senses, or has no type"
            }
            Self::TooManyActors => "it has more actors than there is room for",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite { what } => write!(f, "{what} is not finite"),
            Self::Invalid { what, must_be } => write!(f, "{what} must be {must_be}"),
            Self::StaleHandle(id) => write!(f, "the actor in slot {} is gone", id.slot()),
            Self::Repeated(id) => write!(f, "slot {} already holds an actor", id.slot()),
            Self::Full { what, capacity } => write!(f, "there is room for only {capacity} {what}"),
            Self::Unknown { what, name } => write!(f, "there is no {what} called `{name}`"),
            Self::Snapshot(fault) => write!(f, "the snapshot can't be restored: {fault}"),
        }
    }
}

impl std::error::Error for Error {}
