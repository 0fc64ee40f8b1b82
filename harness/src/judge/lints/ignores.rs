use stakeout_ai::brain::{Decision, PartKind};
use stakeout_ai::{AgentView, EventKind};

use super::doing::{Agent, Doing};
use super::*;
use crate::judge::wording::quoted;

pub(super) const LINT: Lint = (
    key!(
        ignores = NOTHING,
        "An agent does not react to a hostile, though it does in other states."
    ),
    || Box::<Ignores>::default(),
);

/// How long it may stare, and how soon a change counts as its reaction.
const STARE: Time = Time::secs(1);
const PROMPT: Time = Time::millis(500);
/// Degrees within which a step is straight at the target.
const STRAIGHT: f64 = 25.0;

#[derive(Clone, Default)]
struct Ignores(Lives<Watcher>);

#[derive(Clone, Default)]
struct Watcher {
    /// Since when it has seen its target, and since when it has been in the state that it is in.
    sees: Option<Tick>,
    entered: Tick,
    /// Whether it has ever seen one, and whether it had when it entered the state.
    has_met: bool,
    had_met: bool,
    /// A state that it has left at once on seeing somebody, and the one that it went to.
    reaction: Option<(Name, Name)>,
    /// The states that it has entered with a target in view.
    answers: Vec<Name>,
}

impl Detector for Ignores {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let now = view.tick();
        let finding = view.suspects().find_map(|body| {
            let (agent, watcher) = (view.doings.of(body.id)?, self.0.of(body.id));
            let seen =
                view.quarry(body.id.slot()).filter(|(track, _)| track.is_seen && body.enabled);
            watcher.sees = seen.map(|_| watcher.sees.unwrap_or(now));
            watcher.has_met |= seen.is_some();
            let (since, (_, other)) = watcher.sees.zip(seen)?;
            view.wake_after(since, view.ticks(STARE));
            // A state that it entered with the target in view is its answer.
            let entered = view.frame.state(body.id.slot()).map_or(0, |(_, age)| now - age);
            (now - since == view.ticks(STARE) && (entered < since || entered == 0)).then_some(())?;
            let cause = match view.frame.agent(body.id.slot()) {
                Some(own) => missing_rule(own, &agent.now, watcher.had_met && !agent.is_as_usual())
                    .or_else(|| late_branch(own)),
                None => watcher
                    .reaction
                    .filter(|(from, _)| {
                        agent
                            .now
                            .state
                            .is_some_and(|it| it != *from && !watcher.answers.contains(&it))
                            && !is_engaged(body, agent, other)
                    })
                    .map(|(from, to)| format!("in `{from}` it goes to `{to}` at once")),
            }?;
            let (name, whom, doing) = (view.name(body.id), view.name(other.id), agent.now.words());
            Some(
                Finding::about(
                    body.id,
                    format!("{name} sees {whom} and takes no notice while it is {doing}"),
                )
                .noting([cause]),
            )
        });
        for event in view.events {
            let EventKind::Decision(Decision::Entered(entry)) = event.kind else { continue };
            let watcher = self.0.of(event.actor);
            let is_prompt = watcher
                .sees
                .is_some_and(|since| now - since <= view.ticks(PROMPT) && watcher.entered < since);
            watcher.reaction = entry
                .from
                .filter(|_| is_prompt)
                .map(|from| (from, entry.state))
                .or(watcher.reaction);
            if watcher.sees.is_some() && !watcher.answers.contains(&entry.state) {
                watcher.answers.push(entry.state);
            }
            (watcher.entered, watcher.had_met) = (now, watcher.has_met);
        }
        finding
    }
}

/// Whether a game's actor is plainly dealing with its target: by what it calls that, or by a step
/// that is no part of its routine.
fn is_engaged(body: &ActorBody, agent: &Agent, target: &ActorBody) -> bool {
    let is_at_it = |(from, to): (Vec3, Vec3)| {
        from != to && (to - from).turn_to(target.position() - from).abs() < STRAIGHT
    };
    agent.now.is_called(&["chas", "pursu", "attack"])
        || agent.now.is_called(&flees_toward::FLIGHTS)
        || !agent.is_as_usual() && body.sweep.is_some_and(is_at_it)
}

/// A transition about the target that holds, and leaves this state out.
///
/// After a meeting, a state may be there to carry the agent through something: a flight, a call, a
/// wait in cover, or a return that some other rule has ordered.
fn missing_rule(agent: AgentView<'_>, doing: &Doing, is_after_a_meeting: bool) -> Option<String> {
    let (brain, inspector) = (agent.brain()?, agent.inspect()?);
    let (knowledge, machines) = (inspector.knowledge(), inspector.machines());
    let condition =
        |part| brain.part(part)?.condition.as_deref().filter(|it| written::is_about_a_target(it));
    let all = || {
        machines.iter().flat_map(|machine| machine.transitions.iter().map(move |it| (machine, it)))
    };
    let is_heeded = all().any(|(_, it)| {
        it.applies && !it.holds && condition(it.part).is_some_and(|it| !it.starts_with("not "))
    });
    let is_holding = all()
        .any(|(_, it)| it.applies && it.holds && it.when.iter().all(|it| it.holds(&knowledge)));
    let (machine, rule) = all().find(|(machine, it)| {
        !it.applies
            && it.to != machine.state
            && condition(it.part).is_some()
            && it.when.iter().all(|it| it.holds(&knowledge))
    })?;
    let inside = brain
        .part_ids()
        .filter(|id| written::lineage(brain, *id).any(|(it, _)| it == machine.part));
    let is_committed = || {
        let mut kinds = inside.filter_map(|id| written::kind(brain.part(id)?));
        doing.runs(&["wait"])
            || kinds.any(|kind| ["flee", "query", "call", "chase"].contains(&kind.as_str()))
    };
    let is_ordered = written::ways_into(brain, machine.state)
        .filter_map(|it| it.condition.as_deref())
        .any(|text| {
            written::words(text).any(|it| {
                !written::is_about_a_target(it)
                    && !it.contains("noise")
                    && !["not", "and", "or"].contains(&it)
                    && it.starts_with(char::is_alphabetic)
            })
        });
    if is_heeded || is_holding || is_ordered || is_after_a_meeting && is_committed() {
        return None;
    }
    let when = quoted(condition(rule.part)?);
    Some(format!(
        "the transition to `{}` when {when} leaves `{}` out of its `from`",
        rule.to, machine.state
    ))
}

/// A branch about the target that could start, where `fallback` never looks back.
fn late_branch(agent: AgentView<'_>) -> Option<String> {
    let (brain, inspector, active) = (agent.brain()?, agent.inspect()?, agent.active_parts());
    brain.part_ids().zip(brain.parts()).find_map(|(id, part)| {
        let when = part.condition.as_deref().filter(|it| written::is_about_a_target(it))?;
        let parent = part.parent.filter(|it| active.contains(it) && !active.contains(&id))?;
        let is_passed = written::kind(brain.part(parent)?)? == "fallback"
            && matches!(part.kind, PartKind::Task { .. })
            && active
                .iter()
                .any(|it| *it > id && brain.part(*it).is_some_and(|it| it.parent == Some(parent)));
        let gate = inspector.gate(id).filter(|gate| is_passed && gate.ready.is_none())?;
        let could_start = gate.conditions.iter().all(|it| it.holds(&inspector.knowledge()));
        (could_start && inspector.obstacle(id).is_none()).then(|| {
            format!(
                "{} holds, but a `fallback` never goes back to an earlier child; `priority` does",
                quoted(when)
            )
        })
    })
}
