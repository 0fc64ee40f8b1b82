//! How far a straight line runs before anything can happen on it.

use super::bits::{Bits, ones};
use super::direction::{LEVEL, ONWARD, may_turn};

/// For each straight direction, a bit for each cell at which a line must stop: a route may turn
/// there, the ground changes, or it can go no further. Each direction's bits lie in its own order
/// of travel, so one read looks far ahead.
#[derive(Clone, Debug)]
pub(super) struct Jumps {
    stops: Bits,
    /// A cell's bit is at `first + column * across + row * down`, wrapping.
    layouts: [[usize; 3]; 4],
}

/// The longest jump, which keeps an expansion's work bounded.
pub(super) const LONGEST: usize = Bits::WINDOW;

/// What a jump must know of a cell. From the top bit down: the directions in which a step is legal,
/// the lie of the ground round it, and the straight directions that lead to more than a dead end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exits(u16);

impl Exits {
    pub(super) const NONE: Self = Self((LEVEL as u16) << 4);

    /// The same leads, with other moves and another lie.
    #[inline]
    pub(super) fn with(self, moves: u8, lie: usize) -> Self {
        Self(u16::from(moves) << 8 | (lie as u16) << 4 | self.0 & 0xf)
    }

    #[inline]
    pub(super) fn moves(self) -> u8 {
        (self.0 >> 8) as u8
    }

    #[inline]
    pub(super) fn lie(self) -> usize {
        usize::from(self.0 >> 4 & 3)
    }

    #[inline]
    pub(super) fn leads(self) -> u8 {
        self.0 as u8 & 0xf
    }

    /// The directions in which a cheapest route that arrives at the cell might leave it.
    #[inline]
    pub(super) fn onward(self, arrival: usize) -> u8 {
        ONWARD[self.lie()][arrival][usize::from(self.moves())]
    }

    /// Works out whether a straight way leads anywhere, from the cell that it would step to. Says
    /// whether that is news.
    #[inline]
    pub(super) fn lead(&mut self, way: usize, next: Self) -> bool {
        let lead = self.moves() & (next.turns() | next.leads());
        let change = (lead ^ self.leads()) & 1 << way;
        self.0 ^= u16::from(change);
        change != 0
    }

    /// The straight directions from which a route that comes to the cell may turn there.
    #[inline]
    fn turns(self) -> u8 {
        if self.lie() == LEVEL { TURNS[usize::from(self.moves())] } else { 0xf }
    }

    /// No line reaches a cell with no moves.
    #[inline]
    fn stops(self) -> u8 {
        if self.moves() == 0 { 0 } else { self.turns() | !self.moves() & 0xf }
    }
}

/// For each set of moves, the straight directions from which a route may turn on level ground.
static TURNS: [u8; 256] = {
    let mut table = [0; 256];
    let mut at = 0;
    while at < 4 * 256 {
        table[at / 4] |= (may_turn(at % 4, (at / 4) as u8) as u8) << (at % 4);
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

    #[inline(always)]
    fn place(&self, way: usize, column: usize, row: usize) -> usize {
        let [first, across, down] = self.layouts[way];
        first.wrapping_add(column.wrapping_mul(across)).wrapping_add(row.wrapping_mul(down))
    }

    /// Notes that a cell's exits have changed. At first it has none.
    #[inline]
    pub(super) fn update(&mut self, column: usize, row: usize, was: Exits, now: Exits) {
        for way in ones((was.stops() ^ now.stops()).into()) {
            self.stops.flip(self.place(way, column, row));
        }
    }

    /// The steps to the next stop, or [`LONGEST`]. It means nothing unless the first step is legal.
    #[inline(always)]
    pub(super) fn run(&self, way: usize, column: usize, row: usize) -> usize {
        let ahead = self.stops.window(self.place(way, column, row) + 1);
        (ahead | 1 << (LONGEST - 1)).trailing_zeros() as usize + 1
    }
}
