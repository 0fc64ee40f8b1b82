//! Links and doors, as the service and its host deal with them.

use super::Navigation;
use crate::navigation::avoidance::Throng;
use crate::navigation::mover::{Mover, Pace};
use crate::navigation::planner::{Planner, Ticket};
use crate::navigation::{Crossing, Ending, Navigator, Passage, PlanCause, Request, Way};
use crate::{ActorId, Error, Name, Tick, Vec3};

impl Navigation {
    pub(crate) fn has_storeys(&self) -> bool {
        self.navigator().is_some_and(Navigator::has_storeys)
    }

    /// Says which doors and links the actor can pass. Say it again after a new navigator is set.
    pub fn set_capabilities(&mut self, actor: ActorId, can: &[Name]) -> Result<(), Error> {
        let can = self.navigator().map(|navigator| navigator.abilities(can)).unwrap_or_default();
        let mover = self.mover_mut(actor)?;
        if std::mem::replace(&mut mover.can, can) != can {
            mover.drop_route(PlanCause::Order);
        }
        Ok(())
    }

    /// What the actor would ask for between two points: a route for its size and its capabilities.
    pub fn request(&self, actor: ActorId, from: Vec3, to: Vec3) -> Option<Request> {
        let (mover, own) = self.mover(actor).map(|mover| (mover, mover.request()))?;
        Some(Request { from, to, speed: mover.order.speed().unwrap_or(own.speed), ..own })
    }

    /// The link that the agent is on, or the door that it is opening.
    #[inline]
    pub fn crossing(&self, actor: ActorId) -> Option<&Crossing> {
        self.mover(actor)?.crossing.as_ref()
    }

    /// Whether its velocity takes it over a link.
    #[inline]
    pub(crate) fn is_carried(&self, actor: ActorId) -> bool {
        self.crossing(actor).is_some_and(|it| matches!(it.passage.way, Way::Link(_)))
    }

    /// Ends a crossing that has a `call`: done, or failed for a reason.
    pub fn answer(&mut self, actor: ActorId, result: Result<(), Name>) -> Result<(), Error> {
        let pace = self.pace;
        self.mover_mut(actor).map(|mover| mover.answer_crossing(result, &pace))
    }

    pub(crate) fn resume_crossing(
        &mut self,
        actor: ActorId,
        passage: Passage,
        times: [Tick; 2],
        ending: Option<Ending>,
        velocity: Vec3,
    ) -> Result<(), Error> {
        passage.from.finite("the link")?;
        passage.to.finite("the link")?;
        let mover = self.mover_mut(actor)?;
        mover.velocity = velocity.finite("the velocity")?;
        mover.resume_crossing(passage, times, ending);
        self.wake(actor.slot());
        Ok(())
    }
}

/// Steers a mover that is on a link or at a door, or has just come to one, and says whether it is.
pub(super) fn cross(
    mover: &mut Mover,
    pace: &Pace,
    planner: &mut Planner,
    throng: &mut Throng,
) -> bool {
    let (slot, ticket) = (mover.id.slot(), Ticket::route(mover.id.slot()));
    let before = mover.walker.wait.take();
    if mover.crossing.is_none()
        && let Some(navigator) = planner.navigator_for(mover.body.radius)
    {
        let (is_solid, body, mut wait) = (mover.body.solid, (mover.id, mover.body.radius), None);
        mover.meet_passage(pace, planner.points(slot), navigator, |landing| {
            wait = is_solid.then(|| throng.book(body, landing, pace.now).err()).flatten();
            wait.is_none()
        });
        if let Some(wait) = wait {
            let velocity = throng.stand(mover, (before, wait), Some(navigator), pace);
            mover.wait_for_landing(velocity, navigator, pace);
            if velocity.is_none() {
                planner.withdraw(ticket);
                planner.drop_route(slot);
            }
            return true;
        }
    }
    let Some(crossing) = mover.crossing else { return false };
    if planner.is_queued(ticket) {
        // A route from here would be of no use on the other side.
        planner.withdraw(ticket);
        mover.drop_route(PlanCause::GoalMoved);
    }
    let stride = mover.carry(&crossing, pace);
    (mover.heading, mover.pushed) = (mover.position.heading_to(crossing.passage.to), false);
    mover.drive(stride.as_ref().map_or([0.0; 3], |stride| stride.offset), stride.as_ref(), pace);
    true
}
