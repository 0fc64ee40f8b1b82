//! One agent's progress toward where it was sent.

mod carry;
mod crossing;
mod footing;
mod heft;
mod journey;
mod pace;
mod planning;
mod rail;
mod refuges;
mod trip;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::carry::Course;
pub(super) use self::pace::Pace;
use self::rail::Rail;
pub(super) use self::refuges::Refuges;
pub(super) use self::trip::Errand;
use self::trip::Trip;
use super::avoidance::{Flat, Walker};
use super::route::rounding;
use super::{
    Abilities, Body, Crossing, Failure, Goal, Navigator, PlanCause, Route, RouteEvent, Status,
};
use crate::geometry::lanes::prefetch;
use crate::{ActorId, Tick, Vec3};

/// Metres that a goal may move before its route is planned again.
const DRIFT: f64 = 0.5;
/// An agent that gains fewer metres than this in two seconds has stalled, unless it is so slow
/// that this is over half of what it could.
const HEADWAY: f64 = 0.05;
/// Metres from a corner at which a body has reached it.
const NEAR: f64 = 0.001;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mover {
    pub(super) id: ActorId,
    pub(super) position: Vec3,
    pub(super) body: Body,
    pub(super) can: Abilities,
    /// Whether its navigator has storeys.
    pub(super) has_storeys: bool,
    pub(super) crossing: Option<Crossing>,
    pub(super) enabled: bool,
    pub(super) order: Order,
    pub(super) status: Status,
    pub(super) velocity: Vec3,
    /// The speed that the velocity averages, while that makes up for rounding.
    pub(super) steady_speed: Option<f32>,
    course: Option<Course>,
    pub(super) heading: Option<Vec3>,
    pub(super) plans: u64,
    /// Whether a neighbour pushed it in the last tick.
    pub(super) pushed: bool,
    /// Where its velocity should take it.
    expected: Vec3,
    pub(super) teleports: u32,
    /// Events of this tick that came about where there was no sink: an arrival, then an answer.
    pub(super) untold: [Option<RouteEvent>; 2],
    headway: Headway,
    /// The corner that it has waited too long to get to.
    overdue: Option<Vec3>,
    /// For a body with heft: its last velocity, which outlasts its order.
    pub(super) momentum: Flat,
    pub(super) walker: Walker,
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
    /// Ticks with no headway that don't count, as it was waiting behind others.
    waited: Tick,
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
            can: Abilities::default(),
            has_storeys: false,
            crossing: None,
            enabled: true,
            order: Order::None,
            status: Status::Idle,
            velocity: Vec3::ZERO,
            steady_speed: None,
            course: None,
            heading: None,
            plans: 0,
            pushed: false,
            expected: position,
            teleports: 0,
            untold: [None; 2],
            headway: Headway::default(),
            overdue: None,
            momentum: Flat::ZERO,
            walker: Walker::default(),
        }
    }

    /// Asks the cache for what a tick reads of one that is on its way.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.id);
        prefetch(&self.body);
        prefetch(&self.crossing);
        prefetch(&self.velocity);
        prefetch(&self.course);
        prefetch(&self.heading);
        prefetch(&self.untold);
        prefetch(&self.headway);
        if let Order::Go(trip) = &self.order {
            prefetch(&trip.goal);
            prefetch(&trip.asked);
            prefetch(&trip.follower);
            prefetch(&trip.errand);
            prefetch(&trip.under_way);
        }
    }

    /// Whether a tick can pass it by.
    #[inline]
    pub(super) fn is_at_rest(&self) -> bool {
        matches!(self.order, Order::None) && self.stands()
    }

    /// The same, or it has caught up with a goal that stands still.
    pub(super) fn is_idle(&self) -> bool {
        (matches!(self.order, Order::None) || self.status == Status::Arrived) && self.stands()
    }

    #[inline]
    fn stands(&self) -> bool {
        matches!(self.untold, [None, None])
            && self.velocity == Vec3::ZERO
            && self.course.is_none()
            && self.crossing.is_none()
            && self.momentum == Flat::ZERO
            && !(self.enabled && (self.body.separation.is_some() || self.body.solid))
    }

    pub(super) fn set_order(&mut self, order: Order, status: Status) {
        (self.order, self.status, self.headway) = (order, status, Headway::default());
        self.untold[1] = None;
        if self.body.solid {
            self.walker.set_off();
        }
        self.abandon_crossing();
        if self.crossing.is_none() {
            (self.velocity, self.heading, self.steady_speed) = (Vec3::ZERO, None, None);
        }
    }

    pub(super) fn go(&mut self, goal: Goal, errand: Errand, navigator: Option<&dyn Navigator>) {
        let trip =
            Trip::new(Goal { to: self.grounded(&goal, self.position, navigator), ..goal }, errand);
        self.set_order(Order::Go(trip), Status::Planning);
        if trip.is_there(self.position, navigator)
            && !trip.is_overhead(self.position)
            && self.crossing.is_none()
        {
            self.untold[0] = self.arrive();
        }
    }

    pub(super) fn follow(&mut self, route: Arc<Route>, speed: Option<f32>) {
        let is_on_the_ground = self.has_storeys && Rail::has_no_heights(&route);
        let start = if is_on_the_ground { self.position.with_y(0.0) } else { self.position };
        let along = 0.0 - start.distance(route.points()[0]);
        let rail = Rail { route, speed, along, start, is_on_the_ground };
        let done = rail.is_done();
        self.set_order(Order::Follow(rail), Status::Moving);
        if done {
            self.untold[0] = self.arrive();
        }
    }

    /// Metres beyond the straight line that a body has covered if it is now at `to`: more round
    /// the corners of a polyline, and fewer where rounding makes a zigzag of its steps.
    pub(super) fn corner_cut(&self, to: Vec3, pace: &Pace) -> f64 {
        if let (Order::Follow(rail), Some((aim, chord))) = (&self.order, self.headway.aim) {
            let stride = f64::from(rail.speed.unwrap_or(self.body.speed)) * pace.seconds();
            let cut = stride.min(rail.left()) - chord;
            if cut > rounding(to) && to.floor_distance(aim) <= rounding(to) {
                return cut;
            }
        }
        let metres = self.course.as_ref().and_then(|course| course.measure(self.position, to));
        metres.map_or(0.0, |metres| metres - self.position.distance(to))
    }

    fn arrive(&mut self) -> Option<RouteEvent> {
        let event = RouteEvent::Arrived { at: self.position };
        match &mut self.order {
            Order::Go(trip) if trip.goal.chase => {
                // Arriving withdraws its request, which it still needs if it fell short.
                trip.may_improve |= self.status != Status::Arrived && trip.on_trial.is_some();
                (self.status, self.headway) = (Status::Arrived, Headway::default());
                trip.let_downs = 0;
                let is_news = !trip.is_overhead(self.position)
                    && !std::mem::replace(&mut trip.told_arrival, true);
                is_news.then_some(event)
            }
            Order::Go(trip) if trip.is_overhead(self.position) && !trip.goal.nearest => {
                self.fail(Failure::NoRoute)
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
    pub(super) fn observe(
        &mut self,
        pace: &Pace,
        navigator: Option<&dyn Navigator>,
    ) -> Option<RouteEvent> {
        if let Some(crossing) = self.crossing {
            let event = self.observe_crossing(crossing, pace);
            if event.is_some() || self.crossing.is_some() {
                return event;
            }
        }
        let aim = self.headway.aim.take();
        let mut gained = aim.map(|(aim, was)| was - self.position.floor_distance(aim));
        let there = match &mut self.order {
            Order::None => return None,
            Order::Go(trip) => trip.is_there(self.position, navigator),
            Order::Follow(rail) if self.body.has_heft() && self.pushed => {
                let speed = f64::from(rail.speed.unwrap_or(self.body.speed));
                let along = rail.keep_near(self.position, speed * pace.rate.seconds(pace.elapsed));
                gained = gained.map(|gained| gained.max(along));
                rail.is_done()
            }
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
        let speed = f64::from(self.order.speed().unwrap_or(self.body.speed));
        if self.headway.gained >= if speed > 0.0 { HEADWAY.min(speed) } else { HEADWAY } {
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
        let ticks = std::mem::take(&mut self.headway.ticks);
        self.headway.waited = self.headway.waited.saturating_add(ticks);
    }

    /// Whether it no longer waits for one who is waiting for it.
    pub(super) fn is_impatient(&self) -> bool {
        self.overdue.is_some()
    }

    /// Whether something has kept it from where it meant to be.
    fn is_jostled(&self) -> bool {
        self.pushed || self.position.floor_distance(self.expected) > NEAR + rounding(self.position)
    }

    /// Whether that has kept it from making headway for a while.
    #[inline]
    fn is_held_up(&self, pace: &Pace) -> bool {
        (self.headway.ticks >= pace.between_plans || self.headway.waited >= pace.patience)
            && self.is_jostled()
    }

    pub(super) fn teleported(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
        (self.headway, self.crossing) = (Headway::default(), None);
        (self.momentum, self.walker) = Default::default();
        self.drop_route(PlanCause::Teleported);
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
        let room = self.is_jostled().then(|| body.room());
        let (aim, stride) = match &mut self.order {
            Order::None => return None,
            Order::Go(trip)
                if self.status == Status::Arrived && trip.is_there(position, navigator) =>
            {
                return None;
            }
            Order::Go(trip) => {
                let is_held_up = self.headway.ticks >= pace.between_plans;
                if room.is_some_and(|room| {
                    is_held_up && trip.squeezes_by(position, route, room, navigator)
                }) {
                    self.headway = Headway::default();
                }
                // In a crowd all want the same corners, so each takes them wide.
                let room =
                    room.map(|room| if body.avoids().is_some() { 2.0 * room + 1.5 } else { room });
                let aim = trip.aim(position, route, room, navigator);
                self.status = if aim.is_some() { Status::Moving } else { Status::Planning };
                let aim = aim?.with_y(position.y);
                let speed = f64::from(trip.goal.speed.unwrap_or(body.speed));
                let last = trip.follower.ahead(route).len() <= 1;
                let metres = trip.stride(position, aim, speed * pace.seconds(), navigator);
                let is_overdue = self.headway.waited >= pace.patience || self.overdue == Some(aim);
                self.overdue = (is_overdue && !last).then_some(aim);
                let left = last.then(|| position.floor_distance(aim));
                (aim, Stride { offset: toward(position, aim, metres), speed, left })
            }
            Order::Follow(rail) => {
                let speed = f64::from(rail.speed.unwrap_or(body.speed));
                let metres = speed * pace.seconds();
                // One that has left the line rejoins it at a slant.
                let slant = if body.has_heft() && self.pushed { rail.slant(position) } else { 0.0 };
                let mut exact = rail.exactly_at(rail.along + metres + slant);
                if rail.is_on_the_ground {
                    exact[1] = position.y.into();
                }
                let aim = Vec3::from_f64(exact);
                let offset = if carry::is_coarse(position, metres) {
                    let at = carry::sum(position.to_f64(), owed(self.course, position, pace));
                    let way = carry::between(at, exact);
                    way.map(|part| part * (metres / carry::length(way)).min(1.0))
                } else {
                    // The slack lets a body make up what rounding has cost it.
                    toward(position, aim, metres + rounding(position) / 4.0)
                };
                (aim, Stride { offset, speed, left: Some(rail.left()) })
            }
        };
        self.headway.aim = Some((aim, position.floor_distance(aim)));
        Some(stride)
    }

    /// Sets the velocity for this move, which is its stride with any push worked in.
    #[inline]
    pub(super) fn drive(&mut self, mut offset: [f64; 3], stride: Option<&Stride>, pace: &Pace) {
        let (position, seconds) = (self.position, pace.seconds());
        let speed = stride.map_or(self.body.speed.into(), |stride| stride.speed);
        if carry::is_coarse(position, speed * seconds) && offset != [0.0; 3] {
            let (owed, velocity) =
                (owed(self.course, position, pace), offset.map(|it| it / seconds));
            self.course = Some(Course { at: carry::sum(position.to_f64(), owed), velocity });
            // On a polyline the move is a chord, and the body is taken to go round.
            let steady = match &self.order {
                Order::Follow(rail) if !self.pushed => speed.min(rail.left() / seconds),
                _ => carry::length(velocity),
            };
            (self.steady_speed, offset) = (Some(steady as f32), carry::sum(offset, owed));
        } else {
            (self.course, self.steady_speed) = (None, None);
        }
        self.expected = position + Vec3::from_f64(offset);
        self.velocity = Vec3::from_f64(offset.map(|metres| metres / seconds));
    }
}

/// The move that rounding has kept a body from since the last call.
fn owed(course: Option<Course>, position: Vec3, pace: &Pace) -> [f64; 3] {
    course.map_or([0.0; 3], |course| course.owed(position, pace.rate.seconds(pace.elapsed)))
}

impl Order {
    /// The speed that it gives in place of the body's own.
    pub(super) fn speed(&self) -> Option<f32> {
        match self {
            Self::None => None,
            Self::Go(trip) => trip.goal.speed,
            Self::Follow(rail) => rail.speed,
        }
    }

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
