//! The eight directions, and which are worth taking after which.
//!
//! Directions 0 to 3 are east, south, west and north. Direction `4 + d` is the diagonal between
//! `d` and the one to its right. A set of directions is a byte.

use super::{DIAGONAL, STRAIGHT};

pub(super) const COLUMNS: [i32; 8] = [1, 0, -1, 0, 1, -1, -1, 1];
pub(super) const ROWS: [i32; 8] = [0, 1, 0, -1, 1, 1, -1, -1];

#[inline]
pub(super) const fn length(direction: usize) -> u64 {
    if direction < 4 { STRAIGHT } else { DIAGONAL }
}

/// The directions that can continue a cheapest route, for each direction of arrival and set of
/// legal moves, where a cell and its free neighbours all have one cost.
///
/// A straight move is left out only when the cell before has a strictly cheaper way to the same
/// place. A diagonal is also left out when there is an equal way that ends in a straight move. So
/// every cell keeps a cheapest last move, whichever of several equal parents each cell was given.
pub(super) static ONWARD: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut at = 0;
    while at < 8 * 256 {
        table[at / 256][at % 256] = onward(at / 256, at as u8);
        at += 1;
    }
    table
};

const fn onward(arrival: usize, moves: u8) -> u8 {
    let (right, back, left) = ((arrival + 1) % 4, (arrival + 2) % 4, (arrival + 3) % 4);
    let mut wanted = 1 << arrival;
    if arrival >= 4 {
        return moves & (wanted | 1 << (arrival - 4) | 1 << right);
    }
    // A turn is forced where a blocked cell kept the cell before from cutting across.
    if moves & 1 << (4 + right) == 0 {
        wanted |= 1 << right | 1 << (4 + arrival);
    }
    if moves & 1 << (4 + back) == 0 {
        wanted |= 1 << left | 1 << (4 + left);
    }
    moves & wanted
}

/// Whether a cheapest route that goes straight through a cell with these moves might turn there.
#[inline]
pub(super) fn may_turn(arrival: usize, moves: u8) -> bool {
    ONWARD[arrival][usize::from(moves)] & !(1 << arrival) != 0
}
