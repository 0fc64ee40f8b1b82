//! What an actor is like.

use xxhash_rust::xxh3::xxh3_64;

use crate::brain::Squad;
use crate::navigation::{Avoid, Body, Separation};
use crate::perception::{Profile, Sensor};
use crate::{Brain, Error, Name, Value, Vec3};

/// All the settings of an actor but where it stands. Any number of actors can spawn from one.
///
/// ```
/// use stakeout_ai::ActorType;
/// use stakeout_ai::perception::{Sensor, Sight};
///
/// let scout = ActorType::default().with_sensor(Sensor::sight(30.0, Sight::new(90.0)?)).with(|it| {
///     it.speed = 5.0;
///     it.profile.team = Some("red".into());
/// });
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorType {
    /// Metres (0.3).
    pub radius: f32,
    /// Metres a second (3).
    pub speed: f32,
    /// Degrees a second (360).
    pub turn_rate: f32,
    /// Its team and groups, how it is sensed, and how it senses.
    pub profile: Profile,
    /// What decides for it, if anything does.
    pub brain: Option<Brain>,
    /// First values for its brain's facts, and facts of its own for others to sense.
    pub facts: Vec<(Name, Value)>,
    /// For any of those facts, its name and one that it had before, by which an older snapshot knows it.
    pub renamed_facts: Vec<(Name, Name)>,
    /// For any of those facts that holds a word, its name with each of its words.
    pub fact_words: Vec<(Name, Name)>,
    /// The squad that it starts in.
    pub squad: Option<Squad>,
    /// The points that the task `patrol` visits.
    pub patrol: Patrol,
    /// How it keeps away from others, if it does.
    pub separation: Option<Separation>,
    /// Whether it and other solid actors are in each other's way (no).
    pub solid: bool,
    /// How it steers round those, if it is solid and does (as usual).
    pub avoid: Option<Avoid>,
    /// Metres a second by which its velocity can change in a second (any).
    pub acceleration: Option<f32>,
    /// Whether its body hides what is behind it (no).
    pub blocks_sight: bool,
    /// The capabilities that it has for the game's tasks, for doors and for links.
    pub can: Vec<Name>,
}

/// An actor's patrol points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Patrol {
    /// These points.
    Points(Vec<Vec3>),
    /// These offsets from where it spawns.
    Offsets(Vec<Vec3>),
}

impl Default for Patrol {
    fn default() -> Self {
        Self::Points(Vec::new())
    }
}

impl Patrol {
    /// The points, for an actor that spawns at `home`.
    pub fn points(&self, home: Vec3) -> impl Iterator<Item = Vec3> {
        let (points, origin) = match self {
            Self::Points(points) => (points, None),
            Self::Offsets(offsets) => (offsets, Some(home)),
        };
        points.iter().map(move |&point| origin.map_or(point, |origin| origin + point))
    }
}

impl Default for ActorType {
    fn default() -> Self {
        let Body { speed, radius, separation, .. } = Body::default();
        Self {
            radius,
            speed,
            turn_rate: 360.0,
            profile: Profile::default(),
            brain: None,
            facts: Vec::new(),
            renamed_facts: Vec::new(),
            patrol: Patrol::default(),
            separation,
            fact_words: Vec::new(),
            squad: None,
            solid: false,
            avoid: Some(Avoid::default()),
            acceleration: None,
            blocks_sight: false,
            can: Vec::new(),
        }
    }
}

impl ActorType {
    /// Sets [`brain`](Self::brain).
    #[must_use]
    pub fn with_brain(self, brain: Brain) -> Self {
        Self { brain: Some(brain), ..self }
    }

    /// Adds a sensor to its [`profile`](Self::profile).
    #[must_use]
    pub fn with_sensor(mut self, sensor: Sensor) -> Self {
        self.profile.sensors.push(sensor);
        self
    }

    /// Changes any of its settings.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// A hash of all that an actor's state is a copy of, or takes for granted. The rest, such as
    /// a sensor's cone, is read from the type in each tick.
    pub(super) fn fingerprint(&self) -> u64 {
        let Self {
            radius,
            speed,
            turn_rate,
            profile,
            brain,
            facts,
            renamed_facts: _,
            patrol,
            separation,
            can,
            fact_words,
            squad,
            solid,
            avoid,
            acceleration,
            blocks_sight,
        } = self;
        let Profile { team, groups, priority, eye, seen_at, sensors, slots, when_full: _, share } =
            profile;
        let sensors = sensors.iter().map(|it| {
            let kind = (it.name, it.range.is_some(), it.sense().senses_noises(), it.sustained);
            (kind, [it.memory, it.every, it.delay, it.notice], it.fresh)
        });
        let posts = match patrol {
            Patrol::Points(points) => (points, false),
            Patrol::Offsets(offsets) => (offsets, true),
        };
        let written = (
            (radius, speed, turn_rate, separation, posts, can, facts),
            (team, groups, priority, eye, seen_at, slots, share, sensors.collect::<Vec<_>>()),
            (fact_words, squad, solid, avoid, acceleration, blocks_sight),
            brain.as_ref().map(Brain::fingerprint),
        );
        xxh3_64(&crate::base::fingerprinted(&written))
    }

    /// A hash of all that a scenario does not send to an engine, whose own copy of the type must match.
    #[doc(hidden)]
    pub fn likeness(&self) -> String {
        let mut it = self.clone();
        (it.facts, it.patrol, it.profile.team, it.profile.groups) = Default::default();
        if it.brain.is_none() {
            (it.speed, it.fact_words) = Default::default();
        }
        let senses = format!("{:?}", it.profile);
        format!("{:016x}", xxh3_64(senses.as_bytes()) ^ it.fingerprint())
    }

    pub(super) fn body(&self) -> Result<Body, Error> {
        let Self { speed, radius, separation, solid, avoid, acceleration, .. } = *self;
        let body = Body { speed, radius, separation, solid, avoid, acceleration };
        body.validate()?;
        if !self.turn_rate.is_finite() {
            return Err(Error::NotFinite { what: "the turn rate" });
        }
        if self.turn_rate < 0.0 {
            return Err(Error::Invalid { what: "the turn rate", must_be: "zero or more" });
        }
        Ok(body)
    }
}
