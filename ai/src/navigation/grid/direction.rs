//! The eight directions, and which are worth taking after which.
//!
//! Directions 0 to 3 are east, south, west and north. Direction `4 + d` is the diagonal between
//! `d` and the one to its right. A set of directions is a byte.

pub(super) const COLUMNS: [i32; 8] = [1, 0, -1, 0, 1, -1, -1, 1];
pub(super) const ROWS: [i32; 8] = [0, 1, 0, -1, 1, 1, -1, -1];

/// How a cell's cost compares with those of its free neighbours. The more alike they are, the
/// fewer ways out of it need trying.
pub(super) const ROUGH: usize = 0;
/// None costs more than twice as much.
pub(super) const GENTLE: usize = 1;
/// All cost the same, and diagonals are allowed.
pub(super) const LEVEL: usize = 3;

/// The directions that can continue a cheapest route, by the lie of the ground, the direction of
/// arrival and the set of legal moves.
///
/// A move is left out when the cell before has a strictly cheaper way to the same place. On level
/// ground a diagonal is also left out when there is an equal way that ends in a straight move. So
/// every cell keeps a cheapest last move, whichever of several equal parents each cell was given.
pub(super) static ONWARD: [[[u8; 256]; 8]; 4] = {
    let mut table = [[[0; 256]; 8]; 4];
    let mut at = 0;
    while at < 4 * 8 * 256 {
        let (lie, arrival, moves) = (at / 256 / 8, at / 256 % 8, at as u8);
        table[lie][arrival][at % 256] = moves & wanted(lie, arrival, moves);
        at += 1;
    }
    table
};

const fn wanted(lie: usize, arrival: usize, moves: u8) -> u8 {
    let (ahead, right) = (arrival % 4, (arrival + 1) % 4);
    let (back, left) = ((arrival + 2) % 4, (arrival + 3) % 4);
    let fan = 1 << (4 + left) | 1 << (4 + ahead);
    if arrival >= 4 {
        let wide = if lie == LEVEL { 0 } else { fan | 1 << (4 + right) };
        return wide | 1 << arrival | 1 << ahead | 1 << right;
    }
    let mut wanted = 1 << ahead | if lie == LEVEL { 0 } else { fan };
    // A turn is forced where a blocked cell kept the cell before from cutting across.
    if lie == ROUGH || moves & 1 << (4 + right) == 0 {
        wanted |= 1 << right | 1 << (4 + ahead);
    }
    if lie == ROUGH || moves & 1 << (4 + back) == 0 {
        wanted |= 1 << left | 1 << (4 + left);
    }
    wanted
}

/// Whether a cheapest route that goes straight through a cell with these moves might turn there.
#[inline]
pub(super) const fn may_turn(arrival: usize, moves: u8) -> bool {
    ONWARD[LEVEL][arrival][moves as usize] & !(1 << arrival) != 0
}
