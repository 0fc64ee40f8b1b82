//! Finds the nearest cell of some kind, a few cells at a time.

use std::ops::Range;
use std::task::Poll;

use super::layout::Layout;
use crate::Vec3;
use crate::navigation::grid::Cell;

/// The cells that one step looks at.
const STRIDE: usize = 32;

/// Looks through rows outward from a point, and in each only where a cell could beat the best.
#[derive(Clone, Debug)]
pub(super) struct Scan {
    point: Vec3,
    /// Of two cells equally near, the one nearer to this wins.
    favour: Vec3,
    best: Option<Cell>,
    /// How far the best is from `point` and from `favour`.
    distances: (f64, f64),
    /// The rows that have been started.
    seen: Range<u32>,
    row: u32,
    columns: Range<u32>,
}

impl Scan {
    pub(super) fn new(layout: &Layout, point: Vec3, favour: Vec3, within: f64) -> Self {
        let row = layout.holding(point).row;
        let distances = (within, f64::INFINITY);
        Self { point, favour, best: None, distances, seen: row..row, row, columns: 0..0 }
    }

    pub(super) fn step(
        &mut self,
        layout: &Layout,
        accepts: impl Fn(Cell) -> bool,
    ) -> Poll<Option<Cell>> {
        if self.columns.is_empty() && !self.start_row(layout) {
            return Poll::Ready(self.best);
        }
        for column in self.columns.by_ref().take(STRIDE) {
            let cell = Cell::new(column, self.row);
            let centre = layout.centre(cell);
            let distances = (centre.floor_distance(self.point), centre.floor_distance(self.favour));
            if distances < self.distances && accepts(cell) {
                (self.best, self.distances) = (Some(cell), distances);
            }
        }
        Poll::Pending
    }

    fn start_row(&mut self, layout: &Layout) -> bool {
        let [x, _, z] = self.point.to_f64();
        let gap = |row: u32| (layout.z.centre(row) - z).abs();
        let (north, south) = (self.seen.start.checked_sub(1), Some(self.seen.end));
        let rows = [north, south.filter(|&row| row < layout.z.count)].into_iter().flatten();
        // The margin keeps rounding from hiding a cell that ties.
        let reach = self.distances.0 + layout.cell / 4.0;
        let nearer = rows.min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let Some(row) = nearer.filter(|&row| gap(row) <= reach) else { return false };
        let half = (reach * reach - gap(row) * gap(row)).sqrt();
        self.seen = self.seen.start.min(row)..self.seen.end.max(row + 1);
        (self.row, self.columns) = (row, layout.x.centred(x - half, x + half));
        true
    }
}
