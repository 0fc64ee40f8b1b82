//! `plan`: finds the cheapest sequence of actions, and runs it.

use std::task::{Poll, ready};

use bytemuck::Zeroable;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::knowledge::Knowledge;
use super::{Executor, Scope, Services, Status};
use crate::Value;
use crate::brain::definition::NodeId;
use crate::brain::plan::{Action, Actions, Found, Plan};
use crate::brain::state::{self, PlanState};
use crate::brain::{PartKind, Reason, Term};
use crate::expression::{Context, Subexpression, Type};

/// The word of an action that a restore has left out, until its hash is taken.
pub(super) const RESTORED: u64 = 2;

/// The bits of a plan's `last_search` that say how it failed.
const FAILURE: u64 = NO_PLAN | NO_ROOM;
const NO_PLAN: u64 = 1;
const NO_ROOM: u64 = 2;

/// Folds a value into a hash.
pub(in crate::brain) fn digest(hash: u64, value: &Value) -> u64 {
    let bits = match *value {
        Value::Flag(flag) => [1, flag.into(), 0],
        Value::Number(number) | Value::Time(number) => [2, (number + 0.0).to_bits(), 0],
        Value::Point(point) => point.to_f64().map(|it| (it + 0.0).to_bits()),
        Value::Actor(actor) => [3, actor.slot() as u64, actor.generation().into()],
        Value::Name(name) => return xxh3_64_with_seed(name.as_str().as_bytes(), hash),
        Value::None => [0; 3],
    };
    xxh3_64_with_seed(bits.map(u64::to_le_bytes).as_flattened(), hash)
}

/// Folds in each fact and flag that the part reads.
fn footing(hash: u64, part: &Subexpression<Term>, knowledge: &Knowledge<'_>) -> u64 {
    match part.as_term() {
        Some(Term::Fact(_) | Term::Squad(_) | Term::FactOf(_)) => {
            digest(hash, &part.evaluate(knowledge))
        }
        Some(_) if part.kind == Type::Flag => digest(hash, &part.evaluate(knowledge)),
        _ => part.operands.iter().fold(hash, |hash, it| footing(hash, it, knowledge)),
    }
}

/// A hash of all that a search goes by. There is none if it asks the world about a value that it
/// only supposes, or about a route.
fn premises(plan: &Plan, allowed: Actions, knowledge: &Knowledge<'_>) -> Option<u64> {
    let start = plan.facts.iter().map(|fact| knowledge.read(fact, &[]));
    let mut hash = Some(start.fold(allowed, |hash, value| digest(hash, &value)));
    let mut fold = |part: &Subexpression<Term>| {
        let Some(term) = part.as_term() else { return };
        let supposes = |it: &Subexpression<Term>| it.has_term(&|term| plan.facts.contains(term));
        let known =
            hash.filter(|_| *term != Term::Reachable && !part.operands.iter().any(supposes));
        hash = known.map(|hash| digest(hash, &part.evaluate(knowledge)));
    };
    plan.needs.iter().for_each(|need| need.test.walk(&mut fold));
    for action in &plan.actions {
        let values = action.gives.iter().map(|(_, value)| value);
        values.chain([&action.cost]).for_each(|value| value.root().walk(&mut fold));
    }
    hash
}

impl Executor<'_> {
    #[inline(never)]
    pub(super) fn plan(&mut self, id: NodeId, plan: &Plan, fresh: bool) -> Status {
        let at = self.nodes[id].at;
        let mut state = if fresh { PlanState::zeroed() } else { state::read(self.words, at) };
        if fresh {
            plan.actions.iter().for_each(|action| *self.lasting(action.left_out) = 0);
        }
        let status = self.carry_out(id, plan, &mut state);
        state::write(self.words, at, state);
        status
    }

    fn carry_out(&mut self, id: NodeId, plan: &Plan, state: &mut PlanState) -> Status {
        let next = |state: &PlanState| {
            let place = usize::from(*state.ahead().first()?);
            Some((place, plan.actions.get(place)?))
        };
        let mut started: Actions = 0;
        loop {
            let allowed = self.readmit(plan);
            if let Some((place, action)) = next(state).filter(|_| state.is_acting != 0) {
                // A game task's answer is read first, since its own end may have changed a fact.
                let part = &self.scope.program.definition().parts[action.part.index()];
                let is_call = matches!(part.kind, PartKind::Task { calls: Some(_), .. });
                let (is_fresh, may_step) =
                    (started >> place & 1 == 1, is_call || self.scope.holds(&action.requires));
                match if is_fresh || may_step {
                    self.resume(action.node, is_fresh)
                } else {
                    Status::Running
                } {
                    Status::Running
                        if self.scope.holds(&action.requires) && !self.scope.holds(&plan.goal) =>
                    {
                        return Status::Running;
                    }
                    Status::Running => {
                        self.cancel(action.node);
                        state.len = 0;
                    }
                    Status::Done if self.give(plan, action) => state.next += 1,
                    Status::Done | Status::Failed => {
                        (*self.lasting(action.left_out), state.len) = (self.footing(action), 0);
                    }
                }
                state.is_acting = 0;
                continue;
            }
            if self.scope.holds(&plan.goal) {
                return Status::Done;
            }
            let is_ready = |it: &Self, (place, action): &(usize, &Action)| {
                allowed >> place & 1 == 1 && it.scope.holds(&action.requires)
            };
            if next(state).is_none_or(|next| !is_ready(self, &next)) {
                state.len = 0;
                match self.search(id, plan, allowed, state) {
                    Poll::Ready(Ok(Found { steps, len })) => {
                        (state.steps, state.next, state.len) = (steps, 0, len as u16);
                    }
                    Poll::Ready(Err(reason)) => return self.fail(reason),
                    Poll::Pending => {}
                }
            }
            // No action starts twice in a tick, or a plan that goes round would never end one.
            let next =
                next(state).filter(|next| started >> next.0 & 1 == 0 && is_ready(self, next));
            let must_wait = |reason| matches!(reason, Reason::Cooldown | Reason::NoToken);
            match next.filter(|(_, action)| !self.refusal(action.node).is_some_and(must_wait)) {
                Some((place, _)) => (started, state.is_acting) = (started | 1 << place, 1),
                None => {
                    self.scope.alarm.stay_awake();
                    return Status::Running;
                }
            }
        }
    }

    /// A hash of what an action requires, which is never 0 or [`RESTORED`].
    fn footing(&self, action: &Action) -> u64 {
        let knowledge = self.scope.knowledge();
        action.requires.all.iter().fold(0, |hash, it| footing(hash, it.root(), &knowledge)) | 1
    }

    /// Takes back the failed actions whose facts have changed, and gives all that are not left out.
    fn readmit(&mut self, plan: &Plan) -> Actions {
        plan.actions.iter().enumerate().fold(0, |allowed, (place, action)| {
            let then = *self.lasting(action.left_out);
            let now = (then != 0).then(|| self.footing(action));
            let word = now.filter(|now| *now == then || then == RESTORED).unwrap_or(0);
            *self.lasting(action.left_out) = word;
            allowed | Actions::from(word == 0) << place
        })
    }

    /// Sets an action's facts, all from the values before it. Says whether each could hold its value.
    fn give(&mut self, plan: &Plan, action: &Action) -> bool {
        let mut values = [Value::None; 64];
        for (fact, value) in &action.gives {
            values[*fact] = value.evaluate(&self.scope.knowledge());
        }
        action
            .gives
            .iter()
            .all(|&(fact, _)| self.scope.set_fact(plan.facts[fact], values[fact]).is_ok())
    }

    fn search(
        &mut self,
        node: NodeId,
        plan: &Plan,
        allowed: Actions,
        state: &mut PlanState,
    ) -> Poll<Result<Found, Reason>> {
        let Scope { id, program, signals, agent, services, .. } = &mut self.scope;
        let Services { rate, now, perception, navigation, squads, planning, meter, .. } =
            &mut **services;
        let knowledge = Knowledge::new(
            *id,
            program,
            signals,
            agent,
            (perception, navigation, squads),
            (*now, *rate),
        );
        let last = &mut self.words[program.lasting(plan.last_search)];
        let premises = premises(plan, allowed, &knowledge).map_or(0, |hash| hash & !FAILURE);
        if state.is_searching == 0 {
            match *last ^ premises {
                NO_PLAN => return Poll::Ready(Err(Reason::NoPlan)),
                NO_ROOM => return Poll::Ready(Err(Reason::NoRoom)),
                _ => (*last, state.is_searching) = (premises, 1),
            }
            planning.join((*id, node));
        } else if *last != premises {
            *last = 0;
        }
        let found = ready!(planning.work((node, plan), allowed, knowledge, meter));
        planning.leave(*id, Some(node));
        state.is_searching = 0;
        match found {
            Err(Reason::NoPlan) if *last != 0 => *last |= NO_PLAN,
            Err(Reason::NoRoom) if *last != 0 => *last |= NO_ROOM,
            _ => {}
        }
        Poll::Ready(found)
    }
}
