mod reported;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use smallvec::SmallVec;
use stakeout_ai::geometry::{Channel, Ray, Rays, WallId, Walls, maths};
use stakeout_ai::perception::{Attitude, Near, PerceptionEvent, Percepts, Sensor, Sight};
use stakeout_ai::{EventKind, Pose, Time, Work};

use super::plan::{Block, spot};
use super::*;
use crate::frame::SensorPose;
use crate::judge::wording::rounded;
use crate::text::Point;
use crate::whereabouts::Whereabouts;

pub(super) const LINT: Lint =
    (key!(x_ray = NOTHING, "A look disagrees with the geometry."), || Box::<XRay>::default());

/// Metres by which a range, a cone or a wall's top may be missed either way with no blame. Sight
/// itself allows one millimetre.
const DOUBT: f64 = 0.002;

static SIGHT: LazyLock<Name> = LazyLock::new(|| Sensor::SIGHT.into());
static NO_WALLS: LazyLock<Walls> = LazyLock::new(Walls::default);

const IN_PLAIN_VIEW: &str = "it is in range, in the cone and behind no wall";

#[derive(Clone, Default)]
struct XRay {
    /// Whether looks were put off in the tick before, so that one ending now may be partial.
    was_short: bool,
    /// The sightings so far for which there was no room.
    rejected: u64,
    /// The delayed results so far for which there was no room.
    overflowed: u64,
    /// The last tick in which something may rightly have dropped a delayed result.
    upset: Option<Tick>,
    /// How high each eye was when the last tick ended.
    heights: Lives<Option<f32>>,
    /// Metres from its feet that hold all that each can see, if none of its eyes has a delay.
    reaches: Lives<Option<f32>>,
    whereabouts: Whereabouts,
    /// Delayed looks, by the tick in which they are due, their agent and which of its eyes it was.
    delayed: BTreeMap<(Tick, ActorId, usize), Look>,
    of_a_game: reported::Sightings,
}

/// What a delayed look should find, by the geometry of the tick in which it was made.
#[derive(Clone)]
struct Look {
    made: Tick,
    may_find: Vec<ActorId>,
    must_find: Vec<ActorId>,
}

impl Detector for XRay {
    fn cue(&self) -> Stir {
        Stir::Motion
    }

    fn observe(&mut self, view: View<'_>) -> Option<Finding> {
        if let Some(reports) = view.frame.reports() {
            return self.of_a_game.observe(view, reports);
        }
        let (runtime, looking) = (view.runtime, [Work::Sensors, Work::Candidates, Work::Rays]);
        let is_short =
            runtime.is_some_and(|it| looking.iter().any(|work| it.meter().deferred(*work) > 0));
        let is_whole = !std::mem::replace(&mut self.was_short, is_short) && !is_short;
        if !is_whole {
            view.wake.on(Stir::Time);
        }
        let metrics = runtime.map(|it| it.perception().metrics());
        let (rejected, overflowed) = metrics.map_or((0, 0), |it| (it.rejected, it.overflowed));
        let any_rejected = std::mem::replace(&mut self.rejected, rejected) < rejected;
        let is_news = view.stir == Stir::News;
        let any_overflowed = std::mem::replace(&mut self.overflowed, overflowed) < overflowed;
        if any_rejected || any_overflowed || is_news && may_drop_a_look(view) {
            self.upset = Some(view.tick());
        }
        // A brain crouches after the tick's looks, so those were made from the old height.
        let crouching = view.bodies().filter(|body| {
            let height = view.eye_height(body.id);
            self.heights.of(body.id).replace(height).is_some_and(|old| old != height)
        });
        if is_news && crouching.count() > 0 {
            self.upset = Some(view.tick());
            view.wake.on(Stir::Time);
            return None;
        }
        self.whereabouts.renew(view.bodies().map(|body| (body.position(), body.id.slot())));
        while let Some(look) = self.delayed.first_entry().filter(|it| it.key().0 < view.tick()) {
            look.remove();
        }
        let (mut eyes, sight) = (SmallVec::<[_; 2]>::new(), *SIGHT);
        view.suspects().find_map(|body| {
            view.scenario.actors[body.id.slot()].kind.profile.sensors.first()?;
            let (percepts, reach) = (view.percepts(body.id), self.reaches.of(body.id));
            // One that is alone and sees nobody can't be wrong.
            if let (false, Some(percepts), Some(reach)) = (is_news, percepts, *reach)
                && percepts.tracks().iter().all(|it| !percepts.sees_now(it.who()))
                && self.whereabouts.near(body.position(), reach).all(|it| it == body.id.slot())
            {
                return None;
            }
            eyes.clear();
            let is_eye = |it: &SensorPose<'_>| it.sensor.name == sight;
            match percepts {
                Some(it) => {
                    it.sensors().map(SensorPose::from).filter(is_eye).for_each(|it| eyes.push(it))
                }
                None => eyes.extend(view.frame.sensors(body.id.slot()).filter(is_eye)),
            }
            if is_news {
                *reach = eyes.iter().try_fold(0.0, |most: f32, SensorPose { sensor, .. }| {
                    let [ahead, right] = sensor.offset.map(f32::abs);
                    let reach = sensor.range.unwrap_or(0.0) + ahead + right + 1.0;
                    (sensor.delay == Time::ZERO).then(|| most.max(reach))
                });
            }
            // While all stands still, further looks can only find what these have found.
            if eyes.iter().any(|eye| !eye.finished || eye.sensor.delay != Time::ZERO) {
                view.wake.on(Stir::Time);
            }
            let observer = &Observer {
                view,
                id: body.id,
                pose: body.pose,
                eyes: &eyes,
                percepts,
                whereabouts: &self.whereabouts,
            };
            if eyes.iter().any(|eye| eye.sensor.delay != Time::ZERO) {
                self.delayed.extend(observer.delayed_looks(is_whole));
            }
            let arriving = |eye| self.delayed.get(&(view.tick(), body.id, eye));
            observer
                .sees_too_much(arriving)
                .or_else(|| is_whole.then(|| observer.sees_too_little(any_rejected))?)
                .or_else(|| {
                    let looks = (0..eyes.len()).filter_map(arriving);
                    let mut intact = looks.filter(|look| self.upset < Some(look.made));
                    intact.find_map(|look| observer.lacks(look))
                })
        })
    }
}

fn may_drop_a_look(view: View<'_>) -> bool {
    let forgets = |kind| matches!(kind, EventKind::Perception(PerceptionEvent::Forgot { .. }));
    let upsets = |effect: &Effect| matches!(effect, Effect::Changed(_) | Effect::Stopped);
    view.events.iter().any(|event| forgets(event.kind)) || view.frame.effects().any(upsets)
}

struct Observer<'a> {
    view: View<'a>,
    id: ActorId,
    pose: Pose,
    eyes: &'a [SensorPose<'a>],
    percepts: Option<Percepts<'a>>,
    whereabouts: &'a Whereabouts,
}

/// Why an actor can't be seen.
enum Hidden {
    Range(f64),
    Cone(f64),
    Wall(WallId),
    /// It was hidden from the delayed look that was made in this tick.
    Earlier(Tick),
}

impl Hidden {
    fn words(&self, view: View<'_>) -> String {
        match *self {
            Self::Range(metres) => format!("it is out of range, at {} m", rounded(metres, 3)),
            Self::Cone(degrees) => format!("it is outside the cone, at {}°", rounded(degrees, 2)),
            Self::Wall(wall) => format!("{} is in the way", view.scenario.describe(wall)),
            Self::Earlier(made) => {
                format!("it was hidden from the look {} before", view.span(view.tick() - made))
            }
        }
    }
}

impl<'a> Observer<'a> {
    fn eyes(&self) -> impl Iterator<Item = SensorPose<'a>> {
        self.eyes.iter().copied()
    }

    fn sees_now(&self, who: ActorId) -> bool {
        let sees = || self.view.frame.track(self.id.slot(), who).is_some_and(|it| it.is_seen);
        self.percepts.map_or_else(sees, |it| it.sees_now(who))
    }

    /// The others in the square that reaches this far from a point.
    fn others_near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &'a ActorBody> {
        self.whereabouts
            .near(point, reach)
            .filter_map(move |actor| self.view.body(actor))
            .filter(move |other| other.id != self.id)
    }

    /// Offers `visit` those that a finished look can't have missed, and that are not yet seen if it is
    /// prompt, until it answers true.
    fn in_plain_view(
        &self,
        eye: &SensorPose<'a>,
        mut visit: impl FnMut(&'a ActorBody) -> bool,
    ) -> Option<&'a ActorBody> {
        let range = eye.sensor.range.filter(|_| eye.finished && eye.sensor.notice == Time::ZERO)?;
        self.others_near(eye.eye, range).find(|other| {
            (eye.sensor.delay != Time::ZERO || !self.sees_now(other.id))
                && eye.sensor.sense_as().is_some_and(|sight| {
                    hidden(self.view, eye, sight, range, stand(other), -DOUBT).is_none()
                })
                && looks_for(self.view, self.id, eye.sensor, other.id)
                && visit(other)
        })
    }

    /// Each look that an eye with a `delay` has made in this tick.
    fn delayed_looks(
        &self,
        is_whole: bool,
    ) -> impl Iterator<Item = ((Tick, ActorId, usize), Look)> {
        let (view, made) = (self.view, self.view.tick());
        let eyes = self.eyes().enumerate();
        let late = eyes.filter(|(_, eye)| {
            eye.sensor.delay != Time::ZERO && eye.idle == 0 && !may_be_filling(eye)
        });
        late.filter_map(move |(index, eye)| {
            let (sight, range) =
                (eye.sensor.sense_as()?, eye.sensor.lose_range.or(eye.sensor.range)?);
            let may_find = self
                .others_near(eye.eye, range.max(near_reach(sight)) + 1.0)
                .filter(|other| hidden(view, &eye, sight, range, stand(other), DOUBT).is_none());
            let mut must_find = Vec::new();
            self.in_plain_view(&eye, |other| {
                must_find.extend(is_whole.then_some(other.id));
                false
            });
            let look = Look { made, may_find: may_find.map(|other| other.id).collect(), must_find };
            let due = made.saturating_add(eye.sensor.delay.to_ticks(view.scenario.rate));
            Some(((due, self.id, index), look))
        })
    }

    fn sees_too_much<'l>(&self, arriving: impl Fn(usize) -> Option<&'l Look>) -> Option<Finding> {
        let view = self.view;
        let nth = |index: usize| match self.percepts {
            Some(percepts) => percepts.tracks().get(index).map(|track| track.who()),
            None => view.frame.nth_track(self.id.slot(), index).map(|track| track.who),
        };
        (0..).map_while(nth).find_map(|who| {
            let other = view.body(who.slot()).filter(|_| self.sees_now(who))?;
            let was_handed =
                |effect: &Effect| matches!(*effect, Effect::Stimulus { to, .. } if to == self.id.slot());
            // Neither a game's own sense, nor awareness that fills between looks, follows from geometry.
            let mut causes = self.eyes().enumerate().map(|(index, eye)| {
                if eye.sensor.delay != Time::ZERO {
                    let look = arriving(index)?;
                    return (!look.may_find.contains(&who)).then_some(Hidden::Earlier(look.made));
                }
                let range =
                    eye.sensor.lose_range.or(eye.sensor.range).filter(|_| !may_be_filling(&eye))?;
                hidden(view, &eye, eye.sensor.sense_as()?, range, stand(other), DOUBT)
            });
            let cause = causes
                .try_fold(None, |_, cause| cause.map(Some))?
                .filter(|_| !view.frame.effects().any(was_handed))?;
            Some(self.finding(other, "sees", &cause.words(view)))
        })
    }

    fn sees_too_little(&self, any_rejected: bool) -> Option<Finding> {
        // An agent that had no room may have made some later in the tick, or found it by another sense.
        let slots = self.view.scenario.actors[self.id.slot()].kind.profile.slots;
        if any_rejected && slots < self.whereabouts.len() {
            return None;
        }
        let mut prompt = self.eyes.iter().filter(|eye| eye.sensor.delay == Time::ZERO);
        let is_missed = |other: &ActorBody| !self.was_told_to_forget(other.id);
        let missed = prompt.find_map(|eye| self.in_plain_view(eye, is_missed))?;
        Some(self.finding(missed, "does not see", IN_PLAIN_VIEW))
    }

    /// Whether a delayed look has arrived without someone that it must have found.
    fn lacks(&self, look: &Look) -> Option<Finding> {
        let missed = look.must_find.iter().find(|who| !self.sees_now(**who))?;
        let since = self.view.span(self.view.tick() - look.made);
        let cause = format!("it was in plain view of the look {since} before");
        Some(self.finding(self.view.frame.body(missed.slot())?, "does not see", &cause))
    }

    /// A brain may drop a track in the very tick in which a look found it.
    fn was_told_to_forget(&self, about: ActorId) -> bool {
        use EventKind::Perception;
        use PerceptionEvent::Forgot;
        let mut own = self.view.events.iter().filter(|event| event.actor == self.id);
        own.any(|event| matches!(event.kind, Perception(Forgot { who, .. }) if who == about))
    }

    fn finding(&self, other: &ActorBody, verb: &str, cause: &str) -> Finding {
        finding(self.view, (self.id, self.pose), other, verb, cause)
    }
}

fn finding(
    view: View<'_>,
    (id, pose): (ActorId, Pose),
    other: &ActorBody,
    verb: &str,
    cause: &str,
) -> Finding {
    let (name, whom) = (view.name(id), view.name(other.id));
    let (here, there) = (Point(pose.position()), Point(other.position()));
    Finding::about(id, format!("{name} {verb} {whom}, though {cause}"))
        .noting([format!("{name} is at {here} and {whom} at {there}")])
}

fn looks_for(view: View<'_>, actor: ActorId, sensor: &Sensor, who: ActorId) -> bool {
    let first = &view.scenario.actors[who.slot()].kind.profile.groups[..];
    let groups = view.frame.modelled(who.slot()).map_or(first, |it| it.groups());
    let percepts = view.frame.modelled(actor.slot());
    let attitude = percepts.map_or(Some(Attitude::Hostile), |it| it.attitude(who));
    attitude.is_some_and(|attitude| sensor.attitudes.contains(&attitude))
        && (sensor.groups.is_empty() || sensor.groups.iter().any(|group| groups.contains(group)))
}

fn stand(body: &ActorBody) -> (ActorId, Vec3) {
    (body.id, body.position())
}

/// Whether awareness may fill in this tick for an actor that the eye did not test.
fn may_be_filling(eye: &SensorPose<'_>) -> bool {
    eye.sensor.notice != Time::ZERO && !eye.finished
}

/// Metres from the eye that hold all that it sees all round.
fn near_reach(sight: &Sight) -> f32 {
    match sight.near() {
        Some(Near::Radius(radius)) => *radius,
        Some(Near::Zone(zone)) => {
            zone.outline().iter().map(|corner| corner.length() as f32).fold(0.0, f32::max)
        }
        _ => 0.0,
    }
}

/// What hides the actor from the eye, with every limit eased by `ease` metres.
fn hidden(
    view: View<'_>,
    eye: &SensorPose<'_>,
    sight: &Sight,
    range: f32,
    (other, feet): (ActorId, Vec3),
    ease: f64,
) -> Option<Hidden> {
    let profile = &view.scenario.actors[other.slot()].kind.profile;
    let (own_eye, at_height) =
        (view.eye_height(other), |height: &f32| feet.with_y(feet.y + height));
    let ([ex, ey, ez], [tx, ty, tz]) = (eye.eye.to_f64(), at_height(&own_eye).to_f64());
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
            view.plan
                .find([eye.eye, to], 0.0, |block| {
                    !view.plan.is_open(block.id)
                        && block.stops(Channel::Sight, &eye.sensor.ignore)
                        && blocks(block, eye.eye, to, ease)
                })
                .or_else(|| faces(view, eye, to, ease))
                .or_else(|| body_between(view, eye.eye, (other, to), ease))
        })?
    };
    let mut walls = [&own_eye].into_iter().chain(&profile.seen_at).map(at_height).map(wall_before);
    let first = walls.next()??;
    walls.all(|wall| wall.is_some()).then_some(Hidden::Wall(first))
}

/// A body that hides the other. It only excuses a miss: a game's own bodies may have any shape.
fn body_between(
    view: View<'_>,
    from: Vec3,
    (other, to): (ActorId, Vec3),
    ease: f64,
) -> Option<WallId> {
    let mut ray = Ray::new(from, to, Channel::Sight);
    ray.target = Some(other);
    Some(view.frame.model().filter(|_| ease < 0.0)?.with_bodies(&*NO_WALLS).cast(&ray)?.wall)
}

/// Whether the part of the line that is level with the block touches it.
fn blocks(block: &Block<'_>, from: Vec3, to: Vec3, ease: f64) -> bool {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    let ([base, top], start, end) = (block.heights(), spot(low), spot(high));
    let (base, top, low, high) = (base + ease, top - ease, f64::from(low.y), f64::from(high.y));
    let cut = |y: f64| {
        [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * (y - low) / (high - low))
    };
    low <= top
        && high >= base
        && block.touches(
            if low >= base { start } else { cut(base) },
            if high <= top { end } else { cut(top) },
        )
}

/// The triangles that are in the way. These the level's own rays must find, since they may be millions.
fn faces(view: View<'_>, eye: &SensorPose<'_>, to: Vec3, ease: f64) -> Option<WallId> {
    let walls = Some(view.frame.walls()).filter(|walls| walls.has_faces())?;
    let hits = [0.0, ease as f32, -ease as f32].map(|rise| {
        let [from, to] = [eye.eye, to].map(|end| end.with_y(end.y + rise));
        let wall = walls.first_hit(from, to, Channel::Sight, &eye.sensor.ignore)?.wall;
        walls.list().get(wall.index()?)?.faces.as_ref().map(|_| wall)
    });
    hits.into_iter().flatten().next().filter(|_| ease < 0.0 || hits.iter().all(Option::is_some))
}
