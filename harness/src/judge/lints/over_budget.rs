use stakeout_ai::Work;

use super::*;

pub(super) const LINT: Lint =
    (key!(over_budget = NOTHING, "A tick does more work than its budget."), || {
        Box::new(OverBudget)
    });

#[derive(Clone)]
struct OverBudget;

impl Detector for OverBudget {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        Work::ALL.iter().find_map(|&work| {
            let used = view.frame.runtime()?.meter().used(work);
            let limit = view.budget.limit(work).filter(|limit| used > u64::from(*limit))?;
            let message =
                format!("the tick used {used} of `{}`, and the budget allows {limit}", work.name());
            Some(Finding { actor: None, message, notes: Vec::new(), tick: None })
        })
    }
}
