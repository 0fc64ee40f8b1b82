//! Where to head on a journey by planned routes.

use serde::{Deserialize, Serialize};

use super::{DRIFT, NEAR};
use crate::geometry::gap;
use crate::navigation::route::{legs, rounding};
use crate::navigation::{Follower, Goal, Navigator, PlanCause};
use crate::{Tick, Vec3};

/// Metres from the end of a route at which a body has reached it.
pub(super) const REACH: f64 = 0.01;

/// A journey by planned routes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trip {
    pub(crate) goal: Goal,
    /// Why it must ask for a route at once, if it must.
    pub(crate) due: Option<PlanCause>,
    /// Why it last asked, where the goal was then, and the tick of that or of the answer.
    pub(super) asked: Option<(PlanCause, Vec3, Tick)>,
    pub(super) follower: Follower,
    /// Whether it has had a route since it was last told to drop one. Only then may it walk the
    /// last stretch to a goal that has drifted without asking for another.
    pub(super) under_way: bool,
    /// The route's end, where that is only as near as the agent can get.
    pub(super) settles_for: Option<Vec3>,
    pub(super) told_arrival: bool,
}

impl Trip {
    pub(super) fn is_there(&self, position: Vec3) -> bool {
        let within = f64::from(self.goal.within).max(rounding(position));
        let settled = |end: Vec3| {
            let stays = |(_, asked_for, _)| self.goal.to.floor_distance(asked_for) <= DRIFT;
            position.floor_distance(end) <= REACH && self.asked.is_some_and(stays)
        };
        position.floor_distance(self.goal.to) <= within || self.settles_for.is_some_and(settled)
    }

    pub(super) fn aim(
        &mut self,
        position: Vec3,
        route: &[Vec3],
        room: Option<f64>,
        navigator: Option<&dyn Navigator>,
    ) -> Option<Vec3> {
        // A body that is jostled or has momentum may never stand on a corner. It goes on once it is
        // near and the way on is clear.
        if let (Some(room), [corner, next, ..]) = (room, self.follower.ahead(route))
            && position.floor_distance(*corner) <= room
            && navigator.is_some_and(|level| level.is_clear(position, *next))
        {
            self.follower.advance(route, *corner, 0.0);
        }
        let next = self.follower.advance(route, position, rounding(position).max(NEAR));
        next.or_else(|| self.last_stretch(position, navigator))
    }

    /// The point to walk straight to when the route has run out, if there is one.
    pub(super) fn last_stretch(
        &self,
        position: Vec3,
        navigator: Option<&dyn Navigator>,
    ) -> Option<Vec3> {
        let to = self.settles_for.unwrap_or(self.goal.to);
        (self.under_way && navigator?.is_clear(position, to)).then_some(to)
    }

    /// Metres toward `aim` after which the body is just inside `within`, so that a chase keeps
    /// pace with a slow target instead of stopping and starting.
    pub(super) fn needed(&self, position: Vec3, aim: Vec3) -> f64 {
        let within = f64::from(self.goal.within) - REACH - rounding(position);
        if within <= 0.0 {
            return f64::INFINITY;
        }
        let ([x, _, z], [ax, _, az]) = (position.to_f64(), aim.to_f64());
        let [gx, _, gz] = self.goal.to.to_f64();
        let (leg, direct) = (position.floor_distance(aim), position.floor_distance(self.goal.to));
        let along = ((gx - x) * (ax - x) + (gz - z) * (az - z)) / leg;
        let inside = within * within - (direct * direct - along * along);
        if along > 0.0 && inside > 0.0 { (along - inside.sqrt()).max(0.0) } else { f64::INFINITY }
    }
}

/// The point of a new route to head for, unless there is no straight way to one. A body may have
/// moved on while it waited, and goes back toward the start only if it must.
pub(super) fn join(
    position: Vec3,
    route: &[Vec3],
    navigator: Option<&dyn Navigator>,
) -> Option<usize> {
    if route[0] == position {
        return Some(1);
    }
    let gaps = legs(route).map(|(from, to)| gap(position, from, to));
    let nearest = (1..).zip(gaps).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(end, _)| end);
    let is_clear = |&at: &usize| navigator.is_some_and(|level| level.is_clear(position, route[at]));
    [nearest, nearest.min(1), 0].into_iter().find(is_clear)
}
