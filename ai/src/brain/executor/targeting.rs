//! A brain's own choice of target.

use super::knowledge::Knowledge;
use super::{Executor, WakeOn};
use crate::ActorId;
use crate::brain::definition::Targeting;
use crate::event::EventKind;
use crate::scoring::beats;

impl Executor<'_> {
    #[inline(never)]
    pub(super) fn choose_target(&mut self, targeting: &Targeting) {
        let percepts = self.scope.knowledge().percepts(WakeOn::PERCEPTS);
        let current = percepts.and_then(|percepts| percepts.target()).map(|track| track.who());
        let is_forgotten = self.scope.agent.had_target && current.is_none();
        let due = *self.lasting(targeting.due);
        if !is_forgotten && !self.has_come(due) {
            return;
        }
        let every = self.scope.program.ticks(targeting.every);
        let since = due.checked_sub(every).filter(|_| every > 1);
        let due = self.after(targeting.every);
        *self.lasting(targeting.due) = due;
        self.has_come(due);
        let chosen = self.looking_back(since, |it| best(it.scope.knowledge(), targeting, current));
        self.scope.agent.had_target = chosen.is_some();
        let services = &mut *self.scope.services;
        let emit = &mut |actor, event| services.log.push(actor, EventKind::Perception(event));
        let set = services.perception.set_target(self.scope.id, chosen, emit);
        debug_assert!(set.is_ok(), "it was chosen among the hostile tracks");
    }
}

fn best(
    knowledge: Knowledge<'_>,
    targeting: &Targeting,
    current: Option<ActorId>,
) -> Option<ActorId> {
    let mut best = (None, 0.0);
    for track in knowledge.percepts(WakeOn::PERCEPTS)?.tracks().iter().filter(|it| it.is_hostile())
    {
        let candidate = Some(track.who());
        let knowledge = Knowledge { candidate, is_scoring: true, ..knowledge };
        if knowledge.holds(&targeting.when) {
            let score = knowledge.score(&targeting.scoring);
            let inertia = if candidate == current && score > 0.0 { targeting.inertia } else { 0.0 };
            if beats(score + inertia, best.1) {
                best = (candidate, score + inertia);
            }
        }
    }
    best.0
}
