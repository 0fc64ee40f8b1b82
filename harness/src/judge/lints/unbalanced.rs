use std::collections::BTreeMap;

use stakeout_ai::EventKind;
use stakeout_ai::brain::{Activity, Decision, Role};
use stakeout_ai::save::{Fate, Thing};

use super::*;

pub(super) const LINT: Lint =
    (key!(unbalanced = NOTHING, "A task's start has no end, or two."), || {
        Box::<Balance>::default()
    });

#[derive(Clone, Default)]
struct Balance {
    /// Each agent's tasks that have started and not ended.
    running: BTreeMap<ActorId, Vec<Activity>>,
    /// A restore by name numbers the parts anew, so from then on tasks go by their names alone.
    is_by_name: bool,
}

impl Balance {
    fn take_in_reloads(&mut self, view: View<'_>) {
        for effect in view.frame.effects() {
            let Effect::Reloaded { changes, .. } = effect else { continue };
            self.is_by_name = true;
            for change in changes.iter().filter(|change| change.thing == Thing::Task) {
                let (Some((actor, _)), Fate::Renamed(to)) = (&change.actor, change.fate) else {
                    continue;
                };
                let mut tasks = self.running.get_mut(actor).into_iter().flatten();
                let task =
                    tasks.find(|it| it.role == Role::Name && it.name == change.name.as_str());
                task.into_iter().for_each(|task| task.name = to);
            }
        }
    }
}

impl Detector for Balance {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        self.take_in_reloads(view);
        for event in view.events {
            let (task, starts) = match event.kind {
                EventKind::Decision(Decision::Started(task)) => (task, true),
                EventKind::Decision(Decision::Ended(task, _)) => (task, false),
                _ => continue,
            };
            let running = self.running.entry(event.actor).or_default();
            let is_it = |other: &Activity| match self.is_by_name {
                true => !starts && other.name == task.name,
                false => *other == task,
            };
            match (running.iter().rposition(is_it), starts) {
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
                self.running.remove(&event.actor);
            }
        }
        view.frame
            .effects()
            .any(|effect| matches!(effect, Effect::Stopped))
            .then(|| self.finish(view))?
    }

    fn finish(&mut self, view: View<'_>) -> Option<Finding> {
        self.running.iter().find_map(|(&actor, running)| {
            let (frame, slot) = (view.frame, actor.slot());
            let is_there = frame.id(slot) == Some(actor);
            let lost = running.iter().find(|it| !(is_there && frame.is_active(slot, it.name)))?;
            Some(finding(actor, *lost, "is no longer running, and never ended", view))
        })
    }
}

fn finding(actor: ActorId, task: Activity, what: &str, view: View<'_>) -> Finding {
    Finding::about(actor, format!("the task `{}` of {} {what}", task.name, view.name(actor)))
}
