//! A game's `sees`. When in a tick it looks is not known, so a report is wrong only if the geometry
//! of no moment near it agrees.

use std::collections::VecDeque;

use super::*;
use crate::game::{Field, Reports};

/// How late any game may be.
const LATE: Time = Time::millis(100);
/// The most that a sight's own settings add to that.
const LATEST: Time = Time::secs(10);
/// Metres by which a game's shapes and rays may differ from the scenario's.
const SLACK: f32 = 0.05;

#[derive(Clone, Default)]
pub(super) struct Sightings {
    /// The latest ticks, newest first, each with who was there, lowest first.
    past: VecDeque<Vec<(ActorId, Pose)>>,
    /// How many are kept.
    depth: Option<usize>,
    /// The last tick in which each door moved, and any.
    doors: BTreeMap<WallId, Tick>,
    last_door: Option<Tick>,
    /// Those of the tick before. The game may have looked ahead, so this tick has a say too.
    suspects: Vec<(Claim, Finding)>,
    whereabouts: Whereabouts,
}

/// That one actor sees another, or does not.
#[derive(Clone, Copy)]
struct Claim {
    actor: ActorId,
    other: ActorId,
    sees: bool,
}

fn eyes(scenario: &Scenario, actor: usize) -> impl Iterator<Item = (&Sensor, &Sight, f32)> {
    let sensors = scenario.actors[actor].kind.profile.sensors.iter();
    sensors
        .filter(|it| it.name == Sensor::SIGHT)
        .filter_map(|it| Some((it, it.sense_as()?, it.range?)))
}

/// The ticks by which an actor's reports may trail the world.
fn lag(scenario: &Scenario, actor: usize) -> usize {
    let ticks = |time: Time| time.to_ticks(scenario.rate).min(LATEST.to_ticks(scenario.rate));
    let own = eyes(scenario, actor).map(|(it, ..)| {
        [it.every, it.delay, it.notice, it.fresh.unwrap_or(Time::ZERO)].map(ticks).iter().sum()
    });
    (ticks(LATE).max(1) + own.max().unwrap_or(0)) as usize
}

impl Sightings {
    pub(super) fn observe(&mut self, view: View<'_>, reports: &Reports) -> Option<Finding> {
        let (scenario, walls) = (view.scenario, &view.scenario.world.walls);
        // The game has a level of its own, of which nothing is known.
        if walls.list().is_empty() && walls.tiles().is_none() {
            return None;
        }
        self.note(view);
        let mut suspects = std::mem::take(&mut self.suspects).into_iter();
        if let Some((_, finding)) =
            suspects.find(|(claim, _)| self.refute(view, *claim, 1).is_some())
        {
            return Some(finding);
        }
        let watches = |body: &&ActorBody| {
            reports.is_fresh && reports.records[body.id.slot()].has(Field::Sees)
        };
        for body in view.suspects().filter(watches) {
            let actor = body.id.slot();
            let reach = eyes(scenario, actor).map(|(.., range)| range).reduce(f32::max);
            let Some(reach) = reach else { continue };
            let is_seen = |who| view.frame.track(actor, who).is_some_and(|it| it.is_seen);
            let near =
                self.whereabouts.near(body.position(), reach).filter_map(|it| view.frame.id(it));
            let missed =
                near.filter(|&it| it != body.id && !is_seen(it) && is_sought(view, reports, it));
            let seen = view.frame.tracks(actor).filter(|it| it.is_seen).map(|it| (it.who, true));
            let suspects = seen.chain(missed.map(|it| (it, false))).filter_map(|(other, sees)| {
                let claim = Claim { actor: body.id, other, sees };
                let cause = self.refute(view, claim, lag(scenario, actor))?;
                let (verb, other) =
                    (if sees { "sees" } else { "does not see" }, view.frame.body(other.slot())?);
                Some((claim, finding(view, (body.id, body.pose), other, verb, &cause)))
            });
            let suspects: Vec<_> = suspects.collect();
            self.suspects.extend(suspects);
        }
        None
    }

    fn note(&mut self, view: View<'_>) {
        let lags = (0..view.scenario.actors.len()).map(|actor| lag(view.scenario, actor));
        self.past.truncate(*self.depth.get_or_insert_with(|| lags.max().unwrap_or(1)));
        self.past.push_front(view.bodies().map(|body| (body.id, body.pose)).collect());
        self.whereabouts.renew(view.bodies().map(|body| (body.position(), body.id.slot())));
        for effect in view.frame.effects() {
            if let Effect::Door { wall, .. } = effect {
                self.doors.insert(*wall, view.tick());
                self.last_door = Some(view.tick());
            }
        }
    }

    fn pose(&self, actor: ActorId, ago: usize) -> Option<Pose> {
        let poses = self.past.get(ago)?;
        let (id, pose) = poses[poses.binary_search_by_key(&actor.slot(), |it| it.0.slot()).ok()?];
        (id == actor).then_some(pose)
    }

    /// What is against a claim now, if something has been at each moment of the last `ticks`.
    fn refute(
        &self,
        view: View<'_>,
        Claim { actor, other, sees }: Claim,
        ticks: usize,
    ) -> Option<String> {
        let is_recent =
            |then: Option<Tick>| then.is_some_and(|it| view.tick() - it <= ticks as Tick);
        // Either may have moved first.
        let moments = (1..=ticks).flat_map(|ago| [(ago - 1, ago), (ago, ago - 1), (ago, ago)]);
        let poses = [(0, 0)].into_iter().chain(moments);
        let mut poses = poses.map(|(one, two)| self.pose(actor, one).zip(self.pose(other, two)));
        if !sees {
            let is_plain = |(from, to)| {
                eyes(view.scenario, actor.slot()).any(|eye| {
                    looks_for(view, actor, eye.0, other)
                        && looks(view, (actor, from), eye, (other, to), -SLACK)
                            .all(|it| it.is_none())
                })
            };
            let is_refuted = !is_recent(self.last_door) && poses.all(|it| it.is_some_and(is_plain));
            return is_refuted.then(|| IN_PLAIN_VIEW.to_owned());
        }
        let mut first = None;
        for (from, to) in poses.flatten() {
            for (sensor, sight, range) in eyes(view.scenario, actor.slot()) {
                let eye = (sensor, sight, sensor.lose_range.unwrap_or(range));
                for cause in looks(view, (actor, from), eye, (other, to), SLACK) {
                    if matches!(cause.as_ref()?, Hidden::Wall(it) if is_recent(self.doors.get(it).copied()))
                    {
                        return None;
                    }
                    first = first.or(cause);
                }
            }
        }
        Some(first?.words(view))
    }
}

/// Few games have a guard look for another guard, or for what the scenario does not list.
fn is_sought(view: View<'_>, reports: &Reports, who: ActorId) -> bool {
    let record = &reports.records[who.slot()];
    let is_agent = record.has(Field::Sees) || record.has(Field::State);
    let is_listed = view.scenario.actors[who.slot()].is_placed;
    record.has(Field::Seen)
        || record.has(Field::Posed) && !record.has(Field::Sees)
        || is_listed && !is_agent
}

/// What hides the other along the line between the two, and along one to each side of that.
fn looks<'a>(
    view: View<'a>,
    (actor, from): (ActorId, Pose),
    (sensor, sight, range): (&'a Sensor, &'a Sight, f32),
    (other, to): (ActorId, Pose),
    ease: f32,
) -> impl Iterator<Item = Option<Hidden>> {
    let eye = SensorPose::on(from, view.frame.eye(actor.slot()), sensor);
    let right = from.position().heading_to(to.position()).map_or(Vec3::ZERO, |it| it.turned(90.0));
    [0.0, SLACK, -SLACK].into_iter().map(move |metres| {
        let (eye, to) =
            (SensorPose { eye: eye.eye + right * metres, ..eye }, to.position() + right * metres);
        hidden(view, &eye, sight, range, (other, to), ease.into())
    })
}
