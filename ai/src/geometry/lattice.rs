//! Which square cells a box or a line may touch. It errs only by naming too many.

use std::ops::Range;

use super::{Bounds, Vec3};

/// Rows and columns of square cells. The outermost cells reach out for ever.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub(super) origin: [f64; 2],
    /// Cells a metre.
    pub(super) scale: f64,
    pub(super) columns: usize,
    pub(super) rows: usize,
}

/// The cells of one row that a line may touch.
pub(super) struct Run {
    pub(super) row: usize,
    pub(super) columns: Range<usize>,
    /// The part of the line, from 0 to 1, before which it touches neither these nor later runs.
    pub(super) reached: f64,
}

impl Lattice {
    pub(super) fn new(origin: Vec3, cell: f64, columns: usize, rows: usize) -> Self {
        let origin = [origin.x.into(), origin.z.into()];
        Self { origin, scale: 1.0 / cell, columns: columns.max(1), rows: rows.max(1) }
    }

    #[inline]
    fn place(&self, point: Vec3) -> [f64; 2] {
        let [x, _, z] = point.to_f64();
        [(x - self.origin[0]) * self.scale, (z - self.origin[1]) * self.scale]
    }

    /// The columns and the rows within `margin` metres of a box.
    #[inline(always)]
    pub(super) fn cover(&self, bounds: &Bounds, margin: f64) -> (Range<usize>, Range<usize>) {
        let (min, max) = (self.place(bounds.min), self.place(bounds.max));
        let pad = if margin == 0.0 { 0.0 } else { margin * self.scale };
        (
            span(min[0] - pad, max[0] + pad, self.columns),
            span(min[1] - pad, max[1] + pad, self.rows),
        )
    }

    /// The cells within `margin` metres of a line, a row at a time from its start.
    #[inline]
    pub(super) fn walk(&self, (from, to): (Vec3, Vec3), margin: f64) -> impl Iterator<Item = Run> {
        let ([ax, az], [bx, bz]) = (self.place(from), self.place(to));
        let rounding = 1e-9 + 1e-14 * (ax.abs() + az.abs() + bx.abs() + bz.abs());
        let pad = margin * self.scale + rounding;
        let southward = az <= bz;
        let rows = if southward {
            span(az - pad, bz + pad, self.rows)
        } else {
            span(bz - pad, az + pad, self.rows)
        };
        let (pace, last) = (1.0 / (bz - az).abs(), rows.len().saturating_sub(1));
        // How many rows the line has gone when it meets the far edge of the row in hand.
        let mut gone =
            if southward { (rows.start + 1) as f64 - az } else { az - (rows.end - 1) as f64 };
        let mut reached = 0.0;
        (0..rows.len()).map(move |step| {
            let leaves = (gone + pad) * pace;
            let leaves = if step < last && leaves < 1.0 { leaves } else { 1.0 };
            let (first, second) = (ax + (bx - ax) * reached, ax + (bx - ax) * leaves);
            let (west, east) = if ax <= bx { (first, second) } else { (second, first) };
            let row = if southward { rows.start + step } else { rows.end - 1 - step };
            let run = Run { row, columns: span(west - pad, east + pad, self.columns), reached };
            let next = (gone - pad) * pace;
            reached = if next > 0.0 { next.min(1.0) } else { 0.0 };
            gone += 1.0;
            run
        })
    }
}

/// The cells from one coordinate to another, of which there is always at least one.
#[inline]
fn span(low: f64, high: f64, count: usize) -> Range<usize> {
    let last = f64::from(count as i32 - 1);
    let cell = |at: f64| (if at > last { last } else { at }) as u32 as usize;
    cell(low)..cell(high) + 1
}
