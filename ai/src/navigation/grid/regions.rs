//! Which cells are joined, so that a hopeless search ends before it starts.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bits::{Bits, ones};

/// Labels runs of free cells along rows, of which there are far fewer than cells. A diagonal step
/// needs both cells beside it, so it joins nothing that straight steps don't.
#[derive(Debug)]
pub(super) struct Regions(Mutex<Runs>);

#[derive(Clone, Debug)]
struct Runs {
    columns: usize,
    cells: usize,
    free: Bits,
    /// The first cell of each run.
    heads: Bits,
    /// How many runs start before each 64 cells.
    before: Vec<u32>,
    /// For each run, the first run of its region.
    labels: Vec<u32>,
    stale: bool,
}

impl Clone for Regions {
    fn clone(&self) -> Self {
        let copy = Self(Mutex::new(self.labelled().clone()));
        copy.make_room();
        copy
    }
}

impl Regions {
    pub(super) fn new(columns: usize, costs: &[u8]) -> Self {
        Self(Mutex::new(Runs::new(columns, costs)))
    }

    /// Makes room for as many runs as edits could make, so that labelling allocates nothing.
    pub(super) fn make_room(&self) {
        let Runs { columns, cells, labels, .. } = &mut *self.labelled();
        labels.reserve_exact(columns.div_ceil(2) * (*cells / *columns) - labels.len());
    }

    /// Notes a cell's new cost.
    pub(super) fn update(&mut self, index: usize, costs: &[u8]) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).update(index, costs);
    }

    /// The region of a free cell.
    #[inline]
    pub(super) fn of(&self, index: usize) -> u32 {
        self.labelled().of(index)
    }

    /// The first cell of the region that has the most, if any cell is free.
    pub(super) fn in_largest(&self) -> Option<usize> {
        self.labelled().in_largest()
    }

    /// Labelling skims the whole grid, so it waits for a question. Any number of doors may move
    /// for the price of one.
    #[inline]
    fn labelled(&self) -> MutexGuard<'_, Runs> {
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::take(&mut runs.stale) {
            runs.label();
        }
        runs
    }
}

impl Runs {
    fn new(columns: usize, costs: &[u8]) -> Self {
        let cells = costs.len();
        let (mut free, mut heads) = (Bits::new(cells), Bits::new(cells));
        for (row, line) in costs.chunks(columns).enumerate() {
            let mut west = 0;
            for (index, &cost) in (row * columns..).zip(line) {
                free.set(index, cost != 0);
                heads.set(index, (cost != 0) & (west == 0));
                west = cost;
            }
        }
        let before = vec![0; cells.div_ceil(64)];
        Self { columns, cells, free, heads, before, labels: Vec::new(), stale: true }
    }

    fn update(&mut self, index: usize, costs: &[u8]) {
        self.stale |= self.free.get(index) != (costs[index] != 0);
        self.free.set(index, costs[index] != 0);
        for at in index..self.cells.min(index + 2) {
            self.heads.set(at, costs[at] != 0 && (at % self.columns == 0 || costs[at - 1] == 0));
        }
    }

    fn label(&mut self) {
        let mut runs = 0;
        for (word, before) in self.before.iter_mut().enumerate() {
            *before = runs;
            runs += self.heads.window(word * 64).count_ones();
        }
        self.labels.clear();
        self.labels.extend(0..runs);
        for above in (0..self.cells - self.columns).step_by(Bits::WINDOW) {
            let below = above + self.columns;
            // Where two runs overlap, the overlap begins at the head of one of them.
            let heads = self.heads.window(above) | self.heads.window(below);
            let meetings = self.free.window(above) & self.free.window(below) & heads;
            for bit in ones(meetings & ((1 << Bits::WINDOW) - 1)) {
                let (a, b) = (self.root(self.run(above + bit)), self.root(self.run(below + bit)));
                self.labels[a.max(b)] = a.min(b) as u32;
            }
        }
        for run in 0..runs as usize {
            self.labels[run] = self.labels[self.labels[run] as usize];
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.labels[run] as usize != run {
            self.labels[run] = self.labels[self.labels[run] as usize];
            run = self.labels[run] as usize;
        }
        run
    }

    #[inline]
    fn run(&self, index: usize) -> usize {
        let heads = self.heads.window(index / 64 * 64) << (63 - index % 64);
        (self.before[index / 64] + heads.count_ones() - 1) as usize
    }

    #[inline]
    fn of(&self, index: usize) -> u32 {
        self.labels[self.run(index)]
    }

    fn in_largest(&self) -> Option<usize> {
        let mut sizes = vec![0_u32; self.labels.len()];
        let free = || (0..self.cells).filter(|&index| self.free.get(index));
        // A sample is enough. The stride is prime, so that it keeps step with no pattern of rooms.
        free().step_by(7).for_each(|index| sizes[self.of(index) as usize] += 1);
        let (largest, _) = (0..).zip(sizes).max_by_key(|&(_, size)| size)?;
        free().find(|&index| self.heads.get(index) && self.of(index) == largest)
    }
}
