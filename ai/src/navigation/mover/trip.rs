//! Where to head on a journey by planned routes.

use serde::{Deserialize, Serialize};

use super::{DRIFT, NEAR, Refuges};
use crate::geometry::{STOREY, gap};
use crate::navigation::route::{apart, between, legs, rounding};
use crate::navigation::{Body, Failure, Follower, Goal, Navigator, PlanCause, Request};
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
    pub(super) errand: Errand,
    /// Whether a wall has opened that may give it a better route.
    pub(super) may_improve: bool,
    /// The goal of a request that it has made only to see if that is so.
    pub(super) on_trial: Option<Vec3>,
    /// How many such routes a wall has closed across.
    pub(super) let_downs: u8,
    /// Where it last lost its way, and how many times in a row.
    pub(super) strayed: (Vec3, u8),
}

/// Which routes will do.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Errand {
    Any,
    /// Those that stay within so many metres of a point.
    Near(Vec3, f64),
    /// Those that keep away from a threat. It picks its own goal.
    Flee(Refuges),
}

impl Trip {
    pub(super) fn new(mut goal: Goal, errand: Errand) -> Self {
        if let Errand::Flee(refuges) = &errand {
            goal.to = refuges.first();
        }
        Self {
            goal,
            due: Some(PlanCause::Order),
            asked: None,
            follower: Follower::default(),
            under_way: false,
            settles_for: None,
            told_arrival: false,
            errand,
            may_improve: false,
            on_trial: None,
            let_downs: 0,
            strayed: (Vec3::ZERO, 0),
        }
    }

    #[inline]
    pub(super) fn is_seeking(&self) -> bool {
        matches!(&self.errand, Errand::Flee(refuges) if refuges.is_seeking())
    }

    #[inline]
    pub(super) fn is_there(&self, position: Vec3, navigator: Option<&dyn Navigator>) -> bool {
        let within = f64::from(self.goal.within).max(rounding(position));
        let settled = |end| {
            apart(position, end, has_storeys(navigator)) <= REACH && !self.has_moved(navigator)
        };
        let is_near = position.floor_distance(self.goal.to) <= within;
        (is_near && !self.is_seeking() && !self.is_cut_off(position, navigator))
            || self.settles_for.is_some_and(settled)
    }

    /// Whether the goal is a storey or more above this point, and not within reach. A height of 0
    /// is the floor, on a level that has only one.
    pub(super) fn is_overhead(&self, point: Vec3) -> bool {
        let Goal { to, within, .. } = self.goal;
        to.y - point.y >= STOREY && to.y != 0.0 && point.distance(to) > within.into()
    }

    /// Whether a wall, or a difference in height, keeps `within` from being met at this point. On
    /// one floor there is no way up, so under a goal that is out of reach it has gone far enough.
    fn is_cut_off(&self, point: Vec3, navigator: Option<&dyn Navigator>) -> bool {
        let Goal { to, within, across, .. } = self.goal;
        let can_get_nearer = || match has_storeys(navigator) {
            true => point.distance(to) > within.into(),
            false => self.is_overhead(point) && to.y - point.y < within,
        };
        !point.is_level_with(to) && can_get_nearer()
            || !across && navigator.is_some_and(|level| level.separates(point, to))
    }

    /// Whether the goal is no longer where the route was asked for: far from it, or past a wall.
    #[inline]
    pub(super) fn has_moved(&self, navigator: Option<&dyn Navigator>) -> bool {
        self.asked.is_some_and(|(_, asked_for, _)| {
            let drift = apart(asked_for, self.goal.to, true);
            let has_slipped = |level: &dyn Navigator| level.separates(asked_for, self.goal.to);
            drift > DRIFT || (drift > 0.0 && navigator.is_some_and(has_slipped))
        })
    }

    /// A goal that may be met across a wall needs no route all the way to it, nor one round the
    /// wall if walking up to that will do.
    pub(super) fn request(&self, asker: Request, navigator: Option<&dyn Navigator>) -> Request {
        let (Goal { to, within, nearest, across, speed, .. }, from) = (self.goal, asker.from);
        let part = (f64::from(within) - 2.0 * (REACH + rounding(to))) / from.floor_distance(to);
        let brink = (across && part > 0.0 && part < 1.0).then(|| between(to, from, part));
        let will_do = |&brink: &Vec3| {
            navigator.is_some_and(|level| {
                level.separates(brink, to)
                    && level.is_walkable(brink)
                    && level.is_clear(from, brink)
            })
        };
        let to = brink.filter(will_do).unwrap_or(to);
        Request { to, nearest: nearest || across, speed: speed.unwrap_or(asker.speed), ..asker }
    }

    /// Why a route that was asked for to this point won't do.
    pub(super) fn refusal(&self, route: &[Vec3], to: Vec3, storeys: bool) -> Option<Failure> {
        let Goal { within, nearest, across, .. } = self.goal;
        if across && !nearest && apart(*route.last()?, to, storeys) > within.into() {
            return Some(Failure::NoRoute);
        }
        let Errand::Near(centre, metres) = self.errand else { return None };
        route.iter().any(|&point| apart(point, centre, storeys) > metres).then_some(Failure::TooFar)
    }

    /// Whether a route ends down a passage so narrow that a large body would stick on the way. The
    /// last leg, unlike the others, keeps from walls only as far as the goal itself does.
    pub(super) fn ends_in_a_nook(
        &self,
        route: &[Vec3],
        radius: f32,
        level: &dyn Navigator,
    ) -> bool {
        let &[.., before, end] = route else { return false };
        let part = f64::from(self.goal.within.max(radius)) / before.floor_distance(end);
        let is_tight = |room| room < f64::from(radius) - REACH;
        radius > Body::default().radius
            && part < 1.0
            && level.clearance(end).is_some_and(is_tight)
            && level.clearance(between(end, before, part)).is_some_and(is_tight)
    }

    /// Whether it would take such a route in place of one that it has.
    pub(super) fn suits(&self, route: &[Vec3], to: Vec3, storeys: bool) -> bool {
        match &self.errand {
            Errand::Flee(refuges) => refuges.is_safe(route),
            _ => self.refusal(route, to, storeys).is_none(),
        }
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

    /// Gives up a corner that it is near and can't get to, if no wall is squarely in the way on.
    /// Two who want the same corner from opposite sides would otherwise dance round it.
    pub(super) fn squeezes_by(
        &mut self,
        position: Vec3,
        route: &[Vec3],
        room: f64,
        navigator: Option<&dyn Navigator>,
    ) -> bool {
        let &[corner, next, ..] = self.follower.ahead(route) else { return false };
        let goes_on = position.floor_distance(corner) <= room
            && navigator.is_some_and(|level| !level.separates(position, next));
        if goes_on {
            self.follower.advance(route, corner, 0.0);
        }
        goes_on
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

    /// Metres to go toward `aim`, of the `most` that it could.
    #[inline]
    pub(super) fn stride(
        &self,
        position: Vec3,
        aim: Vec3,
        most: f64,
        navigator: Option<&dyn Navigator>,
    ) -> f64 {
        let needed = self.needed(position, aim);
        if needed < most && !self.is_cut_off(position, navigator) { needed } else { most }
    }

    /// Metres toward `aim` after which the body is just inside `within`, so that a chase keeps
    /// pace with a slow target instead of stopping and starting.
    fn needed(&self, position: Vec3, aim: Vec3) -> f64 {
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

fn has_storeys(navigator: Option<&dyn Navigator>) -> bool {
    navigator.is_some_and(Navigator::has_storeys)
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
