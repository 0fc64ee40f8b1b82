use stakeout_ai::brain::{Decision, Outcome, PartId, Role};
use stakeout_ai::{EventKind, Value};

use super::*;

pub(super) const LINT: Lint = (
    key!(
        too_fast = NOTHING,
        "A game task fires again sooner than its pause or its cooldown allows."
    ),
    || Box::<TooFast>::default(),
);

/// The share of a pause that may be lost with no blame.
const LENIENCE: f64 = 0.4;

#[derive(Clone, Default)]
struct TooFast(Lives<Vec<Shot>>);

/// The last call of one game task.
#[derive(Clone)]
struct Shot {
    task: Name,
    part: PartId,
    arguments: Vec<(Name, Value)>,
    done: Option<Tick>,
    /// The `wait` that started as it was done.
    pause: Option<PartId>,
}

impl Detector for TooFast {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let (now, mut started) = (view.tick(), None);
        view.events.iter().find_map(|event| {
            let EventKind::Decision(decision) = event.kind else { return None };
            let shots = self.0.of(event.actor);
            match decision {
                Decision::Started(task) if task.role == Role::Leaf && task.name == "wait" => {
                    let just_done = shots.iter_mut().filter(|shot| shot.done == Some(now));
                    just_done.for_each(|shot| shot.pause = shot.pause.or(task.part));
                }
                Decision::Started(task) => started = task.part,
                Decision::Ended(task, Outcome::Done) if task.role == Role::Call => {
                    shots.iter_mut().find(|shot| shot.task == task.name)?.done = Some(now);
                }
                Decision::Called { task, call, .. } => {
                    let arguments = view.frame.internals()?.arguments(call).to_vec();
                    let new = Shot { task, part: started?, arguments, done: None, pause: None };
                    let last = shots
                        .iter()
                        .position(|shot| shot.task == task)
                        .map(|it| shots.swap_remove(it));
                    let finding = last.and_then(|last| judge(view, event.actor, &last, &new));
                    shots.push(new);
                    return finding;
                }
                _ => {}
            }
            None
        })
    }
}

fn judge(view: View<'_>, id: ActorId, last: &Shot, new: &Shot) -> Option<Finding> {
    let (agent, gap) = (view.frame.agent(id.slot())?, view.tick() - last.done?);
    let (brain, inspector) = (agent.brain()?, agent.inspect()?);
    let pause = last
        .pause
        .and_then(|part| written::times(brain.part(part)?).next())
        .map(|it| view.ticks(it));
    let is_another_rule = last.part != new.part && last.arguments == new.arguments;
    let own: Vec<_> = written::lineage(brain, new.part).map(|(id, _)| id).collect();
    let guards =
        written::lineage(brain, last.part).filter(|(id, _)| is_another_rule && !own.contains(id));
    let cooldown =
        guards.filter_map(|(id, _)| inspector.gate(id)?.ready?.checked_sub(last.done?)).max();
    let is_short = |ticks: &Tick| (gap as f64) < *ticks as f64 * (1.0 - LENIENCE);
    let cause = match (
        pause.filter(is_short).filter(|_| last.part == new.part || is_another_rule),
        cooldown.filter(is_short),
    ) {
        (Some(pause), _) => format!(
            "the `wait` of {} that follows it was cut short; a `cooldown` can't be",
            view.span(pause)
        ),
        (_, Some(cooldown)) => format!(
            "the last had a `cooldown` of {}, which this one does not share",
            view.span(cooldown)
        ),
        _ => return None,
    };
    let message =
        format!("{} can be made to use `{}` faster than it should", view.name(id), new.task);
    Some(
        Finding::about(id, message)
            .noting([format!("it came {} after the last", view.span(gap)), cause]),
    )
}
