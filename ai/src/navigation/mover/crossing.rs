//! A mover's way over a link, or through a door that it must open.

use super::{Mover, NEAR, Order, Pace, Stride, toward};
use crate::geometry::{STOREY, WallId};
use crate::navigation::avoidance::Flat;
use crate::navigation::route::rounding;
use crate::navigation::{
    Crossing, Ending, Failure, Follower, Navigator, Passage, PlanCause, RouteEvent, Status, Way,
};
use crate::{Name, Vec3};

impl Mover {
    /// Begins to cross, if its route has brought it to a door, or to a link on which it `may_land`.
    pub(in crate::navigation) fn meet_passage(
        &mut self,
        pace: &Pace,
        route: &[Vec3],
        navigator: &dyn Navigator,
        may_land: impl FnOnce(Vec3) -> bool,
    ) -> Option<()> {
        let reach = if self.is_jostled() { self.body.room() } else { 0.0 };
        let (position, reach) = (self.position, reach.max(NEAR).max(rounding(self.position)));
        let Order::Go(trip) = &mut self.order else { return None };
        let ahead = trip.follower.ahead(route);
        let (aim, next) = (*ahead.first()?, route.len() - ahead.len());
        let link = |start: usize| {
            let &[from, to] = route.get(start..)?.first_chunk()?;
            // A body may float at any height over its ground.
            let is_there = from.floor_distance(position) <= reach && from.y < position.y + STOREY;
            is_there.then(|| navigator.link(from, to, self.can))?.map(|link| (link, start))
        };
        let passage = match next.checked_sub(1).and_then(link).or_else(|| link(next)) {
            Some((link, start)) => {
                let goes = may_land(link.to);
                trip.follower = Follower::heading_for(start as u32 + if goes { 2 } else { 0 });
                goes.then_some(link)?
            }
            None => navigator.door(position, aim, ahead.len() == 1, self.can)?,
        };
        let speed = f64::from(trip.goal.speed.unwrap_or(self.body.speed));
        let walked = libm::ceil(position.distance(passage.to) / speed / pace.rate.seconds(1));
        let lasts = passage.takes.map_or(walked as u64, |takes| takes.to_ticks(pace.rate));
        self.resume_crossing(passage, [pace.now, lasts], None);
        (self.status, self.headway) = (Status::Moving, Default::default());
        self.untold[0] = Some(RouteEvent::Passing { way: passage.way, to: passage.to });
        Some(())
    }

    /// Waits at a link with this velocity. With none, it has waited in vain.
    pub(in crate::navigation) fn wait_for_landing(
        &mut self,
        velocity: Option<Flat>,
        navigator: &dyn Navigator,
        pace: &Pace,
    ) {
        (self.status, self.headway, self.heading) = (Status::Moving, Default::default(), None);
        (self.momentum, self.pushed) = (Flat::ZERO, true);
        let Flat(x, z) = velocity.unwrap_or_default() * pace.seconds() as f32;
        let most = f64::from(self.top_speed()) * pace.seconds();
        self.drive(
            self.on_the_ground([x.into(), 0.0, z.into()], None, most, navigator),
            None,
            pace,
        );
        if velocity.is_none() {
            self.untold[1] = self.fail(Failure::Stalled);
        }
    }

    pub(in crate::navigation) fn resume_crossing(
        &mut self,
        passage: Passage,
        [since, lasts]: [u64; 2],
        ending: Option<Ending>,
    ) {
        self.crossing = Some(Crossing { passage, since, lasts, ending, is_open: false });
    }

    /// The move that keeps a body on a link to its time. A game's task moves the body itself.
    pub(in crate::navigation) fn carry(&self, crossing: &Crossing, pace: &Pace) -> Option<Stride> {
        let Passage { way: Way::Link(_), call: None, to, .. } = crossing.passage else {
            return None;
        };
        let ticks = crossing.since.saturating_add(crossing.lasts).saturating_sub(pace.now);
        let speed = self.position.distance(to) / pace.rate.seconds(ticks).max(pace.seconds());
        let metres = if pace.rate.seconds(ticks) <= pace.seconds() {
            f64::MAX
        } else {
            speed * pace.seconds()
        };
        Some(Stride { offset: toward(self.position, to, metres), speed, left: None })
    }

    /// Takes in how the crossing stands at the start of a tick, and ends it if it is over.
    pub(super) fn observe_crossing(
        &mut self,
        crossing: Crossing,
        pace: &Pace,
    ) -> Option<RouteEvent> {
        let Crossing { passage: Passage { way, to, call, .. }, ending, is_open, .. } = crossing;
        let overdue = pace.now.checked_sub(crossing.since.saturating_add(crossing.lasts));
        let has_landed = self.position.floor_distance(to) <= self.body.room().max(rounding(to))
            && self.position.is_level_with(to);
        let is_over = match (way, ending) {
            (_, Some(Ending::Failed(_) | Ending::Cancelled)) => true,
            (Way::Door(_), _) if is_open => true,
            (_, None) if call.is_some() => return None,
            (Way::Link(_), ending) => ending.is_some() || overdue.is_some() && has_landed,
            (Way::Door(wall), None) if overdue.is_some() => {
                return self
                    .end_crossing(Ending::Done, pace)
                    .then_some(RouteEvent::Opened { wall });
            }
            (Way::Door(_), _) => false,
        };
        let has_stalled = !is_over && overdue.is_some_and(|ticks| ticks >= pace.patience);
        self.crossing.take_if(|_| is_over || has_stalled)?;
        if let (Way::Link(_), Order::Follow(rail)) = (way, &self.order) {
            // It was begun in the air.
            self.follow(rail.route.clone(), rail.speed);
        }
        match (way, ending) {
            (_, Some(Ending::Failed(reason))) => return self.fail(Failure::Game(reason)),
            _ if has_stalled => return self.fail(Failure::Stalled),
            (Way::Link(_), _) if !has_landed => self.drop_route(PlanCause::LostWay),
            _ => {}
        }
        None
    }

    /// Says whether it had not ended before.
    fn end_crossing(&mut self, ending: Ending, pace: &Pace) -> bool {
        let open = self.crossing.as_mut().filter(|it| it.ending.is_none());
        // Its patience runs from now.
        open.map(|it| (it.ending, it.lasts) = (Some(ending), pace.now.saturating_sub(it.since)))
            .is_some()
    }

    /// Takes the answer of the game's task.
    pub(in crate::navigation) fn answer_crossing(&mut self, result: Result<(), Name>, pace: &Pace) {
        if self.end_crossing(result.map_or_else(Ending::Failed, |()| Ending::Done), pace)
            && let Some(Crossing {
                passage: Passage { way: Way::Door(wall), .. },
                is_open: false,
                ..
            }) = self.crossing
            && result.is_ok()
        {
            self.untold[0] = Some(RouteEvent::Opened { wall });
        }
    }

    /// Its order has changed. A body that is in the air with no task to cancel goes on to the end.
    pub(super) fn abandon_crossing(&mut self) {
        self.crossing
            .take_if(|it| it.passage.call.is_none() && matches!(it.passage.way, Way::Door(_)));
        if let Some(crossing) = &mut self.crossing
            && crossing.passage.call.is_some()
            && crossing.ending != Some(Ending::Done)
        {
            crossing.ending = Some(Ending::Cancelled);
        }
    }

    pub(in crate::navigation) fn door_opened(&mut self, wall: WallId) {
        if let Some(crossing) = &mut self.crossing {
            crossing.is_open |= crossing.passage.way == Way::Door(wall);
        }
    }
}
