//! A polyline, and two ways to travel it.

use serde::{Deserialize, Serialize};

use super::Navigator;
use crate::{Error, Vec3};

/// From 1 to 4,096 finite points, repeats allowed, with the distance along to each.
///
/// ```
/// use stakeout_ai::Vec3;
/// use stakeout_ai::navigation::{Cursor, Route};
///
/// let route = Route::new([[0.0, 0.0], [1.0, 0.0], [1.0, 4.0]])?;
/// assert_eq!(Cursor::default().advance(&route, 3.0)?, Vec3::xz(1.0, 2.0));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec3>", into = "Vec<Vec3>")]
pub struct Route {
    points: Vec<Vec3>,
    distances: Vec<f64>,
}

impl Route {
    /// The most points that a route may have.
    pub const MAX_POINTS: usize = 4096;

    /// The route through these points.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self, Error> {
        let points: Vec<Vec3> =
            points.into_iter().take(Self::MAX_POINTS + 1).map(Into::into).collect();
        let mut route = Self { points: Vec::new(), distances: Vec::new() };
        route.set(&points)?;
        Ok(route)
    }

    /// Replaces the points, or fails and keeps the old. It allocates only for more points than
    /// this route has ever held.
    pub fn set(&mut self, points: &[Vec3]) -> Result<(), Error> {
        Self::validate(points)?;
        self.points.clear();
        self.points.extend_from_slice(points);
        self.distances.clear();
        let mut reached = (points[0], 0.0);
        self.distances.extend(points.iter().map(|&point| {
            reached = (point, reached.1 + reached.0.distance(point));
            reached.1
        }));
        Ok(())
    }

    pub(super) fn validate(points: &[Vec3]) -> Result<(), Error> {
        if points.is_empty() {
            return Err(Error::Invalid { what: "a route", must_be: "at least one point" });
        }
        if points.len() > Self::MAX_POINTS {
            return Err(Error::Full { what: "points in a route", capacity: Self::MAX_POINTS });
        }
        points.iter().try_for_each(|point| point.finite("a point of the route").map(drop))
    }

    /// Its points, in order.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Metres from the first point to the last.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The point that far along, or the nearer end if that is off the route.
    pub fn point_at(&self, distance: f64) -> Vec3 {
        Vec3::from_f64(self.exactly_at(distance))
    }

    /// The points that are farther along than this.
    pub(super) fn beyond(&self, distance: f64) -> &[Vec3] {
        &self.points[self.distances.partition_point(|&reached| reached <= distance)..]
    }

    pub(super) fn exactly_at(&self, distance: f64) -> [f64; 3] {
        let next = self.distances.partition_point(|&reached| reached <= distance);
        match (next.checked_sub(1), self.points.get(next)) {
            (None, _) => self.points[0].to_f64(),
            (Some(last), None) => self.points[last].to_f64(),
            (Some(last), Some(&to)) => {
                let (start, end) = (self.distances[last], self.distances[next]);
                exactly_between(self.points[last], to, (distance - start) / (end - start))
            }
        }
    }
}

impl TryFrom<Vec<Vec3>> for Route {
    type Error = Error;

    fn try_from(points: Vec<Vec3>) -> Result<Self, Error> {
        Self::new(points)
    }
}

impl From<Route> for Vec<Vec3> {
    fn from(route: Route) -> Self {
        route.points
    }
}

/// A place along a [`Route`], for something that is put exactly where it says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    travelled: f64,
}

impl Cursor {
    /// Goes on by this many metres, through any corners, and gives the point reached.
    pub fn advance(&mut self, route: &Route, metres: f64) -> Result<Vec3, Error> {
        if !(metres.is_finite() && metres >= 0.0) {
            return Err(Error::Invalid { what: "the distance", must_be: "finite, zero or more" });
        }
        self.travelled = (self.travelled + metres).min(route.length());
        Ok(route.point_at(self.travelled))
    }

    /// Metres from the start.
    pub fn travelled(&self) -> f64 {
        self.travelled
    }

    /// Whether it has reached the end.
    pub fn is_done(&self, route: &Route) -> bool {
        self.travelled >= route.length()
    }
}

/// The point to head for, for a body that physics moves. It goes on only when the body gets there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Follower {
    next: u32,
}

impl Follower {
    /// The most points that one call passes.
    pub const MAX_SKIPS: usize = 8;

    /// Passes the points that are within `reach` of the body, as seen from above, and gives the
    /// one to head for. There is none once the last is passed.
    #[inline]
    pub fn advance(&mut self, points: &[Vec3], position: Vec3, reach: f64) -> Option<Vec3> {
        let ahead = self.ahead(points).iter().take(Self::MAX_SKIPS);
        let reached = ahead.take_while(|point| point.floor_distance(position) <= reach);
        self.next += reached.count() as u32;
        self.ahead(points).first().copied()
    }

    /// The points not yet passed.
    pub fn ahead<'a>(&self, points: &'a [Vec3]) -> &'a [Vec3] {
        points.get(self.next as usize..).unwrap_or_default()
    }

    pub(super) const fn heading_for(next: u32) -> Self {
        Self { next }
    }
}

/// The point that is this part of the way from one to the other.
pub(super) fn between(from: Vec3, to: Vec3, part: f64) -> Vec3 {
    Vec3::from_f64(exactly_between(from, to, part))
}

pub(super) fn exactly_between(from: Vec3, to: Vec3, part: f64) -> [f64; 3] {
    let (from, to) = (from.to_f64(), to.to_f64());
    [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * part)
}

/// Metres between two points as seen from above, unless they are on different `storeys`.
#[inline]
pub(crate) fn apart(one: Vec3, other: Vec3, storeys: bool) -> f64 {
    if storeys && !one.is_level_with(other) {
        one.distance(other)
    } else {
        one.floor_distance(other)
    }
}

/// The floor at a point that was picked at about the height of `from`: on that storey, or on a
/// slope that leads from there. Where there is none, the point as it is.
pub(crate) fn abreast(point: Vec3, from: Vec3, navigator: Option<&dyn Navigator>) -> Vec3 {
    let on_the_floor = |level: &dyn Navigator| {
        let near = if point.has_height() { point } else { from };
        let is_meant =
            |&it: &Vec3| it.is_level_with(near) || !point.has_height() || level.is_clear(from, it);
        level.ground(point, near.y).filter(is_meant)
    };
    navigator.and_then(on_the_floor).unwrap_or(point)
}

/// The two ends of each leg.
pub(super) fn legs(points: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
    points.windows(2).map(|leg| (leg[0], leg[1]))
}

pub(super) fn length(points: &[Vec3]) -> f64 {
    legs(points).fold(0.0, |sum, (from, to)| sum + from.distance(to))
}

/// Metres by which rounding to `f32` may move a point that is about here.
pub(super) fn rounding(point: Vec3) -> f64 {
    f64::from(point.x.abs().max(point.z.abs()).max(1.0)) * f64::from(2.0 * f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_carries_distance_through_corners_and_repeats() {
        let route = Route::new([[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, 2.0]]).unwrap();
        let mut cursor = Cursor::default();
        let points = [1.0, 0.5, 9.0].map(|metres| cursor.advance(&route, metres).unwrap());
        assert_eq!(points, [Vec3::xz(1.0, 0.0), Vec3::xz(1.0, 0.5), Vec3::xz(1.0, 2.0)]);
        assert!(cursor.is_done(&route) && cursor.advance(&route, f64::NAN).is_err());
    }

    #[test]
    fn a_refused_route_leaves_the_old_one() {
        let mut route = Route::new([[0.0, 0.0], [3.0, 4.0]]).unwrap();
        for bad in [&[][..], &[Vec3::ZERO; 4097], &[Vec3::ZERO, Vec3::xz(f32::NAN, 0.0)]] {
            assert!(route.set(bad).is_err());
            assert_eq!(route.length(), 5.0);
        }
        assert!(route.set(&[Vec3::ZERO; 4096]).is_ok());
    }

    #[test]
    fn a_follower_waits_for_the_body_and_skips_a_bounded_number() {
        let (points, mut follower) = ([Vec3::ZERO; 20], Follower::default());
        assert_eq!(follower.advance(&points, Vec3::EAST, 0.5), Some(Vec3::ZERO));
        assert_eq!(follower.ahead(&points).len(), 20);
        follower.advance(&points, Vec3::ZERO, 0.5);
        assert_eq!(follower.ahead(&points).len(), 20 - Follower::MAX_SKIPS);
    }
}
