//! The tasks that pick their own places: `patrol`, `wander` and `flee`.

use super::{Executor, Status, Watch};
use crate::brain::Reason;
use crate::brain::definition::{Around, NodeId};
use crate::navigation::{self, Failure, Goal, Navigator};
use crate::{Error, Pose, Vec3};

/// How many points one step of `wander` may draw, in search of one that is worth a route.
const DRAWS_A_STEP: usize = 8;
/// How many steps in a row `wander` may get nowhere.
const WANDER_TRIES: u64 = 32;
/// After this many such steps it settles for the nearest point to a draw, as in a narrow passage.
const LUCKLESS: u64 = 4;
/// The steps that a stall counts for, as it takes seconds.
const STALL: u64 = 10;
/// How far outside its circle a route of `wander` may go: this part of the radius, or these metres.
const LEEWAY: (f64, f64) = (0.25, 1.0);
/// Degrees from straight away that `flee` starts from: at first, and after each stall.
const SWERVES: [f64; 3] = [0.0, 90.0, -90.0];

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
                self.scope.agent.next_post = (self.scope.agent.next_post + 1) % posts;
                if ended == Leg::Arrived {
                    self.words[misses] = 0;
                } else if self.has_missed_all(misses) {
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
        let navigation = &mut self.scope.services.navigation;
        if self.words[misses] as u32 == 0 {
            self.words[misses] = u64::from(navigation.openings(self.scope.id)) << 32;
        }
        let given = navigation.go(self.scope.id, Goal::new(to));
        self.begin_leg(id, under_way, given)
    }

    /// Counts a post that was missed, and says whether none can be reached. The low half of the
    /// word is the misses in a row, and the high half the openings when they began.
    fn has_missed_all(&mut self, word: usize) -> bool {
        let (misses, then) = ((self.words[word] as u32).saturating_add(1), self.words[word] >> 32);
        self.words[word] = then << 32 | u64::from(misses);
        let (posts, here) = (&self.scope.agent.patrol, self.scope.agent.pose.position());
        if (misses as usize) < posts.len() {
            return false;
        }
        let may_connect = |&post: &Vec3| {
            self.navigator().is_some_and(|level| level.connects(here, post) != Some(false))
        };
        let has_changed = u64::from(self.scope.services.navigation.openings(self.scope.id)) != then;
        let has_hope = has_changed && posts.iter().any(may_connect);
        if has_hope {
            self.words[word] = 0;
        }
        !has_hope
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
            Leg::Stalled => {
                self.words[misses] = self.words[misses].saturating_add(STALL);
                if self.words[misses] >= WANDER_TRIES {
                    return self.fail(Reason::Stalled);
                }
            }
            Leg::None | Leg::Missed => {}
        }
        if self.words[misses] >= WANDER_TRIES {
            return self.fail(self.why_nowhere());
        }
        self.words[misses] += 1;
        let (centre, radius) = (self.fixed_point(at), f64::from(around.metres));
        let Some((goal, metres)) = self.stroll(centre, radius, self.words[misses]) else {
            self.scope.alarm.stay_awake();
            return Status::Running;
        };
        let given = self.scope.services.navigation.go_near(self.scope.id, goal, centre, metres);
        self.begin_leg(id, under_way, given)
    }

    /// Where `wander` goes on this try, and the metres from the centre that the route may reach.
    fn stroll(&mut self, centre: Vec3, radius: f64, tries: u64) -> Option<(Goal, f64)> {
        let here = self.scope.agent.pose.position();
        let away = here.floor_distance(centre);
        let is_outside = away > radius + 2.0 * f64::from(Goal::new(here).within);
        let mut metres = range(radius, away);
        if is_outside && tries > LUCKLESS {
            // It must get to its area, by whatever way there is.
            metres = f64::MAX;
            let last = self.scope.services.navigation.status(self.scope.id);
            if last == navigation::Status::Failed(Failure::TooFar) && self.may_reach(centre) {
                return Some((Goal::new(centre), metres));
            }
        }
        // Most of the circle may be past a fence, so in the end it looks ever closer by.
        let is_hemmed_in = !is_outside && tries > WANDER_TRIES / 2;
        for draw in 0..DRAWS_A_STEP {
            let mut to = self.draw(centre, radius);
            if is_hemmed_in {
                to = here + (to - here) * (1.0 / (draw + 1) as f32);
            }
            let is_clear = || self.navigator().is_some_and(|level| level.is_clear(here, to));
            if self.may_reach(to) && (!is_hemmed_in || is_clear()) {
                return Some((Goal::new(to), metres));
            }
        }
        // If the centre can be reached, the nearest point is no farther from the draw than that
        // is, and so in the circle. Where the navigator can't tell, a route must.
        (tries > LUCKLESS && self.may_reach(centre)).then(|| match self.surely_reaches(centre) {
            true => (Goal::new(self.draw(centre, radius / 2.0)).with_nearest(true), metres),
            false => (Goal::new(centre), metres),
        })
    }

    /// A random point of a disc.
    fn draw(&mut self, centre: Vec3, radius: f64) -> Vec3 {
        let random = &mut self.scope.agent.random;
        let (degrees, area) = (random.fraction() * 360.0, random.fraction());
        offset(centre, Vec3::EAST.turned(degrees), radius * area.sqrt())
    }

    pub(super) fn flee(&mut self, id: NodeId, around: &Around, fresh: bool) -> Status {
        let at = self.nodes[id].at;
        let (stalls, under_way) = (at + 2, at + 3);
        if fresh && !self.fix_point(at, around) {
            return self.fail(Reason::NoPoint);
        }
        let (threat, pose) = (self.fixed_point(at), self.scope.agent.pose);
        if fresh {
            if threat.floor_distance(pose.position()) >= around.metres.into() {
                return Status::Done;
            }
            self.words[at + 1] = packed(away_from(threat, pose));
        }
        match self.leg(id, under_way, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return self.fail(Reason::Replaced),
            Leg::Arrived => return Status::Done,
            Leg::Missed => return Status::Failed,
            Leg::Stalled => self.words[stalls] = self.words[stalls].saturating_add(1),
            Leg::None => {}
        }
        // A body that something unseen holds up may get by to one side. One with no speed won't.
        let navigation = &mut self.scope.services.navigation;
        let can_try = self.words[stalls] == 0 || navigation.speed(self.scope.id) > 0.0;
        let Some(&degrees) = SWERVES.get(self.words[stalls] as usize).filter(|_| can_try) else {
            return self.fail(Reason::Stalled);
        };
        let away = unpacked(self.words[at + 1]);
        let away = if degrees == 0.0 { away } else { away.turned(degrees) };
        let given = navigation.flee(self.scope.id, threat, away, around.metres);
        self.begin_leg(id, under_way, given)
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
            Status::Failed => match self.scope.services.navigation.status(self.scope.id) {
                navigation::Status::Failed(Failure::Stalled) => Leg::Stalled,
                _ => Leg::Missed,
            },
        };
        self.words[under_way] = 0;
        leg
    }

    /// A leg that ends at once is dealt with in the next tick, so a step begins at most one.
    fn begin_leg(
        &mut self,
        id: NodeId,
        under_way: usize,
        given: Result<navigation::Status, Error>,
    ) -> Status {
        self.words[under_way] = 1;
        if self.after_order(id, given) != Status::Running {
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

    fn navigator(&self) -> Option<&dyn Navigator> {
        self.scope.services.navigation.navigator_for(self.scope.id)
    }

    fn why_nowhere(&self) -> Reason {
        self.navigator().map_or(Reason::NoNavigator, |_| Reason::NoRoute)
    }

    /// Whether nothing that is known without a search rules the point out.
    fn may_reach(&self, point: Vec3) -> bool {
        let here = self.scope.agent.pose.position();
        point.is_finite()
            && self.navigator().is_some_and(|navigator| {
                navigator.is_walkable(point) && navigator.connects(here, point) != Some(false)
            })
    }

    /// Whether the point is known without a search to be within reach.
    fn surely_reaches(&self, point: Vec3) -> bool {
        let here = self.scope.agent.pose.position();
        self.navigator().is_some_and(|navigator| {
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
    Stalled,
    Replaced,
}

/// Metres from its centre that a route of `wander` may reach, if it starts `away` from there.
pub(super) fn range(radius: f64, away: f64) -> f64 {
    radius.max(away) + (radius * LEEWAY.0).max(LEEWAY.1)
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
