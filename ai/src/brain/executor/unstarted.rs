//! Tasks that a restore has left for the next decision. Their parents take them to be running.

use super::{Agent, Executor, Status};
use crate::brain::Reason;
use crate::brain::definition::NodeId;

impl Agent {
    /// If the task is unstarted: `Running` where it is to start, or else how it is taken to have
    /// ended, for a parent whose later children are all gone.
    pub(super) fn unstarted(&self, id: NodeId) -> Option<Status> {
        self.unstarted.iter().find(|(node, _)| *node == id).map(|(_, status)| *status)
    }

    pub(super) fn take_unstarted(&mut self, id: NodeId) -> Option<Status> {
        let place = self.unstarted.iter().position(|(node, _)| *node == id)?;
        Some(self.unstarted.swap_remove(place).1)
    }
}

impl Executor<'_> {
    /// Takes the first step of a task, if it is unstarted.
    #[cold]
    #[inline(never)]
    pub(super) fn start_unstarted(&mut self, id: NodeId) -> Option<Status> {
        Some(match self.forget_unstarted(id)? {
            Status::Running => self.start(id),
            Status::Done => Status::Done,
            Status::Failed => self.fail(Reason::NoOption),
        })
    }

    #[cold]
    pub(super) fn forget_unstarted(&mut self, id: NodeId) -> Option<Status> {
        let status = self.scope.agent.take_unstarted(id);
        self.scope.signals.has_unstarted = !self.scope.agent.unstarted.is_empty();
        status
    }
}
