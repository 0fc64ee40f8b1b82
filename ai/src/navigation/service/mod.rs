//! The service that moves agents.

mod doors;
mod passages;
mod read;
mod save;
mod velocity;

use std::sync::Arc;
use std::task::Poll;

use self::doors::Concerns;
pub(crate) use self::save::NavigationState;
use self::velocity::set_velocity;
use super::avoidance::{Flat, Throng};
use super::mover::{Errand, Mover, Order, Pace, Refuges};
use super::order::not_negative;
use super::planner::{Planner, Ticket};
use super::separation::Crowd;
use super::{
    Body, Failure, Goal, Navigator, PlanCause, Request, Route, RouteEvent, Status, TerrainId,
};
use crate::geometry::lanes::prefetch;
use crate::{ActorId, Error, Meter, Rate, Tick, Vec3, Work};

/// Turns orders into routes, and routes into the velocity that each agent wants. It never moves a
/// body.
///
/// In each tick, give it the bodies' positions, call [`observe`](Self::observe), give any orders,
/// call [`advance`](Self::advance) and read the velocities. None of that allocates. Reading about
/// an actor that is gone gives what an idle one would.
pub struct Navigation {
    planner: Planner,
    movers: Vec<Option<Mover>>,
    /// A bit for each mover that a tick must visit.
    awake: Vec<u64>,
    /// How many movers keep away from others.
    separating: usize,
    crowd: Crowd,
    /// How many are solid.
    solid: usize,
    throng: Throng,
    pace: Pace,
    out_of_room: u64,
    /// How many times a wall has opened.
    openings: u32,
    concerns: Concerns,
}

impl Navigation {
    /// A service with no navigator, where agents can follow given points and keep apart, and any
    /// other order fails with [`Failure::NoNavigator`].
    pub fn new(rate: Rate) -> Self {
        Self {
            planner: Planner::unlimited(),
            movers: Vec::new(),
            awake: Vec::new(),
            separating: 0,
            crowd: Crowd::default(),
            solid: 0,
            throng: Throng::default(),
            pace: Pace::new(rate),
            out_of_room: 0,
            openings: 0,
            concerns: Concerns::default(),
        }
    }

    /// Plans with this navigator from now on. Agents on their way plan again.
    pub fn set_navigator(&mut self, navigator: Box<dyn Navigator>) {
        self.planner.set_navigator(navigator);
        for mover in self.movers.iter_mut().flatten() {
            self.planner.admit(mover.body.radius);
            mover.set_storeys(self.planner.navigator().is_some_and(Navigator::has_storeys));
            mover.drop_route(PlanCause::Order);
            self.planner.drop_route(mover.id.slot());
        }
        self.make_room();
    }

    /// The navigator, which answers questions about the level.
    pub fn navigator(&self) -> Option<&dyn Navigator> {
        self.planner.navigator()
    }

    /// The navigator whose routes fit the actor's body. It is another than the game's own if the
    /// body is too wide for that one's.
    #[inline]
    pub fn navigator_for(&self, actor: ActorId) -> Option<&dyn Navigator> {
        self.planner.navigator_for(self.mover(actor).map_or(0.0, |mover| mover.body.radius))
    }

    /// Adds an actor that may be given orders, and that others keep away from. It may allocate.
    pub fn add(&mut self, actor: ActorId, position: Vec3, body: Body) -> Result<(), Error> {
        position.finite("the position")?;
        body.validate()?;
        self.planner.add(actor)?;
        self.planner.admit(body.radius);
        if actor.slot() >= self.movers.len() {
            self.movers.resize(actor.slot() + 1, None);
        }
        let has_storeys = self.has_storeys();
        self.movers[actor.slot()]
            .insert(Mover::new(actor, position, body))
            .set_storeys(has_storeys);
        self.separating += usize::from(body.separation.is_some());
        self.solid += usize::from(body.solid);
        self.make_room();
        self.wake(actor.slot());
        Ok(())
    }

    fn make_room(&mut self) {
        self.awake.resize(self.movers.len().div_ceil(64), 0);
        self.concerns.forget();
        if self.planner.has_walls() {
            self.concerns.grow_to(self.movers.len());
        }
        if self.separating > 0 {
            self.crowd.grow_to(self.movers.len());
        }
        if self.solid > 0 {
            self.throng.grow_to(self.solid);
        }
    }

    /// Forgets an actor.
    pub fn remove(&mut self, actor: ActorId) -> Result<(), Error> {
        self.separating -= usize::from(self.mover_mut(actor)?.body.separation.is_some());
        self.solid -= usize::from(self.mover_mut(actor)?.body.solid);
        self.movers[actor.slot()] = None;
        self.planner.remove(actor)
    }

    /// Tells where the actor's body has got to.
    #[inline]
    pub fn set_position(&mut self, actor: ActorId, position: Vec3) -> Result<(), Error> {
        self.mover_mut(actor)?.position = position.finite("the position")?;
        Ok(())
    }

    /// Tells that the actor was put somewhere else, so that its route no longer serves.
    pub fn teleport(&mut self, actor: ActorId, position: Vec3) -> Result<(), Error> {
        self.set_position(actor, position)?;
        self.mover_mut(actor)?.teleported();
        self.planner.drop_route(actor.slot());
        Ok(())
    }

    /// Changes the actor's own speed, in metres a second.
    pub fn set_speed(&mut self, actor: ActorId, speed: f32) -> Result<(), Error> {
        not_negative(speed, "the speed")?;
        self.mover_mut(actor)?.body.speed = speed;
        Ok(())
    }

    /// A disabled actor drops its order and is not pushed. Others still keep away from it.
    pub fn set_enabled(&mut self, actor: ActorId, enabled: bool) -> Result<(), Error> {
        self.mover_mut(actor)?.enabled = enabled;
        self.wake(actor.slot());
        if enabled { Ok(()) } else { self.stop(actor) }
    }

    /// Changes the cost of a patch of ground, from 1 to 255. Routes already planned stand.
    pub fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        self.planner.set_terrain(terrain, cost)
    }

    /// Sends the agent to a point by a planned route, in place of any other order. The answer is
    /// [`Status::Arrived`] if it is there already.
    pub fn go(&mut self, actor: ActorId, goal: Goal) -> Result<Status, Error> {
        self.send(actor, goal, Errand::Any)
    }

    /// The same, by no route that strays more than `metres` from `centre`.
    pub(crate) fn go_near(
        &mut self,
        actor: ActorId,
        goal: Goal,
        centre: Vec3,
        metres: f64,
    ) -> Result<Status, Error> {
        self.send(actor, goal, Errand::Near(centre, metres))
    }

    /// Sends the agent to a point at least `distance` from the threat, by a route that keeps away
    /// from that, and as nearly in the direction `away` as it can.
    pub(crate) fn flee(
        &mut self,
        actor: ActorId,
        threat: Vec3,
        away: Vec3,
        distance: f32,
    ) -> Result<Status, Error> {
        self.send(actor, Goal::new(threat), Errand::Flee(Refuges::new(threat, away, distance)))
    }

    fn send(&mut self, actor: ActorId, goal: Goal, errand: Errand) -> Result<Status, Error> {
        goal.validate()?;
        self.order(actor, |mover, navigator| mover.go(goal, errand, navigator))
    }

    /// Moves the goal of the agent's order, if it has one. A new route is planned once the goal is
    /// over half a metre from the old one's, at most every 0.35 s.
    pub fn retarget(&mut self, actor: ActorId, to: Vec3) -> Result<(), Error> {
        to.finite("the goal")?;
        let mover = self.mover(actor).ok_or(Error::StaleHandle(actor))?;
        let Order::Go(trip) = &mover.order else { return Ok(()) };
        let to = match mover.has_storeys {
            true => {
                mover.grounded(&Goal { to, ..trip.goal }, trip.goal.to, self.navigator_for(actor))
            }
            false => to,
        };
        if let Order::Go(trip) = &mut self.mover_mut(actor)?.order {
            trip.goal.to = to;
        }
        Ok(())
    }

    /// Sends the agent straight to the route's first point and along it, by exact distance, in
    /// place of any other order.
    pub fn follow(
        &mut self,
        actor: ActorId,
        route: Arc<Route>,
        speed: Option<f32>,
    ) -> Result<Status, Error> {
        not_negative(speed.unwrap_or(0.0), "the speed")?;
        self.order(actor, |mover, _| mover.follow(route, speed))
    }

    /// Drops the agent's order.
    pub fn stop(&mut self, actor: ActorId) -> Result<(), Error> {
        self.order(actor, |mover, _| mover.set_order(Order::None, Status::Idle)).map(drop)
    }

    fn order(
        &mut self,
        actor: ActorId,
        give: impl FnOnce(&mut Mover, Option<&dyn Navigator>),
    ) -> Result<Status, Error> {
        self.concerns.forget();
        let mover = self.movers.get_mut(actor.slot()).and_then(Option::as_mut);
        let mover = mover.filter(|mover| mover.id == actor).ok_or(Error::StaleHandle(actor))?;
        give(mover, self.planner.navigator_for(mover.body.radius));
        let (status, is_seeking, slot) = (mover.status, mover.is_seeking(), actor.slot());
        self.planner.drop_route(slot);
        if status != Status::Planning || is_seeking || self.planner.has_begun(Ticket::route(slot)) {
            self.planner.withdraw(Ticket::route(slot));
        }
        self.wake(slot);
        Ok(status)
    }

    /// Reports now, and not at the end of the tick, that an order found the agent there already.
    pub(crate) fn tell(&mut self, actor: ActorId, emit: &mut impl FnMut(ActorId, RouteEvent)) {
        if let Ok(mover) = self.mover_mut(actor) {
            tell(mover, emit);
        }
    }

    /// Has the agent join the planner's queue now, and not with the others at the end of the tick.
    pub(crate) fn ask_now(&mut self, actor: ActorId) {
        if let Some(Some(mover)) = self.movers.get_mut(actor.slot()) {
            ask(mover, &self.pace, &mut self.planner);
        }
    }

    /// Starts a tick: reports who has arrived or stalled.
    pub fn observe(&mut self, now: Tick, emit: &mut impl FnMut(ActorId, RouteEvent)) {
        self.concerns.forget();
        self.pace.advance_to(now);
        let Self { awake, movers, planner, pace, .. } = self;
        visit_awake(awake, movers, |mover| {
            tell(mover, emit);
            let was = mover.status;
            if let Some(event) = mover.observe(pace, planner.navigator_for(mover.body.radius)) {
                emit(mover.id, event);
            }
            if mover.status != was {
                planner.withdraw(Ticket::route(mover.id.slot()));
                planner.drop_route(mover.id.slot());
            }
        });
    }

    /// Ends a tick: plans routes while the meter has steps, and works out every velocity.
    pub fn advance(
        &mut self,
        now: Tick,
        meter: &mut Meter,
        emit: &mut impl FnMut(ActorId, RouteEvent),
    ) {
        self.concerns.forget();
        self.pace.now = now;
        let Self { awake, movers, planner, pace, .. } = self;
        visit_awake(awake, movers, |mover| {
            ask(mover, pace, planner);
            seek(mover, now, planner, meter);
        });
        while self.planner.waiting() > 0 && self.serve(meter).is_some() {}
        meter.defer(Work::Steps, self.planner.waiting() as u64);
        if self.separating > 0 {
            self.crowd.file(&self.movers);
        }
        if self.solid > 0 {
            self.throng.file(&mut self.movers, &self.pace, meter);
        }
        let Self { awake, movers, planner, crowd, throng, pace, .. } = self;
        visit_awake(awake, movers, |mover| {
            tell(mover, emit);
            if (mover.has_storeys || mover.crossing.is_some())
                && passages::cross(mover, pace, planner, throng)
            {
                mover.momentum = Flat::ZERO;
                return tell(mover, emit);
            }
            set_velocity(mover, pace, planner, crowd, throng);
        });
    }

    /// Works until the planner has answered one request, and hands a route to its mover.
    fn serve(&mut self, meter: &mut Meter) -> Option<Ticket> {
        self.concerns.forget();
        let Self { planner, movers, .. } = self;
        let asker = |ticket: Ticket| movers[ticket.slot()].as_ref().filter(|_| ticket.is_route());
        let ticket = planner.serve(
            meter,
            |ticket| Some(asker(ticket)?.position),
            |ticket, old, new| asker(ticket).is_some_and(|mover| mover.declines(old, new)),
        )?;
        if ticket.is_route()
            && let (Some(answer), Some(mover)) = (planner.take(ticket), &mut movers[ticket.slot()])
        {
            self.out_of_room += u64::from(answer == Err(Failure::NoRoom));
            let navigator = planner.navigator_for(mover.body.radius);
            mover.adopt(self.pace.now, answer, planner.points(ticket.slot()), navigator);
            if mover.is_seeking() || matches!(mover.order, Order::None) {
                planner.drop_route(ticket.slot());
            }
            seek(mover, self.pace.now, planner, meter);
        }
        Some(ticket)
    }

    /// Asks for the cost of the cheapest route, which waits its turn among the routes and spends
    /// the meter's steps. An agent has one such question at a time: call again with the same
    /// points until it is ready.
    pub(crate) fn poll_cost(
        &mut self,
        actor: ActorId,
        from: Vec3,
        to: Vec3,
        meter: &mut Meter,
    ) -> Poll<Option<f64>> {
        let Some(request) =
            self.request(actor, from, to).filter(|_| from.is_finite() && to.is_finite())
        else {
            return Poll::Ready(None);
        };
        let ticket = Ticket::cost(actor.slot());
        loop {
            if let Some(answer) = self.planner.take(ticket) {
                return Poll::Ready(answer.ok().and_then(|found| found.cost));
            }
            if !self.planner.is_queued(ticket) {
                self.planner.submit(ticket, Request { cost_only: true, ..request });
            }
            if self.serve(meter).is_none() {
                return Poll::Pending;
            }
        }
    }

    /// Drops the agent's question about a cost, or its answer.
    pub(crate) fn cancel_cost(&mut self, actor: ActorId) {
        if self.mover(actor).is_some() {
            self.planner.withdraw(Ticket::cost(actor.slot()));
        }
    }

    /// Metres that an agent on a polyline has travelled round corners, beyond the straight line
    /// from its last position to `to`.
    #[inline]
    pub(crate) fn corner_cut(&self, actor: ActorId, to: Vec3) -> f64 {
        self.mover(actor).map_or(0.0, |mover| mover.corner_cut(to, &self.pace))
    }

    /// Whether ticks would change nothing, as long as no body or goal moves.
    pub(crate) fn is_idle(&self) -> bool {
        self.planner.waiting() == 0 && self.movers.iter().flatten().all(Mover::is_idle)
    }

    pub(crate) fn pass_lull(&mut self, ticks: Tick) {
        self.pace.now += ticks;
    }

    #[inline]
    fn mover(&self, actor: ActorId) -> Option<&Mover> {
        self.movers.get(actor.slot())?.as_ref().filter(|mover| mover.id == actor)
    }

    #[inline]
    fn mover_mut(&mut self, actor: ActorId) -> Result<&mut Mover, Error> {
        self.concerns.forget();
        let mover = self.movers.get_mut(actor.slot()).and_then(Option::as_mut);
        mover.filter(|mover| mover.id == actor).ok_or(Error::StaleHandle(actor))
    }

    /// For one who reads the movers by slot, and has come to this one.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, slot: usize) {
        prefetch_after(&self.movers, slot);
    }

    fn wake(&mut self, slot: usize) {
        self.awake[slot / 64] |= 1 << (slot % 64);
    }
}

/// Visits, by slot, the movers that have anything to do, and lets the others sleep.
#[inline]
fn visit_awake(awake: &mut [u64], movers: &mut [Option<Mover>], mut visit: impl FnMut(&mut Mover)) {
    for (first, word) in (0..).step_by(64).zip(awake) {
        let mut bits = *word;
        while bits != 0 {
            let bit = bits.trailing_zeros();
            bits &= bits - 1;
            prefetch_after(movers, first + bit as usize);
            match &mut movers[first + bit as usize] {
                Some(mover) if !mover.is_at_rest() => visit(mover),
                _ => *word &= !(1 << bit),
            }
        }
    }
}

/// Asks the cache for the movers a few slots on. The tag of each must be there before the rest is named.
#[inline(always)]
fn prefetch_after(movers: &[Option<Mover>], slot: usize) {
    if let Some([near, .., far]) = movers.get(slot + 3..slot + 8) {
        prefetch(far);
        near.iter().for_each(Mover::prefetch);
    }
}

impl std::fmt::Debug for Navigation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Navigation").field("planner", &self.planner).finish_non_exhaustive()
    }
}

/// Puts the mover's request in the queue, if it has one to make.
#[inline]
fn ask(mover: &mut Mover, pace: &Pace, planner: &mut Planner) {
    let (slot, ticket) = (mover.id.slot(), Ticket::route(mover.id.slot()));
    // A search under way is left to finish, or a goal that keeps moving would get none.
    let due = matches!(&mover.order, Order::Go(trip) if trip.due.is_some());
    if (due || !planner.has_begun(ticket))
        && let queued = planner.is_queued(ticket)
        && let Some(request) =
            mover.ask(pace, planner.points(slot), queued, planner.navigator_for(mover.body.radius))
    {
        planner.submit(ticket, request);
    }
}

/// Asks for a route to the next refuge, if the mover is looking for one.
#[inline]
fn seek(mover: &mut Mover, now: Tick, planner: &mut Planner, meter: &mut Meter) {
    let ticket = Ticket::route(mover.id.slot());
    if mover.is_seeking()
        && !planner.is_queued(ticket)
        && let Some(request) = mover.seek(now, meter, planner.navigator_for(mover.body.radius))
    {
        planner.submit(ticket, request);
    }
}

#[inline]
fn tell(mover: &mut Mover, emit: &mut impl FnMut(ActorId, RouteEvent)) {
    if matches!(mover.untold, [None, None]) {
        return;
    }
    for event in mover.untold.iter_mut().filter_map(Option::take) {
        emit(mover.id, event);
    }
}
