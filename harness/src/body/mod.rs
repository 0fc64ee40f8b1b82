//! An actor's body, and the two ways in which it moves: by the script, and by its AI.

mod slide;
mod solids;

use std::sync::Arc;

use stakeout_ai::geometry::Walls;
use stakeout_ai::{ActorId, ActorType, Error, Motion, Pose, Rate, Tick, Vec3};

use self::slide::slide;
pub(crate) use self::solids::Solids;

/// One life of an actor.
#[derive(Clone, Debug)]
pub(crate) struct ActorBody {
    pub(crate) id: ActorId,
    pub(crate) pose: Pose,
    /// Metres a second, over the step into this tick. A teleport is no step.
    pub(crate) speed: f64,
    /// Metres, in all its steps.
    pub(crate) travelled: f64,
    /// Where this tick's step began and ended, if the AI steered it.
    pub(crate) sweep: Option<(Vec3, Vec3)>,
    /// Whether it moved, turned or tried to, in the step into this tick.
    pub(crate) stirs: bool,
    pub(crate) enabled: bool,
    pub(crate) radius: f32,
    pub(crate) is_solid: bool,
    /// Its own speed, which a `move` takes unless it gives one.
    pace: f32,
    glide: Option<Box<Glide>>,
    /// The poses of a `retrace`, and how many it has taken.
    trail: Option<(Arc<[Pose]>, usize)>,
}

impl ActorBody {
    pub(crate) fn new(id: ActorId, kind: &ActorType, pose: Pose) -> Self {
        Self {
            id,
            pose,
            speed: 0.0,
            travelled: 0.0,
            sweep: None,
            stirs: false,
            enabled: true,
            radius: kind.radius,
            is_solid: kind.solid,
            pace: kind.speed,
            glide: None,
            trail: None,
        }
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.pose.position()
    }

    /// Starts a scripted `move`, and faces along it.
    pub(crate) fn glide(
        &mut self,
        route: &Line,
        speed: Option<f32>,
        now: Tick,
    ) -> Result<(), Error> {
        let glide = Glide::new(self.position(), route, speed, now);
        let before = self.pose.facing();
        let facing = glide.locate(0.0).1.map_or(before, |heading| heading.tilted_as(before));
        self.pose = Pose::new(self.position(), facing)?;
        (self.glide, self.trail) = (Some(Box::new(glide)), None);
        Ok(())
    }

    /// Has it take one of these poses in each tick to come. Its AI is not told to stop.
    pub(crate) fn retrace(&mut self, poses: Arc<[Pose]>) {
        (self.glide, self.trail) = (None, Some((poses, 0)));
    }

    /// Whether a `move` or a `retrace` is under way.
    pub(crate) fn is_scripted(&self) -> bool {
        self.glide.is_some() || self.trail.is_some()
    }

    /// Ends a scripted `move` or `retrace`.
    pub(crate) fn halt(&mut self) {
        (self.glide, self.trail) = (None, None);
    }

    pub(crate) fn set_pace(&mut self, pace: f32, now: Tick) {
        self.pace = pace;
        if let Some(glide) = self.glide.as_mut().filter(|glide| glide.speed.is_none()) {
            glide.since = (now, glide.gone);
        }
    }

    /// Takes the step into `now`. The script outranks what the AI wants, and where a game's task has
    /// `carried` it.
    pub(crate) fn step(
        &mut self,
        wanted: Motion,
        carried: Option<Vec3>,
        (walls, solids): (&Walls, &Solids),
        (now, rate): (Tick, Rate),
    ) -> Result<(), Error> {
        let hertz = f64::from(rate.hertz());
        (self.speed, self.sweep) = (0.0, None);
        if let Some((poses, taken)) = &mut self.trail {
            let length = self.pose.position().distance(poses[*taken].position());
            (self.speed, self.travelled) = (length * hertz, self.travelled + length);
            (self.pose, *taken) = (poses[*taken], *taken + 1);
            self.trail.take_if(|(poses, taken)| *taken == poses.len());
            return Ok(());
        }
        let (position, facing) = match &mut self.glide {
            Some(glide) => {
                let length = glide.advance(self.pace, now, rate);
                (self.speed, self.travelled) = (length * hertz, self.travelled + length);
                let (position, heading) = glide.locate(glide.gone);
                self.glide.take_if(|glide| glide.gone >= glide.length());
                (position, heading.map(|heading| heading.tilted_as(self.pose.facing())))
            }
            None if wanted.is_on_link || carried.is_some() => {
                let to = carried.unwrap_or(wanted.applied_to(self.pose, rate).position());
                let length = self.position().distance(to);
                (self.speed, self.travelled) = (length * hertz, self.travelled + length);
                (to, wanted.facing)
            }
            None if wanted.velocity != Vec3::ZERO => {
                (self.steer(wanted, walls, solids, hertz), wanted.facing)
            }
            None if wanted.facing.is_some() => (self.position(), wanted.facing),
            None => return Ok(()),
        };
        self.pose = Pose::new(position, facing.unwrap_or(self.pose.facing()))?;
        Ok(())
    }

    fn steer(&mut self, wanted: Motion, walls: &Walls, solids: &Solids, hertz: f64) -> Vec3 {
        let (from, velocity) = (self.position(), wanted.velocity);
        let (start, step) = (from.to_f64(), velocity.to_f64());
        let aim = Vec3::from_f64([0, 1, 2].map(|axis| start[axis] + step[axis] / hertz));
        let near = solids.near(self, aim);
        let jostled = near.first().and_then(|_| solids.jostle(&near, from, aim));
        let aim = jostled.unwrap_or(aim);
        let is_stopped = walls.has_faces() && is_stopped(walls, from, aim);
        let slid = if is_stopped { Some(from) } else { slide(walls, from, aim, self.radius) };
        let slid =
            slid.or(jostled).map(|to| if solids::keeps_off(&near, from, to) { to } else { from });
        let to = slid.unwrap_or(aim);
        // A free step reports the speed that was meant, without the rounding of its two ends.
        let meant = wanted.steady_speed.map_or_else(|| velocity.length(), f64::from);
        self.speed = slid.map_or(meant, |to| from.distance(to) * hertz);
        self.travelled += from.distance(to);
        self.sweep = Some((from, to));
        to
    }
}

/// Whether a step leads through a mesh. Routes keep clear of those, so only a `follow` meets one.
fn is_stopped(walls: &Walls, from: Vec3, to: Vec3) -> bool {
    /// Metres above its feet, which is over any step. A long stride may cut a slope's brow.
    const CHEST: f32 = 1.2;
    walls.has_faces_between(from, to, CHEST)
        && walls.has_faces_between(from, to, CHEST + (to.y - from.y).abs())
}

/// The points of a scripted `move`.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) points: Vec<Vec3>,
    /// Whether the first point follows the last.
    pub(crate) looped: bool,
}

/// A `move` under way. Its place comes from the ticks gone by, so no error adds up.
#[derive(Clone, Debug)]
struct Glide {
    /// Each point, from where the body stood, and the metres to it.
    stops: Vec<(Vec3, f64)>,
    /// The metres of one lap, or 0 if it ends.
    lap: f64,
    speed: Option<f32>,
    /// The tick from which the speed has been what it is, and the metres gone by then.
    since: (Tick, f64),
    gone: f64,
}

impl Glide {
    fn new(start: Vec3, line: &Line, speed: Option<f32>, now: Tick) -> Self {
        let mut stops = vec![(start, 0.0)];
        for &point in line.points.iter().chain(line.points.first().filter(|_| line.looped)) {
            let (last, metres) = stops[stops.len() - 1];
            stops.push((point, metres + last.distance(point)));
        }
        let lap = if line.looped { stops[stops.len() - 1].1 - stops[1].1 } else { 0.0 };
        Self { stops, lap, speed, since: (now, 0.0), gone: 0.0 }
    }

    fn end(&self) -> (Vec3, f64) {
        self.stops[self.stops.len() - 1]
    }

    fn length(&self) -> f64 {
        if self.lap > 0.0 { f64::INFINITY } else { self.end().1 }
    }

    /// Goes on to `now`, and says how far that was.
    fn advance(&mut self, pace: f32, now: Tick, rate: Rate) -> f64 {
        let (tick, metres) = self.since;
        let speed = as_written(self.speed.unwrap_or(pace));
        let gone =
            (metres + speed * (now - tick) as f64 / f64::from(rate.hertz())).min(self.length());
        gone - std::mem::replace(&mut self.gone, gone)
    }

    /// The point that far along, and the heading there. At a corner it is that of the next leg.
    fn locate(&self, metres: f64) -> (Vec3, Option<Vec3>) {
        let (end, whole) = self.end();
        let metres = match metres - whole {
            past if past >= 0.0 && self.lap > 0.0 => self.stops[1].1 + past % self.lap,
            _ => metres,
        };
        let next = self.stops.partition_point(|stop| stop.1 <= metres);
        let Some(&(to, ends)) = self.stops.get(next) else {
            return (end, self.stops.iter().rev().find_map(|stop| stop.0.heading_to(end)));
        };
        let (from, begins) = self.stops[next - 1];
        let (a, b, part) = (from.to_f64(), to.to_f64(), (metres - begins) / (ends - begins));
        let point = [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * part);
        (Vec3::from_f64(point), from.heading_to(to))
    }
}

/// The decimal that a speed was typed as, if it has few digits: 0.7 m/s for 10 s is then 7 m, where
/// the nearest `f32` would fall short and arrive a tick late.
fn as_written(speed: f32) -> f64 {
    let decimal = (f64::from(speed) * 1e4).round() / 1e4;
    if decimal as f32 == speed { decimal } else { speed.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glide(points: &[[f32; 2]], looped: bool, speed: f32) -> Glide {
        let points = points.iter().copied().map(Vec3::from).collect();
        Glide::new(Vec3::ZERO, &Line { points, looped }, Some(speed), 0)
    }

    #[test]
    fn a_move_carries_through_corners_and_repeated_points_and_ends_on_its_last() {
        let glide = glide(&[[0.0, 0.0], [2.0, 0.0], [2.0, 0.0], [2.0, 3.0]], false, 1.0);
        assert_eq!(glide.locate(0.0), (Vec3::ZERO, Some(Vec3::EAST)));
        assert_eq!(glide.locate(2.0), (Vec3::xz(2.0, 0.0), Some(Vec3::SOUTH)));
        assert_eq!(glide.locate(5.0), (Vec3::xz(2.0, 3.0), Some(Vec3::SOUTH)));
    }

    #[test]
    fn a_loop_returns_to_its_first_point_and_not_to_where_it_began() {
        let laps = glide(&[[10.0, 0.0], [12.0, 0.0]], true, 1.0);
        assert_eq!(laps.locate(13.0), (Vec3::xz(11.0, 0.0), Some(Vec3::WEST)));
        assert_eq!(laps.locate(4010.5), (Vec3::xz(10.5, 0.0), Some(Vec3::EAST)));
        assert_eq!(glide(&[[10.0, 0.0]], true, 1.0).length(), 10.0);
    }

    #[test]
    fn a_decimal_speed_arrives_on_its_tick() {
        let mut glide = glide(&[[7.0, 0.0]], false, 0.7);
        assert_eq!(glide.advance(0.0, 600, Rate::default()), 7.0);
    }
}
