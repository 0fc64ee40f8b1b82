//! `unbalanced`: a task's start with no end, or with two.

use std::collections::BTreeMap;

use stakeout_ai::brain::{Activity, Decision};
use stakeout_ai::{ActorId, EventKind};

use super::{Finding, View, Watch};
use crate::simulation::Deed;

/// Each agent's tasks that have started and not ended.
#[derive(Default)]
pub(super) struct Balance(BTreeMap<ActorId, Vec<Activity>>);

impl Watch for Balance {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        for event in view.events {
            let (task, starts) = match event.kind {
                EventKind::Decision(Decision::Started(task)) => (task, true),
                EventKind::Decision(Decision::Ended(task, _)) => (task, false),
                _ => continue,
            };
            let running = self.0.entry(event.actor).or_default();
            match (running.iter().rposition(|other| *other == task), starts) {
                (None, true) => running.push(task),
                (Some(index), false) => _ = running.remove(index),
                (Some(_), true) => {
                    return Some(finding(event.actor, task, "started again before it ended", view));
                }
                (None, false) => {
                    return Some(finding(
                        event.actor,
                        task,
                        "ended while it was not running",
                        view,
                    ));
                }
            }
            if running.is_empty() {
                self.0.remove(&event.actor);
            }
        }
        let stops = |deed: &Deed| {
            matches!(deed, Deed::Despawn { .. } | Deed::Enable { enabled: false, .. })
        };
        view.deeds().any(stops).then(|| self.finish(view))?
    }

    fn finish(&mut self, view: View<'_>) -> Option<Finding> {
        self.0.iter().find_map(|(&actor, running)| {
            let agent = view.simulation.runtime().agent(actor).ok();
            let lost = running
                .iter()
                .find(|task| !agent.as_ref().is_some_and(|it| it.is_active(task.name)))?;
            Some(finding(actor, *lost, "is no longer running, and never ended", view))
        })
    }
}

fn finding(actor: ActorId, task: Activity, what: &str, view: View<'_>) -> Finding {
    Finding::about(actor, format!("the task `{}` of {} {what}", task.name, view.name(actor)))
}
