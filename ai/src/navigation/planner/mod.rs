//! Hands requests to a navigator one at a time, and keeps its answers.

mod pool;
mod queue;
mod save;
mod sizes;

use std::task::Poll;

use self::pool::Pool;
pub(super) use self::queue::Ticket;
use self::queue::{Place, Queue};
pub(super) use self::save::PlannerState;
use self::sizes::Sizes;
use super::alterations::Alterations;
use super::route::{apart, legs};
use super::{Failure, Found, Navigator, Request, Route, TerrainId};
use crate::geometry::{Bounds, WallId};
use crate::{ActorId, Error, Meter, Vec3, Work};

/// Serves agents' requests for routes, first in first out, as fast as the budget allows.
///
/// ```
/// use stakeout_ai::geometry::{Bounds, Walls};
/// use stakeout_ai::navigation::{GridNavigator, Level, Planner, Request};
/// use stakeout_ai::{ActorId, Meter};
///
/// let level = Level::new(Bounds::new([0.0, 0.0], [10.0, 10.0]), &Walls::default());
/// let mut planner = Planner::new(Box::new(GridNavigator::new(level, Default::default())?));
/// let guard = ActorId::new(0, 0);
/// planner.add(guard)?;
/// planner.request(guard, Request::new([1.0, 1.0], [9.0, 4.0]))?;
/// planner.run(&mut Meter::default());
/// assert!(matches!(planner.acknowledge(guard), Some(Ok(_))));
/// assert_eq!(planner.route(guard).len(), 2);
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
pub struct Planner {
    navigators: Sizes,
    pub(super) alterations: Alterations,
    capacity: usize,
    queue: Queue,
    routes: Pool,
}

impl Planner {
    /// The most requests that may wait at once.
    pub const CAPACITY: usize = 1024;

    /// A planner with no agents.
    pub fn new(navigator: Box<dyn Navigator>) -> Self {
        Self { navigators: Sizes::new(navigator), capacity: Self::CAPACITY, ..Self::unlimited() }
    }

    /// One in which every agent can wait. Those past a full queue would have to wait in order
    /// somewhere, and here it costs nothing.
    pub(super) fn unlimited() -> Self {
        let (navigators, alterations, queue, routes) = Default::default();
        Self { navigators, alterations, capacity: usize::MAX, queue, routes }
    }

    pub(super) fn set_navigator(&mut self, navigator: Box<dyn Navigator>) {
        (self.navigators, self.alterations) = (Sizes::new(navigator), Alterations::default());
        self.queue.begun = false;
    }

    pub(super) fn navigator(&self) -> Option<&dyn Navigator> {
        self.navigators.own.as_deref()
    }

    /// The one whose routes fit a body of this radius, which has been admitted.
    #[inline]
    pub(super) fn navigator_for(&self, radius: f32) -> Option<&dyn Navigator> {
        self.navigators.get(radius)
    }

    /// Makes ready for bodies of this radius. It may allocate.
    pub(super) fn admit(&mut self, radius: f32) {
        self.navigators.admit(radius);
    }

    /// Makes room for an agent's requests. It may allocate.
    pub fn add(&mut self, actor: ActorId) -> Result<(), Error> {
        let slot = actor.slot();
        if self.queue.agents.get(slot).is_some_and(Option::is_some) {
            return Err(Error::Repeated(actor));
        }
        if slot >= MAX_SLOTS {
            return Err(Error::Full { what: "actors", capacity: MAX_SLOTS });
        }
        if slot >= self.queue.agents.len() {
            self.queue.agents.resize(slot + 1, None);
            self.queue.places.resize((slot + 1) * 2, Place::Empty);
            self.routes.grow_to(slot + 1);
        }
        self.queue.agents[slot] = Some(actor);
        Ok(())
    }

    /// Forgets an agent, with its request, result and route.
    pub fn remove(&mut self, actor: ActorId) -> Result<(), Error> {
        let slot = self.slot(actor)?;
        self.withdraw(Ticket::route(slot));
        self.withdraw(Ticket::cost(slot));
        self.drop_route(slot);
        self.queue.agents[slot] = None;
        Ok(())
    }

    fn slot(&self, actor: ActorId) -> Result<usize, Error> {
        let known = self.queue.agents.get(actor.slot()) == Some(&Some(actor));
        known.then_some(actor.slot()).ok_or(Error::StaleHandle(actor))
    }

    /// Asks for a route. It replaces the agent's waiting request and keeps its place. One whose
    /// search has begun has had its turn, so its replacement goes to the back. The first request
    /// for each size of body that is too wide for the navigator's routes allocates.
    pub fn request(&mut self, actor: ActorId, request: Request) -> Result<(), Error> {
        let ticket = Ticket::route(self.slot(actor)?);
        request.validate()?;
        if !self.is_queued(ticket) && self.queue.length >= self.capacity {
            return Err(Error::Full { what: "route requests", capacity: self.capacity });
        }
        self.admit(request.radius);
        self.submit(ticket, request);
        Ok(())
    }

    /// Drops the agent's request or result. No more work is spent on it.
    pub fn cancel(&mut self, actor: ActorId) -> Result<(), Error> {
        self.slot(actor).map(|slot| self.withdraw(Ticket::route(slot)))
    }

    /// Works through the queue until it is empty or the meter has no steps left.
    pub fn run(&mut self, meter: &mut Meter) {
        while self.serve(meter, |_| None, |_, _, _| false).is_some() {}
        meter.defer(Work::Steps, self.waiting() as u64);
    }

    /// How many requests have no answer yet.
    pub fn waiting(&self) -> usize {
        self.queue.length
    }

    /// The answer to the agent's request, which stays until it is acknowledged or the agent asks
    /// again.
    pub fn result(&self, actor: ActorId) -> Option<Result<Found, Failure>> {
        self.answer(Ticket::route(self.slot(actor).ok()?))
    }

    /// Takes the answer away.
    pub fn acknowledge(&mut self, actor: ActorId) -> Option<Result<Found, Failure>> {
        self.take(Ticket::route(self.slot(actor).ok()?))
    }

    /// The points of the agent's latest answer. There are none if that was a failure or a cost.
    pub fn route(&self, actor: ActorId) -> &[Vec3] {
        self.slot(actor).map_or(&[], |slot| self.points(slot))
    }

    /// Opens or closes a wall, and says whether that can change any route. A search under way
    /// keeps its place, and its answer is checked when it ends.
    pub fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        let Some(navigator) = self.navigators.own.as_deref_mut() else { return Ok(false) };
        let changed = self.alterations.set_wall_open(navigator, wall, open)?;
        for (_, wider) in &mut self.navigators.wider {
            wider.set_wall_open(wall, open)?;
        }
        if changed && self.queue.begun {
            self.queue.opened |= open;
            match self.queue.moved.iter().position(|&(other, _)| other == wall) {
                Some(place) => _ = self.queue.moved.remove(place),
                None => self.queue.moved.push((wall, open)),
            }
        }
        Ok(changed)
    }

    pub(crate) fn is_wall_open(&self, wall: WallId) -> bool {
        self.navigator().is_some_and(|navigator| self.alterations.is_wall_open(navigator, wall))
    }

    /// Whether its navigator is known to have walls that may move.
    pub(super) fn has_walls(&self) -> bool {
        self.navigator().and_then(Navigator::level).is_some_and(|it| !it.walls.list().is_empty())
    }

    /// The box that a route of any size of body must come to for a wall to matter, if that is known.
    pub(super) fn sway(&self, wall: WallId) -> Option<Bounds> {
        let own = self.navigator()?;
        let shapes = &own.level()?.walls.list().get(wall.index()?)?.shapes;
        let mut wider = self.navigators.wider.iter().map(|(_, wider)| wider.wall_reach());
        let reach = wider.try_fold(own.wall_reach()?, |most, reach| Some(most.max(reach?)))?;
        shapes.iter().map(|shape| shape.bounds().grown(reach)).reduce(Bounds::union)
    }

    /// Changes the cost of a patch of ground, for the searches that have not begun.
    pub fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        let Some(navigator) = self.navigators.own.as_deref_mut() else { return Ok(()) };
        self.alterations.set_terrain(navigator, terrain, cost)?;
        self.navigators.wider.iter_mut().try_for_each(|(_, wider)| wider.set_terrain(terrain, cost))
    }

    #[inline]
    pub(super) fn points(&self, slot: usize) -> &[Vec3] {
        self.routes.get(slot)
    }

    pub(super) fn drop_route(&mut self, slot: usize) {
        self.routes.release(slot);
    }

    pub(super) fn is_queued(&self, ticket: Ticket) -> bool {
        matches!(self.queue.places[ticket.0], Place::Queued { .. })
    }

    pub(super) fn has_begun(&self, ticket: Ticket) -> bool {
        self.queue.begun && self.queue.first == Some(ticket.0 as u32)
    }

    pub(super) fn submit(&mut self, ticket: Ticket, new: Request) {
        if self.has_begun(ticket) {
            self.withdraw(ticket);
        }
        match &mut self.queue.places[ticket.0] {
            Place::Queued { request, .. } => *request = new,
            _ => self.queue.push(ticket, new),
        }
    }

    pub(super) fn withdraw(&mut self, ticket: Ticket) {
        if self.has_begun(ticket)
            && let Place::Queued { request, .. } = &self.queue.places[ticket.0]
            && let Some(navigator) = self.navigators.get_mut(request.radius)
        {
            navigator.cancel();
        }
        self.queue.leave(ticket, Place::Empty);
    }

    fn answer(&self, ticket: Ticket) -> Option<Result<Found, Failure>> {
        match self.queue.places[ticket.0] {
            Place::Answered(answer) => Some(answer),
            _ => None,
        }
    }

    pub(super) fn take(&mut self, ticket: Ticket) -> Option<Result<Found, Failure>> {
        self.answer(ticket).inspect(|_| self.queue.places[ticket.0] = Place::Empty)
    }

    /// Works until one request is answered. `start` may say where its agent has got to meanwhile.
    /// If it `declines` the new points, which are none for a failure, it keeps its old and gets no
    /// answer.
    pub(super) fn serve(
        &mut self,
        meter: &mut Meter,
        start: impl Fn(Ticket) -> Option<Vec3>,
        declines: impl Fn(Ticket, &[Vec3], &[Vec3]) -> bool,
    ) -> Option<Ticket> {
        loop {
            let ticket = Ticket(self.queue.first? as usize);
            let Place::Queued { request, .. } = &mut self.queue.places[ticket.0] else {
                unreachable!("the queue links only queued requests");
            };
            let Some(navigator) = self.navigators.get_mut(request.radius).map(Box::as_mut) else {
                return Some(self.deliver(ticket, Err(Failure::NoNavigator)));
            };
            if !self.queue.begun {
                request.from = start(ticket).unwrap_or(request.from);
                if navigator.is_direct(request) {
                    let request = *request;
                    if declines(ticket, self.routes.get(ticket.slot()), &[request.from, request.to])
                    {
                        self.queue.leave(ticket, Place::Empty);
                        return Some(ticket);
                    }
                    return Some(self.deliver_line(ticket, &request));
                }
                // A second try starts on the level that spoilt the first. Left to the next tick, it
                // could meet a door that moves in step with it as the first did, for ever.
                if meter.left(Work::Steps) == 0 && !self.queue.again {
                    return None;
                }
                navigator.begin(request);
                (self.queue.begun, self.queue.opened) = (true, false);
                self.queue.moved.clear();
            }
            let request = *request;
            let Poll::Ready(answer) = navigator.step(meter) else { return None };
            let route = if answer.is_ok() && !request.cost_only { navigator.route() } else { &[] };
            let (route_end, moved) = (route.last().copied(), &self.queue.moved);
            let fell_short =
                route_end.is_some_and(|end| apart(end, request.to, navigator.has_storeys()) > 0.0);
            let cut = route_end.is_some() && is_cut(navigator, moved);
            let may_be_better = self.queue.opened && (answer.is_err() || fell_short);
            self.queue.begun = false;
            // A cut is always followed by a try with that wall closed, which it can't cut.
            if (cut && !self.queue.was_cut) || (may_be_better && !self.queue.again) {
                (self.queue.again, self.queue.was_cut) = (true, cut);
            } else if cut {
                // Doors that keep moving could hold the queue for ever, so it lets the rest by.
                self.queue.leave(ticket, Place::Empty);
                self.queue.push(ticket, request);
            } else if request.cost_only {
                return Some(self.deliver(ticket, answer));
            } else if declines(ticket, self.routes.get(ticket.slot()), route) {
                self.queue.leave(ticket, Place::Empty);
                return Some(ticket);
            } else {
                let answer =
                    answer.and_then(|found| self.store(ticket, request.radius).map(|()| found));
                return Some(self.deliver(ticket, answer));
            }
        }
    }

    fn store(&mut self, ticket: Ticket, radius: f32) -> Result<(), Failure> {
        let route = self.navigators.get(radius).map_or(&[][..], |navigator| navigator.route());
        match Route::validate(route) {
            Ok(()) => self.routes.set(ticket.slot(), route).then_some(()).ok_or(Failure::NoRoom),
            Err(Error::Full { .. }) => Err(Failure::TooLong),
            Err(_) => Err(Failure::NoRoute),
        }
    }

    fn deliver_line(&mut self, ticket: Ticket, request: &Request) -> Ticket {
        let line = [request.from, request.to.with_y(request.from.y)];
        let stored = request.cost_only || self.routes.set(ticket.slot(), &line);
        let found = Found::new(line[0].distance(line[1]));
        self.deliver(ticket, stored.then_some(found).ok_or(Failure::NoRoom))
    }

    fn deliver(&mut self, ticket: Ticket, answer: Result<Found, Failure>) -> Ticket {
        let is_cost_only = matches!(
            self.queue.places[ticket.0],
            Place::Queued { request: Request { cost_only: true, .. }, .. }
        );
        if ticket.is_route() && (answer.is_err() || is_cost_only) {
            self.drop_route(ticket.slot());
        }
        self.queue.leave(ticket, Place::Answered(answer));
        ticket
    }
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Planner").field("waiting", &self.waiting()).finish_non_exhaustive()
    }
}

/// Keeps a stray handle from asking for gigabytes.
const MAX_SLOTS: usize = 1 << 22;

fn is_cut(navigator: &dyn Navigator, moved: &[(WallId, bool)]) -> bool {
    let cuts = |wall| legs(navigator.route()).any(|(from, to)| navigator.obstructs(wall, from, to));
    moved.iter().any(|&(wall, open)| !open && cuts(wall))
}
