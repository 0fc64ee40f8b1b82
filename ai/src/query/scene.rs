//! What a query reads: the agent's knowledge, captured once, and the ground.

use std::task::Poll;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::Query;
use crate::base::Bounded;
use crate::{ActorId, Error, Meter, Name, Pose, Vec3};

/// A point that a query refers to. Its place is found when the query is asked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Anchor {
    /// Where the agent is: `self` in a file.
    Agent,
    /// Where the agent last knew its target to be.
    Target,
    /// The latest noise that the agent heard.
    Noise,
    /// Where the agent started.
    Home,
    /// A fact, or whatever else the asker has a name for.
    Named(Name),
    /// A fixed point.
    Point(Vec3),
}

impl From<Vec3> for Anchor {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

/// Where an [`Anchor`] was found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Located {
    /// Its place.
    pub point: Vec3,
    /// The actor that it stands for, if any. A ray that ends on that actor's body is clear.
    pub actor: Option<ActorId>,
    /// Which way that actor faced, if that is known.
    pub facing: Option<Vec3>,
}

impl Located {
    /// An actor, at this point. A bare point converts with [`From`].
    pub const fn actor_at(actor: ActorId, point: Vec3) -> Self {
        Self { point, actor: Some(actor), facing: None }
    }
}

impl From<Vec3> for Located {
    fn from(point: Vec3) -> Self {
        Self { point, actor: None, facing: None }
    }
}

/// What an agent knows as it asks. A bare [`Pose`] is an agent that knows nothing else.
pub trait Knowledge {
    /// Where the agent stands and which way it faces.
    fn pose(&self) -> Pose;

    /// Where the anchor is, if the agent knows. It is never asked for the agent or a fixed point.
    fn locate(&self, _anchor: Anchor) -> Option<Located> {
        None
    }

    /// Visits each remembered actor with its last known position, in any order.
    fn known(&self, _visit: &mut dyn FnMut(ActorId, Vec3)) {}
}

impl Knowledge for Pose {
    fn pose(&self) -> Pose {
        *self
    }
}

/// Answers a query's questions about where agents can walk.
pub trait Ground {
    /// Whether a route could end at the point.
    fn is_walkable(&self, point: Vec3) -> bool;

    /// Metres to the nearest closed wall, or infinity if there is none.
    fn clearance(&self, point: Vec3) -> f64;

    /// The cost of the cheapest route, if there is one, worked out at once.
    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64>;

    /// Where a point that was generated round `from` lies, if the ground has slopes or storeys.
    fn settle(&self, _agent: ActorId, point: Vec3, _from: Vec3) -> Vec3 {
        point
    }

    /// Whether a route for this agent's body could end at the point.
    fn is_walkable_for(&self, _agent: ActorId, point: Vec3) -> bool {
        self.is_walkable(point)
    }

    /// The cost of the cheapest route that this agent's body fits.
    fn path_cost_for(&self, _agent: ActorId, from: Vec3, to: Vec3) -> Option<f64> {
        self.path_cost(from, to)
    }

    /// The same cost, worked out under a budget. While it is pending, the agent's next call is
    /// for the same two points, unless [`cancel_cost`](Self::cancel_cost) comes first.
    fn poll_cost(
        &mut self,
        agent: ActorId,
        from: Vec3,
        to: Vec3,
        _meter: &mut Meter,
    ) -> Poll<Option<f64>> {
        Poll::Ready(self.path_cost_for(agent, from, to))
    }

    /// Drops the agent's pending cost, if it has one.
    fn cancel_cost(&mut self, _agent: ActorId) {}
}

/// An agent's knowledge as it stood when it asked.
#[derive(Debug, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Scene {
    pub(super) agent: ActorId,
    pub(super) pose: Pose,
    /// The number of its squad.
    pub(super) squad: Option<u32>,
    /// One for each of the query's anchors.
    located: Bounded<Option<Located>>,
    /// In order of id.
    pub(super) known: Bounded<(ActorId, Vec3)>,
}

impl Scene {
    pub(super) fn new(agent: ActorId, anchors: usize, known: usize) -> Self {
        let (located, known) = (Bounded::new(anchors), Bounded::new(known));
        Self { agent, pose: Pose::default(), squad: None, located, known }
    }

    pub(super) fn room(&self) -> (usize, usize) {
        (self.located.capacity(), self.known.capacity())
    }

    /// A scene of just the size that the query needs.
    pub(super) fn of(agent: ActorId, query: &Query, knowledge: &impl Knowledge) -> Self {
        let mut scene = Self::new(agent, query.anchors().len(), count_known(query, knowledge));
        scene.fill(query, knowledge);
        scene
    }

    pub(super) fn capture(
        &mut self,
        query: &Query,
        knowledge: &impl Knowledge,
    ) -> Result<(), Error> {
        for (what, needed, capacity) in [
            ("anchors in a query", query.anchors().len(), self.located.capacity()),
            ("known actors in a query", count_known(query, knowledge), self.known.capacity()),
        ] {
            if needed > capacity {
                return Err(Error::Full { what, capacity });
            }
        }
        self.fill(query, knowledge);
        Ok(())
    }

    fn fill(&mut self, query: &Query, knowledge: &impl Knowledge) {
        self.pose = knowledge.pose();
        self.located.clear();
        for &anchor in query.anchors() {
            let _ = self.located.push(knowledge.locate(anchor).filter(|at| at.point.is_finite()));
        }
        self.known.clear();
        if query.reads_known() {
            knowledge.known(&mut |actor, point| {
                let _ = self.known.push((actor, point));
            });
            self.known.sort_unstable_by_key(|&(actor, _)| actor);
        }
    }

    pub(super) fn locate(&self, query: &Query, anchor: Anchor) -> Option<Located> {
        match anchor {
            Anchor::Agent => Some(self.own()),
            Anchor::Point(point) => Some(point.into()),
            _ => *self.located.get(query.anchors().iter().position(|&other| other == anchor)?)?,
        }
    }

    /// Where a generator is centred: on the agent, if the anchor is nowhere.
    pub(super) fn centre(&self, query: &Query, anchor: Anchor) -> Located {
        self.locate(query, anchor).unwrap_or(self.own())
    }

    fn own(&self) -> Located {
        Located {
            point: self.pose.position(),
            actor: Some(self.agent),
            facing: Some(self.pose.facing()),
        }
    }

    /// The agent's facing as seen from above.
    pub(super) fn heading(&self) -> Vec3 {
        Vec3::ZERO.heading_to(self.pose.facing()).unwrap_or(Vec3::EAST)
    }
}

fn count_known(query: &Query, knowledge: &impl Knowledge) -> usize {
    let mut count = 0;
    if query.reads_known() {
        knowledge.known(&mut |_, _| count += 1);
    }
    count
}
