//! One store for the points of every agent's route.

use std::ops::Range;

use crate::Vec3;
use crate::navigation::Route;

/// This many owners can all hold a route of the greatest length at once.
const FULL_SHARES: usize = 32;
/// Points of room that each further owner brings. Any owner may use any of it.
const SHARE: usize = 256;

/// Routes lie end to end, and gaps are closed once they outweigh the routes. So memory is touched
/// only as far as routes need it, and whether one fits never depends on where the others lie.
#[derive(Debug, Default)]
pub(super) struct Pool {
    points: Vec<Vec3>,
    spans: Vec<Range<usize>>,
    /// Scratch for closing gaps.
    order: Vec<usize>,
    live: usize,
}

impl Pool {
    /// Makes room for this many owners. It may allocate.
    pub(super) fn grow_to(&mut self, owners: usize) {
        if owners > self.spans.len() {
            self.spans.resize(owners, 0..0);
            self.order.clear();
            self.order.reserve(owners);
        }
        if self.points.capacity() < self.capacity() {
            // `reserve` would copy, and so touch, the room that no route uses.
            let mut points = Vec::with_capacity(self.capacity().max(2 * self.points.capacity()));
            points.append(&mut self.points);
            self.points = points;
        }
    }

    /// Becomes as the other is, in its own storage.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.grow_to(other.spans.len());
        self.points.clone_from(&other.points);
        self.spans.clone_from(&other.spans);
        self.live = other.live;
    }

    fn capacity(&self) -> usize {
        let full = self.spans.len().min(FULL_SHARES);
        full * Route::MAX_POINTS + (self.spans.len() - full) * SHARE
    }

    pub(super) fn get(&self, owner: usize) -> &[Vec3] {
        self.spans.get(owner).map_or(&[], |span| &self.points[span.clone()])
    }

    pub(super) fn release(&mut self, owner: usize) {
        self.live -= std::mem::take(&mut self.spans[owner]).len();
    }

    /// Replaces the owner's route, and says whether there was room. If not, it has none.
    #[must_use]
    pub(super) fn set(&mut self, owner: usize, route: &[Vec3]) -> bool {
        self.release(owner);
        if route.is_empty() {
            // Closing gaps would leave an empty span behind, past the end.
            return true;
        }
        if self.live + route.len() > self.capacity() {
            return false;
        }
        let gaps = self.points.len() - self.live;
        if gaps > self.live + self.spans.len() || self.points.len() + route.len() > self.capacity()
        {
            self.close_gaps();
        }
        self.spans[owner] = self.points.len()..self.points.len() + route.len();
        self.points.extend_from_slice(route);
        self.live += route.len();
        true
    }

    fn close_gaps(&mut self) {
        let Self { points, spans, order, .. } = self;
        order.clear();
        order.extend((0..spans.len()).filter(|&owner| !spans[owner].is_empty()));
        order.sort_unstable_by_key(|&owner| spans[owner].start);
        let mut end = 0;
        for &owner in order.iter() {
            let span = &mut spans[owner];
            points.copy_within(span.clone(), end);
            *span = end..end + span.len();
            end = span.end;
        }
        points.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_pool_refuses_and_recovers_with_no_allocation_or_damage() {
        let mut pool = Pool::default();
        pool.grow_to(FULL_SHARES + 1);
        let routes: Vec<Vec<Vec3>> = (0..=FULL_SHARES)
            .map(|owner| vec![Vec3::xz(owner as f32, 0.0); Route::MAX_POINTS])
            .collect();
        let counted = allocation_counter::measure(|| {
            assert!((0..FULL_SHARES).all(|owner| pool.set(owner, &routes[owner])));
            assert!(!pool.set(FULL_SHARES, &routes[FULL_SHARES]));
            pool.release(3);
            assert!(pool.set(FULL_SHARES, &routes[FULL_SHARES]));
        });
        assert_eq!(counted.count_total, 0);
        for (owner, route) in routes.iter().enumerate() {
            assert_eq!(pool.get(owner), if owner == 3 { &[][..] } else { route });
        }
    }
}
