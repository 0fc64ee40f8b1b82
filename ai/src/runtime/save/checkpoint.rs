//! Rollback: the state, copied to and from storage that is used again.

use crate::brain::executor::Services;
use crate::{Error, Runtime, SnapshotFault};

/// A runtime's state, kept in memory for rollback. It shares the actors' types, so it needs none
/// from the game, and it is not for saving: that is what [`Runtime::snapshot`] is for.
///
/// Once it has been filled, neither filling it again nor rolling back allocates, but to match
/// storage that the runtime itself took or gave up between ticks, as a spawn or a despawn does.
///
/// ```
/// use stakeout_ai::geometry::Walls;
/// use stakeout_ai::save::Checkpoint;
/// use stakeout_ai::{Runtime, Settings};
///
/// let (mut runtime, mut checkpoint) = (Runtime::new(Settings::default()), Checkpoint::default());
/// runtime.tick(5, &mut Walls::default());
/// runtime.checkpoint(&mut checkpoint);
/// runtime.tick(3, &mut Walls::default());
/// runtime.roll_back(&checkpoint)?;
/// assert_eq!(runtime.now(), 4);
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Checkpoint {
    /// It has no navigator, and never ticks.
    copy: Option<Box<Runtime>>,
    navigator: Option<Vec<u8>>,
    wide_search: Vec<u8>,
}

impl Runtime {
    /// Copies the state into a checkpoint, in place of what that held.
    pub fn checkpoint(&self, into: &mut Checkpoint) {
        let blank = || Box::new(Self::new(self.settings.clone().with_recording(0)));
        into.copy.take_if(|copy| !copy.settings.is_like(&self.settings));
        let copy = into.copy.get_or_insert_with(blank);
        copy.services.navigation.copy_from(&self.services.navigation);
        copy.copy_from(self);
        into.navigator = self.navigation().navigator().map(|navigator| {
            let mut bytes = into.navigator.take().unwrap_or_default();
            bytes.clear();
            navigator.save_into(&mut bytes);
            bytes
        });
        into.wide_search.clear();
        into.wide_search.reserve(into.navigator.as_ref().map_or(0, Vec::capacity));
        self.navigation().save_wide_search(&mut into.wide_search);
    }

    /// Goes back to a checkpoint, and from there runs with the same bits. One that is empty, or is
    /// from a runtime with another rate, level or capacity, is an error, and changes nothing. It
    /// ends a recording.
    pub fn roll_back(&mut self, to: &Checkpoint) -> Result<(), Error> {
        let invalid = |must_be| Error::Invalid { what: "the checkpoint", must_be };
        let copy = to.copy.as_deref().ok_or(invalid("filled first"))?;
        if copy.rate() != self.rate() {
            return Err(SnapshotFault::OtherRate.into());
        }
        if !copy.settings.is_like(&self.settings) {
            return Err(invalid("from a runtime with the same capacities"));
        }
        self.services.navigation.roll_back(
            &copy.services.navigation,
            to.navigator.as_deref(),
            &to.wide_search,
        )?;
        self.copy_from(copy);
        self.size_log();
        self.recorder.iter_mut().for_each(|recorder| recorder.end());
        Ok(())
    }

    /// All but navigation. Every field is named, so that a new one can't be forgotten.
    fn copy_from(&mut self, other: &Self) {
        let Self {
            settings,
            services,
            actors,
            schedule,
            programs: _,
            walkers,
            cancelled,
            arguments: _,
            started,
            tally,
            recorder: _,
            report: _,
        } = other;
        let Services {
            now,
            rate: _,
            meter,
            perception,
            navigation: _,
            queries,
            squads,
            planning,
            screens: _,
            log,
            dropped,
            arguments,
        } = services;
        (self.settings.seed, self.settings.budget) = (settings.seed, settings.budget);
        (self.started, self.tally) = (*started, *tally);
        self.actors.clone_from(actors);
        self.schedule.clone_from(schedule);
        self.schedule.grow_to(actors.agents.len());
        self.walkers.clone_from(walkers);
        self.cancelled.0.clone_from(&cancelled.0);
        let own = &mut self.services;
        (own.now, own.dropped) = (*now, *dropped);
        own.meter.clone_from(meter);
        own.perception.copy_from(perception);
        own.queries.copy_from(queries);
        own.squads.clone_from(squads);
        own.planning.copy_from(planning);
        own.log.go_back_to(log.unpublished(), log.lost());
        own.arguments.grow_to(arguments.capacity());
        own.screens.reserve(actors.screens.len());
        self.file_screens();
    }
}
