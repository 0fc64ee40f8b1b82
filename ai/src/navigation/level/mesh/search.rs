//! One search, a step at a time.
//!
//! A look from the goal finds the nodes that see it, and its bearings. A look from the start finds
//! the first nodes, and A* joins the two. If that fails and the nearest point will do, the edges of
//! the ground are tried, nearest first, until one is in view of a node that was reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::chart::{Chart, End};
use super::graph::Bearings;
use super::look::Look;
use super::obstacles::Leg;
use super::surface::{NONE, Spot};
use crate::Vec3;
use crate::geometry::foot;
use crate::navigation::level::journal::Moment;
use crate::navigation::{Failure, Found, Request, Route};

/// The triangles that a look goes through in one step, and the shores that are measured in one.
const TRIANGLES: usize = 16;
const SHORES: usize = 64;
/// Metres within which a turn is left out beside a point that must be in the route.
const BESIDE: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Placing,
    FromGoal,
    FromStart,
    Spreading,
    /// It has measured this many shores.
    Measuring(usize),
    Picking,
    FromShore,
}

/// What a search knows of a node. It counts only if its `search` is this one's number.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    cost: f64,
    search: u32,
    parent: u32,
    /// What is left at the least, or below zero before that is worked out.
    estimate: f32,
    is_settled: bool,
    sees_goal: bool,
    is_by_link: bool,
}

/// All that a search reads.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) chart: &'a Chart,
    pub(super) moment: &'a Moment,
    pub(super) request: &'a Request,
}

#[derive(Debug)]
pub(super) struct Search {
    phase: Phase,
    look: Look,
    front: Front,
    pub(super) route: Vec<Vec3>,
}

#[derive(Debug)]
struct Front {
    number: u32,
    marks: Vec<Mark>,
    /// The bits of a cost, over a node or a shore.
    open: BinaryHeap<Reverse<u64>>,
    start: End,
    goal: End,
    /// The goal's. They are unknown if the search is only to find what can be reached.
    bearings: Bearings,
    goal_to_link: f32,
    /// The cost of the best route so far, and its last node.
    best: (f64, u32),
}

type Answer = Result<Found, Failure>;

fn entry(cost: f64, item: u32) -> Reverse<u64> {
    Reverse(u64::from((cost as f32).to_bits()) << 32 | u64::from(item))
}

impl Search {
    pub(super) fn new(chart: &Chart) -> Self {
        let (nodes, surface) = (chart.graph.nodes.len(), chart.surface());
        let room =
            (chart.graph.edges.len() + 3 * nodes).max(chart.shores.len() + surface.triangles.len());
        let front = Front {
            number: 0,
            marks: vec![Mark::default(); nodes],
            open: BinaryHeap::with_capacity(room),
            start: End::default(),
            goal: End::default(),
            bearings: Bearings::UNKNOWN,
            goal_to_link: 0.0,
            best: (0.0, NONE),
        };
        Self {
            phase: Phase::Placing,
            look: Look::new(surface),
            front,
            route: Vec::with_capacity(Route::MAX_POINTS),
        }
    }

    pub(super) fn begin(&mut self) {
        self.phase = Phase::Placing;
    }

    /// Takes at most so many steps. It gives how many it took, and the answer if that was enough.
    pub(super) fn work(&mut self, it: Context<'_>, most: u64) -> (u64, Option<Answer>) {
        (0..most).find_map(|step| Some((step + 1, Some(self.step(it)?)))).unwrap_or((most, None))
    }

    #[inline]
    fn step(&mut self, it: Context<'_>) -> Option<Answer> {
        let (Self { phase, look, front, .. }, surface, graph) =
            (&mut *self, it.chart.surface(), &it.chart.graph);
        let next = match *phase {
            Phase::Placing => match front.place(it) {
                Ok(next) => next,
                Err(failure) => return Some(Err(failure)),
            },
            Phase::FromGoal | Phase::FromStart | Phase::FromShore => {
                look.go_on(surface, graph, TRIANGLES, |node| front.see(*phase, node, it))
                    .then_some(())?;
                match *phase {
                    Phase::FromGoal => Some(Phase::FromStart),
                    Phase::FromStart => Some(Phase::Spreading),
                    _ => front.best.0.is_infinite().then_some(Phase::Picking),
                }
            }
            Phase::Spreading if front.spread(it) => return None,
            Phase::Spreading if front.best.0.is_finite() => None,
            Phase::Spreading if !it.request.nearest => return Some(Err(Failure::NoRoute)),
            Phase::Spreading => Some(Phase::Measuring(0)),
            Phase::Measuring(first) => Some(front.measure(first, it)),
            Phase::Picking => front.pick(it),
        };
        let Some(next) = next else { return Some(self.finish(it)) };
        *phase = next;
        let from = if next == Phase::FromStart { front.start } else { front.goal };
        if matches!(next, Phase::FromGoal | Phase::FromStart | Phase::FromShore) {
            look.begin(surface, graph, from.spot, |node| front.see(next, node, it));
        }
        None
    }

    fn finish(&mut self, it: Context<'_>) -> Answer {
        let Self {
            front: Front { start, goal, best: (cost, last), ref marks, .. },
            ref mut route,
            ..
        } = *self;
        let found = Found::new(start.lead() + cost + goal.lead());
        if it.request.cost_only {
            return Ok(found);
        }
        route.clear();
        // It is written from its end. `was_turn` says whether its last point may be left out.
        let mut was_turn = false;
        let mut add = |point: Vec3, is_turn: bool| {
            let gap = route.last().map_or(f64::INFINITY, |last| last.distance(point));
            if gap < BESIDE && was_turn && !is_turn {
                route.pop();
            } else if gap < BESIDE && is_turn {
                return Ok(());
            }
            if route.last() != Some(&point) {
                (route.len() < Route::MAX_POINTS)
                    .then(|| route.push(point))
                    .ok_or(Failure::TooLong)?;
            }
            was_turn = is_turn;
            Ok(())
        };
        add(goal.at, false)?;
        add(goal.spot.at, true)?;
        for node in std::iter::successors(Some(last), |&it| Some(marks.get(it as usize)?.parent))
            .take_while(|&it| it != NONE)
        {
            let (mark, node) = (marks[node as usize], it.chart.graph.nodes[node as usize]);
            add(node.spot.at, true)?;
            if let Some((_, [from, to])) =
                it.chart.link(node.link ^ 1, it.request.can).filter(|_| mark.is_by_link)
            {
                add(to.at, false)?;
                add(from.at, false)?;
            }
        }
        add(start.spot.at, true)?;
        add(start.at, false)?;
        route.reverse();
        Ok(found)
    }
}

impl Front {
    /// Finds the ends, and tries the straight line. It gives no phase if that is the answer.
    fn place(&mut self, it: Context<'_>) -> Result<Option<Phase>, Failure> {
        let (Context { chart, moment, request }, number) = (it, self.number.checked_add(1));
        if number.is_none() {
            self.marks.fill(Mark::default());
        }
        self.open.clear();
        (self.number, self.bearings, self.best) =
            (number.unwrap_or(1), Bearings::UNKNOWN, (f64::INFINITY, NONE));
        let (start, goal) = chart.ends(request, moment);
        self.start = start?;
        let is_near = |goal: End| chart.island(goal.spot) == chart.island(self.start.spot);
        match goal.and_then(|goal| is_near(goal).then_some(goal).ok_or(Failure::NoRoute)) {
            Ok(goal) => (self.goal, self.goal_to_link) = (goal, chart.nearest_link(goal.spot.at)),
            Err(_) if request.nearest => return Ok(Some(Phase::FromStart)),
            Err(failure) => return Err(failure),
        }
        self.go_straight(true, it);
        let is_plain =
            self.best.0 <= self.start.spot.at.distance(self.goal.spot.at) && chart.links.is_empty();
        Ok((!is_plain).then_some(Phase::FromGoal))
    }

    fn go_straight(&mut self, is_free: bool, Context { chart, moment, request }: Context<'_>) {
        let leg = Leg { from: self.start.spot, to: self.goal.spot.at, is_free: [true, is_free] };
        if chart.surface().joins(self.start.spot, self.goal.spot) {
            self.best.0 = chart.cost(leg, moment, request).unwrap_or(f64::INFINITY);
        }
    }

    #[inline]
    fn mark(&mut self, node: u32) -> &mut Mark {
        let mark = &mut self.marks[node as usize];
        if mark.search != self.number {
            *mark = Mark {
                cost: f64::INFINITY,
                search: self.number,
                estimate: -1.0,
                ..Mark::default()
            };
        }
        mark
    }

    /// Takes in a node that a look has found.
    #[inline]
    fn see(&mut self, phase: Phase, number: u32, it: Context<'_>) {
        let Context { chart, moment, request } = it;
        let (node, start, goal) =
            (&chart.graph.nodes[number as usize], self.start.spot, self.goal.spot.at);
        match phase {
            Phase::FromGoal => {
                self.bearings.shorten(
                    &chart.graph.bearings[number as usize],
                    node.spot.at.floor_distance(goal) as f32,
                );
                if node.suits_end(goal) {
                    self.mark(number).sees_goal = true;
                }
            }
            Phase::FromStart if node.suits_end(start.at) => {
                let leg = Leg { from: start, to: node.spot.at, is_free: [true, false] };
                if let Some(cost) = chart.cost(leg, moment, request) {
                    self.reach(number, cost, (NONE, false), chart);
                }
            }
            Phase::FromShore if self.mark(number).is_settled => self.arrive(number, false, it),
            _ => {}
        }
    }

    /// Takes in the way to the goal from a settled node that sees it.
    fn arrive(
        &mut self,
        node: u32,
        is_free: bool,
        Context { chart, moment, request }: Context<'_>,
    ) {
        let leg = Leg {
            from: chart.graph.nodes[node as usize].spot,
            to: self.goal.spot.at,
            is_free: [false, is_free],
        };
        let so_far = self.marks[node as usize].cost;
        if so_far + leg.from.at.distance(leg.to) < self.best.0
            && let Some(cost) =
                chart.cost(leg, moment, request).filter(|cost| so_far + cost < self.best.0)
        {
            self.best = (so_far + cost, node);
        }
    }

    #[inline]
    fn reach(&mut self, node: u32, cost: f64, (parent, is_by_link): (u32, bool), chart: &Chart) {
        let mut mark = *self.mark(node);
        if cost >= mark.cost || mark.is_settled {
            return;
        }
        if mark.estimate < 0.0 {
            mark.estimate = self.estimate(node as usize, chart);
        }
        self.marks[node as usize] = Mark { cost, parent, is_by_link, ..mark };
        let whole = cost + f64::from(mark.estimate);
        if whole < self.best.0 {
            self.open.push(entry(whole, node));
        }
    }

    #[inline]
    fn estimate(&self, node: usize, chart: &Chart) -> f32 {
        if !self.bearings.is_known() {
            return 0.0;
        }
        let straight = chart.graph.nodes[node].spot.at.floor_distance(self.goal.spot.at) as f32;
        let least = straight.min(chart.to_link[node] + self.goal_to_link);
        // Rounding must not make it too high.
        least.max(self.bearings.gap(&chart.graph.bearings[node])) * 0.99999
    }

    /// Settles the next node, and says whether a better route may yet be found.
    #[inline]
    fn spread(&mut self, it: Context<'_>) -> bool {
        let Context { chart, moment, request } = it;
        let Some(Reverse(next)) = self.open.pop() else { return false };
        let (node, mark) = (next as u32, self.marks[next as u32 as usize]);
        if f64::from(f32::from_bits((next >> 32) as u32)) >= self.best.0 {
            return false;
        }
        if std::mem::replace(&mut self.marks[node as usize].is_settled, true) {
            return true;
        }
        if mark.sees_goal {
            self.arrive(node, true, it);
        }
        for index in chart.graph.edges_from(node) {
            let edge = chart.graph.edges[index];
            if mark.cost + f64::from(edge.length) < self.mark(edge.to).cost
                && let Some(cost) = chart.edge_cost(node, index, moment, request)
            {
                self.reach(edge.to, mark.cost + cost, (node, false), chart);
            }
        }
        if let Some((to, cost)) = chart.jump(node, request) {
            self.reach(to, mark.cost + cost, (node, true), chart);
        }
        true
    }

    /// The point that was asked for. One with no height is taken to be at the start's.
    fn aim(&self, request: &Request) -> Vec3 {
        if request.to.has_height() { request.to } else { request.to.with_y(self.start.at.y) }
    }

    /// The point nearest to the aim of a shore, or of a triangle whose number follows the shores'.
    fn candidate(&self, item: usize, Context { chart, request, .. }: Context<'_>) -> Spot {
        match chart.shores.get(item) {
            Some(shore) => chart.surface().spot(
                shore.triangle,
                Vec3::from_f64(foot(request.to, shore.ends[0], shore.ends[1])),
            ),
            None => chart.surface().spot((item - chart.shores.len()) as u32, request.to),
        }
    }

    fn measure(&mut self, first: usize, it: Context<'_>) -> Phase {
        let (chart, aim) = (it.chart, self.aim(it.request));
        let mut offer = |item: usize| {
            let (spot, start) = (self.candidate(item, it), self.start);
            let metres = spot.at.distance(aim);
            if chart.island(spot) == chart.island(start.spot) && metres < start.at.distance(aim) {
                self.open.push(entry(metres, item as u32));
            }
        };
        (first..chart.shores.len()).take(SHORES).for_each(&mut offer);
        if first + SHORES < chart.shores.len() {
            return Phase::Measuring(first + SHORES);
        }
        chart.surface().any_at(aim, |spot| {
            offer(chart.shores.len() + spot.triangle as usize);
            false
        });
        Phase::Picking
    }

    /// Takes the next candidate for the goal. It gives no phase if the start is the nearest.
    fn pick(&mut self, it: Context<'_>) -> Option<Phase> {
        let Some(Reverse(next)) = self.open.pop() else {
            self.start.spot.at = self.start.at;
            (self.goal, self.best) = (self.start, (0.0, NONE));
            return None;
        };
        let spot = self.candidate(next as u32 as usize, it);
        if !it.moment.keeps_clear(spot.at, spot.at) {
            return Some(Phase::Picking);
        }
        self.goal = End { at: spot.at, spot };
        self.go_straight(false, it);
        Some(Phase::FromShore)
    }
}
