//! How far along a given polyline an agent is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::trip::REACH;
use crate::Vec3;
use crate::navigation::Route;
use crate::navigation::route::{exactly_between, rounding};

/// A journey along a given polyline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rail {
    #[serde(with = "shared")]
    pub(crate) route: Arc<Route>,
    pub(super) speed: Option<f32>,
    /// Metres along. Below zero it is still on the straight way from `start` to the first point.
    pub(super) along: f64,
    pub(super) start: Vec3,
    /// Whether the points are all at 0, and the body goes between them over whatever ground there is.
    pub(super) is_on_the_ground: bool,
}

impl Rail {
    pub(super) fn has_no_heights(route: &Route) -> bool {
        !route.points().iter().any(|point| point.has_height())
    }

    pub(super) fn is_done(&self) -> bool {
        // A speed rounded to `f32` may leave a whole number of strides short by a hair.
        self.along >= self.route.length() - 1e-6 * (1.0 + self.route.length())
    }

    /// Metres to the end.
    pub(super) fn left(&self) -> f64 {
        self.route.length() - self.along
    }

    pub(super) fn point_at(&self, along: f64) -> Vec3 {
        Vec3::from_f64(self.exactly_at(along))
    }

    pub(super) fn exactly_at(&self, along: f64) -> [f64; 3] {
        let first = self.route.points()[0];
        if along < 0.0 {
            exactly_between(first, self.start, -along / first.distance(self.start))
        } else {
            self.route.exactly_at(along)
        }
    }

    /// Moves on by `metres` if the body has, and says so. One that is held up is waited for.
    pub(super) fn keep_up(&mut self, position: Vec3, metres: f64, slack: f64) -> bool {
        let along = (self.along + metres).min(self.route.length());
        let slack = slack.max(rounding(position)).max((along - self.along) / 100.0);
        let kept_up = position.floor_distance(self.point_at(along)) <= slack;
        if kept_up {
            self.along = along;
        }
        kept_up
    }

    pub(super) fn ahead(&self) -> &[Vec3] {
        self.route.beyond(self.along)
    }

    /// Metres from the body to its place on the line.
    fn miss(&self, position: Vec3) -> f64 {
        position.floor_distance(self.point_at(self.along))
    }

    /// Metres along the line to a point at which a body that has left it can rejoin it.
    pub(super) fn slant(&self, position: Vec3) -> f64 {
        let (miss, here) = (self.miss(position), self.point_at(self.along));
        let corner = self.ahead().first().map_or(0.0, |corner| corner.distance(here));
        (10.0 * miss).min(2.0).min(corner).max(2.0 * miss)
    }

    /// Moves on to where the line is nearest to a body that has left it. Gives the metres gained.
    pub(super) fn keep_near(&mut self, position: Vec3, stride: f64) -> f64 {
        let (before, end) = (self.along, self.route.length());
        let mut step = 2.0 * stride.max(self.miss(position).min(0.5));
        for _ in 0..12 {
            let along = (self.along + step).min(end);
            if position.floor_distance(self.point_at(along)) < self.miss(position) {
                self.along = along;
            }
            step /= 2.0;
        }
        // It has not finished until it is at the end.
        if self.left() < REACH {
            let is_there = position.floor_distance(self.point_at(end)) <= REACH;
            self.along = if is_there { end } else { before.max(end - REACH) };
        }
        self.along - before
    }

    /// Moves on in step with a body that is cutting across to the point `lead` metres on, which
    /// `was` so many metres from it and `is` now so many. Gives the metres gained.
    pub(super) fn keep_abreast(&mut self, lead: f64, was: f64, is: f64) -> Option<f64> {
        (is < was && was <= lead).then(|| {
            let gained = lead * (1.0 - is / was);
            self.along += gained;
            gained
        })
    }
}

mod shared {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Arc, Route};

    pub(super) fn serialize<S: Serializer>(route: &Arc<Route>, to: S) -> Result<S::Ok, S::Error> {
        route.points().serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<Route>, D::Error> {
        Route::deserialize(from).map(Arc::new)
    }
}
