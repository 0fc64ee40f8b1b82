use super::*;
use crate::event::EventKind;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(forget = TEXT, "`target`, to drop its track."), |reading, r, node| {
        reading.text(r, node).map(forget)
    });

impl Task {
    /// Drops the track of an actor, such as `"target"`.
    pub fn forget(actor: &str) -> Self {
        forget(actor.into())
    }
}

fn forget(actor: Text) -> Task {
    leaf("forget", move |compiler, _| compiler.expression(&actor, Type::Actor).map(Forget))
}

#[derive(Debug)]
struct Forget(Expression);

impl Leaf for Forget {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, _: NodeId, (): &mut (), _: bool) -> Status {
        if let Value::Actor(about) = self.0.evaluate(&it.scope.knowledge()) {
            let services = &mut *it.scope.services;
            let emit = &mut |actor, event| services.log.push(actor, EventKind::Perception(event));
            // An actor that has gone is forgotten already.
            let _ = services.perception.forget(it.scope.id, about, emit);
            it.scope.alarm.stay_awake();
        }
        Status::Done
    }
}
