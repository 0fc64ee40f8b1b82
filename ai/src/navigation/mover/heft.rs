//! Bodies whose velocity is not just their stride: those that avoid others, or have momentum.

use super::{Mover, Order, Pace, Stride};
use crate::Vec3;
use crate::navigation::Navigator;
use crate::navigation::avoidance::{Flat, Throng};

/// Metres by which momentum may carry a body wide of a corner.
const SWING: f64 = 0.1;
/// The share of its acceleration that it counts on for braking. The rest is for keeping on course.
const BRAKING: f64 = 0.9;

impl Mover {
    /// Metres a second that it may go, by its order or else by itself.
    pub(in crate::navigation) fn top_speed(&self) -> f32 {
        self.order.speed().unwrap_or(self.body.speed)
    }

    /// The point that it steers for.
    pub(in crate::navigation) fn aim(&self) -> Option<Vec3> {
        self.headway.aim.map(|(aim, _)| aim)
    }

    /// The point that it chases.
    pub(in crate::navigation) fn quarry(&self) -> Option<Vec3> {
        self.order.end().filter(|_| self.is_chasing())
    }

    /// Metres to the point that it steers for, or to the end of the polyline that it follows.
    pub(in crate::navigation) fn metres_to_aim(&self) -> f32 {
        match &self.order {
            Order::Follow(rail) => (rail.left() + self.headway.aim.map_or(0.0, |it| it.1)) as f32,
            _ => self.headway.aim.map_or(0.0, |(_, metres)| metres as f32),
        }
    }

    /// Being held up is no fault of its route, though a new one may still help.
    pub(in crate::navigation) fn excuse(&mut self, pace: &Pace) {
        self.headway.ticks = self.headway.ticks.min(pace.between_plans);
        self.headway.gained = self.headway.gained.max(0.0);
    }

    /// Has it fail as stalled when the next tick begins.
    pub(in crate::navigation) fn give_up(&mut self, pace: &Pace) {
        (self.headway.ticks, self.headway.gained) = (pace.patience, f64::MIN);
    }

    /// The move that it makes of this one.
    #[inline(never)]
    pub(in crate::navigation) fn heave(
        &mut self,
        (offset, stride): ([f64; 3], Option<&Stride>),
        (route, navigator): (&[Vec3], Option<&dyn Navigator>),
        throng: &Throng,
        pace: &Pace,
    ) -> [f64; 3] {
        let (seconds, momentum) = (pace.seconds(), self.momentum);
        let own = Flat((offset[0] / seconds) as f32, (offset[2] / seconds) as f32);
        let acceleration = self.body.acceleration.filter(|_| self.enabled);
        let limit = acceleration
            .filter(|_| stride.is_some())
            .map(|it| self.safe_speed(it.into(), route, navigator, seconds));
        let wanted = limit.map_or(own, |limit| own.at_most(limit as f32));
        let ease = |velocity: Flat| match acceleration.map(|it| it * seconds as f32) {
            Some(most) if (velocity - momentum).length() > most => {
                momentum + (velocity - momentum).at_most(most)
            }
            _ => velocity,
        };
        if ease(wanted) != wanted {
            self.excuse(pace);
        }
        self.momentum = match self.body.avoids().filter(|_| self.enabled) {
            Some(avoid) => throng.steer(self, (avoid, stride, wanted), ease, navigator, pace),
            None => {
                let has_room = |velocity: &Flat| {
                    let to = (*velocity * seconds as f32).beyond(self.position);
                    navigator
                        .is_none_or(|level| level.has_room(self.position, to, self.body.radius))
                };
                // A wall takes away the speed that it has toward that.
                let along =
                    |eased: Flat| wanted * (eased.dot(wanted) / wanted.dot(wanted)).clamp(0.0, 1.0);
                let stopped = || if wanted == Flat::ZERO { wanted } else { along(ease(wanted)) };
                Some(ease(wanted))
                    .filter(|it| *it == wanted || has_room(it))
                    .unwrap_or_else(stopped)
            }
        };
        if self.momentum == own {
            return offset;
        }
        self.pushed = true;
        let share = if own == Flat::ZERO { 0.0 } else { self.momentum.dot(own) / own.dot(own) };
        [
            f64::from(self.momentum.0) * seconds,
            offset[1] * f64::from(share),
            f64::from(self.momentum.1) * seconds,
        ]
    }

    /// The speed from which it can still slow down for each corner ahead, and stop at the end.
    fn safe_speed(
        &self,
        most: f64,
        route: &[Vec3],
        navigator: Option<&dyn Navigator>,
        seconds: f64,
    ) -> f64 {
        let (aim, most) = (self.aim(), most * BRAKING);
        let (ahead, stop) = match &self.order {
            Order::Go(trip) => {
                let stop = aim.map(|aim| trip.stride(self.position, aim, f64::INFINITY, navigator));
                (trip.follower.ahead(route), stop.unwrap_or(f64::INFINITY))
            }
            Order::Follow(rail) => (rail.ahead(), f64::INFINITY),
            Order::None => return 0.0,
        };
        let ahead = if ahead.is_empty() { aim.as_slice() } else { ahead };
        let half = most * seconds / 2.0;
        let allowed = |metres: f64, then: f64| {
            (half * half + then * then + 2.0 * most * metres).sqrt() - half
        };
        let (speed, mut limit) = (f64::from(self.top_speed()), allowed(stop, 0.0));
        let (mut from, mut gone) = (self.position, 0.0);
        for (place, &corner) in ahead.iter().enumerate() {
            gone += from.floor_distance(corner);
            let ways = ahead
                .get(place + 1)
                .map(|next| from.heading_to(corner).zip(corner.heading_to(*next)));
            let then = ways.map_or(0.0, |ways| {
                let cos = ways
                    .map_or(1.0, |(a, b)| f64::from(Flat::of(a).dot(Flat::of(b))).clamp(0.0, 1.0));
                (2.0 * most * SWING / (1.0 - cos * cos)).sqrt()
            });
            (from, limit) = (corner, limit.min(allowed(gone, then)));
            if allowed(gone, 0.0) > speed {
                break;
            }
        }
        limit.max(half)
    }
}
