//! What is running, worked out from events alone.

use stakeout_ai::brain::{Activity, CallId, Decision, Outcome, PartId, PartKind, Role};
use stakeout_ai::{ActorType, Brain, EventKind, Name};

use super::stage::Stage;

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    brain: Brain,
    running: Vec<Activity>,
    states: Vec<Name>,
    /// The call that each running `call` task made.
    calls: Vec<(Activity, CallId)>,
}

impl Ledger {
    pub(super) fn new(agent: &ActorType) -> Self {
        let brain = agent.brain.clone().unwrap();
        Self { brain, running: Vec::new(), states: Vec::new(), calls: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.running.is_empty() && self.states.is_empty()
    }

    /// Takes in a tick's events, and holds the runtime and the host to them.
    pub(super) fn enter(&mut self, stage: &Stage<'_>) {
        for event in stage.events() {
            let EventKind::Decision(decision) = event.kind else { continue };
            match decision {
                Decision::Started(task) => self.start(task),
                Decision::Ended(task, outcome) => self.end(task, outcome),
                Decision::Entered(entry) => self.states.push(entry.state),
                Decision::Left { state, .. } => {
                    let place = self.states.iter().position(|open| *open == state);
                    self.states.remove(place.expect("a state was left that was not entered"));
                }
                Decision::Called { call, .. } => {
                    self.calls.push((*self.running.last().unwrap(), call))
                }
                _ => {}
            }
        }
        for call in stage.game.open.iter().flatten() {
            assert!(self.calls.iter().any(|(_, open)| open == call), "the host was never told");
        }
        let Ok(agent) = stage.runtime.agent(Stage::AGENT) else { return };
        let names = self.running.iter().map(|task| task.name).chain(self.states.iter().copied());
        names.for_each(|name| assert!(agent.is_active(name), "{name} runs, but is not active"));
        for part in agent.active_parts().into_iter().filter(|part| self.is_task(*part)) {
            assert!(
                self.running.iter().any(|task| task.part == Some(part)),
                "{part:?} never started"
            );
        }
    }

    fn start(&mut self, task: Activity) {
        assert!(!self.running.contains(&task), "{task:?} started twice");
        if let Some(parent) = self.above(task).find(|part| self.is_task(*part)) {
            let is_parent = |it: &&Activity| it.part == Some(parent) && it.role != Role::Name;
            let running =
                self.running.iter().find(is_parent).expect("it started outside its parent");
            let has_sibling = self.running.iter().any(|other| {
                other.part != task.part && self.above(*other).any(|part| part == parent)
            });
            let runs_together = running.name == "all" || running.name == "race";
            assert!(runs_together || !has_sibling, "{task:?} started before the old task ended");
        }
        self.running.push(task);
    }

    fn end(&mut self, task: Activity, outcome: Outcome) {
        let place = self.running.iter().position(|open| *open == task);
        self.running
            .remove(place.unwrap_or_else(|| panic!("{task:?} was not running: {outcome:?}")));
        self.calls.retain(|(caller, _)| *caller != task);
        let Some(part) = task.part else { return };
        let is_inside = |other: &&Activity| {
            (task.role == Role::Name && other.part == task.part)
                || self.above(**other).any(|above| above == part)
        };
        let inside = self.running.iter().find(is_inside);
        assert!(inside.is_none(), "{task:?} ended before {inside:?}");
    }

    /// The parts that a task stands in, innermost first.
    fn above(&self, task: Activity) -> impl Iterator<Item = PartId> {
        let parent = |part: &PartId| self.brain.part(*part)?.parent;
        std::iter::successors(task.part.as_ref().and_then(parent), parent)
    }

    fn is_task(&self, part: PartId) -> bool {
        matches!(self.brain.parts()[part.index()].kind, PartKind::Task { .. })
    }
}
