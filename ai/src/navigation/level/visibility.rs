//! The search from corner to corner. One step tests one line.

use std::task::{Poll, ready};

use super::grown::Grown;
use super::journal::Moment;
use crate::Vec3;
use crate::navigation::route::length;
use crate::navigation::{Failure, Found, Request};

/// How many metres past the clearance an end may be from the walkable ground.
const JOIN_METRES: f64 = 4.0;
/// The most points that one step passes over as too far to matter.
const SKIPS: usize = 64;
const START: usize = 0;

type Answer = Poll<Result<Found, Failure>>;

/// The level that a search is on.
#[derive(Clone, Copy)]
pub(super) struct Arena<'a> {
    pub(super) grown: &'a Grown,
    pub(super) moment: &'a Moment,
}

impl Arena<'_> {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.grown.is_clear(self.moment, from, to)
    }
}

#[derive(Debug)]
pub(super) struct Visibility {
    stage: Stage,
    /// The start, and then every turning point of a closed wall.
    nodes: Vec<Node>,
    /// The walkable point that the search makes for, unless it just explores.
    goal: Option<Vec3>,
    best: Option<Arrival>,
    pub(super) route: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    point: Vec3,
    cost: f64,
    parent: usize,
    settled: bool,
}

/// The last leg of a route.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    point: Vec3,
    cost: f64,
    parent: usize,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Start(Option<Shore>),
    Goal(Option<Shore>),
    /// Choosing the next node to look round from.
    Choosing,
    Looking {
        from: usize,
        next: usize,
    },
    /// Going through the walkable points near the goal, for one that can be reached.
    Settling(Shore),
    Reaching {
        shore: Shore,
        point: Vec3,
        next: usize,
        best: Option<Arrival>,
    },
}

/// Goes through the places where the walkable ground can be nearest to a point that is not on
/// it: the foot of the point on each edge, and then wherever two edges meet.
#[derive(Clone, Copy, Debug)]
struct Shore {
    point: Vec3,
    best: Option<Vec3>,
    within: f64,
    /// The first of two edges, or none while feet are tried.
    first: Option<usize>,
    second: usize,
}

impl Shore {
    fn new(point: Vec3, within: f64) -> Self {
        Self { point, best: None, within, first: None, second: 0 }
    }

    /// The next walkable point that beats the best, or none when all have been tried.
    fn next(&mut self, arena: Arena<'_>) -> Poll<Option<Vec3>> {
        let edges = &arena.grown.edges;
        for _ in 0..SKIPS {
            let Some(first) = self.first.map_or(Some(None), |at| edges.get(at).map(Some)) else {
                return Poll::Ready(None);
            };
            let matters = first.is_none_or(|edge| edge.beyond(self.point).abs() < self.within);
            let Some(second) = edges.get(self.second).filter(|_| matters) else {
                self.second = self.first.map_or(1, |at| at + 2);
                self.first = Some(self.second - 1);
                continue;
            };
            self.second += 1;
            let place = first.map_or(Some(second.foot(self.point)), |first| first.meets(second));
            match place.filter(|place| place.floor_distance(self.point) < self.within) {
                Some(place) if arena.is_clear(place, place) => return Poll::Ready(Some(place)),
                Some(_) => break,
                None => {}
            }
        }
        Poll::Pending
    }

    fn accept(&mut self, place: Vec3) {
        (self.best, self.within) = (Some(place), place.floor_distance(self.point));
    }
}

/// The point itself if it is walkable, or else the nearest that a body can walk straight to.
fn join(arena: Arena<'_>, shore: &mut Option<Shore>, at: Vec3, radius: f32) -> Poll<Option<Vec3>> {
    let shore = match shore {
        Some(shore) => shore,
        None if arena.is_clear(at, at) => return Poll::Ready(Some(at)),
        None if !arena.moment.is_open_ground(at) => return Poll::Ready(None),
        None => shore.insert(Shore::new(at, arena.grown.clearance + JOIN_METRES)),
    };
    let Some(place) = ready!(shore.next(arena)) else { return Poll::Ready(shore.best) };
    if arena.moment.walls.can_sweep(at, place, arena.moment.room(at, radius.into())) {
        shore.accept(place);
    }
    Poll::Pending
}

impl Visibility {
    pub(super) fn new(grown: &Grown) -> Self {
        let nodes = Vec::with_capacity(grown.turns.len() + 1);
        let route = Vec::with_capacity(grown.turns.len() + 4);
        Self { stage: Stage::Start(None), nodes, goal: None, best: None, route }
    }

    pub(super) fn begin(&mut self) {
        (self.stage, self.goal, self.best) = (Stage::Start(None), None, None);
        self.nodes.clear();
        self.route.clear();
    }

    /// Takes at most `most` steps, and says how many.
    pub(super) fn work(&mut self, arena: Arena<'_>, request: &Request, most: u64) -> (u64, Answer) {
        let mut answers = (1..=most).map(|used| (used, self.step(arena, request)));
        answers.find(|(_, answer)| answer.is_ready()).unwrap_or((most, Poll::Pending))
    }

    fn step(&mut self, arena: Arena<'_>, request: &Request) -> Answer {
        let (from, to) = (request.from.with_y(0.0), request.to.with_y(0.0));
        match self.stage {
            Stage::Start(ref mut shore) => {
                let start = ready!(join(arena, shore, from, request.radius));
                self.lay_nodes(arena, start.ok_or(Failure::StartBlocked)?);
            }
            Stage::Goal(ref mut shore) => {
                self.goal = ready!(join(arena, shore, to, request.radius));
                if self.goal.is_none() && !request.nearest {
                    return Poll::Ready(Err(Failure::GoalBlocked));
                }
                self.stage = Stage::Choosing;
            }
            Stage::Choosing => return self.choose(arena, request),
            Stage::Looking { from, next } => self.look(arena, from, next),
            Stage::Settling(ref mut shore) => match ready!(shore.next(arena)) {
                Some(point) => {
                    self.stage = Stage::Reaching { shore: *shore, point, next: START, best: None };
                }
                None => return self.finish(request, None),
            },
            Stage::Reaching { shore, point, next, best } => {
                self.reach(arena, shore, point, next, best)
            }
        }
        Poll::Pending
    }

    fn lay_nodes(&mut self, arena: Arena<'_>, start: Vec3) {
        let node = |point, cost| Node { point, cost, parent: START, settled: false };
        let turns = arena.grown.turns.iter().filter(|(wall, _)| arena.moment.blocks(*wall));
        self.nodes.push(node(start, 0.0));
        self.nodes.extend(turns.map(|&(_, point)| node(point, f64::INFINITY)));
        self.stage = Stage::Goal(None);
    }

    /// The least that a route through a point can cost, if it costs this much to get there.
    fn estimate(&self, point: Vec3, cost: f64) -> f64 {
        cost + self.goal.map_or(0.0, |goal| point.floor_distance(goal))
    }

    /// Settles the most promising node. If that sees the goal, no other route can be shorter.
    fn choose(&mut self, arena: Arena<'_>, request: &Request) -> Answer {
        let open = (0..).zip(&self.nodes).filter(|(_, it)| !it.settled && it.cost.is_finite());
        let estimates = open.map(|(index, node)| (self.estimate(node.point, node.cost), index));
        let Some((cost, from)) = estimates.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            if !request.nearest {
                return Poll::Ready(Err(Failure::NoRoute));
            }
            let point = self.nodes[START].point;
            self.best = Some(Arrival { point, cost: 0.0, parent: START });
            let within = point.floor_distance(request.to);
            self.stage = Stage::Settling(Shore::new(request.to.with_y(0.0), within));
            return Poll::Pending;
        };
        self.nodes[from].settled = true;
        if let Some(point) = self.goal.filter(|&goal| arena.is_clear(self.nodes[from].point, goal))
        {
            self.best = Some(Arrival { point, cost, parent: from });
            let fits = !request.nearest || arena.moment.fits(request.to, request.radius);
            return self.finish(request, fits.then_some(request.to));
        }
        self.stage = Stage::Looking { from, next: START };
        Poll::Pending
    }

    fn look(&mut self, arena: Arena<'_>, from: usize, next: usize) {
        let here = self.nodes[from];
        let cost = |node: &Node| here.cost + here.point.floor_distance(node.point);
        let mut others = self.nodes.iter_mut().enumerate().skip(next);
        let Some((at, node)) = others.find(|(_, node)| !node.settled && cost(node) < node.cost)
        else {
            return self.stage = Stage::Choosing;
        };
        if arena.is_clear(here.point, node.point) {
            (node.cost, node.parent) = (cost(node), from);
        }
        self.stage = Stage::Looking { from, next: at + 1 };
    }

    /// Looks for the cheapest last leg to a point, from the nodes that were reached.
    fn reach(
        &mut self,
        arena: Arena<'_>,
        mut shore: Shore,
        point: Vec3,
        next: usize,
        best: Option<Arrival>,
    ) {
        let costs = self.nodes.iter().map(|node| node.cost + node.point.floor_distance(point));
        let bound = best.map_or(f64::INFINITY, |best| best.cost);
        if let Some((parent, cost)) = costs.enumerate().skip(next).find(|&(_, cost)| cost < bound) {
            let sees = arena.is_clear(self.nodes[parent].point, point);
            let best = if sees { Some(Arrival { point, cost, parent }) } else { best };
            return self.stage = Stage::Reaching { shore, point, next: parent + 1, best };
        }
        if best.is_some() {
            shore.accept(point);
            self.best = best;
        }
        self.stage = Stage::Settling(shore);
    }

    fn finish(&mut self, request: &Request, end: Option<Vec3>) -> Answer {
        let Arrival { point, parent, .. } = self.best.ok_or(Failure::NoRoute)?;
        let back = |&at: &usize| (at != START).then(|| self.nodes[at].parent);
        let turns = std::iter::successors(Some(parent), back).map(|at| self.nodes[at].point);
        let points = end.into_iter().chain([point]).chain(turns).chain([request.from]);
        self.route.extend(points.map(|point| point.with_y(request.from.y)));
        self.route.dedup();
        self.route.reverse();
        Poll::Ready(Ok(Found::new(length(&self.route))))
    }
}
