//! How far a straight line runs before anything can happen on it.

use super::bits::{Bits, ones};
use super::direction::may_turn;

/// For each straight direction, a bit for each cell at which a line must stop: a route may turn
/// there, or it can go no further. Each direction's bits lie in its own order of travel, so one
/// read looks far ahead.
#[derive(Clone, Debug)]
pub(super) struct Jumps {
    stops: Bits,
    /// A cell's bit is at `first + column * across + row * down`, wrapping.
    layouts: [[usize; 3]; 4],
}

/// The longest jump, which keeps an expansion's work bounded.
pub(super) const LONGEST: usize = Bits::WINDOW;

/// The straight directions that stop at a cell with these moves. No line reaches one with none.
static STOPS: [u8; 256] = {
    let mut table = [0; 256];
    let mut at = 4;
    while at < 4 * 256 {
        let (moves, way) = ((at / 4) as u8, at % 4);
        table[at / 4] |= ((moves & 1 << way == 0 || may_turn(way, moves)) as u8) << way;
        at += 1;
    }
    table
};

impl Jumps {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        let (cells, back) = (columns * rows, usize::wrapping_neg);
        let layouts = [
            [0, 1, columns],
            [cells, rows, 1],
            [3 * cells - 1, back(1), back(columns)],
            [4 * cells - 1, back(rows), back(1)],
        ];
        Self { stops: Bits::new(4 * cells), layouts }
    }

    #[inline]
    fn place(&self, way: usize, column: usize, row: usize) -> usize {
        let [first, across, down] = self.layouts[way];
        first.wrapping_add(column.wrapping_mul(across)).wrapping_add(row.wrapping_mul(down))
    }

    /// Notes that a cell's legal moves have changed. At first it has none.
    #[inline]
    pub(super) fn update(&mut self, column: usize, row: usize, was: u8, moves: u8) {
        for way in ones((STOPS[usize::from(was)] ^ STOPS[usize::from(moves)]).into()) {
            self.stops.flip(self.place(way, column, row));
        }
    }

    /// The steps to the next stop, or [`LONGEST`]. The first step must be legal.
    #[inline]
    pub(super) fn run(&self, way: usize, column: usize, row: usize) -> usize {
        let ahead = self.stops.window(self.place(way, column, row) + 1);
        (ahead | 1 << (LONGEST - 1)).trailing_zeros() as usize + 1
    }
}
