//! The heading that gets a body farthest before it would meet another.

use serde::{Deserialize, Serialize};

use super::{COMFORT, Flat, Member, Situation};

/// The cosine and sine of each turn that is tried, to either side: 7°, 15°, 26° and on to 105°.
const TURNS: [(f32, f32); 8] = [
    (0.9925, 0.1219),
    (0.9659, 0.2588),
    (0.8988, 0.4384),
    (0.766, 0.6428),
    (0.5736, 0.8192),
    (0.309, 0.951),
    (0.0, 1.0),
    (-0.2588, 0.9659),
];
/// Seconds that a body keeps between itself and one ahead.
const HEADWAY: f32 = 0.25;
/// Metres for which a new heading must be free of walls.
const PROBE: f32 = 0.25;
/// What a turn to the left is worth against one to the right, so that all pass on the same side;
/// and a turn to the other side than the last one, so that none dithers.
const LEFTWARD: f32 = 0.97;
const FICKLE: f32 = 0.9;

/// How a velocity is turned and slowed: its new parts ahead and to the right, as shares of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Swerve(Flat);

impl Default for Swerve {
    fn default() -> Self {
        Self(Flat(1.0, 0.0))
    }
}

impl Swerve {
    pub(super) fn applied_to(self, velocity: Flat) -> Flat {
        velocity * self.0.0 + velocity.right() * self.0.1
    }
}

/// What lies along one heading.
#[derive(Clone, Copy)]
struct Prospect<'a> {
    /// The share of a free walk that it would manage.
    freedom: f32,
    /// The first body that it would meet, in how many seconds, and how fast that goes the same way.
    met: Option<(&'a Member, f32, f32)>,
}

impl Situation<'_> {
    fn prospect(&self, heading: Flat, speed: f32, horizon: f32) -> Prospect<'_> {
        let (mut first, mut met) = (horizon, None);
        for (near, other) in self.others().filter(|(near, _)| near.to.dot(heading) > 0.0) {
            let (closing, reach) = (heading * speed - other.velocity, near.reach + COMFORT);
            let (toward, outside) = (near.to.dot(closing), near.to.dot(near.to) - reach * reach);
            let spread = toward * toward - closing.dot(closing) * outside;
            if toward > 0.0 && spread > 0.0 {
                let seconds = outside.max(0.0) / (toward + spread.sqrt());
                if seconds < first {
                    (first, met) = (seconds, Some(other));
                }
            }
        }
        let met = met.map(|other| (other, first, other.velocity.dot(heading).clamp(0.0, speed)));
        let lost = met.map_or(0.0, |(_, _, pace)| (1.0 - first / horizon) * (1.0 - pace / speed));
        Prospect { freedom: 1.0 - lost, met }
    }

    /// How to swerve from a velocity, and the body that is close in its way. `step` is the straight
    /// step, if a wall may be in the way of that.
    pub(super) fn course(
        &self,
        wish: Flat,
        horizon: f32,
        last: Swerve,
        step: Flat,
        acceleration: Option<f32>,
    ) -> (Swerve, Option<&Member>) {
        let (speed, way) = (wish.length(), wish.unit().unwrap_or_default());
        let straight = self.prospect(way, speed, horizon);
        let is_walled = step != Flat::ZERO && !self.has_room(step);
        let obstacle =
            straight.met.filter(|(_, seconds, _)| *seconds < 0.5).map(|(other, ..)| other);
        // It queues behind one that is held up on the same way, and does not fan out.
        let queues = obstacle.is_some_and(|it| it.way.dot(way) > 0.5) && !is_walled;
        let mut best = (if is_walled { 0.0 } else { straight.freedom }, Flat(1.0, 0.0), straight);
        for &(cos, sin) in &TURNS[..if queues { 5 } else { TURNS.len() }] {
            let worth = (0.5 + cos) / 1.5;
            if worth <= best.0 {
                break;
            }
            for (sin, favour) in [(sin, 1.0), (-sin, LEFTWARD)] {
                let worth = worth * favour * if sin * last.0.1 < 0.0 { FICKLE } else { 1.0 };
                if worth > best.0 {
                    let heading = way * cos + way.right() * sin;
                    let prospect = self.prospect(heading, speed, horizon);
                    if worth * prospect.freedom > best.0 && self.has_room(heading * PROBE) {
                        best = (worth * prospect.freedom, Flat(cos, sin), prospect);
                    }
                }
            }
        }
        let (_, turn, prospect) = best;
        let pace = prospect.met.map_or(speed, |(_, seconds, pace)| {
            let free = seconds * (speed - pace);
            let can_stop = acceleration.map_or(speed, |most| (2.0 * most * free).sqrt());
            // It edges up to one that it means to press on.
            (pace + (free / HEADWAY).min(can_stop)).clamp(0.1 * speed, speed)
        });
        (Swerve(turn * (pace / speed)), obstacle)
    }
}
