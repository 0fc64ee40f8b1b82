//! A simulation, as its observers read it.

use stakeout_ai::brain::{CallId, Part, PartId, PartKind};
use stakeout_ai::geometry::Walls;
use stakeout_ai::navigation::Status;
use stakeout_ai::perception::Percepts;
use stakeout_ai::{ActorId, ActorType, AgentView, Event, Name, Runtime, Tick, Value, Vec3};

use super::{ActorBody, Performed, Simulation};
use crate::frame::{Frame, Internals, Track};
use crate::scenario::Scenario;

impl Simulation<'_> {
    fn agent(&self, actor: usize) -> Option<AgentView<'_>> {
        self.runtime.agent(self.id(actor)?).ok()
    }

    fn percepts(&self, actor: usize) -> Option<Percepts<'_>> {
        self.runtime.perception().of(self.id(actor)?)
    }
}

impl Frame for Simulation<'_> {
    fn scenario(&self) -> &Scenario {
        self.scenario
    }

    fn tick(&self) -> Tick {
        self.tick
    }

    fn walls(&self) -> &Walls {
        &self.walls
    }

    fn bodies(&self) -> &[Option<ActorBody>] {
        &self.bodies
    }

    fn state(&self, actor: usize) -> Option<(Name, Tick)> {
        self.agent(actor).and_then(|agent| agent.state().zip(agent.time_in_state()))
    }

    fn is_active(&self, actor: usize, name: Name) -> bool {
        self.agent(actor).is_some_and(|agent| agent.is_active(name))
    }

    fn tasks(&self, actor: usize) -> Vec<(usize, String)> {
        self.agent(actor).and_then(outline).unwrap_or_default()
    }

    fn fact(&self, actor: usize, name: Name) -> Option<Value> {
        self.agent(actor)?.fact(name)
    }

    fn facts(&self, actor: usize) -> Vec<(Name, Value)> {
        self.agent(actor).iter().flat_map(AgentView::facts).collect()
    }

    fn nth_track(&self, actor: usize, index: usize) -> Option<Track> {
        self.percepts(actor)?.tracks().get(index).map(Track::from)
    }

    fn track(&self, actor: usize, other: ActorId) -> Option<Track> {
        self.percepts(actor)?.track(other).map(Track::from)
    }

    fn target(&self, actor: usize) -> Option<ActorId> {
        Some(self.percepts(actor)?.target()?.who())
    }

    fn journey(&self, actor: usize) -> (Status, Option<&[Vec3]>) {
        let navigation = self.runtime.navigation();
        self.id(actor).map(|id| (navigation.status(id), navigation.route(id))).unwrap_or_default()
    }

    fn actions(&self) -> &[Performed] {
        &self.actions
    }

    fn events(&self) -> &[Event] {
        self.runtime.events()
    }

    fn internals(&self) -> Option<&dyn Internals> {
        Some(self)
    }
}

impl Internals for Simulation<'_> {
    fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    fn actor_type(&self, actor: usize) -> &ActorType {
        &self.kinds[actor]
    }

    fn arguments(&self, call: CallId) -> &[(Name, Value)] {
        self.calls.arguments(call)
    }
}

fn outline(agent: AgentView<'_>) -> Option<Vec<(usize, String)>> {
    let (brain, active) = (agent.brain()?, agent.active_parts());
    let depth = |part: &Part| {
        let above = std::iter::successors(part.parent, |id| brain.part(*id)?.parent);
        above.filter(|id| active.contains(id)).count()
    };
    let plans = agent.inspect()?.plans();
    let ahead = |id: &PartId| {
        let steps = plans
            .iter()
            .filter(|plan| plan.part == *id)
            .flat_map(|plan| plan.ahead.iter().flatten());
        let names: Vec<_> =
            steps.filter_map(|step| Some(brain.part(*step)?.names().next()?.as_str())).collect();
        if names.is_empty() { String::new() } else { format!(" ({})", names.join(" → ")) }
    };
    let parts = active.iter().filter_map(|id| Some((id, brain.part(*id)?)));
    Some(parts.map(|(id, part)| (depth(part), label(part) + &ahead(id))).collect())
}

fn label(part: &Part) -> String {
    match (&part.kind, part.name) {
        (PartKind::Task { kind, calls, .. }, name) => {
            let kind = calls.map_or(kind.to_string(), |task| format!("{kind} {task}"));
            name.map_or(kind.clone(), |name| format!("{name}: {kind}"))
        }
        (_, name) => name.map(|name| format!("state {name}")).unwrap_or_default(),
    }
}
