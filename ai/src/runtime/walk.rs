//! Walks that the host orders. One reports as the task `move_to` does, and like it gives way to
//! the next movement.

use super::Runtime;
use super::record::RecordedStep;
use crate::brain::executor::{Driver, WakeOn};
use crate::brain::{Activity, Decision, Outcome, Reason, Role};
use crate::event::EventKind;
use crate::navigation::{Goal, Status};
use crate::{ActorId, Error, Name};

pub(super) fn activity() -> Activity {
    Activity { name: Name::new("move_to"), role: Role::Leaf, part: None }
}

impl Runtime {
    /// Sends an actor to a goal by a planned route. A movement task of its brain fails with
    /// `replaced`. A disabled actor does not move.
    pub fn walk(&mut self, actor: ActorId, goal: Goal) -> Result<(), Error> {
        if !self.actors.get(actor)?.enabled {
            return Ok(());
        }
        self.services.navigation.go(actor, goal)?;
        self.services.navigation.ask_now(actor);
        self.note(|| RecordedStep::Walk(actor, goal));
        self.services.log.renew_room();
        self.report_end(actor, Outcome::Failed(Reason::Replaced));
        self.actors.get_mut(actor)?.0.driver = Driver::Walk;
        self.wake(actor, WakeOn::ROUTE);
        let activity = activity();
        let place = self.walkers.partition_point(|(other, _)| *other < actor);
        self.walkers.insert(place, (actor, activity));
        self.services.log.push(actor, EventKind::Decision(Decision::Started(activity)));
        self.services.log.renew_room();
        Ok(())
    }

    /// Cancels an actor's [`walk`](Self::walk), if it is on one.
    pub fn stop(&mut self, actor: ActorId) -> Result<(), Error> {
        if self.actors.get(actor)?.driver == Driver::Walk {
            self.note(|| RecordedStep::Gap("the game stopped a walk, which a script can't do"));
        }
        self.services.log.renew_room();
        self.end_walk(actor, Outcome::Cancelled);
        self.services.log.renew_room();
        Ok(())
    }

    /// Ends each walk that has arrived, failed or lost the body.
    #[inline]
    pub(super) fn settle_walks(&mut self) {
        if !self.walkers.is_empty() {
            self.settle_each_walk();
        }
    }

    fn settle_each_walk(&mut self) {
        let mut place = 0;
        while let Some(&(actor, _)) = self.walkers.get(place) {
            let has_body = self.actors.get(actor).is_ok_and(|agent| agent.driver == Driver::Walk);
            let outcome = match self.services.navigation.status(actor) {
                _ if !has_body => Outcome::Failed(Reason::Replaced),
                Status::Arrived => Outcome::Done,
                Status::Failed(failure) => Outcome::Failed(failure.into()),
                _ => {
                    place += 1;
                    continue;
                }
            };
            self.end_walk(actor, outcome);
        }
    }

    pub(super) fn end_walk(&mut self, actor: ActorId, outcome: Outcome) {
        self.report_end(actor, outcome);
        if let Ok((agent, _)) = self.actors.get_mut(actor)
            && agent.driver == Driver::Walk
        {
            agent.driver = Driver::Nobody;
            let stopped = self.services.navigation.stop(actor);
            debug_assert!(stopped.is_ok(), "every actor has a mover");
        }
    }

    fn report_end(&mut self, actor: ActorId, outcome: Outcome) {
        let Ok(place) = self.walkers.binary_search_by_key(&actor, |(walker, _)| *walker) else {
            return;
        };
        let (_, activity) = self.walkers.remove(place);
        self.services.log.push(actor, EventKind::Decision(Decision::Ended(activity, outcome)));
        if let (Outcome::Failed(reason), Ok((agent, _))) = (outcome, self.actors.get_mut(actor)) {
            agent.last_failure = Some(reason);
        }
    }
}
