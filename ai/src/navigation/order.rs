//! What an agent is like, and where it is sent.

use serde::{Deserialize, Serialize};

use crate::{Error, Time, Vec3};

/// How an actor moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Metres a second (3).
    pub speed: f32,
    /// Metres (0.3). Above the level's clearance, its routes keep this far from walls instead.
    pub radius: f32,
    /// How it keeps away from others, if it does.
    pub separation: Option<Separation>,
    /// Whether it and other solid bodies are in each other's way (no).
    pub solid: bool,
    /// How it steers round those, if it is solid and does (as usual).
    pub avoid: Option<Avoid>,
    /// Metres a second by which its velocity can change in a second (any).
    pub acceleration: Option<f32>,
}

impl Default for Body {
    fn default() -> Self {
        Self::new(3.0, 0.3)
    }
}

impl Body {
    /// A body that pays no heed to others.
    pub const fn new(speed: f32, radius: f32) -> Self {
        Self {
            speed,
            radius,
            separation: None,
            solid: false,
            avoid: Some(Avoid::USUAL),
            acceleration: None,
        }
    }

    /// Sets [`separation`](Self::separation).
    #[must_use]
    pub fn with_separation(self, separation: impl Into<Option<Separation>>) -> Self {
        Self { separation: separation.into(), ..self }
    }

    /// How it steers round others, if it does.
    #[inline]
    pub(super) fn avoids(&self) -> Option<Avoid> {
        self.avoid.filter(|_| self.solid)
    }

    /// Whether its velocity may differ from its stride even where nothing pushes it.
    #[inline]
    pub(super) fn has_heft(&self) -> bool {
        self.avoids().is_some() || self.acceleration.is_some()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.avoid.as_ref().map_or(Ok(()), Avoid::validate)?;
        if self.acceleration.is_some_and(|it| !(it.is_finite() && it > 0.0)) {
            return Err(Error::Invalid {
                what: "the acceleration",
                must_be: "finite and above zero",
            });
        }
        not_negative(self.speed, "the speed")?;
        not_negative(self.radius, "the radius")?;
        let Some(Separation { distance, neighbours }) = self.separation else { return Ok(()) };
        not_negative(distance, "the separation's distance")?;
        if (1..=Separation::MAX_NEIGHBOURS).contains(&neighbours) {
            Ok(())
        } else {
            Err(Error::Invalid { what: "the separation's neighbours", must_be: "from 1 to 64" })
        }
    }
}

/// How a solid body steers round others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Avoid {
    /// How far ahead it looks (1.5 s).
    pub horizon: Time,
    /// How many of the nearest it looks out for (8). The work in a crowd grows with it.
    pub neighbours: usize,
    /// Where two can't pass, the one with the lower priority gives way (0).
    pub priority: f32,
}

impl Default for Avoid {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Avoid {
    /// The most that [`neighbours`](Self::neighbours) may be.
    pub const MAX_NEIGHBOURS: usize = 32;
    const USUAL: Self = Self { horizon: Time::millis(1500), neighbours: 8, priority: 0.0 };

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let (what, must_be) = match self {
            _ if self.horizon == Time::ZERO => ("`horizon`", "above zero"),
            _ if !(1..=Self::MAX_NEIGHBOURS).contains(&self.neighbours) => {
                ("`neighbours`", "from 1 to 32")
            }
            _ if !self.priority.is_finite() => ("the priority of `avoid`", "finite"),
            _ => return Ok(()),
        };
        Err(Error::Invalid { what, must_be })
    }
}

/// A push away from the nearest few actors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Separation {
    /// Metres between centres at which the push ends. It is at full speed within half of this.
    pub distance: f32,
    /// How many of the nearest count (8). The work in a crowd grows with it.
    pub neighbours: usize,
}

impl Separation {
    /// The most that [`neighbours`](Self::neighbours) may be.
    pub const MAX_NEIGHBOURS: usize = 64;

    /// Keeps this far from the nearest eight.
    pub const fn new(distance: f32) -> Self {
        Self { distance, neighbours: 8 }
    }

    /// Sets [`neighbours`](Self::neighbours).
    #[must_use]
    pub const fn with_neighbours(self, neighbours: usize) -> Self {
        Self { neighbours, ..self }
    }
}

/// Where an agent is sent, and how.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// The point. It is reached only on its own storey, and one [with no height](Vec3::on_floor) is
    /// on the storey nearest to the agent's.
    pub to: Vec3,
    /// Metres from it at which the agent has arrived (0.01).
    pub within: f32,
    /// Whether `within` may be met across a wall that blocks movement, as by an archer at a moat.
    pub across: bool,
    /// Metres a second, in place of the body's own.
    pub speed: Option<f32>,
    /// Whether the closest reachable point will do, when this one can't be reached.
    pub nearest: bool,
    /// Whether the order outlasts arrival, so that the agent sets off again when the point moves.
    pub chase: bool,
}

impl Goal {
    /// A walk that ends at the point.
    pub fn new(to: impl Into<Vec3>) -> Self {
        Self {
            to: to.into(),
            within: 0.01,
            across: false,
            speed: None,
            nearest: false,
            chase: false,
        }
    }

    /// A chase that keeps within a metre of the point.
    pub fn chase(to: impl Into<Vec3>) -> Self {
        Self { within: 1.0, chase: true, ..Self::new(to) }
    }

    /// Sets [`within`](Self::within).
    #[must_use]
    pub fn within(self, within: f32) -> Self {
        Self { within, ..self }
    }

    /// Sets [`across`](Self::across).
    #[must_use]
    pub fn with_across(self, across: bool) -> Self {
        Self { across, ..self }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: impl Into<Option<f32>>) -> Self {
        Self { speed: speed.into(), ..self }
    }

    /// Sets [`nearest`](Self::nearest).
    #[must_use]
    pub fn with_nearest(self, nearest: bool) -> Self {
        Self { nearest, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        self.to.finite("the goal")?;
        not_negative(self.within, "`within`")?;
        not_negative(self.speed.unwrap_or(0.0), "the speed")
    }
}

pub(super) fn not_negative(value: f32, what: &'static str) -> Result<(), Error> {
    if !value.is_finite() {
        Err(Error::NotFinite { what })
    } else if value < 0.0 {
        Err(Error::Invalid { what, must_be: "zero or more" })
    } else {
        Ok(())
    }
}
