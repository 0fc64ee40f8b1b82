//! What a `plan` means to do, and why it has none.

use stakeout_ai::Brain;
use stakeout_ai::brain::explain::Plan;
use stakeout_ai::brain::{PartId, Reason};
use stakeout_ai::words::listed;

use super::brain::called;
use crate::judge::Scene;
use crate::judge::wording::quoted;

fn actions(brain: &Brain, parts: &[PartId], and: &str) -> String {
    listed(parts.iter().filter_map(|part| Some(brain.part(*part)?.names().next()?.as_str())), and)
}

/// How a running plan stands.
pub(super) fn standing(brain: &Brain, plan: &Plan<'_>) -> Vec<String> {
    let ahead: Vec<_> = plan.ahead.iter().flatten().map(|part| called(brain, *part)).collect();
    let ahead = match plan.is_searching {
        true => Some("it is waiting for a plan: the budget's `steps` ran out".to_owned()),
        false => (!ahead.is_empty()).then(|| format!("its plan is {}", ahead.join(", then "))),
    };
    let failed = actions(brain, &plan.left_out, "and");
    let failed = (!plan.left_out.is_empty())
        .then(|| format!("{failed} failed, and stays out until a fact that it requires changes"));
    ahead.into_iter().chain(failed).collect()
}

/// Why the plan that has just failed found no sequence.
pub(super) fn failure(
    scene: Scene<'_>,
    actor: usize,
    part: Option<PartId>,
    reason: Reason,
) -> Vec<String> {
    let Some(inspector) = scene.frame.agent(actor).and_then(|agent| agent.inspect()) else {
        return Vec::new();
    };
    let (brain, plans) = (inspector.brain(), inspector.plans());
    let Some(plan) = plans.iter().find(|plan| Some(plan.part) == part) else { return Vec::new() };
    let unmet = plan.unmet.iter().map(|unmet| {
        let who = unmet.of.map_or("the goal".to_owned(), |action| called(brain, action));
        let (failed, barred): (Vec<_>, Vec<_>) =
            unmet.given_by.iter().partition(|it| plan.left_out.contains(it));
        let causes =
            [(failed, "would give it, but failed"), (barred, "would give it, but can't run")];
        let causes = causes.iter().filter(|(parts, _)| !parts.is_empty());
        let causes: Vec<_> =
            causes.map(|(parts, why)| format!("{} {why}", actions(brain, parts, "or"))).collect();
        let cause =
            if causes.is_empty() { "no action gives it".to_owned() } else { causes.join("; ") };
        format!("{who} needs {}, which is false: {cause}", quoted(unmet.text))
    });
    let otherwise = match reason {
        Reason::NoRoom => "the search met 16,384 states, which is its limit, and none met the goal",
        _ => "each condition can be met alone, but no order of the actions meets them together",
    };
    unmet.chain(plan.unmet.is_empty().then(|| otherwise.to_owned())).collect()
}
