//! Points that agents keep their squadmates' queries away from.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::scene::Scene;
use crate::{ActorId, Vec3};

/// A disc in which no squadmate's query finds a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// Whose it is.
    pub actor: ActorId,
    /// Its centre.
    pub point: Vec3,
    /// Metres.
    pub radius: f32,
    pub(crate) squad: u32,
}

/// In order of squad and then from west to east, so that a point is tested against only a few.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Claims {
    all: Vec<Claim>,
    /// No claim has had a larger radius.
    widest: f32,
}

impl Claims {
    pub(super) fn reserve(&mut self, agents: usize) {
        self.all.reserve(agents.saturating_sub(self.all.len()));
    }

    fn place(&self, squad: u32, x: f32) -> usize {
        self.all.partition_point(|it| (it.squad, it.point.x) < (squad, x))
    }

    pub(super) fn add(&mut self, claim: Claim) {
        self.widest = self.widest.max(claim.radius);
        self.all.insert(self.place(claim.squad, claim.point.x), claim);
    }

    pub(super) fn remove(&mut self, claim: Claim) {
        let first = self.place(claim.squad, claim.point.x);
        if let Some(further) = self.all[first..].iter().position(|it| it.actor == claim.actor) {
            self.all.remove(first + further);
        }
    }

    /// The squadmate whose claim keeps the asker from the point.
    #[inline]
    pub(super) fn over(&self, point: Vec3, asker: &Scene) -> Option<ActorId> {
        let squad = asker.squad?;
        let from_the_west = self.all[self.place(squad, point.x - self.widest)..].iter();
        let mut near =
            from_the_west.take_while(|it| it.squad == squad && it.point.x <= point.x + self.widest);
        let covers = |it: &&Claim| it.point.distance(point) < it.radius.into();
        near.find(|it| it.actor != asker.agent && covers(it)).map(|it| it.actor)
    }
}
