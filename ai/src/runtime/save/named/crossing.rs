//! A link that a body is on, to and from the named model.

use crate::brain::executor::RouteCall;
use crate::geometry::Gate;
use crate::navigation::{Ending, Passage, Way};
use crate::saved::{self, Times};
use crate::{ActorId, Error, Runtime};

impl Runtime {
    pub(super) fn describe_crossing(&self, id: ActorId) -> Option<saved::Crossing> {
        let made = self.actors.agents[id.slot()].route_call;
        let call = made.map(|call| saved::Call {
            serial: call.serial,
            reply: call.reply.into(),
            state: None,
            kept: Vec::new(),
        });
        let Some(crossing) = self.navigation().crossing(id) else {
            // The body has been teleported away from it.
            let RouteCall { task, since, .. } = made?;
            return Some(saved::Crossing { task: Some(task), since, call, ..Default::default() });
        };
        let (Passage { way, from, to, call: task, .. }, since) = (crossing.passage, crossing.since);
        let link = if let Way::Link(name) = way { Some(name) } else { None };
        Some(saved::Crossing {
            link,
            from,
            to,
            since,
            until: since.saturating_add(crossing.lasts),
            task,
            call,
            ending: crossing.ending.map(|ending| match ending {
                Ending::Done => saved::Ending::Done,
                Ending::Failed(reason) => saved::Ending::Failed(reason),
                Ending::Cancelled => saved::Ending::Cancelled,
            }),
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
        // A call that no crossing needs is cancelled in the next tick.
        self.actors.get_mut(id)?.0.route_call = call;
        let Some(link) = saved.link else { return Ok(()) };
        let gate = Gate { call: saved.task, ..Gate::default() };
        let passage = Passage::new(Way::Link(link), saved.from, saved.to, &gate);
        let lasts = times.at(saved.until).saturating_sub(since);
        let ending = saved.ending.map(|ending| match ending {
            saved::Ending::Done => Ending::Done,
            saved::Ending::Failed(reason) => Ending::Failed(reason),
            saved::Ending::Cancelled => Ending::Cancelled,
        });
        self.services.navigation.resume_crossing(
            id,
            passage,
            [since, lasts],
            ending,
            actor.velocity,
        )
    }
}
