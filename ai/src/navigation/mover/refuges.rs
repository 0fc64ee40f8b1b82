//! The places that a fleeing agent tries, and which route to one it takes.

use std::f64::consts::TAU;
use std::task::Poll;

use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, gap};
use crate::navigation::Navigator;
use crate::navigation::route::legs;
use crate::{Meter, Vec3, Work};

/// It first tries this many directions, each at these multiples of its distance.
const DIRECTIONS: u32 = 32;
const REACHES: [f64; 3] = [1.0, 1.25, 1.5];
const COARSE: u32 = DIRECTIONS * REACHES.len() as u32;
/// Then it combs the circle at its distance, which any way out must cross, with points this many
/// metres apart. The most points are enough for the largest floor.
const COMB: f64 = 0.08;
const MOST_COMBED: u32 = 1 << 21;
/// The points that it looks at for one step of the budget, and in one go whatever the budget.
const POINTS_A_STEP: u32 = 16;
const POINTS_A_GO: u32 = 4096;
/// Metres past its distance that it aims, so that it is that far once it has arrived.
const MARGIN: f64 = 0.02;
/// A route is safe if it keeps this part of the distance from the threat that it starts with.
const SAFE: f64 = 0.9;
/// The part of that distance by which an unsafe route must beat one that is more straight away.
const WIDER: f64 = 0.1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Refuges {
    threat: Vec3,
    /// The direction that is tried first.
    away: Vec3,
    distance: f32,
    phase: Phase,
    tried: u32,
    /// Of the refuges with no safe route, the one whose route gives the widest berth, and that.
    best: Option<(Vec3, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Seeking,
    /// No route is safe, so it has asked for the best again.
    Cornered,
    Going,
}

impl Refuges {
    pub(crate) fn new(threat: Vec3, away: Vec3, distance: f32) -> Self {
        Self { threat, away, distance, phase: Phase::Seeking, tried: 0, best: None }
    }

    /// For one that is bound for a refuge already, and looks again only if the route is unsafe.
    pub(crate) fn chosen(self) -> Self {
        Self { phase: Phase::Going, ..self }
    }

    /// Whether it has yet to choose one.
    #[inline]
    pub(super) fn is_seeking(&self) -> bool {
        self.phase != Phase::Going
    }

    pub(super) fn first(&self) -> Vec3 {
        self.point(0, 1, 1.0)
    }

    /// Straight away first, and then ever wider to the right and the left.
    fn point(&self, direction: u32, directions: u32, reach: f64) -> Vec3 {
        let side = if direction % 2 == 1 { 1.0 } else { -1.0 };
        let degrees = side * f64::from(direction.div_ceil(2)) * 360.0 / f64::from(directions);
        let (from, way) = (self.threat.to_f64(), self.away.turned(degrees).to_f64());
        let metres = f64::from(self.distance) * reach + MARGIN;
        Vec3::from_f64([0, 1, 2].map(|axis| from[axis] + way[axis] * metres))
    }

    /// The next one that is worth a route, if there is any.
    pub(super) fn next(
        &mut self,
        here: Vec3,
        navigator: &dyn Navigator,
        meter: &mut Meter,
    ) -> Poll<Option<Vec3>> {
        let may_reach = |point: Vec3| {
            point.is_finite()
                && navigator.is_walkable(point)
                && navigator.connects(here, point) != Some(false)
        };
        let floor_at = |point| navigator.ground(point, here.y).unwrap_or(point);
        let distance = f64::from(self.distance);
        let has_room = navigator.floor().is_none_or(|it| farthest(self.threat, it) >= distance);
        let combed = ((TAU * distance / COMB) as u32).min(MOST_COMBED);
        for _ in 0..POINTS_A_GO {
            let tried = self.tried;
            if !has_room || tried >= COARSE + combed {
                self.phase = Phase::Cornered;
                return Poll::Ready(self.best.map(|(refuge, _)| refuge));
            }
            if (tried + 1).is_multiple_of(POINTS_A_STEP) && !meter.spend(Work::Steps) {
                break;
            }
            self.tried += 1;
            let worthy = match tried.checked_sub(COARSE) {
                None => {
                    Some(floor_at(self.point(tried / 3, DIRECTIONS, REACHES[tried as usize % 3])))
                        .filter(|&to| may_reach(to))
                }
                // A walkable stretch of the circle is worth one route, to where it begins.
                Some(at) => Some(floor_at(self.point(at, combed, 1.0))).filter(|&to| {
                    may_reach(to)
                        && !may_reach(floor_at(self.point(at.saturating_sub(2), combed, 1.0)))
                }),
            };
            if worthy.is_some() {
                return Poll::Ready(worthy);
            }
        }
        Poll::Pending
    }

    /// Whether the planner's answer, a route or none, stands. If not, the search goes on.
    pub(super) fn accepts(&mut self, refuge: Vec3, route: Option<&[Vec3]>) -> bool {
        if self.phase == Phase::Cornered || route.is_some_and(|route| self.is_safe(route)) {
            self.phase = Phase::Going;
            return true;
        }
        if self.phase == Phase::Going {
            *self = Self::new(self.threat, self.away, self.distance);
        } else if let Some(route) = route
            && let (berth, margin) =
                (self.berth(route), WIDER * self.threat.floor_distance(route[0]))
            && self.best.is_none_or(|(_, widest)| berth > widest + margin)
        {
            self.best = Some((refuge, berth));
        }
        false
    }

    pub(super) fn is_safe(&self, route: &[Vec3]) -> bool {
        self.berth(route) >= SAFE * self.threat.floor_distance(route[0])
    }

    /// The nearest that a route comes to the threat.
    fn berth(&self, route: &[Vec3]) -> f64 {
        legs(route).map(|(from, to)| gap(self.threat, from, to)).fold(f64::MAX, f64::min)
    }
}

/// Metres from a point to the farthest part of a floor.
fn farthest(point: Vec3, Bounds { min, max }: Bounds) -> f64 {
    let corners = [min, max, Vec3::xz(min.x, max.z), Vec3::xz(max.x, min.z)];
    corners.map(|corner| point.floor_distance(corner)).into_iter().fold(0.0, f64::max)
}
