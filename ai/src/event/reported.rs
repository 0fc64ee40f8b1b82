//! The events that the harness makes of what another AI than this runtime reports.

use super::decision::{Activity, Cause, Decision, Entry, Outcome, Role};
use super::{Event, EventKind};
use crate::perception::{Loss, Miss, PerceptionEvent as P, Sensor};
use crate::{ActorId, Name, Vec3};

#[doc(hidden)]
impl Event {
    pub fn sighting(actor: ActorId, who: ActorId, at: Vec3, is_seen: bool) -> Self {
        let (sense, cause) = (Sensor::SIGHT.into(), Loss::Missed(Miss::Sense));
        let event =
            if is_seen { P::Noticed { who, sense, at } } else { P::Lost { who, sense, at, cause } };
        Self { actor, kind: EventKind::Perception(event) }
    }

    /// It has come to know of another that it does not see.
    pub fn learnt(actor: ActorId, who: ActorId, at: Vec3) -> Self {
        let event = P::Noticed { who, sense: "another sense".into(), at };
        Self { actor, kind: EventKind::Perception(event) }
    }

    pub fn did(actor: ActorId, name: Name) -> Self {
        Self { actor, kind: EventKind::Reported(name) }
    }

    pub fn forgot(actor: ActorId, who: ActorId, cause: Loss) -> Self {
        Self { actor, kind: EventKind::Perception(P::Forgot { who, sense: None, cause }) }
    }

    pub fn targeted(actor: ActorId, from: Option<ActorId>, to: Option<ActorId>) -> Self {
        Self { actor, kind: EventKind::Perception(P::Targeted { from, to }) }
    }

    pub fn entered(actor: ActorId, from: Option<Name>, state: Name) -> Self {
        let entry = Entry { state, from, part: None, top: true, cause: Cause::Reported };
        Self { actor, kind: EventKind::Decision(Decision::Entered(entry)) }
    }

    pub fn left(actor: ActorId, state: Name) -> Self {
        Self { actor, kind: EventKind::Decision(Decision::Left { state, top: true }) }
    }

    /// Its start, or else its end.
    pub fn task(actor: ActorId, name: Name, ended: Option<Outcome>) -> Self {
        let task = Activity { name, role: Role::Name, part: None };
        let decision = ended.map_or(Decision::Started(task), |it| Decision::Ended(task, it));
        Self { actor, kind: EventKind::Decision(decision) }
    }
}
