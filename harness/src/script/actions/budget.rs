use stakeout_ai::{Budget, Work};

use super::*;
use crate::scenario::{BUDGET_KEYS, budget};

pub(super) const BUDGET: Word = (key!(budget = BUDGET_KEYS, "Replaces the budget."), read);

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    scope.require_runtime(r, node)?;
    let budget = budget(r, node)?;
    action(Summary::default(), move |now| {
        now.host.runtime.set_budget(budget);
        done(Some(Effect::Budget(budget)), move |it| it.did("set the budget").with(limits(&budget)))
    })
}

fn limits(budget: &Budget) -> String {
    let limit = |&work: &Work| Some(format!("{} {}", work.name(), budget.limit(work)?));
    let mut limits: Vec<_> = Work::ALL.iter().filter_map(limit).collect();
    let queries = budget.queries();
    limits.extend((queries != Budget::default().queries()).then(|| format!("queries {queries}")));
    if limits.is_empty() { "no limits".to_owned() } else { limits.join(", ") }
}
