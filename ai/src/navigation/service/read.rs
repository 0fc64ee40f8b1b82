//! What can be asked about agents' orders and routes.

use super::Navigation;
use crate::navigation::Status;
use crate::navigation::mover::{Mover, Order};
use crate::navigation::planner::Ticket;
use crate::{ActorId, Tick, Vec3};

impl Navigation {
    /// The ticks that the latest call advanced, or 1 if none.
    #[inline]
    pub(crate) fn elapsed(&self) -> Tick {
        self.pace.elapsed.max(1)
    }

    /// The tick by which the next call is expected.
    #[inline]
    pub(crate) fn horizon(&self) -> Tick {
        self.pace.horizon()
    }

    /// How the agent's latest order stands.
    #[inline]
    pub fn status(&self, actor: ActorId) -> Status {
        self.mover(actor).map_or(Status::Idle, Mover::told_status)
    }

    /// The velocity that it wants until the next tick, in metres a second. A body that obeys it
    /// lands on each corner and on the goal.
    #[inline]
    pub fn velocity(&self, actor: ActorId) -> Vec3 {
        self.mover(actor).map_or(Vec3::ZERO, |mover| mover.velocity)
    }

    /// The speed that its velocity averages, while that makes up for rounding.
    #[inline]
    pub(crate) fn steady_speed(&self, actor: ActorId) -> Option<f32> {
        self.mover(actor)?.steady_speed
    }

    /// A number that changes whenever a place that was out of the actor's reach may no longer be.
    pub(crate) fn openings(&self, actor: ActorId) -> u32 {
        self.openings.wrapping_add(self.mover(actor).map_or(0, |mover| mover.teleports))
    }

    /// The level unit vector along which its order takes it, whatever pushes it aside.
    #[inline]
    pub fn heading(&self, actor: ActorId) -> Option<Vec3> {
        self.mover(actor)?.heading
    }

    /// The whole of the route that it is on, as planned or given.
    pub fn route(&self, actor: ActorId) -> Option<&[Vec3]> {
        match &self.mover(actor)?.order {
            Order::Follow(rail) => Some(rail.route.points()),
            _ => Some(self.planner.points(actor.slot())).filter(|points| !points.is_empty()),
        }
    }

    /// Where its order sends it.
    pub fn goal(&self, actor: ActorId) -> Option<Vec3> {
        self.mover(actor)?.order.end()
    }

    /// Whether it has asked for a route or a cost, and has no answer yet.
    pub fn is_waiting(&self, actor: ActorId) -> bool {
        let tickets = [Ticket::route, Ticket::cost].map(|ticket| ticket(actor.slot()));
        let is_queued = || tickets.iter().any(|&ticket| self.planner.is_queued(ticket));
        self.mover(actor).is_some_and(|mover| mover.is_seeking() || is_queued())
    }

    /// The solid actor that last held it up, if one did in the latest tick that it was under way,
    /// and the ticks for which it has come no nearer to its goal.
    pub fn held_up_by(&self, actor: ActorId) -> Option<(ActorId, Tick)> {
        let walker = &self.mover(actor)?.walker;
        Some((walker.blocker?, walker.waited(self.pace.now)))
    }

    /// How many routes it has asked for.
    pub fn plans(&self, actor: ActorId) -> u64 {
        self.mover(actor).map_or(0, |mover| mover.plans)
    }

    /// How many routes have failed with [`Failure::NoRoom`](crate::navigation::Failure::NoRoom).
    pub fn out_of_room(&self) -> u64 {
        self.out_of_room
    }
}
