//! What each agent is doing, what it does when nothing disturbs it, and since when it has been left
//! alone.

use stakeout_ai::EventKind;
use stakeout_ai::brain::{Decision, Outcome, PartId, Role};
use stakeout_ai::perception::PerceptionEvent;

use super::*;
use crate::game::Field;

pub(super) static NONE: Doings = Doings { agents: Vec::new(), doors: Vec::new() };

/// As much as tells one thing that an agent does from another.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Doing {
    pub(super) state: Option<Name>,
    /// Its innermost running tasks, each with its part unless it is a game's.
    pub(super) tasks: Vec<(Name, Option<PartId>)>,
    /// Where none is running, the one whose failure was the last thing that happened.
    pub(super) failed: Option<(Name, &'static str)>,
}

#[derive(Clone, Default)]
pub(super) struct Agent {
    id: Option<ActorId>,
    thinks: bool,
    pub(super) now: Doing,
    pub(super) since: Tick,
    /// All that it did before anything disturbed it, and all that it does in a calm run.
    usual: Vec<Doing>,
    /// Whether what it does now is among those.
    is_as_usual: bool,
    /// The last tick in which it did one of those.
    pub(super) last_usual: Tick,
    /// The last tick in which it sensed anybody, and in which anything at all disturbed it.
    pub(super) last_sensed: Option<Tick>,
    pub(super) last_disturbed: Option<Tick>,
    /// The noises and blows since it last did as usual.
    pub(super) prods: u32,
    /// Whether the script has changed its facts or its settings.
    pub(super) is_changed: bool,
    last_failure: Option<(Name, &'static str)>,
}

#[derive(Clone)]
pub(super) struct Doings {
    agents: Vec<Agent>,
    /// Those that do not stand as they did at the start.
    doors: Vec<stakeout_ai::geometry::WallId>,
}

impl Doing {
    pub(super) fn runs(&self, kinds: &[&str]) -> bool {
        self.tasks.iter().any(|(name, _)| kinds.contains(&name.as_str()))
    }

    /// Whether the name of its state or of a task has a word that starts as one of these does.
    pub(super) fn is_called(&self, words: &[&str]) -> bool {
        let mut names = self.state.into_iter().chain(self.tasks.iter().map(|it| it.0));
        names.any(|name| has_word(name, words))
    }

    /// `` in `search` ``, or `` running `wait` ``.
    pub(super) fn words(&self) -> String {
        match (self.state, self.tasks.first()) {
            (Some(state), _) => format!("in `{state}`"),
            (_, Some((task, _))) => format!("running `{task}`"),
            _ => "doing nothing".to_owned(),
        }
    }
}

impl Agent {
    pub(super) fn is_as_usual(&self) -> bool {
        self.is_as_usual
    }

    fn take_as_usual(&mut self) {
        self.usual.extend((!self.is_as_usual).then(|| self.now.clone()));
        self.is_as_usual = true;
    }

    /// The first thing that it does undisturbed, in words.
    pub(super) fn usual(&self) -> Option<String> {
        self.usual.first().map(Doing::words)
    }
}

impl Doings {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self { agents: vec![Agent::default(); scenario.actors.len()], doors: Vec::new() }
    }

    /// Nothing for an actor that does not think.
    pub(super) fn of(&self, actor: ActorId) -> Option<&Agent> {
        self.agents.get(actor.slot()).filter(|it| it.thinks)
    }

    pub(super) fn is_level_changed(&self) -> bool {
        !self.doors.is_empty()
    }

    /// Whether anybody is doing something that it did not do undisturbed.
    pub(super) fn is_unsettled(&self, frame: &dyn Frame) -> bool {
        let bodies = frame.bodies().iter().flatten().filter(|body| body.enabled);
        bodies.filter_map(|body| self.of(body.id)).any(|agent| !agent.is_as_usual())
    }

    /// Takes all that the agents did in a calm run as usual.
    pub(super) fn learn(&mut self, calm: Self) {
        for (agent, calm) in self.agents.iter_mut().zip(calm.agents) {
            (agent.is_as_usual, agent.usual) = (calm.usual.contains(&agent.now), calm.usual);
        }
    }

    /// Gives the actors that have decided something, in order, and whether the script has
    /// disturbed them all.
    fn take_in_news(&mut self, frame: &dyn Frame) -> (Vec<usize>, bool) {
        let now = frame.tick();
        for effect in frame.effects() {
            match *effect {
                Effect::Door { wall, open } => {
                    self.doors.retain(|other| *other != wall);
                    self.doors.extend(
                        (frame.scenario().world.walls.is_open(wall) != open).then_some(wall),
                    );
                }
                Effect::Changed(actor) => self.agents[actor.slot()].is_changed = true,
                Effect::Stimulus { to, .. } => self.agents[to].prods += 1,
                _ => {}
            }
        }
        let mut have_decided = Vec::new();
        for event in frame.events() {
            let agent = &mut self.agents[event.actor.slot()];
            match event.kind {
                EventKind::Perception(PerceptionEvent::Heard { .. }) => {
                    (agent.prods, agent.last_disturbed) = (agent.prods + 1, Some(now));
                }
                EventKind::Decision(decision) => {
                    have_decided.push(event.actor.slot());
                    if let Decision::Ended(task, outcome) = decision
                        && matches!(task.role, Role::Leaf | Role::Call)
                    {
                        let reason =
                            if let Outcome::Failed(it) = outcome { Some(it.name()) } else { None };
                        agent.last_failure = reason.map(|reason| (task.name, reason));
                    }
                }
                _ => {}
            }
        }
        have_decided.sort_unstable();
        // A noise disturbs only those who hear it, and an actor's coming or going those who sense it.
        // Another game may not say who heard.
        let is_felt = |effect: &Effect| match effect {
            Effect::Noise(_) => !frame.scenario().origin.is_runtime(),
            _ => !matches!(effect, Effect::Placed(_) | Effect::Stopped),
        };
        (have_decided, frame.effects().any(is_felt))
    }

    pub(super) fn observe(&mut self, frame: &dyn Frame, stir: Stir) {
        let (now, runtime) = (frame.tick(), frame.runtime());
        let is_news = stir == Stir::News;
        let (have_decided, is_disturbed) =
            if is_news { self.take_in_news(frame) } else { Default::default() };
        for body in frame.bodies().iter().flatten() {
            let (actor, agent) = (body.id.slot(), &mut self.agents[body.id.slot()]);
            agent.thinks = if is_news { thinks(frame, actor) } else { agent.thinks };
            if !agent.thinks {
                continue;
            }
            let is_new = agent.id.replace(body.id) != Some(body.id);
            if is_new || have_decided.binary_search(&actor).is_ok() {
                let doing = doing(frame, actor, agent.last_failure);
                if is_new || doing != agent.now {
                    agent.is_as_usual = agent.usual.contains(&doing);
                    (agent.now, agent.since) = (doing, now);
                }
            }
            let is_fresh = |track: Track| track.is_seen || track.sensed == now;
            let senses = match runtime.and_then(|it| it.perception().of(body.id)) {
                Some(percepts) => percepts.tracks().iter().map(Track::from).any(is_fresh),
                None => frame.tracks(actor).any(is_fresh),
            };
            if senses {
                (agent.last_sensed, agent.last_disturbed) = (Some(now), Some(now));
            } else if is_disturbed || !body.enabled {
                agent.last_disturbed = Some(now);
            }
            if agent.last_disturbed.is_none() {
                agent.take_as_usual();
            }
            if is_new || agent.is_as_usual() {
                (agent.last_usual, agent.prods) = (now, 0);
            }
        }
    }

    /// Has it take whatever comes as usual.
    pub(super) fn observe_calm(&mut self, frame: &dyn Frame) {
        self.observe(frame, Stir::News);
        self.agents.iter_mut().filter(|it| it.id.is_some()).for_each(Agent::take_as_usual);
    }
}

pub(super) fn has_word(name: Name, words: &[&str]) -> bool {
    let (bytes, lower) = (name.as_str().as_bytes(), name.as_str().to_ascii_lowercase());
    let starts_a_word = |at: usize| {
        at == 0 || !bytes[at - 1].is_ascii_alphabetic() || bytes[at].is_ascii_uppercase()
    };
    words.iter().flat_map(|word| lower.match_indices(word)).any(|(at, _)| starts_a_word(at))
}

fn thinks(frame: &dyn Frame, actor: usize) -> bool {
    match frame.reports().map(|reports| &reports.records[actor]) {
        Some(record) => record.has(Field::State) || record.has(Field::Tasks),
        None => frame.scenario().actors[actor].kind.brain.is_some(),
    }
}

fn doing(frame: &dyn Frame, actor: usize, last_failure: Option<(Name, &'static str)>) -> Doing {
    let state = frame.state(actor).map(|(state, _)| state);
    let tasks: Vec<_> = match frame
        .agent(actor)
        .and_then(|it| Some((it.brain()?, it.active_parts())))
    {
        Some((brain, active)) => {
            let parents: Vec<_> = active.iter().filter_map(|id| brain.part(*id)?.parent).collect();
            let leaves = active.iter().filter(|id| !parents.contains(id));
            leaves.filter_map(|id| Some((written::kind(brain.part(*id)?)?, Some(*id)))).collect()
        }
        None => {
            let mind = frame.reports().map(|reports| &reports.minds[actor]);
            mind.iter().flat_map(|mind| &mind.tasks).map(|task| (*task, None)).collect()
        }
    };
    Doing { state, failed: last_failure.filter(|_| tasks.is_empty()), tasks }
}
