//! Keeping the far end of a link clear for the body that takes it.
//!
//! A body waits until nobody stands there. While it crosses, the others see it there already.

use serde::{Deserialize, Serialize};

use super::precedence::PATIENCE;
use super::{Flat, Member, Mover, Near, Pace, Situation, Throng};
use crate::navigation::{Avoid, Navigator, Way};
use crate::{ActorId, Tick, Vec3};

/// A body's wait at the near end of a link.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::navigation) struct Wait {
    landing: Vec3,
    holder: ActorId,
    /// Whether the holder stands idle and can make way, so that it must be shown the body there.
    shoos: bool,
    /// The last tick in which the holder got anywhere, or in which the wait began.
    since: Tick,
}

/// Where others must take a body to be as well, if anywhere.
pub(super) fn booked(mover: &Mover) -> Option<Vec3> {
    let link = mover.crossing.filter(|it| matches!(it.passage.way, Way::Link(_)));
    link.map(|it| it.passage.to).or(mover.walker.wait.filter(|it| it.shoos).map(|it| it.landing))
}

impl Member {
    /// The same body as it keeps its turn at one end of a link. Those behind it have no cause to
    /// give up.
    pub(super) fn keeping(self, position: Vec3, now: Tick) -> Self {
        let (velocity, way) = (Flat::ZERO, Flat(1.0, 0.0));
        Self { position, velocity, way, rank: None, claim: None, flow: now, quarry: None, ..self }
    }
}

impl Throng {
    /// Books a landing for a body, or says why it must wait.
    pub(in crate::navigation) fn book(
        &mut self,
        (id, radius): (ActorId, f32),
        landing: Vec3,
        now: Tick,
    ) -> Result<(), Wait> {
        let is_there = |other: ActorId, at: Vec3, theirs: f32| {
            other != id
                && at.floor_distance(landing) < (radius + theirs).into()
                && at.is_level_with(landing)
        };
        let wait = |holder, shoos, since| Wait { landing, holder, shoos, since };
        if let Some(it) = self.booked.iter().find(|it| is_there(it.0, it.1, it.2)) {
            return Err(wait(it.0, false, now));
        }
        // One that waits there for a link makes way in time. Two who want to change places would
        // otherwise wait for each other.
        let mut first = u32::MAX;
        self.discs.near(landing, radius.into(), |place| {
            let it = &self.members[place as usize];
            if !it.is_waiting && is_there(it.id, it.position, it.radius) {
                first = first.min(place);
            }
        });
        match self.members.get(first as usize) {
            Some(it) if it.way == Flat::ZERO => Err(wait(it.id, it.rank.is_some(), 0)),
            Some(it) => Err(wait(it.id, false, it.flow)),
            None => {
                self.booked.push((id, landing, radius));
                Ok(())
            }
        }
    }

    /// The velocity of a body that waits, which only an overlap moves. There is none once it has
    /// waited too long.
    pub(in crate::navigation) fn stand(
        &self,
        mover: &mut Mover,
        (before, wait): (Option<Wait>, Wait),
        navigator: Option<&dyn Navigator>,
        pace: &Pace,
    ) -> Option<Flat> {
        let since = before.map_or(pace.now, |it| it.since).max(wait.since);
        let walker = &mut mover.walker;
        (walker.wait, walker.blocker) = (Some(Wait { since, ..wait }), Some(wait.holder));
        let (speed, seconds) = (mover.top_speed(), pace.seconds() as f32);
        let mut near = [Near::default(); Avoid::MAX_NEIGHBOURS];
        let count = self.neighbours(mover, [speed * seconds, 0.0], 0, &mut near);
        let (members, near) = (&self.members[..], &near[..count]);
        let Mover { id, position, body, .. } = *mover;
        let all = Situation { members, near, id, position, radius: body.radius, navigator, pace };
        (pace.now.saturating_sub(since) < PATIENCE.to_ticks(pace.rate))
            .then(|| all.keep_off(Flat::ZERO, false, speed, seconds))
    }
}
