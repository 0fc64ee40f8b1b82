//! The navigator that searches cells.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};
use std::task::{Poll, ready};

use super::ends::{End, Ends};
use super::job::Job;
use super::journal::{Journal, Moment};
use super::map::Map;
use super::{GridSettings, Level, TerrainId};
use crate::geometry::{Bounds, WallId};
use crate::navigation::grid::{self, Cell, Search};
use crate::navigation::{Failure, Found, Navigator, Request};
use crate::{Error, Meter, Vec3, Work};

/// Plans on a grid laid over the floor, and smooths what it finds.
///
/// A cell is blocked when a wall overlaps its inside, or its centre is nearer than the clearance
/// to a wall or to the floor's edge. An end that is too near a wall is joined to the nearest free
/// cell that a body can walk straight to.
#[derive(Debug)]
pub struct GridNavigator {
    settings: GridSettings,
    now: Moment,
    /// The cells stay as they were while a search is under way.
    map: Map,
    behind: bool,
    job: Job,
    /// The search under way, and the steps that it has had.
    running: Option<(Request, u64)>,
    /// Scratch for questions asked outside a tick, made at the first.
    spare: Mutex<Option<Search>>,
}

impl GridNavigator {
    /// Lays the grid. On a large level that takes many milliseconds, so do it while loading.
    pub fn new(level: Level, settings: GridSettings) -> Result<Self, Error> {
        let map = Map::new(level, &settings)?;
        let (now, job) = (map.moment.clone(), Job::new(&map, settings.smooth));
        Ok(Self { settings, now, map, behind: false, job, running: None, spare: Mutex::default() })
    }

    fn catch_up(&mut self) {
        if self.running.is_none() && std::mem::take(&mut self.behind) {
            self.map.catch_up(&self.now);
        }
    }

    /// The cells as they would be with no search under way. It may allocate.
    fn current(&self) -> Cow<'_, Map> {
        let mut map = Cow::Borrowed(&self.map);
        if self.behind {
            map.to_mut().catch_up(&self.now);
        }
        map
    }

    fn cell(&self, point: Vec3) -> Option<Cell> {
        self.now.is_on_floor(point).then(|| self.map.layout.holding(point))
    }

    fn work(&mut self, most: u64) -> (u64, Poll<Result<Found, Failure>>) {
        let Some((request, steps)) = &mut self.running else {
            return (0, Poll::Ready(Err(Failure::NoRoute)));
        };
        let (used, answer) = self.job.work(&self.map, request, most);
        *steps += used;
        (used, answer)
    }
}

impl Navigator for GridNavigator {
    fn begin(&mut self, request: &Request) {
        self.cancel();
        self.job.begin();
        self.running = Some((*request, 0));
    }

    fn step(&mut self, meter: &mut Meter) -> Poll<Result<Found, Failure>> {
        let (used, answer) = self.work(meter.left(Work::Steps));
        meter.charge(Work::Steps, used);
        let answer = ready!(answer);
        self.cancel();
        Poll::Ready(answer)
    }

    fn route(&self) -> &[Vec3] {
        self.job.route()
    }

    fn cancel(&mut self) {
        self.running = None;
        self.catch_up();
    }

    fn is_walkable(&self, point: Vec3) -> bool {
        let is_free = |cell| match self.behind {
            true => self.map.is_free(cell, &self.now),
            false => self.map.grid.cost(cell) != 0,
        };
        self.cell(point).is_some_and(is_free) && self.now.keeps_clear(point, point)
    }

    fn floor(&self) -> Option<Bounds> {
        Some(self.now.floor)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.now.is_clear(from, to)
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        let (start, goal, map) = (self.cell(from)?, self.cell(to)?, self.current());
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let search = spare.get_or_insert_with(|| Search::new(&map.grid));
        search.begin(&map.grid, start, goal).ok()?;
        let Poll::Ready(outcome) = search.settle(&map.grid, u64::MAX) else { return None };
        Some(outcome.cost()? * map.layout.cell)
    }

    fn reference_cost(&self, request: &Request) -> Option<f64> {
        let map = self.current();
        let [start, goal] = Ends::find(&map, request).ok()?;
        let (outcome, _) = grid::reference(&map.grid, start.cell, goal.cell).ok()?;
        Some(outcome.cost()? * map.layout.cell)
    }

    fn connects(&self, from: Vec3, to: Vec3) -> Option<bool> {
        let region = |point| self.map.grid.region(self.cell(point)?).filter(|_| !self.behind);
        Some(region(from)? == region(to)?)
    }

    fn clearance(&self, point: Vec3) -> Option<f64> {
        self.now.gap(point, f64::INFINITY)
    }

    fn reaches(&self, request: &Request) -> Option<bool> {
        let is_joined = |[start, goal]: [End; 2]| self.map.grid.connects(start.cell, goal.cell);
        (!self.behind).then(|| Ends::find(&self.map, request).is_ok_and(is_joined))
    }

    fn has_room(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.now.has_room(from, to, radius)
    }

    fn separates(&self, from: Vec3, to: Vec3) -> bool {
        self.now.separates(from, to)
    }

    fn least_through(&self, wall: WallId, from: Vec3, to: Vec3) -> f64 {
        self.now.least_through(wall, from, to, self.map.level.clearance + self.settings.cell)
    }

    fn wall_reach(&self) -> Option<f32> {
        Some(self.map.level.clearance + self.settings.cell)
    }

    fn largest_radius(&self) -> f32 {
        self.map.level.clearance
    }

    fn widened(&self, radius: f32) -> Option<Box<dyn Navigator>> {
        let mut wider = Self::new(self.map.level.widened(radius), self.settings).ok()?;
        wider.now.match_all(&self.now);
        wider.map.catch_up(&wider.now);
        Some(Box::new(wider))
    }

    fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        let changed = self.now.set_open(wall, open)?;
        if self.running.is_some() || self.behind {
            self.behind |= changed;
            self.catch_up();
        } else if self.map.match_wall(&self.now, wall) {
            self.map.grid.publish();
        }
        Ok(changed)
    }

    fn obstructs(&self, wall: WallId, from: Vec3, to: Vec3) -> bool {
        self.now.obstructs(wall, from, to)
    }

    fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        self.now.set_terrain(terrain, cost)?;
        self.behind = true;
        self.catch_up();
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.save_into(&mut bytes);
        bytes
    }

    fn save_into(&self, bytes: &mut Vec<u8>) {
        Journal::write(
            self.settings,
            [&self.map.moment, &self.now],
            self.running,
            self.behind,
            bytes,
        );
    }

    fn level(&self) -> Option<&Level> {
        Some(&self.map.level)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Error> {
        let Journal { planned, now, search, behind } =
            Journal::read(self.settings, &self.now, saved)?;
        self.now.load(planned);
        self.map.catch_up(&self.now);
        self.running = search.map(|(request, _)| (request, 0));
        self.job.begin();
        // Only a damaged count reaches the end, and a search that has ended can take no more steps.
        if self.work(search.map_or(0, |(_, steps)| steps)).1.is_ready() {
            self.running = search.map(|(request, _)| (request, 0));
            self.job.begin();
        }
        self.now.load(now);
        self.behind = behind;
        Ok(())
    }
}
