//! A fixed grid of boxes, to find those near a point or a line.

use std::ops::Range;

use super::Bounds;
use super::lattice::Lattice;

/// One box, as it is filed in each cell that it touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) bounds: Bounds,
    pub(super) item: u32,
}

#[derive(Debug)]
pub(super) struct Index {
    pub(super) lattice: Lattice,
    /// Where each cell's entries start, in reading order, so that a run of cells is one slice.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Index {
    pub(super) fn new(boxes: &[Bounds]) -> Self {
        let lattice = fit(boxes);
        let cells = |bounds| {
            let (columns, rows) = lattice.cover(bounds, 0.0);
            rows.flat_map(move |row| columns.clone().map(move |at| row * lattice.columns + at))
        };
        let mut filed = Vec::new();
        for (item, bounds) in (0..).zip(boxes) {
            filed.extend(cells(bounds).map(|cell| (cell, item)));
        }
        filed.sort_unstable();
        let starts = (0..=lattice.columns * lattice.rows)
            .map(|cell| filed.partition_point(|&(other, _)| other < cell) as u32);
        let entries = filed.iter().map(|&(_, item)| Entry { bounds: boxes[item as usize], item });
        Self { lattice, starts: starts.collect(), entries: entries.collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// What is filed in some cells of a row. A box comes once for each of them that it touches.
    #[inline]
    pub(super) fn run(&self, row: usize, columns: Range<usize>) -> &[Entry] {
        let start = |column| self.starts[row * self.lattice.columns + column] as usize;
        &self.entries[start(columns.start)..start(columns.end)]
    }

    /// Visits each box that touches `area`, once.
    pub(super) fn touching(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        let (columns, rows) = self.lattice.cover(area, 0.0);
        for row in rows.clone() {
            for column in columns.clone() {
                let cell = self.run(row, column..column + 1);
                for entry in cell.iter().filter(|entry| entry.bounds.touches(area)) {
                    let (own_columns, own_rows) = self.lattice.cover(&entry.bounds, 0.0);
                    if column == own_columns.start.max(columns.start)
                        && row == own_rows.start.max(rows.start)
                    {
                        visit(entry.item);
                    }
                }
            }
        }
    }
}

/// About two cells a box, and fewer if long boxes would be filed too many times.
fn fit(boxes: &[Bounds]) -> Lattice {
    let area = crowded_part(boxes);
    let ([width, depth], wanted) = (area.size(), 2.0 * boxes.len().max(1) as f64);
    let mut cell = (width * depth / wanted).sqrt().max(width.max(depth) / wanted).max(0.25);
    loop {
        let count = |length: f64| (length / cell) as usize + 1;
        let lattice = Lattice::new(area.min, cell, count(width), count(depth));
        let filings = boxes.iter().map(|bounds| {
            let (columns, rows) = lattice.cover(bounds, 0.0);
            (columns.len() * rows.len()) as u64
        });
        if filings.sum::<u64>() <= 16 * boxes.len() as u64 {
            return lattice;
        }
        cell *= 2.0;
    }
}

/// Where the boxes are, but for a few strays that would stretch the cells.
fn crowded_part(boxes: &[Bounds]) -> Bounds {
    let edge = |side: fn(&Bounds) -> f32| {
        let mut sides: Vec<f32> = boxes.iter().map(side).collect();
        if sides.is_empty() {
            return 0.0;
        }
        *sides.select_nth_unstable_by(boxes.len() / 512, f32::total_cmp).1
    };
    let min = [edge(|bounds| bounds.min.x), edge(|bounds| bounds.min.z)];
    Bounds::new(min, [-edge(|bounds| -bounds.max.x), -edge(|bounds| -bounds.max.z)])
}
