//! The tasks that pick their own places: `patrol`, `wander` and `flee`.

use std::f64::consts::TAU;

use super::{Executor, Status, Watch};
use crate::brain::Reason;
use crate::brain::definition::{Around, NodeId};
use crate::navigation::Goal;
use crate::{Pose, Vec3};

/// How many points one step of `wander` may draw, in search of one that is worth a route.
const DRAWS_A_STEP: usize = 8;
/// How many steps in a row `wander` may get nowhere.
const WANDER_TRIES: u64 = 32;
/// After this many such steps it settles for the nearest point to a draw, as in a narrow passage.
const LUCKLESS: u64 = 4;
/// `flee` first tries this many directions, each at these multiples of its distance.
const DIRECTIONS: u64 = 32;
const REACHES: [f64; 3] = [1.0, 1.25, 1.5];
const COARSE: u64 = DIRECTIONS * REACHES.len() as u64;
/// Then it combs the circle at its distance, which any way out must cross: with points this many
/// metres apart, up to so many in all and so many in a step.
const COMB: f64 = 0.08;
const MOST_COMBED: u64 = 16_384;
const COMBED_A_STEP: u64 = 256;
/// Metres past its distance that `flee` aims, so that it is that far once it has arrived.
const MARGIN: f64 = 0.02;

impl Executor<'_> {
    pub(super) fn patrol(&mut self, id: NodeId, fresh: bool) -> Status {
        let (misses, under_way) = (self.nodes[id].at, self.nodes[id].at + 1);
        let posts = self.scope.agent.patrol.len();
        if fresh {
            (self.words[misses], self.words[under_way]) = (0, 0);
        }
        if posts == 0 {
            return Status::Running;
        }
        match self.leg(id, under_way, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return self.fail(Reason::Replaced),
            Leg::None => {}
            ended => {
                self.words[misses] =
                    if ended == Leg::Missed { self.words[misses].saturating_add(1) } else { 0 };
                self.scope.agent.next_post = (self.scope.agent.next_post + 1) % posts;
                if self.words[misses] >= posts as u64 {
                    return Status::Failed;
                }
            }
        }
        let agent = &mut *self.scope.agent;
        let here = agent.pose.position();
        let is_away = |post: &usize| {
            let goal = Goal::new(agent.patrol[*post]);
            here.floor_distance(goal.to) > goal.within.into()
        };
        let Some(post) = (0..posts).map(|ahead| (agent.next_post + ahead) % posts).find(is_away)
        else {
            self.scope.halt();
            self.scope.alarm.watch(Watch::POSE);
            return Status::Running;
        };
        if post != agent.next_post {
            // It stands on a post, so they are not all out of reach.
            (agent.next_post, self.words[misses]) = (post, 0);
        }
        let to = agent.patrol[post];
        self.begin_leg(id, under_way, Goal::new(to))
    }

    pub(super) fn wander(&mut self, id: NodeId, around: &Around, fresh: bool) -> Status {
        let at = self.nodes[id].at;
        let (misses, under_way) = (at + 2, at + 3);
        if fresh && !self.fix_point(at, around) {
            return self.fail(Reason::NoPoint);
        }
        match self.leg(id, under_way, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return self.fail(Reason::Replaced),
            Leg::Arrived => self.words[misses] = 0,
            Leg::None | Leg::Missed => {}
        }
        if self.words[misses] >= WANDER_TRIES {
            return self.fail(self.why_nowhere());
        }
        self.words[misses] += 1;
        let (centre, radius) = (self.fixed_point(at), f64::from(around.metres));
        for _ in 0..DRAWS_A_STEP {
            let to = self.draw(centre, radius);
            if self.may_reach(to) {
                return self.begin_leg(id, under_way, Goal::new(to));
            }
        }
        if self.words[misses] > LUCKLESS && self.may_reach(centre) {
            // If the centre can be reached, the nearest point is no farther from the draw than
            // that is, and so in the circle. Where the navigator can't tell, a route must.
            let goal = match self.surely_reaches(centre) {
                true => Goal::new(self.draw(centre, radius / 2.0)).with_nearest(true),
                false => Goal::new(centre),
            };
            return self.begin_leg(id, under_way, goal);
        }
        self.scope.alarm.stay_awake();
        Status::Running
    }

    /// A random point of a disc.
    fn draw(&mut self, centre: Vec3, radius: f64) -> Vec3 {
        let random = &mut self.scope.agent.random;
        let (degrees, area) = (random.fraction() * 360.0, random.fraction());
        offset(centre, Vec3::EAST.turned(degrees), radius * area.sqrt())
    }

    pub(super) fn flee(&mut self, id: NodeId, around: &Around, fresh: bool) -> Status {
        let at = self.nodes[id].at;
        let (next, under_way) = (at + 2, at + 3);
        if fresh && !self.fix_point(at, around) {
            return self.fail(Reason::NoPoint);
        }
        let (threat, pose) = (self.fixed_point(at), self.scope.agent.pose);
        let distance = f64::from(around.metres);
        if fresh {
            if threat.floor_distance(pose.position()) >= distance {
                return Status::Done;
            }
            // The search may take many ticks, and must not skip an arc if the body turns meanwhile.
            self.words[at + 1] = packed(away_from(threat, pose));
        }
        match self.leg(id, under_way, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return self.fail(Reason::Replaced),
            Leg::Arrived => return Status::Done,
            Leg::None | Leg::Missed => {}
        }
        let away = unpacked(self.words[at + 1]);
        // Straight away first, and then ever wider to the right and the left.
        let refuge = |direction: u64, directions: u64, reach: f64| {
            let side = if direction % 2 == 1 { 1.0 } else { -1.0 };
            let degrees = side * direction.div_ceil(2) as f64 * 360.0 / directions as f64;
            offset(threat, away.turned(degrees), distance * reach + MARGIN)
        };
        while self.words[next] < COARSE {
            let tried = self.words[next];
            self.words[next] += 1;
            let to = refuge(tried / 3, DIRECTIONS, REACHES[tried as usize % 3]);
            if self.may_reach(to) {
                return self.begin_leg(id, under_way, Goal::new(to));
            }
        }
        if self.why_nowhere() == Reason::NoNavigator {
            return self.fail(Reason::NoNavigator);
        }
        let points = ((TAU * distance / COMB) as u64).min(MOST_COMBED);
        for _ in 0..COMBED_A_STEP {
            let tried = self.words[next] - COARSE;
            if tried >= points {
                return self.fail(Reason::NoRoute);
            }
            self.words[next] += 1;
            // A walkable stretch of the circle is worth one route, to the point where it begins.
            let [to, before] = [tried, tried.saturating_sub(2)].map(|at| refuge(at, points, 1.0));
            if self.may_reach(to) && !self.may_reach(before) {
                return self.begin_leg(id, under_way, Goal::new(to));
            }
        }
        self.scope.alarm.stay_awake();
        Status::Running
    }

    /// How the last leg stands. A task that has just started takes the body, and has no leg.
    fn leg(&mut self, id: NodeId, under_way: usize, fresh: bool) -> Leg {
        if fresh {
            self.scope.take_body(id);
            self.scope.halt();
        }
        self.scope.alarm.watch(Watch::ROUTE);
        if !self.scope.has_body(id) {
            return Leg::Replaced;
        }
        if self.words[under_way] == 0 {
            return Leg::None;
        }
        let leg = match self.progress(id) {
            Status::Running => return Leg::UnderWay,
            Status::Done => Leg::Arrived,
            Status::Failed => Leg::Missed,
        };
        self.words[under_way] = 0;
        leg
    }

    /// A leg that ends at once is dealt with in the next tick, so a step begins at most one.
    fn begin_leg(&mut self, id: NodeId, under_way: usize, goal: Goal) -> Status {
        self.words[under_way] = 1;
        if self.set_off(id, goal) != Status::Running {
            self.scope.alarm.stay_awake();
        }
        Status::Running
    }

    /// Reads the task's point into its first word, and clears the other three.
    fn fix_point(&mut self, at: usize, around: &Around) -> bool {
        let Some(point) = around.point.root().point(&self.scope.knowledge()) else { return false };
        self.words[at..at + 4].copy_from_slice(&[packed(point), 0, 0, 0]);
        true
    }

    fn fixed_point(&self, at: usize) -> Vec3 {
        unpacked(self.words[at]).with_y(self.scope.agent.pose.position().y)
    }

    fn why_nowhere(&self) -> Reason {
        self.scope.services.navigation.navigator().map_or(Reason::NoNavigator, |_| Reason::NoRoute)
    }

    /// Whether nothing that is known without a search rules the point out.
    fn may_reach(&self, point: Vec3) -> bool {
        let here = self.scope.agent.pose.position();
        point.is_finite()
            && self.scope.services.navigation.navigator().is_some_and(|navigator| {
                navigator.is_walkable(point) && navigator.connects(here, point) != Some(false)
            })
    }

    /// Whether the point is known without a search to be within reach.
    fn surely_reaches(&self, point: Vec3) -> bool {
        let here = self.scope.agent.pose.position();
        self.scope.services.navigation.navigator().is_some_and(|navigator| {
            navigator.connects(here, point).unwrap_or_else(|| navigator.is_clear(here, point))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Leg {
    None,
    UnderWay,
    Arrived,
    Missed,
    Replaced,
}

/// The way in which a flight is first tried.
pub(super) fn away_from(threat: Vec3, pose: Pose) -> Vec3 {
    let ahead = || Vec3::ZERO.heading_to(pose.facing());
    threat.heading_to(pose.position()).or_else(ahead).unwrap_or(Vec3::EAST)
}

/// A point or a direction on the floor, as one word.
pub(super) fn packed(point: Vec3) -> u64 {
    u64::from(point.x.to_bits()) << 32 | u64::from(point.z.to_bits())
}

pub(super) fn unpacked(word: u64) -> Vec3 {
    Vec3::xz(f32::from_bits((word >> 32) as u32), f32::from_bits(word as u32))
}

fn offset(from: Vec3, direction: Vec3, metres: f64) -> Vec3 {
    let (from, direction) = (from.to_f64(), direction.to_f64());
    Vec3::from_f64([0, 1, 2].map(|axis| from[axis] + direction[axis] * metres))
}
