//! From play to a test: what a host gave the runtime, written out as a scenario.
//!
//! Turn it on with [`Settings::with_recording`](crate::Settings::with_recording), and at any time between two ticks
//! ask for [`Runtime::recording`]. The scenario gives the same inputs in the same ticks, and expects
//! the decisions that were made.
//!
//! ```
//! use stakeout_ai::record::Stage;
//! use stakeout_ai::{ActorType, Pose, Runtime, Settings, Vec3, geometry::Walls, yaml::NoFiles};
//!
//! let cast = "types: {guard: {sight: {range: 12}}}";
//! let types = ActorType::all_from_yaml("cast.part.yaml", cast, &NoFiles, &Default::default())?;
//! let mut runtime = Runtime::new(Settings::default().with_recording(100_000));
//! runtime.spawn("guard", &types["guard"], Pose::default())?;
//! runtime.spawn("thief", &ActorType::default(), Pose::new([5.0, 0.0], Vec3::WEST)?)?;
//! runtime.tick(1, &mut Walls::default());
//!
//! let recording = runtime.recording(&Stage::default().types("cast.part.yaml", &types))?;
//! assert!(recording.gaps.is_empty());
//! assert!(recording.scenario.contains(r#"{that: "guard.noticed(thief, sight)", at: 0 ticks}"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cast;
mod entry;
mod recorder;
mod script;
mod stage;
mod text;
mod world;
mod write;

pub(super) use entry::{RecordedStep, Setting, WorldSetting};
pub(super) use recorder::Recorder;
pub use stage::Stage;

use super::Runtime;
use crate::Error;

/// A stretch of play, as a scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recording {
    /// The text of the file.
    pub scenario: String,
    /// Each known reason why the file may decide otherwise than the game did. They are also in a
    /// comment at its top.
    pub gaps: Vec<String>,
}

impl Runtime {
    /// Writes out what has been [recorded](crate::Settings::with_recording), up to the last tick.
    ///
    /// Once the buffer has wrapped, the scenario starts part-way through play. Actors, facts and
    /// doors are as they then stood, but brains start afresh and remember nothing, so the first of
    /// the [`gaps`](Recording::gaps) says that it may decide otherwise. A
    /// [`restore`](Self::restore) ends the recording.
    ///
    /// It is an error if nothing was recorded, or if the stage lacks the type or the brain that an
    /// actor had.
    pub fn recording(&self, stage: &Stage<'_>) -> Result<Recording, Error> {
        let off = Error::Invalid {
            what: "a runtime that writes a recording",
            must_be: "set to `record`",
        };
        write::scenario(
            self.recorder.as_deref().ok_or(off)?,
            (&self.settings, &self.services.squads),
            stage,
        )
    }

    /// Notes an input that has been accepted, if this runtime is recording.
    #[inline]
    pub(super) fn note(&mut self, entry: impl FnOnce() -> RecordedStep) {
        if let Some(recorder) = &mut self.recorder {
            recorder.input(entry());
        }
    }
}
