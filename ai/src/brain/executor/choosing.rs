//! Tasks that choose a child: by lot or by score.

use super::{Executor, Status};
use crate::Tick;
use crate::brain::definition::{NodeId, Utility};
use crate::brain::state::{self, RunningChild, UtilityState};
use crate::brain::{Decision, Reason};

impl Executor<'_> {
    pub(super) fn random(&mut self, at: usize, children: &[(NodeId, f64)], fresh: bool) -> Status {
        if fresh {
            let mut total = 0.0;
            for (place, &(child, weight)) in children.iter().enumerate() {
                if weight > 0.0 && self.refusal(child).is_some() {
                    self.pass_by(child);
                } else if weight > 0.0 {
                    // Each takes the choice with its share of the weight so far: a draw in one pass.
                    total += weight;
                    if self.scope.agent.random.fraction() < weight / total {
                        RunningChild::set(self.words, at, place);
                    }
                }
            }
            if total == 0.0 {
                return self.fail(Reason::NoOption);
            }
        }
        self.run(children[RunningChild::get(self.words, at)].0, fresh)
    }

    pub(super) fn utility(&mut self, at: usize, utility: &Utility, fresh: bool) -> Status {
        let last: UtilityState = state::read(self.words, at);
        let current = (!fresh).then_some(last.option as usize);
        if let Some(current) = current.filter(|_| !self.has_come(last.scores_next)) {
            // It keeps its place in any line until it scores again.
            if self.scope.signals.may_be_in_line {
                self.scope.alarm.want(self.scope.services.squads.waits(self.scope.id));
            }
            return self.run(utility.options[current].node, false);
        }
        let scores_next = self.after(utility.every);
        self.has_come(scores_next);
        let (now, every) = (self.now(), self.scope.program.ticks(utility.every));
        let scored =
            std::mem::replace(self.lasting(utility.scored), now.saturating_add(1)).checked_sub(1);
        // One that starts again as its option ends has the same news to catch up on.
        let since =
            scored.filter(|then| every > 1 && (!fresh || now.saturating_sub(*then) <= every));
        self.scope.services.squads.turn.is_switching = current.is_some();
        let chosen = self.looking_back(since, |it| it.foresight().best_option(utility, current));
        self.scope.services.squads.turn.is_switching = false;
        if let Some(current) = current.filter(|_| chosen != current) {
            self.cancel(utility.options[current].node);
            // The old option is no longer favoured, and may be cooling down.
            self.scope.alarm.stay_awake();
        }
        let Some(place) = chosen else { return self.fail(Reason::NoOption) };
        let option = &utility.options[place];
        state::write(self.words, at, UtilityState { option: place as u64, scores_next });
        if chosen == current {
            return self.run(option.node, false);
        }
        let score = f64::from_bits(!*self.lasting(option.last_score)) as f32;
        self.scope.emit(Decision::Chose { set: utility.part, option: option.part, score });
        self.looking_back(since, |it| it.run(option.node, true))
    }

    /// Works with all that has been heard or felt after the tick `since` counting as news.
    pub(super) fn looking_back<T>(
        &mut self,
        since: Option<Tick>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.agent.looks_back;
        self.scope.agent.looks_back = since.or(outer);
        let result = work(self);
        self.scope.agent.looks_back = outer;
        if since.is_some() {
            // What it read as news is none in the next tick.
            self.scope.alarm.stay_awake();
        }
        result
    }
}
