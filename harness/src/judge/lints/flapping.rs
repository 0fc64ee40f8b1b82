use std::collections::VecDeque;

use stakeout_ai::brain::{Brain, Cause, Decision, Outcome, PartId, PartKind};
use stakeout_ai::perception::PerceptionEvent;
use stakeout_ai::{EventKind, Time};

use super::*;
use crate::judge::explain::cause_of_entry;
use crate::judge::wording::often;

pub(super) const LINT: Lint =
    (key!(flapping = KEYS, "A state, option or target goes to and fro too often."), || {
        Box::<Flapping>::default()
    });

keys! {
    KEYS("flapping", "`flapping`") {
        at_most: u32 = whole(0..=u32::MAX), or 3, "How often it may go A, B, A ({}).";
        per: Time = TIME, or Time::secs(2), "The span over which that is counted ({}).";
    }
}

/// A stay this long that ends by its timer, its task or some news is a step of a loop that was meant,
/// or a plain reaction.
const DELIBERATE: Time = Time::millis(200);
/// A search visits every edge of sight, where any brain with no timer may waver for a moment. So it
/// wants the flapping to last this long, unless the file names the lint.
const LASTING: Time = Time::millis(500);
/// The ticks that an agent may take to react to the script.
const REACTION: Tick = 2;

#[derive(Clone, Default)]
struct Flapping {
    habits: Lives<Vec<Habit>>,
    /// The last tick in which each sensed a change, or finished a task.
    prompted: Lives<Tick>,
    /// The last tick in which the script did something that may change a mind at once.
    disturbed: Option<Tick>,
}

/// Something that an agent chooses. A machine and a set are known by the part that they stand in.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    State(Option<PartId>),
    Option(PartId),
    Target,
}

#[derive(Clone, Copy, PartialEq)]
enum Chosen {
    State(Name),
    Option(PartId),
    Target(Option<ActorId>),
}

#[derive(Clone)]
struct Habit {
    choice: Choice,
    /// The one before, and the one now, each with the event that made it so.
    last: [Option<(Chosen, EventKind)>; 2],
    /// When the one now was chosen, and whether that was excused.
    since: (Tick, bool),
    /// When it lately went back to the one before.
    returns: VecDeque<Tick>,
}

impl Detector for Flapping {
    fn cue(&self) -> Stir {
        Stir::News
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        // Habits go by the parts of a brain.
        if view
            .frame
            .effects()
            .any(|effect| matches!(effect, Effect::Reloaded { patched, .. } if !patched.is_empty()))
        {
            *self = Self::default();
        }
        if view.frame.effects().next().is_some() {
            self.disturbed = Some(view.tick());
        }
        view.events.iter().find_map(|event| self.take_in(event, view))
    }
}

impl Flapping {
    fn take_in(&mut self, event: &Event, view: View<'_>) -> Option<Finding> {
        let brain = view.frame.brain(event.actor.slot());
        let (choice, chosen, is_restart) = match event.kind {
            EventKind::Decision(Decision::Entered(entry)) => {
                let machine = entry.part.and_then(|state| brain?.part(state)?.parent);
                (Choice::State(machine), Chosen::State(entry.state), entry.cause == Cause::Start)
            }
            EventKind::Decision(Decision::Chose { set, option, .. }) => {
                (Choice::Option(set), Chosen::Option(option), false)
            }
            EventKind::Perception(PerceptionEvent::Targeted { to, .. }) => {
                (Choice::Target, Chosen::Target(to), false)
            }
            EventKind::Perception(_) | EventKind::Decision(Decision::Ended(_, Outcome::Done)) => {
                *self.prompted.of(event.actor) = view.tick();
                return None;
            }
            _ => return None,
        };
        let habits = self.habits.of(event.actor);
        let index = habits.iter().position(|habit| habit.choice == choice).unwrap_or_else(|| {
            habits.push(Habit {
                choice,
                last: [None; 2],
                since: (0, false),
                returns: VecDeque::new(),
            });
            habits.len() - 1
        });
        let habit = &mut habits[index];
        let [before, current] = if is_restart { [None; 2] } else { habit.last };
        if current.is_some_and(|(current, _)| current == chosen) {
            return None;
        }
        habit.last = [current, Some((chosen, event.kind))];
        let (now, per) = (view.tick(), view.scenario.span_of(LINT, KEYS.per));
        let left =
            current.and_then(|(it, _)| if let Chosen::State(it) = it { Some(it) } else { None });
        let is_excused = self.disturbed.is_some_and(|tick| now - tick <= REACTION)
            || view.allows(event.actor, left)
            || now - habit.since.0 >= view.ticks(DELIBERATE)
                && (is_timed(event.kind, brain) || *self.prompted.of(event.actor) > habit.since.0);
        let (_, was_excused) = std::mem::replace(&mut habit.since, (now, is_excused));
        before.filter(|(before, _)| *before == chosen && !is_excused && !was_excused)?;
        habit.returns.push_back(now);
        while habit.returns.pop_front_if(|then| now - *then >= per).is_some() {}
        let is_wavering = view.is_search
            && now - habit.returns.front()? < view.ticks(LASTING)
            && !view.scenario.exploring.named.contains(&LINT.0.name);
        (habit.returns.len() as u64 > view.scenario.count_of(LINT, KEYS.at_most) && !is_wavering)
            .then(|| habit.finding(event.actor, brain, view))
    }
}

/// Whether a state was left because its task ended or its time was up.
fn is_timed(event: EventKind, brain: Option<&Brain>) -> bool {
    let EventKind::Decision(Decision::Entered(entry)) = event else { return false };
    match entry.cause {
        Cause::Transition(part) => {
            let kind = brain.and_then(|brain| brain.part(part)).map(|part| &part.kind);
            matches!(kind, Some(PartKind::Transition { after: Some(_), .. }))
        }
        cause => matches!(cause, Cause::Done | Cause::Failed(_)),
    }
}

impl Habit {
    fn finding(&self, actor: ActorId, brain: Option<&Brain>, view: View<'_>) -> Finding {
        let last = self.last.iter().flatten();
        let names = last.clone().map(|(chosen, _)| match *chosen {
            Chosen::State(state) => format!("`{state}`"),
            Chosen::Option(option) => {
                let name = brain.and_then(|brain| brain.part(option)?.names().next());
                name.map_or("an option".to_owned(), |name| format!("`{name}`"))
            }
            Chosen::Target(target) => {
                target.map_or("none".to_owned(), |it| view.name(it).to_string())
            }
        });
        let (noun, cure) = match self.choice {
            Choice::State(_) => ("state", "an `after` or a `cooldown` on a transition"),
            Choice::Option(_) => ("option", "more `inertia`"),
            Choice::Target => ("target", "more `inertia`, a longer `memory` or a `lose_range`"),
        };
        let message = format!(
            "the {noun} of {} went back and forth between {} {} in under {}",
            view.name(actor),
            names.collect::<Vec<_>>().join(" and "),
            often(self.returns.len() as u64),
            view.span(view.scenario.span_of(LINT, KEYS.per)),
        );
        let causes = last.filter_map(|(_, event)| match event {
            EventKind::Decision(Decision::Entered(entry)) => {
                Some(format!("it enters `{}` {}", entry.state, cause_of_entry(brain?, entry)))
            }
            _ => None,
        });
        let cure = view.frame.reports().is_none().then(|| format!("{cure} may settle it"));
        Finding::about(actor, message).noting(causes).noting(cure)
    }
}
