//! A brain's rules as they stand for one agent, for tools that say why it did what it did.
//! Nothing here changes the run.

#![expect(missing_docs, reason = "the fields are those of a brain file")]

pub use super::knowledge::Knowledge;
use std::cell::Cell;

use super::machine::Position;
use super::outlook::{Foresight, Outlook};
use super::{Agent, BrainInstance, Services, priority};
use crate::brain::definition::{Lasting, Op, Scoring, Span};
use crate::brain::plan::{achievers, places};
use crate::brain::state::{PlanState, read};
use crate::brain::tasks::AnyLeaf;
use crate::brain::{Brain, PartId, Term};
use crate::expression::Expression;
use crate::scoring::Factor;
use crate::{ActorId, Name, Tick};

/// One agent's brain, between ticks.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    instance: &'a BrainInstance,
    knowledge: Knowledge<'a>,
}

/// A machine that is running.
pub struct Machine<'a> {
    pub top: bool,
    pub state: Name,
    pub part: PartId,
    pub since: Tick,
    /// Whether the state's task is still running.
    pub busy: bool,
    /// All of its transitions, in order.
    pub transitions: Vec<Transition<'a>>,
}

pub struct Transition<'a> {
    pub part: PartId,
    pub to: Name,
    /// Whether the current state is among its `from`.
    pub applies: bool,
    /// Whether it would hold, and not fire.
    pub holds: bool,
    pub when: &'a [Expression<Term>],
    /// The tick at which the state is old enough for it.
    pub old_enough: Option<Tick>,
    /// The tick at which its cooldown ends.
    pub ready: Option<Tick>,
}

/// The `when`, `while` and `cooldown` of a task.
pub struct Gate<'a> {
    pub conditions: &'a [Expression<Term>],
    /// The tick at which its cooldown ends.
    pub ready: Option<Tick>,
    /// The token that it lacks.
    pub token: Option<Name>,
}

/// A `plan`, running or not.
pub struct Plan<'a> {
    pub part: PartId,
    /// The actions that are still to be done, if it is running.
    pub ahead: Option<Vec<PartId>>,
    pub is_searching: bool,
    /// The actions that have failed.
    pub left_out: Vec<PartId>,
    /// The conditions that the goal rests on and nothing can meet, each before those that it rests on.
    pub unmet: Vec<Unmet<'a>>,
}

pub struct Unmet<'a> {
    pub text: &'a str,
    /// The action that requires it, unless the goal does.
    pub of: Option<PartId>,
    /// The actions that would bring it about, if they could run.
    pub given_by: Vec<PartId>,
}

/// An option of a utility set.
pub struct Choice<'a> {
    pub set: PartId,
    pub part: PartId,
    pub inertia: f64,
    pub last_score: Option<f64>,
    pub score_now: f64,
    /// There are none if the score is a constant.
    pub factors: &'a [(Expression<Term>, Factor)],
}

/// What a brain's own `targeting` makes of one track.
pub struct Candidate<'a> {
    /// With that track standing as `target`.
    pub knowledge: Knowledge<'a>,
    pub when: &'a [Expression<Term>],
    pub score: f64,
    pub inertia: f64,
    pub factors: &'a [(Expression<Term>, Factor)],
}

fn factors(scoring: &Scoring) -> &[(Expression<Term>, Factor)] {
    match scoring {
        Scoring::Factors(factors) => factors,
        Scoring::Constant(_) => &[],
    }
}

impl<'a> Inspector<'a> {
    pub(crate) fn new(
        id: ActorId,
        instance: &'a BrainInstance,
        agent: &'a Agent,
        services: &'a Services,
    ) -> Self {
        let BrainInstance { program, signals, .. } = instance;
        let Services { perception, navigation, squads, now, rate, .. } = services;
        let knowledge = Knowledge::new(
            id,
            program,
            signals,
            agent,
            (perception, navigation, squads),
            (*now, *rate),
        );
        Self { instance, knowledge }
    }

    pub fn brain(&self) -> &'a Brain {
        self.instance.brain()
    }

    /// Evaluates the brain's expressions, and captures its queries.
    pub fn knowledge(&self) -> Knowledge<'a> {
        self.knowledge
    }

    /// The running machines, outermost first.
    pub fn machines(&self) -> Vec<Machine<'a>> {
        let mut machines = Vec::new();
        self.instance.visit_running(self.knowledge.agent, &mut |node| {
            let Op::Machine(machine) = &node.op else { return };
            let position = Position::read(&self.instance.words, node.at);
            let transitions = machine.transitions.iter().map(|it| Transition {
                part: it.part,
                to: machine.states[it.to].name,
                applies: it.from >> position.state & 1 == 1,
                holds: it.to == position.state && !it.restart,
                when: &it.when.all,
                old_enough: (it.after)
                    .map(|span| position.since.saturating_add(self.instance.program.ticks(span))),
                ready: self.ready(it.cooldown),
            });
            let state = &machine.states[position.state];
            machines.push(Machine {
                top: machine.top,
                state: state.name,
                part: state.part,
                since: position.since,
                busy: position.is_running(),
                transitions: transitions.collect(),
            });
        });
        machines
    }

    /// What must hold for a task to start, if anything must.
    pub fn gate(&self, task: PartId) -> Option<Gate<'a>> {
        self.instance.program.definition().nodes.iter().find_map(|node| match &node.op {
            Op::Guard(guard) if guard.part == task => {
                let token = guard.token.filter(|token| !self.knowledge.may_take(*token));
                Some(Gate {
                    conditions: &guard.to_start.all,
                    ready: self.ready(guard.cooldown),
                    token,
                })
            }
            _ => None,
        })
    }

    /// Why a task would fail as it started, if a task inside it is the cause: that one, and any
    /// conditions of it.
    pub fn obstacle(&self, task: PartId) -> Option<(PartId, &'a [Expression<Term>])> {
        let outermost = self.brain().parts().get(task.index())?.nodes.clone().last()?;
        let words: Vec<_> = self.instance.words.iter().copied().map(Cell::new).collect();
        let (Outlook::Idle(id) | Outlook::Unable(id)) =
            (Foresight { knowledge: self.knowledge, words: &words }).of(outermost)
        else {
            return None;
        };
        let part = self.brain().task_at(id);
        let node = &self.instance.program.definition().nodes[id];
        match &node.op {
            Op::Guard(_) if part == task => None,
            Op::Guard(guard) => Some((part, &guard.to_start.all)),
            _ => Some((part, node.leaf().and_then(AnyLeaf::condition).map_or(&[], |it| &it.all))),
        }
    }

    /// The tick until which a `priority` passes a task over for having failed, if it does.
    pub fn rest(&self, task: PartId) -> Option<Tick> {
        let parts = self.brain().parts();
        let parent = Some(parts.get(task.index())?.parent?);
        let mut until = None;
        self.instance.visit_running(self.knowledge.agent, &mut |node| {
            if matches!(node.op, Op::Priority(_)) && node.activity.and_then(|it| it.part) == parent
            {
                let place = parts[..task.index()].iter().filter(|it| it.parent == parent).count();
                until = priority::rest_of(&self.instance.words, node.at, place);
            }
        });
        until
    }

    /// The options of every utility set, running or not.
    pub fn choices(&self) -> Vec<Choice<'a>> {
        let mut choices = Vec::new();
        for node in &self.instance.program.definition().nodes {
            let Op::Utility(utility) = &node.op else { continue };
            choices.extend(utility.options.iter().map(|option| Choice {
                set: utility.part,
                part: option.part,
                inertia: utility.inertia,
                last_score: self.instance.last_score(option),
                score_now: self.knowledge.score(&option.scoring),
                factors: factors(&option.scoring),
            }));
        }
        choices
    }

    /// How the brain's `targeting`, if it has one, rates an actor.
    pub fn candidate(&self, who: ActorId) -> Option<Candidate<'a>> {
        let targeting = self.instance.program.definition().targeting.as_ref()?;
        let knowledge = Knowledge { candidate: Some(who), ..self.knowledge };
        Some(Candidate {
            knowledge,
            when: &targeting.when.all,
            score: knowledge.score(&targeting.scoring),
            inertia: targeting.inertia,
            factors: factors(&targeting.scoring),
        })
    }

    /// Every plan.
    pub fn plans(&self) -> Vec<Plan<'a>> {
        let BrainInstance { program, words, .. } = self.instance;
        let active = self.instance.active_parts(self.knowledge.agent);
        let plans = program.definition().plans().map(|(node, plan)| {
            let part = |place: usize| plan.actions[place].part;
            let state = active.contains(&plan.part).then(|| read::<PlanState>(words, node.at));
            let (failed, allowed): (Vec<_>, _) = (0..plan.actions.len())
                .partition(|place| words[program.lasting(plan.actions[*place].left_out)] != 0);
            let (met, achievers) =
                (plan.met(self.knowledge), Vec::from_iter(achievers(plan, self.knowledge)));
            let possible =
                plan.possible(allowed.iter().fold(0, |bits, it| bits | 1 << it), met, &achievers);
            let (mut open, mut seen, mut unmet) = (vec![(None, plan.wants)], met, Vec::new());
            while let Some((of, needs)) = open.pop() {
                for need in places(needs & !seen).filter(|need| achievers[*need] & possible == 0) {
                    let by = places(achievers[need]);
                    unmet.push(Unmet {
                        text: &plan.needs[need].text,
                        of,
                        given_by: by.clone().map(part).collect(),
                    });
                    open.extend(
                        by.filter(|it| allowed.contains(it))
                            .map(|it| (Some(part(it)), plan.actions[it].needs)),
                    );
                }
                seen |= needs;
            }
            Plan {
                part: plan.part,
                ahead: state.map(|it| it.ahead().iter().map(|it| part((*it).into())).collect()),
                is_searching: state.is_some_and(|state| state.is_searching != 0),
                left_out: failed.into_iter().map(part).collect(),
                unmet,
            }
        });
        plans.collect()
    }

    fn ready(&self, cooldown: Option<(Span, Lasting)>) -> Option<Tick> {
        cooldown.map(|(_, word)| self.instance.words[self.instance.program.lasting(word)])
    }
}
