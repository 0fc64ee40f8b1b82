//! What lies near a point, or near a body's way.

use super::{Fixed, Walls};
use crate::geometry::{Bounds, Shape, Tiles, Vec3, WallId};

impl Walls {
    /// Visits, once each, every solid tile and every shape of a wall whose bounds touch `area`.
    /// Open walls come too: ask [`blocks`](Self::blocks).
    pub fn visit_near(&self, area: Bounds, mut visit: impl FnMut(WallId, &Shape)) {
        let Fixed { parts, index, tiles, .. } = &*self.fixed;
        index.touching(&area, |label| {
            let part = &parts[label.part()];
            visit(WallId::new(part.wall), &part.shape);
        });
        let Some(tiles) = tiles else { return };
        let (columns, rows) = tiles.lattice.cover(&area, tiles.slack);
        for row in rows {
            for column in tiles.solid_in(row, columns.clone()) {
                let tile = tiles.tile(column, row);
                if tile.touches(&area) {
                    visit(WallId::of_tile(column, row), &Shape::of_bounds(tile));
                }
            }
        }
    }

    /// The distance over the floor to the nearest closed wall, if there is one. It is 0 inside.
    pub fn clearance(&self, point: Vec3) -> Option<f64> {
        self.nearest(point, f64::INFINITY, |wall| !self.is_open(wall)).map(|(_, distance)| distance)
    }

    /// The nearest wall that `counts`, is [level with](Self::is_level_with) the point and is at most
    /// `within` metres away, and its distance. Triangles are left out.
    pub fn nearest(
        &self,
        point: Vec3,
        within: f64,
        counts: impl Fn(WallId) -> bool,
    ) -> Option<(WallId, f64)> {
        let all = self.fixed.bounds.filter(|_| point.is_finite())?;
        let mut reach = point.floor_distance(all.nearest(point)) + 1.0;
        loop {
            let area = Bounds::around(point, reach.min(within));
            let mut nearest = None;
            self.visit_near(area, |wall, shape| {
                let is_met = counts(wall) && self.is_level_with(wall, point.y);
                let found = is_met.then(|| (shape.distance(point), wall));
                if found.is_some() && (nearest.is_none() || found < nearest) {
                    nearest = found;
                }
            });
            let last = reach >= within || (area.contains(all.min) && area.contains(all.max));
            if last || nearest.is_some_and(|(distance, _)| distance <= reach) {
                return nearest.filter(|near| near.0 <= within).map(|near| (near.1, near.0));
            }
            reach = nearest.map_or(reach * 2.0, |(distance, _)| distance);
        }
    }

    /// Whether a disc can slide from one point to another with its centre never on a wall that
    /// blocks movement, and never nearer to one than `radius`.
    #[inline]
    pub fn can_sweep(&self, from: Vec3, to: Vec3, radius: f64) -> bool {
        let span = Bounds::new(from, to).reaching(radius);
        self.is_plainly_empty(&span) || !self.stops_sweep((from, to), radius, &span)
    }

    /// Whether a small area has no wall's bounds in it, as that of a body's step seldom has. Of a
    /// large one it says no.
    fn is_plainly_empty(&self, area: &Bounds) -> bool {
        const FEW: usize = 3;
        let Fixed { parts, index, tiles, .. } = &*self.fixed;
        let no_parts = || {
            let (columns, mut rows) = index.lattice.cover(area, 0.0);
            columns.len().max(rows.len()) <= FEW
                && !rows.any(|row| index.any(row, columns.clone(), area, |_, _| true))
        };
        let no_tiles = |tiles: &Tiles| {
            let (columns, mut rows) = tiles.lattice.cover(area, tiles.slack);
            columns.len().max(rows.len()) <= FEW
                && rows.all(|row| tiles.solid_in(row, columns.clone()).next().is_none())
        };
        (parts.is_empty() || no_parts()) && tiles.as_ref().is_none_or(no_tiles)
    }

    fn stops_sweep(&self, (from, to): (Vec3, Vec3), radius: f64, span: &Bounds) -> bool {
        let Fixed { parts, index, tiles, .. } = &*self.fixed;
        let stops = |shape: &Shape| {
            shape.bounds().touches(span) && {
                let gap = shape.segment_distance(from, to);
                gap < radius || gap == 0.0
            }
        };
        let walled = || {
            index.lattice.walk((from, to), radius).any(|run| {
                index.any(run.row, run.columns, span, |_, label| {
                    let part = &parts[label.part()];
                    self.stops(WallId::new(part.wall), from.y) && stops(&part.shape)
                })
            })
        };
        let tiled = |tiles: &Tiles| {
            tiles.lattice.walk((from, to), radius + tiles.slack).any(|run| {
                let mut solid = tiles.solid_in(run.row, run.columns);
                solid.any(|column| stops(&Shape::of_bounds(tiles.tile(column, run.row))))
            })
        };
        (!parts.is_empty() && walled()) || tiles.as_ref().is_some_and(tiled)
    }
}
