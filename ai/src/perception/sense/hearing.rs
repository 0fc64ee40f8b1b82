//! Noises, and the sense that hears them.

use serde::{Deserialize, Serialize};

use crate::geometry::Channel;
use crate::perception::profile::finite;
use crate::perception::{Encounter, Miss, Sense};
use crate::{ActorId, Error, Name, Tick, Vec3};

/// A sound at one point and one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where it is made.
    pub position: Vec3,
    /// Metres that it carries through open air.
    pub radius: f32,
    /// The kind of sound, which listeners filter by.
    pub category: Name,
    /// Who makes it. Those who hear it come to know that actor, at the noise's position.
    pub source: Option<ActorId>,
    /// The host's own label, handed back in events.
    pub name: Option<Name>,
}

impl Noise {
    /// A noise with no source and no name.
    pub fn new(position: impl Into<Vec3>, radius: f32, category: impl Into<Name>) -> Self {
        Self {
            position: position.into(),
            radius,
            category: category.into(),
            source: None,
            name: None,
        }
    }

    /// Sets [`source`](Self::source).
    #[must_use]
    pub fn with_source(self, source: impl Into<Option<ActorId>>) -> Self {
        Self { source: source.into(), ..self }
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<Option<Name>>) -> Self {
        Self { name: name.into(), ..self }
    }
}

/// A noise that an agent heard and still remembers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeardNoise {
    /// The noise.
    pub noise: Noise,
    /// The first tick in which it could be heard. It may have waited since.
    pub tick: Tick,
    pub(crate) until: Tick,
}

/// Which noises an ear hears. Its range is the [`Sensor`](crate::perception::Sensor)'s. The default hears
/// every category, through any wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Hearing {
    categories: Vec<Name>,
    occlusion: f32,
}

impl Default for Hearing {
    fn default() -> Self {
        Self { categories: Vec::new(), occlusion: 1.0 }
    }
}

impl Hearing {
    /// Hears only these categories; or all, if there are none.
    #[must_use]
    pub fn with_categories(self, categories: impl IntoIterator<Item = impl Into<Name>>) -> Self {
        Self { categories: categories.into_iter().map(Into::into).collect(), ..self }
    }

    /// Multiplies the radius of a noise behind a wall by this, from 0 to 1. Below 1, each noise
    /// that could be heard costs a ray.
    pub fn with_occlusion(self, occlusion: f32) -> Result<Self, Error> {
        finite("the occlusion", occlusion)?;
        if !(0.0..=1.0).contains(&occlusion) {
            return Err(Error::Invalid { what: "the occlusion", must_be: "from 0 to 1" });
        }
        Ok(Self { occlusion, ..self })
    }

    /// The categories that it hears; all, if this is empty.
    pub fn categories(&self) -> &[Name] {
        &self.categories
    }

    /// The part of a noise's radius that is left behind a wall.
    pub fn occlusion(&self) -> f32 {
        self.occlusion
    }
}

impl Sense for Hearing {
    fn test(&self, encounter: &Encounter<'_>) -> Result<(), Miss> {
        let accepted = |noise: &&Noise| {
            self.categories.is_empty() || self.categories.contains(&noise.category)
        };
        encounter.within(encounter.noise.filter(accepted).ok_or(Miss::Category)?.radius.into())
    }

    fn channel(&self) -> Option<Channel> {
        (self.occlusion < 1.0).then_some(Channel::Sound)
    }

    fn passes_wall(&self, encounter: &Encounter<'_>) -> bool {
        let muffled = |noise: &Noise| f64::from(noise.radius) * f64::from(self.occlusion);
        encounter.noise.is_some_and(|noise| encounter.within(muffled(noise)).is_ok())
    }

    fn senses_noises(&self) -> bool {
        true
    }
}
