//! What a game has reported of each actor, and the events that follow from a change in it.

use std::collections::{BTreeMap, BTreeSet};

use stakeout_ai::brain::Outcome;
use stakeout_ai::expression::Type;
use stakeout_ai::perception::Loss;
use stakeout_ai::{ActorId, Event, Name, Pose, Tick, Value, Vec3};

use super::lexicon::{Declared, Update};
use crate::body::ActorBody;
use crate::frame::Track;

/// All that a game has said so far.
pub(crate) struct Reports {
    pub(crate) declared: Declared,
    /// By actor: of its present life, and of the whole run.
    pub(crate) minds: Vec<Mind>,
    pub(crate) records: Vec<Record>,
    /// Every task that has run.
    pub(crate) tasks: BTreeSet<Name>,
    /// Every text that a fact has held.
    pub(crate) texts: BTreeSet<Name>,
    /// Whether a line fell in this tick. Between a log's lines, positions are a guess.
    pub(crate) is_fresh: bool,
}

/// Something that may be known of an actor.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    /// It has been there, if only as a prop.
    Existed,
    /// The game has named it.
    Mentioned,
    /// The script has moved it, or changed its facts.
    Posed,
    Changed,
    /// Somebody has seen it.
    Seen,
    Position,
    Facing,
    Goal,
    State,
    Tasks,
    Target,
    Sees,
    Knows,
}

/// What has ever been known of an actor.
#[derive(Clone, Default)]
pub(crate) struct Record {
    fields: u16,
    /// Each with the types of the values that it has held.
    pub(crate) facts: BTreeMap<Name, Vec<Type>>,
}

impl Record {
    pub(crate) fn has(&self, field: Field) -> bool {
        self.fields & 1 << field as u16 != 0
    }

    pub(super) fn note(&mut self, field: Field, is_so: bool) {
        self.fields |= u16::from(is_so) << field as u16;
    }
}

/// One life of an actor. A tick beside a value is the one since which it has been so.
#[derive(Clone, Default)]
pub(crate) struct Mind {
    pub(super) id: Option<ActorId>,
    pub(crate) state: Option<(Name, Tick)>,
    pub(crate) state_before: Option<Name>,
    pub(crate) tasks: Vec<Name>,
    pub(crate) target: Option<ActorId>,
    pub(crate) goal: Option<Vec3>,
    pub(crate) facts: BTreeMap<Name, (Value, Tick)>,
    /// Lowest first. One that is seen has its position from when it was first seen.
    pub(super) tracks: Vec<Track>,
    /// When it last came to see each actor, or lost it.
    pub(crate) sight_changed: BTreeMap<usize, Tick>,
    /// Lowest first, and each is there.
    sees: Vec<usize>,
    knows: Vec<usize>,
    /// Where the game last put it, unless the script has since.
    pub(super) last_fix: Option<Vec3>,
}

/// The tick in which minds change.
pub(super) struct Moment<'a> {
    pub(super) now: Tick,
    pub(super) bodies: &'a [Option<ActorBody>],
    /// The poses of the tick before, lowest slot first.
    pub(super) before: &'a [(ActorId, Pose)],
    pub(super) events: &'a mut Vec<Event>,
}

impl Moment<'_> {
    /// Where and when an actor that has just gone out of sight was last in it.
    fn last_seen(&self, track: &Track) -> (Vec3, Tick) {
        match self.before.binary_search_by_key(&track.who.slot(), |(id, _)| id.slot()) {
            Ok(place) if track.sensed < self.now => (self.before[place].1.position(), self.now - 1),
            _ => (track.position, track.sensed),
        }
    }
}

impl Reports {
    pub(super) fn new(declared: Declared, actors: usize) -> Self {
        let (minds, records) = (vec![Mind::default(); actors], vec![Record::default(); actors]);
        Self {
            declared,
            minds,
            records,
            tasks: BTreeSet::new(),
            texts: BTreeSet::new(),
            is_fresh: false,
        }
    }

    /// Takes in all but the pose.
    pub(super) fn update(&mut self, id: ActorId, update: Update, at: &mut Moment<'_>) {
        let (mind, record) = (&mut self.minds[id.slot()], &mut self.records[id.slot()]);
        record.note(Field::Goal, update.goal.is_some());
        record.note(Field::State, update.state.is_some());
        record.note(Field::Tasks, update.tasks.is_some());
        record.note(Field::Target, update.target.is_some());
        record.note(Field::Sees, update.sees.is_some());
        record.note(Field::Knows, update.knows.is_some());
        let mut is_changed = false;
        for (old, new) in [(&mut mind.sees, update.sees), (&mut mind.knows, update.knows)] {
            let Some(mut new) = new else { continue };
            new.retain(|&other| other != id.slot() && at.bodies[other].is_some());
            new.sort_unstable();
            new.dedup();
            is_changed |= std::mem::replace(old, new) != *old;
        }
        if is_changed {
            mind.perceive(id, record.has(Field::Knows), at);
        }
        if let Some(target) = update.target {
            mind.aim(id, target.and_then(|it| Some(at.bodies[it].as_ref()?.id)), at);
        }
        update.state.into_iter().for_each(|state| mind.enter(id, state, at));
        if let Some(tasks) = update.tasks.filter(|tasks| *tasks != mind.tasks) {
            self.tasks.extend(&tasks);
            mind.run(id, tasks, at);
        }
        mind.goal = update.goal.unwrap_or(mind.goal);
        for (fact, value) in update.facts {
            if mind.facts.get(&fact).is_none_or(|(old, _)| *old != value) {
                mind.facts.insert(fact, (value, at.now));
                let kinds = record.facts.entry(fact).or_default();
                kinds.extend((!kinds.contains(&value.kind())).then_some(value.kind()));
                if let Value::Name(text) = value {
                    self.texts.insert(text);
                }
            }
        }
        if is_changed {
            mind.sees.iter().for_each(|&other| self.records[other].note(Field::Seen, true));
        }
    }

    /// Has everybody drop an actor whose body has gone.
    pub(super) fn bury(&mut self, gone: ActorId, at: &mut Moment<'_>) {
        self.minds[gone.slot()].run(gone, Vec::new(), at);
        self.minds[gone.slot()] = Mind::default();
        for (mind, record) in self.minds.iter_mut().zip(&self.records) {
            let Some(id) = mind.id else { continue };
            if mind.tracks.iter().any(|track| track.who == gone) {
                mind.sees.retain(|&other| other != gone.slot());
                mind.knows.retain(|&other| other != gone.slot());
                mind.perceive(id, record.has(Field::Knows), at);
            }
            mind.sight_changed.remove(&gone.slot());
            mind.aim(id, mind.target.filter(|target| *target != gone), at);
        }
    }
}

impl Mind {
    /// Brings its tracks up to its lists. Only one that `remembers` can be said to forget.
    fn perceive(&mut self, id: ActorId, remembers: bool, at: &mut Moment<'_>) {
        let mut old: BTreeMap<_, _> = self.tracks.drain(..).map(|it| (it.who.slot(), it)).collect();
        let listed = self.sees.iter().chain(&self.knows);
        for other in BTreeSet::from_iter(listed.chain(old.keys()).copied()) {
            let (old, body) = (old.remove(&other), at.bodies[other].as_ref());
            let Some(who) = old.map(|it| it.who).or(body.map(|it| it.id)) else { continue };
            let body = body.filter(|body| body.id == who);
            let is_seen = self.sees.binary_search(&other).is_ok();
            let is_known = is_seen || self.knows.binary_search(&other).is_ok();
            let has_turned = is_seen != old.is_some_and(|it| it.is_seen);
            let (position, sensed) = match (body, old) {
                (_, Some(old)) if has_turned && !is_seen => at.last_seen(&old),
                (Some(body), _) if has_turned || old.is_none() => (body.position(), at.now),
                (_, old) => old.map(|it| (it.position, it.sensed)).unwrap_or_default(),
            };
            if has_turned {
                self.sight_changed.insert(other, at.now);
                at.events.push(Event::sighting(id, who, position, is_seen));
            } else if old.is_none() {
                at.events.push(Event::learnt(id, who, position));
            }
            if is_known {
                self.tracks.push(Track { who, is_seen, position, sensed });
            } else if remembers {
                let cause = if body.is_some() { Loss::Faded } else { Loss::Despawned };
                at.events.push(Event::forgot(id, who, cause));
            }
        }
    }

    fn aim(&mut self, id: ActorId, target: Option<ActorId>, at: &mut Moment<'_>) {
        if target != self.target {
            at.events.push(Event::targeted(
                id,
                std::mem::replace(&mut self.target, target),
                target,
            ));
        }
    }

    fn enter(&mut self, id: ActorId, state: Option<Name>, at: &mut Moment<'_>) {
        let old = self.state.map(|(old, _)| old);
        if old != state {
            at.events.extend(old.map(|old| Event::left(id, old)));
            at.events.extend(state.map(|state| Event::entered(id, old, state)));
            (self.state, self.state_before) = (state.map(|state| (state, at.now)), old);
        }
    }

    fn run(&mut self, id: ActorId, tasks: Vec<Name>, at: &mut Moment<'_>) {
        let [old, new] = [&self.tasks, &tasks].map(BTreeSet::from_iter);
        at.events.extend(old.difference(&new).map(|it| Event::task(id, **it, Some(Outcome::Done))));
        at.events.extend(new.difference(&old).map(|it| Event::task(id, **it, None)));
        self.tasks = tasks;
    }
}
