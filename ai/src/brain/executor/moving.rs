//! The tasks that go to one place, and who has the say over the body.

use super::{Driver, Executor, Scope, Services, Status, Watch};
use crate::brain::Reason;
use crate::brain::definition::{NodeId, Path, Travel};
use crate::event::EventKind;
use crate::navigation::{self, Goal};
use crate::{ActorId, Error, Value, Vec3};

/// In a word that may hold an actor.
const NOBODY: u64 = u64::MAX;

impl Scope<'_> {
    /// Takes the body from whoever had it, who will fail with `replaced`.
    pub(super) fn take_body(&mut self, task: NodeId) {
        let last = std::mem::replace(&mut self.agent.driver, Driver::Task(task));
        if let Driver::Task(other) = last
            && other != task
        {
            self.alarm.displace(other);
        }
    }

    pub(super) fn has_body(&self, task: NodeId) -> bool {
        self.agent.driver == Driver::Task(task)
    }

    pub(super) fn release_body(&mut self, task: NodeId) {
        if self.has_body(task) {
            self.agent.driver = Driver::Nobody;
            self.halt();
        }
    }

    pub(super) fn halt(&mut self) {
        let stopped = self.services.navigation.stop(self.id);
        debug_assert!(stopped.is_ok(), "every agent has a mover");
    }
}

impl Executor<'_> {
    pub(super) fn move_to(&mut self, id: NodeId, travel: &Travel, fresh: bool) -> Status {
        let at = self.nodes[id].at;
        if fresh {
            let knowledge = self.scope.knowledge();
            let value = travel.to.evaluate(&knowledge);
            let Some(to) = knowledge.point_of(value) else { return self.fail(Reason::NoPoint) };
            self.words[at] =
                following(if let Value::Actor(actor) = value { Some(actor) } else { None });
            return self.set_off(id, goal(Goal::new(to), travel));
        }
        let Some(actor) = followed(self.words[at]) else { return self.progress(id) };
        self.pursue(id, self.scope.knowledge().point_of(Value::Actor(actor)))
    }

    pub(super) fn chase(&mut self, id: NodeId, travel: &Travel, fresh: bool) -> Status {
        let to = travel.to.root().point(&self.scope.knowledge());
        let status = match to {
            Some(to) if fresh => self.set_off(id, goal(Goal::chase(to), travel)),
            None if fresh => self.fail(Reason::NoPoint),
            _ => self.pursue(id, to),
        };
        if status == Status::Failed { status } else { Status::Running }
    }

    pub(super) fn follow(&mut self, id: NodeId, path: &Path, fresh: bool) -> Status {
        if !fresh {
            return self.progress(id);
        }
        self.scope.take_body(id);
        let navigation = &mut self.scope.services.navigation;
        let given = navigation.follow(self.scope.id, path.points.clone(), path.speed);
        self.after_order(id, given)
    }

    /// Takes the body and sends it to the goal.
    fn set_off(&mut self, id: NodeId, goal: Goal) -> Status {
        self.scope.take_body(id);
        let given = self.scope.services.navigation.go(self.scope.id, goal);
        self.after_order(id, given)
    }

    pub(super) fn after_order(
        &mut self,
        id: NodeId,
        given: Result<navigation::Status, Error>,
    ) -> Status {
        if given == Ok(navigation::Status::Arrived) {
            let Services { navigation, log, .. } = &mut *self.scope.services;
            navigation.tell(self.scope.id, &mut |id, event| log.push(id, EventKind::Route(event)));
        }
        if given.is_ok() { self.progress(id) } else { self.fail(Reason::NoPoint) }
    }

    /// Goes on toward a point that may have moved.
    fn pursue(&mut self, id: NodeId, to: Option<Vec3>) -> Status {
        if !self.scope.has_body(id) {
            return self.fail(Reason::Replaced);
        }
        let navigation = &mut self.scope.services.navigation;
        match to.map(|to| navigation.retarget(self.scope.id, to)) {
            Some(Ok(())) => self.progress(id),
            _ => self.fail(Reason::NoPoint),
        }
    }

    /// How the order that this task gave stands.
    pub(super) fn progress(&mut self, id: NodeId) -> Status {
        if !self.scope.has_body(id) {
            return self.fail(Reason::Replaced);
        }
        self.scope.alarm.watch(Watch::ROUTE);
        match self.scope.services.navigation.status(self.scope.id) {
            navigation::Status::Arrived => Status::Done,
            navigation::Status::Failed(failure) => self.fail(failure.into()),
            _ => Status::Running,
        }
    }
}

/// The actor that a `move_to` follows, as its word.
pub(super) fn following(actor: Option<ActorId>) -> u64 {
    actor.map_or(NOBODY, |actor| (actor.slot() as u64) << 32 | u64::from(actor.generation()))
}

pub(super) fn followed(word: u64) -> Option<ActorId> {
    (word != NOBODY).then(|| ActorId::new((word >> 32) as u32, word as u32))
}

pub(super) fn goal(goal: Goal, travel: &Travel) -> Goal {
    let goal = goal.within(travel.within).with_across(travel.across);
    goal.with_speed(travel.speed).with_nearest(travel.nearest)
}
