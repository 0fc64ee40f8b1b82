//! The `query` task.

use super::knowledge::Knowledge;
use super::{Executor, Scope, Services, Status, Watch};
use crate::brain::definition::{Ask, NodeId};
use crate::brain::{Decision, Host, Reason};
use crate::geometry::{Hit, Ray, Rays};

/// The host, as something of a size that is known.
struct Borrowed<'a>(&'a mut dyn Host);

impl Rays for Borrowed<'_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        self.0.cast(ray)
    }

    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        self.0.is_blocked(ray)
    }
}

impl Executor<'_> {
    pub(super) fn ask(&mut self, id: NodeId, ask: &Ask, fresh: bool) -> Status {
        let due = self.nodes[id].at;
        if fresh {
            self.words[due] = 0;
        }
        if self.scope.agent.asker != Some(id) {
            // An agent has one request at a time. The end of another task's wakes the brain.
            if !self.has_come(self.words[due]) || self.scope.agent.asker.is_some() {
                return Status::Running;
            }
            self.words[due] = ask.every.map_or(0, |every| self.after(every));
            self.request(id, ask);
        }
        let queries = &self.scope.services.queries;
        if queries.is_pending(self.scope.id) {
            self.scope.alarm.watch(Watch::ANSWER);
            return Status::Running;
        }
        let Some(answer) = queries.answer(self.scope.id).map(|answered| answered.answer) else {
            return self.fail(Reason::NoPoint);
        };
        self.stop_asking(id);
        let query = self.scope.program.definition().queries[ask.query].name;
        self.scope.emit(Decision::Answered { query, answer });
        match answer.best.map(|best| self.scope.set_fact(ask.into, best.point.into())) {
            Some(Ok(())) if ask.every.is_some() => Status::Running,
            Some(Ok(())) => Status::Done,
            _ => self.fail(Reason::NoPoint),
        }
    }

    fn request(&mut self, task: NodeId, ask: &Ask) {
        let Scope { id, program, signals, agent, services, .. } = &mut self.scope;
        let Services { rate, now, perception, navigation, queries, meter, .. } = &mut **services;
        let query = &program.definition().queries[ask.query].query;
        let (id, now, rate, alarm, candidate) = (*id, *now, *rate, None, None);
        let knowledge = Knowledge {
            id,
            program,
            signals,
            agent,
            perception,
            now,
            rate,
            alarm,
            candidate,
            is_scoring: false,
        };
        let made = queries.request(id, ask.query as u32, query, &knowledge);
        debug_assert!(made.is_ok(), "room was made at spawn, and nothing is pending");
        queries.hurry(id, meter, &mut Borrowed(self.host), navigation, &mut |_, _| {});
        agent.asker = Some(task);
    }

    pub(super) fn stop_asking(&mut self, task: NodeId) {
        if self.scope.agent.asker.take_if(|asker| *asker == task).is_some() {
            let Services { queries, navigation, .. } = &mut *self.scope.services;
            queries.cancel(self.scope.id, navigation);
            self.scope.alarm.stay_awake();
        }
    }
}
