//! What a task would come to if it started now, as far as that can be told without starting it.

use std::cell::Cell;

use super::knowledge::Knowledge;
use crate::brain::definition::{Guard, Machine, NodeId, Op, StateBody, Utility};
use crate::scoring::beats;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlook {
    /// It would do something, or might.
    Acts,
    /// It would be done at once, having done nothing.
    Done,
    /// It would fail at once, having done nothing, because a condition or a score in this task says
    /// that there is nothing to do.
    Idle(NodeId),
    /// It would fail at once, having done nothing, for want of this task's point or capability.
    Unable(NodeId),
}

impl Outlook {
    pub(super) fn fails(self) -> bool {
        matches!(self, Self::Idle(_) | Self::Unable(_))
    }
}

/// Looks ahead. It changes no word but the scores that a `utility` shows.
#[derive(Clone, Copy)]
pub(super) struct Foresight<'a> {
    pub(super) knowledge: Knowledge<'a>,
    pub(super) words: &'a [Cell<u64>],
}

impl Foresight<'_> {
    pub(super) fn of(self, id: NodeId) -> Outlook {
        let knowledge = &self.knowledge;
        match &knowledge.program.definition().nodes[id].op {
            Op::Leaf(leaf) => match leaf.condition() {
                Some(condition) if knowledge.holds(condition) => Outlook::Done,
                Some(_) => Outlook::Idle(id),
                None if leaf.is_able(knowledge) => Outlook::Acts,
                None => Outlook::Unable(id),
            },
            Op::Guard(guard) if self.admits(guard) => self.of(guard.child),
            Op::Guard(_) => Outlook::Idle(id),
            Op::Timeout(child, _) => self.of(*child),
            // One that goes again is running until the next tick.
            Op::Again(again) => match self.of(again.child) {
                Outlook::Done if again.after_done && again.passes != Some(1) => Outlook::Acts,
                Outlook::Unable(_) if !again.after_done && again.passes != Some(1) => Outlook::Acts,
                outlook => outlook,
            },
            Op::Invert(child) => match self.of(*child) {
                Outlook::Acts => Outlook::Acts,
                Outlook::Done => Outlook::Idle(id),
                _ => Outlook::Done,
            },
            Op::Optional(child) if self.of(*child) != Outlook::Acts => Outlook::Done,
            Op::Sequence(children) => {
                self.all(children).find(|it| *it != Outlook::Done).unwrap_or(Outlook::Done)
            }
            // One that fails cancels those that have just started beside it.
            Op::All(children) => self.all(children).find(|it| it.fails()).unwrap_or(Outlook::Acts),
            Op::Race(children) => {
                self.all(children).find(|it| *it != Outlook::Acts).unwrap_or(Outlook::Acts)
            }
            Op::Fallback(children) => self.any(id, self.all(children)),
            Op::Priority(priority) => self.any(id, self.all(&priority.children)),
            Op::Random(children) => {
                let drawn = children.iter().filter(|(_, weight)| *weight > 0.0);
                Some(self.any(id, drawn.map(|(child, _)| self.of(*child))))
                    .filter(|it| it.fails())
                    .unwrap_or(Outlook::Acts)
            }
            Op::Utility(utility) => self
                .best_option(utility, None)
                .map_or(Outlook::Idle(id), |best| self.of(utility.options[best].node)),
            Op::Machine(machine) if self.only_fails(machine) => Outlook::Idle(id),
            Op::Plan(plan) if knowledge.holds(&plan.goal) => Outlook::Done,
            _ => Outlook::Acts,
        }
    }

    /// Whether its edges lead from its start to a final failure, with nothing done on the way.
    fn only_fails(self, machine: &Machine) -> bool {
        let may_leave = |place: usize| {
            let mut leaving = machine.transitions.iter().filter(|it| it.from >> place & 1 == 1);
            leaving.any(|it| self.knowledge.holds(&it.when))
        };
        let next = |&place: &usize| match (&machine.states[place], machine.states[place].body) {
            (state, StateBody::Task(task)) if !may_leave(place) => match self.of(task) {
                Outlook::Done => state.done,
                Outlook::Idle(_) => state.failed,
                Outlook::Acts | Outlook::Unable(_) => None,
            },
            _ => None,
        };
        let way = std::iter::successors(Some(machine.start), next).take(machine.states.len());
        way.last()
            .is_some_and(|end| matches!(machine.states[end].body, StateBody::Final { done: false }))
    }

    fn all(self, children: &[NodeId]) -> impl Iterator<Item = Outlook> {
        children.iter().map(move |child| self.of(*child))
    }

    /// That of the first that does not fail.
    fn any(self, id: NodeId, children: impl Iterator<Item = Outlook>) -> Outlook {
        let mut worst = Outlook::Idle(id);
        for outlook in children {
            match outlook {
                Outlook::Idle(_) => {}
                Outlook::Unable(_) => worst = outlook,
                _ => return outlook,
            }
        }
        worst
    }

    fn admits(self, guard: &Guard) -> bool {
        let Knowledge { program, now, alarm, .. } = self.knowledge;
        if !self.knowledge.holds(&guard.to_start) {
            return false;
        }
        let ready = guard.cooldown.map_or(0, |(_, word)| self.words[program.lasting(word)].get());
        alarm.filter(|_| ready > now).inspect(|alarm| alarm.wake_at(ready));
        ready <= now && guard.token.is_none_or(|token| self.knowledge.may_take(token))
    }

    /// Scores the options, and gives the place of the best that is running or may start.
    pub(super) fn best_option(self, utility: &Utility, current: Option<usize>) -> Option<usize> {
        let program = self.knowledge.program;
        let guard = |id: NodeId| match &program.definition().nodes[id].op {
            Op::Guard(guard) => Some(&**guard),
            _ => None,
        };
        let may_start = |id| {
            std::iter::successors(guard(id), |outer| guard(outer.child)).all(|it| self.admits(it))
        };
        let mut best = (None, 0.0);
        for (place, option) in utility.options.iter().enumerate() {
            let score = self.knowledge.score(&option.scoring);
            self.words[program.lasting(option.last_score)].set(!score.to_bits());
            let is_running = current == Some(place);
            let favoured = if is_running && score > 0.0 { score + utility.inertia } else { score };
            if beats(favoured, best.1) && (is_running || may_start(option.node)) {
                best = (Some(place), favoured);
            }
        }
        best.0
    }
}

impl super::Executor<'_> {
    pub(super) fn foresight(&mut self) -> Foresight<'_> {
        let words = Cell::from_mut(&mut *self.words).as_slice_of_cells();
        Foresight { knowledge: self.scope.knowledge(), words }
    }
}
