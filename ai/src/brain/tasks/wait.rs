use super::*;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(wait = TIME, "Is done after this long."), |_, r, node| r.time(node).map(Task::wait));

impl Task {
    /// Is done after this long.
    pub fn wait(time: Time) -> Self {
        leaf("wait", move |compiler, _| Some(Wait(compiler.span(time))))
    }
}

#[derive(Debug)]
pub(in crate::brain) struct Wait(pub(super) Span);

impl Leaf for Wait {
    type State = Deadline;
    const NEEDS_ROUTES: bool = false;

    #[inline(always)]
    fn step(&self, it: &mut Executor<'_>, _: NodeId, end: &mut Deadline, fresh: bool) -> Status {
        if fresh {
            end.tick = it.after(self.0);
        }
        if it.has_come(end.tick) { Status::Done } else { Status::Running }
    }

    fn describe(&self, end: Deadline, it: &Describer<'_>, _: NodeId, saved: &mut saved::Task) {
        saved.timer = Some(it.timer(end.tick, self.0));
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Deadline>, Error> {
        Ok(it.timer(self.0).map(|tick| Deadline { tick }))
    }

    /// Most steps of most brains end in a wait, so the executor holds one in place.
    fn into_op(self) -> Op {
        Op::Wait(self)
    }
}
