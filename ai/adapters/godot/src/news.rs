//! A tick's events and calls, as signals. They are gathered first, since a script that hears one may
//! call back into the world.

use std::rc::Rc;

use godot::prelude::*;
use stakeout_ai::brain::{CallId, Decision};
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::perception::PerceptionEvent;
use stakeout_ai::{ActorId, EventKind, Name};

use crate::call::StakeoutCall;
use crate::cast::{Cast, Shared};
use crate::complain;
use crate::host::Request;

const CALLED: &str = "task_called";

/// One emission of one of an agent's signals.
pub(crate) struct News {
    agent: Gd<Node>,
    signal: &'static str,
    arguments: Vec<Variant>,
}

fn word(name: impl Into<Option<Name>>) -> Variant {
    StringName::from(name.into().map_or("", Name::as_str)).to_variant()
}

impl Cast {
    fn news(&self, actor: ActorId, signal: &'static str, arguments: Vec<Variant>) -> Option<News> {
        Some(News { agent: self.members.get(&actor)?.agent.clone().upcast(), signal, arguments })
    }

    fn of_event(&self, kind: EventKind) -> Option<(&'static str, Vec<Variant>)> {
        let point = |at| self.space.write(at);
        Some(match kind {
            EventKind::Perception(PerceptionEvent::Noticed { who, sense, at, .. }) => {
                ("noticed", vec![self.body(who), word(sense), point(at)])
            }
            EventKind::Perception(PerceptionEvent::Lost { who, sense, at, .. }) => {
                ("lost", vec![self.body(who), word(sense), point(at)])
            }
            EventKind::Perception(PerceptionEvent::Heard { noise, .. }) => (
                "heard",
                vec![self.body(noise.source), word(noise.category), point(noise.position)],
            ),
            EventKind::Perception(PerceptionEvent::Targeted { to, .. }) => {
                ("target_changed", vec![self.body(to)])
            }
            EventKind::Decision(Decision::Entered(entry)) => {
                let signal = if entry.top { "state_changed" } else { "inner_state_changed" };
                (signal, vec![word(entry.from), word(entry.state)])
            }
            EventKind::Decision(Decision::Noise { at, category, .. }) => {
                ("noise_made", vec![word(category), point(at)])
            }
            EventKind::Route(RouteEvent::Arrived { .. }) => ("arrived", Vec::new()),
            EventKind::Route(RouteEvent::Failed { reason, .. }) => {
                ("route_failed", vec![StringName::from(reason.name()).to_variant()])
            }
            EventKind::Route(RouteEvent::Opened { wall, .. }) => {
                ("door_opened", vec![self.scenery.door(wall)?.to_variant()])
            }
            _ => return None,
        })
    }

    /// The agent that made a call, unless it has gone.
    pub(crate) fn caller(&self, id: CallId) -> Option<Gd<Node>> {
        Some(self.members.get(&id.actor())?.agent.clone().upcast())
    }
}

/// All that the last tick has to tell.
pub(crate) fn gather(shared: &Shared, requests: Vec<Request>) -> Vec<News> {
    let cast = &mut *shared.borrow_mut();
    let mut all = Vec::from_iter(cast.runtime.events().iter().filter_map(|event| {
        let (signal, arguments) = cast.of_event(event.kind)?;
        cast.news(event.actor, signal, arguments)
    }));
    for request in requests {
        all.extend(match request {
            Request::Cancel(id) => {
                cast.calls.remove(&id).and_then(|call| News::cancelled(call, cast.caller(id)))
            }
            Request::Start(id, task, given) => {
                let mut arguments = VarDictionary::new();
                given
                    .iter()
                    .for_each(|(name, value)| arguments.set(name.as_str(), &cast.write(*value)));
                let task = task.as_str().into();
                let call = Gd::from_object(StakeoutCall {
                    task,
                    arguments,
                    id: Some(id),
                    cast: Rc::downgrade(shared),
                });
                cast.calls.insert(id, call.clone());
                cast.news(id.actor(), CALLED, vec![call.to_variant()])
            }
        });
    }
    all
}

impl News {
    /// Ends a call that is no longer wanted.
    pub(crate) fn cancelled(mut call: Gd<StakeoutCall>, agent: Option<Gd<Node>>) -> Option<Self> {
        call.bind_mut().id = None;
        Some(Self { agent: agent?, signal: "task_cancelled", arguments: vec![call.to_variant()] })
    }

    /// An earlier listener may have freed the agent, or a body that this names.
    pub(crate) fn emit(mut self) {
        if !self.agent.is_instance_valid() {
            return;
        }
        if self.signal == CALLED && !self.agent.has_connections(CALLED) {
            let mut call = self.arguments[0].to::<Gd<StakeoutCall>>();
            let cause = format!("its brain calls `{}`, so connect `{CALLED}`", call.bind().task);
            complain(&self.agent, Err(cause.into()));
            return call.bind_mut().fail("unanswered".into());
        }
        let is_freed = |it: &&mut Variant| it.get_type() == VariantType::OBJECT && !it.booleanize();
        self.arguments.iter_mut().filter(is_freed).for_each(|it| *it = Variant::nil());
        self.agent.emit_signal(self.signal, &self.arguments);
    }
}
