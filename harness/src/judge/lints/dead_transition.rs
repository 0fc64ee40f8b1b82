use stakeout_ai::Brain;
use stakeout_ai::brain::explain::{Machine, Transition};
use stakeout_ai::brain::{Part, PartId, PartKind};

use super::*;
use crate::judge::wording::quoted;

pub(super) const LINT: Lint = (
    key!(dead_transition = NOTHING, "A transition can never fire, though its condition held."),
    || Box::<DeadTransition>::default(),
);

/// Each word holds whenever one before it does.
const SIGHTS: [&str; 3] = ["sees_target_now", "sees_target", "knows_target"];

/// For each agent, the transitions that its brain's text rules out, each with the reason.
#[derive(Clone, Default)]
struct DeadTransition(Lives<Option<Vec<(PartId, String)>>>);

impl Detector for DeadTransition {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        if view.frame.effects().any(|effect| matches!(effect, Effect::Reloaded { .. })) {
            *self = Self::default();
        }
        view.suspects().find_map(|body| {
            let brain = view.frame.brain(body.id.slot())?;
            let dead = self.0.of(body.id).get_or_insert_with(|| dead(brain, view));
            dead.first()?;
            view.wake_after(view.tick(), 1);
            let inspector = view.frame.agent(body.id.slot())?.inspect()?;
            let (knowledge, machines) = (inspector.knowledge(), inspector.machines());
            let holds = |it: &&Transition<'_>| {
                it.applies && !it.holds && it.when.iter().all(|it| it.holds(&knowledge))
            };
            let mut held =
                machines.iter().flat_map(|it: &Machine<'_>| &it.transitions).filter(holds);
            let (rule, cause) =
                held.find_map(|it| Some((it, &dead.iter().find(|(part, _)| *part == it.part)?.1)))?;
            let when = brain
                .part(rule.part)?
                .condition
                .as_deref()
                .map(|it| format!(" when {}", quoted(it)));
            let message = format!(
                "{} never goes to `{}`{}",
                view.name(body.id),
                rule.to,
                when.unwrap_or_default()
            );
            Some(Finding::about(body.id, message).noting([cause.clone()]))
        })
    }
}

fn dead(brain: &Brain, view: View<'_>) -> Vec<(PartId, String)> {
    let parts = || brain.part_ids().zip(brain.parts());
    let cause = |(id, rule): (PartId, &Part)| {
        let PartKind::Transition { from, to, after, .. } = &rule.kind else { return None };
        let machine = || parts().filter(|(_, it)| it.parent == rule.parent);
        let states = machine()
            .filter(|(_, it)| matches!(it.kind, PartKind::State { .. }) && it.name != Some(*to));
        let states = states
            .filter(|(_, it)| from.is_empty() || it.name.is_some_and(|name| from.contains(&name)));
        let causes = states.map(|(state, part)| {
            let mut earlier = machine().filter(|(other, _)| *other < id);
            let hider = earlier.find_map(|(_, other)| hides(other, rule, part.name?));
            hider.or_else(|| ends_first(brain, state, view.ticks((*after)?), view))
        });
        Some((id, causes.collect::<Option<Vec<_>>>()?.into_iter().next()?))
    };
    parts().filter_map(cause).collect()
}

/// Whether an earlier transition matches in that state whenever the later one does.
fn hides(earlier: &Part, later: &Part, state: Name) -> Option<String> {
    let (
        PartKind::Transition { from, to, after: None, .. },
        PartKind::Transition { to: other, .. },
    ) = (&earlier.kind, &later.kind)
    else {
        return None;
    };
    let may_rest = earlier.place.as_ref().is_none_or(|it| it.text().contains("cooldown"));
    let [first, second] = [earlier, later].map(|it| it.condition.as_deref().unwrap_or_default());
    let is_plain = ![first, second].iter().any(|it| it.contains(" or ") && it.contains('('));
    let follows = second.split(" or ").all(|case| {
        first
            .split(" or ")
            .any(|way| terms(way).all(|need| terms(case).any(|have| implies(have, need))))
    });
    let applies = from.is_empty() || from.contains(&state);
    (applies && to != other && !may_rest && is_plain && follows).then(|| {
        format!(
            "the transition to `{to}` comes before it, and holds whenever it does; put it first"
        )
    })
}

fn terms(text: &str) -> impl Iterator<Item = &str> {
    text.split(" and ").map(str::trim).filter(|term| !term.is_empty())
}

fn implies(have: &str, need: &str) -> bool {
    let rank = |word: &str| SIGHTS.iter().position(|it| *it == word);
    let is_tighter = match written::bound(have).zip(written::bound(need)) {
        Some(((left, is_upper, own), (same, also, other)))
            if left == same && is_upper == also && !left.starts_with("not ") =>
        {
            if is_upper {
                own < other
            } else {
                own > other
            }
        }
        _ => false,
    };
    have == need
        || is_tighter
        || rank(have).zip(rank(need)).is_some_and(|(have, need)| have <= need)
        || need == SIGHTS[2] && have.starts_with("target.") && written::bound(have).is_some()
}

/// Whether the state is always left by its `done` edge before it is so many ticks old.
fn ends_first(brain: &Brain, state: PartId, age: Tick, view: View<'_>) -> Option<String> {
    let (name, PartKind::State { done: Some(_), .. }) =
        brain.part(state).and_then(|it| Some((it.name?, &it.kind)))?
    else {
        return None;
    };
    let task = brain.parts().iter().find(|it| it.parent == Some(state))?;
    let is_timer = ["wait", "look_around"].contains(&written::kind(task)?.as_str())
        && written::words(task.place.as_ref()?.text()).count() == 2;
    let lasts = view.ticks(written::times(task).next().filter(|_| is_timer)?);
    (lasts < age).then(|| {
        format!("`{name}` is done after {}, and `after` wants {}", view.span(lasts), view.span(age))
    })
}
