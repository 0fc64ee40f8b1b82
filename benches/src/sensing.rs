//! A square floor of observers, targets and walls, at one density whatever its size.

use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls, maths};
use stakeout_ai::perception::{Perception, Profile, Sensor, Sight};
use stakeout_ai::{ActorId, Error, Meter, Pose, Rate, Tick, Vec3};

use crate::Dice;

/// Metres that an observer sees.
pub const RANGE: f32 = 12.0;
/// An observer's field of view, in degrees.
pub const FOV: f32 = 110.0;

const AREA_EACH: f32 = 25.0;
const STEP: f32 = 0.1;
const TURN_RADIANS: f64 = 0.02;

/// One observer or target.
#[derive(Clone, Copy, Debug)]
pub struct Walker {
    /// Where it is.
    pub position: Vec3,
    /// The way that it looks.
    pub facing: Vec3,
    step: Vec3,
}

/// The level, and everyone on it.
#[derive(Debug)]
pub struct Floor {
    /// Metres along each side.
    pub side: f32,
    /// Walls of 2 by 1 m, five for every eight observers.
    pub walls: Vec<Bounds>,
    /// They all turn, and every other one walks.
    pub observers: Vec<Walker>,
    /// They all walk.
    pub targets: Vec<Walker>,
}

impl Floor {
    /// A floor of 25 square metres an observer.
    pub fn new(observers: usize, targets: usize) -> Self {
        let (side, mut dice) = ((observers as f32 * AREA_EACH).sqrt(), Dice::new(1));
        let mut walker = |walks: bool| {
            let position = Vec3::xz(dice.up_to(side), dice.up_to(side));
            let facing = Vec3::EAST.turned(dice.up_to(360.0).into());
            Walker { position, facing, step: facing * if walks { STEP } else { 0.0 } }
        };
        let corners = (0..observers * 5 / 8).map(|_| walker(false).position);
        let walls =
            corners.map(|corner| Bounds::new(corner, corner + Vec3::xz(2.0, 1.0))).collect();
        let targets = (0..targets).map(|_| walker(true)).collect();
        let observers = (0..observers).map(|index| walker(index % 2 == 0)).collect();
        Self { side, walls, observers, targets }
    }

    /// Moves everyone on by a tick. Walkers bounce off the floor's edge and pass through walls.
    pub fn advance(&mut self) {
        let (sin, cos) = (maths::sin(TURN_RADIANS), maths::cos(TURN_RADIANS));
        for Walker { facing, .. } in &mut self.observers {
            let [x, _, z] = facing.to_f64();
            let turned = Vec3::from_f64([x * cos - z * sin, 0.0, x * sin + z * cos]);
            *facing = Vec3::ZERO.direction_to(turned).unwrap_or(turned);
        }
        for Walker { position, step, .. } in self.observers.iter_mut().chain(&mut self.targets) {
            let bounce = |at: f32, step: f32| {
                if (0.0..self.side).contains(&(at + step)) { step } else { -step }
            };
            *step = Vec3::xz(bounce(position.x, step.x), bounce(position.z, step.z));
            *position = *position + *step;
        }
    }

    /// The walls, indexed.
    pub fn wall_set(&self) -> Result<Walls, Error> {
        let wall = |bounds: &Bounds| Shape::rect(bounds.min, bounds.max).map(Wall::new);
        Walls::new(self.walls.iter().map(wall).collect::<Result<Vec<_>, _>>()?)
    }

    /// The id of the observer with this number.
    pub fn observer_id(&self, index: usize) -> ActorId {
        id(index)
    }

    /// The id of the target with this number.
    pub fn target_id(&self, index: usize) -> ActorId {
        id(self.observers.len() + index)
    }

    fn everyone(&self) -> impl Iterator<Item = (usize, &Walker)> {
        self.observers.iter().chain(&self.targets).enumerate()
    }
}

fn id(slot: usize) -> ActorId {
    ActorId::new(slot as u32, 0)
}

/// The sensor that observers have, unless a benchmark says otherwise.
pub fn eye() -> Result<Sensor, Error> {
    Ok(Sensor::sight(RANGE, Sight::new(FOV)?))
}

/// Stakeout's perception of a [`Floor`], driven as a game drives it.
#[derive(Debug)]
pub struct Watch {
    /// The service.
    pub perception: Perception,
    /// The events so far.
    pub events: u64,
    walls: Walls,
    now: Tick,
}

impl Watch {
    /// Gives each observer this sensor.
    pub fn new(floor: &Floor, sensor: Sensor) -> Result<Self, Error> {
        let guard = Profile::default().with_team("guards").with_sensor(sensor);
        let (intruder, mut dice) = (Profile::default(), Dice::new(2));
        let mut perception = Perception::new(Rate::default(), floor.everyone().count());
        for (slot, walker) in floor.everyone() {
            let profile = if slot < floor.observers.len() { &guard } else { &intruder };
            perception.add(
                id(slot),
                dice.bits(),
                profile,
                Pose::new(walker.position, walker.facing)?,
            )?;
        }
        Ok(Self { perception, events: 0, walls: floor.wall_set()?, now: 0 })
    }

    /// Hands over every pose, and runs a tick.
    #[inline(never)]
    pub fn tick(&mut self, floor: &Floor, meter: &mut Meter) -> Result<(), Error> {
        for (slot, walker) in floor.everyone() {
            self.perception.set_pose(id(slot), Pose::new(walker.position, walker.facing)?)?;
        }
        self.perception.tick(self.now, meter, &mut self.walls, &mut |_, _| self.events += 1);
        self.now += 1;
        Ok(())
    }
}
