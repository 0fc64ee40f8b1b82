//! Solid bodies that cross a floor, and how well they do it.

use std::error::Error;

use stakeout_ai::geometry::{Bounds, Shape, Wall, Walls};
use stakeout_ai::navigation::{
    Body, Goal, Level, MeshNavigator, NavMesh, Navigation, Navigator, RouteEvent,
};
use stakeout_ai::{ActorId, Meter, Rate, Vec3};

use crate::Dice;
use crate::meshes::{Journey, Mesh};

/// Each body's, in metres.
pub const RADIUS: f32 = 0.3;

/// A floor, and a journey over it for each body.
#[derive(Debug)]
pub struct Crowd {
    /// Where a body's centre may be.
    pub mesh: Mesh,
    level: Level,
    baked: NavMesh,
    /// Metres a second.
    pub speed: f32,
    /// The metres from its goal at which a body has arrived, and stops.
    pub within: f32,
    /// How many ticks it lasts, at 60 a second.
    pub ticks: usize,
}

/// How well a crowd did.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// The pairs that were ever more than a centimetre inside each other.
    pub overlaps: usize,
    /// How many arrived.
    pub arrivals: usize,
    /// The mean seconds to arrive. One that did not counts as the whole run.
    pub seconds: f64,
}

impl Crowd {
    /// Bodies with 8 m² each among pillars, each bound for a point 15 to 25 m off.
    pub fn among_pillars(bodies: usize) -> Result<Self, Box<dyn Error>> {
        let side = (8.0 * bodies as f32).sqrt();
        let rows = || (0..(side / 8.0) as u32).map(|row| row as f32 * 8.0 + 4.0);
        let pillars = rows().flat_map(|x| rows().map(move |z| [x, z, x + 1.0, z + 1.0]));
        let (mut crowd, mut dice) = (Self::on([side; 2], pillars, [3.0, 0.5], 600)?, Dice::new(19));
        crowd.fill(bodies, |_| {
            loop {
                let [from, to] = [(); 2].map(|()| Vec3::xz(dice.up_to(side), dice.up_to(side)));
                if (15.0..25.0).contains(&from.distance(to)) {
                    return [from, to];
                }
            }
        })?;
        Ok(crowd)
    }

    /// Fifteen from each side of a gate that is 2 m wide.
    pub fn at_gate(seed: u64) -> Result<Self, Box<dyn Error>> {
        let walls = [[19.5, 0.0, 20.5, 9.0], [19.5, 11.0, 20.5, 20.0]];
        let (mut crowd, mut dice) =
            (Self::on([40.0, 20.0], walls, [1.4, 4.0], 3600)?, Dice::new(seed));
        crowd.fill(30, |number| {
            let (from, to) = if number < 15 { (6.0, 34.0) } else { (26.0, 6.0) };
            [Vec3::xz(from + dice.up_to(8.0), 5.0 + dice.up_to(10.0)), Vec3::xz(to, 10.0)]
        })?;
        Ok(crowd)
    }

    fn on(
        size: [f32; 2],
        walls: impl IntoIterator<Item = [f32; 4]>,
        [speed, within]: [f32; 2],
        ticks: usize,
    ) -> Result<Self, Box<dyn Error>> {
        let walls = walls.into_iter().map(|[x, z, to_x, to_z]| {
            let mut wall = Wall::new(Shape::rect([x, z], [to_x, to_z])?);
            wall.fixed = true;
            Ok(wall)
        });
        let walls = Walls::new(walls.collect::<Result<Vec<_>, stakeout_ai::Error>>()?)?;
        let mut level = Level::new(Bounds::new([0.0; 2], size), &walls);
        level.clearance = RADIUS;
        let baked = NavMesh::bake(&level, None)?;
        let mesh = Mesh::of(baked.triangles().map(|it| it.map(|at| [at.x, at.z])));
        Ok(Self { mesh, level, baked, speed, within, ticks })
    }

    /// Draws journeys, and keeps those that are on the floor and start apart.
    fn fill(
        &mut self,
        bodies: usize,
        mut draw: impl FnMut(usize) -> [Vec3; 2],
    ) -> Result<(), Box<dyn Error>> {
        let (navigator, journeys) = (self.mesh.navigator()?, &mut self.mesh.journeys);
        while journeys.len() < bodies {
            let ends = draw(journeys.len());
            let is_apart = |it: &Journey| ends[0].distance(it.ends[0].into()) > 0.7;
            if ends.iter().all(|&it| navigator.is_walkable(it)) && journeys.iter().all(is_apart) {
                journeys.push(Journey { ends: ends.map(|it| [it.x, it.z]), published: None });
            }
        }
        Ok(())
    }

    /// The bodies at their starts, with no orders yet.
    pub fn navigation(&self) -> Result<Navigation, stakeout_ai::Error> {
        let mut navigation = Navigation::new(Rate::new(60)?);
        navigation
            .set_navigator(Box::new(MeshNavigator::new(self.level.clone(), self.baked.clone())?));
        let mut body = Body::new(self.speed, RADIUS);
        body.solid = true;
        for (slot, journey) in (0..).zip(&self.mesh.journeys) {
            navigation.add(ActorId::new(slot, 0), journey.ends[0].into(), body)?;
        }
        Ok(navigation)
    }

    /// Plans and walks every journey, and notes where each body is after each tick.
    pub fn walk(
        &self,
        navigation: &mut Navigation,
        places: &mut Vec<Vec3>,
    ) -> Result<(), stakeout_ai::Error> {
        let journeys = || (0..).map(|slot| ActorId::new(slot, 0)).zip(&self.mesh.journeys);
        let goal = |journey: &Journey| Goal::new(journey.ends[1]).within(self.within);
        let mut at: Vec<Vec3> = journeys().map(|(_, it)| it.ends[0].into()).collect();
        let mut idle: Vec<ActorId> = journeys().map(|(actor, _)| actor).collect();
        for tick in 0..self.ticks as u64 {
            navigation.observe(tick, &mut |actor, event| {
                if let RouteEvent::Failed { .. } = event {
                    idle.push(actor);
                }
            });
            for actor in idle.drain(..) {
                navigation.go(actor, goal(&self.mesh.journeys[actor.slot()]))?;
            }
            navigation.advance(tick, &mut Meter::default(), &mut |_, _| {});
            for ((actor, _), at) in journeys().zip(&mut at) {
                *at = *at + navigation.velocity(actor) * (1.0 / 60.0);
                navigation.set_position(actor, *at)?;
            }
            places.extend_from_slice(&at);
        }
        Ok(())
    }

    /// Judges where each body was after each tick.
    pub fn judge(&self, places: &[Vec3]) -> Quality {
        let journeys = &self.mesh.journeys;
        let (mut pairs, mut arrived) =
            (std::collections::BTreeSet::new(), vec![None; journeys.len()]);
        for (tick, at) in places.chunks(journeys.len()).enumerate() {
            for (one, &place) in at.iter().enumerate() {
                if place.distance(journeys[one].ends[1].into()) <= f64::from(self.within) + 0.01 {
                    arrived[one].get_or_insert(tick);
                }
                let is_inside =
                    |&other: &usize| place.distance(at[other]) < 2.0 * f64::from(RADIUS) - 0.01;
                pairs.extend((0..one).filter(is_inside).map(|other| (one, other)));
            }
        }
        let ticks: usize = arrived.iter().map(|it| it.unwrap_or(self.ticks)).sum();
        let seconds = ticks as f64 / 60.0 / journeys.len() as f64;
        Quality { overlaps: pairs.len(), arrivals: arrived.iter().flatten().count(), seconds }
    }
}
