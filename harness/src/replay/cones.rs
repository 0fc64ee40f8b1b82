//! Where walls cut cones off, for the page and the picture alike. The rays are the level's own.

use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Channel, Walls};
use stakeout_ai::perception::Sight;

use super::film::{Film, Spot, spot};
use crate::frame::Effect;
use crate::frame::Frame;
use crate::frame::SensorPose;

/// Degrees between rays, and the least that there may be at a corner or a shadow's edge.
const STEP: f64 = 3.0;
const FINEST: f64 = 0.05;
/// Metres by which a point may be off a line and still count as on it.
const STRAIGHT: f64 = 0.005;
/// Degrees that shadows reach past each side of a cone, since the page's facings are rounded.
const MARGIN: f64 = 10.0;
/// Roughly the points of shadows that a film may take at once, spread over the run, and spread over
/// each second near the moment that it opens at.
const AT_ONCE: f64 = 50_000.0;
const OVER_THE_RUN: f64 = 50_000.0;
const EACH_NEAR_SECOND: f64 = 10_000.0;

/// A sight sensor in one tick, from above.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fan {
    eye: Vec3,
    /// Degrees to the right of east.
    axis: f64,
    fov: f64,
    range: f32,
}

/// Where a ray ends.
#[derive(Clone, Copy)]
struct Ray {
    angle: f64,
    end: Vec3,
    is_cut: bool,
}

impl Fan {
    pub(super) fn of(status: &SensorPose<'_>) -> Option<Self> {
        let (fov, range) = (status.sensor.sense_as::<Sight>()?.fov().into(), status.sensor.range?);
        Some(Self { eye: status.eye, axis: Vec3::EAST.turn_to(status.facing), fov, range })
    }

    fn at(self, angle: f64, reach: f32) -> Vec3 {
        self.eye + Vec3::EAST.turned(self.axis + angle) * reach
    }

    /// From left to right, without those that end along a straight wall.
    fn rays(self, status: &SensorPose<'_>, walls: &Walls) -> Vec<Ray> {
        let cast = |angle| {
            let end = self.at(angle, self.range);
            let hit = walls.first_hit(self.eye, end, Channel::Sight, &status.sensor.ignore);
            let hit = hit.filter(|_| !status.sensor.through_walls);
            Ray { angle, end: hit.map_or(end, |hit| hit.at), is_cut: hit.is_some() }
        };
        let steps = (self.fov / STEP).ceil().max(1.0);
        let angles = (0..=steps as u32).map(|step| self.fov * (f64::from(step) / steps - 0.5));
        let (mut rays, mut ahead) = (Vec::<Ray>::new(), Vec::from_iter(angles.rev().map(cast)));
        while let Some(next) = ahead.pop() {
            if let Some(&last) = rays.last().filter(|last| next.angle - last.angle > FINEST) {
                let half = cast(f64::midpoint(last.angle, next.angle));
                if [last, half, next].iter().any(|it| it.is_cut) && !is_wall([last, half, next]) {
                    ahead.extend([next, half]);
                    continue;
                }
            }
            if matches!(rays[..], [.., first, last] if is_wall([first, last, next])) {
                rays.pop();
            }
            rays.push(next);
        }
        rays
    }

    /// What it can see.
    pub(super) fn outline(self, status: &SensorPose<'_>, walls: &Walls) -> Vec<Spot> {
        let rim = self.rays(status, walls).into_iter().map(|ray| ray.end);
        rim.chain((self.fov < 360.0).then_some(self.eye)).map(spot).collect()
    }

    /// What it can't: a polygon behind each stretch of wall, which ends beyond the range.
    fn shadows(self, status: &SensorPose<'_>, walls: &Walls) -> Vec<Vec<Spot>> {
        let rays = Self { fov: (self.fov + 2.0 * MARGIN).min(360.0), ..self }.rays(status, walls);
        let stretches = rays.split(|ray| !ray.is_cut).filter(|stretch| stretch.len() > 1);
        let shadow = |stretch: &[Ray]| {
            let (left, right) = (stretch[0].angle, stretch[stretch.len() - 1].angle);
            let sides = ((right - left) / 90.0).ceil().max(1.0);
            let back =
                (0..=sides as u32).map(|side| right - (right - left) * f64::from(side) / sides);
            let back = back.map(|angle| self.at(angle, 2.0 * self.range));
            stretch.iter().map(|ray| ray.end).chain(back).map(spot).collect()
        };
        stretches.map(shadow).collect()
    }
}

/// Whether walls end all three, and the second on the way from the first to the third.
fn is_wall(rays: [Ray; 3]) -> bool {
    let [[ax, _, az], [x, _, z], [bx, _, bz]] = rays.map(|ray| ray.end.to_f64());
    let [(ax, az), (bx, bz)] = [(ax - x, az - z), (bx - x, bz - z)];
    rays.iter().all(|ray| ray.is_cut)
        && ax * bx + az * bz <= 0.0
        && (ax * bz - az * bx).abs() <= STRAIGHT * rays[0].end.floor_distance(rays[2].end)
}

/// Notes the shadows of every cone in each tick, or as often as the film has room for.
pub(super) struct Shadows {
    /// By actor, each cone as it was last read, unless a door has moved since.
    read: Vec<Vec<Option<Fan>>>,
    room: f64,
    /// Whether some tick has been passed over.
    pub(super) are_sparse: bool,
}

impl Shadows {
    pub(super) fn new(film: &Film) -> Self {
        let read = film.actors.iter().map(|actor| vec![None; actor.cones.len()]).collect();
        Self { read, room: AT_ONCE, are_sparse: false }
    }

    pub(super) fn note(&mut self, film: &mut Film, frame: &dyn Frame, is_near: bool) {
        let tick = frame.tick();
        if frame.effects().any(|effect| matches!(effect, Effect::Door { .. })) {
            self.read.iter_mut().for_each(|fans| fans.fill(None));
        }
        self.room += OVER_THE_RUN / frame.scenario().duration.max(1) as f64;
        self.room += if is_near { EACH_NEAR_SECOND / f64::from(film.rate) } else { 0.0 };
        if self.room <= 0.0 && tick != film.moment {
            self.are_sparse = true;
            return;
        }
        for (index, (actor, read)) in film.actors.iter_mut().zip(&mut self.read).enumerate() {
            let sensors = frame.sensors(index);
            let fans = sensors.filter_map(|status| Some((Fan::of(&status)?, status)));
            for (((fan, status), cone), read) in fans.zip(&mut actor.cones).zip(read) {
                if read.replace(fan) != Some(fan) {
                    let shadows = fan.shadows(&status, frame.walls());
                    // One more, as the rays take time even if they find nothing.
                    self.room -= (1 + shadows.iter().map(Vec::len).sum::<usize>()) as f64;
                    cone.shadows.set(tick, shadows);
                }
            }
        }
    }
}
