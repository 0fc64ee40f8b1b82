//! `x_ray`: a look that disagrees with a separate, exact test of the geometry.

use stakeout_ai::geometry::{Channel, WallId, maths};
use stakeout_ai::perception::{Near, Percepts, Sensor, SensorStatus, Sight};
use stakeout_ai::{ActorId, Time, Vec3, Work};

use super::plan::{Block, spot};
use super::{Finding, View, Watch};
use crate::judge::wording::rounded;
use crate::simulation::{Body, Deed};
use crate::text::Point;

/// Metres by which a range, a cone or a wall's top may be missed either way with no blame. Sight
/// itself allows one millimetre.
const DOUBT: f64 = 0.002;

#[derive(Default)]
pub(super) struct XRay {
    /// Whether looks were put off in the tick before, so that one ending now may be partial.
    was_short: bool,
    /// The sightings so far for which there was no room.
    rejected: u64,
    /// Each actor, from west to east.
    by_x: Vec<(Vec3, usize)>,
}

impl Watch for XRay {
    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        let meter = view.simulation.runtime().meter();
        let is_short =
            [Work::Sensors, Work::Candidates, Work::Rays].iter().any(|it| meter.deferred(*it) > 0);
        let is_whole = !std::mem::replace(&mut self.was_short, is_short) && !is_short;
        let rejected = view.simulation.runtime().totals().rejected;
        let any_rejected = std::mem::replace(&mut self.rejected, rejected) < rejected;
        self.by_x.clear();
        self.by_x.extend(view.bodies().map(|body| (body.position(), body.id.slot())));
        self.by_x.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.cmp(&b.1)));
        view.bodies().find_map(|body| {
            let percepts = view.simulation.runtime().perception().of(body.id)?;
            let observer = Observer { view, id: body.id, percepts };
            observer
                .sees_too_much()
                .or_else(|| is_whole.then(|| observer.sees_too_little(&self.by_x, any_rejected))?)
        })
    }
}

#[derive(Clone, Copy)]
struct Observer<'a> {
    view: View<'a>,
    id: ActorId,
    percepts: Percepts<'a>,
}

/// Why an actor can't be seen.
enum Hidden {
    Range(f64),
    Cone(f64),
    Wall(WallId),
}

impl<'a> Observer<'a> {
    fn eyes(self) -> impl Iterator<Item = SensorStatus<'a>> {
        self.percepts.sensors().filter(|status| status.sensor.name == Sensor::SIGHT)
    }

    fn sees_too_much(self) -> Option<Finding> {
        let view = self.view;
        let mut seen = self.percepts.tracks().iter().map(|track| track.who());
        seen.find_map(|who| {
            let other = view.simulation.body(who.slot()).filter(|_| self.percepts.sees_now(who))?;
            let was_handed =
                |deed: &Deed| matches!(*deed, Deed::Stimulus { to, .. } if to == self.id.slot());
            // What a late look or a game's own sense found can't be told from this tick's geometry.
            let causes = self.eyes().map(|eye| {
                let is_late = eye.sensor.delay != Time::ZERO
                    || (eye.sensor.notice != Time::ZERO && !eye.finished);
                let range = eye.sensor.lose_range.or(eye.sensor.range).filter(|_| !is_late)?;
                hidden(view, &eye, eye.sensor.sense_as()?, range, other, DOUBT)
            });
            let cause = causes
                .collect::<Option<Vec<_>>>()?
                .pop()
                .filter(|_| !view.deeds().any(was_handed))?;
            let cause = match cause {
                Hidden::Range(metres) => format!("it is out of range, at {} m", rounded(metres, 3)),
                Hidden::Cone(degrees) => {
                    format!("it is outside the cone, at {}°", rounded(degrees, 2))
                }
                Hidden::Wall(wall) => {
                    format!("{} is in the way", view.scenario.world.describe(wall))
                }
            };
            Some(self.finding(other, "sees", &cause))
        })
    }

    fn sees_too_little(self, by_x: &[(Vec3, usize)], any_rejected: bool) -> Option<Finding> {
        let (view, percepts) = (self.view, self.percepts);
        // An agent that had no room may have made some later in the tick, or found it by another sense.
        let slots = view.scenario.actors[self.id.slot()].kind.profile.slots;
        if any_rejected && slots < by_x.len() {
            return None;
        }
        let is_prompt = |eye: &SensorStatus<'_>| {
            eye.finished && eye.sensor.delay + eye.sensor.notice == Time::ZERO
        };
        self.eyes().filter(is_prompt).find_map(|eye| {
            let (range, sight) = (eye.sensor.range?, eye.sensor.sense_as()?);
            let near = &by_x[by_x.partition_point(|(at, _)| at.x < eye.eye.x - range)..];
            let near = near.iter().take_while(|(at, _)| at.x <= eye.eye.x + range);
            let near = near.filter(|(at, _)| (at.z - eye.eye.z).abs() <= range);
            let mut others = near.filter_map(|(_, actor)| view.simulation.body(*actor));
            let missed = others.find(|other| {
                other.id != self.id
                    && !percepts.sees_now(other.id)
                    && self.looks_for(eye.sensor, other.id)
                    && hidden(view, &eye, sight, range, other, -DOUBT).is_none()
                    && !self.was_told_to_forget(other.id)
            })?;
            Some(self.finding(
                missed,
                "does not see",
                "it is in range, in the cone and behind no wall",
            ))
        })
    }

    fn looks_for(self, sensor: &Sensor, who: ActorId) -> bool {
        let groups =
            self.view.simulation.runtime().perception().of(who).map_or(&[][..], |it| it.groups());
        self.percepts.attitude(who).is_some_and(|attitude| sensor.attitudes.contains(&attitude))
            && (sensor.groups.is_empty()
                || sensor.groups.iter().any(|group| groups.contains(group)))
    }

    /// A brain may drop a track in the very tick in which a look found it.
    fn was_told_to_forget(self, about: ActorId) -> bool {
        use stakeout_ai::EventKind::Perception;
        use stakeout_ai::perception::PerceptionEvent::Forgot;
        let mut own = self.view.events.iter().filter(|event| event.actor == self.id);
        own.any(|event| matches!(event.kind, Perception(Forgot { who, .. }) if who == about))
    }

    fn finding(self, other: &Body, verb: &str, cause: &str) -> Finding {
        let (name, whom) = (self.view.name(self.id), self.view.name(other.id));
        let (here, there) = (Point(self.percepts.pose().position()), Point(other.position()));
        Finding::about(self.id, format!("{name} {verb} {whom}, though {cause}"))
            .noting([format!("{name} is at {here} and {whom} at {there}")])
    }
}

/// What hides the actor from the eye, with every limit eased by `ease` metres.
fn hidden(
    view: View<'_>,
    eye: &SensorStatus<'_>,
    sight: &Sight,
    range: f32,
    other: &Body,
    ease: f64,
) -> Option<Hidden> {
    let profile = &view.scenario.actors[other.id.slot()].kind.profile;
    let at_height = |height: &f32| other.position().with_y(other.position().y + height);
    let ([ex, ey, ez], [tx, ty, tz]) = (eye.eye.to_f64(), at_height(&profile.eye).to_f64());
    let [x, y, z] = [tx - ex, if eye.sensor.planar { 0.0 } else { ty - ey }, tz - ez];
    let ([fx, fy, fz], distance) = (eye.facing.to_f64(), (x * x + y * y + z * z).sqrt());
    let is_near = match sight.near() {
        Some(Near::Radius(radius)) => distance <= f64::from(*radius) + ease,
        // A zone can only excuse a sighting.
        Some(Near::Zone(zone)) if ease > 0.0 => {
            zone.distance(Vec3::from_f64([x * fx + z * fz, 0.0, z * fx - x * fz])) <= ease
        }
        _ => false,
    };
    if !is_near && distance > f64::from(range) + ease {
        return Some(Hidden::Range(distance));
    }
    if !is_near && distance > ease && sight.fov() < 360.0 {
        let cosine = (x * fx + y * fy + z * fz) / (distance * eye.facing.length());
        let angle = maths::acos(cosine.clamp(-1.0, 1.0));
        if (angle - maths::radians(f64::from(sight.fov()) / 2.0)) * distance > 2.0 * ease {
            return Some(Hidden::Cone(maths::degrees(angle)));
        }
    }
    let wall_before = |to: Vec3| {
        let is_cast = !eye.sensor.through_walls && to != eye.eye;
        is_cast.then(|| {
            view.plan.find([eye.eye, to], 0.0, |block| {
                !view.plan.is_open(block.id)
                    && block.stops(Channel::Sight, &eye.sensor.ignore)
                    && blocks(block, eye.eye, to, ease)
            })
        })?
    };
    let mut walls =
        [&profile.eye].into_iter().chain(&profile.seen_at).map(at_height).map(wall_before);
    let first = walls.next()??;
    walls.all(|wall| wall.is_some()).then_some(Hidden::Wall(first))
}

/// Whether the part of the line that is no higher than the block touches it.
fn blocks(block: &Block<'_>, from: Vec3, to: Vec3, ease: f64) -> bool {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    let (top, start, end) = (block.height() - ease, spot(low), spot(high));
    let (low, high) = (f64::from(low.y), f64::from(high.y));
    let cut =
        || [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * (top - low) / (high - low));
    low <= top && block.touches(start, if high <= top { end } else { cut() })
}
