//! Testing several numbers at once. Each lane is plain IEEE arithmetic, so every CPU agrees.

use std::ops::Range;

use wide::f32x4;

/// How many are tested at once. A column must have this many spare items after its last.
pub(crate) const LANES: usize = 8;

/// Four items of a column, from `start` on.
#[inline(always)]
pub(crate) fn load_four(column: &[f32], start: usize) -> f32x4 {
    f32x4::from_array(column[start..start + 4].try_into().unwrap_or_default())
}

/// Offers `visit` each place in a range that passes a test, until it answers true. Given the first
/// of several places, `test` answers with a bit for each.
#[inline(always)]
pub(crate) fn any_passing(
    places: Range<u32>,
    test: impl Fn(usize) -> u32,
    mut visit: impl FnMut(usize) -> bool,
) -> bool {
    let (mut start, end) = (places.start as usize, places.end as usize);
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

/// Starts bringing the first bytes of a value into the cache, without waiting for them. It does
/// nothing on a CPU for which there is no safe way to ask.
#[inline(always)]
pub(crate) fn prefetch<T>(_value: &T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    safe_arch::prefetch_t0(_value);
}
