//! The navigator that plans on a mesh, with storeys, links and doors.
//!
//! A shortest route turns only at corners that jut into the ground. So the lines between those are
//! found ahead of time, and a search is over that graph.

#[cfg(feature = "bake")]
mod bake;
mod chart;
mod graph;
mod join;
mod look;
mod nodes;
mod obstacles;
mod reference;
#[cfg(feature = "bake")]
mod regions;
mod search;
mod store;
mod surface;

use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;

use xxhash_rust::xxh3::xxh3_64;

use self::chart::{Chart, End, Seek};
use self::obstacles::{Leg, Panel};
use self::search::{Context, Search};
pub use self::surface::NavMesh;
use self::surface::{NONE, Spot};
use super::journal::{self, Journal, Moment};
use super::{Level, TerrainId};
use crate::geometry::{Bounds, Shape, Wall, WallId, foot, gap};
use crate::navigation::{Abilities, Failure, Found, Link, Navigator, Passage, Request, Way};
use crate::{Error, Meter, Name, Vec3, Work};

/// Metres beyond the clearance from a door at which a body stops to open it.
const ARM: f64 = 0.15;

/// Metres from the mesh within which a body is on it.
const ROUNDING: f32 = 0.002;

/// Plans on a [`NavMesh`], and finds the cheapest route over its storeys, links and doors.
///
/// The level's walls that the mesh was not baked round are kept the clearance from, and may open
/// and close at no cost. A clone shares all that took long to prepare.
///
/// ```
/// use stakeout_ai::geometry::{Faces, Wall, Walls};
/// use stakeout_ai::navigation::{Level, Link, MeshNavigator, NavMesh, Navigator};
///
/// let floor = |y: f32| [[0.0, y, 0.0], [9.0, y, 0.0], [0.0, y, 9.0]];
/// let floors = Faces::new([floor(0.0), floor(4.0)])?;
/// let mut level = Level::of_faces(&Walls::new([Wall::of_faces(floors.clone())])?);
/// level.links.push(Link::new("ladder", [1.0, 0.0, 1.0], [1.0, 4.0, 1.0]));
///
/// let navigator = MeshNavigator::new(level, NavMesh::new(&floors)?)?;
/// assert_eq!(navigator.path_cost([4.0, 0.0, 1.0].into(), [1.0, 4.0, 3.0].into()), Some(9.0));
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Debug)]
pub struct MeshNavigator {
    chart: Arc<Chart>,
    fingerprint: u64,
    now: Moment,
    /// The level as it was when the search under way began, and whether it may differ now.
    planned: Moment,
    behind: bool,
    search: Search,
    /// The search under way, and the steps that it has had.
    running: Option<(Request, u64)>,
    /// Scratch for questions asked outside a tick, made at the first.
    spare: Mutex<Option<Search>>,
}

impl Clone for MeshNavigator {
    /// It has the same doors and terrain, and no search under way.
    fn clone(&self) -> Self {
        Self::on(Arc::clone(&self.chart), self.fingerprint, self.now.clone())
    }
}

impl MeshNavigator {
    /// Prepares the mesh for searches. That may take as long as its bake, so do it while loading.
    pub fn new(level: Level, mesh: NavMesh) -> Result<Self, Error> {
        let (fingerprint, now) =
            (Self::fingerprint(&level) ^ mesh.0.fingerprint, Moment::with_storeys(&level));
        Ok(Self::on(Arc::new(Chart::new(level, mesh)?), fingerprint, now))
    }

    fn on(chart: Arc<Chart>, fingerprint: u64, now: Moment) -> Self {
        let (search, planned, spare) = (Search::new(&chart), now.clone(), Mutex::default());
        Self { chart, fingerprint, now, planned, behind: false, search, running: None, spare }
    }

    /// The mesh that it plans on.
    pub fn mesh(&self) -> &NavMesh {
        &self.chart.mesh
    }

    /// A hash of all in a level that one depends on.
    #[doc(hidden)]
    pub fn fingerprint(level: &Level) -> u64 {
        let walls: Vec<_> = level
            .walls
            .list()
            .iter()
            .map(|it| (it.name, &it.door, it.fixed, it.unmapped))
            .collect();
        let written = (
            journal::fingerprint(level),
            walls,
            &level.links,
            level.step,
            level.slope,
            level.has_floor,
        );
        xxh3_64(&postcard::to_allocvec(&written).unwrap_or_default())
    }

    fn work(&mut self, most: u64) -> (u64, Option<Result<Found, Failure>>) {
        let Some((request, steps)) = &mut self.running else {
            return (0, Some(Err(Failure::NoRoute)));
        };
        let (used, answer) =
            self.search.work(Context { chart: &self.chart, moment: &self.planned, request }, most);
        *steps += used;
        (used, answer)
    }

    fn place(&self, point: Vec3, near: Vec3) -> Option<End> {
        self.chart.place(point, near, Seek::Storey, &self.now)
    }

    /// The ground that a body is on or near, whatever walls are round it.
    fn under(&self, point: Vec3) -> Option<Spot> {
        let level = &self.chart.level;
        self.chart.surface().find(point, chart::reach(level), |at| {
            chart::is_sought(point, at.y, Seek::Below, level)
        })
    }

    fn closed(&self, wall: WallId) -> Option<&Wall> {
        self.chart.level.walls.list().get(wall.index()?).filter(|_| self.now.blocks(wall))
    }

    fn meets(&self, wall: &Wall, from: Vec3, to: Vec3, is_last: bool) -> bool {
        let Some(from) = self.under(from).map(|it| Spot { at: from.with_y(it.at.y), ..it }) else {
            return false;
        };
        obstacles::meets(
            wall,
            Leg { from, to, is_free: [true, is_last] },
            &self.chart.level,
            self.chart.surface(),
        )
    }
}

impl Navigator for MeshNavigator {
    fn begin(&mut self, request: &Request) {
        if std::mem::take(&mut self.behind) {
            self.planned.match_all(&self.now);
        }
        self.search.begin();
        self.running = Some((*request, 0));
    }

    fn step(&mut self, meter: &mut Meter) -> Poll<Result<Found, Failure>> {
        let (used, answer) = self.work(meter.left(Work::Steps));
        meter.charge(Work::Steps, used);
        self.running.take_if(|_| answer.is_some());
        answer.map_or(Poll::Pending, Poll::Ready)
    }

    fn route(&self) -> &[Vec3] {
        &self.search.route
    }

    fn cancel(&mut self) {
        self.running = None;
    }

    fn is_walkable(&self, point: Vec3) -> bool {
        self.place(point, Vec3::ZERO)
            .is_some_and(|end| end.lead() == 0.0 && self.now.keeps_clear(end.at, end.at))
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (Ok(from), Ok(to)) = self.chart.ends(&Request::new(from, to), &self.now) else {
            return false;
        };
        let Chart { obstacles, level, .. } = &*self.chart;
        let leg = Leg { from: from.spot, to: to.spot.at, is_free: [true; 2] };
        let mut is_clear = self.chart.surface().joins(from.spot, to.spot);
        if is_clear {
            obstacles.visit_met(leg, level, self.chart.surface(), |panel, _| {
                is_clear &= !self.now.blocks(obstacles.panels[panel].wall);
            });
        }
        is_clear
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.cost_of(&Request::new(from, to))
    }

    fn cost_of(&self, request: &Request) -> Option<f64> {
        request.validate().ok()?;
        let request = &Request { cost_only: true, nearest: false, ..*request };
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let search = spare.get_or_insert_with(|| Search::new(&self.chart));
        search.begin();
        search
            .work(Context { chart: &self.chart, moment: &self.now, request }, u64::MAX)
            .1?
            .ok()?
            .cost
    }

    fn reference_cost(&self, request: &Request) -> Option<f64> {
        reference::cost(Context { chart: &self.chart, moment: &self.now, request })
    }

    fn has_storeys(&self) -> bool {
        true
    }

    fn ground(&self, point: Vec3, near: f32) -> Option<Vec3> {
        Some(self.chart.place(point.with_y(near + 0.0), point, Seek::Nearest, &self.now)?.at)
    }

    fn along(&self, from: Vec3, to: Vec3, confined: bool) -> Vec3 {
        let Some(start) = self.under(from) else { return to };
        let surface = self.chart.surface();
        let end = match surface.walk(start, to) {
            Ok(end) => end.at,
            Err(_) if confined && start.at.floor_distance(from) > 0.01 => return from,
            Err((stop, [a, b])) if confined => {
                let slid = surface.spot(stop.triangle, Vec3::from_f64(foot(to, a, b)));
                if stop.at.floor_distance(to) < slid.at.floor_distance(to) {
                    stop.at
                } else {
                    slid.at
                }
            }
            Err((stop, _)) => to.with_y(self.under(to.with_y(stop.at.y)).unwrap_or(stop).at.y),
        };
        // A body keeps its height over the mesh, unless that is only rounding.
        let mut hover = Some(from.y - start.at.y).filter(|it| it.abs() > ROUNDING);
        if hover.is_some() {
            // At the edge of a step, rounding may also have put it over the other side.
            surface.visit_near(start.at, 0.01, |triangle| {
                let beside = surface.spot(triangle, from).at;
                let is_as_near =
                    beside.floor_distance(from) <= start.at.floor_distance(from) + 0.01;
                hover.take_if(|_| is_as_near && (beside.y - from.y).abs() <= 0.01);
            });
        }
        end.with_y(end.y + hover.unwrap_or(0.0))
    }

    fn abilities(&self, can: &[Name]) -> Abilities {
        self.chart.obstacles.abilities(can)
    }

    fn link(&self, from: Vec3, to: Vec3, can: Abilities) -> Option<Passage> {
        let links =
            (0..2 * self.chart.links.len() as u32).filter_map(|end| self.chart.link(end, can));
        let links =
            links.filter(|(_, ends)| ends.map(|end| end.at) == [from, to]).map(|(link, _)| link);
        let seconds = |link: &&Link| link.gate.takes.map_or(f64::INFINITY, |it| it.seconds());
        let link = links.min_by(|a, b| seconds(a).total_cmp(&seconds(b)))?;
        Some(Passage::new(Way::Link(link.name), from, to, &link.gate))
    }

    fn door(&self, from: Vec3, to: Vec3, is_last: bool, can: Abilities) -> Option<Passage> {
        let Chart { obstacles, level, .. } = &*self.chart;
        let passage = |panel: &Panel| {
            let is_near = |it: &Shape| it.distance(from) <= f64::from(level.clearance) + ARM;
            let wall = self.closed(panel.wall).filter(|_| panel.opens_for(can))?;
            let gate = wall.door.as_ref().filter(|_| wall.shapes.iter().any(is_near))?;
            self.meets(wall, from, to, is_last)
                .then(|| Passage::new(Way::Door(panel.wall), from, to, gate))
        };
        let mut first: Option<(usize, Passage)> = None;
        obstacles.visit_near(Bounds::around(from, ARM), |number| {
            if first.is_none_or(|(other, _)| number < other) {
                first = passage(&obstacles.panels[number]).map(|it| (number, it)).or(first);
            }
        });
        first.map(|(_, passage)| passage)
    }

    fn floor(&self) -> Option<Bounds> {
        Some(self.now.floor)
    }

    fn connects(&self, from: Vec3, to: Vec3) -> Option<bool> {
        let (start, goal) = self.chart.ends(&Request::new(from, to), &self.now);
        let is_joined = self.chart.island(start.ok()?.spot) == self.chart.island(goal.ok()?.spot);
        let is_sure =
            !is_joined || self.chart.links.is_empty() && self.chart.obstacles.panels.is_empty();
        is_sure.then_some(is_joined)
    }

    /// Triangles are measured to by the edge of the mesh, so a drop counts as a wall does.
    fn clearance(&self, point: Vec3) -> Option<f64> {
        const FARTHEST: f64 = 16.0;
        let (Chart { level, .. }, surface) = (&*self.chart, self.chart.surface());
        let walls = self.now.gap(point, f64::INFINITY);
        let Some(spot) = self.under(point).filter(|_| level.walls.has_faces()) else {
            return walls;
        };
        let (off, mut edge) = (spot.at.floor_distance(point), FARTHEST);
        surface.visit_near(point, walls.map_or(FARTHEST, |it| it.min(FARTHEST)), |triangle| {
            let triangle = &surface.triangles[triangle as usize];
            for [a, b] in
                (0..3).filter(|&it| triangle.beyond[it] == NONE).map(|it| triangle.edge(it))
            {
                if a.is_level_with(point) || b.is_level_with(point) {
                    edge = edge.min(gap(point, a, b));
                }
            }
        });
        let faces = (f64::from(level.clearance) + if off > 0.0 { -off } else { edge }).max(0.0);
        Some(walls.map_or(faces, |walls| walls.min(faces)))
    }

    fn has_room(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.now.has_room(from, to, radius) && self.along(from, to, true).floor_distance(to) == 0.0
    }

    fn separates(&self, from: Vec3, to: Vec3) -> bool {
        self.now.separates(from, to)
            || self.now.walls.has_faces_between(from, to, self.chart.level.height / 2.0)
    }

    fn least_through(&self, wall: WallId, from: Vec3, to: Vec3) -> f64 {
        if self.chart.links.is_empty() {
            self.now.least_through(wall, from, to, self.chart.level.clearance)
        } else {
            0.0
        }
    }

    fn wall_reach(&self) -> Option<f32> {
        Some(self.chart.level.clearance)
    }

    fn largest_radius(&self) -> f32 {
        self.chart.level.clearance
    }

    fn widened(&self, radius: f32) -> Option<Box<dyn Navigator>> {
        let chart = self.chart.widened(radius).ok()?;
        let mut now = Moment::with_storeys(&chart.level);
        now.match_all(&self.now);
        Some(Box::new(Self::on(chart, self.fingerprint, now)))
    }

    fn set_wall_open(&mut self, wall: WallId, open: bool) -> Result<bool, Error> {
        let listed = wall.index().and_then(|index| self.chart.level.walls.list().get(index));
        if listed.is_some_and(|it| it.is_fixed() && it.stops_routes() && it.open != open) {
            return Err(Error::Invalid {
                what: "a wall that opens or closes",
                must_be: "one that the mesh is not baked round",
            });
        }
        self.behind = true;
        self.now.set_open(wall, open)
    }

    fn obstructs(&self, wall: WallId, from: Vec3, to: Vec3) -> bool {
        self.closed(wall).is_some_and(|wall| self.meets(wall, from, to, false))
    }

    fn set_terrain(&mut self, terrain: TerrainId, cost: u8) -> Result<(), Error> {
        self.now.set_terrain(terrain, cost)?;
        self.behind = true;
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.save_into(&mut bytes);
        bytes
    }

    fn save_into(&self, bytes: &mut Vec<u8>) {
        Journal::write(
            self.fingerprint,
            [&self.planned, &self.now],
            self.running,
            self.behind,
            bytes,
        );
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Error> {
        let Journal { planned, now, search, behind } =
            Journal::read(self.fingerprint, &self.now, saved)?;
        self.planned.load(planned);
        self.now.load(now);
        (self.running, self.behind) = (search.map(|(request, _)| (request, 0)), behind);
        self.search.begin();
        // Only a damaged count reaches the end, and a search that has ended can take no more steps.
        if self.work(search.map_or(0, |(_, steps)| steps)).1.is_some() {
            self.running = search.map(|(request, _)| (request, 0));
            self.search.begin();
        }
        Ok(())
    }

    fn level(&self) -> Option<&Level> {
        Some(&self.chart.level)
    }
}
