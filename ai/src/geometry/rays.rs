//! The questions that the runtime asks its host about walls.

use serde::{Deserialize, Serialize};

use super::{Channel, Vec3, WallId, Walls};
use crate::{ActorId, Name};

/// A straight line that walls may block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray<'a> {
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// What travels along it.
    pub channel: Channel,
    /// The tags of walls that it passes through.
    pub ignore: &'a [Name],
    /// Who asks. Its own body should block nothing.
    pub observer: Option<ActorId>,
    /// Whom it is about. Its body should block nothing, and may be anywhere: the ray may lead to a
    /// stone that it threw, or to where it was last seen.
    pub target: Option<ActorId>,
}

impl Ray<'_> {
    /// A ray between two points that ignores nothing and concerns nobody.
    #[inline]
    pub fn new(from: Vec3, to: Vec3, channel: Channel) -> Self {
        Self { from, to, channel, ignore: &[], observer: None, target: None }
    }
}

/// What stopped a ray, and where.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The wall.
    pub wall: WallId,
    /// The first point of the ray that touches it.
    pub at: Vec3,
}

impl Hit {
    /// A hit on this wall, at this point. A game that has no ids for its walls may give any.
    #[inline]
    pub const fn new(wall: WallId, at: Vec3) -> Self {
        Self { wall, at }
    }
}

/// A ray of sight that ignores nothing, and its answer if that is known already.
#[derive(Clone, Copy, Debug)]
pub struct Sightline {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    pub(crate) is_blocked: Option<bool>,
}

/// Answers rays. [`Walls`] does, and so can a game's physics.
pub trait Rays {
    /// The first thing that blocks the ray, if anything does.
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit>;

    /// Whether anything blocks the ray. Override it if that is cheaper to find than the first hit.
    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.cast(ray).is_some()
    }

    /// Answers those of some rays that are cheaper to answer together. The rest are asked one by one.
    #[doc(hidden)]
    fn foresee(&mut self, _lines: &mut [Sightline]) {}
}

impl<R: Rays + ?Sized> Rays for &mut R {
    #[inline]
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        (**self).cast(ray)
    }

    #[inline]
    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        (**self).is_blocked(ray)
    }

    #[inline]
    fn foresee(&mut self, lines: &mut [Sightline]) {
        (**self).foresee(lines);
    }
}

impl Rays for &Walls {
    #[inline]
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.first_hit(ray.from, ray.to, ray.channel, ray.ignore)
    }

    #[inline]
    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.any_hit(ray.from, ray.to, ray.channel, ray.ignore)
    }

    #[inline]
    fn foresee(&mut self, lines: &mut [Sightline]) {
        self.settle(lines);
    }
}

impl Rays for Walls {
    #[inline]
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        (&*self).cast(ray)
    }

    #[inline]
    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        (&*self).is_blocked(ray)
    }

    #[inline]
    fn foresee(&mut self, lines: &mut [Sightline]) {
        self.settle(lines);
    }
}
