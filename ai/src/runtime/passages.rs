//! The game's tasks that carry bodies over links and open doors.

use super::Runtime;
use crate::brain::executor::{Agent, BrainInstance, RouteCall, Services};
use crate::brain::{Activity, Call, CallId, Decision, Outcome, Reason, Reply, Role};
use crate::event::EventKind;
use crate::geometry::WallId;
use crate::navigation::{Passage, Way};
use crate::{ActorId, Host, Name, Value};

/// The names of their arguments, which a tick must not look up.
#[derive(Clone, Copy)]
pub(super) struct Arguments([Name; 4]);

impl Arguments {
    pub(super) const MOST: usize = 3;

    pub(super) fn new() -> Self {
        Self(["from", "to", "link", "door"].map(Name::new))
    }

    fn write(self, passage: &Passage, services: &mut Services) {
        let Self([from, to, link, door]) = self;
        let name_of = |wall: WallId| {
            services.navigation.navigator()?.level()?.walls.list().get(wall.index()?)?.name
        };
        let way = match passage.way {
            Way::Link(name) => (link, name.into()),
            Way::Door(wall) => (door, name_of(wall).map_or(Value::None, Value::Name)),
        };
        services.arguments.clear();
        for argument in [(from, passage.from.into()), (to, passage.to.into()), way] {
            let had_room = services.arguments.push(argument);
            debug_assert!(had_room, "room was made with the runtime");
        }
    }
}

fn activity(task: Name) -> Activity {
    Activity { name: task, role: Role::Call, part: None }
}

/// Ends the call of an agent's route, if it has one.
pub(super) fn cancel(id: ActorId, agent: &mut Agent, services: &mut Services, host: &mut dyn Host) {
    let Some(RouteCall { serial, task, reply, .. }) = agent.route_call.take() else { return };
    if reply.is_an_end() {
        services.dropped += 1;
    } else {
        host.cancel(CallId { actor: id, serial }, task);
    }
    services.log.push(id, EventKind::Decision(Decision::Ended(activity(task), Outcome::Cancelled)));
}

impl Runtime {
    /// Tells the navigator what each actor can do.
    pub(super) fn renew_capabilities(&mut self) {
        for id in self.actors.ids() {
            let told =
                self.services.navigation.set_capabilities(id, &self.actors.agents[id.slot()].can);
            debug_assert!(told.is_ok(), "every actor has a mover");
        }
    }

    /// Starts, steps, ends and cancels the calls of routes.
    pub(super) fn serve_passages(&mut self, host: &mut dyn Host) {
        let Self { services, actors, arguments, .. } = self;
        for slot in 0..actors.agents.len() {
            let id = actors.id(slot);
            let crossing = services.navigation.crossing(id).filter(|it| it.ending.is_none());
            let wanted = crossing.and_then(|it| Some((it.passage, it.passage.call?, it.since)));
            let agent = &mut actors.agents[slot];
            if agent.route_call.is_some_and(|call| wanted.is_none_or(|it| it.2 != call.since)) {
                cancel(id, agent, services, host);
            }
            let Some((passage, task, since)) = wanted else { continue };
            let is_fresh = agent.route_call.is_none();
            let fresh = RouteCall { serial: agent.calls_made, task, reply: Reply::Running, since };
            let mut state = agent.route_call.unwrap_or(fresh);
            let call = CallId { actor: id, serial: state.serial };
            if is_fresh {
                agent.calls_made = agent.calls_made.wrapping_add(1);
                services.log.push(id, EventKind::Decision(Decision::Started(activity(task))));
                services.log.push(id, EventKind::Decision(Decision::Called { task, call }));
            }
            if state.reply == Reply::Running {
                arguments.write(&passage, services);
                let flags = BrainInstance::flags(actors.instances[slot].as_ref());
                let call = &mut Call::of_route(call, task, (agent, flags), services);
                state.reply = if is_fresh { host.start(call) } else { host.step(call) };
            }
            agent.route_call = Some(state).filter(|it| !it.reply.is_an_end());
            let (outcome, result) = match state.reply {
                Reply::Done => (Outcome::Done, Ok(())),
                Reply::Failed(reason) => (Outcome::Failed(Reason::Game(reason)), Err(reason)),
                Reply::Later | Reply::Running => continue,
            };
            services.log.push(id, EventKind::Decision(Decision::Ended(activity(task), outcome)));
            let told = services.navigation.answer(id, result);
            debug_assert!(told.is_ok(), "it is crossing");
        }
    }
}
