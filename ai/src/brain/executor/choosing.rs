//! Tasks that choose a child: by lot or by score.

use super::{Executor, Status};
use crate::brain::definition::{NodeId, Utility};
use crate::brain::{Decision, Reason};
use crate::scoring::beats;

impl Executor<'_> {
    pub(super) fn random(&mut self, at: usize, children: &[(NodeId, f64)], fresh: bool) -> Status {
        if fresh {
            let mut total = 0.0;
            for (place, &(child, weight)) in children.iter().enumerate() {
                if weight > 0.0 && self.refusal(child).is_none() {
                    // Each takes the choice with its share of the weight so far: a draw in one pass.
                    total += weight;
                    if self.scope.agent.random.fraction() < weight / total {
                        self.words[at] = place as u64;
                    }
                }
            }
            if total == 0.0 {
                return self.fail(Reason::NoOption);
            }
        }
        self.run(children[self.words[at] as usize].0, fresh)
    }

    pub(super) fn utility(&mut self, at: usize, utility: &Utility, fresh: bool) -> Status {
        let current = (!fresh).then(|| self.words[at] as usize);
        let chosen = match current {
            Some(current) if !self.has_come(self.words[at + 1]) => Some(current),
            _ => {
                self.words[at + 1] = self.after(utility.every);
                self.has_come(self.words[at + 1]);
                self.best_option(utility, current)
            }
        };
        if let Some(current) = current.filter(|_| chosen != current) {
            self.cancel(utility.options[current].node);
            // The old option is no longer favoured, and may be cooling down.
            self.scope.alarm.stay_awake();
        }
        let Some(place) = chosen else { return self.fail(Reason::NoOption) };
        let option = &utility.options[place];
        self.words[at] = place as u64;
        if chosen != current {
            let score = f64::from_bits(!*self.lasting(option.last_score)) as f32;
            self.scope.emit(Decision::Chose { set: utility.part, option: option.part, score });
        }
        self.run(option.node, chosen != current)
    }

    fn best_option(&mut self, utility: &Utility, current: Option<usize>) -> Option<usize> {
        *self.lasting(utility.scored) = self.now();
        let mut best = (None, 0.0);
        for (place, option) in utility.options.iter().enumerate() {
            let score = self.scope.knowledge().score(&option.scoring);
            *self.lasting(option.last_score) = !score.to_bits();
            let is_running = current == Some(place);
            let favoured = if is_running && score > 0.0 { score + utility.inertia } else { score };
            if beats(favoured, best.1) && (is_running || self.refusal(option.node).is_none()) {
                best = (Some(place), favoured);
            }
        }
        best.0
    }
}
