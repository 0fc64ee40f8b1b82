//! What `reachable` reads. Where a navigator can't tell with no search, one is made before the
//! brain decides, on the budget, and its answer is kept for a while.

use std::task::Poll;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::knowledge::Knowledge;
use super::{Scope, Services};
use crate::base::Bounded;
use crate::brain::Term;
use crate::navigation::abreast;
use crate::{Tick, Time, Vec3};

/// How long an answer stands, and for points how many metres from the one that was asked about.
const FRESH: Time = Time::millis(500);
const NEAR: f64 = 0.25;

#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(in crate::brain) struct Reaches {
    /// Oldest first.
    answers: Bounded<(Vec3, bool, Tick)>,
    /// The ends of the search that is under way.
    pub(in crate::brain) pending: Option<[Vec3; 2]>,
}

impl Reaches {
    pub(super) fn new(points: usize) -> Self {
        Self { answers: Bounded::new(2 * points), pending: None }
    }
}

impl Knowledge<'_> {
    /// Whether a route leads to the point, and the tick as of which that is so.
    fn known_reach(&self, to: Vec3) -> Option<(bool, Tick)> {
        let request = self.navigation.request(self.id, self.agent.pose.position(), to)?;
        let Some(navigator) = self.navigation.navigator_for(self.id) else {
            return Some((false, self.now));
        };
        let is_alike = |asked: Vec3| asked.distance(to) <= NEAR && !navigator.separates(asked, to);
        let kept = || self.agent.reaches.answers.iter().rfind(|it| is_alike(it.0));
        navigator
            .reaches(&request)
            .map(|it| (it, self.now))
            .or_else(|| kept().map(|it| (it.1, it.2)))
    }

    fn grounded_for_route(&self, to: Vec3) -> Vec3 {
        let navigator = self.navigation.navigator_for(self.id).filter(|_| !to.has_height());
        abreast(to, self.agent.pose.position(), navigator)
    }

    /// Until a search has ended, its point counts as reachable.
    pub(super) fn is_reachable(&self, to: Vec3) -> bool {
        self.known_reach(self.grounded_for_route(to)).is_none_or(|(is_reachable, _)| is_reachable)
    }

    /// A point that the brain may ask about, and has no fresh answer for.
    fn unknown_reach(&self) -> Option<Vec3> {
        let definition = self.program.definition();
        let tracks = self.perception.of(self.id).filter(|_| definition.targeting.is_some());
        let hostiles = tracks.map_or(&[][..], |it| it.tracks()).iter().filter(|it| it.is_hostile());
        let points = definition.reaches.iter().flat_map(|point| {
            let is_of_target = point.has_term(&|term| *term == Term::Target);
            let candidates =
                hostiles.clone().filter(move |_| is_of_target).map(|it| Some(it.who()));
            candidates
                .chain([None])
                .filter_map(|candidate| point.point(&Self { candidate, ..*self }))
        });
        let is_fresh =
            |(_, tick): (bool, Tick)| self.now.saturating_sub(tick) < FRESH.to_ticks(self.rate);
        points
            .map(|it| self.grounded_for_route(it))
            .find(|it| !self.known_reach(*it).is_some_and(is_fresh))
    }
}

impl Scope<'_> {
    #[inline]
    pub(super) fn look_up_routes(&mut self) {
        if !self.program.definition().reaches.is_empty() {
            self.search_routes();
        }
    }

    #[inline(never)]
    fn search_routes(&mut self) {
        self.alarm.stay_awake();
        // An agent has one question about a cost at a time, and a query may have that.
        for _ in 0..self.agent.reaches.answers.capacity() * usize::from(!self.agent.is_asking()) {
            let unknown = || Some([self.agent.pose.position(), self.knowledge().unknown_reach()?]);
            let Some([from, to]) = self.agent.reaches.pending.or_else(unknown) else { return };
            let (Services { navigation, meter, now, .. }, reaches) =
                (&mut *self.services, &mut self.agent.reaches);
            reaches.pending = Some([from, to]);
            let Poll::Ready(cost) = navigation.poll_cost(self.id, from, to, meter) else { return };
            if reaches.answers.is_full() {
                reaches.answers.remove(0);
            }
            let _ = reaches.answers.push((to, cost.is_some(), *now));
            reaches.pending = None;
        }
    }
}
