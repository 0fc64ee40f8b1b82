//! Records a film, within a bound on its size.

use std::ops::ControlFlow;

use stakeout_ai::brain::Decision;
use stakeout_ai::perception::Noise;
use stakeout_ai::{EventKind, Name, Tick, Vec3};

use super::cones::Shadows;
use super::film::{Actor, Failure, Film, Presence, Query, Series, Track, centimetres, spot};
use super::minds::Brains;
use super::{Subject, set};
use crate::body::ActorBody;
use crate::frame::Effect;
use crate::frame::Frame;
use crate::run::play;
use crate::text::path_text;
use crate::trace::{Recorder, Trace, describe, value};

/// Past this many ticks of all actors together, paths are coarser, and what agents know is read
/// only every so many ticks and when they have an event.
const FINE_TICKS: u64 = 100_000;
/// Roughly the items that a film keeps of each kind: keys of paths, details of agents, and events.
/// Near the moment that it opens at, it keeps as many again.
const ROOM: usize = 200_000;
/// Seconds either side of that moment.
const NEAR: u64 = 2;

/// What has been kept of one kind, away from the moment and near it.
#[derive(Default)]
struct Allowance {
    kept: [usize; 2],
    /// The first tick in which there was no room.
    ran_out: Option<Tick>,
}

impl Allowance {
    fn has_room(&mut self, (tick, is_near): (Tick, bool)) -> bool {
        let has_room = self.kept[usize::from(is_near)] < ROOM;
        self.ran_out = self.ran_out.or((!has_room).then_some(tick));
        has_room
    }

    fn spend(&mut self, (_, is_near): (Tick, bool), items: usize) {
        self.kept[usize::from(is_near)] += items;
    }
}

struct Camera {
    film: Film,
    /// How many ticks apart the details of agents are read.
    stride: u64,
    paths: Allowance,
    details: Allowance,
    events: Allowance,
    shadows: Shadows,
    brains: Brains,
    /// By actor, whether it has had an event in this tick.
    eventful: Vec<bool>,
}

/// Runs up to a tick, and shows that one to `last`. Gives the film, and the trace so far. A `sketch` has
/// shadows, which are most of the work, only for a second from its tick.
pub(super) fn record(
    subject: Subject<'_>,
    (until, sketch): (Tick, Option<Tick>),
    mut last: impl FnMut(&dyn Frame),
) -> (Film, Trace) {
    let mut camera = Camera::new(subject);
    let mut recorder = Recorder::new(subject.scenario);
    // A run that breaks off has said why among the outcome's failures, and is shown up to there.
    let _ = play(subject.scenario, subject.path, subject.launcher, |frame| {
        let second = u64::from(subject.scenario.rate.hertz());
        camera.observe(
            frame,
            sketch.is_none_or(|it| {
                (it.saturating_sub(1)..=it.saturating_add(second)).contains(&frame.tick())
            }),
        );
        recorder.observe(frame);
        if frame.tick() < until {
            return ControlFlow::Continue(());
        }
        last(frame);
        ControlFlow::Break(())
    });
    (camera.finish(), recorder.finish())
}

impl Camera {
    fn new(subject: Subject<'_>) -> Self {
        let scenario = subject.scenario;
        let work = scenario.duration.saturating_mul(scenario.actors.len() as u64);
        let stride = work.div_ceil(FINE_TICKS).clamp(1, scenario.rate.hertz().into());
        let coarseness = if work > FINE_TICKS { 3.0 } else { 1.0 };
        let film = Film {
            title: subject.outcome.title(),
            file: path_text(subject.path),
            rate: scenario.rate.hertz(),
            end: 0,
            moment: subject.moment().unwrap_or(0),
            suspect: None,
            has_index: false,
            brains: Vec::new(),
            set: set::set(scenario),
            actors: scenario.actors.iter().map(|actor| set::actor(actor, coarseness)).collect(),
            events: Vec::new(),
            noises: Vec::new(),
            failures: subject.outcome.failures.iter().map(Failure::from).collect(),
            sides: Vec::new(),
            omissions: Vec::new(),
        };
        let (paths, details, events) = Default::default();
        let (shadows, eventful) = (Shadows::new(&film), vec![false; scenario.actors.len()]);
        Self { film, stride, paths, details, events, shadows, brains: Brains::default(), eventful }
    }

    fn observe(&mut self, frame: &dyn Frame, has_shadows: bool) {
        let (tick, film) = (frame.tick(), &self.film);
        let when = (tick, tick.abs_diff(film.moment) <= NEAR * u64::from(film.rate));
        let is_due =
            tick % self.stride == 0 || tick == film.moment || tick == frame.scenario().duration;
        self.film.end = tick;
        self.note_effects(frame, when);
        self.note_events(frame, when);
        if has_shadows {
            self.shadows.note(&mut self.film, frame, when.1);
        }
        let (moves, knows) = (self.paths.has_room(when), self.details.has_room(when));
        for (index, actor) in self.film.actors.iter_mut().enumerate() {
            let body = frame.body(index);
            actor.thinks |= frame.reports().is_some() && frame.state(index).is_some();
            let is_eventful = std::mem::take(&mut self.eventful[index]);
            let presence = match body {
                Some(body) if body.enabled => Presence::Present,
                Some(_) => Presence::Disabled,
                None => Presence::Absent,
            };
            let has_changed = actor.presence.set(tick, presence);
            if let Some(body) = body.filter(|_| moves) {
                self.paths.spend(when, note_pose(actor, tick, body).into());
            }
            if knows && (is_due || is_eventful || has_changed) {
                self.details.spend(when, note_details(actor, frame, index));
                let brain = frame.agent(index).and_then(|it| it.brain());
                actor.brain.set(
                    tick,
                    brain.and_then(|it| self.brains.place(it, &mut self.film.brains)).or(actor
                        .brain
                        .last()
                        .copied()
                        .flatten()),
                );
            }
        }
    }

    fn note_effects(&mut self, frame: &dyn Frame, when: (Tick, bool)) {
        let (film, tick) = (&mut self.film, when.0);
        for effect in frame.effects() {
            match *effect {
                Effect::Noise(Noise { position, radius, name, category, .. })
                    if self.events.has_room(when) =>
                {
                    let name = name.unwrap_or(category);
                    film.noises.push((tick, spot(position), centimetres(radius), name));
                }
                Effect::Door { wall, open } => {
                    wall.index()
                        .into_iter()
                        .for_each(|wall| _ = film.set.walls[wall].open.set(tick, open));
                }
                Effect::Terrain { terrain, cost } => {
                    _ = film.set.terrain[terrain].cost.set(tick, cost)
                }
                Effect::Changed(actor) => self.eventful[actor.slot()] = true,
                Effect::Reloaded { ref patched, .. } => {
                    patched.iter().for_each(|actor| self.eventful[*actor] = true);
                }
                _ => {}
            }
        }
    }

    fn note_events(&mut self, frame: &dyn Frame, when: (Tick, bool)) {
        let (film, tick) = (&mut self.film, when.0);
        frame.events().iter().for_each(|event| self.eventful[event.actor.slot()] = true);
        if !self.events.has_room(when) {
            return;
        }
        let before = film.events.len();
        film.events.extend(describe(frame).map(|(actor, words)| (tick, actor, words)));
        self.events.spend(when, film.events.len() - before);
        for event in frame.events() {
            let actor = &mut film.actors[event.actor.slot()];
            match event.kind {
                EventKind::Decision(Decision::Noise { at, radius, category, .. }) => {
                    film.noises.push((tick, spot(at), centimetres(radius), category));
                }
                EventKind::Decision(Decision::Answered { .. }) if self.details.has_room(when) => {
                    let query = frame
                        .query_report(event.actor)
                        .as_ref()
                        .map(Query::from)
                        .unwrap_or_default();
                    self.details.spend(when, query.points.len());
                    actor.query.set(tick, query);
                }
                _ => {}
            }
        }
    }

    fn finish(mut self) -> Film {
        let seconds = |tick: Tick| tick as f64 / f64::from(self.film.rate);
        let kinds = [
            ("Movements", self.paths),
            ("States, routes and tracks", self.details),
            ("Events", self.events),
        ];
        let omissions = kinds.into_iter().filter_map(|(kind, allowance)| {
            Some(format!(
                "{kind} are left out after {:.1} s, but for those near {:.1} s. \
                 `stakeout replay --at` chooses that time.",
                seconds(allowance.ran_out?),
                seconds(self.film.moment)
            ))
        });
        let sampled = (self.stride > 1).then(|| {
            format!(
                "Between an agent's events, its tracks and facts are read every {} ticks.",
                self.stride
            )
        });
        let shadows =
            "Where walls cut the cones off is not worked out in every tick, so it may lag.";
        let shadows = self.shadows.are_sparse.then(|| shadows.to_owned());
        self.film.omissions = omissions.chain(sampled).chain(shadows).collect();
        self.film.moment = self.film.moment.min(self.film.end);
        self.film
    }
}

fn note_pose(actor: &mut Actor, tick: Tick, body: &ActorBody) -> bool {
    let [x, y, z] = body.position().to_f64();
    let has_risen = actor.y.set(tick, (y * 10.0).round() as i32 * 10);
    let degrees = Vec3::EAST.turn_to(body.pose.facing());
    // Whole turns are kept, so that a line between two keys turns the way that the actor did.
    let turns = actor.poses.last().map_or(0.0, |[.., last]| ((last - degrees) / 360.0).round());
    actor.poses.push(tick, [x * 100.0, z * 100.0, degrees + 360.0 * turns]) || has_risen
}

/// Gives how many items that added.
fn note_details(actor: &mut Actor, frame: &dyn Frame, index: usize) -> usize {
    fn note<T: PartialEq>(series: &mut Series<Vec<T>>, tick: Tick, items: Vec<T>) -> usize {
        let count = items.len();
        if series.set(tick, items) { 1 + count } else { 0 }
    }
    let (tick, route) = (frame.tick(), frame.journey(index).1.unwrap_or_default());
    let state = frame.state(index).map(|(state, _)| state).or_else(|| occupation(frame, index));
    let fact = |(name, fact)| (name, value(frame.scenario(), fact));
    let facts = frame.facts(index).into_iter().map(fact).chain(of_squad(frame, index));
    let claim = frame.runtime().zip(frame.id(index)).and_then(|(it, id)| it.queries().claim_of(id));
    let active = frame.agent(index).map_or(Vec::new(), |it| it.active_parts());
    usize::from(actor.state.set(tick, state))
        + usize::from(
            actor.claim.set(tick, claim.map(|it| (spot(it.point), centimetres(it.radius)))),
        )
        + note(&mut actor.route, tick, route.iter().copied().map(spot).collect())
        + note(&mut actor.tracks, tick, tracks(frame, index))
        + note(&mut actor.facts, tick, facts.collect())
        + note(&mut actor.active, tick, active.iter().map(|it| it.index()).collect())
        + note(&mut actor.tasks, tick, frame.tasks(index))
}

/// Its squad, that squad's facts, and the tokens that it holds or waits for.
fn of_squad(frame: &dyn Frame, actor: usize) -> Vec<(Name, String)> {
    let squad =
        frame.runtime().zip(frame.id(actor)).and_then(|(it, id)| Some((id, it.squad_of(id)?)));
    let Some((id, view)) = squad else { return Vec::new() };
    let facts = view.squad().first_facts().iter().filter_map(|&(name, _)| {
        Some((format!("squad.{name}").as_str().into(), value(frame.scenario(), view.fact(name)?)))
    });
    let tokens = view.squad().token_counts().iter().filter_map(|&(token, _)| {
        let place = || view.waiting(token).iter().position(|it| *it == id);
        let held = view.holders(token).any(|it| it == id).then(|| "held".to_owned());
        let standing = held.or_else(|| Some(format!("number {} in line", place()? + 1)))?;
        Some((format!("token {token}").as_str().into(), standing))
    });
    [("squad".into(), view.squad().name().to_string())]
        .into_iter()
        .chain(facts)
        .chain(tokens)
        .collect()
}

/// In a brain with no top machine, the outermost task or state that has a name.
fn occupation(frame: &dyn Frame, actor: usize) -> Option<Name> {
    let agent = frame.agent(actor)?;
    agent.active_parts().iter().find_map(|id| agent.brain()?.part(*id)?.name)
}

fn tracks(frame: &dyn Frame, actor: usize) -> Vec<Track> {
    let tracks = frame.tracks(actor).map(|track| {
        let (who, target) = (track.who.slot(), frame.target(actor) == Some(track.who));
        let is_live = track.sensed == frame.tick()
            && frame.body(who).is_some_and(|other| other.position() == track.position);
        Track { who, seen: track.is_seen, target, at: (!is_live).then(|| spot(track.position)) }
    });
    tracks.collect()
}
