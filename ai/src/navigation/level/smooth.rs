//! Takes corners out of a route, a bounded piece of work at a time.
//!
//! A shortcut must keep the clearance, and cross no ground dearer than the cheapest that it
//! replaces. Being no longer, it then never costs more, and it never clips a marsh that the
//! search went round. One pass goes from the start as far as it can see, again and again. That
//! leaves turns out in the open, so a second pass comes back the other way and pulls them in.

use std::task::Poll;

use super::map::Map;
use crate::Vec3;
use crate::navigation::route::between;

/// Cells of a line that one step checks.
const PIECE: f64 = 16.0;
/// The most corners that one shortcut tries to add to the last.
const LEAP: usize = 32;

/// A corner of a route.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) point: Vec3,
    /// The cheapest ground on the leg from the corner before.
    pub(super) cheapest: u8,
}

/// The check of one straight line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    from: Vec3,
    to: Vec3,
    /// The dearest ground that it may cross.
    limit: u8,
    cheapest: u8,
    checked: u32,
    pieces: u32,
}

impl Probe {
    pub(super) fn new(map: &Map, from: Vec3, to: Vec3, limit: u8) -> Self {
        let pieces = (from.floor_distance(to) / (PIECE * map.layout.cell)) as u32 + 1;
        Self { from, to, limit, cheapest: u8::MAX, checked: 0, pieces }
    }

    /// Ends with the line as a leg, if it may be taken.
    pub(super) fn step(&mut self, map: &Map) -> Poll<Option<Corner>> {
        let end = |piece| between(self.from, self.to, f64::from(piece) / f64::from(self.pieces));
        let (from, to) = (end(self.checked), end(self.checked + 1));
        let (cheapest, dearest) = map.ground_between(from, to);
        if dearest > self.limit || !map.moment.keeps_clear(from, to) {
            return Poll::Ready(None);
        }
        (self.cheapest, self.checked) = (self.cheapest.min(cheapest), self.checked + 1);
        if self.checked < self.pieces {
            return Poll::Pending;
        }
        Poll::Ready(Some(Corner { point: self.to, cheapest: self.cheapest }))
    }
}

#[derive(Debug)]
pub(super) struct Smoother {
    /// The route from its goal to its start, before and after smoothing.
    pub(super) corners: Vec<Corner>,
    /// What a pass has made so far. Its last corner is where shortcuts start.
    made: Vec<Corner>,
    passes_left: u8,
    /// The farthest point known to be in reach, and the last corner at or before it.
    reached: Corner,
    passed: usize,
    /// The cheapest ground up to that corner.
    limit: u8,
    hunt: Hunt,
    probe: Option<Probe>,
}

/// Where the farthest point in reach is being looked for.
#[derive(Clone, Copy, Debug)]
enum Hunt {
    /// This many corners on, doubling until one is out of reach.
    Leaping(usize),
    /// Among the corners before this one, which is out of reach.
    Before(usize),
    /// On the next leg, which is cut in `parts`: `near` of them are in reach and `far` are not.
    Along { near: u32, far: u32, parts: u32 },
}

impl Smoother {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            corners: Vec::with_capacity(capacity),
            made: Vec::with_capacity(capacity),
            passes_left: 0,
            reached: Corner { point: Vec3::ZERO, cheapest: 1 },
            passed: 0,
            limit: 1,
            hunt: Hunt::Leaping(1),
            probe: None,
        }
    }

    /// Starts on `corners`, of which there are at least two.
    pub(super) fn begin(&mut self) {
        self.passes_left = 2;
        self.begin_pass();
    }

    fn begin_pass(&mut self) {
        self.made.clear();
        (self.reached, self.passed) = (self.corner(0), 0);
        self.turn();
    }

    /// A pass reads the corners backward, so two passes leave them in their first order.
    fn corner(&self, index: usize) -> Corner {
        let at = self.corners.len() - 1 - index;
        let cheapest = self.corners.get(at + 1).map_or(u8::MAX, |after| after.cheapest);
        Corner { point: self.corners[at].point, cheapest }
    }

    /// Makes a corner of the point reached. The next corner is on its leg, and so is in reach.
    fn turn(&mut self) {
        self.made.push(self.reached);
        self.passed += 1;
        self.reached = self.corner(self.passed);
        (self.limit, self.hunt, self.probe) = (self.reached.cheapest, Hunt::Leaping(1), None);
    }

    pub(super) fn step(&mut self, map: &Map) -> Poll<()> {
        if self.passed == self.corners.len() - 1 {
            self.made.push(self.reached);
            std::mem::swap(&mut self.corners, &mut self.made);
            self.passes_left -= 1;
            if self.passes_left == 0 {
                return Poll::Ready(());
            }
            self.begin_pass();
            return Poll::Pending;
        }
        let mut probe = self.probe.take().unwrap_or_else(|| self.next_probe(map));
        match probe.step(map) {
            Poll::Pending => self.probe = Some(probe),
            Poll::Ready(leg) => self.learn(map, leg, probe.limit),
        }
        Poll::Pending
    }

    /// The corner that the hunt tries next, or at which the leg that it tries ends.
    fn tried(&self) -> usize {
        match self.hunt {
            Hunt::Leaping(leap) => (self.passed + leap).min(self.corners.len() - 1),
            Hunt::Before(far) => (self.passed + far) / 2,
            Hunt::Along { .. } => self.passed + 1,
        }
    }

    fn next_probe(&self, map: &Map) -> Probe {
        let (tried, mut to) = (self.tried(), self.corner(self.tried()).point);
        if let Hunt::Along { near, far, parts } = self.hunt {
            let part = f64::from((near + far) / 2) / f64::from(parts);
            to = between(self.corner(self.passed).point, to, part);
        }
        let legs = (self.passed + 1..=tried).map(|index| self.corner(index).cheapest);
        Probe::new(map, self.made[self.made.len() - 1].point, to, legs.fold(self.limit, u8::min))
    }

    fn learn(&mut self, map: &Map, leg: Option<Corner>, limit: u8) {
        let tried = self.tried();
        self.reached = leg.unwrap_or(self.reached);
        match (&mut self.hunt, leg) {
            (Hunt::Along { near, far, .. }, Some(_)) => *near = (*near + *far) / 2,
            (Hunt::Along { near, far, .. }, None) => *far = (*near + *far) / 2,
            (hunt, None) => *hunt = Hunt::Before(tried),
            (hunt, Some(_)) => {
                (self.passed, self.limit) = (tried, limit);
                if let Hunt::Leaping(leap) = hunt {
                    *leap = LEAP.min(*leap * 2);
                }
            }
        }
        if matches!(self.hunt, Hunt::Before(far) if far == self.passed + 1) {
            let leg = self.corner(self.passed + 1).point - self.corner(self.passed).point;
            let parts = (f64::from(leg.x.abs().max(leg.z.abs())) / map.layout.cell + 0.5) as u32;
            self.hunt = Hunt::Along { near: 0, far: parts, parts };
        }
        if matches!(self.hunt, Hunt::Along { near, far, .. } if far <= near + 1) {
            self.turn();
        }
    }
}
