//! The navigator that needs no grid.

use std::task::Poll;

use super::grown::Grown;
use super::journal::{Journal, Moment};
use super::visibility::{Arena, Visibility};
use super::{Level, TerrainId};
use crate::geometry::{Bounds, WallId};
use crate::navigation::{Failure, Found, Navigator, Request};
use crate::{Error, Meter, Vec3, Work};

/// Plans from corner to corner, for a small arena. The work grows with the square of the corners.
///
/// Walls grow by the clearance and the floor shrinks by it. A route is the shortest that stays out
/// of the grown walls and turns only 0.08 m outside their corners. Terrain is ignored.
#[derive(Debug)]
pub struct CornerNavigator {
    level: Level,
    grown: Grown,
    now: Moment,
    /// The walls as they were when the search began.
    planned: Moment,
    search: Visibility,
    /// The search under way, and the steps that it has had.
    running: Option<(Request, u64)>,
}

impl CornerNavigator {
    /// The most corners that a level's walls may have in all. A box has four, and a block of solid
    /// tiles counts as a box.
    pub const MAX_CORNERS: usize = 2048;

    /// Grows the walls, or fails if they have too many corners.
    pub fn new(level: Level) -> Result<Self, Error> {
        let (grown, now) = (Grown::new(&level, Self::MAX_CORNERS)?, Moment::new(&level));
        let (planned, search) = (now.clone(), Visibility::new(&grown));
        Ok(Self { level, grown, now, planned, search, running: None })
    }

    /// Says whether [`new`](Self::new) would accept the level.
    #[doc(hidden)]
    pub fn check(level: &Level) -> Result<(), Error> {
        Grown::new(level, Self::MAX_CORNERS).map(drop)
    }

    fn work(&mut self, most: u64) -> (u64, Poll<Result<Found, Failure>>) {
        let Some((request, steps)) = &mut self.running else {
            return (0, Poll::Ready(Err(Failure::NoRoute)));
        };
        let arena = Arena { grown: &self.grown, moment: &self.planned };
        let (used, answer) = self.search.work(arena, request, most);
        *steps += used;
        (used, answer)
    }
}

impl Navigator for CornerNavigator {
    fn begin(&mut self, request: &Request) {
        for wall in self.now.wall_ids() {
            self.planned.match_wall(&self.now, wall);
        }
        self.search.begin();
        self.running = Some((*request, 0));
    }

    fn step(&mut self, meter: &mut Meter) -> Poll<Result<Found, Failure>> {
        let (used, answer) = self.work(meter.left(Work::Steps));
        meter.charge(Work::Steps, used);
        self.running.take_if(|_| answer.is_ready());
        answer
    }

    fn route(&self) -> &[Vec3] {
        &self.search.route
    }

    fn is_direct(&self, request: &Request) -> bool {
        self.grown.is_clear(&self.now, request.from, request.to)
            && (!request.nearest || self.now.fits(request.to, request.radius))
    }

    fn cancel(&mut self) {
        self.running = None;
    }

    fn is_walkable(&self, point: Vec3) -> bool {
        self.grown.is_clear(&self.now, point, point)
    }

    fn floor(&self) -> Option<Bounds> {
        Some(self.now.floor)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.now.is_clear(from, to)
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.reference_cost(&Request::new(from, to))
    }

    fn reference_cost(&self, request: &Request) -> Option<f64> {
        request.validate().ok()?;
        let arena = Arena { grown: &self.grown, moment: &self.now };
        match Visibility::new(&self.grown).work(arena, request, u64::MAX) {
            (_, Poll::Ready(Ok(found))) => found.cost,
            _ => None,
        }
    }

    fn clearance(&self, point: Vec3) -> Option<f64> {
        self.now.gap(point, f64::INFINITY)
    }

    fn has_room(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.now.has_room(from, to, radius)
    }

    fn separates(&self, from: Vec3, to: Vec3) -> bool {
        self.now.separates(from, to)
    }

    fn least_through(&self, wall: WallId, from: Vec3, to: Vec3) -> f64 {
        self.now.least_through(wall, from, to, 2.0 * self.level.clearance)
    }

    fn wall_reach(&self) -> Option<f32> {
        Some(2.0 * self.level.clearance)
    }

    fn largest_radius(&self) -> f32 {
        self.level.clearance
    }

    fn widened(&self, radius: f32) -> Option<Box<dyn Navigator>> {
        let mut wider = Self::new(self.level.widened(radius)).ok()?;
        wider.now.match_all(&self.now);
        Some(Box::new(wider))
    }

    fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        self.now.set_open(wall, open)
    }

    fn obstructs(&self, wall: WallId, from: Vec3, to: Vec3) -> bool {
        self.now.obstructs(wall, from, to)
    }

    fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        self.now.set_terrain(terrain, cost)
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.save_into(&mut bytes);
        bytes
    }

    fn save_into(&self, bytes: &mut Vec<u8>) {
        Journal::write((), [&self.planned, &self.now], self.running, false, bytes);
    }

    fn level(&self) -> Option<&Level> {
        Some(&self.level)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Error> {
        let Journal { planned, now, search, .. } = Journal::read((), &self.now, saved)?;
        self.planned.load(planned);
        self.now.load(now);
        self.running = search.map(|(request, _)| (request, 0));
        self.search.begin();
        // Only a damaged count reaches the end, and a search that has ended can take no more steps.
        if self.work(search.map_or(0, |(_, steps)| steps)).1.is_ready() {
            self.running = search.map(|(request, _)| (request, 0));
            self.search.begin();
        }
        Ok(())
    }
}
