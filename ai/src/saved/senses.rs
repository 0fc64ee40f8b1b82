//! What agents know, and the news that is on its way to them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ActorId, Name, Tick, Value, Vec3};

/// One agent's senses and memory.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Senses {
    pub(crate) sensors: Vec<Sensor>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) target: Option<ActorId>,
    pub(crate) heard: Option<Heard>,
}

/// It is known by its sense, and by its place among the sensors of that sense.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Sensor {
    pub(crate) sense: Name,
    /// How many of the latest noises that wait it has yet to test.
    pub(crate) untested: u64,
    /// The looks that a `delay` holds back, oldest first.
    pub(crate) looks: Vec<Look>,
    /// The actors that the latest of those found.
    pub(crate) in_view: Vec<ActorId>,
    pub(crate) glimpses: Vec<Glimpse>,
}

/// What is learnt of an actor by sensing it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Percept {
    pub(crate) who: ActorId,
    pub(crate) position: Vec3,
    pub(crate) priority: f32,
    pub(crate) travelled: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Look {
    /// The tick in which it is known.
    pub(crate) due: Tick,
    pub(crate) who: ActorId,
    /// Nothing, if it missed.
    pub(crate) found: Option<Percept>,
}

/// A sensor's awareness of an actor.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Glimpse {
    pub(crate) percept: Percept,
    /// From 0 to 1, as of the tick `counted`.
    pub(crate) awareness: f64,
    #[serde(default)]
    pub(crate) gain: Option<f64>,
    pub(crate) counted: Tick,
    /// The tick of the last look, if that found the actor.
    pub(crate) found: Option<Tick>,
    /// Whether that look has reached the track.
    pub(crate) passed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Track {
    pub(crate) percept: Percept,
    /// The tick from which its age counts, and that at which the actor was as the percept says.
    pub(crate) sensed: Tick,
    pub(crate) made: Tick,
    /// Whether the percept is the agent's own, and whether it is from sight.
    pub(crate) first_hand: bool,
    pub(crate) by_sight: bool,
    pub(crate) hostile: bool,
    pub(crate) holds: Vec<Hold>,
    /// The tick in which a teammate's word about the actor is forgotten, if it has one.
    pub(crate) told_until: Option<Tick>,
    /// The actor's facts that the agent's brain reads, as they were then.
    pub(crate) facts: BTreeMap<Name, Value>,
}

/// A sensor that remembers an actor.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Hold {
    /// Its place among the agent's sensors.
    pub(crate) sensor: u32,
    pub(crate) last: Tick,
    /// Whether it senses the actor still.
    pub(crate) active: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Noise {
    pub(crate) position: Vec3,
    pub(crate) radius: f32,
    pub(crate) category: Name,
    pub(crate) source: Option<ActorId>,
    pub(crate) name: Option<Name>,
}

/// An agent's latest noise.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Heard {
    pub(crate) noise: Noise,
    pub(crate) tick: Tick,
    pub(crate) until: Tick,
}

/// What perception holds that is no one agent's.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct News {
    pub(crate) attitudes: Vec<(Name, Name, Attitude)>,
    /// Those that some listener has yet to test, oldest first.
    pub(crate) noises: Vec<WaitingNoise>,
    /// Each is on its way to its agent.
    pub(crate) stimuli: Vec<Message>,
    /// Each is on its way from its agent to that one's team.
    pub(crate) reports: Vec<Message>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Attitude {
    Hostile,
    Neutral,
    Friendly,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct WaitingNoise {
    pub(crate) noise: Noise,
    pub(crate) source: Option<Source>,
    /// The first tick in which it could be heard, once that has come.
    pub(crate) since: Option<Tick>,
}

/// The maker of a noise, as it was then.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) percept: Percept,
    pub(crate) team: Option<Name>,
    pub(crate) groups: Vec<Name>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Message {
    pub(crate) agent: ActorId,
    pub(crate) sense: Name,
    pub(crate) percept: Percept,
    /// For a report: whether it is from sight, the tick of the look, and the age of the track.
    pub(crate) by_sight: bool,
    pub(crate) made: Tick,
    pub(crate) age: Tick,
}
