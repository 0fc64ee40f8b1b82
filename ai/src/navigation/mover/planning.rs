//! When a mover asks for a route, and what it makes of the answer.

use std::task::Poll;

use super::trip::{self, Errand, Trip};
use super::{DRIFT, Mover, Order, Pace};
use crate::geometry::WallId;
use crate::navigation::route::{self, apart};
use crate::navigation::{
    Abilities, Body, Failure, Follower, Found, Navigator, PlanCause, Request, RouteEvent, Status,
};
use crate::{Meter, Tick, Vec3};

/// After this many short cuts have closed on it, a trip takes no more. A door that opens and
/// closes in turn could otherwise lead it to and fro for ever.
const LET_DOWNS: u8 = 2;
/// How often in a row it may lose its way on one spot and plan again. Then it is left to stall.
const STRAYS: u8 = 8;
/// Metres nearer to its goal that a trip which falls short will plan again for.
const NEARER: f64 = 0.1;

impl Mover {
    /// Stands until it has a new route.
    pub(crate) fn drop_route(&mut self, cause: PlanCause) {
        if let Order::Go(trip) = &mut self.order {
            let was_short_cut = matches!(trip.asked, Some((PlanCause::WallOpened, ..)));
            let is_let_down = was_short_cut && cause == PlanCause::WallClosed;
            trip.let_downs = trip.let_downs.saturating_add(is_let_down.into());
            (trip.under_way, trip.settles_for) = (false, None);
            trip.due = trip.due.or(Some(cause));
        }
    }

    /// The legs still to be walked.
    pub(crate) fn way<'a>(&self, route: &'a [Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + 'a {
        let ahead = match &self.order {
            Order::Go(trip) => trip.follower.ahead(route),
            _ => &[],
        };
        std::iter::once(self.position).chain(ahead.iter().copied()).zip(ahead.iter().copied())
    }

    fn metres_left(&self, route: &[Vec3]) -> f64 {
        self.way(route).map(|(from, to)| from.floor_distance(to)).sum()
    }

    /// Metres beyond which no wall can close its way, shorten it, or be the door that it is opening.
    pub(crate) fn concern(&self, route: &[Vec3]) -> Option<f64> {
        /// More than an arm's length, and than rounding takes.
        const MARGIN: f64 = 0.5;
        let door = self.crossing.map(|it| self.position.floor_distance(it.passage.from));
        let way = matches!(self.order, Order::Go(_)).then(|| self.metres_left(route));
        Some(door.into_iter().chain(way).reduce(f64::max)? + MARGIN)
    }

    /// Has it look for a better route, if one could lead through the wall. `is_searching` says
    /// that its search has begun, and so won't see the opening.
    pub(crate) fn wall_opened(
        &mut self,
        wall: WallId,
        route: &[Vec3],
        is_searching: bool,
        navigator: &dyn Navigator,
    ) {
        let left = self.metres_left(route);
        let Order::Go(trip) = &mut self.order else { return };
        let may_shorten =
            || is_clearly_shorter(navigator.least_through(wall, self.position, trip.goal.to), left);
        trip.may_improve |= trip.settles_for.is_some()
            || (trip.let_downs < LET_DOWNS && (is_searching || may_shorten()));
    }

    /// The request to make in this tick, if any. `queued` says whether one is waiting already.
    #[inline]
    pub(crate) fn ask(
        &mut self,
        pace: &Pace,
        route: &[Vec3],
        queued: bool,
        navigator: Option<&dyn Navigator>,
    ) -> Option<Request> {
        let (position, is_held_up) = (self.position, self.is_held_up(pace));
        let (body, can) = (self.body, self.can);
        let Order::Go(trip) = &mut self.order else { return None };
        if trip.is_seeking() || self.crossing.is_some() {
            return None;
        }
        trip.on_trial = trip.on_trial.filter(|_| queued);
        let is_waiting = queued && trip.on_trial.is_none();
        let rests = self.status == Status::Arrived && trip.is_there(position, navigator);
        let due = trip.due;
        let cause = || {
            let (cause, asked_for, at) = trip.asked?;
            let drift = apart(asked_for, trip.goal.to, true);
            if is_waiting {
                return (drift > 0.0).then_some(cause);
            }
            if pace.now.saturating_sub(at) < pace.between_plans {
                return None;
            }
            let Some(&corner) = trip.follower.ahead(route).first() else {
                let is_lost =
                    trip.has_moved(navigator) || trip.last_stretch(position, navigator).is_none();
                return is_lost.then_some(PlanCause::GoalMoved);
            };
            if trip.has_moved(navigator) {
                return Some(PlanCause::GoalMoved);
            }
            (is_held_up && !navigator?.is_clear(position, corner) && trip.strays(position))
                .then_some(PlanCause::LostWay)
        };
        let cause = if rests { None } else { due.or_else(cause) };
        let Some(cause) = cause else {
            let is_on_trial = trip.may_improve && !queued && trip.under_way;
            if is_on_trial {
                (trip.may_improve, trip.on_trial) = (false, Some(trip.goal.to));
            }
            return is_on_trial.then(|| trip.request(asking(position, body, can), navigator));
        };
        if cause == PlanCause::LostWay {
            // Its time runs on, but the ground that it lost was on another route.
            self.headway.gained = 0.0;
        }
        self.plans += u64::from(!is_waiting || trip.asked.is_none());
        trip.asked = Some((cause, trip.goal.to, pace.now));
        (trip.due, trip.may_improve, trip.on_trial) = (None, false, None);
        Some(trip.request(asking(position, body, can), navigator))
    }

    /// What its body asks of a route from where it is, but for the goal.
    pub(crate) fn request(&self) -> Request {
        asking(self.position, self.body, self.can)
    }

    /// Whether it is fleeing, and has yet to choose where to.
    #[inline]
    pub(crate) fn is_seeking(&self) -> bool {
        matches!(&self.order, Order::Go(trip) if trip.is_seeking())
    }

    /// The request for the next refuge, if one is found with the meter's steps.
    pub(crate) fn seek(
        &mut self,
        now: Tick,
        meter: &mut Meter,
        navigator: Option<&dyn Navigator>,
    ) -> Option<Request> {
        let asker = Some(self.request()).filter(|_| self.crossing.is_none())?;
        let Order::Go(trip) = &mut self.order else { return None };
        let Errand::Flee(refuges) = &mut trip.errand else { return None };
        let failure = match navigator.map(|level| refuges.next(self.position, level, meter)) {
            Some(Poll::Pending) => return None,
            Some(Poll::Ready(Some(to))) => {
                self.plans += u64::from(trip.asked.is_none());
                let cause = trip.asked.map_or(PlanCause::Order, |(cause, ..)| cause);
                (trip.goal.to, trip.asked) = (to, Some((cause, to, now)));
                (trip.due, trip.may_improve) = (None, false);
                return Some(trip.request(asker, navigator));
            }
            Some(Poll::Ready(None)) => {
                trip.goal.to = refuges.first();
                Failure::NoRoute
            }
            None => Failure::NoNavigator,
        };
        self.untold[1] = self.fail(failure);
        None
    }

    /// Whether it only asked in case there was a better route than its `old`, and the `new`, which
    /// is empty if there is none, is not.
    pub(crate) fn declines(&self, old: &[Vec3], new: &[Vec3]) -> bool {
        let Order::Go(trip @ Trip { on_trial: Some(to), .. }) = &self.order else { return false };
        let Some(end) =
            new.last().filter(|_| trip.due.is_none() && trip.suits(new, *to, self.has_storeys))
        else {
            return true;
        };
        let short_of = |end| apart(end, *to, self.has_storeys);
        let (short, was_short) =
            (short_of(*end), trip.settles_for.or(old.last().copied()).map(short_of));
        let gain = was_short.unwrap_or(0.0) - short;
        let is_nearer = trip.settles_for.is_some() && (gain > NEARER || short == 0.0 && gain > 0.0);
        !is_nearer && !is_clearly_shorter(route::length(new), self.metres_left(old))
    }

    /// Takes the planner's answer.
    pub(crate) fn adopt(
        &mut self,
        now: Tick,
        answer: Result<Found, Failure>,
        route: &[Vec3],
        navigator: Option<&dyn Navigator>,
    ) {
        let Order::Go(trip) = &mut self.order else { return };
        if let Some(to) = trip.on_trial.take() {
            (trip.asked, self.plans) = (Some((PlanCause::WallOpened, to, now)), self.plans + 1);
        }
        let Some((cause, asked_for, _)) = trip.asked else { return };
        if let Errand::Flee(refuges) = &mut trip.errand
            && answer != Err(Failure::StartBlocked)
            && !refuges.accepts(asked_for, answer.ok().map(|_| route))
        {
            trip.under_way = false;
            return;
        }
        let sticks = |level| trip.ends_in_a_nook(route, self.body.radius, level);
        let blocked = || navigator.is_some_and(sticks).then_some(Failure::GoalBlocked);
        let refusal = |found| {
            trip.refusal(route, asked_for, self.has_storeys).or_else(blocked).map_or(Ok(found), Err)
        };
        let (found, from, to) = match answer.and_then(refusal) {
            Ok(found) => (found, route[0], route[route.len() - 1]),
            Err(reason) => return self.untold[1] = self.fail(reason),
        };
        let next = trip::join(self.position, route, navigator);
        // One that has walked out of reach of its new route stands, and asks again from there.
        let is_lost =
            next.is_none() && trip.under_way && from.floor_distance(self.position) > DRIFT;
        let next = if is_lost { route.len() } else { next.unwrap_or(0) };
        trip.follower = Follower::heading_for(next as u32);
        let enough = if trip.goal.across { trip.goal.within.into() } else { 0.0 };
        trip.settles_for =
            (trip.goal.nearest && apart(to, asked_for, self.has_storeys) > enough).then_some(to);
        (trip.under_way, trip.told_arrival) = (true, false);
        trip.asked = Some((cause, asked_for, now));
        let (length, cost) = (route::length(route), found.cost);
        self.untold[1] = Some(RouteEvent::Planned { cause, from, to, length, cost });
        if is_lost {
            self.drop_route(PlanCause::GoalMoved);
        }
    }
}

impl Trip {
    /// Notes that it has lost its way here, and says whether that is still worth a new route.
    fn strays(&mut self, position: Vec3) -> bool {
        let (spot, times) = self.strayed;
        let is_again = spot.floor_distance(position) <= DRIFT;
        self.strayed = if is_again { (spot, times.saturating_add(1)) } else { (position, 1) };
        self.strayed.1 <= STRAYS
    }
}

fn asking(from: Vec3, Body { radius, speed, .. }: Body, can: Abilities) -> Request {
    Request { radius, speed, can, ..Request::new(from, from) }
}

/// Whether a way is shorter than another by a tenth, and by a metre.
fn is_clearly_shorter(metres: f64, than: f64) -> bool {
    than - metres > (than / 10.0).max(1.0)
}
