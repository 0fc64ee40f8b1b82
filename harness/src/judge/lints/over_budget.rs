use stakeout_ai::Work;

use super::*;

pub(super) const LINT: Lint =
    (key!(over_budget = NOTHING, "A tick does more work than its budget."), || {
        Box::new(OverBudget)
    });

#[derive(Clone)]
struct OverBudget;

impl Detector for OverBudget {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        Work::ALL.iter().find_map(|&work| {
            let (limit, used) = (view.budget.limit(work)?, view.runtime?.meter().used(work));
            view.wake.on(Stir::Time);
            (used > limit.into()).then_some(())?;
            let message =
                format!("the tick used {used} of `{}`, and the budget allows {limit}", work.name());
            Some(Finding { actor: None, message, notes: Vec::new(), tick: None })
        })
    }
}
