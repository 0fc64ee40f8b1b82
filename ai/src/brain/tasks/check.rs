use super::*;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(check = CONDITION, "Is done or fails at once."), |reading, r, node| {
        reading.condition(r, node).map(check)
    });

impl Task {
    /// Is done if the condition holds, and fails if not.
    pub fn check(condition: &str) -> Self {
        check(vec![condition.into()])
    }
}

fn check(conditions: Vec<Text>) -> Task {
    leaf("check", move |compiler, _| Some(Check(compiler.condition(&conditions))))
}

#[derive(Debug)]
struct Check(Condition);

impl Leaf for Check {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, _: NodeId, (): &mut (), _: bool) -> Status {
        if it.scope.holds(&self.0) { Status::Done } else { it.fail(Reason::Condition) }
    }

    fn condition(&self) -> Option<&Condition> {
        Some(&self.0)
    }
}
