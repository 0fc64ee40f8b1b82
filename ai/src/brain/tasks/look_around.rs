use super::*;
use crate::brain::executor::Gaze;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(look_around = TIME, "Turns one full circle in this time."), |_, r, node| {
        r.time(node).map(Task::look_around)
    });

impl Task {
    /// Turns one full circle in this time.
    pub fn look_around(time: Time) -> Self {
        leaf("look_around", move |compiler, _| Some(LookAround(Wait(compiler.span(time)))))
    }
}

#[derive(Debug)]
struct LookAround(Wait);

impl Leaf for LookAround {
    type State = Deadline;
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, end: &mut Deadline, fresh: bool) -> Status {
        let status = Leaf::step(&self.0, it, id, end, fresh);
        if fresh || it.scope.agent.gaze.is_none() {
            let circle = Gaze::Circle(it.scope.agent.pose.facing(), it.now(), end.tick);
            it.scope.aim(id, circle, fresh);
        }
        status
    }

    fn describe(&self, end: Deadline, it: &Describer<'_>, id: NodeId, saved: &mut saved::Task) {
        Leaf::describe(&self.0, end, it, id, saved);
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Deadline>, Error> {
        Ok(Leaf::revive(&self.0, it)?.inspect(|end| it.circle_ends = end.tick))
    }
}
