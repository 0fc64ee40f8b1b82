use stakeout_ai::EventKind;
use stakeout_ai::navigation::{RouteEvent, Status};

use super::doing::Agent;
use super::*;

pub(super) const LINT: Lint = (
    key!(no_recovery = KEYS, "An agent that is left alone never gets back to its routine."),
    || Box::<NoRecovery>::default(),
);

keys! {
    KEYS("no_recovery", "`no_recovery`") {
        within = TIME, "How long it may take (20s, its `memory`, and twice its longest timer).";
    }
}

/// How long an agent may stand idle after a failure, whatever it senses.
const IDLE: Time = Time::secs(10);

/// Each agent's patience, and when it last planned a route.
#[derive(Clone, Default)]
struct NoRecovery(Lives<(Option<Tick>, Tick)>);

impl Detector for NoRecovery {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn is_patient(&self) -> bool {
        true
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let now = view.tick();
        for event in view.events {
            if let EventKind::Route(RouteEvent::Planned { .. }) = event.kind {
                self.0.of(event.actor).1 = now;
            }
        }
        view.suspects().filter(|body| body.enabled).find_map(|body| {
            let agent = view.doings.of(body.id).filter(|it| !it.is_as_usual())?;
            view.wake_after(agent.since, view.ticks(IDLE));
            if let Some(finding) = has_given_up(view, body.id, agent) {
                return Some(finding);
            }
            let (patience, planned) = self.0.of(body.id);
            let patience = *patience.get_or_insert_with(|| {
                let given = view.scenario.exploring.thresholds.get(&(LINT.0.name, KEYS.within.name));
                given.copied().unwrap_or_else(|| aftermath::patience(view.scenario, body.id.slot()))
            });
            let left = agent.last_disturbed?.max(agent.last_usual);
            let alone = now - left;
            view.wake_after(left, patience);
            // With other facts or other doors, something else may rightly be its routine.
            if alone < patience || agent.is_changed || view.doings.is_level_changed() {
                return None;
            }
            view.wake.on(Stir::Time);
            let is_on_a_long_way = view.frame.journey(body.id.slot()).0 == Status::Moving
                && body.speed > 0.0
                && now - *planned > patience / 2;
            let usual = (!is_on_a_long_way).then(|| agent.usual())??;
            let (name, doing) = (view.name(body.id), agent.now.words());
            let usual = if usual == doing { format!("{usual} too, but at another task") } else { usual };
            let message = format!("{name} never gets back to its routine: it is still {doing} long after it was left alone");
            let mut notes = vec![format!("it has been alone for {}; undisturbed, it is {usual}", view.span(alone))];
            notes.extend(agent.now.tasks.is_empty().then(|| view.frame.agent(body.id.slot())).flatten().map(|_| {
                "its task has ended, and no `done` edge or transition leads on".to_owned()
            }));
            Some(Finding::about(body.id, message).noting(notes))
        })
    }
}

fn has_given_up(view: View<'_>, id: ActorId, agent: &Agent) -> Option<Finding> {
    let (task, reason) =
        agent.now.failed.filter(|_| view.tick() - agent.since >= view.ticks(IDLE))?;
    let name = view.name(id);
    let place = agent.now.state.map(|state| format!(" in `{state}`")).unwrap_or_default();
    let message =
        format!("{name} stands frozen{place}: its `{task}` has failed, and nothing follows");
    let note = format!(
        "it failed with `{reason}` {} ago; give it a `failed` edge or a `retry`",
        view.span(view.tick() - agent.since)
    );
    Some(Finding::about(id, message).noting([note]))
}
