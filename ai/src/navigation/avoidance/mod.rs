//! Solid bodies among each other. It shapes the velocity that a mover wants, in three layers.
//!
//! 1. [`precedence`]: one that is held up presses on, and those of a lower rank get out of its way.
//!    They press on with its rank in turn, so a whole file backs out of a passage.
//! 2. [`course`]: it takes the heading that gets it farthest before it would meet somebody.
//! 3. [`contact`]: no step closes more than half of the gap to anybody, so two never overlap.
//!
//! Each body reads the others as they were when the tick began, so the order of slots is no matter.

mod contact;
mod course;
mod flat;
mod landing;
mod precedence;

use serde::{Deserialize, Serialize};

use self::course::Swerve;
pub(super) use self::flat::Flat;
use self::landing::Wait;
use self::precedence::{Claim, Outcome, Progress, Rank};
use super::mover::{Mover, Pace, Stride};
use super::{Avoid, Navigator};
use crate::geometry::discs::Discs;
use crate::geometry::nearby::make_room;
use crate::{ActorId, Meter, Tick, Vec3, Work};

/// Metres that a body tries to keep from another.
const COMFORT: f32 = 0.08;
/// Seconds over which a body's velocity is averaged, for others to go by.
const SMOOTHING: f32 = 0.15;

/// What a solid body keeps from tick to tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Walker {
    /// Where it was, and how it has truly been moving.
    was: Option<Vec3>,
    velocity: Flat,
    /// The way that its order took it, or zero.
    way: Flat,
    swerve: Swerve,
    /// By how much its velocity differs from the one that its order wants.
    veer: Flat,
    /// Whether it has left its route, so that the straight way may lead into a wall.
    is_astray: bool,
    claim: Option<Claim>,
    progress: Progress,
    /// The body that holds it up, or that it makes way for.
    pub(super) blocker: Option<ActorId>,
    pub(super) wait: Option<Wait>,
}

impl Walker {
    /// Begins a new order.
    pub(super) fn set_off(&mut self) {
        (self.way, self.progress, self.claim) = (Flat::ZERO, Progress::default(), None);
        (self.veer, self.wait) = (Flat::ZERO, None);
    }

    /// Moves its veer a little toward this one, so that it does not twitch as its choices change.
    fn veer(&mut self, toward: Flat, seconds: f32) -> Flat {
        /// Seconds in which it makes most of a change.
        const LAG: f32 = 0.1;
        let next = self.veer + (toward - self.veer) * (seconds / LAG).min(1.0);
        self.veer = if (toward - next).length() < 0.01 { toward } else { next };
        self.veer
    }

    /// The ticks for which it has come no nearer to its goal.
    pub(super) fn waited(&self, now: Tick) -> Tick {
        self.progress.waited(now)
    }
}

/// A solid body, as others see it.
#[derive(Clone, Copy, Debug)]
struct Member {
    id: ActorId,
    position: Vec3,
    radius: f32,
    velocity: Flat,
    way: Flat,
    /// There is none for one that never gets out of the way.
    rank: Option<Rank>,
    claim: Option<Claim>,
    /// The last tick in which it, or one that it waits among, made headway.
    flow: Tick,
    /// The point that it chases.
    quarry: Option<Vec3>,
    /// Whether it stands at the near end of a link, until the far end is clear.
    is_waiting: bool,
}

impl Member {
    fn is_at(&self, quarry: Option<Vec3>) -> bool {
        quarry.is_some_and(|it| it.distance(self.position) <= f64::from(self.radius) + 0.2)
    }

    fn chases(&self, quarry: Option<Vec3>) -> bool {
        quarry.zip(self.quarry).is_some_and(|(a, b)| a.distance(b) < 1.0)
    }
}

/// Another body, from where this one stands.
#[derive(Clone, Copy, Debug, Default)]
struct Near {
    place: u32,
    to: Flat,
    /// Metres between their centres when they touch, and between their edges now.
    reach: f32,
    gap: f32,
}

/// Every solid body. It is rebuilt in each tick.
#[derive(Debug, Default)]
pub(super) struct Throng {
    members: Vec<Member>,
    discs: Discs,
    /// The landings of those who have set off on links in this tick, with their radii.
    booked: Vec<(ActorId, Vec3, f32)>,
    /// The slots that the budget lets choose a course: those from the first up to the second, round
    /// by the last slot if need be. It is all of them where there is none.
    turns: Option<[usize; 2]>,
}

/// One body in one tick.
struct Situation<'a> {
    members: &'a [Member],
    /// Nearest first.
    near: &'a [Near],
    id: ActorId,
    position: Vec3,
    radius: f32,
    navigator: Option<&'a dyn Navigator>,
    pace: &'a Pace,
}

impl Situation<'_> {
    fn others(&self) -> impl Iterator<Item = (&Near, &Member)> {
        self.near.iter().map(|near| (near, &self.members[near.place as usize]))
    }

    fn has_room(&self, step: Flat) -> bool {
        let to = step.beyond(self.position);
        self.navigator.is_none_or(|level| level.has_room(self.position, to, self.radius))
    }
}

impl Throng {
    /// Makes room for this many solid bodies, and for their landings. It may allocate.
    pub(super) fn grow_to(&mut self, bodies: usize) {
        make_room(&mut self.members, 2 * bodies);
        make_room(&mut self.booked, bodies);
        self.discs.reserve(2 * bodies);
    }

    /// Takes in where each solid body has got to.
    pub(super) fn file(&mut self, movers: &mut [Option<Mover>], pace: &Pace, meter: &mut Meter) {
        let seconds = pace.rate.seconds(pace.elapsed.max(1)) as f32;
        self.members.clear();
        self.booked.clear();
        for mover in movers.iter_mut().flatten().filter(|mover| mover.body.solid) {
            let (&Mover { id, position, body, .. }, quarry) = (&*mover, mover.quarry());
            let is_free = mover.enabled && mover.crossing.is_none() && mover.top_speed() > 0.0;
            let walker = &mut mover.walker;
            let moved = Flat::of(position - walker.was.replace(position).unwrap_or(position));
            let change =
                (moved * (1.0 / seconds) - walker.velocity) * (seconds / SMOOTHING).min(1.0);
            walker.velocity =
                Some(walker.velocity + change).filter(|it| it.length() > 1e-3).unwrap_or_default();
            walker.progress.note(moved.dot(walker.way), pace.now);
            let Walker { velocity, way, claim, progress, .. } = *walker;
            let rank = body
                .avoids()
                .filter(|_| is_free)
                .map(|avoid| progress.rank(avoid, way != Flat::ZERO, id));
            let (radius, flow, claim) = (body.radius, progress.flow, claim.filter(|_| is_free));
            self.members.push(Member {
                id,
                position,
                radius,
                velocity,
                way,
                rank,
                claim,
                flow,
                quarry,
                is_waiting: false,
            });
        }
        self.share_out(pace.now, meter);
        for place in 0..self.members.len() {
            let member = self.members[place];
            let Some(mover) = &movers[member.id.slot()] else { continue };
            if mover.walker.wait.is_some() {
                self.members[place] =
                    Member { is_waiting: true, ..member.keeping(member.position, pace.now) };
            }
            self.members.extend(landing::booked(mover).map(|at| member.keeping(at, pace.now)));
        }
        self.discs.rebuild(
            1.4,
            (0..).zip(&self.members).map(|(place, it)| (place, it.position, it.radius)),
        );
    }

    /// Gives the budget's turns to a run of the bodies under way, and to the next run in the next tick.
    fn share_out(&mut self, now: Tick, meter: &mut Meter) {
        let walking =
            || self.members.iter().filter(|it| it.way != Flat::ZERO).map(|it| it.id.slot());
        let count = walking().count() as u64;
        let allowed = meter.left(Work::Steering).min(count);
        meter.charge(Work::Steering, allowed);
        meter.defer(Work::Steering, count - allowed);
        let slot =
            |turn: u64| walking().nth((turn % count * allowed % count) as usize).unwrap_or(0);
        self.turns = (allowed < count).then(|| [slot(now), slot(now % count + 1)]);
    }

    fn has_turn(&self, slot: usize) -> bool {
        self.turns.is_none_or(|[first, end]| match first <= end {
            true => (first..end).contains(&slot),
            false => !(end..first).contains(&slot),
        })
    }

    /// Lists the nearest few bodies on its storey whose edges are within `range` metres of its own.
    fn nearest(&self, mover: &Mover, range: f32, found: &mut [Near]) -> usize {
        let (&Mover { id, position, body, .. }, mut count) = (mover, 0);
        self.discs.near(position, (body.radius + range).into(), |place| {
            let other = &self.members[place as usize];
            let (to, reach) = (Flat::of(other.position - position), body.radius + other.radius);
            let gap = to.length() - reach;
            let is_nearer = |near: &Near| (gap, place) < (near.gap, near.place);
            if (count < found.len() || is_nearer(&found[count - 1]))
                && gap <= range
                && other.id != id
                && other.position.is_level_with(position)
            {
                let mut at = count.min(found.len() - 1);
                count = at + 1;
                while at > 0 && is_nearer(&found[at - 1]) {
                    found[at] = found[at - 1];
                    at -= 1;
                }
                found[at] = Near { place, to, reach, gap };
            }
        });
        count
    }

    /// Lists the bodies that a mover must heed, and says how many they are. Only one that is to choose
    /// a course looks `far`.
    fn neighbours(
        &self,
        mover: &Mover,
        [step, far]: [f32; 2],
        most: usize,
        found: &mut [Near],
    ) -> usize {
        /// Metres within which a crowd has all the neighbours that count.
        const CLOSE: f32 = 1.4;
        /// So many can touch a body at once, however few it looks out for.
        const TOUCHING: usize = 6;
        let (found, close) = (&mut found[..most.max(TOUCHING)], CLOSE.max(2.0 * step));
        let count = self.nearest(mover, close, found);
        if count < most && far > close { self.nearest(mover, far, found) } else { count }
    }

    /// The velocity to have among the others, for one that wants this one. `ease` says what its
    /// momentum makes of a velocity.
    pub(super) fn steer(
        &self,
        mover: &mut Mover,
        (avoid, stride, wanted): (Avoid, Option<&Stride>, Flat),
        ease: impl Fn(Flat) -> Flat,
        navigator: Option<&dyn Navigator>,
        pace: &Pace,
    ) -> Flat {
        let Mover { id, position, body, .. } = *mover;
        let (seconds, speed) = (pace.seconds() as f32, mover.top_speed());
        let horizon = pace.rate.seconds(avoid.horizon.to_ticks(pace.rate)) as f32;
        let way = stride.and_then(|it| Flat::of(Vec3::from_f64(it.offset)).unit());
        let chooses = way.is_some() && self.has_turn(id.slot());
        let mut near = [Near::default(); Avoid::MAX_NEIGHBOURS];
        let ranges = [speed * seconds, if chooses { speed * horizon } else { 0.0 }];
        let count = self.neighbours(mover, ranges, avoid.neighbours, &mut near);
        let (members, radius) = (&self.members[..], body.radius);
        let all =
            Situation { members, near: &near[..count], id, position, radius, navigator, pace };
        let heeded = Situation { near: &near[..count.min(avoid.neighbours)], ..all };
        let (aim, quarry) = (mover.aim(), mover.quarry());
        // A chase ends where it touches its quarry, which it neither goes round nor drives off.
        let prey = all.others().find(|(_, it)| it.is_at(quarry));
        let short = prey.map_or(f32::MAX, |(near, _)| (near.gap - 2.0 * COMFORT).max(0.01));
        let left = mover.metres_to_aim().min(short);

        let walker = &mut mover.walker;
        walker.way = way.unwrap_or_default();
        let rank = walker.progress.rank(avoid, way.is_some(), id);
        let deference =
            all.deference(rank, walker.way, walker.claim.is_some_and(Claim::is_borrowed));
        let aside = deference.and_then(|it| it.aside).filter(|_| speed > 0.0);
        // What lies beyond its goal is no matter, and what lies beyond a corner little.
        let beyond =
            if stride.is_some_and(|it| it.left.is_none()) && prey.is_none() { 1.0 } else { 0.0 };
        let (wish, sight) = aside.map_or((wanted, (left + beyond) / speed), |it| (it * speed, 0.4));
        // One that finds no gap in the pack round its quarry stands behind it.
        let is_ahead = |near: &Near| near.gap < 0.4 && near.to.dot(walker.way) > 0.5 * near.reach;
        let mut obstacle = all
            .others()
            .filter(|_| quarry.is_some() && aside.is_none() && walker.progress.is_weary(pace))
            .find(|(near, it)| is_ahead(near) && it.chases(quarry) && it.velocity.length() < 0.2)
            .or(prey.filter(|(near, _)| near.gap < COMFORT && aside.is_none()))
            .map(|(_, it)| it);
        let wish = if obstacle.is_some() { Flat::ZERO } else { wish };
        if wish != Flat::ZERO && (chooses || aside.is_some()) {
            let step = if walker.is_astray { wish * seconds } else { Flat::ZERO };
            (walker.swerve, obstacle) =
                heeded.course(wish, horizon.min(sight), walker.swerve, step, body.acceleration);
        } else if way.is_none() {
            walker.swerve = Swerve::default();
        }
        let meant = ease(wanted + walker.veer(walker.swerve.applied_to(wish) - wanted, seconds));
        let is_lost =
            || aim.zip(navigator).is_some_and(|(aim, level)| !level.is_clear(position, aim));
        walker.is_astray = meant != wanted || walker.is_astray && is_lost();
        let velocity = all.keep_off(meant, !walker.is_astray, speed, seconds);
        walker.is_astray |= velocity != wanted;

        let obstacle =
            obstacle.or(all.in_the_way(walker.way).filter(|_| velocity != meant || !chooses));
        let outcome = Outcome { rank, deference, obstacle, wanted, velocity, left, quarry };
        match walker.conclude(&all, outcome) {
            Some(true) => mover.excuse(pace),
            Some(false) => mover.give_up(pace),
            None => {}
        }
        velocity
    }
}
