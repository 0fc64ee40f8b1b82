//! Finding the edges of walls with a fan of rays, one ray at a time.

use std::task::{Poll, ready};

use serde::{Deserialize, Serialize};

use super::layout::Aim;
use super::test::spend_ray;
use crate::geometry::Rays;
use crate::{ActorId, Meter, Vec3};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sweep {
    aim: Aim,
    range: f64,
    steps: u32,
    depth: u32,
    eye: f32,
    /// How many of the fan's `steps + 1` rays have been cast.
    cast: u32,
    /// What the latest of them hit.
    latest: Option<Vec3>,
    edge: Option<Edge>,
}

/// Two rays, as fractions of the way across the fan, with the edge of a wall between them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Edge {
    hit: f64,
    miss: f64,
    point: Vec3,
    halvings_left: u32,
}

impl Sweep {
    pub(super) fn new(aim: Aim, range: f64, steps: u32, depth: u32, eye: f32) -> Self {
        Self { aim, range, steps, depth, eye, cast: 0, latest: None, edge: None }
    }

    pub(super) fn next(
        &mut self,
        agent: ActorId,
        meter: &mut Meter,
        rays: &mut impl Rays,
    ) -> Poll<Option<Vec3>> {
        let Self { aim, range, eye, .. } = *self;
        let mut look = |across: f64| {
            spend_ray([aim.tip, aim.point(range, across)], eye, agent, meter)
                .map(|ray| rays.cast(&ray).map(|hit| hit.at.with_y(aim.tip.y)))
        };
        loop {
            match &mut self.edge {
                Some(Edge { halvings_left: 0, .. }) => {
                    return Poll::Ready(self.edge.take().map(|edge| edge.point));
                }
                Some(edge) => {
                    let middle = (edge.hit + edge.miss) / 2.0;
                    match ready!(look(middle)) {
                        Some(point) => (edge.hit, edge.point) = (middle, point),
                        None => edge.miss = middle,
                    }
                    edge.halvings_left -= 1;
                }
                None if self.cast > self.steps => return Poll::Ready(None),
                None => self.note(ready!(look(self.across(self.cast)))),
            }
        }
    }

    fn across(&self, ray: u32) -> f64 {
        f64::from(ray) / f64::from(self.steps)
    }

    /// Takes in what the fan's next ray hit.
    fn note(&mut self, found: Option<Vec3>) {
        if self.cast > 0 {
            let (left, right) = (self.across(self.cast - 1), self.across(self.cast));
            let edge = |hit, miss, point| Edge { hit, miss, point, halvings_left: self.depth };
            self.edge = match (self.latest, found) {
                (Some(point), None) => Some(edge(left, right, point)),
                (None, Some(point)) => Some(edge(right, left, point)),
                _ => None,
            };
        }
        (self.cast, self.latest) = (self.cast + 1, found);
    }
}
