//! A navigator: in the crypt everything moves along the aisles, with one turn at most.

use std::task::Poll;

use stakeout::ai::geometry::WallId;
use stakeout::ai::navigation::{Failure, Found, Level, Navigator, Request};
use stakeout::ai::{Error, Meter, Vec3, Work};

pub(crate) struct Aisles {
    level: Level,
    /// The start, the turn and the goal.
    route: [Vec3; 3],
}

impl Aisles {
    pub(crate) fn new(mut level: Level) -> Result<Self, Error> {
        level.walls = level.walls.mapped();
        Ok(Self { level, route: [Vec3::ZERO; 3] })
    }

    /// East or west first, if that way is clear.
    fn turn(&self, from: Vec3, to: Vec3) -> Result<Vec3, Failure> {
        if !self.is_walkable(to) {
            return Err(Failure::GoalBlocked);
        }
        let turns = [Vec3::xz(to.x, from.z), Vec3::xz(from.x, to.z)];
        let is_open = |turn: &Vec3| self.is_clear(from, *turn) && self.is_clear(*turn, to);
        turns.into_iter().find(is_open).ok_or(Failure::NoRoute)
    }
}

impl Navigator for Aisles {
    fn begin(&mut self, request: &Request) {
        self.route = [request.from, request.from, request.to].map(|point| point.with_y(0.0));
    }

    fn step(&mut self, meter: &mut Meter) -> Poll<Result<Found, Failure>> {
        if !meter.spend(Work::Steps) {
            return Poll::Pending;
        }
        let [from, _, to] = self.route;
        Poll::Ready(self.turn(from, to).map(|turn| {
            self.route[1] = turn;
            Found::new(from.distance(turn) + turn.distance(to))
        }))
    }

    fn route(&self) -> &[Vec3] {
        &self.route
    }

    fn is_walkable(&self, point: Vec3) -> bool {
        self.level.floor.contains(point) && self.is_clear(point, point)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.level.walls.can_sweep(from, to, self.level.clearance.into())
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.turn(from, to).ok().map(|turn| from.floor_distance(turn) + turn.floor_distance(to))
    }

    fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        self.level.walls.set_open(wall, open)
    }
}
