//! The stages by which a request becomes a route on a grid.

use std::task::{Poll, ready};

use super::ends::{End, Ends};
use super::map::Map;
use super::smooth::{Corner, Probe, Smoother};
use crate::Vec3;
use crate::navigation::grid::{Back, Cell, Search};
use crate::navigation::{Failure, Found, Request, Route};

/// The most corners that a route may have before it is smoothed.
const ROUGH_CORNERS: usize = 8 * Route::MAX_POINTS;
/// The goal, its cell's centre and the next centre. No later corner is merged into these.
const GOAL_CORNERS: usize = 3;

type Answer = Poll<Result<Found, Failure>>;

#[derive(Debug)]
pub(super) struct Job {
    smooth: bool,
    stage: Stage,
    search: Search,
    smoother: Smoother,
    route: Vec<Vec3>,
    /// The most corners that there is room for.
    room: usize,
    cost: Option<f64>,
}

#[derive(Clone, Debug)]
enum Stage {
    Ends(Ends),
    /// Trying the straight line, which on the cheapest ground nothing can beat.
    Straight([End; 2], Probe),
    Searching([End; 2]),
    /// Reading the route back from the goal. It has come to this cell, in this direction.
    Linking([End; 2], Cell, Option<Back>),
    Smoothing,
}

impl Job {
    pub(super) fn new(map: &Map, smooth: bool) -> Self {
        let room = ROUGH_CORNERS.min(map.layout.all().len() + 8);
        Self {
            smooth,
            stage: Stage::Ends(Ends::default()),
            search: Search::new(&map.grid),
            smoother: Smoother::new(room),
            route: Vec::with_capacity(room.min(Route::MAX_POINTS)),
            room,
            cost: None,
        }
    }

    pub(super) fn begin(&mut self) {
        self.stage = Stage::Ends(Ends::default());
        self.smoother.corners.clear();
        self.route.clear();
        self.cost = None;
    }

    pub(super) fn route(&self) -> &[Vec3] {
        &self.route
    }

    /// Takes at most `most` steps, and says how many.
    pub(super) fn work(&mut self, map: &Map, request: &Request, most: u64) -> (u64, Answer) {
        let mut used = 0;
        while used < most {
            let answer = if let Stage::Searching(ends) = self.stage {
                let before = self.search.steps();
                let answer = self.search(map, request, ends, most - used);
                used += self.search.steps() - before;
                answer
            } else {
                used += 1;
                self.step(map, request)
            };
            if answer.is_ready() {
                return (used, answer);
            }
        }
        (used, Poll::Pending)
    }

    fn step(&mut self, map: &Map, request: &Request) -> Answer {
        match &mut self.stage {
            Stage::Ends(ends) => {
                let ends @ [start, goal] = ready!(ends.step(map, request))?;
                if self.smooth && !request.cost_only {
                    let line = Probe::new(map, start.point, goal.point, map.grid.cheapest());
                    self.stage = Stage::Straight(ends, line);
                } else {
                    self.begin_search(map, ends)?;
                }
            }
            &mut Stage::Straight(ends @ [start, _], ref mut line) => match ready!(line.step(map)) {
                Some(goal) => {
                    self.smoother.corners.extend([goal, Corner { point: start.point, ..goal }]);
                    return self.finish(request);
                }
                None => self.begin_search(map, ends)?,
            },
            &mut Stage::Linking(ends, cell, way) => {
                return self.link(map, request, ends, cell, way);
            }
            Stage::Smoothing => {
                ready!(self.smoother.step(map));
                return self.finish(request);
            }
            Stage::Searching(_) => {}
        }
        Poll::Pending
    }

    fn begin_search(&mut self, map: &Map, ends @ [start, goal]: [End; 2]) -> Result<(), Failure> {
        self.stage = Stage::Searching(ends);
        self.search.begin(&map.grid, start.cell, goal.cell).map_err(|_| Failure::NoRoute)
    }

    fn search(&mut self, map: &Map, request: &Request, ends: [End; 2], most: u64) -> Answer {
        let cost = ready!(self.search.settle(&map.grid, most)).cost().ok_or(Failure::NoRoute)?;
        self.cost = Some(cost * map.layout.cell);
        if request.cost_only {
            return Poll::Ready(Ok(Found::new(self.cost)));
        }
        let End { point, cell, .. } = ends[1];
        self.add(map, point);
        self.add(map, map.layout.centre(cell));
        self.stage = Stage::Linking(ends, cell, None);
        Poll::Pending
    }

    fn link(
        &mut self,
        map: &Map,
        request: &Request,
        ends @ [start, _]: [End; 2],
        cell: Cell,
        mut came: Option<Back>,
    ) -> Answer {
        let Some((way, run)) = self.search.link(&map.grid, cell) else {
            return self.close(map, request, ends);
        };
        if self.smoother.corners.len() + 4 > self.room {
            return Poll::Ready(Err(Failure::TooLong));
        }
        // The centres next to the two ends must be corners, for the ends to be led to them.
        let end = way.after(cell, run);
        let stops = [Some(1), Some(run - 1).filter(|&it| it > 1), Some(run).filter(|&it| it > 1)];
        let mut last = cell;
        for next in stops.into_iter().flatten().map(|steps| way.after(cell, steps)) {
            let cheapest = map.ground(last).min(map.ground(next));
            let corners = &mut self.smoother.corners;
            let same_leg = came == Some(way) && corners.len() > GOAL_CORNERS && next != start.cell;
            corners.pop_if(|before| same_leg && (before.cheapest == cheapest || !self.smooth));
            if next != start.cell {
                corners.push(Corner { point: map.layout.centre(next), cheapest });
            }
            (last, came) = (next, Some(way));
        }
        self.stage = Stage::Linking(ends, end, came);
        Poll::Pending
    }

    /// Adds the start, and cuts out the centres of the ends' own cells where they are not needed.
    fn close(&mut self, map: &Map, request: &Request, [start, goal]: [End; 2]) -> Answer {
        self.add(map, map.layout.centre(start.cell));
        self.add(map, start.point);
        let last = self.smoother.corners.len() - 1;
        for (end, centre, beyond) in [(start, last - 1, last - 2), (goal, 1, 2)] {
            let corners = &mut self.smoother.corners;
            let clear = || map.moment.keeps_clear(end.point, corners[beyond].point);
            if !end.joined && (!self.smooth || clear()) {
                corners[centre].point = end.point;
                for at in [centre, centre + 1] {
                    let (from, to) = (corners[at - 1].point, corners[at].point);
                    corners[at].cheapest = map.ground_between(from, to).0;
                }
            }
        }
        if !self.smooth {
            return self.finish(request);
        }
        self.smoother.begin();
        self.stage = Stage::Smoothing;
        Poll::Pending
    }

    /// Adds a corner that is only a few cells from the last.
    fn add(&mut self, map: &Map, point: Vec3) {
        let last = self.smoother.corners.last().map_or(point, |corner| corner.point);
        self.smoother.corners.push(Corner { point, cheapest: map.ground_between(last, point).0 });
    }

    /// Writes the route out from its start, level with it, and with no point that is not a turn.
    fn finish(&mut self, request: &Request) -> Answer {
        for corner in self.smoother.corners.iter().rev() {
            let point = corner.point.with_y(request.from.y);
            match self.route[..] {
                [.., last] if last == point => continue,
                [.., before, last] if is_on_the_way(before, last, point) => drop(self.route.pop()),
                _ if self.route.len() == Route::MAX_POINTS => {
                    return Poll::Ready(Err(Failure::TooLong));
                }
                _ => {}
            }
            self.route.push(point);
        }
        Poll::Ready(Ok(Found::new(self.cost)))
    }
}

fn is_on_the_way(from: Vec3, point: Vec3, to: Vec3) -> bool {
    let ([ax, _, az], [x, _, z], [bx, _, bz]) = (from.to_f64(), point.to_f64(), to.to_f64());
    (x - ax) * (bz - z) == (z - az) * (bx - x) && (x - ax) * (bx - x) + (z - az) * (bz - z) > 0.0
}
