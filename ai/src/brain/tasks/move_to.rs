use super::travel::{self, Destination};
use super::*;
use crate::ActorId;
use crate::navigation::Goal;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = word(
    key!(move_to = EXPRESSION.or(travel::TRAVEL), "Plans a route to a point and follows it."),
    |reading, r, node| travel::read(reading, r, node, "`move_to`").map(Task::move_to),
);

impl Task {
    /// Walks a planned route to a point, or to an actor's last known position, and is done there.
    pub fn move_to(travel: impl Into<Travel>) -> Self {
        let travel = travel.into();
        let subject = travel.to.gist();
        leaf("move_to", move |compiler, origin| {
            Destination::new(compiler, origin, &travel, travel::ARRIVES_WITHIN).map(MoveTo)
        })
        .about(subject)
    }
}

#[derive(Debug)]
struct MoveTo(Destination);

/// The actor that it set out for, if any.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Following {
    slot: u32,
    generation: u32,
}

impl Following {
    const NOBODY: u32 = u32::MAX;

    fn new(actor: Option<ActorId>) -> Self {
        let slot = actor.map_or(Self::NOBODY, |actor| actor.slot() as u32);
        Self { slot, generation: actor.map_or(0, |actor| actor.generation()) }
    }

    fn actor(self) -> Option<ActorId> {
        (self.slot != Self::NOBODY).then(|| ActorId::new(self.slot, self.generation))
    }
}

impl Leaf for MoveTo {
    type State = Following;
    const NEEDS_ROUTES: bool = true;

    fn step(
        &self,
        it: &mut Executor<'_>,
        id: NodeId,
        state: &mut Following,
        fresh: bool,
    ) -> Status {
        if fresh {
            let knowledge = it.scope.knowledge();
            let value = self.0.to.evaluate(&knowledge);
            let Some(to) = knowledge.point_of(value) else { return it.fail(Reason::NoPoint) };
            *state =
                Following::new(if let Value::Actor(actor) = value { Some(actor) } else { None });
            return it.set_off(id, self.0.goal(Goal::new(to)));
        }
        let Some(actor) = state.actor() else { return it.progress(id) };
        it.pursue(id, it.scope.knowledge().point_of(Value::Actor(actor)))
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        self.0.to.root().point(knowledge).is_some()
    }

    fn describe(&self, state: Following, _: &Describer<'_>, _: NodeId, saved: &mut saved::Task) {
        saved.follows = state.actor();
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Following>, Error> {
        self.0.revise(&mut it.journey);
        Ok(Some(Following::new(it.saved.follows)))
    }
}
