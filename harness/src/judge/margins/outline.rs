//! How far a point is from the outline of what some sensors find.
//!
//! The sensors are only ever asked about points, so their rules stand in one place. Lines from the
//! eye find what is thin, such as the beam through a slit, and rings round the point find the rest.

use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Bounds, Channel, Walls};
use stakeout_ai::perception::{Explanation, Sight};

/// Metres, and a share of the distance, within which an answer is exact enough.
const FINEST: f64 = 0.005;
const COARSEST: f64 = 1.03;
/// The points of a ring. With fewer, the tip of a cone could slip between two.
const SPOKES: u32 = 72;
/// Metres to either side of an edge. Senses give or take a millimetre.
const HAIR: f64 = 0.002;

pub(super) struct Outline<'a> {
    walls: &'a Walls,
    point: Vec3,
    /// Whether the agent has it where it is.
    holds: bool,
    is_found: &'a dyn Fn(Vec3) -> bool,
    /// To the nearest point so far at which the answer differs.
    nearest: f64,
}

impl<'a> Outline<'a> {
    pub(super) fn new(
        walls: &'a Walls,
        point: Vec3,
        holds: bool,
        is_found: &'a dyn Fn(Vec3) -> bool,
    ) -> Self {
        Self { walls, point, holds, is_found, nearest: f64::INFINITY }
    }

    /// Each look comes with how far its sensor reaches.
    pub(super) fn distance<'e>(
        mut self,
        looks: impl Iterator<Item = (Explanation<'e>, f64)>,
    ) -> Option<f64> {
        let looks: Vec<_> = looks.collect();
        let farthest =
            looks.iter().map(|(look, reach)| look.distance + 2.0 * reach).reduce(f64::max)?;
        self.offer(self.point);
        looks.iter().for_each(|(look, reach)| self.follow_lines(look, *reach));
        let mut radius = FINEST;
        while self.nearest.is_infinite() && radius < farthest.min(1e6) {
            self.ring(radius);
            radius *= 1.2;
        }
        // A line has often found it, which one ring shows.
        let mut clear = FINEST;
        let mut radius = self.nearest / COARSEST;
        while self.nearest.is_finite() && self.nearest > clear * COARSEST * 1.001 {
            if !self.ring(radius) {
                clear = radius;
            }
            radius = (clear * self.nearest).sqrt();
        }
        Some((self.nearest - HAIR).max(0.0))
    }

    /// Whether the answer differs there, and nowhere that is known to be nearer.
    fn offer(&mut self, at: Vec3) -> bool {
        let (at, distance) = (at.with_y(self.point.y), at.floor_distance(self.point));
        let is_better = distance < self.nearest && (self.is_found)(at) != self.holds;
        if is_better {
            self.nearest = distance;
        }
        is_better
    }

    fn ring(&mut self, radius: f64) -> bool {
        let (mut way, step) =
            (Vec3::EAST * radius as f32, Vec3::EAST.turned(360.0 / f64::from(SPOKES)));
        (0..SPOKES).any(|_| {
            way = Vec3::xz(way.x * step.x - way.z * step.z, way.x * step.z + way.z * step.x);
            self.offer(self.point + way)
        })
    }

    fn follow_lines(&mut self, look: &Explanation<'_>, reach: f64) {
        let (eye, ahead) =
            (look.status.eye, Vec3::ZERO.heading_to(look.status.facing).unwrap_or(Vec3::EAST));
        let level = eye.floor_distance(self.point);
        let rise = (look.distance * look.distance - level * level).max(0.0);
        let reach = (reach * reach - rise).max(0.0).sqrt();
        self.follow(look, eye.heading_to(self.point).unwrap_or(ahead), reach, reach);
        self.follow(look, ahead, reach, reach);
        if let Some(sight) = look.status.sensor.sense_as::<Sight>() {
            let half = f64::from(sight.fov()) / 2.0;
            for rim in [half, -half] {
                self.follow_beside(look, eye + ahead.turned(rim) * level.max(0.1) as f32, reach);
            }
        }
        let mut corners = Vec::new();
        let near = Bounds::around(self.point, self.nearest.min(level + reach))
            .union(Bounds::new(eye, eye));
        self.walls.visit_near(near, |_, shape| corners.extend_from_slice(shape.outline()));
        corners.retain(|corner| eye.floor_distance(*corner) <= reach);
        corners.into_iter().for_each(|corner| self.follow_beside(look, corner, reach));
    }

    /// The lines that pass a hair to either side of a point.
    fn follow_beside(&mut self, look: &Explanation<'_>, through: Vec3, reach: f64) {
        let eye = look.status.eye;
        let Some(way) = eye.heading_to(through) else { return };
        let ([x, _, z], aside) = ((self.point - eye).to_f64(), Vec3::xz(-way.z, way.x));
        if (x * f64::from(aside.x) + z * f64::from(aside.z)).abs() > self.nearest {
            return;
        }
        for side in [HAIR, -HAIR] {
            let Some(way) = eye.heading_to(through + aside * side as f32) else { continue };
            self.follow(look, way, reach, eye.floor_distance(through));
        }
    }

    /// Tries the point of a line that is nearest, and those at which the line starts or stops.
    fn follow(&mut self, look: &Explanation<'_>, way: Vec3, reach: f64, corner: f64) {
        let (eye, [x, _, z]) = (look.status.eye, (self.point - look.status.eye).to_f64());
        let (foot, at) = ((x * f64::from(way.x) + z * f64::from(way.z)).max(HAIR), |far: f64| {
            eye + way * far as f32
        });
        if self.offer(at(foot)) {
            return;
        }
        let channel = look.status.sensor.sense().channel().unwrap_or(Channel::Sight);
        let wall = self.walls.first_hit(
            eye,
            at(reach.min(foot + self.nearest).min(1e6)),
            channel,
            &look.status.sensor.ignore,
        );
        let hair = if self.holds { HAIR } else { -HAIR };
        for end in [reach, corner].into_iter().chain(wall.map(|hit| eye.floor_distance(hit.at))) {
            self.offer(at(end + hair));
        }
    }
}
