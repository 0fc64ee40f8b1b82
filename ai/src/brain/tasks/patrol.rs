use super::legs::{Leg, Legs};
use super::*;
use crate::navigation::{Goal, apart};
use crate::saved::Journey;

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    Word::bare(key!(patrol = ANY, "Visits the agent's patrol points in a loop."), Task::patrol);

impl Task {
    /// Visits the agent's patrol points in a loop.
    pub fn patrol() -> Self {
        leaf("patrol", |_, _| Some(Patrol))
    }
}

#[derive(Debug)]
struct Patrol;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Round {
    /// How many posts in a row could not be reached.
    misses: u64,
    /// The navigator's count of openings when those misses began.
    openings: u32,
    legs: Legs,
}

impl Leaf for Patrol {
    type State = Round;
    const NEEDS_ROUTES: bool = true;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, round: &mut Round, fresh: bool) -> Status {
        let posts = it.scope.agent.patrol.len();
        if posts == 0 {
            return Status::Running;
        }
        match round.legs.last(it, id, fresh) {
            Leg::UnderWay => return Status::Running,
            Leg::Replaced => return it.fail(Reason::Replaced),
            Leg::None => {}
            ended => {
                it.scope.agent.next_post = (it.scope.agent.next_post + 1) % posts;
                if ended == Leg::Arrived {
                    round.misses = 0;
                } else if round.has_missed_all(it) {
                    return Status::Failed;
                }
            }
        }
        let (agent, storeys) = (&mut *it.scope.agent, it.scope.services.navigation.has_storeys());
        let here = agent.pose.position();
        let is_away = |post: &usize| {
            let goal = Goal::new(agent.patrol[*post]);
            apart(here, goal.to, storeys && goal.to.has_height()) > goal.within.into()
        };
        let Some(post) = (0..posts).map(|ahead| (agent.next_post + ahead) % posts).find(is_away)
        else {
            it.scope.halt();
            it.scope.alarm.watch(WakeOn::POSE);
            return Status::Running;
        };
        if post != agent.next_post {
            // It stands on a post, so they are not all out of reach.
            (agent.next_post, round.misses) = (post, 0);
        }
        let navigation = &mut it.scope.services.navigation;
        if round.misses == 0 {
            round.openings = navigation.openings(it.scope.id);
        }
        let given = navigation.go(it.scope.id, Goal::new(agent.patrol[post]));
        round.legs.begin(it, id, given)
    }

    /// It goes by its list, in which a patch may have moved the point.
    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<Round>, Error> {
        let post = it.revival.agent.patrol.get(it.revival.agent.next_post);
        let goes_there = |it: &_| matches!(it, Journey::Going { goal, .. } if post.is_some_and(|&it| apart(it, goal.to, it.has_height()) == 0.0));
        it.journey = it.journey.map(|it| if goes_there(&it) { it } else { Journey::Idle });
        Ok(Some(Round { misses: 0, openings: 0, legs: Legs::of(it.journey) }))
    }
}

impl Round {
    /// Counts a post that was missed, and says whether none can be reached.
    fn has_missed_all(&mut self, it: &Executor<'_>) -> bool {
        self.misses = self.misses.saturating_add(1);
        let (posts, here) = (&it.scope.agent.patrol, it.scope.agent.pose.position());
        if self.misses < posts.len() as u64 {
            return false;
        }
        let may_connect = |&post: &Vec3| {
            it.navigator().is_some_and(|level| level.connects(here, post) != Some(false))
        };
        let has_changed = it.scope.services.navigation.openings(it.scope.id) != self.openings;
        let has_hope = has_changed && posts.iter().any(may_connect);
        if has_hope {
            self.misses = 0;
        }
        !has_hope
    }
}
