//! Who has the say over the body, and how its orders stand.

use super::{Driver, Executor, Scope, Services, Status, WakeOn};
use crate::brain::Reason;
use crate::brain::definition::NodeId;
use crate::event::EventKind;
use crate::navigation::{self, Goal, Navigator};
use crate::{Error, Vec3};

impl Scope<'_> {
    /// Takes the body from whoever had it, who will fail with `replaced`.
    pub(in crate::brain) fn take_body(&mut self, task: NodeId) {
        let last = std::mem::replace(&mut self.agent.driver, Driver::Task(task));
        if let Driver::Task(other) = last
            && other != task
        {
            self.alarm.displace(other);
        }
    }

    pub(in crate::brain) fn has_body(&self, task: NodeId) -> bool {
        self.agent.driver == Driver::Task(task)
    }

    pub(super) fn release_body(&mut self, task: NodeId) {
        if self.has_body(task) {
            self.agent.driver = Driver::Nobody;
            self.halt();
        }
    }

    pub(in crate::brain) fn halt(&mut self) {
        let stopped = self.services.navigation.stop(self.id);
        debug_assert!(stopped.is_ok(), "every agent has a mover");
    }
}

impl Executor<'_> {
    pub(in crate::brain) fn navigator(&self) -> Option<&dyn Navigator> {
        self.scope.services.navigation.navigator_for(self.scope.id)
    }

    /// Takes the body and sends it to the goal.
    pub(in crate::brain) fn set_off(&mut self, id: NodeId, goal: Goal) -> Status {
        self.scope.take_body(id);
        let given = self.scope.services.navigation.go(self.scope.id, goal);
        self.after_order(id, given)
    }

    pub(in crate::brain) fn after_order(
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
    pub(in crate::brain) fn pursue(&mut self, id: NodeId, to: Option<Vec3>) -> Status {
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
    pub(in crate::brain) fn progress(&mut self, id: NodeId) -> Status {
        if !self.scope.has_body(id) {
            return self.fail(Reason::Replaced);
        }
        self.scope.alarm.watch(WakeOn::ROUTE);
        match self.scope.services.navigation.status(self.scope.id) {
            navigation::Status::Arrived => Status::Done,
            navigation::Status::Failed(failure) => self.fail(failure.into()),
            _ => Status::Running,
        }
    }
}
