use stakeout_ai::EventKind;
use stakeout_ai::brain::{Decision, Outcome, PartId, Role};
use stakeout_ai::perception::PerceptionEvent;

use super::*;

pub(super) const LINT: Lint = (
    key!(
        postponed = NOTHING,
        "A repeated noise or stimulus puts off a timer or a return for ever."
    ),
    || Box::<Postponed>::default(),
);

/// Fewer than this many in a row are no pattern.
const PRODS: u32 = 8;

#[derive(Clone, Default)]
struct Postponed(Lives<Delays>);

#[derive(Clone, Default)]
struct Delays {
    patience: Option<Tick>,
    /// A timed task, and how often in a row a prod has cut it short while the agent saw its target.
    cut: Option<(PartId, Name, u32)>,
}

impl Detector for Postponed {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn is_patient(&self) -> bool {
        true
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let cut = view.events.iter().find_map(|event| self.cut_short(view, event));
        cut.or_else(|| view.suspects().find_map(|body| self.kept_away(view, body.id)))
    }
}

impl Postponed {
    fn kept_away(&mut self, view: View<'_>, id: ActorId) -> Option<Finding> {
        let agent = view.doings.of(id).filter(|it| it.prods >= PRODS && !it.is_changed)?;
        view.wake.on(Stir::Time);
        let patience = self
            .0
            .of(id)
            .patience
            .get_or_insert_with(|| aftermath::patience(view.scenario, id.slot()));
        let away = view.tick() - agent.last_usual.max(agent.last_sensed.unwrap_or(0));
        view.wake_after(view.tick() - away, *patience);
        let is_prodded = agent.last_disturbed == Some(view.tick()) && away >= *patience;
        let usual = (is_prodded && !view.doings.is_level_changed()).then(|| agent.usual())??;
        let message = format!(
            "{} can be kept from its routine for ever, by one noise after another",
            view.name(id)
        );
        let note = format!(
            "it has not been {usual} for {}, and has sensed nobody; it is {}",
            view.span(away),
            agent.now.words()
        );
        Some(
            Finding::about(id, message)
                .noting([note, "a `cooldown`, or a count of its patience, may end it".to_owned()]),
        )
    }

    fn cut_short(&mut self, view: View<'_>, event: &Event) -> Option<Finding> {
        let (id, EventKind::Decision(Decision::Ended(task, outcome))) = (event.actor, event.kind)
        else {
            return None;
        };
        let is_timed = task.role == Role::Call
            || task.role == Role::Leaf && ["wait", "look_around"].contains(&task.name.as_str());
        let (part, delays) = (task.part.filter(|_| is_timed)?, self.0.of(id));
        let is_heard = |it: &Event| {
            it.actor == id
                && matches!(it.kind, EventKind::Perception(PerceptionEvent::Heard { .. }))
        };
        let is_hit = |it: &Effect| matches!(*it, Effect::Stimulus { to, .. } if to == id.slot());
        let is_prodded = view.events.iter().any(is_heard) || view.frame.effects().any(is_hit);
        let is_facing = view.quarry(id.slot()).is_some_and(|(track, _)| track.is_seen);
        let earlier = delays.cut.filter(|(other, ..)| *other == part).map(|(.., count)| count);
        if outcome != Outcome::Cancelled || !is_prodded || !is_facing {
            delays.cut.take_if(|_| earlier.is_some());
            return None;
        }
        let count = earlier.unwrap_or(0) + 1;
        delays.cut = Some((part, task.name, count));
        (count >= PRODS).then(|| {
            let message = format!("{} sees its target but never finishes its `{}`, which each noise or blow starts again", view.name(id), task.name);
            Finding::about(id, message).noting([format!("it has been cut short {count} times in a row")])
        })
    }
}
