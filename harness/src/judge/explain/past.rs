//! The little of a run's past that an explanation needs.

use std::collections::BTreeMap;

use stakeout_ai::brain::{Decision, Outcome, Reason, Role};
use stakeout_ai::expression::Op;
use stakeout_ai::geometry::WallId;
use stakeout_ai::navigation::{Failure, RouteEvent};
use stakeout_ai::perception::{Noise, PerceptionEvent};
use stakeout_ai::query::Report;
use stakeout_ai::{Event, EventKind, Name, Tick, Value, Vec3};

use super::{Inquiry, noises, plans, route};
use crate::frame::Effect;
use crate::judge::{Its, Scene};
use crate::scenario::expect::{Subexpression, Term};

/// The members of a quantifier whose past is followed.
const MOST_MEMBERS: usize = 64;

/// A kind of event, of which an actor's latest is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Lost(usize),
    Forgot(usize),
    Route,
    Failure,
    Ended(Name),
}

/// A noise that an actor was there for, and what it made of it.
pub(super) struct Overheard {
    pub(super) tick: Tick,
    pub(super) noise: Noise,
    pub(super) cause: String,
}

/// What is kept of one actor that an inquiry names.
#[derive(Default)]
struct Diary {
    latest: BTreeMap<Topic, (Tick, EventKind)>,
    /// The latest of each name and source.
    noises: BTreeMap<(Option<Name>, Option<usize>), Overheard>,
    /// Why its route last failed, as the walls stood then.
    setback: Vec<String>,
    /// That failure, its two ends and which walls were open. A brain may retry in every tick, and
    /// on a mesh the cause takes long to find.
    setback_case: Option<(Failure, Option<Vec3>, Vec3, Vec<bool>)>,
    /// Why it last found no plan.
    no_plan: Vec<String>,
    /// Its latest query, by name.
    answer: Option<(Tick, Name, Report)>,
}

pub(super) struct Past<'s> {
    diaries: BTreeMap<usize, Diary>,
    /// Each event that an inquiry names, whom `it` is there, and when it last happened.
    happenings: Vec<(&'s Subexpression, Its, Option<Tick>)>,
    /// The noises that are first heard in this tick, and those that brains made for the next.
    pub(super) sounding: Vec<Noise>,
    coming: Vec<Noise>,
}

impl<'s> Past<'s> {
    pub(super) fn new(inquiries: &[Inquiry<'s>]) -> Self {
        let (mut actors, mut happenings) = (Vec::new(), Vec::new());
        for inquiry in inquiries {
            actors.extend(inquiry.it.actors());
            inquiry.part.walk(&mut |part| match &part.op {
                Op::Constant(Value::Actor(actor)) => actors.push(actor.slot()),
                Op::Term(Term::Quantified(_, group, _)) => {
                    actors.extend(group.actors.iter().take(MOST_MEMBERS))
                }
                Op::Term(Term::Event(_)) => happenings.push((part, inquiry.it, None)),
                _ => {}
            });
        }
        Self { happenings, ..Self::following(actors) }
    }

    pub(super) fn following(actors: impl IntoIterator<Item = usize>) -> Self {
        let diaries = actors.into_iter().map(|actor| (actor, Diary::default())).collect();
        Self { diaries, happenings: Vec::new(), sounding: Vec::new(), coming: Vec::new() }
    }

    pub(super) fn observe(&mut self, scene: Scene<'_>) {
        let now = scene.tick();
        self.sounding = std::mem::take(&mut self.coming);
        for effect in scene.frame.effects() {
            if let Effect::Noise(noise) = effect {
                let source = noise.source.and_then(|by| scene.id(by.slot()));
                self.sounding.push(noise.with_source(source));
            }
        }
        for (&actor, diary) in &mut self.diaries {
            for &noise in &self.sounding {
                let overheard =
                    Overheard { tick: now, noise, cause: noises::hearing(scene, actor, &noise) };
                diary.noises.insert((noise.name, noise.source.map(|it| it.slot())), overheard);
            }
        }
        scene.frame.events().iter().for_each(|event| self.take_in(event, scene));
        if !scene.has_events() {
            return;
        }
        for (part, it, last) in &mut self.happenings {
            *last = part.holds(&scene.with(*it)).then_some(now).or(*last);
        }
    }

    fn take_in(&mut self, event: &Event, scene: Scene<'_>) {
        if let EventKind::Decision(Decision::Noise { at, radius, category, .. }) = event.kind {
            self.coming.push(Noise::new(at, radius, category).with_source(event.actor));
        }
        let Some(diary) = self.diaries.get_mut(&event.actor.slot()) else { return };
        let mut keep = |topic| _ = diary.latest.insert(topic, (scene.tick(), event.kind));
        match event.kind {
            EventKind::Perception(PerceptionEvent::Lost { who, .. }) => {
                keep(Topic::Lost(who.slot()))
            }
            EventKind::Perception(PerceptionEvent::Forgot { who, .. }) => {
                keep(Topic::Forgot(who.slot()))
            }
            EventKind::Decision(Decision::Ended(task, outcome)) => {
                keep(Topic::Ended(task.name));
                if let Outcome::Failed(reason @ (Reason::NoPlan | Reason::NoRoom)) = outcome
                    && task.name == "plan"
                {
                    diary.no_plan = plans::failure(scene, event.actor.slot(), task.part, reason);
                    diary.latest.insert(Topic::Failure, (scene.tick(), event.kind));
                }
                // A failure starts at the innermost task, and those round it only pass it on.
                let is_new = matches!(task.role, Role::Leaf | Role::Call)
                    || diary
                        .latest
                        .get(&Topic::Failure)
                        .is_none_or(|(tick, _)| *tick < scene.tick());
                if is_new && matches!(outcome, Outcome::Failed(_)) {
                    diary.latest.insert(Topic::Failure, (scene.tick(), event.kind));
                }
            }
            EventKind::Decision(Decision::TimedOut(task)) => {
                let failure = Decision::Ended(task, Outcome::Failed(Reason::Timeout));
                diary.latest.insert(Topic::Failure, (scene.tick(), EventKind::Decision(failure)));
            }
            EventKind::Decision(Decision::Answered { query, .. }) => {
                let report = scene.frame.query_report(event.actor);
                diary.answer = report.map(|report| (scene.tick(), query, report));
            }
            EventKind::Route(happened) => {
                keep(Topic::Route);
                if let RouteEvent::Failed { reason, to, .. } = happened {
                    let (actor, walls) = (event.actor.slot(), scene.frame.walls());
                    let open =
                        (0..walls.list().len() as u32).map(|it| walls.is_open(WallId::new(it)));
                    let here = scene.body(actor).map(|body| body.position());
                    let case = Some((reason, here, to, open.collect()));
                    if reason == Failure::Stalled || diary.setback_case != case {
                        diary.setback = route::setback(scene, actor, reason, to);
                    }
                    diary.setback_case = case;
                }
            }
            _ => {}
        }
    }

    pub(super) fn follows(&self, actor: usize) -> bool {
        self.diaries.contains_key(&actor)
    }

    pub(super) fn latest(&self, actor: usize, topic: Topic) -> Option<(Tick, EventKind)> {
        self.diaries.get(&actor)?.latest.get(&topic).copied()
    }

    /// The latest noise that passes the test.
    pub(super) fn overheard(
        &self,
        actor: usize,
        test: impl Fn(&Noise) -> bool,
    ) -> Option<&Overheard> {
        let noises = self.diaries.get(&actor)?.noises.values();
        noises.filter(|it| test(&it.noise)).max_by_key(|it| it.tick)
    }

    pub(super) fn setback(&self, actor: usize) -> &[String] {
        self.diaries.get(&actor).map_or(&[], |diary| &diary.setback)
    }

    pub(super) fn no_plan(&self, actor: usize) -> &[String] {
        self.diaries.get(&actor).map_or(&[], |diary| &diary.no_plan)
    }

    pub(super) fn answer(&self, actor: usize) -> Option<&(Tick, Name, Report)> {
        self.diaries.get(&actor)?.answer.as_ref()
    }

    /// When an event of an inquiry's last happened.
    pub(super) fn last_time(&self, part: &Subexpression, it: Its) -> Option<Tick> {
        let is_it = |(known, member, _): &&(&Subexpression, _, _)| {
            std::ptr::eq(*known, part) && *member == it
        };
        self.happenings.iter().find(is_it)?.2
    }
}
