use super::*;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = Word::bare(key!(idle = ANY, "Runs for ever."), Task::idle);

impl Task {
    /// Does nothing, for ever.
    pub fn idle() -> Self {
        leaf("idle", |_, _| Some(Idle))
    }
}

#[derive(Debug)]
pub(in crate::brain) struct Idle;

impl Leaf for Idle {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, _: &mut Executor<'_>, _: NodeId, (): &mut (), _: bool) -> Status {
        Status::Running
    }

    fn revive(&self, _: &mut Reviving<'_, '_>) -> Result<Option<()>, Error> {
        Ok(Some(()))
    }
}
