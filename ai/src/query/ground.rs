//! The navigation service as a query's ground.

use std::task::Poll;

use super::Ground;
use crate::navigation::{Navigation, Request, abreast};
use crate::{ActorId, Meter, Vec3};

/// With no navigator, every point is walkable and far from walls, and none has a route.
impl Ground for Navigation {
    fn is_walkable(&self, point: Vec3) -> bool {
        self.navigator().is_none_or(|navigator| navigator.is_walkable(point))
    }

    fn clearance(&self, point: Vec3) -> f64 {
        self.navigator().and_then(|navigator| navigator.clearance(point)).unwrap_or(f64::INFINITY)
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.navigator()?.path_cost(from, to)
    }

    fn settle(&self, agent: ActorId, point: Vec3, from: Vec3) -> Vec3 {
        abreast(point, from, self.navigator_for(agent))
    }

    fn is_walkable_for(&self, agent: ActorId, point: Vec3) -> bool {
        self.navigator_for(agent).is_none_or(|navigator| navigator.is_walkable(point))
    }

    fn path_cost_for(&self, agent: ActorId, from: Vec3, to: Vec3) -> Option<f64> {
        let request = self.request(agent, from, to).unwrap_or(Request::new(from, to));
        self.navigator_for(agent)?.cost_of(&request)
    }

    fn poll_cost(
        &mut self,
        agent: ActorId,
        from: Vec3,
        to: Vec3,
        meter: &mut Meter,
    ) -> Poll<Option<f64>> {
        Self::poll_cost(self, agent, from, to, meter)
    }

    fn cancel_cost(&mut self, agent: ActorId) {
        Self::cancel_cost(self, agent);
    }
}
