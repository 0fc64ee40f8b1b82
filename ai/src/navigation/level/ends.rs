//! Finds the cells between which a search runs.

use std::task::{Poll, ready};

use super::map::Map;
use super::scan::Scan;
use crate::Vec3;
use crate::navigation::grid::Cell;
use crate::navigation::{Failure, Request};

/// How many cells past the clearance, or else how many metres, an end may be from its cell.
const JOIN_CELLS: f64 = 8.0;
const JOIN_METRES: f64 = 4.0;

/// One end of a route.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub(super) point: Vec3,
    pub(super) cell: Cell,
    /// Whether the point is not walkable, and is reached only from the cell's centre.
    pub(super) joined: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ends {
    start: Option<End>,
    /// Whether the goal has been given up for the nearest cell that can be reached.
    settling: bool,
    scan: Option<Scan>,
}

impl Ends {
    /// Both ends, all at once.
    pub(super) fn find(map: &Map, request: &Request) -> Result<[End; 2], Failure> {
        let mut ends = Self::default();
        loop {
            if let Poll::Ready(found) = ends.step(map, request) {
                return found;
            }
        }
    }

    /// Ends with two cells that a route joins.
    pub(super) fn step(&mut self, map: &Map, request: &Request) -> Poll<Result<[End; 2], Failure>> {
        let (from, to) = (request.from.with_y(0.0), request.to.with_y(0.0));
        // A cost is between the cells that hold the points, wherever in them the points are.
        let own_cell = |point| {
            let cell = map.layout.holding(point);
            let counts = request.cost_only && map.moment.is_on_floor(point);
            (counts && map.grid.cost(cell) != 0).then_some(End { point, cell, joined: false })
        };
        let start = match self.start.or_else(|| own_cell(from)) {
            Some(start) => start,
            None => {
                ready!(self.join(map, from, to, request.radius)).ok_or(Failure::StartBlocked)?
            }
        };
        self.start = Some(start);
        if !self.settling {
            let goal = if request.cost_only {
                own_cell(to)
            } else {
                ready!(self.join(map, to, from, request.radius))
            };
            match goal.filter(|_| !request.nearest || map.moment.fits(to, request.radius)) {
                Some(goal) if map.grid.connects(start.cell, goal.cell) => {
                    return Poll::Ready(Ok([start, goal]));
                }
                _ if request.nearest => self.settling = true,
                Some(_) => return Poll::Ready(Err(Failure::NoRoute)),
                None => return Poll::Ready(Err(Failure::GoalBlocked)),
            }
        }
        let within = map.layout.centre(start.cell).floor_distance(to);
        let scan = self.scan.get_or_insert_with(|| Scan::new(&map.layout, to, from, within));
        let region = map.grid.region(start.cell);
        let cell = ready!(scan.step(&map.layout, |cell| map.grid.region(cell) == region));
        let cell = cell.unwrap_or(start.cell);
        Poll::Ready(Ok([start, End { point: map.layout.centre(cell), cell, joined: false }]))
    }

    fn join(&mut self, map: &Map, point: Vec3, other: Vec3, radius: f32) -> Poll<Option<End>> {
        let Map { layout, moment, grid, .. } = map;
        if self.scan.is_none() {
            let cell = layout.holding(point);
            if !moment.is_open_ground(point) {
                return Poll::Ready(None);
            }
            if grid.cost(cell) != 0 {
                let joined = !moment.keeps_clear(point, point);
                return Poll::Ready(Some(End { point, cell, joined }));
            }
        }
        let within = (f64::from(map.level.clearance) + JOIN_CELLS * layout.cell).max(JOIN_METRES);
        let scan = self.scan.get_or_insert_with(|| Scan::new(layout, point, other, within));
        let room = moment.room(point, radius.into());
        let in_reach =
            |cell| grid.cost(cell) != 0 && moment.walls.can_sweep(point, layout.centre(cell), room);
        let cell = ready!(scan.step(layout, in_reach));
        self.scan = None;
        Poll::Ready(cell.map(|cell| End { point, cell, joined: true }))
    }
}
