//! A link that a body is on, to and from the named model.

use crate::brain::CallId;
use crate::brain::executor::RouteCall;
use crate::geometry::Gate;
use crate::navigation::{Passage, Way};
use crate::saved::{self, Times};
use crate::{ActorId, Error, Runtime};

impl Runtime {
    pub(super) fn describe_crossing(&self, id: ActorId) -> Option<saved::Crossing> {
        let crossing = self.navigation().crossing(id).filter(|it| it.ending.is_none())?;
        let (Passage { way, from, to, call: task, .. }, since) = (crossing.passage, crossing.since);
        let call = self.actors.agents[id.slot()].route_call.map(|call| saved::Call {
            serial: call.serial,
            reply: call.reply.into(),
            state: None,
            kept: Vec::new(),
        });
        let link = if let Way::Link(name) = way { Some(name) } else { None };
        Some(saved::Crossing {
            link,
            from,
            to,
            since,
            until: since.saturating_add(crossing.lasts),
            task,
            call,
        })
    }

    /// A body goes on to the end of its link, even of one that a patch has taken away.
    pub(super) fn revive_crossing(
        &mut self,
        actor: &saved::Actor,
        times: Times,
    ) -> Result<(), Error> {
        let Some(saved) = &actor.crossing else { return Ok(()) };
        let (id, since) = (actor.id, times.past(saved.since));
        let call = saved.task.zip(saved.call.as_ref()).map(|(task, call)| RouteCall {
            serial: call.serial,
            task,
            reply: call.reply.into(),
            since,
        });
        let Some(link) = saved.link else {
            let open = call.filter(|call| !call.reply.is_an_end());
            self.cancelled
                .0
                .extend(open.map(|it| (CallId { actor: id, serial: it.serial }, it.task)));
            return Ok(());
        };
        self.actors.get_mut(id)?.0.route_call = call;
        let gate = Gate { call: saved.task, ..Gate::default() };
        let passage = Passage::new(Way::Link(link), saved.from, saved.to, &gate);
        let lasts = times.at(saved.until).saturating_sub(since);
        self.services.navigation.resume_crossing(id, passage, [since, lasts], actor.velocity)
    }
}
