//! The disturbance `player`: what somebody who plays against the AI would try.

use stakeout_ai::geometry::Channel;
use stakeout_ai::{Tick, Vec3};

use super::behaviour::Moment;
use super::disturb::FOOTING;
use super::draw::Draw;
use super::variation::{Act, Point};
use crate::scenario::Actor;

/// Points drawn in search of one that suits.
const TRIES: usize = 40;

impl Draw<'_> {
    /// One move of the player's. For one that goes round, `every` is given the ticks of each leg.
    pub(super) fn play(&mut self, player: &Actor, every: &mut Option<Tick>) -> Option<Act> {
        let actor = player.name;
        let to = match self.dice.below(8) {
            0 | 1 => vec![self.before_a_watcher(true)?],
            2 => vec![self.before_a_watcher(false)?],
            // It jumps or climbs to where no agent can follow.
            3 => return Some(Act::Teleport { actor, to: *self.dice.pick(&self.subject.refuges)? }),
            4 => {
                let shown = self.before_a_watcher(true)?;
                vec![shown, self.hiding_near(shown)?]
            }
            5 => self.round_a_corner()?,
            _ => vec![self.point(FOOTING)?],
        };
        if let [first, second, ..] = to[..] {
            let seconds = first.position().distance(second.position())
                / f64::from(player.kind.speed.max(0.1));
            *every =
                Some(self.seconds(seconds + 0.1, seconds + if to.len() == 2 { 2.0 } else { 0.2 }));
        }
        Some(Act::Walk { actor, to })
    }

    fn watcher(&mut self) -> Option<Moment> {
        let scenario = self.scenario;
        let watches = |it: &Moment| {
            scenario.actors.get(it.actor).is_some_and(|it| !it.kind.profile.sensors.is_empty())
        };
        (0..TRIES).find_map(|_| self.moment().filter(watches))
    }

    fn is_clear(&self, from: Vec3, to: Point) -> bool {
        !self.scenario.world.walls.any_hit(
            from.with_y(from.y + 1.5),
            to.position() + Vec3::new(0.0, 1.5, 0.0),
            Channel::Sight,
            &[],
        )
    }

    /// A point ahead of a watcher and within its range, in its view or behind a wall.
    fn before_a_watcher(&mut self, is_shown: bool) -> Option<Point> {
        let Moment { actor, pose, .. } = self.watcher()?;
        let sensor = self.dice.pick(&self.scenario.actors[actor].kind.profile.sensors)?;
        let (range, half) = (sensor.range?, sensor.sense().cone() / 2.0 + 15.0);
        (0..TRIES).find_map(|_| {
            let way = pose.facing().with_y(0.0).turned(self.dice.between(-half, half));
            let point = Point::on(
                &self.scenario.world,
                pose.position() + way * self.dice.between(0.5, range.into()) as f32,
            );
            (FOOTING.admits(point, self.scenario)
                && self.is_clear(pose.position(), point) == is_shown)
                .then_some(point)
        })
    }

    /// Where to duck to, and peek from.
    fn hiding_near(&mut self, shown: Point) -> Option<Point> {
        let from = self.watcher()?.pose.position();
        (0..TRIES).find_map(|_| {
            let step = Vec3::EAST.turned(self.dice.between(0.0, 360.0))
                * self.dice.between(0.5, 4.0) as f32;
            let point = Point::on(&self.scenario.world, shown.position() + step);
            (FOOTING.admits(point, self.scenario) && !self.is_clear(from, point)).then_some(point)
        })
    }

    /// Those of four points round a corner that can be stood on. Round a pillar they make a lap.
    fn round_a_corner(&mut self) -> Option<Vec<Point>> {
        let (corner, reach) = (self.corner()?, self.dice.between(1.0, 4.0) as f32);
        let turn = if self.dice.chance(0.5) { 90.0 } else { -90.0 };
        let points = (0..4).map(|it| {
            Point::on(
                &self.scenario.world,
                corner + Vec3::xz(reach, reach).turned(f64::from(it) * turn),
            )
        });
        let points: Vec<_> = points.filter(|it| FOOTING.admits(*it, self.scenario)).collect();
        (points.len() > 1).then_some(points)
    }
}
