//! One agent's progress toward where it was sent.

mod journey;
mod pace;
mod rail;
mod trip;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use self::pace::Pace;
use self::rail::Rail;
use self::trip::Trip;
use super::route::{self, rounding};
use super::{
    Body, Failure, Follower, Found, Goal, Navigator, PlanCause, Request, Route, RouteEvent, Status,
};
use crate::{ActorId, Tick, Vec3};

/// Metres that a goal may move before its route is planned again.
const DRIFT: f64 = 0.5;
/// An agent that gains fewer metres than this in two seconds has stalled.
const HEADWAY: f64 = 0.05;
/// Metres from a corner at which a body has reached it.
const NEAR: f64 = 0.001;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mover {
    pub(super) id: ActorId,
    pub(super) position: Vec3,
    pub(super) body: Body,
    pub(super) enabled: bool,
    pub(super) order: Order,
    pub(super) status: Status,
    pub(super) velocity: Vec3,
    pub(super) heading: Option<Vec3>,
    pub(super) plans: u64,
    /// Whether a neighbour pushed it in the last tick.
    pub(super) pushed: bool,
    /// Where its velocity should take it.
    pub(super) expected: Vec3,
    /// Events of this tick that came about where there was no sink: an arrival, then an answer.
    pub(super) untold: [Option<RouteEvent>; 2],
    headway: Headway,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Order {
    None,
    Go(Trip),
    Follow(Rail),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Headway {
    /// The point last steered for, and how far off it was.
    aim: Option<(Vec3, f64)>,
    gained: f64,
    ticks: Tick,
}

/// The move that a mover wants to have made by the next call.
pub(super) struct Stride {
    pub(super) offset: [f64; 3],
    pub(super) speed: f64,
    /// Metres left, when this leg ends the journey.
    pub(super) left: Option<f64>,
}

impl Mover {
    pub(super) fn new(id: ActorId, position: Vec3, body: Body) -> Self {
        Self {
            id,
            position,
            body,
            enabled: true,
            order: Order::None,
            status: Status::Idle,
            velocity: Vec3::ZERO,
            heading: None,
            plans: 0,
            pushed: false,
            expected: position,
            untold: [None; 2],
            headway: Headway::default(),
        }
    }

    /// Whether a tick can pass it by.
    #[inline]
    pub(super) fn is_at_rest(&self) -> bool {
        matches!(self.order, Order::None)
            && matches!(self.untold, [None, None])
            && self.velocity == Vec3::ZERO
            && !(self.enabled && self.body.separation.is_some())
    }

    pub(super) fn set_order(&mut self, order: Order, status: Status) {
        (self.order, self.status, self.headway) = (order, status, Headway::default());
        (self.velocity, self.heading, self.untold[1]) = (Vec3::ZERO, None, None);
    }

    pub(super) fn go(&mut self, goal: Goal) {
        if self.set_out(goal, false).is_there(self.position) {
            self.untold[0] = self.arrive();
        }
    }

    fn set_out(&mut self, goal: Goal, told_arrival: bool) -> Trip {
        let trip = Trip {
            goal,
            due: Some(PlanCause::Order),
            asked: None,
            follower: Follower::default(),
            under_way: false,
            settles_for: None,
            told_arrival,
        };
        self.set_order(Order::Go(trip), Status::Planning);
        trip
    }

    pub(super) fn follow(&mut self, route: Arc<Route>, speed: Option<f32>) {
        let along = 0.0 - self.position.distance(route.points()[0]);
        let rail = Rail { route, speed, along, start: self.position };
        let done = rail.is_done();
        self.set_order(Order::Follow(rail), Status::Moving);
        if done {
            self.untold[0] = self.arrive();
        }
    }

    /// Metres of polyline, beyond the straight line, that a body has covered if it is now at `to`.
    pub(super) fn corner_cut(&self, to: Vec3, pace: &Pace) -> f64 {
        let (Order::Follow(rail), Some((aim, chord))) = (&self.order, self.headway.aim) else {
            return 0.0;
        };
        let stride = f64::from(rail.speed.unwrap_or(self.body.speed)) * pace.seconds();
        let cut = stride.min(rail.left()) - chord;
        if cut > rounding(to) && to.floor_distance(aim) <= rounding(to) { cut } else { 0.0 }
    }

    fn arrive(&mut self) -> Option<RouteEvent> {
        let event = RouteEvent::Arrived { at: self.position };
        match &mut self.order {
            Order::Go(trip) if trip.goal.chase => {
                (self.status, self.headway) = (Status::Arrived, Headway::default());
                (!std::mem::replace(&mut trip.told_arrival, true)).then_some(event)
            }
            _ => {
                self.set_order(Order::None, Status::Arrived);
                Some(event)
            }
        }
    }

    fn fail(&mut self, reason: Failure) -> Option<RouteEvent> {
        let to = self.order.end()?;
        self.set_order(Order::None, Status::Failed(reason));
        Some(RouteEvent::Failed { reason, to })
    }

    /// Takes in where the body has got to since it was last steered.
    #[inline]
    pub(super) fn observe(&mut self, pace: &Pace) -> Option<RouteEvent> {
        let aim = self.headway.aim.take();
        let mut gained = aim.map(|(aim, was)| was - self.position.floor_distance(aim));
        let there = match &mut self.order {
            Order::None => return None,
            Order::Go(trip) => trip.is_there(self.position),
            Order::Follow(rail) => {
                let (aim, was) = aim?;
                let speed = f64::from(rail.speed.unwrap_or(self.body.speed));
                let slack = if self.pushed { self.body.room() } else { 0.0 };
                // It has gone as far as the time allows, or else some of the way that it was sent.
                let whole = speed * pace.rate.seconds(pace.elapsed);
                let lead = (speed * pace.rate.seconds(pace.last_span)).min(rail.left());
                let short = self.position.floor_distance(aim);
                let mut strides = [whole].into_iter().chain((lead > short).then_some(lead - short));
                let may_cut = pace.last_span > 1;
                gained = strides
                    .find(|&it| rail.keep_up(self.position, it, slack))
                    .or_else(|| may_cut.then(|| rail.keep_abreast(lead, was, short))?)
                    .or(gained);
                rail.is_done()
            }
        };
        if there {
            return self.arrive();
        }
        self.headway.gained += gained?;
        // A body can't be blamed for a hitch that its velocity did not allow for.
        self.headway.ticks = self.headway.ticks.saturating_add(pace.elapsed.min(pace.last_span));
        if self.headway.gained >= HEADWAY {
            self.headway = Headway::default();
        }
        (self.headway.ticks >= pace.patience).then(|| self.fail(Failure::Stalled))?
    }

    /// How its order stands. A failure shows only once it has been told of, as a brain that
    /// sleeps would not see it sooner.
    #[inline]
    pub(super) fn told_status(&self) -> Status {
        let is_untold = matches!(self.untold[1], Some(RouteEvent::Failed { .. }));
        if is_untold { Status::Planning } else { self.status }
    }

    pub(super) fn is_chasing(&self) -> bool {
        matches!(&self.order, Order::Go(trip) if trip.goal.chase)
    }

    /// Waiting behind others is not stalling.
    pub(super) fn wait_in_line(&mut self) {
        self.headway.ticks = 0;
    }

    pub(super) fn teleported(&mut self) {
        self.headway = Headway::default();
        self.drop_route(PlanCause::Teleported);
    }

    /// A chase that fell short never ends, so nothing else would make it try again.
    pub(super) fn wall_opened(&mut self, navigator: Option<&dyn Navigator>) {
        if let Order::Go(Trip { goal, settles_for: Some(_), .. }) = self.order
            && goal.chase
            && navigator.is_some_and(|level| level.connects(self.position, goal.to) != Some(false))
        {
            self.drop_route(PlanCause::WallOpened);
        }
    }

    /// Stands until it has a new route.
    pub(super) fn drop_route(&mut self, cause: PlanCause) {
        if let Order::Go(trip) = &mut self.order {
            (trip.under_way, trip.settles_for) = (false, None);
            trip.due = trip.due.or(Some(cause));
        }
    }

    /// The legs still to be walked.
    pub(super) fn way<'a>(&self, route: &'a [Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + 'a {
        let ahead = match &self.order {
            Order::Go(trip) => trip.follower.ahead(route),
            _ => &[],
        };
        std::iter::once(self.position).chain(ahead.iter().copied()).zip(ahead.iter().copied())
    }

    /// The request to make in this tick, if any. `queued` says whether one is waiting already.
    #[inline]
    pub(super) fn ask(
        &mut self,
        pace: &Pace,
        route: &[Vec3],
        queued: bool,
        navigator: Option<&dyn Navigator>,
    ) -> Option<Request> {
        let Order::Go(trip) = &mut self.order else { return None };
        if self.status == Status::Arrived && trip.goal.chase && trip.is_there(self.position) {
            return None;
        }
        let cause = trip.due.take().or_else(|| {
            let (cause, asked_for, at) = trip.asked?;
            let drift = asked_for.floor_distance(trip.goal.to);
            if queued {
                return (drift > 0.0).then_some(cause);
            }
            let rested = pace.now.saturating_sub(at) >= pace.between_plans;
            let lost = || {
                trip.follower.ahead(route).is_empty()
                    && trip.last_stretch(self.position, navigator).is_none()
            };
            (rested && (drift > DRIFT || lost())).then_some(PlanCause::GoalMoved)
        })?;
        self.plans += u64::from(!queued || trip.asked.is_none());
        trip.asked = Some((cause, trip.goal.to, pace.now));
        let Goal { to, nearest, .. } = trip.goal;
        Some(Request { radius: self.body.radius, nearest, ..Request::new(self.position, to) })
    }

    /// Takes the planner's answer.
    pub(super) fn adopt(
        &mut self,
        now: Tick,
        answer: Result<Found, Failure>,
        route: &[Vec3],
        navigator: Option<&dyn Navigator>,
    ) {
        let Order::Go(trip) = &mut self.order else { return };
        let Some((cause, asked_for, at)) = &mut trip.asked else { return };
        let (found, from, to) = match answer {
            Ok(found) => (found, route[0], route[route.len() - 1]),
            Err(reason) => return self.untold[1] = self.fail(reason),
        };
        let next = trip::join(self.position, route, navigator);
        // One that has walked out of reach of its new route stands, and asks again from there.
        let is_lost =
            next.is_none() && trip.under_way && from.floor_distance(self.position) > DRIFT;
        let next = if is_lost { route.len() } else { next.unwrap_or(0) };
        trip.follower = Follower::heading_for(next as u32);
        trip.settles_for = (trip.goal.nearest && to.floor_distance(*asked_for) > 0.0).then_some(to);
        // A wall that opened in vain leaves it where it had arrived.
        trip.told_arrival &=
            *cause == PlanCause::WallOpened && to.floor_distance(self.position) <= trip::REACH;
        (trip.under_way, *at) = (true, now);
        let (length, cost) = (route::length(route), found.cost);
        self.untold[1] = Some(RouteEvent::Planned { cause: *cause, from, to, length, cost });
        if is_lost {
            self.drop_route(PlanCause::GoalMoved);
        }
    }

    /// Decides where to be next, leaving others aside.
    #[inline]
    pub(super) fn steer(
        &mut self,
        pace: &Pace,
        route: &[Vec3],
        navigator: Option<&dyn Navigator>,
    ) -> Option<Stride> {
        let (position, body) = (self.position, self.body);
        let (aim, stride) = match &mut self.order {
            Order::None => return None,
            Order::Go(trip) if self.status == Status::Arrived && trip.is_there(position) => {
                return None;
            }
            Order::Go(trip) => {
                let missed = position.floor_distance(self.expected) > NEAR + rounding(position);
                let room = (self.pushed || missed).then(|| body.room());
                let aim = trip.aim(position, route, room, navigator);
                self.status = if aim.is_some() { Status::Moving } else { Status::Planning };
                let aim = aim?.with_y(position.y);
                let speed = f64::from(trip.goal.speed.unwrap_or(body.speed));
                let last = trip.follower.ahead(route).len() <= 1;
                let metres = (speed * pace.seconds()).min(trip.needed(position, aim));
                let left = last.then(|| position.floor_distance(aim));
                (aim, Stride { offset: toward(position, aim, metres), speed, left })
            }
            Order::Follow(rail) => {
                let speed = f64::from(rail.speed.unwrap_or(body.speed));
                let metres = speed * pace.seconds();
                let aim = rail.point_at(rail.along + metres);
                // The slack lets a body make up what rounding has cost it.
                let offset = toward(position, aim, metres + rounding(position) / 4.0);
                (aim, Stride { offset, speed, left: Some(rail.left()) })
            }
        };
        self.headway.aim = Some((aim, position.floor_distance(aim)));
        Some(stride)
    }
}

impl Order {
    pub(super) fn end(&self) -> Option<Vec3> {
        match self {
            Self::None => None,
            Self::Go(trip) => Some(trip.goal.to),
            Self::Follow(rail) => rail.route.points().last().copied(),
        }
    }
}

impl Body {
    /// Metres by which a body that is not where it meant to be may miss a corner.
    fn room(&self) -> f64 {
        self.separation.map_or(0.0, |apart| apart.distance / 2.0).max(self.radius).into()
    }
}

/// The move of `metres` from one point toward the other, and never past it.
fn toward(from: Vec3, to: Vec3, metres: f64) -> [f64; 3] {
    let distance = from.distance(to);
    let part = if metres >= distance { 1.0 } else { metres / distance };
    let (from, to) = (from.to_f64(), to.to_f64());
    [0, 1, 2].map(|axis| (to[axis] - from[axis]) * part)
}
