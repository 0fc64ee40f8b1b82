//! What a level's watchers never see, in a run of the file as it is written.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::ControlFlow;

use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Channel, maths};
use stakeout_ai::perception::Sight;

use super::Subject;
use crate::frame::{Frame, SensorPose};
use crate::replay::plan_with;
use crate::run::play;

/// The cells along the floor's longer side.
const CELLS: f64 = 96.0;
/// The looks of all watchers that are taken, at most.
const LOOKS: u64 = 4000;
/// Metres above the floor: a standing actor's eyes.
const HEIGHT: f32 = 1.5;

/// A picture of it.
pub(crate) struct Unseen {
    pub(crate) picture: String,
    /// Of the floor that is clear of walls.
    pub(crate) percent: usize,
}

struct Floor {
    origin: Vec3,
    cell: f32,
    columns: usize,
    /// Row by row: nothing for a wall, and else whether it has been seen.
    cells: Vec<Option<bool>>,
    /// Those that are yet to be seen, each with the point that a look must find.
    unseen: Vec<(usize, Vec3)>,
}

impl Subject<'_> {
    /// Nothing if nobody has sight, or there are no walls to call a level.
    pub(crate) fn unseen(&self) -> Option<Unseen> {
        let (world, actors) = (&self.first.world, &self.first.actors);
        let eyes = actors
            .iter()
            .flat_map(|it| &it.kind.profile.sensors)
            .filter(|it| it.sense_as::<Sight>().is_some());
        let (eyes, [width, depth]) = (eyes.count() as u64, world.floor.size());
        world.walls.bounds().filter(|_| eyes > 0 && width > 0.0 && depth > 0.0)?;
        let cell = width.max(depth) / CELLS;
        let [columns, rows] = [width, depth].map(|side| (side / cell).round().max(1.0) as usize);
        let mut floor = Floor {
            origin: world.floor.min,
            cell: cell as f32,
            columns,
            cells: Vec::new(),
            unseen: Vec::new(),
        };
        // It is the storey of the first who watches.
        let storey = actors.iter().find(|it| !it.kind.profile.sensors.is_empty())?.pose.position();
        for index in 0..columns * rows {
            let centre = floor.centre(index);
            let ground = world.ground(centre, storey.y).filter(|it| it.is_level_with(storey));
            let at = ground.or(world.has_floor.then_some(centre));
            let at = at.filter(|&at| world.walls.can_sweep(at, at, 0.0));
            floor.cells.push(at.map(|_| false));
            floor.unseen.extend(at.map(|at| (index, centre.with_y(at.y + HEIGHT))));
        }
        let scenario = self.registry.games.play(&self.first, crate::game::Start::Any);
        let stride = (scenario.duration * eyes).div_ceil(LOOKS).max(1);
        // Each watcher's last look. The same again shows no more, unless an action has come between.
        let mut last = BTreeMap::new();
        let played = play(&scenario, &self.path, self.registry, |frame| {
            if !frame.actions().is_empty() || frame.reports().is_some() {
                last.clear();
            }
            let watchers = (0..actors.len()).filter(|_| frame.tick().is_multiple_of(stride));
            for actor in watchers {
                for (index, eye) in frame.sensors(actor).enumerate() {
                    let look = (eye.eye, eye.facing);
                    if last.insert((actor, index), look) != Some(look) {
                        floor.look(frame, &eye);
                    }
                }
            }
            ControlFlow::Continue(())
        });
        played.ok()?;
        let [open, unseen] =
            [true, false].map(|any| floor.cells.iter().flatten().filter(|it| any || !**it).count());
        let percent = (100 * unseen + open / 2).checked_div(open)?;
        let title = format!("nobody sees the {percent}% of the floor that is shaded");
        Some(Unseen { picture: plan_with(&scenario, storey.y, &title, &floor.shade()), percent })
    }
}

impl Floor {
    fn centre(&self, index: usize) -> Vec3 {
        let [x, z] =
            [index % self.columns, index / self.columns].map(|it| (it as f32 + 0.5) * self.cell);
        self.origin + Vec3::xz(x, z)
    }

    fn look(&mut self, frame: &dyn Frame, eye: &SensorPose<'_>) {
        let Some((sight, range)) = eye.sensor.sense_as::<Sight>().zip(eye.sensor.range) else {
            return;
        };
        let (facing, walls) =
            (Vec3::ZERO.heading_to(eye.facing).unwrap_or_default(), frame.walls());
        let (_, cosine) = maths::sin_cos_degrees(f64::from(sight.fov()) / 2.0);
        self.unseen.retain(|&(index, at)| {
            let ahead = f64::from((at.x - eye.eye.x) * facing.x + (at.z - eye.eye.z) * facing.z);
            let is_seen = eye.eye.distance(at) <= range.into()
                && ahead + 1e-4 >= cosine * eye.eye.floor_distance(at)
                && (eye.sensor.through_walls
                    || !walls.any_hit(eye.eye, at, Channel::Sight, &eye.sensor.ignore));
            self.cells[index] = Some(is_seen);
            !is_seen
        });
    }

    /// The cells that nobody has seen as an SVG path, in centimetres.
    fn shade(&self) -> String {
        let (mut path, mut index, side) = (String::new(), 0, self.cell * 100.0);
        for run in self.cells.chunks(self.columns).flat_map(|row| row.chunk_by(PartialEq::eq)) {
            if run[0] == Some(false) {
                let (centre, length) = (self.centre(index) * 100.0, side * run.len() as f32);
                let (x, z) = (centre.x - side / 2.0, centre.z - side / 2.0);
                let _ = write!(path, "M{x:.1} {z:.1}h{length:.1}v{side:.1}h-{length:.1}z");
            }
            index += run.len();
        }
        path
    }
}
