//! Testing several numbers at once. Each lane is plain IEEE arithmetic, so every CPU agrees.

use std::ops::Range;

use wide::f32x8;

/// How many are tested at once. A column must have this many spare items after its last.
pub(crate) const LANES: usize = 8;

/// The items of a column from `start` on.
#[inline(always)]
pub(crate) fn load(column: &[f32], start: usize) -> f32x8 {
    f32x8::new(*column[start..].first_chunk().expect("a column ends in spare items"))
}

/// Offers `visit` each place in a range that passes a test, until it answers true. Given the first
/// of several places, `test` answers with a bit for each.
#[inline(always)]
pub(crate) fn any_passing(
    Range { mut start, end }: Range<usize>,
    test: impl Fn(usize) -> u32,
    mut visit: impl FnMut(usize) -> bool,
) -> bool {
    loop {
        let left = end - start;
        for lane in ones(test(start) & ((1 << left.min(LANES)) - 1)) {
            if visit(start + lane) {
                return true;
            }
        }
        if left <= LANES {
            return false;
        }
        start += LANES;
    }
}

/// The bits of a set, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
