//! An index of moving discs, in which a few wide ones don't slow the search for the rest.

use super::Vec3;
use super::nearby::{Grid, Sector, make_room};

/// Radii up to 1 m share a class, then those up to 4 m, and so on. The last has no limit.
const CLASSES: usize = 6;

/// Each class of size has a grid of its own, and a search in it reaches as far as its widest needs.
#[derive(Debug, Default)]
pub(crate) struct Discs {
    /// Those in use come first, each with its largest radius.
    classes: [(Grid, f32); CLASSES],
    used: usize,
    /// Scratch.
    centres: Vec<(u32, Vec3)>,
}

impl Discs {
    /// Makes room, so that rebuilding with this many allocates nothing.
    pub(crate) fn reserve(&mut self, discs: usize) {
        self.classes.iter_mut().for_each(|(grid, _)| grid.reserve(discs));
        make_room(&mut self.centres, discs);
    }

    /// Indexes items by their centres and radii, for searches that mostly reach `reach` metres.
    pub(crate) fn rebuild(
        &mut self,
        reach: f32,
        discs: impl Iterator<Item = (u32, Vec3, f32)> + Clone,
    ) {
        let mut widest = [None; CLASSES];
        for (_, _, radius) in discs.clone() {
            let widest = widest[class(radius)].get_or_insert(radius);
            *widest = radius.max(*widest);
        }
        self.used = 0;
        for widest in widest.into_iter().flatten() {
            let members = discs.clone().filter(|&(_, _, radius)| class(radius) == class(widest));
            self.centres.clear();
            self.centres.extend(members.map(|(item, centre, _)| (item, centre)));
            let (grid, largest) = &mut self.classes[self.used];
            grid.rebuild(reach + 2.0 * widest, self.centres.iter().copied());
            (*largest, self.used) = (widest, self.used + 1);
        }
    }

    /// Visits, once each, those whose edges are within `metres` of a point, and perhaps a few more.
    #[inline(always)]
    pub(crate) fn near(&self, point: Vec3, metres: f64, mut visit: impl FnMut(u32)) {
        for (grid, widest) in &self.classes[..self.used] {
            grid.within(&Sector::disc(point, metres + f64::from(*widest)), &mut visit);
        }
    }
}

#[inline]
fn class(radius: f32) -> usize {
    let limits: [f32; CLASSES - 1] = [1.0, 4.0, 16.0, 64.0, 256.0];
    limits.iter().take_while(|&&limit| radius > limit).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_disc_is_found_from_its_edge_and_brings_no_far_small_ones() {
        let small = (0..100).map(|it| (it, Vec3::xz(3.0 * it as f32, 0.0), 0.5));
        let wide = [(100, Vec3::xz(30.0, 41.0), 40.0), (101, Vec3::xz(30.0, -2000.0), 1000.0)];
        let (mut discs, mut found) = (Discs::default(), Vec::new());
        discs.reserve(102);
        let counted = allocation_counter::measure(|| discs.rebuild(1.0, small.chain(wide)));
        discs.near(Vec3::xz(30.0, 0.0), 2.6, |item| found.push(item));
        found.sort_unstable();
        assert_eq!((found, counted.count_total), (vec![9, 10, 11, 100], 0));
    }
}
