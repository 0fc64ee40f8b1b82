//! An actor's settings: how it senses, and how it is sensed.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Gain, Hearing, Presence, Sense, Sight};
use crate::{Error, Name, Time};

/// How one team regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Attitude {
    /// It may be chosen as a target. Actors of different teams, or of none, start so.
    Hostile,
    /// It is sensed, but never targeted.
    Neutral,
    /// It is sensed only on request. Teammates start so.
    Friendly,
}

/// What becomes of a newly sensed actor when every track is in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhenFull {
    /// It takes the place of the stalest track that is not active, or else of one that would make a
    /// worse target. Only a hostile actor takes the place of a hostile one.
    #[default]
    Evict,
    /// It is not tracked.
    Reject,
}

/// How an actor senses, and how it is sensed. The default senses nothing.
///
/// ```
/// use stakeout_ai::perception::{Profile, Sensor, Sight};
///
/// let eye = Sensor::sight(20.0, Sight::new(90.0)?).with(|it| it.groups = vec!["vermin".into()]);
/// let cat = Profile::default().with_team("house").with_sensor(eye);
/// let mouse = Profile::default().with_group("vermin");
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// Its side (none, which is hostile to all).
    pub team: Option<Name>,
    /// Labels that sensors filter by.
    pub groups: Vec<Name>,
    /// Its rank as a target (0).
    pub priority: f32,
    /// Metres above its position at which it looks and is seen (1.5).
    pub eye: f32,
    /// More heights at which it can be seen. Each costs a ray when those before it are blocked.
    pub seen_at: Vec<f32>,
    /// Its sensors, at most [`MAX_SENSORS`](Self::MAX_SENSORS). Those of one name merge.
    pub sensors: Vec<Sensor>,
    /// How many actors it can remember (16), from 1 to [`MAX_SLOTS`](Self::MAX_SLOTS).
    pub slots: usize,
    /// What happens when it senses one more.
    pub when_full: WhenFull,
    /// Metres within which teammates are told what it senses (nobody is).
    pub share: Option<f32>,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            team: None,
            groups: Vec::new(),
            priority: 0.0,
            eye: 1.5,
            seen_at: Vec::new(),
            sensors: Vec::new(),
            slots: 16,
            when_full: WhenFull::Evict,
            share: None,
        }
    }
}

impl Profile {
    /// The most sensors that an actor may have.
    pub const MAX_SENSORS: usize = 31;
    /// The most tracks that an actor may have.
    pub const MAX_SLOTS: usize = 256;

    /// Adds to [`sensors`](Self::sensors).
    #[must_use]
    pub fn with_sensor(mut self, sensor: Sensor) -> Self {
        self.sensors.push(sensor);
        self
    }

    /// Sets [`team`](Self::team).
    #[must_use]
    pub fn with_team(self, team: impl Into<Name>) -> Self {
        Self { team: Some(team.into()), ..self }
    }

    /// Adds to [`groups`](Self::groups).
    #[must_use]
    pub fn with_group(mut self, group: impl Into<Name>) -> Self {
        self.groups.push(group.into());
        self
    }

    /// Finds the first setting that is out of range. Adding an actor does this too.
    pub fn validate(&self) -> Result<(), Error> {
        finite("the priority", self.priority)?;
        finite("the eye's height", self.eye)?;
        self.seen_at.iter().try_for_each(|&height| finite("a height in `seen_at`", height))?;
        self.share.map_or(Ok(()), |range| length("the range of sharing", range))?;
        if !(1..=Self::MAX_SLOTS).contains(&self.slots) {
            return Err(Error::Invalid { what: "the number of tracks", must_be: "from 1 to 256" });
        }
        if self.sensors.len() > Self::MAX_SENSORS {
            return Err(Error::Full { what: "sensors", capacity: Self::MAX_SENSORS });
        }
        for sensor in &self.sensors {
            sensor.validate()?;
            let clashes =
                |other: &Sensor| other.name == sensor.name && other.sustained != sensor.sustained;
            if self.sensors.iter().any(clashes) {
                let must_be = "all sustained or all momentary";
                return Err(Error::Invalid { what: "sensors of one name", must_be });
            }
        }
        Ok(())
    }
}

/// One eye, ear or nose: a [`Sense`], with the settings that every sense has.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensor {
    /// What tracks and events call its sense. Those named [`SIGHT`](Self::SIGHT) are what sees.
    pub name: Name,
    sense: SharedSense,
    /// Metres, inclusive. The candidates tested grow with its square. With none, it senses only
    /// the stimuli that it is handed.
    pub range: Option<f32>,
    /// Metres, at least `range`. What it already senses is kept out to here, so that nothing
    /// flickers at the edge.
    pub lose_range: Option<f32>,
    /// It senses only actors in one of these groups; or any, if this is empty.
    pub groups: Vec<Name>,
    /// It senses only actors that it regards so (hostile or neutral).
    pub attitudes: Vec<Attitude>,
    /// How long it holds a track after last sensing the actor (8 s).
    pub memory: Time,
    /// The time between looks (0: every tick). Agents are staggered across it.
    pub every: Time,
    /// How long after a look its result is known (0). The looks that wait take up memory.
    pub delay: Time,
    /// How long a look keeps a sustained sense active (`every` and 0.25 s more).
    pub fresh: Option<Time>,
    /// How long an actor must be in view before it is sensed (0).
    pub notice: Time,
    /// What scales how fast it gets through `notice`. Only a [`Runtime`](crate::Runtime) applies it.
    pub gain: Option<Gain>,
    /// Whether it stays active from look to look and reports losses, as sight does.
    pub sustained: bool,
    /// Whether distances and angles ignore height.
    pub planar: bool,
    /// Whether it ignores walls, and so spends no rays.
    pub through_walls: bool,
    /// The tags of walls that don't block it.
    pub ignore: Vec<Name>,
    /// Metres ahead and to the right of the actor at which it sits.
    pub offset: [f32; 2],
    /// Degrees to the right of the actor's facing in which it points.
    pub turn: f32,
    /// Degrees above the actor's facing in which it points. Below zero it looks down.
    pub pitch: f32,
}

/// A sense of any type, which can still be compared.
#[derive(Clone)]
struct SharedSense {
    rule: Arc<dyn Sense>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl SharedSense {
    fn new<S: Sense + PartialEq>(rule: S) -> Self {
        Self { rule: Arc::new(rule), equals: |a, b| a.downcast_ref::<S>() == b.downcast_ref() }
    }
}

impl PartialEq for SharedSense {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rule, &other.rule) || (self.equals)(&*self.rule, &*other.rule)
    }
}

impl fmt::Debug for SharedSense {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rule.fmt(f)
    }
}

impl Sensor {
    /// The name of the sense that sees.
    pub const SIGHT: &str = "sight";
    /// The name of the sense that hears.
    pub const HEARING: &str = "hearing";
    /// The name of the sense by which an agent knows what a teammate told it. No sensor has it.
    pub const SHARED: &str = "shared";

    /// A momentary sensor that ignores walls and has no range yet. Senses that are equal must
    /// answer alike, since one may stand in for the other.
    pub fn new(name: impl Into<Name>, sense: impl Sense + PartialEq) -> Self {
        Self {
            name: name.into(),
            sense: SharedSense::new(sense),
            range: None,
            lose_range: None,
            groups: Vec::new(),
            attitudes: vec![Attitude::Hostile, Attitude::Neutral],
            memory: Time::secs(8),
            every: Time::ZERO,
            delay: Time::ZERO,
            fresh: None,
            notice: Time::ZERO,
            gain: None,
            sustained: false,
            planar: false,
            through_walls: true,
            ignore: Vec::new(),
            offset: [0.0; 2],
            turn: 0.0,
            pitch: 0.0,
        }
    }

    /// A sensor that senses whatever is in its range, or only stimuli while it has none.
    pub fn plain(name: impl Into<Name>) -> Self {
        Self::new(name, Presence)
    }

    /// An eye: sustained, and blocked by walls.
    pub fn sight(range: f32, sight: Sight) -> Self {
        Self { sustained: true, through_walls: false, ..Self::new(Self::SIGHT, sight) }
            .with_range(range)
    }

    /// An ear.
    pub fn hearing(range: f32, hearing: Hearing) -> Self {
        Self { through_walls: false, ..Self::new(Self::HEARING, hearing) }.with_range(range)
    }

    /// Sets [`range`](Self::range).
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Changes any settings, within an expression.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// The rule that it senses by.
    #[inline]
    pub fn sense(&self) -> &dyn Sense {
        &*self.sense.rule
    }

    /// That rule, if it is an `S`.
    pub fn sense_as<S: Sense>(&self) -> Option<&S> {
        (self.sense() as &dyn Any).downcast_ref()
    }

    /// Finds the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let invalid = |what, must_be| Err(Error::Invalid { what, must_be });
        self.range.map_or(Ok(()), |range| length("a sensor's range", range))?;
        self.lose_range.map_or(Ok(()), |range| length("`lose_range`", range))?;
        self.offset.iter().try_for_each(|&part| finite("a sensor's offset", part))?;
        finite("a sensor's turn", self.turn)?;
        finite("a sensor's pitch", self.pitch)?;
        if self.lose_range.is_some() && self.lose_range < self.range {
            return invalid("`lose_range`", "at least `range`");
        }
        if self.gain.is_some() && self.notice == Time::ZERO {
            return invalid("`notice`", "above zero where there is a `gain` to scale it");
        }
        if self.name == Self::SHARED {
            return invalid("a sensor's name", "other than `shared`");
        }
        if self.sense().senses_noises() && self.delay + self.notice != Time::ZERO {
            return invalid("`delay` and `notice`", "zero for a sense of noises");
        }
        Ok(())
    }
}

pub(super) fn finite(what: &'static str, value: f32) -> Result<(), Error> {
    if value.is_finite() { Ok(()) } else { Err(Error::NotFinite { what }) }
}

pub(super) fn length(what: &'static str, value: f32) -> Result<(), Error> {
    finite(what, value)?;
    if value >= 0.0 { Ok(()) } else { Err(Error::Invalid { what, must_be: "zero or more" }) }
}
