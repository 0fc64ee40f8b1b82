//! After a tick: gives the entities what the runtime made of it.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::{GlobalTransform, Transform};
use stakeout_ai::brain::Decision;
use stakeout_ai::geometry::Plane;
use stakeout_ai::perception::PerceptionEvent;
use stakeout_ai::{Event, EventKind, Motion, Pose, Value};

use crate::messages::Argument;
use crate::resource::Request;
use crate::{
    Ai, AiEvent, Lost, Noticed, Steered, TaskCalled, TaskCancelled, Transitioned, Wanted, frame,
};

/// Runs the tick against the plugin's own walls, unless the game has run it.
pub(crate) fn tick(mut ai: ResMut<Ai>) {
    if ai.tick_due {
        let mut walls = ai.walls.clone();
        ai.tick(&mut walls);
    }
}

pub(crate) fn steer(
    mut ai: ResMut<Ai>,
    mut bodies: Query<(Entity, &mut Wanted, &mut Transform, Has<Steered>)>,
) {
    let Ai { runtime, plane, links, .. } = &mut *ai;
    for (entity, mut wanted, mut transform, is_steered) in &mut bodies {
        let link = links.get_mut(&entity);
        let motion =
            link.as_ref().and_then(|link| runtime.motion(link.id).ok()).unwrap_or_default();
        let rotation = motion.facing.map(|facing| frame::rotation(*plane, facing));
        wanted.set_if_neq(Wanted { velocity: frame::vector(*plane, motion.velocity), rotation });
        if let Some(link) =
            link.filter(|link| is_steered && !link.teleported && motion != Motion::default())
            && let Ok(agent) = runtime.agent(link.id)
        {
            let pose = motion.applied_to(agent.pose(), runtime.rate());
            place(&mut transform, link.parent, *plane, pose, &wanted);
            link.steered = Some((*transform, pose));
        }
    }
}

fn place(
    transform: &mut Transform,
    parent: Option<GlobalTransform>,
    plane: Plane,
    pose: Pose,
    wanted: &Wanted,
) {
    let mut position = frame::vector(plane, pose.position());
    if plane.is_2d() {
        let translation = transform.translation;
        position.z = parent.map_or(translation, |parent| parent.transform_point(translation)).z;
    }
    transform.translation =
        parent.map_or(position, |it| it.affine().inverse().transform_point3(position));
    if let Some(rotation) = wanted.rotation {
        transform.rotation =
            parent.map_or(rotation, |parent| frame::rotation_under(plane, parent, rotation));
    }
}

#[derive(SystemParam)]
pub(crate) struct Outbox<'w> {
    all: MessageWriter<'w, AiEvent>,
    noticed: MessageWriter<'w, Noticed>,
    lost: MessageWriter<'w, Lost>,
    transitioned: MessageWriter<'w, Transitioned>,
    called: MessageWriter<'w, TaskCalled>,
    cancelled: MessageWriter<'w, TaskCancelled>,
}

pub(crate) fn announce(mut ai: ResMut<Ai>, mut outbox: Outbox) {
    for event in ai.runtime.events() {
        outbox.event(&ai, event);
    }
    for request in std::mem::take(&mut ai.requests) {
        outbox.request(&ai, request);
    }
    let Ai { departed, entities, .. } = &mut *ai;
    departed.drain(..).for_each(|id| _ = entities.remove(&id));
}

/// An actor that the game spawned by hand has no entity, and so no messages.
impl Outbox<'_> {
    fn event(&mut self, ai: &Ai, event: &Event) -> Option<()> {
        let (agent, point) = (ai.entity(event.actor)?, |at| frame::vector(ai.plane, at));
        self.all.write(AiEvent { agent, kind: event.kind });
        match event.kind {
            EventKind::Perception(PerceptionEvent::Noticed { who, sense, at, .. }) => {
                self.noticed.write(Noticed { agent, who: ai.entity(who)?, sense, at: point(at) });
            }
            EventKind::Perception(PerceptionEvent::Lost { who, sense, at, .. }) => {
                self.lost.write(Lost { agent, who: ai.entity(who)?, sense, at: point(at) });
            }
            EventKind::Decision(Decision::Entered(entry)) => {
                let (from, to, top, cause) = (entry.from, entry.state, entry.top, entry.cause);
                self.transitioned.write(Transitioned { agent, from, to, top, cause });
            }
            _ => {}
        }
        Some(())
    }

    fn request(&mut self, ai: &Ai, request: Request) -> Option<()> {
        let argument = |(name, value)| Argument {
            name,
            value,
            point: if let Value::Point(at) = value {
                Some(frame::vector(ai.plane, at))
            } else {
                None
            },
            entity: if let Value::Actor(id) = value { ai.entity(id) } else { None },
        };
        match request {
            Request::Start(call, task, arguments) => {
                let arguments = arguments.into_iter().map(argument).collect();
                self.called.write(TaskCalled {
                    agent: ai.entity(call.actor())?,
                    task,
                    call,
                    arguments,
                });
            }
            Request::Cancel(call, task) => {
                self.cancelled.write(TaskCancelled { agent: ai.entity(call.actor())?, task, call });
            }
        }
        Some(())
    }
}
