//! Why a brain is doing what it is, and what keeps it from all else.

use stakeout_ai::brain::explain::{Inspector, Machine, Transition};
use stakeout_ai::brain::{Cause, Decision, Entry, Outcome, PartId, PartKind, Reason};
use stakeout_ai::{AgentView, Brain, EventKind, Name};

use super::conditions::Conditions;
use super::nearness::squeezed;
use super::past::Topic;
use super::{Witness, indented, plans, squads};
use crate::judge::wording::quoted;

/// The lines that one machine's transitions, or one set's options, may take.
const MOST_RULES: usize = 10;

/// Why a machine entered a state, to follow "it entered the state".
pub(in crate::judge) fn cause_of_entry(brain: &Brain, entry: &Entry) -> String {
    let from = entry.from.map_or("its last state".to_owned(), |from| format!("`{from}`"));
    match entry.cause {
        Cause::Start => "as its machine started".to_owned(),
        Cause::Done => format!("when {from} was done"),
        Cause::Failed(reason) => format!("when {from} failed with `{}`", reason.name()),
        Cause::Transition(transition) => {
            let part = brain.part(transition);
            let after = part.and_then(|part| match part.kind {
                PartKind::Transition { after, .. } => Some(format!(" after {}", after?)),
                _ => None,
            });
            let when = part
                .and_then(|part| part.condition.as_ref())
                .map(|text| format!(" when {} held", quoted(text)));
            format!(
                "from {from}{}{}{}",
                after.unwrap_or_default(),
                when.unwrap_or_default(),
                line(brain, transition)
            )
        }
        _ => "when a task of the game's said so".to_owned(),
    }
}

/// ` (guard.brain.yaml:12)`
fn line(brain: &Brain, part: PartId) -> String {
    let place = brain.part(part).and_then(|part| part.place.as_ref());
    let place = place.and_then(|place| {
        Some(format!(" ({}:{})", place.path().file_name()?.display(), place.line()))
    });
    place.unwrap_or_default()
}

/// A state or a task, by the first word that it goes by.
pub(super) fn called(brain: &Brain, part: PartId) -> String {
    brain
        .part(part)
        .and_then(|part| part.names().next())
        .map_or("a task".to_owned(), |name| format!("`{name}`"))
}

/// One agent's brain, as it stands.
pub(super) struct BrainView<'a> {
    pub(super) brain: &'a Brain,
    pub(super) inspector: Inspector<'a>,
    pub(super) conditions: Conditions<'a>,
    /// Its current states and running tasks, each before those inside it.
    pub(super) active: Vec<PartId>,
    agent: AgentView<'a>,
}

impl<'a> BrainView<'a> {
    pub(super) fn new(witness: Witness<'a>, actor: usize) -> Option<Self> {
        let agent = witness.scene.frame.agent(actor).filter(AgentView::is_enabled)?;
        let inspector = agent.inspect()?;
        let conditions = Conditions {
            witness,
            actor,
            knowledge: inspector.knowledge(),
            are_of_targeting: false,
        };
        Some(Self {
            brain: inspector.brain(),
            inspector,
            conditions,
            active: agent.active_parts(),
            agent,
        })
    }

    fn kind(&self, part: PartId) -> Option<Name> {
        match self.brain.part(part)?.kind {
            PartKind::Task { kind, .. } => Some(kind),
            _ => None,
        }
    }

    fn machine(&self, machine: &Machine<'_>) -> Vec<String> {
        let (witness, actor) = (self.conditions.witness, self.conditions.actor);
        let entry =
            self.agent.history().iter().rfind(|(_, entry)| entry.part == Some(machine.part));
        let cause = entry.map(|(_, entry)| format!(" {}", cause_of_entry(self.brain, entry)));
        let (name, since) = (witness.scene.name(actor), witness.scene.instant(machine.since));
        let who = if machine.top { name.to_string() } else { "inside that, it".to_owned() };
        let heading =
            format!("{who} entered `{}` at {since}{}", machine.state, cause.unwrap_or_default());
        let has_failed = entry.is_some_and(|(_, entry)| matches!(entry.cause, Cause::Failed(_)));
        let is_recent = witness
            .past
            .latest(actor, Topic::Failure)
            .is_some_and(|(tick, _)| tick <= machine.since);
        let failure = if has_failed && is_recent { witness.failure(actor) } else { Vec::new() };
        let mut winner = None;
        let transitions = machine.transitions.iter().filter(|it| it.applies).map(|transition| {
            let standing = self.standing(transition, machine, &mut winner);
            format!("to `{}`{}: {standing}", transition.to, line(self.brain, transition.part))
        });
        let rules = transitions.take(MOST_RULES).chain(self.edges(machine));
        [heading].into_iter().chain(indented(failure.into_iter().chain(rules))).collect()
    }

    /// How each transition that applies stands, and what bars each child of a running task.
    pub(super) fn rules(&self) -> Vec<(PartId, String)> {
        let mut rules = Vec::new();
        for machine in self.inspector.machines() {
            let (mut winner, ways) = (None, machine.transitions.iter().filter(|it| it.applies));
            rules.extend(ways.map(|it| (it.part, self.standing(it, &machine, &mut winner))));
        }
        let is_in_play = |id: &PartId| {
            let parent = self.brain.part(*id).and_then(|it| it.parent);
            let is_next = parent.is_none_or(|it| self.active.contains(&it));
            is_next && !self.active.contains(id) && self.kind(*id).is_some()
        };
        let tasks = self.brain.part_ids().filter(is_in_play);
        rules.extend(tasks.filter_map(|task| Some((task, self.barrier(task)?))));
        rules
    }

    /// `winner` is the state that an earlier transition leads to, if one matches.
    fn standing(
        &self,
        transition: &Transition<'_>,
        machine: &Machine<'_>,
        winner: &mut Option<Name>,
    ) -> String {
        let scene = self.conditions.witness.scene;
        let now = scene.tick();
        let mut blockers = self.conditions.blockers(transition.when);
        if let Some(tick) = transition.old_enough.filter(|tick| *tick > now) {
            let (age, due) = (scene.span(now - machine.since), scene.span(tick - machine.since));
            blockers.push(format!("the state is {age} old, and `after` wants {due}"));
        }
        if let Some(tick) = transition.ready.filter(|tick| *tick > now && !transition.holds) {
            blockers.push(format!("its `cooldown` lasts until {}", scene.time(tick)));
        }
        if !blockers.is_empty() {
            return blockers.join("; ");
        }
        match *winner.get_or_insert(transition.to) {
            first if first != transition.to => {
                format!("it matches, but the transition to `{first}` comes first")
            }
            _ if transition.holds => "it matches, and so holds the machine here".to_owned(),
            _ if machine.since == now => {
                "it matches, but a machine makes one transition in a tick".to_owned()
            }
            _ => "it matches, and fires when the brain next decides".to_owned(),
        }
    }

    /// What the state's `done` and `failed` wait for.
    fn edges(&self, machine: &Machine<'_>) -> Option<String> {
        let PartKind::State { done, failed, .. } = self.brain.part(machine.part)?.kind else {
            return None;
        };
        let edges = [(done, "is done"), (failed, "fails")];
        let edges: Vec<_> = edges
            .iter()
            .filter_map(|(to, when)| Some(format!("to `{}` when its task {when}", (*to)?)))
            .collect();
        match (machine.busy, edges.is_empty()) {
            (true, true) => None,
            (true, false) => Some(edges.join(", and ")),
            (false, _) if machine.since == self.conditions.witness.scene.tick() => {
                Some("its task ended at once, which is acted on in the next tick".to_owned())
            }
            (false, _) => Some(
                "its task has ended or could not start, and it has no `done` or `failed` for that"
                    .to_owned(),
            ),
        }
    }

    /// What keeps a task from starting now.
    pub(super) fn barrier(&self, task: PartId) -> Option<String> {
        let (gate, scene) = (self.inspector.gate(task), self.conditions.witness.scene);
        let conditions = gate.as_ref().map_or(&[][..], |gate| gate.conditions);
        let mut blockers = self.conditions.blockers(conditions);
        let until =
            |tick: Option<u64>| tick.filter(|it| *it > scene.tick()).map(|it| scene.time(it));
        let token = gate.as_ref().and_then(|gate| gate.token);
        blockers.extend(token.map(|token| squads::token(scene, self.conditions.actor, token)));
        let cooling = until(gate.and_then(|gate| gate.ready));
        blockers.extend(cooling.map(|time| format!("its `cooldown` lasts until {time}")));
        let resting = until(self.inspector.rest(task));
        blockers
            .extend(resting.map(|time| format!("it failed, and may not take over until {time}")));
        if let Some((inner, conditions)) = self.inspector.obstacle(task) {
            let (name, line) = (called(self.brain, inner), line(self.brain, inner));
            blockers.push(match self.conditions.blockers(conditions).join("; ") {
                causes if causes.is_empty() => format!("{name}{line} has nothing that it can do"),
                causes => format!("in {name}{line}, {causes}"),
            });
        }
        Some(blockers.join("; ")).filter(|blockers| !blockers.is_empty())
    }

    /// The tasks that are running, and for each that chooses, why the others are not.
    fn tasks(&self) -> Vec<String> {
        let tasks = self
            .active
            .iter()
            .filter(|part| self.kind(**part).is_some_and(|kind| kind != "states"));
        let names: Vec<_> = tasks.clone().map(|&task| called(self.brain, task)).collect();
        let mut lines =
            Vec::from_iter((!names.is_empty()).then(|| format!("running: {}", names.join(" > "))));
        for &task in tasks {
            let others = match self.kind(task).map(Name::as_str) {
                Some("utility") => self.options(task),
                Some("priority" | "fallback" | "random") => self.passed_over(Some(task)),
                Some("plan") => {
                    let plans = self.inspector.plans().into_iter().filter(|it| it.part == task);
                    plans.flat_map(|plan| plans::standing(self.brain, &plan)).collect()
                }
                _ => continue,
            };
            lines.extend(indented(others.into_iter().take(MOST_RULES)));
        }
        if self.active.is_empty() {
            lines.push("no task is running".to_owned());
            lines.extend(indented(self.passed_over(None)));
            let sets = self.inspector.choices().first().map(|choice| self.options(choice.set));
            lines.extend(indented(sets.into_iter().flatten().take(MOST_RULES)));
        }
        lines
    }

    /// The children of a task that can't start; or, with none, any task that can't.
    fn passed_over(&self, parent: Option<PartId>) -> Vec<String> {
        let children = self.brain.part_ids().filter(|&id| {
            !self.active.contains(&id)
                && (parent.is_none() || self.brain.part(id).is_some_and(|it| it.parent == parent))
        });
        let barred = children.filter_map(|child| {
            Some(format!(
                "{}{} can't start: {}",
                called(self.brain, child),
                line(self.brain, child),
                self.barrier(child)?
            ))
        });
        barred.take(MOST_RULES).collect()
    }
}

impl Witness<'_> {
    /// Each machine's state and its cause, what blocks each way out, and what is running.
    pub(super) fn decisions(self, actor: usize) -> Vec<String> {
        let (scene, name) = (self.scene, self.scene.name(actor));
        let Some(mind) = BrainView::new(self, actor) else {
            return match scene.body(actor) {
                None => vec![format!("{name} does not exist")],
                Some(body) if !body.enabled => vec![format!("{name} is disabled")],
                Some(_) if scene.frame.internals().is_none() => Vec::new(),
                Some(_) => [vec![format!("{name} has no brain")], self.last_leg(actor)].concat(),
            };
        };
        let mut lines: Vec<_> =
            mind.inspector.machines().iter().flat_map(|it| mind.machine(it)).collect();
        lines.extend(mind.tasks());
        if let Some((tick, EventKind::Decision(Decision::Ended(task, outcome)))) =
            self.past.latest(actor, Topic::Ended("plan".into()))
            && matches!(outcome, Outcome::Failed(Reason::NoPlan | Reason::NoRoom))
        {
            lines.extend(self.ending(actor, tick, task.name, outcome));
        }
        if mind.agent.awaiting_turn().is_some() {
            lines.push(
                "its brain is waiting for its turn: the budget's `decisions` ran out".to_owned(),
            );
        }
        if scene.id(actor).zip(scene.navigation()).is_some_and(|(id, it)| it.is_waiting(id)) {
            lines.extend(self.journey(actor).into_iter().take(1));
        }
        lines
    }

    /// How far the agent is from a state or a task of that name: less than one if a rule that
    /// leads there applies now.
    pub(super) fn way_to(self, actor: usize, name: Name) -> Option<f64> {
        let (mind, now) = (BrainView::new(self, actor)?, self.scene.tick());
        let wait = |tick: Option<u64>| {
            tick.map_or(0.0, |tick| self.scene.scenario().rate.seconds(tick.saturating_sub(now)))
        };
        let machines = mind.inspector.machines();
        let transitions = machines
            .iter()
            .flat_map(|machine| &machine.transitions)
            .filter(|it| it.applies && it.to == name);
        let transitions = transitions
            .map(|it| mind.conditions.gap(it.when) + wait(it.old_enough) + wait(it.ready));
        let named = mind
            .brain
            .part_ids()
            .filter(|&id| mind.brain.part(id).is_some_and(|it| it.names().any(|it| it == name)));
        let gates = named
            .filter_map(|task| mind.inspector.gate(task))
            .map(|it| mind.conditions.gap(it.conditions) + wait(it.ready));
        transitions.chain(gates).reduce(f64::min).map(squeezed)
    }

    /// The agent's latest failure, and its cause.
    pub(super) fn failure(self, actor: usize) -> Vec<String> {
        match self.past.latest(actor, Topic::Failure) {
            Some((tick, EventKind::Decision(Decision::Ended(task, outcome)))) => {
                self.ending(actor, tick, task.name, outcome)
            }
            _ if self.past.follows(actor) => {
                vec![format!("no task of {} has failed", self.scene.name(actor))]
            }
            _ => Vec::new(),
        }
    }

    /// As [`failure`](Self::failure), and whether `last_failure` counts that one.
    pub(super) fn last_failure(self, actor: usize) -> Vec<String> {
        let counted = self.scene.frame.agent(actor).and_then(|agent| agent.last_failure());
        let is_left_out = matches!(
            self.past.latest(actor, Topic::Failure),
            Some((_, EventKind::Decision(Decision::Ended(_, Outcome::Failed(reason)))))
                if counted != Some(reason)
        );
        let aside = "that was the brain's own choice, which `last_failure` leaves out";
        self.failure(actor).into_iter().chain(is_left_out.then(|| aside.to_owned())).collect()
    }

    /// How a task last ended, and what the brain is doing now.
    pub(super) fn task(self, actor: usize, task: Name) -> Vec<String> {
        let ended = match self.past.latest(actor, Topic::Ended(task)) {
            Some((tick, EventKind::Decision(Decision::Ended(_, outcome)))) => {
                self.ending(actor, tick, task, outcome)
            }
            _ => Vec::new(),
        };
        let has_mind = BrainView::new(self, actor).is_some();
        let now = (has_mind || ended.is_empty()).then(|| self.decisions(actor));
        let now: Vec<_> =
            now.unwrap_or_default().into_iter().filter(|line| !ended.contains(line)).collect();
        [ended, now].concat()
    }

    fn ending(self, actor: usize, tick: u64, task: Name, outcome: Outcome) -> Vec<String> {
        let (how, causes) = match outcome {
            Outcome::Done => ("was done".to_owned(), Vec::new()),
            Outcome::Cancelled => ("was cancelled".to_owned(), Vec::new()),
            Outcome::Failed(reason) => {
                let causes = match (reason, task.as_str()) {
                    (Reason::NoPlan, _) | (Reason::NoRoom, "plan") => {
                        self.past.no_plan(actor).to_vec()
                    }
                    (Reason::NoPoint, "query") => self.last_query(actor),
                    (
                        Reason::StartBlocked
                        | Reason::GoalBlocked
                        | Reason::NoRoute
                        | Reason::Stalled,
                        _,
                    ) => self.past.setback(actor).to_vec(),
                    _ => Vec::new(),
                };
                (format!("failed with `{}`", reason.name()), causes)
            }
        };
        [format!("`{task}` {how} at {}", self.scene.instant(tick))]
            .into_iter()
            .chain(indented(causes))
            .collect()
    }
}
