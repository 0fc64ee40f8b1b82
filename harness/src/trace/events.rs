//! The runtime's events in the words of a trace. Those that only repeat another are left out.

use stakeout_ai::brain::{Activity, Cause, Decision, Entry, Outcome, Part, PartId, PartKind, Role};
use stakeout_ai::navigation::{PlanCause, RouteEvent, Way};
use stakeout_ai::perception::{Loss, Miss, Noise, PerceptionEvent};
use stakeout_ai::query::Answer;
use stakeout_ai::{ActorId, Event, EventKind, Name, Vec3};

use super::actions::{made_noise, noise_name, value};
use super::words::{Words, number, wall};
use crate::frame::Frame;
use crate::text::{Metres, Point};

/// The words for the first of the events, which are the rest of one tick's.
pub(super) fn words(frame: &dyn Frame, events: &[Event]) -> Option<Words> {
    let (event, later) = events.split_first()?;
    let teller = Teller { frame, actor: event.actor, later };
    match event.kind {
        EventKind::Perception(event) => teller.perception(event),
        EventKind::Decision(decision) => teller.decision(decision),
        EventKind::Route(event) => teller.route(event),
        EventKind::Reported(name) => Some(teller.did(format!("did {name}"))),
        _ => None,
    }
}

struct Teller<'a> {
    frame: &'a dyn Frame,
    actor: ActorId,
    later: &'a [Event],
}

impl Teller<'_> {
    fn name(&self, actor: ActorId) -> Name {
        self.frame.scenario().actors[actor.slot()].name
    }

    fn did(&self, what: impl std::fmt::Display) -> Words {
        Words::new(format!("{} {what}", self.name(self.actor)))
    }

    fn part(&self, part: PartId) -> Option<&Part> {
        self.frame.brain(self.actor.slot())?.part(part)
    }

    fn perception(&self, event: PerceptionEvent) -> Option<Words> {
        Some(match event {
            PerceptionEvent::Noticed { who, sense, at, .. } => {
                self.did(format!("noticed {}", self.name(who))).with(format!("by {sense}")).at(at)
            }
            PerceptionEvent::Lost { who, sense, at, cause, .. } => self
                .did(format!("lost {}", self.name(who)))
                .with(format!("by {sense}"))
                .with(format!("last at {}", Point(at)))
                .with(self.loss(cause)),
            PerceptionEvent::Forgot { who, sense: Some(_), .. } if self.forgets_wholly(who) => {
                return None;
            }
            PerceptionEvent::Forgot { who, sense, cause, .. } => self
                .did(format!("forgot {}", self.name(who)))
                .with(sense.map(|sense| format!("by {sense} only")))
                .with(self.loss(cause)),
            PerceptionEvent::Heard { noise, muffled, .. } => self
                .did(format!("heard {}", noise_name(&noise)))
                .at(noise.position)
                .with(noise.source.map(|source| format!("made by {}", self.name(source))))
                .with(muffled.then(|| "through a wall".to_owned())),
            PerceptionEvent::Targeted { to, .. } => {
                self.did(format!("targeted {}", to.map_or("nobody", |to| self.name(to).as_str())))
            }
            _ => return None,
        })
    }

    /// Whether the end of one sense's hold is about to be followed by the end of the track.
    fn forgets_wholly(&self, subject: ActorId) -> bool {
        let mut forgotten = self.later.iter().map_while(|event| match event.kind {
            EventKind::Perception(PerceptionEvent::Forgot { who, sense, .. }) => {
                (event.actor == self.actor && who == subject).then_some(sense)
            }
            _ => None,
        });
        forgotten.any(|sense| sense.is_none())
    }

    fn loss(&self, loss: Loss) -> Option<String> {
        let words = match loss {
            Loss::Missed(Miss::Blocked(hit)) => {
                return Some(format!("behind {}", wall(self.frame.scenario(), hit.wall)));
            }
            Loss::Missed(Miss::Range { .. }) => "out of range",
            Loss::Missed(Miss::Cone { .. }) => "out of the cone",
            Loss::Missed(Miss::Group) => "out of its groups",
            Loss::Missed(Miss::Attitude(_)) => "out of its attitudes",
            Loss::Missed(_) => "no longer sensed",
            Loss::Stale => "with no fresh look",
            Loss::Faded => "as memory ran out",
            Loss::Despawned => "as it despawned",
            Loss::Evicted => "to make room",
            Loss::Dropped => "on purpose",
            Loss::Disabled => "on being disabled",
            _ => return None,
        };
        Some(words.to_owned())
    }

    fn decision(&self, decision: Decision) -> Option<Words> {
        match decision {
            Decision::Entered(entry) => Some(self.entry(entry)),
            Decision::Started(Activity { name, role: Role::Name, .. }) => {
                Some(self.did(format!("started {name}")))
            }
            Decision::Ended(activity, outcome) => self.result(activity, outcome),
            Decision::TimedOut(task) => {
                Some(self.did(format!("ran out of time for {}", task.name)))
            }
            Decision::Called { task, call, .. } => {
                let scenario = self.frame.scenario();
                let given = self.frame.internals()?.arguments(call).iter();
                let given =
                    given.map(|&(name, given)| format!("{name} = {}", value(scenario, given)));
                Some(given.fold(self.did(format!("called {task}")), Words::with))
            }
            Decision::Answered { query, answer, .. } => Some(self.query(query, answer)),
            Decision::Noise { at, radius, category, .. } => {
                Some(made_noise(self.name(self.actor).as_str(), &Noise::new(at, radius, category)))
            }
            Decision::Chose { option, score, .. } => {
                let option = self.part(option)?.names().next()?;
                Some(self.did(format!("chose {option}")).with(format!("score {}", number(score))))
            }
            _ => None,
        }
    }

    fn entry(&self, entry: Entry) -> Words {
        let words = match entry.from {
            None => self.did(format!("began in {}", entry.state)),
            Some(from) if from == entry.state => self.did(format!("restarted {from}")),
            Some(from) => self.did(format!("went from {from} to {}", entry.state)),
        };
        words.with(match entry.cause {
            Cause::Transition(part) => self.part(part).map(transition),
            Cause::Done => Some("done".to_owned()),
            Cause::Failed(reason) => Some(format!("failed with {}", reason.name())),
            _ => None,
        })
    }

    /// A composite's result follows from its children's, and `idle` has only one way to end.
    fn result(&self, activity: Activity, outcome: Outcome) -> Option<Words> {
        let Activity { name, role, .. } = activity;
        if role == Role::Composite || (role == Role::Leaf && name == "idle") {
            return None;
        }
        Some(match outcome {
            Outcome::Done => self.did(format!("finished {name}")),
            Outcome::Cancelled => self.did(format!("cancelled {name}")),
            Outcome::Failed(reason) => {
                self.did(format!("failed {name}")).with(reason.name().to_owned())
            }
        })
    }

    fn route(&self, event: RouteEvent) -> Option<Words> {
        Some(match event {
            RouteEvent::Planned { cause, from, to, length, .. } => {
                let is_there = self.frame.id(self.actor.slot()) == Some(self.actor);
                let route = self.frame.journey(self.actor.slot()).1;
                let route = route.filter(|route| is_there && route.last() == Some(&to));
                let cause = match cause {
                    PlanCause::GoalMoved => Some("as its goal moved"),
                    PlanCause::WallClosed => Some("as a wall closed"),
                    PlanCause::WallOpened => Some("as a wall opened"),
                    PlanCause::LostWay => Some("as it had lost its way"),
                    PlanCause::Teleported => Some("as it was teleported"),
                    _ => None,
                };
                self.did("planned a route")
                    .with(format!("{} m from {}", Metres(length), Point(from)))
                    .along(&route.map_or(vec![to], turns))
                    .with(cause.map(str::to_owned))
            }
            RouteEvent::Passing { way: Way::Link(link), to, .. } => {
                self.did(format!("took the link {link}")).along(&[to])
            }
            RouteEvent::Passing { way: Way::Door(door), .. } => {
                self.did(format!("stopped to open {}", wall(self.frame.scenario(), door)))
            }
            RouteEvent::Arrived { at, .. } => self.did("arrived").at(at),
            RouteEvent::Failed { reason, to, .. } => {
                self.did(format!("could not reach {}", Point(to))).with(reason.to_string())
            }
            _ => return None,
        })
    }

    fn query(&self, query: Name, answer: Answer) -> Words {
        let best = answer.best.map_or("no point".to_owned(), |best| {
            format!("best {} with score {}", Point(best.point), number(best.score))
        });
        self.did(format!("ran the query {query}"))
            .with(best)
            .with(format!("{} of {} points kept", answer.kept, answer.generated))
    }
}

fn transition(part: &Part) -> String {
    let one_line = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let after = match part.kind {
        PartKind::Transition { after, .. } => after,
        _ => None,
    };
    let causes = [
        part.name.map(|name| format!("by {name}")),
        part.condition.as_ref().map(|text| format!("when {}", one_line(text))),
        after.map(|after| format!("after {after}")),
    ];
    let causes = causes.into_iter().flatten().collect::<Vec<_>>().join(", ");
    if causes.is_empty() { "by default".to_owned() } else { causes }
}

/// The points at which a route turns, and its end.
fn turns(route: &[Vec3]) -> Vec<Vec3> {
    let straight = |[a, b, c]: &[Vec3; 3]| a.distance(*b) + b.distance(*c) - a.distance(*c) < 1e-6;
    let turns = route.array_windows().filter(|three| !straight(three)).map(|three| three[1]);
    turns.chain(route.last().copied()).collect()
}
