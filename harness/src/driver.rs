//! The tick loop: the script tells a source what is due, and reads the frame that comes of it.

use std::borrow::Cow;
use std::sync::Arc;

use stakeout_ai::yaml::Place;
use stakeout_ai::{Error, Runtime, Tick};

use crate::Registry;
use crate::frame::Frame;
use crate::run::Meter;
use crate::scenario::Scenario;
use crate::script::{Bookmark, Schedule};
use crate::simulation::{Saved, Simulation};

/// Whatever is being run. It is the frame of the tick that it ran last.
pub(crate) trait Source: Frame {
    /// Runs a tick, with those entries of the script.
    fn step(&mut self, now: Tick, due: &[usize]) -> Result<(), Fault>;
    /// A hash of every pose and every event so far.
    fn digest(&self) -> u64;

    /// Passes over ticks before that one in which nothing would happen, and gives how many.
    fn pass_lull(&mut self, _until: &dyn Fn() -> Tick) -> Tick {
        0
    }

    /// For the audit to save and restore, and for `explore` to use again.
    fn runtime_mut(&mut self) -> Option<&mut Runtime> {
        None
    }

    /// Its state, if another can go on from that.
    fn save(&self) -> Option<Saved> {
        None
    }
}

/// Starts a source, as often as a scenario is run: to judge it, to explain it and to film it.
pub(crate) trait Launcher {
    fn launch<'s>(&self, scenario: &'s Scenario) -> Result<Box<dyn Source + 's>, Fault>;

    /// The scenario as one that gives the same frames each time that it is launched.
    fn settle<'s>(&self, scenario: &'s Scenario) -> Cow<'s, Scenario> {
        Cow::Borrowed(scenario)
    }

    /// What counts the ticks of its runs, if anything does.
    fn meter(&self) -> Option<Arc<Meter>> {
        None
    }
}

/// Why a run can't go on.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) place: Option<Place>,
    pub(crate) cause: String,
    /// One line each.
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
}

impl Fault {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into(), notes: Vec::new(), help: None }
    }

    pub(crate) fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

/// A run between two ticks.
pub(crate) struct Pause {
    source: Saved,
    schedule: Bookmark,
    /// The one that was run last.
    pub(crate) tick: Tick,
}

/// One run of a scenario.
pub(crate) struct Driver<'s> {
    pub(crate) source: Box<dyn Source + 's>,
    schedule: Schedule<'s>,
    /// Those still to be run.
    ticks: std::ops::Range<Tick>,
    meter: Option<Arc<Meter>>,
}

impl<'s> Driver<'s> {
    pub(crate) fn new(scenario: &'s Scenario, launcher: &dyn Launcher) -> Result<Self, Fault> {
        let meter = launcher.meter().inspect(|meter| meter.expect(scenario, 1));
        Ok(Self { meter, ..Self::of(scenario, launcher.launch(scenario)?) })
    }

    pub(crate) fn of(scenario: &'s Scenario, source: Box<dyn Source + 's>) -> Self {
        Self {
            source,
            schedule: Schedule::new(scenario),
            ticks: 0..scenario.duration.saturating_add(1),
            meter: None,
        }
    }

    pub(crate) fn pause(&self) -> Option<Pause> {
        let tick = self.ticks.start.checked_sub(1)?;
        Some(Pause { source: self.source.save()?, schedule: self.schedule.bookmark(tick), tick })
    }

    /// One that goes on from where another was. The two scenarios may differ only in the last
    /// entries of their scripts, which must start later. `spare` is from a run that is as alike.
    pub(crate) fn resumed(
        scenario: &'s Scenario,
        registry: &Registry,
        from: &Pause,
        spare: Option<Runtime>,
    ) -> Result<Self, Fault> {
        let source = Simulation::resumed(scenario, registry, &from.source, spare)?;
        let mut driver = Self::of(scenario, Box::new(source));
        driver.schedule.resume(&from.schedule, from.tick);
        driver.ticks.start = from.tick + 1;
        Ok(driver)
    }

    /// Lets it go on to that tick. No entry of the script starts past `duration`.
    pub(crate) fn prolong(&mut self, last: Tick) {
        self.ticks.end = last + 1;
    }

    /// Runs the next tick, if there is one. The first call runs tick 0.
    pub(crate) fn step(&mut self) -> Result<Option<&dyn Frame>, Fault> {
        let Some(now) = self.ticks.next() else { return Ok(None) };
        self.source.step(now, self.schedule.take_due(now))?;
        self.schedule.observe(&*self.source);
        self.meter.iter().for_each(|meter| meter.advance(1));
        Ok(Some(self.frame()))
    }

    /// Passes over the next ticks if they would show nothing new: no event, action or motion. The
    /// tick that `until` gives is run, and so is the one before it.
    #[inline]
    pub(crate) fn pass_lull(&mut self, until: impl Fn() -> Tick) {
        let last = self.ticks.end.saturating_sub(1);
        let ticks = self.source.pass_lull(&|| until().min(self.schedule.next()).min(last));
        if ticks > 0 {
            self.ticks.start += ticks;
            self.meter.iter().for_each(|meter| meter.advance(ticks));
        }
    }

    pub(crate) fn next_tick(&self) -> Tick {
        self.ticks.start
    }

    pub(crate) fn frame(&self) -> &dyn Frame {
        &*self.source
    }
}
