//! A* over the facts that a plan's actions give. All agents share one search, and take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::{Actions, Needs, Plan, places};
use crate::brain::Reason;
use crate::brain::definition::NodeId;
use crate::brain::executor::explain::Knowledge;
use crate::brain::executor::{Supposition, digest};
use crate::expression::{Context, Op};
use crate::{ActorId, Meter, Value, Work};

/// The most states that one search may meet.
const STATES: usize = 1 << 14;
const BUCKETS: usize = 1 << 10;
const NONE: u32 = u32::MAX;

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(crate) struct Planning {
    /// The plans that want a search, oldest first. The one under way is the first's.
    line: Vec<(ActorId, NodeId)>,
    /// The most plans that can be in line, and the most facts that one has.
    room: [usize; 2],
    /// It is empty unless a search is under way.
    states: Vec<State>,
    /// For each state in turn, a value for each fact.
    values: Vec<Value>,
    /// The bits of the least that a plan through a state can cost, and of its cost so far.
    open: BinaryHeap<(Reverse<u64>, u64, Reverse<u32>)>,
    /// The latest state with each hash.
    buckets: Vec<u32>,
    /// For each need, the actions that may bring it about.
    achievers: Vec<Actions>,
    /// For each action, the least that it can cost.
    least: Vec<f64>,
    /// The actions that it was offered, and those of them that could ever run.
    offered: Actions,
    allowed: Actions,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct State {
    before: u32,
    /// The next in its bucket.
    next: u32,
    action: u8,
    /// Whether a cheaper way to the same facts has been found.
    is_beaten: bool,
    cost: f64,
    met: Needs,
}

/// The first actions of a plan. One that is longer is made again after them.
#[derive(Clone, Copy)]
pub(in crate::brain) struct Found {
    pub(in crate::brain) steps: [u8; 32],
    pub(in crate::brain) len: usize,
}

impl Planning {
    /// Makes room for so many plans, with so many facts each. It may allocate.
    pub(crate) fn grow_to(&mut self, plans: usize, facts: usize) {
        fn fit<T>(list: &mut Vec<T>, count: usize) {
            list.reserve(count.saturating_sub(list.len()));
        }
        self.room = [self.room[0].max(plans), self.room[1].max(facts)];
        if self.room[0] > 0 {
            fit(&mut self.line, self.room[0]);
            fit(&mut self.states, STATES);
            fit(&mut self.values, (STATES + 1) * self.room[1]);
            fit(&mut self.buckets, BUCKETS);
            fit(&mut self.achievers, Needs::BITS as usize);
            fit(&mut self.least, Actions::BITS as usize);
            self.open.reserve(STATES.saturating_sub(self.open.len()));
        }
    }

    /// Becomes as the other is, in its own storage.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.grow_to(other.room[0], other.room[1]);
        self.clone_from(other);
    }

    /// Forgets how much room a snapshot says that it had, and says whether the rest is sound.
    pub(crate) fn check(&mut self) -> bool {
        let (count, is_link) =
            (self.states.len(), |to: u32, from| to == NONE || (to as usize) < from);
        self.room = [0; 2];
        self.states
            .iter()
            .enumerate()
            .all(|(at, it)| is_link(it.before, at) && is_link(it.next, at))
            && self.open.iter().all(|(.., Reverse(state))| (*state as usize) < count)
            && self.buckets.iter().all(|first| is_link(*first, count))
            && self.buckets.len() == if count == 0 { 0 } else { BUCKETS }
    }

    pub(in crate::brain) fn join(&mut self, plan: (ActorId, NodeId)) {
        self.line.push(plan);
    }

    /// Takes an agent's plan out of the line, or all of its plans.
    pub(crate) fn leave(&mut self, actor: ActorId, plan: Option<NodeId>) {
        let is_it = |it: &(ActorId, NodeId)| it.0 == actor && plan.is_none_or(|plan| it.1 == plan);
        if self.line.first().is_some_and(is_it) {
            self.clear();
        }
        self.line.retain(|it| !is_it(it));
    }

    fn clear(&mut self) {
        self.states.clear();
        self.values.clear();
        self.open.clear();
        self.buckets.clear();
    }

    /// Goes on with a plan's search, if it has the turn. Each state that it expands is a step.
    pub(in crate::brain) fn work(
        &mut self,
        (node, plan): (NodeId, &Plan),
        allowed: Actions,
        knowledge: Knowledge<'_>,
        meter: &mut Meter,
    ) -> Poll<Result<Found, Reason>> {
        if self.line.first() != Some(&(knowledge.id, node)) {
            meter.defer(Work::Steps, 1);
            return Poll::Pending;
        }
        let is_under_way = !self.states.is_empty()
            && self.values.len() == self.states.len() * plan.facts.len()
            && [self.achievers.len(), self.least.len()] == [plan.needs.len(), plan.actions.len()];
        if !is_under_way {
            self.begin(plan, allowed, knowledge);
        }
        while let Some(&(.., Reverse(place))) = self.open.peek() {
            let state = self.states[place as usize];
            if !state.is_beaten && plan.wants & !state.met == 0 {
                return Poll::Ready(Ok(self.way_to(place)));
            }
            if !state.is_beaten && !meter.spend(Work::Steps) {
                return Poll::Pending;
            }
            self.open.pop();
            for (index, action) in plan.actions.iter().enumerate().filter(|_| !state.is_beaten) {
                if self.allowed >> index & 1 == 1 && action.needs & !state.met == 0 {
                    if self.states.len() >= STATES {
                        return Poll::Ready(Err(Reason::NoRoom));
                    }
                    self.try_action(plan, place, index, knowledge);
                }
            }
        }
        // What has changed since a search of many ticks began may have opened a way.
        if (self.offered, self.states[0].met) != (allowed, plan.met(knowledge)) {
            self.clear();
            return Poll::Pending;
        }
        Poll::Ready(Err(Reason::NoPlan))
    }

    fn begin(&mut self, plan: &Plan, allowed: Actions, knowledge: Knowledge<'_>) {
        self.clear();
        self.buckets.resize(BUCKETS, NONE);
        self.values.extend(plan.facts.iter().map(|fact| knowledge.read(fact, &[])));
        self.achievers.clear();
        self.achievers.extend(achievers(plan, knowledge));
        self.least.clear();
        self.least.extend(plan.actions.iter().map(|action| match action.cost_varies {
            true => 0.0,
            false => action.cost.root().number(&knowledge).unwrap_or(0.0).max(0.0),
        }));
        let met = plan.met(knowledge);
        self.offered = allowed;
        self.allowed = plan.possible(allowed & plan.relevant, met, &self.achievers);
        let start = State { before: NONE, next: NONE, action: 0, is_beaten: false, cost: 0.0, met };
        self.add(plan, start);
    }

    /// Adds the state to which an action leads, unless that is known at no greater cost.
    fn try_action(&mut self, plan: &Plan, from: u32, index: usize, knowledge: Knowledge<'_>) {
        let (action, state, width) =
            (&plan.actions[index], self.states[from as usize], plan.facts.len());
        let (old, end) = (from as usize * width, self.values.len());
        self.values.extend_from_within(old..old + width);
        let (known, after) = self.values.split_at_mut(end);
        let before = Supposition { facts: &plan.facts, values: &known[old..old + width] };
        let before = knowledge.supposing(&before);
        let Some(cost) = action.cost.root().number(&before) else {
            return self.values.truncate(end);
        };
        for (fact, value) in &action.gives {
            after[*fact] = match value.evaluate(&before) {
                time @ Value::Time(_) => time.to_number(knowledge.rate()).into(),
                value => value,
            };
        }
        let (after, mut met) = (Supposition { facts: &plan.facts, values: after }, state.met);
        for (place, need) in plan.needs.iter().enumerate() {
            if need.reads & action.changes != 0 {
                let holds = need.test.holds(&knowledge.supposing(&after));
                met = met & !(1 << place) | Needs::from(holds) << place;
            }
        }
        let cost = state.cost + cost.max(0.0);
        self.add(plan, State { before: from, action: index as u8, cost, met, ..state });
    }

    /// Adds a state whose values have just been listed, or takes those back.
    fn add(&mut self, plan: &Plan, state: State) {
        let (place, width) = (self.states.len(), plan.facts.len());
        let values = |state: usize| &self.values[state * width..][..width];
        let bucket = values(place).iter().fold(0, digest) as usize % BUCKETS;
        let link = |to: u32| (to != NONE).then_some(to as usize);
        let mut alike =
            std::iter::successors(link(self.buckets[bucket]), |it| link(self.states[*it].next));
        let same = alike.find(|&other| values(other) == values(place));
        if same.is_some_and(|same| self.states[same].cost <= state.cost) {
            return self.values.truncate(place * width);
        }
        same.into_iter().for_each(|same| self.states[same].is_beaten = true);
        let next = std::mem::replace(&mut self.buckets[bucket], place as u32);
        self.states.push(State { next, ..state });
        if let Some(least) = self.least_left(plan, state.met) {
            let [whole, so_far] = [state.cost + least, state.cost].map(f64::to_bits);
            self.open.push((Reverse(whole), so_far, Reverse(place as u32)));
        }
    }

    /// What any plan from a state costs at least, unless there can be none. A need that is not met
    /// takes one of its achievers, and whatever all of those need.
    fn least_left(&self, plan: &Plan, met: Needs) -> Option<f64> {
        let (mut open, mut seen, mut counted, mut least) = (plan.wants & !met, met, 0, 0.0);
        while let Some(need) = places(open).next() {
            let achievers = self.achievers[need] & self.allowed;
            let each = places(achievers).filter(|it| *it < plan.actions.len());
            let cheapest = each.clone().map(|it| self.least[it]).reduce(f64::min)?;
            if achievers & counted == 0 {
                (counted, least) = (counted | achievers, least + cheapest);
            }
            seen |= 1 << need;
            open = (open | each.fold(Needs::MAX, |all, it| all & plan.actions[it].needs)) & !seen;
        }
        Some(least)
    }

    fn way_to(&self, end: u32) -> Found {
        let state = |place: u32| Some(&self.states[place as usize]).filter(|it| it.before != NONE);
        let back = || std::iter::successors(state(end), |it| state(it.before));
        let (mut steps, count) = ([0; 32], back().count());
        for (place, state) in (0..count).rev().zip(back()) {
            steps.get_mut(place).into_iter().for_each(|step| *step = state.action);
        }
        Found { steps, len: count.min(steps.len()) }
    }
}

/// For each need, the actions that may bring it about.
pub(in crate::brain) fn achievers(
    plan: &Plan,
    knowledge: Knowledge<'_>,
) -> impl Iterator<Item = Actions> {
    plan.needs.iter().map(move |need| {
        let touching =
            plan.actions.iter().enumerate().filter(|(_, it)| it.changes & need.reads != 0);
        let may_meet = touching.filter(|(_, action)| {
            let (mut values, mut fixed) = ([Value::None; 64], 0);
            for (fact, value) in &action.gives {
                if let Op::Constant(value) = value.root().op {
                    (values[*fact], fixed) = (value, fixed | 1 << fact);
                }
            }
            let after = Supposition { facts: &plan.facts, values: &values };
            need.reads & !fixed != 0 || need.test.holds(&knowledge.supposing(&after))
        });
        may_meet.fold(0, |bits, (place, _)| bits | 1 << place)
    })
}

impl Plan {
    /// The needs that hold now.
    pub(in crate::brain) fn met(&self, knowledge: Knowledge<'_>) -> Needs {
        let needs = self.needs.iter().enumerate();
        needs.fold(0, |met, (place, need)| met | Needs::from(need.test.holds(&knowledge)) << place)
    }

    /// Those of the allowed actions that could ever run, if no action undid anything.
    pub(in crate::brain) fn possible(
        &self,
        allowed: Actions,
        mut met: Needs,
        achievers: &[Actions],
    ) -> Actions {
        loop {
            let ready = places(allowed).filter(|it| self.actions[*it].needs & !met == 0);
            let ready = ready.fold(0, |bits, it| bits | 1 << it);
            let gained = achievers.iter().enumerate().filter(|(_, by)| *by & ready != 0);
            match gained.fold(met, |met, (need, _)| met | 1 << need) {
                more if more == met => return ready,
                more => met = more,
            }
        }
    }
}
