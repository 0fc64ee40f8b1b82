use super::travel::{self, Destination};
use super::*;
use crate::navigation::Goal;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = word(
    key!(chase = EXPRESSION.or(travel::TRAVEL), "Follows a point as it moves, and is never done."),
    |reading, r, node| travel::read(reading, r, node, "`chase`").map(Task::chase),
);

impl Task {
    /// Keeps near a point, wherever it goes. It is never done.
    pub fn chase(travel: impl Into<Travel>) -> Self {
        let travel = travel.into();
        let subject = travel.to.gist();
        leaf("chase", move |compiler, origin| {
            Destination::new(compiler, origin, &travel, travel::CHASES_WITHIN).map(Chase)
        })
        .about(subject)
    }
}

#[derive(Debug)]
struct Chase(Destination);

impl Leaf for Chase {
    type State = ();
    const NEEDS_ROUTES: bool = true;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, (): &mut (), fresh: bool) -> Status {
        let status = match it.point(&self.0.to) {
            Some(to) if fresh => it.set_off(id, self.0.goal(Goal::chase(to))),
            None if fresh => it.fail(Reason::NoPoint),
            to => it.pursue(id, to),
        };
        if status == Status::Failed { status } else { Status::Running }
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        self.0.to.root().point(knowledge).is_some()
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<()>, Error> {
        self.0.revise(&mut it.journey);
        Ok(Some(()))
    }
}
