//! The events that wait for the next tick, to and from the named model.

use crate::EventKind;
use crate::brain::{Activity, Decision};
use crate::perception::{Loss, PerceptionEvent};
use crate::saved::Event;

/// Nothing, for an event that comes about only in a tick.
pub(super) fn describe(event: EventKind) -> Option<Event> {
    Some(match event {
        EventKind::Decision(Decision::Started(task)) => {
            Event::Started { task: task.name, role: task.role.into() }
        }
        EventKind::Decision(Decision::Ended(task, outcome)) => {
            Event::Ended { task: task.name, role: task.role.into(), outcome: outcome.into() }
        }
        EventKind::Decision(Decision::Left { state, top }) => Event::Left { state, top },
        EventKind::Perception(PerceptionEvent::Lost { who, sense, at, cause }) => {
            Event::Lost { who, sense, at, disabled: cause == Loss::Disabled }
        }
        EventKind::Perception(PerceptionEvent::Forgot { who, sense, cause }) => {
            Event::Forgot { who, sense, disabled: cause == Loss::Disabled }
        }
        EventKind::Perception(PerceptionEvent::Targeted { from, to }) => {
            Event::Targeted { from, to }
        }
        _ => return None,
    })
}

/// A task in it has no `part`, since its brain may be gone.
pub(super) fn revive(event: &Event) -> EventKind {
    let activity =
        |name, role: crate::saved::Role| Activity { name, role: role.into(), part: None };
    let cause = |disabled| if disabled { Loss::Disabled } else { Loss::Dropped };
    match *event {
        Event::Started { task, role } => {
            EventKind::Decision(Decision::Started(activity(task, role)))
        }
        Event::Ended { task, role, outcome } => {
            EventKind::Decision(Decision::Ended(activity(task, role), outcome.into()))
        }
        Event::Left { state, top } => EventKind::Decision(Decision::Left { state, top }),
        Event::Lost { who, sense, at, disabled } => {
            EventKind::Perception(PerceptionEvent::Lost { who, sense, at, cause: cause(disabled) })
        }
        Event::Forgot { who, sense, disabled } => {
            EventKind::Perception(PerceptionEvent::Forgot { who, sense, cause: cause(disabled) })
        }
        Event::Targeted { from, to } => {
            EventKind::Perception(PerceptionEvent::Targeted { from, to })
        }
    }
}
