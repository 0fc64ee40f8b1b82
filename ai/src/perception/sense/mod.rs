//! The one trait behind every sense, and what it is asked and answers.

pub(super) mod hearing;
pub(super) mod kind;
pub(super) mod sight;

use std::any::Any;
use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use super::{Attitude, Noise};
use crate::geometry::{Channel, Hit, maths};
use crate::{ActorId, Name, Vec3};

/// Metres by which ranges and cones are widened, so that a point typed on the edge is inside.
pub(super) const SLACK: f64 = 0.001;

/// The rule by which something is sensed. [`Sight`](super::Sight) and
/// [`Hearing`](super::Hearing) are two; a game adds its own, and puts it in a
/// [`Sensor`](super::Sensor) to get scheduling, filters, walls, memory, events and sharing.
///
/// Its answers must depend only on what it is asked, and it must not allocate.
///
/// ```
/// use stakeout_ai::perception::{Encounter, Miss, Sense, Sensor};
///
/// /// Feels whatever stands on the ground.
/// #[derive(Debug, PartialEq)]
/// struct Tremor;
///
/// impl Sense for Tremor {
///     fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss> {
///         if encounter.position.y <= 0.0 { Ok(()) } else { Err(Miss::Sense) }
///     }
/// }
///
/// let sensor = Sensor::new("tremor", Tremor).with_range(20.0);
/// ```
pub trait Sense: Any + Debug + Send + Sync {
    /// Whether it would sense this if no wall were in the way. It is asked only about what has
    /// passed the sensor's groups, attitudes and range.
    fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss>;

    /// The kind of wall that matters to it, unless its sensor is `through_walls`.
    fn channel(&self) -> Option<Channel> {
        Some(Channel::Sight)
    }

    /// Whether it senses this all the same, now that such a wall has proved to be in the way.
    fn passes_wall(&self, _encounter: &Encounter<'_>) -> bool {
        false
    }

    /// Metres over the floor within which it is asked even about what is out of range.
    fn reach(&self) -> f64 {
        0.0
    }

    /// Degrees across the cone outside which it senses nothing beyond its `reach`. It is only a
    /// hint, which may spare it some of the questions that it would say no to.
    fn cone(&self) -> f64 {
        360.0
    }

    /// Whether it is asked once about each noise, instead of again and again about actors.
    fn senses_noises(&self) -> bool {
        false
    }
}

/// Senses everything that it is asked about.
#[derive(Debug, PartialEq)]
pub(super) struct Presence;

impl Sense for Presence {
    fn test(&self, _: &Encounter<'_>) -> Result<(), Miss> {
        Ok(())
    }
}

/// A sensor, and one actor or noise that it might sense.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Encounter<'a> {
    /// Whose sensor it is.
    pub observer: ActorId,
    /// Where the sensor is, at the height of the eye.
    pub eye: Vec3,
    /// The way that the sensor points, as a unit vector.
    pub facing: Vec3,
    /// The actor, or the source of the noise if it has one.
    pub subject: Option<ActorId>,
    /// The subject's groups.
    pub groups: &'a [Name],
    /// Where the actor stands, or the noise was made.
    pub position: Vec3,
    /// The noise, if it is one.
    pub noise: Option<&'a Noise>,
    /// The way from eye to eye, or from the listener's feet to the noise. It is level if the
    /// sensor is planar.
    pub offset: [f64; 3],
    /// The length of `offset`.
    pub distance: f64,
    /// The range in force: `lose_range` for an actor that is already sensed.
    pub range: f64,
    /// Whether anyone will read the margins of a miss, which are costly to work out.
    pub(super) explains: bool,
}

impl Encounter<'_> {
    /// Whether the subject is at most `range` metres away, give or take a millimetre.
    #[inline]
    pub fn within(&self, range: f64) -> Result<(), Miss> {
        if self.distance <= range + SLACK {
            return Ok(());
        }
        Err(Miss::Range {
            distance: self.distance.min(f32::MAX.into()) as f32,
            range: range as f32,
        })
    }

    /// Degrees, from 0 to 180, between the way that the sensor points and the subject.
    pub fn off_axis(&self) -> f64 {
        maths::degrees(maths::atan2(self.aside(), self.ahead() + 0.0))
    }

    /// How far the subject is along the sensor's axis.
    #[inline]
    pub(super) fn ahead(&self) -> f64 {
        let ([x, y, z], [fx, fy, fz]) = (self.offset, self.facing.to_f64());
        x * fx + y * fy + z * fz
    }

    /// How far the subject is from the sensor's axis.
    pub(super) fn aside(&self) -> f64 {
        let ([x, y, z], [fx, fy, fz]) = (self.offset, self.facing.to_f64());
        let [a, b, c] = [y * fz - z * fy, z * fx - x * fz, x * fy - y * fx];
        (a * a + b * b + c * c).sqrt()
    }
}

/// What a sensor made of one actor or noise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Look {
    /// It was found.
    Detected,
    /// The budget ran out first. This says nothing about it.
    Deferred,
    /// It was not found.
    Missed(Miss),
}

/// Why something was not sensed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Miss {
    /// It is the agent itself, or the agent's own noise.
    Own,
    /// It is in none of the sensor's groups.
    Group,
    /// The sensor ignores actors that it regards so.
    Attitude(Attitude),
    /// The sensor ignores noises of its category.
    Category,
    /// It is too far away.
    Range {
        /// Metres to it.
        distance: f32,
        /// Metres within which it would have been sensed.
        range: f32,
    },
    /// It is outside the field of view.
    Cone {
        /// Degrees from the sensor's axis.
        off_axis: f32,
        /// Half of the field of view.
        limit: f32,
    },
    /// A wall is in the way.
    Blocked(Hit),
    /// A game's own sense turned it down.
    Sense,
}
